"""What a pull request would do to the league, and all that is wrong with it. Check and admit share it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from league.entries.check import LAYOUT, MAX_FILE_BYTES, Unread, belongs, check_files, folder_of
from league.entries.ledger import Ledger
from league.github.checkout import Checkout, TreeEntry
from league.records.harnesses import HarnessEntry
from league.records.submission import SUBMISSIONS, Entry, Fault, Submitted

MAX_CHANGED_FILES = 200
WHOLE = "This pull request"
START_AGAIN = "Run `league submit --live` again, which starts from the league's main, or rebase on that."


class Proposal(NamedTuple):
    """A pull request's author and head commit, as GitHub reports them."""

    login: str
    user_id: int
    head: str
    url: str


class Review(NamedTuple):
    """What a pull request would add and remove, and all that is wrong with it."""

    faults: list[Fault]
    entries: list[Entry]
    """The entries that it adds or changes."""
    removed: list[str]
    """The entries that it removes, as `login/entry`."""
    harnesses: Sequence[HarnessEntry] = ()


def review(checkout: Checkout, ledger: Ledger, proposal: Proposal) -> Review:
    bases = checkout.merge_bases(proposal.head)
    if len(bases) != 1:
        return _refused("Its history does not branch from main at one point.", START_AGAIN)
    paths = checkout.changed_paths(bases[0], proposal.head)
    if not paths:
        return _refused("It changes nothing.", LAYOUT)
    if len(paths) > MAX_CHANGED_FILES:
        return _refused(f"It changes over {MAX_CHANGED_FILES} files.", START_AGAIN)
    outside = {path: fault for path in paths if (fault := _outside_own_folder(path, ledger, proposal))}
    folders = sorted({folder_of(_below(path)) for path in paths if path not in outside})
    faults = list(outside.values())
    if not folders:
        return Review(faults, [], [])

    places = [f"{SUBMISSIONS}/{folder}" for folder in folders]
    for path in checkout.changed_paths(bases[0], checkout.main, places):
        faults.append(Fault(path, "It has changed on main since this branch began.", START_AGAIN))
    files = {_below(file.path): _content(checkout, file) for file in checkout.tree(proposal.head, places)}
    checked = check_files(files)
    entries = [replace(e, owner_id=proposal.user_id, pull_request=proposal.url) for e in checked.entries]
    harnesses = [replace(e, owner_id=proposal.user_id, pull_request=proposal.url) for e in checked.harnesses]
    removed = sorted(set(folders) - {folder_of(path) for path in files})
    faults += [
        *checked.faults,
        *_under_an_old_login([*entries, *harnesses], proposal),
        *ledger.copy().apply([*entries, *harnesses], removed),
    ]
    return Review(faults, entries, removed, harnesses)


def _outside_own_folder(path: str, ledger: Ledger, proposal: Proposal) -> Fault | None:
    own = proposal.login.lower()
    top, login, below = [*path.split("/", 2), "", ""][:3]
    if top == SUBMISSIONS and below:
        holder = ledger.holder_of(login.lower())
        if holder == proposal.user_id or (holder is None and login.lower() == own):
            return None
        if login.lower() == own:
            message = f"The folder belongs to another account, which had the login {own} before you."
            return Fault(path, message, "Submit from an account with another login.")
    return Fault(
        path, f"It is outside {SUBMISSIONS}/{own}/.", "Send that change in a pull request of its own."
    )


def _under_an_old_login(entries: list[Submitted], proposal: Proposal) -> Iterator[Fault]:
    """Someone who was renamed may still remove their old entries, but that name may now be another's."""
    for entry in entries:
        if entry.owner != proposal.login.lower():
            fix = f"Put new entries in {SUBMISSIONS}/{proposal.login.lower()}/."
            yield Fault(f"{SUBMISSIONS}/{entry.name}", "It is under a login that you no longer have.", fix)


def _content(checkout: Checkout, file: TreeEntry) -> bytes | Unread:
    if not file.regular:
        return Unread.NOT_REGULAR
    if not belongs(_below(file.path)):
        return Unread.STRAY
    return Unread.TOO_LARGE if file.size > MAX_FILE_BYTES else checkout.blob(file.sha)


def _below(path: str) -> str:
    return path.removeprefix(f"{SUBMISSIONS}/")


def _refused(message: str, fix: str) -> Review:
    return Review([Fault(WHOLE, message, fix)], [], [])
