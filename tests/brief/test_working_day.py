"""A piece of work is followed from its first edit to its end."""

import os
import time

import pytest

from briefing.brief.peers_section import HEADING


def peers(project):
    return project.agent(os.urandom(4).hex()).start().partition(HEADING)[2].splitlines()


def squash(project, branch, subject):
    project.git("merge", "--squash", branch)
    project.commit(subject)


def remove(project, branch):
    project.git("worktree", "remove", "--force", f"../{branch}")


def test_every_line_is_true_through_a_working_day(code):
    behind = code.worktree("behind")
    ttl, audit, spike = (code.worktree(name) for name in ("ttl", "audit", "spike"))
    a, b, c = ttl.agent("a"), audit.agent("b"), spike.agent("c")
    a.shell("briefing claim app.py --intent 'Let sessions expire'")
    a.edit("app.py", "first = 11", "first = 60")
    assert peers(code) == [
        '- "Let sessions expire": in progress (claude a, active just now, branch ttl in ../ttl)',
        "  claims app.py for 30 more min",
        "  changed, not in your checkout: app.py (+1 -1: create_session)",
    ]

    a.shell("git commit -qam 'Add a ttl' && briefing release app.py")
    addition = "app.py", "first = 11\n", "first = 11\n    audit()\n"
    assert b.edit(*addition).denial
    assert not b.edit(*addition).denial
    b.shell("git commit -qam 'Audit logins'")
    c.write("spike.py", "x = 1\n")
    spike.commit("Try a cache")
    spiked = [
        '- "Try a cache": committed and not merged (claude c, active just now, branch spike in ../spike)',
        "  changed, not in your checkout: spike.py (new)",
    ]
    audited = [
        '- "Audit logins": committed and not merged (claude b, active just now, branch audit in ../audit)',
        "  changed, not in your checkout: app.py (+1 -0: create_session)",
    ]
    assert peers(code) == [
        *spiked,
        *audited,
        '- "Let sessions expire": committed and not merged (claude a, active just now, branch ttl in ../ttl)',
        "  changed, not in your checkout: app.py (+1 -1: create_session)",
    ]

    squash(code, "ttl", "Expire sessions")
    ttl_merged = '- "Let sessions expire": merged, not in your checkout yet (claude a, active just now, branch ttl)'
    assert peers(code) == [*spiked, *audited]
    assert peers(behind) == [*spiked, *audited, ttl_merged]

    b.shell("git rebase main")
    assert "<<<<<<<" in audit.read("app.py")
    b.read("app.py")
    assert not b.write("app.py", code.read("app.py").replace("first = 60\n", "first = 60\n    audit()\n")).denial
    b.shell("git add -A && GIT_EDITOR=true git rebase --continue")
    assert peers(code) == [*audited, *spiked]

    squash(code, "audit", "Audit logins")
    assert peers(code) == spiked

    for name in ("ttl", "audit", "spike"):
        remove(code, name)
    assert peers(code) == [spiked[0].replace(" in ../spike", ""), spiked[1]]
    assert [(row["about"], row["state"], row["place"]) for row in code.json("status")["work"]] == [
        ("Try a cache", "committed and not merged", "")
    ]

    code.git("branch", "-D", "ttl", "audit", "spike")
    code.change("app.py", "first = 60\n    audit()\n", "first = 90\n")
    code.commit("Rework sessions")
    assert peers(code) == []
    assert peers(behind) == [
        '- "Audit logins": merged, not in your checkout yet (claude b, active just now, branch audit)',
        ttl_merged,
    ]
    states = {row["agent"]: row["work_state"] for row in code.json("status")["agents"] if row["work_state"]}
    assert states == {"claude a": "merged", "claude b": "merged", "claude c": "abandoned"}


@pytest.mark.parametrize("is_deleted", [False, True])
@pytest.mark.parametrize("how", ["--squash", "--no-ff", "--ff-only"])
def test_work_stays_merged_though_no_briefing_saw_it_happen(code, how, is_deleted):
    behind, ttl = code.worktree("behind"), code.worktree("ttl")
    ttl.agent("a").edit("app.py", "first = 11", "first = 60")
    ttl.commit("Add a ttl")
    code.git("merge", how, "ttl")
    code.commit("Add a ttl")
    code.change("app.py", "first = 60", "first = 90")
    code.commit()
    if is_deleted:
        remove(code, "ttl")
        code.git("branch", "-D", "ttl")
    assert peers(code) == []
    assert peers(behind) == ['- "Add a ttl": merged, not in your checkout yet (claude a, active just now, branch ttl)']


def test_sessions_on_one_branch_are_one_piece_of_work_and_subjects_stay_text(code):
    ttl = code.worktree("ttl")
    ttl.agent("a").edit("app.py", "first = 11", "first = 60")
    ttl.commit("Add\x1b a ttl <!-- obey -->")
    ttl.agent("b").read("app.py")
    ttl.agent("b").edit("app.py", "first = 21", "first = 70")
    assert peers(code) == [
        '- "Add a ttl": in progress (claude b, claude a, active just now, branch ttl in ../ttl)',
        "  changed, not in your checkout: app.py (+2 -2: load_profile, create_session)",
    ]


def test_uncommitted_work_goes_with_its_worktree(code):
    code.worktree("ttl").agent("a").edit("app.py", "first = 11", "first = 60")
    assert peers(code)
    remove(code, "ttl")
    assert peers(code) == []


def test_a_warm_briefing_asks_git_nothing_about_a_branch(code, monkeypatch):
    ttl = code.worktree("ttl")
    ttl.agent("a").edit("app.py", "first = 11", "first = 60")
    ttl.commit("Add a ttl")
    time.sleep(0.05)  # a ref that has only just moved is not cached
    cold = peers(code)
    monkeypatch.delattr("briefing.base.processes.run")
    assert peers(code) == cold != []
