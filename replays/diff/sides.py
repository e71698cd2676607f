"""What a user means by the A and the B of `diff`."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

from rulechart.events.errors import InputError
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.game import Game
from rulechart.model.editions.catalog import (
    Named,
    game_named,
    is_a_games_name,
    is_rulebook,
    load_game,
    todays,
)
from rulechart.model.editions.editing import BASES, Edit
from rulechart.model.editions.loading import load, revised
from rulechart.model.editions.typed_edits import game_of, name_in
from rulechart.replays.diff.games import GamesDiff, diff_games
from rulechart.replays.diff.rules import RulesDiff, diff_rules
from rulechart.replays.opening import open_record
from rulechart.replays.record import Record

Side: TypeAlias = str | Path | Chart | Record
"""A log or notation; a rules file, `default` or `printed`; a rulebook or an amendment; or a game's
name, for its defaults."""


def open_sides(
    a: Side, b: Side, game: "Named | None", edits: Sequence[Edit], *, rules_only: bool
) -> tuple[Record, Record] | tuple[Chart, Chart]:
    """Two games, or else two rule sets. The edits are to B."""
    own = None if game is None else load_game(game)
    one, other = (_opened(side, own) for side in (a, b))
    if isinstance(one, Record) and isinstance(other, Record) and not rules_only and not edits:
        return one, other
    first, second = _chart(one, other, own), _chart(other, one, own)
    return first, revised(second, None, edits)


def _opened(side: Side, own: Game | None) -> Side:
    """A game that was played, or that is named whole. Anything else is rules for some game."""
    if not isinstance(side, str | Path) or str(side) in BASES:
        return side.current() if isinstance(side, Record) else side
    if is_a_games_name(side):
        return load(str(side))
    if is_rulebook(side):
        from rulechart.model.editions.rulebooks import game_amended_by, text_at

        return side if game_amended_by(text_at(Path(side))) else load(side)
    suffix = Path(side).suffix.lower()
    if suffix in (".csv", ".tsv", ".xlsx", ".ods"):
        raise InputError(f"to compare a card sheet, use default default --set cards={side}", side)
    is_played = suffix != ".toml" and (bool(suffix) or os.path.isfile(side))  # noqa: PTH113
    return open_record(side, own) if is_played else side


def _chart(side: Side, other: Side, own: Game | None) -> Chart:
    """A side that names no rulebook goes by today's, where there is one."""
    if isinstance(side, Chart | Record):
        return side if isinstance(side, Chart) else side.chart
    if own is None and isinstance(other, Chart):
        return revised(other, side)
    if own is None and isinstance(other, Record) and (own := todays(other.chart.game)) is None:
        return revised(other.chart, side)
    named = own or _game_in(side) or _game_in(other)
    if named is None:
        raise InputError("these rules name no game: say which, with --game GAME")
    if is_rulebook(side):
        return load(named, amend=side)
    return load(own or todays(named) or named, side)


def _game_in(side: Side) -> Game | None:
    if not isinstance(side, str | Path) or str(side) in BASES:
        return None
    return game_named(name_in(side)) if is_rulebook(side) else game_of(side)


def compare(a: Record | Chart, b: Record | Chart) -> GamesDiff | RulesDiff:
    if isinstance(a, Record) and isinstance(b, Record):
        return diff_games(a, b)
    return diff_rules(*(side.chart if isinstance(side, Record) else side for side in (a, b)))
