"""Work that only saves a later hook time. A server does it after its answer, and a single hook drops it."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_MOST = 20

_waiting: list[Callable[[], object]] = []


def add(work: Callable[[], object]) -> None:
    if len(_waiting) < _MOST:
        _waiting.append(work)


def do_all() -> None:
    """For one thread at a time."""
    while _waiting:
        try:
            _waiting.pop(0)()
        except Exception:
            continue  # the hook that needs the result meets the same fault, and reports it
