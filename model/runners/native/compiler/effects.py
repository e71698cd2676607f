"""The code of each effect, as `language/play/effects.py` has it in Python."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rulechart.model.language import core, plan
from rulechart.model.language.core import Expr
from rulechart.model.runners.native import wat
from rulechart.model.runners.native.compiler.expressions import Names
from rulechart.model.runners.native.compiler.logged import how_logged
from rulechart.model.runners.native.compiler.loops import Loops
from rulechart.model.runners.native.compiler.unit import Unit
from rulechart.model.runners.native.wat import NONE, Code, binary, put, when

LOGGED, QUIET, IS_REAL = map(wat.register, ("logged", "quiet", "is_real"))


class Effects(Loops):
    """`names` has the code that reads each local of the routine."""

    def __init__(self, unit: Unit, into: wat.Function) -> None:
        super().__init__(unit, into)
        self.names: defaultdict[int, Code] = defaultdict(into.local)

    def value_of(self, expression: Expr) -> Code:
        self.cost += self.unit.size(expression)
        return self.value(expression, self._bound(expression))

    def _held(self, expression: Expr) -> Code:
        self.cost += self.unit.size(expression)
        return self.held(expression, self._bound(expression))

    def _bound(self, expression: Expr) -> Names:
        return {each: self.names[each] for each in expression.locals()}

    def _log(self, event: str, *args: Expr) -> str:
        if not self.k.writes_logs:
            return ""
        return when(IS_REAL, self.do(f"log_{event}", *map(self.value_of, args)))

    def _quiet(self, quiet: Expr) -> str:
        return put(QUIET, self.value_of(quiet)) if self.k.writes_logs else ""

    def _effect(self, effect: str, args: Sequence[Expr]) -> str:
        value = self.value_of
        match effect, args:
            case "spend", [work]:
                return self.do("spend", value(work))
            case "assign", [name, whose, new, quiet]:
                return self._quiet(quiet) + self._assign(name.value, whose, new)
            case "put", [me, cards, home, to, quiet]:
                if cards.op == "list" and len(cards.args) == 1:
                    moved = self.do("put_one", value(me), value(cards.args[0]), value(to))
                else:
                    moved = self.do("put_all", value(me), value(cards), value(to), NONE)
                return self._quiet(quiet) + self._looking_in(home) + moved
            case "attach", [me, cards, home, host, quiet, *move] if move:
                log = self._log("play", me, *move, cards.args[0], core.NOBODY, host)
                return self._play("play_onto", me, cards.args[0], home, host, quiet, log)
            case "attach", [me, cards, home, host, quiet]:
                attached = self.do("attach", *map(value, (me, cards, host)))
                return self._quiet(quiet) + self._looking_in(home) + attached
            case "play" | "play_held", [me, *move, quiet, card, home, to]:
                log = self._log("play", me, *move, card, to, core.NOBODY)
                return self._play("shift_one", me, card, home, to, quiet, log)
            case "show", [cards, home, seats, quiet]:
                shown = self.do("show", value(cards), value(seats))
                return self._quiet(quiet) + self._looking_in(home) + shown
            case "afresh", [phase]:
                return self._afresh(phase.value)
            case "unwind", [target, is_afresh]:
                return "".join(self._unwind(target.value, is_afresh.value))
            case "set_off" | "postpone" | "seal" | "unseal", _:
                return self.do(f"do_{effect}", *map(value, args))
            case "make", [*move, quiet]:
                lines = self._quiet(quiet) + self._log("make", *move)
            case "tell", [name, given]:
                lines = "".join(self._tell(name.value, given.args))
            case "reach" | "use", _:
                lines = self._log(effect, *args)
            case _:
                raise wat.Unsupported(effect)
        parts = [part for each in args for part in each.parts() if part.type.endswith(core.CARD)]
        self.cost += len(parts) * self.k.room
        return lines + put(LOGGED, 1) * (effect != "reach")

    def _play(
        self, how: str, me: Expr, card: Expr, home: Expr, to: Expr, quiet: Expr, log: str
    ) -> str:
        first, code = self.into.hold(self.value_of(card))
        moved = self._quiet(quiet) + log + self.do(how, code, self.value_of(to), self.value_of(me))
        noted = "" if quiet.value else self.do("note_played", code)
        return first + self._looking_in(home) + moved + noted + put(LOGGED, 1)

    def _tell(self, name: str, given: Sequence[Expr]) -> Iterator[str]:
        made, fields = self.k.plan, {}
        event: plan.Event = made.events[name]
        for field, each in zip(event.fields, given, strict=True):
            first, fields[field.name] = self.into.hold(self.weighed(each, self.value_of(each)))
            yield first
        keys: dict[str, Code] = {"seat": self.read("seats"), "side": self.layout.value(made.sides)}
        for field in (each for each in event.fields if each.by in keys):
            counts = map(wat.load, (fields[field.name], keys[field.by]))
            yield when(binary("ne", *counts), wat.HAND_BACK)
        if event.plays:
            card = fields[event.plays]
            yield when(binary("ne", card, NONE), self.do("note_played", card))
        if event.is_battle:
            yield self.do("note_battle", fields["totals"], fields["winner"])
        if event.counted is not None:
            read = [[*fields.values()][at] for at in self.k.labelled[name]]
            yield self.do("note_label", [*made.events].index(name) + 1, *[*read, 0, 0, 0][:3])
        if self.k.writes_logs:
            yield when(IS_REAL, "".join(self._told(name, fields, keys)))

    def _told(self, name: str, fields: dict[str, Code], keys: dict[str, Code]) -> Iterator[str]:
        event: plan.Event = self.k.plan.events[name]
        text, slots = self.layout.value, {field.name: field for field in event.fields}
        yield self.do("write_text", text(b'{"type":'), text(name.encode()))
        for key in filter(slots.__contains__, self.k.kit.events[name].__struct_fields__):
            before, how, value = (
                text(f',"{key}":'.encode()),
                how_logged(slots[key].type),
                fields[key],
            )
            if slots[key].by == "owner":
                keys["owner"] = self.run("owners_of", value)
                value = fields[key] = self.run("by_owner", value)
            if slots[key].by:
                yield self.do("write_pairs", before, keys[slots[key].by], value, how, text(b""))
            else:
                yield self.do("write_value", before, value, how)
        if cards := [fields[key] for key, field in slots.items() if field.type.endswith(core.CARD)]:
            yield self.do("write_secrets", self.into.row(cards), int(event.is_secret))
        if event.plays:
            yield self.do("write_deck", fields[event.plays], fields.get("seat", NONE))
        yield self.do("end_line")

    def _looking_in(self, home: Expr) -> str:
        """Each card's zone is known here, but naming the likely one may meet a gap."""
        self.cost += self.k.room // 4
        return wat.dropped(self.value_of(home))

    def _assign(self, name: str, whose: Expr, new: Expr) -> str:
        variable = self.k.plan.variables[name]
        first, slot = self.into.hold(self.slot(name, whose, self._bound(whose)))
        value = self.weighed(new, self._held(new))
        if variable.type == core.NUMBER:
            value = self.run("in_range", slot, value)
        elif variable.type == core.NAME and variable.among:
            value = self.run("in_names", self.layout.value(variable.among), value)
        if variable.of == "card":
            return first + self.do("set_mark", slot, self.value_of(whose), value)
        return first + self.do("set_value", slot, value)

    def _afresh(self, phase: str) -> str:
        k, names = self.k, self.k.kit.phase_variables.get(phase, ())
        slots = [k.slot_of.get(name, k.slot_of.get(f"{k.kit.seats[0]}.{name}")) for name in names]
        self.cost += 20 * sum(each.phase == phase for each in k.slots.values())
        return self.do("afresh", self.layout.value(slots)) if slots else ""

    def _unwind(self, target: str, is_afresh: bool) -> Iterator[str]:
        """Leave each call and each phase that does not hold the target."""
        phases = self.k.plan.phases
        sequence = phases[target].sequence if target else ""
        yield self.do("unwind", self.layout.value(sequence or None))
        self.cost += len(phases)
        kept, outer = set() if is_afresh else {target}, target
        while outer:
            kept.add(outer := phases[outer].parent)
        for id in (id for id in self.k.kit.phase_variables if id and id not in kept):
            if not sequence or (own := phases[id].sequence) == sequence:
                yield self._afresh(id)
            elif own:
                yield when(self.run("op_in_sequence", self.layout.value(own)), "", self._afresh(id))
