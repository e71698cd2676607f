"""What players must be told when an edition replaces another."""

from collections.abc import Iterator
from itertools import groupby

from rulechart.diagrams.formats.picture import shown
from rulechart.diagrams.rule_diagrams.edition import Edition, Entry, Section
from rulechart.diagrams.rule_diagrams.marks import differences
from rulechart.diagrams.rule_diagrams.revision import changed_keys, revision
from rulechart.diagrams.rule_diagrams.sources import declarations_of
from rulechart.diagrams.rulebook.for_players import (
    answer,
    card_table,
    printed_cells,
    untold_settings,
)
from rulechart.events.errors import Problem
from rulechart.events.event import titled
from rulechart.events.prose import Block, Bullets, Columns, Heading
from rulechart.model.chart.chart import Chart
from rulechart.model.language.plan import PACK

Row = tuple[str, str, str]
_NEW, _GONE = "(New.)", "(This no longer applies.)"


class Errata:
    """`warnings` tell the designer of changes that no sentence tells the players."""

    def __init__(self, chart: Chart, before: Chart) -> None:
        self.chart, self.before = chart, before
        self.warnings: list[Problem] = []
        rules = list(self._clauses() if chart.game.plan is None else self._rules())
        parts = [
            *_table("Rules", "Where", rules),
            *_table("Numbers and options", "What", list(self._settings())),
            *_table("Questions and answers", "Question", list(self._rulings())),
        ]
        self.changes_rules = bool(parts)
        parts += self._cards()
        lead = "Where these differ from the rules that you have, they hold. The rest is as it was."
        self.blocks: list[Block] = [
            Heading(f"{chart.game.title or chart.game.name}: errata", 1),
            lead
            if parts
            else "No wording has changed."
            if self.warnings
            else "Nothing has changed.",
            *parts,
        ]

    def _clauses(self) -> Iterator[Row]:
        old, new = (
            {id: each.rules.words(clause) for id, clause in each.clauses.items()}
            for each in (self.before, self.chart)
        )
        for id, clause in (self.before.clauses | self.chart.clauses).items():
            if old.get(id) != new.get(id):
                yield clause.section, old.get(id, _NEW), new.get(id, _GONE)

    def _rules(self) -> Iterator[Row]:
        old, new = self.before.derived(Edition), self.chart.derived(Edition)
        keys, items = {*changed_keys(old, new)}, revision(old, new)
        for id, item in items.items():
            near = [id, *(item.beside if isinstance(item, Entry) else ())]
            places = (edition.titles(each) for each in near for edition in (new, old))
            where = next(filter(None, places), ["The game"])[-1]
            if isinstance(item, Section):
                was = old.items.get(id)
                if item.mark == "changed" and isinstance(was, Section):
                    yield where, _phase_words(old, was), _phase_words(new, item)
            elif not isinstance(item, Entry) or item.option or item.is_idle or not item.mark:
                continue
            elif item.mark != "changed":
                yield (
                    (where, _NEW, item.text) if item.mark == "added" else (where, item.text, _GONE)
                )
            elif item.was != item.text:
                yield where, item.was, item.text
            elif item.gist != old.entries[id].gist and keys.isdisjoint(
                [*item.rulings, *item.settings]
            ):
                node = new.book.rules[id].node
                cause = (
                    f"rule {id} works differently, and no errata can say how until it is reworded"
                )
                self.warnings.append(Problem(cause, node.file, node.line))
            elif keys.isdisjoint([*item.rulings, *item.settings]):
                yield where, item.text, f"{item.text} (This now comes {_place(new, item)}.)"
        if not any(item.mark for item in items.values()):
            for words in differences(
                "declarations", declarations_of(old.book), declarations_of(new.book)
            ):
                self.warnings.append(Problem(f"no sentence tells players of the {words}"))
        counts = [
            " to ".join(map(str, sorted({c[0], c[-1]})))
            for c in (self.before.player_counts, self.chart.player_counts)
        ]
        if counts[0] != counts[1]:
            yield "Players", counts[0], counts[1]

    def _settings(self) -> Iterator[Row]:
        for setting in untold_settings(self.chart):
            was, now = self.before.rules.values.get(setting.key), self.chart.rules[setting.key]
            if was is None and now is not False:
                yield setting.about, _NEW, "yes" if now is True else shown(now)
            elif was is not None and was != now:
                words = [{"true": "yes", "false": "no"}.get(shown(v), shown(v)) for v in (was, now)]
                yield setting.about, words[0], words[1]

    def _rulings(self) -> Iterator[Row]:
        old = {each.key: answer(self.before, each) for each in self.before.game.rulings}
        for ruling in self.chart.game.rulings:
            if old.get(ruling.key) != (now := answer(self.chart, ruling)):
                yield ruling.question, old.get(ruling.key, _NEW), now
        for ruling in self.before.game.rulings:
            if ruling.key not in self.chart.rules.values:
                yield ruling.question, old[ruling.key], _GONE

    def _cards(self) -> Iterator[Block]:
        old, new = (
            {(c.deck, c.name): c for c in each.rules.cards} for each in (self.before, self.chart)
        )
        changed, added = [], []
        for key, card in new.items():
            formerly = (card.deck, card.cells().get("was", ""))
            if (was := old.pop(key, None) or (formerly not in new and old.pop(formerly, None))) in (
                None,
                False,
            ):
                added.append(card)
                continue
            assert was
            a, b = printed_cells(was), printed_cells(card)
            changed += [
                (f"{was.name}: {column}", a.get(column) or "(None.)", b.get(column) or "(None.)")
                for column in {**a, **b}
                if a.get(column, "") != b.get(column, "")
            ]
        yield from _table("Cards that change", "Card", changed)
        for deck in dict.fromkeys(card.deck for card in added):
            yield Heading(f"New cards{_in_deck(deck)}")
            yield card_table([card for card in added if card.deck == deck])
        if old:
            yield Heading("Cards to take out")
            yield Bullets([f"{name}{_in_deck(deck)}" for deck, name in old])


def as_list(table: Columns) -> Iterator[Block]:
    """A table of changes for a terminal, where sentences do not fit side by side."""
    for what, rows in groupby(table.rows, lambda row: row[0]):
        lines = []
        for _, was, now in rows:
            if was == _NEW or now == _GONE:
                lines.append(f"New: {now}" if was == _NEW else f"Gone: {was}")
            else:
                lines += [f"Before: {was}", f"Now: {now}"]
        yield from (what, Bullets(lines))


def _in_deck(deck: str) -> str:
    return "" if deck == PACK else f" ({titled(deck)})"


def _table(heading: str, first: str, rows: list[Row]) -> list[Block]:
    return [Heading(heading), Columns((first, "Before", "Now"), rows, literal=True)] if rows else []


def _phase_words(edition: Edition, phase: Section) -> str:
    tests = {"only if": phase.only_if, "until": phase.until}
    said = [f"{word} {test}" for word, test in tests.items() if test not in ("", "so")]
    return ", ".join([phase.text, *said, _place(edition, phase)]) + "."


def _place(edition: Edition, item: Entry | Section) -> str:
    peers = [each for each in edition.items.values() if each.parent == item.parent]
    earlier = peers[: [each.id for each in peers].index(item.id)]
    return f"after \u201c{earlier[-1].text.removesuffix('.')}\u201d" if earlier else "first"
