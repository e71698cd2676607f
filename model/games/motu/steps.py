"""The guards that the chart asks, and the events that its automatic steps emit."""

from collections.abc import Callable

from rulechart.events.event import Event
from rulechart.model.chart.vocabulary import Result
from rulechart.model.games.motu.events import (
    Acting,
    Bonus,
    Cleared,
    Discarded,
    Drew,
    ForceCounted,
    Fought,
    Pile,
    Redrew,
    Reshuffled,
    RollCalled,
    Rolled,
    Shown,
    Tallied,
)
from rulechart.model.games.motu.kit import BONUSES
from rulechart.model.games.motu.moves import next_whip
from rulechart.model.games.motu.table import OTHER, MotuTable, Side

Emit = Callable[[MotuTable], list[Event]]
DIE = ("1", "2", "3", "4", "5", "6")


def good_is_acting(table: MotuTable) -> bool:
    return table.actor == "good"


def hand_over(table: MotuTable) -> Acting:
    return Acting(OTHER[table.actor])


# Drawing


def hand_is_short(table: MotuTable) -> bool:
    side = table.sides[table.actor]
    return len(side.hand) + len(side.absent) < table.kit.hand_size


def deck(table: MotuTable) -> list[str]:
    return table.sides[table.actor].deck


def reserve(table: MotuTable) -> list[str]:
    return table.sides[table.actor].reserve


def draw(table: MotuTable, card: str) -> Drew:
    return Drew(table.actor, card)


def reshuffle(table: MotuTable) -> Reshuffled:
    return Reshuffled(table.actor, len(reserve(table)))


def call_the_roll(table: MotuTable) -> list[Event]:
    return [
        RollCalled(
            seat, tuple(card for card in side.hand if table.kit.units[seat][card].is_fighter)
        )
        for seat, side in table.sides.items()
    ]


def roller(table: MotuTable) -> str:
    """The seat that still has an attendance roll to make; empty if neither has."""
    return next((seat for seat, side in table.sides.items() if side.unrolled), "")


def die(table: MotuTable) -> tuple[str, ...]:
    return DIE


def roll(table: MotuTable, face: str) -> Rolled:
    seat = roller(table)
    return Rolled(seat, face, table.sides[seat].unrolled[0])


def threw_cards_in(table: MotuTable) -> bool:
    return bool(table.sides[table.actor].thrown)


def thrown_to(pile: Pile) -> Callable[[MotuTable], Redrew]:
    return lambda table: Redrew(table.actor, tuple(table.sides[table.actor].thrown), pile)


# Playing


def both_have_played(table: MotuTable) -> bool:
    return table.sides[OTHER[table.actor]].done


def _shown(side: Side) -> Shown:
    return Shown(side.seat, (*map(tuple, side.fighters), *zip(side.extras)))


def show_and_hand_over(table: MotuTable) -> list[Event]:
    return [_shown(table.sides[table.actor]), hand_over(table)]


def show_plays(table: MotuTable) -> list[Event]:
    return [_shown(side) for side in table.sides.values() if not side.shown]


def a_whip_can_strike(table: MotuTable) -> bool:
    return bool(table.whips) and next_whip(table)[0] != ""


def force_is_counted(table: MotuTable) -> bool:
    return table.counted


# Scoring


def count_force(table: MotuTable) -> list[Event]:
    events: list[Event] = []
    for seat, side in table.sides.items():
        units = table.kit.units[seat]
        forces = [
            units[card].force_on.get(fighter[0], units[card].force)
            for fighter in side.fighters
            for card in fighter
        ]
        forces += [units[card].force for card in side.extras]
        events.append(ForceCounted(seat, tuple(side.played()), tuple(forces)))
    return events


def _tallied(good: list[str], evil: list[str]) -> Tallied:
    present = {*good, *evil}
    return Tallied({b: (good.count(b), evil.count(b)) for b in BONUSES if b in present})


def tally_cards(table: MotuTable) -> Tallied:
    good, evil = (
        [mark for card in side.played() for mark in table.kit.units[seat][card].marks]
        for seat, side in table.sides.items()
    )
    return _tallied(good, evil)


def tally_fighters(table: MotuTable) -> Tallied:
    good, evil = (
        [
            mark
            for fighter in side.fighters
            for mark in {mark for card in fighter for mark in table.kit.units[seat][card].marks}
        ]
        for seat, side in table.sides.items()
    )
    return _tallied(good, evil)


class Most:
    """The guards and the award of one "most cards" bonus."""

    def __init__(self, bonus: str) -> None:
        self.bonus = bonus

    def anyone_has_one(self, table: MotuTable) -> bool:
        return self.bonus in table.tally

    def counts_are_level(self, table: MotuTable) -> bool:
        good, evil = table.tally[self.bonus]
        return good == evil

    def award(self, table: MotuTable) -> list[Event]:
        """The points go to whoever has no fewer than the other side."""
        good, evil = table.tally[self.bonus]
        points = table.kit.bonus[self.bonus]
        events: list[Event] = []
        if good >= evil:
            events.append(Bonus("good", self.bonus, points, good, evil))
        if evil >= good:
            events.append(Bonus("evil", self.bonus, points, evil, good))
        return events


def leader(table: MotuTable) -> str | None:
    good, evil = table.sides["good"].total, table.sides["evil"].total
    return None if good == evil else "good" if good > evil else "evil"


def is_tie(table: MotuTable) -> bool:
    return leader(table) is None


def compare(table: MotuTable) -> Fought:
    return Fought({seat: side.total for seat, side in table.sides.items()}, leader(table))


def _discarded(side: Side, pile: Pile, with_hand: bool) -> Discarded:
    return Discarded(side.seat, pile, tuple(side.played()), tuple(side.held()) if with_hand else ())


def winner_discards(table: MotuTable) -> list[Event]:
    winner = leader(table)
    return [_discarded(s, "reserve", False) for s in table.sides.values() if s.seat == winner]


def loser_discards(*, with_hand: bool) -> Emit:
    def discard(table: MotuTable) -> list[Event]:
        loser = table.sides["evil" if leader(table) == "good" else "good"]
        return [_discarded(loser, "casualty", with_hand), Cleared()]

    return discard


def both_discard(*, with_hand: bool) -> Emit:
    def discard(table: MotuTable) -> list[Event]:
        return [
            *(_discarded(side, "reserve", with_hand) for side in table.sides.values()),
            Cleared(),
        ]

    return discard


# The end


def good_is_beaten(table: MotuTable) -> bool:
    return table.leaders_left("good") == 0


def evil_is_beaten(table: MotuTable) -> bool:
    return table.leaders_left("evil") == 0


def actor_is_beaten(table: MotuTable) -> bool:
    return table.leaders_left(table.actor) == 0


def won_by(winner: str | None) -> Callable[[MotuTable], Result]:
    payoffs = {seat: 0 if winner is None else 1 if seat == winner else -1 for seat in OTHER}
    return lambda table: Result(winner, payoffs)
