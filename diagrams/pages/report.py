"""A report as one page: a list of entries, each of which opens its games in the viewer."""

from collections.abc import Sequence

from msgspec import Struct

from rulechart.diagrams.pages.viewer_data import PageData
from rulechart.diagrams.pages.viewer_html import PLAYER_SCRIPTS, PLAYER_STYLES, render
from rulechart.replays.record import Record


class Entry(Struct, frozen=True):
    """A finding or an example, with no game, one game, or two to stand side by side.

    It opens at the event `seq`. Without one, a game opens at its end, and two games at their first
    difference.
    Where it `is_an_edit`, they are the game before and after.
    """

    heading: str
    lines: Sequence[str]
    records: Sequence[Record] = ()
    seq: int | None = None
    is_an_edit: bool = False


def report_page(title: str, summary: str, entries: Sequence[Entry]) -> str:
    page = PageData()
    showings = [
        {**page.showing(entry.records, is_an_edit=entry.is_an_edit), "seq": entry.seq}
        if entry.records
        else None
        for entry in entries
    ]
    return render(
        "report.html",
        styles=(*PLAYER_STYLES, "report.css"),
        scripts=(*PLAYER_SCRIPTS, "report.js"),
        svgs=page.svgs,
        data={"pool": page.pool.things, "showings": showings},
        title=title,
        summary=summary,
        entries=entries,
    )
