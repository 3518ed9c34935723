"""JSON for the hook path. Importing `json` brings `re` and `enum`, a quarter of a hook's time."""

from __future__ import annotations

import jiter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_CONTROLS = {code: f"\\u{code:04x}" for code in range(32)}


def loads(data: bytes) -> Any:
    try:
        return jiter.from_json(data)
    except ValueError:
        # JavaScript clients cut output in the middle of an emoji, and jiter refuses the half that is left.
        import json

        return json.loads(json.dumps(json.loads(data), ensure_ascii=False).encode(errors="replace"))


def dumps(value: object) -> str:
    """Takes strings, whole numbers, and lists and objects of them."""
    if isinstance(value, dict):
        return "{" + ",".join(f"{dumps(key)}:{dumps(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(dumps, value)) + "]"
    if isinstance(value, str):
        return f'"{_escaped(value)}"'
    return f"{value:d}"


def _escaped(text: str) -> str:
    """`translate` is slow on a long text, and few have any control character but the line end."""
    text = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    if text.isprintable():
        return text
    return text.translate(_CONTROLS)
