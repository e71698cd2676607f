"""The steps that note a rulebook's game down: all of it, or what one seat saw of it."""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from msgspec.structs import replace

from rulechart.events.event import UNKNOWN, Battle, Decision, Event, Overruled, Ruled, TurnBegan
from rulechart.model.chart.prompt import CHANCE, REFEREE
from rulechart.model.dialect.dialect import Step
from rulechart.model.language.notation.dialect import RulebookDialect
from rulechart.model.language.play import events as kinds


def steps_noted(
    events: Sequence[Event],
    dialect: RulebookDialect,
    seat: str | None,
    turn: int,
    menus: Mapping[int, Sequence[str]],
    plain: Sequence[int] = (),
) -> list[Step]:
    """`turn` is the one that play starts in. `menus` has the options of each decision, by place.

    The seat can tell the `plain` ones, even if they are quiet.
    A step's `line` is the number of its event.
    """
    seen = _moves_seen(events, seat) | _laid_open(events, dialect, seat) if seat else {}
    seen = {at: events[at] for at in plain} | seen
    steps = []
    for at, event in enumerate(events):
        turn = event.turn if isinstance(event, TurnBegan) else turn
        known = seen[at] if at in seen else event.seen_by(seat) if seat else event
        more = {"turn": turn, "line": at + 1, "others": (*menus.get(at, ()),)}
        steps += [replace(step, **more) for step in _steps(known, dialect, seat)]
    return _without_bare_moves(*_gathered(steps, dialect))


def _laid_open(
    events: Sequence[Event], dialect: RulebookDialect, seat: str
) -> dict[int, Event | None]:
    """Another seat's whole plays and unwritten moves: in full once their cards are seen, or not."""
    customs, zones = dialect.customs, dialect.kit.zones
    due: dict[str, list[int]] = defaultdict(list)
    seen: dict[int, Event | None] = {}
    for at, event in enumerate(events):
        if isinstance(event, Decision) and event.seat != seat:
            said = dialect.wordings.named(event.move)
            if said and (said.move.is_unwritten or customs.whole_of(said.move)):
                seen[at] = None
                due[event.seat] += [at] * (event.move not in customs.passes)
        elif isinstance(event, kinds.CardPlayed | kinds.CardsMoved) and zones[event.to].is_open:
            waiting = due.pop(zones[event.source].seat, [])
            cards = event.cards if isinstance(event, kinds.CardsMoved) else (event.card,)
            moves = _as_shown([events[each] for each in waiting], cards, dialect)
            seen |= zip(waiting, moves, strict=True)
            seen |= {at: None} if waiting else {}
        elif isinstance(event, TurnBegan | Battle):
            seen |= {at: events[at] for ats in due.values() for at in ats if _is_bare(events[at])}
            due.clear()
    return seen


def _as_shown(moves: Sequence[Any], cards: Sequence[str], dialect: RulebookDialect) -> list[Any]:
    """The order in which cards were laid face down is a secret. Each is followed by its load."""

    def place(move: Decision) -> tuple[int, int]:
        named = [card for card, _ in dialect.cards_in(move.seat, move.move)]
        return next((cards.index(c) for c in named[::-1] if c in cards), len(cards)), len(named)

    return sorted(moves, key=place)


def _is_bare(event: Event) -> bool:
    return isinstance(event, Decision) and " " not in event.move


def _moves_seen(events: Sequence[Event], seat: str) -> dict[int, Event | None]:
    """Each other seat's decision, as its move was seen once it was made."""
    due: dict[tuple[str, str], deque[int]] = defaultdict(deque)
    seen: dict[int, Event | None] = {}
    for at, event in enumerate(events):
        if isinstance(event, Decision) and event.seat != seat:
            due[event.seat, event.move].append(at)
        elif isinstance(event, kinds.MoveMade | kinds.CardPlayed) and due[event.seat, event.move]:
            known = event.seen_by(seat)
            seen[due[event.seat, event.move].pop()] = known and Decision(event.seat, known.move)
    return seen


def _steps(event: Event | None, dialect: RulebookDialect, seat: str | None) -> Iterator[Step]:
    if isinstance(event, Decision):
        yield Step("move", event.seat, event.move, guessed=event.inferred)
    elif isinstance(event, kinds.CardDrawn):
        yield Step("draw", event.seat, event.card, guessed=event.inferred, zone=event.to)
    elif isinstance(event, kinds.DieRolled):
        yield Step("roll", event.seat or CHANCE, event.face, event.card, event.inferred)
    elif isinstance(event, Ruled):
        yield Step("overrule", REFEREE, f"picks {event.ruling} = {event.option}")
    elif isinstance(event, Overruled):
        yield Step("overrule", REFEREE, f"follows {event.transition}")
    elif seat and isinstance(event, kinds.CardsShown | kinds.CardsMoved):
        if dialect.customs.extras:
            return  # With discards unwritten, whole hands would be listed as they go.
        source = dialect.kit.zones[event.source]
        cards = [] if source.shows(seat) else [card for card in event.cards if card != UNKNOWN]
        yield from (Step("show", source.seat or CHANCE, card) for card in cards)


def _gathered(steps: Sequence[Step], dialect: RulebookDialect) -> tuple[list[Step], set[str]]:
    """Draws that follow each other share a line for each seat, and none if all are unseen.

    The last are kept, to mark where play stops. It also gives the seats whose draws were left out.
    """
    kept: list[Step] = []
    unseen = set()
    goals = {(step.seat, step.zone) for step in steps if step.kind == "draw"}
    runs = [[*run] for _, run in groupby(steps, lambda step: (step.kind, step.turn))]
    for run in runs:
        kind = run[0].kind
        lines: dict[object, list[Step]] = {}
        for at, step in enumerate(run):
            key = (step.seat, step.zone) if kind in ("draw", "show") else at
            lines.setdefault(key, []).append(step)
        for line in lines.values():
            seat, zone = line[0].seat, line[0].zone
            if run is not runs[-1] and all(step.text == UNKNOWN for step in line):
                unseen.add(seat)
            elif kind in ("draw", "roll", "show") and seat != CHANCE and dialect.is_mistaken(line):
                kept += [replace(step, seat=CHANCE) for step in line]
            elif zone.startswith(f"{seat}.") and sum(who == seat for who, _ in goals) == 1:
                kept += [replace(step, zone="") for step in line]
            else:
                kept += line
    return kept, unseen


def _without_bare_moves(steps: Sequence[Step], unseen: set[str]) -> list[Step]:
    """`north draws 2S` says too that north chose to draw, and so for a roll."""
    return [
        step
        for step, then in zip(steps, [*steps[1:], None], strict=False)
        if then is None
        or (step.kind, step.text, step.seat, step.turn) != ("move", then.kind, then.seat, then.turn)
        or then.kind not in ("draw", "roll")
        or step.guessed
        or step.seat in unseen
    ]
