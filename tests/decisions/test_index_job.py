"""The index of words is built while the user writes the first prompt."""

import os
import signal
import time

import pytest

from tests.background import wait_for_jobs
from tests.support import adr, posix_only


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


@posix_only
def test_a_job_that_was_killed_is_not_waited_for(shop, monkeypatch):
    agent = shop.agent("a")
    agent.start()
    lock = shop.root / ".git/briefing/cache/index.lock"
    job = int(lock.read_text())
    os.kill(job, signal.SIGKILL)
    os.waitpid(job, 0)
    with monkeypatch.context() as patch:
        patch.delattr("time.sleep")
        assert "GraphQL" in agent.prompt("Adopt GraphQL")
    lock.unlink()
