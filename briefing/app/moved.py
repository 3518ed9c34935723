"""Definitions that a peer renamed, removed or gave another signature, and that this agent relies on."""

from __future__ import annotations

from briefing.app.notices import Notice
from briefing.app.session import Session
from briefing.peers import agents, versions, work
from briefing.peers.definitions import is_code
from briefing.peers.hunks import squeezed
from briefing.text import one_line, words

# Long enough to pass for telling, yet in every code base.
_COMMON = words(
    "append assert boolean builder client config console constructor context continue create default delete "
    "equals except execute export extends format function handle handler hashCode import initialize interface "
    "length lambda logger message number object options package params private process public raise remove "
    "render request response result return static string struct toString update validate values"
)


def is_telling(name: str) -> bool:
    """Whether the same name in another file is likely to be the same thing."""
    is_compound = "_" in name.strip("_") or not (name[1:].islower() or name.isupper())
    return len(name) >= (5 if is_compound else 6) and name not in _COMMON and not name.startswith("__")


def notices(session: Session, peers_wrote: bool) -> list[Notice]:
    db, me = session.db, session.agent.id
    recent = work.select(
        db, "seq > (SELECT max(seq) FROM work) - 200 AND +at > ? ORDER BY seq DESC", session.peer_horizon
    )
    theirs = [item for item in recent if item.agent != me and item.old and is_code(item.path)][:30]
    if not theirs:
        return []
    used = set(filter(is_telling, words(session.written + (_written_earlier(session) if peers_wrote else ""))))
    found = []
    for item in theirs:
        sql = "SELECT seen FROM views WHERE agent = ? AND worktree = ? AND path = ?"
        digest = db.value(sql, me, session.repo.root, item.path)
        has_read = peers_wrote and digest not in (None, item.new)
        # Parsing is the cost, so first see whether the file so much as mentions a name in use.
        if has_read or (used and (item.summary or not used.isdisjoint(words(versions.load(db, item.old).text or "")))):
            seen = squeezed(versions.load(db, digest).text or "") if digest else ""
            for name, old, new in work.summary(db, item).moves:
                is_known = bool(new) and squeezed(new) in seen and squeezed(old) + ":" not in seen and name in seen
                relied_on = (name in used and not is_known) or (has_read and squeezed(old) in seen and not is_known)
                if relied_on and not session.mark(key := f"given:moved:{item.path}:{old}:{new}"):
                    found += _notice(session, item, key, old, new)
    return found


def _written_earlier(session: Session) -> str:
    db, lines = session.db, set()
    for item in work.select(db, "agent = ? ORDER BY seq DESC LIMIT 20", session.agent.id):
        old, new = (versions.load(db, digest).text or "" for digest in (item.old, item.new))
        lines |= set(new.split("\n")) - set(old.split("\n"))
    return "\n".join(lines)


def _notice(session: Session, item: work.Work, key: str, old: str, new: str) -> list[Notice]:
    repo = session.repo
    here = versions.on_disk(repo.path(item.path)) if repo.key(item.path) else versions.ABSENT
    where = work.whereabouts(session.db, item, repo, here)
    if where == "reverted":
        return []
    place = f" on branch {one_line(item.branch, 60)}, not in your checkout yet" if where == "elsewhere" else ""
    author = agents.get(session.db, item.agent).label
    lead = f"{author} changed definitions in {one_line(item.path)}{place}. Check your uses:\n"
    return [(key, lead, f"- `{one_line(old)}` " + (f"is now `{one_line(new)}`\n" if new else "was removed\n"))]
