"""Chances as counts: bots play the game on, many times."""

from collections.abc import Iterator, Sequence
from functools import partial

from rulechart.bots.match import seat_bots
from rulechart.bots.odds.horizon import HALTS, NOBODY, Standing
from rulechart.bots.onward import endings_from
from rulechart.bots.tally import DRAW, UNFINISHED
from rulechart.model.runners.luck import derive_seed, dice
from rulechart.model.runners.run import Player, Run


def sampled_results(
    start: Run, kinds: Sequence[str], until: str, *, games: int, seed: int, seat: str | None
) -> Iterator[str]:
    """With a `seat`, all that it cannot see is dealt afresh for each game.

    The native runner plays only whole games. A battle or a turn is short enough for Python.
    """
    seeds = [derive_seed(seed, number) for number in range(games)]
    if until == "end":
        for outcome, _ in endings_from(start, seeds, kinds, seat):
            yield {DRAW: NOBODY, UNFINISHED: HALTS}.get(outcome, outcome)
        return
    for own in seeds:
        luck = dice(start.chart.game, own, "sample")
        yield _result(start.sample(seat, luck.random) if seat else start.copy(), kinds, until, own)


def _result(run: Run, kinds: Sequence[str], until: str, seed: int) -> str:
    standing, seen = Standing(), 0

    def unless_final(player: Player, run: Run, options: Sequence[str]) -> int | None:
        nonlocal standing, seen
        standing, seen = standing.after(run.events[seen:], until), len(run.events)
        return None if standing.is_final else player(run, options)

    run.play({who: partial(unless_final, bot) for who, bot in seat_bots(run, kinds, seed).items()})
    return (standing if standing.is_final else standing.after(run.events[seen:], until)).result
