"""Every hook, command and MCP tool, on a small project and on ones that are large in one way each."""

import json
import os
import shlex
import statistics
import time
from contextlib import ExitStack
from functools import partial
from itertools import count, cycle

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from benchmarks import inputs, timing
from benchmarks.stress import shell
from benchmarks.timing import event, run, table
from tests.background import wait_for_jobs

ROUNDS = 5
SECONDS_FOR_A_CELL = 2  # after which a slow case gets no more rounds

COMMANDS = (
    *("inject", "inject --no-peers", "list", "list invoice", "list --for app.py", "show 7", "explain 7"),
    *("check", "check --staged", "check --base base", "preview --base base"),
    *("status", "log", "log --told", "diff app.py", "claim docs/ --intent x", "release", "note plan", "doctor"),
)
_FILE = {"filePath": "app.py"}
TOOLS = {
    "propose_file_access": _FILE | {"intent": "x"},
    "verify_file_lock": _FILE,
    "guarded_write": _FILE | {"content": inputs.SOURCE},
    "list_locks": {},
    "release_file_access": _FILE,
    "force_unlock": _FILE | {"reason": "x"},
    "complete_job": {},
    "update_shared_context": {"key": "k", "text": "x"},
    "get_shared_context": {},
    "get_briefing": {},
    "search_decisions": {"query": "invoice"},
    "get_decision": {"id": "7"},
}
_numbers = count()


def _milliseconds(case, root):
    """The median, after one run that warms the caches."""
    case(root)
    wait_for_jobs(root / ".git/briefing")
    times = []
    while len(times) < ROUNDS and sum(times) < SECONDS_FOR_A_CELL:
        times.append(case(root))
        wait_for_jobs(root / ".git/briefing")
    return 1000 * statistics.median(times)


def _status_changes(bench, root):
    """Each to another record in turn, so that no text has been parsed before."""
    _, listed = run([bench.briefing, "list", "--status", "accepted", "--format", "json"], root)
    ids = [decision["id"] for decision in json.loads(listed) if not decision["replaces"]]
    return cycle([(id, status) for status in ("deprecated", "accepted") for id in ids])


def _add_a_moved_base(root):
    """The branch `base`, which has a commit that HEAD lacks."""
    shell(root, "git branch base $(git commit-tree -p HEAD -m moved 'HEAD^{tree}')")


def _hooks(bench):
    def hook(name, root, **fields):
        return run(bench.hook, root, event(root, name, "editor", **fields))[0]

    def start_after(change, root):
        shell(root, change.format(next(_numbers)))
        time.sleep(0.03)
        return bench.start(root)

    bash = {"tool_name": "Bash", "tool_input": {"command": "make"}}
    return {
        "start": bench.start,
        "prompt": partial(hook, "UserPromptSubmit", prompt="Add a retry to the invoice export and run the tests"),
        "read": lambda root: timing.read(root, bench.hook),
        "edit, both": bench.edit,
        "shell, both": lambda root: hook("PreToolUse", root, **bash) + hook("PostToolUse", root, **bash),
        "stop": partial(hook, "Stop"),
        "start, after a commit of new code": partial(start_after, "echo > {0}.py; git add {0}.py; git commit -qm new"),
    }


def _writes(bench, changes):
    def new(root):
        return bench.command(root, "new", f"Keep audit table {next(_numbers)}", "--decision", "Never two.")

    return {
        "new": new,
        "set-status": lambda root: bench.command(root, "set-status", *next(changes[root])),
        "hook: start, after a new record": lambda root: new(root) and bench.start(root),
        "inject, cold": lambda root: bench.cold(root, "inject"),
    }


def _tools(bench, roots, servers, changes):
    portal = servers.enter_context(start_blocking_portal())
    clients = {}
    for root in roots:
        parameters = StdioServerParameters(command=str(bench.briefing), args=["mcp"], cwd=root, env=dict(os.environ))
        clients[root] = servers.enter_context(portal.wrap_async_context_manager(Client(parameters)))

    def call(name, arguments, root):
        began = time.perf_counter()
        result = portal.call(clients[root].call_tool, name, arguments)
        assert not result.is_error, result
        return time.perf_counter() - began

    def record(root):
        return call("record_decision", {"title": f"Keep queue {next(_numbers)}", "decision": "Never two."}, root)

    def set_status(root):
        id, status = next(changes[root])
        return call("set_decision_status", {"id": id, "status": status}, root)

    readers = {name: partial(call, name, arguments) for name, arguments in TOOLS.items()}
    return readers | {"record_decision": record, "set_decision_status": set_status}


def _rows(bench, roots):
    def row(name, case):
        return name, *(_milliseconds(case, root) for root in roots)

    for root in roots:
        _add_a_moved_base(root)
    changes = {root: _status_changes(bench, root) for root in roots}
    for name, case in _hooks(bench).items():
        yield row(f"hook: {name}", case)
    for text in COMMANDS:
        yield row(text, lambda root, text=text: bench.command(root, *shlex.split(text)))
    with ExitStack() as servers:
        for name, case in _tools(bench, roots, servers, changes).items():
            yield row(f"MCP: {name}", case)
    for name, case in _writes(bench, changes).items():
        yield row(name, case)


def interfaces(bench):
    roots = {
        "10 records": bench.project(10, name="small"),
        "A million events": bench.project(10, events=1_000_000),
        "50,000 files": bench.project(10, files=50_000),
        "1,000 records": bench.project(1000, name="many"),
        "10,000 records": bench.project(10_000),
        "3 MB log": bench.project(0, log_entries=1300),
    }
    table("Every interface, ms", ["", *roots], _rows(bench, roots.values()))
