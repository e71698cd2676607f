"""What a tally of games says of each card."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from math import fsum
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from rulechart.bots.intervals import Estimate, rate
from rulechart.bots.plays import Card
from rulechart.bots.tally import DRAW, Tally
from rulechart.model.chart.chart import Chart


class CardFigures(Struct, frozen=True):
    """`play_rate` is of the games that its deck was in, and `win_rate` of those that drew it.

    Long games draw every card, which then has its deck's win rate. `opening_win_rate` is for the
    first hand alone, and `battle_win_rate` for the first battle after each time that it is drawn.
    `edge` is how far the last of these that the game has lies above that of the whole deck.
    """

    deck: str
    name: str
    play_rate: Estimate
    win_rate: Estimate
    opening_win_rate: Estimate
    battle_win_rate: Estimate
    edge: Estimate = Estimate(0, -1, 1, 0)


def card_figures(chart: Chart, tally: Tally, seats: Sequence[str]) -> list[CardFigures]:
    """A deck that is no seat's own is shared, and its cards count for whoever drew them."""
    found, winners = [], _players_sides(tally) | set(seats)
    fought, taken = Counter[Card](), Counter[Card]()
    for (holder, winner), draws in tally.next_battle.items():
        fought[holder] += draws
        taken[holder] += draws * (winner == holder[0] or _is_on(chart, holder[0], winner, winners))
    for card in chart.rules.cards:
        is_own = card.deck in chart.seats_on_offer
        holders = [(seat, card.name) for seat in ([card.deck] if is_own else seats)]
        games = sum(n for (at, _), n in tally.outcomes.items() if card.deck in at or not is_own)
        was_seen = tally.played[card.deck, card.name] or any(map(tally.drawn.get, holders))
        # A rulebook may leave much of its pack out of the game, or out of the seats' hands.
        if games and card.count and (was_seen or chart.game.plan is None):
            rates = [
                rate(
                    sum(won[key, winner] for key in holders for winner in winners),
                    sum(held[key] for key in holders),
                )
                for won, held in ((tally.won, tally.drawn), (tally.won_dealt, tally.dealt))
            ]
            battles = rate(sum(taken[key] for key in holders), sum(fought[key] for key in holders))
            played = rate(tally.played[card.deck, card.name], games)
            found.append(CardFigures(card.deck, card.name, played, rates[0], rates[1], battles))
    return _with_edges(found, has_battles=bool(fought))


def _with_edges(cards: list[CardFigures], *, has_battles: bool) -> list[CardFigures]:
    rates = [card.battle_win_rate if has_battles else card.opening_win_rate for card in cards]
    usual = {
        deck: _pooled(each for card, each in zip(cards, rates, strict=True) if card.deck == deck)
        for deck in {card.deck for card in cards}
    }

    def edge(own: Estimate, less: float) -> Estimate:
        return Estimate(own.value - less, own.low - less, own.high - less, own.count)

    pairs = zip(cards, rates, strict=True)
    return [replace(c, edge=edge(own, usual[c.deck])) if own.count else c for c, own in pairs]


def _pooled(rates: Iterable[Estimate]) -> float:
    listed = list(rates)
    return fsum(r.value * r.count for r in listed) / (sum(r.count for r in listed) or 1)


def _is_on(chart: Chart, seat: str, side: str, players_sides: set[str]) -> bool:
    if (plan := chart.game.plan) is None or side not in plan.sides:
        return side in players_sides and side not in (*chart.seats_on_offer, DRAW)
    kit: Any = chart.kit
    return seat in chain(*kit.evaluate(kit.lay(kit.seats), plan.sides[side]))


def _players_sides(tally: Tally) -> set[str]:
    """The winners that seats play for, as against the game's own side in a co-operative game.

    Such a game always pays its seats alike, and pays best when their side wins.
    """
    outcomes, paid = Counter[str](), dict[str, dict[float, int]]()
    for (_, outcome), games in tally.outcomes.items():
        outcomes[outcome] += games
    for (winner, payoff), games in tally.paid_alike.items():
        paid.setdefault(winner, {})[payoff] = games
    shared = {
        winner: fsum(payoff * games for payoff, games in each.items()) / outcomes[winner]
        for winner, each in paid.items()
        if sum(each.values()) == outcomes[winner]
    }
    best = max(shared.values(), default=0)
    theirs = {w for w, pay in shared.items() if pay < best or (len(shared) == 1 and pay <= 0)}
    return outcomes.keys() - theirs
