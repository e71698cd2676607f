"""Playing the same seeds in other processes, where Python orders its sets another way."""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from itertools import zip_longest

from rulechart.bots.match import seat_bots
from rulechart.events.errors import InputError
from rulechart.model.chart.chart import Chart, chart_of
from rulechart.model.editions.catalog import load_game, portable
from rulechart.model.editions.editing import rules_of
from rulechart.model.runners.engines import start_run
from rulechart.model.runners.run import Player, Run

HASH_SEEDS = ("1", "2", "3")
"""Between them and this process, even a set of two is likely to come out both ways."""

Question = tuple[str, tuple[str, ...]]
"""A state, and the options that it lists."""


def order_faults(chart: Chart, tables: Sequence[int]) -> Iterator[str]:
    """`tables` gives the number of players for each seed. A game with no file is not tried."""
    try:
        job = pickle.dumps((sys.path, portable(chart.game), chart.header([]), tables))
    except InputError:
        return
    here = _questions(chart, tables)
    for hash_seed in HASH_SEEDS:
        done = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=job,
            capture_output=True,
            env={**os.environ, "PYTHONHASHSEED": hash_seed},
            check=False,
        )
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            yield f"another process cannot play the game: {cause}"
            return
        for ours, theirs in zip_longest(here, pickle.loads(done.stdout), fillvalue=("", ())):
            if ours != theirs:
                yield _difference(ours, theirs)
                return


def _difference(ours: Question, theirs: Question) -> str:
    state = ours[0] or theirs[0]
    if ours[0] == theirs[0] and sorted(ours[1]) == sorted(theirs[1]):
        return (
            f"{state} lists its options in another order in another process, so a seed or a log "
            "would not carry over: sort what comes from a set"
        )
    return f"by {state}, a seed gives another game in another process: does a rule use a set?"


def _questions(chart: Chart, tables: Sequence[int]) -> list[Question]:
    asked: list[Question] = []

    def noting(player: Player) -> Player:
        def pick(run: Run, options: Sequence[str]) -> int | None:
            asked.append((run.state, tuple(options)))
            return player(run, options)

        return pick

    for seed, players in enumerate(tables):
        run = start_run(chart, players)
        run.play({who: noting(bot) for who, bot in seat_bots(run, "random", seed).items()})
        asked.append((run.state, (run.events[-1].tell(),)))
    return asked


if __name__ == "__main__":
    sys.path[:], named, header, sizes = pickle.load(sys.stdin.buffer)
    with redirect_stdout(sys.stderr):  # A game may print.
        game = load_game(named)
        questions = _questions(chart_of(game, rules_of(game, header, "")), sizes)
    pickle.dump(questions, sys.stdout.buffer)
