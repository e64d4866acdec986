import random
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest

from arena import disk
from league.records.task_history import MIGRATIONS, TaskHistory
from league.repos.mining.discovery import survey, validate_waiting
from league.repos.repository import open_repository
from referee.errors import LeagueError
from tests.support.broken_sandboxes import Down
from tests.support.cli import COMMAND, environment, league, league_json
from tests.support.history import SHELL_SETTINGS, History, calculator, word_list
from tests.support.needs import program
from tests.support.processes import eventually, marked


def files_outside_league(root):
    return {
        path: path.read_bytes() for path in root.rglob("*") if path.is_file() and ".league" not in path.parts
    }


def test_the_checkout_is_untouched_and_a_second_run_validates_nothing(tmp_path, quick_sandbox):
    history = word_list(tmp_path, fixes=2)
    history.write({"word0.sh": "work in hand"})
    before = files_outside_league(tmp_path)
    assert league_json("init", "--repo", tmp_path / "tests")["profile"] == "custom"
    first = history.discover(quick_sandbox)
    assert files_outside_league(tmp_path) == before
    assert history.git("status", "--porcelain") == "M word0.sh"
    assert [task["commit"] for task in first["tasks"]] == history.fixes[::-1]
    assert history.discover(quick_sandbox) == first | {"validated": 0}
    listed = league_json("tasks", "list", "--repo", tmp_path)
    assert (len(listed["tasks"]), listed["rejected"]) == (2, first["rejected"])
    assert (
        "+echo right1"
        in league("tasks", "show", first["tasks"][0]["id"], "--patch", "--repo", tmp_path).stdout
    )


def test_with_every_change_below_the_threshold_it_says_how_to_get_a_task(tmp_path, quick_sandbox):
    history = word_list(tmp_path)
    said = league(
        "discover", "--repo", tmp_path, "--sandbox", quick_sandbox.name, "--threshold", "100"
    ).stdout
    assert "1 change seemed unfair" in said and "--threshold 0" in " ".join(said.split())
    assert len(history.discover(quick_sandbox, "--threshold", "0")["tasks"]) == 1


def test_one_bad_commit_does_not_end_discovery_and_new_settings_try_again(tmp_path, quick_sandbox):
    history = word_list(tmp_path)
    request, runner = "Make `word0.sh` say another word after its first", (tmp_path / "check.sh").read_text()
    history.commit(request, {"word0.sh": "echo right0 again", "tests/notes": "1"})
    history.commit(request, {"word0.sh": "echo right0 too", "tests/notes": "2", "check.sh": "echo no runner"})
    history.commit(request, {"word0.sh": "echo right0 more", "tests/notes": "3", "check.sh": runner})
    history.git(
        "update-index",
        "--add",
        "--cacheinfo",
        f"100644,{history.git('rev-parse', 'HEAD:word0.sh')},tests/{'x' * 300}",
    )
    history.git("commit", "--amend", "--no-edit")
    found = history.discover(quick_sandbox)
    assert [task["commit"] for task in found["tasks"]] == history.fixes
    assert [r["reason"] for r in found["rejected"]] == [
        "unreadable",
        "tests_failed",
        "no_fail_to_pass",
        "root_commit",
    ]
    assert "no runner" in found["rejected"][1]["detail"]
    history.configure(f"[tasks]\n{SHELL_SETTINGS}timeout_seconds = 100")
    assert [history.discover(quick_sandbox, *more)["validated"] for more in ([], [], ["--retry"])] == [
        4,
        0,
        3,
    ]


@pytest.mark.parametrize("trouble", ["sandbox", "disk"])
def test_our_own_failure_rejects_nothing(tmp_path, quick_sandbox, monkeypatch, trouble):
    history = word_list(tmp_path)
    monkeypatch.setattr(disk, "LEAST_FREE_BYTES", 2**62 * (trouble == "disk"))
    with open_repository(tmp_path) as repository, pytest.raises(LeagueError, match=r"is down|is full"):
        found = survey(repository, repository.settings(), lambda change: None)
        validate_waiting(repository, found, Down() if trouble == "sandbox" else quick_sandbox, 1)
    assert len(history.discover(quick_sandbox)["tasks"]) == 1


