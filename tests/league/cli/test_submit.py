from pathlib import Path

import pytest

from league.entries import drafting
from league.entries.folders import check_folder, write_entry
from referee.errors import LeagueError
from tests.support.agents import write
from tests.support.cli import league, league_json
from tests.support.entries import STARTER, make_entry

TOKEN = "ghp_" + "q7Zr2LmX9vKd4Tn8" * 2 + "Bw5s"
HARNESS = ["--harness", "claude-code", "--home", "home"]


@pytest.fixture
def submit(folder, quick_sandbox):
    for skill in ("tdd", "payroll"):
        (place := folder / "home/.claude/skills" / skill).mkdir(parents=True)
        (place / "SKILL.md").write_text("canary-body")
    (folder / "main.py").write_bytes(STARTER)
    return ["submit", *HARNESS, "--identity", "Ada", "--sandbox", quick_sandbox.name, "main.py"]


def test_it_writes_valid_entries_with_exactly_the_fingerprint_that_was_shown(submit, folder):
    (folder / "Second bot.py").write_bytes(STARTER.replace(b"\n", b"\r\n") + b"# another\r\n")
    private = ["--leave-out", "skill:payroll"]
    data = league_json(*submit, "Second bot.py", *private, "--dry-run", "--out", "é out")
    assert data["submission"]["fingerprint"] == league_json("fingerprint", *HARNESS, *private)["fingerprint"]
    assert league_json("validate-submission", "é out")["entries"] == ["ada/lightcycles", "ada/second-bot"]
    written = "".join(path.read_text() for path in (folder / "é out").rglob("*.*"))
    assert "tdd" in written
    assert not any(words in written for words in ("payroll", "canary", str(folder)))


def test_a_bare_build_has_the_model_and_no_part_of_the_harness(submit, folder):
    assert "built bare" in league(*submit, "--bare", "--model", "some-model").stdout
    (submission,) = (entry.submission for entry in check_folder(folder / "submissions").entries)
    assert (submission.bare, submission.fingerprint.model, submission.fingerprint.skills) == (
        True,
        "some-model",
        (),
    )


@pytest.mark.parametrize(
    ("source", "words"),
    [(f"KEY = '{TOKEN}'\n", "main.py: Line 1 has"), ("print('sideways')\n", "invalid_move")],
)
def test_a_bot_with_a_secret_or_one_that_forfeits_is_not_written(submit, folder, source, words):
    (folder / "main.py").write_text(source)
    done = league(*submit, exit_code=1)
    assert words in done.stdout + done.stderr
    assert TOKEN not in done.stdout + done.stderr
    assert not (folder / "submissions").exists()


def test_validate_submission_lists_each_fault_with_its_fix(folder):
    entry = write_entry(make_entry(), folder)
    (entry / "main.py").write_text("print('up')\n")
    (entry / "notes").touch()
    faults = league_json("validate-submission", entry, exit_code=1)["data"]["faults"]
    assert sorted(fault["fix"].split()[0] for fault in faults) == ["Remove", "Set"]


@pytest.mark.parametrize("login", [None, "", "../x", "a/b", "-a", "_example", "House", "a" * 40, "a\nb", "é"])
def test_what_is_not_a_login_is_refused(login):
    with pytest.raises(LeagueError, match="login"):
        drafting.checked_login(login)


@pytest.mark.parametrize(
    ("files", "given"),
    [(["a/main.py", "b/main.py"], []), (["é.py"], []), (["a.py"], ["../x"]), (["a.py"], ["a", "b"])],
)
def test_entries_that_cannot_be_named_ask_for_a_name(files, given):
    paths = list(map(Path, files))
    with pytest.raises(LeagueError) as raised:
        drafting.entry_names(paths, drafting.games_for(paths, ["Lightcycles"]), given)
    assert "--entry" in raised.value.fix


def test_an_entry_for_another_game_is_not_overwritten(tmp_path):
    write_entry(make_entry(), tmp_path)
    drafting.refuse_to_replace_another_game(make_entry(mark="two"), tmp_path)
    with pytest.raises(LeagueError, match="your entry for lightcycles"):
        drafting.refuse_to_replace_another_game(make_entry(game="ants"), tmp_path)


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("home/.claude.json", '{"mcpServers": {"db": {"args": ["--password", "Winter2026!blue"]}}}'),
        ("home/.claude/skills/tdd/.env", "PGPASSWORD=Winter2026!blue"),
        ("home/.codex/config.toml", '[mcp_servers.db.env]\nMYSQL_PASS = "Winter2026!blue"'),
        (".claude/settings.local.json", '{"env": {"AWS_SECRET_ACCESS_KEY": "Winter2026!blue"}}'),
    ],
)
def test_a_bot_with_a_password_from_any_of_the_users_configs_is_refused(submit, folder, file, content):
    write(folder / file, content)
    (folder / "main.py").write_bytes(b"\n# Winter2026!blue\n" + STARTER)
    done = league(*submit, exit_code=1)
    assert "main.py: Line 2 has a key or password from your own config" in done.stdout + done.stderr
    assert "Winter" not in done.stdout + done.stderr
    assert not (folder / "submissions").exists()


def test_the_projects_parts_are_in_the_fingerprint_and_can_be_left_out(submit, folder):
    write(folder / "CLAUDE.md", "canary-body")
    write(folder / ".mcp.json", {"mcpServers": {"notes": {"command": "canary"}, "acme": {}}})
    fingerprint = league_json(*submit, "--leave-out", "mcp:ac*")["submission"]["fingerprint"]
    assert (fingerprint["mcps"], fingerprint["instruction_files_count"]) == (["notes"], 1)
    assert fingerprint == league_json("fingerprint", *HARNESS, "--leave-out", "mcp:acme")["fingerprint"]
