"""Record numbers: reserving them, the guard's refusal, and `check --base`."""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.store.team.test_sync import clone
from tests.support import adr

RESERVE = """
import sys
from briefing.coordination import numbers
from briefing.decisions import surveys
from briefing.decisions.write.draft import Place
from briefing.git import config, repo as repos
from briefing.store import agents, local
from briefing.store.session import Session

path, name, then = sys.argv[1:]
repo = repos.find(".")
settings = config.load(repo)
place = Place(path, path.endswith(".md"), [node for node in surveys.own(repo, settings).nodes if node.home == path])
with local.opened(repo) as db:
    session = Session(repo, settings, db, agents.get(db, name), repo.root)
    number = numbers.reserve(session, place)
    if then == "release":
        numbers.release(session, place, number)
print(number)
"""


def attempt(project, place="docs/adr", name="caller", then="keep"):
    command = [sys.executable, "-c", RESERVE, place, name, then]
    return subprocess.run(command, cwd=project.root, env=os.environ | project.env, capture_output=True, text=True)


def reserve(project, *args, **options):
    done = attempt(project, *args, **options)
    assert done.returncode == 0, done.stderr
    return int(done.stdout)


def race(projects):
    with ThreadPoolExecutor(16) as pool:
        return sorted(pool.map(lambda n: reserve(projects[n % 2], name=f"caller{n}"), range(16)))


def on_branch(project, branch, path, text):
    project.git("checkout", "-qb", branch)
    project.write(path, text)
    project.commit()
    project.git("checkout", "-q", "main")


def log(*numbers):
    return "# Decisions\n" + "".join(
        f"\n## D-{n:03}: Use tool {n}\n\nStatus: accepted\n\nWe use it.\n" for n in numbers
    )


@pytest.fixture
def shop(code):
    code.write("docs/adr/0001-queues.md", adr("1. Use queues"))
    code.commit()
    return code


def test_the_next_number_is_past_every_branch_and_worktree(shop):
    on_branch(shop, "a", "docs/adr/0003-a.md", adr("3. A"))
    assert reserve(shop) == 4
    on_branch(shop, "b", "docs/adr/rejected/0006-b.md", adr("6. B"))
    shop.git("update-ref", "refs/remotes/origin/b", "b")
    shop.git("branch", "-D", "b")
    assert reserve(shop) == 7
    shop.worktree("c").write("docs/adr/0009-c.md", "")
    shop.write("docs/adr/2027-roadmap.md", "# Roadmap\n")
    shop.write("docs/adr/9999-template.md", adr("Title"))
    assert reserve(shop) == 10


def test_a_log_is_read_on_every_branch_and_in_every_worktree(code):
    code.write("DECISIONS.md", log(1, 2))
    code.commit()
    on_branch(code, "a", "DECISIONS.md", log(1, 2, 4))
    assert reserve(code, "DECISIONS.md") == 5
    code.worktree("b").write("DECISIONS.md", log(1, 2, 8))
    assert reserve(code, "DECISIONS.md") == 9


def test_the_first_number_is_one_before_any_commit(project):
    assert reserve(project) == 1


def test_a_released_or_old_reservation_is_free_again_and_none_is_shown(shop):
    assert reserve(shop, then="release") == 2
    assert reserve(shop) == 2
    assert "numbers/" not in shop.out("status") + shop.out("log") + shop.agent("a").start()
    shop.pass_time(90_000)
    assert reserve(shop) == 2


def test_sixteen_racing_callers_get_sixteen_numbers(shop):
    assert race([shop, shop.worktree("other")]) == list(range(2, 18))


def test_two_machines_share_one_series(shop, postgres):
    north, south = clone(shop, "north", postgres.url), clone(shop, "south", postgres.url)
    assert race([north, south]) == list(range(2, 18))
    assert north.agent("a").write("docs/adr/0018-a.md", adr("18. A")).denial == ""
    assert "team: in step" in north.out("doctor", code=None)
    assert "team: in step" in south.out("doctor", code=None)
    assert "ADR-0018 is reserved by claude a" in south.agent("b").write("docs/adr/0018-b.md", adr("18. B")).denial


