"""Searching under enough rule sets to try every pair of ruling options."""

from collections.abc import Sequence
from itertools import combinations

from msgspec.structs import replace

from rulechart.checks.findings.never_seen import misworded, proved_by_bounds
from rulechart.checks.findings.rehearsal import rehearsed
from rulechart.checks.findings.report import Combination, Report, in_order
from rulechart.checks.findings.witness import witnessed
from rulechart.checks.sampled.blame import blamed, without
from rulechart.checks.sampled.hunt import Hunt
from rulechart.checks.sampled.search import Progress, seatings_of
from rulechart.checks.sampled.sorties import hunt_until
from rulechart.checks.sensing.listening import Listener
from rulechart.checks.walks.coverage import Coverage
from rulechart.checks.walks.effort import Effort
from rulechart.checks.walks.walk import with_values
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
    usual = with_values(chart, **rows[0])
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
                    under, shown = blamed(usual, unusual, lead, effort.share(0.25), seed)
                    report.findings.append(witnessed(under, shown, chart.turn_limit))
        report.findings += misworded(chart)
        report.findings += rehearsed(usual, seatings, report.findings, effort)
    except KeyboardInterrupt:
        report.interrupted = True
    report.findings, report.timed_out = in_order(report.findings), effort.timed_out
    return report


def _for_proof(usual: Chart, unusual: Options, hunt: Hunt, cause: object) -> Options:
    needed = unusual
    for key in unusual:
        fewer = without(needed, key)
        proofs = proved_by_bounds(with_values(usual, **fewer), hunt.seatings)
        needed = fewer if any(proof.cause == cause for proof in proofs) else needed
    return needed
