"""Times briefing beside edit-guard, and prints Markdown: python -m benchmarks.run [SECTION...] [--rounds N]"""

import argparse
import os
import platform
import shutil
import sys
import tempfile
import time
from functools import partial
from itertools import product, starmap
from pathlib import Path

from benchmarks import in_client, inputs, interfaces, long_run, timing
from benchmarks.stress import shell
from benchmarks.timing import compared, event, in_shell, run, table
from tests.background import wait_for_jobs


class Bench:
    def __init__(self, scratch, rounds, with_pip=False):
        self.scratch, self.rounds = scratch, rounds
        self.briefing = timing.install(scratch / "ours", f"{timing.ROOT}[team]") / "briefing"
        self.guard = timing.install(scratch / "theirs", "edit-guard==0.2.0") / "edit-guard"
        self.hook = timing.wired(self.briefing)
        self.installs = {"uv": (self.hook, self.guard)}  # our hook command, and edit-guard's program
        if with_pip:
            ours = timing.install(scratch / "ours-pip", str(timing.ROOT), "pip") / "briefing"
            theirs = timing.install(scratch / "theirs-pip", "edit-guard==0.2.0", "pip") / "edit-guard"
            self.installs["pip"] = timing.wired(ours), theirs
        os.environ["HOME"] = str(scratch)

    def project(self, records, files=40, log_entries=0, events=0, name=""):
        root = self.scratch.resolve() / f"{records}-{files}-{log_entries}-{events}{name}"
        if root.exists():
            return root
        inputs.project(root, records, files, log_entries)
        time.sleep(0.05)
        timing.read(root, self.hook)
        if events:
            inputs.fill_store(root, events)
        return root

    def start(self, root, env=None):
        return run(self.hook, root, event(root, "SessionStart"), env)[0]

    def edit(self, root, env=None):
        return timing.edit(root, self.hook, self.hook, env)

    def command(self, root, *arguments):
        return run([self.briefing, *arguments], root)[0]

    def cold(self, root, *arguments):
        shutil.rmtree(root / ".git/briefing/cache", ignore_errors=True)
        return self.command(root, *arguments)


def start(bench):
    def row(installer, records):
        root = bench.project(records)
        hook, guard = bench.installs[installer]

        def once(command):
            return run(command, root, event(root, "SessionStart"))[0]

        theirs = in_shell(guard, "inject", "--session-start")
        once(hook)
        wait_for_jobs(root)
        times = compared(partial(once, hook), partial(once, theirs), bench.rounds)
        return installer, records, *times, timing.peak_megabytes(hook, root, event(root, "SessionStart"))

    table(
        "Session start, warm",
        ["Installer", "Records", "briefing, ms", "edit-guard, ms", "Ratio", "Peak MB"],
        starmap(row, product(bench.installs, (10, 100, 1000))),
    )


def edits(bench):
    def row(installer, events):
        hook, guard = bench.installs[installer]
        ours = bench.project(100, events=events, name=installer)
        theirs = bench.project(100, events=events, name=f"{installer}-theirs")
        env = {"EDIT_GUARD_DIR": str(theirs / ".git/edit-guard")}
        timing.read(theirs, [guard, "hook", "--observe"], env, name="PreToolUse")
        log = theirs / ".git/edit-guard/writes.jsonl"
        line = log.read_text()
        log.write_text(
            "".join(line.replace("editor", f"past-{n % 8}").replace("app.py", f"{n % 997}.py") for n in range(events))
            + line
        )
        other = partial(timing.edit, theirs, in_shell(guard, "hook"), in_shell(guard, "hook", "--post-write"), env)
        return installer, events, *compared(partial(timing.edit, ours, hook, hook), other, bench.rounds)

    table(
        "Both hooks of an edit, with 100 records",
        ["Installer", "Past events", "briefing, ms", "edit-guard, ms", "Ratio"],
        starmap(row, product(bench.installs, (0, 2000, 15_000))),
    )


def preview(bench):
    root = bench.project(1000, name="preview")
    (root / "docs/adr/01001-record.md").write_text(inputs.record(1001))
    shell(root, "git add -A && git commit -qm more")
    times = compared(
        partial(bench.command, root, "preview", "--base", "HEAD~"), partial(bench.cold, root, "inject"), 3, 0
    )
    table("Preview of 1,000 records", ["preview --base, ms", "Cold inject, ms", "Ratio"], [times])


SECTIONS = {
    section.__name__: section
    for section in (start, edits, preview, interfaces.interfaces, long_run.month, long_run.team, in_client.client)
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--rounds", type=int, default=40)
    options = parser.parse_args()
    for name in [
        name for name in os.environ if name.startswith(("PYTHON", "BRIEFING_", "CLAUDE", "CODEX_", "XDG_", "GIT_"))
    ]:
        del os.environ[name]
    print(f"Python {sys.version.split()[0]}, {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as scratch:
        sections = options.sections or SECTIONS
        bench = Bench(Path(scratch), options.rounds, with_pip="start" in sections or "edits" in sections)
        for name in sections:
            SECTIONS[name](bench)


if __name__ == "__main__":
    main()
