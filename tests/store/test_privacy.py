"""What is stored, shown and sent: text is private until git would publish it."""

import json
import os
import shutil
import sqlite3
import zlib
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from blake3 import blake3

from tests.support import APP, Project, posix_only, stored_under

FILE = "local.py"
PLAIN = "def connect():\n    return 'changeme'\n"
# The mark is in a definition's name too, since names are told where diffs are not.
MARKED = "def connect_hunter2():\n    return 'hunter2'\n"
MARK = "hunter2"


def tracked(project):
    project.write(FILE, PLAIN)
    project.commit()


def untracked(project):
    project.write(FILE, PLAIN)


def ignore(project):
    project.write(".gitignore", f"{FILE}\n")


def exclude(project):
    project.write(".git/info/exclude", f"{FILE}\n")


def ignore_globally(project):
    (Path.home() / "ignore").write_text(f"{FILE}\n")
    project.git("config", "--global", "core.excludesFile", str(Path.home() / "ignore"))


def ignore_and_untrack(project):
    ignore(project)
    project.git("rm", "-qf", "--cached", FILE)


def add_filter(project):
    project.git("config", "filter.crypt.clean", "tr a-z n-za-m")
    project.git("config", "filter.crypt.smudge", "tr a-z n-za-m")
    project.write(".gitattributes", f"{FILE} filter=crypt\n")


def assume_unchanged(project):
    project.git("update-index", "--assume-unchanged", FILE)


def skip_worktree(project):
    project.git("update-index", "--skip-worktree", FILE)


private_kinds = pytest.mark.parametrize(
    ("begin", "hide"),
    [
        (untracked, ignore),
        (untracked, exclude),
        (untracked, ignore_globally),
        (tracked, ignore_and_untrack),
        (tracked, add_filter),
        (tracked, assume_unchanged),
        (tracked, skip_worktree),
    ],
)


class Onlooker:
    """A session that read the file before it changed."""

    def __init__(self, project, name, path=FILE):
        self.project, self.name, self.path = project, name, path
        if not (project.root / path).exists():
            project.write(path, PLAIN)
        self.agent = project.agent(name)
        self.agent.start()
        self.agent.read(path)

    def hears(self):
        """What each way of asking gives."""
        session = {"CLAUDE_CODE_SESSION_ID": self.name, "CLAUDECODE": "1"}
        overwrite = self.agent.call("Write", file_path=self.path, content="pass\n")
        return {
            "diff": self.project.out("diff", self.path, code=None, env=session),
            "log": self.project.out("log", "--diff", env=session),
            "briefing": self.project.agent(f"new-{self.name}").start(),
            "refusal": self.agent.send("PreToolUse", **overwrite),
            "notice": self.agent.prompt(),
        }

    def hears_the_mark_in(self):
        return {way for way, text in self.hears().items() if MARK in text}


def write_mark(project, path=FILE):
    author = project.agent("author")
    if (project.root / path).exists():
        author.read(path)
    assert not author.write(path, MARKED).denial
    return author


def test_a_tracked_file_is_stored_and_shown_to_every_worktree(code):
    tracked(code)
    near, far = Onlooker(code, "near"), Onlooker(code.worktree("other"), "far")
    write_mark(code)
    assert MARK in code.stored()
    assert near.hears_the_mark_in() >= {"diff", "log", "briefing", "refusal"}
    assert far.hears_the_mark_in() >= {"log", "briefing", "refusal"}


def test_a_tracked_file_stays_public_though_an_ignore_rule_matches_it(code):
    tracked(code)
    ignore(code)
    near = Onlooker(code, "near")
    write_mark(code)
    assert "refusal" in near.hears_the_mark_in()


def test_an_untracked_file_is_stored_and_shown_in_its_own_checkout(code):
    near = Onlooker(code, "near")
    write_mark(code)
    assert MARK in code.stored()
    assert near.hears_the_mark_in() >= {"diff", "log", "refusal"}


def test_an_untracked_file_is_not_shown_in_another_worktree(code):
    far = Onlooker(code.worktree("other"), "far")
    write_mark(code)
    assert far.hears_the_mark_in() == set()


@private_kinds
def test_a_private_file_is_neither_stored_nor_shown(code, begin, hide):
    begin(code)
    other = code.worktree("other")
    hide(code)
    near, far = Onlooker(code, "near"), Onlooker(other, "far")
    write_mark(code).shell(f"echo '# {MARK}' >> {FILE}; cat {FILE}")
    assert MARK not in code.stored()
    assert near.hears_the_mark_in() == far.hears_the_mark_in() == set()
    assert MARK not in code.stored()


@private_kinds
def test_a_file_that_becomes_private_is_at_once_shown_to_nobody(code, begin, hide):
    begin(code)
    near, far = Onlooker(code, "near"), Onlooker(code.worktree("other"), "far")
    write_mark(code)
    hide(code)
    assert far.hears_the_mark_in() == near.hears_the_mark_in() == set()


