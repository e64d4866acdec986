"""A statement gives what the hidden tests need and no solver could guess, and not how the fix works."""

import pytest

from league.records.task_settings import TaskSettings
from league.repos.mining.assembly import assemble
from league.repos.mining.file_kinds import kind_of
from league.repos.mining.quality import GOOD
from league.repos.mining.screening import screen
from league.repos.repository import open_repository
from referee.patches.verdict import Deciders
from tests.support.history import BROKEN, FIXED, NEW_TESTS, REQUEST, History


def mined(folder, message, change, start=None):
    history = History(folder)
    history.commit("Start", {"calc.py": BROKEN} | (start or {}))
    history.commit(message, change)
    with open_repository(folder) as repository:
        settings = repository.settings().model_copy(update={"threshold": 0})
        candidate = next(screen(repository.git, repository.head, settings))
        return assemble(repository, candidate, settings.build(), Deciders(("a",), (), ()))


@pytest.mark.parametrize(
    ("path", "source", "signature"),
    [
        (
            "calc.py",
            'def scale(\n    value: int, *, by=(1, 2)\n) -> int:\n    """Multiplies."""\n    return secret\n',
            'def scale(\n    value: int, *, by=(1, 2)\n) -> int:\n    """Multiplies."""',
        ),
        (
            "calc.ts",
            "/** Multiplies. */\nexport function scale(by: (a: number) => number): number {\n  secret\n}\n",
            "/** Multiplies. */\nexport function scale(by: (a: number) => number): number",
        ),
        (
            "calc.go",
            "func (c *Calc) scale(by int) error {\n\tsecret\n}\n",
            "func (c *Calc) scale(by int) error",
        ),
        ("calc.rs", "pub fn scale<T>(by: T) -> T {\n    secret\n}\n", "pub fn scale<T>(by: T) -> T"),
        (
            "Calc.java",
            "class Calc {\n  public static List<T> scale(int by) {\n    secret;\n  }\n}\n",
            "public static List<T> scale(int by)",
        ),
    ],
)
def test_it_gives_the_signature_of_a_new_function_and_not_its_body(tmp_path, path, source, signature):
    statement = mined(
        tmp_path, "Add `scale`", {path: source, f"tests/{path}": "assert calc.scale(2)\n"}
    ).statement
    assert f"```\n{signature}\n```" in statement and "secret" not in statement


@pytest.mark.parametrize(
    ("check", "gives_wording"),
    [
        ('pytest.raises(OverflowError, match="too large")', True),
        ('pytest.raises(OverflowError, match=r"^Sum \\d+ is far")', True),
        ("pytest.raises(OverflowError)", False),
    ],
)
def test_it_gives_the_class_and_the_wording_that_the_tests_check(tmp_path, check, gives_wording):
    source = (
        BROKEN + '    log("not for any test")\n    raise OverflowError(f"Sum {a} is far "\n    "too large")\n'
    )
    statement = mined(
        tmp_path, "Refuse a large sum", {"calc.py": source, "tests/a.py": f"{check}\n"}
    ).statement
    assert "`OverflowError`" in statement and "not for any test" not in statement
    assert ("`Sum {a} is far too large`" in statement) == gives_wording


def test_it_has_the_changelogs_entry(tmp_path):
    log = "## 1.1\n\nFixed:\n- `add` no longer\n  subtracts. (#12)\n"
    task = mined(tmp_path, "Fix add", {"calc.py": FIXED, "tests/a.py": NEW_TESTS, "CHANGELOG.md": log})
    assert task.statement == "Fix add\n\n`add` no longer subtracts."


@pytest.mark.parametrize(
    "how",
    [
        "Fix: turn the minus into a plus.",
        "## Solution\n\nA plus.\n\nAnd nothing else.",
        "This is because `_combine` has the wrong sign.",
        "Use `operator.concat` there.",
    ],
)
def test_it_loses_a_plain_account_of_the_fix(tmp_path, how):
    change = {"calc.py": FIXED + "operator.concat\n", "tests/a.py": NEW_TESTS}
    task = mined(tmp_path, f"{REQUEST}\n\n`add(2, 3)` gives -1.\n\n{how}", change)
    assert task.statement == f"{REQUEST}\n\n`add(2, 3)` gives -1."


def test_one_that_says_little_of_a_large_change_ranks_lower(tmp_path):
    change = {"calc.py": FIXED, "tests/a.py": NEW_TESTS}
    large = change | {"calc.py": FIXED + "".join(f"a{number} = 1\n" for number in range(75))}
    plain = mined(tmp_path / "plain", "Fix `add` for sums", change).quality
    assert mined(tmp_path / "large", "Fix `add` for sums", large).quality < plain


