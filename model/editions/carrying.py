"""Taking a game's settings and cards over to another version of its rulebook."""

from functools import lru_cache

import msgspec

from rulechart.events.header import FORMAT, Header, Value
from rulechart.model.chart.cards import Card
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.game import Game
from rulechart.model.chart.ruleset import Rules
from rulechart.model.editions.editing import base_rules, rules_of
from rulechart.model.editions.rulebooks import lacks_its_cards
from rulechart.model.language.play.cards import own_cards

Rows = dict[tuple[str, str], dict[str, Value]]


def with_new_defaults(values: dict[str, Value], old: Game, new: Game) -> dict[str, Value]:
    """Each value that was left at its default, at the new one."""
    was, now = (base_rules(each).values for each in (old, new))
    return {key: now.get(key, v) if v == was.get(key) else v for key, v in values.items()}


@lru_cache(maxsize=64)
def kept_under(chart: Chart, game: Game, original: Game) -> Rules:
    """The game's settings and cards, but for those that the chart changed in the `original`."""
    theirs, own = _rows(_given_cards(game)), _rows(chart.rules.cards)
    rows = {key: theirs.get(key, {}) | row for key, row in own.items()}
    is_usual = own == _rows(original.cards) and not lacks_its_cards(game)
    values = with_new_defaults(chart.rules.values, chart.game, game)
    return _fitted(game, values, theirs if is_usual or not rows else rows)


@lru_cache(maxsize=64)
def amended_to(chart: Chart, game: Game) -> Rules:
    """The chart's settings and cards, but for those that the game's other amendments change."""
    old, new = (base_rules(each).values for each in (chart.game, game))
    values = {key: value for key, value in chart.rules.values.items() if old[key] == new.get(key)}
    before, after = (_rows(_given_cards(each)) for each in (chart.game, game))
    rows = _rows(chart.rules.cards)
    if rows == before or chart.game.plan.sheet != game.plan.sheet:
        return _fitted(game, values, after)
    rows = {key: row for key, row in rows.items() if key in after or key not in before}
    for key, row in after.items():
        changed = {
            name: cell for name, cell in row.items() if before.get(key, {}).get(name) != cell
        }
        if changed and (key in rows or key not in before):
            rows[key] = rows.get(key, {}) | changed
    return _fitted(game, values, rows)


def _given_cards(game: Game) -> tuple[Card, ...]:
    """Without its sheet, a game still has the cards that its texts list."""
    if game.sheet is None or game.rulebook is None or not lacks_its_cards(game):
        return game.cards
    unlinked = msgspec.structs.replace(game.sheet, link=lambda cards, fault: cards)
    files = [text.name for text in game.rulebook.texts]
    return own_cards(game.plan, unlinked, files, [])


def _rows(cards: tuple[Card, ...]) -> Rows:
    return {(card.deck, card.name): msgspec.structs.asdict(card) for card in cards}


def _fitted(game: Game, values: dict[str, Value], rows: Rows) -> Rules:
    columns = game.sheet.card.__struct_fields__ if game.sheet else ()
    cards = tuple({k: cell for k, cell in row.items() if k in columns} for row in rows.values())
    known = {key: value for key, value in values.items() if key in game.keys}
    return rules_of(game, Header(FORMAT, game.name, "", (), known, cards), "")
