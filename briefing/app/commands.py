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

RUNS_US = "briefing"
_CLOCK_LAG = 0.01  # file times come from a clock that ticks this coarsely
_SEPARATORS = dict.fromkeys(map(ord, "\"'`;|&<>()=,"), " ")


def call_id(event: Event) -> str:
    """Where the client gives no id, a checksum of the command pairs its two events."""
    return event.call or str(zlib.crc32(event.command.encode()))


def before(session: Session, event: Event) -> None:
    repo, me = session.repo, session.agent.id
    shell.before(session.db, me, repo)
    detail = RUNS_US if RUNS_US in event.command else ""
    call = Call(me, call_id(event), "shell", repo.root, session.now - _CLOCK_LAG, None, detail, shell.reflog_size(repo))
    calls.begin(session.db, call)


def after(session: Session, event: Event) -> None:
    db, me, output = session.db, session.agent.id, event.output or ""
    if call := calls.finish(db, me, call_id(event)):
        if call.worktree != session.repo.root:  # the command moved to another worktree
            call.reflog = shell.reflog_size(session.repo)
        _record(session, shell.writes(db, call, session.repo, "git" in words(event.command)))
    if RUNS_US in output:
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
    from briefing.app import guarding, recording

    db, repo, me = session.db, session.repo, session.agent.id
    arrivals = {write.new.digest: write.path for write in writes if not write.old.digest}
    disturbed = []
    for write in writes:
        path, old, new = write.path, write.old, write.new
        moved_to = "" if new.digest else arrivals.get(old.digest, "")
        with db:
            if any(change.new == new.digest for change in changes.to_file(db, repo, path, limit=1)):
                continue  # a peer's own hook has just recorded it
            if write.cause == "command":
                view = views.get(db, me, repo, path, new) or views.first(db, me, repo, path, old, write.committed)
                recording.landed(session, repo, path, old, new, "shell", view, moved_to=moved_to)
            elif write.cause == "unknown":
                agents.touch(db, agents.Agent(agents.NOBODY))
                changes.record(db, agents.NOBODY, repo, path, old, new, "shell", moved_to)
        claim = guarding.claim_against(session, path)
        busy = [
            item.agent for item in work.on_file(db, path, session.peer_horizon) if item.agent not in (me, agents.NOBODY)
        ]
        peers = (
            [agents.get(db, claim.agent)]
            if claim
            else [a for id in busy if (a := agents.get(db, id)).is_active(session.now)]
        )
        if (
            peers
            and write.cause != "unknown"
            and session.first_time(f"disturbed:{peers[0].id}:{path}:{claim and claim.id}")
        ):
            disturbed.append(f"{one_line(path)}, which {peers[0].label} {'has claimed' if claim else 'is working on'}")
    if disturbed and session.settings.guard != "off":
        session.tell(
            f"Your command changed {some(disturbed, 5)}. Check with `briefing log PATH --diff` that their work "
            "is intact, and put back anything that you undid."
        )
