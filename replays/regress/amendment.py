"""`--rules` and `--set`, worked out for each game in a folder that may hold several."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from rulechart.events.errors import InputError, Problem, quoted, suggest
from rulechart.events.header import Value
from rulechart.model.chart.chart import Chart, chart_of
from rulechart.model.chart.game import Game
from rulechart.model.editions.editing import BASES, Edit, edited, rules_of
from rulechart.model.editions.typed_edits import load_rules, name_in


class Amendment(Struct, frozen=True, eq=False):
    """The values, and perhaps the cards, that replace a game's own.

    It is plain data, so a worker needs neither the rules file nor the card sheet.
    """

    values: dict[str, Value] = {}
    cards: tuple[dict[str, Value], ...] | None = None

    def apply(self, chart: Chart) -> Chart:
        return _amended(self, chart) if self.values or self.cards is not None else chart


@lru_cache(maxsize=64)
def _amended(amendment: Amendment, chart: Chart) -> Chart:
    own = chart.header(())
    cards = own.cards if amendment.cards is None else amendment.cards
    header = replace(own, rules={**own.rules, **amendment.values}, cards=cards)
    return chart_of(chart.game, rules_of(chart.game, header, ""))


def amendments(
    charts: Sequence[Chart], rules: str | Path | None, edits: Sequence[Edit]
) -> tuple[dict[str, Amendment], list[str]]:
    """An amendment for each chart's game, and notes on what was not applied to which.

    A rules file, a key or a card sheet goes to the games that it fits. It must fit one.
    """
    games = [chart.game for chart in charts]
    sources = _sources(games, rules)
    fitting = _fitting(games, edits)
    found, notes = {}, []
    for chart in charts:
        name, own = chart.game.name, fitting[chart.game.name]
        if name in sources:
            whole = load_rules(chart.game, sources[name], own)
            found[name] = Amendment(whole.values, whole.rows)
        else:
            found[name] = _on_top(chart, own)
        unused = [str(rules)] if rules is not None and name not in sources else []
        unused += dict.fromkeys(edit.key for edit in edits if edit not in own)
        if unused:
            notes.append(
                f"Not applied to the {name} games, which it does not fit: {', '.join(unused)}"
            )
    return found, notes


def _on_top(chart: Chart, edits: Sequence[Edit]) -> Amendment:
    game, keys = chart.game, {edit.key for edit in edits}
    rules = edited(game, chart.rules, edits)
    keys |= {setting.key for setting in game.all_settings if setting.group in keys}
    keys |= {ruling.key for ruling in game.rulings if "base" in keys}
    values = {key: value for key, value in rules.values.items() if key in keys}
    return Amendment(values, rules.rows if "cards" in keys else None)


def _sources(games: Sequence[Game], rules: str | Path | None) -> Mapping[str, str | Path]:
    if rules is None:
        return {}
    if rules in BASES or len(games) == 1:
        return {game.name: rules for game in games}
    named = name_in(rules)
    meant = [game for game in games if game.name == named]
    return {game.name: rules for game in meant or _that_load(games, rules, ())}


def _fitting(games: Sequence[Game], edits: Sequence[Edit]) -> Mapping[str, Sequence[Edit]]:
    if len(games) == 1:
        return {games[0].name: edits}
    fitting: dict[str, list[Edit]] = {game.name: [] for game in games}
    problems = []
    for edit in edits:
        having = [game for game in games if edit.key in (*game.keys, "base")]
        if edit.key == "cards" and having:
            having = _that_load(having, "default", edits)
        for game in having:
            fitting[game.name].append(edit)
        if not having:
            hint = suggest(edit.key, [key for game in games for key in game.keys])
            cause = f"none of {', '.join(fitting)} has a key {quoted(edit.key)}{hint}"
            problems.append(Problem(cause, edit.file, edit.line))
    if problems:
        raise InputError.of(problems)
    return fitting


def _that_load(games: Sequence[Game], rules: str | Path, edits: Sequence[Edit]) -> list[Game]:
    """The games that these rules fit. If none, the error of the game that they are nearest."""
    fit, errors = [], []
    for game in games:
        try:
            load_rules(game, rules, [edit for edit in edits if edit.key in game.keys])
        except InputError as error:
            errors.append(error)
        else:
            fit.append(game)
    if not fit:
        raise min(errors, key=lambda error: (-_lines_read(error), len(error.problems)))
    return fit


def _lines_read(error: InputError) -> int:
    """Another game's sheet fails at its header, with fewer problems than a typo or two below."""
    return min(problem.line for problem in error.problems)
