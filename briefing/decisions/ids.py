"""Gives every record an id of its own, and finds a decision by any reasonable spelling of it."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable

from briefing.decisions.model import Decision
from briefing.errors import BriefingError
from briefing.text import one_line, some, suggestion


def slug(title: str, length: int) -> str:
    return "-".join(re.findall(r"[^\W_]+", title.lower())[:length])[: 12 * length]


def unique(wanted: list[str], paths: list[str], titles: list[str]) -> list[str]:
    """Ids that clash get the folder that tells them apart, then words of their titles, then a counter."""
    found = [id or slug(title, 3) or "record" for id, title in zip(wanted, titles, strict=True)]

    def refine(rename: Callable[[int, list[int]], str]) -> None:
        groups = defaultdict(list)
        for index, id in enumerate(found):
            groups[_normal(id)].append(index)
        for group in groups.values():
            if len(group) > 1:
                for index, id in [(index, rename(index, group)) for index in group]:
                    found[index] = id

    folders = [posixpath.dirname(path).split("/") for path in paths]
    shared: dict[int, set[str]] = {}

    def with_folder(index: int, group: list[int]) -> str:
        if group[0] not in shared:
            shared[group[0]] = set.intersection(*(set(folders[other]) for other in group))
        own = [part for part in folders[index] if part not in shared[group[0]]]
        return f"{one_line(own[-1], 30).replace(' ', '-')}/{found[index]}" if own and own[-1] and not wanted[index][:1].isdigit() else found[index]

    refine(with_folder)
    stems = list(found)
    for length in (2, 4, 6):
        refine(lambda i, _, n=length: f"{stems[i]}-{slug(titles[i], n)}" if wanted[i] else slug(titles[i], n + 2) or "record")  # type: ignore[misc]
    counters: dict[int, int] = defaultdict(int)

    def with_counter(index: int, group: list[int]) -> str:
        counters[group[0]] += 1
        return f"{stems[index]}~{counters[group[0]]}"

    refine(with_counter)
    return found


def _normal(id: str) -> str:
    """ADR-0007, adr7 and "ADR 7" are one id. D-001 and D001 are kept apart only by an exact match."""
    return re.sub(r"[-_ #]*(?<!\d)0*(\d+)", r"-\1", id.lower()).strip("-")


def matching(decisions: list[Decision], name: str) -> list[Decision]:
    """The decisions that a name fits best: by id, by number, by path or by file name."""
    wanted = _normal(name)
    number = re.compile(rf"(?:^|/)(?:[a-z-]+-)?{re.escape(wanted.removeprefix('adr-'))}(?:$|[-~](?!\d\d?(?:-|$)))")
    tests: list[Callable[[Decision], object]] = [
        lambda d: d.id == name,
        lambda d: _normal(d.id) in (wanted, f"adr-{wanted}"),
        lambda d: name in (d.path, posixpath.basename(d.path), posixpath.splitext(posixpath.basename(d.path))[0]),
        lambda d: wanted and number.search(_normal(d.id)),
    ]
    return next((found for test in tests if (found := list(filter(test, decisions)))), [])


def find(decisions: list[Decision], name: str) -> Decision:
    found = matching(decisions, name)
    if len(found) == 1:
        return found[0]
    if found:
        choices = some([f"{d.id} ({d.path})" for d in found], 8)
        raise BriefingError(f"{one_line(name)} fits several decisions. Name one of: {choices}.")
    hint = suggestion(name, [d.id for d in decisions])
    raise BriefingError(f"No decision has the id {one_line(name)}.{hint} `briefing list` shows them all.")
