"""What a job changed, as a tar file that can be unpacked at `/` to change another sandbox in the same way."""

import io
import json
import mmap
import tarfile
from collections.abc import Collection
from pathlib import Path
from typing import IO, Self

MANIFEST = ".league-changes.json"
"""The member that lists what was created, removed and left out. Its paths have no leading slash."""
MAX_BYTES = 512 << 20


class ChangesWriter:
    """Writes the file, within its limit of size. Use it in a `with`."""

    def __init__(self, path: Path) -> None:
        self._archive = tarfile.open(path, "w")  # noqa: SIM115
        self._room = MAX_BYTES
        self.removed: list[str] = []
        self._created: list[str] = []
        self._left_out: list[str] = []

    def add(self, entry: tarfile.TarInfo, content: IO[bytes] | None, is_new: bool) -> None:
        if entry.name.startswith(".league-") or entry.isdev():
            return
        if entry.size > self._room:
            self._left_out.append(entry.name)
            return
        self._room -= entry.size + tarfile.BLOCKSIZE
        if is_new and not entry.isdir():
            self._created.append(entry.name)
        self._archive.addfile(entry, content)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        with self._archive:
            lists = {"created": self._created, "removed": self.removed, "left_out": self._left_out}
            add_json(self._archive, MANIFEST, lists)


def add_json(archive: tarfile.TarFile, name: str, value: object) -> None:
    entry, content = tarfile.TarInfo(name), json.dumps(value).encode()
    entry.size = len(content)
    archive.addfile(entry, io.BytesIO(content))


def blank_out(path: Path, secrets: Collection[str]) -> None:
    """Overwrite each secret with as many asterisks, which keeps the tar file whole."""
    with path.open("r+b") as file, mmap.mmap(file.fileno(), 0) as content:
        for secret in (secret.encode(errors="replace") for secret in secrets):
            start = 0
            while (found := content.find(secret, start)) >= 0:
                start = found + len(secret)
                content[found:start] = b"*" * len(secret)


def owned_by_root(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    """A filter for adding files to an archive. Debian 12's Python has no `TarInfo.replace`."""
    entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
    return entry
