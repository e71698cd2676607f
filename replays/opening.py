"""Opening a game that was written down."""

from functools import lru_cache
from pathlib import Path

import msgspec

from rulechart.events import limits
from rulechart.events.errors import InputError, Problem, quoted
from rulechart.events.files import read_bytes
from rulechart.events.header import Header
from rulechart.events.log import decode_header, decode_log, looks_like_a_log
from rulechart.model.chart.chart import Chart, chart_of
from rulechart.model.chart.game import Game
from rulechart.model.editions.catalog import game_named, load_game
from rulechart.model.editions.editing import rules_of
from rulechart.replays.record import GameSpec, Record


def open_record(path: str | Path, game: GameSpec = None) -> Record:
    """The game in a file. `game` is needed only for a user's own game that is not installed."""
    data = read_bytes(Path(path), limits.LOG_BYTES)
    if is_log(data, str(path)):
        return read_log(data, str(path), game)
    from rulechart.replays.notation.reading import read_notation

    return read_notation(data, str(path), game)


def game_in(path: str | Path) -> Game:
    """The shipped or installed game that a file is of. No event of it is read."""
    data, file = read_bytes(Path(path), limits.LOG_BYTES), str(path)
    if is_log(data, file):
        return game_named(decode_header(data, file).game)
    from rulechart.replays.notation.heading import game_of_notes
    from rulechart.replays.notation.lines import read_lines

    return game_of_notes(read_lines(data, file), file, None)


def is_log(data: bytes, file: str) -> bool:
    """Anything else is taken for notation."""
    return looks_like_a_log(data) or file.lower().endswith(".jsonl")


def read_log(data: bytes, file: str, game: GameSpec = None) -> Record:
    header = decode_header(data, file)
    chart = chart_for(header, file, game)
    return Record(chart, decode_log(data, header, chart.game.events, file))


def chart_for(header: Header, file: str, game: GameSpec = None) -> Chart:
    """The chart that a header's rules give, once the header is checked."""
    own = None if game is None else load_game(game)
    try:
        if header.view is not None:
            raise InputError(f"this is only {header.view}'s view, and cannot be replayed")
        if own is not None and own.name != header.game:
            raise InputError(f"this is a game of {quoted(header.game)}, not of {own.name}")
        rules_only = msgspec.structs.replace(
            header, chart="", seats=(), seed=None, start=None, forked_from=None, note=""
        )
        chart = _chart(own or _game_of(header), msgspec.json.encode(rules_only))
        seats = chart.seats(header.seat_names)
        if header.start is not None:
            chart.table(seats, header.start)
    except InputError as error:
        placed = (each if each.file else Problem(each.message, file, 1) for each in error.problems)
        raise InputError.of(placed) from None
    return chart


def _game_of(header: Header) -> Game:
    if header.rulebook is None:
        return game_named(header.game)
    from rulechart.model.language.loading import game_of

    return game_of(header.rulebook)


@lru_cache(maxsize=64)
def _chart(game: Game, header: bytes) -> Chart:
    """Checking the cards costs more than replaying a game, and a corpus repeats them."""
    return chart_of(game, rules_of(game, msgspec.json.decode(header, type=Header), ""))
