"""How many model-written slips `regress` catches with the corpus, and with as many random games.

    python benchmarks/slips.py

Each `[[slip]]` in slips/GAME.toml says `what` it is, and has `old` text, which stands once in the
rulebook, and the `new` text in its place. The slips were written without sight of `pin`.
"""

import shutil
import tomllib
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import rulechart as rc
from rulechart.model.editions.catalog import shipped_rulebooks

SLIPS = Path(__file__).with_name("slips")
CORPUS = Path(__file__).parent.parent / "replays" / "corpus"


def random_games(game: str, count: int, folder: Path) -> None:
    """Whole games under the default rules, for each number of players in turn."""
    players = rc.load(game).player_counts
    for seed in range(count):
        record = rc.play(game, seed, players[seed % len(players)], "random")
        record.save(folder / f"{seed}.jsonl")


def is_caught(games: Path, slipped: Path) -> bool:
    logs = sorted(games.glob("*.jsonl"))
    return not all(rc.regress(log, game=slipped).passed for log in logs)


def measure(file: Path, scratch: Path) -> Counter[str]:
    game, found = file.stem, Counter[str]()
    rulebook, corpus = shipped_rulebooks()[game], CORPUS / game
    text = rulebook.read_text(encoding="utf-8")
    shutil.copy(rulebook.with_name("cards.csv"), scratch)
    random_games(game, len([*corpus.glob("*.jsonl")]), scratch / "random")
    for number, slip in enumerate(tomllib.loads(file.read_text(encoding="utf-8"))["slip"]):
        if text.count(slip["old"]) != 1:
            print(f"no longer applies: {game}: {slip['what']}")
            continue
        slipped = scratch / f"{number}.rules"
        slipped.write_text(text.replace(slip["old"], slip["new"]), encoding="utf-8")
        rc.load(slipped)  # A slip that does not load is no test of the games.
        pinned, by_luck = is_caught(corpus, slipped), is_caught(scratch / "random", slipped)
        found.update(slips=1, corpus=pinned, random=by_luck)
        if not pinned:
            print(f"missed: {game}: {slip['what']}{' (random games catch it)' * by_luck}")
    return found


def main() -> None:
    totals = {}
    for file in sorted(SLIPS.glob("*.toml")):
        with TemporaryDirectory() as scratch:
            totals[file.stem] = measure(file, Path(scratch))
    for name, found in (*totals.items(), ("all", sum(totals.values(), Counter()))):
        shares = (f"{k} {found[k]} ({found[k] / found['slips']:.0%})" for k in ("corpus", "random"))
        print(f"{name}: of {found['slips']} slips, {', '.join(shares)}")


if __name__ == "__main__":
    main()
