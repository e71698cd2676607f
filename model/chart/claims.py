"""What the rules promise."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct

from rulechart.events.event import Event
from rulechart.model.chart.clauses import Clause
from rulechart.model.chart.table import Table

Bound = Callable[[Any], str | None]
"""A sound argument from a table: the reason that something can no longer happen, or None."""


class Always(Struct, frozen=True):
    """True of the table whenever play waits or ends."""

    id: str
    text: str
    holds: Callable[[Any], object]
    cites: tuple[Clause, ...] = ()


class Whenever(Struct, frozen=True):
    """True each time that an event of this type happens. It is given the table just after the
    event, and the event, so it sees moments at which play does not wait."""

    id: str
    text: str
    event: type[Event]
    holds: Callable[[Any, Any], object]
    cites: tuple[Clause, ...] = ()


class EachAnswer(Struct, frozen=True):
    """True of what each move, draw or roll leads to. It is given the table before, the events up
    to the next question, and the table after. Stretches that a referee interrupts are left out."""

    id: str
    text: str
    holds: Callable[[Any, Sequence[Event], Any], object]
    cites: tuple[Clause, ...] = ()


class Sometimes(Struct, frozen=True):
    """True in some game. It is given the table, and the `Ended` event once there is one.

    `impossible` is given the table as it is laid, before the first event.
    """

    id: str
    text: str
    holds: Callable[[Any, Any], object]
    cites: tuple[Clause, ...] = ()
    impossible: Bound | None = None


class CanEnd(Struct, frozen=True):
    """From everywhere, some play and some luck end the game.

    `impossible` is given any table at which play waits.
    """

    id: str = "can_end"
    text: str = "The game can still end."
    cites: tuple[Clause, ...] = ()
    impossible: Bound | None = None


class Playable(Struct, frozen=True):
    """Each card can be played in some game, whoever takes the seats.

    `impossible` is given a freshly laid table and a card. Its reason follows the card's name.
    """

    impossible: Callable[[Any, Any], str | None]
    id: str = "playable"
    text: str = "Every card can be played."
    cites: tuple[Clause, ...] = ()


Invariant = Always | Whenever | EachAnswer
Claim = Invariant | Sometimes | CanEnd | Playable


def _every_card_is_somewhere(table: Table) -> bool:
    found: dict[str, list[str]] = {}
    for zone in table.zones():
        if isinstance(zone.owner, tuple):
            for owner, card in zip(zone.owner, zone.cards, strict=True):
                found.setdefault(owner, []).append(card)
        else:
            found.setdefault(zone.owner or zone.seat, []).extend(zone.cards)
    decks = table.rules.decks
    return all(sorted(cards) == decks.get(owner, []) for owner, cards in found.items())


CARDS_ARE_CONSERVED = Always("cards", "No card is lost or doubled.", _every_card_is_somewhere)
