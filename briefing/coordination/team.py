"""Claims, notes and numbers must hold for everyone, so the team's server decides them where there is one.

The team's modules are imported only then, since they need a driver that is an optional extra.
"""

from collections.abc import Callable
from typing import TypeVar

from briefing.base.errors import BriefingError
from briefing.git import user_config
from briefing.store import claims, notes
from briefing.store.claims import Claim
from briefing.store.db import Database
from briefing.store.session import Session

T = TypeVar("T")


def take_claims(session: Session, patterns: list[str], intent: str, ttl: float) -> list[tuple[str, Claim]]:
    """Returns each pattern that is refused, with the claim in its way."""
    return decide(session, "The claim", lambda db: claims.take(db, session.agent, patterns, intent, ttl))


def write_note(session: Session, key: str, text: str, based_on: int, operation: str | None) -> notes.Note:
    return decide(session, "The note", lambda db: notes.write(db, session.agent.id, key, text, based_on, operation))


def sync(session: Session) -> None:
    if user_config.has_team_store(session.repo):
        from briefing.store import team_link

        team_link.sync(session.db, session.repo)


def decide(session: Session, what: str, action: Callable[[Database], T], patience: float | None = None) -> T:
    if not user_config.has_team_store(session.repo):
        return action(session.db)
    from briefing.store.team import sync as exchange
    from briefing.store.team.server import Unreachable

    try:
        return exchange.decide(session.repo, action, patience or exchange.COMMAND_SECONDS)
    except Unreachable as error:
        raise BriefingError(
            f"{what} could not be confirmed, so it is refused. {error} Try again once the server can be used."
        ) from None
