"""Looks words up in words/*.toml and in the project's own additions, whatever their case, accents or punctuation."""

from __future__ import annotations

import re
import unicodedata
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, cast, get_args

if TYPE_CHECKING:
    from briefing.decisions.model import Status

# What a heading or field introduces: a list under [labels] in words/, or "" for none.
Role = Literal[
    "",
    "status",
    "date",
    "title",
    "id",
    "decision",
    "outcome",
    "summary",
    "context",
    "options",
    "supersedes",
    "superseded_by",
    "amends",
    "amended_by",
    "paths",
    "other",
]
Tables = dict[str, dict[str, list[str]]]

FOLDER = Path(__file__).with_name("words")
CJK = "\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_CJK_LETTER = re.compile(f"[{CJK}]")
is_cjk = _CJK_LETTER.match

_MAX_LABEL_CHARS = 80
_LETTER = "[0-9a-zà-ưạ-ỹа-џґ]"  # of the scripts that put spaces between words
_ACCENT = re.compile("[\u0300-\u036f]")
_PLAIN_LETTERS = {"ł": "l", "đ": "d", "ı": "i"}  # Unicode does not split these into a letter and an accent
_TYPOGRAPHY = re.compile("[—–“”‘’→§·×]")
_NOT_WORD = re.compile(r"[\W_]+")
_ASCII_WORDS = bytes(ord(chr(code).lower() if chr(code).isalnum() else " ") for code in range(128)).ljust(256)
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LABEL_PARTS = re.compile(
    r"[(（)）\[\]/&,:：|+]|\s[-–—]\s|\s(?:and|und|et|y|e|en|i|och|ve|dan|và|и|і|та|및)\s|[与和と]"
)
_NUMBERING = re.compile(r"^(?:\d{1,2} |[ivx]+ |[一二三四五六七八九十] )+")
_IN_PART: dict[Role, Role] = {
    "supersedes": "amends",
    "amends": "amends",
    "superseded_by": "amended_by",
    "amended_by": "amended_by",
}
_WILDCARDS = {"*": r"\w*", "?": r"\w"}  # at the end of an entry


class StatusWord(NamedTuple):
    """A word in folded text that stands for a status."""

    status: Status
    start: int
    end: int


def fold(text: str) -> str:
    """Words alone, without case or accents, one space apart."""
    if not text.isascii():
        text = _TYPOGRAPHY.sub(" ", text)  # often all that keeps an English text from the quick way
    if text.isascii():
        return b" ".join(text.encode().translate(_ASCII_WORDS).split()).decode()
    decomposed = unicodedata.normalize("NFKD", text)
    text = unicodedata.normalize("NFC", _ACCENT.sub("", decomposed)).lower()
    for letter, plain in _PLAIN_LETTERS.items():
        text = text.replace(letter, plain)
    return _NOT_WORD.sub(" ", text.lower()).strip()


@lru_cache(4096)
def fold_name(name: str) -> str:
    """As `fold`, for a file or folder name, which may be in camel case."""
    return fold(_CAMEL_HUMP.sub(" ", name))


def _any_of(entries: list[tuple[str, str]], flags: int = 0) -> re.Pattern[str]:
    """Finds any of some words, the longest first. Each comes with the expression for what may end it."""
    spaced: dict[str, list[str]] = {}  # by first letter, so that a search tries few of them at each word
    unspaced = []
    for word, ending in sorted(entries, key=lambda entry: -len(entry[0])):
        if is_cjk(word):
            unspaced.append(re.escape(word) + ending)
        elif word:
            spaced.setdefault(word[0].lower(), []).append(re.escape(word[1:]) + ending)
    if not spaced:
        return re.compile("|".join(unspaced), flags)
    groups = [f"{re.escape(first)}(?:{'|'.join(rests)})" for first, rests in spaced.items()]
    whole_words = rf"(?<!{_LETTER})(?:{'|'.join(groups)})(?!{_LETTER})"
    return re.compile("|".join([whole_words, *unspaced]), flags)


def read_file(path: Path) -> Tables:
    import tomllib  # the tables mostly come from a cache

    return tomllib.loads(path.read_text(encoding="utf-8"))


def read_tables() -> Tables:
    """Each file adds to the lists of the same name in the others."""
    tables: Tables = {}
    for path in sorted(FOLDER.glob("*.toml")):
        for table, lists in read_file(path).items():
            for name, words in lists.items():
                tables.setdefault(table, {}).setdefault(name, []).extend(words)
    return tables


