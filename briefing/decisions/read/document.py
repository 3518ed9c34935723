"""One file's bytes to the records in it."""

import posixpath
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from briefing.base import text
from briefing.decisions.read import fields, forbid, markup, titles
from briefing.decisions.read.inline import plain
from briefing.decisions.read.labels import front_matter_fields, with_roles
from briefing.decisions.read.left_out import LeftOut, Reason
from briefing.decisions.read.log import bundle, split
from briefing.decisions.read.log.entry import Entry
from briefing.decisions.read.outline import Block, Outline
from briefing.decisions.read.record import Reading, Record
from briefing.decisions.read.vocabulary import Role, Vocabulary, fold

_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")  # left by pasting from a terminal
_COMMA_OUTSIDE_BRACES = re.compile(r",\s*(?![^{]*})")
_MOST_PATTERNS = 100


def read(path: str, data: bytes, is_log: bool, words: Vocabulary) -> Reading:
    source = _decoded(data)
    outline = markup.outline(path, source)
    reading = _read_outline(path, source, outline, is_log, words)
    if rules := forbid.in_outline(outline):
        return reading._replace(records=[_with_rules(record, rules) for record in reading.records])
    return reading


def _with_rules(record: Record, rules: list[forbid.Written]) -> Record:
    if record.end_line:
        first = bisect_left(rules, record.line, key=lambda rule: rule.line)
        last = bisect_right(rules, record.end_line, key=lambda rule: rule.line)
        rules = rules[first:last]
    return record.but(forbids=[tuple(rule) for rule in rules])


def _read_outline(path: str, source: str, outline: Outline, is_log: bool, words: Vocabulary) -> Reading:
    blocks = with_roles(outline.blocks, words)
    last_line = source.count("\n") + 1
    if is_log:
        records, left_out = _log_records(split.entries(blocks, words, last_line), words)
        return Reading(records, outline.faults, left_out)
    name = _file_name(path, words)
    if possible := bundle.possible_entries(name, blocks, last_line, words):
        entries, left_out = _log_records(possible, words)
        front_matter = front_matter_fields(outline, words)
        if records := bundle.records_in(name, entries, front_matter + blocks):
            return Reading(records, outline.faults, sorted(left_out + _passed_over(entries, records)))
    if records := _whole_file(name, outline, blocks, words):
        return Reading(records, outline.faults, [])
    return Reading([], outline.faults, [Reason.BLANK.at(1, name.title)])


def _decoded(data: bytes) -> str:
    source = text.decode(data)
    if 10 * source.count("\0") > len(source):
        raise ValueError("not a text file")
    return _COLOUR_CODE.sub("", source).replace("\0", "")


def _file_name(path: str, words: Vocabulary) -> titles.Name:
    """What the file's name says, or its folder's if it is a README or another index."""
    folder, file = posixpath.split(path)
    stem = posixpath.splitext(file)[0]
    if fold(stem) in words.words("indexes"):
        return titles.of_file(posixpath.basename(folder), words)
    return titles.of_file(stem, words)


def _log_records(entries: list[Entry], words: Vocabulary) -> tuple[list[Record], list[LeftOut]]:
    records = []
    left_out = []
    for entry in entries:
        title = text.one_line(entry.name.title, fields.TITLE_CHARS)
        if entry.left_out:
            left_out.append(entry.left_out.at(entry.line, title))
        elif record := fields.read(entry.name, entry.blocks, entry.line, entry.end_line, words):
            records.append(record)
        else:
            left_out.append(Reason.BLANK.at(entry.line, title))
    return records, left_out


def _passed_over(entries: list[Record], records: list[Record]) -> list[LeftOut]:
    kept = {record.line for record in records}
    return [Reason.TOPIC.at(entry.line, entry.title) for entry in entries if entry.line not in kept]


