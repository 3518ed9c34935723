"""How a branch's work stands against the default branch, known without git for as long as no ref has moved."""

from __future__ import annotations

import os

from briefing.base import disk, memo
from briefing.base.errors import BriefingError
from briefing.base.value import Value
from briefing.diffs import hunks
from briefing.git import head
from briefing.git.repo import Repo
from briefing.store import versions
from briefing.store.db import Database
from briefing.store.versions import Version
from briefing.store.work import Summary, Work


class Sides(Value):
    """A file at the merge base and at the branch's tip: git's ids, and our digests."""

    base_blob: str
    base: str
    tip_blob: str
    tip: str


class BranchState(Value):
    tip: str  # empty if the branch is gone
    is_trunk: bool
    changed: list[str]  # the paths that differ from the merge base
    files: dict[str, tuple[str, str, str, str]]
    committed: list[int]  # the records whose work the tip has
    subjects: list[str]  # oldest first
    landed: str  # the commit that brought the work to the default branch
    is_here: bool  # whether the reader's HEAD has the work
    examined: list[int]  # the records that git was asked about

    def overlooks(self, records: list[Work]) -> bool:
        """A newer record needs no git: it cannot have been committed while no ref moved."""
        examined = set(self.examined)
        newest = max(examined, default=0)
        return any(item.seq < newest and item.seq not in examined for item in records)

    def sides(self, path: str) -> Sides | None:
        """None for a file that was first edited after the last ref moved, or that is past the limit."""
        if path in self.files:
            return Sides(*self.files[path])
        return None


def of(db: Database, repo: Repo, branch: str, checkout: Repo | None, records: list[Work]) -> BranchState | None:
    """With no `branch`, it is the detached HEAD of `checkout`. None outside git, or if git gives no answer."""
    if not repo.git_dir:
        return None

    def compute(watch: memo.Watch) -> tuple[object, ...] | None:
        for path in head.ref_files(repo):
            watch.add(path)
        if checkout and not branch:
            for path in head.ref_files(checkout):
                watch.add(path)
        state = _ask_git(db, repo, branch, checkout, records, watch)
        return state.row() if state else None

    variant = f"\0{branch or (checkout or repo).root}"
    try:
        row = memo.cached(repo, "branch", compute, variant)
        if row and BranchState(*row).overlooks(records):
            memo.save(repo, "branch", repo.root + variant, None)
            row = memo.cached(repo, "branch", compute, variant)
    except BriefingError:
        return None
    return BranchState(*row) if row else None


def _ask_git(
    db: Database, repo: Repo, branch: str, checkout: Repo | None, records: list[Work], watch: memo.Watch
) -> BranchState | None:
    from briefing.git import commands as git
    from briefing.git import trunk
    from briefing.store.branch_survey import Survey

    trunk_names = [tip.name for tip in trunk.tips(repo)]
    _watch_refs(repo, [branch, "origin/HEAD", *trunk_names], watch)
    own = git.commit(repo, "HEAD")
    # Asked again now that the refs are watched, so that one which moved in between is not missed.
    targets = [tip.commit for tip in trunk.tips(repo)] or [own]
    if not targets[0]:
        return None
    ref, tip = _ref_and_tip(repo, branch, checkout)
    if ref:
        watch.add(os.path.join(repo.common_dir, ref))
    stands_in_for_trunk = not trunk_names and tip == own
    is_trunk = branch in trunk_names or stands_in_for_trunk

    survey = Survey(db, repo, targets, records)
    if is_trunk:
        survey.of_work(tip)
        is_here = survey.reaches(own, [tip])
    else:
        survey.of_branch(branch, ref, tip)
        is_here = survey.reaches(own, survey.carriers(tip))
    examined = [item.seq for item in records]
    return BranchState(
        tip, is_trunk, survey.changed, survey.files, survey.committed, survey.subjects, survey.landed, is_here, examined
    )


def _ref_and_tip(repo: Repo, branch: str, checkout: Repo | None) -> tuple[str, str]:
    """A detached HEAD has no ref, and a branch that is gone has neither."""
    from briefing.git import commands as git
    from briefing.git import landing

    if branch:
        return landing.branch_ref(repo, branch)
    if checkout:
        return "", git.commit(checkout, "HEAD")
    return "", ""


def _watch_refs(repo: Repo, names: list[str], watch: memo.Watch) -> None:
    for name in filter(None, names):
        for folder in ("heads", "remotes", "remotes/origin"):
            watch.add(os.path.join(repo.common_dir, "refs", folder, name))


def net_summary(db: Database, repo: Repo, path: str, sides: Sides, now: Version | None, known: list[str]) -> Summary:
    """A file's change from the merge base to `now`, or else to the tip. It names only definitions that are `known`.

    The cache holds digests of names, since nothing would erase it when a file becomes private.
    """
    owner = f"{path}\0{sides.base}\0{now.digest if now else sides.tip}"
    found = memo.load(repo, "net", owner)
    if found is None:
        try:
            found = _measure(db, repo, path, sides, now)
        except BriefingError:
            return Summary()
        memo.save(repo, "net", owner, found)
    added, removed, digests = found
    return Summary(added, removed, [name for name in known if disk.digest(name.encode()) in digests])


def _measure(db: Database, repo: Repo, path: str, sides: Sides, now: Version | None) -> tuple[int, int, list[str]]:
    from briefing.diffs import definitions

    old = _version(db, repo, sides.base, sides.base_blob).text
    new = (now or _version(db, repo, sides.tip, sides.tip_blob)).text
    if old is None or new is None:
        return 0, 0, []
    parts = hunks.between(old, new)
    names, _ = definitions.compare(path, old, new, parts)
    return *hunks.counts(parts), [disk.digest(name.encode()) for name in names]


def _version(db: Database, repo: Repo, digest: str, blob: str) -> Version:
    stored = versions.load(db, digest)
    if stored.text is not None:
        return stored
    from briefing.store import branch_survey

    return branch_survey.load(repo, [blob])[blob]
