"""Which runs validation makes, and what it takes for source."""

import pytest

from league.repos.environments import Environments
from league.repos.grading import Grader
from league.repos.mining import validation
from league.repos.mining.discovery import survey, validate_waiting
from league.repos.patches import diff, human_patches
from league.repos.repository import open_repository
from referee.patches.verdict import SuiteRun
from tests.support.history import REQUEST, History

CHECK = "import {0}\ndef test_it():\n    assert {0}.value == {1}\n"


def test_the_whole_suite_runs_once_for_a_task_and_never_for_a_rejection(tmp_path, quick_sandbox, monkeypatch):
    history = History(tmp_path)
    start = {f"{name}.py": "value = 0\n" for name in "abc"}
    history.commit("Start", start | {"tests/test_old.py": "def test_old(): pass\n"})
    for name, value in {"a": 0, "b": 1, "c": 1}.items():
        history.commit(
            REQUEST,
            {
                f"{name}.py": f"value = {value}\nmore = 1\n",
                f"tests/test_{name}.py": CHECK.format(name, value),
            },
        )
    runs, run_tests = [], validation.run_tests

    def counted(*arguments, **options):
        run = run_tests(*arguments, **options)
        runs.append("tests/test_old.py::test_old" in run.outcomes)
        return run

    monkeypatch.setattr(validation, "run_tests", counted)
    with open_repository(tmp_path) as repository:
        found = survey(repository, repository.settings(), lambda change: None)
        validate_waiting(repository, found, quick_sandbox, 1, on_found=lambda _: runs.append("|"))
    _, second, rejected, _ = "".join(str(run)[0] for run in runs).split("|")
    assert (second, rejected) == ("FFTF", "FF")
    assert found.tasks[1].fail_to_pass == ("tests/test_b.py::test_it",)
    assert found.tasks[1].pass_to_pass == ("tests/test_a.py::test_it", "tests/test_old.py::test_old")


def test_source_that_is_named_like_a_test_is_part_of_the_fix(tmp_path, quick_sandbox):
    history = History(tmp_path)
    uses = "from ab_test import part\nvalue = part + {}\n"
    history.commit("Start", {"ab_test.py": "part = 0\n", "calc.py": uses.format(0), "real_test.py": ""})
    history.commit(
        REQUEST,
        {"ab_test.py": "part = 1\n", "calc.py": uses.format(1), "real_test.py": CHECK.format("calc", 2)},
    )
    history.discover(quick_sandbox)
    with open_repository(tmp_path) as repository:
        git, (task,), grader = repository.git, repository.tasks().values(), Grader(repository, quick_sandbox)

        def status(files):
            tree = git.changed(task.base, {path: git.add_file(text.encode()) for path, text in files.items()})
            return grader.grade(task, diff(git, task.base, tree).encode()).status

        fix, tests = human_patches(git, task)
        assert "ab_test.py" in fix and "real_test.py" in tests
        assert status({"calc.py": uses.format(1)}) == "unresolved"
        assert status({"ab_test.py": "part = 2\n"}) == "resolved"
        assert status({"calc.py": "from t_test import value\n", "t_test.py": "value = 2\n"}) == "resolved"
        assert (
            status({"calc.py": "import real_test\n", "real_test.py": "def test_it(): pass\n"}) == "unresolved"
        )


def test_an_unsteady_test_does_not_decide_a_task_just_because_its_file_did_not_load(tmp_path, quick_sandbox):
    history = History(tmp_path)
    history.commit("Start", {"a.py": "", "tests/test_old.py": "def test_old(): pass\n"})
    racy = "import pytest\nfrom a import value\n@pytest.mark.parametrize('n', [1, 2])\n"
    racy += "def test_racy(n): assert n < 3\ndef test_it(): assert value\n"
    history.commit(REQUEST, {"a.py": "value = 1\n", "tests/test_a.py": racy})
    with open_repository(tmp_path) as repository:
        found = survey(repository, repository.settings(), lambda change: None)
        record = validation.TrackRecord()
        record.add([], [SuiteRun({"tests/test_a.py::test_racy[1]": "failed"}, seconds=1)], ())
        environments = Environments(repository, quick_sandbox)
        task = validation.validate(environments, found.waiting[0], found.projects[0], record)
    assert task.fail_to_pass == ("tests/test_a.py::test_it",)
    assert task.flaky == ("tests/test_a.py::test_racy[1]", "tests/test_a.py::test_racy[2]")


@pytest.mark.parametrize(
    ("added", "fixed"), [("def test_new(): assert value\n", "test_new"), ("", "test_old")]
)
def test_an_old_test_whose_file_did_not_load_is_fail_to_pass_only_if_no_other_is(
    tmp_path, quick_sandbox, added, fixed
):
    history, old = History(tmp_path), "def test_old(): pass\n"
    history.commit("Start", {"a.py": "", "tests/test_a.py": old})
    history.commit(REQUEST, {"a.py": "value = 1\n", "tests/test_a.py": f"from a import value\n{old}{added}"})
    history.discover(quick_sandbox, "--threshold", "0")
    with open_repository(tmp_path) as repository:
        (task,) = repository.tasks().values()
    assert task.fail_to_pass == (f"tests/test_a.py::{fixed}",)
    assert task.pass_to_pass == (("tests/test_a.py::test_old",) if added else ())
