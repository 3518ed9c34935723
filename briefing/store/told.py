"""What each agent was told, by ids, paths and sizes. The words are never kept, and nothing here leaves this machine."""

from __future__ import annotations

from briefing.base import disk
from briefing.base.value import Value
from briefing.store.db import Database

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Literal

    Kind = Literal["briefing", "notice", "refusal", "warning"]
    How = Literal["full", "title", "notice", "refusal", "warning"]
    Mention = tuple[str, str, How]  # a decision's id, its record's path, and how it was put

KEEP = 20_000
_BATCH = 2_000  # each may name dozens of decisions, and a hook has about a second
_REPEAT_SECONDS = 5
_COLUMNS = "seq, agent, worktree, at, kind, cause, size"


class Message(Value):
    kind: Kind
    cause: str = ""  # of a refusal or a warning
    paths: Sequence[str] = ()
    decisions: Sequence[Mention] = ()
    size: int = 0  # in bytes

    def sized(self, text: str) -> Message:
        return self.but(size=len(text.encode(errors="replace")))


class Delivery(Value):
    agent: str
    worktree: str
    at: float
    message: Message


def record(db: Database, agent: str, worktree: str, call: str, messages: Sequence[Message]) -> None:
    """A store that cannot take the record must not cost the agent the messages themselves."""

    def write() -> None:
        for message in messages:
            digest = _fingerprint(call, worktree, message)
            if not digest or not _is_repeat(db, agent, digest):
                _insert(db, Delivery(agent, worktree, db.now(), message), digest)

    if messages:
        db.if_writable(write)


def _fingerprint(call: str, worktree: str, message: Message) -> str:
    """The guard answers again when a client sends an event twice. Briefings and notices are given only once."""
    if message.kind in ("briefing", "notice"):
        return ""
    return disk.digest(ascii((call, worktree, message.row())).encode())


def _is_repeat(db: Database, agent: str, digest: str) -> bool:
    sql = "SELECT 1 FROM told WHERE agent = ? AND at > ? AND digest = ?"
    return bool(db.value(sql, agent, db.now() - _REPEAT_SECONDS, digest))


def _insert(db: Database, delivery: Delivery, digest: str) -> None:
    message = delivery.message
    values = (delivery.agent, delivery.worktree, delivery.at, message.kind, message.cause, message.size, digest)
    seq = db.run("INSERT INTO told VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", *values).lastrowid
    files = [("", path, "") for path in message.paths]
    subjects = dict.fromkeys([*files, *message.decisions])
    rows = [(seq, place, *subject) for place, subject in enumerate(subjects)]
    db.connection.executemany("INSERT INTO told_about VALUES (?, ?, ?, ?, ?)", rows)


def latest(db: Database, path: str, limit: int) -> list[Delivery]:
    """The newest first. With a path, those about that file or about a decision that it records."""
    if not path:
        return _select(db, "1", limit=limit)
    about = "SELECT DISTINCT told FROM told_about WHERE path = ? ORDER BY told DESC LIMIT ?"
    return _select(db, f"seq IN ({about})", path, limit, limit=limit)


def last_of(db: Database, id: str, path: str) -> tuple[Delivery, How] | None:
    """The record's path counts too, since two branches can give one id to different decisions."""
    sql = "SELECT told, how FROM told_about WHERE path = ? AND decision = ? ORDER BY told DESC LIMIT 1"
    for seq, how in db.rows(sql, path, id):
        for delivery in _select(db, "seq = ?", seq, limit=1):
            return delivery, how
    return None


def _select(db: Database, where: str, *values: object, limit: int) -> list[Delivery]:
    found = []
    rows = db.rows(f"SELECT {_COLUMNS} FROM told WHERE {where} ORDER BY seq DESC LIMIT ?", *values, limit)
    for seq, agent, worktree, at, kind, cause, size in rows:
        subjects = db.rows("SELECT decision, path, how FROM told_about WHERE told = ? ORDER BY place", seq)
        paths = [path for id, path, _ in subjects if not id]
        decisions = [subject for subject in subjects if subject[0]]
        found.append(Delivery(agent, worktree, at, Message(kind, cause, paths, decisions, size)))
    return found


def prune(db: Database, before: float, most: int) -> None:
    last = db.value("SELECT max(seq) FROM told") or 0
    oldest = f"SELECT seq, at FROM told ORDER BY seq LIMIT {_BATCH}"
    expired = f"SELECT seq FROM ({oldest}) WHERE at < ? OR seq <= ?"
    db.run(f"DELETE FROM told_about WHERE told IN ({expired})", before, last - most)
    db.run(f"DELETE FROM told WHERE seq IN ({expired})", before, last - most)
