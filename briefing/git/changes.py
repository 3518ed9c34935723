"""The text files that differ between a commit and another commit, the index or the working tree."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from briefing.base import disk
from briefing.git import commands as git
from briefing.git import files
from briefing.git.repo import Repo

_BATCH_BYTES = 20_000_000
_FILE_MODES = ("100644", "100755")
_DIFF = ("-r", "-z", "--raw", "--find-renames", "-l5000", "--ignore-submodules=all")
# A scratch index must write nothing into .git, and set off no program.
_QUIET = ("-c", "core.splitIndex=false", "-c", "core.fsmonitor=", "-c", f"core.hooksPath={os.devnull}")


class Uncommitted(Enum):
    INDEX = "index"
    WORK_TREE = "work tree"  # with the untracked files that are not ignored


INDEX = Uncommitted.INDEX
WORK_TREE = Uncommitted.WORK_TREE


class ChangedFile(NamedTuple):
    path: str
    old_path: str  # the same as `path`, unless the file was renamed
    old: str  # empty for an added file
    new: str  # empty for a deleted one


class _Pair(NamedTuple):
    """A row of a raw diff. A side that is no regular file has no blob."""

    path: str
    old_path: str
    old_blob: str
    new_blob: str
    is_on_disk: bool = False


def between(repo: Repo, base: str, head: str | Uncommitted) -> Iterator[ChangedFile]:
    """Leaves out links, binary files and those past the size limit. An empty `base` is the start of history."""
    pairs = list(_pairs(_raw_diff(repo, base or _empty(repo, "tree"), head)))
    if head is WORK_TREE:
        pairs = _from_disk(repo, pairs)
    for batch in _batches(repo, pairs):
        blobs = git.blobs(repo, _stored_blobs(batch))
        for pair in batch:
            try:
                old = _stored_text(blobs, pair.old_blob)
                new = _new_text(repo, blobs, pair)
            except disk.Unreadable:
                continue
            if old != new or pair.path != pair.old_path:
                yield ChangedFile(pair.path, pair.old_path, old, new)


def _raw_diff(repo: Repo, base: str, head: str | Uncommitted) -> list[str]:
    if head is INDEX:
        # `git commit -a` and `git commit PATH` give their hooks an index of their own.
        index = os.path.abspath(os.environ.get("GIT_INDEX_FILE") or repo.index)
        return _with_index(repo, index, "diff-index", "--cached", *_DIFF, base, "--")
    if isinstance(head, str):
        return git.fields(repo, "diff-tree", *_DIFF, base, head, "--")
    with tempfile.TemporaryDirectory() as folder:
        index = os.path.join(folder, "index")
        _index_with_untracked(repo, index)
        return _with_index(repo, index, "diff-index", *_DIFF, base, "--")


def _index_with_untracked(repo: Repo, index: str) -> None:
    """Git follows a rename only to a file in the index. Entries with no times make it read each from disk."""
    if os.path.exists(repo.index):
        shutil.copy2(repo.index, index)  # by the index's own time, git knows which entries it cannot trust
    empty = _empty(repo, "blob")
    untracked = git.fields(repo, "ls-files", "-z", "--others", "--exclude-standard")
    rows = [f"100644 {empty}\t{path}\0" for path in untracked if not path.endswith("/")]
    _with_index(repo, index, "update-index", "-z", "--index-info", stdin="".join(rows))


def _with_index(repo: Repo, index: str, *args: str, stdin: str = "") -> list[str]:
    variables = {"GIT_INDEX_FILE": index, "GIT_DIR": repo.git_dir, "GIT_COMMON_DIR": repo.common_dir}
    variables["GIT_WORK_TREE"] = repo.root
    output = git.run(repo, *_QUIET, *args, stdin=os.fsencode(stdin), variables=variables)
    return os.fsdecode(output).split("\0")[:-1]


def _empty(repo: Repo, kind: str) -> str:
    return git.line(repo, "hash-object", "-t", kind, "--stdin")


def _pairs(fields: list[str]) -> Iterator[_Pair]:
    rest = iter(fields)
    for row in rest:
        old_mode, new_mode, old_blob, new_blob, status = row.removeprefix(":").split()
        path = old_path = next(rest)
        if status.startswith("R"):
            path = next(rest)
        if old_mode not in _FILE_MODES:
            old_blob = ""
        if new_mode not in _FILE_MODES:
            new_blob = ""
        if status != "U":
            yield _Pair(path, old_path, old_blob, new_blob)


def _from_disk(repo: Repo, pairs: list[_Pair]) -> list[_Pair]:
    """Git has not stored what is on disk. A file that a sparse checkout leaves out keeps its blob."""
    present = {pair.path for pair in pairs if pair.new_blob and os.path.exists(repo.path(pair.path))}
    # Under a filter, such as LFS or git-crypt, the text on disk is not the text that git would store.
    filtered = files.filtered(repo, list(present))
    return [pair._replace(is_on_disk=pair.path in present) for pair in pairs if pair.path not in filtered]


def _stored_blobs(pairs: list[_Pair]) -> list[str]:
    old = [pair.old_blob for pair in pairs]
    new = [pair.new_blob for pair in pairs if not pair.is_on_disk]
    return [blob for blob in old + new if blob]


def _batches(repo: Repo, pairs: list[_Pair]) -> Iterator[list[_Pair]]:
    """Runs of files whose blobs fit in memory together."""
    found = git.blobs(repo, _stored_blobs(pairs), limit=0)
    sizes = {blob: size for blob, size in found.items() if isinstance(size, int)}
    batch = []
    total = 0
    for pair in pairs:
        batch.append(pair)
        total += sizes.get(pair.old_blob, 0) + sizes.get(pair.new_blob, 0)
        if total > _BATCH_BYTES:
            yield batch
            batch = []
            total = 0
    yield batch


def _new_text(repo: Repo, blobs: dict[str, bytes | int], pair: _Pair) -> str:
    if pair.is_on_disk:
        return _text(disk.read(repo.path(pair.path)))
    return _stored_text(blobs, pair.new_blob)


def _stored_text(blobs: dict[str, bytes | int], blob: str) -> str:
    if not blob:
        return ""
    return _text(git.content(blobs.get(blob)))


def _text(data: bytes) -> str:
    if b"\0" in data:
        raise disk.Unreadable("not text")
    return data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
