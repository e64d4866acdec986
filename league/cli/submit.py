import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from arena.harnesses.fingerprinting import read_fingerprint
from arena.sandbox.choose import open_sandbox
from league.cli.fingerprint import LeaveOutOption, show_fingerprint
from league.cli.harness_entry import draft_harness, show_harness
from league.cli.options import DEFAULT_GAME, HarnessOption, HomeOption, SandboxName, SandboxOption
from league.cli.reply import Reply
from league.cli.validate_submission import reply_for
from league.cli.views.match import show_trouble
from league.entries import drafting
from league.entries.folders import write_entry
from league.experiments.secrets import own_secrets
from league.records.harnesses import HarnessEntry
from league.records.submission import BOT_FILE, SUBMISSIONS, Entry, Submitted
from league.seasons.trial import try_bot
from league.support import terminal
from league.support.paths import local, project_root
from referee.bots import Bot
from referee.errors import Exit, LeagueError
from referee.games import get_game

if TYPE_CHECKING:
    from league.github.propose import Destination

OUTCOMES = {
    "opened": "Opened {}. A maintainer labels it, and the results then come in a comment.",
    "updated": "Updated {}. If it was labelled, it needs the label again.",
    "unchanged": "{} already has all this.",
    "entered": "The league already has all this: {}",
}


def command(
    files: Annotated[
        list[Path] | None,
        Argument(
            metavar="FILE...", help="The bots' files. With --harness-entry: a project or OWNER/REPO@COMMIT."
        ),
    ] = None,
    harness_entry: Annotated[
        bool, Option("--harness-entry", help="Enter a harness itself, for the league to audit and run.")
    ] = False,
    game: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="The game. Give one for all files, or one for each.",
            show_default=DEFAULT_GAME,
        ),
    ] = None,
    identity: Annotated[
        str | None,
        Option(metavar="LOGIN", help="Your GitHub login.", show_default="with --live, your token's"),
    ] = None,
    entry: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="The entry's name; one for each file.",
            show_default="the file's name, or the game's",
        ),
    ] = None,
    harness: HarnessOption = None,
    home: HomeOption = None,
    leave_out: LeaveOutOption = None,
    model: Annotated[
        str | None,
        Option(metavar="NAME", help="The model that wrote the bots.", show_default="as configured"),
    ] = None,
    bare: Annotated[bool, Option("--bare", help="The bots were written by a CLI with no config.")] = False,
    out: Annotated[
        Path | None,
        Option(
            metavar="DIR",
            help="Where to write submissions/.",
            show_default="here; .league with --dry-run or --live",
        ),
    ] = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Show what would be published, and send nothing.")
    ] = False,
    live: Annotated[bool, Option("--live", help="Open or update your pull request.")] = False,
    league: Annotated[
        str | None,
        Option(
            metavar="OWNER/REPO",
            envvar="LEAGUE_REPOSITORY",
            help="The league's repository.",
            show_default="git's remote",
        ),
    ] = None,
    yes: Annotated[bool, Option("--yes", "-y", help="Consent to publishing, without being asked.")] = False,
    sandbox: SandboxOption = SandboxName.auto,
) -> Reply:
    """Each bot is scanned for secrets and played briefly. Nothing is sent without --live."""
    if live and dry_run:
        raise LeagueError("--dry-run sends nothing, and --live sends it.", "Give only one of them.")
    place = out or (local() if live or dry_run else Path())
    if harness_entry:
        if game or leave_out or model or bare or len(entry or ()) > 1:
            fix = "Leave out --game, --leave-out, --model and --bare, and give one --entry at most."
            raise LeagueError("Some of these options are only for bots.", fix)
        login, to = _sign_in(identity, league) if live else (drafting.checked_login(identity), None)
        checked = draft_harness(files or (), login, entry[0] if entry else None, harness, home)
        return reply_for(checked) if checked.faults else _submit_harness(checked.harnesses[0], place, to, yes)
    if not files:
        raise LeagueError("No bot was given.", "Name its file, or enter a harness with --harness-entry.")
    games = drafting.games_for(files, game or [DEFAULT_GAME])
    names = drafting.entry_names(files, games, entry or [])
    bots = [Bot.read(file) for file in files]
    login, to = _sign_in(identity, league) if live else (drafting.checked_login(identity), None)
    bare = bare or (harness or "").startswith("bare:")
    fingerprint = read_fingerprint(
        harness and harness.removeprefix("bare:"), home, leave_out or (), model, project_root()
    )
    fingerprint = drafting.without_harness(fingerprint) if bare else fingerprint
    entries = [
        drafting.draft(login, *each, fingerprint, bare) for each in zip(names, games, bots, strict=True)
    ]
    checked = drafting.check_drafts(entries, files, own_secrets(project_root(), home))
    if checked.faults:
        return reply_for(checked)
    for each in entries:
        drafting.refuse_to_replace_another_game(each, place)
    _play(entries, files, sandbox)
    for file, bot, chosen in zip(files, bots, games, strict=True):
        if bot == Bot.read(chosen.starter):
            terminal.warn(f"{file} is the unchanged starter, and a league accepts identical bots only once.")
    folders = [write_entry(each, place) for each in entries]
    return _deliver(entries, folders, lambda: _show(entries, folders), to, yes)


