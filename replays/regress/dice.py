"""The faces that each roll could have shown, which a log does not hold."""

from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec import Struct

from rulechart.events.event import Roll
from rulechart.model.chart.prompt import CHANCE, REFEREE
from rulechart.model.runners.run import Run


class Die(Struct, frozen=True):
    """`at` is the index of the event that tells its roll."""

    at: int
    faces: Sequence[str]

    def is_like(self, other: "Die") -> bool:
        mine, theirs = (
            Counter([*self.faces] * len(other.faces)),
            Counter([*other.faces] * len(self.faces)),
        )
        return mine == theirs


def dice_rolled(run: Run, answers: Iterable[str]) -> list[Die]:
    """Play on for as long as the answers fit."""
    left, asked = iter(answers), []

    def answer(run: Run, options: Sequence[str]) -> int | None:
        return options.index(given) if (given := next(left, None)) in options else None

    def roll(run: Run, options: Sequence[str]) -> int | None:
        asked.append(Die(len(run.events), options))
        return answer(run, options)

    run.play(dict.fromkeys((*run.seats, REFEREE), answer) | {CHANCE: roll})
    return [
        die for die in asked if any(isinstance(e, Roll) for e in run.events[die.at : die.at + 1])
    ]


def other_die(old: Sequence[Die], new: Sequence[Die]) -> tuple[Die, Die] | None:
    """The first pair that do not give the same chances."""
    pairs = zip(old, new, strict=False)
    return next(((a, b) for a, b in pairs if a.faces != b.faces and not a.is_like(b)), None)
