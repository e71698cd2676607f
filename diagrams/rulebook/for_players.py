"""The rulebook that players read: the rules in the order of play, the cards and the rulings."""

from collections.abc import Iterator, Sequence

from rulechart.diagrams.formats.picture import shown
from rulechart.diagrams.rule_diagrams.edition import Edition, Entry, Section, edition_of
from rulechart.diagrams.rule_diagrams.ways import Ways, ways_of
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
        ways = chart.derived(ways_of)
        yield from _phase(edition, ways, "", 2)
        if rest := _sentences(edition, _at_any_time(ways, "")):
            yield from (Heading("All through the game"), *rest)
    numbers = [
        setting_words(chart, each)
        for each in untold_settings(chart)
        if chart.rules[each.key] != each.default or not isinstance(each.default, bool)
    ]
    yield from (Heading("Numbers and options"), Bullets(numbers)) if numbers else ()


def _at_any_time(ways: Ways, phase: str) -> list[Entry]:
    """The rules of a phase that have no one place in its order of play."""
    home = ways.spots.get(phase)
    is_aside = home is not None and home.is_aside
    return [
        entry
        for id, entry in ways.entries.items()
        if (spot := ways.spots.get(id)) is None or spot.is_aside != is_aside
        if (spot or entry).parent == phase
    ]


def _phase(edition: Edition, ways: Ways, phase: str, level: int) -> Iterator[Block]:
    loose, rules = _at_any_time(ways, phase), ways.in_reading_order()
    runs: list[list[Entry]] = [[]]
    parts: list[Section] = []
    for id in (id for id, spot in ways.spots.items() if spot.parent == phase):
        if isinstance(item := edition.items[id], Section):
            parts.append(item)
            runs.append([])
        else:
            shared = (ways.entries[each] for each in rules if ways.spots[each].group == id)
            runs[-1] += (entry for entry in shared if entry not in loose)
    yield from _sentences(edition, runs[0] + loose * bool(phase))
    for part, run in zip(parts, runs[1:], strict=True):
        if inner := list(_phase(edition, ways, part.id, min(level + 1, 4))):
            yield Heading(part.text, level)
            if part.until not in ("", "so"):
                yield f"This is played again and again, until {part.until}."
            yield from inner
        if later := _sentences(edition, run):
            yield from (Heading("Then", level), *later)


def _sentences(edition: Edition, entries: list[Entry]) -> list[Block]:
    """What a ruling's option brings is told among the questions and answers."""
    told = [_sentence(edition, entry) for entry in entries if not entry.option]
    return [Bullets(told)] if told else []


def _sentence(edition: Edition, entry: Entry) -> str:
    """A ruling that is off its default has the last word, so it stands with the rule."""
    answers = " ".join(map(edition.answer, edition.departures(entry)))
    phrase = f"\u201c{entry.phrase}\u201d: " if entry.phrase and entry.has_words else ""
    return f"{phrase}{entry.text}" + f" In this edition: {answers}" * bool(answers)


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
