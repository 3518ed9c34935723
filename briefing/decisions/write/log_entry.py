"""A new entry for a log, in the shape of its template or of its latest entries."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain

from briefing.decisions.find.survey import Survey
from briefing.decisions.link.node import Node
from briefing.decisions.model import IN_FORCE
from briefing.decisions.read.fields import Record
from briefing.decisions.read.inline import plain
from briefing.decisions.read.log import tables
from briefing.decisions.read.outline import Block
from briefing.decisions.read.vocabulary import Role
from briefing.decisions.write import (
    escaping,
    file_stamps,
    forbid,
    labels,
    log_opening,
    log_parts,
    log_position,
    log_proof,
    status_words,
)
from briefing.decisions.write.draft import CannotWrite, Draft, FileChange, Place
from briefing.decisions.write.log_file import Log
from briefing.decisions.write.log_parts import Part
from briefing.decisions.write.log_position import Position

_PARTS: tuple[Role, ...] = ("status", "supersedes", "context", "decision")
_REASONS: tuple[Role, ...] = ("context", "other")
_RECENT = 5
_FIRST_HEADINGS = {"markdown": "## ", "asciidoc": "== "}
_ID_SLOT = re.compile(r"\b[XN]{2,}\b|(?<=[A-Z])[XN]{2,}\b")
_NAME_SLOTS = re.compile(r".*(?:[XN]{2,}|YYYY-MM-DD)\]?[ :：.·|–—-]*")


def compose(survey: Survey, place: Place, draft: Draft, number: int, data: bytes) -> FileChange:
    """The first way to write the entry that reads back as it was meant, if possible with no context in its gist."""
    second_best = None
    fault = "its entries have a shape that cannot be followed"
    try:
        log = Log(place.path, data, survey.reader)
        writer = _Writer(log, draft, number, status_words.word_for(survey, place.nodes, draft.status))
        for position, entry in chain(writer.ways(), replace(writer, cites_by_title=True).ways()):
            lines = position.before + forbid.with_block(entry, draft) + position.after
            new = log.with_lines(position.at, lines)
            added = range(position.at + 1, position.at + len(lines) + 1)
            fault = log_proof.fault(survey, log, draft, new, added)
            if fault:
                continue
            change = FileChange(place.path, data, new)
            is_one_line = len(entry) == 1  # there the house itself runs its reasons on
            if is_one_line or not log_proof.has_context_in_gist(log, draft, new, added):
                return change
            second_best = second_best or change
    except UnicodeError:
        fault = "its encoding cannot hold this text (save it as UTF-8)"
    if second_best:
        return second_best
    raise CannotWrite(f"Nothing was added to {place.path}: {fault}. Reword the decision, or add the entry by hand.")


@dataclass
class _Writer:
    log: Log
    draft: Draft
    number: int
    status_word: str
    cites_by_title: bool = False  # where two entries share an id

    def ways(self) -> Iterator[tuple[Position, list[str]]]:
        latest = log_position.latest(self.log, self.draft)
        if not latest:
            parts = log_parts.of_house(self.log, []) or [self._plain(role) for role in _PARTS]
            yield log_position.in_empty_log(self.log), self._first_heading() + self._labelled(parts, [], True)
            return
        position = log_position.beside(self.log, latest[0], self.draft, self.status_word)
        for entry in self._beside(latest[0], latest):
            yield position, entry

    def _beside(self, neighbour: Record, latest: list[Record]) -> Iterator[list[str]]:
        needs_status = self._needs_status(neighbour, latest)
        if table := self.log.table_of(neighbour):
            yield from self._rows(table, neighbour, needs_status)
            return
        parts = log_parts.of_house(self.log, latest)
        blocks = self.log.blocks_of(neighbour)
        is_one_liner = all(block.line == neighbour.line and block.kind != "heading" for block in blocks)
        if is_one_liner and not parts:
            yield from self._one_liners(neighbour, needs_status)
        opening = self._opening(neighbour, self._title())
        if not opening:
            return
        is_bullet = blocks[0].kind != "heading" and bool(log_opening.BULLET.match(opening[0]))
        for body in self._bodies(latest, parts, needs_status, is_bullet):
            yield opening + body

    def _bodies(
        self, latest: list[Record], parts: list[Part], needs_status: bool, is_bullet: bool
    ) -> Iterator[list[str]]:
        """The ways to write what follows the opening."""
        known = [part for record in latest[:20] for part in log_parts.of_entry(self.log, record)]
        known = [part for part in known if not part.puts_prose_in_heading]
        if is_bullet:
            nested = Part("status", [f"  - {self._label('status')}: "], self._label("status"), is_set_apart=False)
            yield self._labelled(parts, known, needs_status, nested)
        if not any(part.role == "decision" for part in parts):
            below = latest[0].line
            is_set_apart = "".join(self.log.lines[below : below + 1]).strip(" -=~^") == ""
            prose = Part("decision", [""], "", is_set_apart or bool(parts) or needs_status)
            yield self._labelled(parts, known, needs_status, prose=prose)
        yield self._labelled(parts, known, needs_status)
        yield self._labelled([], [], True)

    def _needs_status(self, neighbour: Record, latest: list[Record]) -> bool:
        """Entries that open with "Accepted." give a status, though they have no label for it."""
        if log_position.group_states_status(self.log, neighbour):
            return False
        if self.draft.status not in IN_FORCE:
            return True
        accepted = [record for record in latest[:_RECENT] if record.status == "accepted"]
        return any(record.status_source in ("prose", "banner") for record in accepted)

    def _title(self) -> str:
        return escaping.title(self.draft.title, self.log.markup)

    def _opening(self, neighbour: Record, title: str) -> list[str]:
        return log_opening.like(self.log, neighbour, title, self.number, self.draft.date)

    def _first_heading(self) -> list[str]:
        span = log_parts.template(self.log)
        if span and (slots := _NAME_SLOTS.match(self.log.lines[span.start])):
            lead = _ID_SLOT.sub(lambda slot: str(self.number).zfill(len(slot[0])), slots[0])
            return [lead.replace("YYYY-MM-DD", self.draft.date) + self._title()]
        line = f"ADR-{self.number:03}: {self._title()}"
        if self.log.markup == "rst":
            return [line, "-" * len(line.encode())]
        return [_FIRST_HEADINGS[self.log.markup] + line]

    def _label(self, role: Role) -> str:
        """In the language of the log's own label for a decision."""
        parts = [part for record in self.log.records[-1:] for part in log_parts.of_entry(self.log, record)]
        parts += log_parts.of_house(self.log, self.log.records[:1])
        word = "".join([part.word for part in parts if part.role == "decision"][:1])
        return str(getattr(labels.beside(word), role))

    def _plain(self, role: Role) -> Part:
        return Part(role, [f"**{self._label(role)}:** "], self._label(role))

    def _labelled(
        self,
        parts: list[Part],
        known: list[Part],
        needs_status: bool,
        plain: Part | None = None,
        prose: Part | None = None,
    ) -> list[str]:
        """With `prose`, the decision stands without a label. The context keeps one, or it would read as decided."""
        values: dict[Role, str] = {
            "date": self.draft.date,
            "status": self.status_word,
            "supersedes": self._replaced(),
            "context": escaping.body(self.draft.context, self.log.markup, self.log.words),
            "decision": escaping.body(self._decision(), self.log.markup, self.log.words),
        }
        present = {part.role for part in parts}
        missing = {role: self._label(role) for role in _PARTS if values[role] and role not in present}
        if not needs_status:
            missing.pop("status", None)
        if prose:
            del missing["decision"]
        parts = log_parts.completed(parts, missing, known, plain or self._plain("status"))
        if prose:
            reasons = [part for part in parts if part.role == "context"]
            parts = [*(part for part in parts if part not in reasons), prose, *reasons]
        return log_parts.written(parts, values)

    def _decision(self) -> str:
        """Only a file has front matter. An entry governs the paths that its decision names."""
        if not self.draft.paths:
            return self.draft.decision
        paths = ", ".join(f"`{path}`" for path in self.draft.paths)
        return f"{self.draft.decision}\n\nThis applies to {paths}."

    def _replaced(self) -> str:
        return escaping.title(", ".join(map(self._reference, self.draft.supersedes)), self.log.markup)

    def _reference(self, node: Node) -> str:
        if not node.record.end_line and node.path != self.log.path:
            up = "../" * self.log.path.count("/")
            return f"[{node.record.id or node.record.title}]({up}{node.path.replace(' ', '%20')})"
        if self.cites_by_title or not node.record.id:
            return self._link_by_title(node)
        if node.record.is_ordinal and all(record.is_ordinal for record in self.log.records):
            return f"§{node.record.number}"
        return node.record.id

    def _link_by_title(self, node: Node) -> str:
        """In a link, the words of a title are not taken for a sentence about that entry."""
        label = re.sub(r"[\[\]]", "", node.record.title)
        line = ""
        if node.path == self.log.path:
            line = next(
                (self.log.lines[old.line - 1] for old in self.log.records if old.title == node.record.title), ""
            )
        anchor = ""
        if line.startswith("#"):
            anchor = re.sub(r"[^\w -]", "", plain(line.lstrip("# ")).lower()).replace(" ", "-")
        if not anchor and not self.cites_by_title:
            return label
        return f"[{label}](#{anchor})"

    def _statements(self, needs_status: bool, text: str, is_bold: bool) -> list[str]:
        """The title and the text on one line, first as the house would."""
        title = self._title()
        tag = f"[{self.status_word}] " if needs_status else ""
        ways = [f"{tag}{title.rstrip('.')}. {text}", f"{tag}**{title}**: {text}"]
        if is_bold:
            ways.reverse()
        return ways

    def _in_a_line(self, with_context: bool) -> str:
        sentences = [self._decision()]
        if with_context:
            sentences.append(self.draft.context)
        return escaping.body(" ".join(" ".join(sentences).split()), self.log.markup, self.log.words)

    def _with_lineage(self, text: str) -> str:
        lineage = f"This decision supersedes {self._replaced()}."
        if not text:
            return lineage
        return f"{text.rstrip('.')}. {lineage}"

    def _text_and_reason(self, has_reason_cell: bool, has_lineage_cell: bool) -> Iterator[tuple[str, str]]:
        """Lineage with no cell of its own goes with the reason if it can, since the gist is taken from the text."""
        text = self._in_a_line(with_context=not has_reason_cell)
        if has_lineage_cell or not self.draft.supersedes:
            yield text, self.draft.context
            return
        if has_reason_cell:
            yield text, self._with_lineage(self.draft.context)
        yield self._with_lineage(text), self.draft.context

    def _one_liners(self, neighbour: Record, needs_status: bool) -> Iterator[list[str]]:
        text = self._in_a_line(with_context=True)
        if self.draft.supersedes:
            text += f" · {self._label('supersedes')}: {self._replaced()}"
        opening = self._opening(neighbour, self._title())
        if opening and opening[-1].endswith("**") and not needs_status:
            yield [f"{opening[-1]}: {text}"]
        for statement in self._statements(needs_status, text, is_bold=False):
            if opening and opening[-1].endswith("**"):
                yield [self._opening(neighbour, f"{self._title()} ({self.status_word})")[-1] + f": {text}"]
            yield self._opening(neighbour, statement)

    def _rows(self, table: Block, neighbour: Record, needs_status: bool) -> Iterator[list[str]]:
        roles = tables.columns(table, self.log.words)
        above = table.rows[min(neighbour.line - table.line - 1, len(table.rows) - 1)]
        title_at, text_at, reason_at = _columns_of_text(roles)
        cells = self._cells_of_metadata(roles, above, neighbour)
        needs_tag = needs_status and "status" not in roles
        for text, reason in self._text_and_reason(reason_at is not None, "supersedes" in roles or "status" in roles):
            if reason_at is not None:
                cells[reason_at] = reason
            titles = self._statements(needs_tag, text, is_bold=above[title_at].startswith("**"))
            if text_at is not None:
                cells[text_at] = text
                titles = [f"[{self.status_word}] {self._title()}" if needs_tag else self._title(), *titles]
            for title in titles:
                cells[title_at] = title
                yield [self._row(cells)]

    def _cells_of_metadata(self, roles: list[Role], above: list[str], neighbour: Record) -> list[str]:
        """A whole row, in which the other cells are empty."""
        samples = dict(zip(roles[::-1], above[::-1], strict=False))
        status = self.status_word
        if self.draft.supersedes and "supersedes" not in roles:
            status += f" (supersedes {self._replaced()})"
        values: dict[Role, str] = {
            "id": log_opening.renumbered(samples.get("id", "").replace("~~", ""), neighbour, self.number),
            "date": file_stamps.date_like(samples.get("date", ""), self.draft.date),
            "status": status,
            "supersedes": self._replaced(),
        }
        return [values.pop(role, "") for role in roles]

    def _row(self, cells: list[str]) -> str:
        row = " | ".join(escaping.cell(cell, self.log.markup) for cell in cells)
        return f"| {row} |" if self.log.markup == "markdown" else f"| {row}"


def _columns_of_text(roles: list[Role]) -> tuple[int, int | None, int | None]:
    """Those for the title, for the decision and for the reason."""
    title_at = roles.index("title" if "title" in roles else "decision")
    for_text = [at for at, role in enumerate(roles) if role in ("decision", "outcome") and at != title_at]
    for_reason = [roles.index(role) for role in _REASONS if role in roles]
    return title_at, next(iter(for_text), None), next(iter(for_reason), None)
