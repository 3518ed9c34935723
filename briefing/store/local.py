"""Opens the store that all worktrees of a repository share."""

from __future__ import annotations

import os
import sqlite3
import time

from briefing.base import disk
from briefing.base.errors import BriefingError
from briefing.git import user_config
from briefing.git.repo import Repo
from briefing.store import checkouts, memory, pool, schema
from briefing.store.db import SQLite, is_corruption


def path(repo: Repo) -> str:
    return os.path.join(repo.state, "store.db")


class opened:
    """`with opened(repo) as db`. A store that proves corrupt is set aside, so that the next run starts afresh."""

    def __init__(self, repo: Repo, read_only: bool = False) -> None:
        self.repo, self.path, self.read_only = repo, path(repo), read_only

    def __enter__(self) -> SQLite:
        self.identity = disk.stamp(self.path)
        if self.read_only and not any(self.identity[1:2]):
            self.db = SQLite(":memory:", schema.LOCAL)
            return self.db
        if not self.identity:
            self._create()
        try:
            self.db = self._connection()
        except Exception as error:
            self._set_aside_after(error)
            raise
        try:
            self._catch_up()
        except Exception as error:
            self.__exit__(None, error, None)
            raise
        return self.db

    def _connection(self) -> SQLite:
        if self.read_only:
            return SQLite(self.path, schema.LOCAL, read_only=True)
        return pool.take(self.path) or SQLite(self.path, schema.LOCAL)

    def _create(self) -> None:
        """Through SQLite, since closing any other descriptor would drop the locks of this process's other threads."""
        self.repo.make_state()
        sqlite3.connect(self.path).close()
        os.chmod(self.path, 0o600)

    def _catch_up(self) -> None:
        checkouts.follow(self.db, self.repo)
        if memory.UNCHECKED.is_set(self.db):
            from briefing.store import upgrade

            upgrade.finish(self.db, self.repo)

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if error or self.read_only:
            self.db.close()
        else:
            pool.give_back(self.db)
        if error:
            self._set_aside_after(error)

    def _set_aside_after(self, error: BaseException) -> None:
        # If the file is no longer the one that we opened, another hook has just done this.
        if is_corruption(error) and not self.read_only and disk.stamp(self.path)[:1] == self.identity[:1]:
            aside = os.path.join(self.repo.state, f"corrupt-{time.time_ns()}.db")
            for suffix in ("-wal", "-shm", ""):
                if os.path.exists(self.path + suffix):
                    os.replace(self.path + suffix, aside + suffix)
            raise BriefingError(f"The store was corrupt. It is kept as {aside}, and a new one takes over.")


def reading(repo: Repo) -> opened:
    """The store for a command that only reads, after a pull from the team's server if there is one."""
    if user_config.has_team_store(repo):
        _pull(repo)
    return opened(repo, read_only=True)


def _pull(repo: Repo) -> None:
    from briefing.store import team_link

    try:
        with opened(repo) as db:
            team_link.sync(db, repo)
    except (OSError, sqlite3.OperationalError):
        pass  # where the store cannot be written, the command reads what is there
