"""What both formats are made of: a Docker build context for the solver, and a folder that grades."""

import io
import json
import os
import re
import shlex
import shutil
import tarfile
from pathlib import Path

import referee.patches
from arena.sandbox.base import Image
from arena.sandbox.changes import owned_by_root
from league.records.tasks import Task
from league.repos.build_systems.compose import recipe_for, variables_of_tests
from league.repos.build_systems.recipe import KIT, Recipe, Step, Subject, variable_of
from league.repos.build_systems.registry import FILE_RULES
from league.repos.environments import SETUP_PREAMBLE, SETUP_VARIABLES
from league.repos.mining.mixed_files import protected_in
from league.repos.repository import Repository
from league.repos.suite import checked_out
from league.repos.toolchain import image_for
from league.repos.workspace import make_one_commit_repository
from league.support.paths import make_folder
from referee.patches.protected import restorer_of

WORKSPACE = "/testbed"
"""Where SWE-bench expects it."""
_NO_CACHES = shutil.ignore_patterns("__pycache__")


def write_environment(repository: Repository, task: Task, folder: Path) -> None:
    """Set-up has a stage of its own, so that the solver's image has only what that made."""
    recipe = recipe_for(repository.git, Subject.of(task))
    setup = make_folder(folder / "setup")
    shutil.copytree(KIT, setup / "kit", ignore=_NO_CACHES)
    for step in recipe.steps:
        repository.git.run(
            "archive", f"--output={setup.absolute()}/{step.name}.tar", step.tree or repository.git.tree_of({})
        )
        (setup / f"{step.name}.sh").write_text(_step_script(step, task), encoding="utf-8")
    (setup / "prepare.sh").write_text(f"export LEAGUE_KIT=/league/setup/kit\n{recipe.prepare}\ntrue\n")
    with checked_out(repository, task.base) as workspace:
        make_one_commit_repository(repository.git, task.base, workspace)
        (folder / "repository.tar").write_bytes(packed(workspace))
    (folder / "Dockerfile").write_text(_dockerfile(task, recipe), encoding="utf-8")


def write_grader(repository: Repository, task: Task, folder: Path) -> None:
    """`python3 FOLDER/kit/grade_export.py` then grades the workspace."""
    git = repository.git
    protected = protected_in(git, task.base, task.commit, task.build.protected)
    recipe, files = recipe_for(git, Subject.of(task)), git.files(task.commit)
    shutil.copytree(KIT, make_folder(folder) / "kit", ignore=_NO_CACHES)
    shutil.copytree(Path(referee.patches.__file__).parent, folder / "kit/referee/patches", ignore=_NO_CACHES)
    hidden = git.changed(
        None, {path: entry for path, entry in files.items() if FILE_RULES.is_protected(path, protected)}
    )
    git.run("archive", f"--output={folder.absolute()}/hidden.tar", hidden)
    facts = {
        "fail_to_pass": task.fail_to_pass,
        "pass_to_pass": task.pass_to_pass,
        "protected": protected,
        "rules": FILE_RULES.expressions,
        "originals": {path: git.text(task.commit, path) for path in files if restorer_of(path)},
        "script": f"{recipe.prepare}\n{recipe.test}",
        "variables": variables_of_tests(task.build),
        "seconds": task.build.timeout_seconds,
    }
    (folder / "task.json").write_text(json.dumps(facts, indent=1))


def packed(folder: Path, compression: str = "") -> bytes:
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode=f"w:{compression}") as archive:  # type: ignore[call-overload]
        archive.add(folder, ".", filter=owned_by_root)
    return content.getvalue()


def _folder(task: Task) -> str:
    return f"{WORKSPACE}/{task.build.folder}".rstrip("/")


def _step_script(step: Step, task: Task) -> str:
    variables = {**SETUP_VARIABLES, **step.variables, "LEAGUE_USUAL_FOLDER": _folder(task)}
    variables |= {"LEAGUE_KIT": "/league/setup/kit", "LEAGUE_CACHE": "/league/cache"}
    lines = [f"export {name}={shlex.quote(value)}" for name, value in variables.items()]
    work = f"/league/work/{step.name}"
    lines.append(f"mkdir -p /league/{step.name} {work} && cd {work} && tar -xf /league/setup/{step.name}.tar")
    return "\n".join([*lines, SETUP_PREAMBLE, step.script, ""])


def _dockerfile(task: Task, recipe: Recipe) -> str:
    base, tools = _flattened(image_for(task.build))
    kept = [WORKSPACE, *(f"/league/{name}" for name in recipe.kept)]
    variables = {"PATH": ":".join([*recipe.path, "$PATH"]), **recipe.variables}
    lines = [
        *[f"ARG BASE={base}", "FROM ${BASE} AS tools", "USER root", tools],
        f"ENV PATH=/opt/league/bin:$PATH LEAGUE_WORKSPACE={WORKSPACE}",
        f"ENV LEAGUE_FOLDER={json.dumps(_folder(task), ensure_ascii=False)}",
        *(f"ENV {variable_of(name)}=/league/{name}" for name in recipe.kept),
        *[
            "",
            "FROM tools AS setup",
            "ENV LEAGUE_LOCK=/league/lock PATH=/league/tools/bin:$PATH",
            "COPY setup /league/setup",
        ],
        *(f"RUN sh /league/setup/{step.name}.sh{' || true' * step.optional}" for step in recipe.steps),
        *[f"ADD repository.tar {WORKSPACE}", f"RUN cd {WORKSPACE} && sh /league/setup/prepare.sh"],
        *["", "FROM tools", *(f"COPY --from=setup {folder} {folder}" for folder in kept)],
        *(f"ENV {name}={json.dumps(value, ensure_ascii=False)}" for name, value in variables.items()),
        f"WORKDIR {WORKSPACE}",
    ]
    return "\n".join(lines) + "\n"


def _flattened(image: Image | str) -> tuple[str, str]:
    """The public image at the bottom of one of ours, and the instructions that go on top of it."""
    if isinstance(image, str):
        return image, ""
    head, instructions = re.split(r"(?m)^FROM .*\n", image.dockerfile.read_text(), maxsplit=1)
    arguments = dict(image.arguments)
    default = os.environ.get("LEAGUE_BASE_IMAGE") or "".join(re.findall(r"ARG BASE=(\S+)", head))
    base, below = _flattened(arguments.get("TOOLS") or arguments.get("BASE") or default)
    return base, below + instructions.replace(
        "ARG PACKAGES\n", f'ARG PACKAGES="{arguments.get("PACKAGES", "")}"\n'
    )
