"""The id, date and title in a heading or a file name."""

import re
from dataclasses import dataclass
from datetime import date

from briefing.decisions import status
from briefing.decisions.vocabulary import Vocabulary, fold

_ISO_DATE = r"((?:19|20)\d\d)[-/.年](\d\d?)(?:[-/.月](\d\d?)日?)?(?!\d)"
_DATE = re.compile(rf"(?<!\d){_ISO_DATE}|(?<!\d)(\d\d?)\.(\d\d?)\.((?:19|20)\d\d)")
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_NAMED_DATE = re.compile(rf"(?i)\b(?:(\d\d?)\w* )?({'|'.join(_MONTHS)})[a-z]*\.? (?:(\d\d?)\w*,? )?((?:19|20)\d\d)\b")
_LEADING_DATE = re.compile(
    rf"[\[(]?(?:{_ISO_DATE}|((?:19|20)\d\d)([01]\d)([0-3]\d)\d*)(?:[ T]\d\d:\d\d(?::\d\d)?Z?)?[\])]?"
)
_SEPARATORS = " \t:：.-–—·|_、"
# "ADR-0007", "adr 7", "ODH-ADR-Operator-0002", "D045", "#12" or a bare number.
_ID = re.compile(
    r"\[?(?:(?P<prefix>(?:[A-Z]+[-_])*(?i:adr)(?:[-_][A-Za-z]+(?=[-_]\d{3}))?|[A-Z]{1,8}(?:-[A-Z]{1,8})?|(?i:dec))"
    r"(?P<joint>[-_ #]{0,2})|#)?(?P<number>\d{1,6}[a-z]?)(?:\]|(?![^\W_]|\.\d))"
)
_TAG = re.compile(r"^[\[(]([^\])]{1,60})[\])]|^([A-Z]{3,12})\b:?|[\[(（]([^\[\]()（）]{1,60})[\])）]$| [-–—] (\w+)$")


@dataclass
class Name:
    title: str = ""
    id: str = ""
    number: int | None = None
    date: str = ""
    status: str = ""  # as written


def find_date(text: str) -> str:
    """The first date in a text, as ISO 8601. A form that is ambiguous, such as 01/02/2024, is not read."""
    if match := _DATE.search(text):
        year, month, day = match.group(1, 2, 3) if match[1] else match.group(6, 5, 4)
        return _iso(year, month, day)
    if match := _NAMED_DATE.search(text):
        return _iso(match[4], str(_MONTHS.index(match[2].lower()) + 1), match[1] or match[3])
    return ""


def _iso(year: str, month: str, day: str | None) -> str:
    try:
        return date(int(year), int(month), int(day or 1)).isoformat()[: 10 if day else 7]
    except ValueError:
        return ""


def of_file(stem: str, words: Vocabulary) -> Name:
    name = _without_prefixes(stem, words, in_file_name=True)
    title = " ".join(re.sub(r"[-_]+", " ", name.title).split())
    name.title = title[:1].upper() + title[1:]
    return name


def of_heading(text: str, words: Vocabulary) -> Name:
    name = _without_prefixes(re.sub(r"^[^\w\[(#«\"“'「./@<-]+", "", text), words, in_file_name=False)
    for tag in list(_TAG.finditer(name.title))[::-1]:
        inside = next(filter(None, tag.groups()))
        rest = (name.title[: tag.start()] + name.title[tag.end() :]).strip(" :-–—")
        if rest and _LEADING_DATE.fullmatch(inside):
            name.title, name.date = rest, name.date or find_date(inside)
        elif rest and status.bare(inside, words) and _is_tag(tag, inside, words):
            name.title, name.status = rest, inside
    return name


def _is_tag(tag: re.Match[str], inside: str, words: Vocabulary) -> bool:
    """In "RFC 7807 errors" and "OPEN API" the capitals open the title; in "DRAFT Use queues" they do not."""
    return not tag[2] or tag[0].endswith(":") or len(inside) > 4


def _without_prefixes(text: str, words: Vocabulary, in_file_name: bool) -> Name:
    name = Name()
    for _ in range(3):  # an id, a date and a word such as "Decision:", in any order
        if not name.date and (match := _LEADING_DATE.match(text)):
            name.date = _iso(*(match.group(1, 2, 3) if match[1] else match.group(4, 5, 6)))
            end = match.end() if name.date else 0
        elif not name.id and (match := _ID.match(text)) and (in_file_name or _reads_as_id(match, text, name)):
            prefix = match["prefix"] or "ADR"
            joint = "" if len(prefix) == 1 and not match["joint"] else "-"
            name.id = (prefix.upper() if prefix.islower() else prefix) + joint + match["number"]
            name.number, end = int(match["number"].rstrip("abcdefghijklmnopqrstuvwxyz")), match.end()
        else:
            end = _kind_prefix(text, words)
        text = (
            re.sub(f"^[{re.escape(_SEPARATORS)})]+?(?=[^{re.escape(_SEPARATORS)})]|(?<= )[-._]+\\w|$)", "", text[end:])
            if end
            else text
        )
    name.title = text.strip()
    return name


def _reads_as_id(match: re.Match[str], text: str, name: Name) -> bool:
    """Numbers also open titles: "12 factor apps", "S3 for uploads", "HTTP 2 everywhere"."""
    prefix, rest = match["prefix"] or "", text[match.end() :]
    if prefix.upper().endswith(("ADR", "DEC")) or prefix in ("D", "DR", "AD"):
        return True
    if match["number"][0] == "0" and not name.date:
        return True
    if not prefix:
        return text[0] in "#[" or bool(re.match(r"[.:)：、]| [-–—]|$", rest))
    return match["joint"] == "-" and bool(re.match(r"[.:：]| [-–—]|$", rest))


def _kind_prefix(text: str, words: Vocabulary) -> int:
    """The length of a lead such as "Architecture Decision Record:", "Decision " before 3, or "ADR-XYZ:"."""
    match = re.match(r"([^\d:：#]{2,32}?) ?(?:[:：]| [-–—] |(?=#?\d+\s?[:：.\-–—]))", text)
    if match and fold(match[1]) in words.words("kinds"):
        return match.end()
    match = re.match(r"ADR[- ]?[\w-]{1,12}:|(?i:adr)[-_]", text)
    return match.end() if match else 0
