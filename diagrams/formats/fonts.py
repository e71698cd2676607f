"""Whether this machine's fonts can draw a text. PNG and PDF need them; a browser has its own."""

from rulechart.diagrams.formats import palette
from rulechart.diagrams.formats.layout import hushed

_NO_LETTERS = "\u0378\U0001fffd"
"""Unicode leaves these unassigned, so they draw the two sizes of box for a missing letter."""
_SIZES = (37, 200)


def lacking(text: str) -> str:
    """The letters and digits that would be drawn as boxes: they measure just what a box does."""
    from pygraphviz import AGraph

    letters = sorted(filter(str.isalnum, set(text)))
    with hushed():
        graph = AGraph()
        graph.node_attr.update(shape="plain", fontname=palette.FONT)
        for letter in (*_NO_LETTERS, *letters):
            for size in _SIZES:
                graph.add_node(f"{letter}{size}", label=letter * 10, fontsize=size)
        graph.layout("dot")

    def widths(letter: str) -> list[str]:
        return [graph.get_node(f"{letter}{size}").attr["width"] for size in _SIZES]

    boxes = [*map(widths, _NO_LETTERS)]
    return "".join(letter for letter in letters if widths(letter) in boxes)


def has_fonts() -> bool:
    return not lacking("iW")
