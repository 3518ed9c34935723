"""What git makes of a file, asked of whichever repository holds it once every link is followed."""

import os
import re
from pathlib import Path

from briefing.base import disk
from briefing.git import commands as git
from briefing.git import files as gitfiles
from briefing.git import repo as repos
from briefing.git.repo import Repo

_MARK = "# added by briefing install"


def _holder(path: str) -> tuple[Repo, str] | None:
    real = os.path.realpath(path)
    repo = repos.find(real)
    key = repo.key(real)
    if not repo.git_dir or not key:
        return None
    return repo, key


def is_tracked(path: str) -> bool:
    if not (held := _holder(path)):
        return False
    repo, key = held
    return bool(git.run(repo, "ls-files", "--", *git.literal(key)))


def can_be_committed(path: str) -> bool:
    """Whether `git add -A` would take the file. Git calls no tracked file ignored."""
    if not (held := _holder(path)):
        return False
    repo, key = held
    return is_tracked(path) or not gitfiles.standing(repo, [key]).ignored


def committed(path: str) -> bytes | None:
    if not (held := _holder(path)):
        return None
    repo, key = held
    blob = git.blobs(repo, [f"HEAD:{key}"]).get(f"HEAD:{key}")
    if isinstance(blob, bytes):
        return blob
    return None


def _checkouts(repo: Repo) -> list[str]:
    lines = os.fsdecode(git.run(repo, "worktree", "list", "--porcelain")).splitlines()
    return [line.removeprefix("worktree ") for line in lines if line.startswith("worktree ")]


def twins(path: str) -> list[str]:
    """The same file in the other worktrees, which one exclude line covers too."""
    if not (held := _holder(path)):
        return []
    repo, key = held
    return [os.path.join(root, key) for root in _checkouts(repo) if root != repo.root]


def exclude(path: str) -> None:
    """Keep a file out of commits through .git/info/exclude."""
    if not (held := _holder(path)):
        return
    file, old, block = _exclusion(*held)
    if block in old:
        return
    if old and not old.endswith(b"\n"):
        old += b"\n"
    os.makedirs(os.path.dirname(file), exist_ok=True)
    disk.write(file, old + block)


def include(path: str) -> None:
    """Take our exclude line for a file out again, and the one that release 0.1.0 wrote without following links."""
    if held := _holder(path):
        _remove_exclusion(*held)
    for folder in Path(path).parents:
        if (folder / ".git").exists() and (repo := repos.find(str(folder))).git_dir:
            _remove_exclusion(repo, Path(path).relative_to(folder).as_posix())
            break


def _remove_exclusion(repo: Repo, key: str) -> None:
    file, old, block = _exclusion(repo, key)
    new = old.replace(block, b"").replace(block.replace(b"\n", b"\r\n"), b"")
    if new != old:
        disk.write(file, new)


def _exclusion(repo: Repo, key: str) -> tuple[str, bytes, bytes]:
    """The exclude file, what it holds, and our lines for a key."""
    file = os.path.join(repo.common_dir, "info", "exclude")
    pattern = re.sub(r"[\\*?\[]| $", r"\\\g<0>", key).replace("\n", "?")
    old = b""
    if os.path.exists(file):
        old = disk.read(file)
    return file, old, os.fsencode(f"{_MARK}\n/{pattern}\n")
