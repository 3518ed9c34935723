"""Why a file is or is not a record, and how each thing that is said of a record was read from it."""

import os
from dataclasses import dataclass
from pathlib import Path

from briefing.base import text
from briefing.base.errors import BriefingError
from briefing.brief import compose, forbidden, last_delivered, listing, start
from briefing.brief.decisions_section import status
from briefing.decisions import cache, index_cache, surveys
from briefing.decisions.find.survey import Survey
from briefing.decisions.link import ids
from briefing.decisions.link.node import Node
from briefing.decisions.model import Catalog, Decision, is_own
from briefing.decisions.relate import history
from briefing.git import config
from briefing.git.repo import Repo

_MOST_ENTRIES = 200
_MOST_FILES = 20
_QUOTE_CHARS = 160


@dataclass
class Subject:
    """One record, with all that its explanation draws on."""

    repo: Repo
    settings: config.Settings
    catalog: Catalog
    decision: Decision
    node: Node


def explain(repo: Repo, settings: config.Settings, name: str, cwd: str) -> str:
    """`name` is a path, or else a decision's id."""
    catalog = cache.load(repo, settings)
    survey = surveys.with_clones(repo, settings)
    path = _path_named(repo, catalog, name, cwd)
    if path is None:
        found = [ids.find(catalog.decisions, name)]
        path = found[0].path
    else:
        found = sorted((d for d in catalog.decisions if d.path == path), key=lambda decision: decision.line)
    lines = _verdict(survey, path)
    if len(found) == 1:
        node = next(node for node in survey.nodes if node.id == found[0].id)
        lines += ["", *_record(Subject(repo, settings, catalog, found[0], node))]
    elif found:
        lines += ["", *_entries(found)]
    lines += _findings(catalog, path, found)
    return "\n".join(lines) + "\n"


def _path_named(repo: Repo, catalog: Catalog, name: str, cwd: str) -> str | None:
    full = os.path.join(cwd, name)
    real = Path(os.path.realpath(full)).as_posix()
    if any(decision.path == real for decision in catalog.decisions):
        return real
    key = repo.key(name, cwd)
    is_on_disk = os.path.lexists(full)
    if key is None and is_on_disk:
        raise BriefingError(f"{text.one_line(name)} is not inside {repo.root}, so it is never read as a record.")
    if is_on_disk or any(decision.path == key for decision in catalog.decisions):
        return key
    if "/" in name and not ids.matching(catalog.decisions, name):
        raise BriefingError(f"There is no file, and no decision, named {text.one_line(name)}.")
    return None


def _verdict(survey: Survey, path: str) -> list[str]:
    if not is_own(path):
        return [f"{text.one_line(path, 300)} is read. It is a record of a clone that `briefing.source` names."]
    verdict = survey.verdict(path)
    outcome = "is read" if verdict.is_record else "is left out"
    lines = [f"{text.one_line(path or '.', 300)} {outcome}. {text.one_line(verdict.reason, 600)}"]
    if verdict.remedy:
        lines.append(f"To change that: {text.one_line(verdict.remedy, 600)}")
    return lines


def _entries(found: list[Decision]) -> list[str]:
    lines = [f"It holds {text.count(len(found), 'record')}. `briefing explain ID` explains one."]
    for decision in found[:_MOST_ENTRIES]:
        lines.append(f"- line {decision.line}: {decision.id} {decision.title} ({status(decision)})")
    if len(found) > _MOST_ENTRIES:
        lines.append(f"- and {len(found) - _MOST_ENTRIES:,} more: `briefing list`")
    return lines


