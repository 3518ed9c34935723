"""Whether a file in a folder of records holds several, or one with parts."""

from collections.abc import Sequence

from briefing.decisions.read import titles
from briefing.decisions.read.log import split
from briefing.decisions.read.log.entry import Entry
from briefing.decisions.read.log.sections import is_titled_decision
from briefing.decisions.read.outline import Block
from briefing.decisions.read.record import Record
from briefing.decisions.read.vocabulary import Role, Vocabulary


def possible_entries(file_name: titles.Name, blocks: list[Block], last_line: int, words: Vocabulary) -> list[Entry]:
    """The file's entries as a log, or none if no two could be records. That spares most files being read twice."""
    if not _has_parts_for_several(file_name, blocks):
        return []
    entries = split.entries(blocks, words, last_line)
    titled = _titled_lines(blocks)
    likely = [entry for entry in entries if _is_decision(entry.name.id, _roles_in(entry), entry.line in titled)]
    if file_name.id or file_name.date:
        likely = [entry for entry in likely if _is_record_number(entry.name.id, entry.name.is_ordinal)]
    if len(likely) < 2:
        return []
    return entries


def _roles_in(entry: Entry) -> list[Role]:
    return [block.role for block in entry.blocks]


def _titled_lines(blocks: list[Block]) -> set[int]:
    return {block.line for block in blocks if is_titled_decision(block)}


def _has_parts_for_several(file_name: titles.Name, blocks: list[Block]) -> bool:
    if not file_name.id and not file_name.date:
        return True
    roles = [block.role for block in blocks]
    return roles.count("status") >= 2 or roles.count("decision") >= 2


def records_in(file_name: titles.Name, entries: list[Record], blocks: list[Block]) -> list[Record]:
    """The entries that are records of their own, or none if the file is one record."""
    titled = _titled_lines(blocks)
    decisions = [entry for entry in entries if _is_decision(entry.id, entry.roles, entry.line in titled)]
    if len(decisions) < 2 or _lie_under_the_first(decisions, blocks):
        return []
    above = {block.role for block in blocks if block.line < decisions[0].line}
    if _are_a_series(file_name, decisions, above):
        return _series(entries, decisions)
    if file_name.id or file_name.date or "status" in above:  # the name or the status is that of one record
        return []
    if _are_parts(decisions, above):
        return []
    return decisions


def _is_decision(id: str, roles: Sequence[str], is_titled: bool) -> bool:
    if id:
        return "status" in roles or "decision" in roles
    return "decision" in roles and is_titled


def _lie_under_the_first(decisions: list[Record], blocks: list[Block]) -> bool:
    """Under a record's own title, "ADR-21 integration" heads a passage about another record."""
    levels = {block.line: block.level for block in blocks if block.kind == "heading"}
    first, *others = (levels.get(entry.line) for entry in decisions)
    return first == 1 and 1 not in others


def _is_record_number(id: str, is_ordinal: bool) -> bool:
    """The parts of a record are numbered "2." or "D2", and never "ADR-2"."""
    return id.startswith("ADR") and not is_ordinal


def _has_record_number(entry: Record) -> bool:
    return _is_record_number(entry.id, entry.is_ordinal)


def _are_a_series(file_name: titles.Name, decisions: list[Record], above: set[Role]) -> bool:
    """Records written out in full. Rows with a status each may only list related ones."""
    written_out = [entry for entry in decisions if entry.end_line > entry.line]
    numbers = {entry.number for entry in written_out if _has_record_number(entry)}
    if len(numbers) < 2:
        return False
    if "status" not in above:
        return True
    quotes_others = bool(file_name.id) and file_name.number not in numbers
    return not quotes_others and all("status" in entry.roles for entry in decisions)


def _series(entries: list[Record], decisions: list[Record]) -> list[Record]:
    """With the numbered entries that have no labels, but for a title such as "ADR-1 to ADR-10"."""
    taken = {entry.id for entry in decisions}
    unlabelled = [entry for entry in entries if _has_record_number(entry) and entry.id not in taken]
    return sorted(decisions + unlabelled, key=lambda entry: entry.line)


def _are_parts(decisions: list[Record], above: set[Role]) -> bool:
    """Passages that share one context, and have no status of their own."""
    if "context" not in above:
        return False
    return all(_is_unnumbered_or_ordinal(entry) and "status" not in entry.roles for entry in decisions)


def _is_unnumbered_or_ordinal(entry: Record) -> bool:
    return entry.is_ordinal or not entry.id
