"""Google's Gemini CLI."""

from functools import partial
from io import StringIO
from pathlib import Path
from typing import Any

from arena.config.documents import (
    Document,
    at,
    count_at,
    json_with_comments,
    load_or_empty,
    table_at,
    text_at,
    texts_at,
)
from arena.config.home import Home
from arena.config.installing import checked_name, install_skills, manifest_in
from arena.config.survey import Survey
from arena.harnesses.base import AgentCli, ApiKey, CliReport, Launch, Login, Session, Subscription
from arena.prices import at_list_price
from arena.usage import TokenCounts

API = "https://generativelanguage.googleapis.com"
LOGIN_HOSTS = ("cloudcode-pa.googleapis.com", "oauth2.googleapis.com", "www.googleapis.com")
INERT_SETTINGS = ("$schema", "model.name", "ui", "ide", "general.vimMode", "general.preferredEditor")
"""They are for a person at the terminal, or we override them."""
AUTOMATIC_MODELS = {"auto": "pro", "auto-gemini-3": "pro", "auto-gemini-2.5": "gemini-2.5-pro"}


class Gemini(AgentCli):
    """Google's Gemini CLI."""

    name = "gemini"
    short_name = "gemini-cli"
    title = "Gemini CLI"
    program = "gemini"
    package = "@google/gemini-cli@0.72.0"
    folder_name = ".gemini"
    marks = ("settings.json", "GEMINI.md", "skills")
    key_variable = "GEMINI_API_KEY"
    model_variable = "GEMINI_MODEL"
    login_files = ("oauth_creds.json", "mcp-oauth-tokens.json", ".env")
    usage_history = ".gemini/tmp"
    login_fix = "Set GEMINI_API_KEY: Google no longer serves this CLI's login to personal accounts."

    def folder(self, home: Home) -> Path:
        return home.cli_folder or _base(home) / self.folder_name

    def models(self, home: Home) -> list[str]:
        return ["pro", "flash", "flash-lite"]

    def survey(self, found: Survey) -> None:
        folder = found.folder
        found.other_homes.append(_base(found.home))
        settings = _survey_folder(found, folder, _base(found.home))
        for name in texts_at(settings, "context", "fileName") or ["GEMINI.md"]:
            found.instructions(folder / name)
        enablement = found.read(folder / "extensions/extension-enablement.json", "plugin")
        for place in found.folders("plugin", folder / "extensions"):
            _survey_extension(found, place, enablement, texts_at(settings, "skills", "disabled"))

    def survey_project(self, found: Survey, root: Path) -> None:
        folder = root / ".gemini"
        found.keep(folder, root / ".agents", root / ".geminiignore")
        found.skipped.add(folder / ".env")
        settings = _survey_folder(found, folder, root)
        users = found.read(found.folder / "settings.json", dialect=json_with_comments)
        names = texts_at(settings, "context", "fileName") or texts_at(users, "context", "fileName")
        for path in found.nested(root, *dict.fromkeys([*names, "GEMINI.md"])):
            found.instructions(path)

    def install(self, found: Survey, folder: Path) -> None:
        if not (manifest := manifest_in(found, folder, ("gemini-extension.json",))):
            install_skills(found, folder, self.title, "an extension")
            return
        name = checked_name(text_at(manifest, "name"), folder)
        found.anchors[folder] = found.folder / "extensions" / name
        _survey_extension(found, folder, {}, [])

    def login(self, home: Home) -> Login | None:
        folder = self.folder(home)
        base_url = home.variables.get("GOOGLE_GEMINI_BASE_URL") or API
        key = ApiKey.from_variables(home, base_url, self.key_variable)
        if not key and (folder / ".env").is_file():
            from dotenv import dotenv_values

            text = StringIO((folder / ".env").read_text("utf-8-sig", "replace"))
            value = dotenv_values(stream=text, interpolate=False).get(self.key_variable)
            key = ApiKey(".env", value, base_url) if value else None
        # Google no longer serves personal logins, but many settings still choose one. So a key comes first.
        if key or not (stored := load_or_empty(folder / "oauth_creds.json")):
            return key
        # Google's refresh tokens can be used again, so the copy may refresh itself.
        secrets = tuple(
            value for name in stored if name.endswith("_token") and (value := text_at(stored, name))
        )
        project = {name: value for name, value in home.variables.items() if name == "GOOGLE_CLOUD_PROJECT"}
        return Subscription(
            "a Google login", LOGIN_HOSTS, secrets, project, {".gemini/oauth_creds.json": stored}
        )

    def launch(self, session: Session) -> Launch:
        command = [self.program, f"--prompt={session.prompt}", "--model", _one_model(session.model)]
        command += ["--approval-mode", "yolo", "-o", "stream-json"]
        command += ["--resume", session.resume] if session.resume else []
        environment = {
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "GEMINI_CLI_NO_RELAUNCH": "true",
            "NO_BROWSER": "true",
        }
        if has_key := isinstance(session.login, ApiKey):
            environment |= {"GOOGLE_GEMINI_BASE_URL": session.gateway, "GEMINI_API_KEY": session.key}
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key" if has_key else "oauth-personal"}},
            "tools": {"sandbox": False, "exclude": ["google_web_search", "web_fetch"]},
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"enableAutoUpdate": False},
        }
        return Launch(command, environment, {".gemini/settings.json": settings})

    def read_event(self, event: dict[str, Any], report: CliReport) -> None:
        if event.get("type") == "init":
            report.session_id, report.message_is_open = text_at(event, "session_id"), False
        elif event.get("type") == "tool_use":
            report.note_answer()
            report.message_is_open = False
            report.tool_calls += 1
        elif event.get("role") == "assistant":  # A message comes in pieces.
            so_far = report.last_message if report.message_is_open else ""
            report.last_message = so_far + (text_at(event, "content") or "")
            report.note_answer()
            report.message_is_open = True
        elif event.get("type") == "result":
            models = table_at(event, "stats", "models")
            report.model = max(models, key=lambda name: count_at(models, name, "total_tokens"), default=None)
            report.finished = True
            if words := text_at(event, "error", "message"):
                report.note_error(words)

    def read_usage(self, row: Any, report: CliReport) -> None:
        count = partial(count_at, row, "tokens")
        read, written = count("input") + count("tool"), count("output") + count("thoughts")
        tokens = TokenCounts.within(read, count("cached"), 0, written)
        report.count(at(row, "id"), at_list_price(text_at(row, "model"), tokens))


