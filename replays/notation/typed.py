"""A line of notation typed at a game in progress."""

from contextlib import suppress

from rulechart.events.errors import InputError, quoted
from rulechart.events.event import UNKNOWN
from rulechart.model.chart.cards import loose
from rulechart.model.dialect.dialect import Dialect, Step, dialect_of
from rulechart.model.dialect.spelling import Misread, either
from rulechart.model.language.notation.dialect import RulebookDialect
from rulechart.model.runners.run import Run
from rulechart.replays.notation.comments import KnownNames
from rulechart.replays.notation.lines import tidy
from rulechart.replays.notation.meaning import move_refused, moves_meant


def read_typed(run: Run, text: str) -> list[str]:
    """The moves that a line asks for, all legal in turn; or IllegalMove, or InputError.

    The seat's name may be left out. `plays` makes a whole play, and `play` only adds to one.
    A near miss is not taken, since a move cannot be read over before it is made.
    """
    dialect, trial = dialect_of(run.chart), run.copy()
    if trial.prompt is None or trial.prompt.kind != "choice":
        raise InputError("type the number of an option")
    seat, words = trial.prompt.seat, tidy(KnownNames.of(run.chart).text(text))
    first, _, rest = words.partition(" ")
    words = rest if loose(first) in map(loose, run.seats) else words
    steps = _steps(run, dialect, seat, words)
    verb = words.partition(" ")[0].lower()
    if steps[1:] and not steps[-1].card and not (verb.endswith("s") and dialect.is_verb(verb)):
        steps.pop()
    moves: list[str] = []
    while steps:
        if trial.prompt is None or trial.prompt.who != seat:
            break  # Someone else is asked in between, so the rest must be typed again.
        ready = [steps[0], *(step for step in steps[1:] if step.card)]
        meant = ((step, _meant(step, trial, dialect)) for step in ready)
        step, found = next((each for each in meant if each[1]), (steps[0], []))
        if not found:
            barred = move_refused(step, trial) if step.others else ""
            raise trial.refusal(barred or step.text)
        if found[1:]:
            raise InputError(f"Ambiguous: that could mean {either(map(quoted, found))}.")
        steps.remove(step)
        moves += found
        trial.answer(found[0])
    return moves


def _steps(run: Run, dialect: Dialect, seat: str, words: str) -> list[Step]:
    dialect.slips.clear()
    is_bare = not dialect.is_verb(words.partition(" ")[0])
    try:
        steps = (is_bare and _without_verb(run, seat, words)) or dialect.read(seat, words)
    except Misread as error:
        raise InputError(f"{error.kind.capitalize()}: {error}.") from None
    for typed, name in dialect.slips.items():
        if any(name in step.text for step in steps):
            raise InputError(f"No card is called {quoted(typed)}; did you mean {quoted(name)}?")
    if not steps or any(step.kind != "move" for step in steps):
        raise InputError("Cards are drawn and dice are rolled for you here.")
    return steps


def _meant(step: Step, run: Run, dialect: Dialect) -> list[str]:
    if step.card == UNKNOWN or run.prompt is None:
        return []
    if isinstance(dialect, RulebookDialect):
        return moves_meant(step, run, dialect)
    return [*filter(None, [dialect.option_meant(step, run.prompt.options)])]


def _without_verb(run: Run, seat: str, words: str) -> list[Step]:
    """`QS` for `play QS`, if no other kind of move that is asked for here could be meant."""
    dialect, found = dialect_of(run.chart), []
    for verb in dict.fromkeys(edge.on for edge in run.chart.nodes[run.state].edges):
        with suppress(Misread):
            steps = dialect.read(seat, f"{verb} {words}")
            found += [steps] * all(step.kind == "move" for step in steps)
    return found[0] if len(found) == 1 and isinstance(dialect, RulebookDialect) else []
