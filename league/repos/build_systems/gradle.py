"""Java, Kotlin and Scala with Gradle."""

import re
import shlex

from league.records.tasks import Rejected
from league.repos.build_systems import java
from league.repos.build_systems.base import BuildSystem
from league.repos.build_systems.project import Project, both_sides, in_each_side
from league.repos.build_systems.recipe import Recipe, Step, Subject, Tool

FIRST_FOR_JAVA_17 = (7, 3)
GRADLE = "gradle --no-daemon --console=plain --no-build-cache"
# It resolves all that a test task needs to run, and then runs no test.
FETCH = f"""{java.SET_HOME}
export JAVA_HOME="$JDK" GRADLE_USER_HOME="$LEAGUE_CACHE/gradle-$$"
cat >"$HOME/fetch.gradle" <<'SCRIPT'
allprojects {{ tasks.withType(Test).configureEach {{
    filter {{ includeTestsMatching "leagueRunsNone"; failOnNoMatchingTests = false }}
}} }}
SCRIPT
{GRADLE} --init-script "$HOME/fetch.gradle" test || exit
mkdir -p "$GRADLE_USER_HOME/caches/modules-2" && cp -R "$GRADLE_USER_HOME/caches/modules-2" "$LEAGUE_PACKAGES"
rm -rf "$GRADLE_USER_HOME" "$LEAGUE_PACKAGES"/modules-2/*.lock"""


class Gradle(BuildSystem):
    """Tests a Gradle build with the version that its wrapper names, from a cache that set-up fills."""

    name = "gradle"
    languages = java.LANGUAGES
    manifests = ("build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts")
    configuration_files = r"[^/]*\.gradle(\.kts)? | gradle\.properties | gradlew | buildSrc"
    dependency_files = r"[^/]*\.gradle(\.kts)? | libs\.versions\.toml | gradle-wrapper\.(jar|properties)"

    def has_members(self, project: Project) -> bool:
        return True

    def recipe(self, before: Project, after: Project, subject: Subject) -> Recipe:
        if not after.files.keys() & set(self.manifests):
            raise Rejected("setup_failed", "It has no build.gradle.")
        wrapper = re.search(r"gradle-(\d+)\.(\d+)", after.text("gradle/wrapper/gradle-wrapper.properties"))
        is_old = wrapper and (int(wrapper[1]), int(wrapper[2])) < FIRST_FOR_JAVA_17
        scripts = "\n".join(after.text(path) for path in after.files if path.endswith(self.manifests[:2]))
        tree = both_sides(before, after, ["*.gradle", "*.gradle.kts", "gradle.properties", "gradle"])
        jdk = java.jdk(after, scripts, 11 if is_old else java.USUAL)
        command = (
            f'{java.SET_HOME}\n{GRADLE} --offline --continue test {shlex.join(subject.build.test_args)} "$@"'
        )
        return Recipe(
            [Step("packages", in_each_side(after.folder, FETCH.replace("$JDK", java.home_of(jdk))), tree)],
            # Without cleanTest, Gradle would find a second run of the same tests needless.
            test=java.with_reports(command.replace(" test ", " cleanTest test ", 1), "test-results"),
            try_tests=command,
            tools=[jdk, Tool("gradle", f"{wrapper[1]}.{wrapper[2]}" if wrapper else "")],
            variables={"JAVA_HOME": java.home_of(jdk), "GRADLE_RO_DEP_CACHE": "$LEAGUE_PACKAGES"},
        )
