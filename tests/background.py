"""Waits for the jobs that hooks start to read history and to index records."""

import time
from pathlib import Path


def wait_for_jobs(folder):
    """A job removes its lock as its last act."""
    deadline = time.monotonic() + 30
    for lock in list(Path(folder).rglob("cache/*.lock")):
        while lock.exists():
            assert time.monotonic() < deadline, f"{lock} is still held"
            time.sleep(0.01)
