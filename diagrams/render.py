"""A picture as a file's bytes."""

from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from rulechart.diagrams.dot import dot_of, legible
from rulechart.diagrams.layout import Layout
from rulechart.diagrams.picture import Picture

_SVG = "http://www.w3.org/2000/svg"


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
