"""Copying a game, telling positions apart, and starting from one."""

from random import Random

import msgspec
import pytest
from any_rules import motu_games, seeds, winx_games
from hypothesis import assume, given
from hypothesis import strategies as st
from kuhn_edits import KUHN
from motu_scenes import building, fight, scene
from msgspec.structs import replace

from rulechart.events.errors import InputError
from rulechart.events.header import Position
from rulechart.model.editions.loading import load
from rulechart.model.runners.engines import ENGINES, start_run
from rulechart.model.runners.luck import stream, uniform

games = motu_games(turn_limit=4) | winx_games(turn_limit=8)


def part_way(game, steps, seed):
    run, luck = start_run(*game), Random(seed)
    for _ in range(steps):
        run.answer(luck.choice(run.prompt.options))
        assume(not run.over)
    return run


def finish(run):
    run.play(dict.fromkeys((*run.seats, "chance", "referee"), uniform(stream(1))))
    return run


@given(games, st.integers(0, 60), seeds)
def test_a_copy_plays_on_without_touching_the_original(game, steps, seed):
    run = part_way(game, steps, seed)
    position, logged = run.position(), len(run.events)
    bare, whole = finish(run.copy()), finish(run.copy(history=True))
    assert (run.position(), len(run.events)) == (position, logged)
    assert finish(run).events == whole.events == run.events[:logged] + bare.events


@given(games, st.integers(0, 60), seeds, st.sampled_from(ENGINES))
def test_a_game_started_from_a_saved_position_plays_alike(game, steps, seed, engine):
    run = part_way(game, steps, seed)
    position = msgspec.json.decode(msgspec.json.encode(run.position()), type=Position)
    again, logged = start_run(*game, position, engine), len(run.events)
    assert (again.key(), again.prompt) == (run.key(), run.prompt)

    def what_happened(events):
        return [replace(event, seq=0, transition="") for event in events]

    assert what_happened(finish(again).events) == what_happened(finish(run).events[logged:])


def test_the_key_leaves_out_the_turn_number_and_the_order_of_draws():
    one = scene("draw", hand_size=3).give("Teela", "Mace").run
    other = scene("draw", hand_size=3).give("Mace", "Teela").run
    other.table.turn = 7
    assert len({one.key(), other.key()}) == 1


def test_the_key_tells_apart_cards_states_and_referees_picks():
    picks = [{"tied_bonus": option} for option in ("nobody", "both")]
    runs = [
        building("Teela").run,
        building("Fisto").run,
        building(holding="Teela").run,
        scene("redraw", good="Teela").run,
        *(fight("Fisto", "Karg", tied_bonus="open", referee=pick).run for pick in picks),
    ]
    assert len({run.key() for run in runs}) == len(runs)


def test_a_position_is_refused_if_it_doubles_a_card():
    position = building("Teela").run.position()
    position.table["piles"]["good.hand"].append("Teela")
    with pytest.raises(InputError, match="cards are not the game's"):
        start_run(load("motu"), start=position)
    position = start_run(load(KUHN)).position()
    position.table["hands"]["first"].append("King")
    with pytest.raises(InputError, match="lost or doubled"):
        start_run(load(KUHN), start=position)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"state": "turn.lunch"}, "no state"),
        ({"state": "turn.battle"}, "no state"),
        ({"table": {}}, "seats"),
        ({"table": {"sides": {}}}, "seats"),
    ],
)
def test_a_position_is_refused_if_it_is_not_one_of_this_game(change, cause):
    with pytest.raises(InputError, match=cause):
        start_run(load("motu"), start=replace(building().run.position(), **change))
