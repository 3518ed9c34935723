"""A quick look at a document, for whether it has a decision section and one more part of a record."""

import re

from briefing.decisions.read.vocabulary import Vocabulary

MOST_BYTES = 300_000

# Each begins with the line end before it, which is found far sooner than the start of a line.
_LABEL = re.compile(
    r"\n(?:[#=]++ (.{1,60}+)$"  # a heading
    r"|[-*|>: ]{0,6}+(\w[\w ]{0,24}+)\*{0,2}+[:：|]"  # a field
    r"|(\w.{0,40}+)\n[-=~*]{3})",  # an underlined heading
    re.MULTILINE,
)


def reads_like_a_record(blob: bytes | int, words: Vocabulary) -> bool:
    """Git gives only the size of a blob that is too large."""
    if isinstance(blob, int) or len(blob) > MOST_BYTES:
        return False
    content = blob.replace(b"\0", b"").decode(errors="replace")  # without its zero bytes, UTF-16 reads as ASCII
    labels = set(map("".join, _LABEL.findall("\n" + content)))
    if not words.may_name("decision", " ".join(labels)):
        return False
    has_decision = any(words.role(label) == "decision" for label in labels if words.may_name("decision", label))
    return has_decision and any(words.role(label) in ("status", "context") for label in labels)
