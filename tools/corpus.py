"""Rebuilds the corpus: `python tools/corpus.py`.

Bots play under many rule sets, and the fewest short games that cover everything are kept.
"""

import shutil
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from rulechart.bots.match import play_run, record_of
from rulechart.checks.sampled.combinations import covering
from rulechart.checks.walks.walk import with_values
from rulechart.diagrams.rule_diagrams.sources import book_of
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.game import Game
from rulechart.model.chart.outline import outline_of
from rulechart.model.editions.catalog import shipped_games
from rulechart.model.editions.loading import load
from rulechart.model.runners.luck import stream
from rulechart.model.runners.run import Run

FOLDER = Path(__file__).parent.parent / "replays" / "corpus"
FEWEST_TRIED, MOST_TRIED = 200, 20_000

Feature = tuple[str, object]
Candidate = tuple[set[Feature], int, Chart, int, int, str]
"""What it covers, its number of events, and its chart, seed, players and bots."""


@cache
def _transitions(name: str) -> frozenset[str]:
    """Those of its rules. Most phrases, and some moves, are for cards that nobody has written."""
    chart = load(name)
    game = chart.game
    assert game.rulebook is not None and game.all_moves is not None
    rules = book_of(game.rulebook).rules
    verbs = {"", *(move.partition(" ")[0] for move in game.all_moves(chart.rules))}
    edges = (edge for edge in outline_of(game.chart).edges if not edge.minor and edge.on in verbs)
    return frozenset(edge.id for edge in edges if rules[edge.cites[0].id].phrase is None)


def wanted(chart: Chart) -> set[Feature]:
    """Every transition under any rules, every number of players and every ruling option."""
    game = chart.game
    features: set[Feature] = {("transition", id) for id in _transitions(game.name)}
    features |= {("players", count) for count in chart.player_counts}
    return features | {(each.key, option) for each in game.rulings for option in each.options}


def covered(run: Run) -> set[Feature]:
    fired = _transitions(run.chart.game.name).intersection(run.trail)
    features: set[Feature] = {("transition", id) for id in fired}
    features |= {(each.key, run.chart.rules[each.key]) for each in run.chart.game.rulings}
    return features | {("players", len(run.seats))}


def _rule_sets(game: Game) -> Iterator[dict[str, str | int]]:
    luck = stream(0, "corpus")
    switches = [each.key for each in game.settings if isinstance(each.default, bool)]
    rows = covering(game.rulings)
    for _ in range(40):
        rows.append({r.key: list(r.options)[int(luck() * len(r.options))] for r in game.rulings})
    for at, row in enumerate(rows):
        yield {**row, **dict.fromkeys(switches, at % 3 == 1)}


def _candidates(usual: Chart) -> Iterator[Candidate]:
    charts = [with_values(usual, **row) for row in _rule_sets(usual.game)]
    counts, missing = usual.player_counts, wanted(usual)
    for seed in range(MOST_TRIED):
        if seed >= FEWEST_TRIED and not missing:
            return
        chart, bots = charts[seed % len(charts)], "random" if seed % 7 < 4 else "greedy"
        players = counts[seed // len(charts) % len(counts)]
        run = play_run(chart, seed, players, bots)
        if run.result is not None:
            missing -= covered(run)
            yield covered(run), len(run.events), chart, seed, players, bots


def rebuild(name: str) -> None:
    usual, folder = load(name), FOLDER / name
    first = play_run(usual, 1)
    chosen, missing = [record_of(first, "greedy", 1)], wanted(usual) - covered(first)
    candidates = list(_candidates(usual))
    while missing:
        gains, _, chart, seed, players, bots = max(
            candidates, key=lambda each: len(each[0] & missing) / each[1]
        )
        if not gains & missing:
            raise SystemExit(f"no game of {name} covers {sorted(map(str, missing))}")
        chosen.append(record_of(play_run(chart, seed, players, bots), bots, seed))
        missing -= gains
    shutil.rmtree(folder, ignore_errors=True)
    for number, record in enumerate(chosen, start=1):
        record.save(folder / f"{name}-{number:02}.jsonl")
    print(f"{name}: {len(chosen)} games")


if __name__ == "__main__":
    for game in shipped_games():
        rebuild(game)
