"""Who brought each entry on main. An entry that was merged by hand is found here like any other."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple, TypeVar

from github import UnknownObjectException
from github.NamedUser import NamedUser

from league.entries.folders import read_entries
from league.entries.ledger import Claim, Ledger
from league.github.hosted import HostedLeague
from league.records.harnesses import HARNESS_FILE, HarnessEntry
from league.records.settings import EntryLimits
from league.records.submission import RECORD_FILE, SUBMISSIONS, Entry, Fault

E = TypeVar("E", Entry, HarnessEntry)


class MergedEntries(NamedTuple):
    """The entries in main's `submissions/` that may play, and the faults of the others."""

    entries: list[Entry]
    """Those that may play."""
    faults: list[Fault]
    ledger: Ledger
    harnesses: list[HarnessEntry]


class Provenance:
    """Finds the GitHub account and the pull request that brought each entry on main."""

    def __init__(self, hosted: HostedLeague, limits: EntryLimits) -> None:
        self._hosted = hosted
        self._limits = limits
        self._traced: dict[Claim, tuple[int | None, str | None]] = {}

    def remember(self, entries: Iterable[Entry | HarnessEntry]) -> None:
        self._traced |= {Claim.of(entry): (entry.owner_id, entry.pull_request) for entry in entries}

    def standing(self) -> MergedEntries:
        checkout = self._hosted.checkout
        ledger = Ledger.of(checkout.corpus(), self._limits)
        found = read_entries(checkout.root / SUBMISSIONS, example=False)
        faults = found.faults
        entries = self._with_owners(found.entries, ledger, faults)
        harnesses = self._with_owners(found.harnesses, ledger, faults)
        both: list[Entry | HarnessEntry] = [*entries, *harnesses]
        faults += ledger.apply(both, removed=set(ledger.playing) - {entry.name for entry in both})
        playing = ledger.is_playing
        return MergedEntries([*filter(playing, entries)], faults, ledger, [*filter(playing, harnesses)])

    def _with_owners(self, found: Iterable[E], ledger: Ledger, faults: list[Fault]) -> list[E]:
        entries = []
        for entry in found:
            try:
                entries.append(entry if ledger.is_playing(entry) else self._traced_entry(entry, ledger))
            except UnknownObjectException:
                message = f"GitHub has no account named {entry.owner}."
                faults.append(Fault(f"{SUBMISSIONS}/{entry.name}", message, "Rename or remove the folder."))
        return entries

    def _traced_entry(self, entry: E, ledger: Ledger) -> E:
        if Claim.of(entry) not in self._traced:
            self.remember([self._trace(entry, ledger)])
        owner_id, pull_request = self._traced[Claim.of(entry)]
        return replace(entry, owner_id=owner_id, pull_request=pull_request)

    def _trace(self, entry: E, ledger: Ledger) -> E:
        repository = self._hosted.repository
        record = RECORD_FILE if isinstance(entry, Entry) else HARNESS_FILE
        commit = self._hosted.checkout.last_commit(f"{SUBMISSIONS}/{entry.name}/{record}")
        pull = next((pull for pull in repository.get_commit(commit).get_pulls() if pull.merged_at), None)
        if pull and pull.user.login.lower() == entry.owner:
            owner_id = pull.user.id
        else:
            account = NamedUser(repository.requester, url=f"/users/{entry.owner}")
            owner_id = ledger.holder_of(entry.owner) or account.id
        return replace(entry, owner_id=owner_id, pull_request=pull.html_url if pull else None)
