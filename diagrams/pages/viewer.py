"""Pages that open offline: a game to step through, and a chart to explore."""

from collections.abc import Sequence

from rulechart.diagrams.pages.viewer_data import PageData, title_of
from rulechart.diagrams.pages.viewer_html import PLAYER_SCRIPTS, PLAYER_STYLES, render
from rulechart.diagrams.pages.viewer_pool import state_names
from rulechart.diagrams.rule_diagrams.sketch import sketch_of
from rulechart.model.chart.chart import Chart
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


def chart_page(chart: Chart, svg: str) -> str:
    """A page with a picture of a chart, and beside it each state's transitions and clauses."""
    sketch = sketch_of(chart)
    nodes = chart.nodes if sketch is None else sketch.nodes
    return render(
        "chart.html",
        styles=("chart.css",),
        scripts=("dom.js", "lights.js", "chart.js"),
        svgs=[svg],
        title=f"{title_of(chart)}: the rules",
        about=chart.game.about,
        nodes=[node for node in nodes.values() if node.kind != "nested"],
        names={path: state_names(nodes, path) for path in nodes},
        sketch=sketch,
        words=chart.rules.words,
    )
