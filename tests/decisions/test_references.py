"""An example for each rule by which words become a relation."""

import pytest

from briefing.decisions.read import references
from briefing.decisions.read.vocabulary import Vocabulary

WORDS = Vocabulary({})


def verbs(line, in_prose=False):
    return [verb for verb, _ in references.stated(line, WORDS, in_prose)]


def test_only_adr_may_stand_apart_from_its_number():
    assert references.ids("adr 7, DEC-002, Java 17, HTTP 404, ADR 1.2") == [("ADR", 7), ("DEC", 2)]


@pytest.mark.parametrize(
    "line",
    [
        "Partly supersedes ADR 3",
        "Supersedes ADR 3 in part",
        "Supersedes ADR 3, retries only",
        "Supersedes the payment retry rule of ADR 3",
        "Supersedes ADR 3's retry rule",
        "Supersedes ADR 3 §2",
        "Supersedes the ADR 3 rule",
        "Supersedes ADR 3 for mobile",
    ],
)
def test_superseding_a_part_only_amends(line):
    assert verbs(line) == ["amends"]


@pytest.mark.parametrize("line", ["Supersedes ADR 3", "Supersedes the ADR 3 decision", "Supersedes ADR 3 in 2024"])
def test_superseding_the_whole_supersedes(line):
    assert verbs(line) == ["supersedes"]


def test_a_record_with_one_superseded_section_is_only_amended():
    assert verbs("§3 superseded by ADR 9") == ["amended_by"]


@pytest.mark.parametrize(
    "line",
    [
        "This ADR is not superseded by ADR 3",
        "This ADR may be superseded by ADR 3",
        "Option B: superseded by ADR 3",
        "This replaces the cron job that ADR 3 mentions",
    ],
)
def test_prose_that_denies_doubts_or_means_something_else_is_no_relation(line):
    assert verbs(line, in_prose=True) == []


def test_prose_about_the_record_itself_is_a_relation():
    assert verbs("Note: this ADR is superseded by ADR 3", in_prose=True) == ["superseded_by"]


@pytest.mark.parametrize(
    ("line", "part"),
    [
        ("Supersedes the retry decision in ADR 1", "the retry decision"),
        ("Supersedes section 3 of ADR 1", "section 3"),
        ("Supersedes ADR 1 §3", "§3"),
        ("Amends ADR 1's retry rule, which was too eager", "retry rule"),
        ("The retry rule is superseded by ADR 9", "The retry rule"),
    ],
)
def test_a_part_keeps_the_name_that_the_record_gives_it(line, part):
    assert [claim.part.name for claim in references.claims(line, "status", WORDS)] == [part]


def test_a_range_names_each_record_in_it_and_a_date_names_none():
    stated = references.stated("Supersedes ADR-1 to ADR-3, 12 May 2024", WORDS)
    assert [target for _, target in stated] == ["ADR-1", "ADR-2", "ADR-3"]


def test_emphasis_inside_a_verb_does_not_hide_it():
    assert verbs("**S**upersedes ADR 7.") == ["supersedes"]
