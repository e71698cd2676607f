"""How strong the bots are, and how balanced the games. The seeds are fixed, so every run agrees.

python benchmarks/balance.py
"""

import random
from collections import Counter
from math import sqrt
from statistics import fmean, stdev

import rulechart as rc
from rulechart.bots.figures import Figures
from rulechart.bots.intervals import Estimate, Z, mean, rate
from rulechart.bots.summary import shown

GAMES = 10_000


def told(wins: Estimate) -> str:
    return "{} ({}), of {:,} games".format(*shown(wins, is_rate=True), wins.count)


def duel(stronger: str, weaker: str, games: int) -> Estimate:
    """Each takes each deck in half of the games."""
    as_good = rc.simulate("motu", games // 2, bots=[stronger, weaker]).figures.wins["good"]
    as_evil = rc.simulate("motu", games // 2, bots=[weaker, stronger]).figures.wins["evil"]
    return rate(as_good + as_evil, games)


def coverage(figures: Figures, name: str) -> None:
    """How often a few of the games give an interval that holds the average of them all."""
    values, luck = sorted(Counter(figures.spread(name)).elements()), random.Random(0)
    truth = fmean(values)
    for games in (3, 10, 100):
        samples = [luck.choices(values, k=games) for _ in range(GAMES)]
        ours = fmean(e.low <= truth <= e.high for e in (mean(Counter(each)) for each in samples))
        normal = fmean(abs(fmean(s) - truth) <= Z * stdev(s) / sqrt(games) for s in samples)
        print(f"{name}, {games} games: covered in {ours:.1%}; by the normal curve, {normal:.1%}")


def main() -> None:
    teams = rc.simulate("winx", 4 * GAMES).figures
    for players in teams.player_counts:
        score = teams.measure("score", players).value
        print(f"winx, {players} greedy: {told(teams.measure('winx', players))}; score {score:.1f}")
    coverage(teams, "score")
    attending = rc.load("motu", set={"attendance": True})
    compared = rc.simulate(attending, GAMES, against="default")
    for arm in compared.arms:
        turns = arm.measure("turns").value
        print(f"motu, Good, {arm.label}: {told(arm.measure('good'))}; {turns:.1f} turns")
    coverage(compared.arms[1], "turns")
    print(*compared.shifts or (), sep="\n")
    print(f"motu, greedy against random: {told(duel('greedy', 'random', GAMES))}")
    for bots in ("random", "greedy"):
        wins = rc.simulate("winx", GAMES, players=2, bots=bots).figures.measure("winx")
        print(f"winx, 2 {bots}: {told(wins)}", flush=True)


if __name__ == "__main__":
    main()
