"""Starts one of our modules as a process that outlives its starter. Importing `subprocess` would cost half a hook."""

from __future__ import annotations

import os
import sys
import time

from briefing.base import disk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from subprocess import Popen


class _Spawned:
    def __init__(self, command: list[str]) -> None:
        quiet = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_RDWR, 0) for stream in (0, 1, 2)]
        self.pid = os.posix_spawn(command[0], command, os.environ, file_actions=quiet, setsid=True)
        self.status: int | None = None

    def poll(self) -> int | None:
        """As `Popen.poll`: None while it runs."""
        if self.status is None:
            try:
                ended, status = os.waitpid(self.pid, os.WNOHANG)
            except ChildProcessError:  # another thread has collected it, or our parent had us ignore SIGCHLD
                ended, status = self.pid, 0
            if ended:
                self.status = status
        return self.status


_started: set[_Spawned | Popen[bytes]] = set()


def _collect() -> None:
    """A server that lives on would gather zombies."""
    for earlier in list(_started):
        if earlier.poll() is not None:
            _started.discard(earlier)


def start(module: str, *arguments: str) -> _Spawned | Popen[bytes]:
    _collect()
    # Without either, a folder named briefing in the repository would be imported in our place.
    safe_path = "-I" if sys.flags.isolated else "-P"
    job = _process([sys.executable, safe_path, "-m", module, *arguments])
    _started.add(job)
    return job


def lock(path: str, abandoned_seconds: float) -> bool:
    """Takes the turn to run a job. Fails as well where .git is read-only, since nothing could be saved there."""
    try:
        if os.path.exists(path) and not _is_fresh(path, abandoned_seconds):
            unlock(path)
        os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
    except OSError:
        return False
    return True


def sign(path: str, pid: int) -> None:
    """Notes in a lock whose it is."""
    try:
        with open(path, "r+b") as file:
            file.write(b"%d" % pid)
    except OSError:
        return  # the job has ended already


def is_running(path: str, abandoned_seconds: float) -> bool:
    """Whether the job that has a lock is still at work."""
    if not _is_fresh(path, abandoned_seconds):
        return False
    pid = disk.first_line(path)
    if not pid.isdigit() or os.name != "posix":  # Windows takes signal 0 for Ctrl-C
        return True
    _collect()
    try:
        os.kill(int(pid), 0)
    except OSError:
        return False
    return True


def _is_fresh(path: str, abandoned_seconds: float) -> bool:
    try:
        return abs(time.time() - os.path.getmtime(path)) <= abandoned_seconds
    except OSError:
        return False


def unlock(path: str) -> None:
    try:
        os.unlink(path)
    except OSError:
        return


def _process(command: list[str]) -> _Spawned | Popen[bytes]:
    try:
        return _Spawned(command)
    except (AttributeError, NotImplementedError):  # Windows, or a Python that was built without POSIX_SPAWN_SETSID
        from subprocess import DEVNULL, Popen

        return Popen(command, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True)
