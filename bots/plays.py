"""Which card a rulebook's move plays: the first that its name holds."""

import re
from collections.abc import Iterator
from typing import Any

from rulechart.events.event import Event
from rulechart.model.chart.chart import Chart
from rulechart.model.runners.run import Run

Card = tuple[str, str]
"""A deck and a name."""


def tells_plays(chart: Chart) -> bool:
    """Whether the game's own events say which cards are played. If not, its moves show that."""
    if (plan := chart.game.plan) is not None:
        return any(event.plays for event in plan.events.values())
    return any(kind.plays is not Event.plays for kind in chart.game.events)


class Plays(dict[tuple[str, str], list[Card]]):
    """By seat and move. It fills itself. In a game in Python only the events say what is played."""

    def __init__(self, chart: Chart) -> None:
        self._decks: dict[str, list[str]] = {}
        for card in chart.rules.cards:
            self._decks.setdefault(card.name, []).append(card.deck)
        names = "|".join(map(re.escape, sorted(self._decks, key=len, reverse=True)))
        self._patterns = []
        for move in chart.game.plan.moves.values() if chart.game.plan and names else ():
            slots = (at for at in move.pattern if isinstance(at, int))
            first = next((at for at in slots if move.slots[at].type == "card"), None)
            pieces = (
                re.escape(piece) if isinstance(piece, str)
                else rf"({names})(?: \(\d+\))?" if piece == first else ".+"
                for piece in move.pattern
            )  # fmt: skip
            self._patterns += [re.compile("".join(pieces))] * (first is not None)

    def __missing__(self, made: tuple[str, str]) -> list[Card]:
        seat, move = made
        matches = (pattern.fullmatch(move) for pattern in self._patterns)
        name = next((found[1] for found in matches if found), "")
        decks = self._decks.get(name, [])
        cards = self[made] = [(deck, name) for deck in ([seat] if seat in decks else decks)]
        return cards


def cards_at_hand(run: Run) -> Iterator[tuple[Card, str]]:
    """Each card where the moves now asked for take theirs from, with the move that would play it.

    Moves that name more than a card are left out.
    """
    table: Any = run.table
    for zone, pattern in run.chart.derived(_card_moves).get(run.state, ()):
        if (prompt := run.prompt) is not None and prompt.kind == "choice":
            for card in table.piles.get(f"{prompt.seat}.{zone}", table.piles.get(zone, ())):
                name = table.kit.names[card]
                move = "".join(piece if isinstance(piece, str) else name for piece in pattern)
                yield (table.kit.decks[card], name), move


def _card_moves(chart: Chart) -> dict[str, list[tuple[str, list[str | int]]]]:
    plan = chart.game.plan
    return {
        state.path: [
            (move.slots[0].zone, move.pattern)
            for move in map(plan.moves.get, plan.menus[state.menu].moves)
            if len(move.slots) == 1 and move.slots[0].zone and 0 in move.pattern
        ]
        for state in (plan.states if plan else ())
        if state.kind == "choice"
    }
