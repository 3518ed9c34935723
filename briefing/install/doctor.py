"""`briefing doctor`: runs each wired command for real, and looks over the store and the records."""

import os
from collections.abc import Iterator
from pathlib import Path

from briefing.base import faults
from briefing.base.text import count, one_line, some
from briefing.brief.decisions_section import HOW_TO_START
from briefing.decisions import cache
from briefing.decisions.model import SOURCE_FAULTS
from briefing.git import config, submodules, user_config
from briefing.git.repo import Repo
from briefing.install import hook_checks
from briefing.install.report import Check
from briefing.store import health, local
from briefing.store.team import project, server, sync


def examine(repo: Repo) -> Iterator[Check]:
    yield from hook_checks.examine(repo)
    for subject, checks in {"records": _records, "store": _store, "team": _team}.items():
        try:
            yield from checks(repo)
        except Exception as error:
            yield "FAIL", f"{subject}: {faults.describe(error)}"
    yield from _faults(repo)


def _faults(repo: Repo) -> Iterator[Check]:
    recent = faults.recent(repo.state)
    if not recent:
        yield "ok", "hook faults: none"
    for line in recent[-5:]:
        yield "note", f"hook fault: {line}"


def _records(repo: Repo) -> Iterator[Check]:
    catalog = cache.load(repo, config.load(repo).checked())
    if not catalog.decisions:
        yield "note", f"records: none found. {HOW_TO_START} If there are some, set adr_dirs in .briefing.toml."
    else:
        in_force = [decision for decision in catalog.decisions if decision.in_force]
        sources = some([source or "." for source in catalog.sources] + [name for name, _ in catalog.clones], 3)
        yield "ok", f"records: {len(catalog.decisions)} in {sources}, {len(in_force)} in force"
    for name, root in catalog.clones:
        yield "ok", f"source: {name} is {one_line(root, 300)}"
    for finding in catalog.findings:
        if finding.code in SOURCE_FAULTS:
            yield "FAIL", f"source: {finding.message} {finding.fix}"
        elif submodules.NOT_HERE in finding.message:
            yield "FAIL", f"records: {one_line(finding.path)}: {finding.message} {finding.fix}"
    if findings := [finding for finding in catalog.findings if finding.code not in SOURCE_FAULTS]:
        yield "note", f"records: {count(len(findings), 'finding')}. `briefing check` lists them."


def _store(repo: Repo) -> Iterator[Check]:
    path = local.path(repo)
    with local.opened(repo, read_only=True) as db:
        integrity = health.integrity(db)
        agents = count(health.count_agents(db), "agent")
        changes = count(health.count_changes(db), "change")
    if integrity != "ok":
        yield "FAIL", f"store: {path} is damaged ({integrity}). Move it away, and hooks start a new one."
    elif not _is_writable(repo):
        yield "FAIL", f"store: {path} cannot be written from here, so nothing is recorded or guarded."
    else:
        yield "ok", f"store: {agents}, {changes} in {path}"
    for set_aside in Path(repo.state).glob("corrupt-*.db"):
        yield "note", f"store: a corrupt one was set aside as {set_aside}"


def _is_writable(repo: Repo) -> bool:
    """A store that is yet to be made needs the nearest folder that exists."""
    for path in (local.path(repo), repo.state, os.path.dirname(repo.state)):
        if os.path.exists(path):
            return os.access(path, os.W_OK)
    return os.access(".", os.W_OK)


def _team(repo: Repo) -> Iterator[Check]:
    if user_config.has_team_store(repo):
        sync.now(repo)
        with server.connected(repo) as ledger:
            schema = ledger.schema
        yield "ok", f"team: in step with the server, as project {project.name(repo)}, in schema {schema}"
