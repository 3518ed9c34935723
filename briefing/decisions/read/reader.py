"""Reads each file at most once, whichever worktree or commit it turns up in."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any, Protocol

from briefing.base import disk
from briefing.decisions import cores
from briefing.decisions.read import sniff
from briefing.decisions.read.left_out import LeftOut
from briefing.decisions.read.record import Reading, Record
from briefing.decisions.read.vocabulary import Vocabulary

# The rows of a file's records, the (line, message) of each fault in its front matter, and what gave no record.
Parsed = tuple[list[tuple[Any, ...]], list[tuple[int, str]], list[LeftOut]]
_SNIFF_BATCH = 200  # documents
_SNIFF_WORK = 1000  # the bytes that could be parsed in the time of one sniff
_SAVE_SECONDS = 5
_OTHER_VERSIONS = 3
_AHEAD_BYTES = 4_000_000  # at a time, which bounds the memory, and what a timeout loses


class Files(Protocol):
    """What the reader needs of a working tree or a commit."""

    @property
    def tracked(self) -> dict[str, str]:
        """Each tracked path, with its blob id. A link has none."""

    def identity(self, path: str) -> object:
        """Equal only while a resolved file's content is, and None when in doubt."""

    def blobs(self, ids: list[str], limit: int) -> dict[str, bytes | int]:
        """Git's copy of tracked files, as far as it can be had."""

    def read(self, path: str) -> bytes: ...


def _is_of_a_parse(key: object) -> bool:
    return isinstance(key, tuple) and isinstance(key[1], bool)


