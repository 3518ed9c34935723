"""`briefing doctor`, in scratch repositories and a scratch home."""

import os

import pytest

from tests.install.support import CLAUDE, LOCAL
from tests.support import posix_only

pytestmark = posix_only


def test_doctor_runs_no_command_that_install_did_not_write(project):
    project.run("install", *CLAUDE)
    project.write(LOCAL, project.read(LOCAL).replace('"command": "', '"command": "touch ran; '))
    assert "has been edited" in project.out("doctor", code=1)
    assert not (project.root / "ran").exists()


def test_doctor_shows_recent_faults(project):
    project.run("hook", "claude", stdin="{")
    output = project.out("doctor", code=1)
    assert "No client is wired" in output
    assert "not a JSON object" in output


def test_a_worktree_without_a_codex_folder_fails_until_install_makes_one(code):
    code.run("install", "--client", "codex")
    other = code.worktree("other")
    assert "no .codex folder" in other.out("doctor", code=1)
    other.run("install", "--client", "codex")
    assert "until you trust the folder and review them" in other.out("doctor")
    other.run("uninstall")
    assert not (other.root / ".codex").exists()


@pytest.mark.parametrize(
    ("client", "file", "content", "said"),
    [
        ("claude", ".claude/settings.json", '{"disableAllHooks": true}', "disableAllHooks"),
        ("claude", "~/.claude/settings.json", '{"disableAllHooks": true}', "disableAllHooks"),
        ("copilot", ".claude/settings.json", '{"disableAllHooks": true}', "disableAllHooks"),
        ("gemini", "~/.gemini/settings.json", '{"hooksConfig": {"enabled": false}}', "hooksConfig.enabled"),
        ("codex", "~/.codex/config.toml", "[features]\nhooks = false\n", "features.hooks"),
        ("codex", ".codex/hooks.json", '{"version": 1}', "rejects the whole file"),
    ],
)
def test_doctor_fails_a_hook_that_the_client_would_not_run(project, client, file, content, said):
    project.write(os.path.expanduser(file), content)
    project.run("install", "--client", client)
    assert said in project.out("doctor", code=1)


@pytest.mark.parametrize(
    ("client", "file", "old", "new"),
    [
        ("claude", LOCAL, "^(Edit|", "^("),
        ("claude", LOCAL, '"timeout": 60', '"async": true'),
        ("gemini", ".gemini/settings.json", "60000", "60"),
    ],
)
def test_doctor_fails_a_hook_that_was_edited_to_miss_calls_and_install_mends_it(project, client, file, old, new):
    project.run("install", "--client", client)
    project.change(file, old, new)
    assert "have been edited" in project.out("doctor", code=1)
    project.run("install", "--client", client)
    project.run("doctor")


@pytest.mark.parametrize("slip", ["// mine", "]"])
def test_doctor_names_the_line_at_which_a_wired_file_cannot_be_read(project, slip):
    project.run("install", "--client", "gemini", "--client", "cursor")
    file = ".gemini/settings.json"
    project.write(file, "\n" + project.read(file).replace("{\n", f"{{\n{slip}\n", 1))
    [line] = [line for line in project.out("doctor", code=1).splitlines() if "Gemini" in line]
    assert line.startswith(f"FAIL  Gemini CLI ({file})")
    assert "not plain JSON at line 3" in line


def test_doctor_says_that_it_could_not_check_settings_that_may_switch_hooks_off(project):
    project.write(os.path.expanduser("~/.gemini/settings.json"), '{"hooksConfig": {"enabled": false}} // for now')
    project.run("install", "--client", "gemini")
    assert "settings.json): its settings were not checked: it is not plain JSON" in project.out("doctor")
