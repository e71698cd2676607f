"""What became of each pair of rules that could apply at once."""

from collections.abc import Iterable

from rulechart.checks.sensing.listening import Listener
from rulechart.checks.sensing.pairs import Pair
from rulechart.model.chart.clauses import OPEN
from rulechart.model.language.plan import Order

VERDICTS = {
    "collided": "collided",
    "ordered": "had a statement of order",
    "harmless": "are harmless in either order",
    "agreed": "met and agreed",
    "never_met": "never met",
}


class PairsMet:
    """An idle rule is in no pair."""

    def __init__(self, listener: Listener) -> None:
        self._chart, self._study, self.met = listener.chart, listener.study, listener.met
        self._disturbs = {
            pair: disturbs
            for pair, disturbs in self._study.pairs.items()
            if listener.idle_rules.isdisjoint(pair[2:])
        }

    def _holds(self, under: tuple[str, str] | None) -> bool:
        return under is None or self._chart.rules[under[0]] in (under[1], OPEN)

    def in_doubt(self) -> list[Pair]:
        return [pair for pair, disturbs in self._disturbs.items() if disturbs]

    def orders(self, pair: Pair) -> list[Order]:
        return [
            order
            for order in self._chart.game.plan.orders
            if sorted([order.first[0], order.then[0]]) == [*pair[2:]]
            and (pair.kind == "when" or order.kind == "overrides")
            and self._holds(order.under)
        ]

    def is_ordered(self, pair: Pair) -> bool:
        by_cards = pair.kind == "when" and self._study.ranks_abilities
        return bool(self.orders(pair)) or (by_cards and {*pair[2:]} <= self._study.abilities.keys())

    def verdicts(self, collisions: Iterable[Iterable[str]]) -> dict[str, list[Pair]]:
        """`collisions` are the rules of each conflict that was found."""
        rivals = [{*each} for each in collisions]
        found: dict[str, list[Pair]] = {verdict: [] for verdict in VERDICTS}
        for pair in sorted({*self._disturbs, *self.met}):
            rules, disturbs = {*pair[2:]}, self._disturbs.get(pair, True)
            is_among = len(rules) > 1 and any(rules < each for each in rivals)
            if disturbs and (rules in rivals or (is_among and not self.is_ordered(pair))):
                found["collided"].append(pair)
            elif self.is_ordered(pair):
                found["ordered"].append(pair)
            elif not disturbs:
                found["harmless"].append(pair)
            else:
                found["agreed" if pair in self.met else "never_met"].append(pair)
        return found
