from dataclasses import replace
from datetime import timedelta

import pytest

from league.entries.ledger import Ledger
from league.records.settings import EntryLimits
from referee.bots import Bot
from referee.games import get_game
from tests.support.entries import make_entry

IDS = {"ada": 1, "ada-renamed": 1, "bob": 2}


@pytest.fixture
def ledger():
    return Ledger(EntryLimits(per_login=3, per_login_and_game=2, versions_per_week=3), [], {})


def enter(ledger, login="ada", name="bot", removed=(), **options):
    entry = replace(make_entry(login, name, **options), owner_id=IDS[login])
    return " ".join(map(str, ledger.apply([entry], removed)))


def test_entries_are_counted_by_game_and_in_all_and_a_new_login_does_not_reset_them(ledger):
    assert enter(ledger, name="a") + enter(ledger, name="b") == ""
    assert "2 entries in a game" in enter(ledger, "ada-renamed", "c")
    assert enter(ledger, name="c", game="ants") == ""
    assert "may have 3 entries" in enter(ledger, name="d", game="ants")
    assert enter(ledger, name="d", game="ants", removed=["ada/a"]) + enter(ledger, "bob") == ""


def test_new_bots_are_rate_limited_whatever_they_are_named(ledger):
    assert [enter(ledger, mark=mark) for mark in "abc"] == [""] * 3
    assert "3 new bots in a game in seven days" in enter(ledger, name="another")
    assert enter(ledger, mark="a") == ""
    ledger.history[0] = replace(ledger.history[0], at=ledger.history[0].at - timedelta(days=7))
    assert enter(ledger, mark="d") == ""
    assert "can enter after" in enter(ledger, mark="e")


def test_a_hash_is_its_first_submitters_for_good_and_has_one_name(ledger):
    enter(ledger, mark="x")
    ledger.apply([], ["ada/bot"])
    assert "entered first as ada/bot" in enter(ledger, "bob", mark="x", game="ants")
    assert "already entered this very bot" in enter(ledger, name="again", mark="x")
    assert enter(ledger, name="elsewhere", mark="x", game="ants") == ""


def test_the_houses_bots_are_nobodys_to_enter(ledger):
    entry = replace(make_entry(), bot=Bot.read(get_game("lightcycles").house_bot("strong")))
    assert "house's own" in ledger.apply([entry], ())[0].message


def test_a_folder_is_bound_to_the_account_and_not_the_login(ledger):
    enter(ledger)
    assert "another account" in ledger.apply([replace(make_entry(name="new"), owner_id=9)], ())[0].message
