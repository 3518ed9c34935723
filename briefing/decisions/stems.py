"""The stems by which a prompt, a path or a comment is matched with the text of a record."""

from __future__ import annotations

import os
from functools import cache, lru_cache
from itertools import chain, groupby

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    Script = Literal["spaced", "hiragana", "katakana", "han", "separator"]

_LENGTH = 6  # cutting a word off here joins its inflections in any language, and few unrelated words
_SHORTEST = 3
_ENDINGS = ("ied", "ing", "ed", "er", "ly", "ie", "e", "y")
_SEPARATORS = bytes(code for code in range(128) if not chr(code).isalnum())
_AS_SPACES = bytes.maketrans(_SEPARATORS, b" " * len(_SEPARATORS))


def of(text: str) -> list[str]:
    """In order, without the words that say nothing. An identifier gives the stems of its parts."""
    spaced = text.encode(errors="replace").translate(_AS_SPACES).decode()  # ten times as quick as `str.translate`
    return list(chain.from_iterable(map(_of_word, spaced.split())))


def is_ordinary(stem: str) -> bool:
    """Whether any request to a programmer may hold it. Two characters of Chinese are as often half a word as one."""
    return stem in _ordinary() or _script(stem[0]) == "han"


@lru_cache(50_000)
def _of_word(word: str) -> tuple[str, ...]:
    parts = [part for hump in _humps(word) for part in _split_by_script(hump.lower())]
    return tuple(_stem(part) for part in parts if _says_something(part))


def _humps(word: str) -> list[str]:
    """`HTTPServer` gives HTTP and Server. The whole word counts too, so that PostgreSQL meets postgresql."""
    if word[1:].islower() or word.isupper() or not word.isascii():
        return [word]
    starts = [0, *(at for at in range(1, len(word)) if _starts_hump(word, at))]
    if len(starts) == 1:
        return [word]
    parts = [word[start:end] for start, end in zip(starts, [*starts[1:], len(word)], strict=True)]
    if len(parts[0]) >= _LENGTH:
        return parts
    return [word, *parts]


def _starts_hump(word: str, at: int) -> bool:
    return word[at].isupper() and (word[at - 1].islower() or word[at + 1 : at + 2].islower())


def _split_by_script(word: str) -> list[str]:
    """Chinese, Japanese and Korean do not set their words apart, so they go by pairs of characters."""
    if word.isascii():
        return [word]
    found: list[str] = []
    for script, characters in groupby(word, _script):
        run = "".join(characters)
        if script == "han" and len(run) > 1:
            found += [run[at : at + 2] for at in range(len(run) - 1)]
        elif script not in ("separator", "hiragana"):  # hiragana spells grammar, not topics
            found.append(run)
    return found


def _script(character: str) -> Script:
    if "\u3040" <= character < "\u30a0":
        return "hiragana"
    if "\u30a0" <= character < "\u3100":
        return "katakana"
    if not character.isalnum():
        return "separator"
    if character < "\u3040":
        return "spaced"
    return "han"


def _says_something(word: str) -> bool:
    return len(word) > 1 and not word.isdigit() and word not in _word_lists()[0]


def _stem(word: str) -> str:
    if len(word) > _SHORTEST and not word.endswith("ss"):
        word = word.removesuffix("s")
    for ending in _ENDINGS:
        if word.endswith(ending) and len(word) - len(ending) >= _SHORTEST:
            word = word.removesuffix(ending)
            break
    is_doubled = len(word) > _SHORTEST and word[-1] == word[-2] and word[-1] != "s"  # as in "logging"
    if is_doubled:
        word = word[:-1]
    return word[:_LENGTH]


@cache
def _word_lists() -> tuple[set[str], set[str]]:
    """Words that say nothing, and words that any request to a programmer may hold."""
    with open(os.path.join(os.path.dirname(__file__), "search_words.txt"), encoding="utf-8") as file:
        empty, ordinary = file.read().split("\n\n")
    return set(empty.split()), set(ordinary.split())


@cache
def _ordinary() -> set[str]:
    return set(map(_stem, _word_lists()[1]))
