import json
import os

import pytest
import yaml

from league.gate.inputs import GatedPull, GateInputs
from referee.errors import LeagueError
from tests.support.github.expressions import expand
from tests.support.needs import ROOT

ACTION = yaml.safe_load((ROOT / ".github/actions/compare/action.yml").read_text())
(STEP,) = (step for step in ACTION["runs"]["steps"] if step.get("id") == "gate")


def given(monkeypatch, head_repository=1, **inputs):
    inputs = {name: about.get("default") for name, about in ACTION["inputs"].items()} | inputs
    event = {"repository": {"id": 1}, "pull_request": {"head": {"repo": {"id": head_repository}}}}
    context = {"inputs": inputs | {"harness": "codex", "github-token": "t"}, "github": {"event": event}}
    for name, value in expand(STEP["env"], context).items():
        monkeypatch.setenv(name, value)
    return GateInputs.take()


def test_the_key_reaches_neither_a_fork_nor_a_child_process(monkeypatch):
    assert given(monkeypatch, **{"api-key": "made-up\n"}).api_key.get_secret_value() == "made-up"
    assert "GATE_API_KEY" not in os.environ and "GATE_GITHUB_TOKEN" not in os.environ
    assert given(monkeypatch, head_repository=2, **{"api-key": "made-up"}).api_key is None


def test_each_reason_to_fail_goes_to_its_command(monkeypatch):
    inputs = given(monkeypatch, **{"fail-on": "Hurts, growth:1,000\ncut\n"})
    assert (inputs.failing_verdicts, inputs.audit_limits) == (["hurts"], ["growth:1,000", "cut"])


def test_variables_are_read_as_a_dotenv_file_is(monkeypatch):
    text = '# Our proxy\r\nURL="http://a/#b"  # checked\r\n\r\nexport WORDS = two words\nJSON={"a": "$B"}\n'
    assert given(monkeypatch, env=text).env == {
        "URL": "http://a/#b",
        "WORDS": "two words",
        "JSON": '{"a": "$B"}',
    }


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("budget", ""),
        ("budget", "inf"),
        ("repeats", "0"),
        ("fail-on", "hurt"),
        ("env", "A=1\nB"),
        ("env", 'A="1'),
        ("machines", "21"),
    ],
)
def test_a_bad_input_is_named(monkeypatch, name, value):
    with pytest.raises(LeagueError, match=name):
        given(monkeypatch, **{name: value})


def test_only_a_pull_request_starts_it_and_a_deleted_fork_is_a_fork(monkeypatch, tmp_path):
    pull = {"number": 1, "head": {"repo": None, "ref": "edit", "sha": "abc"}}
    (tmp_path / "event").write_text(json.dumps({"repository": {"id": 1}, "pull_request": pull}))
    monkeypatch.setenv("GITHUB_EVENT_PATH", str(tmp_path / "event"))
    monkeypatch.setenv("GITHUB_EVENT_NAME", "pull_request")
    assert GatedPull.of_this_run().is_from_fork
    monkeypatch.setenv("GITHUB_EVENT_NAME", "pull_request_target")
    with pytest.raises(LeagueError, match="does not run on pull_request_target"):
        GatedPull.of_this_run()
