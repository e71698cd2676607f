"""How time and memory grow: with processes, with games, with logs, and with the size of a file.

    python benchmarks/scale.py [simulate] [regress] [find] [sizes]

Each figure is a whole command, start-up included. Memory is the peak of its largest process.
"""

import csv
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import rulechart as rc
from rulechart.bots.match import record_of

ROUNDS = 3
METER = """\
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
print(status, time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
"""A small parent for each command, since a child's peak memory starts from its parent's."""


def cost(*arguments: object) -> tuple[float, float]:
    """Seconds, and megabytes."""
    command = [sys.executable, "-c", METER, sys.executable, "-m", "rulechart", *map(str, arguments)]
    status, seconds, kilobytes = subprocess.check_output(command).split()
    if int(status) > 1:
        raise SystemExit(f"{arguments} failed")
    return float(seconds), int(kilobytes) / 1024


def compare(title: str, one: tuple[object, ...], other: tuple[object, ...], rounds: int) -> None:
    """The two take turns, and the ratio is the median over the rounds."""
    pairs = [(cost(*one), cost(*other)) for _ in range(rounds)]
    ratio = statistics.median(b[0] / a[0] for a, b in pairs)
    (a_time, a_size), (b_time, b_size) = pairs[-1]
    print(
        f"{title}: {ratio:.2f}x the time ({a_time:.1f} s, {b_time:.1f} s), "
        f"{b_size / a_size:.2f}x the memory ({a_size:.0f} MB, {b_size:.0f} MB)",
        flush=True,
    )


def simulating(folder: Path) -> None:
    games = ("simulate", "motu", "--bots", "random", "--games")
    cost(*games, 100)  # It is compiled once.
    compare(
        "one process, against two",
        (*games, 50_000, "--jobs", 2),
        (*games, 50_000, "--jobs", 1),
        ROUNDS,
    )
    hands = ("simulate", "hearts", "--bots", "random", "--games")
    compare("a million games, against 100,000", (*hands, 100_000), (*hands, 1_000_000), 1)
    for game in ("motu", "winx"):
        seconds, _ = cost("simulate", game, "--games", 20_000, "--jobs", 1)
        print(f"greedy {game}: {20_000 * 3_600 / seconds:,.0f} games a core-hour")


def regressing(folder: Path) -> None:
    few, many = folder / "few", folder / "many"
    writing = ("simulate", "motu", "--games", 200, "--logs", few, "--force")
    compare("regress 200 logs, against playing and writing them", writing, ("regress", few), ROUNDS)
    edited = ("regress", few, "--set", "bonus_spy=6")
    compare("the same with an edit", writing, edited, ROUNDS)
    cost("simulate", "motu", "--games", 2_000, "--logs", many)
    compare("regress 2,000 logs, against 200", ("regress", few), ("regress", many), 1)


def finding(folder: Path) -> None:
    """The query holds at every card that is drawn, so that there is much to list."""
    few, many = folder / "asked few", folder / "asked many"
    cost("simulate", "motu", "--games", 200, "--logs", few)
    for copy in range(10):
        shutil.copytree(few, many / str(copy))
    query = "card enters hand"
    asking = ("find", "--when", query, "--json", "--jobs", 1)
    cost(*asking, few)  # It is compiled once.
    moments = rc.find(few, when=query, most=0, jobs=1).count
    title = f"find {10 * moments:,} moments in 2,000 logs, against a tenth of each"
    compare(title, (*asking, few), (*asking, many), 1)


def sizes(folder: Path) -> None:
    """Ten times the usual, and several times that, where start-up no longer hides the work."""
    logs, sheets = [], []
    for times in (1, 10, 40):
        run = rc.start(rc.load("motu", set={"turn_limit": 25 * times}))
        while run.prompt is not None:
            run.answer(run.prompt.options[-1])
        logs.append(folder / f"{times}.jsonl")
        record_of(run, "random", None).save(logs[-1])
    for times in (1, 10, 45):
        sheets.append(folder / f"{times}.csv")
        rows = [card.cells() for card in rc.load("motu").rules.cards]
        with sheets[-1].open("w", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            for copy in range(times):
                writer.writerows(
                    {**row, "name": row["name"] + f" {copy}" * bool(copy)} for row in rows
                )
    for title, at in (("10", 1), ("40", 2)):
        compare(
            f"replay a log {title} times as long", ("replay", logs[0]), ("replay", logs[at]), ROUNDS
        )
    for title, at in (("10", 1), ("45", 2)):
        usual, larger = (
            ("rules", "motu", "--set", f"cards={each}") for each in (sheets[0], sheets[at])
        )
        compare(f"load a sheet {title} times as long", usual, larger, ROUNDS)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        parts = {"simulate": simulating, "regress": regressing, "find": finding, "sizes": sizes}
        for name in sys.argv[1:] or parts:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
