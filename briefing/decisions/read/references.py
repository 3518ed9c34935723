"""What a line says of other records: which it cites, and which it replaces or amends."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, NamedTuple
from urllib.parse import unquote

from briefing.decisions.read import extent, mentions, word_order
from briefing.decisions.read.extent import Part, beyond_the_record
from briefing.decisions.read.inline import LINK_TARGET, MAX_CHARS
from briefing.decisions.read.mentions import Mention
from briefing.decisions.read.vocabulary import Vocabulary, fold, is_cjk

Verb = Literal["superseded_by", "amended_by", "supersedes", "amends"]
# The passive ones come first, since their phrases hold the words of the active ones.
RELATIONS: tuple[Verb, ...] = ("superseded_by", "amended_by", "supersedes", "amends")
PASSIVE: dict[Verb, Verb] = {"supersedes": "superseded_by", "amends": "amended_by"}
CONVERSE: dict[Verb, Verb] = PASSIVE | {passive: active for active, passive in PASSIVE.items()}
_WEAKENED: dict[Verb, Verb] = {"supersedes": "amends", "superseded_by": "amended_by"}

# Where a line stands. "status" is also any field for lineage, and "choice" is the title or the decision.
Place = Literal["status", "choice", "prose"]

_STRUCK_OR_EMPHASIS = re.compile(r"(?=[~*`_])(?:~~[^~]*~~|[*`]|(?<![\w/])_+|_+(?![\w.]))")
_CLAUSE_END = re.compile(r"\.(?<!\b\d\.)(?<!^\d\d\.)\s+|;\s+(?![A-Z]+[- ]?\d|\ue000)|[。；]")
_LABEL_END = re.compile(r"[,，(（:：\]]|[-–—] ")
_UP_TO_CLOSING_BRACKET = re.compile(r"[^(（]*?(?=[)）])")
_DIGIT = re.compile(r"\d")
_NUMBERED = re.compile(r"[A-Z]-?#?\d|(?:ADR|adr)s?[- ]?#?\d")
_THIS_RECORD = "this ADR"
_MOST_VERBS = 8  # in one clause
_LONGEST_PART = 12  # words


def links(text: str) -> list[str]:
    targets = map(unquote, LINK_TARGET.findall(text))
    return [target for target in targets if "://" not in target]


def ids(text: str) -> list[tuple[str, int]]:
    """Each (prefix, number) that is written like an id."""
    return [(match["prefix"].upper(), int(match["number"].replace("-", ""))) for match in mentions.id_matches(text)]


class Claim(NamedTuple):
    verb: Verb
    target: str  # the inline text that names one record, or several by their numbers
    part: Part | None
    names_itself: bool  # its subject is "this ADR", and not just understood
    opens_the_text: bool


@dataclass
class _Statement:
    """A clause, cut at its verb."""

    lead: str
    verb: Verb
    target: str
    inside: str = ""  # what interrupts the verb, as in "superseded in part by"
    earlier: str = ""  # the clauses before this one
    place: Place = "prose"

    @property
    def subject(self) -> str:
        length = len(_LABEL_END.split(mentions.masked(self.lead))[-1])
        return self.lead[len(self.lead) - length :]

    @property
    def label(self) -> str:
        """What stands before the subject, such as "Note:"."""
        return self.lead.removesuffix(self.subject)


def stated(line: str, words: Vocabulary, in_prose: bool = False) -> list[tuple[Verb, str]]:
    """Each relation in a line of a status or of prose. To supersede a part of a record only amends it."""
    found = []
    for claim in claims(line, "prose" if in_prose else "status", words):
        if claim.part:
            found.append((_WEAKENED.get(claim.verb, claim.verb), claim.target))
        else:
            found.append((claim.verb, claim.target))
    return found


def claims(text: str, place: Place, words: Vocabulary, own_id: str = "") -> list[Claim]:
    """What a text claims of the lineage of the record that it stands in."""
    if place != "status" and not _may_name_a_record(text):
        return []
    text = _STRUCK_OR_EMPHASIS.sub("", text[: 2 * MAX_CHARS])
    if not _may_hold_a_verb(text, words):
        return []
    found: list[Claim] = []
    for statement in _statements(text, place, own_id, words):
        if all(rule(statement, words) for rule in _RULES):
            found += _claims_of(statement, words)
    return found


def _may_name_a_record(text: str) -> bool:
    if "](" in text or "§" in text:
        return True
    return bool(_DIGIT.search(text) and _NUMBERED.search(text))  # the first search is ten times as quick


def _statements(text: str, place: Place, own_id: str, words: Vocabulary) -> Iterator[_Statement]:
    start = 0
    for end in [match.end() for match in _CLAUSE_END.finditer(mentions.masked(text))] + [len(text)]:
        clause = text[start:end].rstrip(" .;。；")
        is_worth_reading = place == "status" or _may_name_a_record(clause)
        if is_worth_reading and _may_hold_a_verb(clause, words):
            clause = mentions.spelt_out(word_order.verb_first(clause, words), words)
            clause = _with_itself_named(clause, own_id)
            earlier = _with_itself_named(text[:start], own_id)
            for statement in _cut_at_verbs(clause, words):
                yield replace(statement, earlier=earlier, place=place)
        start = end


@lru_cache(16)
def _stems(words: Vocabulary, are_ascii: bool) -> frozenset[str]:
    stems = {entry.lower().split()[0][:6] for verb in RELATIONS for entry in words.lists[verb]}
    return frozenset(stem for stem in stems if stem.isascii() or not are_ascii)


def _may_hold_a_verb(text: str, words: Vocabulary) -> bool:
    """Far quicker than the expressions that find one."""
    return any(map(text.lower().__contains__, _stems(words, text.isascii())))


def _with_itself_named(text: str, own_id: str) -> str:
    """A record may speak of itself by its id. Before any other, that is no namesake which it replaces."""
    found = mentions.id_matches(mentions.masked(text))
    if not found or ids(found[0][0]) != ids(own_id) or text[: found[0].start()].strip():
        return text
    return _THIS_RECORD + text[found[0].end() :]


def _cut_at_verbs(clause: str, words: Vocabulary) -> list[_Statement]:
    hidden = mentions.masked(clause)
    verbs = _verbs(hidden, words)[:_MOST_VERBS]
    ends = [start for start, *_ in verbs[1:]] + [len(clause)]
    statements = []
    for (start, end, verb, inside), next_verb_at in zip(verbs, ends, strict=False):
        if bracketed := _UP_TO_CLOSING_BRACKET.match(hidden[end:next_verb_at]):
            next_verb_at = end + bracketed.end()
        statement = _Statement(clause[:start], verb, clause[end:next_verb_at], inside)
        statement = _in_english_order(statement, clause[start:end], words)
        statements.append(_turned_round(_with_shared_subject(statement, words), words))
    return statements


def _verbs(text: str, words: Vocabulary) -> list[tuple[int, int, Verb, str]]:
    """Each verb's start, end and interruption, from left to right. Of two that overlap, the first found counts."""
    found: list[tuple[int, int, Verb, str]] = []
    for verb in RELATIONS:
        candidates = [(*match.span(), "") for match in words.as_written(verb).finditer(text)]
        if verb not in PASSIVE:
            candidates = [*_interrupted(verb, text, words), *candidates]
        for start, end, inside in candidates:
            if not any(other[0] < end and start < other[1] for other in found):
                found.append((start, end, verb, inside))
    return sorted(found)


