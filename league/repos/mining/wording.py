"""The strings in a change, and which of the fix's are ones that its tests expect."""

import re
from itertools import pairwise

from league.repos.git import Git
from league.repos.mining.history import Change
from league.repos.mining.names import joined

_STRING = re.compile(r"""(?<!["'])(["'`])((?:(?!\1)[^\\\n]|\\.)+)\1(?!["'])""")
_CONTINUED = re.compile(r'(?<!")"\s*\+?\n\s*\+? ?f?"(?!")')
"""Where one string goes on in another on the next line."""
_PATTERN = re.compile(r"(?<=[(,:] )/([^/\n*][^/\n]*)/|(?<=\()/([^/\n*][^/\n]*)/")
_FIELD = re.compile(r"\$?\{[^{}]*\}|%[-#\d.]*[a-zA-Z]")
"""Where a value is put into a string."""
_COMPUTED_FIELD = re.compile(r"\$?\{[^{}]*[(?[][^{}]*\}")
"""One that holds some of the fix's code."""
_GAP = re.compile(rf"{_FIELD.pattern}|\\[ntdws]")
_WORD = re.compile(r"[A-Za-z]{2,}")
_COMMENTS = re.compile(r'^\s*(#|//|\*|/\*|>>> ).*|"""[\s\S]*?"""', re.MULTILINE)
_CHECKS_A_MESSAGE = re.compile(r"match|regex|throw|err|exc|message|msg|warn", re.IGNORECASE)


def without_comments(lines: list[str]) -> str:
    return _COMMENTS.sub("", joined(lines))


def new_strings(change: Change) -> list[str]:
    """The strings that the fix adds to the source, in their order."""
    old = _CONTINUED.sub("", joined(change.removed("code")))
    code = _CONTINUED.sub("", without_comments(change.added("code")))
    return [string for string in strings_in(code) if string not in old]


def strings_in(code: str) -> list[str]:
    return list(dict.fromkeys(found[2] for found in _STRING.finditer(code)))


def needed_wording(git: Git, change: Change, statement: str) -> list[str]:
    """The fix's new strings that the tests look for, in whole or in part."""
    tests = without_comments(change.added("test"))
    snapshots = [git.text(change.commit, path) for path in change.paths("test") if ".snap" in path]
    expected = [*_literals(tests), *(line for snapshot in snapshots for line in snapshot.split("\n"))]
    pairs = {pair for literal in expected for pair in pairwise(_words(literal))}
    checks = "\n".join(filter(_CHECKS_A_MESSAGE.search, tests.split("\n")))
    keywords = {words[0] for words in map(_words, _literals(checks)) if len(words) == 1 and len(words[0]) > 3}

    def is_needed(string: str) -> bool:
        words = _words(string)
        if _FIELD.search(string) and any(_is_filled_in(string, literal) for literal in expected):
            return True
        if " " in string and len(words) > 1:
            return not (pairs.isdisjoint(pairwise(words)) and keywords.isdisjoint(words))
        # A marker such as [None] is worth giving only if it is new, and stands inside an expected text.
        is_inside = any(string in literal and string != literal for literal in expected)
        sources = (git.text(change.base, path) for path in change.paths("code"))
        return bool(words) and not string.isalnum() and is_inside and not any(string in s for s in sources)

    needed = [string for string in new_strings(change) if string not in statement and is_needed(string)]
    return [_COMPUTED_FIELD.sub("{…}", string) for string in needed]


def _literals(code: str) -> list[str]:
    """Its strings and its regular expressions."""
    return [*strings_in(code), *map("".join, _PATTERN.findall(code))]


def _words(string: str) -> list[str]:
    return _WORD.findall(_GAP.sub(" ", string))


def _is_filled_in(template: str, text: str) -> bool:
    """Whether the text has the template's fixed pieces in their order. Two characters could be chance."""
    pieces, place = _FIELD.split(template), 0
    for piece in pieces:
        if (place := text.find(piece, place)) < 0:
            return False
        place += len(piece)
    return len("".join("".join(pieces).split())) > 2
