"""A status as written, to the status that it means."""

import re
from itertools import islice

from briefing.decisions.inline import MAX_CHARS, plain
from briefing.decisions.outline import Block, sections
from briefing.decisions.vocabulary import Vocabulary, fold

_CLAUSE_END = re.compile(r"[.;,:](?: |$)|[()\[\]（）。，；]| [-–—/] |—")
_ARROW = re.compile(r"→|->|=>|⇒")
_IMAGE = re.compile(r"!\[([^\]]*)\]\([^)]*\)")
_DATED = re.compile(r"\W*\d{4}-\d\d-\d\d")
_EMOJI = dict.fromkeys("✅✔🟢", "accepted") | dict.fromkeys("❌🚫", "rejected") | {"🚧": "proposed"}
_ENDED = ("superseded", "deprecated", "rejected")


def written(blocks: list[Block], words: Vocabulary) -> tuple[list[str], int]:
    """The lines of a record's status, as inline Markdown, and the number of the first."""
    first_part = next((b.line for b in blocks if b.kind == "heading" and b.role not in ("", "status")), 10**9)
    for head, body in islice(sections(blocks, "status"), 20):
        if head.kind == "field" and head.text:
            body = body[:1]
        lines = [line[:MAX_CHARS] for block in body[:12] for line in _lines(block)[:50]]
        lines = [line for line in lines if line.strip() and not line.startswith("[ ]")]
        if lines and (head.kind == "heading" or head.line <= first_part or not _in_subsection(blocks, head)):
            return [line.removeprefix("[x]").removeprefix("[X]") for line in lines], head.line
    return [], 0


def _lines(block: Block) -> list[str]:
    if block.kind == "table":
        return [" - ".join(row) for row in block.rows[1:]]
    if block.kind == "field":
        return [block.text] if block.role == "status" else []
    return _IMAGE.sub(r"\1", block.text).split("\n")  # a badge says what its text says


def _in_subsection(blocks: list[Block], field: Block) -> bool:
    """A status under "Option 2" or in a list of tickets belongs to that, not to the record."""
    heading = [block for block in blocks if block.kind == "heading" and block.line <= field.line][-1]
    return heading.role not in ("decision", "outcome", "summary") and (field.level > 0 or not heading.role)


def meaning(lines: list[str], words: Vocabulary) -> str:
    """The status that the first line states, unless a later clause or dated line overtakes it."""
    texts = [text for line in lines if (text := plain(line))]
    texts = [text for text in texts if not _only_names_another(text, words)]
    if not texts or (fold(texts[0]) in ("", "n a") and texts[0][0] not in _EMOJI):
        return "unstated"
    if len(texts) > 1 and all(map(_DATED.match, texts)):  # a history
        texts = [max(reversed(texts), key=lambda text: re.sub(r"\D", "", text)[:8])]
    if is_menu(texts[0], words):
        return "unknown"
    if _ARROW.search(texts[0]) and words.status_word(fold(last := _ARROW.split(texts[0])[-1])[:20]):
        texts[0] = last
    status = ""
    for number, clause in enumerate(c for text in texts for c in _clauses(text)):
        found, leads = _of_clause(clause, words)
        if (
            number == 0
            or (not status and found != "accepted")
            or (leads and found in _ENDED and status not in _ENDED and _ends_the_record(clause, found, words))
        ):
            status = found
    return status or (not fold(texts[0]) and _EMOJI.get(texts[0][0])) or "unknown"


def _only_names_another(text: str, words: Vocabulary) -> bool:
    """Whether a line is such as "Supersedes ADR 3", which in French or German looks much like a status."""
    match = words.as_written("supersedes", "superseded_by", "amends").match(text)
    rest = text[match.end() :] if match and fold(match[0]) not in words.words("superseded_by") else ""
    return bool(re.match(r":? ?[^\W\d]*[- ]?\d{1,4}(?![\d.-]\d)", rest)) and not words.has("accepted", rest[-12:])


def _clauses(text: str) -> list[str]:
    return [clause for clause in map(fold, _CLAUSE_END.split(text)) if clause.strip("0123456789 ")]


def _of_clause(clause: str, words: Vocabulary) -> tuple[str, bool]:
    """The status in a folded clause, and whether the clause opens with it."""
    word = words.status_word(clause)
    if not word:
        return "", False
    status, start, end = word
    before, rest = clause[:start], clause[:start] + " " + clause[end:]
    if words.has("negation", before) or (not clause.isascii() and words.has("negation", rest[: start + 8])):
        return "", False
    if words.has("tentative", before):
        return "proposed" if status == "accepted" else "", False
    if status in ("superseded", "deprecated") and words.has("partly", rest):
        return "accepted", False
    return status, not words.expression("filler").sub("", before).strip("0123456789 ")


def _ends_the_record(clause: str, status: str, words: Vocabulary) -> bool:
    """After "Accepted", "superseded by 9" and "deprecated in v2" count; "replaced the old cache" does not."""
    rest = words.expression(status).split(clause, 1)[1].strip()
    if status == "superseded" and words.has("superseded_by", clause):
        return True
    return not words.has("supersedes", clause) and (
        len(rest) < 3 or bool(re.match(r"(?:\w\w |as of |since )?v?\d", rest))
    )


def is_menu(text: str, words: Vocabulary) -> bool:
    """Whether this is a template's list of statuses to choose from."""
    found = [words.status_word(fold(part)) for part in re.split(r"[|/｜]", text)]
    return len({word[0] for word in found if word and word[1] == 0}) >= 3 or (
        text[:1] in "[{<" and len({word[0] for word in found if word}) >= 2
    )


def bare(text: str, words: Vocabulary) -> bool:
    """Whether an unlabelled line or tag is a status: "Accepted.", "DRAFT" or "Superseded by ADR 9"."""
    clauses = _clauses(text[:200])
    status, leads = _of_clause(clauses[0], words) if clauses else ("", False)
    if not leads:
        return False
    rest = words.expression(status).split(clauses[0], 1)[1].strip()
    return not rest.strip("0123456789 ") or words.has("superseded_by", clauses[0][:60])
