"""install, uninstall and doctor, in scratch repositories and a scratch home."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from briefing import clients
from tests.support import BRIEFING, adr, posix_only

pytestmark = posix_only
LOCAL = ".claude/settings.local.json"
THEIRS = '{\n    "env": {"A": "é"},\n    "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "notify"}]}]}\n}'
CLAUDE = ("--client", "claude")


def tree(folder):
    return {
        path: path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and "briefing" not in path.parts and path.name != "config"
    }


def run_wired(project, file):
    command = json.loads(project.read(file))["hooks"]["SessionStart"][0]["hooks"][0]["command"]
    bare = {"PATH": f"{Path(shutil.which('git')).parent}:/bin", "HOME": os.environ["HOME"]}
    payload = json.dumps({"hook_event_name": "SessionStart", "session_id": os.urandom(4).hex()})
    return subprocess.run(
        command, shell=True, cwd=project.root, env=bare, input=payload, capture_output=True, text=True
    )


@pytest.mark.parametrize("scope", ["local", "project", "user"])
@pytest.mark.parametrize("client", clients.NAMES)
def test_twice_then_uninstall_leaves_no_trace(project, home, client, scope):
    before = tree(project.root) | tree(home)
    options = ("--client", client, "--scope", scope)
    assert "would be wired" in project.out("install", *options, "--dry-run")
    assert tree(project.root) | tree(home) == before
    project.run("install", *options)
    once = tree(project.root) | tree(home)
    assert "already wired" in project.out("install", *options)
    assert tree(project.root) | tree(home) == once
    assert bool(project.git("status", "--porcelain")) == (scope == "project")
    assert "the hook runs and briefs" in project.out("doctor")
    project.run("uninstall", "--scope", scope)
    assert tree(project.root) | tree(home) == before


def test_somebody_elses_settings_survive_and_return_byte_for_byte(project):
    project.write(LOCAL, THEIRS)
    project.write(".codex/config.toml", '# mine\nmodel = "x"\n')
    for _ in range(2):
        project.run("install", *CLAUDE, "--client", "codex")
    settings = json.loads(project.read(LOCAL))
    assert settings["env"] == {"A": "é"}
    assert [group["hooks"][0]["command"] == "notify" for group in settings["hooks"]["Stop"]] == [True, False]
    assert project.read(LOCAL + ".briefing-backup") == THEIRS
    assert project.read(".codex/config.toml").startswith("# mine\n")
    project.run("uninstall")
    assert project.read(LOCAL) == THEIRS
    assert project.read(".codex/config.toml") == '# mine\nmodel = "x"\n'


def test_changes_made_after_install_survive_uninstall(project):
    project.write(LOCAL, THEIRS)
    project.run("install", *CLAUDE)
    project.change(LOCAL, "é", "new")
    project.run("uninstall")
    assert json.loads(project.read(LOCAL)) == json.loads(THEIRS.replace("é", "new"))


@pytest.mark.parametrize("content", ['{\n  // why\n  "a": 1\n}', '{"a": 1,}', "[]", '{"hooks": 3}'])
def test_settings_that_cannot_be_merged_are_left_untouched(project, content):
    project.write(LOCAL, content)
    error = project.run("install", *CLAUDE, code=1).stderr
    assert "left untouched" in error
    assert "hook claude" in error
    assert project.read(LOCAL) == content


def test_a_link_and_its_mode_are_kept(project, home):
    target = home / "dotfiles.json"
    target.write_bytes(b"\xef\xbb\xbf{}")
    target.chmod(0o640)
    (project.root / ".claude").mkdir()
    (project.root / LOCAL).symlink_to(target)
    project.run("install", *CLAUDE)
    assert (project.root / LOCAL).is_symlink()
    assert "hook claude" in target.read_text()
    assert target.stat().st_mode & 0o777 == 0o640


def test_from_a_worktree_the_main_checkouts_file_is_wired(code):
    code.worktree("other").run("install", *CLAUDE)
    assert "hook claude" in code.read(LOCAL)


@pytest.mark.parametrize("scope", ["local", "project"])
def test_the_command_needs_no_path_and_exits_0_once_it_is_gone(project, tmp_path, scope):
    project.write("docs/adr/1-x.md", adr("Use queues"))
    copy = tmp_path / "it's my tools" / "briefing"
    copy.parent.mkdir()
    shutil.copy(BRIEFING, copy)
    subprocess.run([copy, "install", *CLAUDE, "--scope", scope], cwd=project.root, check=True, capture_output=True)
    file = LOCAL if scope == "local" else ".claude/settings.json"
    assert "Use queues" in run_wired(project, file).stdout
    assert (tmp_path.name in project.read(file) + project.read(".mcp.json")) == (scope == "local")
    assert "runs and briefs" in project.out("doctor")
    copy.unlink()
    assert run_wired(project, file).returncode == 0
    if scope == "local":
        assert "gave no briefing" in project.out("doctor", code=1)
        project.run("install", *CLAUDE)
        assert project.read(file).count("hook claude") == len(clients.get("claude").WIRING.events)


def test_a_tracked_file_gets_no_machine_path(project):
    project.write(".gemini/settings.json", "{}")
    project.commit()
    assert "git tracks" in project.out("install", "--client", "gemini")
    assert BRIEFING not in project.read(".gemini/settings.json")


def test_install_finds_the_clients_and_points_out_edit_guard(project, home):
    (home / ".cursor").mkdir()
    (home / ".codex").mkdir()
    (home / ".claude").mkdir()
    (home / ".claude/settings.json").write_text(THEIRS.replace("notify", "edit-guard hook"))
    output = project.out("install", env={"PATH": str(Path(shutil.which("git")).parent)})
    assert "Cursor: wired" in output
    assert "review the new hooks" in output
    assert "also runs `edit-guard`" in output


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


def test_later_comments_and_empty_values_survive_uninstall(project):
    project.write(".gemini/settings.json", "{}")
    project.run("install", "--client", "codex", "--client", "gemini")
    project.write(".codex/config.toml", project.read(".codex/config.toml") + "\n# mine\n")
    project.change(".gemini/settings.json", "{", '{"tools": {"core": []},')
    project.run("uninstall")
    assert project.read(".codex/config.toml").strip() == "# mine"
    assert json.loads(project.read(".gemini/settings.json")) == {"tools": {"core": []}}


def test_local_scope_leaves_the_projects_entries_and_users_own_commands(project):
    project.write(LOCAL, THEIRS.replace("notify", "./notify.sh; briefing hook claude"))
    project.run("install", "--client", "codex", *CLAUDE, "--scope", "project")
    for _ in ("uncommitted", "committed"):
        before = tree(project.root / ".codex"), project.read(".mcp.json")
        project.run("install", "--client", "codex", *CLAUDE)
        project.run("uninstall")
        assert (tree(project.root / ".codex"), project.read(".mcp.json")) == before
        project.commit()
    assert "notify.sh" in project.read(LOCAL)
