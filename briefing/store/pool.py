"""Connections that stay open between hooks. A new one reads the schema and prepares each statement again."""

from __future__ import annotations

from briefing.base import disk
from briefing.store.db import SQLite

_MOST = 8  # stores

_is_on = False
_idle: dict[str, tuple[SQLite, disk.Stamp]] = {}  # by path


def keep_connections() -> None:
    """For the server of hooks, and for a single hook, which ends without closing anything."""
    global _is_on
    _is_on = True


def take(path: str) -> SQLite | None:
    """A connection holds no data, since SQLite notices others' writes. It does not notice an overwritten file."""
    db, stamp = _idle.pop(path, (None, disk.MISSING))
    if db is None:
        return None
    if stamp == disk.stamp(path) and db.is_as_opened():
        return db
    db.abandon()
    return None


def give_back(db: SQLite) -> None:
    if not _is_on or db.path in _idle or len(_idle) >= _MOST:
        db.close()
        return
    db.shorten_log()
    _idle[db.path] = db, disk.stamp(db.path)
