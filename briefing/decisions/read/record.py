"""A record's fields. Apart from the code that reads them, which a remembered parse need not import."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from briefing.base.value import Value

if TYPE_CHECKING:
    from collections.abc import Sequence

    from briefing.decisions.model import Status
    from briefing.decisions.read import relations, status_rank
    from briefing.decisions.read.left_out import LeftOut
    from briefing.decisions.read.outline import StatusSource


class Record(Value):
    """A record as its own file describes it, before any other record is consulted."""

    id: str
    number: int | None
    title: str
    date: str
    status: Status
    status_text: str
    status_line: int  # holds the status's value, or is `line` if none is written
    gist: str
    detail: str
    line: int
    end_line: int
    relations: list[relations.Relation]
    roles: list[str]  # the parts that it has, "length" if it is more than a few lines, "paragraph" if just one
    cited_ids: list[tuple[str, int]]
    cited_links: list[str]
    named_paths: list[str]
    is_ordinal: bool
    patterns: Sequence[tuple[str, str]] = ()  # front matter key and pattern
    status_source: StatusSource = ""
    status_conflicts: Sequence[status_rank.Conflict] = ()
    title_line: int = 1
    gist_line: int = 0  # 0 if there is no gist
    body: bytes = b""  # its blocks, for `passages`
    forbids: Sequence[tuple[Any, ...]] = ()  # each a `forbid.Written`, as `marshal` can store it


class Reading(NamedTuple):
    """All that one file gave."""

    records: list[Record]
    faults: list[tuple[int, str]]  # the line and message of each in the front matter
    left_out: list[LeftOut]
