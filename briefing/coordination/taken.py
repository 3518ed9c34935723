"""The numbers that a place's records have, in every worktree and on every branch."""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from briefing.base import disk
from briefing.decisions.find import evidence, names
from briefing.decisions.find.places import Trust
from briefing.decisions.read import titles
from briefing.decisions.read.fields import Record
from briefing.decisions.read.reader import Reader
from briefing.decisions.read.vocabulary import Vocabulary, fold_name
from briefing.decisions.write.draft import Place
from briefing.git import branches
from briefing.git import commands as git
from briefing.git.repo import Repo

_LEAP = 100  # a name that is further ahead may be 2027-roadmap.md, so only a record's counts
_RUN = re.compile(rb"\d[\d-]*")
_DAY = re.compile(rb"\d{4}-\d\d-\d\d(?!\d)")
_DIGITS = re.compile(rb"(?=(\d{1,8}-\d{1,6}))|(\d{1,14})")  # DEC-2027-001 is number 2027001


class Copy(NamedTuple):
    """One version of a file: on disk in a checkout, or on a branch."""

    path: str
    root: str = ""
    blob: str = ""
    branch: str = ""


def name_of(path: str, words: Vocabulary) -> titles.Name:
    """What a record's file, or the folder that it is the index of, is called."""
    if names.is_index(path, words):
        return titles.of_file(posixpath.basename(posixpath.dirname(path)), words)
    return titles.of_file(posixpath.splitext(posixpath.basename(path))[0], words)


def record_in(path: str, data: bytes, words: Vocabulary) -> Record | None:
    """The record that a file in a folder of records is, if it is one."""
    for record in _parsed(path, data, False, words):
        if evidence.judge(record, path, names.home(path, words), Trust.CONVENTIONAL, words).is_record:
            return record
    return None


def _parsed(path: str, data: bytes, is_log: bool, words: Vocabulary) -> list[Record]:
    try:
        return Reader(words).read(path, data, is_log).records
    except ValueError:
        return []


class Taken:
    def __init__(self, repo: Repo, place: Place, words: Vocabulary) -> None:
        self.repo = repo
        self.place = place
        self.words = words
        self._homes = {place.path}
        if not place.is_log:
            self._homes |= {names.home(node.path, words) for node in place.nodes}

    @cached_property
    def copies(self) -> list[Copy]:
        """This checkout's come first."""
        checkouts = branches.worktrees(self.repo)
        roots = dict.fromkeys([self.repo.root, *(checkout.root for checkout in checkouts)])
        found = [Copy(path, root) for root in roots for path in self._on_disk(root)]
        for file in branches.files(self.repo, sorted(self._homes), checkouts):
            found.append(Copy(file.path, blob=file.blob, branch=file.branch))
        belonging = set(filter(self._belongs, {copy.path for copy in found}))
        return [copy for copy in found if copy.path in belonging]

    def _on_disk(self, root: str) -> Iterator[str]:
        if self.place.is_log:
            yield self.place.path
            return
        for home in sorted(self._homes):
            yield from _listed(root, home, depth=2)  # as deep as archive/0007-queues/README.md

    def _belongs(self, path: str) -> bool:
        if self.place.is_log:
            return path == self.place.path
        if not names.is_document(path) or names.is_aside(path, self.words):
            return False
        home = names.home(path, self.words)
        return home in self._homes or (posixpath.dirname(home) in self._homes and is_shelf(home, self.words))

    def contents(self, copies: list[Copy]) -> Iterator[tuple[Copy, bytes]]:
        """Of those that can be read."""
        blobs = git.blobs(self.repo, [copy.blob for copy in copies if copy.blob])
        for copy in copies:
            try:
                if copy.blob:
                    yield copy, git.content(blobs.get(copy.blob))
                elif self.repo.but(root=copy.root).key(copy.path) is not None:  # a link may lead outside
                    yield copy, disk.read(os.path.join(copy.root, copy.path))
            except OSError:
                continue

    def highest(self) -> int:
        if self.place.is_log:
            return self._highest_in_log()
        return self._highest_in_folder()

    def _highest_in_folder(self) -> int:
        nodes = [node for node in self.place.nodes if not names.may_be_template(node.path, self.words)]
        highest = max((node.record.number or 0 for node in nodes), default=0)
        known = {node.path for node in nodes}
        others = [copy for copy in self.copies if copy.path not in known]
        named = {path: name_of(path, self.words).number or 0 for path in {copy.path for copy in others}}
        highest = _highest_without_a_leap(highest, named.values())
        in_doubt = [copy for copy in others if not 0 < named[copy.path] <= highest]
        return max([highest, *self._numbers_of_records(in_doubt)])

    def _numbers_of_records(self, copies: list[Copy]) -> Iterator[int]:
        for path, data in {(copy.path, data) for copy, data in self.contents(copies)}:
            record = record_in(path, data, self.words)
            if record and not names.may_be_template(path, self.words):  # as 9999-template.md
                yield record.number or 0

    def _highest_in_log(self) -> int:
        """Hundreds of versions take too long to parse, and only a new line with a higher number can matter."""
        highest = max((node.record.number or 0 for node in self.place.nodes), default=0)
        seen: set[bytes] = set()
        for copy, data in self.contents(self.copies):
            lines = set(data.replace(b"\0", b"").splitlines())  # without its zero bytes, UTF-16 reads as ASCII
            if any(number > highest for number in _numbers_in(b"\n".join(lines - seen))):
                entries = _parsed(copy.path, data, True, self.words)
                highest = max([highest, *(entry.number or 0 for entry in entries)])
                seen |= lines
        return highest


def _highest_without_a_leap(highest: int, numbers: Iterable[int]) -> int:
    for number in sorted(numbers):
        if number <= highest + _LEAP:
            highest = max(highest, number)
    return highest


def is_shelf(folder: str, words: Vocabulary) -> bool:
    """As rejected/ or archive/, whose records keep the numbers that they had in the folder above."""
    name = fold_name(posixpath.basename(folder))
    return bool(words.status_named(name)) or name in words.words("archives")


def _numbers_in(text: bytes) -> list[int]:
    runs = b" ".join(_RUN.findall(text))  # which the slower expressions below then have to themselves
    return [int((joined or plain).replace(b"-", b"")) for joined, plain in _DIGITS.findall(_DAY.sub(b"", runs))]


def _listed(root: str, folder: str, depth: int) -> Iterator[str]:
    try:
        entries = sorted(os.scandir(os.path.join(root, folder)), key=lambda entry: entry.name)
    except OSError:
        return
    for entry in entries:
        path = posixpath.join(folder, entry.name)
        if not entry.is_dir(follow_symlinks=False):
            yield path
        elif depth and not entry.name.startswith("."):
            yield from _listed(root, path, depth - 1)
