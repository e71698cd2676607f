"""The instructions that change the table. Each makes events, and only those change it."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any

from rulechart.events.event import Event
from rulechart.model.chart.prompt import CHANCE
from rulechart.model.language.plan import ROLLED
from rulechart.model.language.play import events
from rulechart.model.language.play.copies import name_of
from rulechart.model.language.play.functions import words
from rulechart.model.language.play.stops import gap, spend
from rulechart.model.language.play.table import Tabletop

Hidden = dict[str, tuple[int, ...]] | None
_EVENT = 20
"""What making an event costs, as work."""


def _unseen(table: Tabletop, cards: Sequence[str | None]) -> Hidden:
    """For each seat, which of these cards it cannot see where they lie."""
    kit, piles, work = table.kit, table.piles, table.work
    found: dict[str, tuple[int, ...]] = {}
    for at, card in enumerate(cards):
        if card and card not in piles.get(key := kit.last_seen.get(card), ()):
            key = table.where(card)
        if card and key and key not in kit.open:
            for seat in table.seats:
                if seat != kit.zones[key].viewer and seat not in table.known.get(card, ()):
                    found[seat] = (*found.get(seat, ()), at)
    table.work = work
    spend(table, (_EVENT + kit.cost_of_finding + len(table.loads)) * len(cards))
    if len(found) > 1:
        return {seat: found[seat] for seat in table.seats if seat in found}
    return found or None


def _copies(table: Tabletop, cards: Sequence[str]) -> tuple[int, ...]:
    """The numbers of the copies, unless they are all the first."""
    kit = table.kit
    return () if kit.numbered.isdisjoint(cards) else tuple([kit.numbers.get(c, 0) for c in cards])


def cost_of_moving(cards: int, pile: int) -> int:
    return _EVENT + cards * (2 + pile // 16)


def _runs(
    table: Tabletop, cards: Sequence[str], home: str | None
) -> Iterator[tuple[str, list[str]]]:
    """The cards by the zone that they lie in, which is looked up only when their turn comes."""
    left = [*dict.fromkeys(cards)] if len(cards) > 1 else [*cards]
    if None in left:
        gap("none is among the cards to move or to show")
    while left:
        source = table.find(left[0], home)
        pile = table.piles[source]
        there = {*pile} if len(left) > 50 else pile
        run = [left[0], *takewhile(there.__contains__, left[1:])] if len(left) > 1 else left[:]
        spend(table, cost_of_moving(len(run), len(pile)))
        yield source, run
        del left[: len(run)]


def _moved(
    table: Tabletop, me: str | None, cards: list[str], source: str, to: str, onto: str = ""
) -> events.CardsMoved:
    if to not in table.piles:
        gap("cards are due to a seat that nobody has taken")
    way, hidden = table.kit.ways[table.seats, source, to], {}
    for seat in table.seats if not way.goal.is_open else ():
        unseen: tuple[int, ...] = ()
        if seat in way.blind:
            watched = {*table.watched(seat, cards, source, to)}
            unseen = tuple(at for at, card in enumerate(cards) if card not in watched)
            spend(table, len(cards) * 5)
        if onto and not (seat == way.goal.viewer or seat in table.known.get(onto, ())):
            unseen += (len(cards),)
        if unseen:
            hidden[seat] = unseen
    copies, named = _copies(table, [*cards, onto] if onto else cards), table.kit.names
    names, onto = tuple(map(named.__getitem__, cards)), onto and named[onto]
    return events.CardsMoved(
        names, source, to, me or "", onto, copies, hidden or None, False, way.masks
    )


def do_put(
    table: Tabletop, me: str | None, cards: Sequence[str], home: str | None, to: str, quiet: bool
) -> Iterator[Event]:
    for source, run in _runs(table, cards, home):
        if source != to or table.kit.zones[to].ordered or table.loads:
            event = _moved(table, me, run, source, to)
            event.quiet = quiet
            yield event


def do_attach(
    table: Tabletop,
    me: Any,
    cards: Sequence[str],
    home: str | None,
    host: str,
    quiet: bool,
    *move: Any,
) -> Iterator[Event]:
    """With a `move`, as `do_play` takes one, this is the playing of its one card."""
    if host in cards or (table.loads and host in table.with_loads(cards)):
        gap("a card cannot be attached to itself")
    if move:
        name, row, said = move
        yield do_play(table, me, name, row, said, quiet, cards[0], home, table.find(host), host)
        return
    for source, run in _runs(table, cards, home):
        event = _moved(table, me, run, source, table.find(host), host)
        event.quiet = quiet
        yield event


def do_show(
    table: Tabletop, cards: Sequence[str], home: str | None, seats: Sequence[str], quiet: bool
) -> Iterator[Event]:
    to = tuple(seat for seat in table.seats if seat in seats)
    for source, run in _runs(table, cards, home) if to else ():
        names, copies = tuple(map(name_of, run)), _copies(table, run)
        spend(table, len(run) * len(to) * 5)
        yield events.CardsShown(names, source, () if to == table.seats else to, copies, quiet)


def drawn(table: Tabletop, me: str | None, card: str, source: str, to: str) -> Event:
    kit = table.kit
    origin, goal, name = kit.zones[source], kit.zones[to], kit.names[card]
    if goal.viewer and not (origin.viewer or origin.is_open):
        return events.CardDrawn(goal.viewer, name, source, to)
    seen = tuple(seat for seat in table.seats if table.watched(seat, [card], source, to))
    return events.CardDealt(goal.seat or me or CHANCE, name, source, to, seen)


def rolled(table: Tabletop, seat: str, face: str, card: str | None) -> Event:
    kind: type[events.DieRolled] = table.kit.events.get(ROLLED, events.DieRolled)
    if card is None:
        return kind(seat, face)
    return kind(seat, face, name_of(card), tuple(_unseen(table, [card]) or ()))


def do_make(
    table: Tabletop, me: str, move: str, row: tuple[Any, ...], said: str, quiet: bool
) -> Event:
    namer, hidden = table.kit.namers[move], {}
    if any(namer.is_card) and (unseen := _unseen(table, [*map(_card_in, namer.is_card, row)])):
        for seat, slots in unseen.items():
            hidden[seat] = namer.masked(row, slots)
    return events.MoveMade(me, said, hidden or None, quiet)


def _card_in(is_card: bool, value: Any) -> Any:
    return value if is_card else None


def do_play(
    table: Tabletop,
    me: str,
    move: str,
    row: tuple[Any, ...],
    said: str,
    quiet: bool,
    card: str,
    home: str | None,
    to: str,
    onto: str = "",
) -> Event:
    kit, source, hidden = table.kit, table.find(card, home), None
    if to not in table.piles:
        gap("a card is due to a seat that nobody has taken")
    way = kit.ways[table.seats, source, to]
    if not (way.goal.is_open or way.is_secret):
        blind = [seat for seat in table.seats if not table.watched(seat, (card,), source, to)]
        unseen = tuple(at for at, each in enumerate(row) if each == card or (onto and each == onto))
        hidden = dict.fromkeys(blind, kit.namers[move].masked(row, unseen)) or None
    name, copy, deck = kit.names[card], kit.numbers[card], kit.decks[card]
    event = events.CardPlayed(me, said, name, source, to, deck, copy, hidden, quiet, way.masks)
    if onto:
        event.onto, event.onto_copy = kit.names[onto], kit.numbers[onto]
    return event


def do_assign(
    table: Tabletop, name: str, whose: str | None, value: Any, quiet: bool
) -> list[Event]:
    variable = table.kit.plan.variables[name]
    key = f"{whose}.{name}" if variable.of == "seat" else name
    start, low, high = table.kit.starts(table)[key]
    if variable.type.startswith("list"):
        value = tuple(value)
        spend(table, len(value))
    now = (
        table.marks.get(whose or "", {}).get(name, start)
        if variable.of == "card"
        else table.values[key]
    )
    if value == now:
        return []
    if variable.type == "number" and not low <= value <= high:
        gap(f"{name} would be {value:,}, and it goes from {low:,} to {high:,}")
    if (
        variable.among
        and value is not None
        and variable.type == "name"
        and value not in variable.among
    ):
        gap(f"{name} would be something other than {', '.join(variable.among)}")
    table.work -= _EVENT
    kind = variable.type if variable.shown or variable.type == "card" else ""
    quiet = bool(kind) and (quiet or not variable.shown)
    if variable.of != "card" and variable.type != "card":
        return [events.VariableSet(name, value, whose or "", kind=kind, quiet=quiet)]
    seat, card = ("", whose or "") if variable.of == "card" else (whose or "", "")
    held = value if variable.type == "card" else None
    copies, hidden = _copies(table, [card, held or ""]), _unseen(table, [card, held])
    value = name_of(held) if held else value
    return [events.VariableSet(name, value, seat, name_of(card), kind, copies, hidden, quiet)]


def do_afresh(table: Tabletop, phase: str) -> Iterator[Event]:
    kit = table.kit
    starts = kit.starts(table)
    for name in kit.phase_variables.get(phase, ()):
        if not (of := kit.plan.variables[name].of):
            if table.values[name] != (start := starts[name][0]):
                yield from do_assign(table, name, None, start, True)
            continue
        for whose in table.seats if of == "seat" else tuple(table.marks):
            start = starts[f"{whose}.{name}" if of == "seat" else name][0]
            yield from do_assign(table, name, whose, start, True)


def do_unwind(table: Tabletop, target: str, is_afresh: bool) -> Iterator[Event]:
    """Leave each call and each phase that does not hold the target."""
    phases = table.kit.plan.phases
    sequence, depth = phases[target].sequence if target else "", 0
    if sequence:
        called = [at for at, frame in enumerate(table.calls, 1) if frame[2] == sequence]
        depth = called[-1] if called else gap(f"play is not in {sequence}, to jump there")
    table.calls, table.sealed = table.calls[:depth], ()
    table.waiting = tuple(each for each in table.waiting if each[0] < depth)
    spend(table, _EVENT + len(phases))
    kept, outer = set() if is_afresh else {target}, target
    while outer:
        kept.add(outer := phases[outer].parent)
    callers = {"", *(frame[2] for frame in table.calls)} - {sequence} if sequence else ()
    for id in table.kit.phase_variables:
        if id and id not in kept and phases[id].sequence not in callers:
            yield from do_afresh(table, id)


def do_tell(table: Tabletop, name: str, given: tuple[Any, ...]) -> Any:
    kit = table.kit
    kind: Any = kit.events[name]
    table.work -= _EVENT + len(given)
    if not kind.reworked:
        return kind(*given)
    fields, declared, deck = [*given], kind.declared, ""
    cards: list[str] = []
    for at, field in kind.reworked:
        if field.by:
            fields[at] = _keyed(table, field.name, field.by, given[at], cards)
        elif field.type != "card":
            fields[at] = _listed(table, given[at], cards if field.type.endswith("card") else None)
        elif card := given[at]:
            cards.append(card)
            fields[at] = kit.names[card]
            deck = kit.decks[card] if field.name == declared.plays else deck
    if declared.is_battle:
        # Its class has two of its fields already, so their order is not the rule's.
        told = kind(
            **{field.name: each for field, each in zip(declared.fields, fields, strict=True)}
        )
    else:
        told = kind(*fields)
    if cards:
        told.copies = _copies(table, cards)
        told.hidden = None if declared.is_secret else _unseen(table, cards)
    if deck and deck != getattr(told, "seat", ""):
        told.card_deck = deck
    return told


def _keyed(
    table: Tabletop, name: str, by: str, items: Sequence[Any], cards: list[str]
) -> dict[str, Any]:
    if by == "owner":
        owned: dict[str, list[str]] = {}
        for card in items:
            owned.setdefault(table.owners.get(card, ""), []).append(card)
        return {owner: _listed(table, own, cards) for owner, own in owned.items()}
    keys = table.seats if by == "seat" else table.kit.plan.sides
    if len(items) != len(keys):
        gap(f"{name} needs one number for each {by}")
    return dict(zip(keys, items, strict=True))


def _listed(table: Tabletop, items: Sequence[Any], cards: list[str] | None) -> tuple[Any, ...]:
    """A list as an event holds it. If it is of cards, they go by name and are added to `cards`."""
    table.work -= len(items) * 3
    if items and isinstance(items[0], tuple | list):
        return tuple([_listed(table, each, cards) for each in items])
    if cards is None:
        return tuple(items)
    cards += filter(None, items)
    return tuple(map(table.kit.names.get, items))


def do_reach(table: Tabletop, moment: str) -> Event:
    return events.MomentReached(moment)


def do_use(table: Tabletop, ability: tuple[str, str | None, int]) -> Event:
    card, seat, part = ability[:3]
    text = table.kit.parts[part][-1]
    return events.AbilityUsed(seat or "", name_of(card), text, tuple(_unseen(table, [card]) or ()))


def do_gap(table: Tabletop, why: str) -> None:
    gap(why)


def result(
    table: Tabletop, won: tuple[str | None] | None, paid: Sequence[int] | None
) -> tuple[str | None, tuple[int, ...]]:
    """With no payoffs, winners get 1 and the others -1. With no winner, the best paid seat wins."""
    if won is None:
        assert paid is not None
        best = [seat for seat, each in zip(table.seats, paid, strict=True) if each == max(paid)]
        return best[0] if len(best) == 1 else None, tuple(paid)
    (winner,), sides = won, table.kit.plan.sides
    if winner is not None and winner not in sides and winner not in table.seats:
        gap(f"{words(winner, 'seat')} would win, and is not at the table")
    team = table.kit.functions[sides[winner]](table) if winner in sides else [winner]
    plain = (0 if winner is None else 1 if seat in team else -1 for seat in table.seats)
    return winner, tuple(plain if paid is None else paid)
