"""Edited cards, brought as near to a log's own as they can be: by name, and by number."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from msgspec.structs import asdict, replace

from rulechart.events.header import Position, Text
from rulechart.model.chart.cards import OWN, Card
from rulechart.model.chart.chart import Chart, chart_of
from rulechart.model.chart.ruleset import Rules
from rulechart.model.chart.table import Table
from rulechart.model.language.loading import game_of
from rulechart.replays.diff.rules import renames


def respelt(text: str, names: Mapping[str, str], others: Iterable[str]) -> str:
    """The text with other names for some cards. `others` are names that may hold one of those."""
    longest_first = sorted({*names, *others}, key=len, reverse=True)
    pattern = rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)"
    return re.sub(pattern, lambda found: names.get(found[0], found[0]), text)


@lru_cache(maxsize=64)
def as_named(own: Chart, chart: Chart) -> Chart:
    """The chart with each renamed card under the name that it has in `own`."""
    former = {now: was for (_, was), now in renames(own.rules.cards, chart.rules.cards).items()}
    if not former:
        return chart
    names, game = [card.name for card in chart.rules.cards], chart.game

    def undone(cell: Any) -> Any:
        if isinstance(cell, tuple):
            return tuple(map(undone, cell))
        return respelt(cell, former, names) if isinstance(cell, str) else cell

    if game.rulebook is not None and former.keys() & game.plan.named_cards.keys():
        quoted = {f'"{now}"': f'"{was}"' for now, was in former.items()}
        first, *rest = (Text(t.name, respelt(t.text, quoted, ())) for t in game.rulebook.texts)
        game = game_of(replace(game.rulebook, text=first.text, amendments=tuple(rest)))
    cards = (
        replace(card, **{k: undone(v) for k, v in asdict(card).items() if k not in ("deck", OWN)})
        for card in chart.rules.cards
    )
    return chart_of(game, Rules(game.name, chart.rules.values, tuple(cards)))


@lru_cache(maxsize=64)
def as_counted(own: Chart, chart: Chart) -> Chart:
    """The chart with just as many of each card as `own` has."""
    if _counts(own) == _counts(chart):
        return chart
    return chart_of(chart.game, replace(chart.rules, cards=tuple(_rows(own, chart, spare=False))))


@lru_cache(maxsize=64)
def as_dealt(own: Chart, chart: Chart) -> Chart:
    """Like `as_counted`, but a rulebook's added cards are in the game, and only never drawn."""
    if _counts(own) == _counts(chart) or chart.game.rulebook is None:
        return as_counted(own, chart)
    return _NeverDrawn(own, chart)


class _NeverDrawn(Chart):
    def __init__(self, own: Chart, chart: Chart) -> None:
        cards = tuple(_rows(own, chart, spare=True))
        super().__init__(chart.game, replace(chart.rules, cards=cards))
        left, self.aside = _counts(own), set[str]()
        for card, row in self.kit.rows.items():
            left[row.deck, row.name] = left.get((row.deck, row.name), 0) - 1
            if left[row.deck, row.name] < 0:
                self.aside.add(card)

    def table(self, seats: tuple[str, ...], start: Position | None = None) -> Table:
        table: Any = super().table(seats, start)
        for pile in table.piles.values():
            pile[:] = [card for card in pile if card not in self.aside]
        laid: Table = table
        return laid


def _counts(chart: Chart) -> dict[tuple[str, str], int]:
    return {(card.deck, card.name): card.count for card in chart.rules.cards if card.count}


def _rows(own: Chart, chart: Chart, *, spare: bool) -> Iterator[Card]:
    """A card that is gone comes back with the cells that it had."""
    old, rows = _counts(own), chart.rules.cards
    for card in rows:
        count = old.pop((card.deck, card.name), 0)
        yield replace(card, count=max(count, card.count * spare))
    kind = type(rows[0]) if rows else Card
    for cells in (asdict(own.rules.card(*key)) for key in old):
        yield kind(**{name: cell for name, cell in cells.items() if name in kind.__struct_fields__})
