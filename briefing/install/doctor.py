"""`briefing doctor`: runs each wired command for real, and looks over the store and the records."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from briefing import clients, config, faults, gitconfig
from briefing.decisions import cache
from briefing.install import entries, places, wire
from briefing.peers import store
from briefing.repo import Repo
from briefing.text import count, one_line, some

Check = tuple[str, str]  # "ok", "note" or "FAIL", and what was found
_PROBE = "Answer the probe"


def examine(repo: Repo) -> Iterator[Check]:
    yield from _hooks(repo)
    for part in (_records, _store, _team):
        try:
            yield from part(repo)
        except Exception as error:
            yield "FAIL", f"{part.__name__[1:]}: {faults.describe(error)}"
    recent = faults.recent(repo)
    yield from (("note", f"hook fault: {line}") for line in recent[-5:])
    if not recent:
        yield "ok", "hook faults: none"


def _hooks(repo: Repo) -> Iterator[Check]:
    any_wired = False
    for name in clients.NAMES:
        wiring = clients.get(name).WIRING
        ours = [hook for hook in wire.wired(repo, name) if entries.is_ours(hook[2])]
        any_wired |= bool(ours)
        if not ours and name in places.present(repo):
            yield "note", f"{wiring.title}: not wired. Run `briefing install --client {name}`."
        for path in dict.fromkeys(path for path, _, _ in ours):
            commands = {event: command for file, event, command in ours if file == path}
            missing = [event for event in wiring.events if event not in commands]
            start = next(iter(wiring.events))
            problem = f"no hook for {some(missing, 3)}" if missing else _probe(repo, name, start, commands[start])
            advice = (
                f"{problem}. Run `briefing install --client {name}` again." if problem else "the hook runs and briefs"
            )
            yield "FAIL" if problem else "ok", f"{wiring.title} ({path}): {advice}"
        yield from (("note", f"{wiring.title}: {line}") for line in wire.doubled(repo, name) if ours)
    if not any_wired:
        yield "FAIL", "No client is wired. Run `briefing install`."


def _probe(repo: Repo, client: str, event: str, command: str) -> str:
    """Start a session in a scratch project, so that the real store gains no session that never was."""
    if not entries.is_exactly_ours(command):
        return "its command has been edited, so it was not run"  # the file may have come with the repository
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "DECISIONS.md").write_text(f"## ADR-1: {_PROBE}\n\nStatus: accepted\n")
        payload = {"session_id": "doctor", "cwd": scratch, "transcript_path": "", "hook_event_name": event}
        environment = os.environ | {"XDG_STATE_HOME": scratch, "LOCALAPPDATA": scratch}
        try:
            done = subprocess.run(
                [shutil.which("sh") or "sh", "-c", command],
                input=json.dumps(payload).encode(),
                capture_output=True,
                cwd=repo.root,
                env=environment,
                timeout=30,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            return f"the command could not be run ({error})"
    said = one_line((done.stderr or done.stdout).decode(errors="replace"))
    return "" if _PROBE.encode() in done.stdout else f"the command gave no briefing ({said or 'no output'})"


def _records(repo: Repo) -> Iterator[Check]:
    catalog = cache.load(repo, config.load(repo).checked())
    if not catalog.decisions:
        yield "note", "records: none found. Add some to docs/adr, or set adr_dirs in .briefing.toml."
    else:
        in_force = sum(decision.in_force for decision in catalog.decisions)
        yield (
            "ok",
            f"records: {len(catalog.decisions)} in {some([s or '.' for s in catalog.sources], 3)}, {in_force} in force",
        )
    if catalog.findings:
        yield "note", f"records: {count(len(catalog.findings), 'finding')}. `briefing check` lists them."


def _store(repo: Repo) -> Iterator[Check]:
    path = store.path(repo)
    with store.opened(repo, read_only=True) as db:
        verdict = db.value("PRAGMA quick_check")
        sizes = [count(db.value(f"SELECT count(*) FROM {table}s"), table) for table in ("agent", "change")]
    if verdict != "ok":
        yield "FAIL", f"store: {path} is damaged ({verdict}). Move it away, and hooks start a new one."
    elif not os.access(
        next(p for p in (path, repo.state, os.path.dirname(repo.state), ".") if os.path.exists(p)), os.W_OK
    ):
        yield "FAIL", f"store: {path} cannot be written from here, so nothing is recorded or guarded."
    else:
        yield "ok", f"store: {', '.join(sizes)} in {path}"
    yield from (
        ("note", f"store: a corrupt one was set aside as {aside}") for aside in Path(repo.state).glob("corrupt-*.db")
    )


def _team(repo: Repo) -> Iterator[Check]:
    if gitconfig.has_team_store(repo):
        from briefing.team import project, sync

        sync.now(repo)
        yield "ok", f"team: in step with the server, as project {project.name(repo)}"
