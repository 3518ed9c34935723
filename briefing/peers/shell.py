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


def _current(db: Database, repo: Repo, path: str, status: str = "") -> Version:
    """What git lists is not ignored, except a file that has just left the index."""
    if status == "D ":
        db.run("UPDATE files SET rules = NULL WHERE worktree = ? AND path = ?", repo.root, path)
    private = versions.is_secret(path) if status not in ("", "D ") else versions.is_private(db, repo, path)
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
            changes.settle(db, repo, path, _current(db, repo, path), stamp)


def writes(db: Database, call: Call, repo: Repo, may_check_out: bool) -> list[Write]:
    """`may_check_out` says that the command may have had git write files without moving HEAD."""
    listed, base, moved_head = _listed(repo, call)
    known = _known(db, repo)
    others = calls.commands_of_others(db, call.agent, repo, call.started)
    # Git writes its index after the files that it checks out, so what is newer than the index is not git's doing.
    git_until = _changed_at(repo, repo.index) if repo.git_dir and (moved_head or may_check_out) else 0
    found: list[tuple[str, Version | None, Version, str]] = []
    spare = MOST_FILES  # for files that were dirty already, which only need a baseline
    for path in {**known, **listed}:
        stamp = disk.settled_stamp(repo.path(path))
        if (repr(stamp) == known.get(path) and stamp != disk.IN_DOUBT) or len(found) >= MOST_FILES:
            continue
        when = _changed_at(repo, path)
        rivals = [other for other in others if other.covers(when)]
        is_ours = when >= call.started
        if not is_ours and (spare <= 0 or any(not rival.ended for rival in rivals)):
            continue
        if repo.key(path) != path or not path.isprintable() or calls.reserved_by(db, call.agent, repo, path):
            continue
        old, new = changes.settled(db, repo, path), _current(db, repo, path, listed.get(path, ""))
        if not is_ours or (old and old.digest == new.digest):
            changes.settle(db, repo, path, new, stamp)
            spare -= 1
        elif when <= git_until or (git_until and path not in listed):
            found.append((path, old, new, "git"))
        else:
            found.append((path, None if moved_head else old, new, "unknown" if rivals else "command"))
    committed = versions.committed(repo, [path for path, *_ in found], base) if found and repo.git_dir else {}
    result = []
    for path, old, new, cause in found:
        old = versions.veiled(old or committed.get(path) or new, new.text is None or versions.is_secret(path))
        if old.digest != new.digest:
            result.append(Write(path, old, new, committed.get(path), cause))
        changes.settle(db, repo, path, new)
    return result


def _listed(repo: Repo, call: Call) -> tuple[dict[str, str], str, bool]:
    """The paths that differ from where HEAD was, that commit, and whether HEAD moved other than by committing."""
    if not repo.git_dir:
        return {}, "", False
    from briefing import git

    moves: list[bytes] = []
    if reflog_size(repo) > call.reflog:
        with open(os.path.join(repo.git_dir, "logs", "HEAD"), "rb") as file:
            file.seek(call.reflog)
            moves = [line for line in file if line.split()[0] != line.split()[1]]
    moved_head = not all(line.partition(b"\t")[2].startswith(b"commit") for line in moves)
    base = moves[0].split()[0].decode() if moves and not moved_head else "HEAD"
    try:
        in_commits = git.changed_between(repo, base, "HEAD") if base != "HEAD" and base.strip("0") else []
        return dict.fromkeys(in_commits, "") | git.dirty(repo, STATUS_SECONDS), base, moved_head
    except git.GitError:
        return {}, base, moved_head  # past the deadline, the files that agents have touched are still compared
