"""The card sheet: its columns, and the vocabulary of traits and abilities."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec.structs import replace

from rulechart.events.errors import quoted, suggest
from rulechart.model.chart.cards import Card, Names, Row, Sheet, distinct, loose

SEATS = ("good", "evil")
HERO, CREATURE, WEAPON, VEHICLE, SPECIAL, PLOT = TYPES = (
    "hero",
    "creature",
    "weapon",
    "vehicle",
    "special",
    "plot",
)
TRAITS = ("leader", "flying", "spy", "spell caster")

TAKES = re.compile(r"(?:takes )?([0-9]{1,2}) weapons?", re.IGNORECASE)
ONLY_ON = re.compile(r"only on (.+)", re.IGNORECASE)
FORCE_ON = re.compile(r"force ([0-9]{1,6}) on (.+)", re.IGNORECASE)
DISARM = "disarm"
ABILITIES = ("takes 2 weapons", "only on HERO", "force 9 on HERO", DISARM)


class MotuCard(Card, frozen=True, kw_only=True):
    type: str
    force: int
    traits: tuple[str, ...] = ()
    ability: tuple[str, ...] = ()

    @property
    def abilities(self) -> tuple[str, ...]:
        return self.ability


def _read(row: Row) -> MotuCard:
    deck = row.text("deck", needed=True)
    kind, flies = _type(row)
    traits = {row.word(trait, TRAITS, "trait") for trait in row.items("traits", ";,")}
    return MotuCard(
        deck=deck and row.word(deck, SEATS, "deck"),
        name=row.name("name"),
        count=row.count(),
        type=kind,
        force=row.number("force", 0, 100_000),
        traits=tuple(t for t in TRAITS if t in traits or (flies and t == "flying")),
        ability=_abilities(row, kind),
    )


def _type(row: Row) -> tuple[str, bool]:
    """The type, and whether the rulebook's letter F came with it."""
    text = row.text("type", needed=True)
    if letters := re.fullmatch("([hcwvsp])(f?)", loose(text)):
        return next(kind for kind in TYPES if kind[0] == letters[1]), bool(letters[2])
    word = {"plotdevice": PLOT, "steed": VEHICLE}.get(loose(text), text)
    return word and row.word(word, TYPES, "type"), False


def _abilities(row: Row, kind: str) -> tuple[str, ...]:
    read = (_ability(row, text, kind) for text in row.items("ability"))
    abilities = tuple(dict.fromkeys(filter(None, read)))
    settled: dict[str, str] = {}
    for ability in abilities:
        force = FORCE_ON.fullmatch(ability)
        if force or TAKES.fullmatch(ability):
            earlier = settled.setdefault(distinct(force[2]) if force else "", ability)
            if earlier != ability:
                row.fault(f"the abilities {quoted(earlier)} and {quoted(ability)} disagree")
    return abilities


def _ability(row: Row, text: str, kind: str) -> str:
    fits: tuple[str, ...]
    if takes := TAKES.fullmatch(text):
        tidy, fits = f"takes {int(takes[1])} weapons", (HERO,)
    elif only := ONLY_ON.fullmatch(text):
        tidy, fits = f"only on {only[1]}", (WEAPON, VEHICLE, SPECIAL)
    elif force := FORCE_ON.fullmatch(text):
        tidy, fits = f"force {int(force[1])} on {force[2]}", (WEAPON, VEHICLE)
    elif loose(text) == DISARM:
        tidy, fits = DISARM, TYPES
    else:
        row.fault(f"no ability {quoted(text)}{suggest(text, ABILITIES)}")
        return ""
    if kind and kind not in fits:
        row.fault(f"the ability {quoted(tidy)} is for a {' or '.join(fits)}, not a {kind}")
    return tidy


def _link(cards: Sequence[MotuCard], fault: Callable[[MotuCard | None, str], None]) -> list[Card]:
    names = Names(card.name for card in cards)
    names_in_deck = {seat: Names(c.name for c in cards if c.deck == seat) for seat in SEATS}

    def tidy(card: MotuCard, ability: str) -> str:
        found = ONLY_ON.fullmatch(ability) or FORCE_ON.fullmatch(ability)
        if found is None:
            return ability
        typed = found.groups()[-1]
        name = names_in_deck.get(card.deck, names).find(typed) or names.find(typed)
        if not name:
            fault(card, f"no card {quoted(typed)}{names.suggest(typed)}")
        return ability.removesuffix(typed) + (name or typed)

    for seat in SEATS:
        if not any(card.deck == seat for card in cards):
            fault(None, f"the {seat} deck has no cards")
    return [
        replace(card, ability=tuple(dict.fromkeys(tidy(card, each) for each in card.ability)))
        for card in cards
    ]


SHEET = Sheet(
    path=Path(__file__).with_name("cards.csv"),
    card=MotuCard,
    required=("deck", "name", "type", "force"),
    read=_read,
    link=_link,
    decks=SEATS,
    legend={
        "deck": "good or evil",
        "name": "the card's name",
        "count": "how many copies the deck holds; blank is 1",
        "type": f"{', '.join(TYPES)}; or the letters H, C, W, V, S, P, with F added for flying",
        "force": "the card's Force",
        "traits": f"any of {', '.join(TRAITS)}, with semicolons or new lines between",
        "ability": (
            "any of these, with semicolons between: `takes N weapons` (a Hero's limit), "
            "`only on HERO` (a Weapon or Vehicle attaches only to that Hero; a Special needs "
            "that Hero played), `force N on HERO` (its Force when attached to that Hero), "
            "`disarm` (an opposing Hero drops a Weapon)"
        ),
    },
)
