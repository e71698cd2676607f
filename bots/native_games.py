"""Games that the native runner played, as the counts that `Tally.note` would have made of them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress, islice, product, repeat
from typing import TYPE_CHECKING, TypeVar

from rulechart.bots.tally import DRAW, UNFINISHED, Ending, Seats, Tally, payoff_of

if TYPE_CHECKING:
    from rulechart.model.runners.native.machine import Games, Machine

T = TypeVar("T")


class NativeGames:
    def __init__(self, machine: "Machine", seats: Seats, games: "Games") -> None:
        self.machine, self.seats, self.totals = machine, seats, games.totals
        size, ids = machine.shape.result_size, machine.image.ids
        columns = [games.results[at::size] for at in range(size)]
        self.winners, self.turns, self.decisions, self.staked, *rest = columns
        self.payoffs = dict(zip(map(payoff_of, seats), rest, strict=False))
        names = (gauge.name for gauge in machine.shape.reported)
        self.reported = dict(zip(names, rest[machine.shape.seat_count :], strict=True))
        self.outcomes = {
            ids[name]: name or DRAW for name in (None, *seats, *machine.chart.game.sides)
        }
        self.outcomes[0] = UNFINISHED

    def endings(self) -> Iterator[Ending]:
        for at, (winner, turns) in enumerate(zip(self.winners, self.turns, strict=True)):
            figures: dict[str, float] = (
                {"turns": turns} if turns else {"decisions": self.decisions[at]}
            )
            for name, values in self.reported.items():
                figures[name] = values[at]
            for name, paid in self.payoffs.items() if winner else ():
                figures[name] = float(paid[at])
            yield self.outcomes[winner], figures

    def add_to(self, tally: Tally) -> None:
        tally.decisions += sum(self.decisions)
        tally.staked += sum(self.staked)
        for winner, games in Counter(self.winners).items():
            tally.outcomes[self.seats, self.outcomes[winner]] += games
        self._add_figures(tally)
        for (kind, key), count in _found(self.machine.shape.counters, self.totals):
            if kind == "battles":
                tally.battles += count
            else:
                getattr(tally, kind)[key] += count
        self._add_cards(tally)
        self._add_labels(tally)

    def _add_figures(self, tally: Tally) -> None:
        players, lengths = len(self.seats), self.decisions if 0 in self.turns else repeat(0)
        for (turns, decisions), games in Counter(zip(self.turns, lengths, strict=False)).items():
            tally.figures["turns" if turns else "decisions", players, turns or decisions] += games
        for name, values in self.reported.items():
            for value, games in Counter(values).items():
                tally.figures[name, players, value] += games
        for name, paid in self.payoffs.items():
            for payoff, games in Counter(compress(paid, self.winners)).items():
                tally.figures[name, players, float(payoff)] += games

    def _add_cards(self, tally: Tally) -> None:
        shape, kit = self.machine.shape, self.machine.chart.kit
        starts = range(shape.counter_count, shape.first_label, shape.room)
        rows = (_found(kit.cards, self.totals[at + 1 : at + shape.room]) for at in starts)
        tally.played.update({(kit.decks[c], kit.names[c]): games for c, games in next(rows)})
        for winner, seat in product((None, "", *self.machine.chart.game.sides), kit.seats):
            for taken, won in ((tally.drawn, tally.won), (tally.dealt, tally.won_dealt)):
                for card, games in next(rows):
                    taken[key := (seat, kit.names[card])] += games
                    if winner is not None:
                        won[key, winner or seat] += games
        battles = product(shape.winners, kit.seats)
        for (winner, seat), row in zip(battles, islice(rows, shape.seat_count, None), strict=False):
            for card, draws in row:
                tally.next_battle[(seat, kit.names[card]), winner or DRAW] += draws

    def _add_labels(self, tally: Tally) -> None:
        image, kit = self.machine.image, self.machine.chart.kit
        for at in range(self.machine.shape.first_label, len(self.totals), 5):
            number, *words, count = self.totals[at : at + 5]
            if count:
                kind = kit.events[name := [*image.labelled][number - 1]]
                given = dict.fromkeys(range(len(kind.declared.fields)))
                for field, word in zip(image.labelled[name], words, strict=False):
                    given[field] = kit.names.get(value := image.value_of(word), value)
                if label := kind.worded(kind.declared.counted, (*given.values(),)):
                    tally.counted[label] += count


def _found(names: Sequence[T], counts: Sequence[int]) -> Iterator[tuple[T, int]]:
    return compress(zip(names, counts, strict=False), counts)
