"""One hook's work does not hold up the others, and its memory has a bound."""

import os
import sqlite3
import sys
import tracemalloc
from contextlib import contextmanager, suppress

import pytest

from tests.support import APP, Project

# These only convert or count what has been worked out already.
_CHEAP = {"dump", "load", "counts", "is_code", "split", "__init__", "<module>"}


def kind_of_work(frame):
    parts = set(frame.f_globals.get("__name__", "").split("."))
    if parts & {"subprocess", "processes"}:
        return "subprocess"
    if "briefing" in parts and "definitions" in parts:
        return "parse"
    if "difflib" in parts or ("briefing" in parts and parts & {"hunks", "diffs"}):
        return "diff"
    return None


class Watcher:
    """Notes each call into slow code, and whether a transaction was open."""

    def __init__(self):
        self.connections, self.kinds, self.under_lock = [], set(), set()

    def is_locked(self):
        for connection in self.connections:
            with suppress(sqlite3.ProgrammingError):  # it is closed
                if connection.in_transaction:
                    return True
        return False

    def on_call(self, frame, event, _):
        if event != "call" or frame.f_code.co_name in _CHEAP:
            return
        kind, caller = kind_of_work(frame), frame.f_back
        if kind and caller and not kind_of_work(caller):
            self.kinds.add(kind)
            if self.is_locked():
                self.under_lock.add(
                    f"{kind}: {frame.f_code.co_name} from {caller.f_code.co_filename}:{caller.f_lineno}"
                )


@contextmanager
def watching():
    watcher, connect = Watcher(), sqlite3.connect

    def noting_connect(*args, **options):
        watcher.connections.append(connect(*args, **options))
        return watcher.connections[-1]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sqlite3, "connect", noting_connect)
        sys.setprofile(watcher.on_call)
        try:
            yield watcher
        finally:
            sys.setprofile(None)


def edits(project, a, b):
    b.edit("app.py", "first = 11", "first = 99")
    assert a.edit("app.py", "second = 12", "second = 0").denial
    assert not a.edit("app.py", "second = 12", "second = 0").denial
    assert b.write("app.py", APP).denial
    b.read("app.py", slice(0, 3))


def commands(project, a, b):
    b.shell("echo '# more' >> app.py; echo pass > new.py; git add -A; git commit -qm more")
    assert a.write("app.py", APP).denial
    a.shell("cat app.py")
    b.shell("git mv app.py moved.py")
    assert a.write("app.py", APP).denial


def worktrees(project, a, b):
    far = project.worktree("other").agent("far")
    far.edit("app.py", "first = 11", "first = 99")
    assert a.edit("app.py", "second = 12", "second = 0").denial


def a_late_edit(project, a, b):
    call = a.call("Write", file_path="app.py", content=APP + "# mine\n")
    a.send("PreToolUse", **call)
    project.write("app.py", APP + "# mine\n")
    assert "--lost" in a.send("PostToolUse", **call, tool_response={"originalFile": APP + "# theirs\n"})


def a_new_ignore_rule(project, a, b):
    a.write("local.py", "pass\n")
    a.write(".gitignore", "local.py\n")
    a.edit("app.py", "first = 11", "first = 99")


@pytest.mark.parametrize("scene", [edits, commands, worktrees, a_late_edit, a_new_ignore_rule])
def test_no_diff_parse_or_subprocess_runs_while_the_store_is_locked(code, scene):
    a, b = code.agent("a"), code.agent("b")
    with watching() as watcher:
        for agent in (a, b):
            agent.start()
            agent.read("app.py")
        scene(code, a, b)
        code.agent("c").start()
        b.prompt()
        a.send("Stop")
        a.end()
    assert watcher.connections
    assert watcher.kinds == {"diff", "parse", "subprocess"}
    assert not watcher.under_lock, "\n".join(sorted(watcher.under_lock))


def peak_memory(folder, files, content, command):
    project = Project.create(folder)
    for number in range(files):
        project.write(f"data{number}.txt", content())
    project.commit()
    agent = project.agent("a")
    agent.start()
    tracemalloc.start()
    try:
        agent.shell(command)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert len(project.edits()) == files
    return peak


def text():
    return os.urandom(250_000).hex("\n", 500) + "\n"


def binary():
    return os.urandom(8) + bytes(2_000_000)


@pytest.mark.parametrize("content", [text, binary])
@pytest.mark.parametrize(
    "command", ["rm data*", "for file in data*; do echo more >> $file; done"], ids=["rm", "append"]
)
def test_a_hooks_memory_does_not_grow_with_the_files_that_a_command_touched(tmp_path, content, command):
    few = peak_memory(tmp_path / "few", 10, content, command)
    many = peak_memory(tmp_path / "many", 40, content, command)
    size_of_the_extra_files = 30 * len(content())
    assert many - few < size_of_the_extra_files / 4
