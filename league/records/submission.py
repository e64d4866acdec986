"""An entry as it stands in `submissions/<login>/<entry>/`."""

import re
from abc import ABC, abstractmethod
from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Literal, NamedTuple, Protocol

from pydantic import Field

from arena.config.fingerprint import Fingerprint
from arena.strict import StrictModel
from league.records.models import HOUSE, GameName, Sha256
from referee.bots import Bot

SUBMISSIONS = "submissions"
RECORD_FILE = "submission.json"
BOT_FILE = "main.py"
EXAMPLE = "_example"
"""The worked example's folder. No GitHub login starts with an underscore."""
LOGIN = "[A-Za-z0-9][A-Za-z0-9_-]{0,38}"
ENTRY = "[a-z0-9][a-z0-9_-]{0,39}"

# Git on Windows cannot check out a repository that has a folder with one of these names.
_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


class Submission(StrictModel):
    """An entry's submission.json."""

    format: Literal[1]
    identity: Annotated[
        str,
        Field(pattern=f"^({LOGIN}|{EXAMPLE})$", description="your GitHub login"),
    ]
    entry: Annotated[
        str,
        Field(pattern=f"^{ENTRY}$", description="up to 40 lower-case letters, digits, - and _"),
    ]
    game: Annotated[GameName, Field(description="a name from `league games`, such as lightcycles")]
    bot_sha256: Annotated[Sha256, Field(description="the SHA-256 of main.py, in 64 lower-case hex digits")]
    bare: Annotated[bool, Field(description="true if the bot was built with no harness")] = False
    fingerprint: Fingerprint


class Signed(Protocol):
    """What submission.json and harness.json both say."""

    @property
    def identity(self) -> str: ...
    @property
    def entry(self) -> str: ...


@dataclass(frozen=True)
class Submitted(ABC):
    """A folder of `submissions/`, which holds a bot or a harness."""

    submission: Signed
    _: KW_ONLY
    owner_id: int | None = None
    pull_request: str | None = None
    """This and `owner_id` come from GitHub, and never from the entry's own files."""

    @property
    def owner(self) -> str:
        """The login in lower case, which names the folder. GitHub ignores a login's case."""
        return self.submission.identity.lower()

    @property
    def name(self) -> str:
        return f"{self.owner}/{self.submission.entry}"

    @property
    @abstractmethod
    def files(self) -> dict[str, bytes]:
        """By path below `submissions/`."""


@dataclass(frozen=True)
class Entry(Submitted):
    """A submitted bot with its submission.json."""

    submission: Submission
    bot: Bot

    @property
    def files(self) -> dict[str, bytes]:
        record = self.submission.model_dump_json(indent=2) + "\n"
        return {f"{self.name}/{RECORD_FILE}": record.encode(), f"{self.name}/{BOT_FILE}": self.bot.source}


class Fault(NamedTuple):
    """Something wrong with a submission: where it is, what it is, and how to fix it."""

    path: str
    message: str
    fix: str

    def __str__(self) -> str:
        return f"{self.path}: {self.message} {self.fix}"


def is_reserved(login: str) -> bool:
    return login.lower() == HOUSE or is_device(login)


def is_device(folder: str) -> bool:
    return bool(_DEVICES.fullmatch(folder))
