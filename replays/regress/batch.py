"""Judging some files: the part of `regress` that a worker does."""

from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from rulechart.events.errors import InputError, Problem
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.game import Game
from rulechart.model.editions.catalog import Named, load_game, todays
from rulechart.replays.diff.rules import diff_rules
from rulechart.replays.opening import is_log, read_game, read_log
from rulechart.replays.regress.accept import expected_log
from rulechart.replays.regress.edition import try_edition
from rulechart.replays.regress.exercise import exercised
from rulechart.replays.regress.judge import Trial, has_inferred
from rulechart.replays.regress.playon import StandIns, play_on
from rulechart.replays.regress.revision import (
    Revision,
    Version,
    is_held_back,
    under_todays,
    version_of,
)
from rulechart.replays.regress.verdict import Verdict


class Bench(Struct, frozen=True):
    """How every file of one run is judged. `game` is the user's own, if there is one."""

    revisions: dict[Version, Revision] = {}
    game: "Named | None" = None
    stand_ins: StandIns | None = None
    accept: bool = False
    edited: bool = False

    def revise(self, chart: Chart) -> Chart:
        revision = self.revisions.get(version_of(chart.game))
        if revision is None and self.edited:
            raise InputError(f"the edit did not reach this game of {chart.game.name}")
        return chart if revision is None else revision.apply(chart)

    def judge(self, file: str, data: bytes | None = None) -> Trial:
        game = None if self.game is None else load_game(self.game)
        data = data or read_game(file, game)
        if not is_log(data, file):
            from rulechart.replays.regress.noted import try_notation

            trial = try_notation(data, file, game, self.revise)
        else:
            record = read_log(data, file, game)
            chart = self.revise(under_todays(record.chart, game))
            if b'"inferred"' in data and has_inferred(record.log.events):
                from rulechart.replays.regress.noted import try_inferred_log

                trial = try_inferred_log(record, chart)
            else:
                trial = try_edition(record, chart)
            trial = replace(trial, verdict=trial.verdict.as_counted_in(record.log))
        return trial if self.stand_ins is None else play_on(trial, self.stand_ins)

    def tests_nothing(self, trial: Trial) -> str:
        """Why a log could only agree with itself; empty if it was put to a test."""
        if self.edited or self.game is not None or trial.old is None or trial.verdict.notation:
            return ""
        game = trial.old.chart.game
        if game.rulebook is None or _has_a_rulebook_today(game):
            return ""
        return (
            f"For {game.name}, nothing was tested: its logs were replayed by the rulebook that "
            "they carry. Give today's with --game FILE.rules, or an edit with --amend or --set"
        )


@lru_cache(maxsize=64)
def _has_a_rulebook_today(game: Game) -> bool:
    """Looking through the installed games costs more than judging a log."""
    return todays(game) is not None


class Batch(Struct, frozen=True):
    """`contents` is for a worker that shares no disk, which leaves any other file alone."""

    bench: Bench
    files: list[str]
    contents: dict[str, bytes] | None = None


class Judged(Struct):
    """`edits` words each edit by its label. `logs` are the new expected logs, by file.

    `cards` has each game's name, with whether a log of it kept today's cards out.
    """

    verdicts: list[Verdict] = []
    problems: list[Problem] = []
    edits: dict[str, str] = {}
    exercised: set[str] = set()
    logs: dict[str, bytes] = {}
    left: list[str] = []
    notes: set[str] = set()
    cards: set[tuple[str, bool]] = set()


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
    if trial.old is not None:
        own, game = trial.old.chart, None if bench.game is None else load_game(bench.game)
        chart = bench.revise(own if trial.verdict.notation else under_todays(own, game))
        if chart is not own:
            edits = diff_rules(own, chart)
            judged.edits |= {edit.label: str(edit) for edit in edits.edits}
            judged.exercised |= {change.label for change in edits.rulebook if not change.acts}
            judged.exercised |= set(exercised(trial, chart, judged.exercised))
        if not bench.edited and not trial.verdict.notation:
            judged.cards.add((own.game.name, is_held_back(own, game)))
    judged.notes.update(filter(None, [bench.tests_nothing(trial)]))
    if bench.accept and (log := expected_log(trial)) is not None:
        judged.logs[trial.verdict.file] = log
    judged.verdicts.append(trial.verdict)
