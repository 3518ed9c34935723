"""Bounded stress runs against the installed command: python -m benchmarks.stress [--short]"""

import argparse
import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import sysconfig
import tempfile
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

BRIEFING = shutil.which("briefing", path=sysconfig.get_path("scripts"))


def shell(root, command):
    subprocess.run([shutil.which("bash"), "-c", command], cwd=root, check=True, capture_output=True)


def repository(root, files=()):
    root.mkdir(parents=True, exist_ok=True)
    for name in files:
        (root / name).write_text("start\n")
    shell(
        root,
        "git init -q && git config gc.auto 0 && git config user.name x && git config user.email x@example.com && "
        "git add -A && git commit -qm x --allow-empty",
    )
    return root.resolve()


def read_only(folder):
    """A prefix that runs a command with one folder mounted read-only, which binds even root; or nothing."""
    prefix = ("unshare", "-rm", "sh", "-c", 'mount --bind -o ro "$0" "$0" && exec "$@"', str(folder))
    return (
        prefix
        if shutil.which("unshare") and not subprocess.run([*prefix, "true"], capture_output=True).returncode
        else ()
    )


def everything_stored(store):
    with closing(sqlite3.connect(store)) as db:
        texts = [zlib.decompress(data).decode() for (data,) in db.execute("SELECT data FROM blobs")]
        return "\n".join([*db.iterdump(), *texts])


def payload(root, session, event, path, content):
    given = {"file_path": str(root / path), "content": content}
    return json.dumps(
        {"session_id": session, "cwd": str(root), "hook_event_name": event, "tool_name": "Write", "tool_input": given}
    ).encode()


def start_hook(env=None):
    return subprocess.Popen([BRIEFING, "hook", "claude"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env)


def write(root, session, path, content, env=None):
    """One edit through both hooks. Returns whether it was allowed."""
    if b'"deny"' in start_hook(env).communicate(payload(root, session, "PreToolUse", path, content))[0]:
        return False
    (root / path).write_text(content)
    start_hook(env).communicate(payload(root, session, "PostToolUse", path, content))
    return True


def query(root, sql):
    with closing(sqlite3.connect(root / ".git/briefing/store.db")) as db:
        return db.execute(sql).fetchone()[0]


def race(folder, agents, rounds):
    """How many agents got their edit in, in each round. Even rounds race for an old file, odd ones for a new one."""
    root = repository(folder / "race", [f"{n}.txt" for n in range(0, rounds, 2)])
    with ThreadPoolExecutor(agents) as pool:
        return [
            sum(pool.map(lambda agent, n=n: write(root, f"s{agent}", f"{n}.txt", f"{agent}\n"), range(agents)))
            for n in range(rounds)
        ]


def record(folder, agents, edits):
    """How many edits the ledger has after every agent has made its own."""
    root = repository(folder / "record")
    with ThreadPoolExecutor(agents) as pool:
        list(
            pool.map(
                lambda a: [write(root, f"s{a}", f"{a}-{n % 5}.txt", f"{n}\n") for n in range(edits)], range(agents)
            )
        )
    return query(root, "SELECT count(*) FROM changes")


def kill(folder, kills):
    """Kills our own hooks at random moments. Returns what is wrong with the store afterwards."""
    root, chance = repository(folder / "kill"), random.Random(1)
    began = time.perf_counter()
    write(root, "first", "first.txt", "x\n")
    span = (time.perf_counter() - began) / 2
    for n in range(kills):
        (root / "a.txt").write_text(f"{n}\n" * 2000)
        with start_hook() as hook:
            hook.stdin.write(payload(root, f"s{n % 3}", "PostToolUse", "a.txt", ""))
            hook.stdin.close()
            time.sleep(chance.uniform(0.3, 1.1) * span)
            hook.kill()
    checks = {
        "integrity": query(root, "PRAGMA integrity_check") == "ok",
        "a change was half recorded": not query(root, "SELECT (SELECT max(seq) FROM changes) - max(seq) FROM work"),
        "a text is missing": not query(root, "SELECT count(*) FROM work WHERE new NOT IN (SELECT digest FROM blobs)"),
        "the guard no longer works": not write(root, "late", "first.txt", "y\n"),
    }
    return [name for name, is_sound in checks.items() if not is_sound]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--short", action="store_true", help="a twentieth of the work")
    share = 20 if parser.parse_args().short else 1
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ.pop("BRIEFING_STORE", None)
    results = []
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HOME"] = scratch
        for agents in (2, 8, 16):
            winners = race(Path(scratch, str(agents)), agents, 100 // share)
            results.append(set(winners) == {1})
            print(f"{agents} agents racing: one winner in {winners.count(1)} of {len(winners)} rounds", flush=True)
        recorded, made = record(Path(scratch), 16, 1000 // share), 16 * (1000 // share)
        print(f"16 agents editing: {recorded} of {made} edits recorded", flush=True)
        faults = kill(Path(scratch), 200 // share)
        print(f"{200 // share} hooks killed: {', '.join(faults) or 'the store is sound'}")
    sys.exit(0 if all(results) and recorded == made and not faults else 1)


if __name__ == "__main__":
    main()
