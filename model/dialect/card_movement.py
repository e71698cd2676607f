"""How one seat's cards move, in the few words that inferring a deal needs.

A game's dialect translates its events into these. The deal that they lead to is only a proposal:
the chart then plays it, and has the last word.
"""

from typing import Literal

from msgspec import Struct

Pile = Literal["hand", "discard", "lost"]
"""`discard` is shuffled in when the deck runs out. `lost` never comes back."""


class Fill(Struct, frozen=True):
    """The seat draws until it holds `size` cards, or else draws `extra` cards."""

    size: int = 0
    extra: int = 0
    reshuffles: bool = True


class Spare(Struct, frozen=True):
    """The seat may discard as many as `most` cards, and nobody need note it."""

    most: int
    pile: Pile


class Hold(Struct, frozen=True):
    """The card is seen to be in hand."""

    card: str
    copies: int = 1


class Use(Struct, frozen=True):
    """The card leaves the hand for the table."""

    card: str


class Return(Struct, frozen=True):
    """Cards come from the table."""

    cards: tuple[str, ...]
    pile: Pile


class Sweep(Struct, frozen=True):
    """The whole hand goes."""

    pile: Pile


Flow = Fill | Spare | Hold | Use | Return | Sweep


class Goal(Struct, frozen=True):
    """What one seat's deal must come to. None leaves a thing free.

    With `overruns`, the last of its `reshuffles` comes after the last noted line.
    """

    beaten: bool | None = None
    reshuffles: int | None = None
    overruns: bool = False
