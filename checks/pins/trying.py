"""Trying games on mutants: the part of `pin` that a worker does."""

from collections.abc import Sequence
from functools import lru_cache

import msgspec
from msgspec import Struct

from rulechart.checks.pins.mutants import Mutant
from rulechart.checks.pins.samples import Marks, Sample, sample
from rulechart.events.errors import InputError
from rulechart.events.header import Header
from rulechart.model.chart.chart import Chart, chart_of
from rulechart.model.chart.clauses import OPEN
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
    """The mutants that load, each with the first game that tells it."""
    original, mutants, games = batch
    usual, found = chart_from(original), []
    for mutant in mutants:
        if (slipped := _loaded(usual, mutant)) is not None:
            found.append((mutant, _first_to_tell(usual, slipped, mutant, games)))
    return found


def _loaded(usual: Chart, mutant: Mutant) -> Chart | None:
    """It goes round the cache of compiled rulebooks, which the mutants would flood."""
    assert usual.game.rulebook is not None
    texts = mutant.made_in(usual.game.rulebook.texts)
    try:
        compiled = Artifact(*compile_texts(texts, None), [text.name for text in texts])
        game = game_from(compiled, usual.game.rulebook, None)
        return Chart(game, Rules(game.name, base_rules(game).values, usual.rules.cards))
    except InputError:
        return None


def _first_to_tell(
    usual: Chart, slipped: Chart, mutant: Mutant, games: Sequence[Sample]
) -> Told | None:
    for at, game in enumerate(games):
        old, logged, rolled = _expected(usual, game)
        rules = old.chart.rules
        if mutant.under and rules[mutant.under[0]] not in (mutant.under[1], OPEN):
            continue
        values = with_new_defaults(rules.values, usual.game, slipped.game)
        try:
            new, rolls = game.played(Chart(slipped.game, Rules(rules.game, values, rules.cards)))
        except InputError:
            return Told(at, 0)
        place, now = len(old.events), len(new.events)
        if not _is_logged_alike(old, new, logged):
            place, now = parting(usual.game, old.events, slipped.game, new.events)
        if (other := other_die(rolled, rolls)) is not None:
            place = min(place, other[0].at)
        if place < len(old.events) or now < len(new.events):
            return Told(at, sum(answer_in(each) is not None for each in old.events[: place + 1]))
    return None


def _is_logged_alike(old: Run, new: Run, logged: bytes) -> bool:
    """Far quicker than `parting`, and true of most games."""
    is_seen_alike = not seen_otherwise(old.chart.game, new.chart.game)
    return is_seen_alike and msgspec.msgpack.encode(new.events) == logged


@lru_cache(maxsize=1024)
def _expected(usual: Chart, game: Sample) -> tuple[Run, bytes, list[Die]]:
    run, rolls = game.played(game.chart(usual))
    return run, msgspec.msgpack.encode(run.events), rolls
