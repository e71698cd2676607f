"""What the rules in force fix, as the run-time reads it: `k.room`, or `k.viewers[zone]`.

Each is worked out only if some compiled code reads it. Moves and variables go by their numbers.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from typing import Any

from rulechart.model.chart.chart import Chart
from rulechart.model.language import core, plan
from rulechart.model.language.chart.footprints import expressions_of
from rulechart.model.language.play.cards import cells_of, kinds_of, marks_of
from rulechart.model.language.play.functions import pips, words
from rulechart.model.runners.luck import has_twister, label_of
from rulechart.model.runners.native.layout import SLACK, Layout, Shape, Word
from rulechart.model.runners.native.naming import dice_labels, piece
from rulechart.model.runners.native.runtime import memory
from rulechart.model.runners.native.wat import NONE, Unsupported, wrapped

_ORDERS = {"before": memory.BEFORE, "overrides": memory.OVERRIDES}
_ORDERS |= {"postpones": memory.POSTPONES, "as_told": memory.AS_TOLD}
MOST_CARDS, MOST_SEATS = 4_000, 30
"""A place in a menu shares a word with an option's number, and a set of seats is one word."""
ByName = dict[Any, Any]


def _texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, tuple | list):
        for each in value:
            yield from _texts_in(each)


class Constants(Shape):
    """`building.py` adds those that point to compiled code."""

    layout: Layout

    def __init__(self, chart: Chart, program: core.Program, *, writes_logs: bool) -> None:
        self.kit = kit = chart.kit
        self.writes_logs = writes_logs
        self.program, self.plan = program, kit.plan
        made: plan.Plan = kit.plan
        super().__init__(chart)
        if self.room > MOST_CARDS or self.seat_count > MOST_SEATS or self.result_size > 64:
            raise Unsupported("more cards, seats or figures than fit")
        self.stride = self.room + SLACK
        self.zone_count, self.all_piles = len(kit.zones), len(kit.zones) * self.stride
        self.first_seat = Word(NONE + self.room)
        self.first_zone = Word(self.first_seat + self.seat_count)
        first = [None, *kit.cards, *kit.seats, *kit.zones, *made.sides]
        runs = [name for name, _ in groupby(kit.names.values())]
        if len({*first}) < len(first) or len({*runs}) < len(runs):
            raise Unsupported("two things of one name, or copies that are not together")
        self.expressions = [*self._expressions()]
        self.names: list[Any] = [*dict.fromkeys([*first, *self._texts(chart)])]
        variables = sorted(made.variables.items(), key=lambda pair: pair[1].of == "card")
        self.slots = {
            f"{seat}.{name}".lstrip("."): variable
            for name, variable in variables
            for seat in (kit.seats if variable.of == "seat" else [""])
        }
        self.slot_of = {key: at for at, key in enumerate(self.slots)}
        self.mark_count = sum(variable.of == "card" for _, variable in variables)
        self.first_mark = len(self.slots) - self.mark_count
        self.moves = [*made.moves.values()]
        self.move_name, self.sides, self.no_text = [*made.moves], [*made.sides], ""
        self.turn_limit, self.is_plain = chart.turn_limit, kit.is_plain
        self.is_full = chart.player_counts[0] == self.seat_count
        self.has_loads, self.tracks_players = made.marks_cards, made.tracks_players
        self.has_strategy, self.peeks = chart.game.greedy is not None, made.peeks
        self.has_twister = has_twister(chart.game)
        self.has_seals = any(each.op == "sealed" for each in self.expressions)
        self.masks = [*kit.masks.items()]
        self.has_guesses = bool(kit.masks) and any(m.guess is not None for m in self.moves)
        self.labelled = {n: self._read_by_label(e) for n, e in made.events.items()}
        if {gauge.name for gauge in self.reported} & {"turns", "decisions"}:
            raise Unsupported("a figure that hides the game's length")
        slots = [slot.type for move in self.moves for slot in move.slots]
        self.name_bits = 15 if core.NUMBER in slots or self.room > 256 else 11
        self.most_slots = max((len(move.slots) for move in self.moves), default=0)
        self.has_orders = bool(made.orders)
        self.labels = [Word(wrapped(label_of(each))) for each in dice_labels(kit.seats)]

    def _expressions(self) -> Iterator[core.Expr]:
        statements = (s for each in self.program.routines for s in core.statements_in(each.body))
        tops = [each for statement in statements for each in core.read_by(statement)]
        tops += (each for function in self.program.functions for each in expressions_of(function))
        return (part for top in tops for part in top.parts())

    def _read_by_label(self, event: plan.Event) -> list[int]:
        """The fields that say what it is counted as."""
        if event.counted is None:
            return []
        (label,) = expressions_of(self.program.functions[event.counted])
        read = sorted({part.args[1].value for part in label.parts() if part.op == "item"})
        has_list = any(core.LIST in event.fields[at].type for at in read)
        if len(read) > 3 or has_list or event.is_battle:
            raise Unsupported("a label that takes more than three words")
        return read

    def _texts(self, chart: Chart) -> Iterator[str]:
        made, read = self.plan, self.expressions
        yield from ("", *made.words, *made.sides, *made.moves, *made.rules, *made.phases)
        yield from (*made.triggers, *made.zones, *(each.rule for each in made.routines))
        yield from _texts_in([each.value for each in read if each.op == "constant"])
        yield from _texts_in([[*chart.rules.values.values()], self.parts])
        for column in dict.fromkeys(["name", *(e.value for e in read if e.op == "column")]):
            yield from _texts_in([*self.column(column).values()])
        yield from (*self.of_kinds, *self.kit.decks.values())

    # Cards

    def column(self, name: str) -> ByName:
        return cells_of(self.kit, name)

    @cached_property
    def of_kinds(self) -> dict[str, ByName]:
        found: dict[str, ByName] = {}
        for card, row in self.kit.rows.items():
            for kind in (*kinds_of(self.plan, row), *marks_of(self.kit, card)):
                found.setdefault(kind, {})[card] = 1
        return found

    @property
    def of_kind(self) -> ByName:
        kinds: ByName = {...: {}, **self.of_kinds}
        return {kind: self.layout.table(f"is {kind}", cards) for kind, cards in kinds.items()}

    @property
    def name(self) -> ByName:
        return {**self.kit.names, None: 0}

    @property
    def first_copy(self) -> ByName:
        return {None: None} | {c: self.kit.named[name] for c, name in self.kit.names.items()}

    @property
    def has_twin(self) -> ByName:
        return {card: self.kit.copies[name] > 1 for card, name in self.kit.names.items()}

    @property
    def rank_of_name(self) -> ByName:
        return {c: self.kit.order.get(first, self.room) for c, first in self.first_copy.items()}

    @cached_property
    def first_in_deck(self) -> ByName:
        firsts: ByName = {}
        return {c: firsts.setdefault((row.deck, row.name), c) for c, row in self.kit.rows.items()}

    @property
    def decks_of(self) -> ByName:
        """For each seat, the cards that count as played when its move names this one."""
        decks: dict[str, ByName] = {}
        for card, row in self.kit.rows.items():
            decks.setdefault(row.name, {}).setdefault(row.deck, card)
        return {None: [()] * self.seat_count} | {
            card: [[own[seat]] if seat in own else [*own.values()] for seat in self.kit.seats]
            for card, name in self.kit.names.items()
            for own in [decks[name]]
        }

    @property
    def parts(self) -> list[Any]:
        return [part[:6] for part in self.kit.parts]

    @property
    def used(self) -> ByName:
        return {...: (), **self.kit.used}

    @property
    def routine_of(self) -> list[int]:
        return [phrase.code for phrase in self.plan.phrases]

    # Zones, names and variables

    @property
    def viewers(self) -> ByName:
        bits = {seat: 1 << at for at, seat in enumerate(self.kit.seats)}
        zones = self.kit.zones.items()
        return {...: -1} | {key: -1 if z.is_open else bits.get(z.viewer, 0) for key, z in zones}

    @property
    def trackers(self) -> ByName:
        """The seats that cannot see into a zone, but may know of a card that goes there."""
        secret = {*self.kit.masks, *self.kit.masks.values()}
        return {key: 0 if key in secret else ~seen for key, seen in self.viewers.items()}

    @property
    def keeper(self) -> ByName:
        return {...: None} | {key: zone.seat or None for key, zone in self.kit.zones.items()}

    @property
    def ordered(self) -> ByName:
        return {key: zone.ordered for key, zone in self.kit.zones.items()}

    @property
    def is_line(self) -> ByName:
        return {key: zone.ordered and zone.is_open for key, zone in self.kit.zones.items()}

    @property
    def zone_name(self) -> ByName:
        return {key: zone.name for key, zone in self.kit.zones.items()}

    @property
    def zones_by_name(self) -> list[str]:
        return sorted(self.kit.zones)

    @property
    def alphabet(self) -> ByName:
        return {name: at for at, name in enumerate([*sorted(self.names[1:]), None])}

    @property
    def pips(self) -> ByName:
        return {name: pips(name) for name in self.names[1:]}

    @property
    def symbols(self) -> ByName:
        known = {*self.names}
        return {name: [w for w in (name or "").split() if w in known] for name in self.names}

    @property
    def holds_card(self) -> list[bool]:
        return [variable.type == core.CARD for variable in self.slots.values()]

    @property
    def is_of_seat(self) -> list[bool]:
        return [variable.of == "seat" for variable in self.slots.values()]

    @property
    def card_variables(self) -> list[int]:
        slots = sorted(self.slot_of.items())
        return [
            at for key, at in slots if self.slots[key].type == core.CARD and at < self.first_mark
        ]

    # Moves and menus

    def _by_menu(self, value: Any) -> list[Any]:
        return [
            value(each) if isinstance(each, core.Menu) else 0 for each in self.program.functions
        ]

    @property
    def moves_of(self) -> list[Any]:
        return self._by_menu(lambda menu: [self.move_name.index(o.move) for o in menu.offers])

    @property
    def slot_count(self) -> list[int]:
        return [len(move.slots) for move in self.moves]

    @property
    def named_slot(self) -> list[int]:
        """The first card that each move's name shows, unless events say what is played."""
        if any(event.plays for event in self.plan.events.values()):
            return [-1] * len(self.moves)
        shown = ([at for at in move.pattern if isinstance(at, int)] for move in self.moves)
        return [
            next((at for at in slots if move.slots[at].type == core.CARD), -1)
            for move, slots in zip(self.moves, shown, strict=True)
        ]

    @property
    def signs(self) -> list[Any]:
        return [*map(self.piece, (*"0123456789-", " (", ")"))]

    def piece(self, text: str) -> tuple[Any, ...]:
        return *piece(text), *[text.encode()] * self.writes_logs

    def labels_of(self, type: str) -> int:
        """A table of the piece that each value of a type adds to a move's name."""
        if not self.layout.has_table(key := f"labels of {type}"):
            values = self.names[: self.room if type == core.CARD else None]
            values = [False, True] if type == core.FLAG else values
            texts = (each if type == core.SEAT and each else words(each, type) for each in values)
            self.layout.table(key, [*map(self.piece, texts)])
        return self.layout.table(key, ())

    # Rules that wait

    @property
    def entry_of(self) -> list[int]:
        return [routine.point for routine in self.plan.routines]

    @property
    def rule_of(self) -> list[str]:
        return [routine.rule for routine in self.plan.routines]

    @property
    def disturbs(self) -> list[Any]:
        return [routine.disturbs for routine in self.plan.routines]

    @property
    def wording(self) -> list[Any]:
        texts = [routine.wording for routine in self.plan.routines]
        return [(texts.index(text), "this" in text) for text in texts]

    @property
    def orders(self) -> ByName:
        found: ByName = {...: []}
        for order in self.plan.orders:
            (first, seat), (then, other) = order.first, order.then
            is_seated = {seat, other} <= {"", *self.names}
            if is_seated and (
                not order.under or self.kit.options[order.under[0]] == order.under[1]
            ):
                row = _ORDERS[order.kind], seat or None, then, other or None, order.moment
                found.setdefault(first, []).append(row)
        return found

    @property
    def twister(self) -> list[Word]:
        """The Mersenne Twister's state before a key is mixed in, with each word four times."""
        state = [19650218]
        for at in range(1, 624):
            state.append((1812433253 * (state[-1] ^ state[-1] >> 30) + at) % 2**32)
        return [Word(wrapped(each)) for each in state for _ in range(4)]

    @property
    def countdown(self) -> list[int]:
        return [-at for at in range(624) for _ in range(4)]
