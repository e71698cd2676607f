"""Holding all that comes of one answer to a claim."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any

from rulechart.events import limits
from rulechart.events.event import Decision, Ended, Event
from rulechart.model.language import plan
from rulechart.model.language.play.events import MomentReached
from rulechart.model.language.play.kit import Artifact, Kit
from rulechart.model.language.play.table import Tabletop


class Stretches:
    def __init__(self, compiled: Artifact, claim: plan.Claim) -> None:
        self.claim, moves = claim, compiled.plan.moves
        own: dict[type, str] = {kind: name for name, kind in compiled.events.items()}
        own[Ended] = plan.GAME_ENDS
        self._named = {kind: name for kind, name in own.items() if name in claim.moments}
        self._kinds = {*self._named, *[Decision] * any(name in moves for name in claim.moments)}
        if {*claim.moments} - {*own.values(), *moves}:
            self._kinds.add(MomentReached)

    def holds(self, before: Tabletop, events: Sequence[Event], after: Tabletop) -> bool:
        """A claim that cannot be worked out does not hold."""
        claim = self.claim
        if not claim.is_always and self._kinds.isdisjoint(map(type, events)):
            return True
        rows: dict[str, list[Any]] = {}
        for at, event in enumerate(events):
            if (
                type(event) in self._kinds
                and (moment := self._moment(after.kit, event)) in claim.moments
            ):
                is_move = type(event) is Decision and not at
                then = partial(_ready, before) if is_move else _folding(before, events[: at + 1])
                rows.setdefault(moment, []).append((then, *_fields(event)))
        if not (rows or claim.is_always):
            return True
        tables = partial(_ready, before), lambda: after
        given = (*tables, *[rows.get(moment, ()) for moment in claim.moments])
        return any(after.kit.evaluate(after, claim.holds, given))

    def _moment(self, kit: Kit, event: Event) -> str:
        if isinstance(event, Decision):
            return _move_made(kit, event.transition, event.move)
        return event.moment if isinstance(event, MomentReached) else self._named[type(event)]


@lru_cache(maxsize=4096)
def _move_made(kit: Kit, transition: str, text: str) -> str:
    """Of the moves that a transition takes, the one whose own words spell most of the text."""
    made, cards = kit.plan, "|".join(map(re.escape, kit.named))
    forms = {"card": rf"(?:{cards}|none)(?: \(\d+\))?", "number": r"-?\d+"}

    def fit(name: str) -> int:
        move = made.moves[name]
        pieces = (
            re.escape(each) if isinstance(each, str) else forms.get(move.slots[each].type, ".+")
            for each in move.pattern
        )
        own = sum(len(each) for each in move.pattern if isinstance(each, str))
        return own if re.fullmatch("".join(pieces), text) else 0

    asking = (state for state in made.states if transition in (go.id for go in state.transitions))
    menus = (made.menus[state.menu] for state in asking if state.kind == "choice")
    return max((name for menu in menus for name in menu.moves), key=fit, default="")


def _fields(event: Any) -> tuple[Any, ...]:
    if isinstance(event, Decision):
        return (event.seat,)
    return () if isinstance(event, Ended | MomentReached) else event.given(by_id=True)


def _folding(before: Tabletop, events: Sequence[Event]) -> Callable[[], Tabletop]:
    made: list[Tabletop] = []

    def then() -> Tabletop:
        if not made:
            made.append(before.copy())
            for event in events:
                event.apply(made[0])
        return _ready(made[0])

    return then


def _ready(table: Tabletop) -> Tabletop:
    """As `Kit.evaluate` would have it. Such a table is only ever the claims' own copy."""
    table.work = limits.WORK
    if table.kit.guesses:
        table.picks = table.kit.guesses | table.picks
    return table
