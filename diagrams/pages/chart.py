"""A page with a picture of the rules, and beside it each rule or state with its ways onward."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from rulechart.diagrams.pages.viewer_data import title_of
from rulechart.diagrams.pages.viewer_html import render
from rulechart.diagrams.pages.viewer_pool import state_names
from rulechart.diagrams.rule_diagrams.edition import Edition, edition_of
from rulechart.diagrams.rule_diagrams.folding import lineage
from rulechart.diagrams.rule_diagrams.rule_boxes import ending
from rulechart.diagrams.rule_diagrams.ways import END, ways_of
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.clauses import OPEN, Clause

_KINDS = {"choice": "decision", "": "automatic"}


class Way(Struct):
    words: str
    to: str
    title: str
    id: str = ""
    clauses: Sequence[Clause] = ()


class Panel(Struct):
    """`within` names the boxes and frames that lead to it, and `where` has their titles."""

    path: str
    within: list[str]
    where: list[str]
    title: str
    kind: str
    ways: list[Way]
    rows: Sequence[str] = ()


def chart_page(chart: Chart, svg: str, opened: str = "") -> str:
    """`opened` is the same picture with nothing folded."""
    edition = edition_of(chart)
    return render(
        "chart.html",
        styles=("chart.css",),
        scripts=("dom.js", "lights.js", "lens.js", "chart.js"),
        svgs=[*dict.fromkeys([svg, opened or svg])],
        title=f"{title_of(chart)}: the rules",
        about=chart.game.about,
        panels=list(_states(chart) if edition is None else _rules(edition)),
        words=chart.rules.words,
    )


def _states(chart: Chart) -> Iterator[Panel]:
    for path, node in chart.nodes.items():
        if node.kind != "nested":
            ways = [
                Way(each.says, each.leaf, chart.nodes[each.leaf].state.says, each.id, each.cites)
                for each in node.edges
            ]
            *where, title = state_names(chart.nodes, path)
            yield Panel(
                path, [*lineage(path)], where, title, _KINDS.get(node.kind, node.kind), ways
            )


def _rules(edition: Edition) -> Iterator[Panel]:
    ways = edition.chart.derived(ways_of)
    for id in dict.fromkeys(id for id in (*ways.in_reading_order(), *ways.entries)):
        entry, spot = ways.entries[id], ways.spots.get(id)
        rows = [entry.text, *entry.moves.values()]
        rows += [
            edition.plan.rulings[key].question
            if edition.rules[key] == OPEN
            else edition.answer(key)
            for key in entry.rulings
        ]
        onward = [
            Way(
                "There and back" if link.returns else link.words or "Then",
                link.head,
                ending(link.head) if link.head.startswith(END) else link.head,
            )
            for link in ways.links
            if link.tail == id
        ]
        within = [*ways.around(id), *([spot.group] if spot else [])]
        kind = _KINDS.get(entry.asks, entry.asks) if entry.role == "step" else ""
        yield Panel(id, within, edition.titles(id), id, kind, onward, rows)
