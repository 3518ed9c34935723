"""Decides whose text may be stored, shown and sent. Text is private until git would publish it."""

from __future__ import annotations

import os

from briefing.base import disk
from briefing.base.errors import BriefingError
from briefing.git import repo as repos
from briefing.git import user_config
from briefing.git.repo import Repo
from briefing.store import secret_names, versions
from briefing.store.db import Database
from briefing.store.versions import Version

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Literal

    # Tracked text may be shown to any session and sent to a team. Untracked text stays in its checkout.
    # Private text is never stored or shown.
    Exposure = Literal["tracked", "untracked", "private"]

RULE_FILES = (".gitignore", ".gitattributes")


def of_files(db: Database, repo: Repo, paths: Sequence[str]) -> dict[str, Exposure]:
    """Git's present answer. It is remembered until an ignore rule, an attribute or the index changes."""
    rules = _Rules(repo)
    known = {path: _remembered(db, repo, path) for path in paths}
    found: dict[str, Exposure] = {}
    stale = []
    for path, (exposure, asked_under) in known.items():
        if exposure and asked_under == rules.of(path):
            found[path] = exposure
        else:
            stale.append(path)
    if not stale:
        return found
    fingerprints = {path: rules.of(path) for path in stale}  # before git is asked, in case they change meanwhile
    try:
        answers = ask_git(repo, stale)
    except BriefingError:
        return found | dict.fromkeys(stale, "private")
    withdrawn = [path for path in stale if answers[path] == "private" and known[path][0] not in (None, "private")]
    _remember(db, repo, answers, fingerprints, withdrawn)
    return found | answers


def of_file(db: Database, repo: Repo, path: str) -> Exposure:
    return of_files(db, repo, [path])[path]


def last_known(db: Database, repo: Repo, path: str) -> Exposure | None:
    return _remembered(db, repo, path)[0]


def recheck(db: Database, repo: Repo) -> None:
    """Drop the stored text of each file that has become private."""
    sql = "SELECT path, rules FROM files WHERE worktree = ? AND exposure != 'private'"
    rules = _Rules(repo)
    stale = [path for path, asked_under in db.rows(sql, repo.root) if asked_under != rules.of(path)]
    if stale:
        of_files(db, repo, stale)


def allowed(version: Version, exposure: Exposure) -> Version:
    """A version as it may be stored: without its text, if that is private."""
    if exposure == "private" and version.digest:
        return Version(version.digest, None)
    return version


def current(db: Database, repo: Repo, path: str) -> Version:
    return allowed(versions.on_disk(repo.path(path)), of_file(db, repo, path))


def checkout_at(worktree: str, reader: Repo) -> Repo:
    """The checkout that answers for a worktree's files. For one that is gone, the reader's own does."""
    if worktree == reader.root or not os.path.isabs(worktree):
        return reader
    found = repos.in_git(worktree)
    if found and found.root == worktree and found.state == reader.state:
        return found
    return reader


def is_from_team(worktree: str) -> bool:
    return worktree.startswith("@")


def _remembered(db: Database, repo: Repo, path: str) -> tuple[Exposure | None, str | None]:
    rows = db.rows("SELECT exposure, rules FROM files WHERE worktree = ? AND path = ?", repo.root, path)
    return rows[0] if rows else (None, None)


def ask_git(repo: Repo, paths: list[str]) -> dict[str, Exposure]:
    answers: dict[str, Exposure] = dict.fromkeys(paths, "private")
    candidates = [path for path in paths if not secret_names.is_secret(path)]
    if not repo.git_dir or not candidates:
        return answers
    from briefing.git import files as gitfiles

    standing = gitfiles.standing(repo, candidates)
    tracked = standing.tracked
    withheld = standing.filtered | standing.ignored
    withheld |= {path for path, is_watched in tracked.items() if not is_watched}
    for path in candidates:
        if path not in withheld:
            answers[path] = "tracked" if path in tracked else "untracked"
    return answers


def _remember(
    db: Database, repo: Repo, answers: dict[str, Exposure], fingerprints: dict[str, str], withdrawn: list[str]
) -> None:
    sql = (
        "INSERT INTO files (worktree, path, exposure, rules, at) VALUES (?, ?, ?, ?, ?) "
        "ON CONFLICT (worktree, path) DO UPDATE SET exposure = excluded.exposure, rules = excluded.rules"
    )

    def write() -> None:
        for path, exposure in answers.items():
            db.run(sql, repo.root, path, exposure, fingerprints[path] or None, db.now())
        if withdrawn:
            from briefing.store import erase

            erase.text_of(db, repo.root, withdrawn)

    db.if_writable(write)
    if withdrawn:
        db.empty_log()


class _Rules:
    """Fingerprints all the files that git's answer for a path depends on."""

    def __init__(self, repo: Repo) -> None:
        self.repo = repo
        self.by_folder: dict[str, list[disk.Stamp]] = {}

    def of(self, path: str) -> str:
        """Empty while one of the files could still change and keep its stamp."""
        stamps = self._stamps(path.rpartition("/")[0]) if self.repo.git_dir else []
        if disk.IN_DOUBT in stamps:
            return ""
        return str(hash(tuple(stamps)))

    def _stamps(self, folder: str) -> list[disk.Stamp]:
        if folder not in self.by_folder:
            own = [disk.settled_stamp(self.repo.path(os.path.join(folder, name))) for name in RULE_FILES]
            self.by_folder[folder] = own + self._above(folder)
        return self.by_folder[folder]

    def _above(self, folder: str) -> list[disk.Stamp]:
        if folder:
            return self._stamps(folder.rpartition("/")[0])
        try:
            outside = user_config.rule_files(self.repo)
        except BriefingError:
            return [disk.IN_DOUBT]
        return [disk.settled_stamp(path) for path in (self.repo.index, *outside)]
