"""Whether `check` finds what it must on every seed, and nothing where nothing is wrong.

    python benchmarks/search.py [rulings] [deletions] [clashes] [sound] [SEEDS]

Each case has the work of the default budget, on ten seeds. Beside it stand the most of that work
that any seed needed, and the longest witness. Only `sound` shrinks its games, as `check` would, so
the others' witnesses are only cut. All four parts take about an hour of one core.
"""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import rulechart as rc
from rulechart.checks.findings.finding import Finding
from rulechart.checks.findings.witness import witnessed
from rulechart.checks.sampled.search import found_soon, search
from rulechart.checks.walks.effort import Effort, work_in
from rulechart.checks.walks.walk import unlimited
from rulechart.model.chart.chart import Chart
from rulechart.model.editions.catalog import shipped_rulebooks

sys.path.append(str(Path(__file__).parents[1] / "tests" / "support"))
import collisions as cases  # type: ignore[import-not-found]

Trial = Callable[[Effort, int], tuple[bool, list[Finding]]]
Case = tuple[str, Chart, Trial]


def seeking(name: str, chart: Chart, is_enough: Callable[[list[Finding]], bool]) -> Case:
    def trial(effort: Effort, seed: int) -> tuple[bool, list[Finding]]:
        leads = [lead for lead in found_soon(chart, effort, seed, is_enough) if lead.finding.fails]
        found = [witnessed(unlimited(chart), lead, chart.turn_limit) for lead in leads]
        return is_enough(found), found

    return name, chart, trial


def shows_all(chart: Chart, found: list[Finding]) -> bool:
    return {each.subject for each in found if each.declared} == {*chart.rules.open}


def rulings() -> Iterator[Case]:
    for game in ("motu", "winx"):
        chart = rc.load(game, "printed")
        yield seeking(f"{game}: every open ruling", chart, partial(shows_all, chart))


def deletions() -> Iterator[Case]:
    for case in cases.DELETIONS:
        with TemporaryDirectory() as folder:
            name, chart = f"{case.game} without {case.line}", cases.without(case, folder)
            yield seeking(name, chart, partial(cases.is_found, case))


def clashes() -> Iterator[Case]:
    for name, case in cases.CLASHES.items():
        chart = rc.load(case.game, amend=case.amendments)
        yield seeking(name, chart, partial(cases.is_found, case))


def is_clean(chart: Chart, effort: Effort, seed: int) -> tuple[bool, list[Finding]]:
    """A stall is a true warning: its witness comes back to a position, and the game could end."""
    found = search(chart, effort, seed).findings
    alarms = [each for each in found if each.kind != "stall"]
    print(*(f"  {each.heading}\n" for each in alarms), sep="", end="")
    return not alarms, found


def sound() -> Iterator[Case]:
    alone = {(path.parent.name, path) for path in cases.EXAMPLES.glob("*/*.rules")}
    alone |= {(case.game, path) for case in cases.CLASHES.values() for path in case.amendments}
    for game, amendment in (*((game, None) for game in shipped_rulebooks()), *sorted(alone)):
        chart = rc.load(game, amend=amendment or ())
        name = f"no alarm in {game}{f' with {amendment.stem}' if amendment else ''}"
        yield name, chart, partial(is_clean, chart)


def main() -> None:
    parts = [each for each in (rulings, deletions, clashes, sound) if each.__name__ in sys.argv]
    seeds = next((int(each) for each in sys.argv[1:] if each.isdigit()), 10)
    for part in parts or (rulings, deletions, clashes, sound):
        for name, chart, trial in part():
            efforts = [Effort(work_in(25, chart)) for _ in range(seeds)]
            results = [trial(effort, seed) for seed, effort in enumerate(efforts)]
            passed, most = sum(ok for ok, _ in results), max(effort.done for effort in efforts)
            sizes = (len(f.witness.log.events) for _, found in results for f in found if f.witness)
            figures = f"{most:4.0%}, {max(sizes, default=0):3} events"
            print(f"{passed:2} of {seeds} seeds, {figures}  {name}", flush=True)


if __name__ == "__main__":
    main()
