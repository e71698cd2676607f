"""What a user means by the A and the B of `diff`."""

import os
from pathlib import Path
from typing import TypeAlias

from rulechart.events.errors import InputError
from rulechart.model.chart.chart import Chart, chart_of
from rulechart.model.editions.catalog import Named, game_named, known_games, load_game
from rulechart.model.editions.editing import BASES, edited
from rulechart.model.editions.loading import Changes, edits_of, load
from rulechart.model.editions.typed_edits import game_of
from rulechart.replays.diff.games import GamesDiff, diff_games
from rulechart.replays.diff.rules import RulesDiff, diff_rules
from rulechart.replays.opening import open_record
from rulechart.replays.record import Record

Side: TypeAlias = str | Path | Chart | Record
"""A log or notation; a rules file, `default` or `printed`; or a game's name, for its defaults."""


def open_sides(
    a: Side, b: Side, game: "Named | None", set: Changes, *, rules_only: bool
) -> tuple[Record, Record] | tuple[Chart, Chart]:
    """Two games, or else two rule sets. `set` edits B."""
    own = None if game is None else load_game(game)
    one, other = (open_record(s, own) if _is_a_game_played(s) else s for s in (a, b))  # type: ignore[arg-type]
    if isinstance(one, Record) and isinstance(other, Record) and not rules_only and not set:
        return one, other
    named = own or _game_in(one) or _game_in(other)
    if named is None:
        raise InputError("these rules name no game: say which, with --game GAME")
    first, second = (_chart(side, named) for side in (one, other))
    return first, chart_of(second.game, edited(second.game, second.rules, edits_of(set)))


def _is_a_game_played(side: Side) -> bool:
    if not isinstance(side, str | Path) or str(side) in (*BASES, *known_games()):
        return False
    suffix = Path(side).suffix.lower()
    if suffix in (".csv", ".tsv", ".xlsx", ".ods"):
        raise InputError(f"to compare a card sheet, use default default --set cards={side}", side)
    return suffix != ".toml" and (bool(suffix) or os.path.isfile(side))  # noqa: PTH113


def _game_in(side: Side) -> "Named | None":
    if isinstance(side, Chart | Record):
        return (side if isinstance(side, Chart) else side.chart).game
    if str(side) in BASES:
        return None
    if str(side) in known_games():
        return str(side)
    name = game_of(side)
    return name and game_named(name.strip().lower())


def _chart(side: Side, game: Named) -> Chart:
    if isinstance(side, Chart | Record):
        return side if isinstance(side, Chart) else side.chart
    return load(str(side)) if str(side) in known_games() else load(game, side)


def compare(a: Record | Chart, b: Record | Chart) -> GamesDiff | RulesDiff:
    if isinstance(a, Record) and isinstance(b, Record):
        return diff_games(a, b)
    return diff_rules(*(side.chart if isinstance(side, Record) else side for side in (a, b)))
