"""The shipped rulebooks against OpenSpiel: who acts, the legal moves, chance and the payoffs."""

import sys
from collections import Counter
from itertools import takewhile

import pytest
from lockstep import Differ, Twin, in_lockstep, open_spiel

import rulechart as rc

PACK = [rank + suit for rank in "23456789TJQKA" for suit in "CDHS"]
SUITS = ["clubs", "diamonds", "hearts", "spades"]
SEATS = ["first", "second", "third", "fourth", "fifth"]


def listed(outcomes, moves):
    return lambda state, player, action: (outcomes if player is None else moves)[action]


KUHN = Twin("kuhn_poker", listed(["Jack", "Queen", "King"], ["pass", "bet"]))
LEDUC = Twin("leduc_poker", listed(["JH", "JS", "QH", "QS", "KH", "KS"], ["fold", "call", "raise"]))


def goofspiel(size):
    def word(state, player, action):
        rank = "A23456789TJQK"[action]
        return f"{rank}D" if player is None else f"bid {rank}{'CS'[player]}"

    return Twin(f"goofspiel(num_cards={size})", word, forced=3)


def hearts(passing):
    def word(state, player, action):
        done = state.move_number()
        if done == 0:
            return ["nowhere", "left", "across", "right"][action]
        if done <= 52:
            return PACK[action]
        return f"{'pass' if done <= 64 and state.history()[0] else 'play'} {PACK[action]}"

    # Without passing, OpenSpiel still asks chance which way; only "nowhere" is legal.
    return Twin(f"hearts(pass_cards={passing})", word, opening=() if passing else (0,))


def eights(players, draw_limit=5, play_limit=100):
    moves = [*(f"play {card}" for card in PACK), "draw", "pass", *(f"name {s}" for s in SUITS)]
    limits = f"max_draw_cards={draw_limit},max_turns={play_limit}"
    game = f"crazy_eights(players={players},{limits},use_special_cards=True,reshuffle=True)"
    return Twin(game, listed([*PACK, *SEATS], moves))


def answers(game):
    return [step.answer for step in game.steps]


def test_kuhn_agrees_in_all_of_its_30_games():
    games = in_lockstep(rc.load("kuhn"), KUHN, 400)
    assert len({tuple(answers(game)) for game in games}) == 30


def test_leduc_agrees_from_split_pots_to_the_largest():
    games = in_lockstep(rc.load("leduc"), LEDUC, 1000)
    # The ante of 1, up to two raises of 2, and up to two of 4.
    assert {abs(game.payoffs[0]) for game in games} == {0, 1, 3, 5, 7, 9, 11, 13}


@pytest.mark.parametrize("size", [13, 4])
def test_goofspiel_agrees_in_wins_losses_and_draws(size):
    games = in_lockstep(rc.load("goofspiel", set={"size": size}), goofspiel(size), 200)
    assert {game.payoffs[0] for game in games} == {1, 0, -1}


def mostly_lowest(luck, options):
    """It deals each seat most of one suit, which random deals almost never do."""
    return options[0] if len(options) > 4 and luck.random() < 0.97 else luck.choice(options)


def met_in_hearts(game):
    plays = [step for step in game.steps if step.answer.startswith("play")]
    costs = [step.answer.endswith(("H", "QS")) for step in plays]
    first = costs.index(True)
    if sorted(game.payoffs) == [0, 0, 0, 26]:
        yield "the moon"
    if first < 4:
        yield "points on the first trick"
    if first % 4 == 0 and plays[first].answer.endswith("H"):
        yield "a heart led before any points"
    if plays[first].answer == "play QS":
        yield "the queen before any heart"


@pytest.mark.parametrize("passing", [True, False])
def test_hearts_agrees(passing):
    chart = rc.load("hearts", set={"passing": passing})
    games = in_lockstep(chart, hearts(passing), 150)
    games += in_lockstep(chart, hearts(passing), 100, pick=mostly_lowest)
    assert {met for game in games for met in met_in_hearts(game)} == {
        "the moon",
        "points on the first trick",
        "a heart led before any points",
        "the queen before any heart",
    }
    if passing:
        assert {answers(game)[0] for game in games} == {"nowhere", "left", "across", "right"}


def hoarding(luck, options):
    """It mostly draws or passes, so that the deck runs dry, and it likes to play twos."""
    twos = [option for option in options if option.startswith("play 2")]
    idle = [option for option in options if option in ("draw", "pass")]
    if twos and luck.random() < 0.3:
        return luck.choice(twos)
    return luck.choice(idle if idle and luck.random() < 0.8 else options)


