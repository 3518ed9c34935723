"""Gathers what a briefing is composed from, and remembers what an agent was given."""

from __future__ import annotations

from briefing.base.events import CONTEXT_BYTES
from briefing.base.text import count, one_line, some
from briefing.brief import activity, decisions_section, known_decisions, lead, trunk_news
from briefing.brief.compose import Briefing, Inputs, compose
from briefing.decisions import cache, index_cache, on_trunk
from briefing.decisions.model import Catalog
from briefing.decisions.relate import history
from briefing.git import config, user_config
from briefing.git.repo import Repo
from briefing.store import agents, ledger, local, memory, told
from briefing.store.db import Database
from briefing.store.session import Session

SUBAGENT_CHARS = 1500


def gather(db: Database, repo: Repo, settings: config.Settings, catalog: Catalog, reader: str | None) -> Inputs:
    recent = activity.recent(db, repo, reader, settings.peer_hours)
    added = []
    if recent.paths:
        from briefing.brief import unmerged

        since = recent.now - settings.peer_hours * 3600
        added = unmerged.lines(db, repo, settings, catalog, reader, since)
    alerts = []
    if memory.TEAM_FAILURE.is_set(db) and user_config.has_team_store(repo):
        alerts.append("The team view is missing: its server cannot be reached, so work on other machines may not show.")
    return Inputs(catalog, recent, added, alerts)


def cited(repo: Repo, catalog: Catalog) -> lead.Cited:
    """What the index of history has now. It is brought up to date afterwards, so that no briefing waits or races."""
    if not catalog.decisions:
        return lead.UNCITED
    return lead.Cited(history.recent(repo, catalog.names), history.code_citations(repo, catalog.names))


def inject(
    repo: Repo, settings: config.Settings, reader: str | None, peers: bool, for_hook: bool
) -> tuple[str, list[str]]:
    """The briefing, and what went wrong on the way to it. It records nothing."""
    inputs = Inputs(catalog := cache.load(repo, settings))
    problems = [f"{f.path}: {f.message}" for f in catalog.findings if f.code == "unreadable"]
    if catalog.doubtful and not catalog.decisions and not for_hook:
        problems.append(_only_doubtful(catalog))
    if peers:
        try:
            with local.reading(repo) as db:
                inputs = gather(db, repo, settings, catalog, reader)
        except Exception as error:  # a broken store costs the peers section only
            problems.append(f"Other sessions are left out, since the store cannot be read: {error}")
    inputs.cited = cited(repo, catalog)
    inputs = _with_trunk(repo, settings, inputs)
    history.refresh_soon(repo, catalog.names)
    return compose(inputs, settings.max_chars, CONTEXT_BYTES if for_hook else None).text, problems


def _with_trunk(repo: Repo, settings: config.Settings, inputs: Inputs) -> Inputs:
    records = on_trunk.load(repo, settings, inputs.catalog)
    return inputs.but(catalog=on_trunk.applied(inputs.catalog, records), on_trunk=records)


def _only_doubtful(catalog: Catalog) -> str:
    places = some([one_line(place or ".", 60) for place in catalog.doubtful], 2)
    return f"No decisions are confirmed, but {places} may hold some. `briefing explain PATH` says what to set."


def give(session: Session, max_bytes: int = CONTEXT_BYTES) -> str:
    """Brief an agent whose context is new."""
    catalog = cache.load(session.repo, session.settings)
    inputs = gather(session.db, session.repo, session.settings, catalog, session.agent.id)
    inputs.alerts = [*_too_many_writers(session), *inputs.alerts]
    inputs.cited = cited(session.repo, catalog)
    inputs = _with_trunk(session.repo, session.settings, inputs)
    cap = session.settings.max_chars
    if session.agent.parent:
        cap = min(SUBAGENT_CHARS, cap // 2)
    briefing = compose(inputs, cap, max_bytes)
    _remember(session, catalog, briefing, inputs)
    history.refresh_soon(session.repo, catalog.names)
    index_cache.build_soon(session.repo, catalog)
    session.note_told(briefing.text, _topic(inputs.catalog, briefing))
    return briefing.text


def _topic(catalog: Catalog, briefing: Briefing) -> told.Message:
    by_title = [*briefing.title_only, *decisions_section.named_apart(catalog.decisions, briefing.text)]
    from_trunk = [record.decision for record in briefing.from_trunk.shown]
    in_full = [*briefing.with_gist, *(decision for decision in from_trunk if decision.in_force)]
    by_title += [decision for decision in from_trunk if not decision.in_force]
    given = {(decision.id, decision.path) for decision in in_full}
    by_title = [decision for decision in by_title if (decision.id, decision.path) not in given]
    decisions: list[told.Mention] = [(decision.id, decision.path, "full") for decision in in_full]
    decisions += [(decision.id, decision.path, "title") for decision in by_title]
    return told.Message("briefing", decisions=decisions)


def _too_many_writers(session: Session) -> list[str]:
    limit = session.settings.max_writers
    if not limit or session.agent.parent:
        return []
    others = agents.sessions_before(session.db, session.agent)
    if others < limit:
        return []
    return [
        f"This project allows {count(limit, 'writing session')} at a time (max_writers), and already has {others}. "
        "Ask the user before you edit files."
    ]


def _remember(session: Session, catalog: Catalog, briefing: Briefing, inputs: Inputs) -> None:
    with session.db as db:
        session.forget(memory.GIVEN)
        session.forget(memory.BRIEFING_DUE)
        session.forget(memory.FIRST_VISIT)
        session.remember(memory.BRIEFED)
        for decision in briefing.with_gist:
            session.remember(memory.GIVEN.about(decision.mark))
        trunk_news.remember(session, briefing.from_trunk)
        for line in inputs.unmerged:
            if line in briefing.text:
                session.remember(memory.GIVEN.about(line))
        if not session.has(memory.PEERS_SEEN_UP_TO):
            memory.PEERS_SEEN_UP_TO.put(db, ledger.last_seq(db), session.agent.id)
        known_decisions.remember(session, catalog)
