"""From a rulebook to the games that pin it."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from rulechart.checks.pins.mutants import Mutant, mutants_of
from rulechart.checks.pins.samples import HEADER, Marks, Sample, is_needed, most_varied
from rulechart.checks.pins.trying import Original, Told, play_batch, sent, try_batch
from rulechart.events.errors import InputError
from rulechart.events.files import make_folder, reason, refuse_to_overwrite
from rulechart.events.header import Seat
from rulechart.events.log import Log
from rulechart.events.prose import counted
from rulechart.model.chart.chart import Chart
from rulechart.model.editions.catalog import portable
from rulechart.replays.record import Record
from rulechart.workers.batches import run_batches

PLAYED = 6
"""How many games are played for each that is tried on the mutants."""
BATCH = 25
FEWEST_FOR_A_POOL = 200
NOTE = "One of the games that pin the rules. Bots played it, with loaded dice."


class Pins(Struct):
    """`games` tell each of the `told` mutants from the rulebook. No game tells the `untold`."""

    game: str
    games: list[Record]
    told: list[Mutant]
    untold: list[Mutant]
    tried: int
    files: list[str] = []

    def text(self) -> str:
        events = sum(len(each.log.events) for each in self.games)
        made, told = (
            Counter(m.kind for m in self.told + self.untold),
            Counter(m.kind for m in self.told),
        )
        lines = [
            f"{counted(len(self.games), 'game')}, of {events:,} events in all, "
            f"tell {len(self.told):,} of {counted(made.total(), 'mutant')} from {self.game}.",
            *(f"  {kind}: {told[kind]} of {count}" for kind, count in sorted(made.items())),
        ]
        if self.untold:
            lines += ["", f"These played like the original in all {self.tried:,} games tried."]
            lines += ["Each changes nothing, or only something rare:"]
        return "\n".join([*lines, *(f"  {mutant}" for mutant in self.untold)])

    def report(self) -> dict[str, Any]:
        """What `pin --json` prints."""
        fields = ("kind", "file", "line", "old", "new")
        return {
            "game": self.game,
            "files": self.files,
            "mutants": len(self.told) + len(self.untold),
            "told": len(self.told),
            "untold": [{name: getattr(each, name) for name in fields} for each in self.untold],
        }


def pin(
    chart: Chart,
    out: Path | None,
    *,
    games: int,
    seed: int,
    overwrite: bool,
    jobs: int | None,
    progress: Callable[[float], None],
) -> Pins:
    name = chart.game.name
    if chart.game.rulebook is None:
        raise InputError(f"{name} is written in Python, and only a .rules game can be pinned")
    if games < 1:
        raise InputError(f"games must be 1 or more, not {games}")
    former = [] if out is None else _former(out, name, overwrite=overwrite)
    original, mutants = sent(chart, portable(chart.game)), mutants_of(chart)
    jobs = jobs or (None if len(mutants) >= FEWEST_FOR_A_POOL else 1)
    tried, marks = _varied(original, games, seed, jobs, lambda done: progress(done / 10))
    batches = [(original, mutants[at : at + BATCH], tried) for at in range(0, len(mutants), BATCH)]
    found: dict[Mutant, Told | None] = {}
    for done, some in enumerate(run_batches(try_batch, batches, jobs=jobs), 1):
        found.update(some)
        progress(0.1 + 0.8 * done / len(batches))
    told = {mutant: by for mutant, by in found.items() if by is not None}
    lengths = _fewest(original, tried, told)
    _cover(lengths, marks)
    kept = (replace(tried[at], answers=tried[at].answers[:n]) for at, n in sorted(lengths.items()))
    untold = [mutant for mutant in found if mutant not in told]
    pins = Pins(name, [_record(chart, game) for game in kept], [*told], untold, len(tried))
    if out is not None:
        pins.files = _write(pins, out, former)
    return pins


def _varied(
    original: Original, count: int, seed: int, jobs: int | None, progress: Callable[[float], None]
) -> tuple[list[Sample], list[Marks]]:
    numbers = range(count * PLAYED)
    batches = [(original, seed, numbers[at : at + 100]) for at in numbers[::100]]
    played: list[tuple[Sample, Marks]] = []
    for done, some in enumerate(run_batches(play_batch, batches, jobs=jobs), 1):
        played += some
        progress(done / len(batches))
    picked = most_varied(played, count)
    return [played[at][0] for at in picked], [played[at][1] for at in picked]


def _fewest(
    original: Original, tried: Sequence[Sample], told: dict[Mutant, Told]
) -> dict[int, int]:
    """How many answers to keep of which games. One that a hard mutant needs may do for others."""
    tells = Counter(by.game for by in told.values())
    lengths: dict[int, int] = {}
    for mutant, by in sorted(
        told.items(), key=lambda each: (tells[each[1].game] < 5, -each[1].game)
    ):
        if by.game not in lengths and tells[by.game] < 5:
            kept = [*lengths]
            ((_, other),) = try_batch((original, [mutant], [tried[at] for at in kept]))
            by = by if other is None else Told(kept[other.game], other.answers)
        lengths[by.game] = max(lengths.get(by.game, 0), by.answers)
    return lengths


def _cover(lengths: dict[int, int], marks: Sequence[Marks]) -> None:
    """Keep also each transition that any game took, for the slips that no mutant foresaw."""
    wanted = {mark: None for each in marks for mark in each if is_needed(mark)}
    for mark in wanted:
        having = [at for at, each in enumerate(marks) if mark in each]
        at = min(having, key=lambda at: marks[at][mark] - lengths.get(at, -HEADER))
        lengths[at] = max(lengths.get(at, 0), marks[at][mark])


def _record(usual: Chart, game: Sample) -> Record:
    run, _ = game.played(game.chart(usual))
    seats = [Seat(seat, "random bot") for seat in run.seats]
    return Record(run.chart, Log(run.chart.header(seats, note=NOTE), run.events))


def _former(out: Path, name: str, *, overwrite: bool) -> list[Path]:
    """The games of an earlier run. A folder that cannot be used is refused before any work."""
    make_folder(out)
    former = sorted(out.glob(f"{name}-pin-*.jsonl"))
    if former and not overwrite:
        raise refuse_to_overwrite(former[0])
    return former


def _write(pins: Pins, out: Path, former: Sequence[Path]) -> list[str]:
    files = [out / f"{pins.game}-pin-{at:02}.jsonl" for at in range(1, len(pins.games) + 1)]
    for record, file in zip(pins.games, files, strict=True):
        record.save(file, overwrite=file in former)
    for file in (each for each in former if each not in files):
        try:
            file.unlink()
        except OSError as error:
            raise InputError(f"cannot remove it: {reason(error)}", file) from None
    return list(map(str, files))
