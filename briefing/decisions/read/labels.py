"""Finds the labels in an outline, such as "Status", wherever a record puts them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from briefing.decisions.model import DEAD
from briefing.decisions.read import status, wrapping
from briefing.decisions.read.outline import Block, Outline
from briefing.decisions.read.vocabulary import Role, Vocabulary, fold

# "Status: Accepted", "**Status:** Accepted" or "📌 Status：Accepted".
_LABELLED = re.compile(r"[^\w`\[\"“]{0,8}_{0,2}([^\W_][^:：*`\[\n]{0,48}?)[*_ ]{0,4}[:：]+(?:[*_]{1,2}(?=\s|$))?(.*)")
# "**Status** Accepted" or "**Status** - Accepted".
_BOLD = re.compile(r"\W{0,4}?(?:\*\*|__)([^*\n]{1,48}?)(?:\*\*|__)\s*[-–—:：]?(.*)")
_IN_BRACKETS = re.compile(r"【(.{1,12})】")
_IN_BACKTICKS = re.compile(r"`(\w+)`(?=:)")
# What parts two labels on one line, as in "Date: 2024-05-01 | Status: Accepted".
_NEXT_ON_LINE = re.compile(
    r"\s[|·•]\s|(?:(?<=\d)[,.;]|\s[/—])\s(?=\w+[:：])|｜|<br ?/?>|(?<=\s)(?=\*\*[^*:\n]{1,30}(?::\*\*|\*\*:))"
)
_BADGE_PATH = "/badge/"
_BADGE = re.compile(_BADGE_PATH + r"(\w+)-([^-)\s]+)")

_WITH_VALUE_IN_HEADING: tuple[Role, ...] = ("status", "date", "superseded_by", "decision")
_ALONE_ON_A_LINE: tuple[Role, ...] = ("status", "decision", "context", "options", "other")
_WITHOUT_A_COLON: tuple[Role, ...] = ("status", "supersedes", "superseded_by")
_NOT_FROM_FRONT_MATTER: tuple[Role, ...] = ("", "decision", "outcome", "other", "paths")


class _Labelled(NamedTuple):
    role: Role
    text: str  # what follows the label, or everything if there is none
    is_weak: bool = False


def with_roles(blocks: list[Block], words: Vocabulary) -> list[Block]:
    """Give headings their roles, and turn labelled lines, badges and metadata tables into fields."""
    found: list[Block] = []
    for block in blocks:
        if block.kind == "heading":
            found += _heading(block, words)
        elif block.kind == "table":
            found += _table_fields(block, words) or [block]
        elif role := _bare_section_name(block, words):
            found.append(Block("field", "", block.line, block.level, role, is_weak=_is_weak(block.text, words)))
        else:
            found += _split_at_labels(block, words)
    return found


def _heading(block: Block, words: Vocabulary) -> list[Block]:
    """A heading such as "Status: Accepted" holds its section's text as well."""
    role, value, is_weak = _label(block.text, words)
    if role in _WITH_VALUE_IN_HEADING and value and not words.role(value):
        return [replace(block, role=role, is_weak=is_weak), Block("paragraph", value, block.line)]
    return [replace(block, role=words.role(block.text), is_weak=_is_weak(block.text, words))]


def _is_weak(label: str, words: Vocabulary) -> bool:
    return words.role(label) == "status" and words.has("weak_status", label)


def _bare_section_name(block: Block, words: Vocabulary) -> Role:
    """A record in plain text names its sections on lines of their own, with no markup."""
    if block.kind != "paragraph" or len(block.text) >= 30:
        return ""
    if fold(block.text) != block.text.lower():
        return ""
    role = words.role(block.text)
    if role in _ALONE_ON_A_LINE:
        return role
    return ""


def _split_at_labels(block: Block, words: Vocabulary) -> Iterator[Block]:
    """Each label starts a field, which runs on to the next label."""
    if not _may_have_a_label(block.text) and _BADGE_PATH not in block.text:
        yield block
        return
    current = block
    lines: list[str] = []
    before = ""
    for number, line in enumerate(block.text.split("\n"), block.line):
        yield from _status_badges(line, number, words)
        for role, text, is_weak in _labels_on(line, before, words):
            if role:
                if lines:
                    yield replace(current, text="\n".join(lines))
                current = Block("field", "", number, block.level, role, is_weak=is_weak)
                lines = []
            lines.append(text)
        before = line
    yield replace(current, text="\n".join(lines))


def _may_have_a_label(text: str) -> bool:
    """Each shape of a label has one of these marks."""
    return ":" in text or "**" in text or "__" in text or "：" in text or "【" in text


def _status_badges(line: str, number: int, words: Vocabulary) -> Iterator[Block]:
    """A shields.io address spells out its badge: "status-accepted" or "ADR-accepted"."""
    for label, value in _BADGE.findall(line):
        is_of_the_record = fold(label) in words.words("kinds") and words.status_named(fold(value))
        if is_of_the_record or words.role(label) == "status":
            yield Block("field", re.sub("_|%20", " ", value), number, role="status")


def _labels_on(line: str, before: str, words: Vocabulary) -> list[_Labelled]:
    """A line is split only where a later part has a label, since prose uses the same separators."""
    if not _may_have_a_label(line) or not words.may_name("", line):
        return [_Labelled("", line)]
    first, *others = _NEXT_ON_LINE.split(line)
    later = [_part(other, words) for other in others]
    if any(part.role for part in later):
        return [_part(first, words), *later]
    found = _label(line, words)
    if found.role and wrapping.continues(before, line):
        return [_Labelled("", line)]
    return [found]


