import pytest

from briefing.git import repo as repos
from briefing.store import local, told
from tests.background import wait_for_jobs
from tests.support import Project, adr

QUEUES = "docs/adr/0001-queues.md"
FORBIDS = "---\nforbid:\n  - pattern: 'import pickle'\n---\n"


@pytest.fixture
def shop(code):
    code.write(QUEUES, FORBIDS + adr("1. Use queues", decision="Receipts travel by queue."))
    code.write("docs/adr/0002-graphql.md", adr("2. Adopt GraphQL", "Rejected"))
    code.commit()
    return code


def log(project, *arguments):
    return project.json("log", "--told", *arguments)


def test_a_briefing_is_recorded_once_with_its_decisions_and_size_and_silence_is_not(shop):
    agent = shop.agent("a")
    text = agent.start()
    assert agent.start() == agent.prompt() == ""
    (event,) = log(shop)
    assert (event["event"], event["id"], event["bytes"]) == ("briefing", "claude:a", len(text.encode()))
    assert event["decisions"] == [{"id": "ADR-0001", "how": "full"}, {"id": "ADR-0002", "how": "title"}]
    assert "ADR-0001; by title: ADR-0002" in shop.out("log", "--told")
    assert "to claude a, in full" in shop.out("explain", "ADR-0001")


def test_a_notice_is_recorded_without_its_words_or_the_prompt(shop):
    agent = shop.agent("a")
    agent.start()
    shop.change(QUEUES, "by queue", "by pigeon")
    assert "pigeon" in agent.prompt("zebracorn")
    assert [event["event"] for event in log(shop, QUEUES)] == ["notice", "briefing"]
    assert "to claude a, as a notice" in shop.out("explain", "ADR-0001")
    assert "pigeon" not in repr(shop.sql("SELECT * FROM told, told_about"))
    assert "zebracorn" not in shop.stored()


def test_a_refusal_is_recorded_once_for_each_call(shop):
    agent = shop.agent("a")
    call = agent.call("Write", file_path="new.py", content="import pickle\n")
    assert agent.send("PreToolUse", **call)
    assert agent.send("PreToolUse", **call)
    (event,) = log(shop, "new.py")
    assert (event["event"], event["cause"]) == ("refusal", "forbidden")
    assert "in a refusal" in shop.out("explain", "ADR-0001")
    assert agent.write("new.py", "import pickle\n").denial
    assert len(log(shop)) == 2
    assert len(log(shop, "-n", "1")) == 1
    assert log(shop, "app.py") == []


def test_a_warning_is_recorded_only_when_it_reaches_the_agent(code):
    code.write(".briefing.toml", 'guard = "warn"\n')
    code.run("claim", "app.py", "--intent", "tidy", "--as", "peer")
    agent = code.agent("a")
    assert agent.send("PreToolUse", **agent.edit_call("app.py", "44", "45")) == ""
    assert log(code) == []
    text = agent.prompt()
    (event,) = log(code, "app.py")
    assert (event["event"], event["cause"], event["bytes"]) == ("warning", "claimed", len(text.encode()))


def test_the_record_follows_a_moved_checkout(shop):
    shop.agent("a").start()
    wait_for_jobs(shop.root)
    moved = Project(shop.root.rename(shop.root.with_name("moved")))
    assert [event["worktree"] for event in log(moved)] == [str(moved.root)]


def test_old_and_surplus_records_are_pruned_with_their_subjects(shop):
    for name in "abc":
        shop.agent(name).start()
    with local.opened(repos.find(str(shop.root))) as db:
        told.prune(db, 0, 2)
    assert [event["id"] for event in log(shop)] == ["claude:c", "claude:b"]
    shop.sql("UPDATE told SET at = at - ?", 15 * 86_400)
    shop.agent("d").send("Stop")
    assert log(shop) == shop.sql("SELECT * FROM told_about") == []


def test_explain_reads_a_read_only_store_and_is_silent_on_a_broken_one(shop):
    assert "no delivery is on record" in shop.out("explain", "ADR-0001")
    shop.agent("a").start()
    shop.store.chmod(0o400)
    assert "to claude a" in shop.out("explain", "ADR-0001")
    for file in shop.store.parent.glob("store.db*"):
        file.unlink()
    shop.store.write_bytes(b"not a database" * 100)
    output = shop.out("explain", "ADR-0001")
    assert "Title: Use queues" in output
    assert "delivered" not in output


def test_decisions_from_the_default_branch_are_recorded_too(shop):
    behind = shop.worktree("behind")
    behind.agent("a").start()
    shop.write("docs/adr/0003-utc.md", adr("3. Store times in UTC"))
    shop.commit()
    behind.agent("a").prompt()
    assert log(shop)[0]["decisions"] == [{"id": "ADR-0003", "how": "notice"}]
    behind.agent("b").start()
    assert "to claude b, in full" in shop.out("explain", "ADR-0003")
