"""How well and how quickly the search bot plays, beside the other bots' kind in its place.

    python benchmarks/search_bot.py [hearts] [eights] [motu] [winx] [GAMES]

In Hearts and Crazy Eights it has no strategy, and meets random bots. In MOTU it has the strategy,
and meets the greedy bot. It takes each seat in turn. In Winx, two of a kind are the team.
Nothing was tuned on these seeds.
"""

import shutil
import sys
import tempfile
import time
from collections import Counter

import rulechart as rc
from rulechart.bots.intervals import mean, rate
from rulechart.bots.summary import shown
from rulechart.model.editions.catalog import shipped_rulebooks

RIVALS = {"hearts": "random", "eights": "random", "motu": "greedy", "winx": "greedy"}
SEED = 100_000


def measure(game: str, chart: rc.Chart, bot: str, games: int) -> None:
    seats, wins, paid, start = chart.seats(), 0, Counter[float](), time.process_time()
    sides = chart.game.sides
    for at, seat in enumerate(seats):
        bots = [bot if each == seat or sides else RIVALS[game] for each in seats]
        played = rc.simulate(
            chart, games // len(seats), seed=SEED + at, bots=bots, players=seats, jobs=1
        )
        wins += played.figures.outcomes[sides[0] if sides else seat]
        paid.update(played.figures.spread(f"{seat} payoff"))
    minutes = (time.process_time() - start) / games * 1000 / 60
    won, payoff = shown(rate(wins, games), is_rate=True), shown(mean(paid), is_rate=False)
    told = "wins {} ({}), paid {} ({})".format(*won, *payoff)
    print(f"{game}, {bot}: {told}; {minutes:.1f} core-minutes a thousand games", flush=True)


def main() -> None:
    games = next((int(each) for each in sys.argv[1:] if each.isdigit()), 200)
    for game in [each for each in sys.argv[1:] if each in RIVALS] or RIVALS:
        rulebook = shipped_rulebooks()[game]
        with tempfile.TemporaryDirectory() as alone:
            chart = rc.load(shutil.copy(rulebook, alone) if RIVALS[game] == "random" else rulebook)
            for bot in (RIVALS[game], "search"):
                measure(game, chart, bot, games)


if __name__ == "__main__":
    main()
