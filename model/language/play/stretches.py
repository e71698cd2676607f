"""Holding all that comes of one answer to a claim."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any

from rulechart.events import limits
from rulechart.events.event import Decision, Ended, Event
from rulechart.model.language import plan
from rulechart.model.language.play.events import MomentReached
from rulechart.model.language.play.kit import Artifact
from rulechart.model.language.play.table import Tabletop


class Stretches:
    def __init__(self, compiled: Artifact, claim: plan.Claim) -> None:
        self.claim, moves = claim, compiled.plan.moves
        own: dict[type, str] = {kind: name for name, kind in compiled.events.items()}
        own[Ended] = plan.GAME_ENDS
        self._named = {kind: name for kind, name in own.items() if name in claim.moments}
        self._moves = {name: _regex(moves[name]) for name in claim.moments if name in moves}
        self._move = lru_cache(maxsize=4096)(self._move_worded)
        self._kinds = {*self._named, *[Decision] * bool(self._moves)}
        if {*claim.moments} - {*own.values(), *moves}:
            self._kinds.add(MomentReached)

    def holds(self, before: Tabletop, events: Sequence[Event], after: Tabletop) -> bool:
        """A claim that cannot be worked out does not hold."""
        claim = self.claim
        if not claim.is_always and self._kinds.isdisjoint(map(type, events)):
            return True
        rows: dict[str, list[Any]] = {}
        for at, event in enumerate(events):
            if type(event) in self._kinds and (moment := self._moment(event)) in claim.moments:
                is_move = type(event) is Decision and not at
                then = partial(_ready, before) if is_move else _folding(before, events[: at + 1])
                rows.setdefault(moment, []).append((then, *_fields(event)))
        if not (rows or claim.is_always):
            return True
        tables = partial(_ready, before), lambda: after
        given = (*tables, *[rows.get(moment, ()) for moment in claim.moments])
        return any(after.kit.evaluate(after, claim.holds, given))

    def _moment(self, event: Event) -> str:
        if isinstance(event, Decision):
            return self._move(event.move)
        return event.moment if isinstance(event, MomentReached) else self._named[type(event)]

    def _move_worded(self, text: str) -> str:
        return next((name for name, regex in self._moves.items() if re.fullmatch(regex, text)), "")


def _regex(move: plan.Move) -> str:
    return "".join(re.escape(each) if isinstance(each, str) else ".+" for each in move.pattern)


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
