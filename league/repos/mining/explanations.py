"""Tells the sentences that say what was wanted from those that say how it was done."""

import re
from collections.abc import Iterator
from functools import cached_property

from league.repos.git import Git
from league.repos.mining.file_kinds import language_of
from league.repos.mining.history import Change

_MEANS = (
    "use|replace|precompute|compute|move|extract|store|track|check|call|switch|pass|iterate|wrap|guard|cache|"
    "swap|initiali[sz]e|reset|copy|compare|look up|walk|route|defer|refactor|rewrite|rework|restructure|"
    "reorder|inline|simplify|encapsulate|introduce|migrate|optimi[sz]e|rename|reuse|hoist|anchor|relax|cast|"
    "clear|turn|clone|await|sync|bind|memoi[sz]e"
)
"""Verbs that name a means and not an end."""
_STEPS = (
    "validate|count|change|collect|strip|merge|detect|skip|extend|append|emit|remove|drop|delete|update|set|apply|"
    "convert|encode|decode|escape|normali[sz]e|close|split|resolve|build|create|restrict|tighten|"
    "adjust|bail|break|stop|clamp|bound|scan|record|mark|filter|parse|read|make|let|keep|give|put|mirror"
)
"""Verbs that may name either. After an account of a fault, they begin its remedy."""
_CHORES = (
    "bump|release|revert|polish|clean|tidy|document|rephrase|reword|format|address|upgrade|prepare|"
    "start version|wip|todo|fixup|squash|chore|style|perf|docs?|ci|lint|ruff|mypy"
)
_ORDER = (
    r"(?:^(?:\d\.)?\W*|[;:] |, so )(?:(?:we|i|this|it|this (?:change|commit|patch|pr)) )?"
    r"(?:(?:instead|now|also|only|just|simply|always|directly|explicitly),? )*(?:{})(?:e?s)? "
)
_HOW = re.compile(
    _ORDER.format(_MEANS)
    + r"|\b(?:by|via|through) (?!default|anything|nothing|something|string)(?:\w+ly )?\w+ing\b"
    r"|\w instead[,.]|\b(?:class|static) ?method\b|\b(?:stateless|non-?recursive)\b"
    rf"|\bnow (?:{_MEANS})e?s "
    r"|\b(?:to|and|should|must|we) uses? |\bwe (?:need|have) to\b|^\W*have \w+ call\b"
    r"|\bswitch(?:ed)? to\b|^\W*(?:using|instead,? we)\b"
    r"|\badd(?:s|ed)? (?:\S+ ){0,3}(?:check(?:s|ing)?|call|condition|cast)\b",
    re.IGNORECASE,
)
_NO_STEP = (
    "add|fix|raise|throw|return|reject|allow|accept|support|treat|ignore|preserve|prevent|when|where|while|"
    "with|without|for|from|then|now|and|but|because|since|after|before|once|until|under|given|both|all|also|"
    "see|only|even|however|otherwise|here|inside|like|unlike|per"
)
_STEP = re.compile(
    _ORDER.format(_STEPS)
    + rf"|^\W*(?!(?:{_NO_STEP}) )[a-z]{{3,}}(?<!ing)(?<!ed)(?<!ly)(?<![^s]s) (?:the|an?|out) ",
    re.IGNORECASE,
)
_HOUSEKEEPING = re.compile(
    rf"\W*(?:{_CHORES}|refactor\w*|merge (?:commit|from)|(?:version |v)\d+|tests?(?=[:(])"
    r"|(?:add|update|fix|improve)\w* (?:\w+ )?(?:tests?|docs|documentation|coverage|changelog))\b",
    re.IGNORECASE,
)
_LABELLED = re.compile(
    r"\W*(?:(?:the|this|my) )?(?:fix|solution|approach|implementation|root cause|cause|changes|test plan)"
    r"(?: details)?\W{0,3}(?::|$)"
    r"|(?:the|this) (?:fix|patch|solution|root cause) (?!is (?:for|needed))"
    r"|(?:in order )?to (?:fix|solve|avoid|prevent|address) (?:this|it|that)\b"
    r"|(?:fix|solve)(?:e?[ds])? (?:this|it)\b|(?:this|that|it) (?:is|was|happen\w+|occur\w+) because\b",
    re.IGNORECASE,
)
_MEANS_TO_AN_END = re.compile(r"(?!add|allow|new)\w+ .* to (?:fix|avoid|prevent|support) ", re.IGNORECASE)
_MACHINERY = re.compile(
    r"\b(?:(?:fast|slow|code|leaf|recursion) paths?|loops?|branch(?:es)?|guards?|helpers?|reg(?:ex|exp)s?|"
    r"sentinel|look(?:ahead|behind)|short.circuit\w*|off.by.one|early (?:return|exit)|"
    r"return(?:ed|s)? early|copy of|a copy|"
    r"internal(?:ly)?|call ?sites?|root cause|delegates?|else clause|elif|local variable|"
    r"the check|(?<!race )condition|stored (?:in|on)|missing (?:paren\w*|braces?|return|call))\b",
    re.IGNORECASE,
)
_PROCESS = re.compile(
    r"\b(?:test(?:s|ed|ing)?|coverage|change ?log|doc(?:s|strings?|umentation)|readme|lint\w*|ci|"
    r"review\w*|typos?|benchmarks?|pre-commit|verified|sonar\w*|type hints?|initial commit|"
    r"thanks|comments|the comment)\b",
    re.IGNORECASE,
)
_FAULT = re.compile(
    r"\b(?:was|were|previously|currently|used to|caus(?:ed|es|ing)|fail(?:ed|s)|raised|threw|silently|"
    r"incorrect(?:ly)?|wrong|as a result|would|did not|didn't|returned|produced|panic(?:s|ked)|"
    r"lost|broke|(?:always|only|never|still) \w+ed)\b",
    re.IGNORECASE,
)
_CAUSE = re.compile(
    r"^(?!(?:When|If|With|For|On|In|After|Given|An?|\w+ing) |.*\b(?:should|expected|instead of)\b)"
    r".*?, so (?!that )"
    r"|^(?:Because|Since) .*?, (?:.*?, so )?|,? (?:because|since|due to) .*?(?=\.?$)"
)
"""The clause that gives a cause. One with "When", "should" or the like gives an example instead."""
_REASONING = re.compile(
    r"\b(?:because|since|due to|caused by|as a result|therefore)\b|,\sso\b", re.IGNORECASE
)
_PREFIX = re.compile(r"^[^\w`[]*(?:\[[^]]*\] *|[\w`/.-]+(?:\([^)]*\))?!?: +)+")
"""Such as `fix(parser): ` or `[New] `."""
_PRIVATE = re.compile(r"(?<!\w)(?:test)?_[A-Za-z]\w*[A-Za-z0-9]\b|(?<=\bself\.)\w+|(?<=\bthis\.)#?\w+")
_QUOTED = re.compile(r"`([^`\n]+)`")
_LIKE_CODE = re.compile(r"`[^`\n]+`|\b\w+(?:[._]\w+)+|\b\w+\(|\b[A-Za-z][a-z]+[A-Z]\w+")
_NAME = re.compile(r"[A-Za-z_]\w{2,}")
_EVERYDAY_NAME = re.compile(
    r"\w*(?:Error|Exception|Warning)|none|true|false|null|nil|undefined|int|str|string|float|bool|list|dict",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(
    r"(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\.\.\.)(?<!^\d\.)(?<=\S[.!?])\s+|\n(?= *(?:[*-]|\d\.) )", re.MULTILINE
)
HIDDEN = "\0"
"""Stands in a text for something that no solver may see. The sentence around it goes too."""


class Insides:
    """The parts of a fix that its tests do not touch, and that no statement therefore needs to name."""

    def __init__(self, change: Change) -> None:
        self._change = change

    @cached_property
    def _tests(self) -> str:
        change = self._change
        return "\n".join([*change.added("test"), *change.headings_of("test")])

    @cached_property
    def _old(self) -> str:
        return "\n".join([*self._change.removed("code"), *self._change.headings_of("code")])

    @cached_property
    def _new(self) -> str:
        return "\n".join(self._change.statements())

    def are_named_in(self, sentence: str, title: str) -> bool:
        """Whether a sentence has such a name, or quotes such code, that the title does not."""
        known = f"{title}\n{self._tests}"
        quotes = [quote for quote in _QUOTED.findall(sentence) if len(quote) >= 5 and quote not in known]
        names = {name for name in _names_in(sentence) if name not in known}
        if any(name not in known for name in _PRIVATE.findall(sentence)):
            return True
        source = f"{self._old}\n{self._new}" if quotes or names else ""
        return any(quote in source for quote in quotes) or not names.isdisjoint(_NAME.findall(source))

    def are_prescribed_by(self, title: str) -> bool:
        """Whether a title names something that the fix starts to use, or its verb is what the fix calls."""
        call = f".{title.partition(' ')[0].lower()}("
        if call in self._new and call not in self._old:
            return True
        names = {name for name in _names_in(title) if name not in self._tests and name not in self._old}
        return bool(names) and not names.isdisjoint(_NAME.findall(self._new))

    def used_by_name(self, title: str) -> set[str]:
        """The names in a title that the changed source has, and the new lines of the tests have not."""
        names = {name for name in _names_in(_PREFIX.sub("", title)) if name not in self._tests}
        return names and names & set(_NAME.findall(f"{self._old}\n{self._new}"))

    def are_shown_in(self, block: str) -> bool:
        """Whether an indented block has a line of the source that is changed."""
        if not block.startswith(("    ", "\t")) or "```" in block:
            return False
        lines = [line for line in map(str.strip, block.split("\n")) if len(line) >= 15 and " " in line]
        return any(line not in self._tests and (line in self._old or line in self._new) for line in lines)


def _names_in(text: str) -> list[str]:
    names = _NAME.findall(" ".join(_LIKE_CODE.findall(text)))
    return [name for name in names if not _EVERYDAY_NAME.fullmatch(name)]


def without_explanations(title: str, paragraphs: list[str], change: Change, is_report: bool) -> list[str]:
    """The paragraphs under a title, with only their examples and their sentences about behaviour.

    A report, such as an issue, is a user's account. There, words such as "use" and "loop" give nothing away.
    """
    insides, kept = Insides(change), []
    is_fix, has_symptom = bool(re.search(r"\b(fix|bug)", title, re.IGNORECASE)), False
    for paragraph, is_code in _outside_labelled_parts(paragraphs):
        if is_code:
            kept += [] if HIDDEN in paragraph or insides.are_shown_in(paragraph) else [paragraph]
            continue
        sentences, plain = [" ".join(part.split()) for part in _SENTENCE_END.split(paragraph)], []
        for sentence in sentences:
            # Once the fault is described, an order is its remedy, even if it begins as the title does.
            is_order = _STEP.search(_QUOTED.sub("code", sentence))
            repeats_title = sentence.strip("*- ").partition(" ")[0].lower() in title.lower()
            is_remedy = is_order and (has_symptom or (is_fix and not repeats_title))
            tells_how = not is_report and (is_remedy or _tells_how(sentence, title))
            if tells_how and (is_fix or has_symptom) and paragraph[0] not in "*-1":
                break  # The rest of the paragraph carries on with the remedy.
            has_symptom |= bool(_FAULT.search(sentence))
            said = _without_cause(sentence) if has_symptom and not is_report else sentence
            if not (tells_how or HIDDEN in said or insides.are_named_in(said, title)):
                plain.append(said)
        kept.append(paragraph if plain == sentences else "\n".join(plain))
    return kept


def _outside_labelled_parts(paragraphs: list[str]) -> Iterator[tuple[str, bool]]:
    """Those not under a label such as "Fix:" or "## Solution", and whether each is code."""
    in_code = under_label = False
    for paragraph in paragraphs:
        is_code = in_code or paragraph.startswith(("    ", "\t")) or "```" in paragraph
        in_code ^= paragraph.count("```") % 2 == 1
        is_labelled = not is_code and bool(_LABELLED.match(paragraph.partition("\n")[0]))
        if paragraph.startswith("#") and not is_code:
            under_label = is_labelled
        if not (under_label or is_labelled):
            yield paragraph, is_code


def _without_cause(sentence: str) -> str:
    if (effect := _CAUSE.sub("", sentence)) == sentence:
        return sentence
    return re.sub(r"^[a-z](?=[a-z]* )", lambda first: first[0].upper(), effect)


def reasons_about_a_fault(statement: str) -> bool:
    """Whether a statement still seems to say why something went wrong, and not only that it did."""
    body = statement.partition("\n")[2]
    return bool(_FAULT.search(body) and _REASONING.search(body))


def _tells_how(sentence: str, title: str) -> bool:
    """Whether it is about the means or the work itself. A word that the title has too is its subject."""
    prose, subject = _QUOTED.sub("code", sentence), title.lower()
    if any(
        word.lower()[:5] not in subject for word in (*_MACHINERY.findall(prose), *_PROCESS.findall(prose))
    ):
        return True
    return bool(_HOW.search(prose) or _LABELLED.match(prose) or _HOUSEKEEPING.match(prose))


def title_tells_how(git: Git, title: str, change: Change) -> bool:
    """A title cannot be left out, so one that gives the fix away makes a poor task."""
    request = _PREFIX.sub("", title)
    prose = _QUOTED.sub("code", request)
    if _HOW.search(prose) or _MEANS_TO_AN_END.match(prose) or _MACHINERY.search(prose):
        return True
    insides = Insides(change)
    if _PRIVATE.search(request) or insides.are_prescribed_by(request):
        return True
    # A name that no test has, even among its old lines, is not one that a user would know.
    names = insides.used_by_name(title)
    tests = [path for path in change.paths("test") if names and language_of(path)]
    text = "\n".join(git.text(change.commit, path) for path in tests)
    return bool(text) and any(name not in text for name in names)


def is_housekeeping(title: str) -> bool:
    """Such a title does not ask for the behaviour that the tests check."""
    return bool(_HOUSEKEEPING.match(title))
