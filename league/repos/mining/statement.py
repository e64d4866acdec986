"""Turns what people wrote about a change into a statement that does not give it away."""

import re
from collections.abc import Iterable

from league.repos.mining.explanations import HIDDEN, without_explanations
from league.repos.mining.file_kinds import is_changelog
from league.repos.mining.history import Change

MAX_CHARACTERS = 8000
MAX_READ = 8 * MAX_CHARACTERS
MAX_MERGED = 20
MAX_ENTRY_LINES = 25
"""More than this is a release's notes."""

_BRANCH_MERGE = re.compile(
    r"merge\W+((remote-tracking )?(branch|tag)\b|from \S+|\S+ (back )?(into|to) \S+)", re.IGNORECASE
)
_MERGE = re.compile(rf"merged? (pull request|in) |{_BRANCH_MERGE.pattern}", re.IGNORECASE)
_LONG_LIVED = re.compile(r"\b(stable|main|master|develop|trunk|release[\w/.-]*|v?\d+(\.\d+)*\.x)\b")
_REFERENCE = "(?:{})".format(
    "|".join(
        [
            r"\b(?:https?|git|ssh)://[^\s)>\]]*[^\s)>\].,;]",
            r"\bghsa(?:-\w{4}){3}\b",
            r"\b(?:www\.|git@|git(?:hub|lab)\.com/)[^\s)]+",
            r"(?:\b[\w.-]{1,100}(?:/[\w.-]{1,100})?)?(?<!&)#\d+\b",  # #12, owner/repo#12
            r"(?<!\S)!\d+\b|\bgh-?\d+\b|[:{](?:issue|pr|pull)[:}]`#?\d+`",  # !12, GH-12, :issue:`12`
            r"\b(?:issue|pr|pull request|ticket|mr)s? (?:no\.? ?)?#?\d+\b",
            r"(?-i:\b(?!(?:UTF|UCS|SHA|ISO|RFC|PEP|CVE|AES|CRC|IEEE|ECMA|CP)-)[A-Z]{2,10}-\d+\b)",  # JIRA-12
            r"(?<![\w#-])(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,64}\b",  # hex with a digit and a letter
            r"\bcommit [0-9a-f]{7,64}\b",
            r"\bissue\d+\b",
        ]
    )
)
_LEAD_IN = (
    r"(?:\b(?:clos(?:e[sd]?|ing)|fix(?:e[sd])?|resolve[sd]?|refs?|see(?: also)?|relate[sd] to"
    r"|in|by|for|from|with|follow.?up (?:to|of|on)):? +)"
)
_REFERENCES = re.compile(rf"{_LEAD_IN}?{_REFERENCE}(?:(?:,| and|, and)? {_REFERENCE})*", re.IGNORECASE)
_HINTS_OF_A_REFERENCE = re.compile(r"\b\d|gh\d|no\d|issue\d|ghsa|[0-9a-f]{7}|://|www\.|git[@hl]")
"""Every reference has one, in lower case, and they are far quicker to look for."""
_EXAMPLE_ADDRESS = re.compile(r"[a-z ]*://(localhost|127\.0\.0\.1|(www\.)?example\.\w+)(:\d+)?[^\s\d]*")
_NOISE_LINES = re.compile(
    r"^[ \t]*([\w-]+-by: |change-id: |see merge request |\(cherry picked from |this reverts commit "
    r"|for more information, see https://pre-commit|[-*] \[[ x]\] |#? ?conflicts:|#\t|-{5,}$).*",
    re.IGNORECASE | re.MULTILINE,
)
_COMMENT = re.compile(r"<!--.*?(-->|\Z)", re.DOTALL)
_MERGE_LOG = re.compile(r"^\* \S+:( \(\d+ commits\))?(\n  .*)+", re.MULTILINE)
"""What `git merge --log` adds: the branch's name and its commits' subjects."""
_CUT_TITLE = re.compile(r"…(?: \(#\d+\))?\s+…")
"""GitHub cuts a long title, and carries on with it in the body."""
_LINK = re.compile(r"(!?)\[([^\]\n]{0,200})\]\([^)\s]*\)")
_RST_LINK = re.compile(r"`([^`<\n]{0,200}?)\s*<[^<>\s]*>`__?")
_PERSON = re.compile(
    r"<[^<>\s@]+@[^<>\s]+>|\b(?:thanks(?: to)?|cc|by|from) \[?@[\w-]+\]?(?: in\b)?"
    r"|\bthanks,? [:{]user[:}]`[^`]*`[\w ]*\.?",
    re.IGNORECASE,
)
_FENCE = re.compile(r"(^[ \t]*(?:```|~~~).*?(?:^[ \t]*(?:```|~~~)[ \t]*$|\Z))", re.DOTALL | re.MULTILINE)
_DIFF = re.compile(
    r"^[ \t]*(diff --git |--- (a/|/dev/null)|@@ .*@@|(```|~~~) ?(diff|patch|suggestion)).*"
    r"(\n([ \t+\\-].*|@@.*|index .*|(new|deleted) file.*|(?=\n[ \t+-])))*",
    re.MULTILINE,
)
_CHORE = re.compile(
    r"\W*(\[?pre-commit.*|(update|add|fix)\w* (the |a )?(change ?log|changes|docs?|tests?|lint\w*|typos?)\S*"
    r"|(apply|address)\w* .{0,20}(suggestions?|review|comments|feedback).*|lint|format\w*|fixup!.*|pep ?8"
    r"|(add|fix) news fragments?)|\* \S+( \S+){0,2}",
    re.IGNORECASE | re.DOTALL,
)
_CHANGELOG_HEADING = re.compile(
    r"\s*(#|[-=*~+^]{3,}\s*$|$|\.\. |\[[^]]*\]: |[\"'].*[\"']: (patch|minor|major))"
    r"|\W*(unreleased|version \d|v?\d+\.\d|released? |[\w ]{1,25}:\W*$)"
    r"|(?-i:[A-Z]\w+( [A-Z]\w+)?)$",
    re.IGNORECASE,
)
_TEST_NAME = re.compile(r"\b(?:def|func|class|fn|void) +((?:test|Test)\w+)")


