"""From the options of `league compare` to its two arms, and to what may differ between them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from arena.agents.agent import Agent
from arena.agents.prepare import configured_model
from arena.config.home import Home
from arena.config.naming import public_name
from arena.config.snapshot import Snapshot
from arena.harnesses.registry import home_of
from league.experiments.agents import all_clis, choose_agent
from league.experiments.arms import ArmFactory, Contender, contrast
from league.experiments.parts import changed_parts
from league.experiments.revisions import at_revision, revision_in
from league.records.runs import HARNESS, Contrast
from league.support.config import read_config
from referee.errors import LeagueError

ANOTHER_CLI = (HARNESS, "cli", "cli_version", "command", "model", "provider", "served_as")
"""What may differ between two CLIs. Their limits may not."""


class _Draft(NamedTuple):
    agent: Agent
    snapshot: Snapshot
    label: str


@dataclass(frozen=True)
class Question:
    """What the user wants compared. With nothing given, it is the harness against its bare CLI."""

    against: str | None = None
    added: Sequence[Path] = ()
    removed: Sequence[str] = ()
    prompt_prefix: str | None = None
    model: str | None = None
    """The model that the user named for every arm."""

    def arms(self, arms: ArmFactory, agent: Agent) -> tuple[Contender, Contender, Contrast]:
        """The arm comes first. It is the one with more, or the newer."""
        own = _Draft(agent, arms.snapshot(agent), agent.name)
        edited = self._edited(own)
        may_differ: tuple[str, ...] = (HARNESS,)
        if self.against or edited is own:
            baseline, may_differ = self._baseline(arms, own)
            drafts = [edited, baseline]
        else:
            drafts = [edited, own] if self.added else [own, edited]
        arm, other = (arms.contender(one.agent, one.label, one.snapshot) for one in self._prefixed(drafts))
        is_about_parts = may_differ == (HARNESS,) and bool(agent.cli.package)
        parts = changed_parts(arm.agent.snapshot, other.agent.snapshot) if is_about_parts else ()
        return arm, other, contrast(arm.arm, other.arm, may_differ, parts)

    def _edited(self, own: _Draft) -> _Draft:
        if not (self.added or self.removed):
            return own
        snapshot = own.snapshot
        for path in self.added:
            snapshot = snapshot.with_parts(path)
        label = own.label
        if self.added:
            label += f" with {', '.join(path.resolve().name for path in self.added)}"
        if self.removed:
            label += f" without {', '.join(self.removed)}"
        return _Draft(own.agent, snapshot.without(self.removed), label)

    def _baseline(self, arms: ArmFactory, own: _Draft) -> tuple[_Draft, tuple[str, ...]]:
        agent, against = own.agent, (self.against or "bare").strip()
        kind, _, value = against.partition(":")
        if against.lower() == "bare":
            bare = replace(agent, bare=True)
            return _Draft(bare, own.snapshot, bare.name), (HARNESS,)
        if revision := revision_in(against):
            snapshot = at_revision(own.snapshot, arms.project, revision)
            return _Draft(agent, snapshot, f"{agent.name} at {revision}"), (HARNESS,)
        if kind.lower() == "model":
            if not value:
                raise LeagueError(f"--against {against} names nothing.", "Write model:NAME.")
            draft = _Draft(replace(agent, model=value), own.snapshot, f"{agent.name} on {value}")
            return draft, (HARNESS, "model") if self.added or self.removed else ("model",)
        return self._other_harness(arms, own, against)

    def _other_harness(self, arms: ArmFactory, own: _Draft, against: str) -> tuple[_Draft, tuple[str, ...]]:
        agent, config = own.agent, read_config(arms.project)
        names = {name for cli in all_clis(config) for name in (cli.name.lower(), cli.short_name) if name}
        if against.lower().removeprefix("bare:") in names:
            home = agent.home.path if agent.home.named else None
            other = choose_agent(against, config, home, self.model, agent.timeout_seconds)
            if other.cli.name != agent.cli.name:
                return _Draft(other, arms.snapshot(other), other.name), ANOTHER_CLI
            return _Draft(replace(agent, bare=other.bare), own.snapshot, other.name), (HARNESS,)
        if not (folder := Path(against).expanduser()).is_dir():
            fix = f"Give bare, git:REVISION, model:NAME, a home folder or one of: {', '.join(sorted(names))}."
            raise LeagueError(f"--against {against} is neither an agent CLI nor a folder.", fix)
        snapshot = arms.snapshot(replace(agent, home=home_of(agent.cli, Home.at(folder))))
        # The login and the model stay the user's own, so that only the config differs.
        same = replace(agent, model=agent.model or configured_model(agent, own.snapshot))
        return _Draft(same, snapshot, f"{agent.name}@{folder.resolve().name}"), (HARNESS,)

    def _prefixed(self, drafts: list[_Draft]) -> list[_Draft]:
        """Where only one arm has the command that the prefix calls, the other gets the plain prompt."""
        prefix = drafts[0].agent.prompt_prefix if self.prompt_prefix is None else self.prompt_prefix.strip()
        if not prefix:
            return drafts if self.prompt_prefix is None else [_with_prefix(one, "") for one in drafts]
        command = prefix.split()[0].lstrip("/$").rpartition(":")[2]
        has_it = [command in map(public_name, one.snapshot.parts) for one in drafts]
        return [
            _with_prefix(one, prefix if has or not any(has_it) else "")
            for one, has in zip(drafts, has_it, strict=True)
        ]


def _with_prefix(draft: _Draft, prefix: str) -> _Draft:
    return draft._replace(agent=replace(draft.agent, prompt_prefix=prefix))
