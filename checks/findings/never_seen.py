"""Findings that no game can show: what never happened."""

from collections.abc import Iterator, Sequence

from rulechart.checks.findings.finding import Certainty, Finding, listed
from rulechart.checks.findings.wording import (
    cited,
    clauses_named,
    rule_worded,
    step_named,
    subject_at,
    worded,
)
from rulechart.checks.sensing.listening import study_of
from rulechart.checks.walks.coverage import Coverage, cards_in_play
from rulechart.checks.walks.walk import Seats
from rulechart.events.event import titled
from rulechart.events.prose import counted
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.claims import Playable, Sometimes
from rulechart.model.chart.outline import Edge, outline_of
from rulechart.model.chart.rule_states import rule_begun


def proved_by_bounds(chart: Chart, seatings: Sequence[Seats]) -> Iterator[Finding]:
    """What the game's own sound arguments rule out, whoever takes the seats."""
    tables = [chart.table(seats) for seats in seatings]
    yield from _out_of_reach(chart)
    for claim in chart.game.claims:
        clauses = worded(chart, claim.cites)
        if isinstance(claim, Sometimes) and claim.impossible is not None:
            reasons = [claim.impossible(table) for table in tables]
            if all(reasons):
                message = f'The claim "{claim.text}" can never hold: {reasons[-1]}.'
                yield Finding("broken_claim", "proved", claim.id, message, clauses)
        elif isinstance(claim, Playable):
            for card in cards_in_play(chart, seatings):
                if why := claim.impossible(tables[-1], card):
                    message = f"{card.name} ({card.deck}) can never be played: it {why}."
                    subject = card_subject(card.deck, card.name)
                    yield Finding("dead_rule", "proved", subject, message, clauses)


def _out_of_reach(chart: Chart) -> Iterator[Finding]:
    """The compiler leaves out of the chart each rule that play cannot come to under any rulings."""
    if (plan := chart.game.plan) is None:
        return
    reached = {clause.id for edge in outline_of(chart.game.chart).edges for clause in edge.cites}
    for id in dict.fromkeys(routine.rule for routine in plan.routines):
        if id and id not in reached:
            message = f"The rule {id} can never act: nothing leads to it or sets it off."
            yield Finding("dead_rule", "proved", id, message, rule_worded(chart, id))


def misworded(chart: Chart) -> Iterator[Finding]:
    for rule, numbers, used in study_of(chart).numbers:
        said, own = (" and ".join(map(str, each)) for each in (numbers, used))
        message = f"The sentence of the rule {rule} says {said}, which its lines do not use."
        advice = "If it is only an example, write it in words."
        details = (f"They use {own}. " * bool(own) + advice,)
        yield Finding("wording", "proved", rule, message, rule_worded(chart, rule), details)


def card_subject(deck: str, name: str) -> str:
    return f"card.{deck}.{name}"


def never_seen(chart: Chart, coverage: Coverage, *, is_whole: bool) -> Iterator[Finding]:
    """`is_whole` says that every position was explored, which makes an absence a proof."""
    sure: Certainty = "proved" if is_whole else "suspected"
    where = "in any game" if is_whole else f"in {counted(coverage.games, 'game')}"
    for claim in coverage.unmet():
        message = f'The claim "{claim.text}" did not hold {where}.'
        yield Finding("broken_claim", sure, claim.id, message, worded(chart, claim.cites))
    alive = set(coverage.clauses_of(coverage.fired))
    by_subject: dict[str, list[str]] = {}
    for id in coverage.unfired():
        by_subject.setdefault(subject_at(chart, chart.edges[id].source), []).append(id)
    for subject, ids in by_subject.items():
        edges = [chart.edges[id] for id in ids]
        message = f"{_unfired(chart, edges)} {where}."
        dead = [id for id in coverage.clauses_of(ids) if id not in alive]
        details = (
            (f"Nothing else carried out {listed(dead)}.",) if dead and not chart.game.plan else ()
        )
        yield Finding("dead_rule", sure, subject, message, cited(chart, edges), details)
    for card in coverage.unplayed():
        message = f"{card.name} ({card.deck}) was not played {where}."
        bans = clauses_named(chart, sorted(coverage.bans.get((card.deck, card.name), ())))
        yield Finding("dead_rule", sure, card_subject(card.deck, card.name), message, bans)
    for card, ability in coverage.unused():
        if (card.deck, card.name) in coverage.played or not coverage.counts_plays:
            message = f'The ability "{ability}" of {card.name} ({card.deck}) was not used {where}.'
            yield Finding("dead_rule", sure, f"ability.{card.deck}.{card.name}.{ability}", message)


def _unfired(chart: Chart, edges: Sequence[Edge]) -> str:
    step = step_named(chart, edges[0].source)
    if chart.game.plan is None:
        names = listed(f'"{edge.says}" ({edge.id})' for edge in edges)
        return f"At {step}, {names} did not fire"
    if any(rule_begun(chart, edge) for edge in edges):
        return f"{titled(step)} did not act"
    return f"At {step}, nobody chose {' or '.join(dict.fromkeys(edge.on for edge in edges))}"
