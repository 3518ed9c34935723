"""A log of many decisions, split into its entries: headings, table rows or bullets, in any mixture."""

import re
from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass, field

from briefing.decisions import references, titles
from briefing.decisions.inline import plain
from briefing.decisions.outline import Block, body
from briefing.decisions.sentences import sentences
from briefing.decisions.vocabulary import Vocabulary, fold, fold_name

_TELLING = ("status", "decision", "context")


@dataclass
class Entry:
    name: titles.Name
    blocks: list[Block]
    line: int
    end_line: int = 0
    is_row: bool = False


@dataclass
class _Section:
    heading: Block
    name: titles.Name
    blocks: list[Block] = field(default_factory=list)  # those before its first subsection
    children: list["_Section"] = field(default_factory=list)

    def flat(self) -> list[Block]:
        return self.blocks + [block for child in self.children for block in (child.heading, *child.flat())]

    @property
    def is_labelled(self) -> bool:
        """Has a status, decision or context of its own."""
        parts = self.blocks + [child.heading for child in self.children if not child.is_named]
        return any(block.role in _TELLING for block in parts)

    @property
    def is_named(self) -> bool:
        return bool(self.name.title and (self.name.id or self.name.date)) and not (
            self.heading.role and self.heading.text[0].isdigit()
        )


def entries(blocks: list[Block], words: Vocabulary, last_line: int) -> list[Entry]:
    root = _tree(blocks, words)
    if len(root.children) == 1 and not root.children[0].name.id:  # the log's own title
        root = _Section(root.heading, root.name, root.blocks + root.children[0].blocks, root.children[0].children)
    found = sorted(_within(root, titles.Name(), words), key=lambda entry: entry.line)
    in_full = {key for e in found if not e.is_row for key in (e.name.id, fold(e.name.title)) if key}
    found = [e for e in found if not (e.is_row and {e.name.id, fold(e.name.title)} & in_full)]
    starts = sorted({block.line for block in blocks} | {last_line + 1})
    for entry in found:
        last = max([entry.line, *(block.line for block in entry.blocks)])
        entry.end_line = entry.line if entry.is_row else starts[min(bisect(starts, last), len(starts) - 1)] - 1
    return found


def _tree(blocks: list[Block], words: Vocabulary) -> _Section:
    path = [_Section(Block("heading", "", 0), titles.Name())]
    for block in blocks:
        if block.kind != "heading":
            path[-1].blocks.append(block)
            continue
        struck = re.fullmatch(r"(.*?)~~(.+)~~(.*)", block.text)
        name = titles.of_heading(plain("".join(struck.groups()) if struck else block.text), words)
        name.status = name.status or ("deprecated" if struck and 2 * len(struck[2]) > len(name.title) else "")
        if not name.date and len(name.title) < 20 and (date := titles.find_date(name.title)):
            name.title, name.date = "", date
        section = _Section(block, name)
        while len(path) > 1 and (path[-1].heading.level >= block.level or _same_series(path[-1], section)):
            path.pop()
        path[-1].children.append(section)
        path.append(section)
    return path[0]


def _same_series(above: _Section, below: _Section) -> bool:
    """DR-16 is no part of DR-15, even under a deeper heading."""
    is_entry = above.name.id and (above.is_labelled or not above.name.is_ordinal)
    return bool(is_entry) and below.name.id not in ("", above.name.id) and not below.name.is_ordinal


def _within(group: _Section, inherited: titles.Name, words: Vocabulary) -> Iterator[Entry]:
    """The entries under a heading that is not itself one. They inherit its date or status."""
    children = [child for child in group.children if not _is_guidance(child, words)]
    has_ids = any(not s.name.is_ordinal and s.name.id for child in children for s in (child, *child.children))
    if has_ids and not any(child.name.is_ordinal and child.is_labelled for child in children):
        # Beside entries with ids of their own, "3. Changing decisions" is a chapter.
        children = [c for c in children if not c.name.is_ordinal or _is_structured_below(c)]
    structured = any(_is_structured(child) for child in children)
    yield from _loose(group.blocks, inherited, words, any_bullet=not structured)
    has_peers = any(child.is_named or child.is_labelled for child in children)
    for at, child in enumerate(children):
        role, name = child.heading.role, child.name
        if role == "decision" and _is_bare_block(child, children[at + 1 : at + 2], words):
            parts = [child.heading, *child.flat()]
            for other in children[at + 1 : at + 8]:
                if other.heading.role in ("", "decision") or other.is_named:
                    break
                parts += [other.heading, *other.flat()]
            yield from _untitled(child.blocks[0].text, parts, child.heading.line, inherited, words)
        elif role and role != "decision" and not child.is_named and not child.is_labelled:
            if role == "summary":
                yield from _loose(child.blocks, inherited, words, any_bullet=False)
        elif _is_group(child, words):
            status = _group_status(name.title, words) or inherited.status
            yield from _within(child, titles.Name(date=name.date or inherited.date, status=status), words)
        elif child.is_named or child.is_labelled or (child.flat() and (has_peers or not structured)):
            yield from _headed(child, inherited, words)


