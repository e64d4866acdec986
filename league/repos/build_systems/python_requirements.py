"""Reads what a Python project's tests need, without running any of it."""

import ast
import configparser
import posixpath
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name

from league.repos.build_systems.project import Project, table

TEST_NAMES = ("test", "tests", "testing")
DEVELOPER_NAMES = ("dev", "develop", "development")
PACKAGING_FILES = ["pyproject.toml", "setup.py", "setup.cfg"]
LOCK_FILES = ("uv.lock", "poetry.lock", "pdm.lock", "pylock.toml")
_LOCKED = re.compile(r'^name = "([\w.-]+)"\r?\nversion = "(\d[\w.!+]*)"', re.MULTILINE)


def name_of(requirement: str) -> str | None:
    """None for a path, an option or anything else that is not a package from an index."""
    try:
        parsed = Requirement(requirement)
    except InvalidRequirement:
        return None
    return None if (parsed.url or "").startswith(("file:", ".")) else canonicalize_name(parsed.name)


class Declarations:
    """What a Python project says of itself, in any of the files where projects say it."""

    def __init__(self, project: Project) -> None:
        self._text = project.text
        self._pyproject = project.toml("pyproject.toml")
        self._project = self._at("project")

    @cached_property
    def name(self) -> str | None:
        declared = self._project.get("name") or self._at("tool", "poetry").get("name")
        found = re.search(r"""\bname\s*=\s*(?:["']([\w.-]+)["']|([\w.-]+)$)""", self._setup, re.MULTILINE)
        name = declared or (found and (found[1] or found[2]))
        return canonicalize_name(name) if name else None

    @property
    def is_package(self) -> bool:
        return bool(self.name or "setup(" in self._setup)

    @property
    def needs_building(self) -> bool:
        """Whether only its build backend can say what it depends on."""
        dynamic = {"dependencies", "optional-dependencies"} & set(self._project.get("dynamic", ()))
        return self.is_package and bool(dynamic or not self._project)

    @property
    def pythons(self) -> SpecifierSet:
        """The versions of Python that it supports."""
        found = re.search(r"""python_requires\s*=\s*["']?([^"'\n]+)""", self._setup)
        poetry = str(self._at("tool", "poetry", "dependencies").get("python", "")).replace("^", ">=")
        with suppress(InvalidSpecifier):
            return SpecifierSet(str(self._project.get("requires-python") or (found[1] if found else poetry)))
        return SpecifierSet()

    @property
    def has_extensions(self) -> bool:
        """Whether setuptools compiles a part of it."""
        declared = "ext-modules" in self._at("tool", "setuptools")
        return declared or bool(re.search(r"\b(ext_modules|cffi_modules)\b", self._setup))

    def build_requirements(self) -> list[str]:
        return ["setuptools", *self._at("build-system").get("requires", ())]

    def requirements(self) -> list[str]:
        """Those for developers stand in only where none are named for tests: they tend to be many."""
        for_tests = self._named(TEST_NAMES) or self._tox() or self._named(DEVELOPER_NAMES)
        listed = [*self._project.get("dependencies", ()), *self._file("requirements.txt", set()), *for_tests]
        return [line for line in self._with_own_extras(listed, set()) if name_of(line)]

    def install_requires(self) -> list[str]:
        """What setup.cfg and setup.py spell out under that name. Only building them tells all of it."""
        lines = self._ini("setup.cfg").get("options", "install_requires", fallback="").splitlines()
        with suppress(SyntaxError, ValueError, RecursionError):
            for node in ast.walk(ast.parse(self._text("setup.py"))):
                match node:
                    case ast.keyword("install_requires", ast.List(items)) | ast.Assign(
                        [ast.Name("install_requires" | "INSTALL_REQUIRES")], ast.List(items)
                    ):
                        lines += [str(item.value) for item in items if isinstance(item, ast.Constant)]
        return [line for line in lines if name_of(line)]

    def locked(self) -> list[str]:
        """The versions that its lock file has, which are what its tests were passing with."""
        text = self._text(*LOCK_FILES)
        return [f"{name}=={version}" for name, version in _LOCKED.findall(text)]

    def extras(self) -> list[str]:
        """For a project that needs building. An extra that it turns out not to have is ignored."""
        has_test_extra = re.search(r"""(^\s*|["'])test(s|ing)?["']?\s*[:=]""", self._setup, re.MULTILINE)
        return [*TEST_NAMES, *([] if has_test_extra or self._named(TEST_NAMES) else DEVELOPER_NAMES)]

    def _named(self, names: tuple[str, ...]) -> list[str]:
        found: list[str] = []
        for name in names:
            found += self._extra(name) + list(self._group(name, set()))
            found += self._at("tool", "poetry", "group", name, "dependencies").keys()
            found += self._at("tool", "poetry", f"{name}-dependencies").keys()
            found += self._at("tool", "uv").get(f"{name}-dependencies", ())
            found += self._at("tool", "pdm", "dev-dependencies").get(name, ())
            found += self._at("tool", "hatch", "envs", name).get("dependencies", ())
            files = [f"requirements{joint}{name}.txt" for joint in "-_/."]
            for path in (*files, *(f"{name}{joint}requirements.txt" for joint in "-_/")):
                found += self._file(path, set())
        return found

    def _tox(self) -> list[str]:
        tox = self._ini("tox.ini")
        lines = tox.get("testenv", "deps", fallback="").replace("{toxinidir}/", "")
        extras = re.findall(r"[\w-]+", tox.get("testenv", "extras", fallback=""))
        return [*self._lines(lines, "", set()), *(line for extra in extras for line in self._extra(extra))]

    def _ini(self, path: str) -> configparser.ConfigParser:
        parsed = configparser.ConfigParser(interpolation=None, strict=False)
        with suppress(configparser.Error):
            parsed.read_string(self._text(path))
        return parsed

    def _extra(self, name: str) -> list[str]:
        return list(self._at("project", "optional-dependencies").get(name, ()))

    def _with_own_extras(self, requirements: Iterable[str], seen: set[str]) -> Iterator[str]:
        for line in requirements:
            if self.name is None or name_of(line) != self.name:
                yield line
                continue
            for extra in Requirement(line).extras - seen:
                seen.add(extra)
                yield from self._with_own_extras(self._extra(extra), seen)

    def _group(self, name: str, seen: set[str]) -> Iterator[str]:
        seen.add(name)
        for item in self._at("dependency-groups").get(name, ()):
            if isinstance(item, str):
                yield item
            elif item["include-group"] not in seen:
                yield from self._group(item["include-group"], seen)

    def _file(self, path: str, seen: set[str]) -> Iterator[str]:
        if path not in seen:
            seen.add(path)
            yield from self._lines(self._text(path), posixpath.dirname(path), seen)

    def _lines(self, text: str, folder: str, seen: set[str]) -> Iterator[str]:
        for raw in re.sub(r"\\\r?\n", " ", text).splitlines():
            line = re.sub(r"(^|\s)(#|--hash).*", "", raw).strip()
            if included := re.fullmatch(r"(?:-r|--requirement)[ =]*(.+)", line):
                yield from self._file(posixpath.normpath(posixpath.join(folder, included[1])), seen)
            elif own_extras := re.fullmatch(r"(?:-e\s*)?\.(\[.*\])", line):
                yield f"{self.name or ''}{own_extras[1]}"
            elif name_of(line):
                yield line

    @cached_property
    def _setup(self) -> str:
        return f"{self._text('setup.cfg')}\n{self._text('setup.py')}".replace("\r\n", "\n")

    def _at(self, *keys: str) -> dict[str, Any]:
        return table(self._pyproject, *keys)
