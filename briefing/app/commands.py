"""Around a shell command: record what it changed and what it showed."""

from __future__ import annotations

import os
import zlib

from briefing.app.session import Session
from briefing.events import Event
from briefing.peers import agents, calls, changes, shell, views, work
from briefing.peers.calls import Call
from briefing.repo import Repo
from briefing.text import one_line, some, words

_CHECKS_OUT = words("checkout switch restore reset stash merge pull rebase cherry revert am")
_ACTS = words("claim release note diff")  # the commands of ours that need to know their caller
_CLOCK_LAG = 0.01  # file times come from a clock that ticks this coarsely
_SEPARATORS = dict.fromkeys(map(ord, "\"'`;|&<>()=,"), " ")


def call_id(event: Event) -> str:
    """Where the client gives no id, a checksum of the command pairs its two events."""
    return event.call or str(zlib.crc32(event.command.encode()))


def before(session: Session, event: Event) -> None:
    repo, me = session.repo, session.agent.id
    shell.before(session.db, me, repo)
    said = event.command.translate(_SEPARATORS).split()
    runs_us = any(os.path.basename(word) in ("briefing", "briefing.exe") for word in said) and _ACTS.intersection(said)
    detail = calls.RUNS_US if runs_us else ""
    call = Call(me, call_id(event), "shell", repo.root, session.now - _CLOCK_LAG, None, detail, shell.reflog_size(repo))
    calls.begin(session.db, call)


def after(session: Session, event: Event) -> None:
    db, me, output = session.db, session.agent.id, event.output or ""
    if call := calls.finish(db, me, call_id(event)):
        if call.worktree != session.repo.root:  # the command moved to another worktree
            call.reflog = shell.reflog_size(session.repo)
        said = words(event.command)
        _record(session, shell.writes(db, call, session.repo, "git" in said and not _CHECKS_OUT.isdisjoint(said)))
    if "briefing" in output:
        from briefing.app import identity

        identity.bind(session, output)
    if output.strip():
        for repo, path in _named_files(session, event.command):
            # A command's output says nothing of a file that has no text to compare it with.
            if views.record_read(db, me, repo, path, output, only_text=True):
                session.touched.append((repo, path))


def _named_files(session: Session, command: str) -> list[tuple[Repo, str]]:
    """Any word of a command may name a file that it printed. The output decides whether it did."""
    command = command[:4000]
    quoted = command.split('"')[1::2] + command.split("'")[1::2]
    names = list(dict.fromkeys(command.replace("\\ ", "\0").translate(_SEPARATORS).split() + quoted))[:100]
    names = [name.replace("\0", " ") for name in names]
    folders = ["", *(name for name in names if os.path.isdir(os.path.join(session.cwd, name)))][:4]
    paths = [os.path.join(folder, name) for folder in folders for name in names]
    if any("*" in name for name in names):
        from glob import glob

        paths += [path for name in names if "*" in name for path in glob(name, root_dir=session.cwd)[:30]]
    places = (session.locate(path) for path in paths if os.path.isfile(os.path.join(session.cwd, path)))
    return list({(place[0].root, place[1]): place for place in places if place}.values())[:30]


def _record(session: Session, writes: list[shell.Write]) -> None:
    if not writes:
        return
    from briefing.app import recording

    db, repo, me = session.db, session.repo, session.agent.id
    arrivals = {write.new.digest: write.path for write in writes if not write.old.digest}
    moves = {w.path: arrivals[w.old.digest] for w in writes if not w.new.digest and w.old.digest in arrivals}
    disturbed = []
    for write in writes:
        path, old, new, moved_to = write.path, write.old, write.new, moves.get(write.path, "")
        with db:
            if any(change.new == new.digest for change in changes.to_file(db, repo, path, limit=1)):
                continue  # a peer's own hook has just recorded it
            if write.cause == "command":
                recording.credit(session, landing := recording.Landing(repo, path, old, new, "shell", moved_to))
                if path not in moves.values():
                    view = views.get(db, me, repo, path, new) or views.first(db, me, repo, path, old, write.committed)
                    recording.follow(session, landing, view)
            elif write.cause == "unknown":
                agents.touch(db, agents.Agent(agents.NOBODY))
                changes.record(db, agents.NOBODY, repo, path, old, new, "shell", moved_to)
        disturbed += _disturbed(session, write)
    if disturbed and session.settings.guard != "off":
        verb = "may have changed" if any(write.cause == "unknown" for write in writes) else "changed"
        session.tell(
            f"Your command {verb} {some(disturbed, 5)}. Check with `briefing log PATH --diff` that their work "
            "is intact, and put back anything that you undid."
        )


def _disturbed(session: Session, write: shell.Write) -> list[str]:
    """Names a peer that has a stake in a file which the command changed, once."""
    from briefing.app import guarding

    db, me, path = session.db, session.agent, write.path
    claim = guarding.claim_against(session, path) if write.cause != "git" else None
    theirs = work.on_file(db, path, session.peer_horizon) if write.cause != "unknown" else []
    if write.cause == "git":  # bringing work in disturbs nobody, but throwing it away does
        here = [item for item in theirs if item.worktree == session.repo.root]
        theirs = [item for item in here if work.whereabouts(db, item, session.repo, write.new) == "reverted"]
    for peer in (agents.get(db, id) for id in ([claim.agent] if claim else [item.agent for item in theirs])):
        is_stranger = peer.id not in (me.id, me.parent, agents.NOBODY) and peer.parent != me.id
        if (claim or (is_stranger and peer.is_active(session.now))) and session.first_time(
            f"disturbed:{peer.id}:{path}:{claim and claim.id}"
        ):
            return [f"{one_line(path)}, which {peer.label} {'has claimed' if claim else 'is working on'}"]
    return []
