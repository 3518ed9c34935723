"""Reads a new record back, as the next session will."""

from briefing.decisions.find import discover, evidence, names
from briefing.decisions.find.survey import Survey
from briefing.decisions.link import lineage
from briefing.decisions.link.node import Node
from briefing.decisions.read import fields
from briefing.decisions.read.fields import Record
from briefing.decisions.read.vocabulary import fold
from briefing.decisions.relate import governs
from briefing.decisions.write import forbid
from briefing.decisions.write.draft import Draft, Place
from briefing.git.repo import ancestors


def fault(survey: Survey, place: Place, draft: Draft, path: str, data: bytes) -> str:
    """How the reading differs from the draft, or nothing."""
    words = survey.trees.words
    records, faults, _ = survey.reader.read(path, data, is_log=False)
    if len(records) != 1 or faults or names.is_aside(path, words):
        return "it would not be read as one record"
    record = records[0]
    if not _is_same_title(record.title, draft.title):
        return f'its title would be read as "{record.title}"'
    if record.status != draft.status:
        return f"its status would be read as {record.status}"
    if not record.gist:
        return "its decision would not be read as a choice"
    if not _counts_as_record(survey, record, path):
        return "it would be left out of the folder's records"
    node = Node(record, path, place.path)
    if not _governs_all(survey, node, draft):
        return "its paths would not be read back (reStructuredText takes only tracked files and folders, no patterns)"
    if not _replaces_all(survey, node, draft):
        return "the record that it supersedes would not be recognised"
    return forbid.fault(record, draft)


def _counts_as_record(survey: Survey, record: Record, path: str) -> bool:
    if discover.is_excluded(path, survey.settings):
        return False
    folders = survey.places.folders
    folder = next((above for above in ancestors(path) if above in folders), None)
    if folder is None:
        return True
    return evidence.judge(record, path, folder, folders[folder], survey.trees.words).is_record


def _governs_all(survey: Survey, node: Node, draft: Draft) -> bool:
    if [pattern for _, pattern in node.record.patterns] == list(draft.paths):
        return True
    tree = governs.Tree(survey.source.tracked, {other.path for other in survey.nodes}, survey.trees.words)
    governed, _, _ = governs.governed(node, tree)
    return bool(draft.paths) and all(path.strip("/") in governed for path in draft.paths)


def _is_same_title(read: str, given: str) -> bool:
    if len(given) > fields.TITLE_CHARS:
        return fold(given).startswith(fold(read))
    return fold(read) == fold(given)


def _replaces_all(survey: Survey, new: Node, draft: Draft) -> bool:
    """Links copies of the records as if all were accepted, so that only what the new one says counts."""
    if not draft.supersedes:
        return True
    copies = [Node(_silent(node.record), node.path, node.home, node.shelf, node.id) for node in survey.nodes]
    new.id = new.record.id
    for node in (*copies, new):
        node.status = "accepted"
    lineage.link([*copies, new])
    return {node.id for node in new.replaces} == {node.id for node in draft.supersedes}


def _silent(record: Record) -> Record:
    return record.but(relations=[], status="accepted")
