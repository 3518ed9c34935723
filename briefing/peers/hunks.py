"""Differences between texts, line by line. Pure."""

from __future__ import annotations

from itertools import pairwise

from briefing import jsonio
from briefing.value import Value

CONTEXT = 3
EDGE = ""  # in a hunk's context, the start or the end of the file
MOST_TO_LOCATE = 200


class Hunk(Value):
    start: int  # index of its first line in the old text
    at: int  # and in the new one
    old: list[str]
    new: list[str]
    above: list[str]
    below: list[str]

    @property
    def lines(self) -> range:
        """In the old text."""
        return range(self.start, self.start + len(self.old))

    @property
    def is_whitespace(self) -> bool:
        return squeezed("".join(self.old)) == squeezed("".join(self.new))


def squeezed(text: str) -> str:
    return "".join(text.split())


def split(text: str) -> list[str]:
    """Lines with their ends. `str.splitlines` would also split at form feeds, which editors do not."""
    *lines, last = text.split("\n")
    return [line + "\n" for line in lines] + ([last] if last else [])


def span(old: str, new: str) -> list[Hunk]:
    """At most one hunk, from the first line that differs to the last. It needs no diff library."""
    a, b = split(old), split(new)
    shorter, head, tail = min(len(a), len(b)), 0, 0
    while head < shorter and a[head] == b[head]:
        head += 1
    while tail < shorter - head and a[-1 - tail] == b[-1 - tail]:
        tail += 1
    end = len(a) - tail
    above, below = [EDGE, *a[max(0, head - CONTEXT) : head]][-CONTEXT:], [*a[end : end + CONTEXT], EDGE][:CONTEXT]
    hunk = Hunk(head, head, a[head:end], b[head : len(b) - tail], above, below)
    return [hunk] if hunk.old or hunk.new else []


def refine(hunks: list[Hunk]) -> list[Hunk]:
    """Split hunks at the lines that they leave unchanged."""
    return [part for hunk in hunks for part in (_parts(hunk) if set(hunk.old) & set(hunk.new) else [hunk])]


def _parts(hunk: Hunk) -> list[Hunk]:
    from rapidfuzz.distance import Levenshtein

    numbers: dict[str, int] = {}
    a, b = ([numbers.setdefault(line, len(numbers)) for line in side] for side in (hunk.old, hunk.new))
    same = [(i, j, size) for i, j, size in Levenshtein.editops(a, b).as_matching_blocks()]
    parts, i0, j0, above = [], 0, 0, hunk.above
    for i, j, size in same:
        between = hunk.old[i : i + size]
        if (i, j) != (i0, j0):
            below = between if i + size < len(a) or j + size < len(b) else between + hunk.below
            parts.append(
                Hunk(hunk.start + i0, hunk.at + j0, hunk.old[i0:i], hunk.new[j0:j], above[-CONTEXT:], below[:CONTEXT])
            )
            above = []
        i0, j0, above = i + size, j + size, above + between
    return parts


def between(old: str, new: str) -> list[Hunk]:
    return refine(span(old, new)) if old != new else []


def dump(hunks: list[Hunk]) -> str:
    return jsonio.dumps([hunk.row() for hunk in hunks])


def load(dumped: str) -> list[Hunk]:
    return [Hunk(*row) for row in jsonio.loads(dumped.encode())]


def counts(hunks: list[Hunk]) -> tuple[int, int]:
    return sum(len(hunk.new) for hunk in hunks), sum(len(hunk.old) for hunk in hunks)


def _apply(text: str, hunks: list[Hunk]) -> str:
    lines = [*split(text), ""]
    inserted: dict[int, str] = {}
    for hunk in hunks:
        lines[hunk.start : hunk.start + len(hunk.old)] = [""] * len(hunk.old)
        inserted[hunk.start] = inserted.get(hunk.start, "") + "".join(hunk.new)
    return "".join(inserted.get(index, "") + line for index, line in enumerate(lines))


def carry(other: str, old: str, new: str, is_blind: bool = False) -> str:
    """`other`, a text related to `old`, after the change from `old` to `new`.

    Where both differ from `old` the change wins, unless it is blind: a formatter rewrites lines that nobody has read.
    """
    if other == old:
        return new
    change, kept = between(old, new), between(old, other)
    if is_blind:
        differing = {index for hunk in kept for index in (hunk.start, *hunk.lines)}
        return _apply(old, kept + [hunk for hunk in change if differing.isdisjoint(hunk.lines)])
    replaced = {index for hunk in change for index in hunk.lines}
    return _apply(old, [hunk for hunk in kept if not (hunk.old and replaced.issuperset(hunk.lines))] + change)


