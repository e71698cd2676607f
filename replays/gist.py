"""What happened in a game, apart from how its rulebook keeps the books.

Two versions of a rulebook may name their transitions otherwise, and set other variables that
nobody is shown, and still play one game. In a game in Python, all of an event counts.
"""

from collections.abc import Iterator, Sequence
from itertools import compress, count
from operator import ne
from typing import Any

from msgspec.structs import asdict

from rulechart.events.event import Decision, Event, Halted, Roll
from rulechart.model.chart.game import Game

_ASIDE = ("seq", "transition", "inferred", "quiet", "copy", "copies", "kind")
_QUIET = 12
_CARDS = ("drew", "card_dealt", "card_played", "cards_moved", "cards_shown")
_ANSWERS = ("decision", "rolled", "ruled", "overruled", "turn_began")


def gist(game: Game, event: Any) -> object:
    """Equal for events that tell the same thing. None for mere bookkeeping."""
    if game.plan is None:
        return event
    if event.type in game.plan.events:
        fields = [getattr(event, field.name) for field in game.plan.events[event.type].fields]
        fields += [event.seat] if isinstance(event, Roll) else []
        if event.plays() or event.tell():
            return event.type, fields, game.plan.events[event.type].is_secret, event.hidden
        return None
    if event.type == "move_made" and not event.quiet and " " not in event.move:
        return event.type  # Nothing else tells the others of a pass.
    if event.type in ("move_made", "moment_reached"):
        return None  # The decision before it has the move.
    if event.type == "variable_set":
        variable = game.plan.variables.get(event.name)
        if variable is not None and not variable.shown:
            return None
    if event.type == "card_played":
        return (event.card,), event.source, event.to, "", [*(event.hidden or ())]
    if event.type == "cards_moved":
        return event.cards, event.source, event.to, event.onto, [*(event.hidden or ())]
    if isinstance(event, Halted):
        return event.reason
    return event.type, {name: each for name, each in asdict(event).items() if name not in _ASIDE}


def gists(game: Game, events: Sequence[Event]) -> dict[int, object]:
    """By each event's index, and without the bookkeeping."""
    return {at: each for at, each in _told(game, events, 0) if each is not None}


def _told(game: Game, events: Sequence[Event], first: int) -> Iterator[tuple[int, object]]:
    """Last comes the game's length, with no gist."""
    for at in range(first, len(events)):
        if (each := gist(game, events[at])) is not None:
            yield at, each
    yield len(events), None


def parting(a: Game, one: Sequence[Event], b: Game, other: Sequence[Event]) -> tuple[int, int]:
    """The index in each game at which the two part. It is a game's length if that one is over."""
    zones = seen_otherwise(a, b)
    if any(a.plan.zones[name].starts is not None for name in zones):
        return 0, 0
    unequal = compress(count(), map(ne, one, other))
    first = 0 if zones else next(unequal, min(len(one), len(other)))
    for (at, mine), (now, theirs) in zip(
        _told(a, one, first), _told(b, other, first), strict=False
    ):
        if mine != theirs:
            return at, now
        if zones and at < len(one) and zone_entered(one[at]) in zones:
            return at, now
    return len(one), len(other)


def as_told(
    a: Game, one: Sequence[Event], b: Game, other: Sequence[Event], at: int, now: int
) -> tuple[int, int]:
    """Where games part in quiet events: those that go on to tell of it, if they differ."""

    def told(events: Sequence[Event], start: int) -> int:
        ahead = enumerate(events[start : start + _QUIET], start)
        return next((n for n, each in ahead if each.tell() or isinstance(each, Decision)), start)

    if a.plan is None or at >= len(one) or now >= len(other):
        return at, now
    mine, theirs = told(one, at), told(other, now)
    return (at, now) if gist(a, one[mine]) == gist(b, other[theirs]) else (mine, theirs)


def seen_otherwise(a: Game, b: Game) -> list[str]:
    """The zones that other seats see into. A card in one is a difference, even if no event says."""
    if a.plan is None or b.plan is None:
        return []
    old, new = a.plan.zones, b.plan.zones
    pairs = ((name, zone, new.get(name, zone)) for name, zone in old.items())
    return [name for name, x, y in pairs if (x.seen_by, x.looks_like) != (y.seen_by, y.looks_like)]


def zone_entered(event: Any) -> str:
    return event.to.rpartition(".")[2] if event.type in _CARDS and isinstance(event.to, str) else ""


def landmarks(events: Sequence[Event]) -> int:
    """How many of a rulebook's events are answers, turns or cards on the move."""
    return sum(event.type in _CARDS or event.type in _ANSWERS for event in events)
