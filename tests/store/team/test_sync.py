"""Two clones with separate homes, and a real PostgreSQL between them."""

import json
import os
import socket
import time

import pytest

from benchmarks import stress
from benchmarks.postgres import PASSWORD, Postgres
from briefing import hook
from briefing.git import repo as repos
from briefing.store.team import project as projects
from briefing.store.team import server
from tests.support import APP, Project, adr


def clone(origin, name, url, *flags):
    home = origin.root.parent / f"{name}-home"
    home.mkdir()
    (home / ".gitconfig").write_text(f'[user]\nname = {name}\nemail = x@example.com\n[briefing]\nstore = "{url}"\n')
    origin.git("clone", "-q", *flags, origin.root.as_uri(), f"../{name}")
    return Project(origin.root.parent / name, {"HOME": str(home)})


def settle(*clones):
    """A hook stops waiting after 0.7 s, which a busy test machine can exceed; doctor waits for the sync."""
    for each in clones:
        assert "team: in step" in each.out("doctor", code=None)


@pytest.fixture
def pair(code, postgres):
    code.write("docs/adr/1-x.md", adr("Use queues"))
    code.commit()
    return clone(code, "north", postgres.url), clone(code, "south", postgres.url, "--depth=1")


def eventually(condition):
    deadline = time.monotonic() + 20
    while not (found := condition()) and time.monotonic() < deadline:
        time.sleep(0.2)
    return found


def test_doctor_names_the_schema_that_holds_the_project(pair, postgres):
    psycopg = pytest.importorskip("psycopg")
    north, _ = pair
    north.run("note", "plan", "Only this project has it")
    schema = north.out("doctor", code=None).partition("in schema ")[2].split()[0]
    with psycopg.connect(postgres.url) as connection:
        assert connection.execute(f"SELECT text FROM {schema}.notes").fetchall() == [("Only this project has it",)]


def test_hooks_alone_carry_a_change_to_the_other_machine(pair):
    north, south = pair
    north.git("checkout", "-qb", "auth")
    a = north.agent("a")
    a.edit("app.py", "first = 11", "first = 0")
    a.send("Stop")
    assert eventually(
        lambda: "not in your checkout: app.py (+1 -1: create_session)" in south.agent(os.urandom(2).hex()).start()
    )
    assert f"claude a (north on {socket.gethostname().partition('.')[0]}), active just now, branch auth" in south.out(
        "inject"
    )
    denial = south.agent("b").edit("app.py", "fourth = 14", "fourth = 0").denial
    assert "on branch auth" in denial
    assert "+    first = 0" in denial


def is_syncing(project):
    return bool(project.sql("SELECT 1 FROM marks WHERE key = 'team:syncing'"))


def test_prompts_and_stops_share_one_sync_and_do_not_wait_for_it(pair, postgres):
    north, _ = pair
    with socket.create_server(("127.0.0.1", 0)) as silent:
        north.env["BRIEFING_STORE"] = postgres.url.replace(str(postgres.port), str(silent.getsockname()[1]))
        a = north.agent("a")
        a.prompt()
        assert not north.sql("SELECT 1 FROM marks WHERE key = 'team:failure'")
        turn = north.sql("SELECT value FROM marks WHERE key = 'team:syncing'")
        a.send("Stop")
        a.prompt()
        assert north.sql("SELECT value FROM marks WHERE key = 'team:syncing'") == turn != []
    assert eventually(lambda: not is_syncing(north))
    assert north.sql("SELECT 1 FROM marks WHERE key = 'team:failure'")
    assert "The team view is missing" in north.agent("b").start()


def test_a_turn_that_ends_during_a_sync_still_reaches_the_server(pair, postgres, monkeypatch):
    north, _ = pair
    settle(north)
    a = north.agent("a")
    a.read("app.py")
    with on_server(north, postgres.url, monkeypatch) as db:
        with db:  # holds the server's lock, so that the prompt's sync cannot finish
            a.prompt()
            call = a.edit_call("app.py", "= 11", "= 0")
            north.change("app.py", "= 11", "= 0")
            a.send("PostToolUse", **call)
            a.send("Stop")
        assert eventually(lambda: not is_syncing(north))
        assert db.rows("SELECT path FROM changes") == [("app.py",)]


def test_an_edit_sees_a_claim_made_before_the_prompt(pair):
    north, south = pair
    settle(south)
    north.run("claim", "app.py", "--intent", "Issue JWTs")
    b = south.agent("b")
    b.prompt()
    assert "Issue JWTs" in b.edit("app.py", "= 11", "= 0").denial


def test_claims_and_notes_hold_across_machines(pair):
    north, south = pair
    a = north.agent("a")
    a.shell("briefing claim app.py --intent 'Issue JWTs' && briefing note plan First")
    assert "claimed by claude a (north on" in south.out("claim", "app.py", "--intent", "x", code=1)
    assert "Issue JWTs" in south.agent("b").edit("app.py", "= 11", "= 0").denial
    assert "at revision 1" in south.run("note", "plan", "Other", code=1).stderr
    south.run("release", "app.py", "--force", "--reason", "Hotfix")
    settle(south)
    a.edit("app.py", "= 44", "= 45")  # renews the claim that it does not yet know it has lost
    settle(north, south)
    assert north.json("status")["claims"] == south.json("status")["claims"] == []
    assert north.sql("SELECT reason FROM claims") == [("Hotfix",)]


def on_server(project, url, monkeypatch):
    monkeypatch.setenv("BRIEFING_STORE", url)
    return server.connected(repos.find(str(project.root)))


