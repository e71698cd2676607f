"""Whether a game can still end: by playing it to an end, or by proving that nothing does."""

from collections.abc import Sequence
from typing import NamedTuple

from rulechart.checks.walks.effort import POSITION, Effort
from rulechart.checks.walks.play_styles import Temper
from rulechart.checks.walks.walk import after, options_of
from rulechart.events import limits
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.prompt import CHANCE, REFEREE
from rulechart.model.chart.vocabulary import Stop, each_event
from rulechart.model.runners.luck import stream
from rulechart.model.runners.run import Player, Run

MOOD = 250
"""A temper that has not ended the game in this many moves gives way to another."""


def can_stop(run: Run, moves: int, effort: Effort, seed: int = 0, turns: int = 0) -> bool:
    """True if some play from here ends the game or halts it, within so many moves or turns.

    A gap is a finding of its own, so a position that leads to one is not also called a trap.
    """
    luck, other = stream(seed, "ending", run.seq), run.copy()
    temper, left = Temper(luck), 0

    def player(by_chance: bool) -> Player:
        def pick(run: Run, options: Sequence[str]) -> int | None:
            nonlocal left
            left -= 1
            return temper.choose(by_chance, options) if left >= 0 else None

        return pick

    players = {who: player(who == CHANCE) for who in (*run.seats, CHANCE, REFEREE)}
    while moves > 0 or other.table.turn < run.table.turn + turns:
        left, moves = MOOD, moves - MOOD
        try:
            other.play(players)
        except Exception:
            return True
        effort.spend(MOOD - left)
        if other.over:
            return not ran_on(other)
        if effort.spent:
            break
        other, temper = other.copy(), Temper.any(luck)
    return False


def ran_on(run: Run) -> bool:
    """True if the runner gave the game up because it went on too long."""
    halt = run.halted
    return halt is not None and halt.reason in ("endless", "turn_limit") and not halt.cause


def closed_positions(run: Run, most: int, effort: Effort, *, returning: bool = False) -> int:
    """How many positions can follow, if they are at most `most` and none stops play; else 0.

    With `returning`, each of them must also lead back to this one.
    """
    sources: dict[object, list[object]] = {run.key(): []}
    waiting = [run]
    while waiting:
        current = waiting.pop()
        for option in options_of(current):
            effort.spend(POSITION)
            following = after(current, option)
            if following is None or following.over or len(sources) > most or effort.spent:
                return 0
            if (key := following.key()) not in sources:
                waiting.append(following)
            sources.setdefault(key, []).append(current.key())
    back: list[object] = [run.key()]
    for position in back if returning else ():
        back += {*sources[position]}.difference(back)
    return 0 if returning and len(back) < len(sources) else len(sources)


class Spin(NamedTuple):
    """Automatic transitions that follow each other. `repeats` if the very position comes back."""

    loop: list[str]
    repeats: bool


def spin(run: Run, effort: Effort) -> Spin | None:
    """What goes round from here with nobody asked: for ever, or for longer than a turn may last."""
    other = run.copy()
    seen: dict[object, int] = {}
    trail: list[str] = []
    while True:
        node = run.chart.nodes[other.state]
        edges = other.enabled() if node.kind == "automatic" else []
        if not edges or any(edge.leaf != edges[0].leaf for edge in edges):
            return None
        if (key := (other.key(), edges[0].id)) in seen:
            return Spin(trail[seen[key] :], repeats=True)
        if len(trail) > limits.STEPS_IN_A_TURN:
            return Spin(trail[len(trail) // 2 :], repeats=False)
        effort.spend(1)
        seen[key] = len(trail)
        trail.append(edges[0].id)
        try:
            for event in each_event(edges[0].emits(other.table) if edges[0].emits else None):
                event.apply(other.table)
        except Stop:
            return None
        other.state = edges[0].leaf


def cut_off_states(chart: Chart) -> frozenset[str]:
    """The states from which no chain of transitions leads to an end, whatever the guards say.

    A state with no way out at all is a gap, and so counts as an end here. In a rulebook's chart,
    such a state leads to itself.
    """
    leaves = {path: node for path, node in chart.nodes.items() if node.kind != "nested"}
    lost = {path for path, node in leaves.items() if node.kind != "end" and node.edges}
    if chart.game.plan is not None:
        lost = {path for path in lost if any(edge.leaf != path for edge in leaves[path].edges)}
    while saved := {p for p in lost if any(edge.leaf not in lost for edge in leaves[p].edges)}:
        lost -= saved
    return frozenset(lost)
