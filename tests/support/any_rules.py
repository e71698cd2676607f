"""Hypothesis strategies for rule sets: any option of any ruling, open ones too, and odd numbers."""

from hypothesis import strategies as st
from winx_scenes import small_winx

from rulechart.model.editions.loading import load

seeds = st.integers(0, 2**32)


def rulings_of(game):
    options = {each.key: [*each.options, "open"] for each in load(game).game.rulings}
    return {key: st.sampled_from(names) for key, names in options.items()}


@st.composite
def motu_games(draw, turn_limit):
    """A chart, and its number of players."""
    numbers = {
        "hand_size": st.sampled_from([10, 3, 25]),
        "redraw_limit": st.sampled_from([5, 0, 2]),
        "max_fighters": st.sampled_from([4, 1, 2]),
        "attendance": st.booleans(),
    }
    rules = draw(st.fixed_dictionaries({**rulings_of("motu"), **numbers}))
    return load("motu", set={**rules, "turn_limit": turn_limit}), 2


@st.composite
def winx_games(draw, turn_limit):
    """The small decks are a third Magix, and their die often ties, so rare rules come up."""
    numbers = {
        "hand_size": st.sampled_from([6, 3, 9]),
        "table_limit": st.sampled_from([3, 1, 2]),
        "rings": st.sampled_from([5, 2, 12]),
    }
    rules = draw(st.fixed_dictionaries({**rulings_of("winx"), **numbers}))
    rules["turn_limit"] = turn_limit
    if draw(st.integers(0, 3)) == 3:
        return load("winx", set=rules), draw(st.integers(2, 5))
    die = ["1", "2 key", "4", "4 ring", "4 key", "6 ring", "9"]
    return small_winx(die=die, **rules), draw(st.integers(2, 5))
