from collections import Counter
from collections.abc import Callable
from contextlib import nullcontext
from functools import cache, partial
from typing import Annotated

from typer import Option

from arena.cores import usable_cores
from arena.sandbox.base import Sandbox
from arena.sandbox.choose import open_sandbox
from league.cli.options import JobsOption, SandboxName, SandboxOption
from league.cli.reply import Reply
from league.cli.repo_options import HERE, RepoOption
from league.records.tasks import Rejection, Task
from league.repos.hints import likely_fix
from league.repos.listing import show_tasks, summary_of
from league.repos.mining.discovery import NOT_RUN, Discovery, survey, validate_waiting
from league.repos.mining.quality import GOOD
from league.repos.mining.screening import LookUp
from league.repos.repository import Repository, open_repository
from league.support import terminal
from referee.errors import LeagueError


def command(
    repo: RepoOption = HERE,
    limit: Annotated[
        int | None,
        Option(min=1, help="How many of the latest first-parent commits to try.", show_default="200"),
    ] = None,
    threshold: Annotated[
        float | None,
        Option(
            min=0, max=100, help="Skip commits whose quality score (0 to 100) is lower.", show_default="35"
        ),
    ] = None,
    want: Annotated[
        int | None, Option(min=1, metavar="N", help="Go back through the history until there are N tasks.")
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="List and score the candidates; run no test.")] = False,
    retry: Annotated[
        bool, Option("--retry", help="Retry the commits that were rejected when their tests ran.")
    ] = False,
    no_github: Annotated[
        bool, Option("--no-github", help="Do not fetch issues or pull requests from GitHub.")
    ] = False,
    sandbox: SandboxOption = SandboxName.auto,
    jobs: JobsOption = None,
) -> Reply:
    """A task is a commit whose tests fail before it and pass after it. Your checkout is not touched. Run
    it again to resume, or to add new commits.
    """
    with open_repository(repo) as repository, nullcontext() if dry_run else repository.alone("discover"):
        given = {"limit": limit, "threshold": threshold}
        settings = repository.settings().model_copy(update={k: v for k, v in given.items() if v is not None})
        look_up, opened = _look_up(repository, no_github), cache(partial(open_sandbox, sandbox))
        validated = 0
        while True:
            found = survey(repository, settings, look_up, retry and not validated)
            if not dry_run:
                _validate(repository, found, opened, jobs or len(usable_cores()), want)
            validated += found.validated
            has = len(found.tasks) + (len(found.waiting) if dry_run else 0)
            is_stuck = found.errors and len(found.projects) == 1
            if not want or has >= want or limit or is_stuck or len(found.commits) < settings.limit:
                break
            settings = settings.model_copy(update={"limit": 2 * settings.limit})
    if want and has < want:
        terminal.warn(
            f"{terminal.count(len(found.commits), 'commit')} gave {has} of the {want} tasks wanted."
        )
    error = _first_error(found)
    if error and want and has >= want:
        terminal.warn(error.message)
        error = None
    data = {
        "profile": found.projects[0].profile,
        "commits": len(found.commits),
        "validated": validated,
        "tasks": [summary_of(task) for task in found.tasks],
        "rejected": found.rejected,
        "candidates": [
            {"commit": candidate.commit, "quality": candidate.quality} for candidate in found.waiting
        ],
    }
    return Reply(data, lambda: _show(found, dry_run), error)


def _validate(
    repository: Repository, found: Discovery, sandbox: Callable[[], Sandbox], jobs: int, want: int | None
) -> None:
    def is_short(_: object = None) -> bool:
        return want is None or len(found.tasks) < want

    if found.waiting and is_short():
        if want:  # The good ones stay in their order, which is newest first.
            found.waiting.sort(key=lambda candidate: -min(candidate.quality, GOOD))
        candidates = ("up to " if want else "") + terminal.count(len(found.waiting), "candidate")
        terminal.note(f"Validating {candidates} in {sandbox().name}.")
        validate_waiting(repository, found, sandbox(), jobs, is_short, _note)


def _look_up(repository: Repository, no_github: bool) -> LookUp:
    if not no_github and repository.hosts:
        from league.repos.mining.pulls import Pulls
        from league.support.github import remote_repository

        if name := remote_repository(repository.root):
            return Pulls(name, repository.database)
    return lambda change: None


def _note(found: Task | Rejection) -> None:
    terminal.note(f"{found.commit[:8]}  {found.id if isinstance(found, Task) else found.reason}")


def _first_error(found: Discovery) -> LeagueError | None:
    if not found.errors:
        return None
    first = found.errors[0]
    left = terminal.count(len(found.errors), "candidate")
    return LeagueError(f"{left} could not be validated. {first.message}", first.fix, first.exit_code)


def _show(found: Discovery, dry_run: bool) -> None:
    if found.tasks:
        show_tasks(found.tasks)
    if dry_run and found.waiting:
        rows = [(waiting.commit[:8], waiting.quality, waiting.title[:70]) for waiting in found.waiting]
        terminal.table(["Commit", ">Quality", "Statement"], rows, title="Candidates")
    reasons = Counter(rejection.reason for rejection in found.rejected).most_common()
    terminal.say(
        f"\n{terminal.count(len(found.tasks), 'task')} from {terminal.count(len(found.commits), 'commit')}."
    )
    if reasons:
        listed = ", ".join(f"{number:,} {reason}" for reason, number in reasons)
        terminal.say(f"Rejected: {listed}. For each one's reason: league tasks list --rejected")
    if found.tasks:
        terminal.say("Next: league compare --on mined")
    elif not found.errors:
        _advise(found)


def _advise(found: Discovery) -> None:
    """Says how to get a task where there is none."""
    if failed := next((rejection for rejection in found.rejected if rejection.reason in NOT_RUN), None):
        terminal.say(f"{failed.commit[:8]}: {failed.detail}", "yellow")
        terminal.say(likely_fix(failed.detail))
    if low := sum(rejection.reason in ("low_quality", "unclear") for rejection in found.rejected):
        terminal.say(
            f"{terminal.count(low, 'change')} seemed unfair as written. Use --threshold 0 to mine such ones, "
            "and correct their statements with `league tasks edit`."
        )
    elif not failed and not found.waiting:
        terminal.say("A task needs a change to source and tests. To look further back, use --want 10.")
