"""The text of each file as each agent knows it."""

from __future__ import annotations

from briefing.db import Database
from briefing.peers import hunks, versions
from briefing.peers.versions import Version
from briefing.repo import Repo
from briefing.value import Value


class View(Value):
    seen: Version  # with the diffs that were delivered to the agent
    studied: Version  # without them: an overwrite may have been composed before they arrived
    since: int  # the last change in the ledger when the agent knew the whole file


def last_seq(db: Database) -> int:
    return int(db.value("SELECT max(seq) FROM changes") or 0)


def get(db: Database, agent: str, repo: Repo, path: str, current: Version) -> View | None:
    sql = "SELECT seen, studied, since FROM views WHERE agent = ? AND worktree = ? AND path = ?"
    for *digests, since in db.rows(sql, agent, repo.root, path):
        seen, studied = (current if d == current.digest else versions.load(db, d) for d in digests)
        return View(seen, studied, since)
    return None


def save(db: Database, agent: str, repo: Repo, path: str, view: View, current: Version, read: bool = False) -> None:
    with db:
        row: dict[str, object] = {"agent": agent, "worktree": repo.root, "path": path}
        row |= {"seen": versions.keep(db, view.seen), "studied": versions.keep(db, view.studied)}
        row["since"] = last_seq(db) if view.studied.digest == current.digest else view.since
        db.put("views", "agent, worktree, path", row | ({"read_at": db.now()} if read else {}))


def first(db: Database, agent: str, repo: Repo, path: str, current: Version, committed: Version | None = None) -> View:
    """The view of an agent that has not read a file: it can have missed nothing but what is uncommitted."""
    if not current.digest:
        base = current
    elif repo.git_dir:
        base = versions.veiled(committed or versions.committed(repo, [path])[path], current.text is None)
        base = current if base.digest == "huge" else base
    else:
        sql = "SELECT old FROM work WHERE path = ? AND worktree = ? AND agent != ? ORDER BY seq LIMIT 1"
        digest = db.value(sql, path, repo.root, agent)
        base = current if digest is None else versions.load(db, digest)
    return View(current, base, 0)


def after_edit(view: View, old: Version, new: Version, is_blind: bool) -> View:
    seen, studied = (versions.carry(known, old, new, is_blind) for known in (view.seen, view.studied))
    return View(seen, studied, view.since)


def _shown(text: str, output: str) -> set[int] | None:
    """The lines of a file that some output shows, or None for all of them."""
    if "\\x" in text:  # perhaps bytes that are not UTF-8, which each client prints in its own way
        import re

        text, output = (re.sub(r"\\x[89a-f][0-9a-f]|[^\x00-\x7f]", "", side) for side in (text, output))
    if text.strip() in output.replace("\r\n", "\n"):
        return None
    known = hunks.shown(text, output)
    return None if len(known) == len(hunks.split(text)) else known


def record_read(db: Database, agent: str, repo: Repo, path: str, output: str | None, only_text: bool = False) -> bool:
    """Patch a view with the lines that `output` shows. Returns whether it shows any."""
    raw = versions.on_disk(repo.path(path))
    known = None if output is None or raw.text is None else _shown(raw.text, output)
    if known == set() or (only_text and not raw.text):
        return False
    current = versions.veiled(raw, versions.is_private(db, repo, path))
    view = View(current, current, 0)
    if known is not None and current.text is not None:
        view = get(db, agent, repo, path, current) or first(db, agent, repo, path, current)
        seen, studied = (
            current if old.text is None else versions.of_text(hunks.adopt(old.text, current.text, known))
            for old in (view.seen, view.studied)
        )
        view = View(seen, studied, view.since)
    save(db, agent, repo, path, view, current, read=True)
    return True
