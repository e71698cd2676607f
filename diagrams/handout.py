"""Something to hand to players: the rulebook in force, or its errata, as a page to print."""

from pathlib import Path

from msgspec.structs import replace

from rulechart.diagrams.drawing import earlier_edition
from rulechart.diagrams.formats.mermaid import mermaid_of
from rulechart.diagrams.formats.picture import Picture
from rulechart.diagrams.formats.render import svg_of
from rulechart.diagrams.pages.viewer_html import render
from rulechart.diagrams.rule_diagrams.chart_picture import chart_picture, check_comparable
from rulechart.diagrams.rulebook.errata import Errata, as_list
from rulechart.diagrams.rulebook.for_players import cards_and_rulings, rules_of_play
from rulechart.events.errors import InputError, Problem
from rulechart.events.files import write_report
from rulechart.events.prose import Block, Columns, Heading, as_markdown, as_text
from rulechart.model.chart.chart import Chart

_GLANCE = Heading("The game at a glance")


class Handout:
    """With `against`, it has only what has changed since those rules."""

    def __init__(self, chart: Chart, against: str | Path | Chart | None = None) -> None:
        self.chart = chart
        self.before = (
            earlier_edition(chart, against) if isinstance(against, str | Path) else against
        )
        self.warnings: list[Problem] = []
        self.closing: list[Block] = []
        if self.before is None:
            self.opening, self.closing = list(rules_of_play(chart)), list(cards_and_rulings(chart))
            self.has_picture = True
        else:
            check_comparable(chart, self.before)
            errata = Errata(chart, self.before)
            self.opening, self.warnings = errata.blocks, errata.warnings
            self.has_picture = errata.changes_rules

    def text(self) -> str:
        blocks: list[Block] = []
        for block in self.opening:
            if isinstance(block, Columns) and block.titles[1:] == ("Before", "Now"):
                blocks += as_list(block)
            else:
                blocks.append(block)
        return as_text([*blocks, *self.closing])

    def markdown(self) -> str:
        return as_markdown([*self.opening, *self.closing])

    def save(self, path: str | Path, *, overwrite: bool = False) -> None:
        """It replaces an earlier page or report, and any other file only with `overwrite`."""
        suffix = Path(path).suffix.lower()
        if suffix not in (".html", ".htm", ".md"):
            raise InputError("the name must end in .html or .md; print the page for a PDF", path)
        page = self._markdown_page() if suffix == ".md" else self._page()
        write_report(Path(path), page.encode(), force=overwrite)

    def _markdown_page(self) -> str:
        parts = ["<!-- Made with rulechart. -->", as_markdown(self.opening)]
        if self.has_picture:
            parts += [as_markdown([_GLANCE]), f"```mermaid\n{mermaid_of(self._picture())}```"]
        return "\n\n".join(filter(None, [*parts, as_markdown(self.closing)])) + "\n"

    def _page(self) -> str:
        title = self.opening[0]
        assert isinstance(title, Heading)
        return render(
            "handout.html",
            styles=("handout.css",),
            scripts=(),
            svgs=[svg_of(self._picture())] if self.has_picture else [],
            title=title.text,
            opening=self.opening,
            closing=self.closing,
        )

    def _picture(self) -> Picture:
        """Without its small print, which is for designers or is in the text."""
        picture = chart_picture(self.chart, against=self.before)
        picture.notes = [note for note in picture.notes if note.role != "small"]
        picture.boxes = [replace(box, tip="", state="", inside=()) for box in picture.boxes]
        picture.arrows = [replace(arrow, tip="", transitions=()) for arrow in picture.arrows]
        picture.frames = [replace(frame, state="") for frame in picture.frames]
        return picture
