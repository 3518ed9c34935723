"""Markdown, with MDX and the admonitions of MkDocs and Docusaurus. Blocks only: see `inline` for the rest."""

import re
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.common.utils import normalizeReference
from markdown_it.token import Token

from briefing.decisions.read import comments
from briefing.decisions.read.outline import Block, Outline
from briefing.decisions.read.sentences import leads_in

# These begin with the line end before them, which is found far sooner than the start of a line.
_ADMONITION = re.compile(r'(?m)\n(?:!!!|\?\?\?\+?) +([\w-]+)(?: +"(.*)")?.*((?:\n(?: {4}.*|\t.*|[ \t]*$))*)')
_MDX_STATEMENT = r"""import .* from ['"]|import ['"]|export (?:const|default) """
_NOT_PROSE = re.compile(rf"(?m)\n(?:(?:{_MDX_STATEMENT}|:::).*|\{{/\*.*\*/\}})$")
_CRAMPED_HEADING = re.compile(r"\n#{2,6}(?=[^\W\d])")  # "##Status"
_UNDERLINE = re.compile(r"(?m)\n(?<!\n\n)[ \t>]*+(?:=++|-++)[ \t]*+$")

_CRAMPED_TITLE = re.compile(r"\s*#(?=[^\W\d])")
_ANCHOR = re.compile(r"\{#[\w-]+\}$")
_REFERENCE = re.compile(r"\[([^\[\]]+)\](?:\[([^\[\]]*)\])?(?!\()")
_HTML_HEADING = re.compile(r"<h([1-6])\b[^<>]*>(.{1,400}?)</h\1>")
_LABEL_ABOVE_ITS_VALUE = re.compile(r"(?m)^(.{0,200}</t[dh]>) *(\n)(?= *<td)")
_BETWEEN_CELLS = re.compile(r"</t[dh]>\s*<td[^<>]*>")
_TAG = re.compile(r"<[^<>]*>")
_ENFORCEMENT = re.compile(r"[\W\d_]*enforcement(?![^\W_])", re.IGNORECASE)
_LONGEST_CODE_LINE = 89


def outline(text: str) -> Outline:
    environment: dict[str, Any] = {}
    text = _as_commonmark(text)
    parser = _parser(has_underlines=bool(_UNDERLINE.search(text)))
    tokens = parser.parse(text, environment)
    collector = _Collector(environment.get("references"))
    for token in tokens:
        collector.take(token)
    return Outline(collector.blocks, enforcement=collector.enforcement)


