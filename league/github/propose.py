"""Opens a submitter's pull request, or updates the one that is open. It needs no git and no checkout."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from github import Github, GithubException, InputGitAuthor, InputGitTreeElement, UnknownObjectException
from github.GitCommit import GitCommit
from github.PullRequest import PullRequest
from github.Repository import Repository

from league.github.approval import LABEL
from league.records.submission import SUBMISSIONS, Submitted
from league.support import terminal
from league.support.github import (
    LOG_IN,
    connect,
    find_token,
    is_rate_limit,
    reason_of,
    remote_repository,
    repository_name,
)
from referee.errors import Exit, LeagueError

PATIENCE = {404: 300, 409: 300, 422: 30}
"""Seconds, by status. A new fork is empty for a while, and any fork gets main's newest objects late."""
FIRST_PAUSE = 0.5
NAME_THE_LEAGUE = "Give --league OWNER/REPO, as the league's board shows it, or set LEAGUE_REPOSITORY."
BODY = (
    "Made by `league submit`. Each entry is a harness, or a bot with its harness's fingerprint.\n\n"
    f"A maintainer adds the `{LABEL}` label to admit this commit. The results then come in a comment."
)


class Destination(NamedTuple):
    """The league that a submission goes to, and the GitHub user who sends it."""

    league: Repository
    login: str
    user_id: int


class Proposed(NamedTuple):
    """The pull request that a submission led to."""

    url: str
    outcome: str
    """`opened`, `updated`, `unchanged`, or `entered` where main already has it all."""


def destination(named: str | None) -> Destination:
    """Finds the league and the user. It only reads."""
    name = repository_name(named) if named else remote_repository(Path.cwd())
    if not name:
        message = f"{named!r} is not a repository's name." if named else "No league was named."
        raise LeagueError(message, NAME_THE_LEAGUE)
    if not (token := find_token()):
        raise LeagueError("You are not logged in to GitHub.", LOG_IN, Exit.NOT_LOGGED_IN)
    github = connect(token)
    user = github.get_user().complete()
    league = _league(github, name)
    if league.fork and not named:
        raise LeagueError(
            f"This checkout is of {name}, a fork, which could be a league of its own.",
            f"Give --league {league.parent.full_name} or --league {name}.",
        )
    return Destination(league, user.login, user.id)


def propose(to: Destination, entries: Sequence[Submitted]) -> Proposed:
    """The branch is made anew from the league's main, and keeps what the open pull request already has."""
    league, folder = to.league, f"{SUBMISSIONS}/{to.login.lower()}/"
    home = league if league.permissions.push else _fork(league)
    branch = f"submit/{league.owner.login}/{to.login}".lower()
    head = f"{home.owner.login}:{branch}"
    pull = next(iter(league.get_pulls(state="open", head=head, base=league.default_branch)), None)
    main = league.get_git_commit(league.get_git_ref(f"heads/{league.default_branch}").object.sha)
    files = _kept_files(pull, folder) if pull else {}
    for entry in entries:
        for path, content in entry.files.items():
            place = f"{SUBMISSIONS}/{path}"
            files[place] = InputGitTreeElement(place, "100644", "blob", content.decode())
    title = f"Entries from {to.login}"
    # GitHub would otherwise put the account's own e-mail address in the commit.
    author = InputGitAuthor(to.login, f"{to.user_id}+{to.login}@users.noreply.github.com")
    commit = _commit_when_ready(home, main, list(files.values()), title, author)
    if commit.tree.sha == main.tree.sha and not pull:
        return Proposed(f"{league.html_url}/tree/{league.default_branch}/{folder}", "entered")
    if pull and home.get_git_commit(pull.head.sha).tree.sha == commit.tree.sha:
        return Proposed(pull.html_url, "unchanged")
    _point(home, branch, commit.sha)
    if pull:
        return Proposed(pull.html_url, "updated")
    return Proposed(
        league.create_pull(league.default_branch, head, title=title, body=BODY).html_url, "opened"
    )


def _league(github: Github, name: str) -> Repository:
    league = github.get_repo(name)
    try:
        league.complete()
        league.get_contents("league/league.toml")
    except UnknownObjectException:
        raise LeagueError(f"{name} does not exist, or is not a league.", NAME_THE_LEAGUE) from None
    return league


def _fork(league: Repository) -> Repository:
    """GitHub answers with the user's fork if they have one, whatever its name."""
    try:
        return league.create_fork(default_branch_only=True)
    except GithubException as error:
        if error.status == 403 and not is_rate_limit(error):
            raise LeagueError(f"GitHub refused to fork: {reason_of(error)}.", LOG_IN, Exit.REFUSED) from None
        raise


def _kept_files(pull: PullRequest, folder: str) -> dict[str, InputGitTreeElement]:
    shas: dict[str, str | None] = {}
    for file in pull.get_files():
        if file.status == "renamed":
            shas.setdefault(file.previous_filename, None)
        shas[file.filename] = None if file.status == "removed" else file.sha
    return {
        p: InputGitTreeElement(p, "100644", "blob", sha=sha)
        for p, sha in shas.items()
        if p.startswith(folder)
    }


def _commit_when_ready(
    home: Repository, main: GitCommit, files: list[InputGitTreeElement], message: str, author: InputGitAuthor
) -> GitCommit:
    started, pause = time.monotonic(), FIRST_PAUSE
    while True:
        try:
            tree = home.create_git_tree(files, main.tree)
            return home.create_git_commit(message, tree, [main], author, author)
        except GithubException as error:
            if error.status not in PATIENCE or not home.fork:
                raise
            if time.monotonic() - started > PATIENCE[error.status]:
                raise LeagueError(
                    f"Your fork {home.full_name} does not take the commit: {reason_of(error)}.",
                    "Run this again in a few minutes. If it lasts, close your open pull request first.",
                    Exit.TIMED_OUT,
                ) from None
        if pause == FIRST_PAUSE:
            terminal.note(f"Waiting for GitHub to finish your fork {home.full_name}.")
        time.sleep(pause)
        pause = min(2 * pause, 15)


def _point(home: Repository, branch: str, sha: str) -> None:
    try:
        if any(ref.ref == f"refs/heads/{branch}" for ref in home.get_git_matching_refs(f"heads/{branch}")):
            home.get_git_ref(f"heads/{branch}").complete().edit(sha, force=True)
        else:
            home.create_git_ref(f"refs/heads/{branch}", sha)
    except UnknownObjectException:
        raise LeagueError(
            f"GitHub refused the branch in {home.full_name}, as it does when a fork is behind the league.",
            f"Press Sync fork at {home.html_url}, and run this again. The token needs the repo scope.",
            Exit.REFUSED,
        ) from None
