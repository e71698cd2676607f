"""`find`, from the user's paths and query to what was found."""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import closing
from functools import lru_cache
from pathlib import Path
from typing import Any

from msgspec import Struct

from rulechart.events.errors import InputError, Problem
from rulechart.events.prose import counted
from rulechart.model.chart.game import Game
from rulechart.model.editions.catalog import Named, load_game, portable
from rulechart.replays.find.moments import Moment, moments_in
from rulechart.replays.find.query import query_for
from rulechart.replays.opening import open_record
from rulechart.replays.record import GameSpec, Record
from rulechart.replays.regress.folders import game_files
from rulechart.workers.batches import run_batches

BATCH = 40
FEWEST_FOR_A_POOL = 150


class Found(Struct):
    """Of the `games` that were asked, `matching` have some of the `count` moments.

    `unfit` counts the games that could not be asked, by their name and the reason.
    """

    games: int = 0
    matching: int = 0
    count: int = 0
    moments: list[Moment] = []
    unanswered: int = 0
    unfit: dict[tuple[str, str], int] = {}
    problems: list[Problem] = []
    interrupted: bool = False

    @property
    def share(self) -> float:
        return self.matching / self.games if self.games else 0

    @property
    def headline(self) -> str:
        words = f"{self.matching:,} of {counted(self.games, 'game')} ({self.share:.1%})"
        words += f", at {counted(self.count, 'moment')}" * bool(self.count)
        return words + "." + " The search was interrupted." * self.interrupted

    @property
    def notes(self) -> list[str]:
        notes = [
            f"Left out, {counted(count, 'game')} of {name}: {why}"
            for (name, why), count in self.unfit.items()
        ]
        doubt = f"The test had no answer at {counted(self.unanswered, 'moment')}, taken as no."
        return notes + [doubt] * bool(self.unanswered)

    def text(self) -> str:
        lines = [f"  {moment}" for moment in self.moments]
        more = self.count - len(self.moments)
        lines += [f"  and {more:,} more; --all lists them"] * bool(more)
        return "\n".join([self.headline, *lines, *self.notes])

    def report(self) -> dict[str, Any]:
        """What `find --json` prints."""
        return {
            "games": self.games,
            "matching": self.matching,
            "share": self.share,
            "moments": [moment.report() for moment in self.moments],
            "notes": self.notes,
            "errors": [
                {"file": p.file, "line": p.line, "message": p.message} for p in self.problems
            ],
            "interrupted": self.interrupted,
        }


def find(
    paths: Iterable[str | Path],
    query: str,
    *,
    game: GameSpec,
    most: int | None,
    each: Callable[[Moment], object] | None,
    jobs: int | None,
    progress: Callable[[float], None] | None,
) -> Found:
    whole = Found()
    files = game_files(paths, whole.problems)
    jobs = jobs or (None if len(files) >= FEWEST_FOR_A_POOL else 1)
    own = None if game is None else load_game(game)
    sent = portable(own) if own is not None and jobs != 1 else own
    batches = ((files[at : at + BATCH], query, sent) for at in range(0, len(files), BATCH))
    try:
        with closing(run_batches(search_batch, batches, jobs=jobs)) as results:
            for number, found in enumerate(results, 1):
                _add(whole, found, most)
                if each is not None:
                    for moment in found.moments:
                        each(moment)
                if progress is not None:
                    progress(min(1, number * BATCH / len(files)))
    except KeyboardInterrupt:
        whole.interrupted = True
    if whole.unfit and not whole.games:
        raise InputError.of(Problem(why) for why in dict.fromkeys(why for _, why in whole.unfit))
    return whole


def search_batch(batch: "tuple[list[str], str, Named | None]") -> Found:
    files, query, game = batch
    own, found = None if game is None else load_game(game), Found()
    for file in files:
        try:
            _add(found, _search(open_record(file, own), query), None)
        except InputError as error:
            found.problems += [
                p if p.file == file else Problem(str(p), file) for p in error.problems
            ]
    return found


def _search(record: Record, query: str) -> Found:
    if fault := next((each for each in record.faults if each.cause != "unmet"), None):
        raise InputError(fault.message, fault.file, fault.line)
    if why := _why_unfit(record.chart.game, query):
        return Found(unfit={(record.chart.game.name, why): 1})
    moments, unanswered = moments_in(record, query)
    return Found(1, int(bool(moments)), len(moments), moments, unanswered)


@lru_cache(maxsize=64)
def _why_unfit(game: Game, query: str) -> str:
    try:
        query_for(game, query)
    except InputError as error:
        return str(error)
    return ""


def _add(whole: Found, found: Found, most: int | None) -> None:
    whole.games += found.games
    whole.matching += found.matching
    whole.count += found.count
    whole.unanswered += found.unanswered
    whole.moments += found.moments[: None if most is None else max(0, most - len(whole.moments))]
    whole.unfit = dict(Counter(whole.unfit) + Counter(found.unfit))
    whole.problems += found.problems