def _is_structured(section: _Section) -> bool:
    return section.is_named or section.is_labelled or any(map(_is_structured, section.children))


def _is_guidance(section: _Section, words: Vocabulary) -> bool:
    title = fold(section.name.title)
    if section.is_named and (section.is_labelled or not section.name.is_ordinal):
        return False
    if section.is_labelled:
        rest = words.expression("guidance").sub("", words.expression("kinds").sub("", title))
        return bool(title) and (not rest.strip() or words.ends("templates", title))
    return len(title.split()) <= 6 and bool(
        words.expression("guidance").match(title) or words.ends("guidance", title) or words.has("templates", title)
    )


def _is_bare_block(section: _Section, following: list[_Section], words: Vocabulary) -> bool:
    """A repeated "Decision" heading, as opposed to a heading "Decisions" over a list of them."""
    is_list = fold(section.name.title) in words.words("logs") - words.words("kinds") or _group_status(
        section.name.title, words
    )
    is_plural = is_list and not any(s.heading.role for s in following)
    return bool(section.blocks) and not (is_plural or section.is_named or _is_structured_below(section))


def _is_structured_below(section: _Section) -> bool:
    return any(child.is_named or (child.is_labelled and not child.heading.role) for child in section.children)


def _group_status(title: str, words: Vocabulary) -> str:
    """What a short heading such as "Pending decisions" or "Considered and rejected" says of the entries under it."""
    folded = fold(title)
    if len(folded.split()) > 3:
        return ""
    word = words.status_word(folded)
    named = words.status_named(words.expression("logs").sub("", folded).strip())
    if named or (word and word[0] in ("rejected", "superseded", "deprecated")):
        return named or folded[word[1] : word[2]] if word else named
    return (
        title
        if folded.partition(" ")[0] in words.words("archives") and (" " not in folded or words.ends("logs", folded))
        else ""
    )


def _opens_with_list(section: _Section) -> bool:
    return not section.blocks or any(block.kind in ("item", "table") for block in section.blocks[:2])


def _is_group(section: _Section, words: Vocabulary) -> bool:
    """A date, a category or "Decisions" over several entries."""
    name = section.name
    if not name.title:
        return (not name.id and not section.is_labelled) or _is_structured_below(section)
    if section.is_labelled and not _is_structured_below(section):
        return False
    if (name.id and not section.heading.text[0].isdigit()) or (section.is_named and section.is_labelled):
        return False
    if _is_structured_below(section):
        return not section.is_labelled and not (name.date and section.blocks)
    if section.is_named:
        return False
    if words.ends("logs", fold_name(name.title)) or (_group_status(name.title, words) and _opens_with_list(section)):
        return True
    if section.blocks and _is_named_item(section.blocks[0], words):
        return True
    has_prose = any(block.kind == "paragraph" and not block.level for block in section.blocks)
    has_rows = any(_columns(block, words) for block in section.blocks)
    return has_rows or (not has_prose and (bool(section.children) or len(name.title.split()) <= 2))


def _headed(section: _Section, inherited: titles.Name, words: Vocabulary) -> Iterator[Entry]:
    blocks, name = section.flat(), section.name
    # A log may change shape half way, and go on in rows or bullets under its last heading.
    end = next((at for at in range(len(blocks)) if _starts_another(blocks, at, words)), len(blocks))
    name.date, name.status = name.date or inherited.date, name.status or inherited.status
    if name.title:
        yield Entry(name, blocks[:end], section.heading.line)
    elif (
        stated := [b for at, head in enumerate(blocks[:end]) if head.role == "decision" for b in body(blocks, at)]
        or blocks[:1]
    ):
        yield from _untitled(stated[0].text, blocks[:end], section.heading.line, name, words)
    yield from _loose(blocks[end:], inherited, words, any_bullet=False)


def _starts_another(blocks: list[Block], at: int, words: Vocabulary) -> bool:
    block = blocks[at]
    if block.kind == "table":
        return bool({"id", "date", "status"} & set(_columns(block, words))) and not any(
            b.role for b in blocks[at : at + 4]
        )
    if not at or not _is_named_item(block, words):
        return False
    before = blocks[at - 1]
    return (
        before.kind != "heading"
        and bool(before.text)
        and not before.text.endswith(":")
        and (before.kind != "item" or not _is_named_item(before, words))
    )


def _is_named_item(block: Block, words: Vocabulary) -> bool:
    if (block.kind, block.level) not in (("item", 1), ("paragraph", 0)) or not re.search(r"\d", block.text[:16]):
        return False
    lead = re.match(r"[\W_]*(?:[A-Za-z]{1,8}-?\d+|\d{4}-\d\d-\d\d[ \d:]*)[\])*_ ]*(?:[:：(]|[-–—·] )", block.text)
    lead = lead or re.match(r"\*\*[A-Z]{1,8}-?\d+ [^*]+\*\*", block.text)
    name = titles.of_heading(plain(block.text[:200]), words) if lead else titles.Name()
    return bool(name.title and (name.id or name.date))


