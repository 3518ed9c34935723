"""SQLite connections, transactions and migrations."""

from __future__ import annotations

import os
import sqlite3
import time

from briefing.base import disk
from briefing.base.errors import BriefingError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, Self

BUSY_SECONDS = 4
_WAL_BYTES = 700_000  # each process reads the whole log, and emptying it takes two fsyncs


class NewerFormat(BriefingError):
    pass


def upsert(table: str, key: str, columns: list[str]) -> str:
    updates = ", ".join(f"{name} = excluded.{name}" for name in columns)
    insert = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
    return f"{insert} ON CONFLICT ({key}) DO UPDATE SET {updates}"


class Database:
    """The SQL that both engines share is written against this. `with db:` is one write transaction."""

    begin: Sequence[str] = ("BEGIN IMMEDIATE",)

    def __init__(self, connection: Any) -> None:
        self.connection = connection
        self._depth = 0

    def run(self, sql: str, *values: object) -> Any:
        return self.connection.execute(sql, values)

    def rows(self, sql: str, *values: object) -> list[Any]:
        return list(self.run(sql, *values).fetchall())

    def value(self, sql: str, *values: object) -> Any:
        found = self.rows(sql, *values)
        return found[0][0] if found else None

    def put(self, table: str, key: str, row: dict[str, object]) -> None:
        """Insert a row, or update the one that has its key."""
        self.run(upsert(table, key, list(row)), *row.values())

    def cache(self, sql: str, *values: object) -> None:
        """A write that only saves work next time, so it may fail where the store is read-only or busy."""
        try:
            self.run(sql, *values)
        except sqlite3.OperationalError:
            pass

    def if_writable(self, write: Callable[[], None]) -> None:
        """A transaction that a later step will repeat, so it may fail where the store is read-only or busy."""
        try:
            with self:
                write()
        except sqlite3.OperationalError:
            pass

    def empty_log(self) -> None:
        """After text was erased: SQLite's log still holds the pages as they were."""
        self.cache("PRAGMA wal_checkpoint(TRUNCATE)")

    def now(self) -> float:
        return time.time()

    def __enter__(self) -> Self:
        if not self._depth:
            for statement in self.begin:
                self.run(statement)
        self._depth += 1
        return self

    def __exit__(self, error: object, *_: object) -> None:
        self._depth -= 1
        if self._depth:
            return
        if error:
            self.connection.rollback()
        else:
            self.connection.commit()

    def migrate(self, migrations: Sequence[tuple[str, str]]) -> None:
        with self:
            self.run("CREATE TABLE IF NOT EXISTS migrations (number INTEGER PRIMARY KEY, name TEXT NOT NULL)")
            done = self.value("SELECT max(number) FROM migrations") or 0
            if done > len(migrations):
                raise NewerFormat(f"The store has format {done}, which a newer briefing wrote. Upgrade briefing.")
            for number, (name, script) in enumerate(migrations[done:], done + 1):
                for statement in filter(str.strip, script.split(";")):
                    self.run(statement)
                self.run("INSERT INTO migrations VALUES (?, ?)", number, name)


class SQLite(Database):
    def __init__(self, path: str, migrations: Sequence[tuple[str, str]], read_only: bool = False) -> None:
        self.path = path
        self._format = len(migrations)
        is_writable = os.access(path, os.W_OK) and os.access(os.path.dirname(path), os.W_OK)
        self.read_only = read_only and not is_writable
        mode = "mode=ro" if self.read_only else "mode=rwc"
        super().__init__(_connect(path, mode))
        try:
            self._prepare(migrations)
            self._files = self._inodes()
            if read_only:
                self.run("PRAGMA busy_timeout = 100")
        except BaseException:
            self.connection.close()
            raise

    def _prepare(self, migrations: Sequence[tuple[str, str]]) -> None:
        if self.read_only and not os.path.exists(self.path + "-wal"):
            # Reading a WAL database means creating its log, which a read-only folder forbids.
            self.connection.close()
            self.connection = _connect(self.path, "immutable=1")
        self.run("PRAGMA synchronous = NORMAL")
        self.run("PRAGMA secure_delete = ON")
        if not self.value("SELECT 1 FROM sqlite_master WHERE name = 'migrations'"):
            self._switch_to_wal()
        elif self._has_our_format():
            return
        if self.read_only:
            self._work_on_a_copy()
        self.migrate(migrations)

    def _has_our_format(self) -> bool:
        return bool(self.value("SELECT max(number) FROM migrations") == self._format)

    def _inodes(self) -> list[disk.Stamp]:
        return [disk.stamp(self.path + suffix)[:1] for suffix in ("", "-wal", "-shm")]

    def has_its_files(self) -> bool:
        """If one was deleted or replaced, SQLite goes on with the old one, apart from every other process."""
        return self._inodes() == self._files

    def is_as_opened(self) -> bool:
        """A newer release may have migrated the store since. A fault is left for a new connection to report."""
        try:
            return self.has_its_files() and self._has_our_format()
        except sqlite3.Error:
            return False

    def _work_on_a_copy(self) -> None:
        """An older format can then be read where it cannot be upgraded."""
        copy = sqlite3.connect(":memory:", isolation_level=None)
        self.connection.backup(copy)
        self.connection.close()
        self.connection = copy

    def _switch_to_wal(self) -> None:
        deadline = time.monotonic() + BUSY_SECONDS
        while True:
            try:
                self.value("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:  # SQLite does not wait for this lock by itself
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.005)

    def shorten_log(self) -> None:
        if disk.stamp(self.path + "-wal")[1:2] <= (_WAL_BYTES,) or not self.has_its_files():
            return
        try:
            self.run("PRAGMA busy_timeout = 20")
            self.value("PRAGMA wal_checkpoint(TRUNCATE)")
        except sqlite3.Error:
            pass  # housekeeping only: whatever was committed is safe in the log
        self.cache(f"PRAGMA busy_timeout = {1000 * BUSY_SECONDS}")

    def close(self) -> None:
        """The last writer to close folds the log into the database, with two fsyncs. Most hooks leave that."""
        if self.read_only or self.path == ":memory:":
            self.connection.close()
            return
        self.shorten_log()
        self.abandon()

    def abandon(self) -> None:
        """Closes without folding the log, which SQLite skips while a reader is there."""
        reader = None
        try:
            reader = _connect(self.path, "mode=ro")
            reader.execute("PRAGMA user_version").fetchall()
        except sqlite3.Error:
            pass  # then ours is the last connection
        self.connection.close()
        if reader:
            reader.close()


def _connect(path: str, options: str) -> sqlite3.Connection:
    quoted = path.replace("%", "%25").replace("?", "%3f").replace("#", "%23")
    address = f"file:{quoted}?{options}"
    # The pool hands a connection from one thread to the next.
    return sqlite3.connect(address, BUSY_SECONDS, isolation_level=None, uri=True, check_same_thread=False)


def is_corruption(error: BaseException) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