def test_it_gives_the_new_signature_of_an_old_function_that_the_tests_call(tmp_path):
    change = {"calc.py": FIXED.replace("add(a, b)", "add(a, b, c)"), "tests/a.py": "add(1, 2, 3)\n"}
    assert "```\ndef add(a, b, c)\n```" in mined(tmp_path, "Add more numbers", change).statement


SYMPTOM = "`add(2, 3)` returned -1."
SUMS = "def add(a, b):\n    n = a\n    for _ in range(b):\n        n = successor(n)\n    return n\n"


@pytest.mark.parametrize(
    "how",
    [
        "The loop had the wrong sign.",
        "`successor` was never called.",
        "It computed `a - b` by mistake.",
        "Flip the sign. That is all it takes.",
        "It now uses a plus.",
        "Add a type check first.",
        "The tests missed it.",
        "* Polish",
        "Make the sign a plus.",
        "A plus is right instead.",
        "To prevent this, flip it.",
    ],
)
def test_a_commit_keeps_its_symptom_and_loses_its_cause_its_remedy_and_its_chores(tmp_path, how):
    start = {"calc.py": "def add(a, b):\n    return (a - b)\n"}
    task = mined(
        tmp_path, f"{REQUEST}\n\n{SYMPTOM}\n\n{how}", {"calc.py": SUMS, "tests/a.py": NEW_TESTS}, start
    )
    assert task.statement == f"{REQUEST}\n\n{SYMPTOM}"


@pytest.mark.parametrize(
    ("message", "tests"),
    [
        ("Use a loop so that `add` returns the sum of its arguments", NEW_TESTS),
        ("fix(calc): go through `successor` when `add` sums its arguments", NEW_TESTS),
        ("Release 2.0, in which `add` returns the sum of its arguments", NEW_TESTS),
        ("tests: cover how `add` returns the sum of its arguments", NEW_TESTS),
        ("Add documentation of how `add` returns the sum of its arguments", NEW_TESTS),
        (f"{REQUEST}\n\nNegative ones are for the next commit.", NEW_TESTS),
        ("Fix some small bugs in how `add` returns the sum of its arguments", NEW_TESTS),
        ("Turn `add` into a generator that returns the sum of its arguments", NEW_TESTS),
        ("fix: clone the arguments before `add` returns their sum", NEW_TESTS),
        ("Count upwards in `add` to avoid a wrong sum of its arguments", NEW_TESTS),
        (REQUEST, "assert calc._step(1) == 2\n"),
    ],
)
def test_a_misleading_title_or_a_test_of_private_names_is_below_the_threshold(tmp_path, message, tests):
    source = SUMS + "def _step(a):\n    return a + 1\n"
    assert mined(tmp_path / "fair", REQUEST, {"calc.py": source, "tests/a.py": NEW_TESTS}).quality >= GOOD
    unfair = mined(tmp_path / "unfair", message, {"calc.py": source, "tests/a.py": tests})
    assert unfair.quality < TaskSettings().threshold


def test_tests_of_things_that_the_statement_never_mentions_lower_its_rank(tmp_path):
    def quality(name):
        return mined(
            tmp_path / name, REQUEST, {"calc.py": SUMS, "tests/a.py": f"def test_{name}():\n"}
        ).quality

    assert quality("strings_become_numbers_unless_strict_mode_forbids") < quality("returns_sum_of_arguments")


def test_it_has_what_the_change_adds_to_the_manual(tmp_path):
    manual = "`add` takes any two numbers, and gives a float if either is one."
    change = {"calc.py": FIXED, "tests/a.py": NEW_TESTS, "README.md": f"Hello\n{manual} See #12.\n"}
    statement = mined(tmp_path, REQUEST, change, {"README.md": "Hello\n"}).statement
    assert statement.endswith(f"these lines:\n\n    {manual}")


def test_wording_is_given_even_where_the_title_has_the_words_that_the_tests_check(tmp_path):
    change = {
        "calc.py": BROKEN + '    raise ValueError("Cannot add a negative number")\n',
        "tests/a.py": 'pytest.raises(ValueError, match="negative")\n',
    }
    assert "`Cannot add a negative number`" in mined(tmp_path, "Refuse a negative number", change).statement


@pytest.mark.parametrize(("old_tests", "is_fair"), [("", False), ("check(sum_of)\n", True)])
def test_a_title_may_name_only_what_some_test_names(tmp_path, old_tests, is_fair):
    start = {"calc.py": BROKEN.replace("add", "sum_of"), "tests/a.py": f"{old_tests}cases = []\n"}
    change = {"calc.py": SUMS.replace("add", "sum_of"), "tests/a.py": f"{old_tests}cases = [(2, 3, 5)]\n"}
    task = mined(tmp_path, REQUEST.replace("add", "sum_of"), change, start)
    assert (task.quality >= TaskSettings().threshold) == is_fair