@lru_cache(16)
def _split_verb(verb: Verb, words: Vocabulary) -> re.Pattern[str]:
    halves = [entry.rsplit(" ", 1) for entry in words.lists[verb] if " " in entry]
    participles = "|".join(sorted({re.escape(first) for first, _ in halves}))
    prepositions = "|".join(sorted({re.escape(last) for _, last in halves}))
    return re.compile(rf"\b(?:{participles})([ ,_-][^\ue000]{{0,40}}?)(?<=[ _-])(?:{prepositions})\b", re.IGNORECASE)


def _interrupted(verb: Verb, text: str, words: Vocabulary) -> Iterator[tuple[int, int, str]]:
    """As in "amended in part by" or "superseded on 2024-05-01 by"."""
    for match in _split_verb(verb, words).finditer(text):
        rest = words.without("circumstances", beyond_the_record(match[1], words))
        if not rest or re.search(r"\d{4}", rest):
            yield match.start(), match.end(), match[1]


def _in_english_order(statement: _Statement, verb_as_written: str, words: Vocabulary) -> _Statement:
    """Many languages name the other record before the verb, or mark the passive apart from it."""
    if after := mentions.spans(statement.target):
        if words.has("passive", statement.target[: after[0][0]]):
            return replace(statement, verb=PASSIVE.get(statement.verb, statement.verb))
        return statement
    before = mentions.spans(statement.lead)
    if not before:
        return statement
    lead, target = statement.lead[: before[0][0]], statement.lead[before[0][0] :]
    verb = statement.verb
    if words.has("passive", f"{statement.lead}{verb_as_written}{statement.target}"):
        verb = PASSIVE.get(verb, verb)
    elif not is_cjk(verb_as_written):
        return statement
    lead = words.as_written("passive", "particles").sub(" ", lead)
    between = target[before[-1][1] - before[0][0] :]
    # A denial or a doubt may stand on either side of such a verb.
    if words.starts("negation_after", fold(statement.target)):
        return statement
    around = fold(f"{between} {statement.target}")
    doubts = [match[0] for name in ("negation", "tentative") for match in words.expression(name).finditer(around)]
    target = words.as_written("passive", "particles").sub(" ", target)
    return _Statement(" ".join([lead, *doubts]), verb, target, verb_as_written)