def is_branch_merge(change: Change) -> bool:
    """One long-lived branch merged into another: many changes, and not one."""
    subject = change.message.partition("\n")[0]
    merged_branch = subject.partition(" into ")[0]
    return len(change.parents) > 1 and bool(
        _BRANCH_MERGE.match(subject) and _LONG_LIVED.search(merged_branch)
    )


def description(change: Change) -> str:
    """From git alone. A merge says little, so the commits that it brought in speak too."""
    subject, _, body = change.message.strip().partition("\n")
    own = _MERGE_LOG.sub("", body) if len(change.parents) > 1 and _MERGE.match(subject) else change.message
    merged = [message for message in change.merged if not _CHORE.fullmatch(message.strip())]
    return "\n\n".join([own, *merged[:MAX_MERGED]])


def changelog_entry(change: Change) -> str:
    """What the change adds to the changelog. Such an entry is written for users, and describes behaviour."""
    added = [
        line for path, lines in change.lines_of("docs").items() if is_changelog(path) for line in lines.added
    ]
    kept = [line.strip() for line in added if not _CHANGELOG_HEADING.match(line)]
    entries = re.split(r"(?:^|\n)[*-] +", "\n".join(kept))
    return "\n\n".join(" ".join(entry.split()) for entry in entries) if len(kept) <= MAX_ENTRY_LINES else ""


