"""A position of Winx, as the release's notes state it: by other names, and with less said."""

from typing import Any

from rulechart.model.chart.cards import loose
from rulechart.model.chart.chart import Chart
from rulechart.model.dialect.spelling import Misread
from rulechart.model.language.play.copies import name_of

_KEYS = {"ring": "sun ring", "ringsmoved": "sun ring", "tower": "cloud tower"}
_DEALING = "setup.setup_hands.begin"


def key_for(chart: Chart, typed: str) -> str:
    """Today's name for the zone or variable of a line."""
    if not _is_winx(chart):
        return typed
    rows = {loose(f"{seat}winx"): f"{seat} row" for seat in chart.seats_on_offer}
    return (_KEYS | rows).get(loose(typed), typed)


def fill_edges(chart: Chart, table: Any) -> None:
    """Each Power card that was laid on a Winx fills the edge that it matches."""
    rows = [table.piles[f"{seat}.row"] for seat in table.seats] if _is_winx(chart) else []
    for winx in (card for row in rows for card in row):
        card = table.kit.rows[winx]
        if card.type not in ("winx", "starter"):
            raise Misread(f"{card.name} is not a Winx card")
        empty = [*card.edges]
        for power in table.loads.get(winx, ()):
            edge = table.kit.rows[power].gives or name_of(power)
            if edge not in empty:
                raise Misread(f"{card.name} has no empty edge for {name_of(power)}")
            empty.remove(edge)
            table.marks[power] = {"edge": edge}


def opening(chart: Chart, table: Any) -> str:
    """The state to start in, or empty for any other game.

    A Starter that no line places is on the table if her row is empty, or else discarded.
    """
    if not _is_winx(chart):
        return ""
    for seat in table.seats:
        for card in [c for c in table.piles[f"{seat}.deck"] if table.kit.rows[c].type == "starter"]:
            zone = "discard" if table.piles[f"{seat}.row"] else "row"
            table.shift([card], f"{seat}.deck", f"{seat}.{zone}", seat)
    return _DEALING


def _is_winx(chart: Chart) -> bool:
    return chart.game.name == "winx" and _DEALING in chart.nodes
