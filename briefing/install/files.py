"""A client's settings file, changed without harm to what else it holds. It is JSON, TOML or a plugin of ours."""

import json
import os
import re
from typing import Any

import tomlkit

from briefing.base import disk, text

Settings = dict[str, Any]

# A plugin is our hooks as one line of JSON, then the code that runs them. Its settings hold the code under this key.
PLUGIN_CODE = "plugin code"
_PLUGIN_START = "const briefing = "
_MAX_BYTES = 10 * disk.MAX_BYTES  # a client may keep its state in the same file, which then grows


def read(path: str) -> bytes | None:
    try:
        return disk.read(path, _MAX_BYTES)
    except (FileNotFoundError, NotADirectoryError):
        return None


def parse(path: str, data: bytes | None) -> Settings:
    """Raises ValueError for JSON with comments or trailing commas: writing it back would lose them."""
    source = text.decode(data or b"")
    if path.endswith(".toml"):
        return tomlkit.parse(source)
    if path.endswith(".js") and source:
        return _parse_plugin(source)
    return _parse_json(source)


def _parse_json(source: str) -> Settings:
    try:
        values = json.loads(source.rstrip() or "{}")
    except json.JSONDecodeError as error:
        raise ValueError(
            f"it is not plain JSON at line {error.lineno}, column {error.colno}. "
            "Look there for a slip, a comment or a trailing comma"
        ) from None
    if not isinstance(values, dict):
        raise ValueError("it does not hold an object")
    return values


def _parse_plugin(source: str) -> Settings:
    first_line, _, code = source.replace("\r\n", "\n").partition(";\n")
    if not first_line.startswith(_PLUGIN_START):
        raise ValueError("it is not a plugin that `briefing install` wrote")
    return _parse_json(first_line.removeprefix(_PLUGIN_START)) | {PLUGIN_CODE: code}


def load(path: str) -> Settings:
    return parse(path, read(path))


def load_or_nothing(path: str) -> Settings:
    try:
        return load(path)
    except (ValueError, OSError):
        return {}


def dump(path: str, values: Settings, like: str = "") -> str:
    if path.endswith(".toml"):
        return tomlkit.dumps(values)
    if path.endswith(".js"):
        return _dump_plugin(values)
    return json.dumps(values, indent=_indentation(like), ensure_ascii=False) + "\n"


def _dump_plugin(values: Settings) -> str:
    data = dict(values)
    code = data.pop(PLUGIN_CODE, "")
    return f"{_PLUGIN_START}{json.dumps(data)};\n{code}"


def _indentation(source: str) -> str:
    if match := re.search(r"\n([ \t]+)\S", source):
        return match[1]
    return "  "


def write(path: str, values: Settings) -> None:
    """In the indentation and line ends that the file has."""
    data = read(path) or b""
    output = dump(path, values, like=text.decode(data))
    if b"\r\n" in data:
        output = output.replace("\n", "\r\n")
    disk.write(path, output.encode())


def restore(path: str, values: Settings, original: bytes | None, defaults: Settings) -> None:
    """Write what is left without our entries: as the very bytes of `original`, or as no file, if it says no more."""
    if not _says_the_same(path, values, original, defaults):
        write(path, values)
    elif original is None:
        os.unlink(os.path.realpath(path))
    else:
        disk.write(path, original)


def _says_the_same(path: str, values: Settings, original: bytes | None, defaults: Settings) -> bool:
    """Whether they differ by no more than what adding and removing our entries leaves behind."""
    if path.endswith(".toml"):
        return _toml_words(dump(path, values), defaults) == _toml_words(text.decode(original or b""), defaults)
    try:
        return _with_defaults(parse(path, original), defaults) == _with_defaults(values, defaults)
    except (ValueError, AttributeError):
        return False


def _toml_words(source: str, defaults: Settings) -> list[str]:
    empty_tables = {f"[{key}]" for key, value in defaults.items() if value == {}}
    return [word for word in source.split() if word not in empty_tables]


def _with_defaults(settings: Settings, defaults: Settings) -> Settings:
    hooks = {event: entries for event, entries in settings.get("hooks", {}).items() if entries}
    return defaults | settings | {"hooks": hooks}
