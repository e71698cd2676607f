"""How each look and mark is drawn.

The hues are Okabe and Ito's, darkened until they are legible as text. Colour never speaks alone:
looks differ in outline too, and marks in their stroke and in the sign before their words.
"""

from msgspec import Struct

from rulechart.diagrams.formats.picture import Look, Mark

FONT = "Helvetica,Arial,sans-serif"
INK = "#1c2430"
SOFT = "#4f5a69"
FAINT = "#6e7682"
RULE = "#aab2bd"
PAPER = "#ffffff"
BLUE = "#005f96"
VERMILION = "#b03f00"
PURPLE = "#8a3a6b"
FRAME = "#c5cbd4"
FRAME_FILLS = ("#f6f7f9", "#eceff3")


class Outline(Struct, frozen=True):
    shape: str
    style: str
    fill: str
    stroke: str
    pen: float = 1
    text: str = INK


class Stroke(Struct, frozen=True):
    colour: str
    style: str
    pen: float


LOOKS: dict[Look, Outline] = {
    "start": Outline("point", "", INK, INK),
    "choice": Outline("box", "rounded", "#cfe7f8", BLUE, 2.2),
    "chance": Outline("hexagon", "", "#ffe2a0", "#8f6200", 1.4),
    "luck": Outline("box", "diagonals", "#ffeec4", "#8f6200", 1.4),
    "due": Outline("note", "", "#e9f6ef", "#00664a"),
    "automatic": Outline("box", "", PAPER, SOFT),
    "folded": Outline("folder", "", "#fffaf0", INK, 1.3),
    "passed": Outline("folder", "dashed", "#fffaf0", INK, 1.3),
    "elsewhere": Outline("box", "rounded,dashed", PAPER, SOFT, text=SOFT),
    "end": Outline("box", "rounded", INK, INK, text=PAPER),
    "turn": Outline("box", "", PAPER, SOFT),
    "battle": Outline("box", "rounded", "#e3f0fa", BLUE, 1.8),
    "loss": Outline("note", "", "#fff4dc", "#8f6200"),
    "fork": Outline("hexagon", "", "#f5e3ee", PURPLE, 2),
    "problem": Outline("box", "diagonals", "#fde9dd", VERMILION, 2.4),
}

MARKS: dict[Mark, Stroke] = {
    "": Stroke(SOFT, "solid", 1.1),
    "conflict": Stroke(VERMILION, "solid", 2.8),
    "silence": Stroke(PURPLE, "dashed", 1.7),
    "added": Stroke(BLUE, "solid", 2.8),
    "removed": Stroke(VERMILION, "dashed", 1.7),
    "changed": Stroke(PURPLE, "dotted", 2.8),
    "taken": Stroke(BLUE, "solid", 1),
    "untaken": Stroke(RULE, "dashed", 1),
}


def pen_of(mark: Mark, heat: float) -> float:
    return round(MARKS[mark].pen + 5 * heat, 2)


def ink_of(mark: Mark, unmarked: str) -> str:
    """The colour of marked words."""
    if mark in ("", "taken"):
        return unmarked
    return FAINT if mark == "untaken" else MARKS[mark].colour
