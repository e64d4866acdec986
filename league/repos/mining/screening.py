"""Sorts a history into candidates and rejections, with no test run."""

import ast
import re
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from league.records.task_settings import TaskSettings
from league.records.tasks import Frozen, Rejected, Rejection
from league.repos.git import Git
from league.repos.mining.history import Change, Lines, change_between, read_changes, read_lines
from league.repos.mining.mixed_files import refile_sources, separate_inline_tests
from league.repos.mining.quality import measure
from league.repos.mining.statement import changelog_entry, clean, description, is_branch_merge
from league.support.git import GitError
from league.support.pool import in_order

BATCH = 200
"""Commits whose diffs one git process reads."""
CLEAR_ENOUGH = 0.7
FORMATTERS_FILES = 6
"""Only a formatter moves the same characters about in this many files at once."""

_STRING = r"""("[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\\\n]*(?:\\.[^'\\\n]*)*')"""
_LAYOUT = str.maketrans("'", '"', " \t\r\n,;()")
_COMMENT_LINE = re.compile(r"\s*(#( |$)|//|/\*|\*( |/|$)|$)")


class PullRequest(Frozen):
    """What GitHub knows of the pull request that a commit came from."""

    number: int
    text: str
    issue: int | None = None
    issue_text: str = ""
    ci: Literal["passed", "failed"] | None = None
    rebased: tuple[str, int] | None = None
    """If it was merged as several commits in a row: the last of them, and how many they are."""


@dataclass
class Candidate:
    """A change that passed screening, and whose tests have yet to be run."""

    change: Change
    text: str
    """What people wrote, not yet cleaned."""
    title: str
    """Its first line, once cleaned."""
    quality: int
    pull_request: PullRequest | None = None
    from_issue: bool = False

    @property
    def commit(self) -> str:
        return self.change.commit


LookUp = Callable[[Change], PullRequest | None]


def screen(
    git: Git, head: str, settings: TaskSettings, look_up: LookUp = lambda change: None
) -> Iterator[Candidate | Rejection]:
    """One or the other for each commit, newest first."""
    changes = read_changes(git, head, settings.limit, settings.protected)
    parts = _join_rebased(git, changes, settings, look_up)
    batches = [changes[start : start + BATCH] for start in range(0, len(changes), BATCH)]

    def read(batch: list[Change]) -> dict[str, GitError]:
        for change in batch:
            refile_sources(git, change, settings.protected)
        return _read(git, [c for c in batch if c.parents and 0 < len(_source(c)) <= settings.max_files])

    for batch, unreadable in zip(batches, in_order(read, batches, jobs=2), strict=True):
        for change in batch:
            try:
                if change.commit in parts:
                    raise Rejected(
                        "in_pull_request", f"Its pull request is one change, at {parts[change.commit]}."
                    )
                if change.commit in unreadable:
                    raise Rejected.unreadable(unreadable[change.commit])
                separate_inline_tests(git, change)
                _check_files(git, change, settings)
                yield _scored(git, change, look_up(change), settings.threshold)
            except Rejected as rejected:
                change.lines = {}
                yield rejected.of(change.commit)


def _join_rebased(git: Git, changes: list[Change], settings: TaskSettings, look_up: LookUp) -> dict[str, str]:
    """Makes one change of each pull request that was rebased. Returns its last commit, by each other."""
    places = {change.commit: place for place, change in enumerate(changes)}
    pulls = (look_up(change) for change in changes if change.parents and change.paths("test"))
    parts: dict[str, str] = {}
    for last, count in {pull.rebased for pull in pulls if pull and pull.rebased}:
        run = changes[places[last] : places[last] + count] if last in places else []
        if len(run) == count and all(len(change.parents) == 1 for change in run):
            whole = change_between(git, run[-1].base, last, settings.protected)
            if len(_source(whole)) <= settings.max_files:
                changes[places[last]] = whole
                parts |= {change.commit: last for change in run[1:]}
    return parts


def _read(git: Git, changes: list[Change]) -> dict[str, GitError]:
    """Returns, by commit, why some could not be read."""
    try:
        read_lines(git, changes)
    except GitError as error:
        if len(changes) == 1:
            return {changes[0].commit: error}
        return _read(git, changes[::2]) | _read(git, changes[1::2])
    return {}


def _source(change: Change) -> list[str]:
    return change.paths("code", "data")


