"""Chances as counts: bots play the game on, many times."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from rulechart.bots.match import seat_bots
from rulechart.bots.odds.horizon import Standing
from rulechart.model.runners.luck import derive_seed, stream
from rulechart.model.runners.run import Player, Run


def sampled_results(
    start: Run,
    kinds: Sequence[str],
    until: str,
    *,
    games: int,
    seed: int,
    seat: str | None,
    progress: Callable[[float], None] | None,
) -> Counter[str]:
    """With a `seat`, all that it cannot see is dealt afresh for each game."""
    results = Counter[str]()
    for number in range(games):
        own = derive_seed(seed, number)
        run = start.copy() if seat is None else start.sample(seat, stream(own, "unseen"))
        results[_result(run, kinds, until, own)] += 1
        if progress is not None:
            progress((number + 1) / games)
    return results


def _result(run: Run, kinds: Sequence[str], until: str, seed: int) -> str:
    standing, seen = Standing(), 0

    def unless_final(player: Player, run: Run, options: Sequence[str]) -> int | None:
        nonlocal standing, seen
        standing, seen = standing.after(run.events[seen:], until), len(run.events)
        return None if standing.is_final else player(run, options)

    players = seat_bots(run, kinds, seed)
    if until != "end":
        players = {who: partial(unless_final, player) for who, player in players.items()}
    run.play(players)
    return (standing if standing.is_final else standing.after(run.events[seen:], until)).result