class Reader:
    """Remembers three things: a file's digest by its identity, its parse by its digest, and a blob's sniff."""

    def __init__(
        self,
        words: Vocabulary,
        remembered: dict[Any, Any] | None = None,
        save: Callable[[dict[Any, Any]], None] | None = None,
    ) -> None:
        self.words = words
        self.known = remembered or {}
        self.used: dict[Any, Any] = {}  # what is worth remembering for the next run
        self.sniffed: dict[str, bool | None] = {}  # by path; None where git has no text to give
        self._save = save
        self._saved_at = time.monotonic()

    def remember(self, is_done: bool = False) -> None:
        """Saves now and then too, so that a first read which outlasts a hook's timeout is not begun anew each time."""
        is_due = is_done or time.monotonic() - self._saved_at > _SAVE_SECONDS
        if not self._save or not is_due or self.used.keys() <= self.known.keys():
            return
        # What other worktrees and branches use is kept too, until it outweighs what this one does.
        is_mostly_unused = len(self.known) > 4 * len(self.used) + 1000
        if is_done and is_mostly_unused:
            self._save(self.used)
        else:
            self._save(self._unused() | self.used)
        self._saved_at = time.monotonic()

    def _unused(self) -> dict[Any, Any]:
        """The last used come last. Only a few parses of one file stay, since a log's would add up with each entry."""
        versions: Counter[str] = Counter()
        kept = []
        for key in reversed(self.known):
            if key in self.used:
                continue
            if _is_of_a_parse(key):
                versions[key[0]] += 1
                if versions[key[0]] > _OTHER_VERSIONS:
                    continue
            kept.append(key)
        return {key: self.known[key] for key in reversed(kept)}

    def _recall(self, key: object) -> Any:
        if key in self.known:
            self.used[key] = self.known[key]
        return self.used.get(key)

    def parse(self, source: Files, path: str, is_log: bool) -> Parsed:
        """Raises OSError or ValueError for a file that cannot be read."""
        identity = source.identity(path)
        if unchanged := self._recall_unchanged(path, identity, is_log):
            return unchanged
        data = source.read(path)
        digest = disk.digest(data)
        parsed = self._parse_once(path, data, is_log, digest)
        if identity:
            self.used[path, identity] = digest
        self.remember()
        return parsed

    def read(self, path: str, data: bytes, is_log: bool) -> Reading:
        """For a text that need not be on disk. Raises ValueError if it cannot be read."""
        rows, faults, left_out = self._parse_once(path, data, is_log, disk.digest(data))
        return Reading([Record(*row) for row in rows], faults, left_out)

    def _parse_once(self, path: str, data: bytes, is_log: bool, digest: str) -> Parsed:
        key = path, is_log, digest
        parsed: Parsed = self._recall(key) or self._parse_bytes(path, data, is_log)
        self.used[key] = parsed
        return parsed

    def parse_ahead(self, source: Files, files: list[tuple[str, bool]]) -> None:
        """Has other cores parse a large set of new files, each with whether it is a log, for `parse` to recall."""
        batch = []
        size = 0
        for path, data, is_log in self._new(source, files):
            batch.append((path, data, is_log))
            size += len(data)
            if size >= _AHEAD_BYTES:
                if not self._parse_together(batch):
                    return
                batch = []
                size = 0
        if batch:
            self._parse_together(batch)

    def _new(self, source: Files, files: list[tuple[str, bool]]) -> Iterator[tuple[str, bytes, bool]]:
        for path, is_log in files:
            if self._recall_unchanged(path, source.identity(path), is_log):
                continue
            try:
                data = source.read(path)
            except OSError:
                continue  # `parse` reports it
            if not self._recall((path, is_log, disk.digest(data))):
                yield path, data, is_log

    def _parse_together(self, batch: list[tuple[str, bytes, bool]]) -> bool:
        import_module("briefing.decisions.read.document")  # once, not in each process
        results = cores.ahead(lambda job: self._parse_bytes(*job), batch, [len(data) for _, data, _ in batch])
        for position, parsed in results.items():
            path, data, is_log = batch[position]
            self.used[path, is_log, disk.digest(data)] = parsed
        self.remember()
        return bool(results)

    def _recall_unchanged(self, path: str, identity: object, is_log: bool) -> Parsed | None:
        """The parse of a file that need not even be opened."""
        if not identity:
            return None
        digest = self._recall((path, identity))
        parsed: Parsed | None = self._recall((path, is_log, digest))
        return parsed

    def _parse_bytes(self, path: str, data: bytes, is_log: bool) -> Parsed:
        # The parsers are slow to import, and a catalog is mostly rebuilt with every parse remembered.
        from briefing.decisions.read import document

        try:
            records, faults, left_out = document.read(path, data, is_log, self.words)
        except UnicodeDecodeError:
            raise ValueError("not a text file") from None
        except ValueError:
            raise
        except Exception as error:  # one bad record costs that record only
            raise ValueError(f"its markup could not be parsed ({type(error).__name__})") from error
        return [record.row() for record in records], faults, left_out

    def sniff(self, source: Files, paths: list[str]) -> list[str]:
        """The tracked files that read like records, going by git's copy."""
        blobs = {source.tracked[path] for path in paths} - {""}
        new = [blob for blob in blobs if self._recall(blob) is None]
        batches = [new[start : start + _SNIFF_BATCH] for start in range(0, len(new), _SNIFF_BATCH)]
        ready = cores.ahead(
            lambda batch: self._sniff(source, batch), batches, [_SNIFF_WORK * len(batch) for batch in batches]
        )
        for position, batch in enumerate(batches):
            verdicts = ready.get(position, {})
            # The source notes what git failed to give only if it is asked in this process.
            self.used |= verdicts | self._sniff(source, [blob for blob in batch if blob not in verdicts])
        self.sniffed = {path: self.used.get(source.tracked[path]) for path in paths}
        return [path for path in paths if self.sniffed[path]]

    def _sniff(self, source: Files, blobs: list[str]) -> dict[str, bool]:
        if not blobs:
            return {}
        found = source.blobs(blobs, sniff.MOST_BYTES)
        return {blob: sniff.reads_like_a_record(data, self.words) for blob, data in found.items()}
