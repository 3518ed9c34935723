"""The ledger of landed changes."""

from __future__ import annotations

from briefing import disk
from briefing.db import Database
from briefing.peers import hunks, marks, versions
from briefing.peers.hunks import Hunk
from briefing.peers.versions import Version
from briefing.repo import Repo
from briefing.value import Value

_COARSE_CHARS = 8_000  # a longer span is worth refining before it is stored
_DIFF_CHARS = 200_000


class Change(Value):
    seq: int
    agent: str
    worktree: str
    branch: str
    path: str
    tool: str
    old: str
    new: str
    moved_to: str
    at: float
    diff: str | None

    def hunks(self) -> list[Hunk] | None:
        return None if self.diff is None else hunks.refine(hunks.load(self.diff))


_COLUMNS = ", ".join(Change.__annotations__)


def select(db: Database, where: str, *values: object, limit: int) -> list[Change]:
    """The newest first."""
    sql = f"SELECT {_COLUMNS} FROM changes WHERE {where} ORDER BY seq DESC LIMIT {limit:d}"
    return [Change(*row) for row in db.rows(sql, *values)]


def to_file(db: Database, repo: Repo, path: str, since: int = 0, limit: int = 30) -> list[Change]:
    return select(db, "path = ? AND worktree = ? AND seq > ?", path, repo.root, since, limit=limit)


def record(
    db: Database, agent: str, repo: Repo, path: str, old: Version, new: Version, tool: str, moved_to: str = ""
) -> int:
    """Add a change, and fold it into all that its author has done to the file."""
    now = db.now()
    row: dict[str, object] = {"agent": agent, "worktree": repo.root, "branch": repo.branch(), "path": path}
    row |= {"old": old.digest, "new": new.digest, "moved_to": moved_to, "at": now}
    diff = _diff(old, new)
    with db:
        db.put("changes", "uid", row | {"uid": marks.new_id(), "tool": tool, "diff": diff})
        seq: int = db.value("SELECT max(seq) FROM changes")
        sql = "SELECT old, new FROM work WHERE agent = ? AND worktree = ? AND path = ? AND branch = ?"
        base = old
        for first, last in db.rows(sql, agent, repo.root, path, row["branch"]):
            # What others changed since this author's last edit belongs to the base, not to this author.
            base = (
                Version(first, None)
                if last == old.digest
                else versions.carry(versions.load(db, first), versions.load(db, last), old)
            )
        row |= {"old": versions.keep(db, base), "new": versions.keep(db, new), "seq": seq, "summary": None, "rev": None}
        db.put("work", "agent, worktree, path", row)
        db.run("UPDATE agents SET wrote = ?, rev = NULL WHERE id = ?", now, agent)
        settle(db, repo, path, new)
    return seq


def _diff(old: Version, new: Version) -> str | None:
    if old.text is None or new.text is None:
        return None
    found = hunks.span(old.text, new.text)
    dumped = hunks.dump(found)
    dumped = dumped if len(dumped) < _COARSE_CHARS else hunks.dump(hunks.refine(found))
    return dumped if len(dumped) < _DIFF_CHARS else None


def settle(db: Database, repo: Repo, path: str, version: Version, stamp: disk.Stamp = disk.IN_DOUBT) -> None:
    """Note the version against which the next shell command's changes are measured."""
    with db:
        row = {"worktree": repo.root, "path": path, "digest": versions.keep(db, version), "stamp": repr(stamp)}
        db.put("files", "worktree, path", {**row, "at": db.now()})


def settled(db: Database, repo: Repo, path: str) -> Version | None:
    digest = db.value("SELECT digest FROM files WHERE worktree = ? AND path = ?", repo.root, path)
    return None if digest is None else versions.load(db, digest)


def author_of(hunk: Hunk, candidates: list[tuple[Change, set[str], set[str]]]) -> Change | None:
    """The newest change that wrote a hunk's lines, or for a deletion removed them. Content decides."""
    lines = line_set(hunk.new or hunk.old)
    return next((change for change, added, removed in candidates if lines & (added if hunk.new else removed)), None)


def with_lines(found: list[Change]) -> list[tuple[Change, set[str], set[str]]]:
    """Each change, with the lines that it added and removed."""
    loaded = [(change, change.hunks() or []) for change in found]
    return [
        (change, line_set([x for h in parts for x in h.new]), line_set([x for h in parts for x in h.old]))
        for change, parts in loaded
    ]


def line_set(lines: list[str]) -> set[str]:
    """Lines as a formatter would leave them comparable. Blank ones count only where there is nothing else."""
    found = {hunks.squeezed(line).replace("'", '"') for line in lines}
    return found - {""} or found
