"""Harnesses that the league examines itself: an entry's harness.json, and what the corpus keeps of one."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Literal

from pydantic import AfterValidator, AwareDatetime, Field

from arena.harnesses.registry import CLIS
from arena.parts.state import Cause
from league.records.corpus import ATTEMPTS
from league.records.models import Id, Record, make_id, now
from league.records.store import Store
from league.records.submission import ENTRY, LOGIN, Submitted
from league.records.task_settings import RepositoryName
from league.records.tasks import Frozen

HARNESS_FILE = "harness.json"
PACKAGES = {cli.name: cli.package for cli in CLIS if cli.package}
"""The version of each CLI that the league runs, as npm names it."""


def _stays_inside(path: str) -> str:
    if {"", ".", "..", ".git"} & {*path.lower().split("/")}:
        raise ValueError("give a relative path such as .claude/settings.json, with no .. and no .git")
    return path


def _known_cli(name: str) -> str:
    if name not in PACKAGES:
        raise ValueError(f"give one of {', '.join(PACKAGES)}")
    return name


InnerPath = Annotated[str, Field(pattern=r"^[\w .@+\[\]()/-]{1,200}$"), AfterValidator(_stays_inside)]
CliName = Annotated[str, AfterValidator(_known_cli)]
Count = Annotated[int, Field(ge=0, le=10**9)]
Kind = Literal["skill", "command", "agent", "mcp", "instructions", "hook", "plugin"]
ShortText = Annotated[str, Field(max_length=100)]


class PinnedRepository(Frozen):
    """A plugin, a marketplace or skills, in a public repository on GitHub at one commit."""

    name: RepositoryName
    commit: Annotated[str, Field(pattern=r"^[0-9a-f]{40}$")]
    path: InnerPath | None = None
    """The folder to install, where that is not the whole repository."""

    def __str__(self) -> str:
        return f"{self.name}@{self.commit}" + (f":{self.path}" if self.path else "")


class HarnessFile(Frozen):
    """One of a project's agent files. It is kept in JSON, so that no agent at work on the league loads it."""

    path: InnerPath
    executable: bool = False
    lines: tuple[str, ...]

    @property
    def text(self) -> str:
        return "\n".join(self.lines)


class HarnessContents(Frozen):
    """A CLI with all that is added to it."""

    cli: CliName
    repositories: Annotated[tuple[PinnedRepository, ...], Field(max_length=10)] = ()
    files: Annotated[tuple[HarnessFile, ...], Field(max_length=500)] = ()

    @property
    def digest(self) -> str:
        files = sorted((file.path, file.executable, file.text) for file in self.files)
        pins = [(one.name.lower(), one.commit, one.path) for one in self.repositories]
        return make_id(self.cli, pins, files)


class HarnessSubmission(HarnessContents):
    """An entry's harness.json."""

    format: Literal[1]
    identity: Annotated[str, Field(pattern=f"^{LOGIN}$")]
    entry: Annotated[str, Field(pattern=f"^{ENTRY}$")]


@dataclass(frozen=True)
class HarnessEntry(Submitted):
    """A submitted harness.json."""

    submission: HarnessSubmission

    @property
    def files(self) -> dict[str, bytes]:
        record = self.submission.model_dump_json(indent=2, exclude_defaults=True) + "\n"
        return {f"{self.name}/{HARNESS_FILE}": record.encode()}


class Listing(Record):
    """One version of a harness, on one CLI, joining the league or leaving it."""

    folder = "listings"

    kind: Literal["entered", "followed"]
    name: str
    """An entry's `login/entry`, or the repository that the maintainers follow."""
    cli: str
    digest: Id
    repositories: tuple[PinnedRepository, ...] = ()
    files: Count = 0
    owner_id: int | None = None
    pull_request: str | None = None
    at: AwareDatetime = Field(default_factory=now)
    retired: bool = False

    @property
    def id(self) -> str:
        return make_id(self.kind, self.name, self.digest)


class HarnessWeights(Frozen):
    """The figures of an audit. It has none of the harness's text, and not its parts' names."""

    cli_version: ShortText | None = None
    model: ShortText | None = None
    bare_tokens: Count
    total_tokens: Count
    tokens: dict[Kind, Count]
    """In every request."""
    parts: dict[Kind, Count]
    cut: Count
    not_loaded: dict[Cause, Count]

    @property
    def added_tokens(self) -> int:
        return self.total_tokens - self.bare_tokens


class ListingAudit(Record):
    """What the league's audit of a harness found, or why it failed."""

    folder = "audits"

    digest: Id
    package: ShortText
    weights: HarnessWeights | None = None
    failure: Annotated[str, Field(max_length=500)] | None = None
    at: AwareDatetime = Field(default_factory=now)
    run: str | None = None


class Listings:
    """What a store says of harnesses, whatever the order of its files. Make a new one after writing."""

    def __init__(self, store: Store) -> None:
        self.store = store

    @cached_property
    def history(self) -> list[Listing]:
        """Oldest first."""
        return sorted(self.store.read(Listing), key=lambda one: (one.at, one.model_dump_json()))

    @cached_property
    def current(self) -> dict[str, Listing]:
        newest = {one.id: one for one in self.history}
        return {key: one for key, one in newest.items() if not one.retired}

    @cached_property
    def first(self) -> dict[str, Listing]:
        """By digest. Its time is ours, and so is the latest at which the harness can have been written."""
        return {one.digest: one for one in reversed(self.history)}

    @cached_property
    def audits(self) -> dict[str, list[ListingAudit]]:
        """By digest, oldest first."""
        audits = defaultdict(list)
        for audit in sorted(self.store.read(ListingAudit), key=lambda one: (one.at, one.model_dump_json())):
            audits[audit.digest].append(audit)
        return audits

    def weighed(self, listing: Listing) -> ListingAudit | None:
        """Its newest audit that has figures."""
        return next((one for one in reversed(self.audits[listing.digest]) if one.weights), None)

    @cached_property
    def unaudited(self) -> dict[str, Listing]:
        """By digest. A new version of a CLI is owed a new audit, and three failures park one."""
        owed = {}
        for listing in self.current.values():
            tries = [one for one in self.audits[listing.digest] if one.package == PACKAGES.get(listing.cli)]
            if len(tries) < ATTEMPTS and not any(one.weights for one in tries):
                owed[listing.digest] = listing
        return owed