def _record(subject: Subject) -> list[str]:
    decision, record = subject.decision, subject.node.record
    source = listing.file_lines(subject.repo, decision.path)
    lines = [f"Id: {decision.id}", f"Title: {decision.title}", _quote(source, record.title_line)]
    lines += _status(subject, source)
    if decision.gist:
        lines += [f"Gist: {decision.gist}", _quote(source, record.gist_line)]
    else:
        lines.append("Gist: none, since no sentence was found that states the choice.")
    lines += _lineage(subject.node)
    lines += forbidden.lines(subject.catalog, decision)
    lines += _code(subject)
    lines.append(f"In the briefing: {_place(subject)}")
    lines += last_delivered.lines(subject.repo, decision)
    return lines


def _quote(source: list[str], line: int) -> str:
    written = "".join(source[line - 1 : line])
    return f"  line {line}: {text.one_line(written, _QUOTE_CHARS)}"


def _status(subject: Subject, source: list[str]) -> list[str]:
    decision, record = subject.decision, subject.node.record
    standing = "in force" if decision.in_force else "not in force"
    lines = [f"Status: {status(decision)}, {standing}"]
    if record.status_source:
        lines.append(f"{_quote(source, record.status_line)} ({record.status_source})")
    else:
        lines.append("  The record states none.")
    if decision.status != record.status:
        cause = "another record replaces it" if decision.superseded_by else "of the folder that it lies in"
        lines.append(f"  By itself it would be {record.status}. It is not, because {cause}.")
    return lines


def _lineage(node: Node) -> list[str]:
    if not node.lineage_lines:
        return ["Lineage: none."]
    evidence = [f"  {text.one_line(path)}:{line}: {text.one_line(sense)}" for path, line, sense in node.lineage_lines]
    return ["Lineage:", *evidence]


def _code(subject: Subject) -> list[str]:
    """The evidence that the ranking has for this decision."""
    decision, catalog = subject.decision, subject.catalog
    found = [(pattern, "its front matter declares it") for pattern in decision.declared]
    with index_cache.load(subject.repo, subject.settings, catalog) as index:
        named = index.named_by(index.keys.index(decision.key))
    found += [(path, "the decision is about it") for path, strength in named.items() if strength >= 1]
    history.refresh(subject.repo, catalog.names)
    found += history.files_of(subject.repo, decision.key, catalog.names)
    found += [(path, "the record names it") for path, strength in named.items() if strength < 1]
    if not found:
        return ["Bears on: no code that is known. A prompt or a path can still bring it up by its words."]
    lines = [f"  {text.one_line(path)}: {text.one_line(reason)}" for path, reason in found[:_MOST_FILES]]
    if len(found) > _MOST_FILES:
        lines.append(f"  and {len(found) - _MOST_FILES:,} more")
    return ["Bears on:", *lines]


def _place(subject: Subject) -> str:
    decision, cap = subject.decision, subject.settings.max_chars
    cited = start.cited(subject.repo, subject.catalog)
    briefing = compose.compose(compose.Inputs(subject.catalog, cited=cited), cap)
    if not decision.in_force:
        if decision.status in ("superseded", "deprecated"):
            return "not listed, since it no longer holds."
        return "named or counted apart, as not binding."
    in_force = [other.id for other in compose.ranked(subject.catalog, (), cited) if other.in_force]
    rank = f"place {in_force.index(decision.id) + 1} of {len(in_force)} in force"
    if decision in briefing.with_gist:
        return f"{rank}, in full."
    if decision in briefing.title_only:
        return f"{rank}, by its title alone at {cap:,} characters. `pinned` or `max_chars` would change that."
    return f"{rank}, only counted at {cap:,} characters. `pinned` or `max_chars` would change that."


def _findings(catalog: Catalog, path: str, found: list[Decision]) -> list[str]:
    findings = [finding for finding in catalog.findings if finding.path == path]
    if len(found) == 1 and found[0].end_line:
        findings = [finding for finding in findings if found[0].line <= finding.line <= found[0].end_line]
    if not findings:
        return []
    shown = [f"  line {f.line}: {text.one_line(f'{f.message} {f.fix}', 600)}" for f in findings[:_MOST_ENTRIES]]
    return ["", "`briefing check` reports:", *shown]