def _one_model(model: str | None) -> str:
    """Left to itself, Gemini picks Pro or Flash for each prompt, and two arms could get different models."""
    return AUTOMATIC_MODELS.get(model or "auto") or model or ""


def _base(home: Home) -> Path:
    return home.moved("GEMINI_CLI_HOME") or home.path


def _survey_folder(found: Survey, folder: Path, beside: Path) -> Document:
    """A `.gemini` folder, and the shared skills in the folder `beside` it. Returns its settings."""
    settings = found.config(folder / "settings.json", "model", "mcp", "hook", dialect=json_with_comments)
    found.model = at(settings, "model", "name") or text_at(settings, "model")
    table_at(settings, "security").pop("auth", None)
    found.ignore(settings, *INERT_SETTINGS)
    if at(settings, "skills", "enabled") is not False:
        for skills in (folder / "skills", beside / ".agents/skills"):
            found.skills(skills, off=texts_at(settings, "skills", "disabled"))
    found.servers(settings, off=_servers_off(found, settings))
    found.hooks(settings if at(settings, "hooksConfig", "enabled") is not False else {})
    _survey_agents_and_commands(found, folder)
    found.keep(folder / "hooks", folder / "policies")
    return settings


def _servers_off(found: Survey, settings: Document) -> list[str]:
    switches = found.config(found.folder / "mcp-server-enablement.json", "mcp")
    allowed, excluded = texts_at(settings, "mcp", "allowed"), texts_at(settings, "mcp", "excluded")
    return [
        name
        for name in table_at(settings, "mcpServers")
        if name in excluded
        or (allowed and name not in allowed)
        or at(switches, name.lower(), "enabled") is False
    ]


def _survey_agents_and_commands(found: Survey, folder: Path) -> None:
    found.files("agent", folder / "agents", ".md", depth=1)
    found.files("command", folder / "commands", ".toml")


def _survey_extension(found: Survey, place: Path, enablement: Document, skills_off: list[str]) -> None:
    install = found.read(place / ".gemini-extension-install.json", "plugin")
    linked = text_at(install, "source") if install.get("type") == "link" else None
    root = found.home.expand(linked, place) if linked else place
    manifest = found.read(root / "gemini-extension.json", "plugin")
    name = text_at(manifest, "name")
    # The last rule that covers the whole home decides; a leading `!` turns the extension off.
    rules = texts_at(enablement, name or "", "overrides")
    rules = [rule for rule in rules if _base(found.home).is_relative_to(rule.strip("!*"))]
    if not name or (rules and rules[-1].startswith("!")):
        return
    found.keep(place, root)
    found.aliases |= {root: f"plugin {name}", place / ".gemini-extension-install.json": None}
    found.plugin = found.add("plugin", name, place)
    found.skills(root / "skills", off=skills_off)
    found.servers(manifest)
    for context in texts_at(manifest, "contextFileName") or ["GEMINI.md"]:
        found.instructions(root / Path(context).name)
    found.hooks(found.read(root / "hooks/hooks.json", "hook"))
    _survey_agents_and_commands(found, root)
    found.plugin = None
