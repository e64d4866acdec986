"""The names that a change brings in and its tests use. No solver could guess them, so it is told."""

import re

from league.repos.git import Git
from league.repos.mining.file_kinds import LANGUAGES
from league.repos.mining.history import Change

MAX_NAMES = 200
LONGEST_LINE = 1000
"""A longer one is data."""

_NAME = r"[A-Za-z_]\w*"
_NOT_CODE = re.compile(
    r'""".*?"""|/\*.*?\*/|"(?:[^"\\\n]|\\.)*"' r"|'(?:[^'\\\n]|\\.)*'|(?:#|//)[^\n]*", re.DOTALL
)
_DEFINITIONS = re.compile(
    r"^(?:export |pub |default |async |abstract |final |public )*"
    rf"(?:def|class|func|function|fn|type|interface|enum|struct|trait|const|let|var) +({_NAME})"
    rf"|^(?:(?:module\.)?exports\.)?({_NAME}) *(?::[^=\n]+)?=(?!=)"
    rf"|^(?:func \([^)\n]*\)|[ \t]+(?:(?:async )?def|pub fn)) ({_NAME})"
    r"|^\t([A-Z]\w*)(?: +[\w.*\[\]]+)?(?: +=.*)?$"  # In one of Go's var, const or struct blocks.
    rf"|^from \.\S* import \w+ as ({_NAME})",
    re.MULTILINE,
)
_IMPORT = re.compile(r"^(?:[ \t]*(?:import|from) |.*\brequire\().*", re.MULTILINE)
_OWN = re.compile(rf"(?:(?<![\w.])|(?<=\bself\.)|(?<=\bthis\.)|(?<=\bexports\.)|(?<=\bprototype\.))({_NAME})")
_USED = re.compile(rf"(?<=\.)({_NAME})|\b({_NAME})(?=\(|=[^=]|: |\{{)")
_LOCAL_DEFINITIONS = re.compile(
    rf"\b(?:def|class|func|function|type|const|let|var) +({_NAME})|^[ \t]*(?![A-Z][a-z])({_NAME}) +:?= ", re.M
)
_PRIVATE_DEFINITION = re.compile(
    r"^[ \t]*(?:(?:async )?def|class) (_[A-Za-z]\w*)|^(_[A-Za-z]\w*) *[:=]|^[ \t]*self\.(_[A-Za-z]\w*) *[:=]"
    r"|^(?:fn|func(?: \([^)\n]*\))?|type(?= \w+ (?:struct|interface))) ([a-z]\w*)",
    re.MULTILINE,
)
_SET_ATTRIBUTE = re.compile(r"^[ \t]*\w+\.([A-Za-z]\w*) = ", re.MULTILINE)
_PLAIN_STRING = re.compile(rf"""["'](?:[\w.]+\.)?({_NAME})["']""")


def needed_names(git: Git, change: Change) -> dict[str, list[str]]:
    """By source file. A new file that the tests import is there even with no name."""
    tests = joined(change.added("test"))
    code = _NOT_CODE.sub("", tests)
    own = _matches(_LOCAL_DEFINITIONS, code) - _matches(
        _LOCAL_DEFINITIONS, "\n".join(m[0] for m in _IMPORT.finditer(code))
    )
    mentioned = (set(re.findall(_NAME, code)) | _matches(_PLAIN_STRING, tests)) - own
    used = _matches(_USED, code) - own
    needed, maybe = {}, {}
    for path, lines in change.lines_of("code").items():
        added = _NOT_CODE.sub("", joined(lines.added))
        before = git.text(change.base, path)
        needed[path] = (_matches(_DEFINITIONS, added) - _matches(_DEFINITIONS, before)) & mentioned
        needed[path] |= _matches(_SET_ATTRIBUTE, added) & (_attributes(code) - _attributes(before))
        maybe[path] = _matches(_OWN, _IMPORT.sub("", added)) & used
    unseen = _absent_from(git, change.base, sorted(set().union(*maybe.values()))[:MAX_NAMES])
    found = {path: sorted(needed[path] | (maybe[path] & unseen)) for path in needed}
    return {path: names for path, names in found.items() if names or _is_new_module(git, change, path, tests)}


def tests_new_insides(change: Change) -> bool:
    """Whether the tests use a private name that the fix defines, and so accept only its design."""
    private = _matches(_PRIVATE_DEFINITION, joined(change.added("code")))
    return bool(private) and not private.isdisjoint(re.findall(_NAME, joined(change.added("test"))))


def unasked_names(change: Change, statement: str) -> set[str]:
    """The names that the fix defines and the tests use, but that the statement does not ask for."""
    new, old = (
        _matches(_DEFINITIONS, joined(side)) for side in (change.added("code"), change.removed("code"))
    )
    unasked = {name for name in new - old if name not in statement}
    return unasked and unasked & _matches(_USED, joined(change.added("test")))


def joined(lines: list[str]) -> str:
    """The lines of code as one text, without those that are data."""
    return "\n".join(line for line in lines if len(line) <= LONGEST_LINE)


def _matches(pattern: re.Pattern[str], text: str) -> set[str]:
    names = {name for found in pattern.finditer(text) for name in found.groups() if name}
    return {name for name in names if len(name) > 1 and not name.startswith("__")}


def _attributes(code: str) -> set[str]:
    return set(re.findall(rf"\.({_NAME})", code))


def _absent_from(git: Git, tree: str, names: list[str]) -> set[str]:
    if not names:
        return set()
    options = ["-I", "-h", "--only-matching", "--word-regexp", "--fixed-strings", "-f", "-"]
    code = [f"*.{extension}" for extension in LANGUAGES]
    present = git.run("grep", *options, tree, "--", *code, stdin="\n".join(names).encode())
    return set(names) - set(present.decode(errors="replace").split())


def _is_new_module(git: Git, change: Change, path: str, tests: str) -> bool:
    module = re.sub(r"(/__init__|/index)?\.\w+$", "", path).rpartition("/")[2]
    imports = "\n".join(found[0] for found in _IMPORT.finditer(tests))
    return path not in git.files(change.base) and bool(re.search(rf"\b{re.escape(module)}\b", imports))


def _is_given(name: str, statement: str) -> bool:
    """A plain word, such as "parsed", gives a name only where it is written as code."""
    is_word = name.isalpha() and name.islower()
    return bool(re.search(rf"[`'\"]\.?{name}\b" if is_word else rf"\b{name}\b", statement))


def naming_section(git: Git, change: Change, needed: dict[str, list[str]], statement: str) -> str:
    """What to add to a statement: nothing, if it gives every name already."""
    rows = []
    for path, names in needed.items():
        is_new = path not in git.files(change.base)
        if is_new or not all(_is_given(name, statement) for name in names):
            listed = ", ".join(f"`{name}`" for name in names)
            rows.append(f"- `{path}`: {listed}".removesuffix(": "))
    return "\n\nUse these new names, in these files:\n\n" + "\n".join(rows) if rows else ""
