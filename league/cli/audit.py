import shlex
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Option

from arena.agents.agent import Agent
from arena.agents.prepare import take_snapshot
from arena.config.home import Home
from arena.config.snapshot import Snapshot
from arena.harnesses.installed import find_program
from arena.harnesses.registry import CLIS, detect, home_of, set_up_in
from league.audit.changes import check_limits, read_limit
from league.audit.measure import AuditPlan, run_audit
from league.cli.audit_sandbox import sandbox_for_audit
from league.cli.options import HarnessOption, HomeOption, NoOpenOption, SandboxName, SandboxOption, page_path
from league.cli.reply import Reply
from league.cli.views.audit import show_audit
from league.experiments.agents import choose_agent
from league.experiments.revisions import at_revision, revision_in
from league.support import terminal
from league.support.config import read_config
from league.support.paths import project_root
from referee.errors import LeagueError


def command(
    harness: HarnessOption = None,
    home: HomeOption = None,
    repo: Annotated[
        Path, Option("--repo", metavar="DIR", help="The project whose CLAUDE.md and the like are included.")
    ] = Path(),
    model: Annotated[
        str | None,
        Option(
            "--model",
            metavar="NAME",
            help="The model, which affects what the CLI sends.",
            show_default="yours",
        ),
    ] = None,
    days: Annotated[int, Option("--days", min=1, max=3650, help="How many days of history to read.")] = 30,
    no_history: Annotated[bool, Option("--no-history", help="Do not read the CLI's history.")] = False,
    against: Annotated[
        str,
        Option(
            "--against", metavar="WHAT", help="Show what changed since git:REVISION, or from a home folder."
        ),
    ] = "bare",
    added: Annotated[
        list[Path] | None,
        Option("--with", metavar="PATH", help="Show what a plugin or a skill would add. Repeatable."),
    ] = None,
    fail_on: Annotated[
        list[str] | None,
        Option(
            "--fail-on", metavar="WHAT", help="Exit 6 on not-loaded, cut, tokens:N or growth:N. Repeatable."
        ),
    ] = None,
    ask_provider: Annotated[
        bool, Option("--ask-provider", help="Count exactly, by sending the text to the provider's free API.")
    ] = False,
    show_all: Annotated[bool, Option("--all", help="List every part and all the advice.")] = False,
    out: Annotated[
        Path | None, Option("--out", help="The page, or a folder for it.", show_default=".league/audit.html")
    ] = None,
    no_open: NoOpenOption = False,
    sandbox: SandboxOption = SandboxName.auto,
) -> Reply:
    """It starts your CLI against a mock of the model's API, and reads the request that the CLI sends. It
    counts uses from the CLI's own history. It needs no login, calls no model, and changes none of your
    config.
    """
    if not repo.is_dir():
        raise LeagueError(f"There is no folder at {repo}.", "Give --repo the folder of a project.")
    limits = [read_limit(text, bool(added) or against.lower() != "bare") for text in fail_on or ()]
    page, project = page_path(out, "audit.html"), project_root(repo).resolve()
    agent = choose_agent(harness or _detect(Home.at(home), project), read_config(project), home, model)
    if not agent.cli.package or agent.bare:
        raise LeagueError(f"{agent.name} has no parts to audit.", "Name a CLI that `league harnesses` lists.")
    agent = replace(agent, prompt_prefix="")
    snapshot = own = take_snapshot(agent, project)
    for path in added or ():
        snapshot = snapshot.with_parts(path)
    baseline = _baseline(against, agent, own, project) or (("the harness as it is", own) if added else None)
    given = {"--harness": harness, "--home": home, "--repo": repo if repo != Path() else None}
    compare = ["league", "compare", *(str(word) for flag in given.items() if flag[1] for word in flag)]
    plan = AuditPlan(
        agent, snapshot, project, None if no_history else days, baseline, ask_provider, shlex.join(compare)
    )
    audit = run_audit(sandbox_for_audit(sandbox, plan), plan, _load_page)

    from league.board.audit import write_audit_page

    write_audit_page(audit, page)

    def show() -> None:
        show_audit(audit, show_all)
        terminal.show_page("Page", page, no_open)

    unreadable = list(
        dict.fromkeys(gap.reason for gap in snapshot.unknown if "not installed" not in gap.reason)
    )
    return Reply(
        audit.model_dump(mode="json") | {"page": page}, show, check_limits(audit, limits, unreadable)
    )


def _load_page() -> None:
    from league.board.audit import load_audit_page

    load_audit_page()


def _detect(home: Home, project: Path) -> str:
    """In CI the home is empty. Then it is the installed CLI that finds most in the project."""
    if not set_up_in(home):
        candidates = [cli for cli in CLIS if find_program(cli.program, home)] or CLIS
        parts = {cli.name: len(cli.surveys(home, project)[-1].parts) for cli in candidates}
        if any(parts.values()):
            return max(parts, key=parts.__getitem__)
    return detect(home).name


def _baseline(against: str, agent: Agent, snapshot: Snapshot, project: Path) -> tuple[str, Snapshot] | None:
    """None for `bare`, which every audit is set against."""
    if against.lower() == "bare":
        return None
    if revision := revision_in(against):
        return against, at_revision(snapshot, project, revision)
    if not against or not Path(against).expanduser().is_dir():
        raise LeagueError(f"An audit cannot compare with {against}.", "Give git:REVISION, or a home folder.")
    other = replace(agent, home=home_of(agent.cli, Home.at(Path(against))))
    return "the other home", take_snapshot(other, project)
