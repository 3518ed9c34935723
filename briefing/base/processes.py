"""Runs a program to its end. Importing `subprocess` would cost half a hook, so only Windows does."""

from __future__ import annotations

import os
import time
from select import select

from briefing.base.value import Value

_CHUNK = 1 << 16
# Their numbers are the same on every POSIX system, and importing `signal` would bring `enum`.
_SIGKILL = 9
_SIGPIPE = 13


class Done(Value):
    code: int
    output: bytes
    errors: bytes


class TooSlow(Exception):
    """The program was killed at its time limit."""


def run(command: list[str], environment: dict[str, str], stdin: bytes, timeout: float) -> Done:
    """Raises OSError if it cannot be started."""
    if not hasattr(os, "posix_spawnp"):
        return _run_by_subprocess(command, environment, stdin, timeout)
    with _Pipes() as pipes:
        process = pipes.spawn(command, environment)
        try:
            output, errors = pipes.exchange(stdin, time.monotonic() + timeout)
        except BaseException:
            os.kill(process, _SIGKILL)
            raise
        finally:
            code = _wait_for(process)
    return Done(code, output, errors)


def _wait_for(process: int) -> int:
    try:
        _, status = os.waitpid(process, 0)
    except ChildProcessError:  # our parent had us ignore SIGCHLD, so the status is lost, as it is to `subprocess`
        return 0
    return os.waitstatus_to_exitcode(status)


class _Pipes:
    """A child's three standard streams."""

    def __init__(self) -> None:
        self._open: set[int] = set()

    def __enter__(self) -> _Pipes:
        return self

    def __exit__(self, *_: object) -> None:
        self._close(*self._open)

    def _close(self, *ends: int) -> None:
        for end in ends:
            self._open.remove(end)
            os.close(end)

    def _pipe(self) -> tuple[int, int]:
        ends = os.pipe()
        self._open.update(ends)
        return ends

    def spawn(self, command: list[str], environment: dict[str, str]) -> int:
        its_input, self._input = self._pipe()
        self._output, its_output = self._pipe()
        self._errors, its_errors = self._pipe()
        its_ends = (its_input, its_output, its_errors)
        actions = [(os.POSIX_SPAWN_DUP2, end, stream) for stream, end in enumerate(its_ends)]
        process = os.posix_spawnp(command[0], command, environment, file_actions=actions, setsigdef=[_SIGPIPE])
        self._close(*its_ends)
        return process

    def exchange(self, stdin: bytes, deadline: float) -> tuple[bytes, bytes]:
        """Writes and reads in turn, since a child whose output is full stops taking input."""
        os.set_blocking(self._input, False)
        unsent = memoryview(stdin)
        received = {self._output: bytearray(), self._errors: bytearray()}
        while self._open:
            for end in self._ready(deadline):
                if end == self._input:
                    unsent = self._send(unsent)
                elif chunk := os.read(end, _CHUNK):
                    received[end] += chunk
                else:
                    self._close(end)
        return bytes(received[self._output]), bytes(received[self._errors])

    def _ready(self, deadline: float) -> list[int]:
        seconds = deadline - time.monotonic()
        if seconds <= 0:
            raise TooSlow
        writing = self._open & {self._input}
        readable, writable, _ = select(self._open - writing, writing, [], seconds)
        return readable + writable

    def _send(self, unsent: memoryview) -> memoryview:
        """Returns what is left. With nothing left, the child sees the end of its input."""
        try:
            rest = unsent[os.write(self._input, unsent) :]
        except BlockingIOError:  # a pipe can have room, though not for a small write, which goes whole or not at all
            return unsent
        except BrokenPipeError:  # it wants no more
            rest = unsent[:0]
        if not rest:
            self._close(self._input)
        return rest


def _run_by_subprocess(command: list[str], environment: dict[str, str], stdin: bytes, timeout: float) -> Done:
    import subprocess

    try:
        done = subprocess.run(command, env=environment, input=stdin, capture_output=True, timeout=timeout)
    except subprocess.TimeoutExpired:
        raise TooSlow from None
    return Done(done.returncode, done.stdout, done.stderr)
