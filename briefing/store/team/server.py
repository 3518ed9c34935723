"""The team's PostgreSQL, behind the same interface as the local store. Each project has a schema of its own."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from briefing.base import disk
from briefing.base.errors import BriefingError
from briefing.base.text import one_line
from briefing.git import user_config
from briefing.git.repo import Repo
from briefing.store import ledger, schema
from briefing.store.db import Database, upsert
from briefing.store.team import project
from briefing.store.team.rows import Row

CONNECT_SECONDS = 3
RESTORED = "The team's server was restored during the sync."
_DEFAULTS = {"connect_timeout": CONNECT_SECONDS, "application_name": "briefing", "client_encoding": "utf8"}
_BAD_ADDRESS = (
    "The team store's address is not valid. Write it as postgresql://user@host/database, "
    "with any password percent-encoded."
)


class Unreachable(BriefingError):
    pass


class Server(Database):
    def __init__(self, connection: Any, name: str) -> None:
        super().__init__(connection)
        digest = disk.digest(name.encode(errors="replace"))
        self.schema = f"briefing_{digest[:24]}"
        info = connection.info
        self.place = disk.digest(repr((info.host, info.port, info.dbname, self.schema)).encode())
        # One writer at a time in each project, as in SQLite. So revisions become visible in their order.
        self.begin = (f"BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock({int(digest[:15], 16)})",)
        self.run(
            f"SET search_path = {self.schema}; SET statement_timeout = '10s'; "
            "SET idle_in_transaction_session_timeout = '10s'"
        )
        clock, exists = self.rows(
            "SELECT extract(epoch FROM clock_timestamp())::float8, to_regclass('migrations')::oid"
        )[0]
        self.lead = clock - time.time()  # of the server's clock over this machine's
        if not exists or self.value("SELECT max(number) FROM migrations") != len(schema.TEAM):
            with self:
                self.run(f"CREATE SCHEMA IF NOT EXISTS {self.schema}")
                self.migrate(schema.TEAM)

    def identity(self) -> str:
        """What tells this ledger from any other. A backup has the same one, and a wipe makes a new one."""
        return str(self.value("SELECT id FROM ledger"))

    def heads(self) -> dict[ledger.Table, int]:
        """The newest revision in each table."""
        heads = ", ".join(f"(SELECT coalesce(max(rev), 0) FROM {table})" for table in ledger.KEYS)
        return dict(zip(ledger.KEYS, self.rows(f"SELECT {heads}")[0], strict=True))

    def run(self, sql: str, *values: object) -> Any:
        return self.connection.execute(sql.replace("?", "%s"), values or None)

    def send(self, table: ledger.Table, rows: list[Row]) -> None:
        """Stores some rows. They get their places from `rows.stamp`."""
        if not rows:
            return
        unplaced = [ledger.unsent(row) for row in rows]
        sql = upsert(table, ledger.KEYS[table], list(unplaced[0])).replace("?", "%s")
        self.connection.cursor().executemany(sql, [tuple(row.values()) for row in unplaced])

    def now(self) -> float:
        return float(time.time() + self.lead)


def _address(repo: Repo) -> str:
    return os.environ.get("BRIEFING_STORE") or user_config.team_store(repo)


@contextmanager
def connected(repo: Repo) -> Iterator[Server]:
    """Failures become messages that never hold the address, since it may hold a password."""
    try:
        import psycopg
    except ImportError:
        raise Unreachable("A team store needs psycopg. Install briefing again with its `team` extra.") from None
    options = _options(_address(repo))
    try:
        with psycopg.connect(**options, autocommit=True, prepare_threshold=None) as connection:
            yield Server(connection, project.name(repo))
    except psycopg.Error as error:
        cause = str(error)
        if password := options.get("password"):
            cause = cause.replace(password, "***")
        first_line = cause.partition("\n")[0]
        raise Unreachable(f"The team's server failed: {one_line(first_line)}.") from None


def _options(address: str) -> dict[str, Any]:
    import psycopg.conninfo

    try:
        given: dict[str, Any] = psycopg.conninfo.conninfo_to_dict(address)
    except (psycopg.Error, ValueError):
        raise Unreachable(_BAD_ADDRESS) from None
    # A password with a bare @ or / in it spills into the parts that errors quote.
    if any("@" in given.get(part, "") for part in ("host", "port", "dbname")):
        raise Unreachable(_BAD_ADDRESS)
    return _DEFAULTS | given
