"""Holding a game to its `expect` lines."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rulechart.events.errors import quoted, suggest
from rulechart.events.event import Battle, titled
from rulechart.model.chart.cards import loose
from rulechart.model.dialect.dialect import Step
from rulechart.model.dialect.spelling import Lexicon
from rulechart.model.language.play.events import CardsMoved
from rulechart.replays.disagreement import Disagreement
from rulechart.replays.notation.lines import NotationError
from rulechart.replays.notation.notes import Notes
from rulechart.replays.notation.refusing import Refused
from rulechart.replays.notation.results import Expectation, figures_on
from rulechart.replays.record import Record
from rulechart.replays.turns import battles_in
from rulechart.replays.wording import totals


def is_expected(refused: Refused, notes: Notes) -> bool:
    return any(_foresees(each, refused, notes) for each in notes.expectations)


def _foresees(expected: Expectation, refused: Refused, notes: Notes) -> bool:
    """`expect illegal` is about the lines above it and the next; at the very top, about all."""
    if expected.subject != "illegal":
        return False
    if expected.value.removeprefix("clause ") not in ("", refused.clause):
        return False
    lines = {step.line for step in notes.steps} | ({notes.closing.line} if notes.closing else set())
    below = min((line for line in lines if line > expected.line), default=expected.line)
    return refused.line <= below or expected.line < min(lines)


def unmet(
    record: Record, notes: Notes, given: Sequence[tuple[Step, int]], refused: Refused | None
) -> Iterator[Disagreement]:
    """Each is judged once the lines above it are played, and before any line below it is."""
    log = record.log
    told = set()
    for expected in notes.expectations:
        seq = min((at for step, at in given if step.line > expected.line), default=len(log.events))
        seq = max([seq, *(at + 1 for step, at in given if step.line < expected.line)])
        if expected.subject == "illegal":
            truth = _legality(expected, refused, notes)
        elif refused is not None and refused.line < expected.line:
            truth = "play stops above it" if is_expected(refused, notes) else ""
        else:
            truth = _truth(expected, Record(record.chart, replace(log, events=log.events[:seq])))
        if truth and expected.line not in told:
            told.add(expected.line)
            message = f"{quoted(expected.text)} is not met: {truth}"
            yield Disagreement("unmet", message, log.file, expected.line, min(seq, len(log.events)))


def _legality(expected: Expectation, refused: Refused | None, notes: Notes) -> str:
    if refused is None:
        return "every line is legal"
    if _foresees(expected, refused, notes):
        return ""
    return f"it is line {refused.line} that is refused, by the clause {refused.clause}"


def _truth(expected: Expectation, record: Record) -> str:
    """What is so instead; empty if the expectation is met."""
    if expected.subject in ("totals", "any order", "winner") or " of " in expected.subject:
        battles = battles_in(record.log.events)
        if battles:
            return _of_a_battle(expected, battles[-1])
        fights = any(issubclass(kind, Battle) for kind in record.chart.game.events)
        is_taken = expected.subject == "winner" and not fights
        return _of_a_trick(expected, record) if is_taken else "no battle has been fought"
    figures = figures_on(record.table_after(len(record.log.events)))
    if len(names := Lexicon(figures, "figure").fits(expected.subject)) == 1:
        return "" if str(figures[names[0]]) == expected.value else f"it is {figures[names[0]]}"
    hint = suggest(expected.subject, ["totals", "winner", "illegal", *figures])
    cause = f"unreadable: this game has no figure {quoted(expected.subject)} to expect{hint}"
    raise NotationError(cause, record.log.file, expected.line)


def _of_a_trick(expected: Expectation, record: Record) -> str:
    """Where there are no battles, a seat wins by taking cards from the middle of the table."""
    for event in reversed(record.log.events):
        if isinstance(event, CardsMoved) and "." not in event.source and "." in event.to:
            taker = event.to.partition(".")[0]
            is_met = loose(taker) == loose(expected.value)
            return "" if is_met else f"{titled(taker)} takes {', '.join(event.cards)}"
    return "nobody has taken any cards"


def _of_a_battle(expected: Expectation, battle: Battle) -> str:
    if expected.subject == "winner":
        names = [loose(battle.winner)] if battle.winner else ["nobody", "none", "tie"]
        winner = titled(battle.winner or "nobody")
        return "" if loose(expected.value) in names else f"{winner} wins, {totals(battle)}"
    if side := expected.subject.partition(" of ")[2]:
        true = str(battle.totals.get(side, next(iter(battle.totals.values()))))
        return "" if true == expected.value else f"the totals are {totals(battle)}"
    noted = [str(int(number)) for number in expected.value.split("-")]
    orders = [noted, noted[::-1]] if expected.subject == "any order" else [noted]
    return "" if totals(battle) in map("-".join, orders) else f"the totals are {totals(battle)}"
