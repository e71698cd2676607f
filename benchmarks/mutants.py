"""How many mechanically broken charts the search catches, with no test to help it.

    python benchmarks/mutants.py [BUDGET]

Each mutant of both games' default rules gets the work that `check --budget 25` would do. The
baseline plays twenty random games of it, and catches it if one crashes or does not end.
"""

import sys
from collections import Counter
from functools import cache

from rulechart.checks.sampled.mutants import Mutant, fails_in_random_play, first_fault, mutants_of
from rulechart.checks.sampled.search import SEARCHING
from rulechart.checks.walks.effort import WORK_IN_A_SECOND, Effort
from rulechart.model.editions.catalog import shipped_games
from rulechart.model.editions.loading import load
from rulechart.workers.batches import run_batches


@cache
def mutants(game: str) -> list[Mutant]:
    return list(mutants_of(load(game)))


def caught_by(job: tuple[str, int]) -> tuple[bool, bool]:
    """By the search, and by the baseline."""
    game, index = job
    effort = Effort(float(sys.argv[1] if sys.argv[1:] else 25) * WORK_IN_A_SECOND * SEARCHING)
    chart = mutants(game)[index].of(load(game))
    return first_fault(chart, effort) is not None, fails_in_random_play(chart)


def main() -> None:
    jobs = [(game, index) for game in shipped_games() for index in range(len(mutants(game)))]
    made, searched, played = Counter[str](), Counter[str](), Counter[str]()
    for (game, index), (by_search, by_play) in zip(jobs, run_batches(caught_by, jobs), strict=True):
        mutant = mutants(game)[index]
        for kind in (mutant.kind, "all"):
            made[kind] += 1
            searched[kind] += by_search
            played[kind] += by_play
        if not by_search:
            print(f"survived: {game} {mutant}{' (random games catch it)' * by_play}", flush=True)
    for kind, count in sorted(made.items(), key=lambda each: each[0] == "all"):
        print(
            f"{kind:>8}: of {count}, the search {searched[kind]} ({searched[kind] / count:.1%}), "
            f"random games {played[kind]} ({played[kind] / count:.1%})"
        )


if __name__ == "__main__":
    main()
