"""Where a rule can lead, and what it rests on, by those of its lines that the rule set leaves."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from rulechart.diagrams.rule_diagrams.conditions import decided, plain
from rulechart.diagrams.rule_diagrams.sources import names_in
from rulechart.model.chart.ruleset import Rules
from rulechart.model.language.grammar.syntax import Node
from rulechart.model.language.names.book import Book, Rule

JUMPS = ("go", "go_end", "finish")
_BRANCHES = ("if", "else_if", "else")
_TESTED = {"when": 1, "instead": 1, "forbid": 1, "allow": 2, "add": 2}
"""Which part of a standing line is its test."""


class Lead(Struct, frozen=True):
    """A jump, a `call` of a sequence, or a `moment` that other rules can wait for.

    `words` say when it is taken, and are empty if always. After one that `is_last`, its rule has
    no more to do.
    """

    kind: str
    target: str
    words: str = ""
    is_last: bool = False


def moment_of(node: Node) -> str:
    """A moment's name, which is the same where it comes about and where it is waited for."""
    name = node.parts[-1].text.replace(" ", "") if node.parts else ""
    if node.kind in ("runs_out", "enters"):
        name = name.rpartition(".")[2]
    return name if node.kind == "moment" else f"{node.kind} {name}"


class Reach:
    """One rule's `live` lines, with those of the moves and actions that it uses.

    `own` leaves out what belongs to another rule, and adds the values that it reads. `names` has
    every name in those, and in the tests that switch other lines off.
    """

    def __init__(self, book: Book, rules: Rules, rule: Rule) -> None:
        self.book, self.rules, self.rule = book, rules, rule
        self.live: list[Node] = []
        self.leads: list[Lead] = []
        self.own: list[Node] = []
        self.names: dict[str, None] = {}
        self.moves: dict[str, None] = {}
        self._followed: set[tuple[Node, str]] = set()
        self._is_own = True
        self._walk(rule.steps, "", True)
        self.has_steps = any(line.kind not in _BRANCHES for line in self.live)
        self.standing = [line for line in rule.standing if self._holds(line)]
        for line in rule.standing:
            self._walk([line], "", True) if line in self.standing else self._name(line)
        for line in rule.node.body:
            self._read([line] * (line.kind == "value"))

    def _holds(self, line: Node) -> bool:
        test = line.parts[_TESTED[line.kind]] if line.kind in _TESTED else None
        return decided(test, self.rules) is not False

    def _name(self, line: Node) -> None:
        self.names |= dict.fromkeys(names_in(line) if self._is_own else ())

    def _read(self, lines: list[Node]) -> None:
        for line in lines:
            if self._is_own and line not in self.own:
                self.own.append(line)
                self._name(line)
                used = filter(None, map(self.book.names.get, names_in(line)))
                lines += (each for each in used if each.kind == "value" and self._owns(each))

    def _owns(self, declared: Node) -> bool:
        return self.book.owners.get(declared, self.rule) is self.rule

    def _walk(self, lines: Sequence[Node], words: str, is_last: bool) -> None:
        kept = list(self._kept(lines))
        for at, (line, test) in enumerate(kept):
            self.live.append(line)
            self._read([line])
            ends = is_last and all(each.kind in _BRANCHES[1:] for each, _ in kept[at + 1 :])
            self.leads += self._leads(line, words, ends)
            if line.kind in ("do", "use") or self._choice(line):
                self._follow(line, words, ends)
            loops = line.kind in ("each", "repeat", "until", "later")
            self._walk(line.body, test or words, ends and not loops)

    def _kept(self, lines: Sequence[Node]) -> Iterator[tuple[Node, str]]:
        """Each line that is not switched off, with its condition in words."""
        is_taken = is_doubtful = False
        for line in lines:
            if line.kind not in _BRANCHES[1:]:
                is_taken = is_doubtful = False
            test = line.parts[0] if line.kind in _BRANCHES[:2] else None
            test = line.parts[3] if line.kind == "each" else test
            holds = not is_taken and decided(test, self.rules)
            if holds is False:
                self._name(line)
                continue
            words = f"if {plain(test, self.book, self.rules)}" if test and not holds else ""
            yield line, words or "otherwise" * is_doubtful or "later" * (line.kind == "later")
            is_taken, is_doubtful = bool(holds), True

    def _choice(self, line: Node) -> Node | None:
        return next((each for each in [line, *line.parts] if _is(each, "choose")), None)

    def _follow(self, line: Node, words: str, is_last: bool) -> None:
        choice = self._choice(line)
        for target in choice.parts[0].parts if choice else line.parts[:1]:
            if (used := self.book.doings.get(target.name)) is None:
                continue
            if choice:
                self.moves[target.name], words = None, used.parts[2].string.partition(" ")[0]
                self.leads.append(Lead("moment", target.name, words))
            if (used, words) not in self._followed:
                self._followed.add((used, words))
                was, self._is_own = self._is_own, self._is_own and self._owns(used)
                self._read([used])
                self._walk(used.body, words, is_last and not choice)
                self._is_own = was

    def _leads(self, line: Node, words: str, is_last: bool) -> Iterator[Lead]:
        if line.kind == "finish":
            yield from self._ends(line.parts[0], words)
        elif line.kind in JUMPS:
            yield Lead(line.kind, line.name, words)
        elif line.kind == "tell":
            yield Lead("moment", line.parts[0].name, words, is_last)
        elif line.kind == "do" and line.parts[0].name in self.book.phases:
            yield Lead("call", line.parts[0].name, words, is_last)
        for draw in (each for each in [line, *line.parts] if _is(each, "draw")):
            yield Lead("moment", f"runs_out {draw.parts[1].text.rpartition('.')[2]}", words)

    def _ends(self, winner: Node | None, words: str) -> Iterator[Lead]:
        """Each result is a lead of its own. Its target is the winner, if the line names one."""
        if winner is not None and winner.kind == "conditional" and winner.parts[2]:
            one, test, other = winner.parts
            if (holds := decided(test, self.rules)) is not None:
                yield from self._ends(one if holds else other, words)
            else:
                yield from self._ends(one, f"if {plain(test, self.book, self.rules)}")
                yield from self._ends(other, "otherwise")
        else:
            known = (*self.book.plan.seats, *self.book.plan.sides, "none")
            yield Lead("finish", winner.text if winner and winner.text in known else "", words)


def _is(part: object, kind: str) -> bool:
    return isinstance(part, Node) and part.kind == kind
