"""Where the reader gets paths and bytes from: a working tree, or a commit."""

import os
import posixpath
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Protocol

from briefing import disk, git
from briefing.memo import Watch
from briefing.repo import Repo, ancestors

OUTSIDE = "a link out of the repository"


class Source(Protocol):
    repo: Repo

    @property
    def tracked(self) -> dict[str, str]:
        """Each tracked path, with its blob id. A link has none."""

    def resolve(self, path: str) -> str | None:
        """Where a path leads, or None if nothing is there. Raises Unreadable if it leads outside."""

    def walk(self, folder: str, depth: int) -> Iterator[str]:
        """Everything but folders, in a resolved folder and up to `depth` folders below it."""

    def identity(self, path: str) -> object:
        """Equal only while a resolved file's content is, and None when in doubt."""

    def prefetch(self, paths: list[str]) -> None: ...

    def read(self, path: str) -> bytes: ...


class WorkTree:
    """The files on disk. Everything that it looks at is added to `watch`."""

    def __init__(self, repo: Repo, watch: Watch) -> None:
        self.repo, self.watch = repo, watch
        self.git_failure = ""
        self._plain: set[str] = set()  # found in a resolved folder, and no links

    @cached_property
    def tracked(self) -> dict[str, str]:
        if not self.repo.git_dir:
            return {}
        index = self.repo.index
        self.watch.add(index)
        try:
            return git.index(self.repo)
        except git.GitError as error:  # the usual places can be read without it
            self.watch[index], self.git_failure = disk.IN_DOUBT, str(error)
            return {}

    def resolve(self, path: str) -> str | None:
        self.watch.add(self.repo.path(path))
        if path in self._plain:
            return path
        if not os.path.lexists(self.repo.path(path)):
            return None
        if (key := self.repo.key(path)) is None:
            raise disk.Unreadable(OUTSIDE)
        return key

    def walk(self, folder: str, depth: int) -> Iterator[str]:
        self.watch.add(self.repo.path(folder))
        try:
            entries = sorted(os.scandir(self.repo.path(folder)), key=lambda entry: entry.name)
        except OSError:
            return
        for entry in entries:
            path = posixpath.join(folder, entry.name)
            if not entry.is_dir(follow_symlinks=False):
                self._plain.update(() if entry.is_symlink() else (path,))
                yield path
            elif depth and not _is_hidden(entry.name) and not os.path.lexists(os.path.join(entry.path, ".git")):
                yield from self.walk(path, depth - 1)

    def identity(self, path: str) -> object:
        self.watch.add(self.repo.path(path))
        stamp = self.watch[self.repo.path(path)]
        return None if stamp == disk.IN_DOUBT else stamp

    def prefetch(self, paths: list[str]) -> None:
        pass

    def read(self, path: str) -> bytes:
        self.watch.add(self.repo.path(path))
        return disk.read(self.repo.path(path))


class Commit:
    """The files of a commit, read from git's objects."""

    def __init__(self, repo: Repo, revision: str) -> None:
        self.repo = repo
        files, self._links = git.tree(repo, revision)
        self.tracked = files | dict.fromkeys(self._links, "")
        self._blobs = git.blobs(repo, list(self._links.values()))
        self._children: dict[str, dict[str, None]] = {}
        for path in sorted(self.tracked):
            chain = ancestors(path)
            for child, parent in pairwise(chain):
                self._children.setdefault(parent, {})[child] = None

    def resolve(self, path: str) -> str | None:
        for _ in range(40):
            link = next((above for above in reversed(ancestors(path)) if above in self._links), None)
            if link is None:
                return path if path in self.tracked or path in self._children else None
            target = self._blobs[self._links[link]]
            assert isinstance(target, bytes)
            path = posixpath.normpath(posixpath.join(posixpath.dirname(link), os.fsdecode(target)) + path[len(link) :])
            if posixpath.isabs(path) or path.split("/")[0] in ("..", ".git"):
                raise disk.Unreadable(OUTSIDE)
        raise disk.Unreadable("a loop of links")

    def walk(self, folder: str, depth: int) -> Iterator[str]:
        for path in self._children.get(folder, ()):
            if path in self.tracked:
                yield path
            elif depth and not _is_hidden(posixpath.basename(path)):
                yield from self.walk(path, depth - 1)

    def identity(self, path: str) -> object:
        return self.tracked.get(path)

    def prefetch(self, paths: list[str]) -> None:
        self._blobs |= git.blobs(self.repo, [self.tracked[path] for path in paths if path in self.tracked])

    def read(self, path: str) -> bytes:
        if path not in self.tracked:
            raise disk.Unreadable("not a regular file")
        if self.tracked[path] not in self._blobs:
            self.prefetch([path])
        found = self._blobs[self.tracked[path]]
        disk.check_size(found if isinstance(found, int) else 0)
        assert isinstance(found, bytes)
        return found


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "node_modules"
