"""The Winx Club card game, put together."""

from rulechart.model.chart.game import Game
from rulechart.model.games.winx.cards import SHEET, deck_faults
from rulechart.model.games.winx.chart import CHART
from rulechart.model.games.winx.claims import CLAIMS
from rulechart.model.games.winx.clauses import OMISSIONS, READINGS
from rulechart.model.games.winx.events import EVENTS
from rulechart.model.games.winx.greedy import choose
from rulechart.model.games.winx.kit import Kit
from rulechart.model.games.winx.magix import all_moves
from rulechart.model.games.winx.rulings import RULINGS, SETTINGS
from rulechart.model.games.winx.table import lay_table


def _notation(chart: object) -> object:
    """Imported late, since most commands never read notation."""
    from rulechart.model.games.winx.notation import Notation

    return Notation(chart)  # type: ignore[arg-type]


GAME = Game(
    name="winx",
    title="Winx Club",
    about=(
        "A team game in which friends lend each other cards to beat the Trix before sunrise. "
        "This model is unofficial. The wording, the cards and the die are our own."
    ),
    chart=CHART,
    table=lay_table,
    events=EVENTS,
    seats=lambda rules: tuple(rules.decks),
    players=(2, 5),
    sides=("winx", "trix"),
    rulings=RULINGS,
    settings=SETTINGS,
    claims=CLAIMS,
    sheet=SHEET,
    faults=deck_faults,
    kit=Kit,
    all_moves=all_moves,
    greedy=choose,
    notation=_notation,
    readings=READINGS,
    omissions=OMISSIONS,
)
