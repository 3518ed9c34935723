"""Builds the index of a catalog."""

import marshal
import posixpath
import sqlite3
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from math import sqrt

from briefing.base import disk, patterns
from briefing.base.errors import BriefingError
from briefing.decisions import cores, stems
from briefing.decisions.find.survey import Survey
from briefing.decisions.link.node import Node
from briefing.decisions.model import Catalog, Decision, Scopes
from briefing.decisions.read import named_paths, passages
from briefing.decisions.read.vocabulary import Vocabulary
from briefing.decisions.relate.governs import Tree
from briefing.decisions.relate.index import FULL

_SCHEMA = """
CREATE TABLE catalog (packed BLOB);
CREATE TABLE records (number INTEGER PRIMARY KEY, digest TEXT, passages BLOB);
CREATE TABLE texts (digest TEXT PRIMARY KEY, packed BLOB);
CREATE TABLE stems (stem TEXT PRIMARY KEY, numbers BLOB, weights BLOB, worths BLOB) WITHOUT ROWID;
CREATE TABLE named (path TEXT, number INTEGER, strength REAL, PRIMARY KEY (path, number)) WITHOUT ROWID;
"""
# A word of the title or the gist counts as this many in the text.
_TITLE_TIMES = 8
_GIST_TIMES = 3
# BM25's constants: how soon repeats stop adding, and how much a long record is discounted.
_SATURATION = 2.0
_LENGTH_EFFECT = 0.75
_GIST_WORTH = 0.6
_TEXT_WORTH = 0.6  # at most, for a word that the text repeats often
_FEW_PATHS = 3
_SMALL_FOLDER = 10  # files
_MENTION = 0.4  # the strength of a file that is named in passing


@dataclass
class Text:
    """What takes time to work out of one record, and so is carried over from the last index."""

    digest: str
    passages: bytes
    counts: dict[str, int]
    paths: list[str]


def build(catalog: Catalog, survey: Survey, earlier: sqlite3.Connection | None = None) -> sqlite3.Connection:
    words = survey.trees.words
    tree = Tree(survey.source.tracked, {node.path for node in survey.nodes}, words)
    by_id = {node.id: node for node in survey.nodes}
    if by_id.keys() != {decision.id for decision in catalog.decisions}:
        raise BriefingError("The records changed while they were being read. Try again.")
    texts = _texts([by_id[decision.id] for decision in catalog.decisions], words, earlier)
    db = sqlite3.connect(":memory:")
    db.executescript(_SCHEMA)
    db.execute("INSERT INTO catalog VALUES (?)", (marshal.dumps(_facts(catalog)),))
    for number, text in enumerate(texts):
        db.execute("INSERT INTO records VALUES (?, ?, ?)", (number, text.digest, text.passages))
        packed = marshal.dumps((number, text.counts, text.paths))
        db.execute("INSERT OR IGNORE INTO texts VALUES (?, ?)", (text.digest, packed))
    db.executemany("INSERT INTO stems VALUES (?, ?, ?, ?)", _postings(catalog.decisions, texts))
    db.executemany("INSERT INTO named VALUES (?, ?, ?)", _named(catalog.decisions, texts, tree))
    db.commit()
    return db


def _texts(nodes: list[Node], words: Vocabulary, earlier: sqlite3.Connection | None) -> list[Text]:
    digests = [disk.digest(node.record.body + repr(node.amended_parts).encode()) for node in nodes]
    by_digest = dict(zip(digests, nodes, strict=True))
    known = _carried_over(list(by_digest), earlier)
    new = [digest for digest in by_digest if digest not in known]
    sizes = [len(by_digest[digest].record.body) for digest in new]
    ready = cores.ahead(lambda digest: _worked_out(by_digest[digest], words), new, sizes)
    for position, digest in enumerate(new):
        packed, counts, paths = ready.get(position) or _worked_out(by_digest[digest], words)
        known[digest] = Text(digest, packed, counts, paths)
    return [known[digest] for digest in digests]


def _carried_over(digests: list[str], earlier: sqlite3.Connection | None) -> dict[str, Text]:
    if earlier is None:
        return {}
    found = {}
    for digest in digests:
        if row := earlier.execute("SELECT packed FROM texts WHERE digest = ?", (digest,)).fetchone():
            number, counts, paths = marshal.loads(row[0])
            ((packed,),) = earlier.execute("SELECT passages FROM records WHERE number = ?", (number,))
            found[digest] = Text(digest, packed, counts, paths)
    return found


