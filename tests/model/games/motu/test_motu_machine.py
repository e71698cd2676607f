"""Random play under random rules keeps every limit of the rulebook.

The limits name cards as the rulebook does, and share nothing with the code that enforces them.
"""

from any_play import AnyPlay
from any_rules import motu_games
from hypothesis import settings
from hypothesis.stateful import initialize
from scripted import names_in, stacks_in

KINDS = ("flying", "spy", "vehicle", "creature", "hero", "spell caster", "weapon")


class MotuPlay(AnyPlay):
    @initialize(game=motu_games(turn_limit=30))
    def start(self, game):
        self.begin(*game)

    def play_of(self, table, seat):
        return stacks_in(table, f"{seat}.face_down") + stacks_in(table, f"{seat}.play")

    def of_type(self, seat, names, kind):
        return [name for name in names if self.cards[seat, name].type == kind]

    def check_limits(self):
        table = self.run.table
        for seat in table.seats:
            hand, absent, thrown, casualty = (
                table.piles[f"{seat}.{pile}"]
                for pile in ("hand", "absent", "thrown_in", "casualty")
            )
            assert len(hand) + len(absent) <= self.rules["hand_size"]
            assert len(thrown) <= self.rules["redraw_limit"]
            assert {*casualty} >= {*self.before.piles[f"{seat}.casualty"]}
            assert self.rules["attendance"] or not absent
            play = self.play_of(table, seat)
            self.check_play(seat, [first for first, *_ in play])
            for first, *carried in play:
                self.check_fighter(seat, self.cards[seat, first], carried)
        self.check_battle()
        self.check_result()

    def check_play(self, seat, names):
        limit = self.rules["max_fighters"]
        heroes, creatures = (self.of_type(seat, names, kind) for kind in ("hero", "creature"))
        others = [name for name in names if name not in heroes + creatures]
        assert len(heroes) <= limit and len(creatures) <= limit
        assert len(heroes + creatures) <= limit or self.ruling("fighter_limit") == "each"
        assert len(set(heroes)) == len(heroes)
        assert len(set(creatures)) == len(creatures) or self.ruling("same_creature") == "allowed"
        extras = sorted(self.cards[seat, name].type for name in others)
        assert extras in ([], ["plot"], ["special"], ["plot", "special"])
        assert "Thunder Punch power" not in others or "He-Man" in heroes

    def check_fighter(self, seat, fighter, carried):
        weapons, vehicles = (self.of_type(seat, carried, kind) for kind in ("weapon", "vehicle"))
        assert len(weapons) + len(vehicles) == len(carried)
        assert fighter.type == "hero" or not carried
        assert len(weapons) <= (2 if fighter.name == "Man-At-Arms" else 1)
        assert len(vehicles) <= (0 if "flying" in fighter.traits else 1)
        assert "Power Sword" not in weapons or fighter.name == "He-Man"

    def check_battle(self):
        """Add the totals up again, where no Whip or ruling changes the plain arithmetic."""
        fought = [event for event in self.new if event.type == "fought"]
        stacks = {seat: self.play_of(self.before, seat) for seat in self.decks}
        plays = {seat: [name for stack in stacks[seat] for name in stack] for seat in stacks}
        if not fought or "Whip" in plays["evil"] or self.ruling("bonus_counts") != "cards":
            return
        cards = {seat: [self.cards[seat, name] for name in play] for seat, play in plays.items()}
        totals = {seat: sum(card.force for card in play) for seat, play in cards.items()}
        for together in (
            stacks["evil"] if self.ruling("with_hero") == "attached" else [plays["evil"]]
        ):
            totals["evil"] += 7 * ("Skeletor" in together and "Havok Staff" in together)
        for kind in KINDS:
            has = {s: sum(kind in (c.type, *c.traits) for c in play) for s, play in cards.items()}
            ahead = [seat for seat in has if has[seat] == max(has.values()) > 0]
            for seat in ahead if len(ahead) == 1 or self.ruling("tied_bonus") == "both" else ():
                totals[seat] += 5
        assert fought[0].totals == totals

    def check_result(self):
        if self.run.result or any(event.type == "turn_began" for event in self.new):
            standing = {seat for seat in self.decks if self.has_a_leader(seat)}
            assert (len(standing) < 2) == (self.run.result is not None)
            assert len(standing) != 1 or standing == {self.run.result.winner}

    def has_a_leader(self, seat):
        fallen = names_in(self.run.table, f"{seat}.casualty")
        one_will_do = self.ruling("leaders_lost") == "each_name"
        return any(
            fallen.count(card.name) < (1 if one_will_do else card.count)
            for card in self.rules.cards
            if card.deck == seat and "leader" in card.traits
        )


TestMotuPlay = MotuPlay.TestCase
TestMotuPlay.settings = settings(stateful_step_count=25)
