"""A log as lines, blocks and records, and its bytes with lines put in."""

import posixpath
import re

from briefing.base import text
from briefing.decisions.model import MARKUPS
from briefing.decisions.read import markup
from briefing.decisions.read.fields import Record
from briefing.decisions.read.labels import with_roles
from briefing.decisions.read.outline import Block
from briefing.decisions.read.reader import Reader
from briefing.decisions.write import status_file

RULE = re.compile(r" {0,3}([-*_=~^'#+])(?: ?\1){2,}\s*")


class Log:
    """Lines are counted from 0 here, and from 1 in blocks and records."""

    def __init__(self, path: str, data: bytes, reader: Reader) -> None:
        self.path = path
        self.data = data
        self.words = reader.words
        self._reader = reader
        self.markup = MARKUPS.get(posixpath.splitext(path)[1].lower(), "markdown")
        self.lines = text.decode(data).split("\n")
        self.blocks = self.blocks_in(self.lines)
        self.records = self.records_in(data)

    def blocks_in(self, lines: list[str]) -> list[Block]:
        return with_roles(markup.outline(self.path, "\n".join(lines)).blocks, self.words)

    def records_in(self, data: bytes) -> list[Record]:
        return self._reader.read(self.path, data, is_log=True).records

    def blocks_of(self, record: Record) -> list[Block]:
        return [block for block in self.blocks if record.line <= block.line <= record.end_line]

    def table_of(self, record: Record) -> Block | None:
        """The table of which a record is a row."""
        above = [block for block in self.blocks if block.line <= record.line]
        if above and above[-1].rows and record.line == record.end_line:
            return above[-1]
        return None

    def with_lines(self, at: int, lines: list[str]) -> bytes:
        """Raises UnicodeError if the log's encoding cannot hold them."""
        file = status_file.load(self.data)
        if at == len(file.lines):  # the last line has no end yet
            lines = [*lines, ""]
        return file.edited(status_file.Edit(at, at, lines)).data()
