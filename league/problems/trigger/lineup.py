"""Sets up `league triggers`, and refuses whatever would make a skill look silent when it could never fire."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from arena.agents.agent import Agent
from arena.agents.loading import check_loading
from arena.config.naming import choose_parts, label
from arena.parts.state import PartState
from league.experiments.arms import ArmFactory, Contender
from league.experiments.revisions import at_revision, revision_in
from league.problems.suites.find import usual_suite
from league.problems.trigger.problem import TriggerProblem
from league.problems.trigger.prompts import read_prompts, usual_files
from league.problems.written.library import open_library
from league.problems.written.task import WrittenTask
from league.support import terminal
from referee.errors import LeagueError


def trigger_arms(
    arms: ArmFactory, agent: Agent, added: Sequence[Path], against: str | None
) -> list[Contender]:
    """The harness as it is, and then as it was at a revision."""
    if not agent.cli.package:
        raise LeagueError(f"{agent.name} does not show which skills it uses.", "Name another with --harness.")
    snapshots = {agent.name: arms.snapshot(agent)}
    if against:
        if not (revision := revision_in(against)):
            raise LeagueError(
                f"--against {against} is not a git revision.", "Give one as git:REVISION, such as git:HEAD."
            )
        snapshots[f"{agent.name} at {revision}"] = at_revision(arms.snapshot(agent), arms.project, revision)
    for path in added:
        snapshots = {name: snapshot.with_parts(path) for name, snapshot in snapshots.items()}
    if len({snapshot.digest for snapshot in snapshots.values()}) < len(snapshots):
        message = f"The harness is the same as at {against}, so there is nothing to compare."
        raise LeagueError(message, "Edit a skill of the project's, or name an earlier revision.")
    return [arms.contender(agent, name, snapshot) for name, snapshot in snapshots.items()]


@contextmanager
def trigger_problems(
    arms: ArmFactory, contenders: Sequence[Contender], files: Sequence[Path], skill: str | None
) -> Iterator[list[TriggerProblem]]:
    """Each run starts from the repository at HEAD, as a user's session would, but with no dependencies."""
    evals = usual_suite(arms.project)
    if not (files := files or usual_files(evals, contenders[0].agent.snapshot.parts)):
        fix = f"List some in {evals / 'triggers.txt'}, each after a + or a -, or name a file with --on."
        raise LeagueError("There are no prompts to try.", fix)
    watched = cache(lambda name: _watched(arms, contenders, name))
    prompts = [
        (watched(one.skill), one.text, one.should_fire) for path in files for one in read_prompts(path, skill)
    ]
    with open_library(arms.project, files, arms.sandbox) as library:
        task = WrittenTask(
            "triggers", arms.project / "triggers", "", revision=library.repository.head or None
        )
        place = library.open(task, installs=False)
        yield [TriggerProblem(*prompt, place) for prompt in dict.fromkeys(prompts)]


def _watched(arms: ArmFactory, contenders: Sequence[Contender], name: str | None) -> str:
    """The skill's label. It must be one skill of the present harness, which the model is told of."""
    present = contenders[0].agent
    try:
        found = choose_parts(
            present.snapshot.parts, [f"skill:{(name or '*').removeprefix('skill:')}"], ["skill"]
        )
    except LeagueError as error:
        raise LeagueError(error.message, f"Install it, or add its folder with --with. {error.fix}") from None
    if len(labels := sorted(set(map(label, found)))) > 1:
        fix = f"Name one with --skill: {', '.join(labels[:20])}."
        raise LeagueError("The prompts could be for any of several skills.", fix)
    states = [state for state in check_loading(arms.sandbox, present) if state.part == labels[0]]
    if states and all(map(_is_unknown_to_the_model, states)):
        message = f"{labels[0]} cannot fire, since the model is not told of it: {states[0].reason}."
        raise LeagueError(message, states[0].fix or "See `league audit`.")
    for state in states:
        if state.reason:
            terminal.warn(f"{state.part} may fire less: {state.explanation}.")
    return labels[0]


def _is_unknown_to_the_model(state: PartState) -> bool:
    return state.state == "not_loaded" or (state.reason or "").startswith("only you can")
