"""What stands under what in a rulebook's diagram.

The steps make one column, in the order of the book. Beside them, each frame has a second column
for what they set off or call, and for its standing rules.
"""

from collections.abc import Collection, Iterator
from itertools import pairwise

from rulechart.diagrams.rule_diagrams.folding import lineage, within
from rulechart.diagrams.rule_diagrams.placing import Place, Placing
from rulechart.model.chart.outline import parent_of


class Columns:
    """`asides` are the states that are off the main line of play, with all that is in them."""

    def __init__(self, placing: Placing, asides: Collection[str]) -> None:
        self.placing = placing
        places = [place for place in placing.in_order() if place.role == "own"]
        self.runs: dict[str, list[Place]] = {}
        for place in places:
            outer = (p for p in lineage(place.path) if not within(placing.focus, p))
            aside = [path for path in outer if path in asides]
            self.runs.setdefault(aside[-1] if aside else "", []).append(place)
        self.order: list[Place] = []
        called = {head for _, head, edge in placing.routes if edge.id in placing.calls}
        for name, run in sorted(self.runs.items(), key=lambda each: each[0] == ""):
            if run[0] not in called or not name:
                self._follow(run)
        for run in self.runs.values():
            self._follow(run)

    def _follow(self, run: list[Place]) -> None:
        """Each aside comes straight after the first place that calls it."""
        if run[0] in self.order:
            return
        for place in run:
            self.order.append(place)
            for tail, head, edge in self.placing.routes:
                if tail == place and edge.id in self.placing.calls:
                    for other in (each for name, each in self.runs.items() if name):
                        if head in other:
                            self._follow(other)

    def stacked(self) -> Iterator[tuple[Place, Place]]:
        """Pairs of which the second stands straight under the first."""
        for run in self.runs.values():
            yield from pairwise(run)
        for column in self._beside().values():
            yield from ((upper[-1], lower[0]) for upper, lower in pairwise(column))

    def bounded(self) -> Iterator[tuple[Place, Place]]:
        """Pairs that keep a second column between the steps before its frame and those after."""
        for frame, column in self._beside().items():
            for run in self.runs.values() if frame else ():
                for upper, lower in pairwise(run):
                    if within(lower.path, frame) and not within(upper.path, frame):
                        yield upper, column[0][0]
                    elif within(upper.path, frame) and not within(lower.path, frame):
                        yield column[-1][-1], lower

    def tops(self) -> Iterator[tuple[Place, Place]]:
        """The first step in each frame, and the top of the column beside it."""
        for frame, column in self._beside().items():
            steps = [place for place in self.runs.get("", ()) if within(place.path, frame)]
            yield from ((step, column[0][0]) for step in steps[:1])

    def _beside(self) -> dict[str, list[list[Place]]]:
        columns: dict[str, list[list[Place]]] = {}
        for name, run in sorted(self.runs.items(), key=lambda each: self.order.index(each[1][0])):
            if name:
                columns.setdefault(parent_of(name), []).append(run)
        return columns
