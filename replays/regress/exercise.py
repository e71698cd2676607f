"""Which edits a game puts to the test."""

from collections.abc import Collection, Iterator, Sequence

from rulechart.events.errors import InputError
from rulechart.events.event import Draw
from rulechart.model.chart.chart import Chart, chart_of
from rulechart.model.chart.ruleset import Rules
from rulechart.replays.diff.changes import ValueChange
from rulechart.replays.diff.rules import diff_rules
from rulechart.replays.record import Record
from rulechart.replays.regress.decks import as_named
from rulechart.replays.regress.judge import Trial
from rulechart.replays.regress.script import Script


def exercised(trial: Trial, chart: Chart, known: Collection[str]) -> Iterator[str]:
    """The labels of the edits that make this game go differently, `known` ones aside.

    Merely reaching a rule is not enough: every battle reaches the spy bonus, with or without
    a spy.
    """
    record, cause = trial.old, trial.verdict.cause
    if record is None:
        return
    edits = diff_rules(record.chart, chart)
    if (named := as_named(record.chart, chart)) is not chart:
        beyond_names = {card.label for card in diff_rules(record.chart, named).cards}
        yield from (card.label for card in edits.cards if card.label not in beyond_names)
    if trial.verdict.verdict == "identical":
        return
    yield from cause.edits if cause else ()
    if edits.rulebook and trial.script is not None:
        # Once a game has gone another way, a rule that it uses may have had a hand in that.
        steps = [(chart, id) for id in (*trial.script.run.trail, *trial.later)]
        steps += ((record.chart, event.transition) for event in record.log.events)
        edges = filter(None, (rules.edges.get(id) for rules, id in steps))
        used = {clause.id for edge in edges for clause in edge.cites}
        for change in edits.rulebook:
            if used & ({change.name} if change.kind == "rule" else {*change.rules}):
                yield change.label
    keys = [change for change in edits.values if change.label not in known]
    blamed = cause.keys if cause else ()
    yield from (change.label for change in keys if change.key in blamed)
    yield from _that_matter(record, [change for change in keys if change.key not in blamed])
    cards = [card for card in edits.cards if card.label not in known]
    if trial.verdict.verdict == "same_result":
        cards = [card for card in cards if card.change != "added"]
    if cards:
        events = record.log.events
        played = {card for event in events for card in event.plays()}
        drawn = {each.card for each in events if isinstance(each, Draw) and not each.inferred}
        for card in cards:
            dealt = card.alters_the_deck and card.name in drawn
            if dealt or (card.deck, card.name) in played or (cause and card.name in cause.cards):
                yield card.label


def _that_matter(record: Record, changes: Sequence[ValueChange]) -> Iterator[str]:
    """Most edits change nothing in most games, so they are tried together, and then by halves."""
    if changes and _goes_differently(record, changes):
        if len(changes) == 1:
            yield changes[0].label
        else:
            half = len(changes) // 2
            yield from _that_matter(record, changes[:half])
            yield from _that_matter(record, changes[half:])


def _goes_differently(record: Record, changes: Sequence[ValueChange]) -> bool:
    own = record.chart.rules
    values = {**own.values, **{change.key: change.b for change in changes}}
    runs = []
    try:
        for rules in (own, Rules(own.game, values, own.cards)):
            run = Record(chart_of(record.chart.game, rules), record.log).start()
            runs.append((Script(run, record.log.events).play(), run.events))
    except InputError:
        return True
    return runs[0] != runs[1]
