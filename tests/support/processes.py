"""Finds the processes of a test by a marker of its own in their command lines. It never ends one."""

import os
import time
from contextlib import suppress
from pathlib import Path


def marked(marker):
    found = []
    for file in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            if marker.encode() in file.read_bytes():
                found.append(int(file.parent.name))
    return found


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def files_left_in(temporary):
    """Empty folders may still be vanishing after a command has ended, which `rglob` does not survive."""
    return [Path(folder, name) for folder, _, names in os.walk(temporary) for name in names]
