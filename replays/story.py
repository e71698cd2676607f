"""A game in plain words."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from rulechart.events.event import (
    UNKNOWN,
    Decision,
    Draw,
    Ended,
    Event,
    Halted,
    Outcome,
    TurnBegan,
    titled,
)
from rulechart.events.prose import counted
from rulechart.model.chart.table import Table
from rulechart.model.chart.view import zones_seen
from rulechart.model.language.play.events import CardDealt
from rulechart.replays.record import Record

WITNESS = "This game is a witness"
"""A note that starts so explains the game's last moment, and is told there."""
MOST_NAMED = 12


def story(record: Record, events: Sequence[Event], seat: str | None = None) -> Iterator[str]:
    """The lines that tell these events of a record; `seat` is whose view they are."""
    game, header = record.chart.game, record.log.header
    players = ", ".join(f"{titled(each.name)} ({each.player})" for each in header.seats)
    yield f"{game.title or game.name}: {players}"
    is_witness = header.note.startswith(WITNESS)
    if seat is not None:
        yield f"As {titled(seat)} saw it."
    elif header.note and not is_witness:
        yield header.note
    if header.start is not None:
        yield "The game starts from a stated position."
        yield from _table(record.first_table(), seat) if is_witness else ()
    yield from tell(events)
    last = events[-1] if events else None
    if isinstance(last, Halted):
        yield from _rules_at_halt(record, last)
    if not isinstance(last, Ended):
        yield ""
        yield "The game is unfinished."
    if is_witness and seat is None:
        yield ""
        yield from header.note.split("\n")


def _table(table: Table, viewer: str | None) -> Iterator[str]:
    """Nobody wrote a witness's position, so its reader is told it. A large zone is only counted."""
    facts = [(g.seat, f"{g.name} {g.text or g.value}") for g in table.gauges()]
    for zone in (each for each in zones_seen(table, viewer) if each.cards):
        size = len(zone.cards)
        is_named = size <= MOST_NAMED and {*zone.cards} != {UNKNOWN}
        held = ", ".join(zone.cards) if is_named else counted(size, "card")
        facts.append((zone.seat, f"{zone.name}: {held}"))
    for seat, fact in sorted(facts, key=lambda each: each[0]):
        yield f"  {titled(seat)}'s {fact}." if seat else f"  {titled(fact)}."
    yield from (f"  The referee has picked {key} = {pick}." for key, pick in table.picks.items())
    yield from ("", TurnBegan(table.turn).tell())


def tell(events: Sequence[Event]) -> Iterator[str]:
    """One line for each event worth telling. A seat's draws in a deal share a line."""
    guesses = _after_inferred_moves(events)
    told = _without_stutter([event for event in events if event.tell()], guesses)
    for is_dealing, group in groupby(told, _is_dealt):
        if is_dealing:
            yield from map(_draws, _by_hand([e for e in group if isinstance(e, Draw)]))
            continue
        for event in group:
            if isinstance(event, TurnBegan | Ended | Halted):
                yield ""
                yield event.tell()
                yield from _payoffs(event, events) if isinstance(event, Ended) else ()
            else:
                inferred = event.seq in guesses or (isinstance(event, Outcome) and event.inferred)
                yield f"  {event.tell()}{' (inferred)' if inferred else ''}"


def _without_stutter(told: Sequence[Event], guesses: set[int]) -> Iterator[Event]:
    """ "North draws." is not told just before "North draws 2S.", unless it was inferred."""
    for event, then in zip(told, [*told[1:], None], strict=False):
        is_echoed = isinstance(then, Outcome) and then.tell().startswith(f"{event.tell()[:-1]} ")
        if not is_echoed or isinstance(event, Outcome | TurnBegan) or event.seq in guesses:
            yield event


def _is_dealt(event: Event) -> bool:
    """Not so a draw that its game tells in words of its own."""
    return isinstance(event, CardDealt) or type(event).tell is Draw.tell


def _by_hand(draws: Sequence[Draw]) -> Iterator[list[Draw]]:
    """Runs of draws to one place. Cards that are dealt round and round count as one run each."""
    places = [(d.seat, d.source, d.to) if isinstance(d, CardDealt) else d.seat for d in draws]
    at = 0
    while at < len(draws):
        size = next((n for n, each in enumerate(places[at + 1 :], 1) if each == places[at]), 1)
        size = size if len({*places[at : at + size]}) == size else 1
        end = at + size
        while end < len(draws) and places[end] == places[end - size]:
            end += 1
        if end < at + 2 * size:
            size, end = 1, at + 1
        yield from ([*draws[first:end:size]] for first in range(at, at + size))
        at = end


def _draws(draws: Sequence[Draw]) -> str:
    return f"  {replace(draws[0], card=_cards(draws)).tell()}"


def _payoffs(end: Ended, events: Sequence[Event]) -> Iterator[str]:
    """Only where they say more than who won."""
    if not {*end.payoffs.values()} <= {-1, 0, 1}:
        paid = (f"{titled(seat)} {payoff:.15g}" for seat, payoff in end.payoffs.items())
        is_guess = any(isinstance(event, Outcome) and event.inferred for event in events)
        yield f"Payoffs{', with the inferred deal' * is_guess}: {', '.join(paid)}."


def _after_inferred_moves(events: Sequence[Event]) -> set[int]:
    """The events that tell of inferred moves: for each, the first that is told after it."""
    found, is_due = set(), False
    for event in events:
        if isinstance(event, Decision):
            is_due |= event.inferred
        elif is_due and event.tell():
            found.add(event.seq)
            is_due = False
    return found


def _cards(draws: Sequence[Draw]) -> str:
    if all(draw.card == UNKNOWN for draw in draws):
        return "a card" if len(draws) == 1 else f"{len(draws)} cards"
    if all(draw.inferred for draw in draws):
        return f"{', '.join(draw.card for draw in draws)} ({'all ' * (len(draws) > 1)}inferred)"
    return ", ".join(f"{draw.card} (inferred)" if draw.inferred else draw.card for draw in draws)


def _rules_at_halt(record: Record, halt: Halted) -> Iterator[str]:
    chart = record.chart
    node = chart.nodes.get(halt.state)
    if halt.reason == "conflict":
        edges = [chart.edges[id] for id in halt.competing if id in chart.edges]
    elif halt.reason == "gap" and node is not None and node.edges:
        yield "  None of these applies:"
        edges = list(node.edges)
    else:
        return
    for edge in edges:
        yield f"  {edge.id} ({edge.says}): {' '.join(map(chart.rules.words, edge.cites))}"
