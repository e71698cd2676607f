"""What a rule diagram points out: open rulings, the work of an edit, and how often games pass."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TypeVar

from msgspec import Struct

from rulechart.diagrams.formats.picture import Line, Mark, shown
from rulechart.diagrams.rule_diagrams.folding import within
from rulechart.diagrams.rule_diagrams.heat import Heat
from rulechart.events.prose import counted
from rulechart.model.chart.chart import Chart, Node
from rulechart.model.chart.outline import Edge
from rulechart.model.chart.vocabulary import Chance
from rulechart.model.runners.crash import MISTAKES

K = TypeVar("K")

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


class OpenRulings:
    """Numbers the open rulings in the order that they are met, and writes the notes on them."""

    def __init__(self, chart: Chart) -> None:
        self.chart = chart
        self.flags: dict[str, Flag] = {}
        self.listed: list[Line] = []

    def flag(self, key: str) -> Flag:
        if key not in self.flags:
            ruling = self.chart.game.ruling(key)
            mark: Mark = "conflict" if ruling.kind == "contradiction" else "silence"
            sign = f"[{'!' if mark == 'conflict' else '?'}{len(self.flags) + 1}]"
            about = f"{_KINDS[ruling.kind].capitalize()} ({key}):"
            why = f"{about} {ruling.question}"
            self.flags[key] = Flag(mark, sign, why)
            options = (f"{name} = {meaning}" for name, meaning in ruling.options.items())
            # In a rulebook's picture, the question stands in the box.
            words = why if self.chart.game.plan is None else f"{about} {'  '.join(options)}"
            self.listed.append(Line(f"{sign} {words}", "small", mark))
        return self.flags[key]

    def notes(self, thick: str, *, whole: bool) -> list[Line]:
        """A picture of one part lists only the rulings that it has flagged."""
        for key in self.chart.rules.open if whole else ():
            self.flag(key)
        key = f"[!] Two rules conflict: a thick {thick}.  "
        key += "[?] The rules are silent or unclear: dashed."
        return [Line(key), *self.listed] if self.listed else []


def mark_open_rulings(marks: Marks, chart: Chart, focus: str) -> None:
    """Number the places where the rules conflict or fall silent, in the order of the chart."""
    rulings = OpenRulings(chart)
    for path, node in chart.nodes.items():
        if not within(path, focus):
            continue
        keys = list(node.open)
        for edge in node.edges:
            if own := [key for key in edge.under if key in chart.rules.open]:
                marks.edges[edge.id] = rulings.flag(own[0])
                keys += own
        for key in dict.fromkeys(keys):
            marks.flag_state(path, rulings.flag(key))
        if fault := _plain_fault(node):
            marks.flag_state(path, fault)
            words = f"{fault.sign} {node.state.says}: {fault.why}"
            rulings.listed.append(Line(words, "small", fault.mark))
    marks.notes += rulings.notes("arrow", whole=not focus)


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
    edits = _edits(chart, before)
    for id, edge in {**before.edges, **chart.edges}.items():
        cause = "; ".join(edits[key] for key in edge.under if key in edits)
        if id not in before.edges:
            marks.edges[id] = edit_flag("added", cause)
        elif id not in chart.edges:
            marks.edges[id] = edit_flag("removed", cause)
        elif change := "; ".join(_changes(edge, chart, before, edits)):
            marks.edges[id] = edit_flag("changed", change)
    for path, node in {**before.nodes, **chart.nodes}.items():
        if path not in before.nodes or path not in chart.nodes:
            marks.flag_state(path, edit_flag("added" if path in chart.nodes else "removed", ""))
        elif read := [edits[key] for key in node.state.consults if key in edits]:
            marks.flag_state(path, edit_flag("changed", "; ".join(read)))
        elif _outcomes(node, chart) != _outcomes(node, before):
            marks.flag_state(path, edit_flag("changed", "other outcomes, or other odds"))
    marks.notes += edit_notes(chart, before)


def _edits(chart: Chart, before: Chart) -> dict[str, str]:
    old, new = ({k: shown(v) for k, v in each.rules.values.items()} for each in (before, chart))
    return {
        key: f"{key}: {old.get(key, '(none)')} \N{RIGHTWARDS ARROW} {new.get(key, '(none)')}"
        for key in {**new, **old}
        if before.rules.values.get(key) != chart.rules.values.get(key)
    }


def edit_notes(chart: Chart, before: Chart, others: Iterable[str] = ()) -> list[Line]:
    listed = [*_edits(chart, before).values(), *others, *_card_edits(chart, before)]
    return [
        Line("+ Added: a thick line.", mark="added"),
        Line("\N{MINUS SIGN} Removed: dashed, and struck out.", mark="removed"),
        Line("~ Changed: dotted.", mark="changed"),
        *(Line(edit, "small") for edit in listed or ["The two rule sets are the same."]),
    ]


def edit_flag(mark: Mark, cause: str) -> Flag:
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
    old, new = ({(c.deck, c.name): c.cells() for c in each.rules.cards} for each in (before, chart))
    return differences("cards", old, new, lambda key: key[1])


def differences(
    things: str, old: Mapping[K, object], new: Mapping[K, object], name: Callable[[K], str] = str
) -> Iterator[str]:
    for what, keys in (
        ("added", [key for key in new if key not in old]),
        ("removed", [key for key in old if key not in new]),
        ("changed", [key for key in new if old.get(key, new[key]) != new[key]]),
    ):
        if names := list(dict.fromkeys(map(name, keys))):
            listed = ", ".join(names) if len(names) <= 20 else f"{len(names)} of them"
            yield f"{things} {what}: {listed}"


def heat_notes(heat: Heat | None) -> list[Line]:
    if heat is None:
        return []
    games = counted(heat.games, "game")
    return [
        Line(f"The thicker an arrow, the more often it was taken in {games} (in brackets)."),
        Line("Grey and dashed: never taken.", mark="untaken"),
    ]
