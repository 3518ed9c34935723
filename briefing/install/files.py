"""A client's settings file, changed without harm to what else it holds."""

import json
import os
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import tomlkit

from briefing import disk, text

BACKUP = ".briefing-backup"
Change = Callable[[dict[str, Any]], None]


def read(path: str) -> bytes:
    return disk.read(path, 10 * disk.MAX_BYTES)  # ~/.claude.json also holds Claude Code's state, and grows


def _parse(path: str, source: str) -> dict[str, Any]:
    values = tomlkit.parse(source) if path.endswith(".toml") else json.loads(source.strip() or "{}")
    if not isinstance(values, dict):
        raise ValueError("it does not hold an object")
    return values


def _source(path: str) -> str:
    return text.decode(read(path)) if os.path.exists(path) else ""


def load(path: str) -> dict[str, Any]:
    """Raises ValueError for JSON with comments or trailing commas: writing it back would lose them."""
    return _parse(path, _source(path))


def dump(path: str, values: dict[str, Any], like: str = "") -> str:
    if path.endswith(".toml"):
        return tomlkit.dumps(values)
    indent = re.search(r"\n([ \t]+)\S", like)
    return json.dumps(values, indent=indent[1] if indent else 2, ensure_ascii=False) + "\n"


def edit(path: str, change: Change, is_install: bool, dry_run: bool) -> bool:
    """Returns whether the file changes."""
    source = _source(path)
    values = _parse(path, source)
    change(values)
    if values == _parse(path, source):
        return False
    if not dry_run:
        (_write if is_install else _restore)(path, values, source)
    return True


def _write(path: str, values: dict[str, Any], source: str, back_up: bool = True) -> None:
    os.makedirs(os.path.dirname(os.path.realpath(path)), exist_ok=True)
    data = read(path) if os.path.exists(path) else None
    if back_up and data is not None and not os.path.lexists(path + BACKUP):
        disk.write(path + BACKUP, data, 0o600)
    output = dump(path, values, source)
    disk.write(path, output.replace("\n", "\r\n" if b"\r\n" in (data or b"") else "\n").encode())


def _restore(path: str, values: dict[str, Any], source: str) -> None:
    """Bring back the very bytes from before `install`, if nothing else has changed since."""
    backup = path + BACKUP
    if os.path.isfile(backup) and not os.path.islink(backup) and _same(path, _source(backup), values):
        disk.write(path, read(backup))
        os.unlink(backup)
    elif _same(path, "", values) and not os.path.islink(path):
        os.unlink(path)
        with suppress(OSError):
            os.rmdir(os.path.dirname(path))
    else:
        _write(path, values, source, back_up=False)


def _same(path: str, source: str, values: dict[str, Any]) -> bool:
    """Whether they differ by no more than what adding and removing our entries leaves behind."""
    if path.endswith(".toml"):
        return dump(path, values).split() == source.split()

    def essence(settings: dict[str, Any]) -> dict[str, Any]:
        hooks = {event: entries for event, entries in settings.get("hooks", {}).items() if entries}
        return {"version": 1, "mcpServers": {}} | settings | {"hooks": hooks}

    return essence(_parse(path, source)) == essence(values)
