"""Judging some files: the part of `regress` that a worker does."""

from pathlib import Path

from msgspec import Struct

from rulechart.events import limits
from rulechart.events.errors import InputError, Problem
from rulechart.events.files import read_bytes
from rulechart.model.chart.chart import Chart
from rulechart.model.editions.catalog import Named, load_game
from rulechart.replays.diff.rules import diff_rules
from rulechart.replays.opening import is_log, read_log
from rulechart.replays.regress.accept import expected_log
from rulechart.replays.regress.amendment import Amendment
from rulechart.replays.regress.exercise import exercised
from rulechart.replays.regress.judge import Trial, has_inferred, try_log
from rulechart.replays.regress.playon import StandIns, play_on
from rulechart.replays.regress.verdict import Verdict


class Bench(Struct, frozen=True):
    """How every file of one run is judged. `game` is the user's own, if there is one."""

    amendments: dict[str, Amendment] = {}
    game: "Named | None" = None
    stand_ins: StandIns | None = None
    accept: bool = False
    edited: bool = False

    def amend(self, chart: Chart) -> Chart:
        amendment = self.amendments.get(chart.game.name)
        if amendment is None and self.edited:
            raise InputError(f"the edit did not reach this game of {chart.game.name}")
        return chart if amendment is None else amendment.apply(chart)

    def judge(self, file: str, data: bytes | None = None) -> Trial:
        data = data or read_bytes(Path(file), limits.LOG_BYTES)
        game = None if self.game is None else load_game(self.game)
        if not is_log(data, file):
            from rulechart.replays.regress.noted import try_notation

            trial = try_notation(data, file, game, self.amend)
        else:
            record = read_log(data, file, game)
            chart = self.amend(record.chart)
            if b'"inferred"' in data and has_inferred(record.log.events):
                from rulechart.replays.regress.noted import try_inferred_log

                trial = try_inferred_log(record, chart, game)
            else:
                trial = try_log(record, chart)
        return trial if self.stand_ins is None else play_on(trial, self.stand_ins)


class Batch(Struct, frozen=True):
    """`contents` is for a worker that shares no disk, which leaves any other file alone."""

    bench: Bench
    files: list[str]
    contents: dict[str, bytes] | None = None


class Judged(Struct):
    """`edits` words each edit by its label. `logs` are the new expected logs, by file."""

    verdicts: list[Verdict] = []
    problems: list[Problem] = []
    edits: dict[str, str] = {}
    exercised: set[str] = set()
    logs: dict[str, bytes] = {}
    left: list[str] = []


def judge_batch(batch: Batch) -> Judged:
    judged = Judged()
    for file in batch.files:
        if batch.contents is not None and file not in batch.contents:
            judged.left.append(file)
            continue
        try:
            _add(judged, batch.bench, batch.bench.judge(file, (batch.contents or {}).get(file)))
        except InputError as error:
            judged.problems += [
                each if each.file == file else Problem(str(each), file) for each in error.problems
            ]
    return judged


def _add(judged: Judged, bench: Bench, trial: Trial) -> None:
    if trial.old is not None and (chart := bench.amend(trial.old.chart)) is not trial.old.chart:
        judged.edits |= {e.label: str(e) for e in diff_rules(trial.old.chart, chart).edits}
        judged.exercised |= set(exercised(trial, chart, judged.exercised))
    if bench.accept and (log := expected_log(trial)) is not None:
        judged.logs[trial.verdict.file] = log
    judged.verdicts.append(trial.verdict)
