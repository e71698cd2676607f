"""A picture as a file's bytes."""

from math import sqrt
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from zlib import crc32

from rulechart.diagrams.formats.dot import dot_of, legible
from rulechart.diagrams.formats.fonts import has_fonts
from rulechart.diagrams.formats.layout import Layout, Point
from rulechart.diagrams.formats.mermaid import mermaid_of
from rulechart.diagrams.formats.picture import Picture
from rulechart.events.errors import InputError, quoted, suggest

FORMATS = ("svg", "png", "pdf", "dot", "mmd")
A4 = (595.0, 842.0)

_SVG = "http://www.w3.org/2000/svg"
_SMALLEST_ZOOM = 0.55
"""Below this, the words on an arrow are under 6 points."""
_DPI, _MOST_PIXELS, _LONGEST_SIDE = 144, 40_000_000, 30_000
_PNG_HEADER = 33


def written(picture: Picture, format: str) -> bytes:
    if format == "dot":
        return dot_of(picture).encode()
    if format == "mmd":
        return mermaid_of(picture).encode()
    if format == "svg":
        return svg_of(picture).encode()
    if format not in FORMATS:
        raise InputError(f"no format {quoted(format)}{suggest(format, FORMATS)}")
    if not has_fonts():
        raise InputError(
            f"this machine has no fonts, and a {format.upper()} needs them; install some "
            "(on Debian or Ubuntu, fonts-liberation), or draw an .svg or .html file"
        )
    layout = Layout(picture)
    width, height = layout.size
    if format == "pdf":
        return layout.written("pdf", page_for(layout.size))
    scale = min(sqrt(_MOST_PIXELS / width / height), _LONGEST_SIDE / max(width, height))
    return _signed(layout.written("png", dpi=min(_DPI, 72 * scale)))


def _signed(png: bytes) -> bytes:
    """With our name after its header, so that the next picture may replace it."""
    text = b"Software\0rulechart"
    chunk = len(text).to_bytes(4) + b"tEXt" + text + crc32(b"tEXt" + text).to_bytes(4)
    return png[:_PNG_HEADER] + chunk + png[_PNG_HEADER:]


def page_for(size: Point) -> Point | None:
    """A4, upright or on its side, if the picture is legible on it."""
    page = A4 if size[0] <= size[1] or size[0] <= A4[0] else (A4[1], A4[0])
    return page if min(page[0] / size[0], page[1] / size[1]) >= _SMALLEST_ZOOM else None


def svg_of(picture: Picture) -> str:
    """An `<svg>` element that can stand alone or in a page, any number of times."""
    root = ElementTree.fromstring(Layout(picture).written("svg"))
    for element in root.iter():
        element.tag = element.tag.removeprefix(f"{{{_SVG}}}")
    _tidy(root)
    facts = _facts(picture)
    for group in list(root.iter("g")):
        tip, data = facts.get(group.attrib.pop("id", ""), ("", {}))
        group.attrib.update({f"data-{key}": legible(value) for key, value in data.items() if value})
        if tip:
            group.insert(0, title := Element("title"))
            title.text = legible(tip)
    root.attrib.update({"xmlns": _SVG, "role": "img", "aria-label": legible(picture.title)})
    return ElementTree.tostring(root, encoding="unicode") + "\n"


def _facts(picture: Picture) -> dict[str, tuple[str, dict[str, str]]]:
    facts = {frame.id: ("", {"state": frame.state}) for frame in picture.frames}
    for box in picture.boxes:
        facts[box.id] = box.tip, {"state": box.state, "inside": " ".join(box.inside)}
    for number, arrow in enumerate(picture.arrows):
        facts[f"a{number}"] = arrow.tip, {"transitions": " ".join(arrow.transitions)}
    return facts


def _tidy(parent: Element) -> None:
    """Drop Graphviz's titles, which show its own names, and the links that hold its tooltips."""
    kept: list[Element] = []
    for child in parent:
        _tidy(child)
        if child.tag == "a" or child.get("id", "").startswith("a_"):
            kept.extend(child)
        elif child.tag != "title":
            kept.append(child)
    parent[:] = kept
