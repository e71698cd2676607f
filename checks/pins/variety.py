"""Other settings and other cards, under which rare moments come soon."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from rulechart.events.header import Value
from rulechart.model.chart.cards import Card
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.clauses import OPEN, Setting
from rulechart.model.chart.table import Random
from rulechart.model.language.plan import Phrase, Plan, Slot
from rulechart.model.language.play.cards import ability_of, kinds_of, names_in

T = TypeVar("T")
FEW_CARDS = 12
"""With no more kinds than this, a deck is thin enough."""


def any_of(items: Sequence[T], luck: Random) -> T:
    return items[int(luck() * len(items))]


def other_values(usual: Chart, luck: Random) -> Iterator[tuple[str, Value]]:
    rulings, settings = any_of((0, 5, 10, 10), luck), any_of((0, 3, 6, 9), luck)
    for ruling in usual.game.rulings:
        if luck() * 10 < rulings:
            is_open = ruling.open_in_print and luck() < 0.1
            yield ruling.key, OPEN if is_open else any_of([*ruling.options], luck)
    for setting in usual.game.settings:
        if luck() * 10 < settings:
            yield setting.key, _near(setting, usual, luck)


def _near(setting: Setting, chart: Chart, luck: Random) -> Value:
    """Small numbers make short games, in which limits are met exactly."""
    usual = chart.rules[setting.key]
    if isinstance(usual, bool):
        return not usual
    if isinstance(usual, int):
        near = (0, 1, 2, 3, usual // 2, usual - 1, usual + 1, usual * 2, usual * 3)
        return min(max(any_of(near, luck), setting.low), setting.high)
    among = chart.game.plan.settings[setting.key].among
    return any_of(among, luck) if isinstance(usual, str) and among else usual


def other_cards(usual: Chart, luck: Random) -> Iterator[dict[str, Value]]:
    """Thin decks, as a header has them. Some cards get phrases, which no card may have had."""
    plan = usual.game.plan
    kept = [*_thinned(usual, luck)]
    cards = [usual.rules.cards[at] for at, _ in kept]
    column = next((name for name, each in plan.columns.items() if each.type == "abilities"), "")
    able = [card for card in cards if ability_of(plan, card)] or cards
    gifts = any_of((0, 1, 3, 5), luck) if column and plan.phrases and cards else 0
    given = [any_of(any_of((cards, able), luck), luck) for _ in range(gifts)]
    for (at, count), card in zip(kept, cards, strict=True):
        row = usual.rules.rows[at] | {"count": count}
        yield row | {column: _cell(plan, card, cards, luck)} if card in given else row


def special_cards(chart: Chart) -> list[str]:
    """Those with an ability, and those that an ability or a rule names."""
    cells = {card.name: ability_of(chart.game.plan, card) for card in chart.rules.cards}
    named = " ".join([*cells.values(), *chart.game.plan.named_cards]).casefold()
    return [name for name, cell in cells.items() if cell or name.casefold() in named]


def _thinned(usual: Chart, luck: Random) -> Iterator[tuple[int, int]]:
    """Which rows are kept, with how many copies. Each deck keeps a card of each of its kinds."""
    cards = usual.rules.cards
    special = {*special_cards(usual), *names_in(usual.game.plan, cards)}
    share = any_of((0.05, 0.3), luck) if len(cards) > FEW_CARDS else 1
    doubled = any_of((0, 0.5), luck)
    kinds = [[(c.deck, kind) for kind in ("", *kinds_of(usual.game.plan, c))] for c in cards]
    shuffled = sorted(range(len(cards)), key=lambda at: luck())
    needed = {*{kind: at for at in shuffled for kind in kinds[at]}.values()}
    for at, card in enumerate(cards):
        if at in needed or card.name in special or luck() < share:
            yield at, 2 if luck() < doubled else min(card.count, any_of((1, 3), luck))


def _cell(plan: Plan, card: Card, cards: Sequence[Card], luck: Random) -> str:
    def of(*kinds: str) -> list[Phrase]:
        return [phrase for phrase in plan.phrases if phrase.kind in kinds]

    def filled(slot: Slot) -> str:
        if slot.type == "number":
            return any_of("123", luck)
        if slot.type == "card":
            return any_of([each.name for each in cards if each.deck == card.deck], luck)
        return any_of(slot.among or [*kinds_of(plan, any_of(cards, luck)), card.name][:2], luck)

    def said(phrase: Phrase) -> str:
        pieces = phrase.patterns[0]
        return "".join(p if isinstance(p, str) else filled(phrase.slots[p]) for p in pieces)

    if not of("acts", "lasts"):
        return ""
    cell = said(effect := any_of(of("acts", "lasts"), luck))
    if of("condition") and effect.changes != ("mark",) and luck() < 0.3:
        cell += f" if {said(any_of(of('condition'), luck))}"
    if of("trigger") and effect.kind == "acts" and (not plan.uses_cards or luck() < 0.5):
        cell = f"{said(any_of(of('trigger'), luck))}: {cell}"
    return cell
