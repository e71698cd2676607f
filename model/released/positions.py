"""A starting position of the release, as a position of the rulebook.

The old table says where the cards lie. Its state is a place in the middle of a rule, which the
rulebook reaches only by playing. So it is walked there with stand-in cards, and then given the
real ones. Where it can stop only a little sooner, the table is wound back to match.
"""

from msgspec import ValidationError

from rulechart.events.errors import InputError, quoted
from rulechart.events.header import Position
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.prompt import IllegalMove
from rulechart.model.runners.crash import RuleCrash

_OWN_FIELD = {"motu": "sides", "winx": "players"}


def position_of(
    chart: Chart, seats: tuple[str, ...], start: Position, ruled: dict[str, str] | None = None
) -> Position:
    """Any position but one of the release's is today's already. `ruled` are its log's picks."""
    if chart.game.rulebook is None or _OWN_FIELD.get(chart.game.name) not in start.table:
        return start
    from rulechart.model.released import motu_positions, winx_positions

    placed = motu_positions.position if chart.game.name == "motu" else winx_positions.position
    try:
        return placed(chart, seats, Position(start.state, start.table | {"ruled": ruled or {}}))
    except (LookupError, IllegalMove, RuleCrash):
        cause = f"its table and rules do not fit the state {quoted(start.state)}"
    except (ValueError, ValidationError) as error:
        cause = str(error)
    raise InputError(f"the starting position cannot be used: {cause}")
