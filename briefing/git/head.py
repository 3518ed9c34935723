"""Where a checkout's HEAD stands, known without starting git for as long as no ref has moved."""

from __future__ import annotations

import os

from briefing.base import memo
from briefing.base.errors import BriefingError
from briefing.base.value import Value
from briefing.git import refs
from briefing.git.repo import Repo

_BRANCHES = "refs/heads/"
_KEPT_IN_A_REFTABLE = "refs/heads/.invalid"


class Position(Value):
    commit: str = ""  # empty before the first commit
    stash: str = ""
    branch: str = ""  # empty if HEAD is detached


def branch(repo: Repo) -> str:
    ref = _ref_in_head_file(repo)
    if ref != _KEPT_IN_A_REFTABLE:
        return ref.removeprefix(_BRANCHES)
    known = position(repo) or Position()
    return known.branch


def position(repo: Repo) -> Position | None:
    """None outside git, or if git gives no answer."""
    if not repo.git_dir:
        return None

    def compute(watch: memo.Watch) -> tuple[object, ...]:
        for path in ref_files(repo):
            watch.add(path)
        return _read(repo).row()

    try:
        return Position(*memo.cached(repo, "head", compute))
    except BriefingError:
        return None


def _ref_in_head_file(repo: Repo) -> str:
    if not repo.git_dir:
        return ""
    return refs.named_in(os.path.join(repo.git_dir, "HEAD"))


def ref_files(repo: Repo) -> list[str]:
    own = ["HEAD", "reftable/tables.list"]
    shared = ["packed-refs", "refs/stash", "reftable/tables.list"]
    if ref := _ref_in_head_file(repo):
        shared.append(ref)
    files = [os.path.join(repo.git_dir, name) for name in own]
    return files + [os.path.join(repo.common_dir, name) for name in shared]


def _read(repo: Repo) -> Position:
    commit, stash = refs.commits(repo, ["HEAD", "refs/stash"])
    return Position(commit, stash, refs.pointed_to(repo, "HEAD").removeprefix(_BRANCHES))
