"""How many events the release would have logged by now. At the terminal, that seeded the bots."""

from collections import Counter
from collections.abc import Container, Iterable
from typing import Any

from rulechart.events.event import Decision, Event
from rulechart.events.header import Position
from rulechart.model.released.logs import kept_types
from rulechart.model.runners.run import Run

_CASTS = ("boost", "reroll", "draw", "hold", "rescue", "fill")
_ASKED_BEFORE = {"redraw_to": "redrew", "tied_bonus": "bonus"}
_ASKED_BEFORE |= dict.fromkeys(("loser_discards", "tie_discards"), "discarded")


def released_seq(run: Run, start: Position | None, picks: Iterable[str]) -> int:
    """`picks` are the rulings that it had asked for early."""
    kinds = {*kept_types(run.chart), "ruled"}
    events = [event for event in run.events if event.type in kinds]
    first = type(run)(run.chart, run.seats, start) if start else None
    count = len(events) + len({*picks} - {*run.table.picks})
    if run.chart.game.name == "winx":
        untold = _is_untold(run.state) - _is_untold(start.state if start else "")
        return count + _windows(run, events, first) + untold
    return count + _turns(run, events) + (_ahead(first, kinds) if first else 0) - _ahead(run)


def _verb(event: Event) -> str:
    return event.move.partition(" ")[0] if isinstance(event, Decision) else ""


def _turns(run: Run, events: list[Any]) -> int:
    """MOTU's bookkeeping, each piece counted at the last move or event before it."""
    count = Counter(_verb(event) or event.type for event in events)
    seats = Counter((event.seat, _verb(event)) for event in events if _verb(event))
    opening, closing, first = _opening(run), _closing(run), _first_to_play(run)
    moves = count["discard"] + count["keep"] + count["done"] + seats[first, "done"]
    turns = opening * count["turn_began"] + closing * seats["evil", "keep"]
    return moves + turns + 2 * count["fought"]


def _opening(run: Run) -> int:
    return 2 + 2 * bool(run.chart.rules["attendance"])


def _closing(run: Run) -> int:
    return 2 + (_first_to_play(run) == "evil")


def _first_to_play(run: Run) -> str:
    return "evil" if run.table.option("play_order") == "evil_first" else "good"


def _ahead(run: Any, kinds: Container[str] = ()) -> int:
    """How much of that is yet to come: after the question, or else at the first such event."""
    prompt, phases = run.prompt, run.state.split(".")
    event = next((each for each in run.events if each.type in kinds), None)
    due = event.type if event else _ASKED_BEFORE.get(prompt and prompt.ruling, "")
    if due == "redrew":
        is_evil = event.seat == "evil" if event else any(run.table.piles["evil.thrown_in"])
        return 1 + _closing(run) * is_evil
    if not due and prompt and prompt.kind == "chance" and {"fill", "refill"} & {*phases}:
        return (_opening(run) if "fill" in phases else _closing(run)) - bool(prompt.seat == "evil")
    return {"discarded": 1, "bonus": -1, "fought": -1}.get(due, 0)


def _is_untold(state: str) -> bool:
    """The release told a battle's result before it asked the referee what follows."""
    return not {"battle_win", "battle_lose"}.isdisjoint(state.split("."))


def _windows(run: Run, events: list[Any], first: Run | None) -> int:
    """Winx logged each move of the Magix window: to a holder, past her, and back to its start."""
    table: Any = (first or run).table
    seats, active, count = run.seats, table.active if first else run.seats[0], 0
    stood = _asked(first) if first and not first.events else ""
    steps = [(e.type, _verb(e), getattr(e, "seat", "")) for e in events]
    passed = (seats.index(stood) - seats.index(active)) % len(seats) if stood else 0
    is_open = False
    for type, verb, seat in [*steps, ("", "asked" * bool(_asked(run)), _asked(run))]:
        active = seat if type == "activated" else active
        if verb in (*_CASTS, "pass", "asked"):
            place = (seats.index(seat) - seats.index(active)) % len(seats)
            count += (place != passed) + (verb in ("pass", "draw"))
            is_open, passed = verb == "pass", (place + 1) * (verb == "pass")
        else:
            count, is_open, passed = count + is_open, False, 0
    return count


def _asked(run: Run) -> str:
    """The seat that a Magix window waits for."""
    return run.prompt.seat if run.prompt and "pass" in run.prompt.options else ""
