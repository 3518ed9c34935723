"""A status for a record that writes none."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from briefing.base import text
from briefing.decisions.find.survey import Survey
from briefing.decisions.link.node import Node
from briefing.decisions.read import markup
from briefing.decisions.read.outline import Block
from briefing.decisions.read.vocabulary import Vocabulary
from briefing.decisions.write import status_line
from briefing.decisions.write.status_file import Edit
from briefing.decisions.write.status_line import Wording
from briefing.decisions.write.status_successor import markup_of

_MOST_MODELS = 5
_TITLE_OPENING = 12
_UNDERLINE = re.compile(r"([-=~^*#+])\1{2,}\s*")
_LABEL_LINE = re.compile(r"([-*+] +)?(\*\*|__)?\w[\w ]{0,24}(?::\2|\2:|:)[ \t]+(?=\S)")
_CELL_END = re.compile(r"(?<=[^\s|])(?=\s*(?<!\\)\|)")
_FIELD_FORMS = {"markdown": "**{}:** ", "rst": ":{}: ", "asciidoc": "*{}:* "}
FENCES = ("---", "+++")


@dataclass
class Manner:
    """How the house labels a status."""

    source: str
    label: str  # all that stands before the value, or a section's heading
    word: str  # the label alone, for a house that has none


def manner_of(survey: Survey, house: list[Node], word: str) -> Manner:
    stated = [node for node in house if node.record.status_source in ("front matter", "section", "field")]
    if not stated:
        return Manner("", "", word)
    [(source, _)] = Counter(node.record.status_source for node in stated).most_common(1)
    models = [node for node in reversed(stated) if node.record.status_source == source]
    for model in models[:_MOST_MODELS]:
        if label := _label_in(survey, model):
            return Manner(source, label, word)
    return Manner("", "", word)


def lines_of(survey: Survey, node: Node) -> list[str]:
    return text.decode(survey.source.read(node.path)).split("\n")


def _label_in(survey: Survey, model: Node) -> str:
    words = survey.trees.words
    lines = lines_of(survey, model)[: model.record.status_line]
    if model.record.status_source == "section":
        headings = [line.strip("#= ") for line in lines if words.role(line) == "status"]
        return "".join(headings[-1:])
    label = lines[-1][: status_line.value_start(lines[-1], "status", words) or 0]
    if words.role(label) == "status" and "|" not in label:
        return label
    return ""


def edits(lines: list[str], node: Node, manner: Manner, wording: Wording, words: Vocabulary) -> Iterator[Edit]:
    record = node.record
    last = min(record.end_line or len(lines), len(lines))
    value = wording.emoji + wording.text()
    yield from _in_blanks(lines, node, last, value, words)
    has_heading, parts = _headings(lines, node, last)
    if record.end_line and not has_heading:
        yield from _in_one_line(lines, node, wording, words)
        return
    for part in parts:
        if words.role(part.text) == "status":
            yield _paragraph(lines, _below(lines, part.line), [value])
    if writes_front_matter(manner, node):
        yield from _in_front_matter(lines, manner.label, value)
    if manner.source == "section" and parts:
        yield _section(lines, parts[0], manner.label, value)
    top = _below(lines, record.line) if has_heading else front_matter_end(lines)
    yield from _field(lines, top, node, manner, value)
    if record.end_line:  # under a heading such as "Decision", a label would cut off the text
        yield from _field(lines, _end_of_text(lines, last), node, manner, value)


def _in_blanks(lines: list[str], node: Node, last: int, value: str, words: Vocabulary) -> Iterator[Edit]:
    """After each label that was left without a value."""
    first = 0
    if node.record.end_line:
        first = node.record.line - 1
    for at in range(first, last):
        if filled := status_line.with_blank_filled(lines[at], "status", value, words):
            yield Edit(at, at + 1, [filled])


def _headings(lines: list[str], node: Node, last: int) -> tuple[bool, list[Block]]:
    """Whether the record opens with a heading, and those of its parts."""
    first = node.record.line
    blocks = markup.outline(node.path, "\n".join(lines)).blocks
    headings = [block for block in blocks if block.kind == "heading" and first <= block.line <= last]
    if headings and headings[0].line == first:
        return True, headings[1:]
    return False, headings


def writes_front_matter(manner: Manner, node: Node) -> bool:
    return manner.source == "front matter" and not node.record.end_line


def _end_of_text(lines: list[str], last: int) -> int:
    while last > 1 and not lines[last - 1].strip(" -"):
        last -= 1
    return last


def front_matter_end(lines: list[str]) -> int:
    """How many lines the front matter takes."""
    fence = lines[0].strip()
    if fence in FENCES:
        for at, line in enumerate(lines[1:], 2):
            if line.strip() == fence:
                return at
    return 0


def _below(lines: list[str], heading_line: int) -> int:
    if _UNDERLINE.fullmatch(lines[heading_line - 1]):  # an overline
        heading_line += 1
    if heading_line < len(lines) and _UNDERLINE.fullmatch(lines[heading_line]):
        return heading_line + 1
    return heading_line


def _paragraph(lines: list[str], at: int, new: list[str]) -> Edit:
    """With a blank line on each side."""
    if at and lines[at - 1].strip():
        new = ["", *new]
    if at < len(lines) and lines[at].strip():
        new = [*new, ""]
    return Edit(at, at, new)


def _in_front_matter(lines: list[str], label: str, value: str) -> Iterator[Edit]:
    if "=" in label:
        fence, pair = "+++", f'{label}"{value}"'
    else:
        fence, pair = "---", label + status_line.scalar(value)
    if front_matter_end(lines):
        yield Edit(1, 1, [pair.lstrip()])
    else:
        yield Edit(0, 0, [fence, pair.lstrip(), fence, ""])


def _section(lines: list[str], first_part: Block, label: str, value: str) -> Edit:
    at = first_part.line - 1
    if marks := re.match(r"[#=]+ ", lines[at]):
        return _paragraph(lines, at, [marks[0] + label, "", value])
    underline = lines[_below(lines, first_part.line) - 1][:1] * len(label)
    return _paragraph(lines, at, [label, underline, "", value])


def _field(lines: list[str], top: int, node: Node, manner: Manner, value: str) -> Iterator[Edit]:
    label = _FIELD_FORMS[markup_of(node.path)].format(manner.word)
    first = next((at for at in range(top, len(lines)) if lines[at].strip()), len(lines) - 1)
    beside = _LABEL_LINE.match(lines[first])
    if manner.source == "field":
        label = manner.label
    elif beside:
        label = re.sub(r"[^\W_][^:*_]*", manner.word, beside[0], count=1)
    if beside and first >= top and bool(beside[1]) == bool(re.match(r"[-*+] ", label)):
        hard_break = lines[first].removeprefix(lines[first].rstrip())
        yield Edit(first, first, [label + value + hard_break])
    if markup_of(node.path) == "asciidoc":  # the lines that touch the title are the document's header
        top = next((at for at in range(top, len(lines)) if not lines[at].strip()), top)
    yield _paragraph(lines, top, [label + value])


def _in_one_line(lines: list[str], node: Node, wording: Wording, words: Vocabulary) -> Iterator[Edit]:
    """A row or a bullet takes its status in an empty cell, as a remark or as an item of its own."""
    at = node.record.line - 1
    line = lines[at]
    remark = f" ({wording.text()})"
    if line.lstrip().startswith("|"):
        edited = list(status_line.in_blank(line, wording, words))
        title_at = line.find(node.record.title[:_TITLE_OPENING])
        ends = [end.start() for end in _CELL_END.finditer(line, max(title_at, 0))]
        edited += [line[:end] + remark + line[end:] for end in ends]
    else:
        edited = [line.rstrip() + remark + line.removeprefix(line.rstrip())]
    for new in edited:
        yield Edit(at, at + 1, [new])
    if bullet := re.match(r"\s*(?:[-*+]|\d+\.) +", line):
        end = at + 1
        while end < min(node.record.end_line, len(lines)) and lines[end].strip():
            end += 1
        yield Edit(end, end, [f"{' ' * bullet.end()}- Status: {wording.text()}"])
    elif "|" not in line:
        yield Edit(at + 1, at + 1, [f"**Status:** {wording.text()}"])
