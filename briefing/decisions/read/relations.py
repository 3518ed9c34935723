"""Where a record speaks of its lineage: in its title, its status, fields, banners and sentences about itself."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from briefing.decisions.read import extent, mentions, references
from briefing.decisions.read.extent import Part
from briefing.decisions.read.inline import plain
from briefing.decisions.read.outline import Block, body
from briefing.decisions.read.references import PASSIVE, RELATIONS, Claim, Place, Verb
from briefing.decisions.read.titles import Name
from briefing.decisions.read.vocabulary import Vocabulary, fold

# A verb, its line, the inline text that names its target, the name of the part that it is limited to (None for
# the whole), and whether it is firm: declared, or said outright. A plain tuple, since it is stored with `marshal`.
Relation = tuple[Verb, int, str, str | None, bool]

_DASH_AND_REMARK = re.compile(r"[-–—] ?[(|]")
# A line that starts with a capital starts a statement, unless it starts with an id.
_NEW_STATEMENT = re.compile(r"(?<![,.])\n(?=[*_ ]*[A-ZА-Я][a-zа-я])")
_MOST_ITEMS = 30


@dataclass
class _Reading:
    own_id: str
    words: Vocabulary

    def claims(self, text: str, place: Place) -> list[Claim]:
        unwrapped = _NEW_STATEMENT.sub(". ", text) if place == "status" else text
        return references.claims(unwrapped.replace("\n", " "), place, self.words, self.own_id)

    def firm(self, text: str, place: Place, line: int) -> list[Relation]:
        return [_relation(claim, line, is_firm=True) for claim in self.claims(text, place)]


def of_record(
    name: Name, blocks: list[Block], status: list[str], status_line: int, words: Vocabulary
) -> list[Relation]:
    """`status` holds the lines that state the record's status."""
    reading = _Reading(name.id, words)
    found = reading.firm(name.title, "choice", status_line)
    unread = [line for line in dict.fromkeys([*status, name.status]) if line]
    heading = None
    for at, block in enumerate(blocks):
        if block.kind == "heading":
            heading = block
        if block.role in RELATIONS:
            found += _of_section(_under_label(block.role, blocks, at, reading), block, heading, words)
        elif block.kind == "table":
            found += _of_section(_in_table(block, reading), block, heading, words)
        elif _holds_status(block, status):
            found += reading.firm(block.text, "status", block.line)
            unread = [line for line in unread if line.partition("\n")[0] not in block.text]
        else:
            found += _of_section(_in_prose(block, heading, reading), block, heading, words)
    for line in unread:
        found += reading.firm(line, "status", status_line)
    return list(dict.fromkeys(relation for relation in found if not _is_blank(relation[2], words)))


def with_successor(found: list[Relation], status: str, line: int, words: Vocabulary) -> list[Relation]:
    """In "Superseded (ADR 9)" the record named is the successor, though in German the word also means "supersedes"."""
    if any(verb == "superseded_by" and part is None for verb, _, _, part, _ in found):
        return found
    later_verb = words.as_written("supersedes", "amends").search(mentions.masked(status), 5)
    opening = status[: later_verb.start()] if later_verb else status
    named = [mention.name for mention in mentions.listed(opening, words)]
    others = [relation for relation in found if relation[2] not in named]
    return others + [("superseded_by", line, name, None, True) for name in named]


def _holds_status(block: Block, status: list[str]) -> bool:
    first_line = block.text.partition("\n")[0]
    return bool(first_line) and any(line.startswith(first_line) for line in status)


def _relation(claim: Claim, line: int, is_firm: bool) -> Relation:
    if claim.part:
        return claim.verb, line, claim.target, claim.part.name, is_firm or claim.part.is_certain
    return claim.verb, line, claim.target, None, is_firm


def _under_label(verb: Verb, blocks: list[Block], at: int, reading: _Reading) -> Iterator[tuple[Claim, bool]]:
    """A field or section such as "Supersedes" is read as a status that starts with that verb."""
    label = blocks[at]
    parts = body(blocks, at)[:_MOST_ITEMS]
    if label.kind == "field" and label.text:
        parts = parts[:1]
    for index, part in enumerate(parts):
        opens_with_a_record = part.text.lstrip("*_ ").startswith("[") or references.ids(part.text[:12])
        if index > 0 and part.kind != "item" and not opens_with_a_record:  # it explains
            continue
        for claim in reading.claims(f"{verb.replace('_', ' ')} {part.text}", "status"):
            yield claim, True


def _in_table(table: Block, reading: _Reading) -> Iterator[tuple[Claim, bool]]:
    """A row of related records, such as "Supersedes | ADR 3 | Use cron". In a header, the word names a column."""
    for row in table.rows[1 : _MOST_ITEMS + 1]:
        if len(row) > 1 and mentions.spans(row[1]) and reading.words.role(row[0]) in RELATIONS:
            for claim in reading.claims(f"{row[0]} {row[1]}", "status"):
                yield claim, True


def _in_prose(block: Block, heading: Block | None, reading: _Reading) -> Iterator[tuple[Claim, bool]]:
    """Each claim, and whether it is firm."""
    role = block.role or (heading.role if heading else "")
    place: Place = "choice" if role == "decision" and block.kind != "heading" else "prose"
    for claim in reading.claims(block.text, place):
        is_banner = not role and not heading and claim.opens_the_text
        if claim.names_itself or is_banner or _is_understood(claim, role):
            is_outright = claim.names_itself or is_banner
            yield claim, is_outright and not claim.part and claim.verb in ("supersedes", "superseded_by")


def _is_understood(claim: Claim, role: str) -> bool:
    """Whether a claim with no subject, or only "it", is about this record, and not about an option or the past."""
    if role == "options":
        return False
    if claim.verb in PASSIVE:
        return True
    return claim.opens_the_text and role != "context"


def _of_section(
    found: Iterator[tuple[Claim, bool]], block: Block, heading: Block | None, words: Vocabulary
) -> Iterator[Relation]:
    """A bare "Superseded by ADR 9" under a heading such as "2. Storage" retires that section alone."""
    for claim, is_firm in found:
        has_no_subject = claim.verb not in PASSIVE and not claim.names_itself and not claim.part
        if has_no_subject and heading and heading is not block and _is_a_part(heading, words):
            yield _relation(claim._replace(part=Part(extent.name_of(heading.text), False)), block.line, False)
        else:
            yield _relation(claim, block.line, is_firm)


def _is_a_part(heading: Block, words: Vocabulary) -> bool:
    if heading.role:
        return False
    return not any(words.has(name, heading.text) for name in ("bookkeeping", "callouts", "superseded", "deprecated"))


def _is_blank(target: str, words: Vocabulary) -> bool:
    """Templates leave "N/A", "not yet", "ADR-XXX" or a dash with a remark after it."""
    if target.startswith("["):
        return bool(re.search("xxx|nnn", target.lower())) or not fold(target)
    shown = plain(target).lstrip(": ")
    folded = fold(shown)
    if not folded or re.search("xxx|nnn", folded) or _DASH_AND_REMARK.match(shown):
        return True
    return words.starts("placeholder", folded) or words.starts("negation", folded)
