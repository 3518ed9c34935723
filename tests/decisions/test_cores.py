"""Work that is spread over cores gives what one core would."""

import os
import signal
import sys

import pytest

from briefing.decisions import cores
from tests.support import adr

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
LARGE = [10_000_000]


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(cores, "_usable_cores", lambda: 2)


def test_large_work_is_shared_between_processes():
    results = cores.ahead(lambda job: (job, os.getpid()), "abcde", LARGE * 5)
    assert [results[position][0] for position in range(5)] == list("abcde")
    assert len({process for _, process in results.values()}) == 2


def test_one_large_job_gets_a_core_to_itself():
    results = cores.ahead(lambda job: os.getpid(), "abcd", [100_000, 900_000, 100_000, 100_000])
    assert results[0] == results[2] == results[3] != results[1]


def test_small_work_is_left_to_the_caller():
    assert cores.ahead(str.upper, "abcde", [100] * 5) == {}


def test_a_job_that_fails_is_left_to_the_caller():
    assert cores.ahead(int, ["x", "y", "3", "4"], LARGE * 4) == {2: 3, 3: 4}


def test_the_share_of_a_killed_process_is_left_to_the_caller():
    parent = os.getpid()

    def work(job):
        if os.getpid() != parent:
            os.kill(os.getpid(), signal.SIGKILL)
        return job

    assert cores.ahead(work, "abcd", LARGE * 4) == {0: "a", 2: "c"}


def test_a_large_first_read_gives_every_record_and_names_a_bad_one(project):
    background = "\n## Notes\n\n" + "The queue is slow when it is full.\n\n" * 2000
    for number in range(1, 9):
        project.write(f"docs/adr/{number:04}-rule.md", adr(f"Rule {number}", more=background))
    (project.root / "docs/adr/0004-rule.md").write_bytes(b"\0\1\2" * 100)
    listed = project.run("list")
    assert [number for number in range(1, 9) if f"Rule {number}" not in listed.stdout] == [4]
    assert "0004-rule.md" in listed.stderr
