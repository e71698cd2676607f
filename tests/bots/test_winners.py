"""Who counts as having won, and what the seats are paid, in games small enough to work out."""

import csv
import json
from collections import Counter
from pathlib import Path

import pytest
from kuhn_edits import KUHN, edited_kuhn

import rulechart as rc

RESULT = "rc.Result(table.winner, {table.winner: chips, OTHER[table.winner]: -chips})"
HIGH_CARD = """
import rulechart as rc

DEAL = rc.Clause("deal", "Each seat is dealt a card. The highest wins.")

class Table(rc.Table):
    deck: list[str]
    waiting: list[str]
    held: dict[str, str]

class Dealt(rc.Draw):
    def apply(self, table):
        table.deck.remove(self.card)
        table.held[table.waiting.pop(0)] = self.card

def is_short(table):
    return table.waiting

def result(table):
    held, stake = table.held, table.rules.number("stake")
    high = max(held, key=held.get)
    return rc.Result(%s)

GAME = rc.Game(
    name="high",
    chart=rc.State("game",
        rc.State("dealing",
            rc.Go("deal", "dealt", "deal", DEAL, emits=lambda t, card: Dealt(t.waiting[0], card)),
            asks=rc.Chance(lambda t: t.deck, lambda t: t.waiting[0])),
        rc.State("dealt",
            rc.Go("more", "dealing", "more", DEAL, when=is_short),
            rc.Go("done", "over", "done", DEAL, unless=is_short)),
        rc.State("over", ends=result)),
    table=lambda rules, kit, seats: Table(rules.deck("pack"), list(seats), {}, rules=rules),
    events=(Dealt,),
    seats=("a", "b", "c", "d"),
    players=(2, 4),
    sides=%r,
    settings=(rc.Setting("stake", 1, "What a point pays."),),
    cards=tuple(rc.Card("pack", rank) for rank in "1234"),
)
"""
EVERYONE_GAINS = "high, {seat: stake * int(card) for seat, card in held.items()}"


@pytest.fixture
def high_card(tmp_path):
    def write(result=EVERYONE_GAINS, sides=()):
        (tmp_path / "high.py").write_text(HIGH_CARD % (result, sides))
        return tmp_path / "high.py"

    return write


def wins_by_card(game, players):
    cards = rc.simulate(game, 60, players=players).report()["cards"]
    assert all(card["win_rate"] == card["opening_win_rate"] for card in cards)
    return {card["name"]: card["win_rate"]["value"] for card in cards}


@pytest.mark.parametrize(
    "result", [EVERYONE_GAINS, "high, {seat: -int(card) for seat, card in held.items()}"]
)
def test_a_card_wins_when_its_holder_is_the_winner_whatever_the_payoffs(high_card, result):
    assert wins_by_card(high_card(result), 4) == {"1": 0, "2": 0, "3": 0, "4": 1}


def test_no_card_wins_a_draw(high_card):
    assert set(wins_by_card(high_card("None, dict.fromkeys(held, 5)"), 4).values()) == {0}


def test_a_side_wins_for_the_seats_that_it_pays_most(high_card):
    game = high_card("'even', {s: 9 - int(c) % 2 for s, c in held.items()}", ("odd", "even"))
    assert wins_by_card(game, 4) == {"1": 0, "2": 1, "3": 0, "4": 1}


@pytest.mark.parametrize("pay", ["int(held[high])", "int(held[high]) - 9"])
def test_a_team_that_scores_in_defeat_has_still_lost(high_card, pay):
    result = f"'team' if held[high] == '4' else 'house', dict.fromkeys(held, {pay})"
    wins = wins_by_card(high_card(result, ("house", "team")), 3)
    assert wins.pop("4") == 1
    assert all(0.4 < share < 0.9 for share in wins.values())  # Two in three.


