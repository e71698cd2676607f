"""The rules in force as plain data: what `rulechart rules` shows."""

from typing import Any

import msgspec
from msgspec import Struct

from rulechart.diagrams.rule_diagrams.edition import Edition
from rulechart.events.header import Value
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.clauses import OPEN, Omission
from rulechart.model.chart.outline import outline_of


class ClauseEntry(Struct, frozen=True):
    """`transitions` are those that carry the clause out under these rules."""

    id: str
    text: str
    section: str
    transitions: tuple[str, ...]


class RulingEntry(Struct, frozen=True):
    """`in_force` is an option, or `open`. Unless `open_in_print`, print assumes `default`."""

    key: str
    question: str
    kind: str
    section: str
    options: dict[str, str]
    default: str
    in_force: str
    open_in_print: bool


class NumberEntry(Struct, frozen=True):
    key: str
    value: Value
    default: Value
    about: str
    group: str


class ColumnEntry(Struct, frozen=True):
    name: str
    required: bool
    about: str


class Handbook(Struct, frozen=True):
    """`open` lists the rulings left to the referee, and `assumed` those at their default."""

    game: str
    title: str
    about: str
    seats: tuple[str, ...]
    players: tuple[int, ...]
    clauses: tuple[ClauseEntry, ...]
    clauses_not_in_force: tuple[ClauseEntry, ...]
    rulings: tuple[RulingEntry, ...]
    open: tuple[str, ...]
    assumed: dict[str, str]
    numbers: tuple[NumberEntry, ...]
    columns: tuple[ColumnEntry, ...]
    cards: tuple[dict[str, Any], ...]
    readings: tuple[str, ...]
    omissions: tuple[Omission, ...]

    def report(self) -> dict[str, Any]:
        report: dict[str, Any] = msgspec.to_builtins(self)
        return report


def handbook_of(chart: Chart) -> Handbook:
    """The clauses, rulings, numbers and cards in force, and what the model leaves out."""
    game, rules, sheet = chart.game, chart.rules, chart.game.sheet
    in_force, others = _clauses(chart) if game.plan is None else _rules(chart)
    rulings = tuple(
        RulingEntry(
            key=each.key,
            question=each.question,
            kind=each.kind,
            section=each.section,
            options=each.options,
            default=each.default,
            in_force=str(rules[each.key]),
            open_in_print=each.open_in_print,
        )
        for each in game.rulings
    )
    return Handbook(
        game=game.name,
        title=game.title or game.name,
        about=game.about,
        seats=chart.seats_on_offer,
        players=tuple(chart.player_counts),
        clauses=tuple(in_force),
        clauses_not_in_force=tuple(others),
        rulings=rulings,
        open=tuple(each.key for each in rulings if each.in_force == OPEN),
        assumed={each.key: each.default for each in rulings if each.in_force == each.default},
        numbers=tuple(
            NumberEntry(each.key, rules[each.key], each.default, each.about, each.group)
            for each in game.all_settings
        ),
        columns=tuple(
            ColumnEntry(column, column in sheet.required, sheet.legend.get(column, ""))
            for column in sheet.columns
        )
        if sheet
        else (),
        cards=tuple(msgspec.structs.asdict(card) for card in rules.cards),
        readings=game.readings,
        omissions=game.omissions,
    )


def _rules(chart: Chart) -> tuple[list[ClauseEntry], list[ClauseEntry]]:
    """A rulebook's rules in its own order: those in force, and the others."""
    plan, edition = chart.game.plan, chart.derived(Edition)
    assert plan is not None
    carried: dict[str, list[str]] = {}
    for edge in (edge for edge in chart.edges.values() if not edge.minor):
        for clause in edge.cites:
            carried.setdefault(clause.id, []).append(edge.id)
    entries = [
        ClauseEntry(
            id,
            chart.rules.words(edition.clause(id)),
            rule.section,
            tuple(carried.get(id, ()) if id in edition.entries else ()),
        )
        for id, rule in plan.rules.items()
    ]
    in_force = [each for each in entries if each.id in edition.entries]
    return in_force, [each for each in entries if each.id not in edition.entries]


def _clauses(chart: Chart) -> tuple[list[ClauseEntry], list[ClauseEntry]]:
    """Every clause that the chart can cite, in the order of play, with each topic together."""
    cited = {
        clause.id: clause for edge in outline_of(chart.game.chart).edges for clause in edge.cites
    }
    topics = list(dict.fromkeys(id.rpartition(".")[0] for id in cited))
    topics.sort(key=lambda topic: topic == "end")
    entries = [
        ClauseEntry(
            clause.id,
            chart.rules.words(clause),
            clause.section,
            tuple(edge.id for edge in chart.edges.values() if clause in edge.cites),
        )
        for clause in sorted(cited.values(), key=lambda c: topics.index(c.id.rpartition(".")[0]))
    ]
    return [e for e in entries if e.transitions], [e for e in entries if not e.transitions]
