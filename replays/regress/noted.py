"""Verdicts on games from a real table, where only what was noted can be held against an edit."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

from msgspec.structs import replace

from rulechart.events.event import Decision, Draw
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.game import Game
from rulechart.model.editions.rulebooks import lacks_its_cards
from rulechart.replays.diff.rules import diff_rules
from rulechart.replays.disagreement import Disagreement
from rulechart.replays.notation.lines import NotationError
from rulechart.replays.notation.reading import Writeup, amended, as_read, read_writeup, refereed
from rulechart.replays.record import GameSpec, Record, first_turn
from rulechart.replays.regress.battles import with_battles
from rulechart.replays.regress.decks import as_named
from rulechart.replays.regress.edition import try_edition
from rulechart.replays.regress.judge import Trial, has_inferred, try_log
from rulechart.replays.regress.results import Shift, battle_shifts, end_shift
from rulechart.replays.regress.verdict import Cause, Kind, Verdict
from rulechart.replays.starting import header_under
from rulechart.replays.turns import by_turn, end_of

Amend = Callable[[Chart], Chart]


def try_notation(data: bytes, file: str, game: GameSpec, amend: Amend) -> Trial:
    """A file that fails under its own rules may be written for the edit, and is judged by it."""
    try:
        writeup = read_writeup(data, file, game)
    except NotationError:
        return _by_its_faults(refereed(read_writeup(data, file, game, amend)))
    if writeup.notes.slips and amend(writeup.chart) is not writeup.chart:
        with suppress(NotationError):
            # What looks like a slip may be the name of a card that the edit brings.
            edited = read_writeup(data, file, game, amend)
            if len(edited.notes.slips) < len(writeup.notes.slips):
                return _by_its_faults(refereed(edited))
    old = refereed(writeup)
    writeup = as_read(writeup, old)
    if amend(writeup.chart) is writeup.chart:
        return _by_its_faults(old)
    new = _under(as_named(writeup.chart, amend(writeup.chart)), writeup)
    if old.faults:
        return _by_its_faults(new)
    if has_inferred(old.log.events):
        trial = _by_what_was_noted(try_log(old, new.chart), old, new)
    else:
        trial = try_edition(old, new.chart)
    if new.faults and trial.verdict.verdict == "identical":
        return replace(_by_its_faults(new), old=old)
    unmet = tuple(_placed(fault) for fault in new.faults if fault.cause == "unmet")
    return replace(trial, verdict=replace(trial.verdict, notation=True, unmet=unmet))


def try_inferred_log(record: Record, chart: Chart) -> Trial:
    """A log that was made from notes goes back to them, and its cards are inferred afresh."""
    trial = try_edition(record, chart)
    if trial.verdict.verdict == "identical" or chart is record.chart:
        return trial
    chart = as_named(record.chart, chart)
    trial = try_log(record, chart)
    writeup = read_writeup(record.notation().encode(), record.log.file, _with_cards(record.chart))
    return _by_what_was_noted(trial, record, _under(chart, as_read(writeup, record)))


@lru_cache(maxsize=16)
def _with_cards(chart: Chart) -> Game:
    """A rulebook that came out of a log has no sheet, so it is given the log's cards."""
    game = chart.game
    return replace(game, cards=chart.rules.cards) if lacks_its_cards(game) else game


def _under(chart: Chart, writeup: Writeup) -> Record:
    header = header_under(chart, writeup.chart, writeup.header)
    return refereed(replace(amended(writeup, lambda own: chart), header=header))


def _by_its_faults(record: Record) -> Trial:
    log = record.log
    verdict = Verdict(log.file, log.header.game, events=len(log.events), notation=True)
    if not record.faults:
        return Trial(verdict, record, record)
    fault = next((each for each in record.faults if each.cause == "illegal"), record.faults[0])
    verdict = replace(
        verdict,
        verdict=_kind(fault) if fault.cause == "illegal" else "result_changed",
        seq=fault.seq,
        message=_placed(fault),
        clauses=(fault.clause,) if fault.clause else (),
        unmet=tuple(_placed(each) for each in record.faults if each.cause == "unmet"),
    )
    return Trial(verdict, record, record)


def _by_what_was_noted(trial: Trial, old: Record, new: Record) -> Trial:
    """`trial` kept the old deal, and `new` has one inferred under the edited rules."""
    found = _noted(trial, old, new)
    return with_battles(found, old, new.chart, found.new)


def _noted(trial: Trial, old: Record, new: Record) -> Trial:
    verdict, misfit, first = trial.verdict, trial.misfit, first_turn(old)
    asks_for_a_roll = misfit is not None and misfit.kind == "unlogged" and not misfit.seat
    prompt = trial.script.run.prompt if trial.script else None
    if verdict.verdict == "identical" or (asks_for_a_roll and prompt and prompt.kind == "chance"):
        return trial
    before, after = old.log.events, new.log.events
    shifts = list(battle_shifts(before, after, first))
    shifts += filter(None, [end_shift(before, after, first)] if end_of(before) else [])
    shift = next((each for each in shifts if each.other_winner), None)
    fault = next((each for each in new.faults if each.cause == "illegal"), None)
    is_last = fault is not None and fault.line > max(new.log.lines, default=0)
    is_ending = is_last and end_of(before) is not None
    whole = fault is None or (is_ending and end_of(after) is not None)
    plain = Verdict(verdict.file, verdict.game, events=verdict.events, whole=whole)
    if shift is None and fault is not None:
        kind = "result_changed" if is_ending and fault.lacks == "deal" else None
        clauses = (fault.clause,) if fault.clause else ()
        found = replace(plain, verdict=kind or _kind(fault), seq=fault.seq, clauses=clauses)
        return Trial(replace(found, message=fault.message.removeprefix("illegal: ")), old, new)
    if shift := shift or next(iter(shifts), None):
        cause = _cause(verdict.cause, shift, old, new.chart)
        kind = "result_changed" if shift.other_winner else "same_result"
        seq = shift.event.seq if shift.event else cause.seq
        found = replace(plain, verdict=kind, seq=seq, message=shift.message, cause=cause)
        return Trial(replace(found, clauses=cause.clauses), old, new)
    if (rule := verdict.cause) is not None and _is_a_rule(rule, old):
        found = replace(plain, verdict="same_result", seq=rule.seq, message=rule.message)
        return Trial(replace(found, cause=rule, clauses=rule.clauses), old, new)
    return Trial(plain, old, new)


def _is_a_rule(cause: Cause, old: Record) -> bool:
    """Whether the first difference is a rule at work, whichever cards were in hand."""
    event = old.log.events[cause.seq - 1]
    return (
        bool(cause.keys or cause.edits)
        and not cause.cards
        and not isinstance(event, Decision | Draw)
    )


def _cause(first: Cause | None, shift: Shift, old: Record, chart: Chart) -> Cause:
    turn = by_turn(old.log.events, first_turn(old)).get(shift.turn, ())
    played = {name for event in turn for _, name in event.plays()}
    if first is not None and not first.moves and played.issuperset(first.cards):
        return first
    cards = tuple(card.name for card in diff_rules(old.chart, chart).cards if card.name in played)
    edge = chart.edges.get(shift.event.transition) if shift.event else None
    clauses = tuple(clause.id for clause in edge.cites) if edge else ()
    seq, edits = shift.event.seq if shift.event else 0, first.edits if first else ()
    return Cause(seq, shift.message, clauses, cards, edits=edits)


def _kind(fault: Disagreement) -> Kind:
    return "needs_input" if fault.lacks == "note" else "illegal"


def _placed(fault: Disagreement) -> str:
    return f"line {fault.line}: {fault.message}"
