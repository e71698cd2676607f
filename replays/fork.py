"""Carrying a logged game on: in its own log, or in a new one from some earlier moment."""

from contextlib import suppress
from pathlib import Path

from rulechart.events.errors import InputError, Problem
from rulechart.events.header import Position
from rulechart.events.log import Log
from rulechart.events.problems import caution
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.prompt import IllegalMove
from rulechart.model.runners.engines import start_run
from rulechart.model.runners.run import Run
from rulechart.replays.diff.rules import is_same_chart, is_same_rulebook
from rulechart.replays.follow import answer_in, follow
from rulechart.replays.gist import parting
from rulechart.replays.record import Record
from rulechart.replays.replay import replay_record
from rulechart.replays.starting import header_under


def run_at(record: Record, seq: int, engine: str = "fast") -> Run:
    """The game after an event, played on to the next prompt. The log must be sound that far."""
    log = record.as_stored().log
    if not 0 <= seq <= len(log.events):
        raise InputError(f"there is no event {seq}: the last is {len(log.events)}", log.file)
    replay = replay_record(record.until(seq), engine)
    if (found := replay.disagreement) is not None:
        raise InputError(found.message, found.file, found.line)
    return replay.run


def fork(
    record: Record, seq: int, chart: Chart, engine: str = "fast"
) -> tuple[Run, Position | None]:
    """The game after an event, under these rules, and the position that its new log starts from.

    The history is kept if it leads to the same table. If edited rules would have taken the
    game elsewhere, they apply from this moment on.
    """
    original, start = run_at(record, seq, engine), record.log.header.start
    if is_same_chart(chart, record.chart):
        return original, start
    start = header_under(chart, record.chart, record.log.header).start
    again = _played_again(original, chart, start, engine)
    if not is_same_rulebook(chart.game, record.chart.game):
        return _under_another_rulebook(original, again, record.log), start
    if again is not None and again.key() == original.key():
        return again, start
    table = original.table.copy()
    table.picks = {key: pick for key, pick in table.picks.items() if key in chart.rules.open}
    position = Position(original.state, table.saved())
    try:
        return start_run(chart, original.seats, position, engine), position
    except InputError as error:
        if again is not None:
            return again, start
        cause = f"the game up to event {seq} does not fit the edited rules: {error}"
        raise InputError(cause, record.log.file) from None


def _under_another_rulebook(original: Run, again: Run | None, log: Log) -> Run:
    """A place in one rulebook means nothing in another, so the new one applies from the start."""
    if again is None:
        cause = "an edited rulebook applies from the start of the game, and the moves up to here"
        raise InputError(f"{cause} do not fit it; fork at an earlier event", log.file)
    at, _ = parting(original.chart.game, original.events, again.chart.game, again.events)
    if at < len(original.events):
        seq = log.own_seq(at + 1)
        doubt = f"the edited rulebook applies from the start, and changes event {seq}"
        caution(Problem(doubt, log.file))
    return again


def _played_again(original: Run, chart: Chart, start: Position | None, engine: str) -> Run | None:
    with suppress(InputError, IllegalMove):
        run = start_run(chart, original.seats, start, engine)
        for event in original.events:
            if (answer := answer_in(event)) is not None:
                run.answer(answer[1], inferred=getattr(event, "inferred", False))
        return run
    return None


def rewound(run: Run, start: Position | None, seq: int) -> Run:
    """The same game as it stood after an earlier event."""
    earlier = type(run)(run.chart, run.seats, start)
    follow(earlier, run.events[:seq])
    return earlier


def unused_name(wanted: Path) -> Path:
    """The path itself if it is free, or else the same with the first number that is."""
    path, number = wanted, 1
    while path.exists():
        number += 1
        path = wanted.with_name(f"{wanted.stem}-{number}{wanted.suffix}")
    return path