def _worked_out(node: Node, words: Vocabulary) -> tuple[bytes, dict[str, int], list[str]]:
    whole = passages.whole_text(node.record.body)
    rows = passages.of(node.record.body, words, node.amended_parts)
    return marshal.dumps(rows), dict(Counter(stems.of(whole))), named_paths.paths_in(whole)


def _facts(catalog: Catalog) -> dict[str, object]:
    decisions = catalog.decisions
    return {
        "version": catalog.version,
        "keys": [decision.key for decision in decisions],
        "names": catalog.names,
        "declared": _declared(decisions),
        "successors": _successors(decisions),
        "in_force": bytes(decision.in_force for decision in decisions),
    }


def _declared(decisions: list[Decision]) -> Scopes:
    scopes: Scopes = {}
    for decision in decisions:
        for prefix, regex in map(patterns.parse, decision.declared):
            scopes.setdefault(prefix, []).append((regex, decision.key))
    return scopes


def _successors(decisions: list[Decision]) -> dict[int, int]:
    numbers = {decision.id: number for number, decision in enumerate(decisions)}
    found = {}
    for number, decision in enumerate(decisions):
        passed = {decision.id}
        while decision.superseded_by and decision.superseded_by[0] not in passed:
            decision = decisions[numbers[decision.superseded_by[0]]]
            passed.add(decision.id)
        if len(passed) > 1 and decision.in_force:
            found[number] = numbers[decision.id]
    return found


def _postings(decisions: list[Decision], texts: list[Text]) -> Iterator[tuple[str, bytes, bytes, bytes]]:
    lengths = [sum(text.counts.values()) for text in texts]
    average = max(sum(lengths) / max(len(lengths), 1), 1)
    found: dict[str, list[int]] = defaultdict(list)
    for number, (decision, text) in enumerate(zip(decisions, texts, strict=True)):
        half_full = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * lengths[number] / average)
        for stem, weight, worth in _weighed(decision, text, half_full):
            found[stem] += (number, weight, worth)
    for stem, flat in sorted(found.items()):
        yield stem, array("H", flat[::3]).tobytes(), bytes(flat[1::3]), bytes(flat[2::3])


def _weighed(decision: Decision, text: Text, half_full: float) -> Iterator[tuple[str, int, int]]:
    title = set(stems.of(decision.title))
    gist = set(stems.of(decision.gist)) - title
    for stem in title:
        times = text.counts.get(stem, 0) + _TITLE_TIMES
        yield stem, int(FULL * times / (times + half_full)), FULL
    for stem in gist:
        times = text.counts.get(stem, 0) + _GIST_TIMES
        yield stem, int(FULL * times / (times + half_full)), int(FULL * _GIST_WORTH)
    for stem, times in text.counts.items():
        if stem not in title and stem not in gist:
            worth = _TEXT_WORTH * times / (times + _SATURATION)
            yield stem, int(FULL * times / (times + half_full)), int(FULL * worth)


def _named(decisions: list[Decision], texts: list[Text], tree: Tree) -> Iterator[tuple[str, int, float]]:
    sharing = Counter(path for decision in decisions for path in decision.governs)
    for number, (decision, text) in enumerate(zip(decisions, texts, strict=True)):
        package = tree.package(posixpath.dirname(decision.path))
        mentioned = [tree.named(name, package) for name in text.paths]
        strengths = {path: _MENTION for path in mentioned if path and tree.sizes[path] == 1}
        inferred = [path for path in decision.governs if path not in decision.declared]
        for path in inferred:
            strengths[path] = _strength(tree.sizes[path], len(inferred), sharing[path], is_package=path == package)
        yield from ((path, number, strength) for path, strength in strengths.items())


def _strength(files: int, paths: int, records: int, is_package: bool) -> float:
    """1 for a path that a decision is plainly about. It falls as the path gets broad, or is one of many."""
    if is_package:
        return min(1, _FEW_PATHS / records)
    narrowness = min(1, _SMALL_FOLDER / max(files, 1))
    return narrowness * max(_MENTION, min(1, sqrt(_FEW_PATHS / paths)))
