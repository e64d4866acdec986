"""How good a task a change would make, from 0 to 100, before any test is run.

The weights were set on model-labelled changes: see "What has been tried" in docs/repo-tasks.md.
"""

import re
from math import prod, sqrt
from typing import NamedTuple

from league.repos.git import Git
from league.repos.mining.explanations import is_housekeeping, reasons_about_a_fault, title_tells_how
from league.repos.mining.history import Change
from league.repos.mining.names import joined, tests_new_insides, unasked_names
from league.repos.mining.statement import is_branch_merge
from league.repos.mining.wording import new_strings, strings_in

GOOD = 60
"""From this score on, a task is very likely to be fair."""
LINES_FOR_A_WORD = 6
FILLER = frozenset(
    re.findall(
        r"\w+",
        """the and for with that this from into when some more again now also not are was
        fix fixed fixes fixing bug bugs bugfix issue problem wip stuff thing things misc minor small various
        update updated updates change changed changes tweak tweaks cleanup improve improvements oops typo
        test tests code work works feat chore review comments address feedback should does correctly properly
        edge case cases handle handles handling regression""",
    )
)
_WORD = re.compile(r"[a-z_][a-z0-9_]{2,}|[^\x00-\x7f\W]{1,3}")
_WORD_OF_A_NAME = re.compile(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}(?![a-z])")
_RULE = re.compile(
    r"\b(crash\w*|panic\w*|raise[sd]?|throws?|reject\w*|\w+error|hang|infinite|don't|not|no longer|prevent"
    r"|avoid|preserve|keep)\b"
)
"""What must not happen is easier to state in full than what must."""
_VAGUE = re.compile(
    r"\b(better|more|less|some|certain|specific|(improv|support|handl|correct|proper|consistent|enhanc|updat)\w*)\b"
)
_ABOUT_OUTPUT = re.compile(
    r"\b(errors?|messages?|repr|output|(format|display|print|show|render|log|warn)\w*)\b"
)
_READS_INSIDES = re.compile(r"\._\w|\bvars\(|\.args\b|\b(repr|str|to_string|toString)\(")
_NOT_ONE_CHANGE = re.compile(
    r"\b(next|following|later|previous) commit\b"
    r"|^.*\b(several|various|some|misc\w*|a few|a couple)( \w+){0,2} (bugs|fixes|issues|improvements)\b"
)
_TEST_TITLE = re.compile(
    r"""\b(?:def|func) [Tt]est(\w+)|\b(?:fn|void) (\w+)\(\)|\b(?:it|test|Run)\(\s*["'`](.*)["'`],"""
)


class Quality(NamedTuple):
    """The five parts of a candidate's score, each from 0 to 1."""

    clarity: float
    """Whether the statement says what is wanted."""
    completeness: float
    """Whether it says all that the tests check."""
    challenge: float
    """Whether the solver is left to find out how."""
    focus: float
    """Whether the change is one thing, of a size that an agent could finish."""
    evidence: float
    """Whether its tests look able to accept any right fix, and no wrong one."""

    @property
    def score(self) -> int:
        return round(100 * prod(self))


def measure(
    git: Git, change: Change, statement: str, from_issue: bool = False, ci_failed: bool = False
) -> Quality:
    return Quality(
        _clarity(statement),
        _completeness(change, statement),
        _challenge(git, change, statement, from_issue),
        _focus(change),
        _evidence(change) * (0.6 if ci_failed else 1),
    )


def _clarity(statement: str) -> float:
    lower, words = statement.lower(), _telling_words(statement)
    clarity = min(1, 1.2 * max(0, words - 1) / (words + 2))
    clarity *= 0.85 if _VAGUE.search(lower.partition("\n")[0]) else 1
    return clarity * (0.15 if is_housekeeping(statement) or _NOT_ONE_CHANGE.search(lower) else 1)


def _completeness(change: Change, statement: str) -> float:
    lower, tests = statement.lower(), change.added("test")
    # A few words can ask for a small change, but not for a large one or for all that many tests check.
    lines = change.size + len(tests) / 2
    completeness = sqrt(min(1, (_telling_words(statement) + 8) / (8 + lines / LINES_FOR_A_WORD)))
    completeness *= _falling(_unsaid(change, statement), 3, 15)
    completeness *= _falling(len(unasked_names(change, statement)), 0, 4)
    # Each string that the statement lacks may be a case that it forgot, or an exact text that a test expects.
    completeness *= _falling(sum(string not in statement for string in new_strings(change)), 0, 7)
    expected = [string for string in strings_in(joined(tests)) if len(string) > 2]
    completeness *= _falling(sum(string not in statement for string in expected), 2, 25)
    completeness *= 0.8 if _ABOUT_OUTPUT.search(lower.partition("\n")[0]) else 1
    return completeness * (1 if _RULE.search(lower) else 0.9)


def _telling_words(statement: str) -> int:
    return len(set(_WORD.findall(statement.lower())) - FILLER)


def _unsaid(change: Change, statement: str) -> int:
    """How many words the titles of the new tests have that the statement lacks."""
    titles = " ".join(map("".join, _TEST_TITLE.findall("\n".join(change.added("test")))))
    return len(_stems(titles) - _stems(statement))


def _stems(text: str) -> set[str]:
    return {word[:4] for word in map(str.lower, _WORD_OF_A_NAME.findall(text)) if word not in FILLER}


def _challenge(git: Git, change: Change, statement: str, from_issue: bool) -> float:
    # To say what a fix of a line or two does is nearly to say what it is.
    challenge = min(1, 0.85 + 0.05 * len(change.statements()))
    if from_issue:
        return challenge
    # The longer that the author of a fix goes on, the likelier it is that some of it is about the means.
    challenge *= _falling(len(statement.split()), 70, 150) * _falling(statement.count("\n\n"), 3, 10)
    challenge *= 0.6 if reasons_about_a_fault(statement) else 1
    return challenge * (0.2 if title_tells_how(git, statement.partition("\n")[0], change) else 1)


def _focus(change: Change) -> float:
    focus = _falling(len(change.statements()), 3, 50) * _falling(len(change.removed("code")), 40, 200)
    focus *= _falling(len(change.paths("code")), 3, 8)
    return focus * (0.2 if is_branch_merge(change) else _falling(len(change.merged), 3, 12))


def _evidence(change: Change) -> float:
    evidence = 1 if change.added("test") else 0.7
    evidence *= _falling(len(change.removed("test")), 10, 60)  # Old tests that are rewritten follow the fix.
    evidence *= 0.5 if any(".snap" in path for path in change.paths("test")) else 1  # It pins exact output.
    evidence *= 0.5 if change.paths("data") else 1  # The tests may expect what such a file says.
    evidence *= 0.75 if _READS_INSIDES.search(joined(change.added("test"))) else 1
    return evidence * (0.2 if tests_new_insides(change) else 1)


def _falling(amount: int, free: int, halving: int) -> float:
    """1 up to `free`, and a half at `halving` more."""
    return halving / (halving + max(0, amount - free))
