"""The rulebook that players read: the rules in the order of play, the cards and the rulings."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rulechart.diagrams.formats.picture import shown
from rulechart.diagrams.rule_diagrams.edition import Edition, Entry, Section, edition_of
from rulechart.diagrams.rule_diagrams.ways import Ways
from rulechart.diagrams.rulebook.contents import handbook_of
from rulechart.diagrams.rulebook.typesetting import is_the_standard_pack
from rulechart.events.event import titled
from rulechart.events.prose import Block, Bullets, Columns, Heading, counted
from rulechart.model.chart.cards import Card
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.clauses import OPEN, Ruling, Setting

_UNPRINTED = ("deck", "was")


def rules_of_play(chart: Chart) -> Iterator[Block]:
    game, counts = chart.game, chart.player_counts
    yield Heading(game.title or game.name, 1)
    players = counted(counts[-1], "player")
    yield f"{game.about} For {f'{counts[0]} to ' * (len(counts) > 1)}{players}.".strip()
    if (edition := edition_of(chart)) is None:
        yield Heading("The rules")
        yield Bullets([clause.text for clause in handbook_of(chart).clauses])
    else:
        ways = Ways(edition.items, edition.befores)
        yield from _phase(edition, ways, "", 2)
        rest = [e for e in ways.entries.values() if e.id not in ways.spots or _is_loose(ways, e)]
        if rest := [_sentence(edition, each) for each in rest if not each.option]:
            yield Heading("All through the game")
            yield Bullets(rest)
    numbers = [
        setting_words(chart, each)
        for each in untold_settings(chart)
        if chart.rules[each.key] != each.default or not isinstance(each.default, bool)
    ]
    yield from (Heading("Numbers and options"), Bullets(numbers)) if numbers else ()


def _is_loose(ways: Ways, entry: Entry) -> bool:
    spot = ways.spots[entry.id]
    return spot.is_aside and not spot.parent


def _phase(edition: Edition, ways: Ways, phase: str, level: int) -> Iterator[Block]:
    ids = [id for id, spot in ways.spots.items() if spot.parent == phase]
    rules = ways.in_reading_order()
    ordered = [
        each
        for id in ids
        for each in ([r for r in rules if ways.spots[r].group == id] if id in rules else [id])
    ]
    has_parts = False
    for are_rules, run in groupby(ordered, lambda id: id in rules):
        if are_rules:
            entries = [e for e in map(ways.entries.__getitem__, run) if not e.option and not _is_loose(ways, e)]
            # A rule that follows a part of its phase must not read as one of that part's own.
            if entries and has_parts:
                title = edition.items[phase].text if phase else ""
                yield Heading(f"{title}, continued" if title else "Then", level)
            yield from [Bullets([_sentence(edition, each) for each in entries])] * bool(entries)
        for section in (edition.items[id] for id in run if not are_rules):
            assert isinstance(section, Section)
            if inner := list(_phase(edition, ways, section.id, min(level + 1, 4))):
                has_parts = True
                yield Heading(section.text, level)
                if section.until not in ("", "so"):
                    yield f"This is played again and again, until {section.until}."
                yield from inner


def _sentence(edition: Edition, entry: Entry) -> str:
    """A ruling that is off its default has the last word, so it stands with the rule."""
    answers = " ".join(map(edition.answer, edition.departures(entry)))
    phrase = f"\u201c{entry.phrase}\u201d: " if entry.phrase and entry.has_words else ""
    return f"{phrase}{entry.text}" + f" But in this edition: {answers}" * bool(answers)


def untold_settings(chart: Chart) -> list[Setting]:
    """The settings whose value no rule's sentence gives."""
    texts = [clause.text for clause in chart.clauses.values()]
    texts += [rule.text for rule in chart.game.plan.rules.values()] if chart.game.plan else []
    return [s for s in chart.game.settings if not any(f"{{{s.key}}}" in text for text in texts)]


def setting_words(chart: Chart, setting: Setting) -> str:
    value = chart.rules[setting.key]
    if isinstance(value, bool):
        return setting.about if value else f"This does not apply: {setting.about}"
    return f"{setting.about.removesuffix('.')}: {shown(value)}."


def answer(chart: Chart, ruling: Ruling) -> str:
    if (option := chart.rules[ruling.key]) != OPEN:
        return ruling.options[str(option)]
    choices = (f"({at}) {meaning}" for at, meaning in enumerate(ruling.options.values(), 1))
    return f"Agree on one before you play: {' '.join(choices)}"


def cards_and_rulings(chart: Chart) -> Iterator[Block]:
    if chart.game.rulings:
        yield Heading("Questions and answers")
        rows = [(each.question, answer(chart, each)) for each in chart.game.rulings]
        yield Columns(("Question", "Answer"), rows, literal=True)
    cards = chart.rules.cards
    yield from [Heading("The cards")] * bool(cards)
    if is_the_standard_pack(cards):
        yield "The standard pack of 52 cards."
        return
    decks = list(dict.fromkeys(card.deck for card in cards))
    for deck in decks:
        held = [card for card in cards if card.deck == deck]
        if decks[1:]:
            yield Heading(f"{titled(deck)}: {counted(sum(c.count for c in held), 'card')}", 3)
        yield card_table(held)


def printed_cells(card: Card) -> dict[str, str]:
    """A card's columns under plain titles. Fixed names lose their underscores."""
    return {
        titled(column.replace("_", " ")): cell if column == "name" else cell.replace("_", " ")
        for column, cell in card.cells().items()
        if column not in _UNPRINTED
    }


def card_table(cards: Sequence[Card]) -> Columns:
    rows = [printed_cells(card) for card in cards]
    titles = list(dict.fromkeys(title for row in rows for title in row))
    titles = [title for title in titles if any(row.get(title) for row in rows)]
    return Columns(titles, [[row.get(title, "") for title in titles] for row in rows], literal=True)
