"""A new entry looks like its neighbours, and changes nothing else."""

import pytest

from briefing.decisions import surveys
from briefing.decisions.write import log_entry
from briefing.decisions.write.draft import CannotWrite, Draft, Place
from briefing.git import config, repo

TEXT = "Send mail through the outbox."
FIRST = "## D-001: Use Postgres\n\n**Status:** Accepted\n\n**Decision:** Orders live in Postgres.\n"
SECOND = "## D-002: Use Redis\n\n**Status:** Accepted\n\n**Decision:** Sessions live in Redis.\n"
THIRD = f"## D-003: Queue mail\n\n**Status:** Proposed\n\n**Decision:** {TEXT}\n"
TABLE = "| # | Date | Decision |\n|---|---|---|\n| D1 | 2024-01-01 | Keep orders in Postgres |\n"
BULLETS = "- 2024-01-01: Keep orders in Postgres.\n- 2024-02-01: Keep sessions in Redis.\n"
SHAPES = {
    "DECISIONS.md": [
        f"{FIRST}\n{SECOND}",
        TABLE,
        BULLETS,
        "## Accepted\n\n- Keep orders in Postgres.\n\n## Rejected\n\n- Keep sessions in files.\n",
        "## 2024-01-01\n\n### Use Postgres\n\nOrders live in Postgres.\n",
        "## 1. Use Postgres\n\n### Context\n\nWe need joins.\n\n### Decision\n\nOrders live in Postgres.\n",
        "- **D1: Use Postgres**\n  - Decision: Orders live in Postgres.\n  - Why: We need joins.\n",
    ],
    "docs/decisions.rst": ["D1: Use Postgres\n----------------\n\nOrders live in Postgres.\n"],
    "docs/decisions.adoc": ["== D1: Use Postgres\n\nOrders live in Postgres.\n"],
}


def survey_of(project):
    found = repo.find(str(project.root))
    return surveys.own(found, config.load(found))


def add(project, log, path="DECISIONS.md", replaces=False, **fields):
    data = log if isinstance(log, bytes) else log.encode()
    project.write(path, "")
    (project.root / path).write_bytes(data)
    project.commit()
    survey = survey_of(project)
    fields = {"title": "Queue mail", "decision": TEXT, "date": "2027-01-31"} | fields
    draft = Draft(**fields, supersedes=survey.nodes[:1] if replaces else ())
    new = log_entry.compose(survey, Place(path, True, survey.nodes), draft, 3, data).new
    (project.root / path).write_bytes(new)
    return new


@pytest.mark.parametrize("status", ["proposed", "accepted"])
@pytest.mark.parametrize(("path", "log"), [(path, log) for path, logs in SHAPES.items() for log in logs])
def test_an_entry_binds_and_replaces_only_once_accepted(project, path, log, status):
    add(project, log, path, replaces=True, status=status, context="SMTP is slow.")
    [new] = [node for node in survey_of(project).nodes if node.record.title == "Queue mail"]
    assert TEXT in new.record.gist
    assert (new.status == "proposed") == (status == "proposed")
    assert bool(new.replaces) == (status == "accepted")


def test_separators_are_repeated_and_the_footer_stays_last(project):
    footer = "\n---\n\n*Never delete an entry.*\n"
    assert (
        add(project, f"{FIRST}\n---\n\n{SECOND}{footer}").decode()
        == f"{FIRST}\n---\n\n{SECOND}\n---\n\n{THIRD}{footer}"
    )


def test_a_log_with_the_newest_first_grows_at_the_top(project):
    assert add(project, f"# Decisions\n\n{SECOND}\n{FIRST}").decode() == f"# Decisions\n\n{THIRD}\n{SECOND}\n{FIRST}"


@pytest.mark.parametrize("entries", ["", f"{FIRST}\n"])
def test_the_template_gives_the_labels_and_stays_last(project, entries):
    template = "## Template\n\n```\n## D-XXX: Title\n\n- Status: ?\n- Decision: ?\n```\n"
    entry = f"## D-003: Queue mail\n\n- Status: Proposed\n- Decision: {TEXT}\n"
    assert (
        add(project, f"# Decisions\n\n{entries}{template}").decode() == f"# Decisions\n\n{entries}{entry}\n{template}"
    )


def test_a_row_fills_the_columns(project):
    new = add(project, TABLE, status="accepted", decision="Send a | b.")
    assert new.decode() == TABLE + "| D3 | 2027-01-31 | Queue mail. Send a \\| b. |\n"


def test_a_new_day_gets_its_own_group(project):
    log = "## 2024-01-01\n\n- Keep orders in Postgres.\n"
    assert add(project, log, status="accepted").decode() == f"{log}\n## 2027-01-31\n\n- Queue mail. {TEXT}\n"


def test_labels_that_a_log_lacks_are_in_its_language(project):
    new = add(project, "## D-001: Postgres\n\n**Entscheidung:** Wir nutzen Postgres.\n", context="SMTP ist langsam.")
    assert "**Kontext:** SMTP ist langsam." in new.decode()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_line_ends_and_encoding_are_kept(project, encoding):
    def saved(text):
        return text.replace("Redis", "Café").replace("\n", "\r\n").encode(encoding)

    assert add(project, saved(f"{SECOND}\n{FIRST}")) == saved(f"{THIRD}\n{SECOND}\n{FIRST}")


def test_a_last_line_without_an_end_gets_one(project):
    assert add(project, f"{FIRST}\n{SECOND}".rstrip()).decode() == f"{FIRST}\n{SECOND}\n{THIRD}"


def test_text_that_the_encoding_lacks_is_refused(project):
    with pytest.raises(CannotWrite, match="save it as UTF-8"):
        add(project, FIRST.replace("Orders", "Café orders").encode("cp1252"), title="Queue 邮件")


def test_a_decision_that_would_retire_an_unnamed_entry_is_refused(project):
    with pytest.raises(CannotWrite, match="superseding just"):
        add(project, FIRST, decision=f"{TEXT} This decision supersedes D-001.")
