"""What a subfolder such as rejected/ or archive/ says of a record. It ranks below the record's own status."""

from __future__ import annotations

import posixpath
from functools import lru_cache
from typing import TYPE_CHECKING

from briefing.base.text import one_line
from briefing.decisions.link.node import Node
from briefing.decisions.model import DEAD, IN_FORCE, Finding
from briefing.decisions.read.vocabulary import Vocabulary, fold_name

if TYPE_CHECKING:
    from briefing.decisions.model import Status


def apply(node: Node, folder: str, words: Vocabulary) -> list[Finding]:
    """Gives a record with no status that of its shelf, and warns of one whose status says otherwise."""
    name, status = _shelf(node.home, folder, words)
    if not status:
        return []
    if status != "unknown" and node.home.endswith("/" + name):
        node.home = posixpath.dirname(node.home)
        node.shelf = name
    if node.status == "unstated":
        node.status = status
        node.record = node.record.but(status_text=one_line(name))
        return []
    if _agree(node.status, status):
        return []
    record = node.record
    message = f'The status is "{record.status_text}", but it lies in {one_line(name)}/. The status counts.'
    return [
        Finding("folder-status", "warning", node.path, record.status_line, message, "Change the status, or move it.")
    ]


@lru_cache(4)  # records come folder by folder
def _shelf(home: str, folder: str, words: Vocabulary) -> tuple[str, Status | None]:
    """The innermost shelf. What is in an archive may or may not still hold."""
    subfolders = home[len(folder) :].split("/")
    for name in reversed([posixpath.basename(folder), *subfolders]):
        folded = words.without("folders", fold_name(name))  # as in adr-archive/
        if status := words.status_named(folded):
            return name, status
        if folded in words.words("archives"):
            return name, "unknown"
    return "", None


def _agree(written: Status, shelved: Status) -> bool:
    if shelved == "unknown":
        return written not in IN_FORCE
    return written == shelved or (written in DEAD and shelved in DEAD)