def _loose(blocks: list[Block], inherited: titles.Name, words: Vocabulary, any_bullet: bool) -> Iterator[Entry]:
    """The entries among blocks that no entry's heading owns."""
    items = [block for block in blocks if (block.kind, block.level) == ("item", 1)]
    questions = sum(item.text.rstrip("*_").endswith(("?", "？")) for item in items)
    any_bullet = any_bullet and 3 * questions < len(items)
    starts = [
        at
        for at, block in enumerate(blocks)
        if _is_named_item(block, words)
        or (any_bullet and (block.kind, block.level) == ("item", 1))
        or (block.kind, block.role) == ("field", "decision")
    ]
    owner = -1
    for at, end in zip(starts, [*starts[1:], len(blocks)], strict=False):
        block = blocks[at]
        if block.kind == "field" and owner >= 0 and block.level > blocks[owner].level:
            continue
        owner = at
        parts = [block]
        for other in (blocks[index] for index in range(at + 1, len(blocks))):
            nested = other.level > block.level or (other.level == block.level > 0 and other.kind == "paragraph")
            labelled = other.kind == "field" and (block.kind, other.role) != ("field", "decision")
            if not (nested or (labelled and len(parts) <= max(end - at, 8))):
                break
            parts.append(other)
        if not _is_index_line(block.text):
            yield from _untitled(block.text, parts, block.line, inherited, words)
    for block in blocks:
        yield from _rows(block, inherited, words)


def _is_index_line(text: str) -> bool:
    return (bool(references.links(text)) and len(re.sub(r"\[[^\]]*\]\([^)]*\)", "", text)) < 16) or (
        text[:1] == "[" and bool(references.links(text[:200]))
    )


def _untitled(text: str, blocks: list[Block], line: int, inherited: titles.Name, words: Vocabulary) -> Iterator[Entry]:
    """An entry whose title is its bold opening, or else its first sentence."""
    struck = text.startswith("~~")
    whole = plain(text.replace("~~", ""))
    name = titles.of_heading(whole[1:-1] if whole[:1] == whole[-1:] == '"' else whole, words)
    rest, first = name.title, "".join(sentences(name.title, words)[:1])
    bold = re.match(r"[^*]{0,30}\*\*(.+?)\*\*", text)
    lead = titles.of_heading(plain(bold[1]), words).title.rstrip(":：.") if bold else ""
    if len(lead.split()) > 1 and rest.startswith(lead):
        first, rest = lead, rest[len(lead) :].lstrip(" :：.-–—")
    name.title = first.rstrip(".。")
    name.id, name.number = name.id or inherited.id, name.number if name.id else inherited.number
    name.date, name.status = (
        name.date or inherited.date,
        name.status or ("deprecated" if struck else inherited.status),
    )
    remarks = (
        remark for remark in re.findall(r"\(([^()]*)\)", rest) if references.stated(remark, words, in_prose=True)
    )
    name.status = name.status or next(remarks, "")
    if len(fold(name.title)) > 3:
        opening = next((block for block in blocks if block.text == text), None)
        parts = [
            Block(b.kind if b.role else "paragraph", rest, b.line, role=b.role) if b is opening else b for b in blocks
        ]
        yield Entry(name, parts, line)


def _columns(table: Block, words: Vocabulary) -> list[str]:
    """The role of each column of a table of decisions, or nothing for any other block."""
    roles = ["id" if cell == "#" else words.role(cell) for cell in table.rows[0]] if table.rows else []
    return roles if "decision" in roles or {"title", "status"} <= set(roles) else []


def _rows(table: Block, inherited: titles.Name, words: Vocabulary) -> Iterator[Entry]:
    roles = _columns(table, words)
    if not roles:
        return
    column = roles.index("title" if "title" in roles else "decision")
    for line, row in enumerate(table.rows[1:], table.line + 2):
        cells = dict(zip(roles, row, strict=False))
        if column >= len(row) or _is_index_line(row[column]) or _is_index_line(cells.get("id", "")):
            continue
        others = [(role, cell) for n, (role, cell) in enumerate(zip(roles, row, strict=False)) if role and n != column]
        fields = [
            Block("field", cell, line, role=role) for role, cell in others if len(cell) > 15 * (role == "outcome")
        ]
        known = titles.of_heading(plain(cells.get("id", "").replace("~~", "")), words)
        known.date, known.status = inherited.date, "deprecated" if "~~" in cells.get("id", "") else inherited.status
        opening = [] if "decision" in dict(others) else [Block("paragraph", row[column], line)]
        for entry in _untitled(row[column], opening + fields, line, known, words):
            entry.is_row = True
            yield entry
