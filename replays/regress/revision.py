"""The rules that each game is judged by, in a folder that may hold several games: today's
rulebook, and `--rules`, `--amend` and `--set`."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TypeAlias

from msgspec import Struct

from rulechart.events.errors import InputError, Problem, quoted, suggest
from rulechart.events.header import FORMAT, Header, Rulebook, Text, Value
from rulechart.model.chart.chart import Chart, chart_of
from rulechart.model.chart.game import Game
from rulechart.model.editions.carrying import amended_to, kept_under
from rulechart.model.editions.catalog import Named, load_game, portable, todays
from rulechart.model.editions.editing import BASES, Edit, base_rules, rules_of
from rulechart.model.editions.loading import revised
from rulechart.model.editions.rulebooks import (
    amendments_of,
    game_amended_by,
    lacks_its_cards,
    with_amendments,
)
from rulechart.model.editions.typed_edits import amendments_in, is_amending, name_in
from rulechart.replays.diff.rules import is_same_rulebook

Version: TypeAlias = str | Rulebook


def version_of(game: Game) -> Version:
    return game.name if game.rulebook is None else game.rulebook.as_logged()


@lru_cache(maxsize=64)
def under_todays(chart: Chart, own: Game | None) -> Chart:
    """The rulebook that is given or shipped, with what a log changed in its own."""
    today = own or todays(chart.game)
    if today is None or today.rulebook is None:
        return chart
    try:
        game = with_amendments(today, amendments_of(today) or amendments_of(chart.game))
        is_as_it_was = is_same_rulebook(game, chart.game) and not lacks_its_cards(chart.game)
        return chart if is_as_it_was else chart_of(game, kept_under(chart, game, _whole(chart)))
    except InputError as error:
        cause = "this log's settings, cards or amendments do not fit today's rulebook"
        raise InputError.of(Problem(f"{cause}: {each}") for each in error.problems) from None


def _whole(chart: Chart) -> Game:
    """A log does not say whether its cards were its rulebook's sheet. A shipped one does."""
    game = chart.game
    if lacks_its_cards(game) and (shipped := todays(game)) is not None:
        with suppress(InputError):
            return with_amendments(shipped, amendments_of(game))
    return game


@lru_cache(maxsize=64)
def is_held_back(logged: Chart, own: Game | None) -> bool:
    """Whether today's rulebook has other cards, which the log's own keep out."""
    chart = under_todays(logged, own)
    if chart.game.rulebook is None or lacks_its_cards(chart.game):
        return False
    was, now = base_rules(logged.game), base_rules(chart.game)
    return now.rows != chart.rules.rows and bool(chart.game.plan.sheet or now.rows != was.rows)


class Revision(Struct, frozen=True, eq=False):
    """The values, and perhaps the cards, that replace a game's own; and the `amendments` that it
    gains, or the `game` that takes its place.

    It is plain data, so a worker needs neither the rules file nor the card sheet.
    """

    values: dict[str, Value] = {}
    cards: tuple[dict[str, Value], ...] | None = None
    amendments: tuple[Text, ...] = ()
    game: "Named | None" = None

    def apply(self, chart: Chart) -> Chart:
        is_empty = not self.values and self.cards is None and not self.amendments
        return chart if is_empty else _revised(self, chart)


@lru_cache(maxsize=64)
def _revised(revision: Revision, chart: Chart) -> Chart:
    game = chart.game if revision.game is None else load_game(revision.game)
    game = with_amendments(game, (*amendments_of(game), *revision.amendments))
    is_whole = revision.game is not None and revision.cards is not None
    own = chart.rules if game is chart.game or is_whole else amended_to(chart, game)
    values = revision.values if is_whole else {**own.values, **revision.values}
    cards = own.rows if revision.cards is None else revision.cards
    return chart_of(game, rules_of(game, Header(FORMAT, game.name, "", (), values, cards), ""))


