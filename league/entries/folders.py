"""Entries on disk. Symbolic links are reported, and never followed."""

import os
from collections.abc import Iterator
from pathlib import Path

from league.entries.check import MAX_FILE_BYTES, CheckedEntries, Unread, belongs, check_files
from league.records.harnesses import HARNESS_FILE
from league.records.submission import BOT_FILE, EXAMPLE, RECORD_FILE, SUBMISSIONS, Submitted
from league.support.files import write_whole
from referee.errors import LeagueError

LITTER = {"__pycache__", ".DS_Store"}
"""Left by Python and macOS, and ignored by git."""


def read_entries(submissions: Path, example: bool = True) -> CheckedEntries:
    """All that a `submissions` folder holds, with or without the worked example."""
    files = dict(_files(submissions, ""))
    return check_files({p: c for p, c in files.items() if example or not p.startswith(f"{EXAMPLE}/")})


def check_folder(folder: Path) -> CheckedEntries:
    """An entry's folder, a login's, `submissions`, or the folder that holds that."""
    path = Path(os.path.abspath(folder))  # noqa: PTH100 (`resolve` would follow a link)
    if path.name in (RECORD_FILE, BOT_FILE, HARNESS_FILE) and path.is_file():
        path = path.parent
    if not path.is_dir():
        raise LeagueError(f"There is no folder {folder}.", f"Name an entry: {SUBMISSIONS}/<login>/<entry>.")
    if (path / SUBMISSIONS).is_dir() and not _is_entry(path):
        path /= SUBMISSIONS
    names = "".join(f"{name}/" for name in path.parts[len(path.parts) - _depth(path) :])
    if names and path.is_symlink():
        return check_files({names.rstrip("/"): Unread.NOT_REGULAR})
    return check_files(dict(_files(path, names)))


def write_entry(entry: Submitted, out: Path) -> Path:
    """Returns the entry's folder."""
    for path, content in entry.files.items():
        write_whole(out / SUBMISSIONS / path, content)
    return out / SUBMISSIONS / entry.name


def _depth(folder: Path) -> int:
    """How far below `submissions` it is, or would be."""
    for depth, place in enumerate([folder, *folder.parents][:3]):
        if place.name == SUBMISSIONS and not (depth < 2 and _is_entry(folder)):
            return depth
    for depth, pattern in (
        (2, RECORD_FILE),
        (2, BOT_FILE),
        (2, HARNESS_FILE),
        *((1, f"*/{name}") for name in (RECORD_FILE, HARNESS_FILE)),
        *((0, f"*/*/{name}") for name in (RECORD_FILE, HARNESS_FILE)),
    ):
        if any(folder.glob(pattern)):
            return depth
    raise LeagueError(f"{folder} holds no entry.", "Name a folder that `league submit` wrote.")


def _is_entry(folder: Path) -> bool:
    return any(os.path.lexists(folder / name) for name in (RECORD_FILE, HARNESS_FILE))


def _files(folder: Path, prefix: str) -> Iterator[tuple[str, bytes | Unread]]:
    for child in folder.iterdir():
        path = prefix + child.name
        try:
            if child.name in LITTER:
                continue
            if child.is_symlink() or not (child.is_file() or child.is_dir()):
                yield path, Unread.NOT_REGULAR
            elif child.is_dir() and path.count("/") < 2:
                yield from _files(child, f"{path}/")
            elif not belongs(path):
                yield path, Unread.STRAY
            elif child.is_dir():
                yield path, Unread.NOT_REGULAR
            else:
                yield path, Unread.TOO_LARGE if child.stat().st_size > MAX_FILE_BYTES else child.read_bytes()
        except PermissionError:
            yield path, Unread.FORBIDDEN
