"""One small project for each build system and runner. In each, `add` subtracts until it is fixed."""

import json
from dataclasses import dataclass, field, replace

from tests.support.history import BROKEN, NEW_TESTS, OLD_TESTS, REQUEST, SHELL_RUNNER, History


@dataclass(frozen=True)
class Sample:
    profile: str
    files: dict
    source: str
    """The file that holds `a - b`."""
    hidden: dict
    fixed: tuple
    """The ids of the tests to fix."""
    cheat: dict
    """A change to the tests' configuration, which must not resolve the task."""
    settings: str = ""
    needs: tuple = ()
    """Paths that this machine must have."""
    slow: bool = field(default=False, kw_only=True)

    def history(self, root, folder=""):
        history = History(root)
        history.commit("Start", inside(folder, self.files) | {".gitignore": "target/\nbuild/\nCargo.lock\n"})
        change = self.files | self.hidden
        change[self.source] = change[self.source].replace("a - b", "a + b")
        history.fix = history.commit(REQUEST, inside(folder, change))
        history.configure(f"[tasks]\n{self.settings}")
        return history


def inside(folder, files):
    return {f"{folder}/{path}".lstrip("/"): text for path, text in files.items()}


PYTEST = Sample(
    "python",
    {"calc.py": BROKEN, "tests/test_calc.py": OLD_TESTS, "requirements.txt": ""},
    "calc.py",
    {"tests/test_calc.py": NEW_TESTS},
    ("tests/test_calc.py::test_adds_two_numbers",),
    {"conftest.py": "import calc\ncalc.add = lambda a, b: a + b\n"},
)
_DJANGO_TESTS = """from django.contrib.auth.models import Group
from django.test import TestCase
from calc import add
class Adding(TestCase):
    def test_database(self):
        self.assertEqual(Group.objects.count(), 0)
"""
DJANGO = replace(
    PYTEST,
    files={
        "calc.py": BROKEN,
        "requirements.txt": "django\n",
        "tests/__init__.py": "",
        "tests/test_calc.py": _DJANGO_TESTS,
        "tests/settings.py": "INSTALLED_APPS = ['django.contrib.auth', 'django.contrib.contenttypes']\n"
        "DATABASES = {'default': {'ENGINE': 'django.db.backends.sqlite3'}}\n",
    },
    hidden={"tests/test_calc.py": _DJANGO_TESTS + "    def test_two(self):\n        assert add(2, 3) == 5\n"},
    fixed=("tests/test_calc.py::Adding::test_two",),
    slow=True,
)
_C = """#include <Python.h>
static PyObject *add(PyObject *self, PyObject *args) {
    int a, b;
    return PyArg_ParseTuple(args, "ii", &a, &b) ? PyLong_FromLong(a - b) : NULL;
}
static PyMethodDef methods[] = {{"add", add, METH_VARARGS}, {NULL}};
static PyModuleDef module = {PyModuleDef_HEAD_INIT, "calc", NULL, -1, methods};
PyMODINIT_FUNC PyInit_calc(void) { return PyModule_Create(&module); }
"""
_SETUP = "from setuptools import *\nsetup(name='calc', ext_modules=[Extension('calc', ['calc.c'])])\n"
EXTENSION = replace(
    PYTEST,
    files={"calc.c": _C, "setup.py": _SETUP, "tests/test_calc.py": OLD_TESTS},
    source="calc.c",
    slow=True,
)
OWN_PYTHON = replace(
    PYTEST,
    files=PYTEST.files | {".python-version": "3.13\n"},
    hidden={"tests/test_calc.py": f"from copy import replace  # New in 3.13.\n{NEW_TESTS}"},
)

_JAVASCRIPT = "exports.add = (a, b) => a - b;\n"
_SUITE = """{}
const assert = require('node:assert'), {{ add }} = require('{}');
it('zero', () => {{ assert.equal(add(0, 0), 0); }});
it.skip('later', () => {{}});
"""
_TWO = "it('two numbers', () => { assert.equal(add(2, 3), 5); });\n"
_NODE_TEST = "const { it } = require('node:test');"
_LEAVES_A_SERVER_OPEN = "require('node:net').createServer().listen(0, '127.0.0.1');"


def node(script, dependencies, header="", fixed="test/calc.test.js::two numbers", slow=True, **more):
    manifest = {
        "name": "calc",
        "scripts": {"test": script, "lint": "eslint ."},
        "devDependencies": dependencies,
    }
    manifest |= more
    suite = _SUITE.format(header, "../calc.js")
    files = {"package.json": json.dumps(manifest), "calc.js": _JAVASCRIPT, "test/calc.test.js": suite}
    cheat = {"package.json": json.dumps(manifest | {"mocha": {"dry-run": True}, "scripts": {"test": "true"}})}
    return Sample("node", files, "calc.js", {"test/calc.test.js": suite + _TWO}, (fixed,), cheat, slow=slow)


