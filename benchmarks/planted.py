"""How many planted collisions and gaps `check` finds, beside plain random play.

    python benchmarks/planted.py [SEEDS]

Each amendment in planted/ has one fault, of the kind that its first line names. A comment such as
`# set: rings=3` changes a setting. The search has the work of the default budget. Random play has
as many moves as that budget is units of work, which is more than the search makes.
"""

import re
import sys
from collections import Counter
from itertools import cycle
from pathlib import Path

import rulechart as rc
from rulechart.checks.findings.finding import Finding
from rulechart.checks.sampled.search import found_soon, seatings_of
from rulechart.checks.walks.effort import Effort, work_in
from rulechart.checks.walks.play_styles import Temper
from rulechart.checks.walks.walk import Walk
from rulechart.model.chart.chart import Chart
from rulechart.model.runners.luck import stream

HALTS = {"trap": "endless"}


def by_search(chart: Chart, kind: str, effort: Effort, seed: int) -> bool:
    def is_found(found: list[Finding]) -> bool:
        return any(each.kind == kind for each in found)

    return is_found([lead.finding for lead in found_soon(chart, effort, seed, is_found)])


def by_random_play(chart: Chart, kind: str, effort: Effort, seed: int) -> bool:
    even_handed, seatings = Temper(stream(seed, "baseline")), cycle(seatings_of(chart, None))
    while not effort.spent:
        walk = Walk(chart, next(seatings), effort)
        walk.play(lambda walk, options: even_handed(walk, options) if walk.who else None)
        if walk.run.halted is not None and walk.run.halted.reason == HALTS.get(kind, kind):
            return True
    return False


def main() -> None:
    seeds, found = int(sys.argv[1]) if sys.argv[1:] else 1, Counter[str]()
    files = sorted(Path(__file__).with_name("planted").glob("*.rules"))
    for file in files:
        text = file.read_text(encoding="utf-8")
        (kind,), (game,) = re.findall(r"\A# (\w+):", text), re.findall(r"(?m)^amends (\w+)", text)
        chart = rc.load(game, set=re.findall(r"(?m)^# set: (.*)", text), amend=file)
        marks = []
        for way in (by_search, by_random_play):
            efforts = [Effort(work_in(25, chart)) for _ in range(seeds)]
            found[way.__name__] += (n := sum(way(chart, kind, e, s) for s, e in enumerate(efforts)))
            marks.append(f"{n}/{seeds} ({max(each.done for each in efforts):4.0%} of the work)")
        print(f"{file.stem:32} search {marks[0]}, random play {marks[1]}", flush=True)
    for name, count in found.items():
        print(f"{name.replace('_', ' ')}: {count} of {len(files) * seeds}")


if __name__ == "__main__":
    main()
