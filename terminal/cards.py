"""What the terminal says about cards: one that is looked up, and the total of a play so far."""

from collections.abc import Iterator
from typing import Any

from rulechart.events.errors import InputError
from rulechart.events.event import titled
from rulechart.model.chart.cards import Card
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.table import Table
from rulechart.model.dialect.quoting import NotedNames
from rulechart.model.language.play.copies import name_of
from rulechart.model.language.play.table import Tabletop

_MOST = 8


def looked_up(chart: Chart, typed: str) -> Iterator[str]:
    """The printed face of each card that the words fit. It says nothing of where one lies."""
    cards = chart.rules.cards
    names = NotedNames((card.name for card in cards), "card in this game", {})
    found = names.fits(typed) or [*filter(None, [names.near(typed)])]
    if not found or found[_MOST:]:
        raise InputError(f"{titled(str(names.misread(typed, found)))}.".replace("?.", "?"))
    for card in (card for card in cards if card.name in found):
        deck = f"{titled(card.deck)}'s deck" if len(chart.rules.decks) > 1 else "the game"
        yield f"{card.name}: {card.count} in {deck}"
        for column, cell in card.cells().items():
            if column not in Card.__struct_fields__ and cell:
                yield f"  {column.replace('_', ' ')}: {cell}"


def running_totals(table: Table, seat: str) -> Iterator[str]:
    """Each column of numbers, over the cards that the seat has laid face down so far."""
    if not isinstance(table, Tabletop):
        return
    kit = table.kit
    zones = (key for key, zone in kit.zones.items() if zone.viewer == seat and zone.ordered)
    cards = [card for key in zones for card in table.with_loads(table.piles[key])]
    for name, column in kit.plan.columns.items() if cards else ():
        if column.type == "number":
            values = [_worth(table, seat, card, name) for card in cards]
            terms = (f"{name_of(card)} {value}" for card, value in zip(cards, values, strict=True))
            yield f"{titled(name.replace('_', ' '))} so far: {' + '.join(terms)} = {sum(values)}"


def _worth(table: Any, seat: str, card: str, column: str) -> int:
    """As the rules count it, with no card in the others' hidden zones to tell of."""
    kit, seen = table.kit, table.copy()
    for key, pile in seen.piles.items():
        pile[:] = pile if kit.zones[key].shows(seat) else []
    worths = (each.value for each in kit.plan.worths if each.column == column)
    values = (value for worth in worths for value in kit.evaluate(seen, worth, seat, card))
    return int(next(values, getattr(kit.rows[card], column)))
