"""One agent at one step, with all that a use case needs."""

from __future__ import annotations

import os

from briefing import config
from briefing import repo as repos
from briefing.db import Database
from briefing.peers import agents, marks
from briefing.peers.agents import Agent
from briefing.repo import Repo

TYPE_CHECKING = False
if TYPE_CHECKING:
    from briefing.decisions.model import Catalog


class Session:
    def __init__(self, repo: Repo, settings: config.Settings, db: Database, agent: Agent, cwd: str) -> None:
        self.repo, self.settings, self.db, self.cwd = repo, settings, db, cwd
        self.agent = agent.but(worktree=repo.root, branch=repo.branch())
        self.now = db.now()
        self.touched: list[tuple[Repo, str]] = []  # the files that this step read or changed
        self.written = ""  # the lines that it added
        self._catalog: Catalog | None = None

    def catalog(self) -> Catalog:
        from briefing.decisions import cache

        self._catalog = self._catalog or cache.load(self.repo, self.settings)
        return self._catalog

    def touch(self) -> None:
        self.agent = agents.touch(self.db, self.agent)

    @property
    def peer_horizon(self) -> float:
        return self.now - self.settings.peer_hours * 3600

    def worktree_of(self, path: str) -> Repo:
        other = repos.find(os.path.dirname(path)) if self.repo.git_dir else self.repo
        return other if other.state == self.repo.state else self.repo

    def locate(self, path: str) -> tuple[Repo, str] | None:
        """The worktree that a file is in and its key there, or None if it is outside the repository."""
        if not path or "\0" in path:
            return None
        real = os.path.realpath(os.path.join(self.cwd, path))
        repo = self.worktree_of(real)
        key = repo.key(real)
        return (repo, key) if key and not os.path.isdir(real) else None

    def mark(self, key: str) -> object:
        return marks.get(self.db, self.agent.id, key)

    def set_mark(self, key: str, value: object = 1) -> None:
        marks.put(self.db, self.agent.id, key, value)

    def first_time(self, key: str) -> bool:
        return marks.first_time(self.db, self.agent.id, key)

    def tell(self, message: str) -> None:
        marks.post(self.db, self.agent.id, message)
