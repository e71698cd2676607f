"""From what a user names to a chart."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from rulechart.model.chart.chart import Chart, chart_of
from rulechart.model.editions.catalog import Named, load_game
from rulechart.model.editions.editing import Edit
from rulechart.model.editions.typed_edits import load_rules, read_sets

Changes = Mapping[str, object] | Iterable[str]
"""Keys and values, or `KEY=VALUE` texts as `--set` takes them."""


def edits_of(changes: Changes) -> list[Edit]:
    if isinstance(changes, Mapping):
        return [Edit(key, value) for key, value in changes.items()]
    return read_sets([changes] if isinstance(changes, str) else changes)


def load(game: Named, rules: str | Path = "default", set: Changes = ()) -> Chart:
    """A game's chart under `default`, `printed` or a rules file, with `set` on top."""
    found = load_game(game)
    return chart_of(found, load_rules(found, rules, edits_of(set)))
