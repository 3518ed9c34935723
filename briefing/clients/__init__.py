"""One module per client: its payloads to Events, Replies to its JSON, and where its settings live."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Protocol

    from briefing.clients.common import Wiring
    from briefing.events import Event, Reply

    class Client(Protocol):
        WIRING: Wiring

        def parse(self, payload: dict[str, Any], name: str) -> Event | None: ...

        def render(self, name: str, reply: Reply) -> dict[str, object]: ...


NAMES = ("claude", "codex", "cursor", "gemini", "copilot")


def get(name: str) -> Client:
    if name not in NAMES:
        raise ValueError(f"{name!r} is not a client. Use one of: {', '.join(NAMES)}.")
    __import__(f"{__name__}.{name}")
    return sys.modules[f"{__name__}.{name}"]


def really_calling(wired_as: str, payload: dict[str, Any]) -> str:
    """Cursor and Copilot also run the hooks in Claude's settings, each in a dialect of its own."""
    if wired_as == "claude" and "cursor_version" in payload:
        return "cursor"
    # A Claude Code that was started from Copilot's shell inherits the variable, but sends no timestamp.
    if (
        wired_as == "claude"
        and os.environ.get("COPILOT_CLI") == "1"
        and ("timestamp" in payload or "transcript_path" not in payload)
    ):
        return "copilot"
    return wired_as
