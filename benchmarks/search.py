"""Whether `check` reaches every open ruling, and covers the default rules, on ten seeds.

python benchmarks/search.py
"""

import time

import rulechart as rc
from rulechart.model.editions.catalog import shipped_games
from rulechart.workers.batches import run_batches

SEEDS = 10


def trial(job: tuple[str, str, int]) -> tuple[bool, float, int]:
    """Whether it did all that it should, in how long, and its longest witness."""
    game, rules, seed = job
    chart, start = rc.load(game, rules), time.perf_counter()
    report = rc.check(chart, seed=seed)
    seconds, faults = time.perf_counter() - start, [f for f in report.findings if f.fails]
    reached = {key for each in faults if each.declared for key in each.rulings}
    is_whole = reached == set(chart.rules.open) if chart.rules.open else report.coverage.whole
    longest = max((len(each.witness.log.events) for each in faults if each.witness), default=0)
    return is_whole and report.passed != bool(chart.rules.open), seconds, longest


def main() -> None:
    for game in shipped_games():
        for rules in ("printed", "default"):
            jobs = [(game, rules, seed) for seed in range(SEEDS)]
            whole, seconds, longest = zip(*run_batches(trial, jobs), strict=True)
            print(
                f"{game} {rules}: {sum(whole)} of {SEEDS} seeds; at most {max(seconds):.0f} s; "
                f"longest witness {max(longest)} events"
            )


if __name__ == "__main__":
    main()
