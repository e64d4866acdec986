"""What the build systems read from a project's files, with nothing run."""

import json
import subprocess
from datetime import UTC, datetime

import pytest

from league.records.task_settings import BuildSettings
from league.repos.build_systems.compose import recipe_for
from league.repos.build_systems.node_scripts import find_runner
from league.repos.build_systems.project import Project, in_each_side
from league.repos.build_systems.recipe import Subject
from league.repos.git import Git
from tests.support.history import History

JEST = {"devDependencies": {"jest": "1"}}


@pytest.mark.parametrize(
    ("script", "start", "builds"),
    [
        ("npm run lint && npm run unit", "TZ=UTC mocha --require esm 'spec/**/*.js' ", ()),
        (
            "node --experimental-vm-modules node_modules/jest/bin/jest.js --watch -i",
            "NODE_OPTIONS=--experimental-vm-modules jest ",
            (),
        ),
        ("tsc --noEmit && vitest run --coverage src", "vitest src ", ()),
        ("xo && pnpm build && ava --verbose && tsc", 'ava   "$@"', ("npm run build",)),
    ],
)
def test_the_runner_is_called_as_the_project_calls_it(tmp_path, script, start, builds):
    unit = "cross-env TZ=UTC mocha --require esm --reporter=dot 'spec/**/*.js'"
    scripts = {"test": script, "lint": "npm test", "unit": unit, "build": "rollup"}
    git = Git.create(tmp_path / "git", "sha1")
    runner = find_runner(Project(git, git.tree_of({"package.json": json.dumps({"scripts": scripts})})))
    assert (runner.plain[: len(start)], runner.builds) == (start, builds)


def steps_of(tmp_path, profile, files, before=None, **changes):
    history = History(tmp_path)
    base, commit = history.commit("Start", before or files), history.commit("Change", files)
    git = Git.create(tmp_path / "ours", "sha1", tmp_path / ".git/objects")
    subject = Subject(commit, commit, datetime(2025, 3, 1, tzinfo=UTC), "1", BuildSettings(profile=profile))
    return recipe_for(git, subject._replace(base=base, **changes)).steps


def requires(pythons):
    return {"pyproject.toml": f'[project]\nrequires-python = "{pythons}"'}


@pytest.mark.parametrize(
    ("profile", "files", "changes", "wanted"),
    [
        ("python", {}, {}, ("python", "3.13", "3.9", "3.13")),
        ("python", requires(">=3.10,<3.12"), {}, ("python", "3.11", "3.10", "3.11")),
        ("python", requires(">=3.14"), {}, ("python", "3.14", "3.14", "3.14")),
        ("python", {".python-version": "\ufeff3.12.4\r\n"}, {}, ("python", "3.12", "3.12", "3.12")),
        ("python", {".python-version": "3.12"}, {"recipe_version": 1}, ("python", "3.12", "", "")),
        (
            "python",
            {".python-version": "3.12"},
            {"build": BuildSettings(profile="python", tools=["Python = 3.10"])},
            ("python", "3.10", "3.10", "3.10"),
        ),
        ("node", {"package.json": json.dumps(JEST), ".nvmrc": "v24.1.0"}, {}, ("nodejs", "24", "24", "24")),
        (
            "node",
            {"package.json": json.dumps(JEST | {"engines": {"node": ">=8"}})},
            {},
            ("nodejs", "22", "20.0", ""),
        ),
        ("go", {"go.mod": "module a\ngo 1.22.3\n"}, {}, ("go-nocgo", "1.22", "1.22.3", "")),
        ("cargo", {"Cargo.toml": "", "rust-toolchain": "1.80.1"}, {}, ("rust", "1.80", "", "")),
        (
            "maven",
            {"pom.xml": "<maven.compiler.source>1.6</maven.compiler.source>"},
            {},
            ("openjdk", "8", "", ""),
        ),
        ("maven", {"pom.xml": "<java.version>21</java.version>"}, {}, ("openjdk", "21", "", "")),
        ("gradle", {"build.gradle.kts": "jvmToolchain(11)"}, {}, ("openjdk", "11", "", "")),
    ],
)
def test_a_toolchain_is_at_the_projects_version(tmp_path, profile, files, changes, wanted):
    tools = json.loads(steps_of(tmp_path, profile, files, **changes)[0].variables["TOOLS"])
    assert wanted in [(package, version, oldest, newest) for package, version, _, oldest, newest in tools]


@pytest.mark.parametrize(
    ("declared", "used"), [("6.32.1", "7"), ("7.9.4", "7"), ("8.1.0", "8"), ("9.1.0", "9.1.0")]
)
def test_a_pnpm_that_cannot_download_on_our_node_gives_way_to_a_later_release(tmp_path, declared, used):
    manifest = json.dumps(JEST | {"packageManager": f"pnpm@{declared}"})
    steps = steps_of(tmp_path, "node", {"package.json": manifest, "pnpm-lock.yaml": ""})
    assert f"pnpm@{used}" in [step.variables.get("MANAGER") for step in steps]


@pytest.mark.parametrize(
    ("path", "form"),
    [
        ("setup.py", "setup(install_requires=[{}'decorator'])"),
        ("setup.py", "install_requires = [{}'decorator']\nsetup(install_requires=install_requires)"),
        ("setup.cfg", "[metadata]\nname = calc\n[options]\ninstall_requires =\n  {}\n  decorator"),
    ],
)
def test_a_dependency_that_the_change_removes_is_still_installed(tmp_path, path, form):
    before = {path: form.format("'six>=1.4', " if path == "setup.py" else "six>=1.4")}
    lock, *_ = (s for s in steps_of(tmp_path, "python", {path: form.format("")}, before) if s.name == "lock")
    wanted = lock.variables["REQUIREMENTS"].splitlines()
    assert "six>=1.4" in wanted and "decorator" not in wanted


@pytest.mark.parametrize(("script", "exit_code"), [("false\ntrue", 1), ("true", 0)])
def test_any_command_that_fails_fails_a_sides_set_up(tmp_path, script, exit_code):
    (tmp_path / "side0/a b").mkdir(parents=True)
    assert subprocess.call(["sh", "-c", in_each_side("a b", script)], cwd=tmp_path) == exit_code