def _with_shared_subject(statement: _Statement, words: Vocabulary) -> _Statement:
    """In "This ADR amends ADR 1 and supersedes ADR 2", the second verb has the subject of the first."""
    hidden = mentions.masked(statement.lead)
    joints = [*words.as_written("conjunctions").finditer(hidden), *re.finditer(",", hidden)]
    if not joints:
        return statement
    joint = max(joints, key=re.Match.end)
    first, rest = hidden[: joint.start()], statement.lead[joint.end() :]
    if beyond_the_record(rest, words) or words.has("explaining", first + rest) or _is_conditional(first, words):
        return statement
    if _opens_with_itself(first, words):
        return replace(statement, lead=f"{_THIS_RECORD} {rest}")
    verbs = _verbs(first, words)
    if verbs and not beyond_the_record(first[: verbs[0][0]], words):
        return replace(statement, lead=rest)
    return statement


def _turned_round(statement: _Statement, words: Vocabulary) -> _Statement:
    """To say "ADR 1 is superseded by this ADR" is to say that this one supersedes ADR 1."""
    named = mentions.spans(statement.lead)
    if statement.verb in PASSIVE or not named or not _opens_with_itself(statement.target, words):
        return statement
    if not _is_asserted(statement, words):
        return statement
    start, end = named[-1]
    remark = statement.lead[end:]
    is_remark_on_the_last = remark.count("(") > remark.count(")")
    target = statement.lead[start:] if is_remark_on_the_last else statement.lead
    target = extent.without_last(("filler", "asides"), target, words)
    return _Statement(f"{_THIS_RECORD} ", CONVERSE[statement.verb], f" {target}", f"{statement.inside} {remark}")


def _opens_with_itself(text: str, words: Vocabulary) -> bool:
    folded = fold(text)
    this = words.expression("this").match(folded)
    if not this:
        return False
    rest = folded[this.end() :].lstrip()
    return words.starts("kinds", rest) or words.starts("record_nouns", rest)


def _is_conditional(text: str, words: Vocabulary) -> bool:
    """ "If accepted" is no condition, since the status settles it."""
    return words.has("conditional", text) and not words.has("accepted", text)


def _is_asserted(statement: _Statement, words: Vocabulary) -> bool:
    """What "is not superseded", "may be superseded" or "is superseded if…" still holds."""
    if any(words.has(name, statement.subject) for name in ("negation", "denying", "tentative")):
        return False
    outside_asides = mentions.without_asides(mentions.masked(statement.target))
    return not _is_conditional(statement.label, words) and not _is_conditional(outside_asides.split(",")[0], words)


