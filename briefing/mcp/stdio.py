"""JSON-RPC on stdin and stdout, one message to a line."""

import json
import os
import sys
import threading
from collections.abc import Callable
from typing import Any

from briefing.base import faults, jsonio

Json = dict[str, Any]
Handler = Callable[[str, Json], Json]

NOT_JSON = -32700
NOT_A_REQUEST = -32600
NO_SUCH_METHOD = -32601
BAD_PARAMETERS = -32602
FAULT = -32603


class Refused(Exception):
    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code


def text_result(text: str, is_error: bool = False) -> Json:
    return {"content": [{"type": "text", "text": text}], "isError": is_error}


def compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


class Connection:
    """Each request has a thread of its own, so that none waits behind a slow one."""

    def __init__(self, handle: Handler, after_answer: Callable[[], None]) -> None:
        self._handle = handle
        self._after_answer = after_answer
        self._unfinished = bytearray()
        self._workers: list[threading.Thread] = []
        self._writing = threading.Lock()

    def receive(self) -> bool:
        """Start on the requests that come next. False once the client has closed stdin."""
        chunk = os.read(sys.stdin.fileno(), 1 << 16)
        *ends, rest = chunk.split(b"\n")
        for end in ends:
            self._start(bytes(self._unfinished + end))
            self._unfinished.clear()
        self._unfinished += rest
        return bool(chunk)

    def is_idle(self) -> bool:
        """Whether all that was read has been answered."""
        return not self._unfinished and not any(worker.is_alive() for worker in self._workers)

    def finish(self) -> None:
        self._start(bytes(self._unfinished))
        for worker in self._workers:
            worker.join()

    def _start(self, line: bytes) -> None:
        if not line.strip():
            return
        self._workers = [worker for worker in self._workers if worker.is_alive()]
        worker = threading.Thread(target=self._answer, args=[line], daemon=True)
        worker.start()
        self._workers.append(worker)

    def _answer(self, line: bytes) -> None:
        id = None
        try:
            message = _message(line)
            if "id" not in message or "method" not in message:
                return  # a notification, or an answer
            id = message["id"]
            outcome: Json = {"result": self._handle(str(message["method"]), object_in(message, "params"))}
        except Refused as error:
            outcome = {"error": {"code": error.code, "message": str(error)}}
        except Exception as error:
            outcome = {"error": {"code": FAULT, "message": faults.describe(error)}}
        self._send({"jsonrpc": "2.0", "id": id, **outcome})
        self._after_answer()

    def _send(self, message: Json) -> None:
        data = (compact(message) + "\n").encode(errors="replace")
        try:
            with self._writing:
                sys.stdout.buffer.write(data)
                sys.stdout.buffer.flush()
        except OSError:
            pass  # the client has gone, and stdin ends next


def _message(line: bytes) -> Json:
    try:
        message = jsonio.loads(line)
    except (ValueError, RecursionError):
        raise Refused(NOT_JSON, "A line was not JSON.") from None
    if not isinstance(message, dict):
        raise Refused(NOT_A_REQUEST, "A message must be one JSON object.")
    return message


def object_in(parent: Json, key: str) -> Json:
    value = parent.get(key) or {}
    if not isinstance(value, dict):
        raise Refused(BAD_PARAMETERS, f"{key} must be an object.")
    return value
