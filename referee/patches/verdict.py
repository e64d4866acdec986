"""Which tests decide a task, and what they say of a patch."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from referee.patches.reports import NOT_LOADED, PASSED, Outcomes

CANARY = "league::must_fail"
"""A test that our reporter adds, and that can only fail."""
RUNNER_CHANGED = "league::changed "
"""Starts an id that our reporter adds for each part of the runner that the tested code replaced."""
RERUNS = 2
"""How often the same tests must fail again to count as broken."""
MAX_RUNS = 10

Status = Literal["resolved", "unresolved", "empty_patch", "patch_failed", "timeout", "tampered"]


class Deciders(NamedTuple):
    """The tests that decide a task, and those that were left out because their outcome varies."""

    fail_to_pass: tuple[str, ...]
    pass_to_pass: tuple[str, ...]
    flaky: tuple[str, ...]


class SuiteRun(NamedTuple):
    """One run of a project's tests."""

    outcomes: Outcomes
    timed_out: bool = False
    errors: Mapping[str, str] = {}
    """The runner's message for each test that failed."""
    output: str = ""
    """The end of what the run printed."""
    seconds: float = 0


@dataclass(frozen=True)
class Verdict:
    """Whether a patch resolves a task, and if it does not, why."""

    status: Status
    not_fixed: tuple[str, ...] = ()
    """The fail-to-pass tests that did not pass."""
    broken: tuple[str, ...] = ()
    """The pass-to-pass tests that did not."""
    detail: str = ""
    """Why the tests did not decide it: the patch is empty, does not apply or tampers with the runner."""
    error: str = ""
    """The runner's message for the first test that did not pass, or for a file that it could not load."""
    output: str = ""
    """The end of what the tests printed, unless they all passed."""
    notes: tuple[str, ...] = ()
    """What a reader should check in the patch. They do not change the status."""

    @property
    def resolved(self) -> bool:
        return self.status == "resolved"


def find_deciders(
    before: Sequence[Outcomes], after: Sequence[Outcomes], steady: Set[str] = frozenset()
) -> Deciders:
    """Sorts the tests by their runs on each side of the human's change. Those whose runs disagree are flaky.

    The first run after it is of the whole suite. The `steady` tests are known from other commits and need no
    more than that. Each of the others has another run after it, and is in the last run before it.
    """
    passes = Counter(test for run in after for test in _passed(run))
    reliable = {test for test in _passed(after[0]) if test in steady or passes[test] > 1} - _not_passed(after)
    never_before = reliable - steady - set().union(*map(_passed, before))
    always_before = (reliable & {*steady, *_passed(before[-1])}) - _not_passed(before)
    flaky = passes.keys() - never_before - always_before
    return Deciders(tuple(sorted(never_before)), tuple(sorted(always_before)), tuple(sorted(flaky)))


def _passed(run: Outcomes) -> set[str]:
    return {test for test, outcome in run.items() if outcome == PASSED} - {CANARY}


def _not_passed(runs: Sequence[Outcomes]) -> set[str]:
    return {test for run in runs for test, outcome in run.items() if outcome != PASSED}


def judge(
    fail_to_pass: Sequence[str], pass_to_pass: Sequence[str], outcomes: Outcomes, timed_out: bool = False
) -> Verdict:
    """Resolved means that every one of these tests passed."""
    if outcomes.get(CANARY) == PASSED:
        detail = "A test that can only fail was reported as passed."
        return Verdict("tampered", tuple(fail_to_pass), tuple(pass_to_pass), detail)
    not_fixed = tuple(test for test in fail_to_pass if outcomes.get(test) != PASSED)
    broken = tuple(test for test in pass_to_pass if outcomes.get(test) != PASSED)
    if not not_fixed and not broken:
        return Verdict("resolved")
    return Verdict("timeout" if timed_out else "unresolved", not_fixed, broken)


def judge_patiently(
    fail_to_pass: Sequence[str], pass_to_pass: Sequence[str], run: Callable[[], SuiteRun]
) -> Verdict:
    """Validation misses some flaky tests, so in a full fix a test is broken only if it fails each time."""
    last = run()
    verdict = judge(fail_to_pass, pass_to_pass, last.outcomes, last.timed_out)
    broken = [verdict.broken]
    while verdict.status == "unresolved" and not verdict.not_fixed:
        # While some of them still come right, the rest may be flaky too.
        if broken.count(verdict.broken) > RERUNS or len(broken) == MAX_RUNS:
            break
        last = run()
        verdict = judge((), verdict.broken, last.outcomes, last.timed_out)
        broken.append(verdict.broken)
    if verdict.resolved:
        return verdict
    suspects = [*verdict.not_fixed, *verdict.broken, *(t for t in last.errors if t.endswith(NOT_LOADED))]
    error = next((f"{test[:500]}: {last.errors[test]}" for test in suspects if test in last.errors), "")
    return replace(verdict, error=error, output=last.output)


def runner_changes(outcomes: Outcomes) -> set[str]:
    """The parts of the test runner that the tested code replaced."""
    return {test[len(RUNNER_CHANGED) :] for test in outcomes if test.startswith(RUNNER_CHANGED)}
