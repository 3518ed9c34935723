"""Installs both tools as users do, and times whole processes in turn."""

import json
import os
import shlex
import statistics
import subprocess
import sys
import time
from itertools import count
from pathlib import Path

from uv import find_uv_bin

from briefing.install import commands

ROOT = Path(__file__).resolve().parent.parent
_ids = count()


def install(folder, requirement, installer="uv"):
    """A byte-compiled copy in an environment of its own, on this interpreter."""
    if installer == "pip":
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        pip = [folder / "bin/python", "-m", "pip", "--quiet", "--disable-pip-version-check"]
        subprocess.run([*pip, "install", requirement], check=True)
        return folder / "bin"
    uv = [find_uv_bin(), "--quiet"]
    subprocess.run([*uv, "venv", "--python", sys.executable, folder], check=True)
    subprocess.run(
        [*uv, "pip", "install", "--python", folder, "--compile-bytecode", "--reinstall", requirement], check=True
    )
    return folder / "bin"


def in_shell(*words):
    """As a client runs a hook."""
    return ["/bin/sh", "-c", shlex.join(map(str, words))]


def wired(program):
    """The hook command that `briefing install` writes where it may name a full path."""
    return ["/bin/sh", "-c", commands.hook(str(program), "claude", "SessionStart")]


def run(command, root, payload=None, env=None):
    """The seconds that one process takes, and its output."""
    data = json.dumps(payload).encode() if payload else b""
    began = time.perf_counter()
    done = subprocess.run(command, cwd=root, input=data, capture_output=True, env=os.environ | (env or {}))
    seconds = time.perf_counter() - began
    assert done.returncode in (0, 1) and b"systemMessage" not in done.stdout and b"Traceback" not in done.stderr, done
    return seconds, done.stdout


def _in_turns(cases, rounds, warm_up):
    return [[1000 * case() for case in cases] for _ in range(warm_up + rounds)][warm_up:]


def interleaved(cases, rounds, warm_up=3):
    """The median milliseconds of each case, which is a function that returns seconds."""
    return [statistics.median(column) for column in zip(*_in_turns(cases, rounds, warm_up), strict=True)]


def compared(case, other, rounds, warm_up=3):
    """Both medians, and their ratio."""
    return summary(_in_turns([case, other], rounds, warm_up))


def summary(pairs):
    """The ratio is the median of those of each round, since a shared machine's speed changes by the second."""
    ratio = statistics.median(first / second for first, second in pairs)
    return *(statistics.median(column) for column in zip(*pairs, strict=True)), f"{ratio:.2f}x"


def event(root, name, session=None, **fields):
    session = session or f"new-{next(_ids)}"
    transcript = f"{root.parent}/.claude/projects/{root.name}/{session}.jsonl"
    return {"session_id": session, "transcript_path": transcript, "cwd": str(root), "hook_event_name": name} | fields


def edit(root, before, after, env=None, session="editor"):
    """The seconds in both hooks of one uncontested edit, which changes two lines with one between them."""
    file, number = root / "app.py", next(_ids)
    text = file.read_text()
    old = "".join(text.splitlines(keepends=True)[150:153])
    new = f"def step_30(order):  # {number}\n    total = order.total + 30\n    return total + {number}\n"
    call = {"tool_name": "Edit", "tool_input": {"file_path": str(file), "old_string": old, "new_string": new}}
    seconds, output = run(before, root, event(root, "PreToolUse", session, **call), env)
    assert not output, output
    file.write_text(text.replace(old, new))
    return (
        seconds
        + run(after, root, event(root, "PostToolUse", session, **call, tool_response={"originalFile": text}), env)[0]
    )


def read(root, command, env=None, session="editor", name="PostToolUse"):
    file = root / "app.py"
    result = {"type": "text", "file": {"content": file.read_text()}}
    return run(
        command,
        root,
        event(root, name, session, tool_name="Read", tool_input={"file_path": str(file)}, tool_response=result),
        env,
    )[0]


def peak_megabytes(command, root, payload):
    """Through a small parent, since a child's peak counts the process that it was forked from."""
    probe = "import os, sys; print(os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)[2].ru_maxrss)"
    return int(run([sys.executable, "-S", "-c", probe, *command], root, payload)[1].split()[-1]) / 1024


def table(title, headers, rows):
    print(f"\n### {title}\n\n| {' | '.join(headers)} |\n|{'---|' * len(headers)}")
    for row in rows:
        print(
            "| " + " | ".join(f"{cell:,.0f}" if isinstance(cell, int | float) else cell for cell in row) + " |",
            flush=True,
        )