def _part(text: str, words: Vocabulary) -> _Labelled:
    found = _label(text.strip(), words)
    if found.role:
        return found
    return _Labelled("", text)


def _label(line: str, words: Vocabulary) -> _Labelled:
    text = _with_plain_label(line)
    for shape in (_BOLD, _LABELLED):
        match = shape.match(text)
        if not match:
            continue
        role = words.role(match[1])
        if role in _WITHOUT_A_COLON or (role and not _opens_a_sentence(match)):
            found = _Labelled(role, _without_stray_bold(match[2]), _is_weak(match[1], words))
            if not found.is_weak or status.could_be(found.text, words):
                return found
    return _Labelled("", line)


def _with_plain_label(line: str) -> str:
    if bracketed := _IN_BRACKETS.match(line):
        return f"{bracketed[1]}:{line[bracketed.end() :]}"
    if ticked := _IN_BACKTICKS.match(line):
        return ticked[1] + line[ticked.end() :]
    return line


def _opens_a_sentence(match: re.Match[str]) -> bool:
    """The bold word of "**Context** matters here" is no label, while that of "**Context.** It matters" is."""
    lead = match.string[: match.start(2)]
    if ":" in lead or "：" in lead or match[1].endswith("."):
        return False
    return match[2][1:2].islower()


def _without_stray_bold(value: str) -> str:
    """A label and its value in one bold span leave the closing mark on the value."""
    if value.count("**") % 2:
        value = value.replace("**", "", 1)
    return value.strip()


def _table_fields(table: Block, words: Vocabulary) -> list[Block]:
    """The fields of a table of metadata, whose labels run along the header or down the first column."""
    if not table.rows:
        return []
    cells = _labelled_cells(table.rows, words)
    return [_cell_field(table, label, row, column, words) for label, row, column in cells if words.role(label)]


def _labelled_cells(rows: list[list[str]], words: Vocabulary) -> list[tuple[str, int, int]]:
    """Each label, with the row and column of its value. A row may be shorter than the header."""
    across = [words.role(cell) for cell in rows[0]]
    down = {at: words.role(row[0]) for at, row in enumerate(rows) if len(row) > 1}
    if len(rows) == 2 and _is_labelled_across(across, down):
        return [(label, 1, at) for at, label in enumerate(rows[0][: len(rows[1])])]
    if _is_labelled_down(across, down):
        return [(rows[at][0], at, 1) for at in down]
    return []


def _cell_field(table: Block, label: str, row: int, column: int, words: Vocabulary) -> Block:
    line = table.line_of_cell(row, column)
    text = table.rows[row][column]
    return Block("field", text, line, role=words.role(label), source="table", is_weak=_is_weak(label, words))


def _is_labelled_across(across: list[Role], down: dict[int, Role]) -> bool:
    if len(across) < 2 or "status" not in across:
        return False
    if "decision" in across:  # a log with one row
        return False
    return not down.get(1)


def _is_labelled_down(across: list[Role], down: dict[int, Role]) -> bool:
    if len(across) > 3 or all(across):  # columns, as in a log
        return False
    if len(across) == 3 and across[0]:
        return False
    return any(role in ("status", "date", "decision") for role in down.values())


def front_matter_fields(outline: Outline, words: Vocabulary) -> list[Block]:
    values = outline.front_matter
    fields = []
    for key, value in (*_status_flags(values, words), *values.items(), *_nested(values, words)):
        role = words.role(str(key))
        if role in ("status", "date") and isinstance(value, dict):
            value = _in_braces(value)
        text = _as_text(value)
        if text and role not in _NOT_FROM_FRONT_MATTER:
            line = outline.key_lines.get(str(key)) or outline.key_lines.get(text, 1)  # a flag's text is its key
            is_weak = _is_weak(str(key), words)
            fields.append(Block("field", text, line, role=role, source="front matter", is_weak=is_weak))
    # A site generator may have a status of its own, such as "published", which must not hide the record's.
    return sorted(fields, key=lambda field: _is_unknown_status(field, words))


def _status_flags(values: dict[str, object], words: Vocabulary) -> Iterator[tuple[str, object]]:
    """`deprecated: true` is a status."""
    for key, value in values.items():
        if value in ("true", True) and words.status_named(fold(str(key))) in DEAD:
            yield "status", key


def _nested(values: dict[str, object], words: Vocabulary) -> Iterator[tuple[str, object]]:
    """The record's keys may stand under one such as `adr:`."""
    for key, value in values.items():
        if isinstance(value, dict) and fold(str(key)) in words.words("kinds"):
            yield from value.items()


def _in_braces(mapping: dict[object, object]) -> list[object]:
    """To YAML, a template's `{ proposed }` that was filled in with its braces left on is a key with no value."""
    return [value or key for key, value in mapping.items()]


def _as_text(value: object) -> str:
    if not isinstance(value, list):
        value = [value]
    return ", ".join(str(item) for item in value if not isinstance(item, list | dict | None))


def _is_unknown_status(field: Block, words: Vocabulary) -> bool:
    return field.role == "status" and not words.status_word(fold(field.text))
