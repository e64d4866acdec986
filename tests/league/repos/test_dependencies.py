"""Against an index on loopback, which knows when each release came out."""

import io
import json
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from league.repos.build_systems.project import Project
from league.repos.build_systems.python_requirements import Declarations
from league.repos.git import Git
from tests.support.cli import environment
from tests.support.history import FIXED, REQUEST, History, calculator

# Name, version, date, the module's source, and what it requires.
RELEASES = [
    ("made_up_helper", "1.0", "2025-01-01", "", "calc"),
    ("made_up_helper", "2.0", "2025-06-01", "raise RuntimeError('this release is broken')", "calc"),
    ("made_up_pinned", "1.0", "2025-01-01", "", None),
    ("made_up_pinned", "1.1", "2025-02-01", "", None),
    ("calc", "9.0", "2025-01-01", FIXED, None),
]
BUILD_SYSTEM = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
# Like setuptools-scm, it takes the version from a variable if that is set.
BACKEND = """import os, zipfile

def build_wheel(folder, *_, **__):
    version = os.environ.get("SETUPTOOLS_SCM_PRETEND_VERSION") or open("VERSION").read()
    file, record = f"{NAME}-{version}-py3-none-any.whl", f"{NAME}-{version}.dist-info"
    metadata = f"Metadata-Version: 2.1\\nName: {NAME}\\nVersion: {version}\\n{NEEDS}"
    with zipfile.ZipFile(f"{folder}/{file}", "w") as wheel:
        wheel.writestr(f"{record}/METADATA", metadata)
        wheel.writestr(f"{record}/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n")
        wheel.writestr(f"{record}/RECORD", "")
    return file
"""


def packaging(name, needs=""):
    return {"pyproject.toml": BUILD_SYSTEM, "backend.py": f"NAME, NEEDS = {name!r}, {needs!r}\n{BACKEND}"}


