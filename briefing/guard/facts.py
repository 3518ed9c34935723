"""Gathers what the guard's rules need to know of an edit. For the usual edit that takes no diff and no parser."""

from __future__ import annotations

from briefing.base import disk, later, patterns
from briefing.base.events import Edit
from briefing.base.value import Value
from briefing.git.repo import Repo
from briefing.guard.rules import Clash, Difference, Facts, Hold
from briefing.store import agents, calls, changes, claims, local, memory, privacy, versions, views, work
from briefing.store.session import Session
from briefing.store.versions import Version
from briefing.store.views import View

_LOCKFILES = ("package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "go.sum", "packages.lock.json")
_LOCKFILE_ENDINGS = (".lock", ".lockb", ".lockfile", ".lock.hcl")


class Target(Value):
    """A file that an edit is about to change, as it was when the edit was judged."""

    edit: Edit
    repo: Repo
    path: str
    last_change: int
    stamp: disk.Stamp
    current: Version


def look_at(session: Session, edit: Edit, repo: Repo, path: str) -> Target:
    last_change = changes.latest_seq(session.db, repo, path)
    stamp = disk.stamp(repo.path(path))
    current = versions.on_disk(repo.path(path))
    if current.digest:
        current = privacy.allowed(current, privacy.of_file(session.db, repo, path))
    else:  # a new file has no text to withhold yet, so git can be asked while the client writes it
        later.add(lambda: _learn_exposure(repo, path))
    return Target(edit, repo, path, last_change, stamp, current)


def _learn_exposure(repo: Repo, path: str) -> None:
    with local.opened(repo) as db:
        privacy.of_file(db, repo, path)


def view_of(session: Session, target: Target) -> View:
    view = views.get(session.db, session.agent.id, target.repo, target.path, target.current)
    if view:
        return view
    if target.edit.is_whole:
        return views.first(target.repo, target.path, target.current)
    return views.whole(target.current)  # a targeted edit names all that it replaces


def gather(session: Session, target: Target, view: View) -> Facts:
    facts = Facts(target.edit, hold_on(session, target), only_warns=session.settings.guard == "warn")
    if facts.hold:
        return facts
    facts.clash = _number_clash(session, target)
    facts.here = _unseen_here(session, target, view)
    facts.elsewhere = _unseen_elsewhere(session, target)
    if facts.here and target.edit.is_whole:
        has_view = views.seen_digest(session.db, session.agent.id, target.repo, target.path) is not None
        facts.was_delivered = has_view and view.seen.digest == target.current.digest
        facts.is_kept = _keeps(target.edit, view.as_read, target.current)
    elif facts.here or facts.elsewhere:
        _add_places(facts, session, target)
    return facts


def hold_on(session: Session, target: Target) -> Hold | None:
    db = session.db
    if claim := claims.against(db, session.agent, target.path):
        return Hold(agents.get(db, claim.agent), claim)
    everywhere = session.settings.guard == "strict"
    if editor := calls.reserved_by(db, session.agent.id, target.repo, target.path, everywhere):
        return Hold(agents.get(db, editor))
    return None


def _number_clash(session: Session, target: Target) -> Clash | None:
    """Only a new document in a place of records costs a parse or a git call."""
    edit = target.edit
    if target.current.digest or edit.deletes or edit.is_destination:
        return None
    from briefing.decisions.model import SUFFIXES

    if not target.path.lower().endswith(SUFFIXES):
        return None
    from briefing.decisions import cache

    catalog = cache.load(target.repo, session.settings)
    if target.path in catalog.places or not catalog.holds(target.path):  # a place that is a file is a log
        return None
    from briefing.guard import numbering

    text = edit.content or "".join(new for _, new in edit.replacements)
    return numbering.clash(session, target.repo, target.path, text)


def _unseen_here(session: Session, target: Target, view: View) -> Difference | None:
    known = view.seen
    if target.edit.is_whole:
        known = view.as_read
    if known.digest == target.current.digest:
        return None
    from briefing.guard import unseen

    db, me = session.db, session.agent.id
    difference = unseen.here(db, me, target.repo, target.path, known, target.current, view.since)
    if difference and not difference.deleted:
        difference.never_seen = not view.since and not views.was_read(db, me, target.repo, target.path)
    return difference


def _unseen_elsewhere(session: Session, target: Target) -> list[Difference]:
    found = []
    for item in work_elsewhere(session, target.repo, target.path):
        is_active = agents.get(session.db, item.agent).is_active(session.now)
        if not is_active or session.has(memory.REFUSED_FOR_PEER.about(item.agent, target.path)):
            continue
        from briefing.guard import unseen

        if difference := unseen.elsewhere(session.db, item, target.repo, target.current):
            found.append(difference)
    return found


def work_elsewhere(session: Session, repo: Repo, path: str) -> list[work.Work]:
    """Peers' recent work on a file in other checkouts. Private files have none: each checkout has its own .env."""
    since = min(session.peer_horizon, session.now - agents.SILENCE)
    found = [
        item
        for item in work.on_file(session.db, path, since)
        if item.worktree != repo.root and item.agent not in (session.agent.id, agents.NOBODY)
    ]
    if not found or privacy.of_file(session.db, repo, path) == "private":
        return []
    from briefing.store import sharing

    exposures = sharing.exposures(session.db, repo, found)
    return [item for item, exposure in zip(found, exposures, strict=True) if exposure != "private"]


def _keeps(edit: Edit, known: Version, current: Version) -> bool:
    """Whether an overwrite provably has all that changed since `known`."""
    if edit.content is None or edit.is_destination or not current.digest:
        return False
    content = versions.of_text(edit.content)
    if content.digest == current.digest:
        return True
    if known.text is None or current.text is None or content.text is None:
        return False
    from briefing.diffs import kept

    return not kept.dropped(known.text, current.text, content.text)


def _add_places(facts: Facts, session: Session, target: Target) -> None:
    text = target.current.text
    if text is None:
        facts.is_text = False
        return
    from briefing.diffs import definitions
    from briefing.guard import places

    facts.places = places.of(target.edit, text)
    facts.functions = [(found.start, found.end) for found in definitions.of(target.path, text) if found.is_function]
    facts.is_hotspot = _is_hotspot(session, target.path)


def _is_hotspot(session: Session, path: str) -> bool:
    name = path.rpartition("/")[2]
    if name in _LOCKFILES or name.endswith(_LOCKFILE_ENDINGS):
        return True
    return any(patterns.matches(pattern, path) for pattern in session.settings.hotspots)
