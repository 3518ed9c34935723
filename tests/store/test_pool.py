"""A connection that is kept between hooks never shows a store as it no longer is."""

import shutil
import subprocess

import pytest

from briefing.base.errors import BriefingError
from briefing.git import repo as repos
from briefing.store import local, pool
from tests.support import posix_only

pytestmark = posix_only


@pytest.fixture
def repo(code, monkeypatch):
    monkeypatch.setattr(pool, "_is_on", True)
    monkeypatch.setattr(pool, "_idle", {})
    code.agent("a", real_processes=True).start()
    yield repos.find(str(code.root))
    for db, _ in pool._idle.values():
        db.close()


def agents(repo):
    with local.opened(repo) as db:
        return {id for (id,) in db.rows("SELECT id FROM agents")}


def test_a_connection_is_used_again_and_sees_what_others_wrote(code, repo):
    with local.opened(repo) as first:
        pass
    code.agent("b", real_processes=True).start()
    with local.opened(repo) as second:
        assert second is first
    assert agents(repo) == {"claude:a", "claude:b"}


def test_two_calls_at_once_do_not_share_one(repo):
    agents(repo)
    with local.opened(repo) as first, local.opened(repo) as second:
        assert first is not second


def test_a_store_that_was_deleted_and_made_anew_is_the_one_that_is_used(code, repo):
    agents(repo)
    shutil.rmtree(code.store.parent)
    code.agent("b", real_processes=True).start()
    assert agents(repo) == {"claude:b"}
    assert code.sql("SELECT id FROM agents") == [("claude:b",)]


def test_a_store_that_a_newer_release_has_migrated_is_refused(code, repo):
    agents(repo)
    code.sql("INSERT INTO migrations VALUES (999, 'later')")
    with pytest.raises(BriefingError, match="newer briefing"):
        agents(repo)


@pytest.mark.parametrize("suffixes", [["-wal", "-shm"], ["-shm"], ["", "-wal", "-shm"]])
def test_after_its_files_are_replaced_a_connection_still_sees_what_others_write(code, repo, suffixes):
    agents(repo)
    for suffix in suffixes:
        subprocess.run(["sh", "-c", 'cp "$0" "$0.copy" && mv "$0.copy" "$0"', f"{code.store}{suffix}"], check=True)
    code.agent("b", real_processes=True).start()
    assert agents(repo) == {"claude:a", "claude:b"}
    assert code.sql("PRAGMA integrity_check") == [("ok",)]
