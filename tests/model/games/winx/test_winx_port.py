"""The Winx rulebook against the Winx game in Python, answer by answer."""

import csv
import random
from collections import Counter

import pytest
from ports import abilities_used, every_pair, in_lockstep, referred, rulebook_of, views_of

import rulechart as rc
from rulechart.model.games.winx.events import EVENTS

RULEBOOK = rulebook_of("winx")
SHEET = RULEBOOK.with_name("cards.csv")
RULINGS = rc.load("winx").game.rulings
OPEN = {ruling.key for ruling in RULINGS if ruling.open_in_print}
TOLD = {kind.__struct_config__.tag for kind in EVENTS} - {"window_moved", "owed"}
LIVELY = {"die": ["3 ring", "3 key", "3", "4 ring", "2 key", "5 key", "7 ring", "4"], "rings": 3}
"""A die on which ties, Rings and Keys often meet."""


def compared(seeds, changes=(), rules="default", players=None, bots="greedy", amend=()):
    old, new = rc.load("winx", rules, changes), rc.load(RULEBOOK, rules, changes, amend=amend)
    games = [in_lockstep(old, new, seed, players, bots, views_of(old)) for seed in seeds]
    assert all(abilities_used(game.old) == abilities_used(game.new) for game in games)
    return games


def edited_sheet(folder, seed):
    """Copies of Winx, new points and edges, loose spelling, `gives`, and much more Magix."""
    luck = random.Random(seed)
    rows = list(csv.DictReader(SHEET.read_text(encoding="utf-8").splitlines()))
    effects = ["Boost +3", "boost1", "reroll", "draw 9", "draw 0", "rescue", "wild", "Hold Ring"]
    for row in rows:
        if row["type"] in ("starter", "winx"):
            edges = row["edges"].split("; ")
            row["edges"] = ", ".join(luck.choices(edges, k=luck.randint(1, 3))).lower()
            row["points"], row["character"] = luck.randint(0, 5), ""
            row["count"] = luck.choice([1, 3]) if row["type"] == "winx" else 1
        elif row["type"] == "magix":
            row["count"], row["effect"] = luck.randint(1, 3), luck.choice(effects)
        elif luck.random() < 0.3:
            row["gives"], row["name"], row["power_play"] = row["name"], f"A {row['name']}", ""
    path = folder / f"cards{seed}.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return str(path)


def amendment(folder, text):
    (path := folder / "edit.rules").write_text(f"amends winx\n{text}\n", encoding="utf-8")
    return path


def test_the_rulebook_keeps_the_clauses_rulings_and_settings():
    old, new = rc.load("winx"), rc.load(RULEBOOK)

    def ruling(each):
        return each.key, [*each.options], each.kind, each.section, each.open_in_print

    assert [*map(ruling, new.game.rulings[: len(RULINGS)])] == [*map(ruling, RULINGS)]
    assert {key: new.rules[key] for key in old.rules.values} == old.rules.values
    cited = {clause.id for edge in old.edges.values() for clause in edge.cites}
    assert cited <= new.game.plan.rules.keys()


@pytest.mark.parametrize("bots", ["random", "greedy"])
@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_every_team_plays_alike(players, bots):
    (game,) = compared([players], players=players, bots=bots)
    assert game.new.result


def test_every_pair_of_ruling_options_plays_alike():
    kinds = Counter()
    for seed, picks in enumerate(every_pair({each.key: each.options for each in RULINGS})):
        for game in compared([seed], picks | LIVELY | {"turn_limit": 30}, players=2 + seed % 2):
            kinds.update(event.type for event in game.old.events)
    assert kinds.keys() >= TOLD - {"failed", "drew_short"}


@pytest.mark.parametrize(
    "changes",
    [
        {"hand_size": 2, "table_limit": 1, "rings": 1, "score_to_beat": 0},
        {"hand_size": 40, "rings": 2, "opening_hand": "full", "power_play": "may_fail"},
        {"hand_size": 12, "table_limit": 5, "empty_deck": "no_draw", "turn_limit": 12},
    ],
)
def test_edited_settings_play_alike(changes):
    compared([1], changes, bots="random")


@pytest.mark.parametrize(("seed", "bots"), [(0, "greedy"), (1, "random"), (2, "random")])
def test_edited_sheets_play_alike(tmp_path, seed, bots):
    (game,) = compared([seed], {"cards": edited_sheet(tmp_path, seed)}, players=3, bots=bots)
    assert game.new.result


def test_as_printed_every_open_ruling_reaches_the_referee():
    games = compared(range(12), LIVELY | {"turn_limit": 30}, "printed")
    assert [referred(game.new) for game in games] == [referred(game.old) for game in games]
    assert {key for game in games for key in referred(game.new)} == OPEN
