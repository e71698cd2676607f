"""MOTU and Winx beside version 0.1.0, in which both were written by hand in Python.

    python benchmarks/release.py PYTHON [WORK ...]

PYTHON is an interpreter that has that version installed. Each side runs this file's own calls,
and they count games, or else the search bot's playouts.
"""

import random
import subprocess
import sys
import tempfile
from functools import cache, partial
from itertools import count
from pathlib import Path
from typing import Any

from rounds import Work, compare, rate

import rulechart as rc
from rulechart.bots import search
from rulechart.bots.match import seat_bots

IS_RELEASE = "--serve" in sys.argv
LOGS = 100
EDITS = {"motu": "bonus_spy=6", "winx": "score_to_beat=22"}


def simulated(game: str, bots: str, *, logs: bool = False) -> Work:
    chart, seeds, games = rc.load(game), count(), 40 if IS_RELEASE else LOGS if logs else 5_000

    def work() -> float:
        with tempfile.TemporaryDirectory() as folder:
            how: Any = {"seed": next(seeds), "logs": folder if logs else None}
            rc.simulate(chart, games, bots=bots, jobs=1, **how)
        return games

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


def played(game: str, **engine: str) -> Work:
    chart, seeds = rc.load(game), count()
    return lambda: bool(rc.play(chart, next(seeds), bots="random", **engine))


def regressed(game: str, folder: Path, *edits: str) -> Work:
    return lambda: len(rc.regress(folder / game, set=edits, jobs=1).games)


def answered(game: str) -> Work:
    chart, luck = rc.load(game), random.Random(0).random

    def work() -> float:
        run = rc.start(chart)
        while prompt := run.prompt:
            run.answer(prompt.options[int(luck() * len(prompt.options))])
        return 1

    return work


def stepped(game: str) -> Work:
    env, luck, seeds = rc.env(game), random.Random(0), count()

    def work() -> float:
        env.reset(seed=next(seeds))
        for _ in env.agent_iter():
            seen, _, is_over, is_cut, _ = env.last()
            env.step(None if is_over or is_cut else luck.choice(seen["action_mask"].nonzero()[0]))
        return 1

    return work


def works(game: str, logs: Path) -> dict[str, Any]:
    old = logs / "old"
    own = old if IS_RELEASE else logs / "new"
    if not (own / game).exists():
        rc.simulate(game, LOGS, logs=own / game)
    return {
        "random": partial(simulated, game, "random"),
        "greedy": partial(simulated, game, "greedy"),
        "search": partial(searched, game),
        "logs": partial(simulated, game, "greedy", logs=True),
        "play": partial(played, game),
        "regress": partial(regressed, game, own),
        "regress-edit": partial(regressed, game, own, EDITS[game]),
        "regress-format-1": partial(regressed, game, old),
        "pettingzoo": partial(stepped, game),
        "play-in-python": partial(played, game, engine="fast"),
        "answer": partial(answered, game),
    }


@cache
def work_of(game: str, name: str, logs: Path) -> Work:
    work: Work = works(game, logs)[name]()
    return work


def serve(logs: Path) -> None:
    """The release's side: a rate for each line that names a game and some work."""
    print(*[len(works(game, logs)) for game in EDITS], flush=True)
    for game, name in map(str.split, sys.stdin):
        print(rate(work_of(game, name, logs)), flush=True)


def main(python: str, *names: str) -> None:
    pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with tempfile.TemporaryDirectory() as logs:
        release: Any = subprocess.Popen([python, __file__, "--serve", logs], **pipes)

        def ask(game: str, name: str) -> float:
            print(game, name, file=release.stdin, flush=True)
            return float(release.stdout.readline())

        with release:
            release.stdout.readline()
            for name in names or works("motu", Path(logs)):
                for game in EDITS:
                    ours = partial(rate, work_of(game, name, Path(logs)))
                    compare(f"{game}, {name}", ours, partial(ask, game, name))


if __name__ == "__main__":
    serve(Path(sys.argv[2])) if IS_RELEASE else main(*sys.argv[1:])
