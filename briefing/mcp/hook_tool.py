"""The tool `hook`, which a client calls in place of starting `briefing hook`. It is never listed."""

import threading

from briefing import hook
from briefing.base import jsonio, later, serving
from briefing.mcp import stdio
from briefing.mcp.stdio import Json

_SENT_AS_JSON = ("tool_input", "tool_response")
_working_ahead = threading.Lock()


def call(arguments: Json) -> Json:
    client, data = as_command(arguments)
    if not serving.is_possible():  # the standby never steps aside there
        return stdio.text_result("")
    with serving.Call(str(arguments.get("session_id"))):
        do_what_was_put_off()  # or wait for it, since this hook may be the one that it is for
        return stdio.text_result(hook.answer([client], data))


def do_what_was_put_off() -> None:
    with _working_ahead:
        later.do_all()


def as_command(arguments: Json) -> tuple[str, bytes]:
    """The argument and the stdin that `briefing hook` would have been given."""
    payload = {name: value for name, value in arguments.items() if value != ""}
    client = str(payload.pop("client", ""))
    for name in _SENT_AS_JSON:
        if isinstance(payload.get(name), str):
            payload[name] = _structure_or_text(payload[name])
    return client, stdio.compact(payload).encode(errors="replace")


def _structure_or_text(text: str) -> object:
    """The client sends an object or a list as JSON, and a text as it is."""
    if not text.startswith(("{", "[")):
        return text
    try:
        return jsonio.loads(text.encode(errors="replace"))
    except (ValueError, RecursionError):
        return text