def clean(text: str, change: Change, tests: Iterable[str] = (), is_report: bool = False) -> str:
    """Without addresses, numbers, commit ids, people, diffs, the fix's insides or names of hidden tests."""
    text = _NOISE_LINES.sub(
        "", _COMMENT.sub("", text[:MAX_READ].replace("\r\n", "\n").replace(HIDDEN, ""))
    ).strip()
    text = _CUT_TITLE.sub("", text)
    secrets = [*(name for name in _test_names(change, tests) if name in text), *_telling_lines(change, text)]
    pieces = []
    for place, piece in enumerate(_FENCE.split(text)):
        if place % 2 == 0:
            pieces.append(_clean_prose(piece, secrets))
        elif not _DIFF.search(piece) and not any(secret in piece for secret in secrets):
            pieces.append(_without_references(piece))
    first, *rest = re.split(r"\n\s*\n", _without_commit_ids("".join(pieces), change).strip())
    first = re.sub(rf" ?\S*{HIDDEN}\S*", "", first)
    # A squash lists the subjects of the commits in it, chores too.
    rest = [part for part in rest if not (part.startswith("* ") and _CHORE.fullmatch(part))]
    body = without_explanations(first, rest, change, is_report)
    return _shortened("\n\n".join(_each_once([first, *body])).strip())


def _test_names(change: Change, tests: Iterable[str]) -> set[str]:
    files = change.paths("test")
    names = {*files, *(name for path in files if "." in (name := path.rpartition("/")[2]))}
    names.update(_TEST_NAME.findall("\n".join(change.added("test"))))
    for test in tests:
        last = re.split(r"::| > ", test.partition("[")[0])[-1]
        # A test's title in plain words is a name only where it is quoted.
        names.update([last] if re.match(r"test\w", last, re.I) else (q + last + q for q in "`'\""))
    return names


def _telling_lines(change: Change, text: str) -> list[str]:
    """Lines of the fix that the text quotes."""
    added = {line.strip().rstrip(";") for line in change.added("code")}
    quoted = [line for line in added if len(line) >= 10 and line in text and " " in line]
    if not quoted:
        return []
    before = {line.strip().rstrip(";") for line in change.removed("code")}
    return [line for line in quoted if line not in before and re.search(r"[=({\[]|^return\b", line)]


def _clean_prose(text: str, secrets: list[str]) -> str:
    text = _LINK.sub(lambda link: "" if link[1] else link[2], _DIFF.sub("", text))
    text = _RST_LINK.sub(r"\1", text)
    if "@" in text or "user" in text:
        text = _PERSON.sub("", text)
    for secret in sorted(secrets, key=len, reverse=True):
        text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", HIDDEN, text)
    return "\n".join(map(_tidied, text.split("\n")))


def _tidied(line: str) -> str:
    cleaned = _without_references(line)
    if cleaned == line:
        return line.rstrip()
    cleaned = re.sub(r"(?<!\w)(\([ ,[\]]*\)|\[[ ,]*\]|<>|(?<!\S)``(?![^\s.,]))", "", cleaned)
    cleaned = re.sub(r" +(?=[.,;:](\s|$))|(?<=\()[ ,]+", "", cleaned)
    cleaned = re.sub(r"(?<=\S)  +|(?<=[^.][.,;])[.,;](?= |$)", " ", cleaned)
    cleaned = re.sub(r"^(?:[ ,.;]|:(?!\w+:`))+", "", cleaned).rstrip(" ,:")
    return cleaned if re.search(rf"[\w{HIDDEN}]", cleaned) else ""


def _without_references(text: str) -> str:
    if not _HINTS_OF_A_REFERENCE.search(text.lower()):
        return text
    return _REFERENCES.sub(lambda found: found[0] if _EXAMPLE_ADDRESS.fullmatch(found[0]) else "", text)


def _without_commit_ids(text: str, change: Change) -> str:
    """A short id that is all digits or all letters looks like any number or word."""
    for commit in (change.commit, *change.parents):
        if commit[:6] in text:
            text = re.sub(rf"\b{commit[:6]}[0-9a-f]*\b", "", text)
    return text


def _each_once(paragraphs: list[str]) -> list[str]:
    """A pull request's title is often its first commit's too."""
    firsts: dict[str, str] = {}
    for paragraph in paragraphs:
        firsts.setdefault(" ".join(re.sub(r"[`*.()]", "", paragraph.lower()).split()), paragraph.strip("\n"))
    return [paragraph for words, paragraph in firsts.items() if words]


def _shortened(text: str) -> str:
    return text if len(text) <= MAX_CHARACTERS else text[:MAX_CHARACTERS].rpartition(" ")[0] + " …"
