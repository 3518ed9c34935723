"""The index of words is built while the user writes the first prompt."""

import os
import time

import pytest

from tests.background import wait_for_jobs
from tests.support import adr


@pytest.fixture
def shop(project):
    for number in range(1, 12):
        project.write(f"docs/adr/{number:04}-rule.md", adr(f"Rule {number}"))
    project.write("docs/adr/0012-graphql.md", adr("Adopt GraphQL", "Rejected", "Serve everything by GraphQL."))
    project.commit()
    time.sleep(0.05)  # a file that has only just changed is not cached
    return project


def test_a_prompt_after_the_job_builds_no_index(shop, monkeypatch):
    agent = shop.agent("a")
    agent.start()
    wait_for_jobs(shop.root)
    monkeypatch.delattr("briefing.decisions.relate.index_build.build")
    assert "GraphQL" in agent.prompt("Adopt GraphQL")


def test_a_prompt_that_comes_at_once_gets_its_notice(shop):
    agent = shop.agent("a")
    agent.start()
    assert "GraphQL" in agent.prompt("Adopt GraphQL")


def test_a_job_that_was_killed_costs_no_notice(shop):
    lock = shop.write(".git/briefing/cache/index.lock", "")
    agent = shop.agent("a")
    agent.start()
    os.utime(lock, (0, 0))
    assert "GraphQL" in agent.prompt("Adopt GraphQL")
    lock.unlink()
