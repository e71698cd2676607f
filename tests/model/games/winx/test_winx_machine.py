"""Random play under random rules keeps every limit of the rulebook.

The limits are read from the card sheet, and share nothing with the code that enforces them.
"""

from collections import Counter

from any_play import AnyPlay
from any_rules import winx_games
from hypothesis import settings
from hypothesis.stateful import initialize


class WinxPlay(AnyPlay):
    unscored = ()

    @initialize(game=winx_games(turn_limit=60))
    def start(self, game):
        self.begin(*game)

    def laid_out(self, seat):
        table = self.run.table
        return table.players[seat].winx + (table.team if seat == table.active else [])

    def cards_of(self, seat):
        player = self.run.table.players[seat]
        edges = [power for each in self.decks for w in self.laid_out(each) for power in w.powers]
        return [
            *(player.deck + player.hand + player.discard + player.tower),
            *(winx.name for winx in self.laid_out(seat)),
            *(power.card for power in edges if power.owner == seat),
        ]

    def check_limits(self):
        table = self.run.table
        assert self.before.ring <= table.ring <= self.rules["rings"]
        for seat, player in table.players.items():
            assert len(self.laid_out(seat)) <= self.rules["table_limit"]
            for winx in self.laid_out(seat):
                self.check_edges(seat, winx)
            for name in player.tower:
                kind = self.cards[seat, name].type
                assert kind in ("starter", "winx") or (
                    kind == "power" and self.ruling("captured") == "winx_and_powers"
                )
        self.check_battle()
        self.check_turn()
        self.check_result()

    def check_edges(self, seat, winx):
        filled = [power.edge for power in winx.powers]
        assert Counter([*filled, *winx.needs]) == Counter(self.cards[seat, winx.name].edges)
        for power in winx.powers:
            card = self.cards[power.owner, power.card]
            assert card.effect == "wild" or (card.gives or card.name) == power.edge

    def check_battle(self):
        table = self.run.table
        assert not any(winx.needs for winx in table.team)
        assert table.points == sum(self.cards[table.active, w.name].points for w in table.team)
        won = [each.totals for each in self.new if each.type == "fought" and each.winner == "winx"]
        gained = table.score - self.before.score
        assert all(totals["winx"] > totals["trix"] for totals in won)
        # An open ruling can stand between a win and its score.
        self.unscored = won or (self.unscored if self.before.team else [])
        if self.unscored and not self.run.state.endswith("scoring"):
            bare = self.ruling("boosts_score") == "false"
            assert gained == (self.before.points if bare else self.unscored.pop()["winx"])
            self.unscored = []
        else:
            assert gained == 0

    def check_turn(self):
        table, seats = self.run.table, self.run.seats
        if table.turn:
            assert table.active == seats[(table.turn - 1) % len(seats)]
        if self.before.turn not in (0, table.turn):
            assert all(winx.needs for winx in table.players[self.before.active].winx)
        for event in self.new:
            if event.type in ("fielded", "matched", "discarded"):
                assert event.seat == self.before.active
            if event.type == "activated":
                held = len(table.players[event.seat].hand)
                assert held + event.owed == max(held, self.rules["hand_size"])

    def check_result(self):
        table, result = self.run.table, self.run.result
        if result:
            assert table.ring == self.rules["rings"]
            assert result.winner == ("winx" if table.score >= 21 else "trix")
        elif not table.team:
            assert table.ring < self.rules["rings"]


TestWinxPlay = WinxPlay.TestCase
TestWinxPlay.settings = settings(stateful_step_count=25)