def adopt(view: str, current: str, known: set[int]) -> str:
    """`view`, brought up to `current` at the lines of it that are known."""
    taken, known = [], known | {-1, len(split(current))} if known else known
    for hunk in between(view, current):
        lines = [line for index, line in enumerate(hunk.new, hunk.at) if index in known]
        if len(lines) == len(hunk.new) and (lines or known >= {hunk.at - 1, hunk.at}):
            taken.append(hunk)
        elif lines:
            taken.append(hunk.but(old=[], new=lines))
    return _apply(view, taken)


def shown(text: str, output: str) -> set[int]:
    """The lines of a file that a tool's output shows, with or without line numbers or diff signs before them."""
    printed = [_spellings(line) for line in output.split("\n")]
    singles = set().union(*printed)
    pairs = {(a, b) for first, second in pairwise(printed) for a in first for b in second}
    lines = [line.strip()[:500] for line in split(text)]
    seen: dict[str, int] = {}
    for line in lines:
        seen[line] = seen.get(line, 0) + 1
    # A line that recurs, such as a closing brace, counts only beside a neighbour.
    known = {index for index, line in enumerate(lines) if line and seen[line] == 1 and line in singles}
    for index, pair in enumerate(pairwise(lines)):
        if pair in pairs and any(pair):
            known |= {index, index + 1}
    blanks: list[int] = []  # those since the last line with text; they count if the lines around them do
    for index, line in enumerate([*lines, "end"] if known else []):
        if not line:
            blanks.append(index)
        elif blanks:
            if (blanks[0] == 0 or blanks[0] - 1 in known) and (index == len(lines) or index in known):
                known.update(blanks)
            blanks = []
    return known


def _spellings(line: str) -> set[str]:
    line = line.strip()
    unnumbered = line.lstrip("0123456789")
    forms = [line, line.removeprefix("+"), line.split(":", 2)[-1], line.partition(":")[2]]
    forms += [unnumbered[1:]] if unnumbered != line else []
    return {form.strip()[:500] for form in forms if form} or {""} if unnumbered else {line, ""}


def missing(hunks: list[Hunk], text: str) -> list[Hunk]:
    """The hunks that `text` lacks, each placed where it would apply."""
    if len(hunks) > MOST_TO_LOCATE:
        return [hunk.but(at=hunk.start) for hunk in hunks]
    haystack = "\n".join(
        ["\n\0", *map(str.rstrip, text.removesuffix("\n").split("\n") if text else ()), "\0\n"]
    )  # as _joined
    placed = ((hunk, _place(hunk, haystack)) for hunk in hunks)
    return [hunk.but(at=at) for hunk, at in placed if at is not None]


def _joined(lines: list[str]) -> str:
    return "\n" + "".join(line.rstrip() + "\n" if line else "\0\n" for line in lines)


def _place(hunk: Hunk, haystack: str) -> int | None:
    """Where the hunk's old side is, or None if its new side is there instead. Less and less context is asked for."""
    for up, down in ((CONTEXT, CONTEXT), (1, 1), (1, 0), (0, 1), (0, 0)):
        above, below = hunk.above[-up:] if up else [], hunk.below[:down]
        old, new = (
            _nearest(haystack, above, side + below, wanted) if side or (above and below) else None
            for side, wanted in ((hunk.old, hunk.start), (hunk.new, hunk.at))
        )
        if old is not None and (new is None or abs(old - hunk.start) < abs(new - hunk.at)):
            return old
        if new is not None and (above or below or len("".join(hunk.new)) > 20):
            return None
    if not hunk.new:
        return None
    anchor = _nearest(haystack, hunk.above[-1:], [], hunk.start) if hunk.above else None
    return hunk.start if anchor is None else anchor


def _nearest(haystack: str, above: list[str], lines: list[str], wanted: int) -> int | None:
    """The index, nearest to `wanted`, at which `lines` stand with `above` before them."""
    needle, best, line, at = _joined(above + lines), None, len(above) - 1, 0
    while (found := haystack.find(needle, at + bool(best is not None))) >= 0:
        line, at = line + haystack.count("\n", at, found), found
        if best is not None and abs(line - wanted) >= abs(best - wanted):
            break
        best = line
    return best
