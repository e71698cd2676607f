"""A chart whose code has the sensors in it, and what they report as it is played."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache, partial
from itertools import combinations
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from rulechart.checks.sensing.distances import NEVER
from rulechart.checks.sensing.numbers import Unused, unused_numbers
from rulechart.checks.sensing.pairs import Pair, pairs_in
from rulechart.checks.sensing.sensors import Sensor, Sensors
from rulechart.events import limits
from rulechart.events.errors import InputError
from rulechart.events.header import Rulebook, Text
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.clauses import OPEN
from rulechart.model.chart.vocabulary import Stop
from rulechart.model.editions.rulebooks import edition_of
from rulechart.model.language.compiler import compile_texts
from rulechart.model.language.core import Function
from rulechart.model.language.lowering.context import Context
from rulechart.model.language.play import menus, orders, waiting
from rulechart.model.language.play.kit import Artifact, Kit
from rulechart.model.language.play.table import Tabletop

Reading = tuple[object, object, int]
"""What a value was asked about, the seat or the ability that the rule acts for, and a distance."""


class Study(Struct, frozen=True):
    """What compiling a rulebook for the search shows. A game in Python has an empty one.

    `under` has the ruling and the option of each rule that is one, and `abilities` the phrase of
    each that is one of those. `owners` has the ability that brings a move, and `changers` the
    rules that set a value or add to it.
    """

    compiled: tuple[Any, ...] = ()
    sensors: dict[int, Sensor] = {}
    pairs: dict[Pair, bool] = {}
    under: dict[str, tuple[str, str]] = {}
    abilities: dict[str, int] = {}
    takers: dict[str, int] = {}
    owners: dict[str, str] = {}
    changers: dict[str, list[str]] = {}
    ranks_abilities: bool = False
    numbers: list[Unused] = []


def study_of(chart: Chart) -> Study:
    rulebook = chart.game.rulebook
    return Study() if rulebook is None else _studied(rulebook, edition_of(chart.game).strategy)


@lru_cache(maxsize=8)
def _studied(rulebook: Rulebook, strategy: Text | None) -> Study:
    given = [Text(rulebook.name, rulebook.text), *rulebook.amendments]
    texts = [Text(str(at), each.text) for at, each in enumerate(given)]
    sensors, contexts = Sensors(), list[Context]()

    def adapt(context: Context) -> None:
        contexts.append(context)
        sensors.add_to(context)

    try:
        compiled, working = compile_texts(texts, strategy, adapt), dict(sensors)
    except InputError:
        # A rulebook at the limits of size has no room for them.
        compiled, working = compile_texts(texts, strategy, contexts.append), {}
    book, rules = contexts[-1].book, contexts[-1].book.rules
    changing = {rule.id for rule, _ in contexts[-1].lines("set", "add")}
    values = (each for each in contexts[-1].program.functions if isinstance(each, Function))
    return Study(
        compiled,
        working,
        pairs_in(contexts[-1], sensors),
        {id: rule.under for id, rule in rules.items() if rule.under},
        {id: rule.phrase for id, rule in rules.items() if rule.phrase is not None},
        sensors.takers if working else {},
        {node.name: rule.id for node, rule in book.owners.items() if node.kind == "move"},
        {each.name: [rule for rule in each.rules if rule in changing] for each in values},
        any(contexts[-1].lines("order_abilities")),
        list(unused_numbers(book)),
    )


def laid_cards(kit: Kit) -> set[str]:
    """A card that starts in no zone is out of the game."""
    return {card for pile in kit.lay(kit.seats).piles.values() for card in pile}


def _parts_in_play(kit: Kit) -> list[Any]:
    held = (kit.used, *kit.holders.values())
    return [kit.parts[at] for card in laid_cards(kit) for each in held for at in each.get(card, ())]


class _Wired(Artifact, frozen=True, eq=False):
    wires: dict[str, object] = {}

    def namespace(self, **more: object) -> dict[str, Any]:
        return super().namespace(**more | self.wires)


class Listener:
    """Its `chart` plays the same games as the one that it was given.

    `heard` fills with the readings of the sensors that it listens to. `met` has each pair that
    applied at once, with no conflict. Neither grows while it `is_deaf`.
    """

    def __init__(self, chart: Chart) -> None:
        self.study, self.chart = study_of(chart), chart
        self.heard: dict[int, list[Reading]] = {}
        self.met: set[Pair] = set()
        self._ears: dict[int, Callable[..., None]] = {}
        self.is_deaf = False
        self._defaults = {key: chart.game.ruling(key).default for key in chart.rules.open}
        if self.study.compiled:
            (plan, code), plain = self.study.compiled, chart.kit.compiled
            self._rule_at = {each.point: each.rule for each in plan.routines}
            wires: dict[str, object] = {"EARS": self._ears, "dispatch": self._dispatch}
            wires |= {"agreed": self._agreed, "sole": self._sole, "needed": self._needed}
            wired = _Wired(plan, code, plain.files, plain.events, wires=wires)
            self.chart = Chart(replace(chart.game, kit=partial(Kit, wired)), chart.rules)

    @cached_property
    def idle_rules(self) -> set[str]:
        """The abilities that no card in the game has, and the options that were not taken."""
        study, rules = self.study, self.chart.rules
        parts = _parts_in_play(self.chart.kit) if study.abilities else ()
        held = {phrase for effect, _, trigger, *_ in parts for phrase in (effect, trigger)}
        idle = {id for id, (key, option) in study.under.items() if rules[key] not in (option, OPEN)}
        return idle | {id for id, phrase in study.abilities.items() if phrase not in held}

    @cached_property
    def idle_verbs(self) -> set[str]:
        """Those of the moves that no card could make."""
        chart, study = self.chart, self.study
        moves = chart.game.plan.moves if study.compiled else {}
        table = chart.table(chart.seats_on_offer[: chart.player_counts[0]])
        idle = {move for move, rule in study.owners.items() if rule in self.idle_rules}
        idle |= {m for m, f in study.takers.items() if not all(chart.kit.evaluate(table, f))}
        return {moves[m].verb for m in idle} - {e.verb for m, e in moves.items() if m not in idle}

    def listen_to(self, sensors: Iterable[int]) -> None:
        self._ears.clear()
        self._ears.update({sensor: partial(self._hear, sensor) for sensor in sensors})

    def _hear(self, sensor: int, table: Tabletop, given: tuple[Any, ...]) -> None:
        if self.is_deaf or table.trial is not None:
            return
        self.is_deaf = True
        work, picks = table.work, table.picks
        table.work, table.picks = limits.WORK // 10, self._defaults | picks
        try:
            found = table.kit.functions[sensor](table, *given)
        except (Stop, LookupError, TypeError):
            found = ()  # It read something that play itself would first have ruled out.
        finally:
            self.is_deaf, table.work, table.picks = False, work, picks
        about = given[1:] if self.study.sensors[sensor].kind == "set" else ()
        readings = self.heard.setdefault(sensor, [])
        readings += [(about, who, distance) for who, distance in found if distance < NEVER]

    def _meet(self, kind: str, about: str, rules: Sequence[str]) -> None:
        if not self.is_deaf:
            self.met.update(Pair.of(kind, about, *each) for each in combinations(rules, 2))

    def _dispatch(self, table: Tabletop, point: int, clash: int) -> bool:
        goes = waiting.dispatch(table, point, clash)
        if goes and table.waiting and not table.clash and table.trial is None:
            for level, entry in table.waiting:
                if level == len(table.calls) - 1:
                    other = table.kit.plan.routines[entry[0]].rule
                    self._meet("when", "", (self._rule_at[table.next], other))
        return goes

    def _agreed(self, table: Tabletop, sets: Sequence[Any], name: str) -> object:
        value = orders.agreed(table, sets, name)
        self._meet("set", name, [each[0] for each in sets])
        return value

    def _sole(self, table: Tabletop, entries: Sequence[Any], name: str) -> object:
        entry = orders.sole(table, entries, name)
        self._meet("instead", name, [table.kit.plan.routines[each[0]].rule for each in entries])
        return entry

    def _needed(self, table: Tabletop, needs: list[Any]) -> object:
        rows, rules = menus.needed(table, needs), {each[0] for each in needs}
        pairs = (pair for pair in self.study.pairs if pair.kind == "require")
        for pair in (each for each in pairs if rules >= {each.first, each.second}):
            self._meet(pair.kind, pair.about, pair[2:])
        return rows
