"""What differs between two games."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from rulechart.events.errors import InputError
from rulechart.events.event import Decision, Event, titled
from rulechart.model.chart.table import Table
from rulechart.replays.diff.rules import RulesDiff, diff_rules, is_same_rulebook
from rulechart.replays.gist import as_told
from rulechart.replays.gist import parting as parting_of
from rulechart.replays.record import Record, first_turn
from rulechart.replays.turns import battles_in, by_turn, effects_of, end_of, turn_at
from rulechart.replays.wording import contrast, outcome, shown


class Pair(msgspec.Struct, frozen=True):
    """One thing, as each game has it."""

    what: str
    a: str
    b: str


class Parting(msgspec.Struct, frozen=True):
    """The first event that differs. `a` or `b` is None where that game has stopped."""

    seq: int
    turn: int
    message: str
    a: str | None
    b: str | None


class GamesDiff(msgspec.Struct, frozen=True):
    """`tables` are just after the first difference. It is true if the games went differently."""

    game: str
    first_difference: Parting | None
    tables: tuple[Pair, ...]
    turns: tuple[Pair, ...]
    results: Pair
    rules: RulesDiff

    def __bool__(self) -> bool:
        return self.first_difference is not None

    def text(self) -> str:
        parting = self.first_difference
        lines = [f"The rules differ: {edit}" for edit in self.rules.edits]
        if parting is None:
            return "\n".join([*lines, "The games are the same."])
        lines += [f"The games part at event {parting.seq}, in turn {parting.turn}."]
        if parting.a == parting.b:
            lines.append(f"  {parting.message}")
        else:
            lines += [f"  A: {parting.a or 'stops here'}", f"  B: {parting.b or 'stops here'}"]
        if self.tables:
            lines += ["", "On the table after it"]
            for pair in self.tables:
                lines += [f"  {pair.what}", f"    A: {pair.a}", f"    B: {pair.b}"]
        rows = [Pair("", "A", "B"), *self.turns, self.results]
        first, second = (max(len(getattr(row, side)) for row in rows) for side in ("what", "a"))
        lines.append("")
        for row in rows:
            mark = "*" if row.a != row.b and row.what else " "
            lines.append(f"{mark} {row.what:<{first}}   {row.a:<{second}}   {row.b}")
        return "\n".join(lines)

    def report(self) -> dict[str, Any]:
        """What `diff --json` prints."""
        return {"kind": "games", "same": not self, **msgspec.to_builtins(self)}


def diff_games(a: Record, b: Record) -> GamesDiff:
    if a.chart.game.name != b.chart.game.name:
        raise InputError(f"{a.chart.game.name} and {b.chart.game.name} are different games")
    one, other = a.log.events, b.log.events
    at, now = parting_of(a.chart.game, _as_seen(one), b.chart.game, _as_seen(other))
    parting = None
    if not _start_alike(a, b):
        at = now = -1
        parting = Parting(0, first_turn(a), "they start from different tables", None, None)
    elif at < len(one) or now < len(other):
        at, now = as_told(a.chart.game, _as_seen(one), b.chart.game, _as_seen(other), at, now)
        old, new = next(iter(one[at:]), None), next(iter(other[now:]), None)
        turn = turn_at(one, at, first_turn(a)) if old else turn_at(other, now, first_turn(a))
        seq = a.log.own_seq(at + 1)
        parting = Parting(
            seq, turn, contrast(old, new), *(shown(e) if e else None for e in (old, new))
        )
    tables = tuple(_tables(_table_past(a, at), _table_past(b, now))) if parting else ()
    turns = tuple(_turns(a, b, parting.turn)) if parting else ()
    results = Pair("result", _result(a), _result(b))
    rules = diff_rules(a.chart, b.chart)
    return GamesDiff(a.chart.game.name, parting, tables, turns, results, rules)


def _start_alike(a: Record, b: Record) -> bool:
    """Another version of a rulebook may lay other variables, and other empty zones."""
    one, other = a.first_table(), b.first_table()
    if is_same_rulebook(a.chart.game, b.chart.game):
        return one.key() == other.key()
    mine, theirs = ({name: p for name, p in piles_on(table).items() if p} for table in (one, other))
    return mine == theirs


def _as_seen(events: Sequence[Event]) -> list[Event]:
    """That a card was inferred does not make it another game."""
    return [replace(e, inferred=False) if getattr(e, "inferred", False) else e for e in events]


def _table_past(record: Record, at: int) -> Table:
    """The table after an event and, if that is a move, after what the move does."""
    event = record.log.events[at] if 0 <= at < len(record.log.events) else None
    effects = effects_of(event, record.log.events) if isinstance(event, Decision) else []
    return record.table_after(at + 1 + len(effects))


def _tables(a: Table, b: Table) -> Iterator[Pair]:
    piles = [piles_on(a), piles_on(b)]
    for name in {**piles[0], **piles[1]}:
        mine, theirs = (each.get(name, Counter()) for each in piles)
        if mine != theirs:
            yield Pair(name, _only(mine - theirs), _only(theirs - mine))
    gauges = [gauges_on(a), gauges_on(b)]
    for name in {**gauges[0], **gauges[1]}:
        if gauges[0].get(name) != gauges[1].get(name):
            yield Pair(name, *(each.get(name, "none") for each in gauges))


def gauges_on(table: Table) -> dict[str, str]:
    return {_named(each.seat, each.name): each.text or str(each.value) for each in table.gauges()}


def piles_on(table: Table, *, stacks: bool = True) -> dict[str, Counter[str]]:
    piles: dict[str, Counter[str]] = {}
    for zone in table.zones():
        cards = [" + ".join(zone.cards)] if zone.stacked and stacks else zone.cards
        piles.setdefault(_named(zone.seat, zone.name), Counter()).update(cards)
    return piles


def _named(seat: str, name: str) -> str:
    return f"{titled(seat)}'s {name}" if seat else name


def _only(cards: Counter[str]) -> str:
    return f"also {', '.join(cards.elements())}" if cards else "no others"


def _turns(a: Record, b: Record, since: int) -> Iterator[Pair]:
    games = [by_turn(record.log.events, first_turn(record)) for record in (a, b)]
    for turn in sorted({*games[0], *games[1]}):
        battles = [battles_in(game.get(turn, ())) for game in games]
        if turn == since or (turn > since and any(battles)):
            told = ("; ".join(map(outcome, each)) or "no battle" for each in battles)
            sides = (text if turn in game else "-" for text, game in zip(told, games, strict=True))
            yield Pair(f"turn {turn}", *sides)


def _result(record: Record) -> str:
    end, table = end_of(record.log.events), record.table_after(len(record.log.events))
    how = (
        "unfinished" if end is None else f"won by {titled(end.winner)}" if end.winner else "a draw"
    )
    figures = "".join(f", {name} {value}" for name, value in table.summary().items())
    return f"{how} in turn {table.turn}{figures}"
