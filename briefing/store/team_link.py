"""When hooks sync. The sync itself is a process of its own, so that a hook need not wait for it."""

from __future__ import annotations

import time

from briefing.base import jobs
from briefing.base.events import Event
from briefing.git.repo import Repo
from briefing.store import memory
from briefing.store.db import Database

WAIT_SECONDS = 0.7
FRESH_SECONDS = 5
HEARTBEAT_SECONDS = 60
BACKGROUND_SECONDS = 60
IN_BACKGROUND = "--background"
_ABANDONED_SECONDS = BACKGROUND_SECONDS + 10
_JOB = "briefing.store.team.sync"


def before_step(db: Database, repo: Repo, event: Event) -> None:
    """The syncs that a hook waits for."""
    is_before_edit = event.kind == "before" and event.tool == "edit"
    # After the end, a container may be stopped along with our job.
    if event.kind in ("start", "end") or (is_before_edit and _is_pull_due(db)):
        sync(db, repo)


def after_step(db: Database, repo: Repo, event: Event) -> None:
    """Those that it does not. They come last, since a job that starts takes the processor from its hook."""
    is_silent = memory.TEAM_TRIED.age(db) > HEARTBEAT_SECONDS  # which a long turn must not pass for
    if event.kind in ("prompt", "stop", "subagent_stop") or is_silent:
        sync_soon(db, repo)


def _is_pull_due(db: Database) -> bool:
    if memory.TEAM_FAILURE.get(db):
        return memory.TEAM_TRIED.age(db) >= FRESH_SECONDS
    is_outstanding = memory.TEAM_TRIED.get(db) > memory.TEAM_PULLED.get(db)
    return is_outstanding or memory.TEAM_PULLED.age(db) >= FRESH_SECONDS


def sync(db: Database, repo: Repo) -> None:
    """Once the server has failed, nobody waits for it until a sync in the background succeeds."""
    if memory.TEAM_FAILURE.get(db):
        sync_soon(db, repo)
        return
    started = db.now()
    memory.TEAM_TRIED.put(db, started)
    job = jobs.start(_JOB, repo.root)
    deadline = time.monotonic() + WAIT_SECONDS
    while job.poll() is None and time.monotonic() < deadline:
        time.sleep(0.003)
    with db:
        has_pulled = memory.TEAM_PULLED.get(db) >= started
        if not has_pulled and not memory.TEAM_FAILURE.get(db):
            memory.TEAM_FAILURE.put(db, f"It did not answer within {WAIT_SECONDS} s.")


def sync_soon(db: Database, repo: Repo) -> None:
    """Returns at once. A store has one job in the background, which goes round again if it is asked meanwhile."""
    with db:
        memory.TEAM_TRIED.put(db, db.now())
        if memory.TEAM_SYNCING.age(db) < _ABANDONED_SECONDS:
            return
        memory.TEAM_SYNCING.put(db, db.now())
    try:
        jobs.start(_JOB, repo.root, IN_BACKGROUND)
    except OSError:
        memory.TEAM_SYNCING.forget(db)
        raise


def keep_turn_if_asked(db: Database, since: float) -> bool:
    """For the job, after a round. One transaction, so that a hook's request is either seen here or starts a job."""
    with db:
        is_asked = memory.TEAM_TRIED.get(db) != since
        if is_asked:
            memory.TEAM_SYNCING.put(db, db.now())
        else:
            memory.TEAM_SYNCING.forget(db)
    return is_asked
