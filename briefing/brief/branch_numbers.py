"""Record numbers that a branch and its base have both given out."""

from collections import defaultdict

from briefing.base.text import one_line
from briefing.coordination import taken
from briefing.decisions import catalog, surveys
from briefing.decisions.find import sameness
from briefing.decisions.find.source import Commit
from briefing.decisions.link import ids
from briefing.decisions.link.node import Node
from briefing.decisions.model import Finding
from briefing.decisions.read.vocabulary import Vocabulary
from briefing.decisions.write.draft import Place
from briefing.git import commands as git
from briefing.git import config
from briefing.git.repo import Repo

Numbered = dict[tuple[str, str], list[Node]]  # by folder or log, and id


def findings(repo: Repo, base: str, fork: str) -> list[Finding]:
    tip = git.commit(repo, base)
    if tip == fork:  # the base has gained nothing
        return []
    settings = config.load(repo)
    own = surveys.own(repo, settings)
    here, reader = own.nodes, own.reader
    at_fork = catalog.survey(Commit(repo, fork), settings, reader).nodes
    on_base = catalog.survey(Commit(repo, tip), settings, reader).nodes

    found = []
    highest: dict[str, int] = {}
    for ours, theirs in _clashes(_by_number(here), _by_number(on_base), _by_number(at_fork), reader.words):
        if ours.home not in highest:
            neighbours = [node for node in here + on_base if node.home == ours.home]
            place = Place(ours.home, ours.record.end_line > 0, neighbours)
            highest[ours.home] = taken.Taken(repo, place, reader.words).highest()
        highest[ours.home] += 1
        found.append(_number_taken(ours, theirs, base, highest[ours.home]))
    return found


def _by_number(nodes: list[Node]) -> Numbered:
    found = defaultdict(list)
    for node in nodes:
        is_a_part = not node.record.end_line and sameness.has_sub_number(node.path)
        if node.record.number is not None and not is_a_part:
            found[node.home, ids.unpadded(node.record.id)].append(node)
    return found


def _clashes(here: Numbered, on_base: Numbered, at_fork: Numbered, words: Vocabulary) -> list[tuple[Node, Node]]:
    """Each record that this branch added, with another that the base added under its number."""
    found = []
    for number, nodes in here.items():
        if number in at_fork or number not in on_base:
            continue
        theirs = on_base[number]
        found += [(ours, theirs[0]) for ours in nodes if not any(_are_one(ours, other, words) for other in theirs)]
    return found


def _are_one(ours: Node, theirs: Node, words: Vocabulary) -> bool:
    """As after a cherry-pick or a squash merge."""
    if sameness.is_same_record(ours.record, theirs.record):
        return True
    if ours.record.end_line:
        return False
    if ours.path == theirs.path:
        return bool(taken.name_of(ours.path, words).title)
    return sameness.is_translation(ours.path, theirs.path, words)


def _number_taken(ours: Node, theirs: Node, base: str, free: int) -> Finding:
    message = (
        f"{one_line(base)} has taken {ours.record.id} since this branch began, "
        f'for "{theirs.record.title}" in {one_line(theirs.path)}.'
    )
    fix = f"Give this record a free number, such as {free}, and correct what refers to it."
    return Finding("number-taken", "error", ours.path, ours.record.line, message, fix)
