import os
import signal
from functools import cache

import pytest
from hypothesis import settings

from tests.support.needs import require

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
# Background jobs start with these signals ignored, which the commands that tests interrupt would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)


def pytest_addoption(parser):
    parser.addoption("--thorough", action="store_true", help="also run the long forms of checks")
    parser.addoption("--shard", metavar="N/M", help="with --thorough, run only that share of the long forms")
    parser.addoption("--update-playthroughs", action="store_true", help="record new rules versions")


def pytest_collection_modifyitems(config, items):
    for item in items:
        if "real_sandbox" in item.fixturenames:
            item.add_marker("sandboxed")
    long_forms = [item for item in items if item.get_closest_marker("thorough")]
    left_out = set() if config.getoption("--thorough") else set(long_forms)
    if shard := config.getoption("--shard"):
        number, shards = map(int, shard.split("/"))
        left_out |= set(items) - set(long_forms[number - 1 :: shards])
    config.hook.pytest_deselected(items=list(left_out))
    items[:] = [item for item in items if item not in left_out]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working directory."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@cache
def _open(name):
    from arena.sandbox.choose import open_sandbox
    from referee.errors import LeagueError

    try:
        return open_sandbox(name), ""
    except LeagueError as error:
        return None, error.message


@pytest.fixture(scope="session")
def real_sandbox():
    """Opens a sandbox by name, or skips the test (in CI, fails it)."""

    def opened(name):
        sandbox, why_not = _open(name)
        require(sandbox, why_not)
        return sandbox

    return opened


@pytest.fixture(params=["docker", "bubblewrap"])
def sandbox(request, real_sandbox):
    """Each sandbox that isolates."""
    return real_sandbox(request.param)


@pytest.fixture(scope="session")
def quick_sandbox(real_sandbox):
    """One sandbox that isolates, for tests that do not care which."""
    return real_sandbox("bubblewrap" if _open("bubblewrap")[0] or os.environ.get("CI") else "docker")
