"""Opening a game that was written down."""

import os
import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import msgspec

from rulechart.events import limits
from rulechart.events.errors import InputError, Problem
from rulechart.events.files import read_bytes
from rulechart.events.header import Header
from rulechart.events.log import decode_header, decode_log, looks_like_a_log
from rulechart.model.chart.chart import Chart, chart_of
from rulechart.model.chart.game import Game
from rulechart.model.editions.catalog import game_logged, is_rulebook, load_game
from rulechart.model.editions.editing import base_rules, rules_of
from rulechart.model.released import needs_migrating
from rulechart.model.released.events import former_events
from rulechart.model.released.positions import position_of
from rulechart.replays.record import GameSpec, Record


def open_record(path: str | Path, game: GameSpec = None, *, keep_going: bool = False) -> Record:
    """The game in a file. `game` is needed only for a user's own game that is not installed."""
    data = read_game(path, game)
    if is_log(data, str(path)):
        return read_log(data, str(path), game)
    from rulechart.replays.notation.reading import read_notation

    return read_notation(data, str(path), game, keep_going=keep_going)


def games_at(path: str | Path, game: GameSpec = None) -> list[str]:
    """A name for each game in a file: its own, or `notes.txt#1` and so on."""
    with suppress(InputError):
        if not str(path).lower().endswith(".jsonl") and os.path.isfile(path):  # noqa: PTH113
            count = len(_games(read_bytes(Path(path), limits.LOG_BYTES), str(path), game))
            return [f"{path}#{n + 1}" for n in range(count)] if count > 1 else [str(path)]
    return [str(path)]


def read_game(path: str | Path, game: GameSpec = None) -> bytes:
    """The text of one game. `notes.txt#2` is the second in that file."""
    file, _, number = str(path).rpartition("#")
    if not re.fullmatch("[0-9]{1,6}", number) or not file or os.path.lexists(path):
        file, number = str(path), ""
    games = _games(read_bytes(Path(file), limits.LOG_BYTES), file, game)
    if not number and len(games) > 1:
        raise InputError(f"it holds {len(games)} games; name one, such as {file}#1", file)
    if not 1 <= int(number or 1) <= len(games):
        raise InputError(f"it has no game {number}, only {len(games)}", file)
    return games[int(number or 1) - 1]


def _games(data: bytes, file: str, game: GameSpec) -> list[bytes]:
    if is_log(data, file) or data.replace(b"\0", b"").lower().count(b"game") < 2:
        return [data]
    from rulechart.replays.notation.games import games_in

    return games_in(data, file, game)


def chart_in(path: str | Path, own: Game | None) -> tuple[Chart, bool]:
    """A chart of the game that a file is of, and whether its rulebook came out of the file.

    No event is read. A game in Python is the same in every file, so it has its default rules.
    """
    data, file = read_game(path, own), str(path)
    if is_log(data, file):
        if (header := decode_header(data, file)).rulebook is not None or own is not None:
            return chart_for(header, file, own), True
        game = game_logged(header)
    else:
        from rulechart.replays.notation.heading import Heading, game_of_notes
        from rulechart.replays.notation.lines import read_lines

        if (game := game_of_notes(lines := read_lines(data, file), file, own)).rulebook is not None:
            return Heading(lines, file, game).chart, False
    return chart_of(game, base_rules(game)), False


def is_log(data: bytes, file: str) -> bool:
    """Anything else is taken for notation."""
    return looks_like_a_log(data) or file.lower().endswith(".jsonl")


def read_log(data: bytes, file: str, game: GameSpec = None) -> Record:
    header = decode_header(data, file)
    chart = chart_for(header, file, game)
    is_old = needs_migrating(header, chart.game)
    types = former_events(chart.game) if is_old else chart.game.events
    return Record(chart, decode_log(data, header, types, file)).current()


def chart_for(header: Header, file: str, game: GameSpec = None) -> Chart:
    """The chart that a header's rules give, once the header is checked."""
    own = None if game is None else load_game(game)
    try:
        if header.view is not None:
            raise InputError(f"this is only {header.view}'s view, and cannot be replayed")
        rules_only = Header(header.format, header.game, "", (), header.rules, header.cards)
        chart = _chart(game_logged(header, own), msgspec.json.encode(rules_only))
        seats = chart.seats(header.seat_names)
        if header.start is not None:
            chart.table(seats, position_of(chart, seats, header.start))
    except InputError as error:
        raise InputError.of(_placed(each, header, file) for each in error.problems) from None
    return chart


def _placed(problem: Problem, header: Header, file: str) -> Problem:
    # In a log of format 1, it is the header's cards or settings that a shipped rulebook refuses.
    if not problem.file or (file and header.rulebook is None and is_rulebook(problem.file)):
        return Problem(problem.message, file, 1)
    if header.rulebook is None or not file:
        return problem
    return Problem(f"in the rulebook that this log carries, {problem}", file, 1)


@lru_cache(maxsize=64)
def _chart(game: Game, header: bytes) -> Chart:
    """Checking the cards costs more than replaying a game, and a corpus repeats them."""
    return chart_of(game, rules_of(game, msgspec.json.decode(header, type=Header), ""))
