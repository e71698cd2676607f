"""Games played from a script, and the link between a clause and its example."""

import functools

import pytest

from rulechart.events.header import Position
from rulechart.model.chart.outline import outline_of
from rulechart.model.chart.prompt import IllegalMove
from rulechart.model.runners.engines import start_run

_cited = set()


def cards(text):
    """The names in a list such as `Teela, Orco`."""
    return [name.strip() for name in text.split(",") if name.strip()]


def groups(text):
    """The stacks in a list such as `He-Man + Mace, Orco`."""
    return [[name.strip() for name in group.split("+")] for group in cards(text)]


class Script:
    """A game that is given its answers. The referee answers from `referee`, and nothing else."""

    def __init__(self, chart, players=None, state=None, table=None, referee=None):
        start = Position(state, table.saved()) if state else None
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
    """The clauses, under any rules, that none of a module's tests is an example of."""
    shown = {id for test in tests.values() for id in getattr(test, "clauses", ())}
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