@pytest.mark.parametrize(("score_to_beat", "bots"), [(20, "greedy"), (99, "random")])
def test_a_winx_card_wins_when_the_winx_do(tmp_path, score_to_beat, bots):
    chart = rc.load("winx", set={"score_to_beat": score_to_beat})
    report = rc.simulate(chart, 12, players=2, bots=bots, logs=tmp_path).report()
    drawn, won = Counter(), Counter()
    for replay in map(rc.replay, tmp_path.iterdir()):
        cards = {(e.seat, e.card) for e in replay.events if isinstance(e, rc.Draw)}
        drawn.update(cards)
        won.update(cards if replay.winner == "winx" else ())
    rates = {(card["deck"], card["name"]): card["win_rate"]["value"] for card in report["cards"]}
    assert drawn and all(rates[card] == won[card] / games for card, games in drawn.items())


def test_a_seats_win_rate_is_of_the_games_that_it_was_in(high_card):
    report = rc.simulate(high_card(), 600, jobs=1).report()
    counts = {seat: report["measures"][seat]["count"] for seat in "abcd"}
    assert counts == {"a": 600, "b": 600, "c": 400, "d": 200}
    assert report["measures"]["d"]["low"] < 1 / 4 < report["measures"]["d"]["high"]
    assert report["by_players"]["2"]["d"]["count"] == 0


def test_a_seats_change_is_of_the_games_that_it_was_in(high_card):
    changes = rc.simulate(high_card(), 30, against="default").report()["against"]["changes"]
    counts = {each["measure"]: each["change"]["count"] for each in changes}
    assert (counts["a"], counts["d"], counts["d payoff"]) == (30, 10, 10)


def test_random_kuhn_poker_pays_the_first_player_an_eighth_of_a_chip():
    payoffs = rc.simulate(KUHN, 4000, bots="random", jobs=1).report()["payoffs"]
    assert 0 < payoffs["first"]["low"] < 1 / 8 < payoffs["first"]["high"]
    assert payoffs["second"]["value"] == -payoffs["first"]["value"]


def test_an_edit_that_changes_only_the_payoffs_is_found_and_named(cli, high_card):
    run = ("simulate", high_card(), "--games", 60, "--set", "stake=3", "--against", "default")
    text = cli(*run, "--csv", "a.csv", "--html", "a.html").stdout
    for told in (text, Path("a.html").read_text().replace("&gt;", ">")):
        assert "more than noise, in: A payoff, B payoff, C payoff, D payoff." in told
        assert "stake: 1 -> 3" in told
    rows = [r for r in csv.DictReader(Path("a.csv").read_text().splitlines()) if not r["players"]]
    edited, baseline, change = (row for row in rows if row["name"] == "A payoff")
    assert float(change["value"]) == pytest.approx(2 * float(baseline["value"]), abs=1e-4)
    assert (edited["edit"], baseline["edit"]) == ("stake: 1 -> 3", "")
    report = json.loads(cli(*run, "--json").stdout)
    assert report["edits"] == report["against"]["tested"] == ["stake: 1 -> 3"]
    assert report["against"]["differs"] and report["against"]["edits"] == []


@pytest.mark.parametrize(("typed", "title"), [("payoff", "A payoff"), ("d_payoff", "D payoff")])
def test_a_payoff_can_be_the_measure_of_a_sweep(cli, high_card, typed, title):
    game = high_card("high, dict.fromkeys(held, -stake / 4)")
    sweep = ("--sweep", "stake=1,2", "--measure", typed, "--html", "a.html")
    text = cli("simulate", game, "--games", 9, *sweep).stdout
    assert title in text
    assert [line.split()[1] for line in text.splitlines() if "#" in line] == ["-0.25", "-0.50"]


def test_payoffs_that_only_repeat_the_winner_are_left_out_of_the_text(cli, tmp_path):
    assert "First payoff" in cli("simulate", KUHN, "--games", 20, "--bots", "random").stdout
    game, _ = edited_kuhn(tmp_path, RESULT, RESULT.replace("chips", "1"))
    assert "payoff" not in cli("simulate", game, "--games", 20, "--bots", "random").stdout
