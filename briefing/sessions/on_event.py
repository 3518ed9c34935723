"""An Event to a Reply. Each step imports only what it needs, since imports are most of a hook's time."""

from __future__ import annotations

from briefing.base.events import Event, Reply
from briefing.git import config, user_config
from briefing.git.repo import Repo
from briefing.sessions import visits
from briefing.sessions.reach import Reach
from briefing.store import agents, calls, local, mail, memory, told
from briefing.store.session import Session

_REPEAT_SECONDS = 5
_STARTS = ("start", "subagent_start")
_ENDS = ("end", "subagent_stop")
_TOOL_STEPS = ("before", "after", "failed")
_CARRY_NEWS = ("prompt", "after", "failed")


def on_event(repo: Repo, settings: config.Settings, event: Event, reach: Reach) -> Reply:
    """One store's part of the answer."""
    agent = agents.of_session(event.client, event.session, event.subagent, event.parent)
    with local.opened(repo) as db:
        session = Session(repo, settings, db, agent, event.cwd)
        session.is_at_home = repo == reach.home
        _note_step(session, event, reach)
        if event.kind in ("prompt", "stop", "end"):
            from briefing.store import privacy

            privacy.recheck(db, repo)
        if not user_config.has_team_store(repo):
            return _recorded_answer(session, event, reach)
        from briefing.store import team_link

        team_link.before_step(db, repo, event)
        reply = _recorded_answer(session, event, reach)
        team_link.after_step(db, repo, event)
        return reply


def _recorded_answer(session: Session, event: Event, reach: Reach) -> Reply:
    reply = _answer(session, event, reach)
    told.record(session.db, session.agent.id, session.repo.root, event.call, session.told)
    return reply


def without_store(repo: Repo, settings: config.Settings, event: Event) -> Reply:
    """The answer when the store has failed: the decisions, and never a refusal."""
    if event.kind not in _STARTS:
        return Reply()
    from briefing.brief import start

    text, _ = start.inject(repo, settings, None, peers=False, for_hook=True)
    return Reply(text)


def _note_step(session: Session, event: Event, reach: Reach) -> None:
    with session.db as db:
        if event.kind in _ENDS:
            agents.end(db, session.agent.id)
        else:
            session.touch()
        if event.kind not in ("after", "failed"):
            calls.move_on(db, session.agent.id, is_tool=event.kind == "before")
        reach.remember(session)
        visits.note(session, reach)


def _answer(session: Session, event: Event, reach: Reach) -> Reply:
    if event.kind in _STARTS:
        return Reply(_start(session, event))
    if event.kind == "before":
        return Reply(denial=_before_tool(session, event))
    if event.kind in _TOOL_STEPS:
        _after_tool(session, event)
    elif event.kind == "prompt":
        _prompt(session, event)
    elif event.kind != "subagent_stop":
        _pause(session, event)
    if event.heard and event.kind in _CARRY_NEWS:
        return Reply(_news(session, event, reach))
    return Reply()


def _start(session: Session, event: Event) -> str:
    if _is_repeat(session, event):
        return ""
    if event.keeps_briefing and session.has(memory.CATALOG):
        return ""
    if not event.heard:
        session.remember(memory.BRIEFING_DUE)
        return ""
    from briefing.brief import start

    return start.give(session)


def _is_repeat(session: Session, event: Event) -> bool:
    """Two settings files, or one client reading another's, can deliver the same event twice."""
    started = memory.STARTED.about(event.source)
    with session.db as db:
        is_repeat = started.age(db, session.agent.id) < _REPEAT_SECONDS
        started.put(db, session.now, session.agent.id)
    return is_repeat


def _prompt(session: Session, event: Event) -> None:
    for path in event.attached:
        from briefing.guard import after_read

        after_read.record(session, path, None)


def _pause(session: Session, event: Event) -> None:
    """The end of a turn or of the session, or a compaction."""
    session.forget(memory.STARTED)
    if event.kind == "compact" and not session.is_at_home:
        visits.forget_briefing(session)
        return
    if event.kind == "compact":
        session.remember(memory.BRIEFING_DUE)
        return
    from briefing.store import prune, work

    if event.kind == "stop":
        work.summarise(session.db, session.agent.id)
    prune.when_due(session.db, session.repo)


def _before_tool(session: Session, event: Event) -> str:
    if event.tool == "shell":
        from briefing.guard import around_command

        around_command.before(session, event)
        return ""
    if event.tool == "mcp":
        fingerprint = calls.fingerprint(event.arguments or {})
        id = event.call or fingerprint
        calls.begin(
            session.db, calls.Call(session.agent.id, id, "mcp", session.repo.root, session.now, None, fingerprint)
        )
        return ""
    from briefing.guard import before_edit

    return before_edit.check(session, event.edits)


def _after_tool(session: Session, event: Event) -> None:
    db, me = session.db, session.agent.id
    if event.tool == "shell":
        from briefing.guard import around_command

        around_command.after(session, event)
    elif event.tool == "mcp":
        calls.finish(db, me, event.call or calls.fingerprint(event.arguments or {}))
    else:
        _after_file_tool(session, event)
    calls.move_on(db, me, is_tool=True)


def _after_file_tool(session: Session, event: Event) -> None:
    if event.tool == "read" and event.kind == "after":
        from briefing.guard import after_read

        after_read.record(session, event.path, event.output)
    if event.edits:
        from briefing.guard import after_edit

        if event.kind == "failed":
            for edit in event.edits:
                after_edit.record_failure(session, edit)
        else:
            after_edit.record_call(session, event.edits)
    if event.call:  # a patch that was run from the shell ends that command too
        calls.finish(session.db, session.agent.id, event.call)


def _news(session: Session, event: Event, reach: Reach) -> str:
    """A briefing that the client lost; or else the guard's messages, a newcomer's briefing, then any notices."""
    if session.is_at_home and session.has(memory.BRIEFING_DUE):
        from briefing.brief import start

        return start.give(session)
    from briefing.brief import notices

    is_newcomer = session.has(memory.FIRST_VISIT)
    if is_newcomer and session.is_at_home:
        reach.is_home_new = True
    room = reach.room(session.repo)
    parts = []
    for message, topic in mail.collect(session.db, session.agent.id, room):
        parts.append(message)
        session.note_told(message, topic)
    room -= sum(len(part.encode()) + 2 for part in parts)
    if is_newcomer and (briefing := visits.briefing(session, reach, room)):
        parts.append(briefing)
        room -= len(briefing.encode()) + 2
    if text := notices.due(session, event, room):
        parts.append(text)
    return "\n\n".join(parts)
