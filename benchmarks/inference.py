"""How often notes of only the moves of a bot-played game lead to a deal.

Half of the games are whole, with a closing line, and half stop at a random line.

    python benchmarks/inference.py [GAMES] [FIRST_SEED]

The baseline is what a game in Python gets with no dialect of its own: 200 deals tried at random,
each leaning towards the cards that the coming lines name. It cannot guess a roll or a secret move.
"""

import re
import statistics
import sys
import time
from collections.abc import Iterator

from msgspec.structs import replace

import rulechart as rc
from rulechart.events.event import Decision
from rulechart.events.header import Seat
from rulechart.events.log import Log
from rulechart.model.chart.chart import Chart
from rulechart.model.runners.engines import start_run
from rulechart.model.runners.luck import stream, uniform
from rulechart.replays.notation.reading import read_notation
from rulechart.replays.transcript import write_notation

PASSES = r"\w+ passes \w"
CASES = [
    ("kuhn", "kuhn", {}, ""),
    ("leduc", "leduc", {}, ""),
    ("goofspiel", "goofspiel", {}, ""),
    ("hearts, no passing", "hearts", {"passing": False}, ""),
    ("hearts, passes noted", "hearts", {}, ""),
    ("hearts, passes not noted", "hearts", {}, PASSES),
    ("eights, 2 to 5 players", "eights", {}, ""),
]


def notes_of(chart: Chart, seed: int, unnoted: str, *, is_whole: bool, is_open: bool) -> str:
    """A random bot's game with its moves; if `is_open`, with its rolls and face-up cards too."""
    counts, luck = chart.player_counts, stream(seed, "notes")
    run = start_run(chart, counts[seed % len(counts)])
    run.play(dict.fromkeys((*run.seats, "chance"), uniform(luck)))
    header = chart.header([Seat(seat, "random bot") for seat in run.seats])
    heading = write_notation(chart, Log(header, [])).partition("\n\n")[0]
    lines = []
    for event in run.events:
        if isinstance(event, Decision):
            lines.append(f"{event.seat} {event.move}".replace(" pass ", " passes "))
        elif is_open and isinstance(event, rc.Roll):
            lines.append(f"chance rolls {event.face}")
        elif is_open and isinstance(event, rc.Draw) and event.seat == "chance":
            lines.append(f"chance draws {event.card}")
    lines = [line for line in lines if not (unnoted and re.match(unnoted, line))]
    if is_whole and run.result is not None:
        lines.append(f"{run.result.winner} wins" if run.result.winner else "draw")
    else:
        lines = lines[: 1 + int(luck() * len(lines))]
    return "\n".join([heading, *lines, ""])


def timed(texts: list[str], game: rc.Game) -> Iterator[tuple[bool, float]]:
    for text in texts:
        began = time.process_time()
        fits = not read_notation(text.encode(), "notes.txt", game).faults
        yield fits, time.process_time() - began


def main(games: int = 30, first_seed: int = 5000) -> None:
    print("| Game | Moves only | With open draws and rolls | Median | Slowest |")
    print("|---|---|---|---|---|")
    for title, name, sets, unnoted in CASES:
        chart = rc.load(name, set=sets)
        plain = replace(chart.game, notation=None)
        cells, seconds = [], []
        for is_open in (False, True):
            texts = [
                notes_of(chart, seed, unnoted, is_whole=seed // 4 % 2 == 0, is_open=is_open)
                for seed in range(first_seed, first_seed + games)
            ]
            found = list(timed(texts, chart.game))
            seconds += [took for _, took in found]
            tried = sum(fits for fits, _ in timed(texts, plain))
            cells.append(f"{sum(fits for fits, _ in found)} ({tried})")
        times = f"{statistics.median(seconds):.2f} s | {max(seconds):.2f} s"
        print(f"| {title} | {' | '.join(cells)} | {times} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
