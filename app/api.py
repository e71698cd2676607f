"""The jobs of the command line, as functions. Each takes a game's name, its path, or a Chart."""

from collections.abc import Callable, Sequence
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from rulechart.bots.match import play_game, seat_bots
from rulechart.events.errors import InputError
from rulechart.model.chart.chart import Chart
from rulechart.model.editions.catalog import Named
from rulechart.model.editions.loading import Amendments, Changes, edits_of, load
from rulechart.model.runners.engines import start_run
from rulechart.model.runners.run import Run
from rulechart.replays.opening import open_record
from rulechart.replays.record import GameSpec, Record
from rulechart.replays.replay import Replay, as_stored, replay_record

if TYPE_CHECKING:
    from rulechart.bots.compared_rules import Sweeps
    from rulechart.bots.environment import Environment
    from rulechart.bots.odds.odds import Odds
    from rulechart.bots.simulation import Simulation
    from rulechart.checks.exhaustive.search import Exploration
    from rulechart.checks.findings.report import Report
    from rulechart.checks.pins.pinning import Pins
    from rulechart.checks.sampled.machine import GameMachine
    from rulechart.replays.diff.games import GamesDiff
    from rulechart.replays.diff.rules import RulesDiff
    from rulechart.replays.diff.sides import Side
    from rulechart.replays.find.moments import Moment
    from rulechart.replays.find.searching import Found
    from rulechart.replays.regress.regression import Regression

Progress: TypeAlias = Callable[[float], None] | None
Charted: TypeAlias = "Named | Chart"
Players: TypeAlias = int | Sequence[str] | None


def _chart(game: Charted) -> Chart:
    return game if isinstance(game, Chart) else load(game)


def start(game: Charted, players: Players = None, *, engine: str = "fast") -> Run:
    """A new game, waiting at its first prompt for you to answer."""
    return start_run(_chart(game), players, engine=engine)


def play(
    game: Charted,
    seed: int = 0,
    players: Players = None,
    bots: str | Sequence[str] = "greedy",
    *,
    engine: str | None = None,
) -> Record:
    """One whole game, played by bots."""
    return play_game(_chart(game), seed, players, bots, engine)


def replay(file: str | Path | Record, *, game: GameSpec = None, engine: str = "fast") -> Replay:
    """A game checked against its rules. `game` is the path of your own game, if it is of one."""
    record = file if isinstance(file, Record) else open_record(file, game)
    return as_stored(replay_record(record, engine))


def diff(
    a: "Side",
    b: "Side",
    *,
    game: "Named | None" = None,
    set: Changes = (),
    amend: Amendments = (),
    rules_only: bool = False,
) -> "GamesDiff | RulesDiff":
    """Two games, or two rule sets, compared. The result is true if they differ."""
    from rulechart.replays.diff.sides import compare, open_sides

    return compare(*open_sides(a, b, game, edits_of(set, amend), rules_only=rules_only))


def regress(
    *paths: str | Path,
    rules: str | Path | None = None,
    set: Changes = (),
    amend: Amendments = (),
    game: GameSpec = None,
    accept: bool = False,
    play_on: bool = False,
    bots: str = "greedy",
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = None,
) -> "Regression":
    """The games in these files and folders, replayed under edited rules."""
    from rulechart.replays.regress import running
    from rulechart.replays.regress.playon import StandIns

    return running.regress(
        paths,
        rules=rules,
        set=set,
        amend=amend,
        game=game,
        accept=accept,
        stand_ins=StandIns(seat_bots, bots, seed) if play_on else None,
        jobs=jobs,
        scheduler=scheduler,
        progress=progress,
    )


def pin(
    game: Charted,
    out: str | Path | None = None,
    *,
    games: int = 100,
    seed: int = 0,
    overwrite: bool = False,
    jobs: int | None = None,
    progress: Progress = None,
) -> "Pins":
    """A few short games that tell a rulebook from its mutants. Each mutant is tried on `games`."""
    from rulechart.checks.pins import pinning

    return pinning.pin(
        _chart(game),
        None if out is None else Path(out),
        games=games,
        seed=seed,
        overwrite=overwrite,
        jobs=jobs,
        progress=progress or (lambda done: None),
    )


