"""The rulebook in our own words."""

from rulechart.model.chart.clauses import Clause, Omission

# fmt: off
DECKS = Clause("setup.decks",
    "One player takes the Good deck and the other the Evil deck. Each has two discard piles, "
    "the Reserve and the Casualty pile.", "Decks")
PHASES = Clause("turn.phases",
    "A turn runs through four phases: Draw, Redraw, Battle and Discard.", "Turn sequence")
FILL_HAND = Clause("draw.fill",
    "Both players draw until they hold {hand_size} cards.", "Draw phase")
RESHUFFLE = Clause("draw.reshuffle",
    "A player who must draw from an empty deck shuffles the Reserve into a new deck. With both "
    "empty, the hand stays short.", "Draw phase")
ATTENDANCE = Clause("draw.attendance",
    "House rule: once hands are drawn, a die is rolled for every Hero and Creature held. A 4, 5 "
    "or 6 keeps that card out of this turn's battle.", "Optional attendance rule")
REDRAW = Clause("redraw.discard",
    "Each player may throw in as many as {redraw_limit} cards from hand.", "Redraw phase")
REFILL = Clause("redraw.refill",
    "After throwing cards in, players draw back up to {hand_size}.", "Redraw phase")
FROM_HAND = Clause("play.hand",
    "Each player chooses cards from hand, perhaps none, and lays them face up.", "Battle phase")
FIGHTERS = Clause("play.fighters",
    "A play holds at most {max_fighters} Heroes and Creatures.", "Battle phase")
SAME_HERO = Clause("play.same_hero",
    "A play never holds two copies of one Hero.", "Battle phase")
ONE_SPECIAL = Clause("play.special", "A play may hold one Special card.", "Battle phase")
ONE_PLOT = Clause("play.plot", "A play may hold one Plot Device.", "Battle phase")
NEEDS_HERO = Clause("attach.hero",
    "Weapons and Vehicles are played by attaching them to a Hero in the play.", "Battle phase")
ONE_WEAPON = Clause("attach.weapon",
    "A Hero carries one Weapon, or as many as the Hero's card allows.", "Battle phase")
ONE_VEHICLE = Clause("attach.vehicle", "A Hero rides at most one Vehicle.", "Battle phase")
BARE_CREATURES = Clause("attach.creature",
    "A Creature takes neither Weapon nor Vehicle.", "Battle phase")
FLIERS_WALK = Clause("attach.flying", "A Hero who flies cannot ride.", "Card list notation")
ONLY_ON = Clause("attach.only",
    "A card that is only for a named Hero can be played with nobody else.", "Card lists")
DISARM = Clause("battle.disarm",
    "A card that disarms, such as the Whip, makes one armed opposing Hero drop a Weapon, which "
    "goes to its owner's Reserve.", "Card lists")
FORCE = Clause("battle.force",
    "A side's total starts as the sum of the Force of its played cards.", "Battle phase")
FORCE_ON = Clause("battle.force_on",
    "A card with a Force of its own for a named Hero has that Force when attached to that Hero.",
    "Card lists")
COUNTS_AS = Clause("battle.counts_as",
    "A played card counts towards the bonus for its type and for each of its traits, so a Weapon "
    "can also be a Spell Caster.", "Card lists")
WINNER_KEEPS = Clause("discard.winner",
    "The higher total wins the battle. The winner's played cards go to the Reserve.",
    "Discard phase")
LOSER_FALLS = Clause("discard.loser",
    "The loser's cards go to the Casualty pile, never the Reserve.", "Discard phase")
TIE = Clause("battle.tie",
    "With equal totals, each side's cards go to its own Reserve.", "Discard phase")
LEADERS = Clause("end.leaders",
    "A player whose Leaders all lie in the Casualty pile loses, and the other player wins.",
    "Object")
# fmt: on


def most(bonus: str) -> Clause:
    kind = bonus.replace("_", " ").title()
    text = f"Whoever played more {kind} cards gains {{bonus_{bonus}}} points."
    return Clause(f"bonus.{bonus}", text, "Battle phase")


READINGS = (
    "The winner of a battle keeps the cards that were not played.",
    "An empty deck is rebuilt only once a card is due, so cards just thrown in can come back.",
    "Good throws cards in before Evil does, face up. Both then draw.",
    "Only played cards score. A Plot Device stands alone and gives only its Force.",
    "The same Hero means the same printed name, so Prince Adam may play beside He-Man.",
    "Thunder Punch power is a play's one Special card, and He-Man must be in that play.",
    "The Leaders are the cards marked (Leader). Stondar's description has the word, but no mark.",
    "The Whip must strike if any opposing Hero is armed.",
    "The attendance rule stands at the top of the rulebook's file, but belongs to another game, "
    "about mobsters. It is offered as a house rule, off by default. Rolls are secret, and cards "
    "drawn in the Redraw phase do not roll.",
)

OMISSIONS = (
    Omission("The introduction, and the descriptions in the card lists", "They set no rule."),
    Omission("The reasons why a mobster is absent", "They are flavour, from another game."),
    Omission("The web page's menus and links around the rules", "They are not part of the game."),
)
