"""What the action is given: its inputs, and the pull request that started it."""

import os
from io import StringIO
from pathlib import Path
from typing import NamedTuple, Self

import orjson
from dotenv.parser import parse_stream
from pydantic import BaseModel, Field, Json, SecretStr, ValidationError, field_validator

from league.audit.changes import read_limit
from league.gate.bill import WaveOrder
from league.github import actions
from league.support.files import explain
from referee.errors import Exit, LeagueError

PREFIX = "GATE_"
VERDICTS = ("hurts", "costs-more")


class GateInputs(BaseModel):
    """The inputs in the action's action.yml."""

    harness: str
    github_token: SecretStr
    api_key: SecretStr | None = None
    budget: float = Field(ge=0, allow_inf_nan=False)
    model: str | None = None
    problems: str = ""
    repeats: int | None = Field(None, ge=1)
    fail_on: str = ""
    env: dict[str, str] = {}
    machines: int = Field(8, ge=1, le=20)
    wave: int | None = Field(None, ge=1)
    order: Json[WaveOrder] | None = None

    @field_validator("env", mode="before")
    @classmethod
    def _from_lines(cls, text: str) -> dict[str, str]:
        variables = {}
        for line in parse_stream(StringIO(text)):
            if line.key and line.key.isidentifier() and line.value is not None:
                variables[line.key] = line.value
            elif line.key or line.error:
                raise ValueError(f"write NAME=VALUE on each line, and see line {line.original.line}")
        return variables

    @classmethod
    def take(cls) -> Self:
        """They are removed from the environment, so that no process inherits the key or the token."""
        names = [name for name in os.environ if name.startswith(PREFIX)]
        given = {name.removeprefix(PREFIX).lower(): os.environ.pop(name).strip() for name in names}
        try:
            inputs = cls.model_validate({name: value for name, value in given.items() if value})
        except ValidationError as error:
            raise LeagueError(f"An input is not valid: {explain(error)}.", "See docs/gate.md.") from None
        for limit in inputs.audit_limits:
            try:
                read_limit(limit, has_baseline=True)
            except LeagueError as error:
                fix = f"Put spaces between {', '.join(VERDICTS)}, not-loaded, cut, tokens:N and growth:N."
                raise LeagueError(error.message.removeprefix("--"), fix) from None
        return inputs

    @property
    def failing_verdicts(self) -> list[str]:
        return [word for word in self._fail_on if word in VERDICTS]

    @property
    def audit_limits(self) -> list[str]:
        return [word for word in self._fail_on if word not in VERDICTS]

    @property
    def _fail_on(self) -> list[str]:
        return [word.rstrip(",") for word in self.fail_on.lower().split()]


class GatedPull(NamedTuple):
    """The pull request that the gate runs on."""

    number: int
    branch: str
    head: str
    is_from_fork: bool

    @classmethod
    def of_this_run(cls) -> Self:
        """Other events can give a stranger's files a key and a token that writes, so they are refused."""
        if (name := actions.variable("GITHUB_EVENT_NAME")) != "pull_request":
            message = f"The gate does not run on {name}."
            raise LeagueError(message, "Start its workflow with `on: pull_request`.", Exit.REFUSED)
        event = orjson.loads(Path(actions.variable("GITHUB_EVENT_PATH")).read_bytes())
        head = event["pull_request"]["head"]
        is_from_fork = not head["repo"] or head["repo"]["id"] != event["repository"]["id"]
        return cls(event["pull_request"]["number"], head["ref"], head["sha"], is_from_fork)
