"""How often logged games took each transition."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct, field

from rulechart.events.errors import InputError, Problem
from rulechart.events.prose import counted
from rulechart.model.chart.chart import Chart
from rulechart.replays.opening import open_record
from rulechart.replays.record import Record
from rulechart.replays.regress.folders import game_files
from rulechart.replays.replay import replay_record


class Heat(Struct):
    games: int = 0
    taken: Counter[str] = field(default_factory=Counter)
    warnings: list[Problem] = []

    def add(self, record: Record) -> None:
        """The game is replayed, since a transition that emits no event is not in its log."""
        replay = replay_record(record)
        if (found := replay.disagreement) is None:
            self.games += 1
            self.taken.update(replay.run.trail)
        else:
            self.warnings.append(Problem(f"left out: {found.message}", found.file, found.line))


def heat_at(paths: Iterable[Path], chart: Chart) -> Heat:
    """The games in these files and folders. One in a folder that cannot be used is a warning."""
    heat = Heat()
    for path in paths:
        for file in game_files([path], heat.warnings):
            try:
                heat.add(open_record(file, chart.game))
            except InputError as error:
                if file == str(path):
                    raise
                first = error.problems[0]
                heat.warnings.append(Problem(f"left out: {first.message}", file, first.line))
    if not heat.games:
        none = Problem(f"no game of {chart.game.name} was found there", "--heat")
        raise InputError.of([*heat.warnings[:5], none])
    if len(heat.warnings) > 6:
        heat.warnings[5:] = [Problem(f"{len(heat.warnings) - 5} more files are left out")]
    if strays := sorted(heat.taken.keys() - chart.edges.keys(), key=lambda id: (id.count("."), id)):
        what = f"{counted(len(strays), 'transition')} that these rules lack, such as {strays[0]}"
        heat.warnings.append(Problem(f"the games also took {what}"))
    return heat