@private_kinds
@pytest.mark.parametrize("step", ["command", "turn"])
def test_text_that_becomes_private_is_dropped_by_the_end_of_the_next(code, begin, hide, step):
    begin(code)
    author = write_mark(code)
    assert MARK in code.stored()
    hide(code)
    if step == "command":
        author.shell("true")
    else:
        author.send("Stop")
    assert MARK not in code.stored()


@pytest.mark.parametrize(("rules", "rule"), [(".gitignore", "conf/"), ("conf/.gitignore", "*.py")])
def test_an_edit_of_gitignore_drops_the_text_that_it_hides_and_no_other(code, rules, rule):
    author = write_mark(code, f"conf/{FILE}")
    author.edit("app.py", "first = 11", "first = 99")
    author.write(rules, f"{rule}\n")
    assert MARK not in code.stored()
    assert "+    first = 99" in code.out("log", "--diff")


def test_a_file_that_is_no_longer_ignored_is_shown_again(code):
    ignore(code)
    near = Onlooker(code, "near")
    code.write(".gitignore", "")
    near.agent.read(FILE)
    write_mark(code)
    assert "refusal" in near.hears_the_mark_in()


@pytest.mark.parametrize(
    "name",
    [
        ".env.local",
        "api_key.txt",
        "serviceAccountKey.json",
        "deploy_accessKeys.csv",
        "apiKeys.json",
        "APIKey.txt",
        "accessToken.txt",
        "tokens.json",
        "dbPasswords.yml",
        "ClientCredentials.xml",
        "secrets/prod.yml",
        "server.pem",
    ],
)
def test_a_file_named_like_a_secret_is_private_even_if_tracked(code, name):
    code.write(name, PLAIN)
    code.commit()
    peer = code.agent("peer")
    peer.read(name)
    write_mark(code, name)
    denial = peer.write(name, "placeholder\n").denial
    assert name in denial
    assert MARK not in denial + code.stored()


@pytest.mark.parametrize("name", ["password_reset.py", "tokenizer.json", "keyboard.json", "monkeys.txt"])
def test_a_name_that_only_resembles_a_secrets_is_public(code, name):
    write_mark(code, name)
    assert MARK in code.stored()


@contextmanager
def failing_git(folder):
    script = Project(folder).write("broken/git", "#!/bin/sh\necho 'fatal: out of memory' >&2\nexit 128\n")
    script.chmod(0o755)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", f"{script.parent}{os.pathsep}{os.environ['PATH']}")
        yield


@posix_only
def test_a_file_is_private_while_git_fails_and_no_longer(code, tmp_path):
    author = code.agent("author")
    author.start()
    call = author.call("Write", file_path=FILE, content=MARKED)
    with failing_git(tmp_path):
        author.reply("PreToolUse", **call)
        code.write(FILE, MARKED)
        author.reply("PostToolUse", **call, tool_response={})
    assert MARK not in code.stored()
    author.read(FILE)
    assert MARK in code.stored()


@posix_only
def test_a_passing_failure_of_git_drops_no_history(code, tmp_path):
    author = code.agent("author")
    author.edit("app.py", "first = 11", "first = 99")
    code.write(".gitignore", "build/\n")
    with failing_git(tmp_path):
        author.reply("Stop")
    assert "+    first = 99" in code.out("log", "--diff")


@pytest.mark.parametrize("begin", [tracked, untracked])
@pytest.mark.parametrize("command", ["echo hi", "echo '# more' >> app.py"])
def test_a_command_stores_no_file_that_it_did_not_change(code, begin, command):
    begin(code)
    code.write(FILE, MARKED)
    code.agent("a").shell(command)
    assert MARK not in code.stored()


def test_prompts_and_commands_are_not_stored(code):
    agent = code.agent("a")
    agent.prompt(f"The password is {MARK}")
    agent.shell(f"PASSWORD={MARK} touch app.py")
    assert MARK not in code.stored()


@pytest.mark.parametrize("stands_in", ["shop", "loose"])
def test_a_file_in_no_repository_is_neither_stored_nor_shown(code, tmp_path, home, stands_in):
    path = str(Project(tmp_path).write("loose/hosts.py", PLAIN))
    place = Project(tmp_path / stands_in)
    peer = place.agent("peer")
    peer.read(path)
    write_mark(place, path)
    assert MARK not in repr(peer.write(path, "pass\n"))
    assert MARK not in stored_under(tmp_path, home)


@posix_only
def test_a_link_does_not_make_an_ignored_file_public(code):
    ignore(code)
    code.write(FILE, MARKED)
    (code.root / "link.py").symlink_to(FILE)
    code.commit()
    code.agent("a").read("link.py")
    assert MARK not in code.stored()


def test_a_tracked_files_change_is_sent(code, team):
    tracked(code)
    write_mark(code)
    assert f"def connect_{MARK}():" in team.sync(code)


def test_an_untracked_files_text_is_not_sent_even_once_the_file_is_committed(code, team):
    author = write_mark(code)
    author.write(FILE, PLAIN)
    author.shell(f"git add {FILE} && git commit -qm add")
    assert MARK not in team.sync(code)


