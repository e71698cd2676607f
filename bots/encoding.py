"""Moves and a seat's view as numbers, for learning agents."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from rulechart.bots.match import seat_bots
from rulechart.bots.observation import Observation
from rulechart.events.event import UNKNOWN
from rulechart.model import released
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.game import Game
from rulechart.model.chart.view import zones_seen
from rulechart.model.editions.catalog import is_shipped_rulebook
from rulechart.model.editions.rulebooks import amendments_of
from rulechart.model.language.play.showing import is_shuffled, title_of
from rulechart.model.released import actions
from rulechart.model.runners.engines import start_run
from rulechart.model.runners.run import Player, Run

_SAMPLES = 60
"""Zones and gauges come and go in play, so this many seeded games are played to name them."""


class Encoding:
    """Moves are numbered in order of name, so the same rules give the same numbers."""

    def __init__(self, chart: Chart, seats: tuple[str, ...]) -> None:
        self._view: Observation | _Surveyed
        game, rules = chart.game, chart.rules
        kept = actions.moves(rules) if _is_as_released(game) else None
        listed = kept or (game.all_moves and sorted({*game.all_moves(rules)}))
        if game.plan is not None and kept is None:
            self.moves = tuple(listed or ())
            self._view = Observation(chart, seats, self.moves)
        else:
            moves, places, gauges = _survey(chart, seats)
            self.moves = tuple(sorted(moves) if listed is None else listed)
            self._view = (_Surveyed if game.plan is None else _Ported)(chart, seats, places, gauges)
        self.number = {move: number for number, move in enumerate(self.moves)}
        self.features = self._view.features
        self._index = {feature: index for index, feature in enumerate(self.features)}

    def observed(self, run: Run, seat: str, *, asked: bool) -> list[tuple[int, int]]:
        """What to add to which feature. The state is told only when asked, as it can be secret."""
        found, index = self._view.observed(run, seat, asked=asked), self._index
        return [(index[name], value) for name, value in found if name in index]


def _is_as_released(game: Game) -> bool:
    """An amendment or an edit may add what the release's numbers have no room for."""
    return game.name in released.GAMES and is_shipped_rulebook(game) and not amendments_of(game)


class _Surveyed:
    """The layout for a game in Python: whose view it is; the state; each gauge; and how many copies
    of each card the seat sees in each zone."""

    def __init__(
        self, chart: Chart, seats: tuple[str, ...], places: set[tuple[str, str]], gauges: set[str]
    ) -> None:
        decks = chart.rules.decks
        cards = {f"{place}: {c}" for place, deck in places for c in (UNKNOWN, *decks.get(deck, ()))}
        self.features = (
            *(f"seat {seat}" for seat in seats),
            *(f"state {path}" for path in self._states(chart)),
            *sorted(gauges),
            *sorted(cards),
        )

    def observed(self, run: Run, seat: str, *, asked: bool) -> list[tuple[str, int]]:
        found = [(f"seat {seat}", 1)]
        if asked:
            found.append((f"state {self._state(run)}", 1))
        found += [(_name(gauge.seat, gauge.name), gauge.value) for gauge in run.table.gauges()]
        return found + self._cards(run.table, seat)

    def _states(self, chart: Chart) -> list[str]:
        return [path for path, node in chart.nodes.items() if node.kind == "choice"]

    def _state(self, run: Run) -> str:
        return run.state

    def _cards(self, table: Any, seat: str) -> list[tuple[str, int]]:
        zones = zones_seen(table, seat)
        return [(f"{_name(z.seat, z.name)}: {card}", 1) for z in zones for card in z.cards]


class _Ported(_Surveyed):
    """The same for a game that was in Python. It reads the piles, as making zones is slow."""

    def _states(self, chart: Chart) -> list[str]:
        return actions.states(chart.rules)

    def _state(self, run: Run) -> str:
        return actions.state_of(run)

    def _cards(self, table: Any, seat: str) -> list[tuple[str, int]]:
        found, kit, known = list[tuple[str, int]](), table.kit, table.known
        for key, pile in table.piles.items():
            if pile:
                seen = table.with_loads(pile) if table.loads else pile
                if not kit.zones[key].shows(seat):
                    count, is_told = len(seen), known and not is_shuffled(kit, key)
                    seen = [card for card in seen if seat in known.get(card, ())] if is_told else []
                    unseen = _features(kit, kit.masks.get(key, key))[UNKNOWN][0]
                    found.append((unseen, count - len(seen)))
                found += map(_features(kit, key).__getitem__, seen)
        return found


@lru_cache(maxsize=256)
def _features(kit: Any, key: str) -> dict[str, tuple[str, int]]:
    """What each card adds in one zone."""
    place = _name(kit.zones[key].seat, title_of(kit, kit.zones[key].name))
    return {
        card: (f"{place}: {name}", 1) for card, name in (kit.names | {UNKNOWN: UNKNOWN}).items()
    }


def _name(seat: str, name: str) -> str:
    return f"{seat} {name}".strip()


def _survey(
    chart: Chart, seats: tuple[str, ...]
) -> tuple[set[str], set[tuple[str, str]], set[str]]:
    """The moves, the zones with the decks whose cards they hold, and the gauges, seen in play."""
    moves: set[str] = set()
    places: set[tuple[str, str]] = set()
    gauges: set[str] = set()

    def look(run: Run) -> None:
        gauges.update(_name(gauge.seat, gauge.name) for gauge in run.table.gauges())
        for zone in run.table.zones():
            # Where owners mix, any deck's card may turn up.
            owners = seats if isinstance(zone.owner, tuple) else ()
            place = _name(zone.seat, zone.name)
            places.update((place, deck) for deck in (*owners, zone.seat, *zone.owners()))

    def watching(player: Player) -> Player:
        def watched(run: Run, options: Sequence[str]) -> int | None:
            moves.update(options)
            look(run)
            return player(run, options)

        return watched

    for seed in range(_SAMPLES):
        run = start_run(chart, seats)
        players = seat_bots(run, "random", seed)
        run.play({**players, **{seat: watching(players[seat]) for seat in seats}})
        look(run)
    return moves, places, gauges
