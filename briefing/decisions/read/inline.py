"""Inline Markdown to plain text, for the few places that are shown."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from briefing.base.text import visible
from briefing.decisions.read.vocabulary import CJK

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

MAX_CHARS = 1500  # more than any title or gist can use
LINK_TARGET = re.compile(r"\]\(<?([^)\s>]{1,300})")

_MARKUP = re.compile(r"[*_`\[<&\\~]")
_FOOTNOTE = re.compile(r"(?<=[\w.])\[\^\w+\]")
# Markdown takes the `<T>` of `List<T>` for a tag too, and that must stay in the text.
_HTML_TAG = re.compile(r"</|<(?:[abipsu]|br|em|strong|span|div|img|code|kbd|su[bp]|small|font|mark|del)\b|<[!?]|.*=")
# Chinese and Japanese put no space where a line is wrapped. Korean does.
_BREAK_IN_CJK = f"\n(?<=[{CJK}，。、]\n)(?=[{CJK}])(?![\uac00-\ud7af])"


@cache
def _parser() -> MarkdownIt:
    """Slow to import, and a catalog is mostly rebuilt with every parse remembered."""
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable("strikethrough")


@lru_cache(2048)  # several rules look at the same few blocks
def plain(source: str) -> str:
    text = source[:MAX_CHARS]
    if "\n" in text and not text.isascii():  # the expression is slow to compile
        text = re.sub(_BREAK_IN_CJK, "", text)
    if _MARKUP.search(text):
        [line] = _parser().parseInline(_FOOTNOTE.sub("", text))
        text = "".join(map(_shown, _not_struck(line.children or [])))
    text = visible(text).replace("<!--", "<\\!--")  # this one was code or escaped, and must not open a comment later
    return " ".join(text.split())


def _not_struck(tokens: list[Token]) -> Iterator[Token]:
    open_strikes = 0
    for token in tokens:
        if token.type == "s_open":
            open_strikes += 1
        elif token.type == "s_close":
            open_strikes -= 1
        elif not open_strikes:
            yield token


def _shown(token: Token) -> str:
    if token.type == "text":
        return token.content.replace("**", "")  # left over where bold adjoins CJK
    if token.type in ("softbreak", "hardbreak"):
        return " "
    if token.type == "image":
        return ""
    if token.type == "html_inline":
        return _shown_html(token.content)
    return token.content


def _shown_html(tag: str) -> str:
    if not _HTML_TAG.match(tag):
        return tag
    if tag.startswith("<br"):
        return " "
    return ""