@pytest.mark.parametrize(
    ("change", "given"),
    [
        ({"a.go": "var (\n\tErrBig = errors.New(big)\n)\n", "a_test.go": "is(err, ErrBig)\n"}, "`ErrBig`"),
        ({"calc.py": "name = '[None]'\n", "tests/a.py": "assert str(a) == 'It is [None]'\n"}, "`[None]`"),
    ],
)
def test_it_gives_a_name_from_a_block_and_a_new_word_in_an_expected_text(tmp_path, change, given):
    assert given in mined(tmp_path, REQUEST, change).statement


def test_a_title_that_github_cut_is_whole(tmp_path):
    change = {"calc.py": FIXED, "tests/a.py": NEW_TESTS}
    assert mined(tmp_path, f"{REQUEST[:40]}… (#12)\n\n…{REQUEST[40:]}", change).statement == REQUEST


@pytest.mark.parametrize(
    ("path", "kind"),
    [("fixtures/a.env", "test"), ("src/__fixtures__/a.js", "test"), ("shop/fixtures/a.json", "data")],
)
def test_fixtures_come_with_the_hidden_tests(path, kind):
    assert kind_of(path) == kind


@pytest.mark.parametrize(
    "account",
    [
        "The sign was flipped, so every total came out wrong.",
        "Because the sign was flipped, every total came out wrong.",
        "Every total came out wrong because the sign was flipped.",
    ],
)
def test_an_effect_stays_without_its_cause(tmp_path, account):
    task = mined(tmp_path, f"{REQUEST}\n\n{account}", {"calc.py": FIXED, "tests/a.py": NEW_TESTS})
    assert task.statement == f"{REQUEST}\n\nEvery total came out wrong."


@pytest.mark.parametrize(
    ("string", "check", "given"),
    [
        ("Key '%s' error:", """assert text == "Key 'size' error: no" """, "Key '%s' error:"),
        ("[%s](%s)", 'assert link() == "[home](/a)"', "[%s](%s)"),
        ("cut (got {} bytes, not {})", 'assert "got 5 bytes" in text', "cut (got {} bytes, not {})"),
        ("/run/{os.getuid()}", 'assert folder() == "/run/7"', "/run/{…}"),
        ("%s.%s", 'assert name() == "a.b"', None),
        ("source", 'assert convert("<source>")', None),
    ],
)
def test_it_gives_the_form_of_an_output_that_the_tests_expect(tmp_path, string, check, given):
    change = {"calc.py": f'form = "{string}"\n', "tests/a.py": f"{check}\n"}
    statement = mined(tmp_path, REQUEST, change).statement
    assert statement.endswith(f"\n- `{given}`" if given else REQUEST)


@pytest.mark.parametrize(
    ("change", "given"),
    [
        ({"calc.py": FIXED + "add.sum = 0\n", "tests/a.py": "assert add.sum == 0\n"}, "`calc.py`: `sum`"),
        ({"a.go": "var LoudErrors = true\n", "a_test.go": "\tLoudErrors = false\n"}, "`a.go`: `LoudErrors`"),
        ({"calc.py": "raise BadSum(a)\n", "tests/a.py": "pytest.raises(BadSum)\n"}, "classes: `BadSum`"),
    ],
)
def test_it_gives_an_attribute_a_switch_and_an_error_of_any_name(tmp_path, change, given):
    assert given in mined(tmp_path, REQUEST, change).statement


def test_a_numbered_item_goes_with_its_number(tmp_path):
    message = f"{REQUEST}\n\n1. Use a plus.\n2. Two and three make five."
    statement = mined(tmp_path, message, {"calc.py": FIXED, "tests/a.py": NEW_TESTS}).statement
    assert statement == f"{REQUEST}\n\n2. Two and three make five."


@pytest.mark.parametrize(
    "unsaid",
    [
        {"calc.py": SUMS + 'units = ["metre", "foot", "mile"]\n'},
        {"tests/a.py": NEW_TESTS + 'cases = ["1 m", "2 ft", "3 mi", "4 yd", "5 in"]\n'},
        {"tests/a.py": NEW_TESTS + "assert repr(add(1, 2))\n"},
    ],
)
def test_strings_and_insides_that_the_statement_lacks_lower_its_rank(tmp_path, unsaid):
    change = {"calc.py": SUMS, "tests/a.py": NEW_TESTS}
    assert (
        mined(tmp_path / "a", REQUEST, change | unsaid).quality
        < mined(tmp_path / "b", REQUEST, change).quality
    )
