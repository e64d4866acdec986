"""What a command returns, and how that or its error reaches the user."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from league.support import terminal
from referee.errors import Exit, LeagueError


@dataclass
class Reply:
    """A command's result, which can be printed as text or as JSON."""

    data: Any = None
    """Printed with --json. It may hold dataclasses, pydantic models, paths and numpy values."""
    show: Callable[[], None] = lambda: None
    """Called without --json."""
    error: LeagueError | None = None
    """For a command that has something to show and still fails, such as a check that found a fault."""

    def deliver(self, as_json: bool) -> int:
        """Print, and return the exit code."""
        if as_json:
            self._print_json()
        else:
            self.show()
            if self.error:
                terminal.note(f"Error: {self.error.message}", "bold red")
                terminal.note(f"Fix: {self.error.fix}", None)
        return self.error.exit_code if self.error else Exit.DONE

    def _print_json(self) -> None:
        import orjson

        error = self.error and {
            "code": self.error.exit_code.name.lower(),
            "exit_code": self.error.exit_code,
            "message": terminal.printable(self.error.message),
            "fix": terminal.printable(self.error.fix),
        }
        reply = {"success": error is None, "data": self.data, "error": error}
        with_numpy = orjson.OPT_SERIALIZE_NUMPY if "numpy" in sys.modules else 0  # the option would import it
        options = with_numpy | orjson.OPT_APPEND_NEWLINE
        with terminal.writing_to(sys.stdout):
            sys.stdout.buffer.write(orjson.dumps(reply, default=_plain, option=options))


class EarlyReply(Exception):
    """Ends a command that has no more to do, as after the plan of a dry run."""

    def __init__(self, reply: Reply) -> None:
        self.reply = reply


def _plain(value: Any) -> Any:
    if isinstance(value, PurePath):
        return str(value)
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        return value._asdict()
    return value.model_dump(mode="json")


def as_league_error(error: LeagueError | OSError | KeyboardInterrupt) -> LeagueError:
    """Put what the system raises in a user's terms."""
    from league.support.files import in_users_terms

    if isinstance(error, KeyboardInterrupt):
        return LeagueError("Interrupted.", "Run it again: finished work was kept.", Exit.INTERRUPTED)
    return in_users_terms(error)
