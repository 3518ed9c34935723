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
from briefing.value import Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


class Landing(Value):
    repo: Repo
    path: str
    old: Version
    new: Version
    tool: str  # edit, shell or mcp
    moved_to: str = ""


def after_read(session: Session, path: str, output: str | None) -> None:
    if (place := session.locate(path)) and views.record_read(session.db, session.agent.id, *place, output):
        session.touched.append(place)


def after_failure(session: Session, edits: Sequence[Edit]) -> None:
    for edit in edits:
        if place := session.locate(edit.path):
            calls.finish_attempt(session.db, session.agent.id, *place)


def after_edit(session: Session, edit: Edit) -> None:
    if not (place := session.locate(edit.path)):
        return
    db, me, (repo, path) = session.db, session.agent.id, place
    private = versions.is_private(db, repo, path)
    with db:
        new = versions.veiled(versions.on_disk(repo.path(path)), private)
        attempt = calls.finish_attempt(db, me, repo, path)
        last = next(iter(changes.to_file(db, repo, path, limit=1)), None)
        meanwhile = last if last and attempt and last.seq > attempt[1] else None
        if last and last.new == new.digest and (meanwhile or not attempt):
            return  # this event has been delivered before
        view = views.get(db, me, repo, path, new)
        expected = versions.load(db, attempt[0]) if attempt and not meanwhile else changes.settled(db, repo, path)
        expected = expected or (view.seen if view else views.first(db, me, repo, path, new).studied)
        if attempt and expected.digest == new.digest:
            return
        old = versions.veiled(_found_by(edit, expected, new), private)
        if old.digest == new.digest:
            return
        if meanwhile and meanwhile.agent != me:
            _report_loss(session, path, meanwhile.agent, meanwhile.hunks(), old, new)
        elif attempt and edit.is_whole and old.text and expected.text is not None and old != expected:
            _report_loss(session, path, agents.NOBODY, hunks.between(expected.text, old.text), old, new)
        moved_to = session.locate(edit.moved_to)
        landing = Landing(repo, path, old, new, "edit", moved_to[1] if moved_to else "")
        credit(session, landing)
        if edit.is_destination:
            return  # the view came along with the file
        view = follow(session, landing, View(old, old, 0) if edit.is_whole else view)
    if session.settings.guard != "off" and (
        view.seen.digest != new.digest or guarding.work_elsewhere(session, repo, path)
    ):
        from briefing.app import contest

        contest.report(session, repo, path, view, new)


def _found_by(edit: Edit, expected: Version, new: Version) -> Version:
    """The version that the tool found. Somebody may have changed the file while it waited for permission."""
    if edit.original is not None and "\\x" not in (expected.text or ""):
        return versions.of_text(edit.original)
    if len(edit.replacements) == 1 and expected.text and new.text:
        before, after = edit.replacements[0]
        is_as_planned = new.text in (expected.text.replace(before, after, 1), expected.text.replace(before, after))
        if not is_as_planned and before and after and before in expected.text and new.text.count(after) == 1:
            return versions.of_text(new.text.replace(after, before))
    return expected


def credit(session: Session, landing: Landing) -> None:
    repo, path, old, new, tool, moved_to = landing.row()
    changes.record(session.db, session.agent.id, repo, path, old, new, tool, moved_to)
    session.touched.append((repo, path))
    session.written += "".join(set(hunks.split(new.text or "")).difference(hunks.split(old.text or "")))
    _keep_claims(session, path, old, new)


def follow(session: Session, landing: Landing, view: View | None) -> View:
    """Patch the agent's view with its own change. What it had not seen of a file moves with the file."""
    db, me, repo, old, new = session.db, session.agent.id, landing.repo, landing.old, landing.new
    view, is_blind = view or views.first(db, me, repo, landing.path, old), landing.tool == "shell"
    if landing.moved_to:
        moved = versions.current(db, repo, landing.moved_to)
        views.save(db, me, repo, landing.moved_to, views.after_edit(view, old, moved, is_blind), moved)
    view = views.after_edit(view, old, new, is_blind) if new.digest else View(new, new, 0)
    views.save(db, me, repo, landing.path, view, new)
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


def _report_loss(
    session: Session, path: str, author: str, parts: list[hunks.Hunk] | None, old: Version, new: Version
) -> None:
    """A permission prompt can outlast a reservation, and the edit then lands on top of another."""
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
    other = agents.get(db, author)
    session.tell(
        f"Your edit of {name} overwrote a change that {other.label} made while it waited. Put that change back.{rest}"
    )
    marks.post(
        db,
        other.id,
        f"{session.agent.label} overwrote your change to {name}, and has been told. Check that it is put back.{rest}",
    )
