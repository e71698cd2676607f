"""Plays a game in Python and its rulebook side by side, and stops where they first differ."""

import random
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple

from rulechart.bots.match import seat_bots
from rulechart.model import games
from rulechart.model.runners.engines import start_run
from rulechart.model.runners.run import Run


def rulebook_of(name):
    return Path(games.__file__).with_name(name) / f"{name}.rules"


class Differ(AssertionError):
    """`what` is "prompt", "end", or the name of the view that differs."""

    def __init__(self, what, old, new, answers):
        latest = "; ".join(answers[-12:])
        super().__init__(f"{what}, after {len(answers)} answers: {latest}\nold: {old}\nnew: {new}")
        self.what = what


class Played(NamedTuple):
    old: Run
    new: Run
    answers: list[str]


def in_lockstep(old, new, seed, players=None, bots="random", views=None, most=5000):
    """One game on both charts, with the answers that the old game's bots give.

    Each of `views`, by its name, is two functions, which must make the same of the old run and
    of the new at each prompt and at the end. They are given the run and the events since they
    last looked. The two may turn to the referee at different times, and she picks alike for
    both. A game that is still going after `most` answers is left there.
    """
    runs = start_run(old, players), start_run(new, players)
    playing, answers, seen = seat_bots(runs[0], bots, seed), [], (0, 0)

    def agree(what, one, other):
        if one != other:
            raise Differ(what, one, other, answers)

    while True:
        for run in runs:
            while (prompt := run.prompt) and prompt.kind == "ruling":
                run.answer(random.Random(f"{seed} {prompt.ruling}").choice(prompt.options))
        agree("end", *map(_end, runs))
        agree("prompt", *(run.prompt for run in runs))
        for what, pair in (views or {}).items():
            looks = zip(pair, runs, seen, strict=True)
            agree(what, *(view(run, run.events[at:]) for view, run, at in looks))
        seen = tuple(len(run.events) for run in runs)
        if (prompt := runs[0].prompt) is None or len(answers) >= most:
            return Played(*runs, answers)
        answers.append(prompt.options[playing[prompt.who](runs[0], prompt.options)])
        for run in runs:
            run.answer(answers[-1])


def _end(run):
    if run.halted is not None:
        return run.halted if run.halted.reason in ("conflict", "gap") else run.halted.reason
    return run.result and (run.result.winner, run.result.payoffs, run.table.turn)


def referred(run):
    """The rulings that were put to the referee."""
    return {event.ruling for event in run.events if event.type == "ruled"}


def every_pair(choices):
    """A few sets of picks, among which any two keys have each two of their options together."""
    left = {
        ((one, a), (other, b))
        for one, other in combinations(choices, 2)
        for a, b in product(choices[one], choices[other])
    }
    luck, found = random.Random(0), []
    while left:
        needed = dict(min(left, key=repr))
        tries = [{k: luck.choice([*v]) for k, v in choices.items()} | needed for _ in range(40)]
        found.append(max(tries, key=lambda picks: len(left & {*combinations(picks.items(), 2)})))
        left -= {*combinations(found[-1].items(), 2)}
    return found
