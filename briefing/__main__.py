"""The entry point. `hook` and the plain forms of `inject` and `mcp` start without importing click."""

from __future__ import annotations

import gc
import os
import sys

from briefing.bundle import Bundle

_MOST_DIGITS = 9


def main() -> None:
    gc.set_threshold(100_000)  # we make few cycles, and collecting took a quarter of a large read
    command, arguments = sys.argv[1:2], sys.argv[2:]
    asks_for_help = "--help" in arguments or "-h" in arguments
    if command == ["hook"] and not asks_for_help:
        _hook(arguments)
    if command == ["inject"]:
        _inject_if_plain(arguments)
    if command == ["mcp"] and arguments in ([], ["--hooks"]):
        from briefing.mcp.server import serve

        serve(hooks_only=bool(arguments))
        return
    from briefing.cli.main import cli

    cli(prog_name="briefing")


def _hook(arguments: list[str]) -> None:
    output = ""
    bundle = _use_bundle()
    try:
        from briefing import hook
        from briefing.store import pool

        pool.keep_connections()
        output = hook.answer(arguments, hook.read_stdin(patience=2))
    finally:
        _leave(output, bundle)


def _use_bundle() -> Bundle:
    bundle = Bundle()
    sys.meta_path.insert(0, bundle)
    return bundle


def _inject_if_plain(arguments: list[str]) -> None:
    """Returns only if the arguments are for click to parse."""
    session_start = "--session-start" in arguments
    match [argument for argument in arguments if argument != "--session-start"]:
        case []:
            _inject(session_start, None)
        case ["--max-chars", number] if _is_cap(number):
            _inject(session_start, int(number))


def _is_cap(number: str) -> bool:
    return number.isdecimal() and len(number) <= _MOST_DIGITS and int(number) > 0


def _inject(session_start: bool, max_chars: int | None) -> None:
    bundle = _use_bundle()
    from briefing.cli import inject

    try:
        output = inject.run(session_start, max_chars)
    except Exception as error:
        from briefing.base.faults import describe

        print(f"Error: {describe(error)}", file=sys.stderr)
        sys.exit(0 if session_start else 1)
    _leave(output, bundle)


def _leave(output: str, bundle: Bundle) -> None:
    """Print as UTF-8 and exit 0, without the interpreter's clean-up, which is a tenth of a hook's time."""
    try:
        sys.stdout.buffer.write(output.encode(errors="replace"))
        sys.stdout.flush()
        sys.stderr.flush()
        bundle.save()
    finally:
        os._exit(0)


if __name__ == "__main__":
    main()
