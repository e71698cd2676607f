"""The event envelope, and the events that every game shares."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import compress
from typing import Any, Literal, Self

from msgspec import Struct
from msgspec.structs import replace

UNKNOWN = "?"
"""Stands for a card that a seat cannot see, or that nobody noted."""
TIE = "tie"


def _type_name(class_name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", class_name.rpartition(".")[2]).lower()


def titled(seat: str) -> str:
    """A seat's name at the start of a sentence."""
    return seat[:1].upper() + seat[1:]


class Event(
    Struct,
    kw_only=True,
    tag_field="type",
    tag=_type_name,
    omit_defaults=True,
    forbid_unknown_fields=True,
    gc=False,
):
    """One line of a log. The runner fills in `seq` and `transition`."""

    seq: int = 0
    transition: str = ""

    def apply(self, table: Any) -> None:
        """Change the table. Nothing else may."""

    def tell(self) -> str:
        """The event in plain words, from its own fields; empty for mere bookkeeping."""
        return ""

    def seen_by(self, seat: str) -> Self | None:
        """The event as a seat knows it: itself, a copy with secrets blanked, or nothing."""
        return self

    def reveals(self) -> Iterable[str]:
        """The cards that this event shows on purpose, on their way into a hidden zone."""
        return ()

    def cue(self) -> tuple[str, str] | None:
        """A seat, and something that its player must now act out at the table."""
        return None

    def plays(self) -> Iterable[tuple[str, str]]:
        """The cards that this event puts into play, as (deck, name)."""
        return ()

    def uses(self, table: Any) -> Iterable[tuple[str, str, str]]:
        """The abilities that this event used, as (deck, card, ability), once it is applied."""
        return ()

    def counted_as(self) -> str:
        """What a simulation counts this event as: TIE, the name of a bonus, or nothing."""
        return ""

    @property
    def type(self) -> str:
        return _tag_of(self.__class__)


@lru_cache(maxsize=4096)
def _tag_of(kind: type[Event]) -> str:
    return str(kind.__struct_config__.tag)


def of_kind(events: Sequence[Event], *kinds: type[Event]) -> list[Any]:
    """Several times quicker than asking `isinstance` of each."""
    types = [*map(type, events)]
    wanted = {each for each in {*types} if issubclass(each, kinds)}
    return [*compress(events, map(wanted.__contains__, types))]


class Decision(Event):
    """A seat's move. `legal` is a digest of the moves that it could have made.

    `inferred` marks a move that was worked out from notes, not seen.
    """

    seat: str
    move: str
    legal: int = 0
    inferred: bool = False

    def seen_by(self, seat: str) -> Self | None:
        # Others learn of a move through its effects. That a seat was asked can be a secret.
        return replace(self, legal=0) if seat == self.seat else None


class Outcome(Event, kw_only=True):
    """Chance's answer. `inferred` marks one that was worked out from notes, not seen."""

    inferred: bool = False

    @property
    def outcome(self) -> str:
        raise NotImplementedError


class Draw(Outcome):
    """A card drawn, which only its seat sees. A game subclasses it to say where the card goes."""

    seat: str
    card: str

    @property
    def outcome(self) -> str:
        return self.card

    def tell(self) -> str:
        return f"{titled(self.seat)} draws {self.card}."

    def seen_by(self, seat: str) -> Self | None:
        return self if seat == self.seat else replace(self, card=UNKNOWN, inferred=False)


class Roll(Outcome):
    """A face rolled. A game subclasses it to say what the face does."""

    seat: str
    face: str

    @property
    def outcome(self) -> str:
        return self.face

    def tell(self) -> str:
        return f"{titled(self.seat)} rolls {self.face}."


Answer = Decision | Outcome


def answers_in(events: Sequence[Event]) -> list[Answer]:
    """Those of the seats and of chance."""
    return of_kind(events, Decision, Outcome)


def option_of(answer: Answer) -> str:
    return answer.move if isinstance(answer, Decision) else answer.outcome


class Battle(Event):
    """Totals compared, and who won. A game subclasses it to appear in a replay's `battles`."""

    totals: dict[str, int]
    winner: str | None

    def tell(self) -> str:
        sums = ", ".join(f"{titled(side)} {total}" for side, total in self.totals.items())
        return f"{sums}: {titled(self.winner) + ' wins' if self.winner else 'a tie'}."

    def counted_as(self) -> str:
        return TIE if self.winner is None and len(set(self.totals.values())) == 1 else ""


class TurnBegan(Event):
    """A new turn. The runner emits it for a transition marked `new_turn`."""

    turn: int

    def apply(self, table: Any) -> None:
        table.turn = self.turn

    def tell(self) -> str:
        return f"Turn {self.turn}"


class Ruled(Event):
    """The referee's pick for an open ruling. It stands for the rest of the game."""

    ruling: str
    option: str

    def apply(self, table: Any) -> None:
        table.picks = dict(sorted({**table.picks, self.ruling: self.option}.items()))

    def tell(self) -> str:
        return f"The rules leave {self.ruling} open. The referee picks {self.option}."


class Halted(Event):
    """Play stopped short of an end. At a conflict, `competing` lists the transitions.

    A rulebook's halt may give its `cause` in words, and the `clauses` that disagree.
    """

    reason: Literal["conflict", "gap", "turn_limit", "endless"]
    state: str
    competing: tuple[str, ...] = ()
    cause: str = ""
    clauses: tuple[str, ...] = ()

    @property
    def why(self) -> str:
        if self.cause:
            return f"{' and '.join(self.clauses)} apply, and " * bool(self.clauses) + self.cause
        return {
            "conflict": f"{' and '.join(self.competing)} apply at once, with different results",
            "gap": "no rule says what happens next",
            "turn_limit": "the game has reached its turn limit",
            "endless": "this turn goes round and round without an end",
        }[self.reason]

    def tell(self) -> str:
        return f"Play halts at {self.state}: {self.why}."


class Overruled(Event):
    """Play goes on past a conflict, by the transition that this event names."""

    def tell(self) -> str:
        return f"Play goes on by {self.transition}."


class Ended(Event):
    """The result: a winner, if there is one, and a payoff for each seat."""

    winner: str | None
    payoffs: dict[str, float]

    def tell(self) -> str:
        if self.winner is None:
            return "The game ends in a draw."
        return f"The game ends. Winner: {titled(self.winner)}."


SHARED: tuple[type[Event], ...] = (Decision, TurnBegan, Ruled, Halted, Overruled, Ended)