def source_release(name, version):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        for path, text in (packaging(name) | {"VERSION": version}).items():
            member = tarfile.TarInfo(f"{name}-{version}/{path}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return content.getvalue()


def wheel(name, version, source, requires):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        record = f"{name}-{version}.dist-info"
        needs = f"Requires-Dist: {requires}\n" if requires else ""
        archive.writestr(f"{name}.py", source)
        archive.writestr(
            f"{record}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{needs}"
        )
        archive.writestr(f"{record}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        archive.writestr(f"{record}/RECORD", "")
    return content.getvalue()


class Index(BaseHTTPRequestHandler):
    def do_GET(self):
        held = {f"{n}-{v}-py3-none-any.whl": (n, date, wheel(n, v, *rest)) for n, v, date, *rest in RELEASES}
        held["made_up_source-3.0.tar.gz"] = (
            "made_up_source",
            "2025-01-01",
            source_release("made_up_source", "3.0"),
        )
        asked = self.path.strip("/")
        files = [
            {"filename": file, "url": f"/{file}", "hashes": {}, "upload-time": f"{date}T00:00:00Z"}
            for file, (name, date, _) in held.items()
            if name == asked.replace("-", "_")
        ]
        body = held[asked][2] if asked in held else json.dumps({"name": asked, "files": files}).encode()
        self.send_response(self.server.status or (200 if files or asked in held else 404))
        self.send_header("Content-Type", "application/vnd.pypi.simple.v1+json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body * (self.command == "GET"))

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def index():
    with ThreadingHTTPServer(("127.0.0.1", 0), Index) as server:
        server.status, server.url = None, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_dependencies_are_as_locked_or_dated_and_never_a_release_of_the_project(
    tmp_path, real_sandbox, index
):
    start = {
        "requirements.txt": "made-up-helper\nmade-up-pinned",
        "tests/conftest.py": "import made_up_helper\n",
    }
    start["uv.lock"] = '[[package]]\nname = "made-up-pinned"\nversion = "1.0"\n'
    history = calculator(tmp_path, start=start)
    found = history.discover(real_sandbox("bubblewrap"), env=environment(UV_INDEX=index.url))
    assert [task["commit"] for task in found["tasks"]] == [history.fix]
    (site,) = tmp_path.glob(".league/tasks/environments/packages-*/venv/lib/*/site-packages")
    assert (site / "made_up_helper-1.0.dist-info").is_dir()
    assert (site / "made_up_pinned-1.0.dist-info").is_dir()
    assert not list(site.glob("calc*"))


def test_a_dependency_that_is_built_from_source_keeps_its_own_version(tmp_path, real_sandbox, index):
    start = packaging("calc", needs="Requires-Dist: made-up-source\n") | {
        "setup.cfg": "[metadata]\nname = calc"
    }
    history = calculator(tmp_path, start=start)
    found = history.discover(real_sandbox("bubblewrap"), env=environment(UV_INDEX=index.url))
    assert [task["commit"] for task in found["tasks"]] == [history.fix]
    (site,) = tmp_path.glob(".league/tasks/environments/packages-*/venv/lib/*/site-packages")
    assert (site / "made_up_source-3.0.dist-info").is_dir()


def test_a_registry_that_is_down_rejects_nothing(tmp_path, real_sandbox, index):
    history = calculator(tmp_path, start={"requirements.txt": "no-such-release==1\n"})
    options = {"env": environment(UV_DEFAULT_INDEX=index.url, UV_HTTP_RETRIES="0")}
    index.status = 503
    reply = history.discover(real_sandbox("bubblewrap"), exit_code=1, **options)
    assert "could not be fetched" in reply["error"]["message"]
    assert history.fix not in [rejection["commit"] for rejection in reply["data"]["rejected"]]
    index.status = None
    rejection = history.discover(real_sandbox("bubblewrap"), **options)["rejected"][0]
    assert (rejection["reason"], "no-such-release" in rejection["detail"]) == ("setup_failed", True)


@pytest.mark.parametrize(
    ("files", "wanted"),
    [
        (
            {
                "pyproject.toml": '[project]\nname="x"\ndependencies=["a>1"]\n'
                'optional-dependencies={test=["b","X[more]"],more=["c"],dev=["z"]}'
            },
            ["a>1", "b", "c"],
        ),
        (
            {
                "pyproject.toml": '[dependency-groups]\ntests=["a",{include-group="b"}]\n'
                'b=["c",{include-group="tests"}]'
            },
            ["a", "c"],
        ),
        ({"pyproject.toml": '[tool.poetry.group.dev.dependencies]\na="^1"'}, ["a"]),
        (
            {
                "requirements/tests.txt": "\ufeff-r base.txt\r\nb==1 \\\r\n --hash=sha256:0  # why\r\n"
                "-e .\r\n./local",
                "requirements/base.txt": "a\n-r tests.txt",
            },
            ["a", "b==1"],
        ),
        (
            {"tox.ini": "[testenv]\ndeps =\n  a\n  py27: old\n  -r{toxinidir}/more.txt", "more.txt": "b"},
            ["a", "b"],
        ),
        ({"pyproject.toml": "not toml", "requirements-dev.txt": "a"}, ["a"]),
    ],
)
def test_requirements_are_read_wherever_projects_keep_them(tmp_path, files, wanted):
    git = Git.create(tmp_path / "git", "sha1")
    assert Declarations(Project(git, git.tree_of(files))).requirements() == wanted


@pytest.mark.thorough
def test_a_project_from_before_editable_wheels_has_its_commands(tmp_path, real_sandbox):
    history, then = History(tmp_path), {"date": "2022-01-01T00:00:00Z"}
    scripts = "entry_points={'console_scripts': ['calc=calc:main']}"
    setup = f"from setuptools import setup\nsetup(name='calc', py_modules=['calc'], {scripts})\n"
    source = "def main():\n    print(2 {} 3)\n"
    history.commit("Start", {"setup.py": setup, "calc.py": source.format("-")}, **then)
    check = "from subprocess import getoutput\ndef test_sum():\n    assert getoutput('calc') == '5'\n"
    history.commit(REQUEST, {"calc.py": source.format("+"), "tests/test_calc.py": check}, **then)
    (task,) = history.discover(real_sandbox("bubblewrap"))["tasks"]
    assert task["fail_to_pass"] == ["tests/test_calc.py::test_sum"]
