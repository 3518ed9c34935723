"""Finds what a shell command changed by comparing the tree around it, never by parsing the command."""

from __future__ import annotations

import os

from briefing import disk
from briefing.db import Database
from briefing.peers import calls, changes, versions
from briefing.peers.calls import Call
from briefing.peers.versions import Version
from briefing.repo import Repo
from briefing.value import Value

STATUS_SECONDS = 1.0
MOST_FILES = 500


class Write(Value):
    path: str
    old: Version
    new: Version
    committed: Version | None
    cause: str  # "command"; "unknown" if another agent's could have done it; "git" for a checkout or the like


def reflog_size(repo: Repo) -> int:
    return sum(disk.stamp(os.path.join(repo.git_dir, "logs", "HEAD"))[1:2]) if repo.git_dir else 0


def _known(db: Database, repo: Repo) -> dict[str, str | None]:
    sql = "SELECT path, stamp FROM files WHERE worktree = ? ORDER BY at DESC LIMIT ?"
    return dict(db.rows(sql, repo.root, 2 * MOST_FILES))


def _changed_at(repo: Repo, path: str) -> float:
    """When a file last changed. For a missing one, its folder tells."""
    full = repo.path(path)
    while not (stamp := disk.stamp(full)):
        full = os.path.dirname(full)
    return max(stamp[2] if os.name == "nt" else 0, stamp[3]) / 1e9


def _current(db: Database, repo: Repo, path: str, is_listed: bool) -> Version:
    private = versions.is_secret(path) if is_listed else versions.is_private(db, repo, path)
    return versions.veiled(versions.on_disk(repo.path(path)), private)


def before(db: Database, agent: str, repo: Repo) -> None:
    """Catch up on the known files, so that what changed earlier is not credited to the command."""
    others = [call for call in calls.commands_of_others(db, agent, repo, db.now()) if not call.ended]
    for path, old in _known(db, repo).items():
        stamp = disk.settled_stamp(repo.path(path))
        if (repr(stamp) == old and stamp != disk.IN_DOUBT) or repo.key(path) != path:
            continue
        is_theirs = any(call.covers(_changed_at(repo, path)) for call in others)
        if not is_theirs and not calls.reserved_by(db, agent, repo, path):
            changes.settle(db, repo, path, _current(db, repo, path, False), stamp)


def writes(db: Database, call: Call, repo: Repo, uses_git: bool) -> list[Write]:
    listed, base, moved_head = _listed(repo, call)
    known = _known(db, repo)
    others = calls.commands_of_others(db, call.agent, repo, call.started)
    found: list[tuple[str, Version | None, Version, str]] = []
    spare = MOST_FILES  # for files that were dirty already, which only need a baseline
    for path in {**known, **dict.fromkeys(sorted(listed))}:
        stamp = disk.settled_stamp(repo.path(path))
        if repr(stamp) == known.get(path) and stamp != disk.IN_DOUBT:
            continue
        when = _changed_at(repo, path)
        rivals = [other for other in others if other.covers(when)]
        is_ours = when >= call.started
        if not is_ours and (spare <= 0 or any(not rival.ended for rival in rivals)):
            continue
        if (
            len(found) >= MOST_FILES
            or repo.key(path) != path
            or not path.isprintable()
            or calls.reserved_by(db, call.agent, repo, path)
        ):
            continue
        old, new = changes.settled(db, repo, path), _current(db, repo, path, path in listed)
        if not is_ours or (old and old.digest == new.digest):
            changes.settle(db, repo, path, new, stamp)
            spare -= 1
        else:
            restored = uses_git and path not in listed and new.text is not None and bool(repo.git_dir)
            found.append((path, old, new, "git" if moved_head or restored else "unknown" if rivals else "command"))
    committed = versions.committed(repo, [path for path, *_ in found], base) if found and repo.git_dir else {}
    result = []
    for path, old, new, cause in found:
        old = versions.veiled(old or committed.get(path) or new, new.text is None or versions.is_secret(path))
        if old.digest != new.digest and not moved_head:
            result.append(Write(path, old, new, committed.get(path), cause))
        changes.settle(db, repo, path, new)
    return result


def _listed(repo: Repo, call: Call) -> tuple[set[str], str, bool]:
    """The paths that differ from where HEAD was, that commit, and whether HEAD moved other than by committing."""
    if not repo.git_dir:
        return set(), "", False
    from briefing import git

    moves: list[bytes] = []
    if reflog_size(repo) > call.reflog:
        with open(os.path.join(repo.git_dir, "logs", "HEAD"), "rb") as file:
            file.seek(call.reflog)
            moves = [line for line in file if line.split()[0] != line.split()[1]]
    moved_head = not all(line.partition(b"\t")[2].startswith(b"commit") for line in moves)
    base = moves[0].split()[0].decode() if moves and not moved_head else "HEAD"
    try:
        listed = set(git.dirty(repo, STATUS_SECONDS))
        if base != "HEAD" and base.strip("0"):
            listed.update(git.changed_between(repo, base, "HEAD"))
    except git.GitError:
        listed = set()  # past the deadline, the files that agents have touched are still compared
    return listed, base, moved_head
