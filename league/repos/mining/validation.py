"""Finds the tests that decide a candidate, with as few runs as can be trusted.

The files of tests that it changes run first, on both sides, and most commits that give no task end there.
The whole suite then runs once, with the change. Only the tests that are still in doubt run again.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from threading import Lock

from league.records.task_settings import BuildSettings
from league.records.tasks import Rejected, Task
from league.repos.build_systems.project import Project
from league.repos.build_systems.recipe import Subject
from league.repos.environments import Environment, Environments
from league.repos.mining.assembly import assemble, check_contents
from league.repos.mining.file_kinds import kind_of
from league.repos.mining.mixed_files import protected_in
from league.repos.mining.screening import Candidate
from league.repos.patches import with_tests_of
from league.repos.repository import Repository
from league.repos.suite import checked_out, first_error, run_tests, tests_with
from referee.patches.reports import FAILED, PASSED, SKIPPED
from referee.patches.verdict import Deciders, SuiteRun, find_deciders

DATE_FORMS = ("%Y-%m-%d", "%Y%m%d", "%Y/%m/%d", "%m-%d-%Y", "%d-%m-%Y", "%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y")
STEADY_PASSES = 3
"""A test that has passed this often on other commits, and never failed with a change, is not run twice."""


class TrackRecord:
    """How one project's tests have fared on the commits validated so far. Threads can share it."""

    def __init__(self, tasks: Iterable[Task] = ()) -> None:
        self.seconds = 0.0
        """The longest that the whole suite has taken."""
        self._lock = Lock()
        self._passes: Counter[str] = Counter()
        self._unsteady: set[str] = set()
        for task in tasks:
            self._passes.update(task.pass_to_pass)
            self._unsteady.update(task.flaky)

    def steady(self) -> set[str]:
        with self._lock:
            return {test for test, passes in self._passes.items() if passes >= STEADY_PASSES} - self._unsteady

    def suspects(self, tests: Iterable[str]) -> set[str]:
        """Those of which some case has been flaky, or has failed after a change."""
        with self._lock:
            unsteady = {test.partition("[")[0] for test in self._unsteady}
        return {test for test in tests if test.partition("[")[0] in unsteady}

    def add(self, before: Sequence[SuiteRun], after: Sequence[SuiteRun], flaky: Iterable[str]) -> None:
        with self._lock:
            self.seconds = max(self.seconds, *(run.seconds for run in after))
            self._passes.update(test for run in (*before, *after) for test in tests_with(run, PASSED))
            self._unsteady.update(flaky, *(tests_with(run, FAILED) for run in after))


def validate(
    environments: Environments, candidate: Candidate, build: BuildSettings, record: TrackRecord
) -> Task:
    """Raises Rejected."""
    repository, change = environments.repository, candidate.change
    git = repository.git
    check_contents(git, candidate)
    version = repository.version_at(change.base)
    environment = environments.of(Subject(change.commit, change.base, change.committed_at, version, build))
    protected = protected_in(git, change.base, change.commit, build.protected)
    unfixed = with_tests_of(git, change.base, change.commit, protected)
    project, start = Project(git, change.commit, build.folder), Project(git, change.base, build.folder)
    files = [path for path, _ in Project(git, unfixed, build.folder).files.items() - start.files.items()]
    shared = [path for path in change.paths("test") if not path.startswith(project.from_root(""))]
    # A side's runs share one workspace, so a test that depends on what an earlier run left there shows.
    with checked_out(repository, change.commit) as fixed, checked_out(repository, unfixed) as broken:
        runs = _Runs(environment, project, fixed, broken, record)
        deciders = runs.deciders([] if shared else sorted(p for p in files if kind_of(p) != "dependency"))
    old = runs.old_among(runs.unloaded(deciders.fail_to_pass), repository, start)
    task = assemble(repository, candidate, build, _as_pass_to_pass(deciders, old))
    repository.database.set_proof(task.id, environment.id)
    return task


