"""The benchmarks that keep something running: a month of work, and a team's server."""

import json
import os
import random
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from unittest.mock import patch

from benchmarks import inputs, timing
from benchmarks.postgres import Postgres
from benchmarks.stress import query
from benchmarks.timing import compared, event, run, table
from briefing import hook
from briefing.git import repo as repos
from briefing.store import agents, claims
from briefing.store.team import push, server


def month(bench):
    """8 agents, each with a new session and 100 edits a day, in this process and on a clock that runs ahead."""
    root, chance, real, rows = bench.project(100, name="month"), random.Random(1), time.time, []
    for number in range(200):
        (root / f"f{number}.py").write_text(inputs.SOURCE * 3)

    def send(name, session, **fields):
        assert "systemMessage" not in hook.answer(["claude"], json.dumps(event(root, name, session, **fields)).encode())

    for day in range(1, 31):
        for agent in range(8):
            with patch("time.time", lambda ahead=day * 86_400 + agent * 3600: real() + ahead):
                send("SessionStart", session := f"{day}-{agent}")
                for file in (root / f"f{number}.py" for number in chance.sample(range(200), 20)):
                    send("PostToolUse", session, tool_name="Read", tool_input={"file_path": str(file)})
                    for _ in range(5):
                        lines = file.read_text().split("\n")
                        lines[5 * chance.randrange(180) + 1] = f"    total = {chance.random()}"
                        file.write_text("\n".join(lines))
                        send("PostToolUse", session, tool_name="Edit", tool_input={"file_path": str(file)})
                send("SessionEnd", session)
        if day % 5 == 0:
            size = sum(path.stat().st_size for path in (root / ".git/briefing").glob("store.db*")) / 1e6
            rows.append((day, f"{size:.1f}", *(query(root, f"SELECT count(*) FROM {t}") for t in ("changes", "blobs"))))
    table("The store over a month of 8 agents and 24,000 edits", ["Day", "MB", "Changes", "Texts"], rows)


def _fill_server(db):
    now = db.now()
    db.run(
        "INSERT INTO agents (id, client, machine, worktree, branch, started, seen, wrote, rev) "
        "SELECT 'claude:' || n, 'claude', 'host ' || n, '@far/' || n, 'b' || n, ?, ?, ?, nextval('revs') "
        "FROM generate_series(0, 199) n",
        now,
        now,
        now,
    )
    db.run("SET statement_timeout = 0")
    db.run(
        "INSERT INTO changes (uid, agent, worktree, branch, path, tool, old, new, moved_to, at, diff, rev) "
        "SELECT 'u' || n, 'claude:' || mod(n, 200), '@far/' || mod(n, 200), 'b', 'old/' || mod(n, 4000) || '.py', "
        "'edit', md5(n::text), md5((n + 1)::text), '', ?, ?, nextval('revs') FROM generate_series(1, 1000000) n",
        now,
        diff := json.dumps([[1, 1, ["    total = 1\n"], ["    total = 2\n"], ["def f():\n"], ["    return total\n"]]]),
    )
    db.run(
        "INSERT INTO work SELECT agent, worktree, path, branch, old, new, '', seq, at, ?, nextval('revs') "
        "FROM changes ORDER BY seq DESC LIMIT 4000",
        json.dumps([1, 1, ["f"], [], diff]),
    )
    db.run("ANALYZE")


def _wait_for_sync(root):
    """So that a job in the background does not slow the next case."""
    while query(root, "SELECT count(*) FROM marks WHERE key = 'team:syncing'"):
        time.sleep(0.02)


def team(bench):
    def step(name, root, env, **fields):
        seconds = run(bench.hook, root, event(root, name, "editor", **fields), env)[0]
        _wait_for_sync(root)
        return seconds

    prompt = partial(step, "UserPromptSubmit", prompt="Go on")
    stop = partial(step, "Stop")
    with Postgres() as postgres:
        sides = [
            (bench.project(100, name=name), {"BRIEFING_STORE": postgres.url, "BRIEFING_PROJECT": name})
            for name in ("empty", "full")
        ]
        repo = repos.find(str(sides[1][0]))
        with patch.dict(os.environ, sides[1][1]), server.connected(repo) as db:
            _fill_server(db)
            size = db.value("SELECT pg_database_size(current_database())") / 1e6
        for root, env in sides:
            run([bench.briefing, "doctor"], root, env=env)
        cases = {
            "start (syncs)": bench.start,
            "prompt": prompt,
            "edit, both (within 5 s of a sync)": bench.edit,
            "read": lambda root, env: timing.read(root, bench.hook, env),
            "stop": stop,
        }
        rows = [
            (name, *compared(partial(case, *sides[1]), partial(case, *sides[0]), bench.rounds // 2))
            for name, case in cases.items()
        ]
        table("Hooks with a team server, ms", ["", "200 agents, a million rows", "Empty", "Ratio"], rows)

        alone = bench.project(100, name="alone"), {}
        rows = [
            (name, *compared(partial(cases[name], *sides[1]), partial(cases[name], *alone), bench.rounds // 2))
            for name in ("prompt", "stop")
        ]
        table("Hooks that sync in the background, ms", ["", "200 agents, a million rows", "No server", "Ratio"], rows)

        def take(number):
            with server.connected(repo) as db, db:
                claims.take(
                    db,
                    agents.touch(db, agents.of_session("claude", str(number % 200))),
                    [f"{number % 200}.py"],
                    "x",
                    60,
                )
                push.stamp(db)

        began = time.perf_counter()
        with patch.dict(os.environ, sides[1][1]), ThreadPoolExecutor(16) as pool:
            list(pool.map(take, range(800)))
        rate = 800 / (time.perf_counter() - began)
        print(f"\nThe database takes {size:.0f} MB. 16 clients make {rate:.0f} claims a second, connecting for each.")

        with socket.create_server(("127.0.0.1", 0)) as silent:  # accepts connections, and never answers
            root, env = sides[0]
            env["BRIEFING_STORE"] = postgres.url.replace(str(postgres.port), str(silent.getsockname()[1]))
            first, second = (1000 * cases["start (syncs)"](root, env) for _ in range(2))
            time.sleep(server.CONNECT_SECONDS + 2)  # until those syncs have given up
        print(f"With a server that hangs, the first start takes {first:.0f} ms and the next {second:.0f} ms.")
