"""Reads an edited file back, to prove that one status changed and nothing else did."""

from functools import cached_property
from typing import TYPE_CHECKING

from briefing.decisions.find.survey import Survey
from briefing.decisions.link.node import Node
from briefing.decisions.link.targets import Index
from briefing.decisions.model import DEAD
from briefing.decisions.read.fields import Record
from briefing.decisions.write.status_file import File
from briefing.decisions.write.status_successor import Successor

if TYPE_CHECKING:
    from briefing.decisions.model import Status


class Proof:
    def __init__(self, survey: Survey, node: Node, data: bytes, status: "Status", successor: Successor | None) -> None:
        """Raises ValueError if `data` does not hold the record where the survey found it."""
        self.survey = survey
        self.node = node
        self.status = status
        self.successor = successor
        self.is_log = node.path in survey.places.logs and bool(node.record.end_line)
        self.before = survey.reader.read(node.path, data, self.is_log)
        self.position = self._position()
        self.old = self.before.records[self.position]

    def _position(self) -> int:
        """An entry may have been added above it since the survey."""
        wanted = self.node.record
        records = self.before.records
        alike = [at for at, record in enumerate(records) if (record.id, record.title) == (wanted.id, wanted.title)]
        if len(alike) > 1:
            alike = [at for at in alike if records[at].line == wanted.line]
        [position] = alike
        return position

    def read(self, file: File) -> Record | None:
        """The record, if all but its status and title, and all other entries, are as before."""
        try:
            after = self.survey.reader.read(self.node.path, file.data(), self.is_log)
        except ValueError:
            return None
        if len(after.records) != len(self.before.records) or len(after.faults) > len(self.before.faults):
            return None
        for at, (old, new) in enumerate(zip(self.before.records, after.records, strict=True)):
            if at == self.position:  # a tag is read as part of the title until it agrees with the label again
                new = new.but(title=old.title)
            if _substance(old) != _substance(new):
                return None
            if at != self.position and _standing(old) != _standing(new):
                return None
        record = after.records[self.position]
        if not _claims(self.old) <= _claims(record):
            return None
        return record

    def holds(self, record: Record) -> bool:
        """Whether the record now says what was wanted."""
        if (record.status, record.title) != (self.status, self.old.title):
            return False
        successors = [name for verb, _, name, part, _ in record.relations if verb == "superseded_by" and part is None]
        named = [node for name in successors for node in self._index.targets(name, self.node)]
        if self.successor:
            return self._successor_node in named
        return self.status in DEAD or not named

    def overruling(self) -> Node | None:
        """A record that says it supersedes this one, and so would undo the change."""
        if self.status in DEAD:
            return None
        for other in self.node.superseded_by:
            for verb, _, name, _, _ in other.record.relations:
                if verb == "supersedes" and self.node in self._index.targets(name, other):
                    return other
        return None

    @cached_property
    def _successor_node(self) -> Node | None:
        if not self.successor:
            return None
        id, number, title, path = self.successor
        for node in self.survey.nodes:
            if (node.path, node.id) == (path, id):
                return node
        is_entry = path == self.node.path or path in self.survey.places.logs
        record = self.old.but(id=id.rpartition("/")[2], number=number, title=title, end_line=int(is_entry))
        return Node(record, path, home=path if is_entry else self._home_of(path))

    def _home_of(self, path: str) -> str:
        if path.startswith(self.node.home + "/"):
            return self.node.home
        return path.rpartition("/")[0]

    @cached_property
    def _index(self) -> Index:
        nodes = self.survey.nodes
        if self._successor_node and self._successor_node not in nodes:
            nodes = [*nodes, self._successor_node]
        return Index(nodes)


def _substance(record: Record) -> tuple[object, ...]:
    return record.id, record.title, record.gist, record.date, list(record.patterns)


def _standing(record: Record) -> tuple[object, ...]:
    return record.status, record.status_text, [(verb, name, part) for verb, _, name, part, _ in record.relations]


def _claims(record: Record) -> set[tuple[str, str]]:
    """What it says that it does to other records."""
    return {(verb, name) for verb, _, name, _, _ in record.relations if verb in ("supersedes", "amends")}
