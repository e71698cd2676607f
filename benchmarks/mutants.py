"""How many mechanically broken charts the search catches, with no test to help it.

    python benchmarks/mutants.py [BUDGET]

Each mutant of both games' default rules gets the work that `check --budget 25` would do.
"""

import sys
from collections import Counter
from functools import cache

from rulechart.checks.effort import WORK_IN_A_SECOND, Effort
from rulechart.checks.mutants import Mutant, first_fault, mutants_of
from rulechart.checks.search import SEARCHING
from rulechart.model.catalog import shipped_games
from rulechart.model.loading import load
from rulechart.replays.workers import run_batches


@cache
def mutants(game: str) -> list[Mutant]:
    return list(mutants_of(load(game)))


def caught_as(job: tuple[str, int]) -> str:
    game, index = job
    effort = Effort(float(sys.argv[1] if sys.argv[1:] else 25) * WORK_IN_A_SECOND * SEARCHING)
    found = first_fault(mutants(game)[index].of(load(game)), effort)
    return found.kind if found else ""


def main() -> None:
    jobs = [(game, index) for game in shipped_games() for index in range(len(mutants(game)))]
    made, caught = Counter[str](), Counter[str]()
    for (game, index), kind in zip(jobs, run_batches(caught_as, jobs), strict=True):
        mutant = mutants(game)[index]
        made[mutant.kind] += 1
        caught[mutant.kind] += bool(kind)
        if not kind:
            print(f"survived: {game} {mutant}", flush=True)
    for kind, count in made.items():
        print(f"{kind:>8}: {caught[kind]} of {count}")
    print(f"     all: {caught.total()} of {made.total()}, {caught.total() / made.total():.1%}")


if __name__ == "__main__":
    main()
