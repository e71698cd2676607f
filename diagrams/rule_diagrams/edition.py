"""A rulebook under one rule set: its phases and the rules in force, in the order of the book."""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from rulechart.diagrams.formats.picture import Mark
from rulechart.diagrams.rule_diagrams.conditions import decided, plain
from rulechart.diagrams.rule_diagrams.leads import Lead, Reach, moment_of
from rulechart.diagrams.rule_diagrams.sources import book_of
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.clauses import OPEN, Clause
from rulechart.model.chart.rule_states import rule_at
from rulechart.model.language.grammar.syntax import Node
from rulechart.model.language.names.book import Phase, Rule
from rulechart.model.language.plan import Pattern, Slot


class Item(Struct, kw_only=True):
    """`parent` is the id of its phase. `mark` is what an edit did to it, and `was` its old text."""

    id: str
    parent: str
    text: str
    mark: Mark = ""
    was: str = ""


class Section(Item, kw_only=True):
    """A phase, with its conditions in words. Its `text` is its title."""

    kind: str
    only_if: str = ""
    until: str = ""


class Entry(Item, kw_only=True):
    """A rule. A `trigger` waits for one of its `moments`, and the others need no setting off.

    A rule that bans a move, or changes what another does, is told `beside` those rules. `gist` is
    what it rests on, which an edit can change under the same words. An `option` is a ruling's,
    and an ability that no card has `is_idle`. One that has only its `phrase` lacks `has_words`.
    """

    role: Literal["step", "trigger", "standing"]
    asks: Literal["", "choice", "chance"] = ""
    moves: dict[str, str] = {}
    leads: list[Lead] = []
    moments: dict[str, Node | None] = {}
    beside: list[str] = []
    rulings: list[str] = []
    settings: list[str] = []
    gist: tuple[str, ...] = ()
    phrase: str = ""
    option: str = ""
    is_idle: bool = False
    has_words: bool = True

    @property
    def is_a_limit(self) -> bool:
        return self.role == "standing" and bool(self.beside)


