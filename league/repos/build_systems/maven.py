"""Java, Kotlin and Scala with Maven and Surefire."""

import posixpath
import re
import shlex
from collections.abc import Sequence

from league.records.tasks import Rejected
from league.repos.build_systems import java
from league.repos.build_systems.base import BuildSystem
from league.repos.build_systems.project import Project, both_sides, in_each_side
from league.repos.build_systems.recipe import Recipe, Step, Subject, Tool

_CHECKS = ("checkstyle", "enforcer", "jacoco", "license", "maven.gitcommitid", "rat", "spotless.check")
OPTIONS = " ".join(
    [
        "--batch-mode --no-transfer-progress -DfailIfNoTests=false -Dsurefire.failIfNoSpecifiedTests=false",
        *(f"-D{check}.skip=true" for check in _CHECKS),
    ]
)
"""A patch is judged by the tests, so checks of style and coverage are off."""
# Surefire fetches its provider only once it has found a class of tests, so set-up asks for no method of any.
FETCH = f"""{java.SET_HOME}
JAVA_HOME="$JDK" mvn {OPTIONS} -Dmaven.repo.local="$LEAGUE_PACKAGES" \\
    -Dmaven.test.failure.ignore=true '-Dtest=*Test*#leagueRunsNone' $ARGUMENTS test"""


class Maven(BuildSystem):
    """Tests a Maven project, and its modules, from a local repository that set-up fills."""

    name = "maven"
    languages = java.LANGUAGES
    manifests = ("pom.xml",)
    configuration_files = r"pom\.xml | \.mvn"
    dependency_files = r"pom\.xml"

    def has_members(self, project: Project) -> bool:
        return "<modules>" in project.text("pom.xml")

    def recipe(self, before: Project, after: Project, subject: Subject) -> Recipe:
        if not (pom := after.text("pom.xml")):
            raise Rejected("setup_failed", "It has no pom.xml.")
        arguments = shlex.join(subject.build.test_args)
        tree = both_sides(before, after, ["*pom.xml", ".mvn"])
        jdk = java.jdk(after, pom)
        fetch = FETCH.replace("$JDK", java.home_of(jdk)).replace("$ARGUMENTS", arguments)
        script = in_each_side(after.folder, fetch) + _disown(pom)
        command = f'{java.SET_HOME}\nmvn {OPTIONS} {arguments} "$@" test'
        return Recipe(
            [Step("packages", script, tree)],
            test=java.with_reports(f"{command} --quiet -Dmaven.test.failure.ignore=true", "surefire-reports"),
            try_tests=command,
            tools=[jdk, Tool("maven", "3.9")],
            variables={
                "JAVA_HOME": java.home_of(jdk),
                "MAVEN_ARGS": "--offline -Dmaven.repo.local=$LEAGUE_PACKAGES",
            },
            select=_select,
        )


def _select(files: Sequence[str]) -> list[str]:
    classes = [posixpath.splitext(posixpath.basename(path))[0] for path in files]
    are_tests = all(re.fullmatch(r"Test\w*|\w*Tests?", name) for name in classes)
    return [f"-Dtest={','.join(classes)}"] if are_tests else []


def _disown(pom: str) -> str:
    """A plugin or a dependency may need a release of the project, which could have the fix. Sources go."""
    artifact = re.search(r"<artifactId>([\w.-]+)<", re.sub(r"(?s)<parent>.*?</parent>", "", pom))
    return f"\nfind \"$LEAGUE_PACKAGES\" -name '{artifact[1]}-*-sources.jar' -delete" if artifact else ""
