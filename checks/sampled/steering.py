"""Leaning a game towards what the search has yet to see."""

from collections import Counter
from collections.abc import Sequence

from rulechart.checks.walks.coverage import Coverage
from rulechart.checks.walks.effort import POSITION
from rulechart.checks.walks.walk import Pick, Walk, after
from rulechart.model.chart.prompt import CHANCE, REFEREE
from rulechart.model.chart.table import Random, Table

FEW_OUTCOMES = 6
LEANING = 0.8


class Aim:
    """`picks` are the referee's picks that the transitions not yet fired all agree on."""

    def __init__(self, coverage: Coverage) -> None:
        self.unfired = set(coverage.unfired()) if coverage.games else set()
        self.unruled = set(coverage.open) - coverage.ruled if coverage.games else set()
        wanted: dict[str, Counter[object]] = {}
        for id in self.unfired:
            for key, options in coverage.edges[id].under.items():
                wanted.setdefault(key, Counter()).update(options)
        self.picks = {
            key: str(next(iter(options)))
            for key, options in wanted.items()
            if key in coverage.open and len(options) == 1
        }

    def suits(self, table: Table) -> bool:
        return all(table.picks.get(key, pick) == pick for key, pick in self.picks.items())

    def guiding(self, pick: Pick, luck: Random) -> Pick:
        """The same play, except that the referee and the dice take a chance of something new."""
        if not (self.unfired or self.unruled):
            return pick

        def guided(walk: Walk, options: Sequence[str]) -> int | None:
            index = pick(walk, options)
            if index is None or walk.who not in (CHANCE, REFEREE):
                return index
            if walk.who == REFEREE and walk.run.prompt is not None:
                wanted = self.picks.get(walk.run.prompt.ruling)
                return options.index(wanted) if wanted in options and luck() < LEANING else index
            if len(options) > FEW_OUTCOMES:
                return index
            return next((options.index(o) for o in options if self._is_new(walk, o)), index)

        return guided

    def _is_new(self, walk: Walk, outcome: str) -> bool:
        walk.effort.spend(POSITION / 2)
        ahead = after(walk.run, outcome)
        if ahead is None:
            return False
        ruling = ahead.prompt.ruling if ahead.prompt else ""
        return ruling in self.unruled or not self.unfired.isdisjoint(ahead.trail)
