"""Every call to git."""

from __future__ import annotations

import os
import subprocess

from briefing import disk
from briefing.errors import BriefingError
from briefing.repo import Repo

# Set when we run inside one of git's own hooks, where they describe some other repository or index.
_MISLEADING = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
_LINK, _SUBMODULE = "120000", "160000"


class GitError(BriefingError):
    pass


def run(repo: Repo, *args: str, stdin: bytes = b"", timeout: float = 30, ok: tuple[int, ...] = (0,)) -> bytes:
    env = {name: value for name, value in os.environ.items() if name not in _MISLEADING}
    try:
        done = subprocess.run(
            ["git", "--no-optional-locks", *args],
            cwd=repo.root,
            env=env,
            input=stdin,
            capture_output=True,
            timeout=timeout,
        )
    except subprocess.TimeoutExpired:
        raise GitError(f"git {args[0]} took more than {timeout:g} s.") from None
    except OSError as error:
        raise GitError(f"git could not be started ({error.strerror}). Put it on PATH.") from None
    if done.returncode not in ok:
        raise GitError(f"git {args[0]} failed: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout


def line(repo: Repo, *args: str) -> str:
    """The answer to a question that git answers with exit 1 when there is none."""
    return os.fsdecode(run(repo, *args, ok=(0, 1))).strip()


def _split(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


def commit(repo: Repo, ref: str) -> str:
    return line(repo, "rev-parse", "--verify", "--quiet", "--end-of-options", ref + "^{commit}")


def index(repo: Repo) -> dict[str, str]:
    """Each checked-out path, with its blob id. A link has none."""
    entries = (entry.partition("\t") for entry in _split(run(repo, "ls-files", "--stage", "-t", "-z")))
    return {
        path: "" if head[2:8] == _LINK else head[9:-2]
        for head, _, path in entries
        if head[0] != "S" and head[2:8] != _SUBMODULE
    }


def tree(repo: Repo, revision: str) -> tuple[dict[str, str], dict[str, str]]:
    """The files of a commit, and its links, each with its blob id."""
    found: tuple[dict[str, str], dict[str, str]] = ({}, {})
    for entry in _split(run(repo, "ls-tree", "-r", "-z", "--full-tree", revision)):
        head, _, path = entry.partition("\t")
        mode, _, blob = head.split()
        if mode != _SUBMODULE:
            found[mode == _LINK][path] = blob
    return found


def blobs(repo: Repo, names: list[str], limit: int = disk.MAX_BYTES) -> dict[str, bytes | int]:
    """The content of each named blob that exists, or only its size if that is past `limit`."""
    names = [name for name in dict.fromkeys(names) if "\n" not in name]
    if not names:
        return {}
    heads = run(repo, "cat-file", "--batch-check", stdin=os.fsencode("\n".join(names) + "\n")).splitlines()
    found: dict[str, bytes | int] = {}
    wanted: list[tuple[str, bytes, int]] = []
    for name, head in zip(names, heads, strict=True):
        if head.split()[-2] == b"blob":
            found[name] = size = int(head.split()[-1])
            if size <= limit:
                wanted.append((name, head, size))
    request = b"".join(head.split()[0] + b"\n" for _, head, _ in wanted)
    output, at = run(repo, "cat-file", "--batch", stdin=request) if wanted else b"", 0
    for name, head, size in wanted:
        at += len(head) + 1
        found[name] = output[at : at + size]
        at += size + 1
    return found


def dirty(repo: Repo, timeout: float) -> dict[str, str]:
    """Paths that differ from HEAD, untracked ones included, each with its two-letter status."""
    flags = ("--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=all")
    return {e[3:]: e[:2] for e in _split(run(repo, "status", *flags, timeout=timeout)) if e[-1] != "/"}


def changed_between(repo: Repo, old: str, new: str) -> list[str]:
    return _split(run(repo, "diff-tree", "-r", "-z", "--name-only", "--no-renames", old, new))


def ignored(repo: Repo, paths: list[str]) -> set[str]:
    request = os.fsencode("".join(f"./{path}\0" for path in paths))
    output = run(repo, "check-ignore", "-z", "--stdin", stdin=request, timeout=5, ok=(0, 1))
    return {path.removeprefix("./") for path in _split(output)}


def config(repo: Repo) -> list[tuple[str, str, str]]:
    """Each setting as (file, key, value), the strongest last."""
    parts = _split(run(repo, "config", "--list", "--show-origin", "-z"))
    return [
        (origin.removeprefix("file:"), *entry.partition("\n")[::2])
        for origin, entry in zip(parts[::2], parts[1::2], strict=True)
    ]


def renamed_to(repo: Repo, path: str) -> str:
    """The new name of a file, if the index or the last commit that touched it renamed it."""
    if not commit(repo, "HEAD"):
        return ""
    flags = ("-M", "--diff-filter=R", "--name-status", "-z")
    parts = _split(run(repo, "diff-index", "--cached", *flags, "HEAD", timeout=1))
    if last := run(repo, "rev-list", "-1", "HEAD", "--", f":(literal){path}", timeout=1).decode().strip():
        parts += _split(run(repo, "diff-tree", "-r", "--no-commit-id", *flags, last, timeout=1))
    return next((new for old, new in zip(parts[1::3], parts[2::3], strict=True) if old == path), "")