def _has_no_other_record_as_subject(statement: _Statement, words: Vocabulary) -> bool:
    """ "ADR 2 supersedes ADR 1" is about another pair, and so is "See ADR 2. It supersedes ADR 1"."""
    if _opens_with_itself(statement.subject, words):
        return True
    if _names_another(statement.lead):
        return False
    if statement.place == "status" and not words.has("pronouns", statement.subject):
        return True
    return not _names_another(statement.earlier) or _opens_with_itself(statement.earlier, words)


def _names_another(text: str) -> bool:
    return any(not mentions.is_entry(text[start:end]) for start, end in mentions.spans(text))


def _is_about_this_record(statement: _Statement, words: Vocabulary) -> bool:
    """Prose also tells what replaced other things: "Option B: superseded by…", unlike "Note: this ADR is…"."""
    is_active = statement.verb in PASSIVE
    if statement.place == "status":
        return True
    if statement.place == "choice" and is_active and _continues_the_choice(statement.subject, words):
        return True
    if _is_a_section(statement.subject, is_active, words):
        return True
    if beyond_the_record(statement.subject, words):
        return False
    if not beyond_the_record(statement.label, words):
        return True
    return words.has("callouts", statement.label) or _opens_with_itself(statement.subject, words)


def _continues_the_choice(subject: str, words: Vocabulary) -> bool:
    """As in "Use gRPC, which replaces ADR 1" or "Use gRPC and supersede ADR 1"."""
    rest = words.without("pronouns", beyond_the_record(subject, words))
    return not rest or words.ends("conjunctions", fold(subject))


def _is_a_section(subject: str, is_active: bool, words: Vocabulary) -> bool:
    """As in "Section 3 is superseded by" or "This addendum supersedes"."""
    if is_active:
        return words.starts("this", fold(subject)) and words.ends("sections", fold(subject))
    return subject.lstrip().startswith("§") or words.starts("sections", fold(subject))


def _names_a_record_at_once(statement: _Statement, words: Vocabulary) -> bool:
    """In "This replaces the cron job that ADR 3 mentions", no record is replaced. "The rule in ADR 3" is its part."""
    named = mentions.listed(statement.target, words)
    if not named:
        return statement.place == "status"
    before = named[0].before
    if not beyond_the_record(before, words):
        return True
    if any(words.has(name, before) for name in ("explaining", "negation", "placeholder", "builds_on")):
        return False
    if statement.verb not in PASSIVE:
        return statement.place == "status" or words.has("passive", before)
    if statement.place == "status" and not beyond_the_record(statement.subject, words):
        return True
    lead = words.without("kinds", fold(before))
    return words.ends("within", lead) and len(lead.split()) <= _LONGEST_PART


# A statement is a relation if it meets all of them.
_RULES = [_is_asserted, _has_no_other_record_as_subject, _is_about_this_record, _names_a_record_at_once]


def _claims_of(statement: _Statement, words: Vocabulary) -> Iterator[Claim]:
    """One for each record of the list. What stands before the first, as in "the rule in A and B", holds for all."""
    named = mentions.listed(statement.target, words) or [_unnumbered(statement.target)]
    names_itself = _opens_with_itself(statement.subject, words)
    opens_the_text = not statement.earlier or words.has("callouts", statement.earlier[:30])
    for mention in named:
        if not words.without("kinds", fold(mention.before)):
            mention.before = named[0].before
        part = _part(statement, mention, words)
        yield Claim(statement.verb, mention.name, part, names_itself, opens_the_text)


def _unnumbered(target: str) -> Mention:
    """A title, a file's name or bare numbers."""
    aside = re.search(r"[(（].*", target)
    return Mention("", target, aside[0] if aside else "")


def _part(statement: _Statement, mention: Mention, words: Vocabulary) -> Part | None:
    if statement.verb in PASSIVE:
        part = extent.of_the_named(mention, words)
    else:
        part = extent.of_this_record(statement.subject, mention, words)
    beside_the_verb = f"{statement.subject[-25:]} {statement.inside}"
    if words.has("partly", beside_the_verb) or words.has("only", beside_the_verb):
        return Part(part.name if part else "", True)
    return part
