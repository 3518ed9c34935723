"""The index of a working tree's catalog. Worktrees with the same records share one file."""

from __future__ import annotations

import os
import sqlite3
import time

from briefing import __version__
from briefing.base import disk, memo
from briefing.decisions import cache
from briefing.decisions.model import Catalog
from briefing.decisions.relate.index import Index
from briefing.git import config
from briefing.git.repo import Repo

_NAME = f"index-{__version__}-"
_KEPT = 4  # each edit of a record makes a new one
_WORTH_A_JOB = 10  # decisions
_JOB_SECONDS = 5  # after which it may hang, and is not waited for


def load(repo: Repo, settings: config.Settings, catalog: Catalog) -> Index:
    path = _path(repo, catalog.version)
    if not os.path.exists(path):
        _wait_for_job(repo)
    return _opened(path, catalog.version) or build(repo, settings, catalog)


def _wait_for_job(repo: Repo) -> None:
    """It has a head start, and two builds would share the processor."""
    from briefing.base import jobs

    while jobs.is_running(lock(repo), _JOB_SECONDS):
        time.sleep(0.005)


def build_soon(repo: Repo, catalog: Catalog) -> None:
    """Returns at once."""
    if len(catalog.decisions) < _WORTH_A_JOB or os.path.exists(_path(repo, catalog.version)):
        return
    from briefing.base import jobs

    if not jobs.lock(lock(repo), _JOB_SECONDS):
        return
    try:
        job = jobs.start("briefing.decisions.index_job", repo.root)
        jobs.sign(lock(repo), job.pid)
    except OSError:
        jobs.unlock(lock(repo))


def lock(repo: Repo) -> str:
    """Exists while a job runs for any worktree."""
    return os.path.join(repo.state, "cache", "index.lock")


def last(repo: Repo, settings: config.Settings) -> Index | None:
    """As of the last prompt or start, so that most steps need not look at any record. None without decisions."""
    version = cache.last_version(repo, settings)
    if version == "":
        return None
    if version and (index := _opened(_path(repo, version), version)):
        return index
    return load(repo, settings, cache.load(repo, settings))


def _path(repo: Repo, version: str) -> str:
    return os.path.join(repo.state, "cache", _NAME + version)


def _opened(path: str, version: str) -> Index | None:
    if not os.path.exists(path):
        return None
    db = sqlite3.connect(path)
    try:
        index = Index(db)
        if version in ("", index.version):
            return index
    except (sqlite3.Error, ValueError, EOFError, TypeError, KeyError):
        pass  # it is damaged, and will be built again
    db.close()
    return None


def build(repo: Repo, settings: config.Settings, catalog: Catalog) -> Index:
    from briefing.decisions import surveys
    from briefing.decisions.relate import index_build

    others = _newest_first(repo)
    earlier = _opened(others[0], "") if others else None
    try:
        db = index_build.build(catalog, surveys.with_clones(repo, settings), earlier.db if earlier else None)
    finally:
        if earlier:
            earlier.db.close()
    try:
        memo.make_folder(repo)
        for path in others[_KEPT - 1 :]:
            os.unlink(path)
        disk.write(_path(repo, catalog.version), db.serialize(), 0o600, durable=False)
    except OSError:
        pass  # search must work where .git is read-only
    return Index(db)


def _newest_first(repo: Repo) -> list[str]:
    try:
        entries = [entry for entry in os.scandir(os.path.join(repo.state, "cache")) if _is_index(entry.name)]
        return [entry.path for entry in sorted(entries, key=lambda entry: -entry.stat().st_mtime)]
    except OSError:
        return []


def _is_index(name: str) -> bool:
    return name.startswith(_NAME) and not name.endswith(".tmp")
