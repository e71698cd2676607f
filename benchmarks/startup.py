"""How long short commands take, against a bare `python -c pass`.

    python benchmarks/startup.py

Measure a plain install: an editable one slows the bare Python down, which flatters the ratios.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from rulechart.bots.match import play_game
from rulechart.model.editions.loading import load

ROUNDS = 15


def seconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main() -> None:
    rulechart = str(Path(sys.executable).with_name("rulechart"))
    commands = {"python -c pass": [sys.executable, "-c", "pass"], "--help": [rulechart, "--help"]}
    with tempfile.TemporaryDirectory() as folder:
        for game in ("motu", "winx"):
            games = [play_game(load(game), seed) for seed in range(21)]
            typical = sorted(games, key=lambda record: len(record.log.events))[len(games) // 2]
            log = Path(folder, f"{game}.jsonl")
            typical.save(log)
            name = f"replay {game} ({len(typical.log.events)} events)"
            commands[name] = [rulechart, "replay", str(log)]
        rounds = [{name: seconds(each) for name, each in commands.items()} for _ in range(ROUNDS)]
    medians = {name: statistics.median(each[name] for each in rounds) for name in commands}
    for name, taken in medians.items():
        print(f"{name:>28}: {taken * 1000:4.0f} ms  {taken / medians['python -c pass']:5.1f}x")


if __name__ == "__main__":
    main()
