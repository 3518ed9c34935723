"""Times the slow moments on real repositories, as ratios to another installed `briefing`.

    python -m benchmarks.moments OTHER_BRIEFING CHECKOUT... [--rounds N] [--only TEXT] [--ours BRIEFING]

Each command works in its own clone of a checkout, which is itself only read.
"""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path
from subprocess import PIPE

from benchmarks import timing
from tests.background import wait_for_jobs

PROMPT = "Make the export retry through the queue"
SETTLE_SECONDS = 0.05  # a file written within a clock tick is not trusted to stay as it is


class Clone:
    def __init__(self, briefing, checkout, root):
        self.briefing = briefing
        self.root = root
        subprocess.run(["git", "clone", "--quiet", "--shared", checkout, root], check=True)
        _, listed = timing.run([briefing, "list", "--format", "json"], root)
        self.command = _wired_start(briefing, root.with_name(root.name + "-wired"))
        self.record = json.loads(listed)[0]["path"]
        self.commit("moments.c")
        self.commit("MOMENTS.md")

    def git(self, *arguments):
        identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com"]
        subprocess.run(["git", *identity, *arguments], cwd=self.root, check=True, capture_output=True)

    def append(self, path):
        with open(self.root / path, "a", encoding="utf-8") as file:
            file.write("\nOne more line.\n")

    def commit(self, path):
        self.append(path)
        self.git("add", path)
        self.git("commit", "--no-verify", "--message", "Add a line")

    def timed(self, root, *events):
        """In milliseconds. The jobs that hooks leave running are then waited for, or they would slow the next case."""
        time.sleep(SETTLE_SECONDS)
        seconds = sum(timing.run(self.command, root, event)[0] for event in events)
        wait_for_jobs(self.root / ".git/briefing")
        return 1000 * seconds

    def hook(self, root, name, **fields):
        return self.timed(root, timing.event(root, name, **fields))

    def start(self):
        return self.hook(self.root, "SessionStart")

    def first_start(self):
        shutil.rmtree(self.root / ".git/briefing", ignore_errors=True)
        return self.start()

    def first_prompt(self):
        return self.hook(self.root, "UserPromptSubmit", prompt=PROMPT)

    def first_start_and_prompt(self):
        """With no pause between them, as when the prompt is an argument of the client."""
        shutil.rmtree(self.root / ".git/briefing")
        start = timing.event(self.root, "SessionStart")
        return self.timed(self.root, start, start | {"hook_event_name": "UserPromptSubmit", "prompt": PROMPT})

    def after_a_commit(self, path):
        """A path with {} in it is a new one each time."""
        self.commit(path.format(time.time_ns()))
        return self.start()

    def in_a_new_worktree(self):
        worktree = self.root.with_name(f"worktree-{time.time_ns()}")
        self.git("worktree", "add", "--detach", worktree)
        spent = self.hook(worktree, "SessionStart")
        self.git("worktree", "remove", "--force", worktree)
        return spent

    def after_a_record_changed(self):
        self.append(self.record)
        spent = self.start()
        self.git("checkout", "--", self.record)
        return spent


def mcp_start(clone):
    """Until it has listed its tools."""
    greeting = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "benchmark", "version": "1"},
    }
    messages = [
        {"id": 1, "method": "initialize", "params": greeting},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/list"},
    ]
    began = time.perf_counter()
    with subprocess.Popen([clone.briefing, "mcp"], cwd=clone.root, stdin=PIPE, stdout=PIPE, text=True) as server:
        for message in messages:
            print(json.dumps({"jsonrpc": "2.0"} | message), file=server.stdin, flush=True)
            if "id" in message:
                assert "result" in json.loads(server.stdout.readline())
        return 1000 * (time.perf_counter() - began)


# In the order in which they follow each other in a round.
MOMENTS = {
    "The first start and prompt, with no pause": Clone.first_start_and_prompt,
    "The first start": Clone.first_start,
    "The first prompt, after a pause": Clone.first_prompt,
    "A warm start": Clone.start,
    "A start after a commit that edits code": partial(Clone.after_a_commit, path="moments.c"),
    "A start after a commit of new code": partial(Clone.after_a_commit, path="moments-{}.c"),
    "A start after a commit that edits a guide": partial(Clone.after_a_commit, path="MOMENTS.md"),
    "A start after a commit of a new guide": partial(Clone.after_a_commit, path="MOMENTS-{}.md"),
    "A start in a new worktree": Clone.in_a_new_worktree,
    "A start after a record changed": Clone.after_a_record_changed,
    "The MCP server's start": mcp_start,
}


def _wired_start(briefing, root):
    """The command that this release's `install` writes, in an empty repository: a checkout may track its settings."""
    subprocess.run(["git", "init", "--quiet", "--initial-branch=main", root], check=True)
    timing.run([briefing, "install", "--client", "claude"], root)
    settings = json.loads((root / ".claude/settings.local.json").read_text())
    return ["/bin/sh", "-c", settings["hooks"]["SessionStart"][0]["hooks"][0]["command"]]


def compare(ours, theirs, rounds, only):
    names = [name for name in MOMENTS if only in name]
    times = {(name, clone): [] for name in names for clone in (ours, theirs)}
    for _ in range(rounds):
        for (name, clone), spent in times.items():
            spent.append(MOMENTS[name](clone))
    for name in names:
        yield name, *timing.summary(list(zip(times[name, ours], times[name, theirs], strict=True)))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("other", type=os.path.abspath)
    parser.add_argument("checkouts", type=Path, nargs="+")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only", default="", help="the moments with this in their names")
    parser.add_argument("--ours", type=os.path.abspath, help="an installed copy; by default this tree is installed")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        briefing = arguments.ours or timing.install(folder / "venv", timing.ROOT) / "briefing"
        for variable in list(os.environ):
            if variable.startswith(("PYTHON", "CLAUDE", "XDG_")):
                del os.environ[variable]
        os.environ["HOME"] = name
        for number, checkout in enumerate(arguments.checkouts):
            ours = Clone(briefing, checkout, folder / f"ours-{number}")
            theirs = Clone(arguments.other, checkout, folder / f"theirs-{number}")
            headers = ["Moment", "Ours, ms", "Other, ms", "Ratio"]
            timing.table(checkout.resolve().name, headers, compare(ours, theirs, arguments.rounds, arguments.only))


if __name__ == "__main__":
    main()
