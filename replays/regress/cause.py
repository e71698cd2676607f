"""Tracing a game's first difference to a clause, an edited card or an edited key."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from msgspec.structs import astuple

from rulechart.events.event import Decision, Event, Ruled, TurnBegan
from rulechart.events.log import Log
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.clauses import Clause
from rulechart.model.chart.outline import Edge, outline_of
from rulechart.model.runners.run import Run
from rulechart.replays.diff.changes import RuleChange, ValueChange
from rulechart.replays.diff.rules import RulesDiff, diff_rules, is_same_rulebook
from rulechart.replays.follow import answer_in, follow
from rulechart.replays.gist import as_told, seen_otherwise, zone_entered
from rulechart.replays.record import Record, first_turn
from rulechart.replays.regress.tables import table_difference
from rulechart.replays.regress.undoing import needed_for
from rulechart.replays.regress.verdict import Cause
from rulechart.replays.starting import header_under, start_under
from rulechart.replays.turns import turn_at
from rulechart.replays.wording import (
    asked_instead,
    changed_fields,
    contrast,
    in_turn,
    moves_contrast,
)

_SEEN = {"everyone": "everyone", "seat": "their own seat", "nobody": "nobody"}


class _Clues:
    """What is known of a difference: its words, and the rules and names that touch it."""

    def __init__(self, words: str) -> None:
        self.words = words
        self.edges: list[Edge] = []
        self.refusals: list[str] = []
        self.consulted: list[str] = []
        self.names: list[str] = []
        self.moves: list[str] = []
        self.earlier: list[list[str]] = []
        self.edit_did_it = True


def cause_of(record: Record, chart: Chart, events: Sequence[Event], at: int, now: int) -> Cause:
    """Why `events`, which the chart gave, part at the index `now` from the record's at `at`."""
    logged, first = record.log.events, (at, now)
    zones = seen_otherwise(record.chart.game, chart.game)
    if not zones:
        at, now = as_told(record.chart.game, logged, chart.game, events, at, now)
    old = logged[at] if at < len(logged) else None
    new = events[now] if now < len(events) else None
    clues = _Clues(contrast(old, new))
    is_one_book = is_same_rulebook(record.chart.game, chart.game)
    if sights := [zone for zone in zones if not at or (new and zone_entered(new) == zone)]:
        clues.words = _sight(sights[0], record.chart, chart)
    elif old and new and is_one_book and _same_step(old, new) and not isinstance(old, Decision):
        clues.edges += _edges(chart, [old.transition])
        clues.names += _names_that_changed(old, new)
    else:
        _retrace(record, chart, events, (at, now), clues)
        if not clues.edges:
            for rules, event in ((chart, new), (record.chart, old)):
                clues.edges += _edges(rules, [event.transition] if event else [])
        clues.names += [name for event in (old, new) if event for name in names_in(astuple(event))]
        clues.consulted[:0] = [event.ruling for event in (old, new) if isinstance(event, Ruled)]
    edits = diff_rules(record.chart, chart if clues.edit_did_it else record.chart)
    cited = list(dict.fromkeys(clause for edge in clues.edges for clause in edge.cites))
    is_alone = len(edits.acting) + len(edits.cards) <= 1
    needed = edits.acting if is_alone else [*needed_for(record, chart, first[0])]
    keys = [each.key for each in needed if isinstance(each, ValueChange)]
    ruling = next((each.key for each in edits.rulings if each.key in keys), "")
    blamed = [each for each in needed if isinstance(each, RuleChange)]
    blamed.sort(key=lambda each: each.name not in [clause.id for clause in cited])
    cards = [] if ruling else _cards(edits, clues.names, clues.moves)
    if not needed:
        keys = _keys(edits, clues, cited)
        blamed = _blamed(edits, clues, cited, is_explained=bool(keys or cards))
    if not keys and not cards and not blamed:
        cards = _cards(edits, _names_in_turn(logged, at), ())[:1]
    if not keys and not cards and len(edits.edits) == 1:
        keys, cards = [each.key for each in edits.values], [each.name for each in edits.cards]
    by_key = [clause.id for clause in cited if any(_names(clause, key) for key in keys)]
    by_key = by_key or [id for id, each in chart.clauses.items() for k in keys if _names(each, k)]
    edited = [each.name for each in blamed if each.kind == "rule"]
    clauses = dict.fromkeys(edited + (clues.refusals or by_key or [each.id for each in cited]))
    message = in_turn(turn_at(logged, at - 1, first_turn(record)), clues.words)
    seq = min(at + 1, len(logged))
    game = Record(chart, Log(header_under(chart, record.chart, record.log.header), [*events]))
    tables = table_difference(record, game, *first, clauses)
    labels = tuple(each.label for each in blamed)
    return Cause(
        seq, message, (*clauses,), (*cards,), (*keys,), (*clues.moves,), labels, ruling, tables
    )


