"""Our entries in a client's settings: what they say, and how they go in and come out. Pure."""

import re
import shlex
from collections.abc import Iterator
from typing import Any, cast

from tomlkit import TOMLDocument
from tomlkit.items import Comment

from briefing.clients import NAMES
from briefing.clients.common import SERVER, Wiring

EXECUTABLE_KEY = "briefing.executable"
# For files that get committed. uv and pipx install to ~/.local/bin, and git's config notes any other place.
_PORTABLE = f'"$(PATH="$PATH:$HOME/.local/bin"; command -v briefing || git config {EXECUTABLE_KEY})"'
_OURS = re.compile(rf"""\bbriefing(?:\.exe|\.executable\))?['"]? hook (?:{"|".join(NAMES)})\b""")


def command(executable: str | None, client: str, event: str) -> str:
    """Gemini and Copilot stop at a missing command, hence the `exit 0`. Copilot's payloads name no event."""
    program = _PORTABLE if executable is None else shlex.quote(executable.replace("\\", "/"))
    return f"{program} hook {client}{f' {event}' if client == 'copilot' else ''}; exit 0"


def is_portable(text: str) -> bool:
    """Whether a settings file has our entries in the form that is made to be committed."""
    return f"git config {EXECUTABLE_KEY})" in text


def is_ours(command: str) -> bool:
    return bool(_OURS.search(command))


def is_exactly_ours(written: str) -> bool:
    """Whether a command is one that `install` writes, and nothing more."""
    program, _, rest = written.rpartition(" hook ")
    is_path = re.fullmatch(
        r"(?:/|\w:)[\w@%+=:,./-]*briefing(?:\.exe)?|'(?:/|\w:)(?:[^']|'\"'\"')*briefing(?:\.exe)?'|briefing", program
    )
    return bool((is_path or program == _PORTABLE) and re.fullmatch(r"\w+(?: \w+)?(?:; exit 0)?", rest))


def command_of(handler: Any) -> str:
    return str(handler.get("command") or handler.get("bash") or "") if isinstance(handler, dict) else ""


def commands(settings: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """The event and command of every hook, whoever wired it."""
    for event, entries in _hooks(settings).items():
        for entry in entries if isinstance(entries, list) else ():
            handlers = entry.get("hooks") if isinstance(entry, dict) else None
            yield from ((event, command_of(h)) for h in (handlers if isinstance(handlers, list) else [entry]))


def _hooks(settings: dict[str, Any]) -> dict[str, Any]:
    hooks = settings.get("hooks", {})
    if not isinstance(hooks, dict):
        raise ValueError('"hooks" is not an object')
    return hooks


def _without_ours(entries: list[Any]) -> list[Any]:
    kept = []
    for entry in entries:
        if isinstance(entry, dict) and isinstance(entry.get("hooks"), list) and entry["hooks"]:
            handlers = _without_ours(entry["hooks"])
            kept += [entry | {"hooks": handlers}] if handlers else []
        elif not is_exactly_ours(command_of(entry)):
            kept.append(entry)
    return kept


def remove_hooks(settings: dict[str, Any]) -> None:
    hooks = _hooks(settings)
    for event, entries in list(hooks.items()):
        if isinstance(entries, list) and (kept := _without_ours(entries)) != entries:
            hooks[event] = kept
            if not kept:
                del hooks[event]
            if not hooks:
                del settings["hooks"]


def add_hooks(settings: dict[str, Any], wiring: Wiring, client: str, executable: str | None) -> None:
    if wiring.is_flat and "hooks" not in settings:
        settings.setdefault("version", 1)
    hooks = settings["hooks"] = _hooks(settings)
    for event, matcher in wiring.events.items():
        entry: dict[str, Any] = {"type": "command", wiring.command_key: command(executable, client, event)}
        if event != "SessionEnd":  # the clients allow it a second or so, and Codex warns of a longer timeout
            entry[wiring.timeout[0]] = wiring.timeout[1]
        if not wiring.is_flat:
            entry = ({"matcher": matcher} if matcher else {}) | {"hooks": [entry]}
        entries = hooks.setdefault(event, [])
        if not isinstance(entries, list):
            raise ValueError(f'"hooks.{event}" is not a list')
        if entry not in entries:  # Codex ties its trust in a hook to the hook's position
            hooks[event] = [*_without_ours(entries), entry]


def _servers_key(is_toml: bool) -> str:
    return "mcp_servers" if is_toml else "mcpServers"


def add_server(settings: dict[str, Any], is_toml: bool, executable: str | None) -> None:
    servers = settings.setdefault(_servers_key(is_toml), {})
    if not isinstance(servers, dict) or not isinstance(servers.get(SERVER, {}), dict):
        raise ValueError(f'"{_servers_key(is_toml)}" is not an object of objects')
    entry = (
        {"command": executable, "args": ["mcp"]}
        if executable
        else {"command": "sh", "args": ["-c", f"exec {_PORTABLE} mcp"]}
    )
    if is_toml:  # Codex starts servers with an empty environment
        entry["env_vars"] = ["BRIEFING_STORE", "BRIEFING_PROJECT"]
    if SERVER in servers and not _is_our_server(servers[SERVER]):
        raise ValueError(f'it has another MCP server named "{SERVER}"')
    if any(servers.get(SERVER, {}).get(key) != value for key, value in entry.items()):
        servers[SERVER] = {**servers.get(SERVER, {}), **entry}


def _is_our_server(entry: Any) -> bool:
    return isinstance(entry, dict) and bool(
        re.search(r"briefing\S* mcp$", " ".join([str(entry.get("command")), *map(str, entry.get("args", []))]))
    )


def remove_server(settings: dict[str, Any], is_toml: bool) -> None:
    servers = settings.get(_servers_key(is_toml))
    if isinstance(servers, dict) and _is_our_server(servers.get(SERVER)):
        # tomlkit counts the comments after a table as part of it.
        body = servers[SERVER].value.body if is_toml else []
        del servers[SERVER]
        for comment in (item for _, item in body if isinstance(item, Comment)):
            cast(TOMLDocument, settings).add(comment)
        if not servers:
            del settings[_servers_key(is_toml)]
