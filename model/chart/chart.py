"""A game's chart under the rules in force. Runners, diagrams and the search all read this."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, TypeVar

import msgspec

from rulechart.events.errors import InputError, Problem, quoted, suggest
from rulechart.events.header import FORMAT, Fork, Header, Position, Rulebook, Seat
from rulechart.events.problems import caution
from rulechart.model.chart.claims import Always
from rulechart.model.chart.clauses import OPEN, Clause
from rulechart.model.chart.fingerprint import fingerprint
from rulechart.model.chart.game import Game
from rulechart.model.chart.notebook import notebook_picture
from rulechart.model.chart.outline import Edge, Kind, Outline, kind_of, outline_of
from rulechart.model.chart.ruleset import Rules
from rulechart.model.chart.table import Table
from rulechart.model.chart.vocabulary import State

T = TypeVar("T")


class Node(msgspec.Struct, frozen=True):
    """A state under the rules. `open` lists the open rulings that it settles on arrival."""

    path: str
    state: State
    kind: Kind
    edges: tuple[Edge, ...]
    open: tuple[str, ...]


class Chart:
    """Only what the rules keep: settled rulings drop transitions, and states go with them."""

    def __init__(self, game: Game, rules: Rules) -> None:
        self.game = game
        self.rules = rules
        self.kit: Any = game.kit(rules) if game.kit else None
        self.turn_limit = rules.number("turn_limit")
        outline = outline_of(game.chart)
        self.start = outline.start
        self.nodes = _nodes(outline, rules)
        kept = {edge.id for node in self.nodes.values() for edge in node.edges}
        self.edges = {edge.id: edge for edge in outline.edges if edge.id in kept}
        self._derived: dict[object, Any] = {}

    @cached_property
    def clauses(self) -> dict[str, Clause]:
        """The clauses in force, in the order that the chart first cites them."""
        return {clause.id: clause for edge in self.edges.values() for clause in edge.cites}

    def __deepcopy__(self, memo: object) -> "Chart":
        """It never changes."""
        return self

    def _repr_svg_(self) -> str:
        return notebook_picture(self)

    def derived(self, build: Callable[["Chart"], T]) -> T:
        """Something costly that is built from this chart once, such as a runner's machine."""
        if build not in self._derived:
            self._derived[build] = build(self)
        built: T = self._derived[build]
        return built

    @cached_property
    def seats_on_offer(self) -> tuple[str, ...]:
        seats = self.game.seats
        return seats if isinstance(seats, tuple) else seats(self.rules)

    @cached_property
    def player_counts(self) -> range:
        offered = len(self.seats_on_offer)
        fewest, most = self.game.players or (offered, offered)
        return range(fewest, min(most, offered) + 1)

    def seats(self, players: int | Sequence[str] | None = None) -> tuple[str, ...]:
        """The seats for a number of players, or the named seats, in any letter case."""
        counts, offered = self.player_counts, self.seats_on_offer
        if players is None:
            players = counts[0]
        count = players if isinstance(players, int) else len(players)
        if count not in counts:
            span = f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else counts[0]
            raise InputError(f"{self.game.name} takes {span} players, not {count}")
        if isinstance(players, int):
            self._caution_of_spare_decks()
            return offered[:players]
        by_case = {seat.casefold(): seat for seat in offered}
        players = [
            seat if seat in offered else by_case.get(seat.casefold(), seat) for seat in players
        ]
        for seat in players:
            if seat not in offered:
                raise InputError(f"no seat {quoted(seat)}{suggest(seat, offered)}")
        if len(set(players)) < count:
            raise InputError("each seat can be taken only once")
        if self.game.players is None and tuple(players) != offered:
            raise InputError(f"the seats are {', '.join(offered)}, in that order")
        return tuple(players)

    def _caution_of_spare_decks(self) -> None:
        most, offered = self.player_counts[-1], self.seats_on_offer
        if spare := [seat for seat in offered[most:] if seat in self.rules.decks]:
            from rulechart.events.shell import shell_line

            example = ",".join([*offered[: self.player_counts[0] - 1], spare[0]])
            doubt = (
                f"{self.game.name} seats at most {most}, so a number of players never reaches "
                f"the deck of {', '.join(spare)}; name the seats, as in "
                f"{shell_line('--players', example)}"
            )
            caution(Problem(doubt))

    def table(self, seats: tuple[str, ...], start: Position | None = None) -> Table:
        """The table before the first event: freshly laid, or as a position has it."""
        table = self.game.table(self.rules, self.kit, seats)
        return table if start is None else self._restored(table, start)

    def _restored(self, fresh: Table, start: Position) -> Table:
        if start.state not in self.nodes or self.nodes[start.state].kind == "nested":
            raise InputError(f"these rules have no state {quoted(start.state)} to start from")
        try:
            table = msgspec.convert(
                {**start.table, "rules": self.rules, "kit": self.kit}, type(fresh)
            )
            if {zone.seat for zone in table.zones()} != {zone.seat for zone in fresh.zones()}:
                raise ValueError("its seats are not the game's")
            for claim in self.game.claims:
                if isinstance(claim, Always) and not claim.holds(table):
                    raise ValueError(f"it breaks the claim {quoted(claim.text, 200)}")
        except (ValueError, LookupError, msgspec.ValidationError) as error:
            raise InputError(f"the starting position cannot be used: {error}") from None
        return table

    @cached_property
    def _logged_rulebook(self) -> Rulebook | None:
        return self.game.rulebook and self.game.rulebook.as_logged()

    def rewritten(self, header: Header) -> Header:
        """The header of the same seats and start, for a game under this chart."""
        own = self.header(())
        fields = ("format", "chart", "rules", "cards", "rulebook")
        return msgspec.structs.replace(header, **{name: getattr(own, name) for name in fields})

    def header(
        self,
        seats: Sequence[Seat],
        *,
        seed: int | None = None,
        start: Position | None = None,
        forked_from: Fork | None = None,
        note: str = "",
    ) -> Header:
        return Header(
            format=1 if self.game.rulebook is None else FORMAT,
            game=self.game.name,
            chart=fingerprint(self.game),
            seats=tuple(seats),
            rules=self.rules.values,
            cards=self.rules.rows,
            seed=seed,
            start=start,
            forked_from=forked_from,
            note=note,
            rulebook=self._logged_rulebook,
        )


def _nodes(outline: Outline, rules: Rules) -> dict[str, Node]:
    def kept(edge: Edge) -> bool:
        return all(rules[key] in (*values, OPEN) for key, values in edge.under.items())

    reached = outline.reachable(kept)
    nodes = {}
    for path, state in outline.states.items():
        if path in reached:
            # A move or a draw cannot wait half-made, so a state that asks is ruled on first.
            named = [key for edge in reached[path] for key in edge.under] if state.asks else []
            asked = tuple(key for key in rules.open if key in (*state.consults, *named))
            nodes[path] = Node(path, state, kind_of(state), reached[path], asked)
    return nodes


_CHARTS: dict[tuple[Game, bytes], Chart] = {}


def chart_of(game: Game, rules: Rules) -> Chart:
    """The chart for these rules. Recent ones are shared, with the machines built from them."""
    key = (game, rules.key)
    chart = _CHARTS[key] = _CHARTS.pop(key) if key in _CHARTS else Chart(game, rules)
    if len(_CHARTS) > 64:
        del _CHARTS[next(iter(_CHARTS))]
    return chart