def check(
    game: Charted,
    *,
    seed: int = 0,
    budget: float | None = None,
    players: Players = None,
    exhaustive: bool = False,
    all_rulings: bool = False,
    progress: Progress = None,
) -> "Report":
    """Search for contradictions, for at most `budget` seconds: 25, or 90 for all the rulings."""
    from rulechart.checks.exhaustive.search import search_all
    from rulechart.checks.sampled.combinations import search_combinations
    from rulechart.checks.sampled.search import search
    from rulechart.checks.sensing.listening import study_of
    from rulechart.checks.walks.effort import Effort

    if exhaustive and all_rulings:
        raise InputError("choose one of --exhaustive and --all-rulings")
    study_of(chart := _chart(game))  # Compiling is no part of the budget.
    effort = Effort.of(budget or (90 if all_rulings else 25), chart)
    run = search_all if exhaustive else search_combinations if all_rulings else search
    return run(chart, effort, seed, players, progress)


def simulate(
    game: Charted,
    games: int = 1000,
    *,
    seed: int = 0,
    players: Players = None,
    bots: str | Sequence[str] = "greedy",
    against: str | Path | Chart | None = None,
    against_seed: int | None = None,
    sweep: "Sweeps | None" = None,
    target: str | None = None,
    first: int = 1,
    logs: str | Path | None = None,
    overwrite: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    engine: str | None = None,
    progress: Progress = None,
) -> "Simulation":
    """Many games by bots: alone, `against` other rules, or for each value of a `sweep`.

    A sweep is a key with its values, `("rings", [3, 5])`. A dict or a list of several is a grid.
    With a `target`, such as "good wins 50%", one key's list or `range` is searched for it.
    """
    from rulechart.bots.compared_rules import Grid, charts_for
    from rulechart.bots.simulation import Setup, run_simulation

    setup = Setup(
        games=games,
        seed=seed,
        first=first,
        players=players,
        bots=bots,
        against_seed=against_seed,
        logs=logs,
        overwrite=overwrite,
        jobs=jobs,
        scheduler=scheduler,
        engine=engine,
    )
    if target is not None:
        from rulechart.bots.target import search_for

        if against is not None:
            raise InputError("choose one of --against and --target")
        return search_for(target, _chart(game), sweep, setup, progress)
    grid = Grid(sweep)
    return run_simulation(charts_for(_chart(game), against, grid), setup, grid, progress=progress)


def find(
    *paths: str | Path,
    when: str,
    game: GameSpec = None,
    most: int | None = None,
    each: "Callable[[Moment], object] | None" = None,
    jobs: int | None = None,
    progress: Progress = None,
) -> "Found":
    """The moments in these games at which a query holds. All are counted, and `most` are listed.

    `each` is called with every one, in order, as it is found.
    """
    from rulechart.replays.find import searching

    return searching.find(
        paths, when, game=game, most=most, each=each, jobs=jobs, progress=progress
    )


def odds(
    file: str | Path | Record,
    *,
    until: str = "end",
    at: int | None = None,
    bots: str | Sequence[str] = "greedy",
    seat: str | None = None,
    games: int = 1000,
    seed: int = 0,
    game: GameSpec = None,
    progress: Progress = None,
) -> "Odds":
    """Each winner's chance, to the end of the `battle`, the `turn` or the game."""
    from rulechart.bots.odds import odds

    record = file if isinstance(file, Record) else open_record(file, game)
    return odds.odds(
        record, until=until, bots=bots, at=at, seat=seat, games=games, seed=seed, progress=progress
    )


def explore(game: Charted, players: Players = None, *, budget: float = inf) -> "Exploration":
    """Every position of a small game, breadth first."""
    from rulechart.checks.exhaustive.search import Exploration
    from rulechart.checks.walks.effort import Effort

    chart = _chart(game)
    exploration = Exploration(chart, chart.seats(players), Effort.of(budget, chart))
    exploration.run()
    return exploration


def state_machine(
    game: Named,
    rules: str | Path = "default",
    set: Changes = (),
    *,
    amend: Amendments = (),
    players: Players = None,
    games: int = 100,
    allow_declared: bool = False,
) -> "type[GameMachine]":
    """A Hypothesis state machine. Its `TestCase` fails at a conflict, gap, broken claim or trap."""
    from rulechart.checks.sampled.machine import machine_for

    chart = load(game, rules, set, amend=amend)
    return machine_for(chart, players, games, allow_declared=allow_declared)


def env(game: Charted, players: Players = None, *, render_mode: str | None = None) -> "Environment":
    """The game as a PettingZoo AEC environment."""
    try:
        from rulechart.bots.environment import Environment
    except ImportError:
        raise InputError("this needs PettingZoo: install rulechart[pettingzoo]") from None
    return Environment(_chart(game), players, render_mode)
