"""Findings that no game can show: what never happened."""

from collections.abc import Iterator, Sequence

from rulechart.checks.findings.finding import Certainty, Finding, listed, worded
from rulechart.checks.findings.probes import cited, step_named
from rulechart.checks.walks.coverage import Coverage
from rulechart.checks.walks.walk import Seats
from rulechart.events.prose import counted
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.claims import Playable, Sometimes


def proved_by_bounds(chart: Chart, seatings: Sequence[Seats]) -> Iterator[Finding]:
    """What the game's own sound arguments rule out, whoever takes the seats."""
    tables = [chart.table(seats) for seats in seatings]
    for claim in chart.game.claims:
        clauses = worded(chart, claim.cites)
        if isinstance(claim, Sometimes) and claim.impossible is not None:
            reasons = [claim.impossible(table) for table in tables]
            if all(reasons):
                message = f'The claim "{claim.text}" can never hold: {reasons[-1]}.'
                yield Finding("broken_claim", "proved", claim.id, message, clauses)
        elif isinstance(claim, Playable):
            for card in Coverage(chart, seatings).cards:
                if why := claim.impossible(tables[-1], card):
                    message = f"{card.name} ({card.deck}) can never be played: it {why}."
                    subject = card_subject(card.deck, card.name)
                    yield Finding("dead_rule", "proved", subject, message, clauses)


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
    by_state: dict[str, list[str]] = {}
    for id in coverage.unfired():
        by_state.setdefault(chart.edges[id].source, []).append(id)
    for state, ids in by_state.items():
        edges = [chart.edges[id] for id in ids]
        names = listed(f'"{edge.says}" ({edge.id})' for edge in edges)
        message = f"At {step_named(chart, state)}, {names} did not fire {where}."
        dead = [id for id in coverage.clauses_of(ids) if id not in alive]
        details = (f"Nothing else carried out {listed(dead)}.",) if dead else ()
        yield Finding("dead_rule", sure, state, message, cited(chart, edges), details)
    for card in coverage.unplayed():
        message = f"{card.name} ({card.deck}) was not played {where}."
        yield Finding("dead_rule", sure, card_subject(card.deck, card.name), message)
    for card, ability in coverage.unused():
        if (card.deck, card.name) in coverage.played or not coverage.counts_plays:
            message = f'The ability "{ability}" of {card.name} ({card.deck}) was not used {where}.'
            yield Finding("dead_rule", sure, f"ability.{card.deck}.{card.name}.{ability}", message)
