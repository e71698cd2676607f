"""How long short commands take, against a bare `python -c pass`.

    python benchmarks/startup.py

Each log is replayed twice: with a warm compile cache, and with an empty one.
Measure a plain install: an editable one slows the bare Python down, which flatters the ratios.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from rulechart.bots.match import play_game
from rulechart.model.editions.loading import load

ROUNDS = 5
GAMES = ("motu", "winx", "hearts", "eights")


def seconds(command: list[str], cache: Path | None) -> float:
    """Without a cache, the command gets a new and empty one."""
    with tempfile.TemporaryDirectory() as empty:
        variables = {**os.environ, "RULECHART_CACHE": str(cache or empty)}
        start = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=variables)
        return time.perf_counter() - start


def main() -> None:
    rulechart = str(Path(sys.executable).with_name("rulechart"))
    with tempfile.TemporaryDirectory() as folder:
        warm = Path(folder, "cache")
        commands: dict[str, tuple[list[str], Path | None]] = {
            "python -c pass": ([sys.executable, "-c", "pass"], warm),
            "--help": ([rulechart, "--help"], warm),
        }
        for game in GAMES:
            chart = load(game)
            games = [play_game(chart, seed) for seed in range(21)]
            typical = sorted(games, key=lambda record: len(record.log.events))[len(games) // 2]
            log = Path(folder, f"{game}.jsonl")
            typical.save(log)
            name = f"replay {game} ({len(typical.log.events)} events)"
            for word, cache in {", warm": warm, ", cold": None}.items():
                commands[name + word] = [rulechart, "replay", str(log)], cache
        # The first round fills the warm cache, and is not counted.
        _, *rounds = [
            {name: seconds(*each) for name, each in commands.items()} for _ in range(1 + ROUNDS)
        ]
    medians = {name: statistics.median(each[name] for each in rounds) for name in commands}
    for name, taken in medians.items():
        print(f"{name:>34}: {taken * 1000:4.0f} ms  {taken / medians['python -c pass']:5.1f}x")


if __name__ == "__main__":
    main()
