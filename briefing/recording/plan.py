"""Changes that are not on disk yet, and the records as they would then be read."""

from collections import Counter
from collections.abc import Iterator

from briefing.base import disk, memo
from briefing.base.text import one_line
from briefing.decisions import catalog, surveys
from briefing.decisions.find.source import WorkTree
from briefing.decisions.find.survey import Survey
from briefing.decisions.link.node import Node
from briefing.decisions.write.draft import CannotWrite, FileChange
from briefing.git import config
from briefing.git.repo import Repo, ancestors

# A record's path, own id and title, and its place among those that share them. Its line and its shown id can move.
Key = tuple[str, str, str, int]


def keyed(survey: Survey) -> dict[Key, Node]:
    seen: Counter[tuple[str, str, str]] = Counter()
    nodes = {}
    for node in survey.nodes:
        name = node.path, node.record.id, node.record.title
        nodes[*name, seen[name]] = node
        seen[name] += 1
    return nodes


class _PlannedTree(WorkTree):
    def __init__(self, repo: Repo, changes: dict[str, FileChange]) -> None:
        super().__init__(repo, memo.Watch())
        self._changes = changes
        self._stamps: dict[str, disk.Stamp] = {}

    def stamp(self, path: str) -> disk.Stamp:
        """Of a file as it was first looked at."""
        return self._stamps.setdefault(path, disk.stamp(self.repo.path(path)))

    def resolve(self, path: str) -> str | None:
        found = super().resolve(path)
        if found is not None:
            return found
        key = self.repo.key(path)
        if any(key in ancestors(planned) for planned in self._changes):
            return key
        return None

    def _walk_disk(self, folder: str, depth: int) -> Iterator[str]:
        yield from super()._walk_disk(folder, depth)
        for path in self._changes:
            if folder in ancestors(path)[1 : depth + 2]:
                yield path

    def identity(self, path: str) -> object:
        if path in self._changes:
            return None
        self.stamp(path)
        return super().identity(path)

    def read(self, path: str) -> bytes:
        if path in self._changes:
            return self._changes[path].new
        return super().read(path)


class Plan:
    def __init__(self, repo: Repo, settings: config.Settings) -> None:
        self.repo = repo
        self.changes: dict[str, FileChange] = {}
        self._settings = settings
        self._tree = _PlannedTree(repo, self.changes)
        self._reader = surveys.remembering_reader(repo, settings, memo.Watch())
        self._read()
        self.before = self.survey
        self.nodes_before = self.nodes

    def _read(self) -> None:
        self.survey = catalog.survey(self._tree, self._settings, self._reader)
        self.nodes = keyed(self.survey)

    def remember(self) -> None:
        """Once the changes are on disk, so that the next hook need not parse them."""
        self._reader.remember(is_done=True)

    def key_of(self, node: Node) -> Key:
        return next(key for key, other in self.nodes.items() if other is node)

    def node(self, key: Key) -> Node:
        if key not in self.nodes:
            path, _, title, _ = key
            raise CannotWrite(f'"{title}" would no longer be read as it is now. Edit {one_line(path)} by hand.')
        return self.nodes[key]

    def content(self, path: str) -> bytes:
        """The bytes that the survey's line numbers refer to."""
        if path in self.changes:
            return self.changes[path].new
        try:
            data = disk.read(self.repo.path(path))
        except FileNotFoundError:
            raise CannotWrite(f"{one_line(path)} is not on disk. Check it out, then try again.") from None
        if disk.stamp(self.repo.path(path)) != self._tree.stamp(path):
            raise CannotWrite(f"{one_line(path)} changed just now. Try again.")
        return data

    def add(self, change: FileChange) -> None:
        path = self.repo.key(change.path)
        if not path:
            raise CannotWrite(f"{one_line(change.path)} leads out of the repository. Name another place with --in.")
        earlier = self.changes.get(path, change)
        self.changes[path] = FileChange(path, earlier.old, change.new)
        self._read()