def test_no_number_is_given_without_the_server_but_the_guard_lets_a_free_one_pass(shop, tmp_path):
    north = clone(shop, "north", f"postgresql:///briefing?host={tmp_path}")
    assert "could not be confirmed, so it is refused. The team's server failed" in attempt(north).stderr
    call = north.agent("a").call("Write", file_path="docs/adr/0002-a.md", content=adr("2. A"))
    assert "permissionDecision" not in north.agent("a").reply("PreToolUse", **call).get("hookSpecificOutput", {})


def test_a_taken_number_is_refused_and_the_next_is_the_agents_own(shop):
    on_branch(shop, "cache", "docs/adr/0002-cache.md", adr("2. Use a cache"))
    a, b = shop.agent("a"), shop.agent("b")
    for _ in range(2):
        denial = a.write("docs/adr/0002-rest.md", adr("2. Use REST")).denial
        assert "docs/adr/0002-cache.md on branch cache" in denial
        assert "next free number is 3," in denial
    assert re.search("reserved by claude a.* is 4,", b.write("docs/adr/0003-b.md", adr("3. B")).denial)
    assert not a.write("docs/adr/0003-rest.md", adr("3. Use REST")).denial


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("0001-use-queues.md", "1. Use queues"),
        ("0001-queues.ja.md", "1. キューを使う"),
        ("0001a-retries.md", "1a. Retry"),
        ("0001-1-retries.md", "Retry"),
        ("0002-cache.md", "2. Use a cache, revised"),
    ],
)
def test_a_rename_translation_sub_number_or_arrival_passes(shop, name, title):
    on_branch(shop, "cache", "docs/adr/0002-cache.md", adr("2. Use a cache"))
    assert not shop.agent("a").write(f"docs/adr/{name}", adr(title)).denial


def test_a_record_removed_here_may_come_back_under_another_title(shop):
    assert shop.agent("a").write("docs/adr/0001-fix-it.md", adr("1. Fix it")).denial
    shop.git("rm", "-q", "docs/adr/0001-queues.md")
    assert not shop.agent("a").write("docs/adr/0001-fix-it.md", adr("1. Fix it")).denial


@pytest.mark.parametrize(("mode", "is_told"), [("warn", True), ("off", False)])
def test_the_guards_modes_apply(shop, mode, is_told):
    shop.write(".briefing.toml", f'guard = "{mode}"\n')
    result = shop.agent("a").write("docs/adr/0001-rest.md", adr("1. Use REST"))
    assert not result.denial
    assert ("next free number is 2," in result.told) == is_told


def test_check_reports_a_number_that_the_base_has_taken(shop):
    shop.git("branch", "work")
    shop.write("docs/adr/0002-cache.md", adr("2. Use a cache"))
    shop.write("docs/adr/0003-picked.md", adr("3. Picked"))
    shop.commit()
    shop.git("checkout", "-q", "work")
    shop.write("docs/adr/0002-rest.md", adr("2. Use REST"))
    shop.write("docs/adr/0003-picked.md", adr("3. Picked"))
    shop.run("check")
    (finding,) = shop.json("check", "--base", "main", code=1)
    assert (finding["code"], finding["path"]) == ("number-taken", "docs/adr/0002-rest.md")
    assert "such as 4," in finding["fix"]
    assert "error: main has taken ADR-0002" in shop.out("check", "--base", "main", code=1)
    assert "::error file=docs/adr/0002-rest.md" in shop.out("check", "--base", "main", "--format", "github", code=1)
    assert "nowhere" in shop.run("check", "--base", "nowhere", code=None).stderr


def test_check_reports_a_log_entry_whose_number_the_base_has_taken(code):
    code.write("DECISIONS.md", log(1, 2))
    code.commit()
    on_branch(code, "base", "DECISIONS.md", log(1, 2, 3))
    code.write("DECISIONS.md", log(1, 2, 3).replace("tool 3", "another"))
    assert [finding["code"] for finding in code.json("check", "--base", "base", code=1)] == ["number-taken"]
