"""Games played from a script, and the link between a clause and its example."""

import functools
from collections import Counter

import pytest

from rulechart.diagrams.rule_diagrams.sources import book_of
from rulechart.events.header import Position
from rulechart.model.chart.outline import outline_of
from rulechart.model.chart.prompt import IllegalMove
from rulechart.model.dialect.dialect import dialect_of
from rulechart.model.language.play.copies import name_of
from rulechart.model.runners.engines import start_run

_cited = set()


def cards(text):
    """The names in a list such as `Teela, Orco`."""
    return [name.strip() for name in text.split(",") if name.strip()]


def groups(text):
    """The stacks in a list such as `He-Man + Mace, Orco`."""
    return [[name.strip() for name in group.split("+")] for group in cards(text)]


def lay(table, seat, names, zone, onto=""):
    """Takes cards out of a seat's deck, for a stated position. Gives the last of them."""
    card = None
    for name in names:
        card = table.copy_in(f"{seat}.deck", name)
        table.shift([card], f"{seat}.deck", zone, "", onto)
    return card


def cut_down(table, seat, names, zone):
    """Leaves only these cards in a seat's deck. The rest go to a zone."""
    rest = Counter(names_in(table, f"{seat}.deck")) - Counter(names)
    lay(table, seat, rest.elements(), zone)


def names_in(table, zone):
    return [*map(name_of, table.piles[zone])]


def stacks_in(table, zone):
    """Each card of a zone, followed by those that it carries."""
    return [[*map(name_of, table.with_loads([card]))] for card in table.piles[zone]]


class Script:
    """A game that is given its answers. The referee answers from `referee`, and nothing else."""

    def __init__(self, chart, players=None, phase=None, table=None, referee=None):
        start = None
        if phase:
            dialect = dialect_of(chart)
            dialect.arrange(table, "phase", phase)
            start = Position(dialect.opening(table), table.saved())
        self.run = start_run(chart, players, start)
        self.referee = referee or {}
        self.give()

    def give(self, *answers):
        self._settle()
        for answer in answers:
            self.run.answer(answer)
            self._settle()
        return self

    def _settle(self):
        run = self.run
        while run.prompt and run.prompt.kind == "ruling":
            run.answer(self.referee[run.prompt.ruling])
        _cited.update(clause.id for id in run.trail for clause in run.chart.edges[id].cites)

    def refuses(self, move):
        """The id of the clause that refuses a move. A refusal must leave the game as it was."""
        before = self.run.key(), len(self.run.events)
        with pytest.raises(IllegalMove) as refused:
            self.run.answer(move)
        assert (self.run.key(), len(self.run.events)) == before
        assert set(refused.value.legal) == set(self.options)
        self.reason = refused.value.reason
        _cited.add(refused.value.clause)
        return refused.value.clause

    def logged(self, kind):
        return [event for event in self.run.events if event.type == kind]

    @property
    def table(self):
        return self.run.table

    @property
    def asked(self):
        return self.run.prompt.who

    @property
    def options(self):
        return list(self.run.prompt.options) if self.run.prompt else []

    @property
    def winner(self):
        """Who won the game, `nobody` for a draw, or None while it goes on."""
        assert self.run.halted is None
        return self.run.result and (self.run.result.winner or "nobody")

    @property
    def totals(self):
        return self.logged("fought")[-1].totals


def example(*clauses):
    """Marks a test as the example of some clauses. It fails unless play really cited them."""

    def mark(test):
        @functools.wraps(test)
        def checked(*arguments, **named):
            _cited.clear()
            test(*arguments, **named)
            assert set(clauses) <= _cited

        checked.clauses = clauses
        return checked

    return mark


def clauses_without_an_example(game, tests):
    """The clauses that none of a module's tests is an example of.

    `Rulings` has the options, and the test of new cards has the phrases.
    """
    shown = {id for test in tests.values() for id in getattr(test, "clauses", ())}
    shown |= {id for id, rule in book_of(game.rulebook).rules.items() if rule.phrase is not None}
    shown |= {f"{ruling.key}.{option}" for ruling in game.rulings for option in ruling.options}
    return {clause.id for edge in outline_of(game.chart).edges for clause in edge.cites} - shown


class Rulings(dict):
    """For each ruling, a scene that it decides and what each option makes of that scene."""

    def decides(self, **expected):
        def register(scene):
            self[scene.__name__] = scene, expected
            return scene

        return register

    def cases(self):
        return [(key, option) for key, (_, expected) in self.items() for option in expected]

    def check_settled(self, key, option):
        scene, expected = self[key]
        game, seen = scene(**{key: option})
        assert seen == expected[option]
        assert not game.logged("ruled")

    def check_left_open(self, key, option):
        scene, expected = self[key]
        game, seen = scene(**{key: "open"}, referee={key: option})
        assert seen == expected[option]
        assert [(pick.ruling, pick.option) for pick in game.logged("ruled")] == [(key, option)]

    def check_complete(self, game):
        """Every option is here, the default first, and no two give the same result."""
        listed = {key: list(expected) for key, (_, expected) in self.items()}
        assert listed == {ruling.key: list(ruling.options) for ruling in game.rulings}
        for _, expected in self.values():
            assert len(set(map(repr, expected.values()))) == len(expected)
