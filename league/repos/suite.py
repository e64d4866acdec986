"""Runs a tree's tests: in a new sandbox each time, with no network and nothing of the user's."""

import json
import shlex
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from time import monotonic

from arena.disk import check_space
from arena.sandbox.base import run
from arena.scratch import scratch_folder
from league.repos.build_systems.compose import variables_of_tests
from league.repos.environments import Environment
from league.repos.repository import Repository
from referee.patches.reports import FAILED, plain, read_reports
from referee.patches.verdict import SuiteRun


@contextmanager
def checked_out(repository: Repository, tree: str) -> Iterator[Path]:
    with scratch_folder(repository.scratch) as folder:
        repository.git.check_out(tree, folder / "workspace")
        yield folder / "workspace"


def run_tests(
    environment: Environment,
    workspace: Path,
    seed: int = 1,
    seconds: float | None = None,
    files: Sequence[str] = (),
    skip: Collection[str] = (),
) -> SuiteRun:
    """Runs the whole suite, or some `files` of it. A runner may leave out the tests in `skip`.

    Grading uses seed 1. Another orders Python's sets differently, to show up tests that depend on that.
    """
    recipe = environment.recipe
    script = f"set -- {shlex.join(recipe.select(files) if files else ())}\n{recipe.prepare}\n{recipe.test}"
    variables = variables_of_tests(environment.build, seed)
    with scratch_folder(workspace.parent) as reports:
        (reports / "skip").write_text(json.dumps(list(skip)))
        job = environment.job(script, workspace, variables, reports=reports)
        started = monotonic()
        finished = run(
            environment.sandbox, job, seconds or environment.build.timeout_seconds, keep_bytes=1500
        )
        check_space(workspace)
        outcomes, errors = read_reports(reports, job.workdir)
    return SuiteRun(
        outcomes, finished.exit_code is None, errors, plain(finished.output), monotonic() - started
    )


def tests_with(run: SuiteRun, outcome: str) -> set[str]:
    """The project's tests that had an outcome in a run. Those that our reporter adds are left out."""
    return {test for test, had in run.outcomes.items() if had == outcome and not test.startswith("league::")}


def first_error(run: SuiteRun) -> str:
    """Says why tests failed, in the runner's words."""
    failed = sorted(tests_with(run, FAILED) & run.errors.keys())
    return f"{failed[0]}: {run.errors[failed[0]]}" if failed else f"The run ended: {run.output}"