def _check_files(git: Git, change: Change, settings: TaskSettings) -> None:
    if not change.parents:
        raise Rejected("root_commit", "It is the first commit, so there is nothing to start from.")
    if not (sources := len(_source(change))):
        raise _why_no_source(change)
    if re.search(r"^(dependabot|renovate|pre-commit-ci|github-actions)\b", change.author):
        raise Rejected("generated", f"It was written by {change.author}.")
    if sources > settings.max_files:
        raise Rejected("oversized", f"It changes {sources} source files; max_files is {settings.max_files}.")
    code = change.lines_of("code")
    if code and len(code) == sources:
        if all(_only_comments(lines) for lines in code.values()) and any(map(_has_words, code.values())):
            raise Rejected("docs_only", "In the source it changes only comments.")
        if _only_layout(git, change, code):
            raise Rejected("formatting_only", "In the source it changes only the layout.")
    if change.size > settings.max_lines:
        raise Rejected(
            "oversized", f"It changes {change.size:,} lines of source; max_lines is {settings.max_lines:,}."
        )
    if not change.paths("test"):
        raise Rejected("no_tests", "It changes no test, so nothing could verify a solution.")


def _why_no_source(change: Change) -> Rejected:
    if "generated" in change.files:
        return Rejected("generated", "The only source that it changes is generated or vendored.")
    if "dependency" in change.files:
        return Rejected("dependency_only", "It changes dependencies or packaging, and no source.")
    if "docs" in change.files and "test" not in change.files:
        return Rejected("docs_only", "It changes documentation, and no source.")
    return Rejected(
        "no_source", "It changes only tests or tooling." if change.files else "It changes nothing."
    )


def _only_comments(lines: Lines) -> bool:
    return all(map(_COMMENT_LINE.match, lines.added)) and all(map(_COMMENT_LINE.match, lines.removed))


def _has_words(lines: Lines) -> bool:
    return any(line.strip() for line in lines.added + lines.removed)


def _only_layout(git: Git, change: Change, code: dict[str, Lines]) -> bool:
    if any(_squeezed(lines.added) != _squeezed(lines.removed) for lines in code.values()):
        return False
    # The same characters may still mean something else: a moved line, an indent, a bracket.
    return len(code) >= FORMATTERS_FILES or all(
        _meaning(path, git.content(change.base, path)) == _meaning(path, git.content(change.commit, path))
        for path in code
    )


def _squeezed(lines: list[str]) -> str:
    return "".join(lines).translate(_LAYOUT)


def _meaning(path: str, source: bytes) -> object:
    if path.endswith(".py"):
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.dump(ast.parse(source))
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return source
    pieces = re.split(_STRING, source.decode(errors="replace"))
    code = [re.sub(r"[\s;]|,(?=\s*[)\]}])", "", piece) for piece in pieces[::2]]
    return code, [string[1:-1] for string in pieces[1::2]]


def _scored(git: Git, change: Change, pull: PullRequest | None, threshold: float) -> Candidate:
    if pull and pull.rebased and not change.merged:
        pull = None  # It describes more than this one commit.
    ci_failed = pull is not None and pull.ci == "failed"
    texts = [(pull.issue_text, True), (pull.text, False)] if pull else []
    entry = changelog_entry(change)
    texts = [
        (text and f"{text}\n\n{entry}", from_issue)
        for text, from_issue in [*texts, (description(change) or " ", False)]
    ]
    options = [
        (measure(git, change, statement, from_issue, ci_failed), statement, text, from_issue)
        for text, from_issue in texts
        if (statement := clean(text, change, is_report=from_issue))
    ]
    if not options:
        raise Rejected("unclear", "Its description says nothing of what is wanted.")
    # The first that is clear enough: an issue says what is wrong, and the others how it was fixed.
    quality, statement, text, from_issue = max(
        options, key=lambda option: min(option[0].clarity, CLEAR_ENOUGH)
    )
    if quality.score >= threshold:
        return Candidate(change, text, statement.partition("\n")[0], quality.score, pull, from_issue)
    below = f"Its quality is {quality.score}, below the threshold of {threshold:g}"
    if is_branch_merge(change):
        raise Rejected("unclear", f"{below}: it merges a whole branch.")
    if quality.clarity == min(quality):
        raise Rejected("unclear", f"{below}: its description says too little.")
    faults = {
        "its tests seem to check more than its description asks for": quality.completeness,
        "its description gives the fix away": quality.challenge,
        "it changes too much at once": quality.focus,
        "its tests are weak evidence, or are tied to the way it was written": quality.evidence,
    }
    raise Rejected("low_quality", f"{below}: {min(faults, key=faults.__getitem__)}.")
