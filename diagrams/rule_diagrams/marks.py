"""What a rule diagram points out: open rulings, the work of an edit, and how often games pass."""

from collections.abc import Iterator

from msgspec import Struct

from rulechart.diagrams.formats.picture import Line, Mark, shown
from rulechart.model.chart.chart import Chart, Node
from rulechart.model.chart.outline import Edge
from rulechart.model.chart.vocabulary import Chance
from rulechart.model.runners.crash import MISTAKES

SIGNS: dict[Mark, str] = {"added": "+", "removed": "\N{MINUS SIGN}", "changed": "~"}
_KINDS = {"contradiction": "conflict", "silence": "silent", "ambiguity": "unclear"}


class Flag(Struct, frozen=True):
    """A mark, the sign that says it without colour, and the reason for it."""

    mark: Mark
    sign: str
    why: str = ""


class Marks(Struct):
    """Flags by transition id and by state path, and the notes that explain them."""

    edges: dict[str, Flag] = {}
    states: dict[str, list[Flag]] = {}
    notes: list[Line] = []

    def flag_state(self, path: str, flag: Flag) -> None:
        self.states.setdefault(path, []).append(flag)


def mark_open_rulings(marks: Marks, chart: Chart) -> None:
    """Number the places where the rules conflict or fall silent, in the order of the chart."""
    flags: dict[str, Flag] = {}
    notes = []

    def flag_for(key: str) -> Flag:
        if key not in flags:
            ruling = chart.game.ruling(key)
            mark: Mark = "conflict" if ruling.kind == "contradiction" else "silence"
            sign = f"[{'!' if mark == 'conflict' else '?'}{len(flags) + 1}]"
            why = f"{_KINDS[ruling.kind].capitalize()} ({key}): {ruling.question}"
            flags[key] = Flag(mark, sign, why)
            notes.append(Line(f"{sign} {why}", "small", mark))
        return flags[key]

    for path, node in chart.nodes.items():
        keys = list(node.open)
        for edge in node.edges:
            if own := [key for key in edge.under if key in chart.rules.open]:
                marks.edges[edge.id] = flag_for(own[0])
                keys += own
        for key in dict.fromkeys(keys):
            marks.flag_state(path, flag_for(key))
        if fault := _plain_fault(node):
            marks.flag_state(path, fault)
            notes.append(Line(f"{fault.sign} {node.state.says}: {fault.why}", "small", fault.mark))
    for key in chart.rules.open:
        flag_for(key)
    if notes:
        key = "[!] Two rules conflict: a thick arrow.  [?] The rules are silent or unclear: dashed."
        marks.notes += [Line(key), *notes]


def _plain_fault(node: Node) -> Flag | None:
    """A gap or a conflict that no ruling declares, and that shows without any search."""
    if node.kind not in ("nested", "end") and not node.edges:
        return Flag("silence", "[?]", "no rule says what happens next.")
    certain = {edge.leaf for edge in node.edges if not (edge.when or edge.unless or edge.under)}
    if node.kind == "automatic" and len(certain) > 1:
        return Flag("conflict", "[!]", "two rules always apply at once.")
    return None


def mark_edit(marks: Marks, chart: Chart, before: Chart) -> None:
    """What `chart` adds to `before`, removes from it and changes in it."""
    old, new = before.rules, chart.rules
    edits = {
        key: f"{key}: {shown(old[key])} \N{RIGHTWARDS ARROW} {shown(value)}"
        for key, value in new.values.items()
        if old[key] != value
    }
    for id, edge in {**before.edges, **chart.edges}.items():
        cause = "; ".join(edits[key] for key in edge.under if key in edits)
        if id not in before.edges:
            marks.edges[id] = _flag("added", cause)
        elif id not in chart.edges:
            marks.edges[id] = _flag("removed", cause)
        elif change := "; ".join(_changes(edge, chart, before, edits)):
            marks.edges[id] = _flag("changed", change)
    for path, node in {**before.nodes, **chart.nodes}.items():
        if path not in before.nodes or path not in chart.nodes:
            marks.flag_state(path, _flag("added" if path in chart.nodes else "removed", ""))
        elif read := [edits[key] for key in node.state.consults if key in edits]:
            marks.flag_state(path, _flag("changed", "; ".join(read)))
        elif _outcomes(node, chart) != _outcomes(node, before):
            marks.flag_state(path, _flag("changed", "other outcomes, or other odds"))
    listed = [*edits.values(), *_card_edits(chart, before)]
    marks.notes += [
        Line("+ Added: a thick arrow.", mark="added"),
        Line("\N{MINUS SIGN} Removed: dashed, and struck out.", mark="removed"),
        Line("~ Changed: dotted.", mark="changed"),
        *(Line(edit, "small") for edit in listed or ["The two rule sets are the same."]),
    ]


def _flag(mark: Mark, cause: str) -> Flag:
    return Flag(mark, SIGNS[mark], f"{mark.capitalize()}{': ' if cause else '.'}{cause}")


def _changes(edge: Edge, chart: Chart, before: Chart, edits: dict[str, str]) -> Iterator[str]:
    for clause in edge.cites:
        if (was := before.rules.words(clause)) != chart.rules.words(clause):
            yield f'it read "{was}"'
    for key in edge.under:
        if (key in chart.rules.open) != (key in before.rules.open):
            yield edits[key]
    if edge.new_turn and "turn_limit" in edits:
        yield edits["turn_limit"]


def _outcomes(node: Node, chart: Chart) -> list[str] | None:
    """What chance could give on a fresh table, which shows a changed die or deck."""
    if not isinstance(node.state.asks, Chance):
        return None
    try:
        return sorted(node.state.asks.outcomes(chart.table(chart.seats())))
    except MISTAKES:
        return None  # This question makes sense only later in a game.


def _card_edits(chart: Chart, before: Chart) -> Iterator[str]:
    old, new = ({(c.deck, c.name): c for c in each.rules.cards} for each in (before, chart))
    for what, keys in (
        ("added", [key for key in new if key not in old]),
        ("removed", [key for key in old if key not in new]),
        ("changed", [key for key in new if old.get(key, new[key]) != new[key]]),
    ):
        if names := list(dict.fromkeys(name for _, name in keys)):
            more = f" and {len(names) - 8} more" if len(names) > 8 else ""
            yield f"cards {what}: {', '.join(names[:8])}{more}"
