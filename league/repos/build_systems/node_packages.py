"""Installs a Node project's dependencies with its own package manager: npm, pnpm or Yarn."""

import json
import re
from fnmatch import fnmatchcase

from league.repos.build_systems.project import Project, table
from league.repos.build_systems.recipe import Step, Subject
from referee.patches.protected import MANIFEST, in_test_folder

NPM_LOCKS = ("package-lock.json", "npm-shrinkwrap.json")
DEPENDENCIES = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")
RESOLVE_WITH_NPM = """set -e
npm="npm install --package-lock-only --ignore-scripts ${LEAGUE_DATE:+--before=$LEAGUE_DATE}"
$npm || $npm --legacy-peer-deps
cp -R . "$LEAGUE_LOCK"
"""
INSTALL_WITH_NPM = """set -e
cp -R "$LEAGUE_LOCK/." "$LEAGUE_PACKAGES"
cd "$LEAGUE_PACKAGES"
npm ci || npm ci --legacy-peer-deps
node "$LEAGUE_KIT/modules.cjs" disown
"""
INSTALL_WITH_ANOTHER = """set -e
cp -R . "$LEAGUE_PACKAGES"
cd "$LEAGUE_PACKAGES"
npm install --global --prefix .manager "$MANAGER"
export PATH="$LEAGUE_PACKAGES/.manager/bin:$PATH" CI=true
{}
node "$LEAGUE_KIT/modules.cjs" disown
"""
PNPM = """pnpm="pnpm install --config.engine-strict=false --config.strict-dep-builds=false"
$pnpm --frozen-lockfile || $pnpm --no-frozen-lockfile"""
YARN_1 = 'YARN_CACHE_FOLDER="$LEAGUE_CACHE/yarn" yarn install --ignore-engines --non-interactive'
YARN = """export YARN_NODE_LINKER=node-modules YARN_IGNORE_PATH=1 YARN_ENABLE_IMMUTABLE_INSTALLS=false
YARN_GLOBAL_FOLDER="$LEAGUE_CACHE/yarn" yarn install"""
_PNPM_FOR_LOCK = {"5": "7", "6": "8"}
# Before 7.32.2 and 8.3.1, pnpm can download nothing on Node 20. These take the last release of 7 or 8.
_PNPM_FOR_OLD = {"6": "7", "7": "7", "8": "8"}
_MANAGERS_FILES = re.compile(
    r"pnpm-(lock|workspace)\.yaml|\.pnpmfile\.cjs|\.npmrc|yarn\.lock|\.yarnrc\.yml"
    r"|\.yarn/(patches|plugins)/.*|patches/.*\.patch"
)


def members(project: Project) -> list[str]:
    """The folders of a workspace's packages."""
    declared = project.json(MANIFEST).get("workspaces")
    globs = table(declared).get("packages", declared) or []
    listed = re.search(
        r"^packages:(.*(?:\n(?:[ \t#-].*)?)*)", project.text("pnpm-workspace.yaml"), re.MULTILINE
    )
    globs = re.findall(r"(?:- +|[\[,] *)['\"]?([\w.*!/@-]+)", listed[1]) if listed else globs
    globs = [str(glob).replace("./", "", 1).rstrip("/") for glob in globs]
    folders = [path.removesuffix(f"/{MANIFEST}") for path in project.files if path.endswith(f"/{MANIFEST}")]
    return [
        folder
        for folder in folders
        if any(_matches(folder, glob) for glob in globs)
        and not any(_matches(folder, glob[1:]) for glob in globs if glob.startswith("!"))
    ]


def _matches(folder: str, glob: str) -> bool:
    if "**" in glob:
        return fnmatchcase(folder, glob.replace("**/", "*")) and not in_test_folder(folder)
    return fnmatchcase(folder, glob) and folder.count("/") == glob.count("/")


def install_steps(before: Project, after: Project, subject: Subject) -> list[Step]:
    manifests, removes_one = _manifests(before, after)
    if other := _other_manager(after):
        package, script = other
        own_files = {path: entry for path, entry in after.files.items() if _MANAGERS_FILES.fullmatch(path)}
        tree = after.git.changed(after.git.tree_of(manifests), own_files)
        return [Step("packages", INSTALL_WITH_ANOTHER.format(script), tree, {"MANAGER": package})]
    inputs = {path: re.sub(r'"workspace:[^"]*"', '"*"', text) for path, text in manifests.items()}
    if lock := next(filter(None, map(after.json, NPM_LOCKS)), {}):
        for own_entry in (lock, table(lock, "packages", "")):
            own_entry.pop("version", None)
        inputs[NPM_LOCKS[0]] = json.dumps(lock)
    wanted = {name for key in DEPENDENCIES for name in table(after.json(MANIFEST), key)}
    locked = {path.removeprefix("node_modules/") for path in table(lock, "packages")}
    is_pinned = not removes_one and wanted <= locked | table(lock, "dependencies").keys()
    dated = {} if is_pinned else {"LEAGUE_DATE": subject.committed_at.isoformat()}
    return [
        Step("lock", RESOLVE_WITH_NPM, after.git.tree_of(inputs), dated),
        Step("packages", INSTALL_WITH_NPM, reads="lock"),
    ]


def _other_manager(project: Project) -> tuple[str, str] | None:
    """The npm package of the manager whose lock file the project has, and a script that runs it."""
    declared = re.match(r"(\w+)@(\d+\.\d+\.\d+)", str(project.json(MANIFEST).get("packageManager")))
    versions = {declared[1]: declared[2]} if declared else {}
    if "npm" in versions or (not versions and any(name in project.files for name in NPM_LOCKS)):
        return None
    if "yarn" not in versions and project.files.keys() & {"pnpm-lock.yaml", "pnpm-workspace.yaml"}:
        lock_format = re.match(r"lockfileVersion: '?(\d+)", project.text("pnpm-lock.yaml"))
        usual = _PNPM_FOR_LOCK.get(lock_format[1] if lock_format else "", "10")
        version = versions.get("pnpm", usual)
        return f"pnpm@{_PNPM_FOR_OLD.get(version.partition('.')[0], version)}", PNPM
    if "yarn.lock" not in project.files:
        return None
    if "__metadata:" in project.text("yarn.lock")[:1000]:
        return f"@yarnpkg/cli-dist@{versions.get('yarn', '4').partition('.')[0]}", YARN
    return "yarn@1", YARN_1


def _manifests(before: Project, after: Project) -> tuple[dict[str, str], bool]:
    """The manifests, cut down to what decides the dependencies; and whether the change removes one."""
    texts, removes_one = {}, False
    for path in [MANIFEST, *(f"{folder}/{MANIFEST}" for folder in members(after))]:
        old, new = before.json(path), after.json(path)
        keys = ["name", "private", "workspaces", "overrides", "resolutions", "pnpm", "dependenciesMeta"]
        keys += ["peerDependenciesMeta", *["version", "bin"] * (path != MANIFEST)]
        kept = {key: new[key] for key in keys if key in new}
        # What the change removes is still needed at its base.
        staying = {name for key in DEPENDENCIES for name in table(new, key)}
        for key in DEPENDENCIES:
            removed = {name: wanted for name, wanted in table(old, key).items() if name not in staying}
            kept[key] = removed | table(new, key)
            removes_one |= bool(removed)
        texts[path] = json.dumps(kept, sort_keys=True)
    return texts, removes_one
