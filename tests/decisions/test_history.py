import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from briefing.decisions import cache
from briefing.decisions.relate import citations, history, history_files
from briefing.git import config, log
from briefing.git.repo import find
from tests.background import wait_for_jobs
from tests.support import Project, adr

QUEUES, UTC = "docs/adr/0001-use-queues.md", "docs/adr/0002-utc-only.md"


@pytest.fixture
def shop(project):
    project.write(QUEUES, adr("Use queues"))
    project.write(UTC, adr("UTC only"))
    project.write("clock.py", "# ADR-2\n")
    project.commit()
    change(project, "Send by queue (ADR-1)", "mail.py")
    return project


def change(project, message, *paths):
    for path in paths:
        with open(project.root / path, "a") as file:
            file.write("\nmore\n")
    project.commit(message)


def opened(project):
    repo = find(str(project.root))
    return repo, citations.names_of(cache.load(repo, config.load(repo)).decisions)


def refreshed(project):
    repo, names = opened(project)
    history.refresh(repo, names)
    return repo, names


def of_file(project, path):
    repo, names = refreshed(project)
    return history.of_file(repo, path, names)


def clone(project, *flags):
    project.git("config", "uploadpack.allowFilter", "true")
    project.git("clone", "-q", *flags, project.root.as_uri(), "../clone")
    return Project(project.root.parent / "clone")


def test_commits_tie_a_file_to_the_records_that_they_cite_or_change(shop):
    change(shop, "Zones", "zoné 1.py", UTC)
    assert list(of_file(shop, "mail.py")) == [QUEUES]
    assert list(of_file(shop, "zoné 1.py")) == [UTC]
    repo, names = opened(shop)
    assert list(history.recent(repo, names)) == [UTC, QUEUES]
    assert history.code_citations(repo, names) == {UTC: 1}
    assert history.files_of(repo, UTC, names) == [
        ("clock.py", "cites it"),
        ("zoné 1.py", "changed with it in 1 commit"),
    ]


def test_a_large_commit_counts_for_less_and_a_huge_one_for_nothing(shop):
    change(shop, "ADR-2", "mail.py", *(f"a{n}.py" for n in range(20)))
    change(shop, "ADR-2", *(f"b{n}.py" for n in range(101)))
    weights = of_file(shop, "mail.py")
    assert weights[QUEUES] > weights[UTC]
    assert of_file(shop, "b1.py") == {}


def test_a_rewritten_commit_is_forgotten(shop):
    assert list(of_file(shop, "mail.py")) == [QUEUES]
    shop.git("commit", "-q", "--amend", "-m", "ADR-2")
    assert list(of_file(shop, "mail.py")) == [UTC]
    shop.git("reset", "-q", "--hard", "HEAD~")
    assert of_file(shop, "mail.py") == {}


def test_a_commit_counts_once_the_record_that_it_cites_appears(shop):
    change(shop, "ADR-3", "pay.py")
    assert of_file(shop, "pay.py") == {}
    shop.write("docs/adr/0003-cents.md", adr("Cents"))
    assert list(of_file(shop, "pay.py")) == ["docs/adr/0003-cents.md"]


def test_worktrees_share_commits_but_each_has_its_own_history(shop, monkeypatch):
    refreshed(shop)
    other = shop.worktree("other")
    change(other, "ADR-2", "mail.py")
    asked = []
    messages = log.messages
    monkeypatch.setattr(log, "messages", lambda repo, ids: asked.extend(ids) or messages(repo, ids))
    assert set(of_file(other, "mail.py")) == {QUEUES, UTC}
    assert set(of_file(shop, "mail.py")) == {QUEUES}
    assert asked == [other.git("rev-parse", "HEAD")]


def test_the_edge_of_a_shallow_clone_counts_only_once_it_is_deepened(shop):
    shallow = clone(shop, "--depth=1")
    assert of_file(shallow, "mail.py") == {}
    shallow.git("fetch", "-q", "--unshallow")
    assert of_file(shallow, "mail.py") == of_file(shop, "mail.py")


@pytest.mark.parametrize("filter", ["blob:none", "tree:0"])
def test_a_partial_clone_fetches_nothing(shop, filter):
    change(shop, "More", "mail.py")
    partial = clone(shop, f"--filter={filter}")
    before = partial.git("count-objects", "-v")
    repo, names = refreshed(partial)
    assert list(history.recent(repo, names)) == [QUEUES]
    assert history.code_citations(repo, names) == {UTC: 1}
    assert partial.git("count-objects", "-v") == before


def test_a_commit_gives_the_same_evidence_in_any_clone(shop):
    commit = shop.git("rev-parse", "HEAD")
    other = clone(shop)
    other.write("mail.py", "# ADR-1\n")
    other.commit("ADR-2")
    for repo, names in map(refreshed, (shop, other)):
        assert history.of_files_at(repo, commit, ["mail.py"], names) == {"mail.py": {QUEUES: 1.0}}
        assert history.code_citations_at(repo, commit, names) == {UTC: 1}


def test_there_is_no_evidence_before_a_commit_or_without_git(project):
    project.write(QUEUES, adr("Use queues"))
    assert of_file(project, "mail.py") == {}
    shutil.rmtree(project.root / ".git")
    repo, names = refreshed(project)
    assert history.recent(repo, names) == {}
    assert history.files_of(repo, QUEUES, names) == []


def test_a_job_builds_the_summary_and_then_hooks_import_nothing_heavy(shop):
    repo, names = opened(shop)
    time.sleep(0.03)  # a ref that has only just moved is in doubt
    history.refresh_soon(repo, names)
    wait_for_jobs(shop.root)
    script = f"""
import sys
before = set(sys.modules)
from briefing.decisions.relate import history
from briefing.git.repo import find
repo = find({repo.root!r})
history.refresh_soon(repo, {names!r})
print(*history.of_file(repo, "mail.py", {names!r}), *{{"subprocess", "re", "typing"}} & set(sys.modules) - before)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == [QUEUES]


def test_no_job_starts_beside_another_until_that_one_is_abandoned(shop):
    repo, names = opened(shop)
    lock = Path(history_files.lock(repo))
    lock.touch()
    history.refresh_soon(repo, names)
    assert not list(lock.parent.glob("history-*"))
    os.utime(lock, (0, 0))
    history.refresh_soon(repo, names)
    wait_for_jobs(shop.root)
    assert list(history.recent(repo, names)) == [QUEUES]


def test_no_job_starts_without_records_or_a_place_to_save(shop, monkeypatch):
    repo, names = opened(shop)
    monkeypatch.setattr("briefing.base.jobs.start", lambda *args: pytest.fail("a job was started"))
    history.refresh_soon(repo, citations.names_of([]))
    history.refresh_soon(repo.but(state=str(shop.root / "mail.py" / "state")), names)
    assert not os.path.exists(history_files.lock(repo))
