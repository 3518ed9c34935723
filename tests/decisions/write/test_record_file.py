import random

import pytest

from briefing.decisions import cache, surveys
from briefing.decisions.write import file_stamps, places, record_file
from briefing.decisions.write.draft import CannotWrite, Draft
from briefing.git import config, repo
from tests.support import adr

CHOICE = "We will send mail from a queue."


def survey_of(project):
    found = repo.find(str(project.root))
    return surveys.own(found, config.load(found))


def compose(project, files, title="Queue mail", supersedes=False, **more):
    for path, content in files.items():
        project.write(path, content)
    project.commit()
    survey = survey_of(project)
    place = places.choose(survey, "", None)
    draft = Draft(title, CHOICE, "2027-01-31", supersedes=place.nodes[:1] if supersedes else (), **more)
    change = record_file.compose(survey, place, draft, 8)
    return change.path, change.new.decode()


def test_the_first_record_has_the_form_of_adr_tools(project):
    assert compose(project, {}) == (
        "docs/adr/0008-queue-mail.md",
        f"# 8. Queue mail\n\nDate: 2027-01-31\n\n## Status\n\nProposed\n\n## Decision\n\n{CHOICE}\n",
    )


def test_a_template_leaves_no_guidance_placeholder_or_empty_section(project):
    template = (
        "# ADR-NNN: {title}\n\n<!-- Copy me. -->\n\n- Status: {proposed | accepted}\n- Deciders: {who}\n\n"
        "## Background\n\n{why}\n\n## Options <!-- optional -->\n\n- {one}\n\n## Decision Outcome\n\n{what}\n"
    )
    _, text = compose(project, {"doc/adr/template.md": template}, context="It is slow.")
    assert text == (
        "# ADR-008: Queue mail\n\n- Status: Proposed\n\n"
        f"## Background\n\nIt is slow.\n\n## Decision Outcome\n\n{CHOICE}\n"
    )


def test_front_matter_keeps_its_keys_but_no_other_records_values(project):
    old = "---\nstatus: accepted\ndate: 2020-01-01\ndeciders: [the board]\n---\n\n# Old\n\n## Decision\n\nWe will.\n"
    _, text = compose(project, {"adr/001-a.md": old, "adr/002-b.md": old.replace("Old", "Older")})
    assert text.startswith("---\nstatus: proposed\ndate: 2027-01-31\ndeciders: []\n---\n\n# Queue mail\n")


def test_language_date_form_and_line_ends_are_kept(project):
    old = "# 7. Alt\n\nDatum: 03.04.2020\n\n## Status\n\nAkzeptiert\n\n## Entscheidung\n\nWir nutzen Redis.\n"
    _, text = compose(project, {"adr/0007-alt.md": old.replace("\n", "\r\n")}, supersedes=True, status="accepted")
    assert text.split("\r\n\r\n") == [
        "# 8. Queue mail",
        "Datum: 31.01.2027",
        "## Status",
        "Akzeptiert",
        "Ersetzt [7. Alt](0007-alt.md)",
        "## Entscheidung",
        f"{CHOICE}\r\n",
    ]


@pytest.mark.parametrize(
    "old, new",
    [
        ("ADR-007_use_redis.md", "ADR-008_queue_mail.md"),
        ("adr-0007.md", "adr-0008.md"),
        ("20200304-use-redis.md", "20270131-queue-mail.md"),
        ("2020-03-04-use-redis/README.md", "2027-01-31-queue-mail/README.md"),
        ("accepted/007-use-redis.md", "proposed/008-queue-mail.md"),
    ],
)
def test_a_file_is_named_like_its_neighbours(project, old, new):
    assert compose(project, {f"docs/adr/{old}": adr("Use Redis")})[0] == f"docs/adr/{new}"


@pytest.mark.parametrize(
    "name, old",
    [
        ("0007-old.md", adr("Old")),
        ("0007-old.adoc", "= Old\n\n== Status\n\nAccepted\n\n== Decision\n\nWe will use Redis.\n"),
        ("0007-old.rst", "Old\n===\n\nStatus\n------\n\nAccepted\n\nDecision\n--------\n\nWe will use Redis.\n"),
    ],
)
def test_paths_and_supersession_read_back_in_each_markup(project, name, old):
    files = {f"docs/adr/{name}": old, "src/mail/send.py": "", "a.py": "", "b.py": ""}
    project.write(*compose(project, files, supersedes=True, status="accepted", paths=["src/mail"]))
    found = repo.find(str(project.root))
    new = next(one for one in cache.load(found, config.load(found)).decisions if one.id == "ADR-0008")
    assert new.gist.startswith(CHOICE)
    assert (list(new.replaces), list(new.governs)) == (["ADR-0007"], ["src/mail"])


def test_any_title_stays_text_in_yaml_and_in_the_file_name(project):
    project.write("adr/001-old.md", "---\ntitle: Old\nstatus: accepted\n---\n\n## Decision\n\nWe will use Redis.\n")
    survey = survey_of(project)
    place = places.choose(survey, "", None)
    pieces = ["a: b", "#x", "../up", '"q"', "it's", "{y}", "null", "日本", "&z", "C:\\dir", "\n", "%"]
    chance = random.Random(1)
    for _ in range(25):
        title = " ".join(["Use", *chance.sample(pieces, 3)])
        change = record_file.compose(survey, place, Draft(title, CHOICE, "2027-01-31"), 2)
        assert change.path.removeprefix("adr/002-").removesuffix(".md").replace("-", "").isalnum()
        project.write("adr/002-new.md", change.new)
        assert survey_of(project).nodes[-1].record.title == " ".join(title.split())


def test_a_file_that_exists_is_not_offered(project):
    with pytest.raises(CannotWrite, match="exists already"):
        compose(project, {"adr/queue-mail.md": adr("Queue mail")})


@pytest.mark.parametrize(
    "sample, expected",
    [("2020/03/04", "2027/01/05"), ("March 4, 2020", "January 5, 2027"), ("03/04/2020", "2027-01-05")],
)
def test_a_date_takes_any_form_that_is_not_ambiguous(sample, expected):
    assert file_stamps.date_like(sample, "2027-01-05") == expected


def test_the_place_is_the_one_that_governs_the_folder_or_else_the_user_chooses(project):
    for package in ("api", "web"):
        project.write(f"{package}/docs/adr/0001-a.md", adr(f"Build {package}", decision=f"We will build {package}."))
    project.commit()
    survey = survey_of(project)
    assert places.choose(survey, "web/src", None).path == "web/docs/adr"
    assert places.choose(survey, "web/src", "api/docs/adr/0001-a.md").path == "api/docs/adr"
    with pytest.raises(CannotWrite, match="--in PLACE:\n  api/docs/adr\n  web/docs/adr"):
        places.choose(survey, "", None)
    with pytest.raises(CannotWrite, match="would not be read"):
        places.choose(survey, "", "../elsewhere")
