"""Whom a line is about: a seat, a side, chance, or a player by their own name."""

import re
from collections.abc import Sequence

from rulechart.events.header import PERSON, Seat
from rulechart.model.chart.cards import loose
from rulechart.model.chart.prompt import CHANCE
from rulechart.model.dialect.dialect import Dialect
from rulechart.model.dialect.quoting import sealed

_MOST_WORDS = 4


class Speakers:
    def __init__(self, dialect: Dialect, seats: Sequence[Seat]) -> None:
        self.seats = tuple(seat.name for seat in seats)
        players = [loose(seat.player) for seat in seats]
        self._known = {
            player: seat.name
            for player, seat in zip(players, seats, strict=True)
            if player and player != PERSON and players.count(player) == 1
        }
        self._known |= {loose(name): name for name in (CHANCE, *dialect.sides, *self.seats)}

    def first_in(self, text: str) -> tuple[str, str]:
        """Who a text starts with, if anyone, and the rest of it."""
        first, _, rest = text.partition(" ")
        if exact := next((seat for seat in self.seats if first == sealed(seat)), ""):
            return exact, rest
        text = re.sub(r"^([^:]{1,130}:)(?=\S)", r"\1 ", text)
        for words in (text.split(" "), re.sub(r"(?i)^the ", "", text).split(" "))[::-1]:
            for count in range(1, _MOST_WORDS + 1):
                name = "".join(words[:count])
                if who := self._known.get(loose(name)) or self._known.get(loose(_bare(name))):
                    return who, " ".join(words[count:]).removeprefix("- ").removeprefix(": ")
        return "", text

    def apart(self, text: str) -> list[str]:
        """`Ann 2C, Bob 9C` as a line for each seat."""
        parts: list[str] = []
        for piece in re.split(r"[,;] ?| / | then ", text[:2000]):
            if all(self.first_in(piece)) or not parts:
                parts.append(piece)
            else:
                parts[-1] += f", {piece}"
        return parts if len(text) <= 2000 else [text]


def players_in(text: str, seats: Sequence[str]) -> list[Seat]:
    """`Ann (Bloom), Bob as Stella` as seats; empty unless each piece is such a pair."""
    offered, found = {loose(seat): seat for seat in seats}, []
    for piece in re.split(r"[,;]| and | & | vs?\.? ", text):
        pair = re.fullmatch(r"(.+?)(?: ?[(=:] ?| as | is | - )(.+?)\)?\.?", piece.strip())
        ways = [pair.groups(), pair.groups()[::-1]] if pair else []
        ways = [(name, offered[loose(seat)]) for name, seat in ways if loose(seat) in offered]
        if piece.strip() and not ways and loose(piece) not in offered:
            return []
        found += [Seat(ways[0][1], ways[0][0])] if ways else []
        found += [Seat(offered[loose(piece)], PERSON)] if piece.strip() and not ways else []
    return found if any(seat.player != PERSON for seat in found) else []


def _bare(name: str) -> str:
    return re.sub(r"'s\W*$", "", name)
