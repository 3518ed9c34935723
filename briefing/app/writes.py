"""Checking a claimed file, and replacing it only if it is as it was claimed."""

import os

from briefing import disk
from briefing.app import guarding, recording
from briefing.app.coordination import Rejected
from briefing.app.session import Session
from briefing.compose import guard as messages
from briefing.peers import agents, calls, claims, unseen, versions, views
from briefing.repo import Repo
from briefing.text import one_line

# Writing these would let a tool call grant itself permissions, or run code through a hook.
_CLIENT_FOLDERS = {".claude", ".codex", ".cursor", ".gemini", ".copilot"}
_CLIENT_PATHS = (".github/hooks/", ".github/copilot/", ".github/mcp.json", ".vscode/mcp.json")
_CLIENT_FILES = (".mcp.json", ".claude.json", ".briefing.toml")

Outcome = tuple[str, str]  # a status, and what to tell the caller


def file_of(session: Session, path: str) -> tuple[Repo, str]:
    if place := session.locate(path):
        return place
    raise Rejected(f"{one_line(path)} is not a file inside the repository. Name single files, not folders.")


def verify(session: Session, path: str) -> Outcome:
    repo, key = file_of(session, path)
    covering = [claim for claim in claims.active(session.db) if claim.covers(key)]
    if not covering:
        return "NO_LOCK", f"Nobody holds {one_line(key)}. Claim it with propose_file_access."
    claim = min(covering, key=lambda claim: (claim.digest is None, not session.agent.owns(claim.agent)))
    if claim.digest is None or claim.pattern != key:
        return "UNKNOWN", messages.held(claim, agents.get(session.db, claim.agent), session.now) + " No hash was taken."
    return _compare(session, repo, key, claim.digest)


def _compare(session: Session, repo: Repo, key: str, digest: str) -> Outcome:
    db = session.db
    private = versions.is_private(db, repo, key)
    current, claimed = (
        versions.veiled(v, private) for v in (versions.on_disk(repo.path(key)), versions.load(db, digest))
    )
    if current.digest == digest:
        return "CLEAN", f"{one_line(key)} is unchanged since it was claimed."
    difference = unseen.here(db, session.agent.id, repo, key, claimed, current, 0)
    verb = "was deleted" if not current.digest else "changed" if digest else "was created"
    author = f" ({messages.who(difference, session.now)})" if difference else ""
    sent = messages.sendable(difference) if difference else ""
    return (
        "CONFLICT",
        f"{one_line(key)} {verb} since it was claimed or read{author}. Read it, then claim it again.\n{sent}".rstrip(),
    )


def write(session: Session, path: str, content: str) -> Outcome:
    repo, key = file_of(session, path)
    spelt = os.path.relpath(os.path.join(session.cwd, path), repo.root).replace(os.sep, "/")
    for name in {key.lower(), spelt.lower()}:
        if (
            _CLIENT_FOLDERS & set(name.split("/"))
            or any(f"/{p}" in f"/{name}" for p in _CLIENT_PATHS)
            or name.endswith(_CLIENT_FILES)
        ):
            raise Rejected(
                f"{one_line(key)} holds settings of an agent client or of briefing, which this tool never writes."
            )
    data, db, me, full = content.encode(), session.db, session.agent, repo.path(key)
    if len(data) > disk.MAX_BYTES or (os.path.exists(full) and not os.path.isfile(full)):
        raise Rejected(f"{one_line(key)} is not a regular file, or the content is larger than 5 MB.")
    private = versions.is_private(db, repo, key)
    with db:  # every hook's check waits for this transaction
        if other := guarding.claim_against(session, key):
            return ("DENIED", f"{messages.held(other, agents.get(db, other.agent), session.now)} {messages.INSTEAD}")
        if holder := calls.reserved_by(db, me.id, repo, key):
            return "DENIED", "".join(messages.reserved(key, agents.get(db, holder)))
        own = [claim for claim in claims.active(db) if claim.covers(key)]
        if not own:
            return "NO_LOCK", f"You hold no claim on {one_line(key)}. Call propose_file_access first."
        old = versions.veiled(versions.on_disk(full), private)
        expected = next((c.digest for c in own if c.pattern == key and c.digest is not None), None)
        view = views.get(db, me.id, repo, key, old)
        if expected is None:  # under a pattern, what the agent knows of the file stands in for the hash
            expected = (view or views.first(db, me.id, repo, key, old)).studied.digest
        elif view and me.client != agents.NAMED and expected == old.digest:  # it may have read before it claimed
            expected = view.studied.digest
        if expected != old.digest:
            return _compare(session, repo, key, expected)
        os.makedirs(os.path.dirname(full), exist_ok=True)
        disk.write(full, data)
        if (new := versions.veiled(versions.of_bytes(data), private)).digest != old.digest:
            recording.credit(session, recording.Landing(repo, key, old, new, "mcp"))
        views.save(db, me.id, repo, key, views.View(new, new, 0), new)
    return "WRITTEN", f"{one_line(key)} is written."
