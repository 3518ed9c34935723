"""Before an edit: gather the facts, ask the guard, and reserve the file or refuse."""

from __future__ import annotations

from briefing import patterns
from briefing.app.session import Session
from briefing.events import Edit
from briefing.peers import agents, calls, claims, versions, views, work
from briefing.peers.versions import Version
from briefing.repo import Repo

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_LOCKFILES = ("package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "go.sum", "packages.lock.json")


def before_edit(session: Session, edits: Sequence[Edit]) -> str:
    """The refusal, if any. All files of a call are checked and reserved in one transaction."""
    db, me, mode = session.db, session.agent.id, session.settings.guard
    located = [(edit, *place) for edit in edits if (place := session.locate(edit.path))]
    private = [versions.is_private(db, repo, path) for _, repo, path in located]  # may start git
    refusals: list[str] = []
    with db:
        current = [
            versions.veiled(versions.on_disk(r.path(p)), hide) for (_, r, p), hide in zip(located, private, strict=True)
        ]
        for (edit, repo, path), version in zip(located, current, strict=True):
            if mode != "off" and _is_contested(session, edit, repo, path, version):
                from briefing.app import contest

                refusals += contest.settle(session, edit, repo, path, version, len("".join(refusals).encode()))
        if not refusals:
            for (_, repo, path), version in zip(located, current, strict=True):
                calls.reserve(db, me, repo, path, versions.keep(db, version), views.last_seq(db))
    return "\n\n".join(refusals)


def _is_contested(session: Session, edit: Edit, repo: Repo, path: str, current: Version) -> bool:
    """False for the usual edit, about which the guard would have no facts at all."""
    db, agent = session.db, session.agent
    view = views.get(db, agent.id, repo, path, current)
    if view:
        is_unseen = {view.seen.digest, view.studied.digest} != {current.digest}
    else:
        is_unseen = edit.is_whole and bool(current.digest)
    return bool(
        is_unseen
        or claim_against(session, path)
        or calls.reserved_by(db, agent.id, repo, path, everywhere=session.settings.guard == "strict")
        or work_elsewhere(session, repo, path)
    )


def claim_against(session: Session, path: str) -> claims.Claim | None:
    """The oldest claim on a file decides, so that two holders can never block each other."""
    claim = next((claim for claim in claims.active(session.db) if claim.covers(path)), None)
    return None if claim and session.agent.owns(claim.agent) else claim


def work_elsewhere(session: Session, repo: Repo, path: str) -> list[work.Work]:
    recent = work.on_file(session.db, path, min(session.peer_horizon, session.now - agents.SILENCE))
    found = [
        item for item in recent if item.worktree != repo.root and item.agent not in (session.agent.id, agents.NOBODY)
    ]
    return [] if found and versions.is_private(session.db, repo, path) else found  # each checkout has its own .env


def is_hotspot(session: Session, path: str) -> bool:
    name = path.rpartition("/")[2]
    is_lockfile = name in _LOCKFILES or name.endswith((".lock", ".lockb", ".lockfile", ".lock.hcl"))
    return is_lockfile or any(patterns.matches(pattern, path) for pattern in session.settings.hotspots)
