"""How often notes of only the plays of a game that bots played lead to a deal.

    python benchmarks/inference.py [GAMES] [FIRST_SEED] [GAME ...]

The notes are a whole game's `--notation`, less every draw and discard, with its closing line. Half
of the games are played by greedy bots and half by random ones, at every number of players. The
baseline is the best of 20 deals with no search, each leaning to the cards that the next lines name.
"""

import re
import statistics
import sys
import time

import rulechart as rc
from rulechart.events.event import Decision
from rulechart.model.chart.chart import Chart
from rulechart.model.dialect.dialect import dialect_of
from rulechart.model.language.notation.dialect import RulebookDialect
from rulechart.model.runners.engines import start_run
from rulechart.model.runners.luck import stream
from rulechart.replays.notation.groundwork import Groundwork
from rulechart.replays.notation.hunches import Reading
from rulechart.replays.notation.reading import read_notation, read_writeup

DEALS = 20
UNSEEN = r"\w+ (draws|discards) .*"
CASES = [
    ("motu", "motu", UNSEEN),
    ("winx", "winx", UNSEEN),
    ("kuhn", "kuhn", UNSEEN),
    ("leduc", "leduc", UNSEEN),
    ("goofspiel", "goofspiel", UNSEEN),
    ("hearts", "hearts", UNSEEN),
    ("hearts, passes not noted", "hearts", r"\w+ (draws|passes) .*"),
    ("eights", "eights", UNSEEN),
]


def notes_of(chart: Chart, seed: int, unnoted: str) -> tuple[bytes, str | None]:
    """A draw that a player chose to make is still noted, without its card."""
    counts = chart.player_counts
    bots = ("greedy", "random")[seed // len(counts) % 2]
    record = rc.play(chart, seed, counts[seed % len(counts)], bots)
    text = record.notation()
    if any(move.pattern == ["draw"] for move in chart.game.plan.moves.values()):
        head = text.partition("\n\n")[0]
        made = [f"{e.seat} {e.move}" for e in record.log.events if isinstance(e, Decision)]
        text = "\n".join([head, *made, text.splitlines()[-1]])
    lines = [line for line in text.splitlines() if not re.fullmatch(unnoted, line)]
    return "\n".join(lines).encode(), rc.replay(record).winner


def by_search(notes: bytes, winner: str | None) -> bool:
    replay = rc.replay(read_notation(notes, "notes.txt"))
    return not replay.faults and replay.winner == winner


def by_luck(notes: bytes, winner: str | None) -> bool:
    writeup = read_writeup(notes, "notes.txt")
    dialect = dialect_of(writeup.chart)
    assert isinstance(dialect, RulebookDialect)
    ground = Groundwork(writeup.notes, dialect, stream(0, "deal"))
    for _ in range(DEALS):
        run = start_run(writeup.chart, writeup.header.seat_names)
        if Reading(run, ground, {}).play() is None and run.result and run.result.winner == winner:
            return True
    return False


def main(count: str = "30", first: str = "7000", *only: str) -> None:
    games, first_seed = int(count), int(first)
    print("| Game | Games | Inferred | Baseline | Median | Slowest |")
    print("|---|---|---|---|---|---|")
    for title, name, unnoted in (case for case in CASES if not only or case[1] in only):
        chart, found, lucky, seconds = rc.load(name), 0, 0, []
        for seed in range(first_seed, first_seed + games):
            notes = notes_of(chart, seed, unnoted)
            began = time.process_time()
            if by_search(*notes):
                found += 1
            else:
                print(f"{title}: no deal for seed {seed}", file=sys.stderr)
            seconds.append(time.process_time() - began)
            lucky += by_luck(*notes)
        times = f"{statistics.median(seconds):.1f} s | {max(seconds):.1f} s"
        print(f"| {title} | {games} | {found} | {lucky} | {times} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
