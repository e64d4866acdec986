import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from league.repos.build_systems.registry import FILE_RULES
from referee.patches.inline import restore_tests, split_tests
from referee.patches.protected import restore_manifest
from referee.patches.reports import read_reports
from referee.patches.verdict import CANARY, SuiteRun, find_deciders, judge, judge_patiently

RUNS = st.lists(
    st.dictionaries(st.sampled_from("abcde"), st.sampled_from(["passed", "failed", "skipped"])),
    min_size=2,
    max_size=2,
)
JUNIT = """<testsuites><testsuite name="s">
<testcase classname="c" name="ok"/><testcase classname="c" name="twice"/>
<testcase classname="c" name="twice"><failure/></testcase>
<testcase name="broke"><error/></testcase><testcase name="later"><skipped/></testcase>
</testsuite></testsuites>"""
JEST = {
    "testResults": [
        {
            "name": "/workspace/a.test.js",
            "assertionResults": [
                {"ancestorTitles": ["", "sum"], "title": "of\ntwo", "status": "passed"},
                {"ancestorTitles": [], "title": "later", "status": "pending"},
            ],
        }
    ]
}
TAP = "TAP version 13\nok 1 - a › adds\nnot ok 2 - b\n  ---\n  ok 9 - d\nok 3 - c # SKIP\n"
GO = """# a compiler's remark
{"Action":"output","Package":"p","Test":"TestA","Output":"--- PASS: TestB"}
{"Action":"pass","Package":"p","Test":"TestA"}
{"Action":"fail","Package":"p"}"""


@given(RUNS, RUNS)
def test_the_runs_after_the_change_are_resolved_and_those_before_it_are_not(before, after):
    fail_to_pass, pass_to_pass, flaky = find_deciders(before, after)
    assert len({*fail_to_pass, *pass_to_pass, *flaky}) == len(fail_to_pass + pass_to_pass + flaky)
    assert all(judge(fail_to_pass, pass_to_pass, run).resolved for run in after)
    assert all(judge(fail_to_pass, pass_to_pass, run).not_fixed == fail_to_pass for run in before)


def test_a_skipped_or_missing_test_has_not_passed_and_the_canary_must_fail():
    assert judge(["a"], ["b", "c"], {"a": "passed", "b": "skipped"}).broken == ("b", "c")
    assert judge(["a"], [], {"a": "passed", CANARY: "passed"}).status == "tampered"


@pytest.mark.parametrize(
    ("name", "content", "outcomes"),
    [
        (
            "r.xml",
            JUNIT,
            {"c::ok": "passed", "c::twice": "failed", "s::broke": "failed", "s::later": "skipped"},
        ),
        ("r.json", json.dumps(JEST), {"a.test.js::sum > of\\ntwo": "passed", "a.test.js::later": "skipped"}),
        ("r.gotest", GO, {"p::TestA": "passed"}),
        ("r.jsonl", '{"test": "a b", "outcome": "passed"}\n{"test": "cut o', {"a b": "passed"}),
        ("r.tap", TAP, {"a › adds": "passed", "b": "failed", "c": "skipped"}),
        ("r.json", "[" * 100_000, {}),
    ],
    ids=["junit", "jest", "go", "cut off", "tap", "nested"],
)
def test_each_report_is_read_test_by_test(tmp_path, name, content, outcomes):
    (tmp_path / name).write_text(content)
    assert read_reports(tmp_path, "/workspace").outcomes == outcomes


@given(
    st.sampled_from(["xml", "json", "jsonl", "gotest"]),
    st.binary()
    | st.from_regex(rb'\{"(test|Test|testResults)": ?(1|\[1\]|"a")(, "outcome": 3)?\}', fullmatch=True),
)
def test_what_is_no_report_passes_no_test(tmp_path_factory, suffix, content):
    folder = tmp_path_factory.mktemp("reports")
    (folder / f"r.{suffix}").write_bytes(content)
    assert read_reports(folder, "/workspace").outcomes == {}


@pytest.mark.parametrize(
    ("passing", "status"),
    [
        (["fab"], "resolved"),
        (["fa", "fb"], "resolved"),
        (["fa"] * 3, "unresolved"),
        (["ab"], "unresolved"),
        (["f", "f", "fa", "f", "fb"], "resolved"),
        (["f", "fa", "fa", "fa"], "unresolved"),
    ],
)
def test_only_a_full_fix_is_run_again_for_what_it_seems_to_break(passing, status):
    runs = iter(passing)
    verdict = judge_patiently("f", "ab", lambda: SuiteRun(dict.fromkeys(next(runs), "passed")))
    assert (verdict.status, list(runs)) == (status, [])


def test_a_link_or_a_pipe_is_not_read(tmp_path):
    (reports := tmp_path / "reports").mkdir()
    (tmp_path / "outside.xml").write_text(JUNIT)
    (reports / "link.xml").symlink_to(tmp_path / "outside.xml")
    os.mkfifo(reports / "pipe.xml")
    assert read_reports(reports, "/workspace").outcomes == {}


def test_tests_and_their_configuration_are_protected_and_source_is_not():
    ours = (
        "tests/data.json a/b_test.go src/a.spec.ts src/conftest.py sitecustomize/__init__.py jest.config.mjs"
    )
    theirs = "src/click/testing.py numpy/testing/utils.py contest.py latest.js package.json"
    assert [path for path in f"{ours} {theirs}".split() if FILE_RULES.is_protected(path)] == ours.split()


def test_a_manifest_keeps_the_patchs_exports_and_loses_its_test_settings():
    restored = restore_manifest(
        b'{"main": "new.js", "jest": {}, "mocha": 1}', b'{"main": "old.js", "mocha": 2}'
    )
    assert json.loads(restored) == {"main": "new.js", "mocha": 2}
    assert restore_manifest(b"[", b"{}") == b"{}"


RUST = [
    (False, "#![no_std]\n"),
    (True, "#[cfg(test)]\n#[macro_use]\nextern crate std;\n"),
    (False, "/// #[test]\nfn brace<'a>(_: &'a str) -> char { '}' }\n"),
    (False, "use a::{b, c};\n"),
    (False, 'const RAW: &str = r#"\n}\n#[test] "\n"#; // }\n'),
    (True, '\n// Tests.\n#[cfg(test)]\nmod tests {\n    const A: &str = "\\"\n}\n";\n}\n'),
    (True, "#[should_panic]\n#[test]\nfn alone() { /* } */ }\n"),
]


@given(st.lists(st.sampled_from(RUST)))
def test_rusts_inline_tests_are_told_from_its_source(items):
    source, tests = ("".join(text for is_test, text in items if is_test == side) for side in (False, True))
    assert split_tests("".join(text for _, text in items).encode()) == (source.encode(), tests.encode())


def test_a_patch_keeps_its_rust_and_loses_its_inline_tests():
    restored = restore_tests(b"fn new() {}\n#[test]\nfn easy() {}\n", b"fn old() {}\n#[test]\nfn hard() {}\n")
    assert restored == b"fn new() {}\n#[test]\nfn hard() {}\n"


def test_a_steady_test_needs_one_run_and_any_other_needs_two():
    after = [dict.fromkeys(["steady", "new", "once"], "passed"), {"new": "passed"}]
    assert find_deciders([{"new": "failed"}], after, {"steady"}) == (("new",), ("steady",), ("once",))