def _submit_harness(entry: HarnessEntry, place: Path, to: "Destination | None", yes: bool) -> Reply:
    if (bot := place / SUBMISSIONS / entry.name / BOT_FILE).exists():
        raise LeagueError(f"{bot.parent} is a bot's entry.", "Name the harness with --entry.")
    folder = write_entry(entry, place)
    return _deliver([entry], [folder], lambda: show_harness(entry, folder), to, yes)


def _deliver(
    entries: Sequence[Submitted],
    folders: list[Path],
    show_entries: Callable[[], None],
    to: "Destination | None",
    yes: bool,
) -> Reply:
    data = {
        "submission": entries[0].submission,
        "submissions": [each.submission for each in entries],
        "folders": folders,
        "pull_request": None,
    }

    def show() -> None:
        show_entries()
        terminal.say("Nothing was sent. Add --live to open the pull request.")

    if not to:
        return Reply(data, show)
    with redirect_stdout(sys.stderr):
        show_entries()
    url, outcome = _send(to, entries, yes)
    return Reply(data | {"pull_request": url}, lambda: terminal.say(OUTCOMES[outcome].format(url), "green"))


def _sign_in(identity: str | None, league: str | None) -> tuple[str, "Destination"]:
    from league.github.propose import destination
    from league.support.github import github_errors

    claimed = identity and drafting.checked_login(identity)
    with github_errors():
        to = destination(league)
    if claimed and claimed.lower() != to.login.lower():
        message = f"You are logged in to GitHub as {to.login}, not {claimed}."
        raise LeagueError(message, "Leave out --identity, or use that account's token.")
    return drafting.checked_login(to.login), to


def _play(entries: list[Entry], files: list[Path], sandbox_name: str) -> None:
    sandbox = open_sandbox(sandbox_name)
    for entry, file in zip(entries, files, strict=True):
        for trouble in try_bot(sandbox, get_game(entry.submission.game), entry.bot):
            with redirect_stdout(sys.stderr):
                show_trouble(trouble, str(file))
            if trouble.is_forfeit:
                raise LeagueError(f"{file} forfeits: {trouble.reason}.", trouble.fix, Exit.FAULT)


def _show(entries: list[Entry], folders: list[Path]) -> None:
    show_fingerprint(entries[0].submission.fingerprint)
    terminal.say("And the whole source of", "bold green")
    for entry, folder in zip(entries, folders, strict=True):
        built = ", built bare" if entry.submission.bare else ""
        terminal.say(f"  {entry.name:<24} {entry.submission.game}{built}; written to {folder}")
    terminal.say()


def _send(to: "Destination", entries: Sequence[Submitted], consented: bool) -> tuple[str, str]:
    from league.github.propose import propose
    from league.support.github import github_errors

    if not consented:
        terminal.note(f"Publish this permanently in {to.league.full_name}, as {to.login}? [y/N]", "bold")
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise LeagueError("Nothing was sent.", "To consent, answer y or give --yes.", Exit.REFUSED)
    with github_errors():
        return propose(to, entries)
