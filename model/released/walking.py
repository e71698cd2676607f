"""Walking a rulebook to a place in the middle of a rule, and laying a table there."""

from collections.abc import Iterable
from itertools import permutations
from typing import Any

from msgspec.structs import replace

from rulechart.events.errors import quoted
from rulechart.events.header import Position, Value
from rulechart.model.chart.chart import Chart, chart_of
from rulechart.model.chart.clauses import OPEN
from rulechart.model.language.play.copies import name_of
from rulechart.model.language.play.table import Tabletop
from rulechart.model.runners.run import Run


class Walk:
    """`table` is the one to arrive with. Its piles start empty, to be filled by `lay`."""

    def __init__(self, chart: Chart, seats: tuple[str, ...], turn: int, picks: dict[str, str]):
        self.chart, self.seats = chart, seats
        self.table: Tabletop = chart.kit.lay(seats)
        self.table.turn, self.table.picks = turn, picks
        self._unlaid: dict[tuple[str, str], list[str]] = {}
        for card in self.table.with_loads([c for pile in self.table.piles.values() for c in pile]):
            self._unlaid.setdefault((self.table.owners[card], name_of(card)), []).append(card)
        self.table.piles = {key: [] for key in self.table.piles}
        self._phases: dict[str, Any] = chart.game.plan.phases

    def card(self, owner: str, name: str) -> str:
        """A copy that is not yet laid."""
        if not self._unlaid.get((owner, name)):
            raise ValueError(f"it holds more of {quoted(name)} than the game does")
        return self._unlaid[owner, name].pop(0)

    def lay(self, zone: str, owner: str, names: Iterable[str]) -> None:
        pile = self.table.piles[zone]
        pile += [self.card(owner, name) for name in names]
        if not self.table.kit.zones[zone].ordered:
            pile.sort(key=self.table.kit.rank)

    def option(self, ruling: str) -> Value:
        found = self.table.picks.get(ruling) or self.chart.rules[ruling]
        return self.chart.game.ruling(ruling).default if found == OPEN else found

    def begin(self, phase: str, until: str = "", **values: Value) -> Tabletop:
        """Stand at the start of a phase. Return the stand-in table, for the caller to arrange.

        Play stops where the ruling `until` is first read. `values` are rules for the walk alone.
        """
        rules = self.chart.rules
        values = {key: self.option(key) for key in rules.open} | values
        values |= {until: OPEN} if until else {}
        chart = chart_of(self.chart.game, replace(rules, values=rules.values | values))
        self.run = run = Run(chart, self.seats)
        run.table = self.stand_in = table = self.table.copy()
        table.rules, table.kit, table.picks, table.turn = chart.rules, chart.kit, {}, 0
        run.state = self._phases[phase].state
        while phase := self._phases[phase].parent:
            if f"in {phase}" in table.values:
                table.values[f"in {phase}"] = True
        run.reconsider()
        return table

    def play(self, *answers: str) -> None:
        """Give these answers, and go on to the next question."""
        self.run.play({})
        for answer in answers:
            self.run.reconsider()
            self.run.answer(answer)

    def step(self, answer: str = "") -> None:
        """Take just one transition. Where there is a question, any answer may do."""
        prompt = self.run.prompt
        index = prompt.options.index(answer) if prompt and answer else 0
        player = {prompt.who: lambda run, options: index} if prompt else {}
        if not self.run._step(player):
            raise ValueError("play could not have come there")

    def step_until(self, type: str) -> None:
        since = len(self.run.events)
        while all(event.type != type for event in self.run.events[since:]):
            self.step()

    def arrive(self, *variables: str) -> Position:
        """The real cards and these of the real variables, at the place that the walk got to."""
        table, real = self.stand_in, self.table
        for name in ("piles", "loads", "marks", "known", "turn", "picks"):
            setattr(table, name, getattr(real, name))
        table.values |= {name: real.values[name] for name in variables}
        zones = real.kit.zones
        unseen = permutations([key for key in real.piles if not zones[key].is_open], 2)
        table.mixed = frozenset((a, b) for a, b in unseen if zones[a].seat == zones[b].seat)
        return self.run.position()
