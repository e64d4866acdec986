"""Several projects in one repository, `init`'s run of the tests, and how far `discover` goes."""

import pytest

from league.records.task_settings import TaskSettings
from league.repos.hints import likely_fix
from league.repos.mining.discovery import survey
from league.repos.projects import describe, find_projects, projects_of
from league.repos.repository import open_repository
from tests.support.cli import league, league_json
from tests.support.history import REQUEST, SHELL_SETTINGS, History, word_list
from tests.support.projects import SAMPLES, inside


@pytest.fixture
def mixed(tmp_path):
    """Its one change is to both the Python and the Go project."""
    history = History(tmp_path)
    places = {"python": "pytest", "go": "go", "web": "pnpm workspace", "rust": "cargo", "examples/a": "maven"}
    history.commit(
        "Start", {p: t for at, name in places.items() for p, t in inside(at, SAMPLES[name].files).items()}
    )
    change = {
        "python/calc.py": "fixed = 1",
        "go/calc.go": "package calc",
        **inside("go", SAMPLES["go"].hidden),
    }
    history.commit(REQUEST, change)
    return history


@pytest.mark.parametrize(
    ("named", "projects", "tried"),
    [
        ("", "cargo in rust/, go in go/, node in web/, python in python/", "go in go/, python in python/"),
        ("python", "python in python/", "python in python/"),
        ("python/tests", "python in python/", "python in python/"),
        ("rust", "cargo in rust/", ""),
    ],
)
def test_every_project_is_found_and_a_named_folder_chooses_among_them(mixed, named, projects, tried):
    with open_repository(mixed.root / named) as repository:
        found = survey(repository, TaskSettings(threshold=0), lambda change: None)
    assert ", ".join(sorted(map(describe, found.projects))) == projects
    assert (
        ", ".join(describe(p) for c in found.waiting for p in projects_of(c.change, found.projects)) == tried
    )


@pytest.mark.parametrize("folder", ["go", "./go/", "go\\"])
def test_the_folder_setting_chooses_one(mixed, folder):
    with open_repository(mixed.root) as repository:
        assert [*map(describe, find_projects(repository, TaskSettings(folder=folder).build()))] == [
            "go in go/"
        ]


def test_init_runs_the_tests_and_names_the_likely_fix(tmp_path, quick_sandbox):
    history = word_list(tmp_path)
    where = ["init", "--repo", tmp_path, "--sandbox", quick_sandbox.name]
    history.commit("Break one", {"word0.sh": "echo wrong"})
    (tests,) = league_json(*where)["tests"]
    assert (tests["passed"], tests["failed"], tests["skipped"]) == (1, 1, 0)
    history.configure('[tasks]\nprofile = "custom"\ntest = "no-such-runner"')
    assert 'tools = ["no-such-runner"]' in league(*where).stdout


@pytest.mark.parametrize(
    ("output", "fix"),
    [
        ('connection to server at "localhost", port 5432 failed', 'services = ["postgres"]'),
        ("ModuleNotFoundError: No module named 'pytz'", 'requirements = ["pytz"]'),
        ("Requested setting USE_TZ, but settings are not configured", "{ DJANGO_SETTINGS_MODULE"),
        ("Cannot find module '../dist/index.js'", "before_tests"),
    ],
)
def test_a_failure_has_its_likely_fix(output, fix):
    assert fix in likely_fix(output)


def test_discover_stops_at_a_repeated_failure_of_set_up(tmp_path, quick_sandbox):
    history = word_list(tmp_path, fixes=5)
    history.configure('[tasks]\nprofile = "custom"\ntest = "echo port 6379 refused after $$ ms"')
    reply = history.discover(quick_sandbox, "--jobs", "1", exit_code=1)
    assert (reply["data"]["validated"], len(reply["data"]["candidates"])) == (3, 2)
    assert 'services = ["redis"]' in reply["error"]["fix"]


def test_failures_of_old_commits_do_not_end_the_search_of_a_project_that_works(tmp_path, quick_sandbox):
    history = word_list(tmp_path, fixes=4)
    history.commit("Keep notes", {"notes": ""})
    cases = (tmp_path / "tests/cases").read_text() + "last word0.sh again\n"
    last = history.commit(
        "Make `word0.sh` say again as well", {"word0.sh": "echo right0 again", "tests/cases": cases}
    )
    history.configure('[tasks]\nprofile = "custom"\ntest = "test -e notes && sh check.sh"')
    # The last commit has the poorest message, so the four old ones are tried first.
    found = history.discover(quick_sandbox, "--want", "1", "--jobs", "1", "--threshold", "0")
    assert [task["commit"] for task in found["tasks"]] == [last]
    assert found["validated"] == 5


def test_a_failure_of_the_network_is_no_error_once_enough_tasks_are_found(tmp_path, quick_sandbox):
    history = word_list(tmp_path)
    change = {"word0.sh": "echo right1", "tests/cases": "case0 word0.sh right1\n", "needs": ""}
    history.commit("Make `word0.sh` print right1 instead of the wrong word", change)
    setup = "if test -e needs; then echo dns error; exit 1; fi"
    history.configure(f'[tasks]\n{SHELL_SETTINGS}files = ["needs"]\nsetup = "{setup}"')
    found = history.discover(quick_sandbox, "--want", "1", "--jobs", "1")
    assert ([task["commit"] for task in found["tasks"]], len(found["candidates"])) == (history.fixes, 1)


def test_want_goes_back_past_the_limit_and_stops_when_it_has_enough(tmp_path, quick_sandbox):
    history = word_list(tmp_path, fixes=5)
    history.configure(f"[tasks]\n{SHELL_SETTINGS}limit = 2")
    found = history.discover(quick_sandbox, "--want", "3", "--jobs", "1")
    assert ([task["commit"] for task in found["tasks"]], found["validated"]) == (history.fixes[:1:-1], 3)


def test_a_dry_run_does_not_wait_for_another_discover(tmp_path):
    word_list(tmp_path)
    with open_repository(tmp_path) as repository, repository.alone("discover"):
        assert len(league_json("discover", "--dry-run", "--repo", tmp_path, timeout=120)["candidates"]) == 1


def test_services_are_refused_without_a_sandbox(tmp_path, real_sandbox):
    history = word_list(tmp_path)
    history.configure(f'[tasks]\n{SHELL_SETTINGS}services = ["redis"]')
    assert "own Postgres or Redis" in history.discover(real_sandbox("none"), exit_code=5)["error"]["message"]
