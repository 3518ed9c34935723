"""What a catalog took from git's index. Git rewrites that all the time, and few commits change what it says."""

from __future__ import annotations

from briefing.base import disk
from briefing.base.value import Value
from briefing.decisions.model import SUFFIXES
from briefing.git import commands as git
from briefing.git.repo import Repo

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from briefing.decisions.read.vocabulary import Vocabulary
    from briefing.decisions.relate.tracked import Answers

    Words = Callable[[], Vocabulary]  # slow to load, and seldom needed


class Listing(Value):
    """The index, as far as the search for records goes by it."""

    paths: str  # a digest of all of them
    documents: dict[str, str]  # each with its blob id
    elsewhere: dict[str, str]  # the same of submodules, and of the files that a sparse checkout leaves out
    landmarks: list[str]  # the files that say something of their folder just by being there


class Basis(Value):
    listing: tuple[Any, ...]  # the row of a Listing
    landmark_names: tuple[str, ...]
    sniffed: dict[str, bool | None]  # whether a document read like a record; None if git did not have it
    records: frozenset[str]
    answers: Answers

    @property
    def is_all_on_disk(self) -> bool:
        """Which files a sparse checkout or a submodule has differs between worktrees."""
        return not Listing(*self.listing).elsewhere


def listing_of(entries: list[git.Entry], landmark_names: tuple[str, ...]) -> Listing:
    paths = [entry.path for entry in entries]
    return Listing(
        paths=disk.digest("\0".join(paths).encode(errors="surrogatepass")),
        documents=git.blob_ids([entry for entry in entries if entry.path.lower().endswith(SUFFIXES)]),
        elsewhere={entry.path: entry.blob for entry in entries if entry.is_skipped or entry.is_submodule},
        landmarks=[path for path in paths if path.endswith(landmark_names)],
    )


def renewed(repo: Repo, basis: Basis, words: Words) -> Basis | None:
    """The basis with today's index in it, if that gives the same catalog."""
    try:
        entries = git.entries(repo)
        then = Listing(*basis.listing)
        now = listing_of(entries, basis.landmark_names)
        added = [path for path in now.documents if path not in then.documents]
        if not _has_same_places(then, now) or not _are_bystanders(added, basis, words):
            return None
        basis = basis.but(sniffed=basis.sniffed | dict.fromkeys(added, False))
        if not _sniffs_alike(repo, basis, then, now, words):
            return None
    except git.GitError:
        return None
    if now.paths != then.paths and not _answers_alike(basis, entries):
        return None
    return basis.but(listing=now.row())


def _has_same_places(then: Listing, now: Listing) -> bool:
    has_every_document = now.documents.keys() >= then.documents.keys()
    return has_every_document and now.elsewhere == then.elsewhere and now.landmarks == then.landmarks


def _are_bystanders(added: list[str], basis: Basis, words: Words) -> bool:
    if not added:
        return True
    from briefing.decisions.find import bystanders

    return bystanders.are_all(added, basis.sniffed, words())


def _sniffs_alike(repo: Repo, basis: Basis, then: Listing, now: Listing, words: Words) -> bool:
    """Git's copy of a document is only ever sniffed. Records are read from the disk, and watched there."""
    edited = [path for path in basis.sniffed if now.documents[path] != then.documents.get(path)]
    if not edited:
        return True
    from briefing.decisions.read import sniff

    blobs = git.local_blobs(repo, [now.documents[path] for path in edited if now.documents[path]])
    for path in edited:
        blob = blobs.get(now.documents[path])
        if blob is None or sniff.reads_like_a_record(blob, words()) != basis.sniffed[path]:
            return False
    return True


def _answers_alike(basis: Basis, entries: list[git.Entry]) -> bool:
    from briefing.decisions.relate.tracked import Tracked

    return Tracked(git.blob_ids(entries), basis.records).agrees_with(basis.answers)
