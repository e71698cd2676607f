"""Data that reaches a game's functions other than by a global name."""

import pytest

import rulechart as rc
from rulechart.model.chart.fingerprint import fingerprint
from rulechart.model.editions.catalog import load_game

GAME = """\
from enum import Enum
from functools import partial
import rulechart as rc

PAY = rc.Clause("pay", "Ann is paid.")
Size = Enum("Size", "small large")

def result(amount):
    return rc.Result("ann", {{"ann": amount}})

def closure(prizes):
    return lambda table: result(len(str(prizes)))

def default(prizes):
    return lambda table, held=prizes: result(len(str(held)))

def keyword(prizes):
    return lambda table, *, held=prizes: result(len(str(held)))

def paid(prizes, table):
    return result(len(str(prizes)))

def cached(memo):
    return lambda table: result(memo.setdefault("ann", 1))

def counted(seen):
    def ends(table):
        seen["ann"] = 1
        return result(1)
    return ends

CHART = rc.State("game",
    rc.State("paying", rc.Go("pay", "over", "pay", PAY)), rc.State("over", ends={ends}))
GAME = rc.Game(name="pay", chart=CHART, events=(), seats=("ann",),
    table=lambda rules, kit, seats: rc.Table(rules=rules))
"""


def game_ending(path, ends):
    path.write_text(GAME.format(ends=ends), encoding="utf-8")
    return load_game(path)


@pytest.mark.parametrize(
    "holder", ["closure(%s)", "default(%s)", "keyword(%s)", "partial(paid, %s)"]
)
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[1]", "[10]"),
        ("{'a': [1]}", "{'a': [10]}"),
        ("{'a'}", "{'a', 'b'}"),
        ("range(3)", "range(30)"),
        ("Size.small", "Size.large"),
    ],
)
def test_held_data_counts(tmp_path, holder, before, after):
    one, same, other = (
        fingerprint(game_ending(tmp_path / f"{name}.py", holder % data))
        for name, data in (("a", before), ("b", before), ("c", after))
    )
    assert one == same != other


@pytest.mark.parametrize("ends", ["cached({})", "counted({})"])
def test_what_play_fills_in_does_not_count(tmp_path, ends):
    game = game_ending(tmp_path / "a.py", ends)
    before = fingerprint(game)
    rc.play(game, 1)
    assert fingerprint.__wrapped__(game) == before
