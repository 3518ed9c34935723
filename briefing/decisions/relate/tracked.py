"""The questions that a catalog asks of the tracked paths. While their answers stay the same, so does the catalog."""

from __future__ import annotations

from collections import Counter
from functools import cached_property, wraps

from briefing.base import patterns
from briefing.git.repo import ancestors

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection
    from typing import Any, TypeVar

    Subject = TypeVar("Subject")
    Answer = TypeVar("Answer")

Answers = dict[tuple[str, object], object]  # by the question's name and its subject


def _noted(ask: Callable[[Tracked, Subject], Answer]) -> Callable[[Tracked, Subject], Answer]:
    @wraps(ask)
    def ask_once(tracked: Tracked, subject: Subject) -> Any:
        question = ask.__name__, subject
        if question not in tracked.answers:
            tracked.answers[question] = ask(tracked, subject)
        return tracked.answers[question]

    return ask_once


class Tracked:
    def __init__(self, files: Collection[str], records: Collection[str]) -> None:
        self._files = files
        self._records = records
        self.answers: Answers = {}

    def agrees_with(self, answers: Answers) -> bool:
        return all(getattr(self, name)(subject) == answer for (name, subject), answer in answers.items())

    @cached_property
    def sizes(self) -> Counter[str]:
        """How many files, records aside, each file and folder stands for. Not for a catalog, since it is not noted."""
        sizes = Counter([path for path in self._files if path not in self._records])
        in_folders = Counter([path.rpartition("/")[0] for path in sizes])
        for folder, number in in_folders.items():
            for above in ancestors(folder):
                sizes[above] += number
        return sizes

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self.sizes:
            found.setdefault(path.rpartition("/")[2], []).append(path)
        return found

    @_noted
    def has(self, path: str) -> bool:
        return path in self.sizes

    @_noted
    def is_narrow(self, path: str) -> bool:
        """A folder with most of the repository in it would bring its decision up at every edit."""
        size = self.sizes[path]
        if size <= 1:
            return size == 1
        return 2 * size <= self.sizes[""]

    @_noted
    def only_one_ending_in(self, name: str) -> str | None:
        namesakes = self._by_name.get(name.rpartition("/")[2], [])
        candidates = [path for path in namesakes if path.endswith("/" + name)]
        if len(candidates) != 1:
            return None
        return candidates[0]

    @_noted
    def has_match(self, pattern: patterns.Pattern) -> bool:
        return any(patterns.matches(pattern, path) for path in self._files)
