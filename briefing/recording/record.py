"""Adds a record, or changes one's status, along with the statuses of those that it supersedes."""

import datetime
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from briefing.base.text import one_line
from briefing.brief import listing
from briefing.coordination import numbers, team
from briefing.decisions import cache
from briefing.decisions.link import ids
from briefing.decisions.model import Decision
from briefing.decisions.write import log_entry, places, record_file, status_edit
from briefing.decisions.write.draft import CannotWrite, Draft, FileChange, Place
from briefing.recording import proof, saving
from briefing.recording.outcome import Outcome
from briefing.recording.plan import Key, Plan
from briefing.recording.request import Request, Settable
from briefing.store import turns
from briefing.store.session import Session

if TYPE_CHECKING:
    from briefing.decisions.model import Status
    from briefing.store.changes import Tool

_MOST_NEAREST = 3


def new(session: Session, request: Request, tool: "Tool") -> Outcome:
    request.check()
    nearest = _nearest(session, request)
    with _planning(session) as plan:
        old_keys = list(dict.fromkeys(_to_supersede(plan, name) for name in request.supersedes))
        place = places.choose(plan.survey, session.repo.key(session.cwd) or "", _place(session, request.place))
        draft = Draft(
            title=" ".join(request.title.split()),
            decision=request.decision.strip(),
            date=datetime.date.today().isoformat(),
            context=request.context.strip(),
            status=request.status,
            supersedes=[plan.node(key) for key in old_keys],
            paths=request.paths,
            forbid=list(dict.fromkeys(request.forbid)),
        )
        with _next_number(session, place) as number:
            key = _add(plan, place, draft, number)
            outcome = _finish(session, plan, key, draft.status, old_keys, tool)
    replaced = {plan.nodes_before[key].id for key in old_keys}
    outcome.nearest = [decision for decision in nearest if decision.id not in replaced][:_MOST_NEAREST]
    return outcome


def set_status(session: Session, name: str, status: Settable, tool: "Tool") -> Outcome:
    with _planning(session) as plan:
        key = _named(plan, name)
        if plan.node(key).status != status:
            _edit_status(plan, key, status)
        old_keys = [plan.key_of(old) for old in plan.node(key).replaces]
        return _finish(session, plan, key, status, old_keys, tool)


@contextmanager
def _planning(session: Session) -> Iterator[Plan]:
    settings = session.settings.checked()
    team.sync(session)
    cache.load(session.repo, settings)  # the first read is slow, and need not keep others waiting
    with turns.taking(session.repo, "recording"):
        try:
            yield Plan(session.repo, settings)
        except CannotWrite as error:
            raise CannotWrite(f"Nothing was changed. {error}") from None


@contextmanager
def _next_number(session: Session, place: Place) -> Iterator[int]:
    number = numbers.reserve(session, place)
    try:
        yield number
    except CannotWrite:
        numbers.release(session, place, number)
        raise


def _place(session: Session, named: str | None) -> str | None:
    """A shell completes a path from the current folder, while our messages give it from the top."""
    if named is None:
        return None
    start = session.repo.root
    if os.path.exists(os.path.join(session.cwd, named)):
        start = session.cwd
    key = session.repo.key(named, start)
    if key is None:
        raise CannotWrite(f"{one_line(named)} is not inside the repository. Name another place with --in.")
    return key


def _nearest(session: Session, request: Request) -> list[Decision]:
    found, _ = listing.listing(session.repo, session.settings.checked(), f"{request.title} {request.decision}")
    return [decision for decision in found if decision.status != "superseded"]


def _named(plan: Plan, name: str) -> Key:
    keys = {node.id: key for key, node in plan.nodes.items()}
    decisions = [Decision(node.id, node.record.title, node.status, path=node.path) for node in plan.nodes.values()]
    elsewhere = [decision for decision in cache.load(plan.repo, plan.survey.settings).decisions if not decision.is_own]
    found = ids.find(decisions + elsewhere, name)
    if not found.is_own:
        raise CannotWrite(f"{found.id} is another repository's, and is only read here: {one_line(found.path, 300)}.")
    return keys[found.id]


def _to_supersede(plan: Plan, name: str) -> Key:
    key = _named(plan, name)
    old = plan.node(key)
    if old.superseded_by:
        raise CannotWrite(f"{old.id} is already superseded by {old.superseded_by[0].id}. Supersede that one instead.")
    return key


def _add(plan: Plan, place: Place, draft: Draft, number: int) -> Key:
    is_new_log = place.is_log and not os.path.lexists(plan.repo.path(place.path)) and not place.nodes
    if is_new_log:
        change = FileChange(place.path, None, log_entry.compose(plan.survey, place, draft, number, b"").new)
    elif place.is_log:
        change = log_entry.compose(plan.survey, place, draft, number, plan.content(place.path))
    else:
        change = record_file.compose(plan.survey, place, draft, number)
    plan.add(change)
    return proof.added_record(plan, change.path)


def _edit_status(plan: Plan, key: Key, status: "Status", successor: status_edit.Successor | None = None) -> None:
    node = plan.node(key)
    old = plan.content(node.path)
    plan.add(FileChange(node.path, old, status_edit.with_status(plan.survey, node, old, status, successor)))


def _retire(plan: Plan, key: Key, old_keys: Sequence[Key]) -> list[Key]:
    """Those whose own text had to change."""
    retired = [old_key for old_key in old_keys if plan.node(old_key).record.status != "superseded"]
    for old_key in retired:
        node = plan.node(key)
        successor = status_edit.Successor(node.id, node.record.number, node.record.title, node.path)
        _edit_status(plan, old_key, "superseded", successor)
    for old_key in old_keys:
        proof.replaces(plan.node(key), plan.node(old_key))
    return retired


def _finish(session: Session, plan: Plan, key: Key, status: "Status", old_keys: list[Key], tool: "Tool") -> Outcome:
    retired: list[Key] = []
    meant = [key]
    if status == "accepted":
        retired = _retire(plan, key, old_keys)
        meant += old_keys
    proof.has_status(plan.node(key), status)
    proof.nothing_else_changes(plan, meant)
    saving.save(session, list(plan.changes.values()), tool)
    plan.remember()
    return Outcome(plan.node(key), [plan.node(old_key) for old_key in retired], list(plan.changes))
