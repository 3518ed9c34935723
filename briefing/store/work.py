"""The net effect of each agent on each file, and whether a checkout has it."""

from __future__ import annotations

from briefing.base import jsonio
from briefing.base.value import Value
from briefing.diffs import hunks
from briefing.diffs.hunks import Hunk
from briefing.store import schema, versions
from briefing.store.db import Database

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_SUMMARY_SECONDS = 0.5


class Summary(Value):
    added: int = 0
    removed: int = 0
    names: Sequence[str] = ()  # of the definitions changed
    moves: Sequence[Sequence[str]] = ()  # name, old signature, and the new one unless it is gone
    diff: str = ""  # empty where the content is known by hash only

    def hunks(self) -> list[Hunk] | None:
        return hunks.load(self.diff) if self.diff else None

    def without_text(self) -> Summary:
        return Summary(self.added, self.removed)


class Work(Value):
    agent: str
    worktree: str
    path: str
    branch: str
    old: str  # the file as it would be without this agent's changes
    new: str
    moved_to: str
    seq: int
    at: float
    summary: str | None
    was_tracked: bool | None  # through all of those changes; None if another machine or format 1 recorded them


_COLUMNS = ", ".join(Work.__annotations__)


def select(db: Database, where: str, *values: object) -> list[Work]:
    return [Work(*row) for row in db.rows(f"SELECT {_COLUMNS} FROM work WHERE old != new AND {where}", *values)]


def on_file(db: Database, path: str, since: float) -> list[Work]:
    return select(db, "path = ? AND at > ? ORDER BY at DESC LIMIT 20", path, since)


def of_agent(db: Database, agent: str, since: float, limit: int) -> list[Work]:
    """The newest first. The + keeps SQLite from choosing an index by time."""
    return select(db, "agent = ? AND +at > ? ORDER BY seq DESC LIMIT ?", agent, since, limit)


def count_before(db: Database, last: Work, since: float, limit: int) -> int:
    """How many more files the same agent changed before some work."""
    older = "SELECT 1 FROM work WHERE agent = ? AND seq < ? AND +at > ? AND old != new LIMIT ?"
    return int(db.value(f"SELECT count(*) FROM ({older})", last.agent, last.seq, since, limit))


def under_elsewhere(db: Database, place: str, worktree: str, reader: str | None, since: float) -> list[Work]:
    """Others' work in other checkouts on a file, or on the files in a folder."""
    end = "\U0010ffff"
    if place:
        end = place + "0"  # the character after the slash
    where = "path >= ? AND path < ? AND at > ? AND worktree != ? AND new != '' AND agent IS NOT ? LIMIT 20"
    return select(db, where, place, end, since, worktree, reader)


def newest_by_others(db: Database, reader: str, after: int) -> int:
    """The number of their last change, or 0 if there is none after that one."""
    return int(db.value("SELECT max(seq) FROM work WHERE seq > ? AND agent != ?", after, reader) or 0)


def exists_after(db: Database, seq: int) -> bool:
    return bool(db.value("SELECT 1 FROM work WHERE seq > ? LIMIT 1", seq))


def with_moves(db: Database, reader: str, since: float) -> list[Work]:
    """Others' latest work that has moved a definition, or has yet to be summarised."""
    latest = "seq > (SELECT max(seq) FROM work) - 200 AND +at > ? AND agent != ? AND old != ''"
    return select(db, f"{latest} AND {schema.MAY_HAVE_MOVES} ORDER BY seq DESC LIMIT 30", since, reader)


def summarise(db: Database, agent: str) -> None:
    """At the end of a turn nobody is waiting, and this spares the other agents' hooks the parsing."""
    deadline = db.now() + _SUMMARY_SECONDS
    for item in select(db, "agent = ? AND summary IS NULL ORDER BY seq DESC LIMIT 30", agent):
        if db.now() < deadline:
            summary(db, item)


def summary(db: Database, work: Work) -> Summary:
    """Worked out when someone first asks, since the edit hooks have no time to parse code."""
    if work.summary is None:
        work.summary = jsonio.dumps(_summarised(db, work).row())
        sql = "UPDATE work SET summary = ? WHERE agent = ? AND worktree = ? AND path = ? AND seq = ?"
        db.cache(sql, work.summary, work.agent, work.worktree, work.path, work.seq)
    return Summary(*jsonio.loads(work.summary.encode()))


def _summarised(db: Database, work: Work) -> Summary:
    old = versions.load(db, work.old).text
    new = versions.load(db, work.new).text
    if old is None or new is None:
        return Summary()
    from briefing.diffs import definitions

    parts = hunks.between(old, new)
    added, removed = hunks.counts(parts)
    names, moves = definitions.compare(work.path, old, new, parts)
    return Summary(added, removed, names, moves, hunks.dump(parts))
