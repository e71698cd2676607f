"""A picture in Graphviz's language."""

from collections.abc import Iterable
from html import escape
from itertools import pairwise
from textwrap import wrap

from graphviz import Digraph, nohtml

from rulechart.diagrams.formats import palette
from rulechart.diagrams.formats.palette import LOOKS, MARKS
from rulechart.diagrams.formats.picture import Arrow, Box, Frame, Line, Picture
from rulechart.events.errors import printable

HEADING, PLAIN, SMALL = 13, 11, 10
"""Sizes of type, in points."""

_SIZES = {"heading": HEADING, "plain": PLAIN, "small": SMALL, "move": SMALL, "under": SMALL}
_LETTER, _PROSE_LETTER = 0.53, 0.455
"""The width of a letter as a share of its size: in any running text, and in sentences."""


def dot_of(picture: Picture) -> str:
    text = {"fontname": palette.FONT, "fontcolor": palette.INK}
    graph = Digraph("rulechart", node_attr=text, edge_attr={**text, "arrowsize": "0.75"})
    title = [_row(picture.title, 19, palette.INK, bold=True)]
    title += [_row(row, PLAIN, palette.SOFT) for row in Line(picture.subtitle).wrapped(100)]
    graph.attr(
        label=_table([*title, '<TR><TD HEIGHT="8"></TD></TR>']),
        labelloc="t",
        bgcolor=palette.PAPER,
        pad="0.2",
        nodesep="0.3",
        ranksep="0.16",
        mclimit="4",
        newrank="true",
        **text,
    )
    _fill(graph, picture, "", 0)
    for number, arrow in enumerate(picture.arrows):
        _arrow(graph, arrow, f"a{number}")
    _legend(graph, picture)
    return str(graph.source)


def _fill(graph: Digraph, picture: Picture, frame: str, level: int) -> None:
    for box in picture.boxes:
        if box.frame == frame:
            _box(graph, box)
    for inner in picture.frames:
        if inner.frame == frame:
            cluster = _cluster(inner, level)
            _fill(cluster, picture, inner.id, level + 1)
            graph.subgraph(cluster)


def _cluster(frame: Frame, level: int) -> Digraph:
    cluster = Digraph(f"cluster_{frame.id}")
    stroke = MARKS[frame.mark]
    ink = palette.ink_of(frame.mark, palette.SOFT)
    cluster.attr(
        id=frame.id,
        label=_table(_row(row, HEADING, ink, bold=True) for row in Line(frame.title).wrapped(40)),
        labeljust="l",
        labelloc="t",
        style=f"rounded,filled,{stroke.style}",
        fillcolor=palette.FRAME_FILLS[level % 2],
        color=stroke.colour if frame.mark else palette.FRAME,
        margin="9",
    )
    return cluster


def _box(graph: Digraph, box: Box) -> None:
    look, stroke = LOOKS[box.look], MARKS[box.mark]
    faded = box.mark == "untaken"
    shape = "box" if box.width and look.shape == "hexagon" else look.shape
    style = ["filled", look.style, stroke.style if box.mark else ""]
    attributes = {
        "shape": shape,
        "style": ",".join(filter(None, style)),
        "fillcolor": palette.PAPER if faded else look.fill,
        "color": stroke.colour if box.mark else look.stroke,
        "penwidth": str(stroke.pen if box.mark else look.pen),
        "margin": "0,0.03" if shape == "hexagon" else "0.12,0.05",
        "height": {"start": "0.2", "end": "0.36"}.get(box.look, "0.28"),
        "width": "0.2" if box.look == "start" else f"{box.width / 72:.2f}",
        "tooltip": _tip(box.tip),
    }
    ink = palette.FAINT if faded else look.text
    label = (
        _table((_prose if box.prose else _rows)(box.lines, ink, box.width), box.width)
        if box.lines
        else ""
    )
    graph.node(box.id, label, id=box.id, **{k: v for k, v in attributes.items() if v})


def _arrow(graph: Digraph, arrow: Arrow, name: str) -> None:
    if arrow.way == "level":
        with graph.subgraph(graph_attr={"rank": "same"}) as row:
            row.node(arrow.tail)
            row.node(arrow.head)
        return
    if arrow.way == "unseen":
        graph.edge(
            arrow.tail,
            arrow.head,
            style="invis",
            weight="1000" if arrow.straight else "0",
        )
        return
    stroke, pen = MARKS[arrow.mark], palette.pen_of(arrow.mark, arrow.heat)
    attributes = {"id": name, "color": stroke.colour, "style": stroke.style, "penwidth": str(pen)}
    if pen > 2:
        attributes["arrowsize"] = "0.6"
    if arrow.lines:
        rows = (
            _row(row, _SIZES[line.role], _ink(line, palette.INK), "LEFT", line.mark == "removed")
            for line in arrow.lines
            for row in _hanging(line.wrapped(34), line.role == "plain" and len(arrow.lines) > 1)
        )
        attributes["label"] = _table(rows, padding=3 + round(4 * arrow.heat))
    if arrow.tip:
        attributes["tooltip"] = attributes["labeltooltip"] = _tip(arrow.tip)
    if arrow.way == "down":
        # Graphviz squeezes each frame with a weight of 128, which bends any lighter arrow.
        attributes["weight"] = "1000" if arrow.straight else "20"
    if arrow.returns:
        attributes |= {"dir": "both"}
        attributes["style"] = "dashed" if arrow.mark in ("", "taken") else stroke.style
    if arrow.way == "free":
        attributes["constraint"] = "false"
    if arrow.way == "round":
        attributes |= {"constraint": "false", "class": "round"}
    if arrow.way == "up":
        # Written head first, so that it is the order of the story that decides what is on top.
        graph.edge(arrow.head, arrow.tail, **{"dir": "back", **attributes})
    elif arrow.way == "across":
        with graph.subgraph(graph_attr={"rank": "same"}) as row:
            row.edge(arrow.tail, arrow.head, **attributes)
    else:
        graph.edge(arrow.tail, arrow.head, **attributes)


