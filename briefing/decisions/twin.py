"""Lends the last catalog that was built to any worktree in which it would come out the same."""

from __future__ import annotations

import os
from functools import cache

from briefing.base import disk, memo
from briefing.git.repo import Repo

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    Rows = tuple[object, ...]

_NAME = "on-offer"


def offer(repo: Repo, variant: str, watch: memo.Watch, code: list[str], built: tuple[Rows, Rows]) -> None:
    """`built` is the catalog's rows and its basis, which were made from `code` and the rest of `watch`."""
    stamps = {path: watch[path] for path in code}
    files = watch.keys() - stamps.keys() - {repo.index}
    top = repo.path("")
    if not all(file.startswith(top) for file in files):
        return
    contents = _contents(repo, [file.removeprefix(top) for file in files])
    is_as_it_was_read = all(disk.stamp(file) == watch[file] for file in files)
    if contents and is_as_it_was_read:
        memo.save(repo, _NAME, _owner(variant), (stamps, contents, *built))


def borrow(repo: Repo, variant: str, watch: memo.Watch, suits_index: Callable[[Rows, Rows], bool]) -> Rows | None:
    """The rows on offer, if they would be the same here. Only then is `watch` given all that they depend on."""
    offered = memo.load(repo, _NAME, _owner(variant))
    if not offered:
        return None
    stamps, contents, rows, basis = offered
    seen = memo.Watch()
    for file in [*stamps, *map(repo.path, contents), repo.index]:
        seen.add(file)
    is_same_code = all(seen[file] == stamp != disk.IN_DOUBT for file, stamp in stamps.items())
    if not is_same_code or _contents(repo, contents) != contents or not suits_index(rows, basis):
        return None
    watch.update(seen)
    return tuple(rows)


def _owner(variant: str) -> str:
    """Each worktree may have an installation of its own."""
    return __file__ + variant


def _contents(repo: Repo, paths: Iterable[str]) -> dict[str, object] | None:
    key = cache(repo.key)
    found: dict[str, object] = {}
    try:
        for path in paths:
            place = key(_part_to_resolve(repo, path))
            if place is None:
                return None  # it leads out of the repository, where nothing may be read
            found[path] = place, _content(repo.path(path))
    except (OSError, ValueError):
        return None
    return found


def _part_to_resolve(repo: Repo, path: str) -> str:
    """Resolving is slow, and a plain file lies wherever its folder leads."""
    file = repo.path(path)
    if os.path.isfile(file) and not os.path.islink(file):
        return os.path.dirname(path)
    return path


def _content(file: str) -> object:
    """All that the reader can learn at a path. What a link leads to is watched under its own name."""
    if os.path.islink(file):
        return os.readlink(file), os.path.exists(file)
    if os.path.isdir(file):
        return sorted(_listed(entry) for entry in os.scandir(file) if entry.name != ".git")
    if os.path.exists(file):
        return disk.digest(disk.read(file))
    return None


def _listed(entry: os.DirEntry[str]) -> tuple[str, bool, bool]:
    is_folder = entry.is_dir(follow_symlinks=False)
    is_repository = is_folder and os.path.lexists(os.path.join(entry.path, ".git"))
    return entry.name, is_folder, is_repository
