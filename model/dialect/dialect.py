"""How a game's moves are written down. This plain dialect serves any game as it stands."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, Literal

from msgspec import Struct

from rulechart.events.errors import quoted, suggest
from rulechart.events.event import UNKNOWN, titled
from rulechart.model.chart.cards import distinct, loose
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.outline import outline_of
from rulechart.model.dialect.lists import items_in
from rulechart.model.dialect.quoting import NotedNames, unsealed, written
from rulechart.model.dialect.spelling import Lexicon, Misread, stems


class Step(Struct, frozen=True):
    """One answer that a line gives.

    `card` is the card that it needs in hand, or that a roll is for. `guessed` marks one that an
    earlier reading inferred. `turn` is that of the `turn` line above it, if there is one.
    `zone` is where a draw is said to go, and `others` are more moves that the words could be.
    With a `joint`, the card is one of a group such as `A + B`: `text` plays it alone, and `others`
    attach it to each of the rest. `doubt` says why the line is ambiguous, if several are legal.
    """

    kind: Literal["draw", "roll", "move", "show", "overrule"]
    seat: str
    text: str
    card: str = ""
    guessed: bool = False
    line: int = 0
    turn: int | None = None
    zone: str = ""
    others: tuple[str, ...] = ()
    joint: Literal["", "first", "+", "and"] = ""
    doubt: str = ""
    earliest: int = 0
    """The first turn that it can be in."""

    @property
    def verb(self) -> str:
        return self.text.partition(" ")[0] if self.kind == "move" else ""


class Dialect:
    """A line is a seat and a move's own name, such as `north play Giant` or `north plays giant`.

    It serves games in Python, whose unnoted draws are found by trying. A rulebook's says more.
    """

    mixed = False
    """Whether the seats' lines may come in any order."""
    shares_cards = False
    """Whether a seat may come by the cards of another's deck."""
    keeps_seating = False
    """Whether the seats keep their order, whoever acts first."""
    passes: tuple[str, ...] = ()
    """Moves that may be left out, besides forced ones."""
    idle: tuple[str, ...] = ()
    """Passes that may be written even where the rules ask for none."""
    waits: tuple[str, ...] = ()
    """Verbs of moves that, if they are not legal yet, may be at a later question."""
    any_time: tuple[str, ...] = ()
    """Verbs, as they are written, that do not show whose turn it is."""

    def __init__(self, chart: Chart) -> None:
        self.chart = chart
        self.sides = chart.game.sides
        self.slips: dict[str, str] = {}
        """The near misses that were looked up since this was last cleared."""
        self._decks: dict[str, Lexicon] = {}

    def cards(self, seat: str) -> Lexicon:
        """The seat's own deck; for a seat that has none, every card."""
        if seat not in self._decks:
            rules = self.chart.rules
            own = [card.name for card in rules.cards if card.deck == seat]
            kind = f"card in {titled(seat)}'s deck" if own else "card in this game"
            wider = self.cards("") if own and self.shares_cards else None
            names = own or (card.name for card in rules.cards)
            self._decks[seat] = NotedNames(names, kind, self.slips, wider)
        return self._decks[seat]

    @cached_property
    def verbs(self) -> dict[str, str]:
        """The first word of each kind of move, by its loose spelling."""
        return {loose(e.on): e.on for e in outline_of(self.chart.game.chart).edges if e.on}

    # Reading

    def read(self, seat: str, words: str) -> list[Step]:
        """The steps in what follows a seat's name. It raises Misread."""
        first, _, rest = words.partition(" ")
        known = next((self.verbs[stem] for stem in stems(first) if stem in self.verbs), "")
        if known and loose(first) not in ("draws", "rolls"):
            return [
                Step("move", seat, f"{known} {unsealed(rest)}".strip(), self._card_in(seat, rest))
            ]
        if "draw" in stems(first):
            return self.draws(seat, rest)
        if "roll" in stems(first):
            return [Step("roll", seat, face.strip()) for face in rest.split(",")]
        raise self.no_verb(first, [*self.verbs.values(), "draws", "rolls"])

    def is_verb(self, word: str) -> bool:
        return any(stem in (*self.verbs, "draw", "roll") for stem in stems(word))

    def can_do_without(self, step: Step, options: Sequence[str]) -> bool:
        """Whether play goes on from here if the step is not made, and nothing else is."""
        return step.kind == "move" and any(move in options for move in self.passes)

    def option_meant(self, step: Step, options: Sequence[str]) -> str | None:
        """The one option that a step spells. It is never another card's, as Sword is to Sword+."""
        if step.text in options:
            return step.text
        if step.text == UNKNOWN:
            return options[0]
        spelt = loose(step.text)
        is_close = any(name in spelt for name in self.cards(step.seat).lookalikes)
        for spelling in (distinct,) if is_close else (distinct, loose):
            wanted = spelling(step.text)
            if len(fits := {each for each in options if spelling(each) == wanted}) == 1:
                return fits.pop()
        return None

    def draws(self, seat: str, text: str) -> list[Step]:
        if not self.chart.rules.cards:
            return [Step("draw", seat, unsealed(name.strip())) for name in text.split(",")]
        return [Step("draw", seat, card, guessed=mark) for card, mark in self.listed(seat, text)]

    def listed(self, seat: str, text: str) -> list[tuple[str, bool]]:
        """Each card in a list, or UNKNOWN, and whether a question mark follows its name."""
        cards = self.cards(seat)
        if self.is_nothing(seat, text):
            return []
        found = []
        for piece in items_in(text, cards) or [""]:
            if piece and not piece.strip("? "):
                found += [(UNKNOWN, False)] * piece.count("?")
            else:
                name = cards.find(piece)
                found.append((name, piece.endswith("?") and not piece.endswith(name)))
        return found

    def is_nothing(self, seat: str, text: str) -> bool:
        word = loose(text) in ("nothing", "none", "nocards") and not self.cards(seat).exactly(text)
        return word or text.strip() == "-"

    def no_verb(self, word: str, known: Iterable[str]) -> Misread:
        if not word:
            return Misread("the line names a seat, but not what it does")
        return Misread(f"no action {quoted(word)}{suggest(word, known)}")

    def _card_in(self, seat: str, text: str) -> str:
        return self.cards(seat).exactly(text)

    # Writing

    def write(self, steps: Sequence[Step]) -> Iterator[str]:
        """The lines for one seat's steps of one kind, less its name."""
        if steps[0].kind == "draw":
            yield f"draws {self.names(steps)}"
        elif steps[0].kind == "roll":
            yield from (f"rolls {step.text}" for step in steps)
        else:
            for step in steps:
                verb, _, rest = step.text.partition(" ")
                is_card = rest and self.cards(step.seat).exactly(rest) == rest
                yield f"{verb} {written(rest)}" if is_card else step.text

    def names(self, steps: Iterable[Step]) -> str:
        cards = ((step.card or step.text, step.guessed) for step in steps)
        return ", ".join(self._written(card) + "?" * guessed for card, guessed in cards)

    def _written(self, card: str) -> str:
        """A game without cards draws by the names of its outcomes."""
        return written(card) if card != UNKNOWN and self.chart.rules.cards else card

    # Stated positions

    def arrange(self, table: Any, subject: str, text: str) -> None:
        """Lay out one line of a position, such as `good hand: Teela`. It raises Misread."""
        zones = {loose(f"{zone.seat}{zone.name}"): zone for zone in table.zones()}
        zone = zones.get(loose(subject))
        if zone is None or zone.seen_by == "nobody":
            known = [f"{z.seat} {z.name}".strip() for z in zones.values() if z.seen_by != "nobody"]
            raise Misread(f"no key or pile {quoted(subject)}{self.nearest(subject, known)}")
        deck = zone.owner if isinstance(zone.owner, str) and zone.owner else zone.seat
        for card, _ in self.listed(deck, text):
            if card != UNKNOWN:
                zone.cards[:] = sorted([*zone.cards, self.take(table, deck, card)])

    def figure(self, subject: str) -> str:
        """The one number that a line of a position sets. Empty for a pile, whose lines add up."""
        return ""

    def nearest(self, key: str, piles: Iterable[str]) -> str:
        return suggest(key, [*piles, *self.chart.game.keys, "game", "players", "rules", "title"])

    def take(self, table: Any, deck: str, card: str) -> str:
        """Take a card out of the unseen deck that it starts in."""
        for zone in table.zones():
            is_deck = zone.seen_by == "nobody" and (zone.owner or zone.seat) == deck
            if is_deck and card in zone.cards:
                zone.cards.remove(card)
                return card
        raise Misread(f"the position holds more of {card} than the deck does")

    def opening(self, table: Any) -> str:
        """The state that play starts in, once a position is laid out."""
        return self.chart.start


def dialect_of(chart: Chart) -> Dialect:
    return chart.derived(_dialect)


def _dialect(chart: Chart) -> Dialect:
    dialect: Dialect = (chart.game.notation or Dialect)(chart)
    return dialect
