"""Why the rules refuse a noted step."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from rulechart.events.errors import quoted
from rulechart.events.event import Draw, Roll, titled
from rulechart.model.chart.vocabulary import Choice
from rulechart.model.dialect.dialect import Step
from rulechart.model.dialect.spelling import either
from rulechart.model.runners.run import Run
from rulechart.replays.disagreement import Lack
from rulechart.replays.notation.meaning import move_refused


class Refused(Struct, frozen=True):
    """`legal` is what could have been noted instead. `step` is None for a closing line.

    `was_asked` says that play had come to the step, and that it was not among the options.
    """

    line: int
    seq: int
    reason: str
    clause: str = ""
    legal: tuple[str, ...] = ()
    step: Step | None = None
    was_asked: bool = False
    in_inferred_hand: bool = False
    lacks: Lack = ""
    is_ambiguous: bool = False

    def __str__(self) -> str:
        clause = f" (clause {self.clause})" if self.clause else ""
        where = "with the hand that was inferred" if self.in_inferred_hand else "here"
        legal = f"; legal {where}: {either(self.legal, 12)}" if self.legal else ""
        return f"illegal: {self.reason}{clause}{legal}"


def refused(step: Step, run: Run) -> Refused:
    """The rules ask for just such a step, and this one is not among the options."""
    error = run.refusal(step.text)
    reason, legal = error.reason, error.legal
    if step.kind == "draw":
        reason, legal = f"{step.text} cannot be drawn: {_whereabouts(run, step)}", ()
    elif step.kind == "roll":
        reason = f"the die has no face {quoted(step.text)}"
    return Refused(step.line, run.seq + 1, reason, error.clause, legal, step, was_asked=True)


def unreached(step: Step, run: Run, passed: Sequence[Run]) -> Refused:
    """Play has not come to this step. `passed` are the questions that its seat was passed at."""
    for earlier in passed:
        asks = earlier.chart.nodes[earlier.state].state.asks
        name = (move_refused(step, earlier) if step.others else "") or step.text
        if isinstance(asks, Choice) and asks.refuse and asks.refuse(earlier.table, name):
            return replace(refused(replace(step, text=name), earlier), step=step)
    prompt, seq = run.prompt, run.seq + 1
    if run.halted is not None and run.halted.reason == "turn_limit":
        reason = f"play stops before this line, at the turn_limit of {run.chart.turn_limit}"
        return Refused(step.line, seq, reason, step=step)
    is_late = step.turn is not None and step.turn < run.table.turn
    if step.kind == "draw" and (prompt is not None or is_late):
        reason = f"{titled(step.seat)} has drawn all that is due, and cannot draw {step.text}"
        return Refused(step.line, seq, reason, _clause_of_last(run, Draw), (), step)
    if step.kind == "roll" and (is_late or (prompt and prompt.kind == "choice")):
        reason = f"no roll is due{f' for {step.card}' if step.card else ''} here"
        return Refused(step.line, seq, reason, _clause_of_last(run, Roll), (), step)
    if prompt is None:
        reason = f"the game is over before this line, in turn {run.table.turn}"
        return Refused(step.line, seq, reason, _clause_of_last(run, object), (), step)
    if is_late or (step.turn is None and passed):
        reason = f"{titled(step.seat)} gets no chance to {step.text} here"
        edges = (edge for edge in run.chart.edges.values() if edge.on == step.verb)
        clause = next((clause.id for edge in edges for clause in edge.cites), "")
        legal = passed[-1].refusal(step.text).legal if passed else ()
        return Refused(step.line, seq, reason, clause, legal, step)
    error, where = run.refusal(step.text), quoted(run.chart.nodes[run.state].state.says)
    what = "a roll" if prompt.kind == "chance" else f"{titled(prompt.seat)}'s move"
    reason = f"{what} at the step {where} comes first, and is not noted"
    return Refused(step.line, seq, reason, error.clause, error.legal, step, lacks="note")


def _clause_of_last(run: Run, kind: type) -> str:
    made = (run.chart.edges.get(e.transition) for e in reversed(run.events) if isinstance(e, kind))
    return next((edge.cites[0].id for edge in made if edge and edge.cites), "")


def _whereabouts(run: Run, step: Step) -> str:
    places: dict[str, int] = {}
    for zone in run.table.zones():
        owned = zip(zone.cards, zone.owners(), strict=True)
        is_shared = step.seat not in run.chart.rules.decks
        count = sum(
            card == step.text and (is_shared or owner == step.seat) for card, owner in owned
        )
        if count:
            place = f"{titled(zone.seat)}'s {zone.name}" if zone.seat else zone.name
            places[place] = places.get(place, 0) + count
    copies = sum(places.values())
    if copies == 1:
        return f"its only copy is in {next(iter(places))}"
    lying = " and ".join(f"{count} in {place}" for place, count in places.items())
    return f"there are {copies} copies, with {lying}" if copies else "the deck has none"
