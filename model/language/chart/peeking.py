"""Whether a strategy could read what its seat cannot see. If not, it may have the true table."""

from rulechart.model.language import core
from rulechart.model.language.chart.footprints import expressions_of
from rulechart.model.language.core import Expr
from rulechart.model.language.plan import Plan

_LOOKS_UP = ("load", "carrier", "player", "card_variable")
"""These tell of a card wherever it lies, so they are safe only for one that was seen somewhere."""


def peeks(program: core.Program, plan: Plan) -> bool:
    scores = [move.score for move in plan.moves.values() if move.score is not None]
    reader = _Reader(program, plan)
    has_card = any(each.type == core.CARD for each in plan.variables.values())
    return has_card or any("peeks" in reader.function(each, (0,)) for each in scores)


class _Reader:
    """It finds that something `peeks`, `looks up` a card, or `names` one out of the blue."""

    def __init__(self, program: core.Program, plan: Plan) -> None:
        self.program, self.plan = program, plan
        self._found: dict[tuple[int, tuple[int, ...]], set[str]] = {}
        self._masked = {
            n for name, z in plan.zones.items() if z.looks_like for n in (name, z.looks_like)
        }

    def function(self, index: int, own: tuple[int, ...]) -> set[str]:
        """`own` says which of its parameters are the strategy's seat."""
        if (index, own) not in self._found:
            function = self.program.functions[index]
            self._found[index, own] = {"peeks"}  # Only a value that depends on itself reads this.
            mine = {function.parameters[at].value for at in own}
            found = {word for each in expressions_of(function) for word in self._read(each, mine)}
            self._found[index, own] = found | {"peeks"} if {"looks up", "names"} <= found else found
        return self._found[index, own]

    def _read(self, expression: Expr, mine: set[int]) -> set[str]:
        op, args = expression.op, expression.args
        if op in ("count", "filled") and args[0].op == "pile":
            zone = args[0].args[0]
            if zone.among and self._masked.isdisjoint(zone.among):
                return self._read(zone, mine)
        found = {word for each in args for word in self._read(each, mine)}
        if op in ("call", "can"):
            own = tuple(at for at, each in enumerate(args) if _is_mine(each, mine))
            gives_cards = expression.type.endswith(core.CARD)
            found |= self.function(expression.value, own) - (set() if gives_cards else {"names"})
        found |= (
            {"looks up"} if op in _LOOKS_UP else {"names"} if op in ("cards", "named") else set()
        )
        return found | {"peeks"} if self._is_secret(expression, mine) else found

    def _is_secret(self, expression: Expr, mine: set[int]) -> bool:
        zones = self.plan.zones
        if expression.op == "abilities":
            is_open = all(zones[name].seen_by == "everyone" for name in self.plan.ability_zones)
            return not is_open or self.plan.phrases[expression.value].anywhere
        if expression.op not in ("pile", "piles"):
            return expression.op == "after"
        zone = expression.args[0]
        is_own = zone.op == "seat_zone" and _is_mine(zone.args[0], mine)
        seen = ("everyone", "seat") if is_own else ("everyone",)
        return not zone.among or any(zones[name].seen_by not in seen for name in zone.among)


def _is_mine(seat: Expr, mine: set[int]) -> bool:
    seat = seat.args[0] if seat.op == "present" else seat
    return seat.op == "local" and seat.value in mine
