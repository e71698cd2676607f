"""Many games on from one position, natively where that can be."""

from collections.abc import Iterator, Sequence

from rulechart.bots.kinds import kinds_for
from rulechart.bots.match import machine_for, seat_bots
from rulechart.bots.native_games import NativeGames
from rulechart.bots.tally import Ending, ending_of
from rulechart.model.runners.luck import dice
from rulechart.model.runners.native import BATCH
from rulechart.model.runners.run import Run


def played_on(run: Run, seed: int, bots: str | Sequence[str], viewer: str | None = None) -> Run:
    """One, in Python. With a `viewer`, whatever that seat cannot see is first dealt afresh."""
    other = (
        run.sample(viewer, dice(run.chart.game, seed, "sample").random) if viewer else run.copy()
    )
    other.decisions = 0
    other.play(seat_bots(other, bots, seed))
    return other


def endings_from(
    run: Run, seeds: Sequence[int], bots: str | Sequence[str], viewer: str | None = None
) -> Iterator[Ending]:
    """How `played_on` would end for each seed."""
    kinds = kinds_for(bots, run.seats)
    machine = machine_for(run.chart, kinds)
    for batch in (seeds[at : at + BATCH] for at in range(0, len(seeds), BATCH)):
        native: Iterator[Ending] = iter(())
        handed_back = {*range(len(batch))}
        if machine is not None:
            games = machine.play(run, kinds, batch, viewer)
            native = NativeGames(machine, run.seats, games).endings()
            handed_back = {*games.handed_back}
        for at, seed in enumerate(batch):
            yield (
                ending_of(played_on(run, seed, kinds, viewer))
                if at in handed_back
                else next(native)
            )