def test_a_change_is_not_sent_once_its_file_is_untracked(code, team):
    tracked(code)
    write_mark(code)
    code.git("rm", "-qf", "--cached", FILE)
    assert MARK not in team.sync(code)


@private_kinds
@pytest.mark.parametrize("order", ["hidden first", "changed first"])
def test_a_private_files_text_is_not_sent(code, team, begin, hide, order):
    begin(code)
    for step in (hide, write_mark) if order == "hidden first" else (write_mark, hide):
        step(code)
    assert MARK not in team.sync(code)


def test_a_secret_named_files_text_is_not_sent(code, team):
    code.write("apiKeys.json", PLAIN)
    code.commit()
    write_mark(code, "apiKeys.json")
    assert MARK not in team.sync(code)


def test_the_change_of_a_removed_worktree_is_not_judged_by_another_checkouts_index(code, team):
    other = code.worktree("other")
    write_mark(other)
    tracked(code)
    shutil.rmtree(other.root)
    assert MARK not in team.sync(code)


def store_of_format_1(project, path):
    """The frozen store, in which a session has also changed `path` from PLAIN to MARKED and sent nothing yet."""
    project.write("app.py", APP.replace("first = 11", "first = 99"))
    project.write(path, MARKED)
    project.store.parent.mkdir()
    old, new = (blake3(text.encode()).hexdigest(16) for text in (PLAIN, MARKED))
    diff = json.dumps([[0, 0, PLAIN.splitlines(True), MARKED.splitlines(True), [], []]])
    summary = json.dumps([2, 2, [f"connect_{MARK}"], [], diff])
    with closing(sqlite3.connect(project.store)) as db, db:
        db.executescript((Path(__file__).parents[2] / "fixtures/store-format-1.sql").read_text())
        (at,) = db.execute("SELECT at FROM changes").fetchone()
        rows = [
            ("blobs", old, zlib.compress(PLAIN.encode(), 1)),
            ("blobs", new, zlib.compress(MARKED.encode(), 1)),
            ("changes", 2, "0123456789abcdef", "claude:a", "/shop", "main", path, "edit", old, new, "", at, diff, None),
            ("work", "claude:a", "/shop", path, "main", old, new, "", 2, at, summary, None),
            ("views", "claude:a", "/shop", path, new, new, 2, at),
            ("files", "/shop", path, 0, "0", new, None, at),
        ]
        for table, *values in rows:
            db.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(values))})", values)
        for table in ("agents", "calls", "changes", "files", "views", "work"):
            db.execute(f"UPDATE {table} SET worktree = ?", [str(project.root)])
    project.pass_time(project.sql("SELECT max(seen) - strftime('%s', 'now') FROM agents")[0][0])
    assert MARK in project.stored()


def assert_all_else_opens_whole(project):
    status = project.json("status")
    assert [(claim["path"], claim["intent"]) for claim in status["claims"]] == [("src/**", "Issue JWTs")]
    assert [(note["key"], note["text"]) for note in status["notes"]] == [("plan", "Tokens first")]
    assert "+    first = 99" in project.out("log", "--diff")
    project.write("app.py", APP)
    assert "-    first = 99" in project.agent("a").write("app.py", "").denial


@private_kinds
def test_an_upgrade_drops_a_private_files_text_and_keeps_all_else(code, begin, hide):
    begin(code)
    hide(code)
    store_of_format_1(code, FILE)
    assert MARK not in code.agent("b").start()
    assert MARK not in code.stored()
    assert_all_else_opens_whole(code)


def test_an_upgrade_drops_a_secret_named_files_text(code):
    store_of_format_1(code, "apiKeys.json")
    code.agent("b").start()
    assert MARK not in code.stored()
    assert_all_else_opens_whole(code)


def test_an_upgrade_keeps_an_untracked_files_text_and_does_not_send_it(code, team):
    store_of_format_1(code, FILE)
    code.agent("b").start()
    assert MARK in code.out("log", "--diff")
    code.git("add", FILE)
    assert MARK not in team.sync(code)


def test_an_upgrade_by_a_sync_sends_no_private_text(code, team):
    tracked(code)
    assume_unchanged(code)
    store_of_format_1(code, FILE)
    sent = team.sync(code)
    assert "Tokens first" in sent
    assert MARK not in sent


@posix_only
@pytest.mark.parametrize("is_committed", [False, True])
def test_a_folder_that_became_a_link_does_not_keep_other_text_from_being_erased(code, is_committed):
    code.write("lib/a.py", "x = 1\n")
    code.commit()
    code.write("notes.txt", "hunter2-hunter2\n")
    agent = code.agent("a")
    agent.read("lib/a.py")
    agent.read("notes.txt")
    assert "hunter2-hunter2" in code.stored()
    (code.root / "lib").rename(code.root / "lib2")
    (code.root / "lib").symlink_to("lib2")
    code.write(".gitignore", "notes.txt\n")
    if is_committed:
        code.commit()
    agent.prompt()
    assert "hunter2-hunter2" not in code.stored()
