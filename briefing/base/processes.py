"""Runs programs to their end. Importing `subprocess` would cost half a hook, so only Windows does."""

from __future__ import annotations

import os
import select
import time

from briefing.base.value import Value

_CHUNK = 1 << 16
# Their numbers are the same on every POSIX system, and importing `signal` would bring `enum`.
_SIGKILL = 9
_SIGPIPE = 13


class Program(Value):
    command: list[str]
    stdin: bytes = b""


class Done(Value):
    code: int
    output: bytes
    errors: bytes


class TooSlow(Exception):
    """The program was killed at its time limit."""


def run(programs: list[Program], environment: dict[str, str], timeout: float) -> list[Done]:
    """They start side by side, since starting is most of a short run. Raises OSError if one cannot be started."""
    if not _can_spawn():
        return [_run_by_subprocess(program, environment, timeout) for program in programs]
    deadline = time.monotonic() + timeout
    children = [_Child() for _ in programs]
    try:
        for child, program in zip(children, programs, strict=True):
            child.start(program.command, environment)
        return [child.finish(program.stdin, deadline) for child, program in zip(children, programs, strict=True)]
    finally:
        for child in children:
            child.stop()


def _can_spawn() -> bool:
    return hasattr(os, "posix_spawnp") and hasattr(select, "poll")


class _Child:
    def __init__(self) -> None:
        self._process = 0  # while it runs
        self._open: set[int] = set()  # ends of the pipes for its three streams

    def stop(self) -> None:
        self._close(*self._open)
        if self._process:
            self._kill()
            self._exit_code()

    def _kill(self) -> None:
        try:
            os.kill(self._process, _SIGKILL)
        except ProcessLookupError:
            return

    def _exit_code(self) -> int:
        process, self._process = self._process, 0
        try:
            _, status = os.waitpid(process, 0)
        except ChildProcessError:  # our parent had us ignore SIGCHLD, so the status is lost, as it is to `subprocess`
            return 0
        return os.waitstatus_to_exitcode(status)

    def _close(self, *ends: int) -> None:
        for end in ends:
            self._open.remove(end)
            os.close(end)

    def _pipe(self) -> tuple[int, int]:
        ends = os.pipe()
        self._open.update(ends)
        return ends

    def start(self, command: list[str], environment: dict[str, str]) -> None:
        its_input, self._input = self._pipe()
        self._output, its_output = self._pipe()
        self._errors, its_errors = self._pipe()
        its_ends = (its_input, its_output, its_errors)
        actions = [(os.POSIX_SPAWN_DUP2, end, stream) for stream, end in enumerate(its_ends)]
        self._process = os.posix_spawnp(command[0], command, environment, file_actions=actions, setsigdef=[_SIGPIPE])
        self._close(*its_ends)

    def finish(self, stdin: bytes, deadline: float) -> Done:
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
        return Done(self._exit_code(), bytes(received[self._output]), bytes(received[self._errors]))

    def _ready(self, deadline: float) -> list[int]:
        seconds = deadline - time.monotonic()
        if seconds <= 0:
            raise TooSlow
        watch = select.poll()  # `select` fails on a descriptor past 1,023
        for end in self._open:
            watch.register(end, select.POLLOUT if end == self._input else select.POLLIN)
        return [end for end, _ in watch.poll(1000 * seconds)]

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


def _run_by_subprocess(program: Program, environment: dict[str, str], timeout: float) -> Done:
    import subprocess

    try:
        done = subprocess.run(
            program.command, env=environment, input=program.stdin, capture_output=True, timeout=timeout
        )
    except subprocess.TimeoutExpired:
        raise TooSlow from None
    return Done(done.returncode, done.stdout, done.stderr)
