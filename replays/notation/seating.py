"""Who sat at the table: as the heading lists them, or else those who act."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from rulechart.events.errors import InputError
from rulechart.events.header import PERSON, Seat
from rulechart.model.chart.cards import loose, whole_number
from rulechart.model.chart.chart import Chart
from rulechart.model.dialect.dialect import dialect_of
from rulechart.model.dialect.spelling import Misread
from rulechart.replays.notation.lines import Faults, Line, turn_of
from rulechart.replays.notation.speakers import Speakers, players_in


class Seating:
    """`listed` is the `players` line, if there is one. `players` has their own names, by seat."""

    def __init__(self, chart: Chart, listed: Sequence[Line], faults: Faults) -> None:
        self.chart, self.dialect = chart, dialect_of(chart)
        self.players: dict[str, str] = {}
        self._seats: tuple[str, ...] = ()
        for line in listed:
            try:
                self._seats = self._listed(line.value)
            except InputError as error:
                faults.add(Misread(str(error)), line)
                faults.refuse()

    def speakers(self) -> Speakers:
        return Speakers(self.dialect, self._named(self.chart.seats_on_offer))

    def seats(self, lines: Sequence[Line]) -> list[Seat]:
        is_fixed = self.chart.game.players is None
        return self._named(self._seats or (self.chart.seats() if is_fixed else self._acting(lines)))

    def _named(self, seats: Sequence[str]) -> list[Seat]:
        return [Seat(seat, self.players.get(seat, PERSON)) for seat in seats]

    def _listed(self, text: str) -> tuple[str, ...]:
        chart, every = self.chart, self.chart.seats_on_offer
        if pairs := players_in(text, every) or self._in_order(text):
            self.players = {each.name: each.player for each in pairs}
            names = [each.name for each in pairs]
            return chart.seats(sorted(names, key=every.index) if self._is_fixed else names)
        offered = {loose(seat): seat for seat in every}
        names = [each for each in re.split(r"[,;]| and |\s", text) if loose(each) or each in every]
        names = [name if name in every else offered.get(loose(name), name) for name in names]
        count = whole_number(text)
        return chart.seats(names if count is None or len(names) > 1 else count)

    @property
    def _is_fixed(self) -> bool:
        return self.dialect.keeps_seating or self.chart.game.players is None

    def _in_order(self, text: str) -> list[Seat]:
        """Where the seats have their order, `Ann, Bob` sit in it. A misspelt seat is no name."""
        names = [name.strip() for name in re.split(r"[,;]| and | & | vs?\.? ", text) if loose(name)]
        seats = self.chart.seats_on_offer
        words = [loose(word) for name in names for word in name.split()]
        if any(get_close_matches(word[:100], [*map(loose, seats)], 1, 0.8) for word in words):
            return []
        fits = self._is_fixed and len(names) > 1 and len(names) in self.chart.player_counts
        return [*map(Seat, seats, names)] if fits else []

    def _acting(self, lines: Sequence[Line]) -> tuple[str, ...]:
        """Those who act, in the order of their turns, and then as many more as the game needs."""
        chart, speakers, every = self.chart, self.speakers(), self.chart.seats_on_offer
        turns: list[str] = []
        others: list[str] = []
        first_turn = 1
        for line in lines:
            seat, rest = speakers.first_in(line.text)
            if not turns and (turn := turn_of(line, self.dialect.mixed)):
                first_turn = turn
            elif seat in every:
                is_pile = line.key and speakers.first_in(line.key)[1] not in ("", "turn")
                is_aside = is_pile or loose(rest.partition(" ")[0]) in self.dialect.any_time
                (others if is_aside else turns).append(seat)
        fewest, most = chart.player_counts[0], chart.player_counts[-1]
        if self.dialect.keeps_seating:
            last = max(map(every.index, turns + others), default=0)
            return chart.seats(min(max(last + 1, fewest), most))
        seats = [*dict.fromkeys([*turns, *others, *every])][: max(len({*turns, *others}), fewest)]
        seats = seats if first_turn <= 1 else [seat for seat in every if seat in seats]
        return chart.seats(seats[:most])
