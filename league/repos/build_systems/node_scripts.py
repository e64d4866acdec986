"""Reads a package.json's scripts for its test runner, and for the build that comes before it."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from league.repos.build_systems.project import Project, table
from referee.patches.protected import MANIFEST

_TO_EXIT = {
    "jest": "--forceExit",
    "vitest": "--run",
    "mocha": "$(mocha --version | grep -q '^[0-3][.]' || echo --exit)",  # Before 4, the flag is an error.
}
"""What makes a runner exit after its tests, even where one of them left a server open."""
_REPORTING = {
    "jest": '--json --outputFile="$REPORT.json" --ci --maxWorkers=2 '
    "--coverage=false --bail=0 --watchman=false",
    "vitest": '--reporter=json --outputFile="$REPORT.json" --coverage.enabled=false',
    "mocha": '--reporter "$LEAGUE_KIT/mocha_reporter.cjs"',
    "ava": '--tap --no-fail-fast >"$REPORT.tap"',
}
_NODE_REPORTING = (
    '--test-reporter="$LEAGUE_KIT/node_reporter.mjs" --test-reporter-destination="$REPORT.jsonl"'
)
_RUNNER = re.compile(r"(?:^|[\s/])_?(vitest|jest|mocha|ava)(?:\.[cm]?js)?(?=\s|$)(.*)")
_NODE_TEST = re.compile(r"(?:^|\s)(node|tsx)(\s(?:.*\s)?--test(?=\s|$).*)")
_OTHER_SCRIPT = re.compile(r"\b(?:npm|yarn|pnpm)(?: run(?:-script)?)?(?: -s| --silent)? ([\w:.-]+)")
_BUILD = re.compile(r"tsc(?!.*--noEmit)\b|(?:npm|yarn|pnpm)(?: run)? (?:build|compile)\b")
_CLASHING = re.compile(
    r"\s(?:(?:--(?:test-)?reporters?(?:-destination)?|-R|--outputFile|--maxWorkers|-w)[= ]\S+|--bail[= ]\d+"
    r"|--(?:bail|watch\w*|coverage\S*|runInBand|run|ci|json|typecheck|verbose|ui)|-[bi]|run|watch|dev|--)(?=\s|$)"
)


class Runner(NamedTuple):
    """A package's test runner, called as the project calls it but without the linters around it."""

    name: str
    plain: str
    reporting: str
    """Writes a report to $REPORT, plus a suffix."""
    builds: tuple[str, ...] = ()
    """The commands that compile the package before its tests."""


def find_runner(package: Project, arguments: str = "") -> Runner | None:
    manifest = package.json(MANIFEST)
    scripts = table(manifest, "scripts")
    listed = [*_commands(scripts, "pretest", set()), *_commands(scripts, "test", set())]
    listed += [command for name in ("test:unit", "unit") for command in _commands(scripts, name, set())]
    installed = [name for name in _REPORTING if name in table(manifest, "devDependencies")]
    builds: list[str] = []
    for command in (*listed, *installed):
        if runner := _runner_in(command, f'{arguments} "$@"'):
            return runner._replace(builds=tuple(builds))
        if _BUILD.match(command):
            builds.append(re.sub(r"^(yarn|pnpm)( run)?", "npm run", command))
    if manifest and package.search("[\"']node:test[\"']", "*.js", "*.mjs", "*.cjs"):
        return _runner_in("node --test", f'{arguments} "$@"')
    return None


def _runner_in(command: str, arguments: str) -> Runner | None:
    settings = re.findall(r"(?:^|\s)([A-Z_]+=(?:\"[^\"]*\"|'[^']*'|\S*))", command)
    if found := _NODE_TEST.search(command):
        start, rest = " ".join([*settings, found[1]]), f"{_kept(found[2])} {arguments}"
        return Runner("node", f"{start} {rest}", f"{start} {_NODE_REPORTING} {rest}")
    if found := _RUNNER.search(command):
        settings += ["NODE_OPTIONS=--experimental-vm-modules"] * ("--experimental-vm-modules" in command)
        plain = " ".join([*settings, found[1], _kept(found[2]), arguments, _TO_EXIT.get(found[1], "")])
        return Runner(found[1], plain, f"{plain} {_REPORTING[found[1]]}")
    return None


def _kept(arguments: str) -> str:
    return _CLASHING.sub("", arguments).strip()


def _commands(scripts: dict[str, Any], name: str, seen: set[str]) -> Iterator[str]:
    """A script's commands, with those of the scripts that it calls. A build stays one command."""
    seen.add(name)
    for command in map(str.strip, re.split(r"&&|\|\|?|;", str(scripts.get(name, "")))):
        other = _OTHER_SCRIPT.search(command)
        if other and other[1] in scripts.keys() - seen and not _BUILD.match(command):
            yield from _commands(scripts, other[1], seen)
        else:
            yield command
