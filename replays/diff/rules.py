"""What differs between two rule sets of one game."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import msgspec

from rulechart.events.errors import InputError
from rulechart.model.chart.cards import Card
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.clauses import OPEN
from rulechart.model.chart.game import Game
from rulechart.replays.diff.changes import CardChange, RuleChange, TransitionChange, ValueChange


class RulesDiff(msgspec.Struct, frozen=True):
    """From rule set A to rule set B. It is true if anything differs."""

    game: str
    rulings: tuple[ValueChange, ...]
    numbers: tuple[ValueChange, ...]
    cards: tuple[CardChange, ...]
    transitions: tuple[TransitionChange, ...]
    rulebook: tuple[RuleChange, ...] = ()

    @property
    def values(self) -> tuple[ValueChange, ...]:
        return (*self.rulings, *self.numbers)

    @property
    def edits(self) -> tuple[RuleChange | ValueChange | CardChange, ...]:
        return (*self.rulebook, *self.values, *self.cards)

    @property
    def acting(self) -> list[RuleChange | ValueChange]:
        """The edits, cards aside, that could make a game go differently."""
        return [*self.values, *(each for each in self.rulebook if each.acts)]

    def __bool__(self) -> bool:
        return bool(self.edits)

    def text(self) -> str:
        rules = ("\n    ".join([str(each), *each.lines()]) for each in self.rulebook)
        parts = {
            "Rules": tuple(rules),
            "Rulings": self.rulings,
            "Numbers": self.numbers,
            "Cards": self.cards,
            "Transitions": self.transitions,
        }
        blocks = [
            "\n".join([heading, *(f"  {change}" for change in changes)])
            for heading, changes in parts.items()
            if changes
        ]
        return "\n\n".join(blocks) or "The rules are the same."

    def report(self) -> dict[str, Any]:
        """What `diff --json` prints."""
        return {"kind": "rules", "same": not self, **msgspec.to_builtins(self)}


@lru_cache(maxsize=64)
def diff_rules(a: Chart, b: Chart) -> RulesDiff:
    """The rules, rulings, numbers, cards and transitions that differ."""
    if a.game.name != b.game.name:
        raise InputError(f"{a.game.name} and {b.game.name} are different games")
    rulings = {ruling.key for ruling in a.game.rulings}
    values = [
        ValueChange(key, value, b.rules[key])
        for key, value in a.rules.values.items()
        if value != b.rules.values.get(key, value)
    ]
    return RulesDiff(
        a.game.name,
        tuple(change for change in values if change.key in rulings),
        tuple(change for change in values if change.key not in rulings),
        tuple(_cards(a.rules.cards, b.rules.cards)),
        (*_only_in(a, b, "removed"), *_only_in(b, a, "added")),
        tuple(_rulebooks(a, b)),
    )


def _rulebooks(a: Chart, b: Chart) -> Iterator[RuleChange]:
    old, new = a.game.rulebook, b.game.rulebook
    if (old is None) != (new is None):
        raise InputError(f"one {a.game.name} is written in Python, and the other is a rulebook")
    if old is not None and new is not None and not is_same_rulebook(a.game, b.game):
        from rulechart.replays.diff.rulebooks import rule_changes

        yield from rule_changes(old, new)


def is_same_chart(a: Chart, b: Chart) -> bool:
    is_alike = a.rules.values == b.rules.values and a.rules.rows == b.rules.rows
    return is_alike and is_same_rulebook(a.game, b.game)


def is_same_rulebook(a: Game, b: Game) -> bool:
    """Whatever their files are called. It holds for games in Python."""
    one, other = ([t.text for t in g.rulebook.texts] if g.rulebook else [] for g in (a, b))
    return one == other


def renames(a: tuple[Card, ...], b: tuple[Card, ...]) -> dict[tuple[str, str], str]:
    """The new name of each card of A, by deck and name, that B has only in a `was` cell."""
    old, new = ({(card.deck, card.name) for card in cards} for cards in (a, b))
    added = (card for card in b if (card.deck, card.name) not in old)
    claimed = {(card.deck, getattr(card, "was", "")): card.name for card in added}
    return {key: name for key, name in claimed.items() if key in old - new}


def _cards(a: tuple[Card, ...], b: tuple[Card, ...]) -> Iterator[CardChange]:
    old, new = ({(card.deck, card.name): card for card in cards} for cards in (a, b))
    for (deck, was), name in renames(a, b).items():
        new[deck, was] = new.pop((deck, name))
    for key in {**old, **new}:
        if key not in old or key not in new:
            yield CardChange(*key, "added" if key in new else "removed")
        elif old[key] != new[key]:
            # Each version of a rulebook has a class of card, and perhaps columns, of its own.
            before, after = old[key].cells(), new[key].cells()
            cells = {n: (c, after[n]) for n, c in before.items() if c != after.get(n, c)}
            cells.pop("was", None)
            if cells or (type(old[key]) is type(new[key]) and before == after):
                yield CardChange(*key, "changed", cells)


def _only_in(chart: Chart, other: Chart, change: str) -> Iterator[TransitionChange]:
    """Between two versions of a rulebook, the rules say it better."""
    for edge in chart.edges.values() if is_same_rulebook(chart.game, other.game) else ():
        if edge.id not in other.edges:
            clauses = tuple(clause.id for clause in edge.cites)
            yield TransitionChange(edge.id, change, edge.source, edge.says, clauses)
    if chart.game.plan is not None and is_same_rulebook(chart.game, other.game):
        yield from _options_only_in(chart, other, change)


def _options_only_in(chart: Chart, other: Chart, change: str) -> Iterator[TransitionChange]:
    """An option may have no transition of its own: it orders rules, or a rule reads it."""
    plan = chart.game.plan
    for key, ruling in plan.rulings.items():
        for option, meaning in ruling.options.items():
            if chart.rules[key] not in (option, OPEN) or other.rules[key] in (option, OPEN):
                continue
            if any(option in edge.under.get(key, ()) for edge in chart.edges.values()):
                continue
            orders = [order for order in plan.orders if order.under == (key, option)]
            rules = [side[0] for order in orders for side in (order.first, order.then)]
            # Of the states that may read a ruling, the one that reads fewest is where it acts.
            readers = (each for each in plan.states if key in each.consults and each.transitions)
            found = [each for each in plan.states if each.rule in rules[:1]]
            for state in (found or sorted(readers, key=lambda each: len(each.consults)))[:1]:
                clauses = tuple(dict.fromkeys(rules or state.transitions[0].cites[:1]))
                yield TransitionChange(f"{key}.{option}", change, state.path, meaning, clauses)