def test_only_diffs_of_tracked_files_leave_the_machine(pair, postgres, monkeypatch):
    north, _ = pair
    north.write(".gitignore", "hunter-build/\n")
    a = north.agent("a")
    for path in ("untracked.txt", ".env.hunter", "hunter-build/out"):
        a.write(path, "hunter2\n")
    a.write("app.py", APP.replace("= 11", "= 98").replace("= 44", "= 99"))
    settle(north)
    with on_server(north, postgres.url, monkeypatch) as db:
        everything = repr(
            [db.rows(f"SELECT * FROM {table}") for table in ("agents", "changes", "work", "claims", "notes")]
        )
    assert "first = 98" in everything
    assert "untracked.txt" in everything
    assert not [secret for secret in ("hunter", "charge_card", str(north.root)) if secret in everything]


def test_an_unrelated_repository_sees_nothing_unless_it_takes_the_name(pair, postgres, tmp_path):
    north, _ = pair
    north.run("claim", "app.py", "--intent", "x")
    other = Project.create(tmp_path / "other").add_code()
    other.env = {"BRIEFING_STORE": postgres.url}
    other.run("claim", "app.py", "--intent", "x")
    other.run("release")
    settle(other)
    other.run(
        "claim", "app.py", "--intent", "x", code=1, env={"BRIEFING_PROJECT": projects.name(repos.find(str(north.root)))}
    )


@pytest.mark.parametrize(
    "url",
    [
        "git@example.com:Org/Shop.git",
        "https://user:token@example.com/org/shop/",
        "ssh://git@ssh.example.com:443/org/shop.git",
        "git://example.com/org/shop",
    ],
)
def test_every_spelling_of_a_remote_is_one_project(url):
    assert projects.of_url(url) == "example.com/org/shop"


def test_a_tracked_file_cannot_name_the_server(code, postgres):
    code.write(".briefing.toml", f'store = "{postgres.url}"')
    code.write("shared.gitconfig", f'[briefing]\nstore = "{postgres.url}"\n')
    code.git("config", "include.path", "../shared.gitconfig")
    assert "team:" not in code.out("doctor", code=1)


def test_expiry_goes_by_the_servers_clock(pair, tmp_path):
    north, south = pair
    north.run("claim", "app.py", "--intent", "x")
    (tmp_path / "sitecustomize.py").write_text("import time\nreal = time.time\ntime.time = lambda: real() + 7200\n")
    assert "30 min from now" in south.out("claim", "app.py", "--intent", "x", code=1, env={"PYTHONPATH": str(tmp_path)})


@pytest.mark.parametrize("failure", ["down", "hangs", "wrong password", "bad address"])
def test_without_the_server_local_work_goes_on(pair, postgres, failure):
    north, _ = pair
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        if failure == "hangs":
            silent.listen()
        north.env["BRIEFING_STORE"] = {
            "wrong password": postgres.url.replace(PASSWORD, PASSWORD + "x"),
            "bad address": f"postgresql://team:{PASSWORD}%zz@127.0.0.1/x",
        }.get(failure, postgres.url.replace(str(postgres.port), str(silent.getsockname()[1])))
        a = north.agent("a")
        text = a.start()
        assert "Use queues" in text
        assert "The team view is missing" in text
        a.read("app.py")
        north.agent("b").edit("app.py", "= 11", "= 99")
        assert a.edit("app.py", "= 12", "= 0").denial
        error = north.run("claim", "app.py", "--intent", "x", code=1).stderr
        assert "could not be confirmed" in error
        said = error + north.out("doctor", code=1) + stress.everything_stored(north.store)
    assert PASSWORD not in said
    assert north.json("status")["claims"] == []


@pytest.mark.race
def test_a_restart_during_1000_edits_loses_and_repeats_none(code, postgres, monkeypatch):
    with Postgres() as own:
        north, south = clone(code, "north", own.url), clone(code, "south", own.url)
        settle(south)
        a = north.agent("a")
        with monkeypatch.context() as patched:  # recording in this process saves starting a thousand
            patched.setattr(
                north, "hook", lambda client, payload: hook.answer([client], json.dumps(payload).encode()) or {}
            )
            for n in range(1000):
                a.write("app.py", f"{n}\n")
                if n % 50 == 0:
                    Project(north.root, north.env).agent("a").send("Stop")
                if n in (300, 600):
                    own.stop() if n == 300 else own.start()
        settle(north, south, north)
        diffs = [event["diff"].rpartition("+")[2] for event in south.json("log", "app.py", "--diff", "-n", "2000")]
        assert diffs == [str(n) for n in reversed(range(1000))]
        assert north.sql("SELECT count(*) FROM changes") == [(1000,)]


def test_a_new_project_name_starts_afresh_with_each_machines_own_rows(pair):
    north, south = pair
    north.run("claim", "app.py", "--intent", "x")
    north.run("note", "plan", "Old")
    settle(south)
    name = os.urandom(8).hex()
    for each in pair:
        each.git("config", "briefing.project", name)
        settle(each)
    south.run("claim", "app.py", "--intent", "x", code=1)
    south.run("note", "plan", "New", "--revision", "1")
    settle(north)
    assert north.json("note", "plan")["text"] == "New"


def test_notes_from_before_joining_are_kept(pair, home):
    north, south = pair
    south.run("note", "plan", "South", "--operation-id", "1", env={"HOME": str(home)})
    north.run("note", "plan", "North", "--operation-id", "1")
    settle(south)
    assert sorted(note["text"] for note in south.json("status")["notes"]) == ["North", "South"]
