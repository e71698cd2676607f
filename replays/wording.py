"""Two events, or two battles, set against each other in words."""

import msgspec
from msgspec.structs import asdict, replace

from rulechart.events.event import Battle, Decision, Event, titled

MOST_MOVES = 3


def shown(event: Event) -> str:
    """An event in quotes, even one that a story leaves out."""
    if isinstance(event, Decision):
        return f'{titled(event.seat)}\'s move "{event.move}"'
    told = (replace(event, quiet=False) if getattr(event, "quiet", 0) is True else event).tell()
    return f'"{told.rstrip(".")}"' if told else f"the event {event.type}"


def changed_fields(old: Event, new: Event) -> dict[str, tuple[object, object]]:
    """Both values of each field in which two events of one type differ."""
    before, after = asdict(old), asdict(new)
    return {
        name: (value, after[name])
        for name, value in before.items()
        if value != after.get(name, value) and name not in ("seq", "inferred")
    }


def contrast(old: Event | None, new: Event | None) -> str:
    """What became of an event. None stands for the end of a log."""
    if old is None or new is None:
        if new is not None:
            return f"play goes on with {shown(new)}"
        return "nothing differs" if old is None else f"{shown(old)} no longer comes next"
    if shown(old) != shown(new):
        return f"{shown(old)} becomes {shown(new)}"
    fields = changed_fields(old, new)
    if not fields:
        return f"{shown(old)} is logged in another form"
    if set(fields) == {"legal"}:
        return f"other moves are legal besides {shown(old)}"
    changes = (f"{name} {_json(b)}, not {_json(a)}" for name, (a, b) in fields.items())
    return f"{shown(old)} has {'; '.join(changes)}"


def moves_contrast(seat: str, lost: list[str], gained: list[str]) -> str:
    parts = [f"may no longer {_some(lost)}"] if lost else []
    parts += [f"may now also {_some(gained)}"] if gained else []
    return f"{titled(seat)} {', and '.join(parts)}"


def asked_instead(seat: str, moves: list[str]) -> str:
    return f"{titled(seat)} now chooses among {_some(moves)}"


def totals(battle: Battle) -> str:
    return "-".join(map(str, battle.totals.values()))


def outcome(battle: Battle) -> str:
    """Such as `Evil, 21-24`."""
    return f"{titled(battle.winner) if battle.winner else 'no winner'}, {totals(battle)}"


def in_turn(turn: int, text: str) -> str:
    """Set-up, and a game without turns, are turn 0."""
    return f"turn {turn}: {text}" if turn else text


def _some(moves: list[str]) -> str:
    more = f" or {len(moves) - MOST_MOVES} more" if len(moves) > MOST_MOVES else ""
    return ", ".join(f'"{move}"' for move in moves[:MOST_MOVES]) + more


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()[:200]
