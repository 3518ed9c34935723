"""Where a text names records, and which of them form one list."""

import re
from dataclasses import dataclass

from briefing.decisions.read.vocabulary import Vocabulary, fold

Span = tuple[int, int]

_ID = re.compile(
    r"(?=[A-Z]|adr)(?<![A-Za-z\d_/.-])"
    r"(?P<prefix>[A-Za-z]++(?:-[A-Za-z]++)*+)"
    r"(?P<joint>[- ]#?|)"
    r"(?P<number>20\d{2,6}-\d{1,4}|\d{1,6})"
    r"(?!\d|[./-]\d)"  # no version or date
)
_LINK = re.compile(r"\[[^\[\]]*\]\([^)]*\)")
_HIDDEN = "\ue000"
_HIDDEN_LINK = re.compile(f"{_HIDDEN}+")
_ENTRY = re.compile(r"§§? ?\d{1,4}(?!\d|\.\d)")
_ASIDE = re.compile(r"[(（][^()（）]*(?:[)）]|$)")
_SLASH_AFTER_ID = re.compile(r"\b((?:ADR|[A-Z]{1,6}-)[- ]?\d+)/(?=[A-Z\d])")
_RUN = re.compile(r"\b(?P<prefix>(?i:adr)(?=s?[- ]?\d)|[A-Z]{1,6}(?=-\d))s?[- ]?(?P<number>\d{1,6})\b")
_FURTHER = re.compile(
    r"(?P<joint> ?[,/&、–] ?(?:\w{1,5} )?| \w{1,7} )(?P<prefix>[A-Z]{1,6}[- ]?)?(?P<number>\d{1,6})\b"
)
_GOES_ON = re.compile(r"[-./:]\d| (\w+)")
_SEPARATOR = re.compile(r"[,;/&+·、，；]")
_LONGEST_RANGE = 50


@dataclass
class Mention:
    """One record of a list, with the words on each side of it."""

    before: str
    name: str
    after: str


def is_id(match: re.Match[str]) -> bool:
    """Any prefix but ADR needs capitals and no space, or "Java 17" and "HTTP 404" would be ids."""
    if match["prefix"].upper() == "ADR":
        return True
    return match["prefix"][:2].isupper() and match["joint"] != " "


def id_matches(text: str) -> list[re.Match[str]]:
    return list(filter(is_id, _ID.finditer(text)))


def masked(text: str) -> str:
    """A copy of equal length with its links hidden, since a link's label is another record's title."""
    return _LINK.sub(lambda link: _HIDDEN * len(link[0]), text)


def without_asides(text: str) -> str:
    """A copy of equal length with blanks for what stands in brackets."""
    return _ASIDE.sub(lambda aside: " " * len(aside[0]), text)


def spans(text: str) -> list[Span]:
    """Each link and id. "§3" is a section of a record named beside it, and otherwise an entry of the same log."""
    hidden = masked(text)
    matches = [*_HIDDEN_LINK.finditer(hidden), *id_matches(hidden)] or _ENTRY.finditer(hidden)
    return sorted(match.span() for match in matches)


def is_entry(name: str) -> bool:
    return _ENTRY.fullmatch(name) is not None


def spelt_out(text: str, words: Vocabulary) -> str:
    """With each id of "ADRs 1 and 2", "ADR-001/002" or "ADR-1 to ADR-3" in full."""
    text = _SLASH_AFTER_ID.sub(r"\1 / ", text)
    hidden = masked(text)
    pieces = []
    done = 0
    while run := _RUN.search(hidden, done):
        numbers, end = _numbers_of(run, words)
        pieces.append(text[done : run.start()])
        if len(numbers) == 1:
            pieces.append(run[0])
        else:
            pieces.append(", ".join(f"{run['prefix']}-{number}" for number in numbers))
        done = end
    return "".join(pieces) + text[done:]


def _numbers_of(run: re.Match[str], words: Vocabulary) -> tuple[list[str], int]:
    """The numbers that share one prefix, and where the last ends."""
    numbers = [run["number"]]
    end = run.end()
    while (further := _FURTHER.match(run.string, end)) and _continues(run, further, words):
        between = range(int(numbers[-1]) + 1, int(further["number"]))
        if _is_range(further["joint"], words) and len(between) < _LONGEST_RANGE:
            numbers += map(str, between)
        numbers.append(further["number"])
        end = further.end()
    return numbers, end


def _is_range(joint: str, words: Vocabulary) -> bool:
    return joint == "–" or fold(joint) in words.words("through")


def _continues(run: re.Match[str], further: re.Match[str], words: Vocabulary) -> bool:
    is_range = _is_range(further["joint"], words)
    if further["prefix"]:
        return is_range and further["prefix"].rstrip("- ") == run["prefix"]
    if not is_range and words.without("conjunctions", fold(further["joint"])):
        return False
    return _is_like_a_record_number(further, run["number"], words)


def _is_like_a_record_number(further: re.Match[str], first: str, words: Vocabulary) -> bool:
    """Unlike those of "ADR 3, 2024", "ADR 3, 12 May" and "ADR 3 and 2 others"."""
    number = further["number"]
    if len(number) > len(first) + 1:
        return False
    if first.startswith("0") and len(number) == 4 and not number.startswith("0"):
        return False
    following = _GOES_ON.match(further.string, further.end())
    if not following:
        return True
    if not following[1]:
        return False
    return number.startswith("0") or fold(following[1]) in words.words("conjunctions")


def listed(text: str, words: Vocabulary) -> list[Mention]:
    """The first record that a text names and those listed with it. Any that it goes on to discuss are left out."""
    found = _outside_asides(spans(text), text)
    if not found:
        return []
    mentions: list[Mention] = []
    before = text[: found[0][0]]
    starts = [start for start, _ in found[1:]] + [len(text)]
    for (start, end), next_start in zip(found, starts, strict=True):
        gap = text[end:next_start]
        if mentions and words.starts("predicates", fold(without_asides(masked(gap)))):
            break  # "…, and ADR 2 stays as it is"
        parted = _parted(gap, words)
        if next_start == len(text) or not parted:
            return [*mentions, Mention(before, text[start:end], text[end:])]
        mentions.append(Mention(before, text[start:end], parted[0]))
        before = parted[1]
    return mentions


def _outside_asides(found: list[Span], text: str) -> list[Span]:
    visible = without_asides(masked(text))
    return [span for span in found if visible[span[0]] != " "] or found


def _parted(gap: str, words: Vocabulary) -> tuple[str, str] | None:
    """What belongs to the record on the left and to the one on the right, if a list goes on between them."""
    visible = without_asides(masked(gap))
    joints = [*_SEPARATOR.finditer(visible), *words.as_written("conjunctions").finditer(visible)]
    if not joints:
        return None
    last = max(joints, key=re.Match.end)
    left = fold(visible[: last.start()])
    right = fold(visible[last.end() :])
    if words.has("explaining", left) or not _may_open_an_item(right, words):
        return None
    return gap[: last.start()], gap[last.end() :]


def _may_open_an_item(folded: str, words: Vocabulary) -> bool:
    """As "section 3 of" and "the retry rule in" do, and "see" and "builds on" do not."""
    if not words.without("asides", words.without("partly", words.without("filler", folded))):
        return True
    opens_a_part = folded[0].isdigit() or any(words.starts(name, folded) for name in ("filler", "sections", "partly"))
    return opens_a_part and words.ends("within", words.without("kinds", folded))
