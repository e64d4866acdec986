"""What works on a Mac with no Docker: a season of house bots, an audit of the installed CLI, and a report.

On Linux the machine is made to look like one, and the commands run inside an outer bubblewrap.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from arena.harnesses.registry import get_cli
from arena.scratch import scratch_folder
from tests.support.agents import agent_environment, made_up_home, write
from tests.support.cli import COMMAND
from tests.support.needs import program
from tests.support.planted import plant_harness
from tests.support.processes import files_left_in

TMPDIR_LENGTH = len("/private/var/folders/zz/zyxvpxvq6csfxvn_n0000000000000/T")


@pytest.fixture
def league(tmp_path):
    """Its TMPDIR is as long as a Mac's. That, its home and its project are all reached through links."""
    (real := tmp_path / "real").mkdir()
    (root := tmp_path / "link").symlink_to(real)
    env = agent_environment(root / "home") | {"DOCKER_HOST": f"unix://{root}/no.sock"}
    (root / "programs/tee").symlink_to(program("tee"))
    (root / "project").mkdir()
    plant_harness(get_cli("claude-code"), made_up_home(root / "home"))
    (root / "programs/bwrap").unlink(missing_ok=True)
    outer = []
    if sys.platform == "linux":
        outer = [program("bwrap"), "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--unshare-all"]
        outer += ["--uid", "1000", "--bind", "/tmp", "/tmp", "--bind", real, real, "--die-with-parent"]
    with scratch_folder(Path("/tmp")) as short:
        (temporary := Path(f"{short}/".ljust(TMPDIR_LENGTH, "T"))).mkdir()
        (root / "var").symlink_to(temporary)
        options = {"cwd": root / "project", "env": env | {"TMPDIR": str(root / "var")}}

        def run(*arguments):
            done = subprocess.run([*outer, *COMMAND, *arguments, "--json"], stdout=subprocess.PIPE, **options)
            assert done.returncode == 0, done.stdout
            assert files_left_in(temporary) == []
            return json.loads(done.stdout)["data"]

        yield run


def test_house_bots_play_a_season(league):
    assert league("season", "--pairs", "1")["matches"]["played"] == 10
    assert league("verify")["mismatches"] == []


@pytest.mark.skipif(
    sys.platform != "linux" and not os.environ.get("CI"),
    reason="Nothing here would keep the CLI from this machine's keychain and network.",
)
def test_the_installed_cli_is_audited(league):
    states = {part["part"]: part["state"] for part in league("audit", "--sandbox", "none")["parts"]}
    wanted = {"skill:alpha": "loaded", "mcp:my-notes": "loaded", "mcp:broken": "not_loaded"}
    assert {part: states[part] for part in wanted} == wanted


def test_results_from_elsewhere_are_reported(league, tmp_path):
    rows = [f"{arm},task-{n},{int(arm == 'new')}" for arm in ("old", "new") for n in range(12)]
    results = write(tmp_path / "real/results.csv", "\n".join(["arm,task,score", *rows]))
    data = league("report", "--results", str(results), "--baseline", "old")
    assert [effect["verdict"] for effect in data["effects"]] == ["helps"]
    assert (tmp_path / "real/project" / data["report"]).is_file()
