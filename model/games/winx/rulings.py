"""What the rulebook leaves open, and the numbers that a rules file can change."""

from rulechart.events import limits
from rulechart.model.chart.clauses import Ruling, Setting
from rulechart.model.games.winx.kit import tidy_face

BATTLE = "4 You Battle The Trix"

# fmt: off
RULINGS = (
    Ruling("final_ring_on_tie",
        "A tie means another roll, but the last Ring means sunrise. Which holds when one roll "
        "brings both?",
        {"stop": "Sunrise; the battle scores nothing.",
         "keep_rolling": "The battle is fought out first."},
        "contradiction", f"{BATTLE}; 5 Ending The Game", open_in_print=True),
    Ruling("final_ring_on_result",
        "One roll both settles a battle and brings sunrise. Does the result still count?",
        {"resolve_first": "Yes, and then the sun rises.", "stop": "No, the sun rises at once."},
        "silence", f"{BATTLE}; 5 Ending The Game", open_in_print=True),
    Ruling("key_on_tie",
        "Both symbols act whenever rolled, but ties are mentioned for the Ring alone. Does a Key "
        "act on a tie?",
        {"release": "Yes; much the likelier reading.", "ignore": "No."},
        "ambiguity", "4 Key", open_in_print=True),
    Ruling("captured",
        "Cards that lose are captured, yet all used cards are discarded. What goes to Cloud Tower?",
        {"winx_only": "The Winx; their Power cards are discarded.",
         "winx_and_powers": "The Winx with their Power cards."},
        "contradiction", BATTLE, open_in_print=True),
    Ruling("loans_return_to",
        "A loan goes back to its lender, and a used card to a discard pile. Where does it land?",
        {"discard": "In the lender's discard pile.", "hand": "In the lender's hand."},
        "ambiguity", BATTLE, open_in_print=True),
    Ruling("empty_deck", "The Training Mat is missing. What happens when a deck runs out?",
        {"reshuffle_and_ring": "Shuffle the discards in and move the Rings, as a published "
                               "review describes.",
         "reshuffle": "Shuffle the discards in.", "no_draw": "The player draws no more."},
        "silence", "4 Draw Cards", open_in_print=True),
    Ruling("symbol_on_reroll", "Magix rerolls a face with a Ring or a Key. Does the symbol act?",
        {"fires": "Yes, before the new roll.", "cancelled": "No."},
        "silence", "3 Card Types", open_in_print=True),
    Ruling("final_ring_on_reroll", "The Ring on a rerolled face acts, and is the last. What then?",
        {"stop": "Sunrise; the battle scores nothing.",
         "keep_rolling": "The battle is fought out first."},
        "silence", "3 Card Types; 5 Ending The Game"),
    Ruling("captured_loans", "Where Power cards are captured with their Winx, are loans too?",
        {"returned": "No, they go back to their lenders.", "captured": "Yes."},
        "ambiguity", BATTLE),
    Ruling("magix_lasts", "After a tie the die is rolled again. How long does a boost last?",
        {"battle": "For the whole battle.", "roll": "For the one roll."},
        "silence", BATTLE),
    Ruling("boosts_score", "Does a boost count on the Score card?",
        {"true": "Yes.", "false": "No, only the Winx's own points do."},
        "silence", BATTLE),
    Ruling("power_play", "Can a borrower fail the POWER PLAY?",
        {"always_succeeds": "No.", "may_fail": "Yes, and the lender then keeps the card."},
        "silence", "4 Loaning"),
    Ruling("opening_hand", "Set-up deals no cards. Do players start with a hand?",
        {"none": "No, each draws on her first turn.", "full": "Yes, a full one."},
        "silence", "2 Set Up"),
)

SETTINGS = (
    Setting("hand_size", 6, "A player draws until she holds this many cards.", 1, 200),
    Setting("table_limit", 3, "The most Winx that a player may have on the table.", 1, 50),
    Setting("rings", 5, "The sun rises when the Rings have moved this many times.", 1, 1_000),
    Setting("score_to_beat", 20, "The team needs more points than this."),
    Setting("deck_minimum", 30, "The fewest cards in a legal deck.", 1, limits.CARDS),
    Setting("die", ("1 ring", "3", "4 ring", "5 key", "8 ring", "9"),
        "The faces of the Trix die, which are our own: a number, and perhaps ring or key.",
        1, limits.DIE_FACES, item=tidy_face),
)
