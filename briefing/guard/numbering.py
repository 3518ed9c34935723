"""Whether a record that an agent creates by hand has a number of its own."""

import os
import posixpath

from briefing.base import disk
from briefing.coordination import numbers, taken
from briefing.coordination.taken import Copy, Taken
from briefing.decisions import surveys
from briefing.decisions.find import discover, names, sameness
from briefing.decisions.link import ids
from briefing.decisions.read.fields import Record
from briefing.decisions.read.vocabulary import Vocabulary
from briefing.decisions.write.draft import Place
from briefing.git import commands as git
from briefing.git.repo import Repo
from briefing.guard.rules import Clash
from briefing.store import agents
from briefing.store.session import Session


def clash(session: Session, repo: Repo, path: str, text: str) -> Clash | None:
    """Reserves for the agent the record's number if that is free, and otherwise the next one."""
    words = Vocabulary(session.settings.vocabulary)
    if discover.is_excluded(path, session.settings) or names.is_aside(path, words) or sameness.has_sub_number(path):
        return None
    record = taken.record_in(path, text.encode(errors="replace"), words)
    if record is None or record.number is None:
        return None
    survey = surveys.own(repo, session.settings)
    home = names.home(path, words)
    if taken.is_shelf(home, words):
        home = posixpath.dirname(home)
    everywhere = Taken(repo, Place(home, False, [node for node in survey.nodes if node.home == home]), words)
    holders = _holders(everywhere, record)
    if any(_is_kin(everywhere, path, record, copy, other) for copy, other in holders):
        return None
    purpose = disk.digest(record.title.encode())[:12]
    if holders:
        holder = holders[0][0]
        free = numbers.request(session, everywhere, None, purpose).number
        worktree = "" if holder.root == repo.root else holder.root
        return Clash(record.id, free, holder.path, worktree, holder.branch)
    grant = numbers.request(session, everywhere, record.number, purpose)
    if grant.number == record.number:
        return None
    return Clash(record.id, grant.number, reserver=agents.get(session.db, grant.rival))


def _holders(everywhere: Taken, record: Record) -> list[tuple[Copy, Record]]:
    """The records with the same id. RFC-7 is not ADR-7."""
    words = everywhere.words
    may_hold = {
        other
        for other in {copy.path for copy in everywhere.copies}
        if taken.name_of(other, words).number in (None, record.number)
    }
    found = {}
    for copy, data in everywhere.contents([copy for copy in everywhere.copies if copy.path in may_hold]):
        if (copy.path, data) not in found:
            found[copy.path, data] = copy, taken.record_in(copy.path, data, words)
    wanted = ids.unpadded(record.id)
    return [(copy, other) for copy, other in found.values() if other and ids.unpadded(other.id) == wanted]


def _is_kin(everywhere: Taken, path: str, record: Record, copy: Copy, other: Record) -> bool:
    """Whether the new file is that record again, renamed, translated or brought from its branch."""
    if sameness.is_same_record(record, other) or sameness.is_translation(path, copy.path, everywhere.words):
        return True
    if copy.path == path and taken.name_of(path, everywhere.words).title:  # any two records may be called 0007.md
        return True
    return _was_removed_here(everywhere.repo, copy.path)


def _was_removed_here(repo: Repo, path: str) -> bool:
    """As in the first half of a rename. A sparse checkout has not removed what it leaves out."""
    if os.path.lexists(repo.path(path)) or not repo.git_dir or not git.commit(repo, "HEAD"):
        return False
    is_left_out = any(entry.is_skipped for entry in git.entries(repo, path))
    return not is_left_out and bool(git.tree_entries(repo, "HEAD", path))
