"""A line of notation typed at a game in progress."""

from contextlib import suppress

from rulechart.events.errors import InputError
from rulechart.model.chart.cards import loose
from rulechart.model.dialect.dialect import Step, dialect_of
from rulechart.model.dialect.spelling import Misread
from rulechart.model.language.notation.dialect import RulebookDialect
from rulechart.model.runners.run import Run
from rulechart.replays.notation.comments import KnownNames
from rulechart.replays.notation.lines import tidy


def read_typed(run: Run, text: str) -> list[str]:
    """The moves that a line asks for, all legal in turn; or IllegalMove, or InputError.

    The seat's name may be left out. `plays` makes a whole play, and `play` only adds to one.
    """
    dialect, trial = dialect_of(run.chart), run.copy()
    if trial.prompt is None or trial.prompt.kind != "choice":
        raise InputError("type the number of an option")
    seat, words = trial.prompt.seat, tidy(KnownNames.of(run.chart).text(text))
    first, _, rest = words.partition(" ")
    words = rest if loose(first) in map(loose, run.seats) else words
    try:
        steps = dialect.read(seat, words)
    except Misread as error:
        if not (steps := _without_verb(run, seat, words)):
            raise InputError(f"{error.kind.capitalize()}: {error}.") from None
    if not steps or any(step.kind != "move" for step in steps):
        raise InputError("Cards are drawn and dice are rolled for you here.")
    if len(steps) > 1 and not steps[-1].card and not words.partition(" ")[0].lower().endswith("s"):
        steps.pop()
    moves: list[str] = []
    while steps:
        prompt = trial.prompt
        options = prompt.options if prompt is not None and prompt.who == seat else ()
        fits = (s for s in steps if (s is steps[0] or s.card) and dialect.option_meant(s, options))
        if (step := next(fits, None)) is None:
            if moves and not options:
                break  # Someone else is asked in between, so the rest must be typed again.
            raise trial.refusal(steps[0].text)
        steps.remove(step)
        moves.append(dialect.option_meant(step, options) or step.text)
        trial.answer(moves[-1])
    return moves


def _without_verb(run: Run, seat: str, words: str) -> list[Step]:
    """`QS` for `play QS`, if no other kind of move that is asked for here could be meant."""
    dialect, found = dialect_of(run.chart), []
    for verb in dict.fromkeys(edge.on for edge in run.chart.nodes[run.state].edges):
        with suppress(Misread):
            found += [step for step in dialect.read(seat, f"{verb} {words}") if step.kind == "move"]
    return found if len(found) == 1 and isinstance(dialect, RulebookDialect) else []
