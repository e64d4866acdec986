"""Mine the repositories listed in league.toml, and grade the published patches that have no grade.

What it finds goes into --store or, in the workflow, into --findings for the trusted job.
"""

import argparse
import os
from pathlib import Path
from time import monotonic

from arena.sandbox.base import Sandbox
from arena.sandbox.choose import open_sandbox
from league.cli.interrupts import exit_with
from league.cli.options import SandboxName
from league.cli.reply import Reply, as_league_error
from league.github import actions
from league.records.published_tasks import TaskSet, read_task_sets
from league.records.settings import read_settings
from league.records.store import Store
from league.records.task_settings import ListedRepository
from league.repos.mining.findings import Found, RepoFinding, fresh_clone
from league.repos.mining.listed import mine
from league.repos.mining.recording import check_findings
from league.repos.repository import open_repository
from league.support import terminal
from league.support.files import write_whole
from league.support.paths import local
from referee.chance import derive
from referee.errors import Exit, LeagueError

HOURS = 4
"""After this long nothing new is started, and the rest is left to the next run."""


def mine_one(
    listed: ListedRepository, sandbox: Sandbox, deadline: float, store: Store, folder: Path | None
) -> list[LeagueError]:
    findings = []

    def report(found: Found) -> None:
        findings.append(RepoFinding(repository=listed.name, found=found))
        if folder:
            content = findings[-1].model_dump_json()
            write_whole(folder / f"{derive(content)}.json", content.encode())

    known = read_task_sets(store).get(listed.name.lower(), TaskSet())
    with open_repository(fresh_clone(listed.name, local("clones"))) as repository:
        errors = mine(repository, listed, known, sandbox, deadline, report)
        if folder is None:
            check_findings(repository, listed, findings, lambda change: None).add_to(store, None)
    actions.log(f"{listed.name}: {terminal.count(len(findings), 'new finding')}, in {sandbox.name}.")
    return errors


def main(arguments: argparse.Namespace) -> None:
    listed = (read_settings(arguments.settings) if arguments.settings else read_settings()).repositories
    if not listed:
        actions.log("league.toml lists no repository.")
        return
    sandbox, deadline = open_sandbox(arguments.sandbox), monotonic() + HOURS * 3600
    errors = []
    for repository in listed:
        try:
            errors += mine_one(repository, sandbox, deadline, Store(arguments.store), arguments.findings)
        except LeagueError as failure:  # one repository's trouble is not the others'
            errors.append(failure)
    for error in errors:
        actions.warn(f"{error.message} {error.fix}")
    if errors:
        raise LeagueError(
            f"{terminal.count(len(errors), 'error')} left work undone.", "See above.", Exit.FAULT
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--store", type=Path, default=local("corpus"), metavar="DIR", help="the corpus")
    parser.add_argument("--findings", type=Path, metavar="DIR", help="write here, and not in the corpus")
    parser.add_argument("--settings", type=Path, metavar="FILE", help="in place of league/league.toml")
    parser.add_argument(
        "--sandbox", choices=list(SandboxName), default=os.environ.get("LEAGUE_SANDBOX", "auto")
    )
    try:
        main(parser.parse_args())
    except (LeagueError, OSError, KeyboardInterrupt) as raised:
        exit_with(Reply(error=as_league_error(raised)).deliver(as_json=False))
