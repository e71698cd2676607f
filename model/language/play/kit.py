"""A compiled rulebook under one set of rules: its code, bound to their settings and cards."""

import sys
from bisect import insort
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from types import CodeType
from typing import Any
from zlib import crc32

from msgspec import Struct
from msgspec.structs import replace

from rulechart.events import limits
from rulechart.events.errors import InputError, Problem, quoted, suggest
from rulechart.events.event import Decision
from rulechart.model.chart.cards import Card
from rulechart.model.chart.clauses import OPEN
from rulechart.model.chart.prompt import CHANCE
from rulechart.model.chart.ruleset import Rules
from rulechart.model.chart.vocabulary import Stop
from rulechart.model.language.plan import Order, Place, Plan
from rulechart.model.language.play import effects, functions, menus, orders, phrases, stops, waiting
from rulechart.model.language.play.cards import (
    ability_of,
    cells_of,
    kinds_of,
    marks_of,
    names_in,
    phrasebook,
)
from rulechart.model.language.play.copies import copy_of, number_of
from rulechart.model.language.play.declared import Declared, events_of
from rulechart.model.language.play.events import BUILT_IN
from rulechart.model.language.play.strategy import guess_secrets
from rulechart.model.language.play.table import Tabletop
from rulechart.model.language.play.zones import Spot, Ways

RUNTIME: dict[str, Any] = {
    name: value
    for module in (stops, functions, orders, waiting, menus, phrases, effects)
    for name, value in vars(module).items()
    if getattr(value, "__module__", "") == module.__name__ and not name.startswith("_")
}
RUNTIME |= {"CHANCE": CHANCE, "WORDS": functions.words}
RUNTIME |= {each.__name__: each for each in (*BUILT_IN, Decision)}
RUNTIME |= {"insort": insort, "crc32": crc32}


class Artifact(Struct, frozen=True, eq=False):
    """`files` names the texts that the plan's places are in. `again` gives it in any process."""

    plan: Plan
    code: CodeType
    files: Sequence[str]
    classes: dict[str, type[Declared]] = {}
    again: Callable[[], "Artifact"] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return self.again, ()

    @property
    def events(self) -> dict[str, type[Declared]]:
        if self.plan.events and not self.classes:
            find = partial(Artifact.event, self)
            self.classes.update(events_of(self.plan, self.namespace(), find))
        return self.classes

    def event(self, name: str) -> type[Declared]:
        return self.events[name]

    def namespace(self, **more: object) -> dict[str, Any]:
        constants = {f"c{at}": text for at, text in enumerate(self.plan.constants)}
        exec(self.code, names := RUNTIME | constants | more)
        return names

    def problem(self, message: str, place: Place) -> Problem:
        return Problem(message, self.files[place.text], place.line, place.column)


def seats_of(made: Plan, rules: Rules) -> tuple[str, ...]:
    return made.seats or tuple(rules.decks)


