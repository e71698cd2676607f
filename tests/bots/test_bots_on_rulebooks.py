"""The bots, the simulation and the environment on games in the rule language."""

import copy
import pickle
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import rulechart as rc
from rulechart.bots.encoding import Encoding
from rulechart.bots.kinds import make_bot
from rulechart.model.runners.luck import stream

SECRETS = Path(__file__).parent.parent / "support" / "secrets"
SHIPPED = ("kuhn", "leduc", "goofspiel", "hearts", "eights")


def after(game, *answers):
    run = rc.start(SECRETS / f"{game}.rules" if isinstance(game, str) else game)
    for answer in answers:
        run.answer(answer)
    return run


def seen(run, seat, encoding=None):
    encoding, found = encoding or Encoding(run.chart, run.seats), defaultdict(int)
    for at, value in encoding.observed(run, seat, asked=not run.over and run.prompt.who == seat):
        found[encoding.features[at]] += value
    return {name: value for name, value in found.items() if value}


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    "game", [*SHIPPED, *sorted(SECRETS.glob("*.rules"))], ids=lambda game: Path(game).stem
)
def test_pettingzoo_accepts_a_rulebook(game):
    api_test(rc.env(game), num_cycles=60)
    seed_test(lambda: rc.env(game), num_cycles=60)


def test_a_copied_or_pickled_environment_draws_the_same_cards():
    def played_on(env, moves):
        for _ in env.agent_iter(moves):
            seen, _, over, _, _ = env.last()
            env.step(None if over else np.flatnonzero(seen["action_mask"])[0])
        return env.record().log.events

    env = rc.env("eights")
    env.reset(seed=4)
    played_on(env, 5)
    each = env, copy.deepcopy(env), pickle.loads(pickle.dumps(env))
    first, *others = (played_on(one, 60) for one in each)
    assert others == [first, first]


def test_a_trick_is_seen_in_order_with_who_played_each_card():
    run = rc.start(rc.load("hearts", set={"passing": False}))
    for _ in range(52 + 3):
        run.answer(run.prompt.options[0])
    # The pack is dealt in order, so the four lowest clubs go round the table from north.
    view = seen(run, "west")
    assert {name: n for name, n in view.items() if "," in name or name.startswith("trick")} == {
        **{f"trick: {card}": 1 for card in ("2C", "3C", "4C")},
        "2C, place": 3,
        "3C, place": 2,
        "4C, place": 1,
        "2C, played by north": 1,
        "3C, played by east": 1,
        "4C, played by south": 1,
    }
    assert (view["north hand: ?"], view["west hand: 5C"], view["leader is north"]) == (12, 1, 1)


def test_a_seat_observes_the_cards_that_it_has_seen_and_no_other_seat_does():
    run = after("spies", "Baron", "Count", "Duke", "peek")
    assert seen(run, "north")["east hand: Count"] == 1
    assert seen(run, "south")["east hand: ?"] == 1
    run.answer("hide Count")
    assert {"stack: Count", "Count, played by east", "suspect is Count"} <= seen(
        run, "north"
    ).keys()
    assert {"stack: ?", "?, played by east", "suspect is ?"} <= seen(run, "south").keys()


def test_copies_are_observed_with_their_own_loads_and_wounds():
    deal = "Wolf", "Sword", "Wolf", "Knight"
    run = after("gear", *deal, "muster Wolf", "muster Wolf", "arm Wolf with Sword", "strike Wolf")
    view = seen(run, "south")
    assert {"north field: Wolf", "north field: Sword", "south field: Wolf (2)"} <= view.keys()
    assert view["Wolf, wounds"] == 1
    assert "Wolf (2), wounds" not in view
    # The cards are Knight, Sword, Sword (2), Wolf and Wolf (2).
    assert view["Sword, attached to"] == 4


def test_a_sealed_choice_is_observed_by_its_seat_alone():
    runs = [after("auction", "One", "Two", "Three", move) for move in ("bid One", "fold")]
    assert seen(runs[0], "east") == seen(runs[1], "east")
    moves = Encoding(runs[0].chart, runs[0].seats).moves
    assert [moves[seen(run, "north")["sealed move"] - 1] for run in runs] == ["bid One", "fold"]


def test_variables_of_every_type_are_observed_and_so_is_where_play_is():
    rounds = "fold", "bid Two", "bid Three", "keep One", "fold", "fold"
    run = after("auction", "One", "Two", "Three", *rounds)
    view = seen(run, "north")
    expected = {"mood is calm": 1, "rich": 1, "last is south": 1, "pot": 5, "turn number": 2}
    expected |= {"folded: length": 3, **{f"folded: item {n}": n for n in (1, 2, 3)}}
    expected |= {"totals: length": 2, "totals: item 1": 5, "totals: item 2": 5}
    assert expected.items() <= view.items()
    places = []
    while not run.over:
        view = seen(run, "north")
        places.append(([name for name in view if "called" in name], view.get("moves made here", 0)))
        run.answer("feel calm")
    assert places == [
        ([f"called by talk.{rule}"], n) for rule in ("first", "again") for n in (0, 1)
    ]


