"""Spreads a large first read over the processor's cores, where a process can safely fork."""

import gc
import marshal
import os
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NoReturn, TypeVar

Job = TypeVar("Job")

_MOST_CORES = 4
_BYTES_PER_CORE = 200_000  # with less, a fork and its own compiled expressions cost more than they save


def ahead(work: Callable[[Job], Any], jobs: Sequence[Job], sizes: Sequence[int]) -> dict[int, Any]:
    """The results of some jobs, by position. The caller does those that fail, or all if forking would not pay.

    `sizes` are the bytes of each one's input. `work` must write to no file, and give what `marshal` can store.
    """
    cores = min(_usable_cores(), sum(sizes) // _BYTES_PER_CORE, len(jobs))
    if cores < 2:
        return {}
    own, *others = _even_shares(sizes, cores)
    children = []
    with suppress(OSError):  # the system allows no more processes or pipes
        for share in others:
            children.append(_start(work, jobs, share))
    results = _results(work, jobs, own)
    for process, pipe in children:
        results |= _finish(process, pipe)
    return results


def _even_shares(sizes: Sequence[int], cores: int) -> list[list[int]]:
    """The largest job goes first, each to the core that has least."""
    shares: list[list[int]] = [[] for _ in range(cores)]
    loads = [0] * cores
    for position in sorted(range(len(sizes)), key=lambda position: -sizes[position]):
        core = loads.index(min(loads))
        shares[core].append(position)
        loads[core] += sizes[position]
    return shares


def _usable_cores() -> int:
    """A fork copies no other thread, so a lock that one holds would stay held. macOS's libraries start their own."""
    if sys.platform != "linux" or threading.active_count() > 1:
        return 1
    return min(len(os.sched_getaffinity(0)), _MOST_CORES)


def _results(work: Callable[[Job], Any], jobs: Sequence[Job], share: list[int]) -> dict[int, Any]:
    results = {}
    for position in share:
        with suppress(Exception):  # the caller meets the same fault, and reports it
            results[position] = work(jobs[position])
    return results


def _start(work: Callable[[Job], Any], jobs: Sequence[Job], share: list[int]) -> tuple[int, int]:
    reading, writing = os.pipe()
    try:
        process = os.fork()
        if process == 0:
            os.close(reading)  # so that its write fails if the parent is killed
            _serve(work, jobs, share, writing)
    except OSError:
        os.close(reading)
        raise
    finally:
        os.close(writing)
    return process, reading


def _serve(work: Callable[[Job], Any], jobs: Sequence[Job], share: list[int], pipe: int) -> NoReturn:
    try:
        gc.freeze()  # or it might finalize the parent's connections
        for stream in (0, 1, 2):  # a client waits until its hook's output is closed
            os.dup2(os.open(os.devnull, os.O_RDWR), stream)
        # The bundle's open file has one position for both processes, so an import could read the wrong code.
        sys.meta_path[:] = [finder for finder in sys.meta_path if type(finder).__module__ != "briefing.bundle"]
        with open(pipe, "wb") as file:
            file.write(marshal.dumps(_results(work, jobs, share)))
    finally:
        os._exit(0)


def _finish(process: int, pipe: int) -> dict[int, Any]:
    with open(pipe, "rb") as file:
        data = file.read()
    with suppress(ChildProcessError):  # where SIGCHLD is ignored, the system has collected it
        os.waitpid(process, 0)
    try:
        return dict(marshal.loads(data))
    except (EOFError, ValueError):
        return {}  # it was killed