@pytest.mark.parametrize("kills", [3, pytest.param(50, marks=pytest.mark.thorough)])
def test_killed_runs_and_two_at_once_lose_and_double_nothing(tmp_path, quick_sandbox, kills):
    history, chance = word_list(tmp_path, fixes=kills + 2), random.Random(1)
    history.configure(f"[tasks]\n{SHELL_SETTINGS.replace('check.sh', f'check.sh {tmp_path}')}")
    command = [*COMMAND, "discover", "--repo", tmp_path, "--sandbox", quick_sandbox.name, "--jobs", "1"]
    for _ in range(kills):
        with subprocess.Popen(
            command, env=environment(), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        ) as run:
            run.stderr.readline()
            time.sleep(chance.uniform(0, 0.4))
            run.kill()
    both = [subprocess.Popen(command, env=environment(), stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [run.wait() for run in both] == [0, 0]
    found = history.discover(quick_sandbox)
    assert [task["commit"] for task in found["tasks"]] == history.fixes[::-1]
    assert (found["validated"], len(found["rejected"])) == (0, 1)
    assert not list((tmp_path / ".league/tasks/scratch").iterdir())
    eventually(lambda: not marked(str(tmp_path)))


def shallow(folder):
    History(folder).git("pull", "--depth=1", calculator(folder.with_name("whole")).root.as_uri())


def misconfigured(folder):
    calculator(folder).configure("[tasks]\ntreshold = 3")


@pytest.mark.parametrize(
    ("make", "message", "fix"),
    [
        (lambda folder: folder.mkdir(), "is not a git repository", "--repo"),
        (lambda folder: None, "is not a git repository", "--repo"),
        (History, "has no commits", "branch"),
        (shallow, "shallow clone", "--unshallow"),
        (lambda folder: History(folder).commit("Start", {"a.py": "x"}), "has no tests", "test_paths"),
        (lambda folder: History(folder).commit("Start", {"tests/a.rb": "x"}), "is unknown", "custom"),
        (misconfigured, "treshold", "Correct"),
        (lambda folder: calculator(folder).configure('[tasks]\nprofile = "pyton"'), "pyton", "python"),
    ],
)
def test_bad_input_gets_its_message_and_fix(tmp_path, make, message, fix):
    make(tmp_path / "repo")
    error = league_json("discover", "--repo", tmp_path / "repo", exit_code=2)["error"]
    assert message in error["message"] and fix in error["fix"]


def test_with_no_sandbox_nothing_runs(tmp_path):
    calculator(tmp_path / "repo")
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/git").symlink_to(program("git"))
    options = {"env": environment(PATH=str(tmp_path / "bin"))}
    error = league_json(
        "discover", "--repo", tmp_path / "repo", "--sandbox", "bubblewrap", exit_code=5, **options
    )["error"]
    assert "no sandbox" in error["message"]


def test_a_migration_that_fails_changes_nothing_and_a_newer_format_is_refused(tmp_path):
    path = tmp_path / "history.sqlite"
    with closing(TaskHistory(path)) as database:
        frozen = database.freeze(["task-0000000000"])
    with pytest.raises(LeagueError):
        TaskHistory(path, [*MIGRATIONS, ["DROP TABLE task_sets", "not sql"]])
    with closing(TaskHistory(path, [*MIGRATIONS, ["CREATE TABLE more (x)"]])) as database:
        assert list(database.task_sets()) == [frozen]
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (len(MIGRATIONS) + 1,)
    with pytest.raises(LeagueError, match="has format"):
        TaskHistory(path)
