import os
import sys

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from briefing.base import processes
from tests.support import posix_only

ECHO = "import shutil, sys; shutil.copyfileobj(sys.stdin.buffer, sys.stdout.buffer); print('done', file=sys.stderr, end=''); exit(3)"


@pytest.fixture(params=["spawn", "subprocess"])
def python(request, monkeypatch):
    if request.param == "subprocess":
        monkeypatch.delattr(os, "posix_spawnp", raising=False)

    def run(code, stdin=b"", timeout=30):
        [done] = processes.run([processes.Program([sys.executable, "-c", code], stdin)], {**os.environ}, timeout)
        return done

    return run


@settings(max_examples=5)
@given(data=st.binary(), times=st.integers(1, 3000))
@example(data=b"", times=1)
@example(data=bytes(range(256)), times=20_000)
def test_input_output_errors_and_the_exit_code_arrive_whole(python, data, times):
    assert python(ECHO, data * times) == processes.Done(3, data * times, b"done")


def test_a_program_may_leave_its_input_unread(python):
    assert python("pass", b"x" * 1_000_000) == processes.Done(0, b"", b"")


@posix_only
def test_a_program_that_outlasts_its_limit_is_killed(python, tmp_path):
    with pytest.raises(processes.TooSlow):
        python(f"import os, time; os.mkdir(f'{tmp_path}/{{os.getpid()}}'); time.sleep(60)", timeout=0.5)
    for started in tmp_path.iterdir():
        with pytest.raises(ProcessLookupError):
            os.kill(int(started.name), 0)


@posix_only
def test_no_descriptor_stays_open_whether_or_not_a_program_starts(python):
    before = os.listdir("/dev/fd")
    python("pass")
    with pytest.raises(FileNotFoundError):
        processes.run([processes.Program(["cat"]), processes.Program(["no-such-program"])], {**os.environ}, 5)
    assert os.listdir("/dev/fd") == before


def test_programs_that_run_together_each_get_their_own_input(python):
    programs = [processes.Program([sys.executable, "-c", ECHO], letter * 200_000) for letter in (b"a", b"b", b"c")]
    assert [done.output for done in processes.run(programs, {**os.environ}, 30)] == [
        program.stdin for program in programs
    ]


@posix_only
def test_a_program_runs_however_many_descriptors_are_open(python):
    import resource

    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(limits[0], 2000), limits[1]))
    held = [os.open(os.devnull, os.O_RDONLY) for _ in range(1100)]
    try:
        assert python("print(1, end='')").output == b"1"
    finally:
        for descriptor in held:
            os.close(descriptor)
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