def _sight(zone: str, old: Chart, new: Chart) -> str:
    was, now = (_SEEN[chart.game.plan.zones[zone].seen_by] for chart in (old, new))
    if was == now:
        return f"other seats now see otherwise what goes into {zone}"
    return f"the cards in {zone} are now seen by {now}; they were seen by {was}"


def _blamed(
    edits: RulesDiff, clues: _Clues, cited: list[Clause], *, is_explained: bool
) -> list[RuleChange]:
    """The rulebook's edits that are nearest to the difference: at it, or else latest before it."""
    changes = [change for change in edits.rulebook if change.acts]
    at_it = [clause.id for clause in cited]
    for rules in (clues.refusals, at_it[:1], at_it, *([] if is_explained else clues.earlier)):
        found = [each for each in changes if each.kind == "rule" and each.name in rules]
        near = (each for each in changes if each not in found and {*each.rules} & {*rules})
        found += [each for each in near if each.change == "changed" or not found]
        if found:
            return found
    return [] if is_explained else changes


def names_in(value: object) -> Iterator[str]:
    """Every piece of text in an event's fields, however deep."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from names_in(tuple(value.items()))
    elif isinstance(value, tuple | list):
        for item in value:
            yield from names_in(item)


def mentions(move: str, name: str) -> bool:
    return f" {name} " in f" {move} "


def _same_step(old: Event, new: Event) -> bool:
    return type(old) is type(new) and old.transition == new.transition


def _edges(chart: Chart, ids: Iterable[str | None]) -> list[Edge]:
    """Looked up in the whole chart, since these rules may have dropped them."""
    edges = outline_of(chart.game.chart).edges
    return [edge for id in ids for edge in edges if edge.id == id]


def _names_that_changed(old: Event, new: Event) -> list[str]:
    """Where an event lists cards beside their numbers, the cards whose numbers moved come first."""
    fields, beside = astuple(old), []
    for before, after in changed_fields(old, new).values():
        if isinstance(before, tuple) and isinstance(after, tuple) and len(before) == len(after):
            rows = [each for each in fields if isinstance(each, tuple) and len(each) == len(after)]
            beside += [
                row[at] for at in range(len(after)) if before[at] != after[at] for row in rows
            ]
    return list(names_in(beside)) or list(names_in((fields, astuple(new))))


def _retrace(
    record: Record, chart: Chart, events: Sequence[Event], places: tuple[int, int], clues: _Clues
) -> None:
    """Play both rule sets up to the difference, and see where their ways part."""
    logged, (at, now) = record.log.events, places
    runs, trails, before = [], [], []
    for rules, own, place in ((record.chart, logged, at), (chart, events, now)):
        last = next((each for each in reversed(range(place)) if answer_in(own[each])), 0)
        run = start_under(rules, record)
        follow(run, own[:last])
        walked = len(run.trail) if last else 0
        follow(run, own[:place])
        runs.append(run)
        trails.append(trail := run.trail[walked:])
        step = own[place].transition if place < len(own) else None
        ids = run.trail[: walked + trail.index(step)] if step in trail else run.trail
        before.append([[each.id for each in rules.edges[id].cites] for id in reversed(ids)])
    old, new = runs
    clues.earlier = [[*one, *other] for one, other in zip_longest(*before, fillvalue=())]
    parting = next((pair for pair in zip_longest(*trails) if pair[0] != pair[1]), ())
    ways = _edges(chart, parting) if is_same_rulebook(old.chart.game, chart.game) else []
    newer_first = ways[::-1]
    if ways and chart.game.rulebook is not None and all(edge.minor for edge in ways):
        clues.edges += _steps_ahead(chart, trails, parting)
    clues.edges += sorted(newer_first, key=lambda edge: edge.emits is None)
    is_plain = len(ways) == 2 and not any(edge.minor for edge in ways)
    if is_plain and not _both_told(logged[at : at + 1], new.events[now : now + 1]):
        was, becomes = (f'"{edge.says}" ({edge.id})' for edge in ways)
        clues.words = f"the step {was} becomes {becomes}"
    clues.consulted += [key for run in runs for key in run.chart.nodes[run.state].state.consults]
    for edge in clues.edges:
        clues.consulted += outline_of(chart.game.chart).states[edge.source].consults
    is_one_step = old.state == new.state or not is_same_rulebook(old.chart.game, chart.game)
    if is_one_step and (len(old.events), len(new.events)) == places:
        _compare_prompts(old, new, clues)
    follow(old, logged[: at + 1])
    # If the log's own rules do not give the log either, it is the chart that has changed.
    clues.edit_did_it = at >= len(logged) or old.events[: at + 1] == logged[: at + 1]


def _steps_ahead(
    chart: Chart, trails: list[list[str]], parting: Sequence[str | None]
) -> list[Edge]:
    """The rule that each way leads to. The earlier of the two is what the other way skips."""
    edges = outline_of(chart.game.chart).edges
    minor = {edge.id for edge in edges if edge.minor}
    ahead = (trail[trail.index(id) :] for trail, id in zip(trails, parting, strict=True) if id)
    firsts = {next((id for id in ids if id not in minor), None) for ids in ahead}
    return [edge for edge in edges if edge.id in firsts]


def _both_told(old: Sequence[Event], new: Sequence[Event]) -> bool:
    return len({event.tell() for event in (*old, *new)} - {""}) == 2


def _compare_prompts(old: Run, new: Run, clues: _Clues) -> None:
    before, after = old.prompt, new.prompt
    if before is None or after is None or before.who != after.who:
        return
    lost = [option for option in before.weights() if option not in after.options]
    gained = [option for option in after.weights() if option not in before.options]
    if before.kind == "choice" and gained[1:] and len(lost) == len(before.options) > 1:
        clues.words = asked_instead(before.seat, gained)
    elif before.kind == "choice" and (lost or gained):
        clues.words = moves_contrast(before.seat, lost, gained)
        clues.moves = lost + gained
        refusals = [*map(new.refusal, lost), *map(old.refusal, gained)]
        clues.refusals = [refusal.clause for refusal in refusals if refusal.clause]


def _keys(edits: RulesDiff, clues: _Clues, cited: list[Clause]) -> list[str]:
    """The edited keys that the transitions stand under, or else that they name or consult."""
    keys = [change.key for change in edits.values]
    named = [clause for clause in cited if not clues.refusals or clause.id in clues.refusals]
    return (
        [key for key in keys if any(key in edge.under for edge in clues.edges)]
        or [key for key in keys if any(_names(clause, key) for clause in named)]
        or [key for key in keys if key in clues.consulted]
    )


def _names(clause: Clause, key: str) -> bool:
    return f"{{{key}}}" in clause.text


def _cards(edits: RulesDiff, names: Iterable[str], moves: Sequence[str]) -> list[str]:
    edited = dict.fromkeys(card.name for card in edits.cards)
    if moves:
        return [name for name in edited if any(mentions(move, name) for move in moves)]
    return [name for name in dict.fromkeys(names) if name in edited] if edited else []


def _names_in_turn(events: Sequence[Event], at: int) -> list[str]:
    """The cards played so far in this turn, and then all else that it names, latest first."""
    played: list[str] = []
    named: list[str] = []
    for event in reversed(events[:at]):
        if isinstance(event, TurnBegan):
            break
        played += [name for _, name in event.plays()]
        named += names_in(astuple(event))
    return played + named
