"""Rebuilds the corpus with `pin`, in some minutes: `python tools/corpus.py [GAME...]`.

After an edit that is meant, `rulechart regress replays/corpus --accept` is quicker.
"""

import sys
from pathlib import Path

import rulechart as rc
from rulechart.model.editions.catalog import shipped_games

FOLDER = Path(__file__).parent.parent / "replays" / "corpus"


def rebuild(game: str) -> None:
    """The pins, and one whole game as it is usually played, which the gallery shows."""
    folder = FOLDER / game
    pins = rc.pin(game, folder, overwrite=True)
    rc.play(game, seed=1).save(whole := folder / f"{game}-01.jsonl", overwrite=True)
    for file in {*folder.iterdir()} - {whole, *map(Path, pins.files)}:
        file.unlink()
    print(pins.text())


if __name__ == "__main__":
    for name in sys.argv[1:] or shipped_games():
        rebuild(name)
