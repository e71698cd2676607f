"""Plays a rulebook and OpenSpiel's game side by side, and stops where they first differ."""

import os
import random
from collections.abc import Callable
from typing import NamedTuple

import pytest

import rulechart as rc


def open_spiel():
    """A machine without OpenSpiel skips these tests. CI may not."""
    try:
        import pyspiel
    except ImportError:
        if os.environ.get("CI"):
            pytest.fail("OpenSpiel is not installed, and CI may not skip it", pytrace=False)
        pytest.skip("OpenSpiel is not installed: install rulechart[openspiel]")
    return pyspiel


class Differ(AssertionError):
    """`what` is "actor", "moves", "chance", "end" or "payoffs"."""

    def __init__(self, what, ours, theirs, steps):
        answers = ", ".join(step.answer for step in steps)
        super().__init__(f"{what}: ours {ours}, OpenSpiel's {theirs}, after: {answers}")
        self.what = what


class Twin(NamedTuple):
    """One of OpenSpiel's games. `word` gives our name for a state, player and action.

    OpenSpiel is given the actions in `opening` first, and plays by itself the last `forced`
    answers of ours, each of which must be the only one.
    """

    game: str
    word: Callable
    opening: tuple[int, ...] = ()
    forced: int = 0


class Step(NamedTuple):
    who: str
    options: list[str]
    answer: str


class Played(NamedTuple):
    steps: list[Step]
    payoffs: list[float]


def at_random(luck, options):
    return luck.choice(options)


def in_lockstep(chart, twin, games, players=None, pick=at_random):
    """Each game, once both have agreed on all of it. `pick` gets options in OpenSpiel's order."""
    theirs = open_spiel().load_game(twin.game)
    return [
        one_game(rc.start(chart, players), theirs.new_initial_state(), twin, pick, seed)
        for seed in range(games)
    ]


def one_game(run, state, twin, pick, seed):
    luck, steps = random.Random(seed), []

    def agree(what, ours, theirs):
        if ours != theirs:
            raise Differ(what, ours, theirs, steps)

    def answer(player, actions, chances=None):
        prompt, words = run.prompt, [twin.word(state, player, action) for action in actions]
        who = "chance" if chances else run.seats[player]
        agree("end", run.result or run.halted, None)
        agree("actor", prompt.who, who)
        if chances:
            ours = {word: n / len(prompt.options) for word, n in prompt.weights().items()}
            agree("chance", ours, dict(zip(words, chances, strict=True)))
        else:
            agree("moves", sorted(prompt.options), sorted(words))
        word = pick(luck, words)
        run.answer(word)
        steps.append(Step(who, words, word))
        return actions[words.index(word)]

    for action in twin.opening:
        state.apply_action(action)
    while not state.is_terminal():
        if state.is_chance_node():
            state.apply_action(answer(None, *zip(*state.chance_outcomes(), strict=True)))
        elif state.is_simultaneous_node():
            players = range(state.num_players())
            state.apply_actions([answer(each, state.legal_actions(each)) for each in players])
        else:
            state.apply_action(answer(state.current_player(), state.legal_actions()))
    for _ in range(twin.forced):
        agree("moves", run.prompt and len(run.prompt.options), 1)
        run.answer(run.prompt.options[0])
    agree("end", run.prompt or run.halted, None)
    agree("payoffs", [run.result.payoffs[seat] for seat in run.seats], state.returns())
    return Played(steps, state.returns())
