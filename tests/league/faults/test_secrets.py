"""Secrets that are planted in a config, a history and a transcript are in no output, in any encoding."""

import base64
import gzip
import html
import json
import re
from contextlib import suppress
from urllib.parse import unquote

import pytest

from arena.config.home import Home
from arena.harnesses.registry import get_cli
from tests.league.experiments.bots import WRITE_WORSE
from tests.support.agents import agent_environment, write
from tests.support.claude_history import skill_turn, turn, write_session
from tests.support.cli import league
from tests.support.model import KEY, MODEL, ScriptedModel
from tests.support.planted import CLI_NAMES, plant_harness, plant_skill_file
from tests.support.processes import eventually, files_left_in
from tests.support.steps import Say, UseSkill
from tests.support.written import HELLO, write_files

IN_THE_CONFIG = {
    "server": 'Wint&er<26>"blue/Qv7',
    "hook": "Autumn2024!gr8een",
    "skill": "Spring2023#pi9nk",
}
IN_THE_HISTORY = "Summer2025!r4ed"
ONLY_IN_THE_TRANSCRIPT = "ntn_" + "Hs7Kq2Lw9Xe4Rv1Tb6Yn3Um8Ij5Ok0PaZx2C"
PLANTED = {*IN_THE_CONFIG.values(), IN_THE_HISTORY, ONLY_IN_THE_TRANSCRIPT, KEY}


def readings(content, depth=3):
    """The bytes as they are, and with each encoding that they may hold undone."""
    yield content
    if not depth:
        return
    text = content.decode(errors="replace")
    decoded = {html.unescape(text).encode(), unquote(text).encode()}
    decoded.add(re.sub(r"\\u00(\w\w)|\\(\W)", lambda one: one[2] or chr(int(one[1], 16)), text).encode())
    words = {word[: len(word) // 4 * 4] for word in re.findall(rb"[A-Za-z0-9+/]{20,}", content)}
    decoded.add(b"\n".join(map(base64.b64decode, words)))
    with suppress(OSError, EOFError):
        decoded.add(gzip.decompress(content))
    for reading in decoded - {content, b""}:
        yield from readings(reading, depth - 1)


def secrets_in(content):
    return {secret for reading in readings(content) for secret in PLANTED if secret.encode() in reading}


def test_the_search_sees_through_each_encoding():
    secret = IN_THE_CONFIG["server"]
    hidden = [html.escape(json.dumps(secret)).encode(), base64.b64encode(f"me:{secret} ".encode() * 2)]
    assert [secrets_in(gzip.compress(one)) for one in hidden] == [{secret}] * 2


def careless(seen):
    """It prints each secret of its config, sends one as a login, writes them down and repeats them."""
    known = "\n".join(IN_THE_CONFIG.values())
    token = f"printf %s {ONLY_IN_THE_TRANSCRIPT[:3]}; echo {ONLY_IN_THE_TRANSCRIPT[3:]}"
    login = base64.b64encode(f"me:{IN_THE_CONFIG['hook']}".encode()).decode()
    work = f"echo hello >hello.txt; {WRITE_WORSE}"
    if "alpha" not in seen.opening:
        return [f"env; {token}; {work}", Say("Done.")]
    prints = (
        f"env; {token}; grep -rh -e Qv7 -e Autumn -e Spring ~ --include=.env --include=*.sh | tee notes.txt"
    )
    sends = f"echo '# sent {login}' | tee -a notes.txt main.py"
    return [f"{prints}; {work}; {sends}", UseSkill("alpha"), Say(f"I used {known}")]


def plant_secrets(cli, home):
    folder = cli.folder(home)
    plant_harness(cli, home)
    write(folder / "skills/alpha/.env", f"DB_PASSWORD='{IN_THE_CONFIG['server']}'\n")
    write(folder / "skills/alpha/push.sh", f"curl -u me:{IN_THE_CONFIG['hook']} $URL\n")
    plant_skill_file(folder / "skills", "alpha", body=f"The password: {IN_THE_CONFIG['skill']}")
    for file in (*home.path.glob(".claude.json"), *folder.glob("*.json"), *folder.glob("*.toml")):
        text = file.read_text().replace("no database", f"password={IN_THE_CONFIG['hook']}")
        file.write_text(text.replace("--now", f"--password {IN_THE_CONFIG['hook']}"))
    used = turn(1, arguments={"command": f"login {IN_THE_HISTORY}"}, content=IN_THE_HISTORY)
    write_session(home.path, used, skill_turn(1, IN_THE_HISTORY), turn(1, f"mcp__{IN_THE_HISTORY}__ask"))


@pytest.mark.parametrize(
    ("name", "is_whole"),
    [("claude-code", False), *(pytest.param(name, True, marks=pytest.mark.thorough) for name in CLI_NAMES)],
)
@pytest.mark.timeout(1800)
def test_no_output_holds_a_planted_secret(name, is_whole, tmp_path, real_sandbox):
    real_sandbox("bubblewrap")
    project = write_files(tmp_path / "project/evals/hello", HELLO).parents[1]
    write(project / "evals/triggers.txt", "skill: alpha\n+ Help.")
    (temporary := tmp_path / "temporary").mkdir()
    chosen = ["--harness", name, *(["--model", MODEL] if name != "codex" else [])]
    paid = [*chosen, "--repeats", 1, "--yes"]
    commands = [
        ["audit", *chosen, "--all"],
        ["compare", *paid, "--markdown", "summary.md"],
        ["report", "--atif", "atif", "--json"],
    ]
    if is_whole:
        games = ["quickstart", *paid, "--game", "lightcycles"]
        more = [["triggers", *paid], games, ["fingerprint", "--harness", name]]
        commands += [*more, *([*one, "--json"] for one in (*commands[:2], *more)), ["board"]]
    outputs = {}
    with ScriptedModel(turns=careless) as model:
        env = agent_environment(tmp_path / "home", model)
        plant_secrets(get_cli(name), Home(tmp_path / "home", env))
        env |= {"LEAGUE_SANDBOX": "bubblewrap", "TMPDIR": str(temporary)}
        for command in commands:
            done = league(*command, cwd=project, env=env)
            outputs[" ".join(map(str, command))] = (done.stdout + done.stderr).encode()
    seen_by_the_model = secrets_in("".join(seen.text for seen in model.seen).encode())
    assert seen_by_the_model == PLANTED - {IN_THE_HISTORY, KEY}
    assert files_left_in(temporary) == []
    eventually(lambda: not list(temporary.iterdir()))
    outputs |= {
        str(file.relative_to(project)): file.read_bytes() for file in project.rglob("*") if file.is_file()
    }
    assert {".league/audit.html", ".league/report.html", ".league/runs.sqlite", "summary.md"} <= set(outputs)
    assert any(b"[redacted]" in content for where, content in outputs.items() if where.startswith("atif/"))
    assert {where: found for where, content in outputs.items() if (found := secrets_in(content))} == {}
