"""One game under other rules: feeding it in, and reaching a verdict."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from rulechart.events.errors import InputError
from rulechart.events.event import Decision, Event, Outcome, answers_in, titled
from rulechart.events.log import Log
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.game import Game
from rulechart.model.chart.outline import outline_of
from rulechart.model.released.transitions import refuse_misfits
from rulechart.model.runners.crash import RuleCrash
from rulechart.model.runners.engines import start_run
from rulechart.model.runners.run import Run
from rulechart.replays.diff.rules import is_same_rulebook
from rulechart.replays.follow import answer_in, follow
from rulechart.replays.gist import gists, parting
from rulechart.replays.record import Record
from rulechart.replays.regress.cause import cause_of
from rulechart.replays.regress.misfit import Misfit
from rulechart.replays.regress.results import Shift, battle_shifts, end_shift
from rulechart.replays.regress.script import Script
from rulechart.replays.regress.verdict import Kind, Verdict
from rulechart.replays.replay import chart_changed, replay_record
from rulechart.replays.starting import header_under
from rulechart.replays.turns import by_turn, effects_of
from rulechart.replays.wording import in_turn, shown


class Trial(Struct, frozen=True):
    """A verdict, with the logged game and what the edited rules make of it.

    `misfit` is what decided an `illegal` or a `needs_input`. `script` can carry the game on.
    `later` has the transitions of the turns that were played from their logged positions.
    """

    verdict: Verdict
    old: Record | None = None
    new: Record | None = None
    script: Script | None = None
    misfit: Misfit | None = None
    later: frozenset[str] = frozenset()


def under(chart: Chart, record: Record, events: list[Event]) -> Record:
    """The record with other events, and a header that holds the chart's rules."""
    return Record(chart, Log(header_under(chart, record.chart, record.log.header), events))


def try_log(record: Record, chart: Chart) -> Trial:
    """Feed a game's answers to a chart, taking every card as really drawn."""
    log = record.log
    plain = Verdict(log.file, chart.game.name, events=len(log.events))
    start = log.header.start and header_under(chart, record.chart, log.header).start
    try:
        run = start_run(chart, log.header.seat_names, start)
    except RuleCrash:
        raise
    except InputError as error:
        found = replace(plain, verdict="illegal", seq=0, message=str(error), whole=False)
        return Trial(found, record)
    script = Script(run, log.events)
    misfit = script.play()
    new = under(chart, record, run.events)
    if misfit is None and run.events == log.events:
        return Trial(plain, record, new, script)
    _mark_inferred(log.events, run.events)
    at, now = parting(record.chart.game, log.events, chart.game, run.events)
    if is_rulebook := chart.game.rulebook is not None:
        _refuse_damage(record, misfit)
    if misfit is None and at == len(log.events) and _only_cut_short(record, run, now):
        is_same = is_same_rulebook(record.chart.game, chart.game)
        return Trial(plain, record, under(chart, record, log.events) if is_same else new, script)
    if not is_rulebook:
        _refuse_damage(record, misfit)
    misfit, shift, whole = _decide(script, misfit, record.chart.game)
    cause = cause_of(record, chart, run.events, at, now)
    kind: Kind = "same_result"
    seq, message, clauses = cause.seq, cause.message, cause.clauses
    if misfit is not None:
        kind, seq = "needs_input" if misfit.kind == "unlogged" else "illegal", misfit.seq
        words, own = _explain(misfit, script)
        message, clauses = in_turn(misfit.turn, words), tuple(dict.fromkeys([*own, *clauses]))
    elif shift is not None:
        message = shift.message
        if shift.other_winner:
            kind, seq = "result_changed", shift.event.seq if shift.event else seq
    seq = min(seq, len(log.events))
    found = Verdict(log.file, plain.game, kind, seq, message, clauses, cause, plain.events, whole)
    return Trial(found, record, new, script, misfit)


def _decide(
    script: Script, stop: Misfit | None, game: Game
) -> tuple[Misfit | None, Shift | None, bool]:
    """The misfit or the shift that gives the verdict, and whether the whole log was used.

    A cause comes before its symptoms: a battle with another winner before whatever then fails
    to fit, and a seat's extra or missing draw before the move that it spoils.
    """
    old, new, first = script.events, script.run.events, script.first_turn
    unasked, slips = script.settle(stop), script.draws.slips
    moves = (event for event in unasked if isinstance(event, Decision))
    lost = next((move for move in moves if not _still_happens(move, script, game)), None)
    misfits = list(slips.values())
    if lost is not None:
        misfits.append(Misfit("unasked", lost.seq, script.turn_of(lost), lost))
    elif stop is not None:
        misfits = [slips.get(stop.seat, stop)]
    misfit = min(misfits, key=lambda each: each.seq, default=None)
    shifts = list(battle_shifts(old, new, first))
    for shift in shifts:
        if shift.other_winner and (lost is None or _came_first(shift, lost, unasked, script)):
            return None, shift, misfit is None
    if misfit is not None:
        return misfit, None, False
    return None, end_shift(old, new, first) or next(iter(shifts), None), True


