"""A simulation as CSV: one figure a row, for a pivot table."""

from collections.abc import Iterator
from math import inf, isfinite

from rulechart.bots.figures import Figures
from rulechart.bots.intervals import Estimate
from rulechart.bots.simulation import Simulation
from rulechart.bots.summary import abridged, name_of
from rulechart.events.event import TIE
from rulechart.model.sheets.grid import write_csv

TITLES = ("rules", "players", "kind", "deck", "name", "value", "low", "high", "games", "edit")


def as_csv(simulation: Simulation) -> bytes:
    """`edit` is from the default rules, or for a change from its baseline. Swept keys come last."""
    grid = simulation.grid
    rows = [(*TITLES, *(f"sweep {key}" for key in grid.keys))]
    for at, arm in enumerate(simulation.arms):
        rules = ("; ".join(abridged(arm.edits)), *grid.cells[at if grid.keys else 0].values())
        rows += [(arm.label, *row, *rules) for row in _rows(arm)]
    for shift in simulation.shifts or ():
        edited, baseline = simulation.arms
        kind = "change, more than noise" if shift.is_real else "change, could be noise"
        row = _row(kind, name_of(shift.measure, baseline), shift.change)
        rows.append((edited.label, *row, "; ".join(abridged(simulation.tested))))
    return write_csv(rows)


def _rows(arm: Figures) -> Iterator[tuple[str, ...]]:
    for players in (None, *arm.player_counts) if len(arm.player_counts) > 1 else (None,):
        for name in dict.fromkeys([*arm.measures, *arm.payoffs]):
            if (found := arm.measure(name, players)).count:
                kind = "rate" if arm.is_rate(name) else "average"
                yield _row(kind, name_of(name, arm), found, players=players)
    ties = {"ties": arm.tally.counted[TIE]}
    for kind, counts in (("ties", ties), ("bonus", arm.bonuses), ("clause", arm.clauses)):
        for name, count in counts.items() if arm.games else ():
            yield _row(f"{kind} a game", name, Estimate(count / arm.games, -inf, inf, arm.games))
    for card in arm.cards:
        yield _row("play rate", card.name, card.play_rate, card.deck)
        yield _row("win rate when drawn", card.name, card.win_rate, card.deck)
        yield _row("win rate in the first hand", card.name, card.opening_win_rate, card.deck)
        if card.battle_win_rate.count:
            yield _row("win rate in the next battle", card.name, card.battle_win_rate, card.deck)
        yield _row("edge", card.name, card.edge, card.deck)


def _row(
    kind: str, name: str, at: Estimate, deck: str = "", players: int | None = None
) -> tuple[str, ...]:
    numbers = (f"{n:.6g}" if isfinite(n) else "" for n in (at.value, at.low, at.high))
    return str(players or ""), kind, deck, name, *numbers, str(at.count)
