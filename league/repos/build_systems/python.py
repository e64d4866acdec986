"""Python with uv and pytest, which also runs unittest's and Django's tests."""

import re
import shlex
from collections.abc import Sequence
from datetime import timedelta

from league.repos.build_systems.base import BuildSystem
from league.repos.build_systems.project import Project
from league.repos.build_systems.python_requirements import PACKAGING_FILES, Declarations, name_of
from league.repos.build_systems.recipe import C_COMPILER, Recipe, Step, Subject, Tool
from referee.patches.protected import in_test_folder

OLDEST_MINOR = 9
"""Our scripts need Python 3.9."""
CARRY_ON = "--continue-on-collection-errors"
"""One file that cannot be loaded, perhaps for want of a submodule, must not stop an agent's other tests."""
SET_UP = 'python3 "$LEAGUE_KIT/python_setup.py" '
BUILD_EXTENSIONS = """set -- setup.py
test -f setup.py || set -- -c 'import setuptools; setuptools.setup()'
python "$@" --quiet build_ext --inplace"""
_TOP_LEVEL = re.compile(r"(?:src/)?([A-Za-z]\w*[A-Za-z0-9])(?:/__init__)?\.py")
_TEST_MODULE = re.compile(r"(^|/)(test[^/]*|[^/]*_tests?)\.py$")
_NAMES_SETTINGS = (
    "pytest.ini",
    "pyproject.toml",
    "setup.cfg",
    "tox.ini",
    "runtests.py",
    "manage.py",
    "Makefile",
)
_DJANGO_SETTINGS = re.compile(r"""(?:DJANGO_SETTINGS_MODULE|--settings|--ds)["'\], =]+(\w+(?:\.\w+)*)""")


class Python(BuildSystem):
    """Tests a Python project with pytest, in a virtual environment that uv fills."""

    name = "python"
    languages = ("Python",)
    manifests = (*PACKAGING_FILES, "requirements.txt", "manage.py")
    test_files = r"(^|/)(tests?_[^/]*|[^/]*_tests?|tests?)\.py$"
    configuration_files = r"""
        conftest\.py | \.?pytest\.(ini|toml) | tox\.ini | setup\.cfg | pyproject\.toml | [^/]*\.pyc
        | (site|user)customize(\.[^/]*)? | [^/]*\.(dist|egg)-info | __pycache__"""
    dependency_files = r"""
        [\w-]*(requirements|constraints)[\w/-]*\.(txt|in) | pyproject\.toml | setup\.(py|cfg) | Pipfile"""

    def recipe(self, before: Project, after: Project, subject: Subject) -> Recipe:
        old, new = Declarations(before), Declarations(after)
        settings = _django_settings(after, [*new.requirements(), *subject.build.requirements])
        added = ["pytest", *(["pytest-django"] if settings else [])]
        added += new.build_requirements() if new.has_extensions else []
        steps = [_lock(after, subject, old, new, added), Step("packages", SET_UP + "packages", reads="lock")]
        if old.is_package:
            steps.append(_metadata(before, subject))
        python, arguments = _python(after, new, subject), shlex.join(subject.build.test_args)
        return Recipe(
            steps,
            test=f'python "$LEAGUE_KIT/run_pytest.py" {arguments} --league-only "$@"',
            try_tests=f'test $# = 0 && set -- {arguments}\npython -m pytest {CARRY_ON} "$@"',
            prepare='cp -Rn "$LEAGUE_PROJECT/generated/." . 2>/dev/null' if old.is_package else "",
            build=BUILD_EXTENSIONS if new.has_extensions else "",
            # The sandbox's own Python may lack the headers that an extension needs.
            tools=[python._replace(probe=""), C_COMPILER] if new.has_extensions else [python],
            programs=["uv"],
            path=["$LEAGUE_PACKAGES/venv/bin", *["$LEAGUE_PROJECT/bin"] * old.is_package],
            variables={"DJANGO_SETTINGS_MODULE": settings} if settings else {},
            select=_select,
        )


def _select(files: Sequence[str]) -> Sequence[str]:
    return files if all(map(_TEST_MODULE.search, files)) else ()


def _python(project: Project, declared: Declarations, subject: Subject) -> Tool:
    """The version that the project pins, or else any that it supports and that was out at the time."""
    if pinned := re.search(r"^3\.(\d+)", project.setting(".python-version", ".python-version-default"), re.M):
        minors = [max(int(pinned[1]), OLDEST_MINOR)]
    else:
        # A new Python comes out each October, and its wheels follow within three months.
        released = max((subject.committed_at - timedelta(days=15)).year - 2012, OLDEST_MINOR)
        supported = [minor for minor in range(OLDEST_MINOR, 40) if f"3.{minor}.99" in declared.pythons]
        minors = [minor for minor in supported if minor <= released] or supported[:1] or [OLDEST_MINOR]
    return Tool("python", f"3.{minors[-1]}", "python3 --version", f"3.{minors[0]}", f"3.{minors[-1]}")


def _django_settings(project: Project, requirements: list[str]) -> str | None:
    """The settings module that the project's own scripts name, or else one that lies among its tests."""
    names = [name_of(line) or "" for line in requirements]
    if "manage.py" not in project.files and not any(name.startswith("django") for name in names):
        return None
    for path in _NAMES_SETTINGS:
        if found := _DJANGO_SETTINGS.search(project.text(path)):
            return found[1]
    modules = [path for path in project.files if in_test_folder(path) and path.endswith("settings.py")]
    return min(modules, key=len).removesuffix(".py").replace("/", ".") if modules else None


def _lock(after: Project, subject: Subject, old: Declarations, new: Declarations, added: list[str]) -> Step:
    wanted = [*new.requirements(), *subject.build.requirements, *added]
    names = set(map(name_of, [*wanted, *new.install_requires()]))
    # What the change removes is still needed at its base.
    wanted += [line for line in [*old.requirements(), *old.install_requires()] if name_of(line) not in names]
    variables = {
        "LEAGUE_DATE": subject.committed_at.isoformat(),
        "LOCKED": " ".join(new.locked()),
        "OWN_NAMES": " ".join(sorted(_own_modules(after) | {new.name or ""})),
    }
    if new.needs_building:
        wanted.append(f".[{','.join(new.extras())}]")
        variables["SETUPTOOLS_SCM_PRETEND_VERSION"] = subject.version
    variables["REQUIREMENTS"] = "\n".join(sorted(set(wanted)))
    if not new.needs_building:
        return Step("lock", SET_UP + "lock", None, variables)
    return Step("lock", f"cd ./{shlex.quote(after.folder)} && {SET_UP}lock", subject.commit, variables)


def _metadata(before: Project, subject: Subject) -> Step:
    """It is built from an ancestor of the base, so it holds nothing of the fix, and many commits share it."""
    anchor, date = before.last_change(PACKAGING_FILES)
    variables = {"LEAGUE_DATE": date, "SETUPTOOLS_SCM_PRETEND_VERSION": subject.version}
    script = f"cd ./{shlex.quote(before.folder)} && {SET_UP}project"
    return Step("project", script, anchor, variables, optional=True)


def _own_modules(project: Project) -> set[str]:
    """A dependency may depend on a release of the project, which could have the fix. None is installed."""
    found = (_TOP_LEVEL.fullmatch(path) for path in project.files if not in_test_folder(path))
    return {module[1] for module in found if module}
