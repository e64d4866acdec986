"""Completes a build system's recipe with the user's settings, its tools and its services."""

import json
from dataclasses import replace

from league.records.task_settings import BuildSettings
from league.repos.build_systems.project import Project
from league.repos.build_systems.recipe import TOOLS, Recipe, Step, Subject, Tool
from league.repos.build_systems.registry import BUILD_SYSTEMS
from league.repos.build_systems.services import SERVICES
from league.repos.git import Git

RUN_TESTS = "$LEAGUE_COMMANDS/run-tests"
"""The command that an agent is told to test with."""
_WRITE_RUN_TESTS = f'printf %s "$SCRIPT" >"{RUN_TESTS}" && chmod +x "{RUN_TESTS}"'


def variables_of_tests(build: BuildSettings, seed: int = 1) -> dict[str, str]:
    """What every run of the tests has, the grader's or an agent's, unless the user has set it otherwise."""
    usual = {"CI": "true", "PYTHONHASHSEED": str(seed), "TZ": "UTC"}
    return {name: value for name, value in usual.items() if name not in build.variables}


def recipe_for(git: Git, subject: Subject) -> Recipe:
    """A recipe whose commands run from anywhere, and whose `test` builds first. Raises Rejected."""
    build = subject.build
    before, after = (Project(git, commit, build.folder) for commit in (subject.base, subject.commit))
    recipe = BUILD_SYSTEMS[build.profile].recipe(before, after, subject)
    services = [SERVICES[name] for name in build.services]
    tools = _tools([*recipe.tools, *(service.tool for service in services)], subject)
    has_path = recipe.tools or build.tools
    path = [*recipe.path, *(["$LEAGUE_TOOLS/bin"] if has_path else [])]
    enter = 'cd "$LEAGUE_FOLDER" || exit'
    stages = [*(service.start for service in services), *_in_subshells(recipe.build, build.before_tests)]
    # An agent's login shell may have set PATH afresh.
    exported = {"PATH": ":".join([*path, "$PATH"]), **variables_of_tests(build)}
    exports = [f'export {name}="{value}"' for name, value in exported.items()]
    by_hand = ["#!/bin/sh", *exports, enter, *stages, recipe.try_tests]
    installing = Step(TOOLS, 'python3 "$LEAGUE_KIT/install_tools.py"', variables={"TOOLS": json.dumps(tools)})
    return replace(
        recipe,
        steps=[
            *([installing] if tools else []),
            *recipe.steps,
            Step("commands", _WRITE_RUN_TESTS, variables={"SCRIPT": "\n".join([*by_hand, ""])}),
        ],
        prepare="\n".join([enter, recipe.prepare]) if recipe.prepare else "",
        build="\n".join([enter, *stages]) if recipe.build or build.before_tests else "",
        test="\n".join([enter, *stages, recipe.test]),
        programs=[*recipe.programs, *(["uv"] if tools else [])],
        path=path,
        variables={
            **recipe.variables,
            **{name: value for service in services for name, value in service.variables.items()},
            **build.variables,
        },
    )


def _in_subshells(*scripts: str) -> list[str]:
    return [f"({script}\n)" for script in scripts if script]


def _tools(wanted: list[Tool], subject: Subject) -> list[Tool]:
    """The user's choice of a package's version stands in for ours."""
    if subject.recipe_version == 1:  # Such a task was validated with whatever version the sandbox had.
        wanted = [tool._replace(oldest="", newest="") for tool in wanted]
    tools = {tool.package: tool for tool in wanted}
    for package, _, version in (choice.partition("=") for choice in subject.build.tools):
        probe = tools[package].probe if package in tools else ""
        tools[package] = Tool(package, version, probe, version, version)
    return sorted(tools.values())
