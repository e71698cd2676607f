"""Random play on one core, beside OpenSpiel's Hearts and RLCard's UNO; and the time to compile.

    pip install '.[benchmark]'
    python benchmarks/speed.py [HEARTS.py]

HEARTS.py is a Hearts without passing that is written in Python, to set the rulebook against.
Only decisions with two or more legal moves count.
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import pyspiel
import rlcard
from rounds import Work, compare, rate

import rulechart as rc
from rulechart.bots.match import play_run
from rulechart.model.chart.chart import Chart


def simulated(games: int, *, logs: bool = False) -> Work:
    chart, seeds = rc.load("hearts"), count()

    def work() -> float:
        with tempfile.TemporaryDirectory() as folder:
            how: Any = {"seed": next(seeds), "logs": folder if logs else None}
            done = rc.simulate(chart, games, bots="random", jobs=1, **how)
        return done.figures.tally.decisions

    return work


def answered() -> Work:
    chart, luck = rc.load("hearts"), random.Random(0).random

    def work() -> float:
        run = rc.start(chart)
        while prompt := run.prompt:
            run.answer(prompt.options[int(luck() * len(prompt.options))])
        return run.decisions

    return work


def played(chart: Chart, engine: str = "fast") -> Work:
    seeds = count()
    return lambda: play_run(chart, next(seeds), None, "random", engine).decisions


def open_spiel(how: str) -> Work:
    """All in `C++`; the same `with logs` as text files; or in a `Python` loop."""
    game, luck, seeds = pyspiel.load_game("hearts"), random.Random(0).random, count()
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(4)]

    def looped() -> float:
        decisions, state = 0, game.new_initial_state()
        while not state.is_terminal():
            legal = state.legal_actions()
            decisions += len(legal) > 1 and not state.is_chance_node()
            state.apply_action(legal[int(luck() * len(legal))])
        return decisions

    mean = statistics.mean(looped() for _ in range(1000))

    def work() -> float:
        with tempfile.TemporaryDirectory() as folder:
            for number in range(500):
                pyspiel.evaluate_bots(state := game.new_initial_state(), bots, next(seeds))
                if how == "with logs":
                    Path(folder, str(number)).write_text(state.serialize())
        return 500 * mean

    return looped if how == "Python" else work


def uno() -> Work:
    env, luck = rlcard.make("uno", config={"seed": 0}), random.Random(0)

    def play() -> int:
        decisions, (state, _) = 0, env.reset()
        while not env.is_over():
            legal = list(state["legal_actions"])
            decisions += len(legal) > 1
            state, _ = env.step(luck.choice(legal))
        return decisions

    return play


_FIRST_GAME = """import sys, time, rulechart as rc
start = time.process_time()
rc.simulate(sys.argv[1], 1, engine="native")
print(time.process_time() - start)"""


def compile_times() -> None:
    """In a new process, with an empty cache: CPU time from a rulebook's text to its first game."""
    for game in ("hearts", "motu", "winx"):
        seconds = []
        for _ in range(3):
            with tempfile.TemporaryDirectory() as cache:
                command = [sys.executable, "-c", _FIRST_GAME, game]
                done = subprocess.check_output(command, env=os.environ | {"RULECHART_CACHE": cache})
                seconds.append(float(done))
        print(f"compiling {game}: {statistics.median(seconds):.2f} s", flush=True)


def main() -> None:
    pairs = {
        "hearts / OpenSpiel in C++": (simulated(30_000), open_spiel("C++")),
        "hearts / OpenSpiel, with logs": (simulated(500, logs=True), open_spiel("with logs")),
        "hearts / OpenSpiel, in a Python loop": (answered(), open_spiel("Python")),
    }
    charts = {game: rc.load(game) for game in ("motu", "winx")}
    charts["hearts"] = rc.load("hearts", set={"passing": False})
    for game, chart in charts.items():
        pairs[f"{game}, fast runner / RLCard's UNO"] = played(chart), uno()
        pairs[f"{game}, fast runner / reference"] = played(chart), played(chart, "reference")
    for file in sys.argv[1:]:
        pairs["hearts / in Python"] = played(charts["hearts"]), played(rc.load(file))
    for title, works in pairs.items():
        compare(title, *(partial(rate, work) for work in works))
    compile_times()


if __name__ == "__main__":
    main()
