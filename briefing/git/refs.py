"""Reads refs from git's files. Only a reftable needs git itself."""

from __future__ import annotations

import os

from briefing.base import disk
from briefing.git.repo import Repo

_MOST_STEPS = 5  # through symbolic refs, as in git


def is_reftable(repo: Repo) -> bool:
    return os.path.isdir(os.path.join(repo.common_dir, "reftable"))


def pointed_to(repo: Repo, ref: str) -> str:
    """The ref that a symbolic one names, or nothing."""
    if is_reftable(repo):
        from briefing.git import commands as git

        return git.line(repo, "symbolic-ref", "--quiet", ref)
    return named_in(_file(repo, ref))


def named_in(file: str) -> str:
    """A symbolic ref is never packed. With core.preferSymlinkRefs it is a link."""
    try:
        return os.readlink(file)
    except OSError:
        line = disk.first_line(file)
    if not line.startswith("ref: "):
        return ""
    return line.removeprefix("ref: ")


def commits(repo: Repo, refs: list[str]) -> list[str]:
    """The commit of HEAD or of each full name of a branch, or nothing for one that has none."""
    if not is_reftable(repo):
        return [_commit_in_files(repo, ref) for ref in refs]
    from briefing.git import commands as git

    requests = git.ended([ref + "^{commit}" for ref in refs], "\n")
    answers = git.run(repo, "cat-file", "--batch-check=%(objectname)", stdin=requests).split(b"\n")[:-1]
    return [answer.decode() if answer.isalnum() else "" for answer in answers]


def _commit_in_files(repo: Repo, ref: str) -> str:
    for _ in range(_MOST_STEPS):
        target = named_in(_file(repo, ref))
        if not target:
            break
        ref = target
    loose = disk.first_line(_file(repo, ref))
    if loose.isalnum():
        return loose
    return _packed(repo, ref)  # read second, since git packs a ref before it removes the loose one


def _packed(repo: Repo, ref: str) -> str:
    try:
        with open(os.path.join(repo.common_dir, "packed-refs"), "rb") as file:
            listing = file.read()
    except OSError:
        return ""
    end = listing.find(b" %b\n" % os.fsencode(ref))
    if end < 0:
        return ""
    return listing[listing.rfind(b"\n", 0, end) + 1 : end].decode()


def _file(repo: Repo, ref: str) -> str:
    if ref == "HEAD":
        return os.path.join(repo.git_dir, ref)
    return os.path.join(repo.common_dir, ref)
