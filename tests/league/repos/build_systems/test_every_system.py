"""The one test that every build system must pass."""

from pathlib import Path

import pytest

from arena.sandbox.base import run
from league.repos.build_systems.compose import RUN_TESTS
from league.repos.build_systems.registry import BUILD_SYSTEMS
from league.repos.collecting import collect_patch
from league.repos.grading import Grader
from league.repos.patches import diff, human_patches
from league.repos.repository import open_repository
from league.repos.workspace import solver_workspace
from tests.support.history import calculator
from tests.support.needs import require
from tests.support.projects import SAMPLES, inside


def case(name, where="bubblewrap", folder="", slow=False):
    marks = [pytest.mark.thorough, pytest.mark.timeout(1800)] if slow or SAMPLES[name].slow else []
    return pytest.param(name, where, folder, marks=marks, id=f"{name}, {where}, {folder or 'root'}")


CASES = [
    *(
        case(name, folder="lib/a b" * (name in ("pytest", "node:test", "go", "cargo", "maven")))
        for name in SAMPLES
    ),
    case("own python", "docker"),
    case("pytest", "none"),
    *(case(name, "docker", slow=True) for name in ("go", "cargo", "extension", "services", "pnpm workspace")),
]


def test_every_build_system_has_a_sample():
    assert {sample.profile for sample in SAMPLES.values()} == BUILD_SYSTEMS.keys()


def test_a_file_that_cannot_be_loaded_does_not_stop_an_agents_other_tests(tmp_path, quick_sandbox):
    calculator(tmp_path, start={"tests/test_absent.py": "import absent\n"}).discover(quick_sandbox)
    with open_repository(tmp_path) as repository:
        (task,) = repository.tasks().values()
        environment = Grader(repository, quick_sandbox).environment(task)
        with solver_workspace(repository, task.base, environment) as workspace:
            output = run(quick_sandbox, environment.job(f'"{RUN_TESTS}"', workspace, {}), 600).output
    assert " passed, " in output and "1 error" in output


def test_an_agent_tests_with_the_graders_variables_and_the_users_come_first(tmp_path, quick_sandbox):
    test = "import os\ndef test_it():\n    assert (os.getenv('CI'), os.getenv('TZ')) == ('true', 'CET')\n"
    history = calculator(tmp_path, start={"tests/test_variables.py": test})
    history.configure('[tasks]\nvariables = { TZ = "CET" }')
    history.discover(quick_sandbox)
    with open_repository(tmp_path) as repository:
        (task,) = repository.tasks().values()
        assert "tests/test_variables.py::test_it" in task.pass_to_pass
        environment = Grader(repository, quick_sandbox).environment(task)
        with solver_workspace(repository, task.base, environment) as workspace:
            assert run(quick_sandbox, environment.job(f'"{RUN_TESTS}"', workspace, {}), 600).exit_code == 0


@pytest.mark.parametrize(("name", "where", "folder"), CASES)
def test_it_mines_a_task_that_an_agent_can_test_and_solve(tmp_path, real_sandbox, name, where, folder):
    sample, sandbox = SAMPLES[name], real_sandbox(where)
    for path in sample.needs:
        require(Path(path).exists(), f"{path} is missing: see the docs on testing")
    history = sample.history(tmp_path / "my repo", folder)
    found = history.discover(sandbox, timeout=1500)
    assert found["tasks"], found["rejected"][0]["detail"]
    with open_repository(history.root) as repository:
        git, (task,), grader = repository.git, repository.tasks().values(), Grader(repository, sandbox)
        assert (task.build.profile, task.build.folder) == (sample.profile, folder)
        assert tuple(test.removeprefix(f"{folder}/") for test in task.fail_to_pass) == sample.fixed
        assert task.pass_to_pass and not task.flaky
        assert "a - b" in human_patches(git, task)[0]

        environment = grader.environment(task)
        with solver_workspace(repository, task.base, environment) as workspace:
            work = f"""sed -i 's/a - b/b + a/' "$LEAGUE_FOLDER/{sample.source}" && "{RUN_TESTS}" """
            job = environment.job(work, workspace, {})
            without_kit = [mount for mount in job.mounts if mount.target != "/league/kit"]
            finished = run(sandbox, type(job)(**vars(job) | {"mounts": without_kit}), 600)
            assert finished.exit_code == 0, finished.output
            patch = collect_patch(git, task.base, workspace).patch
        assert patch.count("diff --git") == 1, patch[:2000]
        assert grader.grade(task, patch.encode()).resolved

        cheat = {path: git.add_file(text.encode()) for path, text in inside(folder, sample.cheat).items()}
        verdict = grader.grade(task, diff(git, task.base, git.changed(task.base, cheat)).encode())
        assert verdict.status == "unresolved"
