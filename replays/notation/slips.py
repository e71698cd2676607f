"""Carrying on past an illegal line, with the least repair."""

from msgspec.structs import replace

from rulechart.events.event import UNKNOWN, titled
from rulechart.model.dialect.dialect import Step
from rulechart.replays.notation.notes import Notes
from rulechart.replays.notation.referee import Referee
from rulechart.replays.notation.refusing import Refused

MOST = 50
"""How many slips are mended in one game."""


def mended(notes: Notes, refused: Refused, reader: Referee) -> tuple[Notes, str] | None:
    """The notes with one repair, and what it was. None if play cannot go on."""
    step, prompt = refused.step, reader.run.prompt
    if step is None:
        return replace(notes, closing=None), "the line is left out"
    at = next((at for at, each in enumerate(notes.steps) if each is step), None)
    at = next(a for a, s in enumerate(notes.steps) if s.line == step.line) if at is None else at
    before, step, after = notes.steps[:at], notes.steps[at], notes.steps[at + 1 :]
    if prompt is None:
        return None
    blank = Step("move", prompt.seat, UNKNOWN, UNKNOWN, line=step.line, turn=step.turn)
    if prompt.kind == "chance":
        blank = replace(blank, kind="draw" if step.kind == "draw" else "roll", card="")
        blank = replace(blank, seat=step.seat, zone=step.zone)
    what = f"a legal move of {titled(prompt.seat)}'s" if blank.card else f"a {blank.kind}"
    if refused.lacks == "note" and _is_missing(step, after, reader):
        return replace(notes, steps=[*before, blank, step, *after]), f"{what} is assumed"
    if refused.was_asked and not reader.dialect.can_do_without(step, prompt.options):
        return replace(notes, steps=[*before, blank, *after]), f"{what} is assumed instead"
    riders = 0
    while step.joint == "first" and after[riders:] and after[riders].joint in ("+", "and"):
        riders += 1
    gone = step.card if step.card not in ("", UNKNOWN) else "it"
    said = f"{gone} is left out{', with what it carries' * bool(riders)}"
    return replace(notes, steps=[*before, *after[riders:]]), said


def _is_missing(step: Step, after: list[Step], reader: Referee) -> bool:
    """Not so if the seat that is due speaks next, and this seat's line is one too many."""
    prompt, given = reader.run.prompt, [each for each, _ in reader.given]
    is_repeat = given and given[-1].seat == step.seat and given[-1].kind == step.kind
    return not (prompt and is_repeat and after and after[0].seat == prompt.seat)
