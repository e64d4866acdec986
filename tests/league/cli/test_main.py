import subprocess
import sys

import pytest

from league.cli.main import JOBS, run
from tests.support.cli import environment, league, league_json

HEAVY = {"numpy", "scipy", "pydantic", "docker", "github", "pyspiel", "jinja2", "aiohttp"}


@pytest.mark.parametrize("arguments", [["--help"], ["games"], ["bots"]])
def test_light_commands_import_nothing_heavy(arguments):
    code = (
        f"import sys; from league.cli.main import run; run({arguments}); print(*sys.modules, file=sys.stderr)"
    )
    done = subprocess.run([sys.executable, "-c", code], env=environment(), capture_output=True, text=True)
    assert "typer" in done.stderr.split()
    # Typer reads a command's options with pydantic.
    assert HEAVY.intersection(done.stderr.split()) <= (set() if arguments == ["--help"] else {"pydantic"})


def test_an_audit_and_its_page_load_no_statistics():
    code = "import sys, league.cli.audit, league.board.audit; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], env=environment(), text=True).split()
    assert "jinja2" in loaded and "numpy" not in loaded


@pytest.mark.parametrize("name", [name for commands in JOBS.values() for name in commands])
def test_every_command_has_help(name, capsys):
    assert run([name, "--help"]) == 0
    assert "Usage" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "cause", "fix"),
    [
        (["plya"], "plya", "league --help"),
        (["play", "--games", "0"], "--games", "league play --help"),
        (["play", "--game", "lightcycle"], "lightcycle", "Did you mean lightcycles"),
        (["play", "--player-bot", "missing.py"], "missing.py", "new-bot"),
        (["play", "--out", "main.py"], "main.py", ".html"),
        (["season", "--shard", "0/2"], "0/2", "from 1"),
        (["verify"], "no corpus", "--store"),
    ],
)
def test_bad_usage_names_its_cause_and_fix(folder, arguments, cause, fix):
    error = league_json(*arguments, exit_code=2)["error"]
    assert (error["code"], error["exit_code"]) == ("bad_input", 2)
    assert cause in error["message"]
    assert fix in error["fix"]


def test_version_and_completion():
    assert league("--version").stdout.startswith("league 0.")
    for line, word, offered in (("league sea", 1, "season"), ("league play --oppo", 2, "--opponent-bot")):
        asking = environment(_LEAGUE_COMPLETE="complete_bash", COMP_WORDS=line, COMP_CWORD=str(word))
        assert offered in league(env=asking).stdout.split()
