"""The rulebook in our own words."""

from rulechart.model.chart.clauses import Clause, Omission

# fmt: off
PLAYERS = Clause("setup.players",
    "Two to five players form one team against the Trix, each as a different character.",
    "1 Object of the Game; Playing With 3 to 5 Players")
MIDNIGHT = Clause("setup.midnight",
    "Play starts at midnight, with the Sun Rings on the first finger.", "2 Set Up")
DECK = Clause("setup.deck",
    "A deck has at least {deck_minimum} cards, and all its Winx cards show one character.",
    "2 Set Up")
STARTER = Clause("setup.starter",
    "Each player takes the Starter out of her deck and begins with it on the table.", "2 Set Up")
YOUNGEST = Clause("turn.youngest",
    "The youngest player, who has the first seat, takes the first turn.", "4 On Your Turn")
NEXT_PLAYER = Clause("turn.next", "When a turn ends, the next player takes hers.", "4 On Your Turn")
DRAW = Clause("draw.fill",
    "A turn opens with its player drawing until she holds {hand_size} cards.", "4 Draw Cards")
EMPTY_DECK = Clause("draw.empty",
    "The Training Mat says what happens when a deck runs out. With no discards either, the hand "
    "stays short.", "4 Draw Cards")
ANY_ACTIONS = Clause("play.any",
    "On her turn a player takes as many actions with cards from her hand as she likes.",
    "4 Play Cards")
THREE_WINX = Clause("play.winx",
    "She may lay Winx cards down, so long as she has no more than {table_limit} on the table.",
    "4 Play Cards")
MATCH = Clause("play.power",
    "She may put a Power card on an empty edge of her own Winx that asks for it. A Winx with "
    "every edge filled is ready.", "4 Play Cards")
LOAN = Clause("loan.lend",
    "She may lend any number of Power cards, each onto a matching empty edge of a friend's Winx. "
    "A lent card is still hers.", "4 Loaning")
POWER_PLAY = Clause("loan.power_play",
    "Before she gets the card, the borrower does the POWER PLAY that is printed on it.",
    "4 Loaning")
DISCARD = Clause("discard.any",
    "After playing she may discard any cards from hand. She draws no new ones until her next "
    "turn.", "4 On Your Turn")
ANYTIME = Clause("magix.anytime",
    "Magix can be cast on anyone's turn. A window for it opens ahead of every action, and on "
    "either side of every roll.", "3 Card Types")
BREAKS_RULES = Clause("magix.effect",
    "A Magix card does what it says, even where the basic rules say otherwise.", "3 Card Types")
IN_BATTLE = Clause("magix.battle",
    "While a battle is on, everyone can help it along with Magix.", "4 You Battle The Trix")
MUSTER = Clause("battle.ready",
    "At the end of her turn all of a player's ready Winx go into battle. With none ready, the "
    "turn just ends.", "4 You Battle The Trix")
POINTS = Clause("battle.points",
    "The team's total is the sum of the Battle Points of the Winx in the battle.",
    "4 You Battle The Trix")
ROLL = Clause("battle.roll", "The Trix's total is a roll of their die: {die}.",
    "4 You Battle The Trix")
TIE = Clause("battle.tie",
    "Equal totals settle nothing, and the die is rolled until they differ.",
    "4 You Battle The Trix")
LOSS = Clause("battle.lose",
    "With the lower total the Winx are captured, and go under Cloud Tower.",
    "4 You Battle The Trix")
WIN = Clause("battle.win",
    "With the higher total the Winx win: their total is added to the score, and they go to the "
    "discard pile.", "4 You Battle The Trix")
RING = Clause("symbol.ring",
    "Whenever a Ring is rolled, on a tie too, the Sun Rings move on by one finger.", "4 Ring")
KEY = Clause("symbol.key",
    "Whenever a Key is rolled, the cards in Cloud Tower go free, each to its owner's discard "
    "pile. Winx who lose on that same roll are still captured.", "4 Key")
RETURN_LOANS = Clause("loan.return",
    "After a battle, borrowed cards go back to whoever lent them.", "4 You Battle The Trix")
USED_CARDS = Clause("battle.used",
    "Every card that has been used ends up in its owner's discard pile.", "4 You Battle The Trix")
SUNRISE = Clause("end.sunrise",
    "The sun rises, and play stops, once the Rings have moved {rings} times.", "5 Ending The Game")
SCORE = Clause("end.score",
    "At sunrise the team wins with a score above {score_to_beat}. Otherwise the Trix do.",
    "5 Ending The Game")
# fmt: on

READINGS = (
    "The rulebook prints no cards, die faces or Training Mat. The cards and the die here are our "
    "own inventions. They are data, so anyone who has the real ones can put those in.",
    "The sun rises on the Rings' fifth move. If a reshuffle makes that move, play stops there, "
    "even in a battle. So does a battle still being fought after the last Ring, at a reshuffle.",
    "The 6 on a Starter is a badge, not its points. The Starter counts towards the deck's minimum.",
    "A player lends only in her own turn, and only cards that she holds. A card whose POWER PLAY "
    "was failed may be offered again.",
    "A card that has been laid down stays put until its battle. Once a player starts to discard, "
    "she plays no more cards.",
    "The Magix window goes round in seat order, starting with the player whose turn it is, and "
    "stops at each who holds a card that could act. It starts again after each card played.",
    "When a losing roll shows the Key, the old captives leave before the new ones arrive.",
    "A Magix card is discarded as it is cast, so a reshuffle that it causes takes it in.",
    "A rerolled face is never compared with the team's total, so it is never a tie.",
    "A wild Magix card on an edge is no loan: after the battle it is discarded.",
)

OMISSIONS = (
    Omission("Which hand and finger wear the ring", "Only the number of moves matters."),
    Omission("Finding out who is youngest", "Players take the seats in that order."),
    Omission("Friends calling out what they need", "It is table talk: empty edges are public."),
    Omission("Pointing a lent card's arrow at its lender", "Each card knows its owner."),
    Omission("Acting out a POWER PLAY", "People do that. The model records whether it worked."),
    Omission("Table room, Starter Sets and Booster Packs", "They do not bear on play."),
)
