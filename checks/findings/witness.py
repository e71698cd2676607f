"""From a lead to a finding with a log that shows it."""

from pathlib import Path

from msgspec.structs import replace

from rulechart.checks.findings.candidates import Lead
from rulechart.checks.findings.finding import Finding
from rulechart.checks.findings.ordering import settling_orders
from rulechart.checks.findings.settling import ways_out
from rulechart.checks.walks.effort import Effort
from rulechart.checks.walks.walk import Walk, with_values
from rulechart.events import limits
from rulechart.events.errors import InputError
from rulechart.events.files import read_bytes
from rulechart.events.header import Seat
from rulechart.events.log import Log, decode_header
from rulechart.model.chart.chart import Chart
from rulechart.model.runners.run import Run
from rulechart.replays.record import Record
from rulechart.replays.story import WITNESS

PLAYER = "search bot"


def witnessed(chart: Chart, lead: Lead, turn_limit: int) -> Finding:
    """The log has the user's own turn limit, unless the game needs more turns than that."""
    walk = Walk(chart, lead.seats, Effort(0))
    walk.follow(lead.answers[: len(lead.answers) - lead.crashes])
    run, finding = walk.run, lead.finding
    if finding.fails and not finding.declared and finding.kind != "broken_claim":
        options: dict[str, list[str]] = {}
        for key, option in ways_out(run):
            options.setdefault(key, []).append(option)
        told = (f"The ruling {key} settles it: {' or '.join(o)}." for key, o in options.items())
        finding = replace(finding, rulings=tuple(options), details=(*finding.details, *told))
        if orders := settling_orders(walk):
            ways = (f"  {line}{f'. Then: {to}' * bool(to)}" for line, to in orders.items())
            details = (*finding.details, "A statement of order settles it:", *ways)
            finding = replace(finding, orders=tuple(orders), details=details)
    if run.table.turn < turn_limit:
        chart = with_values(chart, turn_limit=turn_limit)
    lines = [f"{WITNESS} to a {finding.heading}", *(f"  {each}" for each in finding.explanation())]
    return replace(finding, witness=search_record(chart, run, "\n".join(lines)))


def search_record(chart: Chart, run: Run, note: str = "") -> Record:
    header = chart.header([Seat(seat, PLAYER) for seat in run.seats], note=note)
    return Record(chart, Log(header, run.events))


def is_witness(path: Path) -> bool:
    """True for a log that the search wrote, and in which nobody else has taken a seat."""
    try:
        if not path.is_file():
            return False
        header = decode_header(read_bytes(path, limits.LOG_BYTES), str(path))
    except (InputError, OSError):
        return False
    is_untouched = header.forked_from is None and all(s.player == PLAYER for s in header.seats)
    return is_untouched and header.note.startswith(WITNESS)
