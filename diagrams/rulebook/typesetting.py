"""The rules in force, set out for people to read."""

from collections.abc import Iterator, Sequence

from rulechart.diagrams.rule_diagrams.edition import edition_of
from rulechart.diagrams.rulebook.contents import ClauseEntry, Handbook, RulingEntry, handbook_of
from rulechart.events.prose import Block, Bullets, Columns, Heading, as_markdown, as_text
from rulechart.model.chart.cards import Card
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.clauses import OPEN
from rulechart.model.editions.flattoml import toml_value
from rulechart.model.language.plan import PACK, SUITS


def handbook_text(chart: Chart) -> str:
    return as_text(_blocks(chart))


def handbook_markdown(chart: Chart) -> str:
    return as_markdown(_blocks(chart))


def _blocks(chart: Chart) -> Iterator[Block]:
    book = handbook_of(chart)
    yield Heading(f"{book.title}: the rules as modelled", 1)
    if book.about:
        yield book.about
    counts = " to ".join(map(str, dict.fromkeys([*book.players[:1], *book.players[-1:]])))
    yield f"Players: {counts}. Seats: {', '.join(book.seats)}."
    yield from _clauses(book, chart)
    yield from _rulings(book)
    yield from _numbers(book)
    if book.readings:
        yield Heading("Plain readings")
        yield Bullets(book.readings)
    if book.omissions:
        yield Heading("Outside the model")
        yield Bullets([f"{each.what}. {each.why}" for each in book.omissions])
    plan, cards = chart.game.plan, chart.rules.cards
    if plan is not None and is_the_standard_pack(cards):
        yield Heading("Cards")
        yield "The standard pack of 52 cards. `T` is the ten, and the ace ranks highest."
        yield Columns(
            ("Suit", "Cards"),
            [(s, " ".join(c.name for c in cards if c.cells()["suit"] == s)) for s in SUITS],
        )
    else:
        yield from _legend(book)
        yield from _cards(cards)


def is_the_standard_pack(cards: Sequence[Card]) -> bool:
    pack = [
        {
            "deck": PACK,
            "name": letter + suit[0].upper(),
            "count": "1",
            "rank": str(rank),
            "suit": suit,
        }
        for suit in SUITS
        for rank, letter in enumerate("23456789TJQKA", 2)
    ]
    return [card.cells() for card in cards] == pack


def _clauses(book: Handbook, chart: Chart) -> Iterator[Block]:
    def table(clauses: Sequence[ClauseEntry]) -> Columns:
        rows = [(f"`{c.id}`", f"{c.text} ({c.section})" if c.section else c.text) for c in clauses]
        cited = any(clause.section for clause in clauses)
        return Columns(("Clause", "Rule (rulebook section)" if cited else "Rule"), rows)

    yield Heading("Clauses")
    if (edition := edition_of(chart)) is None:
        yield table(book.clauses)
        if book.clauses_not_in_force:
            yield from ("Not in force under these rules:", table(book.clauses_not_in_force))
        return

    def part(clause: ClauseEntry) -> str:
        phases = [each.id for each in edition.book.rules[clause.id].phase.outwards() if each.id]
        return edition.plan.phases[phases[-1]].title if phases else "The game"

    # A ruling's options are rules too, but stand under their ruling.
    options = {f"{each.key}.{option}" for each in book.rulings for option in each.options}
    parts: dict[str, list[ClauseEntry]] = {}
    for clause in (each for each in book.clauses if each.id not in options):
        parts.setdefault(part(clause), []).append(clause)
    for title, clauses in parts.items():
        yield from (Heading(title, 3), table(clauses))
    if idle := [each for each in book.clauses_not_in_force if each.id not in options]:
        yield from (Heading("Not in force under these rules", 3), table(idle))


def _rulings(book: Handbook) -> Iterator[Block]:
    if not book.rulings:
        return
    yield Heading("Rulings")
    yield (
        "A ruling is a choice that the rulebook leaves open. Pick an option with `--set "
        f"KEY=OPTION`. With `{OPEN}`, a referee picks when play gets there. The last column is "
        "what `--rules printed` does."
    )
    if book.open:
        yield f"Open in these rules: {', '.join(f'`{key}`' for key in book.open)}."
        assumed = ", ".join(f"`{key} = {option}`" for key, option in book.assumed.items())
        yield f"Defaults still assumed: {assumed or 'none'}."
    yield Columns(
        ("Ruling", "Kind", "In force", "Printed rules"),
        [
            (
                f"`{each.key}`",
                each.kind,
                f"`{each.in_force}`",
                "leave it open" if each.open_in_print else f"assume `{each.default}`",
            )
            for each in book.rulings
        ],
    )
    for ruling in book.rulings:
        yield Heading(f"`{ruling.key}`", 3)
        yield ruling.question + (f" (Rulebook: {ruling.section})" if ruling.section else "")
        yield Bullets([_option(ruling, option) for option in ruling.options])


def _option(ruling: RulingEntry, option: str) -> str:
    marks = ["default"] * (option == ruling.default) + ["in force"] * (option == ruling.in_force)
    mark = f" ({', '.join(marks)})" if marks else ""
    return f"`{option}`{mark}: {ruling.options[option]}"


def _numbers(book: Handbook) -> Iterator[Block]:
    yield Heading("Numbers")
    yield Bullets(
        [
            f"`{each.key} = {toml_value(each.value).replace('`', chr(39))}`"
            + (f" (default `{toml_value(each.default)}`)" if each.value != each.default else "")
            + f": {each.about}"
            for each in book.numbers
        ]
    )
    for group in dict.fromkeys(each.group for each in book.numbers if each.group):
        members = [each.key for each in book.numbers if each.group == group]
        yield f"The key `{group}` sets {len(members)} at once, `{members[0]}` to `{members[-1]}`."


def _legend(book: Handbook) -> Iterator[Block]:
    if book.columns:
        yield Heading("The card sheet")
        yield "Add `--export DIR` to `rulechart rules` for a sheet and a rules file to edit."
        rows = [(f"`{c.name}`", "yes" if c.required else "no", c.about) for c in book.columns]
        yield Columns(("Column", "Required", "Holds"), rows)


def _cards(cards: Sequence[Card]) -> Iterator[Block]:
    decks: dict[str, list[Card]] = {}
    for card in cards:
        decks.setdefault(card.deck, []).append(card)
    if decks:
        yield Heading("Cards")
    for deck, held in decks.items():
        rows = [card.cells() for card in held]
        used = dict.fromkeys(key for row in rows for key in row if key != "deck")
        titles = [key for key in used if any(row.get(key) for row in rows)]
        copies = sum(card.count for card in held)
        yield Heading(f"{deck}: {copies} cards, {len(held)} names", 3)
        yield Columns(titles, [[row.get(key, "") for key in titles] for row in rows], literal=True)
