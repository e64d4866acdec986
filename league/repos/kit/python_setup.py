"""Set-up for a Python project. It runs in the sandbox, on Python 3.9 or later, and is given a step's name."""

from __future__ import annotations

import configparser
import os
import re
import shutil
import subprocess
import sys
import tempfile
from datetime import datetime
from pathlib import Path

RUNNER = ("pytest", "pluggy", "iniconfig", "py", "attrs", "exceptiongroup", "tomli", "setuptools", "wheel")
PRETENDED_VERSION = "SETUPTOOLS_SCM_PRETEND_VERSION"
EDITABLE_SINCE = "2022-10-31T00:00:00+00:00"
"""Before this, setuptools could not make the editable install that uv asks for."""
# The project's own code is found last, so that no file of a patch can stand in for pytest.
PATHS = '''"""Puts the workspace on the path, as an editable install would."""
import os
import sys

workspace = os.environ.get("LEAGUE_FOLDER", {workspace!r})
project = os.environ.get("LEAGUE_PROJECT", {project!r})
roots = ["src", "."]
if os.path.exists(project + "/roots"):
    with open(project + "/roots") as listed:
        roots = listed.read().splitlines() + roots
ROOTS = list(dict.fromkeys(os.path.normpath(os.path.join(workspace, root)) for root in roots))
sys.path += [*ROOTS, project + "/site"]
'''
SCRIPT = """#!/usr/bin/env python
import pkgutil, sys
sys.exit(pkgutil.resolve_name({!r})())
"""


def folder(name: str) -> Path:
    return Path(os.environ[f"LEAGUE_{name}"])


def uv(*arguments: str | Path, stdin: str = "") -> str:
    done = subprocess.run(
        ["uv", "--no-config", *map(str, arguments)],
        input=stdin,
        stdout=subprocess.PIPE,
        text=True,
        check=False,
    )
    if done.returncode:
        sys.exit(done.returncode)
    return done.stdout


def date_for_tools(*other_floors: str) -> str:
    """A tool that is older than this Python may not run on it. A new Python comes out each October."""
    release = f"{2011 + sys.version_info.minor}-10-31T00:00:00+00:00"
    committed = os.environ["LEAGUE_DATE"].replace("Z", "+00:00")
    return max(committed, release, *other_floors, key=datetime.fromisoformat)


def lock() -> None:
    date, tools_date = os.environ["LEAGUE_DATE"], date_for_tools()
    newer = RUNNER if tools_date != date else ()
    # uv keeps to the versions that are in its output file already.
    output = folder("LOCK") / "requirements.txt"
    output.write_text(
        "\n".join(pin for pin in os.environ["LOCKED"].split() if pin.split("==")[0] not in newer)
    )
    options = ["--python", sys.executable, "--no-header", "--no-annotate", f"--exclude-newer={date}"]
    options += [f"--exclude-newer-package={name}={tools_date}" for name in newer]
    options += [f"--no-emit-package={name}" for name in os.environ["OWN_NAMES"].split()]
    if PRETENDED_VERSION in os.environ:
        # uv remembers the project's metadata, so a dependency that it builds later keeps its own version.
        uv("pip", "compile", "-", "--no-deps", *options, stdin=".")
        del os.environ[PRETENDED_VERSION]
    pins = uv("pip", "compile", "-", "-o", output, *options, stdin=os.environ["REQUIREMENTS"]).splitlines()
    output.write_text("\n".join(pin for pin in pins if re.match(r"[A-Za-z0-9]", pin) and "file:" not in pin))


def packages() -> None:
    venv = folder("PACKAGES") / "venv"
    uv("venv", "--python", sys.executable, venv)
    pins = folder("LOCK") / "requirements.txt"
    uv("pip", "install", "--python", venv / "bin/python", "--no-deps", "--compile-bytecode", "-r", pins)
    (site,) = venv.glob("lib/*/site-packages")
    workspace = os.environ["LEAGUE_USUAL_FOLDER"]
    (site / "league_paths.py").write_text(PATHS.format(workspace=workspace, project="/league/project"))
    (site / "league_paths.pth").write_text("import league_paths\n")


def project() -> None:
    """Keep what installing the project tells of it: its version, entry points and roots. None of its code."""
    here, kept, installed = Path.cwd(), folder("PROJECT"), Path(tempfile.mkdtemp())
    tracked = set(here.rglob("*version*.py"))
    options = ["--python", sys.executable, "--no-deps", f"--exclude-newer={date_for_tools(EDITABLE_SINCE)}"]
    uv("pip", "install", *options, "--target", str(installed), "--editable", ".")
    for generated in set(here.rglob("*version*.py")) - tracked:
        write(kept / "generated" / generated.relative_to(here), generated.read_text())
    lines = [line for file in installed.glob("*.pth") for line in file.read_text().splitlines()]
    write(kept / "roots", "\n".join(os.path.relpath(line) for line in lines if line.startswith(str(here))))
    for record in installed.glob("*.dist-info"):
        headers = (record / "METADATA").read_text().partition("\n\n")[0].splitlines()
        wanted = ("Metadata-Version:", "Name:", "Version:", "Summary:", "Requires-", "Provides-Extra:")
        metadata = "".join(f"{line}\n" for line in headers if line.startswith(wanted))
        write(kept / "site" / record.name / "METADATA", metadata)
        for name in ("entry_points.txt", "top_level.txt"):
            if (record / name).exists():
                shutil.copy(record / name, kept / "site" / record.name)
        write_scripts(record / "entry_points.txt", kept / "bin")


def write_scripts(entry_points: Path, place: Path) -> None:
    declared = configparser.ConfigParser(delimiters=["="])
    declared.optionxform = str  # type: ignore[assignment, method-assign]
    declared.read(entry_points)
    for name, target in declared.items("console_scripts") if "console_scripts" in declared else ():
        write(place / name, SCRIPT.format(target.split()[0]))
        (place / name).chmod(0o755)


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


if __name__ == "__main__":
    {"lock": lock, "packages": packages, "project": project}[sys.argv[1]]()
