"""Random play under random rules keeps every limit of the rulebook.

The limits are read from the card sheet, and share nothing with the code that enforces them.
"""

from collections import Counter

from any_play import AnyPlay
from any_rules import winx_games
from hypothesis import settings
from hypothesis.stateful import initialize

from rulechart.model.language.play.copies import name_of


class WinxPlay(AnyPlay):
    @initialize(game=winx_games(turn_limit=60))
    def start(self, game):
        self.begin(*game)

    def begin(self, chart, players):
        super().begin(chart, players)
        self.points = self.unscored = 0

    def card(self, copy):
        return self.cards[self.run.table.owners[copy], name_of(copy)]

    def needs(self, table, winx):
        filled = Counter(table.marks[card]["edge"] for card in table.loads.get(winx, ()))
        assert filled <= Counter(self.card(winx).edges)
        return Counter(self.card(winx).edges) - filled

    @property
    def team(self):
        table = self.run.table
        return [winx for seat in table.seats for winx in table.piles[f"{seat}.in_battle"]]

    def check_limits(self):
        table = self.run.table
        assert self.before.ring <= table.ring <= self.rules["rings"]
        for seat in table.seats:
            laid_out = table.piles[f"{seat}.row"] + table.piles[f"{seat}.in_battle"]
            assert len(laid_out) <= self.rules["table_limit"]
            for winx in table.piles[f"{seat}.row"]:
                self.check_edges(winx)
        for kind in (self.card(captive).type for captive in table.piles["cloud_tower"]):
            assert kind in ("starter", "winx") or (
                kind == "power" and self.ruling("captured") == "winx_and_powers"
            )
        self.check_battle()
        self.check_turn()
        self.check_result()

    def check_edges(self, winx):
        table = self.run.table
        self.needs(table, winx)
        for power in table.loads.get(winx, ()):
            card = self.card(power)
            assert card.effect == "wild" or (card.gives or card.name) == table.marks[power]["edge"]

    def check_battle(self):
        table, scored = self.run.table, 0
        for winx in self.team:
            assert len(table.loads.get(winx, ())) in (0, len(self.card(winx).edges))
        for event in self.new:
            if event.type == "mustered":
                assert not any(self.needs(self.before, winx) for winx in self.team)
                assert not self.unscored
                self.points = sum(self.cards[event.seat, name].points for name in event.winx)
            if event.type == "fought" and event.winner == "winx":
                assert event.totals["winx"] > event.totals["trix"]
                self.unscored = event.totals["winx"]
        # An open ruling can stand between a win and its score.
        if self.unscored and not (self.run.prompt and self.run.prompt.ruling == "boosts_score"):
            scored = self.points if self.ruling("boosts_score") == "false" else self.unscored
            self.unscored = 0
        assert table.score - self.before.score == scored

    def check_turn(self):
        table, seats, before = self.run.table, self.run.seats, self.before
        active = seats[(before.turn - 1) % len(seats)]
        late = "allowed" in (self.ruling("late_magix"), self.ruling("wild_in_battle"))
        if before.turn not in (0, table.turn) and not late:
            assert all(self.needs(table, winx) for winx in table.piles[f"{active}.row"])
        for event in self.new:
            if event.type in ("fielded", "matched", "discarded"):
                assert event.seat == active
            if event.type == "activated":
                assert event.seat == seats[(table.turn - 1) % len(seats)]
                held = len(table.piles[f"{event.seat}.hand"])
                assert held + event.owed == max(held, self.rules["hand_size"])

    def check_result(self):
        table, result = self.run.table, self.run.result
        if result:
            assert table.ring == self.rules["rings"]
            assert result.winner == ("winx" if table.score >= 21 else "trix")
        elif not self.team and self.ruling("late_magix") != "allowed":
            assert table.ring < self.rules["rings"]


TestWinxPlay = WinxPlay.TestCase
TestWinxPlay.settings = settings(stateful_step_count=25)
