"""The shipped rulebooks' strategies against random players, beside a random player in their place.

    python benchmarks/strategies.py

The bot under test takes each seat in turn. No strategy was tuned on these seeds.
"""

from statistics import mean

from rulechart.bots.match import play_run
from rulechart.model.chart.chart import Chart
from rulechart.model.editions.loading import load

SEEDS = range(100_000, 101_000)


def outcome(chart: Chart, players: int, bot: str, seed: int) -> tuple[bool, float]:
    """Whether the bot won, and its payoff."""
    bots = [bot if at == seed % players else "random" for at in range(players)]
    run = play_run(chart, seed, players, bots)
    assert run.result is not None, run.halted
    seat = run.seats[seed % players]
    return run.result.winner == seat, run.result.payoffs[seat]


def main() -> None:
    for game, players in (("hearts", 4), ("eights", 2), ("eights", 4)):
        chart = load(game)
        for bot in ("greedy", "random"):
            wins, paid = zip(*(outcome(chart, players, bot, seed) for seed in SEEDS), strict=True)
            print(f"{game}, {players} players, {bot}: wins {mean(wins):.1%}, paid {mean(paid):.1f}")


if __name__ == "__main__":
    main()
