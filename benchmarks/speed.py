"""Random play on one core, beside RLCard's UNO and OpenSpiel's hearts.

    pip install '.[benchmark]'
    python benchmarks/speed.py [HEARTS.py]

HEARTS.py is a Hearts without passing that is written in Python, to set the rulebook against.

Only decisions with two or more legal moves count. rulechart records every event. The
contestants take turns in short rounds, so that a slow spell of the machine hits them all, and
each ratio is the median over the rounds.
"""

import random
import statistics
import sys
import time
from collections.abc import Callable
from itertools import count

import pyspiel
import rlcard

from rulechart.bots.match import play_run, record_of
from rulechart.model.chart.chart import Chart
from rulechart.model.editions.loading import load

ROUNDS = 7
SECONDS_A_ROUND = 0.5

OneGame = Callable[[], int]
"""Plays a game, and returns its number of decisions."""


def ours(chart: Chart, engine: str, *, encoded: bool = False) -> OneGame:
    seeds = count()

    def play() -> int:
        run = play_run(chart, next(seeds), None, "random", engine)
        if encoded:
            record_of(run, "random", 0).log.encode()
        return run.decisions

    return play


def uno() -> OneGame:
    env, luck = rlcard.make("uno", config={"seed": 0}), random.Random(0)

    def play() -> int:
        decisions, (state, _) = 0, env.reset()
        while not env.is_over():
            legal = list(state["legal_actions"])
            decisions += len(legal) > 1
            state, _ = env.step(luck.choice(legal))
        return decisions

    return play


def hearts() -> OneGame:
    game, luck = pyspiel.load_game("hearts"), random.Random(0).random

    def play() -> int:
        decisions, state = 0, game.new_initial_state()
        while not state.is_terminal():
            # Every chance outcome in hearts is equally likely, so one pick serves for both.
            legal = state.legal_actions()
            decisions += len(legal) > 1 and not state.is_chance_node()
            state.apply_action(legal[int(luck() * len(legal))])
        return decisions

    return play


def rate(play: OneGame) -> float:
    decisions, start = 0, time.process_time()
    while (spent := time.process_time() - start) < SECONDS_A_ROUND:
        decisions += play()
    return decisions / spent


def main() -> None:
    contestants = {"RLCard UNO": uno(), "OpenSpiel hearts": hearts()}
    pairs = [("OpenSpiel hearts", "RLCard UNO")]
    pairs += [(game, "OpenSpiel hearts") for game in ("motu", "hearts")]
    charts = {game: load(game) for game in ("motu", "winx")}
    charts["hearts"] = load("hearts", set={"passing": False})
    for game, chart in charts.items():
        contestants[game] = ours(chart, "fast")
        contestants[f"{game} as JSON"] = ours(chart, "fast", encoded=True)
        contestants[f"{game} reference"] = ours(chart, "reference")
        pairs += [
            (game, "RLCard UNO"),
            (f"{game} as JSON", "RLCard UNO"),
            (game, f"{game} reference"),
        ]
    if sys.argv[1:]:
        contestants["hearts in Python"] = ours(load(sys.argv[1]), "fast")
        pairs.append(("hearts", "hearts in Python"))
    for play in contestants.values():
        play()
    rounds = [{name: rate(play) for name, play in contestants.items()} for _ in range(ROUNDS)]
    for name in contestants:
        print(f"{name:>18}: {statistics.median(each[name] for each in rounds):9,.0f} decisions/s")
    for one, other in pairs:
        ratios = [each[one] / each[other] for each in rounds]
        spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
        print(f"{one:>18} / {other:<16} {statistics.median(ratios):6.2f}x  ({spread})")


if __name__ == "__main__":
    main()
