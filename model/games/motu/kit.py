"""The rules worked out once, in the form that guards want."""

from rulechart.model.chart.ruleset import Rules
from rulechart.model.games.motu.cards import (
    CREATURE,
    DISARM,
    FORCE_ON,
    HERO,
    ONLY_ON,
    SEATS,
    TAKES,
    VEHICLE,
    WEAPON,
    MotuCard,
)

BONUSES = ("flying", "spy", "vehicle", "creature", "hero", "spell_caster", "weapon")


class Unit:
    """A card with its traits and abilities read. `marks` are the bonuses that it counts for."""

    def __init__(self, card: MotuCard) -> None:
        self.name = card.name
        self.force = card.force
        self.type = card.type
        self.is_hero = card.type == HERO
        self.is_fighter = card.type in (HERO, CREATURE)
        self.is_weapon = card.type == WEAPON
        self.is_gear = card.type in (WEAPON, VEHICLE)
        self.flies = "flying" in card.traits
        self.leads = "leader" in card.traits
        self.disarms = DISARM in card.ability
        words = {word.replace(" ", "_") for word in (card.type, *card.traits)}
        self.marks = tuple(bonus for bonus in BONUSES if bonus in words)
        self.weapons = next((int(m[1]) for m in map(TAKES.fullmatch, card.ability) if m), 1)
        self.only_on = [m[1] for m in map(ONLY_ON.fullmatch, card.ability) if m]
        self.force_on = {m[2]: int(m[1]) for m in map(FORCE_ON.fullmatch, card.ability) if m}


class Kit:
    def __init__(self, rules: Rules) -> None:
        self.hand_size = rules.number("hand_size")
        self.redraw_limit = rules.number("redraw_limit")
        self.max_fighters = rules.number("max_fighters")
        self.bonus = {bonus: rules.number(f"bonus_{bonus}") for bonus in BONUSES}
        cards = [card for card in rules.cards if isinstance(card, MotuCard)]
        self.units = {seat: {c.name: Unit(c) for c in cards if c.deck == seat} for seat in SEATS}
        self.leaders = {
            seat: {
                c.name: c.count
                for c in cards
                if c.deck == seat and c.count and "leader" in c.traits
            }
            for seat in SEATS
        }
