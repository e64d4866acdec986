"""How a repository is mined and tested: `[tasks]` in config.toml, or a `[[repositories]]` in league.toml."""

import posixpath
import re
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from referee.chance import derive

RepositoryName = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9-]{0,38}/[A-Za-z0-9_][\w.-]{0,99}$")]


class BuildSettings(BaseModel):
    """All that decides how tests run. A task keeps its own copy, so later settings do not change it."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    profile: str = "auto"
    """The name of a build system, or `auto`."""
    image: str | None = None
    """For Docker: the custom profile's image, or the Debian image that another profile's is built from."""
    packages: tuple[Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9+.-]+$")], ...] = ()
    """Debian packages to add to the image."""
    requirements: tuple[str, ...] = ()
    """Python packages that the tests need and the project does not declare."""
    variables: dict[Annotated[str, Field(pattern=r"^[A-Za-z_]\w*$")], str] = {}
    """For agents and tests. A value may name $LEAGUE_PACKAGES or $LEAGUE_WORKSPACE."""
    before_tests: str = ""
    """A command for each test run, such as a compiler's. It has no network."""
    test_args: tuple[str, ...] = ()
    test_paths: tuple[str, ...] = ()
    """Files, folders or globs that belong to the tests, beyond those with the usual names."""
    timeout_seconds: Annotated[float, Field(gt=0, le=86_400)] = 600
    """For one run of the tests."""
    memory_mb: Annotated[int, Field(ge=256, le=1 << 20)] = 4096
    files: tuple[str, ...] = ()
    """Custom: the files that declare dependencies, which are all that `setup` sees."""
    setup: str = ""
    """Custom: installs the dependencies into $LEAGUE_PACKAGES, with a network."""
    test: str = ""
    """Custom: runs the tests, and writes JUnit XML into $LEAGUE_REPORTS."""
    folder: str = ""
    """Where the project lies, from the repository's root. Without it, every project is found."""
    tools: tuple[Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_.-]*(=\d+(\.\d+)*)?$")], ...] = ()
    """Packages from conda-forge, such as `python=3.13`. One stands in for our choice of the same package."""
    services: tuple[Literal["postgres", "redis"], ...] = ()
    """Servers to start for each run of the tests."""

    @field_validator("profile", mode="before")
    @classmethod
    def _in_any_case(cls, profile: object) -> object:
        return profile.strip().lower() if isinstance(profile, str) else profile

    @field_validator("tools", "services", mode="before")
    @classmethod
    def _each_in_any_case(cls, names: object) -> object:
        return [str(name).replace(" ", "").lower() for name in names] if isinstance(names, list) else names

    @field_validator("folder")
    @classmethod
    def _inside_the_repository(cls, folder: str) -> str:
        parts = [part for part in re.split(r"[/\\]", folder.strip()) if part not in ("", ".")]
        if ".." in parts:
            raise ValueError("it must lie inside the repository")
        return "/".join(parts)

    @model_validator(mode="after")
    def _commands_are_for_custom(self) -> Self:
        if self.profile == "custom" and not self.test:
            raise ValueError('profile = "custom" needs a `test` command')
        if self.profile != "custom" and (self.test or self.setup or self.files):
            raise ValueError('`test`, `setup` and `files` need profile = "custom"')
        return self

    @property
    def digest(self) -> str:
        return derive(self.model_dump_json(exclude_defaults=True))[:12]

    @property
    def protected(self) -> tuple[str, ...]:
        """What a patch may not change, besides the usual: that includes the scripts that `test` names."""
        words = [word.removeprefix("./") for word in re.findall(r"[\w./-]+", self.test)]
        scripts = [word for word in words if re.search(r"\.sh$|test[^/]*\.\w+$|^(mvnw|gradlew)$", word)]
        own = [*self.files, *scripts]
        if "make" in words:
            own.append("Makefile")
        return (*self.test_paths, *(posixpath.join(self.folder, path) for path in own))


class TaskSettings(BuildSettings):
    """Which commits are mined, besides how their tests are run."""

    limit: Annotated[int, Field(ge=1)] = 200
    """First-parent commits to look at."""
    threshold: Annotated[float, Field(ge=0, le=100)] = 35
    max_lines: Annotated[int, Field(ge=1)] = 1000
    """The most lines of source, added and removed, that a task's fix may have."""
    max_files: Annotated[int, Field(ge=1)] = 20

    def build(self) -> BuildSettings:
        return BuildSettings(**self.model_dump(include=set(BuildSettings.model_fields)))


class ListedRepository(TaskSettings):
    """A public repository on GitHub that the league mines."""

    name: RepositoryName
