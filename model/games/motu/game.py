"""Masters of the Universe, put together."""

from rulechart.model.chart.game import Game
from rulechart.model.games.motu.cards import SEATS, SHEET
from rulechart.model.games.motu.chart import CHART
from rulechart.model.games.motu.claims import CLAIMS
from rulechart.model.games.motu.clauses import OMISSIONS, READINGS
from rulechart.model.games.motu.events import EVENTS
from rulechart.model.games.motu.greedy import choose
from rulechart.model.games.motu.kit import Kit
from rulechart.model.games.motu.moves import all_moves
from rulechart.model.games.motu.rulings import RULINGS, SETTINGS
from rulechart.model.games.motu.secrets import lay_table


def _notation(chart: object) -> object:
    """Imported late, since most commands never read notation."""
    from rulechart.model.games.motu.notation import Notation

    return Notation(chart)  # type: ignore[arg-type]


GAME = Game(
    name="motu",
    title="Masters of the Universe",
    about=(
        "A duel of secret plays between He-Man's and Skeletor's decks, from Warpspawn Games. "
        "This model is unofficial. Card names and numbers are the game's; the wording is ours."
    ),
    chart=CHART,
    table=lay_table,
    events=EVENTS,
    seats=SEATS,
    rulings=RULINGS,
    settings=SETTINGS,
    turn_limit=200,
    claims=CLAIMS,
    sheet=SHEET,
    kit=Kit,
    all_moves=all_moves,
    greedy=choose,
    notation=_notation,
    readings=READINGS,
    omissions=OMISSIONS,
)
