"""What git says of single files: whether it would publish them, and what a commit holds of them."""

from __future__ import annotations

import os

from briefing.base.value import Value
from briefing.git import commands as git
from briefing.git.repo import Repo, ancestors

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_TIMEOUT = 5
_MOST_ARGUMENTS = 100  # Windows limits the length of a command line


class Blob(Value):
    id: str
    size: int


class Standing(Value):
    tracked: dict[str, bool]  # each with whether git looks at the file on disk
    filtered: set[str]  # rewritten on their way into a commit, as by git-crypt
    ignored: set[str]  # and not tracked; or beyond a link, where git sees no file


def standing(repo: Repo, paths: Sequence[str]) -> Standing:
    listed = paths
    if len(paths) > _MOST_ARGUMENTS:
        listed = []  # which lists the whole index
    beyond_links = {path for path in paths if _is_beyond_a_link(repo, path)}  # one would fail the whole question
    # Without ./ a leading colon is pathspec magic. Without --no-index, * in a name is matched against the index.
    names = [f"./{path}" for path in paths if path not in beyond_links]
    questions = [
        git.index_question(listed),
        _filter_question(paths),
        git.Question(("check-ignore", "--no-index", "-z", "--stdin"), git.ended(names, "\0"), ok=(0, 1)),
    ]
    index, attributes, matches = git.ask(repo, questions, _TIMEOUT)
    tracked = {entry.path: entry.is_compared_with_disk for entry in git.entries_in(index)}
    ignored = {name.removeprefix("./") for name in git.fields_in(matches)}
    return Standing(tracked, _with_a_filter(attributes), (ignored - tracked.keys()) | beyond_links)


def _is_beyond_a_link(repo: Repo, path: str) -> bool:
    return any(os.path.islink(repo.path(folder)) for folder in ancestors(path)[1:-1])


def filtered(repo: Repo, paths: Sequence[str]) -> set[str]:
    """That part of `standing` alone."""
    [attributes] = git.ask(repo, [_filter_question(paths)], _TIMEOUT)
    return _with_a_filter(attributes)


def _filter_question(paths: Sequence[str]) -> git.Question:
    return git.Question(("check-attr", "-z", "--stdin", "filter"), git.ended(paths, "\0"))


def _with_a_filter(attributes: bytes) -> set[str]:
    fields = git.fields_in(attributes)
    values = zip(fields[::3], fields[2::3], strict=True)
    return {path for path, value in values if value not in ("unspecified", "unset")}


def in_commit(repo: Repo, commit: str, paths: Sequence[str]) -> dict[str, Blob]:
    found = {}
    for start in range(0, len(paths), _MOST_ARGUMENTS):
        batch = paths[start : start + _MOST_ARGUMENTS]
        for entry in git.tree_entries(repo, commit, *batch, sizes=True, timeout=_TIMEOUT):
            if entry.size is not None:
                found[entry.path] = Blob(entry.blob, entry.size)
    return found
