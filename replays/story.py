"""A game in plain words."""

from collections.abc import Iterator, Sequence
from itertools import groupby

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
from rulechart.replays.record import Record

WITNESS = "This game is a witness"
"""A note that starts so explains the game's last moment, and is told there."""


def story(record: Record, events: Sequence[Event], seat: str | None = None) -> Iterator[str]:
    """The lines that tell these events of a record; `seat` is whose view they are."""
    game, header = record.chart.game, record.log.header
    players = ", ".join(f"{titled(each.name)} ({each.player})" for each in header.seats)
    yield f"{game.title or game.name}: {players}"
    is_witness = header.note.startswith(WITNESS) and seat is None
    if seat is not None:
        yield f"As {titled(seat)} saw it."
    elif header.note and not is_witness:
        yield header.note
    if header.start is not None:
        yield "The game starts from a stated position."
    yield from tell(events)
    last = events[-1] if events else None
    if isinstance(last, Halted):
        yield from _rules_at_halt(record, last)
    if not isinstance(last, Ended):
        yield ""
        yield "The game is unfinished."
    if is_witness:
        yield ""
        yield from header.note.split("\n")


def tell(events: Sequence[Event]) -> Iterator[str]:
    """One line for each event worth telling. A run of draws by one seat shares a line."""
    told = (event for event in events if event.tell())
    guesses = _after_inferred_moves(events)
    for drawer, group in groupby(told, _drawer):
        if drawer is not None:
            yield f"  {titled(drawer)} draws {_cards([e for e in group if isinstance(e, Draw)])}."
            continue
        for event in group:
            if isinstance(event, TurnBegan | Ended | Halted):
                yield ""
                yield event.tell()
            else:
                inferred = event.seq in guesses or (isinstance(event, Outcome) and event.inferred)
                yield f"  {event.tell()}{' (inferred)' if inferred else ''}"


def _drawer(event: Event) -> str | None:
    """None for a draw that its game tells in words of its own, too."""
    return event.seat if isinstance(event, Draw) and type(event).tell is Draw.tell else None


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
