"""A page that opens offline, with a game to step through."""

from collections.abc import Sequence

from rulechart.diagrams.pages.viewer_data import PageData, title_of
from rulechart.diagrams.pages.viewer_html import PLAYER_SCRIPTS, PLAYER_STYLES, render
from rulechart.replays.record import Record


def game_page(records: Sequence[Record], *, seat: str | None = None) -> str:
    """A page that steps through one game, or through two side by side.

    With a `seat`, the page holds only what that seat knew. Without one it holds everything, and
    the reader can pick a seat.
    """
    page = PageData()
    showing = page.showing(records, seat)
    return render(
        "game.html",
        styles=PLAYER_STYLES,
        scripts=(*PLAYER_SCRIPTS, "game.js"),
        svgs=page.svgs,
        data={"pool": page.pool.things, "showing": showing},
        title=" and ".join(dict.fromkeys(title_of(record.chart) for record in records)),
    )