class Edition:
    def __init__(self, chart: Chart) -> None:
        assert chart.game.rulebook is not None and chart.game.plan is not None
        self.chart, self.rules, self.plan = chart, chart.rules, chart.game.plan
        self.book = book_of(chart.game.rulebook)
        self._reaches = {id: Reach(self.book, self.rules, r) for id, r in self.book.rules.items()}
        self.items: dict[str, Item] = {item.id: item for item in self._items(self.book.root)}
        self._drop_sequences_never_called()
        self.entries = {id: each for id, each in self.items.items() if isinstance(each, Entry)}
        for rule in self.book.rules.values():
            self._bear(rule)
        for key, ruling in self.plan.rulings.items():
            for entry in filter(None, map(self.entries.get, ruling.between)):
                entry.rulings += [key] * (key not in entry.rulings)
        self.befores = {
            (order.first[0], order.then[0])
            for order in self.plan.orders
            if order.kind == "before" and self._is_settled(order.under)
        }

    def clause(self, id: str) -> Clause:
        rule = self.plan.rules[id]
        return Clause(id, rule.text, rule.section, wordings=rule.wordings)

    def rule_at(self, state: str) -> Clause | None:
        """The rule that a state of the chart is a part of."""
        return rule_at(self.chart, state) if state in self.chart.nodes else None

    def titles(self, id: str) -> list[str]:
        """The phases round a rule or a phase, outermost first."""
        parent = self.items[id].parent if id in self.items else ""
        return [*self.titles(parent), self.items[parent].text] if parent else []

    def phases_at(self, state: str) -> list[str]:
        """The titles of the phases round a state of the chart."""
        return [self.plan.phases[id].title for id in state.split(".") if id in self.items]

    def answer(self, key: str) -> str:
        """A settled ruling, as its question and the answer in force."""
        ruling = self.chart.game.ruling(key)
        return f"{ruling.question} {ruling.options[str(self.rules[key])]}"

    def departures(self, entry: Entry) -> list[str]:
        """The rulings off their default that bear on a rule, and that its sentence leaves out."""
        default = {key: self.chart.game.ruling(key).default for key in entry.rulings}
        wordings = self.plan.rules[entry.id].wordings if entry.id in self.plan.rules else ()
        told = [key for key, option, _ in wordings if self.rules[key] == option][:1]
        return [k for k in default if self.rules[k] not in (default[k], OPEN) and k not in told]

    def _is_settled(self, under: tuple[str, str] | None) -> bool:
        return under is None or self.rules[under[0]] == under[1]

    def _items(self, phase: Phase) -> Iterator[Item]:
        phases = [each for each in self.book.phases.values() if each.parent is phase]
        rules = [each for each in self.book.rules.values() if each.phase is phase]
        order = {node: at for at, node in enumerate(self.book.homes)}
        members: list[Phase | Rule] = [*phases, *rules]
        for each in sorted(members, key=lambda each: order.get(each.node, len(order))):
            if isinstance(each, Rule):
                yield from self._entry(each)
            elif decided(self._test(each, "if"), self.rules) is not False:
                only_if, until = (self._words(self._test(each, word)) for word in ("if", "until"))
                title = self.plan.phases[each.id].title
                yield Section(
                    id=each.id,
                    parent=phase.id,
                    text=title,
                    kind=each.kind,
                    only_if=only_if,
                    until=until,
                )
                yield from self._items(each)

    def _test(self, phase: Phase, word: str) -> Node | None:
        return phase.clauses[word].parts[0] if word in phase.clauses else None

    def _words(self, test: Node | None) -> str:
        is_open = test is not None and decided(test, self.rules) is None
        return plain(test, self.book, self.rules) if test and is_open else ""

    def _entry(self, rule: Rule) -> Iterator[Entry]:
        reach = self._reaches[rule.id]
        is_off = (rule.steps or rule.standing) and not (reach.has_steps or reach.standing)
        if is_off or not (self._is_settled(rule.under) or self.rules[_key(rule)] == OPEN):
            return
        whens = [line for line in reach.standing if line.kind == "when"]
        is_step = reach.has_steps and rule.phrase is None
        kinds = {
            part.kind
            for line in reach.live
            for part in [line, *line.parts]
            if isinstance(part, Node)
        }
        moves = {name: self.plan.moves[name] for name in reach.moves}
        entry = Entry(
            id=rule.id,
            parent=rule.phase.id,
            text=self.rules.words(self.clause(rule.id)),
            role="step" if is_step else "trigger" if whens or reach.has_steps else "standing",
            asks="choice" if moves else "chance" if kinds & {"draw", "roll"} else "",
            moves={name: _form(move.pattern, move.slots) for name, move in moves.items()},
            leads=list(dict.fromkeys(reach.leads)),
            moments={moment_of(line.parts[0]): line.parts[1] for line in whens},
            rulings=[name for name in reach.names if name in self.plan.rulings],
            settings=[name for name in reach.names if name in self.plan.settings],
            gist=tuple(line.text for line in reach.own),
            option=_key(rule),
        )
        if rule.phrase is not None:
            phrase = self.plan.phrases[rule.phrase]
            entry.phrase = _form(phrase.patterns[0], phrase.slots)
            entry.has_words = any(line.kind == "sentence" for line in rule.node.body)
            entry.is_idle = not any(rule.phrase in part[0:3:2] for part in self.chart.kit.parts)
        yield entry

    def _drop_sequences_never_called(self) -> None:
        def is_in(id: str, kept: set[str]) -> bool:
            phase = self.book.phases[id] if id in self.book.phases else self.book.rules[id].phase
            return phase.sequence is None or phase.sequence.id in kept

        called: set[str] = set()
        while True:
            kept = {id: item for id, item in self.items.items() if is_in(id, called)}
            leads = (lead for e in kept.values() if isinstance(e, Entry) for lead in e.leads)
            if (found := {lead.target for lead in leads if lead.kind == "call"}) == called:
                break
            called = found
        self.items = kept

    def _bear(self, rule: Rule) -> None:
        """Find the rules that this one's standing lines bear on."""
        for line in rule.standing if rule.under else self._reaches[rule.id].standing:
            for other in self._affected(rule, line):
                if rule.under and _key(rule) not in other.rulings:
                    other.rulings.append(_key(rule))
                is_beside = line.kind in ("forbid", "require", "allow", "instead")
                is_beside |= line.kind in ("set", "add") and rule.phrase is None
                own = self.entries.get(rule.id, other)
                if is_beside and own is not other and other.id not in own.beside:
                    own.beside.append(other.id)

    def _affected(self, rule: Rule, line: Node) -> Iterator[Entry]:
        first = line.parts[0]
        for entry in self.entries.values():
            reach, home = self._reaches[entry.id], self.book.rules[entry.id].phase
            if line.kind in ("forbid", "require", "allow"):
                is_near = rule.phase in home.outwards() or home.sequence or entry.role != "step"
                applies = bool(is_near) and any(
                    p.text in entry.moves for p in first.parts or [first]
                )
            elif line.kind == "instead":
                applies = line.name == entry.id or line.name in reach.names
            elif line.kind == "when":
                applies = any(lead.target == moment_of(first) for lead in entry.leads)
            elif line.kind in ("set", "add"):
                applies = line.parts[line.kind == "add"].name in reach.names
            else:
                applies = entry.id in re.findall(r"[\w.]+", line.text)
            if applies and not entry.option:
                yield entry


def edition_of(chart: Chart) -> Edition | None:
    """None for a game in Python, whose chart is drawn as it is."""
    return None if chart.game.plan is None else chart.derived(Edition)


def _key(rule: Rule) -> str:
    return rule.under[0] if rule.under else ""


def _form(pattern: Pattern, slots: list[Slot]) -> str:
    """A lone card is called CARD, whatever the rules call it."""
    cards = [slot for slot in slots if slot.type == "card"]
    names = [
        "CARD" if cards == [slot] or slot.name == "this" else slot.name.upper() for slot in slots
    ]
    return "".join(part if isinstance(part, str) else names[part] for part in pattern)
