"""Sensible play, for the greedy bot."""

from collections.abc import Sequence

from rulechart.model.winx.table import WinxTable
from rulechart.model.table import Random


def choose(table: WinxTable, seat: str, moves: Sequence[str], luck: Random) -> str:
    """Play whatever can be played, and discard at random."""
    passive = 0 if moves[0].startswith("discard") else 1
    return moves[int(luck() * (len(moves) - passive))]
