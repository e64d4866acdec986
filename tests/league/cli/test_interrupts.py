import signal
import subprocess
import sys

import pytest

from tests.support.cli import environment

PROGRAM = """
import signal, time, typing, weakref
import pydantic
from league.cli import games, main, reply

def ctrl_c(*anything):
    signal.raise_signal(signal.SIGINT)

class Member:
    __set_name__ = ctrl_c

class Choice:
    def __repr__(self):
        return ctrl_c() or "choice"

def command():
    # A command at work has already imported all that printing an error needs.
    reply.Reply(error=reply.as_league_error(OSError())).deliver(False)
    {work}
    return reply.Reply()

games.command = command
main.main()
"""
LIBRARY = """
from __main__ import Member

class Model:
    member = Member()
"""
PLACES = {
    "a finalizer": "weakref.finalize(set(), ctrl_c); time.sleep(30)",
    "generated code": "exec('ctrl_c()')",
    "an import": "import library",
    "a model's schema": "pydantic.create_model('Model', field=(typing.Literal[Choice()], ...))",
}


def run(folder, work, **options):
    (folder / "library.py").write_text(LIBRARY)
    (folder / "program.py").write_text(PROGRAM.format(work=work))
    command = [sys.executable, "-m", "program", "games"]
    return subprocess.run(
        command, cwd=folder, env=environment(), capture_output=True, text=True, check=False, **options
    )


@pytest.mark.parametrize("place", PLACES)
def test_a_ctrl_c_stops_the_command_with_130_wherever_it_lands(tmp_path, place):
    done = run(tmp_path, f"{PLACES[place]}; print('It went on.')")
    assert not done.stdout
    assert done.returncode == 130 and "Interrupted." in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
@pytest.mark.parametrize(("at_start", "exit_code"), [(signal.SIG_DFL, 130), (signal.SIG_IGN, 0)])
def test_a_signal_stops_the_command_unless_it_was_ignored(tmp_path, name, at_start, exit_code):
    work = f"signal.raise_signal(signal.{name})"
    done = run(tmp_path, work, preexec_fn=lambda: signal.signal(signal.Signals[name], at_start))
    assert done.returncode == exit_code
