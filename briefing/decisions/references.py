"""How one record points at another: by link, by id, by slug or by title."""

import re
from urllib.parse import unquote

from briefing.decisions.inline import LINK_TARGET, plain
from briefing.decisions.outline import Block, body
from briefing.decisions.vocabulary import Vocabulary, fold

# A relation (supersedes, superseded_by, amends or amended_by), its line, and the inline text after it.
Relation = tuple[str, int, str]
RELATIONS = ("superseded_by", "amended_by", "supersedes", "amends")

_ID = re.compile(r"(?<![\w/.-])(?=[A-Z]|adr)([A-Za-z]+(?:-[A-Za-z]+)*)([- ]#?|)(\d{1,6})(?![\d]|[./-]\d)")
_CLAUSE_END = re.compile(r"[.;](?<!\d\.)\s+(?![^\[]*\])|。")
_PARTIAL = {"superseded_by": "amended_by", "supersedes": "amends"}


def links(text: str) -> list[str]:
    targets = (unquote(target) for target in LINK_TARGET.findall(text))
    return [target for target in targets if "://" not in target]


def ids(text: str) -> list[tuple[str, int]]:
    """Each (prefix, number) that is written like an id."""
    found = _ID.findall(re.sub(r"[^\x00-\x7f]", " ", text))
    return [
        (prefix.upper(), int(number))
        for prefix, joint, number in found
        if prefix.upper() == "ADR" or (prefix[0].isupper() and prefix[:2].isupper() and joint != " ")
    ]


def relations(blocks: list[Block], status_lines: list[str], status_line: int, words: Vocabulary) -> list[Relation]:
    """What a record says of its lineage: in fields, in its status, and in lines that open with a relation."""
    found = [(role, status_line, text) for line in status_lines for role, text in _stated(line, words, False)]
    for at, block in enumerate(blocks):
        if block.role in RELATIONS:
            parts = [block] if block.kind == "field" and block.text else body(blocks, at)[:10]
            lines = [part.text.split("\n")[0] for part in parts]
            found += [(_weakened(block.role, line, words), block.line, line) for line in lines]
        elif block.kind in ("paragraph", "item") and block.text.split("\n")[0] not in status_lines:
            stated = _stated(block.text[:400].split("\n\n")[0], words, True)
            found += [(role, block.line, text) for role, text in stated]
    return [relation for relation in found if not _is_blank(relation[2], words)]


def _is_blank(text: str, words: Vocabulary) -> bool:
    folded = fold(plain(text))
    return not folded or bool(words.expression("placeholder").match(folded)) or "xxx" in folded or "nnn" in folded


def _weakened(role: str, text: str, words: Vocabulary) -> str:
    return _PARTIAL.get(role, role) if words.has("partly", LINK_TARGET.sub("", text)) else role


def _stated(line: str, words: Vocabulary, in_prose: bool) -> list[tuple[str, str]]:
    if in_prose and not words.as_written(*RELATIONS).search(line[:80]):
        return []
    found = []
    for clause in _CLAUSE_END.split(line):
        for role, before, target in _split_at_relations(clause, words):
            lead = words.expression("partly").sub("", words.expression("filler").sub("", fold(before)))
            if words.has("negation", before) or words.has("tentative", before.rpartition(",")[2].rpartition("(")[2]):
                continue
            if in_prose and (lead.strip() or not _opens_with_reference(target)):
                continue
            narrowed = role == "supersedes" and _names_a_part(target, in_prose, words)
            found.append((_PARTIAL.get(role, role) if narrowed else _weakened(role, clause, words), target))
    return found


def _split_at_relations(clause: str, words: Vocabulary) -> list[tuple[str, str, str]]:
    """Each relation in a clause, with the text before it and the text that names its target."""
    masked = re.sub(r"\[[^\]]*\]\([^)]*\)", lambda link: "x" * len(link[0]), clause)
    marks: list[tuple[int, int, str]] = []
    for role in RELATIONS:
        for match in words.as_written(role).finditer(masked):
            if not any(start < match.end() and match.start() < end for start, end, _ in marks):
                marks.append((match.start(), match.end(), role))
    marks.sort()
    if not clause.isascii() and words.has("passive", masked) and words.has("superseded", masked):
        return [("superseded_by", "", clause)]
    ends = [start for start, _, _ in marks[1:]] + [len(clause)]
    return [(role, clause[:start], clause[end:stop]) for (start, end, role), stop in zip(marks, ends, strict=False)]


def _opens_with_reference(target: str) -> bool:
    start = target.lstrip(" :*_`")
    return start.startswith("[") or bool(ids(start[:24]) and _ID.match(start))


def _names_a_part(target: str, in_prose: bool, words: Vocabulary) -> bool:
    """Such as "ADR 3's retry rule", "the retry rule of ADR 3", "ADR 3 (retries only)" or "ADR 3 for mobile"."""
    unlinked = re.sub(r"\[[^\]]*\]\([^)]*\)", "ADR-0", target)
    reference = _ID.search(unlinked) if ids(unlinked) else None
    if not reference:
        return False
    before, after = unlinked[: reference.start()], unlinked[reference.end() :]
    if len(fold(before).split()) > 2 and not words.has("kinds", before):
        return True
    outside_brackets = re.sub(r"\([^)]*\)", "", after)
    return (
        after[:1] in ("'", "’") or words.has("only", after) or (in_prose and words.has("narrowing", outside_brackets))
    )
