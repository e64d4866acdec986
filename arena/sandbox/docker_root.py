"""Jobs that are root in a writable container, as tasks that bring their own image expect to be."""

import io
import tarfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from arena.sandbox.base import Job, RootAccess
from arena.sandbox.changes import ChangesWriter, owned_by_root

CAPABILITIES = ["CHOWN", "DAC_OVERRIDE", "FOWNER", "FSETID", "KILL", "SETGID", "SETUID", "NET_BIND_SERVICE"]
"""Fewer than Docker's default: enough to install a package or to act as another user."""
HOST_CONFIG = {"AutoRemove": False, "ReadonlyRootfs": False, "CapAdd": CAPABILITIES, "Tmpfs": {}}
ENVIRONMENT = {"HOME": "/root", "USER": "root"}
_MODIFIED, _ADDED, _REMOVED = range(3)


class RootContainer:
    """What happens to such a container before it starts and after it ends."""

    def __init__(self, api: Any, container: str, job: Job, access: RootAccess) -> None:
        self._api, self._id, self._job, self._access = api, container, job, access
        self._ours = {PurePosixPath(mount.target) for mount in job.mounts}
        """What we put there, which is no change of the job's."""

    def copy_in(self) -> None:
        if not (folder := self._access.copy_in):
            return
        content = io.BytesIO()
        with tarfile.open(fileobj=content, mode="w") as archive:
            for path in sorted(folder.iterdir()):
                archive.add(path, path.name, filter=self._as_ours)
        self._api.put_archive(self._id, self._job.workdir, content.getvalue())

    def finish(self, image: str, user: str) -> None:
        try:
            if self._access.changes:
                self._save_changes(self._access.changes)
        finally:
            self._api.remove_container(self._id, force=True, v=True)
            self._give_back_mounts(image, user)

    def _as_ours(self, entry: tarfile.TarInfo) -> tarfile.TarInfo:
        if not entry.isdir():
            self._ours.add(PurePosixPath(self._job.workdir, entry.name))
        return owned_by_root(entry)

    def _save_changes(self, target: Path) -> None:
        kinds = {PurePosixPath(change["Path"]): change["Kind"] for change in self._api.diff(self._id) or ()}
        above_ours = {parent for path in self._ours for parent in path.parents}
        taken_whole = set(self._ours)
        with ChangesWriter(target) as changes:
            for path, kind in sorted(kinds.items()):
                if not taken_whole.isdisjoint((path, *path.parents)) or (
                    kind == _ADDED and path in above_ours
                ):
                    continue
                if kind == _REMOVED:
                    changes.removed.append(str(path).lstrip("/"))
                    continue
                for entry, content in self._entries(path):
                    changes.add(entry, content, is_new=kind == _ADDED)
                    if kind == _MODIFIED:  # A folder's changed files are listed by themselves.
                        break
                if kind == _ADDED:
                    taken_whole.add(path)

    def _entries(self, path: PurePosixPath) -> Iterator[tuple[tarfile.TarInfo, Any]]:
        url = f"{self._api.base_url}/v{self._api.api_version}/containers/{self._id}/archive"
        plain = {"Accept-Encoding": "identity"}
        with self._api.get(url, params={"path": str(path)}, headers=plain, stream=True) as reply:
            if reply.status_code == 404:
                return
            reply.raise_for_status()
            with tarfile.open(fileobj=reply.raw, mode="r|") as archive:
                for entry in archive:
                    content = archive.extractfile(entry) if entry.isfile() else None
                    entry.name, entry.pax_headers = str(path.parent / entry.name).lstrip("/"), {}
                    if entry.islnk():
                        entry.linkname = str(path.parent / entry.linkname).lstrip("/")
                    yield entry, content

    def _give_back_mounts(self, image: str, user: str) -> None:
        """What root wrote in the user's folders, the user could neither read nor remove."""
        writable = {
            str(mount.source.absolute()): mount.target for mount in self._job.mounts if mount.writable
        }
        if not writable:
            return
        host_config = self._api.create_host_config(
            binds={source: {"bind": target} for source, target in writable.items()},
            network_mode="none",
            read_only=True,
            cap_drop=["ALL"],
            cap_add=["CHOWN", "DAC_OVERRIDE"],
            security_opt=["no-new-privileges"],
        )
        command = ["chown", "-Rh", user, *writable.values()]
        helper = self._api.create_container(image, entrypoint=command, user="0:0", host_config=host_config)
        try:
            self._api.start(helper["Id"])
            self._api.wait(helper["Id"])
        finally:
            self._api.remove_container(helper["Id"], force=True, v=True)
