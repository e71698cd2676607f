"""`regress`, from the user's paths and edits to a Regression."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path

from msgspec.structs import replace

from rulechart.events import limits
from rulechart.events.errors import InputError, Problem
from rulechart.events.files import read_bytes
from rulechart.model.chart.chart import Chart, chart_of
from rulechart.model.chart.game import Game
from rulechart.model.editions.catalog import load_game, portable
from rulechart.model.editions.editing import Edit, base_rules
from rulechart.model.editions.loading import Amendments, Changes, edits_of
from rulechart.replays.opening import chart_in, is_log
from rulechart.replays.record import GameSpec
from rulechart.replays.regress.accept import rewrite
from rulechart.replays.regress.batch import Batch, Bench, Judged, judge_batch
from rulechart.replays.regress.folders import game_files
from rulechart.replays.regress.playon import StandIns
from rulechart.replays.regress.regression import Regression
from rulechart.replays.regress.revision import Version, revisions, under_todays, version_of
from rulechart.workers.batches import cores, run_batches

BATCH = 40
FEWEST_FOR_A_POOL = 150
"""Fewer games are judged before other processes could start."""


def bench_for(
    files: Sequence[str], rules: str | Path | None, edits: Sequence[Edit], game: GameSpec
) -> tuple[Bench, list[str]]:
    """The edits, checked against the games in the files; and notes on those that fit only some."""
    own = None if game is None else load_game(game)
    if rules is None and not edits:
        return Bench(game=own), []
    is_known = own is not None and own.rulebook is None
    charts = [chart_of(own, base_rules(own))] if own and is_known else _charts_in(files, own)
    found, notes = revisions(charts, rules, edits) if charts else ({}, [])
    return Bench(found, own, edited=True), notes


def _charts_in(files: Iterable[str], own: Game | None) -> list[Chart]:
    """One for each version of each game. An unreadable file is reported when its turn comes."""
    charts: dict[Version, Chart] = {}
    for file in files:
        with suppress(InputError):
            chart, is_carried = chart_in(file, own)
            chart = under_todays(chart, own) if is_carried else chart
            charts.setdefault(version_of(chart.game), chart)
    return list(charts.values())


def regress(
    paths: Iterable[str | Path],
    *,
    rules: str | Path | None = None,
    set: Changes = (),
    amend: Amendments = (),
    game: GameSpec = None,
    accept: bool = False,
    stand_ins: StandIns | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[float], None] | None = None,
) -> Regression:
    problems: list[Problem] = []
    files = game_files(paths, problems)
    bench, notes = bench_for(files, rules, edits_of(set, amend), game)
    bench = replace(bench, stand_ins=stand_ins, accept=accept)
    result, whole = Regression(bench, problems=problems, notes=notes), Judged()
    jobs = jobs or (cores() if len(files) >= FEWEST_FOR_A_POOL else 1)
    is_shared = scheduler is not None or (jobs > 1 and len(files) > BATCH)
    sent = (
        replace(bench, game=portable(load_game(bench.game))) if bench.game and is_shared else bench
    )
    batches = _batches(sent, files, with_contents=scheduler is not None)
    try:
        with closing(run_batches(judge_batch, batches, jobs=jobs, scheduler=scheduler)) as results:
            for number, judged in enumerate(results, start=1):
                _gather(result, whole, judged)
                if judged.left:
                    _gather(result, whole, judge_batch(Batch(bench, judged.left)))
                if progress is not None:
                    progress(min(1, number * BATCH / len(files)))
    except KeyboardInterrupt:
        result.interrupted = True
    if bench.edited and not result.games and not result.interrupted:
        result.problems.append(Problem("the edit reached no game, so nothing was tested"))
    order = {file: at for at, file in enumerate(files)}
    result.games.sort(key=lambda verdict: order[verdict.file])
    result.notes += sorted(whole.notes)
    result.notes += [
        f"The {name} logs keep their own cards; to try today's, add --set cards=SHEET"
        for name, _ in sorted(whole.cards)
        if (name, False) not in whole.cards
    ]
    result.edits = list(whole.edits.values())
    result.unexercised = [text for key, text in whole.edits.items() if key not in whole.exercised]
    return result


def _batches(bench: Bench, files: list[str], *, with_contents: bool) -> Iterator[Batch]:
    for at in range(0, len(files), BATCH):
        some = files[at : at + BATCH]
        yield Batch(bench, some, dict(_logs(some)) if with_contents else None)


def _logs(files: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    """Notation stays on this machine, since it may name other files."""
    for file in files:
        with suppress(InputError):
            if is_log(data := read_bytes(Path(file), limits.LOG_BYTES), file):
                yield file, data


def _gather(result: Regression, whole: Judged, judged: Judged) -> None:
    whole.edits |= judged.edits
    whole.notes |= judged.notes
    whole.cards |= judged.cards
    whole.exercised |= judged.exercised
    result.problems += judged.problems
    for verdict in judged.verdicts:
        try:
            if (log := judged.logs.get(verdict.file)) is not None:
                verdict = replace(verdict, original=rewrite(verdict.file, log))
        except InputError as error:
            result.problems += error.problems
        result.games.append(verdict)
