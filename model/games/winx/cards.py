"""The card sheet: its columns, and the vocabulary of Magix effects."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from rulechart.events.errors import quoted
from rulechart.model.chart.cards import Card, Names, Row, Sheet, distinct, loose
from rulechart.model.chart.prompt import CHANCE, REFEREE
from rulechart.model.chart.ruleset import Rules

STARTER, WINX, POWER, MAGIX = TYPES = ("starter", "winx", "power", "magix")
EFFECTS = ("boost 2", "reroll", "draw 2", "rescue", "wild", "hold ring")
MOST_EDGES = 4

_COLUMNS_OF = {
    STARTER: ("character", "points", "edges"),
    WINX: ("character", "points", "edges"),
    POWER: ("gives", "power_play"),
    MAGIX: ("effect",),
}


class WinxCard(Card, frozen=True, kw_only=True):
    type: str
    character: str = ""
    points: int = 0
    edges: tuple[str, ...] = ()
    gives: str = ""
    effect: str = ""
    power_play: str = ""

    @property
    def is_winx(self) -> bool:
        return self.type in (STARTER, WINX)

    @property
    def abilities(self) -> tuple[str, ...]:
        return (self.effect,) if self.effect else ()

    def cells(self) -> dict[str, str]:
        return {**super().cells(), "points": str(self.points) if self.is_winx else ""}


def _read(row: Row) -> WinxCard:
    typed = row.text("type", needed=True)
    kind = typed and row.word(typed, TYPES, "type")
    deck = row.name("deck").lower()
    if deck and (not re.fullmatch(r"[\w-]+", deck) or deck in (CHANCE, REFEREE)):
        row.fault(f"a deck's name is its seat, and must be one word; {quoted(deck)} will not do")
    card = WinxCard(deck, row.name("name"), row.count(), type=kind)
    for column in ("points", "edges", "gives", "effect") if kind else ():
        if column not in _COLUMNS_OF[kind] and row.text(column) not in ("", "0", "0.0"):
            row.fault(f"a {kind} card has no {column}, but this one has {quoted(row.text(column))}")
    if kind == POWER:
        return replace(card, gives=row.text("gives"), power_play=row.text("power_play"))
    if kind == MAGIX:
        return replace(card, effect=_effect(row))
    if not kind:
        return card
    edges = tuple(row.items("edges", ";,"))
    if not 1 <= len(edges) <= MOST_EDGES:
        row.fault(f"a Winx has from 1 to {MOST_EDGES} edges, not {len(edges)}")
    character = row.text("character") or deck.title()
    return replace(card, character=character, points=row.number("points", 0, 100_000), edges=edges)


def _effect(row: Row) -> str:
    text = row.text("effect", needed=True)
    if counted := re.fullmatch(r"(boost|draw) ?\+?([0-9]{1,3})", text.lower()):
        return f"{counted[1]} {int(counted[2])}"
    return text and row.word(text, EFFECTS, "effect")


def _link(cards: Sequence[WinxCard], fault: Callable[[WinxCard | None, str], None]) -> list[Card]:
    powers = Names(card.gives or card.name for card in cards if card.type == POWER)
    decks_of_winx: dict[str, str] = {}
    linked: list[Card] = []
    for card in cards:
        if card.is_winx and decks_of_winx.setdefault(distinct(card.name), card.deck) != card.deck:
            fault(card, f"another deck has a Winx called {quoted(card.name)}")
        for edge in card.edges:
            if not powers.find(edge):
                fault(card, f"no Power card gives {quoted(edge)}{powers.suggest(edge)}")
        edges = tuple(powers.find(edge) or edge for edge in card.edges)
        gives = powers.find(card.gives or card.name) if card.type == POWER else card.name
        linked.append(replace(card, edges=edges, gives="" if gives == card.name else gives))
    return linked


def deck_faults(rules: Rules) -> Iterator[str]:
    """What makes a deck illegal."""
    if len(rules.decks) < 2:
        yield "the sheet needs at least two decks (clause setup.players)"
    minimum = rules.number("deck_minimum")
    taken: dict[str, str] = {}
    for deck, cards in rules.decks.items():
        winx = [c for c in rules.cards if isinstance(c, WinxCard) and c.deck == deck and c.is_winx]
        characters = {loose(card.character): card.character for card in winx}
        starters = sum(card.count for card in winx if card.type == STARTER)
        if len(cards) < minimum:
            yield f"the {deck} deck has {len(cards)} cards and needs {minimum} (clause setup.deck)"
        if len(characters) > 1:
            names = " and ".join(characters.values())
            yield f"the {deck} deck mixes Winx cards of {names} (clause setup.deck)"
        elif characters and (other := taken.setdefault(next(iter(characters)), deck)) != deck:
            yield f"the {other} and {deck} decks are for the same character (clause setup.players)"
        if starters != 1:
            yield f"the {deck} deck has {starters} Starter cards and needs 1 (clause setup.starter)"


SHEET = Sheet(
    path=Path(__file__).with_name("cards.csv"),
    card=WinxCard,
    required=("deck", "name", "type"),
    read=_read,
    link=_link,
    legend={
        "deck": "one word, which is also the name of the seat that plays it",
        "name": "the card's name",
        "count": "how many copies the deck holds; blank is 1",
        "type": f"{', '.join(TYPES)}; each deck has one starter, which is a Winx too",
        "character": "a Winx card's character, if that is not the deck's name",
        "points": "a Winx card's Battle Points",
        "edges": "what a Winx card's edges ask for, such as `Courage from Flora; Fire from Bloom`",
        "gives": "the edge that a Power card matches, if that is not its name",
        "effect": (
            "a Magix card's effect: `boost N` (adds to the battle's points), `reroll`, `draw N`, "
            "`rescue` (one Winx leaves Cloud Tower for its owner's hand), `wild` (fills any "
            "edge), or `hold ring` (the Ring just rolled does not move)"
        ),
        "power_play": "what the borrower of a Power card has to do",
    },
)
