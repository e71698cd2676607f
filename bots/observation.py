"""All that a seat may know of a rulebook's table, as numbers. The layout comes from the plan."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from typing import Any, NamedTuple

from rulechart.events.event import UNKNOWN, Decision
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.rule_states import rule_at, rule_begun
from rulechart.model.language.plan import Plan
from rulechart.model.language.play.copies import name_of
from rulechart.model.language.play.events import VariableSet
from rulechart.model.language.play.table import Tabletop
from rulechart.model.runners.run import Run

Seen = Iterator[tuple[str, int]]
"""Features by name, with what to add to each."""

FEWEST_ITEMS = 32
"""A list has room for this many items, or for every card if that is more."""


class _Value(NamedTuple):
    """How one variable is laid out. `among` is all that it, or an item of it, can be."""

    type: str
    among: tuple[str, ...]
    room: int

    def features(self, name: str) -> Iterator[str]:
        if self.type.startswith("list"):
            yield f"{name}: length"
            yield from (f"{name}: item {at + 1}" for at in range(self.room))
        elif self.type in ("number", "flag"):
            yield name
        else:
            yield from (f"{name} is {each}" for each in (*self.among, UNKNOWN))

    def seen(self, name: str, value: Any, labels: dict[str, str]) -> Seen:
        """`labels` has the cards that the seat can see."""
        if self.type.startswith("list"):
            yield f"{name}: length", len(value)
            for at, item in enumerate(islice(_flat(value), self.room), 1):
                yield f"{name}: item {at}", self._number(item, labels)
        elif self.type in ("number", "flag"):
            yield name, int(value)
        elif number := self._number(value, labels):
            yield f"{name} is {self.among[number - 1] if number > 0 else UNKNOWN}", 1

    def _number(self, item: Any, labels: dict[str, str]) -> int:
        if not isinstance(item, str):
            return int(item or 0)
        word = labels.get(item) if self.type.endswith("card") else item
        return self.among.index(word) + 1 if word in self.among else -1


def _flat(items: Sequence[Any]) -> Iterator[Any]:
    """Each inner list is its length and then its items."""
    for item in items:
        yield from (len(item), *_flat(item)) if isinstance(item, tuple | list) else (item,)


def _label(name: str, number: int) -> str:
    return f"{name} ({number})" if number > 1 else name


def _spaced(key: str) -> str:
    return key.replace(".", " ")


class Observation:
    """Which copy of a card is which is a secret, so the copies in sight are numbered as they lie.

    So are the unseen cards of ordered zones, as `?`, `? (2)` and so on: a seat can follow those.
    It holds only plain data, to be pickled with an environment.
    """

    def __init__(self, chart: Chart, seats: tuple[str, ...], moves: Sequence[str]) -> None:
        table, plan = chart.table(seats), chart.game.plan
        assert isinstance(table, Tabletop)
        kit, self._moves = table.kit, {move: at for at, move in enumerate(moves, 1)}
        cards = sorted((card for pile in table.piles.values() for card in pile), key=kit.rank)
        copies = Counter(map(name_of, cards))
        named = [_label(name, at + 1) for name, count in copies.items() for at in range(count)]
        is_ordered = any(zone.ordered for zone in plan.zones.values())
        unseen = [_label(UNKNOWN, at + 1) for at in range(len(cards) * _follows_unseen(plan))]
        self._numbers = {label: at for at, label in enumerate([*named, *unseen], 1)}

        faces = [
            f
            for each in chart.rules.values.values()
            if isinstance(each, tuple | list)
            for f in each
        ]
        traits = sorted({kind for kinds in kit.code["KINDS"].values() for kind in kinds})
        ranges = {
            "seat": (*seats, *plan.sides),
            "card": named,
            "zone": table.piles,
            "face": (*faces, *plan.constants),
        }

        def laid_out(type: str, among: Sequence[str] = ()) -> _Value:
            every = ranges.get(
                type.rpartition(" ")[2], among or (*plan.words, *traits, *plan.constants)
            )
            return _Value(type, tuple(dict.fromkeys(every)), max(FEWEST_ITEMS, len(cards)))

        self._values = {n: laid_out(v.type, v.among) for n, v in plan.variables.items()}
        self._values |= {
            g.name: laid_out(g.type) for g in plan.gauges if g.name not in self._values
        }
        features = [*(f"seat {seat}" for seat in seats), "turn number", "sealed move"]
        features += (f"state {path}" for path, node in chart.nodes.items() if node.kind == "choice")
        features += ["moves made here"]
        if any(phase.sequence for phase in plan.phases.values()):
            features += (f"called by {state.rule}" for state in plan.states if state.rule)
        for key in chart.rules.open:
            features += (f"ruling {key} is {option}" for option in chart.game.ruling(key).options)
        for name, variable, _ in self._public(table):
            features += self._values[variable].features(name)
        for key, spot in ((key, kit.zones[key]) for key in table.piles):
            labels = [
                *named,
                *([] if spot.is_open else unseen if spot.ordered and unseen else [UNKNOWN]),
            ]
            features += (f"{_spaced(key)}: {label}" for label in labels)
        decks, owners = (
            {name: sorted({of.get(c, "") for c in cards if name_of(c) == name}) for name in copies}
            for of in (kit.decks, table.owners)
        )
        for name, count in (*copies.items(), (UNKNOWN, len(unseen))):
            details = ["place"] * is_ordered + ["attached to"] * plan.marks_cards
            details += [f"played by {seat}" for seat in seats] * plan.tracks_players
            for word, of in (("deck", decks.get(name, [])), ("owner", owners.get(name, []))):
                details += [f"{word} {each}" for each in of if each and of[1:]]
            for variable in (n for n, each in plan.variables.items() if each.of == "card"):
                details += self._values[variable].features(variable)
            features += (f"{_label(name, at + 1)}, {d}" for at in range(count) for d in details)
        self.features = tuple(dict.fromkeys(features))

    def observed(self, run: Run, seat: str, *, asked: bool) -> Seen:
        """It may name features that the layout has no need of."""
        table = run.table
        assert isinstance(table, Tabletop)
        yield from ((f"seat {seat}", 1), ("turn number", table.turn))
        yield from (
            ("sealed move", self._moves[pick[3]]) for pick in table.sealed if pick[0] == seat
        )
        yield from ((f"ruling {key} is {option}", 1) for key, option in table.picks.items())
        if asked:
            yield from _whereabouts(run, table, seat)
        labels = _labels(table, seat)
        in_sight = {card: label for card, label in labels.items() if table.sees(seat, card)}
        for name, variable, found in self._public(table):
            for value in found:
                cards = in_sight
                if value and self._values[variable].type == "card":
                    is_told = _is_told(run, table, seat, name, value)
                    cards = {value: in_sight.get(value, name_of(value))} if is_told else {}
                yield from self._values[variable].seen(name, value, cards)
        for key in table.piles:
            yield from self._cards(table, seat, key, labels, in_sight)

    def _public(self, table: Tabletop) -> Iterator[tuple[str, str, tuple[Any, ...]]]:
        """Each variable and each shown value: its feature, its own name, and its value if any."""
        for key, value in table.values.items():
            yield _spaced(key), key.rpartition(".")[2], (value,)
        plan = table.kit.plan
        for gauge in (each for each in plan.gauges if each.name not in plan.variables):
            for seat in table.seats if gauge.each_seat else (None,):
                found = table.kit.evaluate(table, gauge.value, seat)
                yield f"{seat or ''} {gauge.name}".strip(), gauge.name, found

    def _cards(
        self, table: Tabletop, seat: str, key: str, labels: dict[str, str], in_sight: dict[str, str]
    ) -> Seen:
        kit, pile = table.kit, table.piles[key]
        spot, places = kit.zones[key], {card: len(pile) - at for at, card in enumerate(pile)}
        for card in table.with_loads(pile):
            if (label := labels.get(card)) is None:
                yield f"{_spaced(key)}: {UNKNOWN}", 1
                continue
            yield f"{_spaced(key)}: {label}", 1
            if spot.ordered:
                yield f"{label}, place", places.get(card, 0)
            if (host := table.carrier(card)) is not None:
                yield f"{label}, attached to", self._numbers.get(labels.get(host, ""), -1)
            if card in table.played_by and (spot.is_open or spot.ordered):
                yield f"{label}, played by {table.played_by[card]}", 1
            if spot.shows(seat):
                yield f"{label}, deck {kit.decks[card]}", 1
            if spot.is_open and card in table.owners:
                yield f"{label}, owner {table.owners[card]}", 1
            for name in (name for name, each in kit.plan.variables.items() if each.of == "card"):
                value = table.marks.get(card, {}).get(name, kit.starts(table)[name][0])
                yield from self._values[name].seen(f"{label}, {name}", value, in_sight)


def _is_told(run: Run, table: Tabletop, seat: str, feature: str, card: str) -> bool:
    """Whether the seat knows which card a value holds. To see that card now does not tell it."""
    name = feature.rpartition(" ")[2]
    if any(gauge.name == name for gauge in table.kit.plan.gauges) and table.is_public(card):
        return True
    sets = (event for event in reversed(run.events) if type(event) is VariableSet)
    last = next((each for each in sets if f"{each.seat} {each.name}".strip() == feature), None)
    return last.seen_by(seat).value != UNKNOWN if last else name in table.kit.plan.variables


def _follows_unseen(plan: Plan) -> bool:
    """Whether a face-down card can have more to it than its zone."""
    is_face_down = any(zone.ordered and zone.seen_by != "everyone" for zone in plan.zones.values())
    return is_face_down and (plan.marks_cards or plan.tracks_players)


def _labels(table: Tabletop, seat: str) -> dict[str, str]:
    """Each card that the seat can see or follow, by a name that owes nothing to its copy."""
    kit, met, labels = table.kit, Counter[str](), {}

    def name(card: str | None) -> str:
        return name_of(card) if card and table.sees(seat, card) else UNKNOWN

    def look(card: str) -> str:
        near = [*map(name, table.loads.get(card, ())), name(table.carrier(card))]
        marks = sorted(
            (n, name(v) if kit.type_of(n) == "card" else v)
            for n, v in table.marks.get(card, {}).items()
        )
        public = (table.played_by.get(card), table.owners.get(card)) if spot.is_open else ()
        return repr((near, marks, public, spot.shows(seat) and kit.decks[card]))

    for key, pile in table.piles.items():
        spot, cards = kit.zones[key], table.with_loads(pile)
        for card in cards if spot.ordered or kit.is_plain else sorted(cards, key=look):
            is_seen = spot.shows(seat) or seat in table.known.get(card, ())
            if is_seen or (spot.ordered and _follows_unseen(kit.plan)):
                met[word := name_of(card) if is_seen else UNKNOWN] += 1
                labels[card] = _label(word, met[word])
    return labels


def _whereabouts(run: Run, table: Tabletop, seat: str) -> Seen:
    """The state, the rules that called its sequences, and the seat's moves since its rule began.

    A rule's own counts and `let`s may be secrets, so the last stands in for them.
    """
    yield f"state {run.state}", 1
    states = {state.point: state.path for state in table.kit.plan.states if table.calls}
    for point, _, sequence, *_ in table.calls:
        if sequence and (rule := rule_at(run.chart, states[point])) is not None:
            yield f"called by {rule.id}", 1
    own = rule_at(run.chart, run.state)
    edges = map(run.chart.edges.__getitem__, reversed(run.trail))
    since = takewhile(lambda edge: own is None or rule_begun(run.chart, edge) != own, edges)
    decisions = (event for event in reversed(run.events) if type(event) is Decision)
    pairs = zip((edge for edge in since if edge.on), decisions, strict=False)
    yield "moves made here", sum(e.source == run.state and made.seat == seat for e, made in pairs)
