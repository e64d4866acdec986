"""What Maven and Gradle share: the JDK, and JUnit's reports."""

import re

from league.repos.build_systems.project import Project
from league.repos.build_systems.recipe import Tool

LANGUAGES = ("Java", "Kotlin", "Scala")
LONG_TERM_RELEASES = (8, 11, 17, 21, 25)
USUAL = 17
# Java takes its home folder from the system's list of users, where the sandbox's user has none of its own.
SET_HOME = 'export JAVA_TOOL_OPTIONS="-Duser.home=$HOME"'
_LEVEL = re.compile(
    r"<(?:maven\.compiler\.)?(?:release|source|java\.version)>\s*(?:1\.)?(\d+)\s*<"
    r"|sourceCompatibility\W+(?:JavaVersion\.VERSION_)?(?:1[._])?(\d+)"
)
_EXACT = re.compile(r"(?:JavaLanguageVersion\.of|jvmToolchain)\(\s*(\d+)")


def jdk(project: Project, build_file: str, usual: int = USUAL) -> Tool:
    """The version that the project pins, or else a long-term release that can compile its language level."""
    pinned = re.match(r"\D*(?:1\.)?(\d+)", project.setting(".java-version")) or _EXACT.search(build_file)
    if pinned:
        return Tool("openjdk", pinned[1])
    level = max((int(maven or gradle) for maven, gradle in _LEVEL.findall(build_file)), default=usual)
    wanted = max(level, usual) if level >= LONG_TERM_RELEASES[0] else level
    return Tool(
        "openjdk", str(next((release for release in LONG_TERM_RELEASES if release >= wanted), wanted))
    )


def home_of(jdk: Tool) -> str:
    """JAVA_HOME. conda-forge lays out Java 8 in another way than the later ones."""
    return "$LEAGUE_TOOLS" if jdk.version == "8" else "$LEAGUE_TOOLS/lib/jvm"


def with_reports(command: str, folder: str) -> str:
    """Runs a command, and gathers the JUnit reports that it wrote in folders of this name, and no others."""
    reports = f"find . -path '*/{folder}/*' -name 'TEST-*.xml' -type f"
    copy = """-exec sh -c 'for file; do cp "$file" "$(mktemp -d "$LEAGUE_REPORTS/XXXXXX")"; done' sh {} +"""
    return f"{reports} -delete\n{command}\n{reports} {copy}"
