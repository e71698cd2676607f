"""All that a rulebook declares, by name. What needs no code goes straight into its plan."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import TypeVar

from msgspec import Struct

from rulechart.events import limits
from rulechart.events.errors import quoted, suggest
from rulechart.model.language.grammar.syntax import Node
from rulechart.model.language.mistakes import Mistake, Mistakes
from rulechart.model.language.plan import Place, Plan

T = TypeVar("T")


class Phase(Struct, eq=False):
    """The whole game is a phase with no id. `clauses` holds its `as`, `if` and `until`."""

    id: str
    kind: str
    node: Node
    parent: "Phase | None" = None
    clauses: dict[str, Node] = {}
    section: str = ""
    members: list["Phase | Rule"] = []

    def outwards(self) -> Iterator["Phase"]:
        phase: Phase | None = self
        while phase is not None:
            yield phase
            phase = phase.parent

    @property
    def sequence(self) -> "Phase | None":
        return next((each for each in self.outwards() if each.kind == "sequence"), None)

    @property
    def repeats(self) -> bool:
        return self.kind == "turn" or "until" in self.clauses


class Rule(Struct, eq=False):
    """`steps` are its instructions, and `standing` the lines that hold all through its phase.

    A ruling's option is a rule that is `under` it, and an ability is one with a `phrase`.
    """

    id: str
    node: Node
    phase: Phase
    steps: list[Node] = []
    standing: list[Node] = []
    each_seat: bool = False
    each_card: bool = False
    under: tuple[str, str] | None = None
    phrase: int | None = None


class Book(Struct, eq=False):
    """`names` holds whatever an expression can name, and `doings` the moves, actions and events.

    `broken` are words from lines that could not be read: no more is said about them.
    """

    root: Phase
    files: list[str]
    mistakes: Mistakes
    plan: Plan
    names: dict[str, Node] = {}
    doings: dict[str, Node] = {}
    phases: dict[str, Phase] = {}
    rules: dict[str, Rule] = {}
    homes: dict[Node, tuple[Phase, str]] = {}
    """For a declaration: its phase, and `seat` or `card` if each of those has one."""
    owners: dict[Node, Rule] = {}
    """For a value, a move or a wording that stands in a rule."""
    sets: dict[str, tuple[str, ...]] = {}
    words: dict[str, None] = {}
    rest: list[Node] = []
    """Claims, conditions and the strategy, which nothing else names."""
    broken: set[str] = set()
    size: int = 0

    def grow(self, node: Node, parts: int) -> None:
        """Count the compiler's own work, which bounds all that comes after."""
        self.size += parts
        if self.size > limits.RULEBOOK_SIZE:
            cause = "with each action, move and ban spelt out where it applies, the rules pass"
            self.mistakes.note(
                Mistake(node, f"{cause} the limit of {limits.RULEBOOK_SIZE:,} parts")
            )
            self.mistakes.refuse()

    def place(self, node: Node) -> Place:
        return Place(self.files.index(node.file), node.line, node.column)

    def unknown(self, node: Node, what: str, known: Iterable[str], name: str = "") -> Mistake:
        name = name or node.text.replace(" ", "")
        if name in self.broken:
            return Mistake(node)
        hint = suggest(name, islice(known, 300)) if len(self.mistakes) < 30 else ""
        if what == "name" and not hint.endswith("?") and name[0].isupper():
            hint = f'; for a card, write "{name}" with its quotes'
        return Mistake(node, f"no {what} {quoted(name)}{hint}")

    def find(self, node: Node, what: str, among: Mapping[str, T]) -> T:
        if (name := node.text.replace(" ", "")) not in among:
            raise self.unknown(node, what, among)
        return among[name]

    def declared(self, *kinds: str) -> dict[str, Node]:
        both = [*self.names.items(), *self.doings.items()]
        return {name: node for name, node in both if node.kind in kinds}
