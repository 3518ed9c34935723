"""A source's files to the catalog of its decisions."""

import marshal
import posixpath
import re
from collections import Counter, defaultdict
from itertools import zip_longest

from briefing import config, disk
from briefing.decisions import discover, governs, ids, lineage
from briefing.decisions.lineage import Node
from briefing.decisions.model import DEAD, IN_FORCE, SUFFIXES, Catalog, Decision, Finding, Scopes
from briefing.decisions.reader import Reader
from briefing.decisions.record import Record
from briefing.decisions.source import Source
from briefing.decisions.vocabulary import Vocabulary, fold, fold_name
from briefing.text import one_line

MAX_RECORDS = 20_000


def build(source: Source, settings: config.Settings, reader: Reader) -> Catalog:
    words = reader.words
    places = discover.discover(source, settings, words, lambda paths: reader.sniff(source, paths))
    nodes, findings = _read(source, places, reader, settings.decisions_files is not None)
    records = [node.record for node in nodes]
    wanted = [record.id or record.date for record in records]
    for node, id in zip(nodes, ids.unique(wanted, [n.path for n in nodes], [r.title for r in records]), strict=True):
        node.id = id
    findings += lineage.link(nodes) + _duplicates(nodes) + [f for node in nodes for f in _warnings(node)]

    tree = governs.Tree(list(source.tracked), {node.path for node in nodes}, words)
    nodes = _by_relevance(nodes, words)
    decisions: list[Decision] = []
    scopes: Scopes = {}
    for node in nodes:
        governed, faults = governs.governed(node, tree) if node.status in IN_FORCE else ({}, [])
        findings += faults
        decisions.append(_decision(node, list(governed), words))
        for prefix, regex in governed.values():
            scopes.setdefault(prefix, []).append((regex, node.id))

    pinned: dict[str, Decision] = {}
    for name in settings.pinned:
        found = ids.matching(decisions, name)
        pinned |= {decision.id: decision for decision in found}
        if not found:
            message = f"pinned names {one_line(name)}, which is no decision's id."
            findings.append(Finding("pinned", "warning", config.FILE, 1, message, "Use an id from `briefing list`."))
    decisions = [*pinned.values(), *(decision for decision in decisions if decision.id not in pinned)]
    details = {node.id: node.record.detail for node in nodes}
    packed = marshal.dumps([details[decision.id] for decision in decisions], 2)
    version = disk.digest(repr([(d.id, d.key, d.version) for d in decisions]).encode() + packed)
    findings.sort(key=lambda finding: (finding.path, finding.line))
    sources = [place for place, _ in Counter(places.files.get(d.path, d.path) for d in decisions).most_common()]
    trusted = [folder for folder, trust in places.folders.items() if trust != discover.DOUBTFUL]
    possible = sorted({*sources, *trusted, *places.logs, *discover.USUAL_FOLDERS, discover.USUAL_LOG})
    return Catalog(decisions, findings, scopes, len(pinned), sources, possible, version, packed)


def _read(source: Source, places: discover.Places, reader: Reader, is_chosen: bool) -> tuple[list[Node], list[Finding]]:
    words, skipped = reader.words, list(places.skipped)
    paths = [*places.logs, *places.files]
    source.prefetch(paths[: 2 * MAX_RECORDS])
    parsed: dict[str, list[Record]] = {}
    faults: dict[str, list[tuple[int, str]]] = {}
    total = 0
    for path in paths:
        if total >= MAX_RECORDS:
            skipped.append((path, f"it and later files are past the limit of {MAX_RECORDS:,} records"))
            break
        try:
            rows, faults[path] = reader.parse(source, path, path not in places.files)
        except (OSError, ValueError) as error:
            if places.folders.get(places.files.get(path, "?")) != discover.DOUBTFUL:
                skipped.append((path, getattr(error, "strerror", None) or str(error)))
            continue
        if total + len(rows) > MAX_RECORDS:
            skipped.append((path, f"its later entries are past the limit of {MAX_RECORDS:,} records"))
        parsed[path] = [Record(*row) for row in rows[: MAX_RECORDS - total]]
        total += len(parsed[path])

    proven = {places.files.get(path) for path, records in parsed.items() if any(map(_looks_complete, records))}
    nodes, findings = [], []
    for path, records in parsed.items():
        folder = places.files.get(path)
        if folder is not None:
            trust = places.folders[folder] + (places.folders[folder] == discover.LIKELY and folder in proven)
            records = [record for record in records if _belongs(record, path, folder, trust, words)]
        elif not is_chosen and not discover.is_plain_log_name(path, words):
            records = records if any(r.id or r.date or _looks_complete(r) for r in records) else []
        for record in records:
            node = Node(record, path, path if record.end_line else discover.home(path, words), status=record.status)
            if folder is not None:
                _file_under_status(node, folder, words)
            nodes.append(node)
        for line, fault in faults[path] if records else ():
            message = f"The front matter is not valid: {one_line(fault)}."
            findings.append(
                Finding("front-matter", "error", path, line, message, "Quote values that hold a colon or bracket.")
            )
    fix = "Make it a text file inside the repository, or list it under `exclude` in .briefing.toml."
    findings += [
        Finding("unreadable", "error", path, 1, f"Skipped: {one_line(why)}.", fix)
        for path, why in dict(skipped).items()
    ]
    return nodes, findings


