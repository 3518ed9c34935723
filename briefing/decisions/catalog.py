"""A source's files to the catalog of its decisions."""

import marshal
from collections import Counter

from briefing.base import disk
from briefing.base.text import one_line
from briefing.decisions.clones import Clones
from briefing.decisions.enforce.declared import rules_of
from briefing.decisions.find import collect, declared, discover
from briefing.decisions.find.places import USUAL_FOLDERS, USUAL_LOG, Places, Trust
from briefing.decisions.find.source import Source
from briefing.decisions.find.survey import Survey
from briefing.decisions.find.trees import Trees
from briefing.decisions.link import ids, lineage, lint
from briefing.decisions.link.node import Node
from briefing.decisions.model import IN_FORCE, Catalog, Decision, Finding, Rule, Scopes, is_own
from briefing.decisions.read.reader import Reader
from briefing.decisions.read.vocabulary import Vocabulary
from briefing.decisions.relate import citations, governs, rank
from briefing.git import config

_NO_IDS: list[str] = []  # shared, so that the cache holds it once and loads sooner


def survey(source: Source, settings: config.Settings, reader: Reader) -> Survey:
    trees = Trees(source.tracked, reader.words)
    places = discover.discover(source, settings, trees, lambda paths: reader.sniff(source, paths))
    found = collect.collect(source, places, trees, reader)
    nodes, findings = found.nodes, found.findings
    _give_ids(nodes)
    findings += lineage.link(nodes)
    findings += lint.findings(nodes)
    return Survey(
        nodes, findings, places, found.doubtful, found.verdicts, found.parts_left_out, source, settings, trees, reader
    )


def build(source: Source, settings: config.Settings, reader: Reader) -> Catalog:
    found = survey(source, settings, reader)
    return of_survey(found, tree_of(found))


def tree_of(found: Survey) -> governs.Tree:
    return governs.Tree(found.source.tracked, {node.path for node in found.nodes}, found.trees.words)


def landmark_names(words: Vocabulary) -> tuple[str, ...]:
    """Of the files, other than documents, that a survey looks for among the tracked ones."""
    return (*words.lists["manifests"], *declared.FILES)


def of_survey(found: Survey, tree: governs.Tree, clones: Clones | None = None) -> Catalog:
    clones = clones or Clones()
    nodes = [*found.nodes, *clones.nodes]
    words = tree.words
    places = found.places
    ranked, scopes, rules, pattern_findings = _decisions(rank.by_relevance(nodes, words), tree, words)
    pinned, pin_findings = _pinned(ranked, found.settings)
    decisions = [*pinned.values(), *(decision for decision in ranked if decision.id not in pinned)]
    own_pattern_findings = [finding for finding in pattern_findings if is_own(finding.path)]
    findings = [*found.findings, *own_pattern_findings, *pin_findings, *clones.findings]
    findings.sort(key=lambda finding: (finding.path, finding.line))

    sources = _sources(decisions, places)
    details = _packed_details(decisions, nodes)
    positions = {decision.id: position for position, decision in enumerate(decisions)}
    return Catalog(
        decisions=decisions,
        findings=findings,
        scopes=scopes,
        pinned=len(pinned),
        sources=sources,
        places=_possible_places(sources, places),
        version=_version(decisions, nodes),
        packed_details=details,
        doubtful=found.doubtful,
        prohibitions=sorted(positions[node.id] for node in rank.prohibitions(nodes, words)),
        newest=[positions[node.id] for node in rank.newest(nodes, words)],
        names=citations.names_of(decisions),
        clones=list(clones.roots.items()),
        rules=rules,
    )


def _give_ids(nodes: list[Node]) -> None:
    wanted = [node.record.id or node.record.date for node in nodes]
    paths = [node.path for node in nodes]
    titles = [node.record.title for node in nodes]
    for node, id in zip(nodes, ids.unique(wanted, paths, titles), strict=True):
        node.id = id


def _decisions(
    nodes: list[Node], tree: governs.Tree, words: Vocabulary
) -> tuple[list[Decision], Scopes, list[Rule], list[Finding]]:
    """Each node as a decision, and the paths that those in force govern and their rules."""
    decisions = []
    scopes: Scopes = {}
    rules = []
    findings = []
    for node in nodes:
        if node.status not in IN_FORCE:
            decisions.append(_decision(node, words))
            continue
        governed, written, faults = governs.governed(node, tree)
        decisions.append(_decision(node, words).but(governs=list(governed), declared=written))
        own_scope = {pattern: governed[pattern] for pattern in written}
        has_only_bad_paths = bool(faults) and not written
        own_rules, rule_faults = rules_of(node, None if has_only_bad_paths else own_scope)
        rules += own_rules
        findings += faults + rule_faults
        for prefix, regex in governed.values():
            scopes.setdefault(prefix, []).append((regex, node.id))
    return decisions, scopes, rules, findings


def _decision(node: Node, words: Vocabulary) -> Decision:
    record = node.record
    return Decision(
        id=node.id,
        title=record.title,
        status=node.status,
        status_text=record.status_text,
        date=record.date,
        gist=record.gist,
        path=node.path,
        line=record.line,
        end_line=record.end_line,
        superseded_by=_ids_of(node.superseded_by),
        replaces=_ids_of(node.replaces),
        amended_by=_ids_of(node.amended_by),
        governs=[],
        partly_replaced=_is_partly_replaced(node, words),
        key=_key(node),
    )


def _ids_of(nodes: list[Node]) -> list[str]:
    return [node.id for node in nodes] or _NO_IDS


def _is_partly_replaced(node: Node, words: Vocabulary) -> bool:
    written = node.record.status_text
    status_says_so = words.has("partly", written) and words.has("superseded", written)
    return node.status in IN_FORCE and (node.partly_replaced or status_says_so)


def _key(node: Node) -> str:
    if not node.record.end_line:
        return node.path
    return f"{node.path}#{node.record.id or node.record.title}"


def _pinned(decisions: list[Decision], settings: config.Settings) -> tuple[dict[str, Decision], list[Finding]]:
    """The pinned decisions by id, in the order of the setting."""
    pinned = {}
    findings = []
    for name in settings.pinned:
        found = ids.matching(decisions, name)
        for decision in found:
            pinned[decision.id] = decision
        if not found:
            message = f"pinned names {one_line(name)}, which is no decision's id."
            findings.append(Finding("pinned", "warning", config.FILE, 1, message, "Use an id from `briefing list`."))
    return pinned, findings


def _sources(decisions: list[Decision], places: Places) -> list[str]:
    sizes = Counter(places.place_of(decision.path) for decision in decisions if decision.is_own)
    return [place for place, _ in sizes.most_common()]


def _possible_places(sources: list[str], places: Places) -> list[str]:
    trusted = [folder for folder, trust in places.folders.items() if trust != Trust.GUESSED]
    return sorted({*sources, *trusted, *places.logs, *USUAL_FOLDERS, USUAL_LOG})


def _packed_details(decisions: list[Decision], nodes: list[Node]) -> bytes:
    details = {node.id: node.record.detail for node in nodes}
    # From format 3 on, equal lists can give different bytes, which would change the catalog's version.
    return marshal.dumps([details[decision.id] for decision in decisions], 2)


def _version(decisions: list[Decision], nodes: list[Node]) -> str:
    """Changes with all that an agent can be told of a record, passages included."""
    texts = {node.id: (disk.digest(node.record.body), node.amended_parts) for node in nodes}
    versions = [(decision.id, decision.key, decision.version, texts[decision.id]) for decision in decisions]
    return disk.digest(repr(versions).encode())
