"""The other sessions' work and its state, as a briefing reports it."""

from __future__ import annotations

import os

from briefing.base.value import Value
from briefing.git.repo import Repo
from briefing.store import agents, claims, notes
from briefing.store.agents import Agent
from briefing.store.db import Database

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence
    from typing import Literal

    from briefing.brief.open_files import FileChange
    from briefing.brief.pieces import Piece

    # Work is "finished" if its session reported an outcome and changed nothing.
    State = Literal["in progress", "committed and not merged", "merged", "abandoned", "finished"]

MOST_PEERS = 8
MOST_FILES = 8  # for each peer: more are counted, but not compared with this checkout
MOST_COUNTED = 20
ALL_FILES = 16  # shared among the peers, which is as many as a briefing has room to name
_LOOKED_AT = 3  # times a peer's share, since some of its work may have been reverted
_MOST_WRITERS = 40
_MOST_NOTES = 5


class Peer(Value):
    """A piece of work."""

    agent: Agent  # the last of its sessions to be seen
    place: str  # its worktree, relative to ours; empty if it is ours, removed or on another machine
    claims: list[claims.Claim]
    files: list[FileChange]
    more_files: int
    state: State = "in progress"
    branch: str = ""
    about: Sequence[str] = ()  # its claims' intents, or else its outcome, or else its commit subjects
    outcome: str = ""
    others: Sequence[Agent] = ()  # its other sessions
    is_here: bool = False  # whether this checkout has it, once it is merged

    @property
    def is_news(self) -> bool:
        if self.claims:
            return True
        return self.state != "abandoned" and not (self.state == "merged" and self.is_here)


class Activity(Value):
    now: float = 0
    peers: Sequence[Peer] = ()
    notes: Sequence[tuple[notes.Note, Agent]] = ()
    more_peers: int = 0
    paths: Sequence[str] = ()  # that recent sessions changed, the reader's own included


def recent(db: Database, repo: Repo, reader: str | None, hours: float) -> Activity:
    """Claims first, then the newest changes, then merged work. The reader's own and its subagents' are left out."""
    now = db.now()
    since = now - hours * 3600
    found, paths = all_work(db, repo, reader, since, MOST_PEERS)
    peers = [peer for peer in found if peer.is_news]
    written = [(note, agents.get(db, note.agent)) for note in notes.recent(db, since, _MOST_NOTES)]
    return Activity(now, peers[:MOST_PEERS], written, len(peers[MOST_PEERS:]), paths)


