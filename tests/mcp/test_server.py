import json
import os
import shutil
import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

import briefing
from tests.mcp.wire import ServedAgent, connected
from tests.support import adr, posix_only


@pytest.fixture
def wire(code):
    with connected(code) as wire:
        yield wire


def test_a_client_that_tries_discovery_can_go_on_to_initialize(wire):
    assert wire.ask("server/discover")["error"]["code"] == -32601
    for asked, agreed in [("2024-11-05", "2024-11-05"), ("2099-01-01", "2025-11-25")]:
        assert wire.ask("initialize", protocolVersion=asked)["result"]["protocolVersion"] == agreed


def test_the_hook_tool_is_never_listed(code, wire):
    names = [tool["name"] for tool in wire.ask("tools/list")["result"]["tools"]]
    assert "get_briefing" in names and "hook" not in names
    with connected(code, "--hooks") as alone:
        assert alone.ask("tools/list")["result"] == {"tools": []}
        assert alone.call("list_locks")["isError"]


def test_the_hook_tool_refuses_a_stale_edit(code, wire):
    agent = ServedAgent(code, "served", wire)
    agent.read("app.py")
    assert code.agent("peer").edit("app.py", "first = 11", "first = 0").is_quiet
    assert "changed since you read it" in agent.write("app.py", "x = 1\n").denial


def test_the_hook_tool_answers_what_the_command_prints(code, wire):
    code.run("claim", "app.py", "--intent", "Größe ändern", "--as", "pat")
    agent = code.agent("one")
    payload = agent.base | {"hook_event_name": "PreToolUse"} | agent.call("Write", file_path="app.py", content="")
    printed = code.out("hook", "claude", stdin=json.dumps(payload))
    assert "Größe ändern" in printed
    assert wire.hook(client="claude", **payload | {"session_id": "two"}) == printed


def test_bad_input_gets_an_error_and_the_server_goes_on(wire):
    for line in [b"{", b"\xff", b"[]", b"[" * 100_000, b'{"id":1,"method":"tools/call","params":3}']:
        wire.write(line)
        assert "error" in wire.read()
    wire.write(b'{"jsonrpc":"2.0","method":"notifications/initialized"}')
    assert "named no session" in wire.hook(client="claude", hook_event_name="UserPromptSubmit", session_id="")
    assert wire.hook(client="nobody", tool_input="{\ud83d") == ""
    assert wire.ask("ping")["result"] == {}


@pytest.mark.parametrize("arguments", [{}, {"intent": 3}, {"intent": "x", "filePaths": [1]}])
def test_arguments_of_the_wrong_kind_are_named(wire, arguments):
    result = wire.call("propose_file_access", **arguments)
    assert result["isError"]
    assert list(arguments or ["intent"])[-1] in result["content"][0]["text"]


def test_quoted_lists_and_numbers_are_understood_and_text_stays_text(wire):
    claimed = wire.call("propose_file_access", intent="null", filePaths='["app.py"]')
    assert claimed["structuredContent"]["filePaths"] == ["app.py"]
    assert not wire.call("update_shared_context", key="7", text="[1]", revision="0")["isError"]
    assert wire.call("get_shared_context", key="7")["structuredContent"]["text"] == "[1]"


def test_a_hook_does_not_wait_behind_a_slow_tool(code, wire, tmp_path):
    other = code.create(tmp_path / "other")
    code.agent("one").start()
    with closing(sqlite3.connect(code.store, isolation_level=None)) as lock:
        lock.execute("BEGIN IMMEDIATE")
        slow = wire.send("tools/call", name="propose_file_access", arguments={"filePath": "app.py", "intent": "x"})
        assert ServedAgent(other, "two", wire).prompt() == ""
    assert wire.read()["id"] == slow