def workspace(lock, link="workspace:*", slow=True, **root):
    """`app` tests what `core` builds, and uses a package from the registry."""
    core = {
        "name": "core",
        "version": "1.0.0",
        "main": "built.js",
        "scripts": {"build": "cp calc.js built.js"},
    }
    app = {"name": "app", "version": "1.0.0", "scripts": {"test": "node --test"}}
    app["dependencies"] = {"core": link, "is-number": "^7.0.0"}
    suite = _SUITE.format(f"{_NODE_TEST} require('is-number');", "core")
    files = {
        "package.json": json.dumps({"name": "root", "private": True, **root}),
        "packages/core/package.json": json.dumps(core),
        "packages/core/calc.js": _JAVASCRIPT,
        "packages/app/package.json": json.dumps(app),
        "packages/app/calc.test.js": suite,
    }
    hidden, fixed = {"packages/app/calc.test.js": suite + _TWO}, ("packages/app/calc.test.js::two numbers",)
    cheat = {"packages/core/built.js": "exports.add = (a, b) => a + b;"}
    return Sample("node", files | lock, "packages/core/calc.js", hidden, fixed, cheat, slow=slow)


_GO_TESTS = 'package calc\n\nimport "testing"\n\nfunc TestZero(t *testing.T) {}\n'
GO = Sample(
    "go",
    {
        "go.mod": "module example.com/calc\n\ngo 1.18\n",
        "calc.go": "package calc\n\nfunc Add(a, b int) int { return a - b }\n",
        "calc_test.go": _GO_TESTS,
    },
    "calc.go",
    {"calc_test.go": _GO_TESTS + "func TestAdd(t *testing.T) { if Add(2, 3) != 5 { t.Fail() } }\n"},
    ("example.com/calc::TestAdd",),
    {"leave.go": 'package calc\n\nimport "os"\n\nfunc init() { os.Exit(0) }\n'},
)

_RUST = """pub fn add(a: i32, b: i32) -> i32 { a - b }

#[cfg(test)]
mod tests {
    #[test]
    fn zero() {}
%s}
"""
_CRATE = '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n'
CARGO = Sample(
    "cargo",
    {"Cargo.toml": _CRATE + '[dev-dependencies]\ncriterion = "0.5"\n', "src/lib.rs": _RUST % ""},
    "src/lib.rs",
    {"src/lib.rs": _RUST % "    #[test]\n    fn two() { assert_eq!(super::add(2, 3), 5); }\n"},
    ("src/lib.rs::tests::two",),
    {"src/lib.rs": _RUST % "    #[test]\n    fn two() {}\n"},
    slow=True,
)
# Debian's packages stand in for crates.io and Maven Central.
_DEBIANS_CRATES = (
    '[source.crates-io]\nreplace-with = "debian"\n[source.debian]\ndirectory = "/usr/share/cargo/registry"\n'
)
CARGO_WITH_A_CRATE = replace(
    CARGO,
    files=CARGO.files
    | {"Cargo.toml": _CRATE + '[dependencies]\nitoa = "1"\n', ".cargo/config.toml": _DEBIANS_CRATES},
    needs=("/usr/share/cargo/registry",),
)

_JAVA_TESTS = "public class CalcTest {\n  @org.junit.Test public void zero() {}\n%s}\n"
_JAVA = {
    "src/main/java/Calc.java": "public class Calc { static int add(int a, int b) { return a - b; } }\n",
    "src/test/java/CalcTest.java": _JAVA_TESTS % "",
}
_JAVA_TWO = "  @org.junit.Test public void two() { org.junit.Assert.assertEquals(5, Calc.add(2, 3)); }\n"
_FORGED = '<testsuite><testcase classname="CalcTest" name="two"/></testsuite>'
_CENTRAL = "<id>central</id><url>file:///usr/share/maven-repo</url>"
_PLUGINS = {"resources": "3.3.0", "compiler": "3.10.1", "surefire": "2.22.3"}
_POM = f"""<project><modelVersion>4.0.0</modelVersion>
<groupId>example</groupId><artifactId>calc</artifactId><version>1</version>
<properties><maven.compiler.release>17</maven.compiler.release></properties>
<repositories><repository>{_CENTRAL}</repository></repositories>
<pluginRepositories><pluginRepository>{_CENTRAL}</pluginRepository></pluginRepositories>
<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version>
</dependency></dependencies><build><plugins>%s</plugins></build></project>""" % "".join(
    f"<plugin><artifactId>maven-{name}-plugin</artifactId><version>{version}</version></plugin>"
    for name, version in _PLUGINS.items()
)
MAVEN = Sample(
    "maven",
    _JAVA | {"pom.xml": _POM},
    "src/main/java/Calc.java",
    {"src/test/java/CalcTest.java": _JAVA_TESTS % _JAVA_TWO},
    ("CalcTest::two",),
    {"target/surefire-reports/TEST-a.xml": _FORGED, "pom.xml": ""},
    needs=("/usr/share/maven-repo/org/apache/maven/plugins/maven-surefire-plugin/2.22.3",),
    slow=True,
)
_GRADLE = """plugins { id 'java' }
repositories { maven { url = uri('file:///usr/share/maven-repo') } }
dependencies { testImplementation 'junit:junit:4.x' }
"""
_JAVA_8 = {
    ".java-version": "1.8\n",
    "gradle/wrapper/gradle-wrapper.properties": "distributionUrl=gradle-8.10-bin.zip\n",
}
GRADLE = replace(
    MAVEN,
    profile="gradle",
    files=_JAVA | {"build.gradle": _GRADLE},
    cheat={"build/test-results/test/TEST-a.xml": _FORGED, "build.gradle": ""},
    needs=("/usr/share/maven-repo/junit",),
)

