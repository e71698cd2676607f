"""Games to try on the mutants: played under many settings, and picked for being unlike."""

from collections.abc import Sequence
from contextlib import suppress
from heapq import heapify, heappop, heappush
from itertools import combinations, pairwise

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from rulechart.checks.pins.variety import any_of, other_cards, other_values, special_cards
from rulechart.checks.walks.play_styles import Temper
from rulechart.events.errors import InputError
from rulechart.events.event import Ended, Event
from rulechart.events.header import FORMAT, Header, Value
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.prompt import CHANCE, REFEREE
from rulechart.model.chart.ruleset import Rules
from rulechart.model.chart.table import Random
from rulechart.model.editions.editing import rules_of
from rulechart.model.language.play.declared import Declared
from rulechart.model.runners.engines import start_run
from rulechart.model.runners.luck import stream
from rulechart.model.runners.run import Run
from rulechart.replays.regress.dice import Die, dice_rolled

LENGTHS = (80, 160, 160, 320)
"""The most answers in a game."""
TRIES = 8
HEADER = 60
"""What one more log costs on disk, counted in answers."""

Marks = dict[tuple[object, ...], int]
"""What a game shows, each with how many of its answers it takes to get there."""


class Sample(Struct, frozen=True):
    """A game, or the start of one. `values` are the settings and rulings that it changes.

    `cards`, if it has others, are their rows in JSON.
    """

    values: tuple[tuple[str, Value], ...]
    seats: tuple[str, ...]
    answers: tuple[str, ...]
    cards: bytes = b""

    def chart(self, usual: Chart) -> Chart:
        game, values = usual.game, usual.rules.values | dict(self.values)
        if not self.cards:
            return Chart(game, Rules(game.name, values, usual.rules.cards))
        rows = msgspec.json.decode(self.cards, type=tuple[dict[str, Value], ...])
        header = Header(FORMAT, game.name, "", (), values, rows)
        return Chart(game, rules_of(game, header, ""))

    def played(self, chart: Chart) -> tuple[Run, list[Die]]:
        """As far as the answers fit, with each die that was rolled."""
        run = start_run(chart, self.seats)
        return run, dice_rolled(run, self.answers)


def sample(usual: Chart, seed: int, number: int) -> tuple[Sample, Marks] | None:
    """None if the rulebook refuses the settings that were drawn. The first are the usual ones."""
    luck = stream(seed, "pin", number)
    is_thinned = number % 2 and usual.rules.cards and not usual.game.plan.has_pack
    for _ in range(TRIES):
        values = tuple(other_values(usual, luck)) if number else ()
        cards = msgspec.json.encode([*other_cards(usual, luck)]) if is_thinned else b""
        game = Sample(values, (), (), cards)
        with suppress(InputError):
            chart = game.chart(usual)
            players = chart.player_counts
            run = start_run(chart, players[int(luck() ** 2 * len(players))])
            break
    else:
        return None
    temper, most = _temper(chart, luck), any_of(LENGTHS, luck)
    answers, places = list[str](), list[tuple[int, int]]()

    def answer(run: Run, options: Sequence[str], by_chance: bool) -> int | None:
        if len(answers) == most:
            return None
        places.append((len(run.events), len(run.trail)))
        answers.append(options[pick := temper.choose(by_chance, options)])
        return pick

    run.play(
        dict.fromkeys((*run.seats, REFEREE), lambda run, options: answer(run, options, False))
        | {CHANCE: lambda run, options: answer(run, options, True)}
    )
    if run.halted is None:
        places.append((len(run.events), len(run.trail)))
    elif answers:
        answers.pop()  # A halt is a fault to mend, not a rule to keep.
    return replace(game, seats=run.seats, answers=tuple(answers)), _marks(run, places)


def _temper(chart: Chart, luck: Random) -> Temper:
    """In some games chance favours the special cards."""
    temper = Temper.any(luck)
    if (special := special_cards(chart)) and luck() < 0.4:
        temper.outcomes.leaning = 2
        for name in special:
            temper.outcomes[name] *= 30
    return temper


def _marks(run: Run, places: Sequence[tuple[int, int]]) -> Marks:
    chart = run.chart
    rulings = [("option", ruling.key, chart.rules[ruling.key]) for ruling in chart.game.rulings]
    switches = [(key, value) for key, value in chart.rules.values.items() if type(value) is bool]
    marks: Marks = dict.fromkeys([("seats", len(run.seats)), *rulings, *switches], 0)
    kit = chart.kit
    phrases = {
        (kit.decks[card], kit.names[card]): [("phrases", *kit.parts[at][:6:2]) for at in parts]
        for card, parts in kit.parts_of.items()
    }
    shapes: dict[tuple[str, str, object], int] = {}
    for count, (start, end) in enumerate(zip([(0, 0), *places], places, strict=False)):
        steps = run.trail[start[1] : end[1]]
        for id in steps:
            marks.setdefault(("transition", id), count)
        for pair in pairwise(steps):
            marks.setdefault(pair, count)
        for event in run.events[start[0] : end[0]]:
            for card in event.plays():
                marks.update((each, marks.get(each, count)) for each in phrases.get(card, ()))
            if (shape := _shape(event)) is not None:
                shapes.setdefault((event.transition, event.type, shape), count)
    for (id, type_, shape), count in shapes.items():
        marks[id, type_, shape] = count
        state = chart.nodes[chart.edges[id].source].state if id in chart.edges else None
        for key in state.consults if state else ():
            marks.setdefault((id, type_, key, chart.rules[key]), count)
    if run.result is not None:
        final = (
            run.result.winner,
            *(gauge.value > 0 for gauge in run.table.gauges() if gauge.plotted),
        )
        marks |= dict.fromkeys(((final, *option) for option in rulings), len(places) - 1)
    return marks


def is_needed(mark: tuple[object, ...]) -> bool:
    """Whether some game that is kept must show it."""
    return mark[0] in ("seats", "option", "transition")


def _shape(event: Event) -> object:
    """What is left of an event without its cards, and with its numbers only compared."""
    if isinstance(event, Ended):
        return event.winner
    if not isinstance(event, Declared):
        moved = getattr(event, "source", None), getattr(event, "to", None)
        zones = tuple(each.rpartition(".")[2] for each in moved if isinstance(each, str))
        return zones or getattr(event, "ability", None) or getattr(event, "face", None)
    fields = [(each.type, getattr(event, each.name)) for each in event.declared.fields]
    numbers = [0, *(value for kind, value in fields if kind == "number")]
    return (
        *((a > b) - (a < b) for a, b in combinations(numbers, 2)),
        *(min(len(value), 2) for _, value in fields if isinstance(value, tuple | dict)),
        *(value for kind, value in fields if kind in ("flag", "name")),
        *(value is None for _, value in fields),
    )


def most_varied(found: Sequence[tuple[Sample, Marks]], count: int) -> list[int]:
    """Those that show most for their length. Once all has been shown, it is wanted again."""
    picked: list[int] = []
    left = set(range(len(found)))
    while left and len(picked) < count:
        shown: set[object] = set()
        heap = [(-float("inf"), at) for at in left]
        heapify(heap)
        while heap:
            _, at = heappop(heap)
            game, marks = found[at]
            worth = len(marks.keys() - shown) / (len(game.answers) + HEADER)
            if worth and heap and worth < -heap[0][0]:
                heappush(heap, (-worth, at))
            elif worth:
                picked.append(at)
                left.remove(at)
                shown |= marks.keys()
    return picked[:count]