class Kit:
    def __init__(self, compiled: Artifact, rules: Rules) -> None:
        self.compiled, self.rules = compiled, rules
        self.plan = made = compiled.plan
        self.file, self.events = compiled.files[0], compiled.events
        self.seats = seats_of(made, rules)
        self.zones = {
            f"{seat}.{name}".lstrip("."): Spot(
                name,
                seat,
                zone.seen_by == "everyone",
                seat * (zone.seen_by == "seat"),
                zone.ordered,
            )
            for seat in ("", *self.seats)
            for name, zone in made.zones.items()
            if zone.each_seat == bool(seat)
        }
        self.masks = {
            key: f"{spot.seat}.{other}"
            for key, spot in self.zones.items()
            if (other := made.zones[spot.name].looks_like)
        }
        self.ways = Ways(self.zones, self.masks)
        self.open = {key for key, spot in self.zones.items() if spot.is_open}
        self.lines = {key for key in self.open if self.zones[key].ordered}
        self.tracks_players = made.tracks_players
        self.options = {key: "" if rules[key] == OPEN else rules[key] for key in made.rulings}
        self.guesses = {
            key: next(iter(made.rulings[key].options)) for key in rules.open if key in made.rulings
        }
        self.orders: dict[tuple[str, str, str], list[Order]] = {}
        for order in made.orders:
            self.orders.setdefault((order.kind, order.first[0], order.then[0]), []).append(order)
        self.phase_variables: dict[str, list[str]] = {}
        for name, variable in made.variables.items():
            self.phase_variables.setdefault(variable.phase, []).append(name)
        self._number_cards()
        self._read_abilities()
        self.namers = {move: menus.Namer(self, move) for move in made.moves}
        self.listers = {
            index: [menus.Lister(self, move, kind) for kind, move in enumerate(menu.moves)]
            for index, menu in made.menus.items()
        }
        self._bind()
        self._fresh: dict[tuple[str, ...], Tabletop] = {}
        self._starts: dict[tuple[str, ...], dict[str, tuple[Any, int, int]]] = {}
        self._check_rules()

    def __reduce__(self) -> tuple[Any, ...]:
        return Kit, (self.compiled, self.rules)

    def __deepcopy__(self, memo: object) -> "Kit":
        return self

    def _number_cards(self) -> None:
        made, cards = self.plan, self.rules.cards
        words = {*made.words, *made.moves, *made.variables, *made.phases, *made.triggers}
        words |= {*self.zones, *self.seats, *made.sides, *(card.deck for card in cards)}
        words |= {*names_in(made, cards)}
        self.words = words
        self.copies = Counter[str]()
        self.rows: dict[str, Card] = {}
        for card in cards if made.has_pack else sorted(cards, key=lambda each: each.name):
            for _ in range(card.count):
                self.rows[copy_of(card.name, self.copies[card.name] + (card.name in words))] = card
                self.copies[card.name] += 1
        self.cards = tuple(self.rows)
        self.order = {card: at for at, card in enumerate(self.cards)}
        self.rank: Callable[[str], int] = self.order.__getitem__
        self.names = {card: row.name for card, row in self.rows.items()}
        # An event leaves out its default deck only if it is that very string.
        self.decks = {card: sys.intern(row.deck) for card, row in self.rows.items()}
        self.named = {name: card for card, name in reversed(self.names.items())}
        self.copies_of: dict[str, tuple[str, ...]] = {}
        for each, name in self.names.items():
            self.copies_of[name] = (*self.copies_of.get(name, ()), each)
        self.twins = {card for card, name in self.names.items() if self.copies[name] > 1}
        self.numbers = {card: number_of(card) for card in self.cards}
        self.numbered = {card for card, number in self.numbers.items() if number}
        self.last_seen: dict[str, str] = {}
        """Where to look for each card first. Every table shares it, so it is only a hint."""
        self.cost_of_finding = min(len(self.cards) // 4, 500)
        self.is_plain = all(card == name for card, name in self.names.items())
        self.is_bare = self.is_plain and not made.marks_cards
        """No card has a copy, a variable or a load, so that most of moving one can be skipped."""
        self.only_deck = next(iter(self.rules.decks)) if len(self.rules.decks) == 1 else ""
        absent = {name: at for name, at in made.named_cards.items() if name not in self.named}
        if absent:
            causes = {
                f"no card {quoted(n)}{suggest(n, self.named)}": at for n, at in absent.items()
            }
            raise InputError.of(self.compiled.problem(*each) for each in causes.items())

    def _read_abilities(self) -> None:
        self.parts: list[phrases.Part] = []
        self.holders: dict[int, dict[str, list[int]]] = {}
        self.used: dict[str, list[int]] = {}
        self.parts_of: dict[str, range] = {}
        self.ability_zones = {
            (anywhere, seat): [
                (key, spot.seat)
                for key, spot in self.zones.items()
                if anywhere or spot.name in self.plan.ability_zones
                if seat == "" or spot.seat in ("", seat)
            ]
            for anywhere in (False, True)
            for seat in (*self.seats, "", None)
            if self.plan.phrases
        }
        """Where to look for abilities: all of them, or those that may be one seat's."""
        if not self.plan.phrases:
            return
        book, numbers = phrasebook(self.plan, self.rules.cards), dict[tuple[str, str], range]()
        for card, row in self.rows.items():
            if (cell := (ability_of(self.plan, row), row.deck)) not in numbers:
                parts = book.parts(*cell)
                numbers[cell] = range(len(self.parts), len(self.parts) + len(parts))
                self.parts += parts
            for number in numbers[cell]:
                self.parts_of[card] = numbers[cell]
                effect, _, trigger = self.parts[number][:3]
                if trigger < 0 and self.plan.phrases[effect].kind == "acts":
                    self.used.setdefault(card, []).append(number)
                else:
                    holders = self.holders.setdefault(effect if trigger < 0 else trigger, {})
                    holders.setdefault(card, []).append(number)

    def _bind(self) -> None:
        made = self.plan
        kinds = {
            card: {row.name, *kinds_of(made, row), *marks_of(self, card)}
            for card, row in self.rows.items()
        }
        self.code = self.compiled.namespace(
            **{f"b{at}": self._bound(*binding) for at, binding in enumerate(made.bindings)},
            CARDS=self.cards,
            NAMES=self.names,
            NAMED=self.named,
            KINDS=kinds | {None: set()},
            ZONES=self.zones,
            PLAIN=self.is_plain,
            BARE=self.is_bare,
            DECKS=self.decks,
            RANK=self.rank,
            SEEN=self.last_seen,
            PARTS=self.parts,
            PHRASES=made.phrases,
        )
        self.functions = {
            int(n[1:]): f for n, f in self.code.items() if n[0] == "f" and n[1:].isdigit()
        }
        self.steps = {
            s.point: self.code[f"s{s.point}"] for s in made.states if s.kind == "automatic"
        }

    def _bound(self, kind: str, name: str) -> object:
        if kind == "holders":
            return self.holders.get(int(name), {})
        if kind == "move_name":
            return {card: self.namers[name][card] for card in self.cards if self.is_bare}
        if kind == "move_card":
            return {self.namers[name][card]: card for card in self.cards if self.is_bare}
        if kind == "column":
            return cells_of(self, name)
        if kind in ("setting", "ruling"):
            return self.options[name] if kind == "ruling" else self.rules[name]
        return {seat: f"{seat}.{name}" for seat in self.seats}

    def type_of(self, variable: str) -> str:
        return self.plan.variables[variable].type

    choose_afresh = staticmethod(menus.choose_afresh)
    guess_secrets = staticmethod(guess_secrets)

    def evaluate(
        self, table: Tabletop, function: int, *given: object, guesses: bool = True
    ) -> tuple[Any, ...]:
        """A value for onlookers, which disturbs no game: nothing if the rules cannot say.

        It `guesses` that an open ruling goes the usual way.
        """
        work, picks = table.work, table.picks
        table.work = limits.WORK
        if guesses and self.guesses:
            table.picks = self.guesses | picks
        try:
            return (self.functions[function](table, *given),)
        except (Stop, KeyError, stops.Unsettled):
            return ()
        finally:
            table.work, table.picks = work, picks

    # Laying the table

    def lay(self, seats: tuple[str, ...]) -> Tabletop:
        if seats not in self._fresh:
            if len(self._fresh) > 64:
                self._fresh.clear()
            self._fresh[seats] = self._laid(seats)
        return self._fresh[seats].copy()

    def starts(self, table: Tabletop) -> dict[str, tuple[Any, int, int]]:
        """Each variable's first value, its lowest and its highest."""
        if (found := self._starts.get(table.seats)) is None:
            self.lay(table.seats)
        return found or self._starts[table.seats]

    def _laid(self, seats: tuple[str, ...]) -> Tabletop:
        piles: dict[str, list[str]] = {
            k: [] for k, z in self.zones.items() if z.seat in ("", *seats)
        }
        starts = self._starts[seats] = {}
        table = Tabletop(rules=self.rules, seats=seats, piles=piles, values={})
        table.kit = self
        placed, doubled = set[str](), list[Problem]()
        for key, pile in piles.items():
            spot, zone = self.zones[key], self.plan.zones[self.zones[key].name]
            if zone.starts is not None:
                cards = dict.fromkeys(self._needed(table, zone.starts, zone.place, spot.seat))
                if twice := next((card for card in cards if card in placed or not card), None):
                    cause = f"{self.names[twice]} starts in another zone too"
                    doubled.append(self.compiled.problem(cause, zone.place))
                pile += (
                    filter(None, cards)
                    if spot.ordered
                    else sorted(filter(None, cards), key=self.rank)
                )
                placed.update(pile)
                table.owners.update(dict.fromkeys(pile if spot.seat else (), spot.seat))
        for name, variable in self.plan.variables.items():
            for seat in seats if variable.of == "seat" else ("",):
                key = f"{seat}.{name}".lstrip(".")
                start, low, high = starts[key] = self._needed(
                    table, variable.start, variable.place, seat
                )
                if variable.type == "number" and not low <= start <= high:
                    cause = f"{name} starts at {start}, which is not from {low} to {high}"
                    raise InputError.of([self.compiled.problem(cause, variable.place)])
                if variable.of != "card":
                    table.values[key] = start
        if doubled:
            raise InputError.of(self._faults(table) or doubled[:1])
        return table

    def _needed(self, table: Tabletop, function: int, place: Place, *seat: str) -> Any:
        try:
            return self.functions[function](table, *seat)
        except Stop as stop:
            cause = stop.why
        except (KeyError, stops.Unsettled):
            cause = "it reads something that has no value yet"
        raise InputError.of([self.compiled.problem(f"the table cannot be laid: {cause}", place)])

    def _check_rules(self) -> None:
        fewest, most = self.plan.players or (len(self.seats),) * 2
        if most > limits.SEATS:
            raise InputError(f"more than the limit of {limits.SEATS} seats", self.file)
        if len(self.seats) < max(fewest, 1):
            raise InputError(f"the cards have too few decks to seat {max(fewest, 1)}", self.file)
        table = self.lay(self.seats[:most] if self.plan.seats else self.seats)
        if faults := self._faults(table):
            raise InputError.of(faults)

    def _faults(self, table: Tabletop) -> list[Problem]:
        faults = [(c, at) for check, at in self.plan.checks for c in self._needed(table, check, at)]
        return [self.compiled.problem(*each) for each in faults[: limits.PROBLEMS]]


class _SheetKit(Kit):
    """One of each card of a sheet, which need not make a playable game."""

    def _check_rules(self) -> None:
        pass


def card_faults(compiled: Artifact, cards: Sequence[Card]) -> Iterator[tuple[Card, str]]:
    """What the rulebook's checks find wrong with each card."""
    made = compiled.plan
    if not made.card_checks:
        return
    values: dict[str, Any] = {key: each.default for key, each in made.settings.items()}
    values |= {key: next(iter(each.options)) for key, each in made.rulings.items()}
    rules = Rules(made.name, values, tuple(replace(card, count=1) for card in cards))
    try:
        kit = _SheetKit(compiled, rules)
    except InputError:
        return  # The game's own kit will say so.
    table = Tabletop(rules=rules, seats=(), piles={}, values={})
    table.kit = kit
    for card, row in kit.rows.items():
        own = [(card, None, at) for at in kit.parts_of.get(card, ())]
        for check, phrase in made.card_checks:
            for given in (
                [card] if phrase < 0 else (e for e in own if phrase in kit.parts[e[2]][:3:2])
            ):
                yield from ((row, cause) for cause in kit.evaluate(table, check, given) if cause)
