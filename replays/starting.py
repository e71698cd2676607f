"""The position that a log starts from, in another version of its rulebook."""

from msgspec.structs import replace

from rulechart.events.errors import InputError
from rulechart.events.header import Header, Position
from rulechart.model.chart.chart import Chart
from rulechart.model.runners.engines import start_run
from rulechart.model.runners.run import Run
from rulechart.replays.diff.rules import is_same_rulebook
from rulechart.replays.record import Record


def header_under(chart: Chart, own: Chart, header: Header) -> Header:
    """The header of a game by `own`, for the same game under `chart`."""
    start = header.start
    if start is not None and not is_same_rulebook(own.game, chart.game):
        fresh, table = chart.table(header.seat_names).saved(), start.table
        # A zone that is gone stays, and so is refused, only if there are cards in it.
        piles = fresh["piles"] | {
            k: v for k, v in table["piles"].items() if v or k in fresh["piles"]
        }
        values = {key: table["values"].get(key, each) for key, each in fresh["values"].items()}
        start = Position(_state(start, own, chart), table | {"piles": piles, "values": values})
    return replace(chart.rewritten(header), start=start)


def start_under(chart: Chart, record: Record) -> Run:
    header = record.log.header
    start = header.start and header_under(chart, record.chart, header).start
    return start_run(chart, header.seat_names, start)


def _state(start: Position, own: Chart, chart: Chart) -> str:
    old, new = own.game.plan, chart.game.plan
    if [(s.path, s.point) for s in old.states] == [(s.path, s.point) for s in new.states]:
        return start.state
    # Only a position in the middle of a rule is sealed.
    if "seal" not in start.table:
        for id, phase in old.phases.items():
            if phase.state == start.state and id in new.phases:
                return str(new.phases[id].state)
        if start.state in chart.nodes:
            return start.state
    raise InputError(
        f"this game starts at {start.state}, which has no sure place among the edited "
        "rulebook's steps"
    )
