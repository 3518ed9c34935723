"""Claims from the shell."""

from concurrent.futures import ThreadPoolExecutor

import pytest


def held(project):
    return [(claim["holder"], claim["path"]) for claim in project.json("status")["claims"]]


def test_a_claim_blocks_everyone_but_its_holder_and_its_subagents(code):
    a = code.agent("a")
    a.shell("briefing claim app.py src/ --intent 'Issue JWTs'")
    assert not a.edit("app.py", "= 11", "= 0").denial
    assert not code.agent("a", "sub").write("src/new.py", "x\n").denial
    other = code.worktree("other")
    denial = other.agent("b").write("src/deep/x.py", "x\n").denial
    assert 'src/** is claimed by claude a: "Issue JWTs" (since ' in denial
    assert "30 min from now" in denial
    assert "claims app.py, src/** for 30 more min" in other.out("inject")
    assert '- "Issue JWTs": in progress' in other.out("inject")


def test_a_subagents_claim_is_its_own_though_its_shell_has_the_parents_id(code):
    code.agent("a").start()
    one = code.agent("a", "one")
    one.shell("briefing claim app.py --intent x", env={"CLAUDE_CODE_SESSION_ID": "a"})
    assert code.agent("a", "two").edit("app.py", "= 11", "= 0").denial
    assert not one.edit("app.py", "= 11", "= 0").denial


def test_a_token_binds_a_claim_whose_caller_was_in_doubt(code):
    a, b = code.agent("a"), code.agent("b")
    b.send("PreToolUse", **b.call("Bash", command="briefing release"))
    a.shell("briefing claim app.py --intent x")
    assert "briefing-token:" in a.last.stdout
    assert held(code) == [("claude a", "app.py")]


def test_a_claim_is_all_or_nothing_and_a_check_takes_none(code):
    code.run("claim", "src/**/*.py", "--intent", "x", "--as", "one")
    code.run("claim", "README.md", "--intent", "y", "--as", "two")
    assert "Nothing was claimed" in code.out("claim", "app.py", "src/a/test_*", "--intent", "y", "--as", "two", code=1)
    assert "claimed by one" in code.out("claim", "src/", "--check", code=1)
    assert "No other claim" in code.out("claim", "src/*.md", "--check")
    assert "inside the repository" in code.run("claim", "app.py", "../x", "--intent", "y", code=1).stderr
    assert held(code) == [("one", "src/**/*.py"), ("two", "README.md")]


def test_paths_are_relative_to_the_current_folder(code):
    code.write("src/[id]/page.tsx", "")
    code.run("claim", "[id]/page.tsx", "*.md", "../app.py", "--intent", "x", cwd="src")
    assert sorted(path for _, path in held(code)) == ["app.py", "src/**/*.md", "src/[id]/page.tsx"]


def test_an_agents_claim_lapses_in_silence_but_a_persons_does_not(code):
    a = code.agent("a")
    a.shell("briefing claim app.py --intent x")
    code.run("claim", "by-hand.txt", "--intent", "x", "--as", "maintainer", "--ttl", "1h")
    code.pass_time(660)
    a.prompt()
    assert held(code) == [("maintainer", "by-hand.txt")]
    code.pass_time(3000)
    assert held(code) == []


def test_edits_renew_a_claim_and_the_sessions_end_frees_it(code):
    a = code.agent("a")
    a.shell("briefing claim app.py --intent x --ttl 5")
    for old in ("= 11", "= 12"):
        code.pass_time(200)
        a.edit("app.py", old, "= 0")
    assert held(code) == [("claude a", "app.py")]
    a.end()
    assert held(code) == []


def test_anothers_claim_is_freed_only_by_force_and_its_holder_is_told(code):
    a = code.agent("a")
    a.shell("briefing claim app.py src/ b.txt --intent x && briefing release b.txt src/one.py")
    assert len(held(code)) == 2
    assert "--force" in code.run("release", "app.py", code=1).stderr
    code.run("release", "app.py", "--force", code=2)
    code.run("release", "app.py", "--force", "--reason", "Hotfix", "--as", "maintainer")
    assert a.prompt() == 'maintainer freed your claim on app.py: "Hotfix". Others may edit there now.'
    assert "force-release" in code.out("log")
    a.shell("briefing release")
    assert held(code) == []


def test_a_forced_release_of_a_free_path_says_that_nobody_holds_it(code):
    assert code.out("release", "app.py", "--force", "--reason", "Hotfix") == "Nobody holds a claim there.\n"


def test_an_edit_outside_the_claimed_scope_is_told_once(code):
    a = code.agent("a")
    a.shell("briefing claim src/ --intent x")
    assert "app.py is outside the scope that you claimed (src/**)" in a.edit("app.py", "= 11", "= 0").told
    assert a.edit("app.py", "= 12", "= 0").is_quiet


def test_a_session_past_max_writers_is_told(code):
    code.write(".briefing.toml", "max_writers = 1")
    assert code.agent("a").start() == ""
    assert "allows 1 writing session" in code.agent("b").start()
    assert code.agent("a").start("compact") == ""


@pytest.mark.race
def test_racing_batches_leave_no_partial_or_double_claim(code):
    def claim(n):
        return code.run(
            "claim", f"{n}.txt", f"{(n + 1) % 16}.txt", "--intent", "x", "--as", f"p{n}", code=None
        ).returncode

    with ThreadPoolExecutor(16) as pool:
        winners = [n for n, exit_code in enumerate(pool.map(claim, range(16))) if exit_code == 0]
    assert sorted(held(code)) == sorted((f"p{n}", f"{m % 16}.txt") for n in winners for m in (n, n + 1))
    assert len({path for _, path in held(code)}) == 2 * len(winners) >= 12


def test_callers_in_doubt_cannot_both_get_a_claim(code):
    for name in ("one", "two"):
        agent = code.agent("a", name)
        agent.send("PreToolUse", **agent.call("Bash", command="briefing claim app.py"))
    for exit_code in (0, 1):
        code.run("claim", "app.py", "--intent", "x", env={"CLAUDE_CODE_SESSION_ID": "a"}, code=exit_code)


def test_a_claim_covers_what_is_below_it(code):
    code.run("claim", "src/billing", "packages/*/src", "--intent", "x", "--as", "one")
    code.run("claim", "src/billing/*.py", "--check", code=1)
    code.run("claim", "packages/a/src/x.py", "--check", code=1)
    assert code.agent("a").write("packages/a/src/x.py", "").denial
