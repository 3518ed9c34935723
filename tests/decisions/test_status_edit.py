"""Changing a record's status, and nothing else."""

import codecs
import random

import pytest

from briefing.decisions import surveys
from briefing.decisions.write import status_languages, status_words
from briefing.decisions.write.draft import CannotWrite
from briefing.decisions.write.status_edit import Successor, with_status
from briefing.git import config, repo
from tests.decisions.read.records import BODY, WORDS, one

PATH = "docs/adr/0001-use-cron.md"
NEXT = Successor("ADR-0009", 9, "Use queues", "docs/adr/0009-use-queues.md")
LINK = "[ADR-0009](0009-use-queues.md)"


def survey_of(project):
    found = repo.find(str(project.root))
    return surveys.own(found, config.load(found))


def edit(project, text, status, path=PATH, successor=NEXT):
    project.write(path, text)
    survey = survey_of(project)
    node = min((node for node in survey.nodes if node.path == path), key=lambda node: node.record.line)
    return with_status(survey, node, text.encode(), status, successor).decode()


@pytest.mark.parametrize(
    ("old", "status", "new"),
    [
        ("## Status\n\nAccepted", "superseded", f"## Status\n\nSuperseded by {LINK}"),
        ("- Status: proposed", "accepted", "- Status: accepted"),
        ("**Status:** ✅ ACCEPTED", "rejected", "**Status:** ❌ REJECTED"),
        ("Status: `accepted`", "superseded", f"Status: `superseded` by {LINK}"),
        ("Status: Akzeptiert", "superseded", f"Status: Ersetzt durch {LINK}"),
        ("状态：已接受", "rejected", "状态：已拒绝"),
        ("Status: Accepted. Supersedes ADR-7", "deprecated", "Status: Deprecated. Supersedes ADR-7"),
        ("Status: Accepted (2024-05-01)", "deprecated", "Status: Deprecated. Previously: Accepted (2024-05-01)"),
        ("Status: Superseded by [ADR-7](0007-x.md)", "accepted", "Status: Accepted"),
        ("| | |\n|-|-|\n| Status | Accepted    |", "deprecated", "| | |\n|-|-|\n| Status | Deprecated  |"),
        ("## Status\n\n- [x] Proposed\n- [ ] Accepted", "accepted", "## Status\n\n- [ ] Proposed\n- [x] Accepted"),
        ("- Status: Accepted\n- Superseded by: None", "superseded", f"- Status: Superseded\n- Superseded by: {LINK}"),
        (
            "## Status\n\n![Accepted](https://example.com/badge/status-accepted-green)",
            "rejected",
            "## Status\n\n![Rejected](https://example.com/badge/status-rejected-red)",
        ),
    ],
)
def test_a_status_changes_where_it_stands(project, old, status, new):
    assert edit(project, f"# Use cron\n\n{old}\n{BODY}", status) == f"# Use cron\n\n{new}\n{BODY}"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("---\nstatus: accepted # or not\n---", "---\nstatus: superseded by ADR-0009 # or not\n---"),
        ('+++\nstatus = "accepted"\n+++', '+++\nstatus = "superseded by ADR-0009"\n+++'),
        ("---\nstatus: accepted\nsuperseded_by: []\n---", "---\nstatus: superseded\nsuperseded_by: [ADR-0009]\n---"),
        (
            "---\nstatus: accepted in May\n---",
            '---\nstatus: "superseded by ADR-0009. Previously: accepted in May"\n---',
        ),
    ],
)
def test_front_matter_stays_valid(project, old, new):
    assert edit(project, f"{old}\n# Use cron\n{BODY}", "superseded") == f"{new}\n# Use cron\n{BODY}"


def test_a_status_that_is_written_twice_changes_twice(project):
    text = "---\nstatus: {}\n---\n# Use cron\n\n## Status\n\n{}\n" + BODY
    assert edit(project, text.format("proposed", "Proposed"), "accepted") == text.format("accepted", "Accepted")


def test_a_tag_that_repeats_the_label_changes_with_it(project):
    text = "# Use cron [{0}]\n\nStatus: {0}\n" + BODY
    assert edit(project, text.format("Accepted"), "rejected") == text.format("Rejected")


def test_a_tag_in_the_title_changes(project):
    assert edit(project, f"# Use cron [Draft]\n{BODY}", "accepted") == f"# Use cron [Accepted]\n{BODY}"


@pytest.mark.parametrize("use", ["", "* Status: {status}\n"])
def test_an_asciidoc_attribute_keeps_its_name_and_its_uses(project, use):
    text = f"= Use cron\n:status: draft\n\n{use}\n== Decision\n\nJobs run from cron.\n"
    assert edit(project, text, "accepted", "docs/adr/0001-use-cron.adoc") == text.replace("draft", "accepted")


def test_a_missing_status_is_added_as_the_neighbours_write_theirs(project):
    project.write("docs/adr/0002-use-redis.md", f"# Use Redis\n\n## Status\n\nApproved\n{BODY}")
    assert edit(project, f"# Use cron\n{BODY}", "accepted") == f"# Use cron\n\n## Status\n\nApproved\n{BODY}"


def test_only_the_status_cell_of_one_row_changes(project):
    log = "| ID | Decision | Status |\n|-|-|-|\n| D1 | Keep accepted jobs | {} |\n| D2 | Use Redis | Accepted |\n"
    assert edit(project, log.format("Accepted"), "rejected", "DECISIONS.md") == log.format("Rejected")


def test_a_record_is_not_revived_against_its_successor(project):
    project.write(NEXT.path, f"# Use queues\n\nStatus: Accepted. Supersedes ADR-0001\n{BODY}")
    with pytest.raises(CannotWrite, match=NEXT.path):
        edit(project, f"# Use cron\n\nStatus: Superseded\n{BODY}", "accepted")


def test_a_refusal_names_the_file_the_line_and_the_words(project):
    text = f"# Use cron\n\nStatus: Accepted\n{BODY}"
    with pytest.raises(CannotWrite, match=rf'{PATH} by hand: at line 3, .*"Superseded by'):
        edit(project, text, "superseded", successor=Successor("", None, "", PATH))


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_BE, "utf-16-be"), (b"", "cp1252")],
)
def test_every_other_byte_stays(project, mark, encoding):
    text = f"# Use cron in the café\n\nStatus: Proposed\n{BODY}"
    project.write(PATH, text)
    survey = survey_of(project)
    chance = random.Random(1)
    for _ in range(10):
        mixed = "".join(line + chance.choice(["\n", "\r\n", " \r"]) for line in text.splitlines())
        changed = with_status(survey, survey.nodes[0], mark + mixed.encode(encoding), "accepted")
        assert changed == mark + mixed.replace("Proposed", "Accepted").encode(encoding)


def test_a_new_decision_is_not_called_implemented(project):
    project.write(PATH, f"# Use cron\n\nStatus: IMPLEMENTED\n{BODY}")
    survey = survey_of(project)
    assert status_words.word_for(survey, survey.nodes, "accepted") == "ACCEPTED"


@pytest.mark.parametrize("language", status_languages.LANGUAGES, ids=lambda language: language.superseded_by)
def test_each_language_writes_what_the_reader_reads(language):
    read = {
        status: one(f"# Cron\n\n{language.label}: {language.word(status)}\n{BODY}").status for status in WORDS.statuses
    }
    assert read == {status: status for status in WORDS.statuses}
    record = one(f"# Cron\n\n{language.label}: {language.superseded_by.format('ADR-9')}\n{BODY}")
    assert (record.status, [relation[0] for relation in record.relations]) == ("superseded", ["superseded_by"])
