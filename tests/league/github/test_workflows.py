"""What the workflow files must hold to, and the rehearsal that runs them."""

import re
import subprocess
import sys
from dataclasses import replace

import pytest

from league.github import approval, record
from league.records.settings import WorkflowSettings
from tests.rehearsal import rehearse
from tests.support.cli import environment
from tests.support.entries import make_entry
from tests.support.github.copy import league_files
from tests.support.github.runner import Runner
from tests.support.github.scene import JOBS, WORKFLOWS, Scene
from tests.support.needs import ROOT

OURS = {
    name: WORKFLOWS[name] for name in ("check", "label", "match", "record", "publish", "hourly", "weekly")
}
EVERY_JOB = [pytest.param(job, id=name) for each in OURS.values() for name, job in each["jobs"].items()]
LOADS_A_SANDBOX = (
    "import sys, scripts.{}; sys.exit(any(name.startswith('arena.sandbox') for name in sys.modules))"
)


def started_by(name):
    return WORKFLOWS[name]["on"].get("workflow_run", {}).get("workflows", [])


def scripts_of(job):
    return [
        found[1]
        for step in job["steps"]
        if (found := re.match(r"python -m scripts\.(\w+)$", step.get("run", "")))
    ]


def test_the_rehearsal_takes_a_bot_from_submit_to_the_board(tmp_path, quick_sandbox):
    site = rehearse(tmp_path, quick_sandbox.name)
    assert "flood-fill" in (site / "index.html").read_text()
    assert "_example" not in (site / "board.json").read_text()


def test_check_tells_the_submitter_every_fault_before_a_maintainer_looks(hub, tmp_path, quick_sandbox):
    scene, said = Scene(hub, tmp_path, league_files()), []
    good = make_entry()
    bot = type(good.bot)(b"print('sideways')\n")
    entry = replace(good, bot=bot, submission=good.submission.model_copy(update={"bot_sha256": bot.hash}))
    scene.propose("ada", {f"submissions/{path}": file for path, file in entry.files.items()} | {"notes": b""})
    (run,) = Runner(hub, tmp_path, said.append, {"LEAGUE_SANDBOX": quick_sandbox.name}).drain()
    summary = (tmp_path / "machine/temp/summary").read_text()
    assert (run.conclusion, hub.requests) == ("failure", [])
    assert "notes: It is outside" in summary, said
    assert "It forfeits (invalid_move)" in summary


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("line", "words"),
    [
        (b"      - run: uv pip sync --require-hashes requirements.txt\n", "No module named"),
        (b"        env:\n          GITHUB_TOKEN: ${{ github.token }}\n", "GITHUB_TOKEN is not set"),
        (b"      contents: write # merge, and push tickets\n", "Let workflows push"),
    ],
)
def test_the_rehearsal_fails_without_a_line_that_a_job_needs(hub, tmp_path, line, words):
    files, said = league_files(), []
    files[".github/workflows/match.yml"] = files[".github/workflows/match.yml"].replace(line, b"")
    del files[".github/workflows/record.yml"]
    (run,) = Runner(hub, tmp_path, said.append).dispatch(Scene(hub, tmp_path, files).repository, "match.yml")
    assert run.conclusion == "failure"
    assert words in "\n".join(said)


@pytest.mark.parametrize("job", EVERY_JOB)
def test_a_job_either_can_write_or_runs_bots(job):
    trusted = "write" in job["permissions"].values()
    for script in scripts_of(job):
        probe = subprocess.run(
            [sys.executable, "-c", LOADS_A_SANDBOX.format(script)], env=environment(), check=False
        )
        assert probe.returncode == (not trusted)
    assert trusted or (job["permissions"] == {} and "token" not in str(job))
    checkouts = [step["with"] for step in job["steps"] if "checkout" in step.get("uses", "")]
    assert not trusted or [inputs["ref"] for inputs in checkouts] == ["${{ github.ref }}"]


@pytest.mark.parametrize("job", EVERY_JOB)
def test_a_step_is_a_pinned_action_or_one_line_with_no_cache_and_a_secret_only_in_its_environment(job):
    assert ("secrets." in str(job)) == (job.get("environment") == "paid-runs" and job["permissions"] == {})
    for step in job["steps"]:
        if "run" in step:
            assert re.fullmatch(r"true|uv pip sync --require-hashes \S+|python -m scripts\.\w+", step["run"])
        else:
            assert re.fullmatch(r"[\w-]+/(?!cache)[\w-]+@[0-9a-f]{40}", step["uses"])
            assert "setup-uv" not in step["uses"] or step["with"]["enable-cache"] is False


def test_no_pull_request_starts_a_job_that_can_write_and_no_other_finding_is_ignored():
    for workflow in OURS.values():
        assert "pull_request_target" not in workflow["on"]
        assert "pull_request" not in workflow["on"] or not any(
            j["permissions"] for j in workflow["jobs"].values()
        )
    text = "".join(path.read_text() for path in ROOT.glob(".github/workflows/*"))
    assert set(re.findall(r"zizmor: ignore\[(.*?)\]", text)) == {"dangerous-triggers"}


def test_sixty_idle_days_switch_off_nothing_but_the_clocks():
    for workflow in WORKFLOWS.values():
        assert "schedule" not in workflow["on"] or list(workflow["on"]) == ["schedule"]
    assert "hourly" in started_by("match") and started_by("mine") == started_by("thorough") == ["weekly"]


def test_the_weekly_shards_leave_no_long_form_out():
    shards = WORKFLOWS["thorough"]["jobs"]["tests"]["strategy"]["matrix"]["shard"]
    assert shards == [f"{number + 1}/{len(shards)}" for number in range(len(shards))]


def test_no_chain_of_workflows_is_longer_than_github_follows():
    def depth(name):
        return max((1 + depth(earlier) for earlier in started_by(name)), default=0)

    assert max(map(depth, WORKFLOWS)) == 3


def test_the_code_and_the_workflows_use_the_same_names():
    assert OURS["label"]["jobs"][approval.JOB]["if"] == f"github.event.label.name == '{approval.LABEL}'"
    assert JOBS["play"]["steps"][-1]["with"]["name"].startswith(record.ARTIFACT_PREFIX)
    assert (
        JOBS["play"]["timeout-minutes"]
        > WorkflowSettings.model_json_schema()["properties"]["minutes"]["maximum"]
    )


def test_a_step_run_by_a_person_touches_nothing(folder):
    variables = environment(GITHUB_ACTIONS="")
    done = subprocess.run(
        [sys.executable, "-m", "scripts.record"], env=variables, capture_output=True, check=False
    )
    assert (done.returncode, b"nox -s rehearsal" in done.stdout) == (2, True)