def _whole_file(file_name: titles.Name, outline: Outline, blocks: list[Block], words: Vocabulary) -> list[Record]:
    front_matter = front_matter_fields(outline, words)
    heading = _title_heading(blocks)
    written = [titles.of_heading(plain(title), words) for title in _written_titles(front_matter, heading, blocks)]
    name = _merged(file_name, written, words)
    content = front_matter + [block for block in blocks if block is not heading]
    line = heading.line if heading else 1
    record = fields.read(name, content, line, 0, words)
    if record is None:
        return []
    record = _with_title_line(record, front_matter)
    return [record.but(patterns=_patterns(outline.front_matter, words))]


def _with_title_line(record: Record, front_matter: list[Block]) -> Record:
    """A title in the front matter is trusted over the heading."""
    for block in front_matter:
        if block.role == "title" and record.title[:20] in plain(block.text):
            record = record.but(title_line=block.line)
    if record.status_source == "title":
        return record.but(status_line=record.title_line)
    return record


def _title_heading(blocks: list[Block]) -> Block | None:
    """The first heading, unless the file opens with a section such as "Status"."""
    heading = next((block for block in blocks if block.kind == "heading"), None)
    if heading is None or not heading.role:
        return heading
    if heading.level > 1 or len(fold(heading.text).split()) == 1:
        return None
    return heading


def _written_titles(front_matter: list[Block], heading: Block | None, blocks: list[Block]) -> list[str]:
    """Each text that may name the record, the most trusted first."""
    found = _field_values(front_matter, "title")[:1]
    if heading:
        found.append(heading.text)
    for label, value in pairwise(blocks):
        if (label.kind, label.role) == ("heading", "title"):
            found.append(value.text)
    found += _field_values(blocks[:8], "title")  # further down, a "Title:" is that of something cited
    found += _field_values(front_matter, "id")
    return found


def _field_values(blocks: list[Block], role: Role) -> list[str]:
    return [block.text for block in blocks if (block.kind, block.role) == ("field", role)]


def _merged(file_name: titles.Name, written: list[titles.Name], words: Vocabulary) -> titles.Name:
    """The text knows the title and the status best, and the file's name the date and the number."""
    name = replace(file_name)
    kinds = words.words("kinds")  # "Decision record" is no title
    title = _first(other.title for other in written if fold(other.title) not in kinds)
    name.title = _first([title, file_name.title, file_name.id])
    name.status = _first(other.status for other in written)
    name.with_tag = _first(other.with_tag for other in written if other.title == name.title)
    name.date = _first(other.date for other in [file_name, *written])
    for other in written:
        if _has_better_id(other, name):
            name.id, name.number = other.id, other.number
    return name


def _first(texts: Iterable[str]) -> str:
    return next(filter(None, texts), "")


def _has_better_id(written: titles.Name, name: titles.Name) -> bool:
    """The file's number wins, but the record may know its own prefix."""
    if not written.id:
        return False
    if not name.id:
        return True
    return written.number == name.number and not written.id.startswith("ADR")


def _patterns(front_matter: dict[str, object], words: Vocabulary) -> list[tuple[str, str]]:
    """Each pattern of the paths that the record governs, with the key that it stands under."""
    found = []
    for key, value in front_matter.items():
        if words.role(str(key)) == "paths":
            found += [(str(key), text.one_line(pattern)) for pattern in _listed(value)]
    return found


def _listed(value: object) -> list[str]:
    """The texts in a list, or in a line that has commas between them."""
    if isinstance(value, str):
        value = _COMMA_OUTSIDE_BRACES.split(value)
    if not isinstance(value, list):
        return []
    items = map(_pattern_of, value[:_MOST_PATTERNS])
    return [item for item in items if isinstance(item, str) and item]


def _pattern_of(item: object) -> object:
    """An item may be a mapping with a `type` and a `pattern`, and other types than `path` name no files."""
    if isinstance(item, dict) and item.get("type", "path") == "path":
        return item.get("pattern")
    return item
