"""From a game in notation to a record of it."""

from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from rulechart.events.errors import Problem, quoted
from rulechart.events.header import Header
from rulechart.events.log import Log
from rulechart.model.chart.chart import Chart
from rulechart.model.dialect.dialect import dialect_of
from rulechart.replays.disagreement import Disagreement
from rulechart.replays.notation.expect import is_expected, unmet
from rulechart.replays.notation.heading import Heading
from rulechart.replays.notation.inference import referee
from rulechart.replays.notation.lines import NotationError, read_lines
from rulechart.replays.notation.notes import Notes, read_notes
from rulechart.replays.notation.referee import Referee
from rulechart.replays.notation.refusing import Refused
from rulechart.replays.notation.remarks import Comment, by_event, comments_of
from rulechart.replays.notation.slips import MOST, mended
from rulechart.replays.record import GameSpec, Record
from rulechart.replays.turns import battles_in, end_of


class Writeup(Struct, frozen=True):
    """A text that could be read, and has yet to be refereed."""

    chart: Chart
    header: Header
    notes: Notes
    file: str
    comments: Sequence[Comment] = ()


def read_notation(
    data: bytes, file: str, game: GameSpec = None, *, keep_going: bool = False
) -> Record:
    """The game up to its first illegal line, which is then among the record's `faults`.

    With `keep_going`, each illegal line is mended as little as will do, and play goes on.
    """
    return refereed(read_writeup(data, file, game), keep_going=keep_going)


def read_writeup(
    data: bytes, file: str, game: GameSpec = None, amend: Callable[[Chart], Chart] | None = None
) -> Writeup:
    """With `amend`, names are looked up in the edited rules, and not in the file's own."""
    heading = Heading(lines := read_lines(data, file), file, game)
    chart = amend(heading.chart) if amend else heading.chart
    header = heading.header(chart)
    notes = read_notes(heading.body, dialect_of(chart), header.seats, heading.faults)
    heading.faults.refuse()
    notes.slips[:0] = heading.slips
    return Writeup(chart, header, notes, file, comments_of(lines, heading.body, chart))


def as_read(writeup: Writeup, record: Record) -> Writeup:
    """With the closing line held to what it meant in this record: the game, or only a battle."""
    notes, closing = writeup.notes, writeup.notes.closing
    if closing is None or closing.is_plain or record.faults:
        return writeup
    if end_of(record.log.events) is None:
        return replace(writeup, notes=notes.left_open())
    return replace(writeup, notes=replace(notes, closing=replace(closing, is_plain=True)))


def amended(writeup: Writeup, amend: Callable[[Chart], Chart]) -> Writeup:
    """The same notes, less whatever an earlier reading inferred, under other rules."""
    chart = amend(writeup.chart)
    header = chart.rewritten(writeup.header)
    return replace(writeup, chart=chart, header=header, notes=writeup.notes.without_guesses())


def refereed(writeup: Writeup, *, keep_going: bool = False) -> Record:
    file, faults = writeup.file, list[Disagreement]()
    notes, reader, refused = _read(writeup, writeup.notes)
    while refused is not None and not is_expected(refused, notes):
        repair = mended(notes, refused, reader) if keep_going and len(faults) < MOST else None
        message = f"{refused}; {repair[1]}" if repair else str(refused)
        place = (file, refused.line, len(reader.events) + 1)
        why = (refused.clause, refused.legal, refused.lacks)
        faults.append(Disagreement("illegal", message, *place, *why))
        if repair is None:
            break
        notes, reader, refused = _read(writeup, repair[0])
    warnings = tuple(_warnings(notes, reader, refused, file))
    comments = by_event(writeup.comments, reader.given, len(reader.events))
    header = replace(writeup.header, comments=comments)
    log = Log(header, reader.events, file, _lines(reader), warnings)
    faults += unmet(Record(writeup.chart, log), notes, reader.given, refused)
    return Record(writeup.chart, log, tuple(sorted(faults, key=lambda fault: fault.line)))


def _read(writeup: Writeup, notes: Notes) -> tuple[Notes, Referee, Refused | None]:
    """`good wins` is about the latest battle, unless the game could well have ended."""
    reader, refused = referee(writeup.chart, writeup.header, notes)
    if refused is not None and refused.is_ambiguous:
        raise NotationError(f"ambiguous: {refused.reason}", writeup.file, refused.line)
    closing, battles = notes.closing, battles_in(reader.events)
    runs_on = reader.is_lucky and not notes.last_turn and reader.run.table.turn > reader.last_turn
    is_doubted = battles and (runs_on if refused is None else refused.step is None)
    if is_doubted and closing and closing.could_mean(battles[-1]):
        other, fault = referee(writeup.chart, writeup.header, left_open := notes.left_open())
        if other.run.result is None:
            return replace(left_open, could_end=None if refused else closing), other, fault
    return notes, reader, refused


def _warnings(
    notes: Notes, reader: Referee, refused: Refused | None, file: str
) -> Iterator[Problem]:
    for line, typed, name in notes.slips:
        yield Problem(f"{quoted(typed)} is taken for {name}", file, line)
    for key, option in reader.assumed:
        yield Problem(f"{key} is open and no line picks an option, so {option} is assumed", file)
    if reader.skipped is not None and refused is None:
        cause = "this line is legal, but is not played, since another seat's move is not noted"
        yield Problem(cause, file, reader.skipped.line)
    if refused is not None and is_expected(refused, notes):
        yield Problem(f"as expected, {refused}", file, refused.line)
    closing, battles = notes.could_end or notes.closing, battles_in(reader.events)
    is_either = closing and battles and closing.could_mean(battles[-1]) and not refused
    if closing and is_either and (notes.could_end or reader.is_lucky):
        taken, other = ("battle", "game") if notes.could_end else ("game", "battle")
        cause = (
            f"{quoted(closing.text)} is taken for the {taken}, but could be the {other}; "
            'to be plain, end it with "the game" or "the battle"'
        )
        yield Problem(cause, file, closing.line)


def _lines(reader: Referee) -> list[int]:
    """For each event, the line of the latest step."""
    lines, line = [], 1
    starts = {at: step.line for step, at in reader.given}
    for at in range(len(reader.events)):
        lines.append(line := starts.get(at, line))
    return lines