def _came_first(shift: Shift, lost: Event, unasked: Sequence[Event], script: Script) -> bool:
    """Whether a battle changed before a move was lost.

    The log may have fought on where the battle is now over. A roll left unused shows that.
    """
    turn = script.turn_of(lost)
    if shift.turn != turn or shift.event is None:
        return shift.turn < turn
    rolls = (each for each in unasked if isinstance(each, Outcome) and each.seq < lost.seq)
    return shift.event.seq < lost.seq or any(script.turn_of(roll) == turn for roll in rolls)


def _still_happens(move: Event, script: Script, logged: Game) -> bool:
    """Whether the rules now do, unasked, just what a logged move did."""

    def bare(game: Game, events: Sequence[Event]) -> list[object]:
        return [*gists(game, [replace(e, seq=0, transition="") for e in events]).values()]

    turn = by_turn(script.run.events, script.first_turn).get(script.turn_of(move), ())
    made = bare(script.run.chart.game, turn)
    effects = bare(logged, effects_of(move, script.events))
    return bool(effects) and all(effect in made for effect in effects)


def _explain(misfit: Misfit, script: Script) -> tuple[str, list[str]]:
    run, event = script.run, misfit.event
    if event is None:
        if misfit.seat:
            return f"the rules ask for a draw by {titled(misfit.seat)} that the log never made", []
        cited = [clause.id for edge in run.chart.nodes[run.state].edges for clause in edge.cites]
        return f"the rules ask {_question(run)}, which the log never made", cited[:1]
    if misfit.kind == "refused" and (answer := answer_in(event)) is not None:
        refusal = run.refusal(answer[1])
        clauses = [refusal.clause] if refusal.clause else []
        return f"{shown(event)} no longer fits: {refusal}", clauses
    edges = outline_of(run.chart.game.chart).edges
    cited = [clause.id for edge in edges if edge.id == event.transition for clause in edge.cites]
    what = "that move" if isinstance(event, Decision) else "so many cards"
    return f"{shown(event)} no longer fits: the rules do not ask for {what}", cited[:1]


def _question(run: Run) -> str:
    prompt = run.prompt
    if prompt is None or prompt.kind == "ruling":
        return f"the referee for a pick on {prompt.ruling if prompt else 'a ruling'}"
    step = f'at the step "{run.chart.nodes[run.state].state.says}"'
    whose = f" by {titled(prompt.seat)}" if prompt.seat else ""
    return f"for a {'roll' if prompt.kind == 'chance' else 'choice'}{whose} {step}"


def _mark_inferred(old: Sequence[Event], new: Sequence[Event]) -> None:
    if has_inferred(old):
        for kind in (Outcome, Decision):
            logged, made = ([e for e in events if isinstance(e, kind)] for events in (old, new))
            for before, after in zip(logged, made, strict=False):
                if before.inferred and answer_in(before) == answer_in(after):
                    after.inferred = True


def has_inferred(events: Sequence[Event]) -> bool:
    return any(answer.inferred for answer in answers_in(events))


def _only_cut_short(record: Record, run: Run, agreed: int) -> bool:
    """Whether the log's own rules, too, go on from its last line as this run did."""
    log = record.log
    if len(run.events) == agreed:
        return True
    if not log.warnings and chart_changed(record):
        return False
    own = record.start()
    follow(own, log.events)
    ends = parting(own.chart.game, own.events, run.chart.game, run.events)
    return ends == (len(own.events), len(run.events))


def _refuse_damage(record: Record, stop: Misfit | None) -> None:
    """Lines that are missing or out of order are no fault of an edit."""
    log = record.log
    for at, event in enumerate(log.events):
        if event.seq != at + 1:
            found = replay_record(record).disagreement
            known = found is not None and found.cause == "out_of_order"
            words = found.message if found and known else f"event {at + 1} is missing here"
            raise InputError(words, log.file, log.line_of(at))
    # A move that is refused gets its verdict, though its line has the id of another.
    refuse_misfits(log, log.own_seq(stop.seq) if stop and stop.kind == "refused" else 0)
