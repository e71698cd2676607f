"""A picture as a Mermaid flowchart, which GitHub and many wikis draw for themselves."""

import re
from collections.abc import Iterable, Iterator

from rulechart.diagrams.formats import palette
from rulechart.diagrams.formats.dot import legible
from rulechart.diagrams.formats.palette import LOOKS, MARKS
from rulechart.diagrams.formats.picture import Arrow, Box, Line, Look, Picture

_BRACKETS: dict[Look, tuple[str, str]] = {
    "start": ("((", "))"),
    "choice": ("(", ")"),
    "chance": ("{{", "}}"),
    "luck": ("{{", "}}"),
    "due": ("[/", "/]"),
    "folded": ("[[", "]]"),
    "passed": ("[[", "]]"),
    "elsewhere": ("([", "])"),
    "end": ("([", "])"),
    "battle": ("(", ")"),
    "loss": ("[/", "/]"),
    "fork": ("{{", "}}"),
    "problem": (">", "]"),
}
# Mermaid turns codes back into signs before it looks for Markdown and maths. So some signs give way
# to their look-alikes, and others are parted by an invisible character.
_TWINS = {"`": "\N{MODIFIER LETTER GRAVE ACCENT}", "*": "\N{ASTERISK OPERATOR}", "_": "\uff3f"}
_MARKUP = r"(?<=[$\\@~])|(?<=\])(?=[(:])|(?<=:)(?=//)|(?<=www)(?=\.)|^(?=[-+#>=]|\d+[.)])"
_DASHES = {"solid": "0", "dashed": "6 4", "dotted": "2 4"}


def mermaid_of(picture: Picture) -> str:
    heading = Line(picture.title, "heading"), Line(picture.subtitle)
    lines = [f'heading["{_words(heading)}"]:::bare', *_frame(picture, "")]
    lines += map(_arrow, picture.arrows)
    lines.append(f"heading ~~~ {picture.boxes[0].id}")
    if picture.legend:
        keys = (Box(f"key_{look}", look, (Line(says),)) for look, says in picture.legend.items())
        lines += ['subgraph legend["Legend"]', *(f"  {_box(key)}" for key in keys), "end"]
        lines.append(f"style legend fill:{palette.PAPER},stroke:{palette.RULE}")
    if picture.notes:
        lines.append(f'notes["{_words(picture.notes)}"]:::bare')
    lines += _styles(picture)
    return "flowchart TD\n" + "".join(f"  {line}\n" for line in lines)


def _frame(picture: Picture, id: str) -> Iterator[str]:
    yield from (_box(box) for box in picture.boxes if box.frame == id)
    for frame in picture.frames:
        if frame.frame == id:
            yield f'subgraph {frame.id}["{_escaped(frame.title)}"]'
            yield from (f"  {line}" for line in _frame(picture, frame.id))
            yield "end"


def _box(box: Box) -> str:
    opening, closing = _BRACKETS.get(box.look, ("[", "]"))
    return f'{box.id}{opening}"{_words(box.lines)}"{closing}:::as_{box.look}'


def _arrow(arrow: Arrow) -> str:
    if arrow.way in ("unseen", "level"):
        return f"{arrow.tail} ~~~ {arrow.head}"
    label = f'|"{_words(arrow.lines)}"|' if arrow.lines else ""
    return f"{arrow.tail} {'<-.->' if arrow.returns else '-->'}{label} {arrow.head}"


def _styles(picture: Picture) -> Iterator[str]:
    yield "classDef bare fill:none,stroke:none"
    for look in dict.fromkeys([*(box.look for box in picture.boxes), *picture.legend]):
        each = LOOKS[look]
        stroke = _stroke(each.stroke, each.pen, "dashed" if "dashed" in each.style else "solid")
        yield f"classDef as_{look} fill:{each.fill},color:{each.text},{stroke}"
    for frame in picture.frames:
        colours = f"fill:{palette.FRAME_FILLS[0]},stroke:{palette.RULE},color:{palette.INK}"
        yield f"style {frame.id} {colours}"
    for box in picture.boxes:
        if box.mark:
            mark = MARKS[box.mark]
            yield f"style {box.id} {_stroke(mark.colour, mark.pen, mark.style)}"
    for number, arrow in enumerate(picture.arrows):
        if arrow.mark:
            mark, pen = MARKS[arrow.mark], palette.pen_of(arrow.mark, arrow.heat)
            yield f"linkStyle {number} {_stroke(mark.colour, pen, mark.style)}"


def _stroke(colour: str, pen: float, style: str) -> str:
    return f"stroke:{colour},stroke-width:{pen}px,stroke-dasharray:{_DASHES[style]}"


def _words(lines: Iterable[Line]) -> str:
    rows = (
        f"<b>{_escaped(line.text)}</b>" if line.role in ("heading", "move") else _escaped(line.text)
        for line in lines
        if line.text.strip()
    )
    return "<br>".join(rows) or " "


def _escaped(text: str) -> str:
    """Mermaid reads HTML, Markdown, maths and icons in a label, so few signs stand for themselves.

    A colon before a code, on a line that holds the word "style", makes it drop a semicolon.
    """
    text = re.sub(r"[`*]|(?<![^\W_])_|_(?![^\W_])", lambda sign: _TWINS[sign[0]], text)
    text = re.sub(_MARKUP, "\N{WORD JOINER}", text)
    unsafe = r"[^\w ,?!'/]|_|[ﬂ¶]|(?<=direction) "
    return re.sub(unsafe, lambda found: f"#{ord(found[0])};", legible(text))
