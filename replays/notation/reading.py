"""From a game in notation to a record of it."""

from collections.abc import Callable

from msgspec import Struct

from rulechart.events.errors import Problem
from rulechart.events.header import Header
from rulechart.events.log import Log
from rulechart.model.chart.chart import Chart
from rulechart.model.dialect.dialect import dialect_of
from rulechart.replays.disagreement import Disagreement
from rulechart.replays.notation.expect import is_expected, unmet
from rulechart.replays.notation.heading import Heading
from rulechart.replays.notation.inference import referee
from rulechart.replays.notation.lines import read_lines
from rulechart.replays.notation.notes import Notes, read_notes
from rulechart.replays.notation.referee import Referee
from rulechart.replays.record import GameSpec, Record


class Writeup(Struct, frozen=True):
    """A text that could be read, and has yet to be refereed."""

    chart: Chart
    header: Header
    notes: Notes
    file: str


def read_notation(data: bytes, file: str, game: GameSpec = None) -> Record:
    """The game up to its first illegal line, which is then among the record's `faults`."""
    return refereed(read_writeup(data, file, game))


def read_writeup(
    data: bytes, file: str, game: GameSpec = None, amend: Callable[[Chart], Chart] | None = None
) -> Writeup:
    """With `amend`, names are looked up in the edited rules, and not in the file's own."""
    heading = Heading(read_lines(data, file), file, game)
    chart = amend(heading.chart) if amend else heading.chart
    header = heading.header(chart)
    notes = read_notes(heading.body, dialect_of(chart), header.seat_names, heading.faults)
    heading.faults.refuse()
    return Writeup(chart, header, notes, file)


def amended(writeup: Writeup, amend: Callable[[Chart], Chart]) -> Writeup:
    """The same notes, less whatever an earlier reading inferred, under other rules."""
    chart = amend(writeup.chart)
    header = chart.rewritten(writeup.header)
    return Writeup(chart, header, writeup.notes.without_guesses(), writeup.file)


def refereed(writeup: Writeup) -> Record:
    notes, file = writeup.notes, writeup.file
    reader, refused = referee(writeup.chart, writeup.header, notes)
    warnings = [
        Problem(f"{key} is open and no line picks an option, so {option} is assumed", file)
        for key, option in reader.assumed
    ]
    if reader.skipped is not None and refused is None:
        cause = "this line is legal, but is not played, since another seat's move is not noted"
        warnings.append(Problem(cause, file, reader.skipped.line))
    faults = []
    if refused is not None and is_expected(refused, notes):
        warnings.append(Problem(f"as expected, {refused}", file, refused.line))
    elif refused is not None:
        place = (file, refused.line, len(reader.events) + 1)
        why = (refused.clause, refused.legal, refused.lacks)
        faults.append(Disagreement("illegal", str(refused), *place, *why))
    log = Log(writeup.header, reader.events, file, _lines(reader), tuple(warnings))
    faults += unmet(Record(writeup.chart, log), notes, reader.given, refused)
    return Record(writeup.chart, log, tuple(sorted(faults, key=lambda fault: fault.line)))


def _lines(reader: Referee) -> list[int]:
    """For each event, the line of the latest step."""
    lines, line = [], 1
    starts = {at: step.line for step, at in reader.given}
    for at in range(len(reader.events)):
        lines.append(line := starts.get(at, line))
    return lines
