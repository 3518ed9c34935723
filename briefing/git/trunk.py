"""Where the default branch stands, known without starting git for as long as no ref has moved. Nothing is fetched."""

from __future__ import annotations

import os

from briefing.base import memo
from briefing.base.errors import BriefingError
from briefing.base.value import Value
from briefing.git import refs, user_config
from briefing.git.repo import Repo

_LOCAL = "refs/heads/"
_REMOTES = "refs/remotes/"
_ORIGIN = "refs/remotes/origin/"
_USUAL_NAMES = ("main", "master")


class Tip(Value):
    name: str  # such as main or origin/main
    commit: str


def tips(repo: Repo) -> list[Tip]:
    """The default branch's local tip, then its remote-tracking ones. None if there is none, or git gives no answer."""
    if not repo.git_dir:
        return []
    try:
        rows = memo.cached(repo, "trunk", lambda watch: _read(repo, watch))
    except BriefingError:
        return []
    return [Tip(*row) for row in rows]


def fork(repo: Repo, commit: str, among: list[Tip]) -> str:
    """The last commit that a commit shares with any of some tips. Empty if the history that is here shows none."""
    from briefing.git import commands as git

    if not commit or not among:
        return ""
    return git.line(repo, "merge-base", commit, *(tip.commit for tip in among))


def foremost(repo: Repo, among: list[Tip]) -> list[Tip]:
    """Those that no other is ahead of. Of equal ones, the first."""
    from briefing.git import commands as git

    by_commit: dict[str, Tip] = {}
    for tip in among:
        by_commit.setdefault(tip.commit, tip)
    if len(by_commit) < 2:
        return list(by_commit.values())
    ahead = git.line(repo, "merge-base", "--independent", *by_commit).split()
    return [tip for commit, tip in by_commit.items() if commit in ahead]


def _read(repo: Repo, watch: memo.Watch) -> list[tuple[str, str]]:
    settings = user_config.of_branches(repo, watch)
    _watch(repo, watch, ["packed-refs", "reftable/tables.list", _ORIGIN + "HEAD"])
    of_origin = refs.pointed_to(repo, _ORIGIN + "HEAD").removeprefix(_ORIGIN)
    names = [of_origin, settings.get("init.defaultbranch", ""), *_USUAL_NAMES]
    for name in dict.fromkeys(filter(None, names)):
        wanted = _refs_of(name, settings)
        _watch(repo, watch, wanted)
        commits = zip(wanted, refs.commits(repo, wanted), strict=True)
        if found := [(_short(ref), commit) for ref, commit in commits if commit]:
            return found
    return []


def _refs_of(name: str, settings: dict[str, str]) -> list[str]:
    """In the clone of a fork, the branch may follow another remote than origin."""
    followed = settings.get(f"branch.{name}.remote", "origin")
    return list(dict.fromkeys([_LOCAL + name, _ORIGIN + name, f"{_REMOTES}{followed}/{name}"]))


def _short(ref: str) -> str:
    return ref.split("/", 2)[2]


def _watch(repo: Repo, watch: memo.Watch, names: list[str]) -> None:
    for name in names:
        watch.add(os.path.join(repo.common_dir, name))
