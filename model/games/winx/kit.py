"""The rules worked out once, in the form that guards want."""

import re

from rulechart.events.errors import quoted
from rulechart.model.chart.ruleset import Rules
from rulechart.model.games.winx.cards import MAGIX, POWER, STARTER, WinxCard


def tidy_face(text: str) -> str:
    """A die face in its one spelling: a number, then `ring` or `key` if it has a symbol."""
    face = re.fullmatch(r"([0-9]{1,6})[ +]*(ring|key)?", text.lower())
    if face is None:
        raise ValueError(f'a die face is like "6", "4 ring" or "5 key", not {quoted(text)}')
    return f"{int(face[1])} {face[2] or ''}".strip()


class Deck:
    """One deck's cards by name: what each Power card gives, and each Magix card's effect."""

    def __init__(self, cards: list[WinxCard]) -> None:
        self.cards = {card.name: card for card in cards}
        self.starter = next((c.name for c in cards if c.type == STARTER and c.count), "")
        self.winx = {card.name: card for card in cards if card.is_winx}
        self.gives = {card.name: card.gives or card.name for card in cards if card.type == POWER}
        self.effects = {c.name: c.effect.partition(" ")[0] for c in cards if c.type == MAGIX}

    def amount(self, magix: str) -> int:
        return int(self.cards[magix].effect.partition(" ")[2])


class Kit:
    def __init__(self, rules: Rules) -> None:
        self.hand_size = rules.number("hand_size")
        self.table_limit = rules.number("table_limit")
        self.rings = rules.number("rings")
        self.score_to_beat = rules.number("score_to_beat")
        self.die = rules.items("die")
        self.numbers = {face: int(face.partition(" ")[0]) for face in self.die}
        cards = [card for card in rules.cards if isinstance(card, WinxCard)]
        self.decks = {deck: Deck([c for c in cards if c.deck == deck]) for deck in rules.decks}
