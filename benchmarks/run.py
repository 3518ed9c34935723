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

from benchmarks import in_client, inputs, long_run, timing
from benchmarks.stress import shell
from benchmarks.timing import compared, event, in_shell, interleaved, run, table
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


def interfaces(bench):
    roots = {
        "10 records": bench.project(10),
        "A million events": bench.project(10, events=1_000_000),
        "50,000 files": bench.project(10, files=50_000),
        "10,000 records": bench.project(10_000),
        "3 MB log": bench.project(0, log_entries=1300),
    }

    def hook(name, **fields):
        return lambda root: run(bench.hook, root, event(root, name, "editor", **fields))[0]

    def command(*arguments):
        return lambda root: bench.command(root, *arguments)

    def after(change, root):
        shell(root, change)
        time.sleep(0.03)
        return bench.start(root)

    bash = {"tool_name": "Bash", "tool_input": {"command": "make"}}
    warm = {
        "hook: start": bench.start,
        "hook: prompt": hook("UserPromptSubmit", prompt="Add a retry to the invoice export and run the tests"),
        "hook: read": lambda root: timing.read(root, bench.hook),
        "hook: edit, both": bench.edit,
        "hook: shell, both": lambda root: hook("PreToolUse", **bash)(root) + hook("PostToolUse", **bash)(root),
        "hook: stop": hook("Stop"),
        "inject": command("inject"),
        "inject --no-peers (click)": command("inject", "--no-peers"),
        **{
            text: command(*text.split())
            for text in ("list", "list invoice", "show 7", "check", "status", "log", "diff app.py")
        },
        **{text: command(*text.split()) for text in ("list --for app.py", "log --told", "check --base HEAD")},
        "claim": command("claim", "docs/", "--intent", "x"),
        "release": command("release"),
        "note": command("note", "plan"),
        "doctor": command("doctor"),
        "hook: start, after staging an edit": partial(after, "echo '#' >> app.py && git add app.py"),
        "hook: start, after adding a record": partial(after, "echo '# New' > docs/adr/9$RANDOM$RANDOM-new.md"),
    }
    rows = [
        (name, *interleaved([partial(case, root) for root in roots.values()], max(5, bench.rounds // 3), 2))
        for name, case in warm.items()
    ]
    once = {"explain 7": ("explain", "7"), "new": ("new", "Keep one audit table", "--decision", "Never two.")}
    rows += [(name, *(1000 * bench.command(root, *words) for root in roots.values())) for name, words in once.items()]
    rows += long_run.mcp_rows(bench, roots.values())
    rows += [("inject, cold", *(1000 * bench.cold(root, "inject") for root in roots.values()))]
    table("Every interface, ms", ["", *roots], rows)
    click, bare = interleaved(
        [lambda p=p: run([bench.briefing.with_name("python"), "-c", p], ".")[0] for p in ("import click", "")], 9
    )
    print(f"\nAn empty interpreter takes {bare:.0f} ms, and importing click {click - bare:.0f} ms more.")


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
    for section in (start, edits, preview, interfaces, long_run.month, long_run.team, in_client.client)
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