def met_in_eights(game, players, play_limit=100):
    said = answers(game)
    start = next(at for at, step in enumerate(game.steps) if step.who != "chance")
    dealt = 1 + players * (7 if players == 2 else 5)
    if start > dealt + 1:
        yield "an eight turned up"
    if said[start - 1][0] in "2QA":
        yield f"{said[start - 1][0]} turned up"
    held, owed, played = dealt - 1, 2 * (said[start - 1][0] == "2"), set()
    for answer in said[start:]:
        if answer in PACK:
            held += 1
            if answer in played:
                yield "a reshuffle"
        elif answer.startswith("play"):
            held, owed = held - 1, owed + 2 * answer.startswith("play 2")
            played.add(answer[-2:])
            if owed > 2:
                yield "a two on a two"
        elif answer == "draw" and owed:
            if held + owed >= 51:
                yield "twos take the last card" if held + owed == 51 else "twos outrun the deck"
            owed = 0
        elif answer == "pass":
            yield "a pass at an empty deck" if held == 51 else "a pass at the draw limit"
    passes = len(list(takewhile("pass".__eq__, reversed(said))))
    if passes:
        yield "all pass" if passes > players else "all pass, after twos"
    elif sum(answer.startswith("play") for answer in said) == play_limit:
        yield "the play limit"
    else:
        yield "an empty hand"


def eager(luck, options):
    return luck.choice([option for option in options if option.startswith("play")] or options)


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_eights_agrees_on_every_rare_path(players):
    chart, twin = rc.load("eights"), eights(players)
    games = in_lockstep(chart, twin, 30, players)
    games += in_lockstep(chart, twin, 20, players, eager)
    games += in_lockstep(chart, twin, 60, players, hoarding)
    met = Counter(met for game in games for met in set(met_in_eights(game, players)))
    assert set(met) == {
        *("an eight turned up", "2 turned up", "Q turned up", "A turned up"),
        *("a reshuffle", "a pass at an empty deck", "a pass at the draw limit"),
        *("a two on a two", "twos take the last card", "twos outrun the deck"),
        *("an empty hand", "the play limit", "all pass", "all pass, after twos"),
    }


def test_eights_agrees_under_other_limits():
    chart = rc.load("eights", set={"draw_limit": 1, "play_limit": 6})
    games = in_lockstep(chart, eights(3, draw_limit=1, play_limit=6), 100, 3)
    assert all("the play limit" in met_in_eights(game, 3, 6) for game in games)
    assert any(answers(game)[-1].startswith("play 8") for game in games)


TWINS = {
    "kuhn": (KUHN, 400),
    "leduc": (LEDUC, 400),
    "goofspiel": (goofspiel(13), 50),
    "hearts": (hearts(True), 100, 4, mostly_lowest),
    "eights": (eights(2), 60, 2, hoarding),
}


@pytest.mark.parametrize(
    ("game", "right", "wrong", "what"),
    [
        ("kuhn", "as first: choose", "as second: choose", "actor"),
        ("leduc", '["JH", "JS",', '["JH",', "chance"),
        ("leduc", "100 if card.rank", "0 if card.rank", "payoffs"),
        ("goofspiel", "with most worth", "with least worth", "payoffs"),
        ("hearts", "broken or any(trick)", "yes or any(trick)", "moves"),
        ("hearts", "paying points(me)", "paying -points(me)", "payoffs"),
        ("eights", "owed is 0 and deck is empty", "no", "end"),
        (
            "eights",
            "pile - [top(pile)] in deck",
            "pile - [top(pile), first(pile)] in deck",
            "chance",
        ),
    ],
)
def test_one_wrong_line_is_caught(game, right, wrong, what, tmp_path):
    text = rc.load(game).game.rulebook.text
    assert text.count(right) == 1
    (path := tmp_path / f"{game}.rules").write_text(text.replace(right, wrong), encoding="utf-8")
    with pytest.raises(Differ) as caught:
        in_lockstep(rc.load(path), *TWINS[game])
    assert caught.value.what == what


@pytest.mark.parametrize(("ci", "outcome"), [("", pytest.skip), ("true", pytest.fail)])
def test_only_ci_needs_open_spiel(ci, outcome, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    monkeypatch.setenv("CI", ci)
    with pytest.raises((pytest.skip.Exception, pytest.fail.Exception)) as caught:
        open_spiel()
    assert caught.type is outcome.Exception
