"""What commits and code say about records. Hooks read a summary, which a process of its own keeps up to date."""

from __future__ import annotations

import marshal

from briefing.base import disk, memo
from briefing.decisions.relate import citations, history_files
from briefing.decisions.relate.citations import Names
from briefing.git.repo import Repo

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ABANDONED_SECONDS = 300


def of_file(repo: Repo, path: str, names: Names) -> dict[str, float]:
    """The records that earlier commits to a file cite, or changed with it. One small, recent commit gives about 1."""
    shards = memo.load(repo, history_files.BY_FILE, repo.root)
    if not shards:
        return {}
    shard = marshal.loads(shards[history_files.shard_of(path)])
    return _still_there(shard.get(path, {}), names)


def recent(repo: Repo, names: Names) -> dict[str, float]:
    """The records that the latest commits cite or change."""
    return _still_there(memo.load(repo, history_files.RECENT, repo.root) or {}, names)


def code_citations(repo: Repo, names: Names) -> dict[str, int]:
    """How many committed code files cite each record."""
    return _still_there(memo.load(repo, history_files.COUNTS, repo.root) or {}, names)


def _still_there(by_key: dict[str, Any], names: Names) -> dict[str, Any]:
    keys = citations.keys_of(names)
    return {key: value for key, value in by_key.items() if key in keys}


def code_citations_at(repo: Repo, commit: str, names: Names) -> dict[str, int]:
    from briefing.decisions.relate import history_code

    return history_code.counts(repo, commit, names)


def of_files_at(repo: Repo, commit: str, paths: list[str], names: Names) -> dict[str, dict[str, float]]:
    """As `of_file`. A shallow clone gives only what its part of the history shows."""
    from briefing.decisions.relate import history_commits

    weights = history_commits.by_file(history_commits.read(repo, commit, names))
    return {path: weights.get(path, {}) for path in paths}


def files_of(repo: Repo, key: str, names: Names) -> list[tuple[str, str]]:
    """Each file that code or commits tie to a record, with the evidence. The strongest come first."""
    from briefing.decisions.relate import history_job

    return history_job.files_of(repo, key, names)


def refresh(repo: Repo, names: Names) -> None:
    if _is_due(repo, names):
        from briefing.decisions.relate import history_job

        history_job.run(repo, names)


def refresh_soon(repo: Repo, names: Names) -> None:
    """Returns at once. It only compares file stamps, unless a ref has moved or the records have other names."""
    if not _is_due(repo, names):
        return
    from briefing.base import jobs

    if not jobs.lock(history_files.lock(repo), _ABANDONED_SECONDS):
        return
    memo.save(repo, history_files.NAMES, repo.root, names)
    try:
        jobs.start("briefing.decisions.relate.history_job", repo.root)
    except OSError:
        return  # the lock stays, so that the next try is not at once


def _is_due(repo: Repo, names: Names) -> bool:
    if not (repo.git_dir and citations.keys_of(names)):
        return False
    done = memo.load(repo, history_files.DONE, repo.root)
    return bool(done != history_files.inputs(repo, names, disk.stamp))
