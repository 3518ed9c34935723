"""Compares three sets of decisions: a checkout's, the default branch's, and those from where the two parted."""

from __future__ import annotations

from briefing.base import memo
from briefing.decisions import surveys
from briefing.decisions.model import DEAD, UNDECIDED, Catalog, Decision
from briefing.git import commands as git
from briefing.git import config, trunk
from briefing.git.repo import Repo

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from briefing.decisions.link.pairs import Identity

# Two branches may give one number to different records, so a number or a place in a log shows nothing here.
_SAME_NEW_RECORD: tuple[Identity, ...] = (
    lambda decision: (decision.key, decision.title),
    lambda decision: (decision.title, decision.gist),
)


def rows(
    repo: Repo, settings: config.Settings, catalog: Catalog, head: str, tips: list[trunk.Tip]
) -> list[tuple[object, ...]]:
    """The fields of each `on_trunk.Record`. Where tips have diverged each counts, and a remote's has the last word."""
    commits = _Commits(repo, settings)
    here = [decision for decision in catalog.decisions if decision.is_own]
    own_ids = {decision.id for decision in here}
    found: dict[object, tuple[object, ...]] = {}
    for tip in trunk.foremost(repo, tips):
        fork = trunk.fork(repo, head, [tip])
        if not _records_may_differ(repo, catalog, fork or head, tip.commit):
            continue
        there = commits.decisions(tip.commit)
        if fork:
            differences = _since_fork(commits.decisions(fork), there, here)
        else:
            differences = _only_there(there, here)
        for decision, own_key, is_news in differences:
            id_is_taken = not own_key and decision.id in own_ids
            row = (decision.row(), tip.name, tip.commit, own_key, is_news, id_is_taken)
            found[own_key or (decision.key, decision.title)] = row
    commits.save()
    return list(found.values())


def _records_may_differ(repo: Repo, catalog: Catalog, old: str, new: str) -> bool:
    if old == new:  # as after any commit on a branch that is up to date
        return False
    paths = git.changed_between(repo, old, new, offline=True)
    return any(catalog.holds(path) or _is_in_a_usual_folder(path) for path in paths)


def _is_in_a_usual_folder(path: str) -> bool:
    """At any depth, as when a new service brings its own."""
    from briefing.decisions.find.places import USUAL_FOLDERS

    return any(f"/{folder}/" in path for folder in USUAL_FOLDERS)


def _since_fork(
    at_fork: list[Decision], there: list[Decision], here: list[Decision]
) -> Iterator[tuple[Decision, str, bool]]:
    """Each decision that differs, the key of the checkout's version of it, and whether it is news."""
    from briefing.decisions.link import pairs

    theirs = pairs.compare(at_fork, there)
    ours = pairs.compare(at_fork, here)
    own_versions = {old.key: own for old, own in ours.kept}
    for old, new in theirs.kept:
        own = own_versions.get(old.key)
        if own and new.version != old.version and _overtakes(new, own, old):
            yield new, own.key, True

    added = pairs.compare(ours.added, theirs.added, _SAME_NEW_RECORD)
    for own, new in added.kept:  # cherry-picked, or merged by a squash
        if _is_further_on(new, own):
            yield new, own.key, True
    for new in added.added:
        yield new, "", new.status not in ("superseded", "deprecated")


def _overtakes(new: Decision, own: Decision, old: Decision) -> bool:
    """What the branch has changed itself stands, unless the default branch has settled the matter."""
    if own.version == old.version:
        return new.in_force or own.in_force or _is_further_on(new, own)
    return new.status != old.status and _is_further_on(new, own)


def _is_further_on(new: Decision, own: Decision) -> bool:
    if new.status in DEAD:
        return own.status not in DEAD
    return new.in_force and own.status in UNDECIDED


def _only_there(there: list[Decision], here: list[Decision]) -> Iterator[tuple[Decision, str, bool]]:
    """Without a common commit, as in a shallow clone, either side may be the newer one."""
    from briefing.decisions.link import pairs

    for decision in pairs.compare(here, there, _SAME_NEW_RECORD).added:
        yield decision, "", False


class _Commits:
    """The decisions of commits. The last ones are kept, since a branch's own commits change neither."""

    def __init__(self, repo: Repo, settings: config.Settings) -> None:
        self.repo = repo
        self.settings = settings
        self.owner = repo.root + repr(settings)
        self.known = memo.load(repo, "at-commits", self.owner) or {}
        self.used: dict[str, object] = {}

    def decisions(self, commit: str) -> list[Decision]:
        if commit not in self.known:
            # Slow to import, and most moves of a ref change no record.
            from briefing.decisions import catalog
            from briefing.decisions.find.source import FetchedCommit

            reader = surveys.remembering_reader(self.repo, self.settings, memo.Watch())
            built = catalog.build(FetchedCommit(self.repo, commit), self.settings, reader)
            reader.remember(is_done=True)
            self.known[commit] = [decision.row() for decision in built.decisions]
        self.used[commit] = self.known[commit]
        return [Decision(*row) for row in self.known[commit]]

    def save(self) -> None:
        if self.used:
            memo.save(self.repo, "at-commits", self.owner, self.used)