def test_leduc_observations_differ_wherever_the_table_does():
    chart = rc.load("leduc")
    encoding, tables, waiting = Encoding(chart, chart.seats()), defaultdict(set), [rc.start(chart)]
    while waiting:
        run = waiting.pop()
        if (seat := run.prompt.who) in run.seats:
            piles, values = run.table.piles, run.table.values
            table = seat, piles[f"{seat}.hand"], piles["board"], values, run.prompt.options
            tables[frozenset(seen(run, seat, encoding).items())].add(repr(table))
        for option in run.prompt.options:
            (following := run.copy(history=True)).answer(option)
            waiting += [following] * (not following.over)
    assert {len(each) for each in tables.values()} == {1}
    # A round has 6 points of choice. The first ends at a stake of 1, 3 or 5.
    assert len(set().union(*tables.values())) == 6 * 6 + 6 * 5 * 3 * 6


def test_a_simulation_counts_each_rule_once_each_time_that_it_acts():
    report = rc.simulate("goofspiel", 10, bots="random", jobs=1).report()
    assert report["clauses"] == {
        "prize.turn": 130,
        "prize.bid": 130,
        "prize.take": 130,
        "end.points": 10,
    }
    assert report["transitions"] == {**report["clauses"], "prize.bid.bid": 260}
    assert [card["play_rate"]["value"] for card in report["cards"]] == [1] * 26


def test_a_simulation_lists_only_the_cards_and_the_columns_that_a_game_has(cli):
    told = cli("simulate", "leduc", "--games", "40", "--jobs", "1", "--full").stdout
    assert told.count("\n  pack ") == 6
    assert "Played in" not in told


def test_a_card_wins_with_the_declared_side_however_its_seats_are_paid(tmp_path):
    (tmp_path / "teams.rules").write_text(
        """game teams "Teams"
seats north, east, south
side pair = [north, south]
cards standard pack
each seat has
  zone deck: hidden, starts with [item(cards, position(seats, me))]
  zone hand: private
rule deal.one "Each player draws a card."
  each seat: draw from my.deck to my.hand
rule end.toss "East wins on a 1, and otherwise the pair. East is paid either way."
  let toss = roll 1 to 2
  finish won by (east if toss is 1 else pair) paying (5 if me is east else 0)
"""
    )
    report = rc.simulate(tmp_path / "teams.rules", 20, jobs=1).report()
    pair, east = report["wins"]["pair"], report["wins"]["east"]
    assert (pair + east, pair > 0, east > 0) == (20, True, True)
    rates = {card["name"]: card["win_rate"]["value"] for card in report["cards"]}
    assert rates == {"2C": pair / 20, "3C": east / 20, "4C": pair / 20}


@pytest.mark.parametrize("game", SHIPPED)
def test_the_search_bot_makes_a_legal_move(game):
    run = rc.start(game)
    while run.prompt.who == "chance" or len(run.prompt.options) == 1:
        run.answer(run.prompt.options[-1])
    key, moves = run.key(), run.prompt.options
    assert make_bot("search", run.chart.game, run.prompt.who, stream(0))(run, moves) < len(moves)
    assert run.key() == key


@pytest.mark.parametrize(("card", "move"), [("King", "bet"), ("Jack", "pass")])
def test_the_search_bot_calls_with_the_king_and_folds_the_jack(card, move):
    run = after(rc.load("kuhn"), "Queen", card, "bet")
    moves = run.prompt.options
    assert moves[make_bot("search", run.chart.game, "second", stream(0))(run, moves)] == move


@pytest.mark.parametrize(
    ("outlook", "move"),
    [
        ("", "save"),
        ("outlook over 1 turns = my.coins", "spend"),
        ("outlook over 2 turns = my.coins", "save"),
    ],
)
def test_the_search_bot_looks_as_far_as_the_outlook_says(tmp_path, outlook, move):
    (tmp_path / "thrift.rules").write_text(
        """game thrift "Thrift"
seats solo
each seat has
  variable coins = 0
  variable saved = 0
move spend "spend"
  my.coins += 1
move save "save"
  my.saved = 3
turn day "Day" as solo until turn_number >= 3
  rule day.act "A player takes a coin, or saves for three tomorrow."
    choose spend, save
    if turn_number is 2: my.coins += my.saved
rule end.coins "The coins are paid."
  finish paying my.coins
"""
    )
    (tmp_path / "thrift.strategy").write_text(f"strategy for thrift\nscore spend = 1\n{outlook}\n")
    run = rc.start(tmp_path / "thrift.rules")
    moves = run.prompt.options
    assert moves[make_bot("greedy", run.chart.game, "solo", stream(0))(run, moves)] == "spend"
    assert moves[make_bot("search", run.chart.game, "solo", stream(0))(run, moves)] == move