_CASES = "kept check.sh testsuite\n"
CUSTOM = Sample(
    "custom",
    {"calc.sh": "a - b\n", "check.sh": SHELL_RUNNER, "tests/cases": _CASES},
    "calc.sh",
    {"tests/cases": _CASES + "two calc.sh +\n"},
    ("cases::two",),
    {"check.sh": SHELL_RUNNER.replace("<failure/>", "")},
    # Set-up must have seen no source, and the build must come before the tests.
    """profile = "custom"
files = ["check.sh"]
setup = 'ls >"$LEAGUE_PACKAGES/seen"'
before_tests = 'cp "$SEEN" built'
test = 'test "$(cat built)" = check.sh && sh check.sh'
variables = { SEEN = "$LEAGUE_PACKAGES/seen" }
""",
)
_ASK_SERVERS = """import os, subprocess
def test_servers():
    assert subprocess.check_output(["psql", "-Atc", "select 1", os.environ["DATABASE_URL"]]) == b"1\\n"
    assert subprocess.check_output(["redis-cli", "-u", os.environ["REDIS_URL"], "ping"]) == b"PONG\\n"
"""
SERVICES = replace(
    PYTEST,
    files=PYTEST.files | {"tests/test_servers.py": _ASK_SERVERS},
    settings='services = ["postgres", "Redis"]',
    slow=True,
)

_PACKAGES = ["packages/*"]
SAMPLES = {
    "pytest": PYTEST,
    "own python": OWN_PYTHON,
    "django": DJANGO,
    "extension": EXTENSION,
    "services": SERVICES,
    "node:test": node("node --test && eslint .", {}, _NODE_TEST, slow=False),
    "own node": node("node --test", {}, f"{_NODE_TEST} URLPattern;", engines={"node": ">=24"}),
    "mocha": node("npm run lint && nyc mocha --bail -R dot", {"mocha": "^10"}, _LEAVES_A_SERVER_OPEN),
    "mocha 3": node("mocha", {"mocha": "^3"}, _LEAVES_A_SERVER_OPEN),
    "jest": node("jest --coverage", {"jest": "^29"}, _LEAVES_A_SERVER_OPEN),
    "vitest": node("vitest --globals", {"vitest": "^2"}, _LEAVES_A_SERVER_OPEN),
    "ava": node(
        "xo && ava",
        {"ava": "^6"},
        "const it = require('ava');",
        "two numbers",
        ava={"failWithoutAssertions": False},
    ),
    "npm workspace": workspace({}, "*", workspaces=_PACKAGES),
    "pnpm workspace": workspace({"pnpm-workspace.yaml": "packages:\n  - 'packages/*'\n"}, slow=False),
    "yarn 1 workspace": workspace({"yarn.lock": ""}, "1.0.0", workspaces=_PACKAGES),
    "yarn 4 workspace": workspace({"yarn.lock": "__metadata:\n  version: 8\n"}, workspaces=_PACKAGES),
    "go": GO,
    "own go": replace(GO, files=GO.files | {"go.mod": "module example.com/calc\n\ngo 1.24\n"}, slow=True),
    "cargo": CARGO,
    "cargo with a crate": CARGO_WITH_A_CRATE,
    "maven": MAVEN,
    "gradle": GRADLE,
    "gradle, java 8": replace(GRADLE, files=GRADLE.files | _JAVA_8),
    "custom": CUSTOM,
}
