"""Rule diagrams: the chart under the rules in force, as a picture."""

from msgspec.structs import replace

from rulechart.diagrams.formats.picture import Picture
from rulechart.diagrams.formats.render import svg_of
from rulechart.diagrams.rule_diagrams.drafting import Drafting
from rulechart.diagrams.rule_diagrams.folding import find_state, opened
from rulechart.diagrams.rule_diagrams.heat import Heat
from rulechart.diagrams.rule_diagrams.marks import Marks, mark_edit, mark_open_rulings
from rulechart.diagrams.rule_diagrams.placing import Placing
from rulechart.diagrams.rule_diagrams.rule_boxes import RuleBoxes
from rulechart.events.errors import InputError
from rulechart.model.chart.chart import Chart, Node
from rulechart.model.chart.outline import outline_of

EVERY_LEVEL = 99


def chart_svg(chart: Chart, *, focus: str | None = None, depth: int | None = None) -> str:
    """A rule diagram as SVG, with `data-state` on its boxes and `data-transitions` on arrows."""
    return svg_of(chart_picture(chart, focus=focus, depth=depth))


def whole_svg(chart: Chart) -> str:
    """The picture to follow a game by: with nothing folded, and narrow enough for a side panel."""
    if chart.game.plan is None:
        return chart_svg(chart, depth=EVERY_LEVEL)
    boxes = RuleBoxes(chart, depth=EVERY_LEVEL)
    boxes.width = 250
    return svg_of(replace(boxes.picture(), title=""))


def chart_picture(
    chart: Chart,
    *,
    focus: str | None = None,
    depth: int | None = None,
    against: Chart | None = None,
    heat: Heat | None = None,
    caption: str = "",
) -> Picture:
    """The overview, or one part of the chart. `against` is the chart before an edit."""
    if depth is not None and depth < 1:
        raise InputError("the depth is 1 or more", "--depth")
    if against is not None:
        check_comparable(chart, against)
    if chart.game.plan is None:
        drafting = _drafting(chart, focus, depth, against, heat)
        picture, part = drafting.picture(), drafting.placing.focus
        name = chart.game.title or chart.game.name
        picture.title = f"{name}: {drafting.nodes[part].state.says}" if part else name
    else:
        picture = RuleBoxes(chart, focus, depth, against, heat).picture()
    picture.subtitle = caption
    return picture


def check_comparable(chart: Chart, against: Chart) -> None:
    if against.game.name != chart.game.name:
        raise InputError(f"these are rules of {against.game.name}, not of {chart.game.name}")
    if (against.game.plan is None) != (chart.game.plan is None):
        raise InputError("a rulebook cannot be compared with a game in Python", "--against")


def _drafting(
    chart: Chart, focus: str | None, depth: int | None, against: Chart | None, heat: Heat | None
) -> Drafting:
    nodes = _nodes(chart, against)
    dropped = outline_of(chart.game.chart).states.keys() - nodes.keys()
    part = "" if focus is None else find_state(nodes, focus, dropped)
    marks = Marks()
    if against is None:
        mark_open_rulings(marks, chart, part)
    else:
        mark_edit(marks, chart, against)
    edited = [
        path
        for path, node in (nodes.items() if against else ())
        if path in marks.states or any(edge.id in marks.edges for edge in node.edges)
    ]
    placing = Placing(nodes, opened(nodes, part, depth, edited), part)
    return Drafting(chart, chart.start, placing, marks, heat)


def _nodes(chart: Chart, against: Chart | None) -> dict[str, Node]:
    """The states and transitions of both charts together, in the order declared."""
    if against is None:
        return chart.nodes
    outline, nodes = outline_of(chart.game.chart), {}
    for path in outline.states:
        if both := [each.nodes[path] for each in (chart, against) if path in each.nodes]:
            ids = {edge.id for node in both for edge in node.edges}
            nodes[path] = replace(both[0], edges=tuple(e for e in outline.edges if e.id in ids))
    return nodes