@cache
def _parser(has_underlines: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable("table").disable(["inline", "text_join"])
    if not has_underlines:
        parser.disable("lheading")  # which goes through each paragraph a second time
    return parser


def _as_commonmark(text: str) -> str:
    """Rewrite other dialects and common slips, keeping each line where it is."""
    text = _NOT_PROSE.sub("\n", "\n" + text)
    text = _ADMONITION.sub(_as_quotation, text)
    text = text.replace("\u00a0", " ")
    if title := _CRAMPED_TITLE.match(text):
        text = f"{title[0]} {text[title.end() :]}"
    return _CRAMPED_HEADING.sub(r"\g<0> ", text).removeprefix("\n")


def _as_quotation(admonition: re.Match[str]) -> str:
    """An admonition as a quotation, led by its title in bold."""
    kind, title, content = admonition.groups()
    return f"\n> **{title or kind}**" + re.sub(r"\n(?: {4}|\t)", "\n> ", content)


class _Collector:
    """Turns the parser's flat run of tokens into blocks."""

    def __init__(self, references: dict[str, dict[str, str]] | None) -> None:
        self.blocks: list[Block] = []
        self.enforcement: list[tuple[int, str]] = []
        self._enforcement_level = 0  # of the Enforcement heading that we are under
        self._references = references or {}
        self._line = 1
        self._depth = 0  # in lists
        self._quotes = 0
        self._opens_item = False
        self._last_tag = ""

    def take(self, token: Token) -> None:
        if token.map:
            self._line = token.map[0] + 1
        if token.type == "inline":
            self._take_text(token.content)
            self._opens_item = False
        elif token.type == "list_item_open":
            self._depth += 1
            self._opens_item = True
        elif token.type == "list_item_close":
            self._depth -= 1
            self._opens_item = False
        elif token.tag == "blockquote":
            self._quotes += token.nesting
        elif token.type == "table_open":
            self.blocks.append(Block("table", "", self._line))
        elif token.type == "tr_open":
            self.blocks[-1].rows.append([])
            self.blocks[-1].cell_lines.append([])
        elif token.type == "html_block":
            self.blocks += _html(token.content, self._line, self._depth)
        elif token.type == "fence" and self._enforcement_level and _is_json(token):
            self.enforcement.append((self._line, token.content))
        elif token.type in ("fence", "code_block") and self.blocks:
            _complete_with_code(self.blocks[-1], token.content)
        self._last_tag = token.tag

    def _take_text(self, content: str) -> None:
        text = comments.out_of_inline(content).strip()
        if self._references:
            text = _REFERENCE.sub(self._inline_link, text)
        if self._last_tag in ("th", "td"):
            self.blocks[-1].rows[-1].append(text)
            self.blocks[-1].cell_lines[-1].append(self._line)
        elif self._last_tag != "p":
            level = int(self._last_tag.removeprefix("h"))
            self.blocks.append(Block("heading", _ANCHOR.sub("", text), self._line, level))
            self._follow_heading(text, level)
        elif text and self._opens_item:
            self.blocks.append(Block("item", text, self._line, self._depth))
        elif text:
            self.blocks.append(Block("paragraph", text, self._line, self._depth, is_quoted=self._quotes > 0))

    def _follow_heading(self, text: str, level: int) -> None:
        if level <= self._enforcement_level:
            self._enforcement_level = 0
        is_title = level == 1 and len(text.split()) > 1
        if not self._enforcement_level and not is_title and _ENFORCEMENT.match(text):
            self._enforcement_level = level

    def _inline_link(self, link: re.Match[str]) -> str:
        """Blocks are read one by one later, when the definition of `[text][label]` is no longer at hand."""
        if target := self._references.get(normalizeReference(link[2] or link[1])):
            return f"[{link[1]}]({target['href']})"
        return link[0]


def _is_json(fence: Token) -> bool:
    """Other listings under the heading, such as a linter's settings, are not ours to find fault with."""
    language = fence.info.strip().lower()
    could_be_json = not language or language.startswith("json")
    return could_be_json and "forbid_" in fence.content


def _complete_with_code(lead: Block, content: str) -> None:
    """Where a sentence leads into code, one line of it completes the sentence, and a listing is left out."""
    is_sentence = lead.kind != "heading" and " " in lead.text
    if not is_sentence or not leads_in(lead.text):
        return
    code = content.strip().replace("`", "")
    if 0 < len(code) <= _LONGEST_CODE_LINE and "\n" not in code:
        lead.text = f"{lead.text} `{code}`."
    else:
        lead.text = lead.text[:-1] + " …"


def _html(content: str, line: int, depth: int) -> list[Block]:
    content = comments.out_of_html(content)
    if heading := _HTML_HEADING.search(content):
        return [Block("heading", heading[2], line, int(heading[1]))]
    if content.lstrip().startswith(("<script", "<style", "<pre")):
        return []
    content = _LABEL_ABOVE_ITS_VALUE.sub(r"\2\1", content)  # the row then stands on the line of its value
    content = _BETWEEN_CELLS.sub(": ", content)  # so that a row reads as a label and its value
    text = _TAG.sub("", content)
    if text.strip():
        blank_lines = text.removesuffix(text.lstrip()).count("\n")
        return [Block("paragraph", text.strip(), line + blank_lines, depth)]
    return []