def all_work(
    db: Database, repo: Repo, reader: str | None, since: float, most: int = _MOST_WRITERS
) -> tuple[list[Peer], list[str]]:
    """Each piece of work, and the paths that were changed. Past the `most` that are open, one file shows the state."""
    held = claims.active(db)
    holders = dict.fromkeys(claim.agent for claim in held)
    known = _holders_and_writers(db, holders, since)
    if not known:
        return [], []
    from briefing.brief import pieces  # only now, since a start with no peers need not load what compares their work
    from briefing.store import work

    share = max(2, min(MOST_FILES, ALL_FILES // len(known)))
    done = [(agent, work.of_agent(db, agent.id, since, _LOOKED_AT * share)) for agent in known]
    own = {agent.id for agent in known if reader in (agent.id, agent.parent)}
    peers = []
    for piece, own_paths in _of_others(pieces.gather(db, repo, done, set(holders)), own):
        peer = _peer(db, repo, piece, held, own_paths, share if most > 0 else 1)
        if peer.files:
            most -= 1
            _count_older_files(db, piece, peer, since, _LOOKED_AT * share)
        peers.append(peer)
    peers.sort(key=_order)
    return peers, [item.path for _, records in done[:MOST_PEERS] for item in records]


def _holders_and_writers(db: Database, holders: Iterable[str], since: float) -> list[Agent]:
    known = {id: agents.get(db, id) for id in holders}
    known |= {agent.id: agent for agent in agents.writers_since(db, since, _MOST_WRITERS)}
    return list(known.values())


def _of_others(pieces: Iterable[Piece], own: set[str]) -> Iterator[tuple[Piece, set[str]]]:
    """Each piece without the reader's part in it, and the paths of that part."""
    for whole in pieces:
        piece = whole.of_only([agent for agent in whole.agents if agent.id not in own])
        if piece.agents:
            yield piece, {item.path for item in whole.records if item.agent in own}


def _count_older_files(db: Database, piece: Piece, peer: Peer, since: float, looked_at: int) -> None:
    from briefing.store import work

    may_have_older = len(piece.agents) == 1 and len(piece.records) == looked_at
    if may_have_older and peer.state == "in progress":
        older = work.count_before(db, piece.records[-1], since, MOST_COUNTED)
        peer.more_files = max(peer.more_files, len(piece.records) - len(peer.files) + older)


def _order(peer: Peer) -> tuple[bool, int]:
    newest = max((file.work.seq for file in peer.files), default=-1)
    return not peer.claims, -newest


def _peer(db: Database, repo: Repo, piece: Piece, held: list[claims.Claim], own_paths: set[str], share: int) -> Peer:
    latest, *others = sorted(piece.agents, key=lambda agent: (not agent.id, -agent.seen))
    present = {agent.id for agent in piece.agents if agent.branch == piece.branch}
    peer = Peer(latest, _place(piece, repo), [claim for claim in held if claim.agent in present], [], 0)
    peer.branch = piece.branch
    peer.others = [agent for agent in others if agent.id]
    peer.outcome = next((agent.outcome for agent in (latest, *others) if agent.outcome), "")
    is_uncommitted = _add_files(db, repo, piece, peer, own_paths, share)
    peer.state = _state(piece, peer, is_uncommitted)
    if peer.state == "merged":
        peer.is_here = not piece.git or piece.git.is_here
        peer.files = []
        peer.more_files = 0
    if peer.is_news:
        peer.about = _about(db, piece, peer)
    return peer


def _add_files(db: Database, repo: Repo, piece: Piece, peer: Peer, own_paths: set[str], share: int) -> bool:
    """Returns whether any of them has changes that are not committed."""
    from briefing.brief import open_files

    is_uncommitted = False
    for file in open_files.find(db, repo, piece, own_paths):
        if len(peer.files) == share:
            peer.more_files += 1
        elif described := open_files.describe(db, repo, piece, file):
            peer.files.append(described)
        else:
            continue
        if not file.is_committed:
            is_uncommitted = True
    open_files.withhold_names(db, repo, piece, peer.files)
    return is_uncommitted


def _state(piece: Piece, peer: Peer, is_uncommitted: bool) -> State:
    if _has_all_of_a_teammates_work(peer):
        return "merged"
    if is_uncommitted:
        return "in progress"
    if peer.files:
        return "committed and not merged"
    if _has_claimed_since_editing(piece, peer):
        return "in progress"
    if _is_merged(piece):
        return "merged"
    if peer.claims:
        return "in progress"
    has_place = piece.checkout or not piece.git
    if peer.outcome and has_place and not piece.records:
        return "finished"
    return "abandoned"


def _has_all_of_a_teammates_work(peer: Peer) -> bool:
    if not peer.agent.machine or not peer.files or peer.more_files:
        return False
    return all(file.is_here for file in peer.files)


def _has_claimed_since_editing(piece: Piece, peer: Peer) -> bool:
    last_edit = max((item.at for item in piece.records), default=0)
    return any(claim.acquired > last_edit for claim in peer.claims)


def _is_merged(piece: Piece) -> bool:
    if not piece.git:
        return False
    if not piece.git.is_trunk:
        return bool(piece.git.landed)
    is_at_tip = any(item.seq in piece.git.committed for item in piece.records)
    return is_at_tip or bool(piece.git.landed and piece.records)


def _about(db: Database, piece: Piece, peer: Peer) -> list[str]:
    intents = [claim.intent for claim in peer.claims if claim.intent]
    for agent in piece.agents:
        made = claims.select(db, "agent = ? AND intent != '' ORDER BY acquired DESC LIMIT 20", agent.id)
        intents += [claim.intent for claim in made if _is_for(claim, agent, piece)]
    if intents:
        return list(dict.fromkeys(intents))
    if peer.outcome:
        return [peer.outcome]
    if not piece.git or (piece.git.landed and peer.state != "merged"):
        return []
    return piece.git.subjects


def _is_for(claim: claims.Claim, agent: Agent, piece: Piece) -> bool:
    """A session may have made the claim for other work, on another branch."""
    edits = [item for item in piece.records if item.agent == agent.id]
    if not edits:
        return agent.branch == piece.branch
    return any(claim.acquired <= item.at and (item.at <= claim.expires or claim.covers(item.path)) for item in edits)


def _place(piece: Piece, repo: Repo) -> str:
    if not piece.checkout or piece.checkout.root == repo.root:
        return ""
    root = piece.checkout.root
    same_drive = os.path.splitdrive(root)[0] == os.path.splitdrive(repo.root)[0]
    if not same_drive:
        return root
    return os.path.relpath(root, repo.root)
