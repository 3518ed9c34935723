"""Claims and notes, for the commands and the MCP tools alike."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from briefing import config, gitconfig
from briefing import repo as repos
from briefing.app import brief
from briefing.app.session import Session
from briefing.db import Database
from briefing.errors import BriefingError
from briefing.peers import agents, claims, notes, store, versions
from briefing.peers.agents import Agent
from briefing.peers.claims import Claim
from briefing.text import one_line

T = TypeVar("T")
MOST_PATHS = 200
Conflict = tuple[str, Claim, Agent]  # what was wanted, and the claim and holder in its way


class Rejected(BriefingError):
    """A path that may not be claimed or written."""


@contextmanager
def acting(
    cwd: str, identify: Callable[[Database], Agent], read_only: bool = False, follow: bool = False
) -> Iterator[Session]:
    repo = repos.find(cwd)
    settings = config.load(repo)
    try:
        with brief.reading(repo) if read_only else store.opened(repo) as db:
            agent = identify(db)
            # An MCP server stays where it was started, while its caller may have moved to another worktree.
            if follow and os.path.isdir(agent.worktree) and repos.find(agent.worktree).state == repo.state:
                repo, cwd = (repo, cwd) if agent.worktree == repo.root else (repos.find(agent.worktree), agent.worktree)
            session = Session(repo, settings, db, agent, cwd)
            if not read_only:
                session.touch()
            yield session
    except (OSError, sqlite3.OperationalError) as error:
        if not any(
            cause in str(error).lower() for cause in ("readonly", "read-only", "permission denied", "unable to open")
        ):
            raise
        raise BriefingError(
            f"The store in {repo.state} cannot be written from here, as in Codex's sandbox. Use the briefing MCP "
            "server instead: propose_file_access, release_file_access or update_shared_context."
        ) from None


def _decide(session: Session, action: Callable[[Database], T], what: str) -> T:
    """Run a decision where it holds for everyone: on the team's server if there is one."""
    if not gitconfig.has_team_store(session.repo):
        return action(session.db)
    from briefing.team import server, sync

    try:
        return sync.decide(session.repo, action)
    except server.Unreachable as error:
        raise BriefingError(
            f"{what} could not be confirmed, so it is refused. {error} Try again once it is back."
        ) from None


def publish(session: Session) -> None:
    if gitconfig.has_team_store(session.repo):
        from briefing.team import link

        link.sync(session.db, session.repo, wait=True)


def pattern_of(session: Session, path: str) -> str:
    """A file, folder or pattern as the caller wrote it, as the one form in which claims are compared."""
    parts = path.replace(os.sep, "/").split("/")
    fixed = next((n for n, part in enumerate(parts) if claims.is_pattern(part)), len(parts))
    rest = ["**", *parts] if fixed == 0 and len(parts) == 1 else parts[fixed:]  # *.md, at any depth as in git
    literal = os.path.join(session.cwd, "/".join(parts[:fixed]) or ".") if path.isprintable() else ""
    place = session.worktree_of(os.path.join(literal, "x")) if path and literal else None
    key = place.key(literal) if place else None
    if key is None or ".." in rest or len(path) > 1000:
        raise Rejected(f"{one_line(path) or 'An empty path'} is not a path inside the repository.")
    if (not rest and os.path.isdir(literal)) or path.endswith(("/", os.sep)):
        rest = [*rest, "**"]
    return "/".join(filter(None, [key, *rest]))


def _with_holders(db: Database, found: list[tuple[str, Claim]]) -> list[Conflict]:
    return [(pattern, claim, agents.get(db, claim.agent)) for pattern, claim in found]


def overlaps(session: Session, patterns: list[str]) -> list[Conflict]:
    return _with_holders(session.db, claims.conflicts(session.db, session.agent, patterns))


def claim(session: Session, patterns: list[str], intent: str, ttl: float, token: str = "") -> list[Conflict]:
    """Take all of them, or none. Returns what stands in the way."""
    db, intent = session.db, one_line(intent, 300)
    if not intent:
        raise BriefingError("A claim needs an intent: one line that tells the others what you are doing.")
    if len(patterns) > MOST_PATHS:
        raise BriefingError(f"One claim takes at most {MOST_PATHS} paths. Claim their folder or a pattern instead.")
    files = {p: None if claims.is_pattern(p) else versions.current(db, session.repo, p) for p in patterns}
    earlier = {claim.pattern for claim in claims.active(db) if claim.agent == session.agent.id}
    found = _decide(session, lambda ledger: claims.take(ledger, session.agent, patterns, intent, ttl), "The claim")
    with db:
        for pattern, version in {} if found else files.items():
            sql = "UPDATE claims SET digest = ?, token = ? WHERE agent = ? AND pattern = ? AND expires > ?"
            db.run(
                sql,
                version and versions.keep(db, version),
                token * (pattern not in earlier),
                session.agent.id,
                pattern,
                session.now,
            )
    # The server's times are on its own clock.
    return _with_holders(db, [(p, next(iter(claims.select(db, "id = ?", c.id)), c)) for p, c in found])


def release(
    session: Session, patterns: list[str], force: bool = False, reason: str = ""
) -> tuple[list[Claim], list[Conflict]]:
    """Free the caller's claims within some patterns, or all of them. Returns those, and others' that stay."""
    with session.db as db:
        found = [c for c in claims.active(db) if not patterns or any(claims.overlap(p, c.pattern) for p in patterns)]
        own = [claim for claim in found if claim.agent == session.agent.id]
        # Naming one file does not give up a claim on its whole folder.
        freed = (
            found if force else [c for c in own if not patterns or any(claims.includes(p, c.pattern) for p in patterns)]
        )
        claims.free(db, freed, session.agent, one_line(reason, 300))
    publish(session)
    return freed, _with_holders(db, [(c.pattern, c) for c in found if patterns and c not in freed])


def complete(session: Session, outcome: str) -> list[Claim]:
    if outcome:
        sql = "UPDATE agents SET outcome = ?, wrote = ?, rev = NULL WHERE id = ?"
        session.db.run(sql, one_line(outcome, 300), session.now, session.agent.id)
    return release(session, [])[0]


def write_note(session: Session, key: str, text: str, based_on: int, operation: str | None) -> notes.Note:
    return _decide(
        session, lambda ledger: notes.write(ledger, session.agent.id, key, text, based_on, operation), "The note"
    )