def _legend(graph: Digraph, picture: Picture) -> None:
    keys = [
        Box(f"key_{look}", look, (Line(says, "small"),)) for look, says in picture.legend.items()
    ]
    if keys:
        legend = Digraph("cluster_legend")
        legend.attr(id="legend", label="", style="rounded", color=palette.RULE)
        for key in keys:
            _box(legend, key)
        for upper, lower in pairwise(keys):
            legend.edge(upper.id, lower.id, style="invis")
        graph.subgraph(legend)
    if picture.notes:
        label = _table(_rows(picture.notes, palette.INK, 680))
        graph.node("notes", label, shape="plain", id="notes")
        if keys:
            graph.edge(keys[-1].id, "notes", style="invis")


def _rows(lines: Iterable[Line], ink: str, width: int) -> Iterable[str]:
    for line in lines:
        size = _SIZES[line.role]
        colour = _ink(line, ink)
        letters = int((width - 20) / size / _LETTER) if width else 26 if size == HEADING else 52
        for row in line.wrapped(letters):
            yield _row(row, size, colour, "LEFT" if width else "CENTER", bold=size == HEADING)


def _prose(lines: Iterable[Line], ink: str, width: int) -> Iterable[str]:
    for at, line in enumerate(lines):
        size, bold = _SIZES[line.role], line.role in ("heading", "move")
        inset = "\N{NO-BREAK SPACE}" * 2 * (line.role == "under")
        if at and line.role in ("move", "plain"):
            yield '<TR><TD HEIGHT="3"></TD></TR>'
        letters = int((width - 20) / size / (_LETTER if bold else _PROSE_LETTER))
        is_struck = line.mark == "removed"
        for row in wrap(line.text, letters, initial_indent=inset, subsequent_indent=inset * 2):
            yield _row(row, size, _ink(line, ink), "LEFT", is_struck, bold=bold)


def _ink(line: Line, ink: str) -> str:
    if ink == palette.PAPER:
        return ink
    soft = line.role == "small" and ink == palette.INK
    return palette.ink_of(line.mark, palette.SOFT if soft else ink)


def _hanging(rows: list[str], indent: bool) -> list[str]:
    return [f"\N{NO-BREAK SPACE}\N{NO-BREAK SPACE}{row}" if at and indent else row
            for at, row in enumerate(rows)]  # fmt: skip


def _row(
    text: str,
    size: int,
    colour: str,
    align: str = "CENTER",
    struck: bool = False,
    *,
    bold: bool = False,
) -> str:
    words = _escaped(text) or " "
    words = f"<B>{words}</B>" if bold else f"<S>{words}</S>" if struck else words
    font = f'<FONT POINT-SIZE="{size}" COLOR="{colour}">{words}</FONT>'
    return f'<TR><TD ALIGN="{align}" HEIGHT="{size + 2}">{font}</TD></TR>'


def _table(rows: Iterable[str], width: int = 0, padding: int = 0) -> str:
    body = "".join(rows) or "<TR><TD></TD></TR>"
    wide = f' WIDTH="{width - 20}"' if width else ""
    table = f'<TABLE BORDER="0" CELLSPACING="0" CELLPADDING="0"{wide}>{body}</TABLE>'
    if padding:
        around = f'BORDER="0" CELLSPACING="0" CELLPADDING="{padding}"'
        table = f"<TABLE {around}><TR><TD>{table}</TD></TR></TABLE>"
    return f"<{table}>"


def legible(text: str) -> str:
    """The text without the characters that XML forbids or that reorder a line."""
    return printable(text).replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")


def _escaped(text: str) -> str:
    # Graphviz reads \N and the like as the names of things, even in an HTML label.
    return escape(legible(text)).replace("\\", "\\\\").replace("]", "&#93;")


def _tip(text: str) -> str:
    # Graphviz refuses a quoted string of more than 16 kB.
    words = escape(legible(text[:1500]), quote=False).replace("\\", "&#92;").replace('"', "&quot;")
    return str(nohtml(words.replace("\n", "&#10;")))