class _Runs:
    """The runs of one candidate's tests, before its change and after it."""

    def __init__(
        self, environment: Environment, project: Project, fixed: Path, broken: Path, record: TrackRecord
    ) -> None:
        self._environment, self._project, self._record = environment, project, record
        self._fixed, self._broken = fixed, broken
        self._before: list[SuiteRun] = []
        self._after: list[SuiteRun] = []

    def deciders(self, files: list[str]) -> Deciders:
        steady = self._record.steady()
        files = files if files and self._environment.recipe.select(files) else []
        # With no run to go by, the whole suite comes first: it shows a broken set-up, and how long to wait.
        whole = None if files and self._record.seconds else self._run_whole()
        passed_before = tests_with(self._run_before(files), PASSED)
        first = whole if whole and not files else self._run_after(files, skip=passed_before & steady)
        if not (fixed := tests_with(first, PASSED) - passed_before):
            self._record.add(self._before, self._after, ())
            raise _none_fixed(first, self._before[0])
        whole = whole or self._run_whole()
        passing = tests_with(whole, PASSED)
        doubtful = (passing - steady) | (passing & fixed)
        self._run_again(doubtful, files, whole)
        after = [whole.outcomes, *(run.outcomes for run in self._after if run is not whole)]
        before = [run.outcomes for run in self._before]
        deciders = find_deciders(before, after, steady=passing - doubtful)
        deciders = _without(deciders, _dated(deciders))
        self._record.add(self._before, self._after, deciders.flaky)
        # Grading never repeats a fail-to-pass test. A suspect whose file merely did not load is left out.
        suspects = self._record.suspects(self.unloaded(deciders.fail_to_pass))
        if not suspects.issuperset(deciders.fail_to_pass):
            deciders = _without(deciders, suspects)
        if not deciders.fail_to_pass:
            raise Rejected("flaky", f"The tests that it fixes are flaky, such as {min(fixed)}.")
        return deciders

    def unloaded(self, tests: Iterable[str]) -> set[str]:
        """Those that never ran before the change, as when their file imports a name that it adds."""
        return set(tests).difference(*(run.outcomes for run in self._before))

    def old_among(self, tests: set[str], repository: Repository, start: Project) -> set[str]:
        """Those that the base's own files of tests have too."""
        files = set(map(self._file_of, tests))
        chosen = [] if "" in files else sorted(files & start.files.keys())
        if not chosen and "" not in files:
            return set()
        with checked_out(repository, start.commit) as workspace:
            return tests & run_tests(self._environment, workspace, 1, self._patience, chosen).outcomes.keys()

    def _run_again(self, doubtful: set[str], files: list[str], whole: SuiteRun) -> None:
        """Gives each doubtful test a second run after the change, and another before it."""
        seen = {test for run in (*self._before, *self._after) if run is not whole for test in run.outcomes}
        more = {self._file_of(test) for test in (doubtful - seen if files else doubtful)}
        files = sorted({*files, *more}) if "" not in more else []
        skip = whole.outcomes.keys() - doubtful
        if any(sum(test in run.outcomes for run in self._after) < 2 for test in doubtful):
            self._run_after(files, skip)
        self._run_before(files, skip)

    def _file_of(self, test: str) -> str:
        path = test.partition("::")[0]
        spellings = (path, path.removeprefix(self._project.from_root("")))
        return next((path for path in spellings if path in self._project.files), "")

    def _run_whole(self) -> SuiteRun:
        run = self._run_after([], seed=1)
        if not tests_with(run, PASSED):
            raise Rejected("tests_failed", f"With the change, no test passes. {first_error(run)}")
        return run

    def _run_after(self, files: Sequence[str], skip: Collection[str] = (), seed: int = 2) -> SuiteRun:
        run = run_tests(self._environment, self._fixed, seed, files=files, skip=skip)
        if run.timed_out:
            raise Rejected("timeout", "With the change, its tests do not finish within timeout_seconds.")
        self._after.append(run)
        return run

    def _run_before(self, files: Sequence[str], skip: Collection[str] = ()) -> SuiteRun:
        self._before.append(
            run_tests(self._environment, self._broken, len(self._before) + 1, self._patience, files, skip)
        )
        return self._before[-1]

    @property
    def _patience(self) -> float:
        """The time limit before the change. The bug may be a hang, which is not worth the whole limit."""
        usual = max([self._record.seconds, *(run.seconds for run in self._after)])
        return min(self._environment.build.timeout_seconds, 60 + 10 * usual)


def _dated(deciders: Deciders) -> set[str]:
    """A test whose id holds today's date will have another id tomorrow."""
    days = [datetime.now(UTC) + timedelta(days) for days in (-1, 0, 1)]
    spellings = [f"{day:{form}}" for day in days for form in DATE_FORMS]
    return {test for tests in deciders for test in tests if any(day in test for day in spellings)}


def _without(deciders: Deciders, flaky: set[str]) -> Deciders:
    fail_to_pass, pass_to_pass = (tuple(t for t in tests if t not in flaky) for tests in deciders[:2])
    return Deciders(fail_to_pass, pass_to_pass, tuple(sorted({*deciders.flaky, *flaky})))


def _as_pass_to_pass(deciders: Deciders, old: set[str]) -> Deciders:
    """An old test whose file merely did not load shows no fix. If it is flaky, grading must repeat it."""
    if not (new := tuple(test for test in deciders.fail_to_pass if test not in old)):
        return deciders
    return Deciders(new, tuple(sorted({*deciders.pass_to_pass, *old})), deciders.flaky)


def _none_fixed(after: SuiteRun, before: SuiteRun) -> Rejected:
    why = "No test fails before it and passes after it."
    if failing := tests_with(after, FAILED):
        why += f" {len(failing):,} fail here even with it. {first_error(after)}"
    elif skipped := sorted(tests_with(after, SKIPPED) & tests_with(before, SKIPPED)):
        why += f" {len(skipped):,} are skipped here, such as {skipped[0]}: they may need other `tools`."
    return Rejected("no_fail_to_pass", why)