def revisions(
    charts: Sequence[Chart], rules: str | Path | None, edits: Sequence[Edit]
) -> tuple[dict[Version, Revision], list[str]]:
    """A revision for each chart's game, and notes on what was not applied to which.

    A rules file, an amendment, a key or a card sheet goes to the games that it fits. It must fit
    one.
    """
    sources = _sources(charts, rules)
    fitting = _fitting(charts, sources, edits)
    found, notes = {}, []
    for chart in charts:
        name, own = chart.game.name, fitting[chart]
        after = revised(chart, sources.get(chart), own)
        revision = _in_place(chart, after) if chart in sources else _on_top(chart, after, own)
        found[version_of(chart.game)] = revision
        unused = [str(rules)] if rules is not None and chart not in sources else []
        unused += dict.fromkeys(_named(chart.game, edit) for edit in edits if edit not in own)
        if unused:
            notes.append(
                f"Not applied to the {name} games, which it does not fit: {', '.join(unused)}"
            )
    return found, list(dict.fromkeys(notes))


def _named(game: Game, edit: Edit) -> str:
    return str(edit.value) if is_amending(game, edit) else edit.key


def _in_place(chart: Chart, after: Chart) -> Revision:
    """Where no sheet is at hand to replace them, each log keeps its cards."""
    game, rules = after.game, after.rules
    keeps_cards = lacks_its_cards(game) and rules.rows == amended_to(chart, game).rows
    sent = None if game.rulebook is None else portable(game)
    return Revision(rules.values, None if keeps_cards else rules.rows, game=sent)


def _on_top(chart: Chart, after: Chart, edits: Sequence[Edit]) -> Revision:
    game, keys = after.game, {edit.key for edit in edits}
    keys |= {setting.key for setting in game.all_settings if setting.group in keys}
    keys |= {ruling.key for ruling in game.rulings if "base" in keys}
    values = {key: value for key, value in after.rules.values.items() if key in keys}
    added = amendments_of(game)[len(amendments_of(chart.game)) :]
    return Revision(values, after.rules.rows if "cards" in keys else None, added)


def _sources(charts: Sequence[Chart], rules: str | Path | None) -> Mapping[Chart, str | Path]:
    if rules is None:
        return {}
    if rules in BASES or len(charts) == 1:
        return dict.fromkeys(charts, rules)
    named = name_in(rules).lower()
    meant = [chart for chart in charts if chart.game.name.lower() == named]
    return dict.fromkeys(meant or _that_load(charts, rules, ()), rules)


def _fitting(
    charts: Sequence[Chart], sources: Mapping[Chart, str | Path], edits: Sequence[Edit]
) -> Mapping[Chart, Sequence[Edit]]:
    if len(charts) == 1:
        return {charts[0]: edits}
    fitting: dict[Chart, list[Edit]] = {chart: [] for chart in charts}
    names = ", ".join(dict.fromkeys(chart.game.name for chart in charts))
    amending = [edit for edit in edits if all(is_amending(c.game, edit) for c in charts)]
    for edit in amending:
        amended = {game_amended_by(text) for text in amendments_in([edit])}
        meant = [chart for chart in charts if chart.game.name in amended]
        if not meant:
            raise InputError(f"this amends none of {names}", edit.value)
        for chart in meant:
            fitting[chart].append(edit)
    keys = {chart: chart.game.keys for chart in charts}
    for chart in (each for each in charts if each.game.rulebook is not None):
        keys[chart] = revised(chart, sources.get(chart), fitting[chart]).game.keys
    problems = []
    for edit in (each for each in edits if each not in amending):
        having = [chart for chart in charts if edit.key in (*keys[chart], "base")]
        if edit.key == "cards" and having:
            having = _that_load(having, "default", edits)
        for chart in having:
            fitting[chart].append(edit)
        if not having:
            hint = suggest(edit.key, [key for own in keys.values() for key in own])
            cause = f"none of {names} has a key {quoted(edit.key)}{hint}"
            problems.append(Problem(cause, edit.file, edit.line))
    if problems:
        raise InputError.of(problems)
    return fitting


def _that_load(charts: Sequence[Chart], rules: str | Path, edits: Sequence[Edit]) -> list[Chart]:
    """The games that these rules fit. If none, the error of the game that they are nearest."""
    fit, errors = [], []
    for chart in charts:
        try:
            revised(chart, rules, [edit for edit in edits if edit.key in chart.game.keys])
        except InputError as error:
            errors.append(error)
        else:
            fit.append(chart)
    if not fit:
        raise min(errors, key=lambda error: (-_lines_read(error), len(error.problems)))
    return fit


def _lines_read(error: InputError) -> int:
    """Another game's sheet fails at its header, with fewer problems than a typo or two below."""
    return min(problem.line for problem in error.problems)
