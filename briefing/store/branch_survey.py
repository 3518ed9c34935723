"""Asks git how a branch's work stands. `branch_state` keeps the answer until a ref moves."""

from __future__ import annotations

import re

from briefing.diffs import hunks
from briefing.git import commands as git
from briefing.git import landing, log
from briefing.git.repo import Repo
from briefing.store import memory, versions, whereabouts
from briefing.store.db import Database
from briefing.store.versions import Version
from briefing.store.work import Work

MOST_COMPARED = 100  # files of one branch
_MOST_SUBJECTS = 20
_CLOCK_SLACK = 3600  # a server that squashes dates the commit by its own clock
_CONFLICT = re.compile(
    r"^<{7} .*\n(?P<ours>(?:(?![<|=]{7}).*\n)*+)(?:\|{7}.*\n(?:(?![<=]{7}).*\n)*+)?"
    r"={7}\n(?P<theirs>(?:(?![<>]{7}).*\n)*+)>{7} .*\n",
    re.MULTILINE,
)

Wanted = list[tuple[str, Version, Version]]  # a path, before and after some work


def load(repo: Repo, blobs: list[str]) -> dict[str, Version]:
    """A blob that is too large, or that a partial clone lacks, is known by its id."""
    ids = sorted(set(filter(None, blobs)))
    found = {blob: Version(blob, None) for blob in ids}
    for blob, data in git.local_blobs(repo, ids).items():
        if isinstance(data, bytes):
            found[blob] = versions.of_bytes(data)
    return found | {"": versions.ABSENT}


class Survey:
    def __init__(self, db: Database, repo: Repo, trunk: list[str], records: list[Work]) -> None:
        self.db = db
        self.repo = repo
        self.trunk = trunk
        self.records = records
        self.files: dict[str, tuple[str, str, str, str]] = {}
        self.changed: list[str] = []
        self.committed: list[int] = []
        self.subjects: list[str] = []
        self.landed = ""

    def of_work(self, tip: str) -> None:
        if tip:
            self.of_tip(tip)
        if not self.changed:
            self.of_records()

    def of_branch(self, branch: str, ref: str, tip: str) -> None:
        """For work beside the default branch, which may have landed there."""
        self.of_work(tip)
        self.recall(branch, tip)
        shows_no_work = not self.changed and not self.landed
        if ref and shows_no_work and landing.was_committed_to(self.repo, ref):
            self.landed = tip
        if self.landed and not self.subjects:
            message = log.messages(self.repo, [self.landed])[self.landed]
            self.subjects = [message.partition("\n")[0]]

    def carriers(self, tip: str) -> list[str]:
        """The commits that have a branch's work."""
        if self.changed:
            return [self.landed, tip]
        return [self.landed]

    def reaches(self, head: str, commits: list[str]) -> bool:
        return bool(head) and any(landing.contains(self.repo, [head], commit) for commit in commits)

    def of_tip(self, tip: str) -> None:
        base = landing.merge_base(self.repo, tip, self.trunk) or tip
        before, after = landing.net_change(self.repo, base, tip)
        self.changed = list(after)
        recorded = [item.path for item in self.records]
        paths = list(dict.fromkeys([*recorded, *self.changed[:MOST_COMPARED]]))
        at_tip = git.blob_ids(git.tree_entries(self.repo, tip, *paths)) if paths else {}
        after = {path: after.get(path, at_tip.get(path, "")) for path in paths}
        before = {path: before.get(path, after[path]) for path in paths}
        texts = load(self.repo, [*before.values(), *after.values()])
        for path in paths:
            self.files[path] = before[path], texts[before[path]].digest, after[path], texts[after[path]].digest
        self.committed = [item.seq for item in self.records if self._has(item, texts[after[item.path]])]
        if not self.changed:
            return
        self.subjects = log.subjects(self.repo, base, tip)[::-1][:_MOST_SUBJECTS]
        wanted = [(path, texts[before[path]], texts[after[path]]) for path in paths if before[path] != after[path]]
        since_base = [*self.trunk, f"^{base}"]
        self.landed = self._completed_by(wanted, since_base) or landing.squash_of(self.repo, since_base, tip)

    def _has(self, item: Work, version: Version) -> bool:
        return version.digest != item.old and whereabouts.lacking(self.db, item, version) == []

    def of_records(self) -> None:
        """Without commits of its own to compare, the work is what its sessions were seen to write."""
        wanted: Wanted = []
        for item in self._net_records():
            new = versions.load(self.db, item.new)
            may_never_be_committed = new.text is None and not item.was_tracked
            if not may_never_be_committed:
                wanted += [(item.path, old, new) for old in _sides_of(versions.load(self.db, item.old))]
        if wanted:
            since = min(item.at for item in self.records) - _CLOCK_SLACK
            self.landed = self._completed_by(wanted, [*self.trunk, f"--max-age={int(since)}"])

    def _net_records(self) -> list[Work]:
        """A later session may have rewritten an earlier one's lines, so the last word on each file counts."""
        return list({item.path: item for item in sorted(self.records, key=lambda item: item.seq)}.values())

    def _completed_by(self, wanted: Wanted, revisions: list[str]) -> str:
        """The first commit by which each file has held the work. What happened to it later does not matter."""
        waiting = wanted
        for commit, blobs in landing.touching(self.repo, revisions, [path for path, _, _ in wanted]):
            texts = load(self.repo, [blobs.get(path, "") for path, _, _ in waiting])
            held = [(path, _holds(texts[blobs[path]], old, new)) for path, old, new in waiting if path in blobs]
            arrived = {path for path, _ in held} - {path for path, holds in held if not holds}
            waiting = [each for each in waiting if each[0] not in arrived]
            if not waiting:
                return commit
        return ""

    def recall(self, branch: str, tip: str) -> None:
        """Joins this answer with the last one, which may know a tip that no ref names any more."""
        if not self.records:
            return
        newest = max(self.records, key=lambda item: item.seq)
        mark = memory.BRANCH_FATE.about(branch, newest.seq)
        last_tip, _, last_landed = (mark.get(self.db, newest.agent) or "").partition(" ")
        is_same_work = tip == last_tip or not self.changed
        if is_same_work and not self.landed:
            self.landed = self._still_on_trunk(last_landed) or self._landing_of(last_tip, tip)
        if self.changed:
            last_tip = tip
        self.db.if_writable(lambda: mark.put(self.db, f"{last_tip} {self.landed}", newest.agent))

    def _still_on_trunk(self, commit: str) -> str:
        if commit and git.commit(self.repo, commit) and landing.contains(self.repo, self.trunk, commit):
            return commit
        return ""

    def _landing_of(self, last_tip: str, tip: str) -> str:
        if last_tip in ("", tip) or not git.commit(self.repo, last_tip):
            return ""
        earlier = Survey(self.db, self.repo, self.trunk, [])
        earlier.of_tip(last_tip)
        return earlier.landed or self._still_on_trunk(last_tip)


def _sides_of(version: Version) -> list[Version]:
    """Both sides of a file with conflicts, since any commit would seem to have removed the markers."""
    if not version.text or not _CONFLICT.search(version.text):
        return [version]
    return [versions.of_text(_CONFLICT.sub(side, version.text)) for side in (r"\g<ours>", r"\g<theirs>")]


def _holds(version: Version, old: Version, new: Version) -> bool:
    if version.digest in (old.digest, new.digest):
        return version.digest == new.digest
    if not version.digest or not new.digest:
        return False
    if version.text is None or old.text is None or new.text is None:
        return False
    return not hunks.missing(hunks.between(old.text, new.text), version.text)
