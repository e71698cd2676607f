"""A rulebook's own events: their fields, their sentences, and what each counts as."""

from collections.abc import Sequence
from itertools import pairwise

from rulechart.events import limits
from rulechart.events.errors import quoted
from rulechart.events.event import Event
from rulechart.model.language import core, plan
from rulechart.model.language.core import CARD, FACE, ROW, SEAT, Expr, item
from rulechart.model.language.grammar.syntax import Node
from rulechart.model.language.lowering.context import Context, first_of
from rulechart.model.language.mistakes import Mistake
from rulechart.model.language.names.declaring import options
from rulechart.model.language.names.scope import Scope

_TAKEN_TYPES = """header decision turn_began ruled halted overruled ended drew card_dealt
    card_played cards_moved cards_shown move_made variable_set moment_reached
    ability_used""".split()  # noqa: SIM905
_TAKEN_FIELDS = {
    *dir(Event),
    "hidden",
    "copies",
    "card_deck",
    "declared",
    "worded",
    "given",
    "reworked",
}
NEEDS_NO_TABLE = """constant local item row list text words if and or not is in lt le gt ge plus
    minus times over abs mod count sum min max any all filled each first top nth distinct flat join
    without same_items range otherwise present pips has_symbol""".split()  # noqa: SIM905


def sayings(context: Context, sentences: Sequence[Node], scope: Scope) -> list[tuple[Expr, Expr]]:
    """Each sentence's test and words. The first that fits is meant."""
    if len(sentences) > limits.BRANCHES:
        raise Mistake(sentences[0], f"more than the limit of {limits.BRANCHES} sentences")
    for line, following in pairwise(sentences):
        if line.parts[1] is None:
            raise Mistake(following, f"this is never told, since line {line.line} always is")
    read = context.expressions
    return [
        (read.test(each.parts[1], scope), read.words(each.parts[0], scope)) for each in sentences
    ]


def lower_event(context: Context, node: Node) -> None:
    if node.name in _TAKEN_TYPES:
        cause = f"every log has events called {node.name}; choose another name"
        raise Mistake(node.parts[0], cause)
    event = plan.Event(context.slots(node))
    for field, parameter in zip(event.fields, node.parts[1].parts, strict=True):
        if field.name in _TAKEN_FIELDS or field.name.startswith("_"):
            raise Mistake(parameter, f"every event has {quoted(field.name)}; choose another name")
    for line in (each for each in node.body if each.kind not in ("sentence", "counted")):
        raise Mistake(line, "under an event come its sentences" * (line.kind != "broken"))
    sentences = [line for line in (*node.body, node.parts[2]) if line and line.kind == "sentence"]
    event.sentence = _worded(context, event, sentences)
    event.counted = _worded(context, event, [n.parts[0] for n in node.body if n.kind == "counted"])
    _read_options(context, node, event)
    context.plan.events[node.name] = event


def _worded(context: Context, event: plan.Event, sentences: list[Node]) -> int | None:
    given = context.program.local(ROW)
    names = {
        each.name: item(given, at, each.type, each.among) for at, each in enumerate(event.fields)
    }
    said = sayings(context, sentences, Scope(context.book.root, names))
    for line, pair in zip(sentences, said, strict=True):
        if any(part.op not in NEEDS_NO_TABLE for part in core.row(*pair).parts()):
            raise Mistake(line, "an event is told from its own fields alone; give it one for this")
    return context.program.function(core.Function((given,), first_of(said))) if said else None


def _read_options(context: Context, node: Node, event: plan.Event) -> None:
    types = {field.name: field.type + f" by {field.by}" * bool(field.by) for field in event.fields}
    is_roll = node.name == plan.ROLLED
    if is_roll and not types.items() <= {("seat", SEAT), ("face", FACE), ("card", CARD)}:
        raise Mistake(node.parts[1], "this words every roll, which has a seat, a face and a card")
    found = options(node.parts[3].parts, ("secret", "battle", "plays", "cues") * (not is_roll))

    def field(word: str, type: str) -> str:
        fitting = {name: name for name in types if types[name] == type}
        named = found[word].parts[0] if word in found else None
        return context.book.find(named, f"{type} among its fields called", fitting) if named else ""

    event.plays, event.cues = field("plays", CARD), field("cues", SEAT)
    event.is_secret, event.is_battle = "secret" in found, "battle" in found
    if event.is_secret and types.get("seat") != SEAT:
        raise Mistake(found["secret"], 'a secret needs the field "seat", for who knows of it')
    has_totals = types.get("totals", "").startswith(f"{core.NUMBERS} by ")
    if event.is_battle and not (has_totals and types.get("winner") == SEAT):
        cause = 'a battle has "totals: numbers by seat" (or by side) and "winner: seat"'
        raise Mistake(found["battle"], cause)
