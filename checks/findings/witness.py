"""From a lead to a finding with a log that shows it."""

from pathlib import Path

from msgspec.structs import replace

from rulechart.checks.findings.candidates import Lead
from rulechart.checks.findings.excerpt import Excerpt, excerpt
from rulechart.checks.findings.finding import Finding
from rulechart.checks.findings.ordering import settling_orders
from rulechart.checks.findings.settling import ways_out
from rulechart.checks.walks.effort import Effort
from rulechart.checks.walks.walk import Seats, Walk, with_values
from rulechart.events import limits
from rulechart.events.errors import InputError
from rulechart.events.files import read_bytes
from rulechart.events.header import Seat
from rulechart.events.log import Log, decode_header
from rulechart.model.chart.chart import Chart
from rulechart.replays.record import Record
from rulechart.replays.story import WITNESS

PLAYER = "search bot"


def witnessed(chart: Chart, lead: Lead, turn_limit: int, *, whole: bool = False) -> Finding:
    """The log has the user's own turn limit, unless the game needs more turns than that.

    Of a long game it has only the end, unless it is to be `whole`.
    """
    walk = Walk(chart, lead.seats, Effort(0))
    answers = lead.answers[: len(lead.answers) - lead.crashes]
    walk.follow(answers[: -max(1, lead.lap)])
    needed = walk.run.seq
    walk.follow(answers[len(walk.answers) :])
    run, finding = walk.run, lead.finding
    is_fault = finding.fails or finding.kind == "risky_setting"
    if is_fault and not finding.declared and finding.kind != "broken_claim":
        options: dict[str, list[str]] = {}
        for key, option in ways_out(run):
            options.setdefault(key, []).append(option)
        told = (f"The ruling {key} settles it: {' or '.join(o)}." for key, o in options.items())
        finding = replace(finding, rulings=tuple(options), details=(*finding.details, *told))
        if orders := settling_orders(walk):
            ways = (f"  {line}{f'. Then: {to}' * bool(to)}" for line, to in orders.items())
            details = (*finding.details, "A statement of order settles it:", *ways)
            finding = replace(finding, orders=tuple(orders), details=details)
    part = Excerpt(run.events) if whole else excerpt(run, needed)
    finding = replace(finding, details=(*finding.details, *part.remarks))
    if run.table.turn < turn_limit:
        chart = with_values(chart, turn_limit=turn_limit)
    lines = [f"{WITNESS} to a {finding.heading}", *(f"  {each}" for each in finding.explanation())]
    return replace(finding, witness=search_record(chart, run.seats, part, "\n".join(lines)))


def search_record(chart: Chart, seats: Seats, part: Excerpt, note: str = "") -> Record:
    header = chart.header([Seat(seat, PLAYER) for seat in seats], start=part.start, note=note)
    return Record(chart, Log(header, part.events))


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
