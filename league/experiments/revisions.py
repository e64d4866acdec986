"""A harness with its project's files as they were at a git revision."""

import re
from collections.abc import Collection
from pathlib import Path

from arena.agents.config_copy import project_files
from arena.config.mentions import CODE
from arena.config.project import is_agent_file
from arena.config.snapshot import Snapshot
from arena.scratch import scratch_folder
from league.repos.git import SUBMODULE, Git
from league.support.git import GitError, ask_git, split_paths
from referee.errors import LeagueError

PERSONAL = re.compile(r"\.(local|override)\.\w+$")


def revision_in(against: str) -> str | None:
    """The revision in `--against git:REVISION`. It is None for any other baseline."""
    kind, _, revision = against.strip().partition(":")
    if kind.lower() == "git" and not revision:
        raise LeagueError(f"--against {against} names nothing.", "Write git:REVISION, such as git:HEAD.")
    return revision if kind.lower() == "git" else None


def at_revision(snapshot: Snapshot, project: Path, revision: str) -> Snapshot:
    """The snapshot with the project's agent files as that commit has them.

    What git ignores stays as it is, and so does an untracked personal file such as CLAUDE.local.md.
    Any other untracked file is part of the edit, as a new skill is before `git add`.
    """
    project = project.resolve()
    commit = _commit(project, revision)
    changed = {
        *split_paths(ask_git(project, "diff", "--name-only", "--no-renames", "--relative", "-z", commit))
    }
    untracked = split_paths(ask_git(project, "ls-files", "--others", "--exclude-standard", "-z"))
    changed |= {path.rstrip("/") for path in untracked if not PERSONAL.search(path)}
    present = project_files(snapshot)
    with scratch_folder() as scratch:
        submodules, missing = _check_out(project, commit, scratch)
        if any(
            is_agent_file(path) or path in present or path.endswith((".md", *CODE))
            for path in missing & changed
        ):
            raise LeagueError(
                f"This partial clone lacks some files of {revision}.",
                f"Run `git diff --stat {commit[:12]}`, which fetches them, and then this again.",
            )
        for submodule in submodules & changed:
            if any(path.startswith(f"{submodule}/") for path in present):
                raise LeagueError(
                    f"The submodule {submodule} holds agent files, and has changed since {revision}.",
                    "Name a revision that has its present commit, or compare with its old files by --with.",
                )
        # Unchanged files are the snapshot's own, so that line endings and filters cannot differ.
        for path, file in present.items():
            if not _is_among(changed, project, path):
                file.write(_cleared(scratch / "files", path))
        return snapshot.with_project(scratch / "files")


def _commit(project: Path, revision: str) -> str:
    try:
        commit = ask_git(
            project, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}"
        )
    except GitError as error:
        fix = "Run this in the git repository that has your agent files."
        raise LeagueError(f"Git cannot look for {revision} in {project}: {error.said}", fix) from None
    if not commit:
        raise LeagueError(
            f"The repository has no commit {revision}.",
            "Name a branch, a tag or a commit, as in git:HEAD. A shallow clone may need `git fetch` first.",
        )
    return commit


def _check_out(project: Path, commit: str, scratch: Path) -> tuple[set[str], set[str]]:
    """Put the commit's files in `scratch/files`. Returns its submodules, and the files that git lacks."""
    questions = ("--show-object-format", "--path-format=absolute", "--git-path", "objects", "--show-prefix")
    object_format, objects, *prefix = ask_git(project, "rev-parse", *questions).split("\n")
    git = Git.create(scratch / "git", object_format, Path(objects))
    tree = git.line("rev-parse", "--verify", "--quiet", f"{commit}:{''.join(prefix)}") or git.tree_of({})
    files = git.files(tree)
    listing = git.line(
        "cat-file", "--batch-check", stdin="\n".join(file.id for file in files.values()).encode()
    )
    absent = {row.split()[0] for row in listing.splitlines() if row.endswith(" missing")}
    submodules = {path for path, file in files.items() if file.mode == SUBMODULE}
    missing = {path for path, file in files.items() if file.id in absent} - submodules
    git.check_out(git.changed(tree, dict.fromkeys(missing)), scratch / "files")
    return submodules, missing


def _is_among(changed: Collection[str], project: Path, path: str) -> bool:
    """Whether git lists the file, a folder or link on the way to it, or what those links lead to."""
    real = (project / path).resolve()
    ways = [Path(path), *([real.relative_to(project)] if real.is_relative_to(project) else [])]
    return any(str(step) in changed for way in ways for step in (way, *way.parents))


def _cleared(root: Path, path: str) -> Path:
    """A place to write a file, with no link on the way that leads out of `root`."""
    for step in (*reversed(Path(path).parents), Path(path)):
        place = root / step
        if place.is_symlink() and not (place.resolve().is_relative_to(root) and place.is_dir()):
            place.unlink()
    place.parent.mkdir(parents=True, exist_ok=True)
    place.unlink(missing_ok=True)
    return place
