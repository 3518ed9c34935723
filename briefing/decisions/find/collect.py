"""Keeps what really are records, of the files that discovery found, and the reason for each of the others."""

import posixpath
from dataclasses import dataclass, field

from briefing.base.text import one_line
from briefing.decisions.find import copies, evidence, files, listing, names, shelves, standing, verdict
from briefing.decisions.find.files import File
from briefing.decisions.find.places import Places, Trust
from briefing.decisions.find.source import Source
from briefing.decisions.find.trees import Trees
from briefing.decisions.find.verdict import Verdict
from briefing.decisions.link.node import Node
from briefing.decisions.model import Finding
from briefing.decisions.read.left_out import LeftOut
from briefing.decisions.read.reader import Reader
from briefing.decisions.read.vocabulary import Vocabulary
from briefing.git import commands as git
from briefing.git import config, submodules


@dataclass
class Collection:
    verdicts: dict[str, Verdict]  # on each file in the places that were found
    parts_left_out: dict[str, list[LeftOut]] = field(default_factory=dict)
    nodes: list[Node] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    doubtful: list[str] = field(default_factory=list)


def collect(source: Source, places: Places, trees: Trees, reader: Reader) -> Collection:
    read, skipped = files.read(source, places, reader)
    found = Collection(dict(places.left_out))
    standing.promote(read, trees)
    for file in read:
        found.findings += _judge(file, reader.words)
    found.doubtful = _drop_unearned(read, places, trees)
    for file in read:
        _add(file, found, reader.words)
    found.findings += _among_specimens(places, found.verdicts)
    for path, why in skipped.items():
        finding = _skipped(path, why)
        found.findings.append(finding)
        found.verdicts.setdefault(path, verdict.left_out(finding.message, finding.fix))
    return found


def _judge(file: File, words: Vocabulary) -> list[Finding]:
    """Leaves out what is no record by itself, and warns if that may be wrong."""
    if not file.records:
        return _without_records(file, words)
    first = file.records[0]
    if file.folder is None:
        outcomes = [evidence.judge_log(file.records, file.trust)] * len(file.records)
    else:
        outcomes = [evidence.judge(record, file.path, file.folder, file.trust, words) for record in file.records]
    file.verdict = max(outcomes)
    file.records = [record for record, outcome in zip(file.records, outcomes, strict=True) if outcome.is_record]
    if file.records or not file.trust.is_trusted:
        return []
    if evidence.may_be_record(first, file.verdict):
        return [_may_be_record(file.path, file.verdict)]
    return _without_records(file, words)


def _without_records(file: File, words: Vocabulary) -> list[Finding]:
    """A gap in a trusted series is worth a word, whatever the file holds."""
    if file.trust.is_trusted and names.is_in_a_series(file.path) and not names.may_be_template(file.path, words):
        return [_may_be_record(file.path, file.verdict)]
    return []


def _among_specimens(places: Places, verdicts: dict[str, Verdict]) -> list[Finding]:
    """docs/adr/templates/0007-email.md may be a record in a category."""
    trusted = tuple(folder + "/" for folder, trust in places.folders.items() if trust.is_trusted)
    paths = [path for path, outcome in verdicts.items() if outcome == listing.SPECIMEN and path.startswith(trusted)]
    return [_may_be_record(path, listing.SPECIMEN) for path in paths if names.is_in_a_series(path)]


def _drop_unearned(read: list[File], places: Places, trees: Trees) -> list[str]:
    """Applies the rules on whole places, in order. Gives the places that stay in doubt."""
    standing.drop_handbooks(read, places, trees)
    copies.drop(read, trees)
    frozen = standing.drop_frozen(read, trees)
    outranked = standing.drop_outranked(read)
    if any(file.records for file in read):  # beside live records, archives and working papers are not worth a line
        return sorted(place for place in outranked if not trees.above(place))
    return sorted(set(frozen))


def _add(file: File, found: Collection, words: Vocabulary) -> None:
    found.verdicts[file.path] = file.verdict
    found.parts_left_out[file.path] = file.parts_left_out
    if file.trust.is_trusted:
        found.findings += _may_be_entries(file)
    for record in file.records:
        home = file.path if record.end_line else names.home(file.path, words)
        node = Node(record, file.path, home, status=record.status)
        found.nodes.append(node)
        if file.folder is not None:
            found.findings += shelves.apply(node, file.folder, words)
    if file.records:
        found.findings += [_bad_front_matter(file.path, line, fault) for line, fault in file.faults]


def _may_be_entries(file: File) -> list[Finding]:
    fix = "If it is a decision, write it in the form of the other entries."
    findings = []
    for line, title, reason, may_be_decision in file.parts_left_out:
        if may_be_decision:
            message = f'"{one_line(title, 80)}" is left out, though it may be a decision: {reason}.'
            findings.append(Finding("left-out", "warning", file.path, line, message, fix))
    return findings


def _may_be_record(path: str, outcome: Verdict) -> Finding:
    message = f"Left out, though it may be a record. {outcome.reason}"
    return Finding("left-out", "warning", path, 1, message, f"{outcome.remedy} If it is none, list it under `exclude`.")


def _bad_front_matter(path: str, line: int, fault: str) -> Finding:
    message = f"The front matter is not valid: {one_line(fault)}."
    return Finding("front-matter", "error", path, line, message, "Quote values that hold a colon or bracket.")


def _skipped(path: str, why: str) -> Finding:
    fix = "Make it a text file inside the repository, or list it under `exclude` in .briefing.toml."
    if why == git.NOT_FETCHED:
        fix = "Fetch it by adding its folder with `git sparse-checkout add`."
    elif why == submodules.NOT_HERE:
        fix = "Run `git submodule update --init`."
    return Finding("unreadable", "error", path, 1, f"Skipped: {one_line(why)}.", fix)


def titles_in(path: str, text: str, is_log: bool, settings: config.Settings) -> list[tuple[str, str]]:
    """The id and title of each record in a text that is not in this checkout."""
    words = Vocabulary(settings.vocabulary)
    if not text or not names.is_document(path) or names.is_aside(path, words):
        return []
    try:
        records = Reader(words).read(path, text.encode(), is_log).records
    except ValueError:
        return []
    folder = posixpath.dirname(path)
    records = [
        record for record in records if evidence.judge(record, path, folder, Trust.CONVENTIONAL, words).is_record
    ]
    return [(record.id, record.title) for record in records]