def test_records_and_a_store_that_changed_are_seen_by_the_next_call(code, wire):
    for title in ["Use queues", "Use streams"]:
        code.write("docs/adr/0001-transport.md", adr(title))
        assert title in wire.call("get_briefing")["structuredContent"]["briefing"]
    wire.call("propose_file_access", intent="x", filePath="app.py")
    code.store.parent.rename(code.root.parent / "discarded")
    assert wire.call("list_locks")["structuredContent"] == {"locks": []}


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_memory_and_descriptors_are_flat(code, wire):
    agent = ServedAgent(code, "served", wire)
    process = Path(f"/proc/{wire.process.pid}")

    def after_some_work():
        for number in range(40):
            agent.prompt(f"Step {number}")
            agent.read("app.py")
            agent.write("app.py", f"x = {number}\n")
        pages = int((process / "statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE"), len(os.listdir(process / "fd"))

    memory, descriptors = after_some_work()
    later_memory, later_descriptors = after_some_work()
    assert later_descriptors == descriptors
    assert later_memory - memory < 3_000_000


@pytest.fixture
def installed(tmp_path):
    """A copy of the package, which a server runs if its parent is on PYTHONPATH."""
    return Path(shutil.copytree(Path(briefing.__file__).parent, tmp_path / "site/briefing"))


def upgrade(installed):
    (installed / "__init__.py").write_text('__version__ = "99"\n')
    hook = installed / "hook.py"
    hook.write_text(hook.read_text(encoding="utf-8").replace("named no session", "is nameless"), encoding="utf-8")


@posix_only
def test_after_an_upgrade_new_code_answers_and_the_caller_keeps_its_claims(code, installed):
    with connected(code, env={"PYTHONPATH": str(installed.parent)}) as wire:
        wire.call("propose_file_access", intent="x", filePath="app.py")
        upgrade(installed)
        assert "is nameless" in wire.hook(client="claude", hook_event_name="UserPromptSubmit")
        assert wire.call("complete_job")["structuredContent"]["released"] == ["app.py"]


def test_a_server_that_cannot_restart_hands_calls_to_new_code(code, installed):
    with connected(code, env={"PYTHONPATH": str(installed.parent)}) as wire:
        hook = {"name": "hook", "arguments": {"client": "claude", "hook_event_name": "UserPromptSubmit"}}
        # Part of a line has been read, which a restart would lose.
        wire.process.stdin.write(b'{"id":0,"method":"ping"}\n{"id":1,')
        wire.process.stdin.flush()
        wire.read()
        upgrade(installed)
        wire.write(b'"method":"initialize"}\n' + json.dumps({"id": 2, "method": "tools/call", "params": hook}).encode())
        answers = {answer["id"]: answer["result"] for answer in [wire.read(), wire.read()]}
    assert answers[1]["serverInfo"]["version"] == "99"
    assert "is nameless" in answers[2]["content"][0]["text"]


def test_a_server_outlasts_a_half_finished_upgrade(code, installed):
    with connected(code, env={"PYTHONPATH": str(installed.parent)}) as wire:
        wire.ask("ping")
        upgrade(installed)
        (installed / "__main__.py").rename(installed / "away")
        assert "is being upgraded" in wire.ask("tools/list")["error"]["message"]
        (installed / "away").rename(installed / "__main__.py")
        assert wire.ask("initialize")["result"]["serverInfo"]["version"] == "99"


def test_an_edited_checkout_counts_as_an_upgrade(code, installed):
    with connected(code, env={"PYTHONPATH": str(installed.parent)}) as wire:
        wire.ask("ping")
        server = installed / "mcp/server.py"
        server.write_text(server.read_text().replace("Method not found", "Unheard of"))
        time.sleep(1.1)
        assert wire.ask("nothing")["error"]["message"] == "Unheard of"


@pytest.mark.parametrize(("path", "exposure"), [("new.py", "untracked"), ("local.cfg", "private")])
def test_git_is_asked_about_a_new_file_between_its_two_hooks(code, wire, path, exposure):
    code.write(".gitignore", "*.cfg\n")
    agent = ServedAgent(code, "served", wire)
    call = agent.call("Write", file_path=path, content="hunter2\n")
    assert agent.send("PreToolUse", **call) == ""
    assert wire.hook(client="claude", hook_event_name="Notification") == ""  # which waits for that work
    assert code.sql("SELECT path, exposure FROM files") == [(path, exposure)]
    code.write(path, "hunter2\n")
    agent.send("PostToolUse", **call)
    assert [event["path"] for event in code.edits()] == [path]
    assert ("hunter2" in code.stored()) == (exposure == "untracked")