def _looks_complete(record: Record) -> bool:
    return "decision" in record.roles or (record.status not in ("unstated", "unknown") and "context" in record.roles)


def _belongs(record: Record, path: str, folder: str, trust: int, words: Vocabulary) -> bool:
    """The less a place vouches for its files, the more a file must look like a record."""
    roles, is_numbered = set(record.roles), discover.is_numbered(path, words) or bool(record.id)
    has_status = record.status not in ("unstated", "unknown")
    if record.end_line:
        return trust > discover.DOUBTFUL or has_status
    if discover.is_index(path, words) and posixpath.dirname(path) == folder:
        return False
    if trust == discover.DOUBTFUL and not discover.named_adr(path):
        return "decision" in roles and "context" in roles and (has_status or (is_numbered and not record.date))
    if is_numbered and trust != discover.LIKELY:  # anything but a stub that points elsewhere
        has_content = record.gist or roles & {"decision", "context", "length"}
        return bool(has_content or record.status not in IN_FORCE or ("status" in roles and not record.cited_links))
    return _looks_complete(record) or (
        has_status and (is_numbered or (trust == discover.CERTAIN and bool(record.gist)))
    )


def _file_under_status(node: Node, folder: str, words: Vocabulary) -> None:
    """A folder such as rejected/ gives the status: files are moved there without being edited."""
    for name in node.home[len(folder) :].split("/"):
        if filed := words.status_named(fold_name(name)):
            if node.home.endswith("/" + name):
                node.home, node.shelf = posixpath.dirname(node.home), name
            if node.status == "unstated" or (filed in DEAD and node.status not in DEAD):
                node.status, node.record = filed, node.record.but(status_text=one_line(name))


def _duplicates(nodes: list[Node]) -> list[Finding]:
    groups = defaultdict(list)
    for node in nodes:
        part = re.match(r"\d+[-.](\d)[-_]", posixpath.basename(node.path))  # 004-1 and 004-2 share 4 on purpose
        if node.record.id:
            groups[node.home, node.shelf, ids.unpadded(node.record.id), part and part[1]].append(node)
    return [
        Finding(
            "duplicate",
            "error",
            node.path,
            node.record.line,
            f"{node.record.id} is also the number of {one_line(first.path)}:{first.record.line}.",
            "Give one of them the next free number.",
        )
        for first, *others in groups.values()
        for node in others
    ]


def _warnings(node: Node) -> list[Finding]:
    record, found = node.record, []
    if node.status == "unknown":
        message = f'{node.id}: the status "{record.status_text}" is not understood, so it is not treated as binding.'
        fix = "Use a status such as accepted or proposed, or add the word under [vocabulary] in .briefing.toml."
        found.append(Finding("status", "warning", node.path, record.status_line, message, fix))
    if (
        not record.gist
        and node.status in (*IN_FORCE, "proposed")
        and (not record.end_line or "decision" in record.roles)
    ):
        message = f"{node.id}: the decision is missing or only a placeholder, so agents get the title alone."
        found.append(
            Finding(
                "no-decision", "warning", node.path, record.line, message, "State the choice under a Decision heading."
            )
        )
    return found


def _by_relevance(nodes: list[Node], words: Vocabulary) -> list[Node]:
    """Cited records, then newer ones. Every third place goes to the newest, so that they are never all lost."""
    dates: dict[Node, str] = {}
    latest: dict[str, str] = {}
    for node in sorted(nodes, key=lambda node: (node.record.number or 0, node.path, node.record.line)):
        # An undated record is as new as the one before it.
        dates[node] = latest[node.home] = node.record.date or latest.get(node.home, "")
    newest = sorted(dates, key=dates.__getitem__)[::-1]
    meta = [node for node in newest if words.ends("meta", fold(node.record.title))]
    live = [node for node in newest if node.status in IN_FORCE]
    cited = sorted((node for node in live if node.citations), key=lambda node: -node.citations)
    mixed = [node for three in zip_longest(cited[::2], cited[1::2], live) for node in three if node]
    last = set(meta)
    return [node for node in dict.fromkeys(mixed + newest) if node not in last] + meta


def _decision(node: Node, governed: list[str], words: Vocabulary) -> Decision:
    record = node.record
    return Decision(
        node.id,
        record.title,
        node.status,
        record.status_text,
        record.date,
        record.gist,
        node.path,
        record.line,
        record.end_line,
        superseded_by=[other.id for other in node.superseded_by],
        replaces=[other.id for other in node.replaces],
        amended_by=[other.id for other in node.amended_by],
        governs=governed,
        partly_replaced=node.status in IN_FORCE
        and words.has("partly", record.status_text)
        and words.has("superseded", record.status_text),
        key=f"{node.path}#{record.id or record.title}" if record.end_line else node.path,
    )


def titles_in(path: str, text: str, is_log: bool, settings: config.Settings) -> list[tuple[str, str]]:
    """The id and title of each record in a text that is not in this checkout."""
    words = Vocabulary(settings.vocabulary)
    if not text or not path.lower().endswith(SUFFIXES) or discover.is_aside(path, words):
        return []
    try:
        records = [Record(*row) for row in Reader(words).parse_bytes(path, text.encode(), is_log)[0]]
    except ValueError:
        return []
    folder = posixpath.dirname(path)
    return [(r.id, r.title) for r in records if _belongs(r, path, folder, discover.CERTAIN, words)]
