"""The native runner on one core, beside OpenSpiel's C++ Hearts and the first release of rulechart.

    pip install '.[benchmark]'
    python benchmarks/native.py [PYTHON]

PYTHON is an interpreter that has version 0.1.0 installed; without it, those rows are left out.

Only decisions with two or more legal moves count. The two sides of a row take turns in short
rounds, so that a slow spell of the machine hits both, and its ratio is the median over the rounds.
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import rulechart as rc
from rulechart.bots import search
from rulechart.bots.match import seat_bots

ROUNDS = 5
SECONDS_A_ROUND = 0.5

Work = Callable[[], float]
"""Does some, and says how many decisions or playouts that was."""


def simulated(game: str, bots: str, games: int, *, logs: bool = False) -> Work:
    chart, seeds = rc.load(game), count()

    def work() -> float:
        with tempfile.TemporaryDirectory() as folder:
            how: Any = {"seed": next(seeds), "logs": folder if logs else None}
            done = rc.simulate(chart, games, bots=bots, jobs=1, **how)
        return done.figures.tally.decisions

    return work


def searched(game: str) -> Work:
    """The search bot decides at each tenth choice of greedy games. Its playouts are counted."""
    chart, positions, luck, trials = rc.load(game), [], random.Random(0).random, [0]
    for seed in range(3):
        run = rc.start(chart)
        players = seat_bots(run, "greedy", seed)
        while prompt := run.prompt:
            if prompt.kind == "choice" and len(prompt.options) > 1 and run.decisions % 10 == 5:
                positions.append(run.copy())
            run.answer(prompt.options[players[prompt.who](run, prompt.options) or 0])
    own: Any = search
    kind, name = (own.Worlds, "play") if hasattr(own, "Worlds") else (own._World, "worth")
    method = kind.__dict__.get("uncounted", getattr(kind, name))

    def counting(self: Any, moves: Any, worlds: int = 0) -> Any:
        trials[0] += len(moves) * worlds or 1
        return method(self, moves, *[worlds] * bool(worlds))

    def work() -> float:
        kind.uncounted, trials[0] = method, 0
        setattr(kind, name, counting)
        for run in positions[::3]:
            assert run.prompt is not None
            search.search_bot(run.prompt.who, luck)(run, run.prompt.options)
        return trials[0]

    return work


def answered() -> Work:
    chart, luck = rc.load("hearts"), random.Random(0).random

    def work() -> float:
        run = rc.start(chart)
        while prompt := run.prompt:
            run.answer(prompt.options[int(luck() * len(prompt.options))])
        return run.decisions

    return work


def open_spiel(how: str) -> Work:
    """All in `C++`; the same `with logs` as text files; or in a `Python` loop."""
    import pyspiel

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


def rate(work: Work) -> float:
    done, start = 0.0, time.process_time()
    while (spent := time.process_time() - start) < SECONDS_A_ROUND:
        done += work()
    return done / spent


def work_of(game: str, bots: str, games: int) -> Work:
    if bots == "logged":
        return simulated(game, "greedy", 40, logs=True)
    return searched(game) if bots == "search" else simulated(game, bots, games)


def serve() -> None:
    """The release's side: a rate for each line that names a game and bots."""
    works: dict[str, Work] = {}
    for line in sys.stdin:
        game, bots = line.split()
        if line not in works:
            works[line] = work_of(game, bots, 40)
        print(rate(works[line]), flush=True)


def compare(title: str, ours: Work, theirs: Callable[[], float]) -> None:
    ours()
    rounds = [(rate(ours), theirs()) for _ in range(ROUNDS)]
    ratios = [one / other for one, other in rounds]
    one, other = map(statistics.median, zip(*rounds, strict=True))
    spread = f"{statistics.median(ratios):.2f}x ({min(ratios):.2f} to {max(ratios):.2f})"
    print(f"{title:<24} {one:11,.0f} a second, against {other:9,.0f}: {spread}", flush=True)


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
    ours = simulated("hearts", "random", 30_000), simulated("hearts", "random", 50, logs=True)
    for work, how in zip((*ours, answered()), ("C++", "with logs", "Python"), strict=True):
        compare(f"hearts, {how}", work, partial(rate, open_spiel(how)))
    for python in sys.argv[1:2]:
        pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([python, __file__, "--serve"], **pipes) as release:

            def ask(line: str, release: Any = release) -> float:
                print(line, file=release.stdin, flush=True)
                return float(release.stdout.readline())

            for bots in ("random", "greedy", "search", "logged"):
                for game in ("motu", "winx"):
                    work = work_of(game, bots, 5_000)
                    compare(f"{game}, {bots}", work, partial(ask, f"{game} {bots}"))
    compile_times()


if __name__ == "__main__":
    serve() if sys.argv[1:] == ["--serve"] else main()
