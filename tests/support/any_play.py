"""A state machine that plays any game at random, for each game to add its own limits to."""

from collections import Counter
from random import Random

import msgspec
import pytest
from any_rules import seeds
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from rulechart.model.chart.prompt import IllegalMove
from rulechart.model.runners.engines import start_run


class AnyPlay(RuleBasedStateMachine):
    """A subclass calls `begin`, and supplies `check_limits()`.

    `new` holds the events of the latest answer, and `before` the table as it was until then.
    """

    def begin(self, chart, players):
        self.rules = chart.rules
        self.cards = {(card.deck, card.name): card for card in chart.rules.cards}
        self.moves = set(chart.game.all_moves(chart.rules))
        self.run = start_run(chart, players)
        self.folded = chart.table(self.run.seats)
        self.before = chart.table(self.run.seats)
        self.decks = {
            seat: +Counter({c.name: c.count for c in chart.rules.cards if c.deck == seat})
            for seat in self.run.seats
        }
        self.fold(self.run.events)

    def ruling(self, key):
        return self.run.table.picks.get(key, self.rules[key])

    def fold(self, events):
        """Each event goes through JSON first, as it would in a file."""
        self.new = events
        for event in events:
            msgspec.json.decode(msgspec.json.encode(event), type=type(event)).apply(self.folded)

    @rule(seed=seeds, count=st.integers(10, 60))
    def play_a_while(self, seed, count):
        luck = Random(seed)
        for _ in range(count):
            if self.run.over:
                self.begin(self.run.chart, self.run.seats)
            self.before, logged = self.run.table.copy(), len(self.run.events)
            self.run.answer(luck.choice(self.run.prompt.options))
            self.fold(self.run.events[logged:])
            self.all_is_well()

    @rule(seed=seeds)
    def try_illegal_moves(self, seed):
        prompt, before = self.run.prompt, self.run.key()
        if prompt and prompt.kind == "choice":
            illegal = sorted(self.moves.difference(prompt.options))
            for move in Random(seed).sample(illegal, 20):
                with pytest.raises(IllegalMove) as refused:
                    self.run.answer(move)
                assert refused.value.clause in self.run.chart.clauses
            assert self.run.key() == before

    @rule()
    def carry_on_with_a_copy(self):
        self.run = self.run.copy()

    @rule()
    def carry_on_from_the_position(self):
        if not self.run.over:
            self.run = start_run(self.run.chart, self.run.seats, self.run.position())

    @invariant()
    def all_is_well(self):
        run = self.run
        assert run.halted is None or run.halted.reason == "turn_limit"
        assert (self.folded.key(), self.folded.turn) == (run.table.key(), run.table.turn)
        held = {seat: Counter() for seat in run.seats}
        for zone in run.table.zones():
            for seat, card in zip(zone.owners(), zone.cards, strict=True):
                held[seat][card] += 1
        assert held == self.decks
        if run.prompt and run.prompt.kind == "choice":
            assert len(self.moves.intersection(run.prompt.options)) == len(run.prompt.options)
        self.check_limits()
