"""After a tool: record what the agent read and what it changed."""

from __future__ import annotations

from briefing.app import guarding
from briefing.app.session import Session
from briefing.events import Edit
from briefing.peers import agents, calls, changes, claims, hunks, marks, versions, views
from briefing.peers.versions import Version
from briefing.peers.views import View
from briefing.repo import Repo
from briefing.text import one_line, some

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


def after_read(session: Session, path: str, output: str | None) -> None:
    if (place := session.locate(path)) and views.record_read(session.db, session.agent.id, *place, output):
        session.touched.append(place)


def after_failure(session: Session, edits: Sequence[Edit]) -> None:
    for edit in edits:
        if place := session.locate(edit.path):
            calls.finish_attempt(session.db, session.agent.id, *place)


def after_edit(session: Session, edit: Edit, tool: str = "edit") -> None:
    if not (place := session.locate(edit.path)):
        return
    db, me, (repo, path) = session.db, session.agent.id, place
    private = versions.is_private(db, repo, path)
    with db:
        new = versions.veiled(versions.on_disk(repo.path(path)), private)
        attempt = calls.finish_attempt(db, me, repo, path)
        last = changes.to_file(db, repo, path, limit=1)
        if last and last[0].new == new.digest and (not attempt or last[0].seq > attempt[1]):
            return  # this event has been delivered before
        view = views.get(db, me, repo, path, new)
        old = versions.veiled(_version_before(session, edit, repo, path, attempt, view, new), private)
        if old.digest == new.digest:
            return
        if attempt and last and last[0].seq > attempt[1] and last[0].agent != me:
            _report_loss(session, path, last[0], old, new)
        moved_to = session.locate(edit.moved_to)
        view = landed(session, repo, path, old, new, tool, view, edit.is_whole, moved_to[1] if moved_to else "")
    if session.settings.guard != "off" and (
        view.seen.digest != new.digest or guarding.work_elsewhere(session, repo, path)
    ):
        from briefing.app import contest

        contest.report(session, repo, path, view, new)


def _version_before(
    session: Session,
    edit: Edit,
    repo: Repo,
    path: str,
    attempt: tuple[str, int] | None,
    view: View | None,
    new: Version,
) -> Version:
    db = session.db
    if attempt and not changes.to_file(db, repo, path, attempt[1], limit=1):
        return versions.load(db, attempt[0])
    if edit.original is not None and not attempt:
        return versions.of_text(edit.original)
    return changes.settled(db, repo, path) or (
        view.seen if view else views.first(db, session.agent.id, repo, path, new).studied
    )


def landed(
    session: Session,
    repo: Repo,
    path: str,
    old: Version,
    new: Version,
    tool: str,
    view: View | None,
    is_whole: bool = False,
    moved_to: str = "",
) -> View:
    """Credit a change to this agent. Returns its view of the file afterwards."""
    db, me = session.db, session.agent.id
    changes.record(db, me, repo, path, old, new, tool, moved_to)
    if is_whole or not new.digest:
        view = View(new, new, 0)
    else:
        view = views.after_edit(view or views.first(db, me, repo, path, old), old, new)
    views.save(db, me, repo, path, view, new)
    session.touched.append((repo, path))
    session.written += "".join(set(hunks.split(new.text or "")).difference(hunks.split(old.text or "")))
    _keep_claims(session, path, old, new)
    return view


def _keep_claims(session: Session, path: str, old: Version, new: Version) -> None:
    own = claims.renew(session.db, session.agent, path, old.digest, new.digest)
    if any(claim.covers(path) for claim in own):
        return
    scope = [one_line(claim.pattern) for claim in own if claim.intent]
    if scope and session.first_time(f"outside:{max(claim.acquired for claim in own if claim.intent)}"):
        session.tell(
            f"{one_line(path)} is outside the scope that you claimed ({some(scope, 4)}). "
            "If your task needs it, claim it too, so that the other sessions know."
        )
    if session.settings.guard == "strict" and not claims.is_pattern(path):
        claims.take(session.db, session.agent, [path], "", agents.SILENCE)


def _report_loss(session: Session, path: str, theirs: changes.Change, old: Version, new: Version) -> None:
    """A permission prompt can outlast a reservation, and the edit then lands on top of another."""
    parts = theirs.hunks()
    lost = hunks.missing(parts, new.text) if parts and new.text is not None else None
    if lost == []:
        return
    from briefing.compose.guard import sendable
    from briefing.peers.guard import Difference

    db, name = session.db, one_line(path)
    session.set_mark(f"lost:{path}", versions.keep(db, old))
    sent = sendable(Difference(lost))
    rest = (f" `briefing diff --lost {name}` prints the version that was replaced." if old.text else "") + (
        f"\n{sent}" if sent else ""
    )
    other = agents.get(db, theirs.agent)
    session.tell(
        f"Your edit of {name} overwrote a change that {other.label} made while it waited. Put that change back.{rest}"
    )
    marks.post(
        db,
        other.id,
        f"{session.agent.label} overwrote your change to {name}, and has been told. Check that it is put back.{rest}",
    )