class Vocabulary:
    def __init__(self, additions: dict[str, list[str]] | None = None, tables: Tables | None = None) -> None:
        tables = tables or read_tables()
        self.statuses = cast("list[Status]", list(tables["statuses"]))
        self._labels = [role for role in get_args(Role) if role]
        self._additions = additions or {}
        self.lists: dict[str, list[str]] = {}
        for table in tables.values():
            self.lists.update(table)
        for name, words in self._additions.items():
            self.lists[name] = self.lists[name] + words
        self.role = lru_cache(4096)(self._role)
        self.words = cache(self._words)
        self._telling_words = cache(self._longest_words)
        self.expression = cache(self._expression)
        self.as_written = cache(self._as_written)

    def _words(self, name: str) -> frozenset[str]:
        return frozenset(map(fold, self.lists[name]))

    def _expression(self, name: str) -> re.Pattern[str]:
        """Finds any entry of a list in folded text."""
        return _any_of([(fold(entry), _WILDCARDS.get(entry[-1], "")) for entry in self.lists[name]])

    def _as_written(self, *names: str) -> re.Pattern[str]:
        """Finds any entry of some lists in text that is not folded, for when its position matters."""
        return _any_of([(entry, "") for name in names for entry in self.lists[name]], re.IGNORECASE)

    def has(self, name: str, text: str) -> bool:
        """Whether a text holds an entry of a list."""
        return self.expression(name).search(fold(text)) is not None

    def starts(self, name: str, folded: str) -> bool:
        return self.expression(name).match(folded) is not None

    def ends(self, name: str, folded: str) -> bool:
        return any(match.end() == len(folded) for match in self.expression(name).finditer(folded))

    def without(self, name: str, folded: str) -> str:
        """What is left of a text once the entries of a list are taken out."""
        return self.expression(name).sub("", folded).strip()

    @cached_property
    def _roles(self) -> dict[str, Role]:
        # The lists that the project added to come last, so that its use of a word wins.
        added = [name for name in self._additions if name in self._labels]
        roles: dict[str, Role] = {}
        for role in self._labels + added:
            roles.update(dict.fromkeys(self.words(role), role))
        return roles

    def _longest_words(self, role: Role) -> frozenset[str]:
        """Of each label of a role, or of any role. The longest word is the one that other texts have least."""
        labels = [label for label, its_role in self._roles.items() if role in ("", its_role)]
        return frozenset(max(label.split(" "), key=len) for label in labels)

    def may_name(self, role: Role, text: str) -> bool:
        """A quick look, which is False only if no label in a text has the role, or for "" any role."""
        folded = fold(text)
        if not folded.isascii() and _CJK_LETTER.search(folded):  # whose words are not set apart
            return True
        return not self._telling_words(role).isdisjoint(folded.split(" "))

    def _role(self, label: str) -> Role:
        """What a label introduces, or nothing. "Context and problem" and "Décision (v2)" count too."""
        if len(label) > _MAX_LABEL_CHARS or not self.may_name("", label):
            return ""
        if amendment := self._partial_relation(label):
            return amendment
        roles = self._roles_of_parts(label)
        if not roles:
            return ""
        if roles[0] or len(roles) == 1:
            return roles[0]
        # The whole label is unknown, so its first part speaks for it, unless it is as in "Context and decision".
        if roles[1] and "decision" in roles:
            return "decision"
        return roles[1]

    def _partial_relation(self, label: str) -> Role:
        """A label such as "Supersedes (in part)" or "partly_superseded_by" introduces an amendment."""
        folded = fold(label)
        rest = " ".join(self.without("partly", folded).split())
        if rest == folded:
            return ""
        return _IN_PART.get(self._roles.get(rest, ""), "")

    def _roles_of_parts(self, label: str) -> list[Role]:
        """The role of the whole label, then that of each part."""
        roles: list[Role] = []
        for part in (label, *_LABEL_PARTS.split(label.lower())):
            if name := _NUMBERING.sub("", fold(part)):
                roles.append(self._roles.get(name, ""))
        return roles

    def status_named(self, folded: str) -> Status | Literal[""]:
        """The status, if a name is a status word and nothing else."""
        word = self.status_word(folded)
        if word and (word.start, word.end) == (0, len(folded)):
            return word.status
        return ""

    def status_word(self, folded: str) -> StatusWord | None:
        """The first status word in a text."""
        found = []
        for status in self.statuses:
            if match := self.expression(status).search(folded):
                found.append(StatusWord(status, match.start(), match.end()))
        return min(found, key=self._precedence, default=None)

    def _precedence(self, word: StatusWord) -> tuple[int, int, bool, str]:
        """The earliest wins, then the longest, then one from a list that the project added to."""
        return word.start, -word.end, word.status not in self._additions, word.status
