"""What hidden tests need that only the fix has: names, signatures, messages and classes of errors.

No solver could guess these, so the statement gives them.
"""

import re
from collections.abc import Iterator
from inspect import cleandoc
from textwrap import dedent, indent

from league.repos.git import Git
from league.repos.mining.file_kinds import is_changelog
from league.repos.mining.history import Change, Lines, lines_by_file
from league.repos.mining.names import joined, naming_section, needed_names
from league.repos.mining.statement import clean
from league.repos.mining.wording import needed_wording, without_comments

MOST_LISTED = 12
LONGEST_SIGNATURE = 500
LONGEST_COMMENT = 1200
MOST_PAGES = 3
LONGEST_DOCUMENTATION = 50
"""In lines."""
_MANUAL = re.compile(r"\.(md|mdx|rst|adoc|txt)$")
_IMPORTS = re.compile(r"^\s*(from|import) .*", re.MULTILINE)
_ERROR_CLASS = re.compile(r"\b[A-Z]\w*(?:Error|Warning|Exception)\b|(?:(?<=raise )|(?<=throw new ))[A-Z]\w+")
_DEFINITION = (
    r"^(?P<comment>[ \t]*/\*(?:[^*]|\*(?!/))*\*/\n|(?:[ \t]*//.*\n)*)(?:[ \t]*(?:@|#\[).*\n)*"
    r"(?P<head>[ \t]*(?:(?:export|pub(?:\(\w+\))?|public|static|async|const|final|protected|get) +)*"
    r"(?:(?:def|fn|function\*?|func(?: \([^)\n]*\))?) +|"
    r"(?:(?<=public )|(?<=static ))[\w<>\[\], .]+ |"
    r"(?=\w+\([^\n]*\)[^\n;]* \{{$)){name}(?:<[^(\n]*>|\[[^(\n]*\])?\()"
)
_PARAMETERS = re.compile(r"\b(?:def|fn|function|func(?: \([^)\n]*\))?) +(\w+)\(([^\n]*?)\)")
_DOCSTRING = re.compile(r'\s*r?"""([\s\S]*?)"""')


def interface_section(git: Git, change: Change, statement: str) -> str:
    """What to add to a statement. It is empty if that says everything already."""
    names = needed_names(git, change)
    code, tests = (without_comments(change.added(kind)) for kind in ("code", "test"))
    section = ""
    if documentation := _documentation(git, change, statement):
        section += f"\n\nThe documentation will have these lines:\n\n{indent(documentation, '    ')}"
    section += naming_section(git, change, names, statement)
    called = {
        path: sorted({*names.get(path, ()), *_reshaped(lines, tests)})
        for path, lines in change.lines_of("code").items()
    }
    if signatures := list(_signatures(git, change, called))[:MOST_LISTED]:
        section += "\n\nWith these signatures:\n\n```\n" + "\n\n".join(signatures) + "\n```"
    errors = set(_ERROR_CLASS.findall(_IMPORTS.sub("", code))) & set(re.findall(r"\w+", tests))
    if errors := {name for name in errors if name not in statement + section}:
        section += (
            f"\n\nErrors and warnings are of these classes: {', '.join(f'`{e}`' for e in sorted(errors))}."
        )
    if messages := needed_wording(git, change, statement)[:MOST_LISTED]:
        section += "\n\nMessages and other output have this wording:\n\n" + "\n".join(
            f"- `{text}`" for text in messages
        )
    return section


def _reshaped(lines: Lines, tests: str) -> set[str]:
    """The existing functions that the tests call, and whose number of parameters the fix changes."""
    new, old = (
        {name: len(re.findall(r"[^,]+", listed)) for name, listed in _PARAMETERS.findall(joined(side))}
        for side in (lines.added, lines.removed)
    )
    return {name for name in new.keys() & old.keys() if new[name] != old[name] and f"{name}(" in tests}


def _signatures(git: Git, change: Change, names: dict[str, list[str]]) -> Iterator[str]:
    """The signatures of these functions, each with its documentation."""
    for path, wanted in names.items():
        source = git.text(change.commit, path).replace("\r\n", "\n")
        for name in () if path.endswith(".pyi") else wanted[:MOST_LISTED]:
            found = re.search(_DEFINITION.format(name=name), source, re.MULTILINE)
            if not found or not (end := _end_of_signature(source, found.end())):
                continue
            signature = dedent(source[found.start("head") : end]).rstrip(" {:")
            docstring = _DOCSTRING.match(source, end)
            comment = dedent(found["comment"]) if len(found["comment"]) <= LONGEST_COMMENT else ""
            if docstring:
                text = cleandoc(docstring[1])
                text = text if len(text) <= LONGEST_COMMENT else text.partition("\n\n")[0][:LONGEST_COMMENT]
                signature += ":\n" + indent(f'"""{text}"""', "    ")
            if comment or "\n" in signature or not re.search(r"\((self)?\)$", signature):
                yield comment + signature


def _end_of_signature(source: str, start: int) -> int | None:
    """Where the body begins, given the place just after the opening bracket."""
    depth = 1
    for place in range(start, min(len(source), start + LONGEST_SIGNATURE)):
        depth += (source[place] in "([") - (source[place] in ")]")
        if depth == 0 and (
            found := re.match(r"[^\n{]*?(?:\{|:(?= *(?:#.*)?\n)|(?=\n))", source[place : place + 200])
        ):
            return place + found.end()
    return None


def _documentation(git: Git, change: Change, statement: str) -> str:
    """What the change adds to the manual, if that is short. It says how a feature is to behave."""
    paths = [path for path in change.paths("docs") if _MANUAL.search(path) and not is_changelog(path)]
    if not 0 < len(paths) <= MOST_PAGES:
        return ""
    options = ["-r", "--patch", "--unified=0", change.base, change.commit]
    patch = git.run("--literal-pathspecs", "diff-tree", *options, "--", *paths).decode(errors="replace")
    pages = lines_by_file(patch)
    added = [line for _, lines in pages if len(lines.added) > 2 * len(lines.removed) for line in lines.added]
    text = clean("\n".join(added), change, is_report=True) if len(added) <= LONGEST_DOCUMENTATION else ""
    return text if len(text.split()) >= 8 and text not in statement else ""
