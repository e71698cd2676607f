"""The pairs of rules that could apply at once, and what is known of each before any game."""

from collections.abc import Iterator
from itertools import combinations_with_replacement
from typing import NamedTuple

from rulechart.checks.sensing.sensors import Sensors
from rulechart.model.language import core
from rulechart.model.language.lowering.context import Context


class Pair(NamedTuple):
    """Two rules that wait together, or that `set`, act `instead` of or `require` one thing.

    A rule for each seat, or an ability, makes a pair with itself.
    """

    kind: str
    about: str
    first: str
    second: str

    @classmethod
    def of(cls, kind: str, about: str, *rules: str) -> "Pair":
        return cls(kind, about, *sorted(rules))

    def report(self) -> dict[str, object]:
        return {"rules": [self.first, self.second], "kind": self.kind, "about": self.about}

    def __str__(self) -> str:
        rules = f"{self.first} and {'itself' if self.first == self.second else self.second}"
        verb = {"set": "setting", "instead": "instead of", "require": "on"}.get(self.kind)
        return f"{rules} ({verb} {self.about})" if verb else rules


def pairs_in(context: Context, sensors: Sensors) -> dict[Pair, bool]:
    """Each with whether the two could disturb each other, under any rulings."""
    found: dict[Pair, bool] = {}
    for pair, disturbs in (*_waiting(context), *_contending(context, sensors)):
        found[pair] = found.get(pair, False) or disturbs
    return dict(sorted(found.items()))


def _is_many(context: Context, rule: str) -> bool:
    return context.book.rules[rule].each_seat or context.book.rules[rule].phrase is not None


def _waiting(context: Context) -> Iterator[tuple[Pair, bool]]:
    made = context.plan.routines
    statements = (s for each in context.program.routines for s in core.statements_in(each.body))
    for waiting in {each.routines for each in statements if isinstance(each, core.Settle)}:
        live = [index for index in waiting if made[index].point >= 0]
        for one, other in combinations_with_replacement(live, 2):
            rule = made[one].rule
            if one != other or _is_many(context, rule):
                is_apart = one == other and context.book.rules[rule].each_seat
                pair = Pair.of("when", "", rule, made[other].rule)
                yield pair, other in made[one].disturbs[is_apart]


def _contending(context: Context, sensors: Sensors) -> Iterator[tuple[Pair, bool]]:
    contests: dict[tuple[str, str], set[str]] = {}
    for sensor in sensors.values():
        if sensor.about:
            contests.setdefault((sensor.kind, sensor.about), set()).add(sensor.rule)
    for (kind, about), rules in contests.items():
        for one, other in combinations_with_replacement(rules, 2):
            if one != other or (kind != "require" and _is_many(context, one)):
                yield Pair.of(kind, about, one, other), True
