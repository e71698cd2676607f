"""Trying games on mutants: the part of `pin` that a worker does."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import msgspec
from msgspec import Struct

from rulechart.checks.pins.mutants import Mutant
from rulechart.checks.pins.samples import Marks, Sample, sample
from rulechart.events import limits
from rulechart.events.errors import InputError
from rulechart.events.header import Header, Text
from rulechart.model.chart.chart import Chart, chart_of
from rulechart.model.chart.clauses import OPEN
from rulechart.model.chart.game import Game
from rulechart.model.chart.ruleset import Rules
from rulechart.model.editions.carrying import with_new_defaults
from rulechart.model.editions.catalog import Named, load_game
from rulechart.model.editions.editing import base_rules, rules_of
from rulechart.model.language.compiler import compile_texts
from rulechart.model.language.play.game import game_from
from rulechart.model.language.play.kit import Artifact
from rulechart.model.runners.run import Run
from rulechart.replays.follow import answer_in
from rulechart.replays.gist import parting, seen_otherwise
from rulechart.replays.regress.dice import Die, other_die

_UNFIT = InputError, ValueError
"""The second is for a card's cell that a mutant can no longer read."""


class Original(Struct, frozen=True):
    """The chart to pin, in a form that can be sent to a worker."""

    game: Named
    rules: bytes


class Told(Struct, frozen=True):
    """Which of the games tells a mutant from the original, and by how many of its answers."""

    game: int
    answers: int


def sent(chart: Chart, game: Named) -> Original:
    return Original(game, msgspec.json.encode(chart.header(())))


@lru_cache(maxsize=1)
def chart_from(original: Original) -> Chart:
    game = load_game(original.game)
    return chart_of(game, rules_of(game, msgspec.json.decode(original.rules, type=Header), ""))


def play_batch(batch: tuple[Original, int, range]) -> list[tuple[Sample, Marks]]:
    original, seed, numbers = batch
    return list(filter(None, (sample(chart_from(original), seed, each) for each in numbers)))


def try_batch(
    batch: tuple[Original, Sequence[Mutant], Sequence[Sample]],
) -> list[tuple[Mutant, Told | None]]:
    """The mutants that load, each with a game that tells it.

    They stand near each other in the rulebook, so a game that told one is tried first on the next.
    """
    original, mutants, games = batch
    usual, order, found = chart_from(original), dict(enumerate(games)), []
    for mutant in mutants:
        try:
            slipped = _lean(usual, mutant.made_in(_texts(usual)))
        except _UNFIT:
            continue
        found.append((mutant, told := _first_to_tell(usual, slipped, mutant, order)))
        order = order if told is None else {told.game: games[told.game]} | order
    return found


def _lean(usual: Chart, texts: Sequence[Text]) -> Game:
    """With no claims, which cost time and have no say in play; and round the cache of compiled
    rulebooks, which the mutants would flood."""
    assert usual.game.rulebook is not None
    lines = [f"amends {usual.game.name}", *(f"remove claim {id}" for id in usual.game.plan.claims)]
    texts = [*texts, *[Text("", "\n".join(lines))] * (len(texts) <= limits.AMENDMENTS)]
    compiled = Artifact(*compile_texts(texts, None), [text.name for text in texts])
    game = game_from(compiled, usual.game.rulebook, None)
    Chart(game, Rules(game.name, base_rules(game).values, usual.rules.cards))
    return game


def _first_to_tell(
    usual: Chart, slipped: Game, mutant: Mutant, games: Mapping[int, Sample]
) -> Told | None:
    for at, game in games.items():
        old, logged, rolled = _expected(usual, game)
        rules = old.chart.rules
        if mutant.under and rules[mutant.under[0]] not in (mutant.under[1], OPEN):
            continue
        values = with_new_defaults(rules.values, usual.game, slipped)
        try:
            new, rolls = game.played(Chart(slipped, Rules(rules.game, values, rules.cards)))
        except _UNFIT:
            return Told(at, len(game.answers))
        place, now = len(old.events), len(new.events)
        if not _is_logged_alike(old, new, logged):
            place, now = parting(old.chart.game, old.events, slipped, new.events)
        if (other := other_die(rolled, rolls)) is not None:
            place = min(place, other[0].at)
        if place < len(old.events) or now < len(new.events):
            return Told(at, sum(answer_in(each) is not None for each in old.events[: place + 1]))
    return None


def _is_logged_alike(old: Run, new: Run, logged: bytes) -> bool:
    """Far quicker than `parting`, and true of most games."""
    is_seen_alike = not seen_otherwise(old.chart.game, new.chart.game)
    return is_seen_alike and msgspec.msgpack.encode(new.events) == logged


@lru_cache(maxsize=1)
def _unslipped(usual: Chart) -> Game:
    return _lean(usual, _texts(usual))


def _texts(chart: Chart) -> Sequence[Text]:
    return chart.game.rulebook.texts if chart.game.rulebook else ()


@lru_cache(maxsize=1024)
def _expected(usual: Chart, game: Sample) -> tuple[Run, bytes, list[Die]]:
    run, rolls = game.played(Chart(_unslipped(usual), game.chart(usual).rules))
    return run, msgspec.msgpack.encode(run.events), rolls
