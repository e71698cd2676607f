"""A menu's code: one loop for each kind of move, which names each legal one as it finds it."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

from msgspec.structs import replace

from rulechart.model.language import core, plan
from rulechart.model.language.core import Expr
from rulechart.model.runners.native import wat
from rulechart.model.runners.native.compiler.expressions import Names
from rulechart.model.runners.native.compiler.loops import LONG, Loops
from rulechart.model.runners.native.wat import NONE, Code, add_to, after, binary, put, when

MENU, STAMP, WANTS_NAMES, WORK = map(wat.register, ("menu", "stamp", "wants_names", "work"))


class Menus(Loops):
    def options(self, menu: core.Menu, names: Names) -> Code:
        """It lists them as `runtime/menus.py` says, and gives their number."""
        count = self.into.local()
        self.sure.add(names[menu.parameters[0].value])
        lines = add_to(MENU, 1)
        for kind, offer in enumerate(menu.offers):

            def sink(row: Sequence[Code], kind: int = kind) -> str:
                return self._option(menu, kind, row, count)

            lines += add_to(STAMP, 1) + self._legal(offer, names, sink)
        return after(lines, count)

    def has_any(self, menu: core.Menu, names: Names) -> Code:
        found = self.into.local()
        lines = (self._legal(offer, names, lambda row: put(found, 1)) for offer in menu.offers)
        return after(put(found, 0) + "".join(lines), found)

    def _legal(self, offer: core.Offer, names: Names, sink: Callable[[Sequence[Code]], str]) -> str:
        """With needs, each row is first noted with those that it meets or is excused from."""
        into, locals = self.into, [each.value for each in offer.row]
        if not offer.needs:
            return self._allowed(offer, 0, names, lambda own: sink([own[each] for each in locals]))
        if len(offer.needs) > 30:
            raise wat.Unsupported("more needs than a word has bits")
        met, noted, at, end, is_obeyed = (into.local() for _ in range(5))

        def fill(add: Callable[[Code], str]) -> str:
            def note(own: Names) -> str:
                first, bits = into.hold(self._bits([need.test for need in offer.needs], own))
                excused = binary("or", bits, self._bits([need.excuse for need in offer.needs], own))
                lines = first + put(met, binary("or", met, bits)) + add(excused)
                return lines + "".join(add(own[each]) for each in locals)

            return self._allowed(offer, 0, names, note)

        lines = put(met, 0) + put(is_obeyed, 0) + put(noted, into.gathered(fill))
        lines += put(end, binary("add", noted, wat.load(noted)))
        held = [into.hold(wat.load(at, 2 + place)) for place in range(len(locals))]
        kept = "".join(first for first, _ in held) + sink([code for _, code in held])
        meets = binary("eq", binary("and", wat.load(at, 1), met), met)
        each = when(meets, put(is_obeyed, 1) + kept) + add_to(at, 1 + len(locals))
        again, rules = wat.new_label(), self.layout.value([need.rule for need in offer.needs])
        idle = self._bits([_leading(need.test, {*locals}) for need in offer.needs], names)
        fewer = put(met, self.run("needs_standing", rules, met, idle)) + f"(br {again})"
        sifted = put(at, noted) + into.loop(binary("ne", at, end), each)
        return f"{lines} (loop {again} {sifted} {when(is_obeyed, '', when(met, fewer))})"

    def _allowed(
        self, offer: core.Offer, at: int, names: Names, sink: Callable[[Names], str]
    ) -> str:
        """The loops from one part of the row inwards."""
        if at == len(offer.row):
            self.cost += sum(self.unit.size(ban.test) for ban in offer.bans)
            is_banned = self.value(Expr("or", core.FLAG, (*(b.test for b in offer.bans),)), names)
            return when(wat.negated(is_banned), sink(names))
        (source, test), first = offer.sources[at], ""
        outer = {each.value for each in offer.row[:at]}
        if at and not outer & (source.locals() | test.locals()) and self._is_walked(source):
            first, source = self._once(core.each(offer.row[at], source, test, offer.row[at]), names)
            test = core.YES

        def pick(item: Expr, own: Names) -> str:
            held, code = self.into.hold(self.held(item, own))
            inner = {**names, offer.row[at].value: code}
            self.cost += self.unit.size(test) + LONG
            passes = wat.joined(
                [self.value(test, inner), self._worth_going_on(offer, at, inner)], False
            )
            return held + when(passes, self._allowed(offer, at + 1, inner, sink))

        return first + self.walk(source, names, pick)

    def _once(self, items: Expr, names: Names) -> tuple[str, Expr]:
        """A list that is made when it is first needed. Its work counts each time."""
        made, work = self.into.local(), self.into.local()
        lines = put(work, WORK) + put(made, self.value(items, names))
        lines += put(work, binary("sub", work, WORK))
        return when(made, self.do("spend", work), lines), Expr("code", items.type, value=made)

    def _worth_going_on(self, offer: core.Offer, at: int, names: Names) -> Code:
        """The first ban is tested early if it is light, and if no gap could lie in between."""
        later = {each.value for each in offer.row[at + 1 :]}
        if not later or not offer.bans or offer.bans[0].test.locals() & later:
            return 1
        gap, self.into.gap = self.into.gap, "(gap)"
        lines = self._allowed(replace(offer, bans=[]), at + 1, names, lambda own: "(nop)")
        self.into.gap, is_banned = gap, self.value(offer.bans[0].test, names)
        is_safe = not re.search(r"\(gap\)|\(call \$(call|can)", lines)
        return wat.negated(is_banned) if is_safe and wat.is_light(is_banned) else 1

    def _bits(self, tests: Sequence[Expr], names: Names) -> Code:
        bits: Code = 0
        for at, test in enumerate(tests):
            self.cost += self.unit.size(test)
            bits = binary("or", bits, binary("shl", self.value(test, names), at))
        return bits

    def _option(self, menu: core.Menu, kind: int, row: Sequence[Code], count: str) -> str:
        move: plan.Move = self.k.plan.moves[menu.offers[kind].move]
        cards = [row[at] for at, slot in enumerate(move.slots) if slot.type == core.CARD]
        first, place = self.into.hold(self._place(cards, menu.by) if menu.by else 0)
        made = row[0] if len(row) == 1 else self.into.row(row) if row else self.layout.value(())
        added = self.do("add_option", count, kind, made)
        added += self.do("sort_option", count, place) * bool(menu.by) + add_to(count, 1)
        spelt, is_new = (
            first + "".join(self._spelt(move, row, count)),
            self.run("is_new_name", count, place),
        )
        sources = [source.op for offer in menu.offers for source, _ in offer.sources]
        if self.k.is_plain and len(menu.offers) == 1 and sources == ["pile"] and not menu.by:
            # No two can have one name.
            return when(WANTS_NAMES, spelt + wat.dropped(is_new)) + added
        return spelt + when(is_new, added)

    def _place(self, cards: Sequence[Code], by: str) -> Code:
        """By the first card that the move holds, and perhaps then by who holds the second."""
        first: Code = cards[-1] if cards else NONE
        for card in reversed(cards[:-1]):
            first = wat.either(binary("eq", card, NONE), first, card)
        place = self.run("place_of_card", first)
        if by == "by_seat" and cards[1:]:
            return binary("add", place, self.run("place_of_holder", cards[1]))
        return place

    def _spelt(self, move: plan.Move, row: Sequence[Code], count: str) -> Iterator[str]:
        yield self.do("begin_name", count)
        for at in move.pattern:
            if isinstance(at, str):
                yield self.do("spell", self.layout.value(self.k.piece(at)))
                continue
            slot, k = move.slots[at], self.k
            if slot.type == core.NUMBER:
                yield self.do("spell_number", row[at])
                continue
            yield self.do("spell", self.layout.cell(k.labels_of(slot.type), row[at]))
            if slot.type == core.CARD and not k.is_plain and (k.has_loads or not slot.zone or at):
                yield self.do(
                    "spell_copy", row[at], at, int(bool(slot.zone or slot.name == "this"))
                )


def _leading(need: Expr, row: set[int]) -> Expr:
    """Its first alternatives, which are the same for every row. If one holds, the need is idle."""
    parts = need.args if need.op == "or" else (need,)
    return Expr("or", core.FLAG, (*takewhile(lambda part: not part.locals() & row, parts),))
