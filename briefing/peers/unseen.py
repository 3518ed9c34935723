"""What has changed in a file that an agent does not have, here or in another checkout, and who changed it."""

from __future__ import annotations

from briefing.db import Database
from briefing.errors import BriefingError
from briefing.peers import agents, changes, definitions, hunks, versions, work
from briefing.peers.agents import Agent
from briefing.peers.guard import Difference
from briefing.peers.versions import Version
from briefing.repo import Repo


def here(
    db: Database, agent: str, repo: Repo, path: str, known: Version, current: Version, since: int
) -> Difference | None:
    if known.digest == current.digest:
        return None
    others = [c for c in changes.to_file(db, repo, path, since) if c.agent not in (agent, agents.NOBODY)]
    if known.text is None or current.text is None or not current.digest:
        last = [change for change in others if change.new == current.digest][:1]
        moved_to = "" if current.digest else "".join(c.moved_to for c in last) or _new_name(repo, path, known)
        return Difference(None, _authors(db, last), deleted=not current.digest, moved_to=moved_to)
    parts = hunks.between(known.text, current.text)
    if not parts:
        return None
    candidates = changes.with_lines(others)
    by = [(hunk, changes.author_of(hunk, candidates)) for hunk in parts]
    credited = [hunk for hunk, change in by if change and not hunk.is_whitespace]
    found = definitions.of(path, current.text)
    return Difference(
        parts,
        _authors(db, [change for _, change in by if change]),
        [(hunk.at, hunk.at + len(hunk.new)) for hunk in credited],
        definitions.compare(path, known.text, current.text, credited)[0] if credited else (),
        labels=[_label(found, hunk.at, len(hunk.new)) for hunk in parts[:200]],
    )


def _label(found: list[definitions.Definition], start: int, length: int) -> str:
    return "".join(definition.name for definition in definitions.around(found, start, length)[:1])


def _authors(db: Database, found: list[changes.Change]) -> list[tuple[Agent, float]]:
    latest = {change.agent: change.at for change in sorted(found, key=lambda change: change.seq)}
    return [(agents.get(db, id), at) for id, at in latest.items()]


def _new_name(repo: Repo, path: str, known: Version) -> str:
    """Where a file went: as git sees it, or else to a new file with the same content."""
    from briefing import git

    try:
        if not repo.git_dir or (renamed := git.renamed_to(repo, path)):
            return renamed if repo.git_dir else ""
        dirty = list(git.dirty(repo, timeout=1))[:200]
    except BriefingError:
        return ""
    return next((other for other in dirty if versions.on_disk(repo.path(other)).digest == known.digest), "")


def elsewhere(db: Database, theirs: work.Work, repo: Repo, current: Version) -> Difference | None:
    if work.whereabouts(db, theirs, repo, current) != "elsewhere":
        return None
    parts = work.lacking(db, theirs, current)
    return Difference(
        parts,
        [(agents.get(db, theirs.agent), theirs.at)],
        [(hunk.at, hunk.at + len(hunk.old)) for hunk in parts or () if not hunk.is_whitespace],
        work.summary(db, theirs).names,
        deleted=not theirs.new,
        moved_to=theirs.moved_to,
        branch=theirs.branch or "(detached)",
    )
