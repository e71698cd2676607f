"""Searching under enough rule sets to try every pair of ruling options."""

from collections.abc import Sequence
from itertools import combinations

from msgspec.structs import replace

from rulechart.checks.findings.candidates import Lead
from rulechart.checks.findings.never_seen import misworded, proved_by_bounds
from rulechart.checks.findings.rehearsal import rehearsed
from rulechart.checks.findings.report import Combination, Report, in_order
from rulechart.checks.findings.witness import witnessed
from rulechart.checks.sampled.hunt import Hunt
from rulechart.checks.sampled.search import Progress, hunt_until, seatings_of
from rulechart.checks.sampled.shrink import Shrinker
from rulechart.checks.sensing.listening import Listener
from rulechart.checks.walks.coverage import Coverage
from rulechart.checks.walks.effort import Effort
from rulechart.checks.walks.walk import unlimited, with_values
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.clauses import Ruling
from rulechart.model.runners.luck import stream

Options = dict[str, str]
CANDIDATES = 60


def covering(rulings: Sequence[Ruling]) -> list[Options]:
    """Rule sets in which every option, and every two options of different rulings, meet."""

    def pairs(options: Options) -> set[object]:
        return {*combinations(options.items(), 2), *options.items()}

    luck, choices = stream(0, "covering"), {r.key: list(r.options) for r in rulings}
    every = [(key, option) for key, options in choices.items() for option in options]
    missing = [pair for pair in combinations(every, 2) if pair[0][0] != pair[1][0]]
    missing += [(each, each) for each in every]
    rows = [{key: options[0] for key, options in choices.items()}]
    seen = pairs(rows[0])
    for pair in missing:
        if pair not in seen and not (pair[0] == pair[1] and pair[0] in seen):
            candidates = [
                {key: each[int(luck() * len(each))] for key, each in choices.items()} | dict(pair)
                for _ in range(CANDIDATES)
            ]
            rows.append(max(candidates, key=lambda options: len(pairs(options) - seen)))
            seen |= pairs(rows[-1])
    return rows


def search_combinations(
    chart: Chart,
    effort: Effort,
    seed: int = 0,
    players: int | Sequence[str] | None = None,
    progress: Progress | None = None,
) -> Report:
    """A fault is blamed on as few options as still bring it about, with the rest at defaults."""
    rows, seatings = covering(chart.game.rulings), seatings_of(chart, players)
    usual = with_values(unlimited(chart), **rows[0])
    report = Report(chart.game.name, seed, [], Coverage(usual, seatings, Listener(usual)))

    def tick() -> None:
        if progress is not None:
            progress(effort.done)

    try:
        for at, row in enumerate(rows):
            share = effort.share(0.95 / (len(rows) - at))
            hunt = Hunt(with_values(chart, **row), seatings, share.share(0.6), seed)
            hunt_until(hunt, tick)
            report.coverage.merge(hunt.coverage)
            leads = [lead for lead in hunt.sure_leads() if lead.finding.fails]
            proofs = list(proved_by_bounds(hunt.plain, seatings))
            report.combinations.append(
                Combination(row, not leads and not any(p.fails for p in proofs))
            )
            unusual = {key: option for key, option in row.items() if option != rows[0][key]}
            for proof in proofs:
                report.findings.append(
                    replace(proof, combination=_for_proof(usual, unusual, hunt, proof.cause))
                )
            for lead in leads:
                known = (each for each in report.findings if each.cause == lead.finding.cause)
                if not any(each.combination.items() <= row.items() for each in known):
                    blamed, shown = _narrowed(usual, unusual, hunt, lead, effort.share(0.25))
                    shown = replace(shown, finding=replace(shown.finding, combination=blamed))
                    under = with_values(usual, **blamed)
                    report.findings.append(witnessed(under, shown, chart.turn_limit))
        report.findings += misworded(chart)
        report.findings += rehearsed(with_values(chart, **rows[0]), seatings, report.findings)
    except KeyboardInterrupt:
        report.interrupted = True
    report.findings, report.timed_out = in_order(report.findings), effort.timed_out
    return report


def _for_proof(usual: Chart, unusual: Options, hunt: Hunt, cause: object) -> Options:
    blamed = unusual
    for key in unusual:
        fewer = _without(blamed, key)
        proofs = proved_by_bounds(with_values(usual, **fewer), hunt.seatings)
        blamed = fewer if any(proof.cause == cause for proof in proofs) else blamed
    return blamed


def _narrowed(
    usual: Chart, unusual: Options, hunt: Hunt, lead: Lead, effort: Effort
) -> tuple[Options, Lead]:
    blamed, lead = unusual, Shrinker(hunt.plain, lead, effort.share(0.15)).shrink()
    for key in unusual:
        fewer = _without(blamed, key)
        found = _found_again(
            with_values(usual, **blamed), fewer, key, hunt, lead, effort.share(0.3)
        )
        if found is not None:
            blamed, lead = fewer, found
    return blamed, Shrinker(with_values(usual, **blamed), lead, effort.share(0.3)).shrink()


def _found_again(
    chart: Chart, fewer: Options, key: str, hunt: Hunt, lead: Lead, effort: Effort
) -> Lead | None:
    """The same cause with one more ruling at its default: by much the same game, or by another."""
    milder = with_values(chart, **{**fewer, key: chart.game.ruling(key).default})
    if (moved := Shrinker(chart, lead, effort).moved_to(milder)) is not None:
        return moved
    other = Hunt(with_values(milder, turn_limit=hunt.turn_limit), [lead.seats], effort, hunt.seed)
    hunt_until(other, lambda: lead.finding.cause in other.leads)
    return other.leads.get(lead.finding.cause)


def _without(options: Options, key: str) -> Options:
    return {each: option for each, option in options.items() if each != key}
