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


INTERRUPTED = """
import signal, time, weakref
from league.cli import games, main, reply

def command() -> None:
    # A command at work has already imported all that printing an error needs.
    reply.Reply(error=reply.as_league_error(OSError())).deliver(False)
    {interrupt}
    time.sleep(30)

games.command = command
main.main()
"""


@pytest.mark.parametrize(
    "interrupt",
    [
        pytest.param("weakref.finalize(set(), signal.raise_signal, signal.SIGINT)", id="in a finalizer"),
        pytest.param("exec('signal.raise_signal(signal.SIGINT)')", id="in generated code"),
        pytest.param("exec('signal.raise_signal(signal.SIGTERM)')", id="as a kill"),
    ],
)
def test_a_ctrl_c_ends_the_command_with_130_wherever_it_lands(tmp_path, interrupt):
    (tmp_path / "interrupted.py").write_text(INTERRUPTED.format(interrupt=interrupt))
    command = [sys.executable, "-m", "interrupted", "games"]
    done = subprocess.run(
        command, cwd=tmp_path, env=environment(), capture_output=True, text=True, check=False
    )
    assert done.returncode == 130 and "Interrupted." in done.stderr and "Traceback" not in done.stderr
