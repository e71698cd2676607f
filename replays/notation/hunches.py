"""One reading of the notes of a rulebook's game, with a hunch for whatever nobody noted."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import dropwhile, islice, takewhile
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from rulechart.events.errors import quoted
from rulechart.events.event import UNKNOWN, titled
from rulechart.model.chart.prompt import CHANCE, Prompt
from rulechart.model.chart.table import Random
from rulechart.model.dialect.dialect import Step
from rulechart.model.dialect.spelling import either
from rulechart.model.language.notation.dialect import RulebookDialect
from rulechart.model.language.play import events as kinds
from rulechart.model.language.play.copies import name_of
from rulechart.model.runners.run import Run
from rulechart.replays.notation.guessing import LOOKAHEAD
from rulechart.replays.notation.notes import Notes
from rulechart.replays.notation.referee import Referee
from rulechart.replays.notation.refusing import Refused

Spot = tuple[str, int, int]
"""Where a hunch belongs: the zone drawn to or who is asked, the turn, and how many came before."""


class Hunch(Struct, frozen=True):
    """`cards` are those that the answer names. It `is_open` if all would have seen it."""

    answer: str
    cards: tuple[str, ...]
    options: Sequence[str]
    is_draw: bool = False
    is_open: bool = False


class Groundwork:
    """What holds for every reading of one set of notes.

    `needs` has each card that a step names, and its zone: none for one that is yet to be drawn.
    """

    def __init__(self, notes: Notes, dialect: RulebookDialect, luck: Random) -> None:
        self.notes, self.dialect, self.luck = notes, dialect, luck
        self.needs = {id(step): [*self._needs(step)] for step in notes.steps}
        self.secrecy: dict[tuple[str, ...], tuple[bool, bool]] = {}

    def _needs(self, step: Step) -> Iterator[tuple[str, str]]:
        if step.kind == "move":
            yield from ((c, z) for c, z in self.dialect.cards_in(step.seat, step.text) if z)
        elif step.kind in ("draw", "show") and step.text != UNKNOWN:
            yield step.text, "" if step.kind == "draw" else f"{step.seat}."

    def any(self, among: Sequence[Any]) -> Any:
        return among[int(self.luck() * len(among))]


class Reading(Referee):
    """It keeps to the `earlier` hunches where it can. `hunches` are those that it played."""

    dialect: RulebookDialect

    def __init__(self, run: Run, ground: Groundwork, earlier: Mapping[Spot, Hunch]) -> None:
        super().__init__(run, ground.notes, ground.dialect, None)
        self.ground, self.earlier = ground, earlier
        self.table: Any = run.table
        self.hunches: dict[Spot, Hunch] = {}
        self._counts: Counter[tuple[str, int]] = Counter()
        self._last_move = 0

    def wanted(self) -> Iterator[tuple[str, str]]:
        """The cards that the coming lines name, with their zones."""
        for step in self.pending[: -LOOKAHEAD - 1 : -1]:
            yield from self.ground.needs[id(step)]

    def lying(self, zone: str) -> list[str]:
        """The cards in a zone, or in any seat's if it is open. `north.` is all that north hides."""
        table, spots = self.table, self.table.kit.zones
        if zone in spots:
            name = spots[zone].is_open and spots[zone].name
            keys = [key for key in table.piles if key == zone or spots[key].name == name]
        else:
            keys = [
                k for k in table.piles if k.startswith(zone) and not (zone and spots[k].is_open)
            ]
        return [name_of(card) for key in keys for card in table.with_loads(table.piles[key])]

    def shown(self, seat: str) -> list[str]:
        """A seat's cards that were shown or moved since the last noted move, and are not noted."""
        cards: Counter[str] = Counter()
        for event in self.run.events[self._last_move :]:
            if isinstance(event, kinds.CardsShown | kinds.CardsMoved):
                is_own = seat in (CHANCE, self.table.kit.zones[event.source].seat)
                cards.update(event.cards * is_own)
        since = takewhile(lambda step: step.kind != "move", (s for s, _ in reversed(self.given)))
        noted = Counter(step.text for step in since if (step.kind, step.seat) == ("show", seat))
        return [*(cards - noted).elements()]

    def _answer(self, prompt: Prompt) -> bool | Refused:
        if prompt.kind != "chance":
            return super()._answer(prompt)
        edge = self.run.chart.nodes[self.run.state].edges[0]
        made = next(iter(self.run.preview(edge, prompt.options[0])), None)
        return self._deal(prompt, made) if isinstance(made, kinds.CardDrawn) else self._roll(prompt)

    # Chance

    def _deal(self, prompt: Prompt, draw: kinds.CardDrawn) -> bool | Refused:
        goal = self.table.kit.zones[draw.to]
        seats = (draw.seat, CHANCE) if not goal.seat else (draw.seat,)
        steps = takewhile(lambda step: step.kind == "draw", self._available())
        fits = (s for s in steps if (s.zone == draw.to if s.zone else s.seat in seats))
        step = next(fits, None)
        if step is not None and step.text != UNKNOWN:
            return self._as_noted(prompt, step)
        if step is None and not self._may_guess():
            return False
        spot = self._spot(draw.to)
        card = self.earlier[spot].answer if spot in self.earlier else ""
        card = card if card in prompt.options else self._likeliest(prompt.options, draw.to)
        return self._guess(spot, Hunch(card, (card,), prompt.options, True, goal.is_open), step)

    def _likeliest(self, deck: Sequence[str], to: str) -> str:
        """The card that is needed there soonest; or else one that is needed nowhere, or last."""
        free, held, spoken_for = Counter(deck), dict[str, list[str]](), []
        for card, zone in self.wanted():
            if not free[card]:
                continue
            if zone not in held:
                held[zone] = self.lying(zone) if zone else []
            if card in held[zone]:
                if not zone.endswith("."):
                    held[zone].remove(card)
            elif zone == to or (zone.endswith(".") and to.startswith(zone)):
                return card
            else:
                free[card] -= 1
                spoken_for.append(card)
        return str(self.ground.any([*free.elements()] or spoken_for[-1:]))

    def _roll(self, prompt: Prompt) -> bool | Refused:
        step = next(self._available(), None)
        is_own = step and (step.seat in (CHANCE, prompt.seat) or prompt.seat in ("", CHANCE))
        step = step if step is not None and step.kind == "roll" and is_own else None
        if step is not None and step.text != UNKNOWN:
            return self._as_noted(prompt, step)
        if step is None and not self._may_guess():
            return False
        spot = self._spot(CHANCE)
        face = self.earlier[spot].answer if spot in self.earlier else ""
        face = face if face in prompt.options else prompt.options[0]
        return self._guess(spot, Hunch(face, (), prompt.options, is_open=True), step)

    def _as_noted(self, prompt: Prompt, step: Step) -> bool | Refused:
        if (outcome := self.dialect.option_meant(step, prompt.options)) is None:
            return self._refuse(step, now=True)
        self._give(outcome, step, inferred=step.guessed)
        return True

    # Moves

    def _move(self, prompt: Prompt) -> bool | Refused:
        step = self._own_move(prompt)
        if step is not None and step.kind == "move":
            moves = self.dialect.options_meant(step, prompt.options)
            if moves and step.card == UNKNOWN:
                return self._choose(prompt, moves, step)
            if len(moves) == 1:
                self._give(moves[0], step, inferred=step.guessed)
                return True
            if moves:
                reason = f"the line could mean {either(map(quoted, moves))}"
                return Refused(step.line, self.run.seq + 1, reason, step=step)
            if self._asks_for(step.verb):
                return self._refuse(step, now=True)
        elif step is not None and step.kind in ("draw", "roll"):
            if step.kind in prompt.options:
                self._give(step.kind)
                return True
            if self._asks_for(step.kind) and len(prompt.options) > 1:
                return self._refuse(replace(step, kind="move", text=step.kind), now=True)
        is_sealed, is_hidden = self._secrecy(prompt)
        stays_sealed = len(self.table.sealed) + len(self.pending) + 1 < len(self.run.seats)
        if (is_hidden or (is_sealed and stays_sealed)) and self._may_guess():
            return self._choose(prompt, prompt.options, None)
        # Guessed cards can force any move, so one goes unnoted only beside its seat's own lines.
        is_beside = step is not None or (self.given and self.given[-1][0].seat == prompt.seat)
        has_card = self.dialect.cards_in(prompt.seat, prompt.options[0])
        if self.hunches and (has_card or not is_beside):
            is_rest = not self.pending and len(prompt.options) == 1 and self._may_guess()
            return is_rest and self._choose(prompt, prompt.options, None)
        return self._pass(prompt, step)

    def _own_move(self, prompt: Prompt) -> Step | None:
        """The seat's next step. Choices that are made at once may be noted in any order."""
        if (step := self._head(prompt.seat)) is not None or not self._secrecy(prompt)[0]:
            return step
        moves = takewhile(lambda step: step.kind == "move", self._available())
        together = islice(moves, len(self.run.seats) - len(self.table.sealed))
        return next((step for step in together if step.seat == prompt.seat), None)

    def _secrecy(self, prompt: Prompt) -> tuple[bool, bool]:
        """Whether the choice is one of several at once, and whether its cards stay hidden."""
        by_verb = {move.partition(" ")[0]: move for move in prompt.options}
        known, key = self.ground.secrecy, (self.run.state, *by_verb)
        if key not in known:
            sealed, hidden = zip(*(self._tried(prompt, m) for m in by_verb.values()), strict=True)
            known[key] = any(sealed), all(hidden)
        return known[key]

    def _tried(self, prompt: Prompt, move: str) -> tuple[bool, bool]:
        trial = self.run.copy()
        trial.answer(move)
        table: Any = trial.table
        is_sealed = bool(table.sealed or self.table.sealed)
        for _ in trial.seats:
            if table.sealed and trial.prompt is not None:
                trial.answer(trial.prompt.options[0])
        made = (e for e in trial.events if isinstance(e, kinds.MoveMade | kinds.CardPlayed))
        is_hidden = any(event.hidden for event in made if event.seat == prompt.seat)
        named = {card for card, _ in self.dialect.cards_in(prompt.seat, move)}
        moved = (e for e in trial.events if isinstance(e, kinds.CardsMoved) and not e.hidden)
        return is_sealed, is_hidden and not named <= {card for e in moved for card in e.cards}

    def _choose(self, prompt: Prompt, moves: Sequence[str], step: Step | None) -> bool:
        spot = self._spot(prompt.seat)
        noted = self.dialect.cards_in(step.seat, step.text) if step else []
        named = {
            move: tuple(c[0] for c in self.dialect.cards_in(prompt.seat, move) if c not in noted)
            for move in moves
        }
        old = self.earlier.get(spot)
        fits = [m for m in moves if old and m == old.answer]
        fits = fits or [m for m in moves if old and old.cards and named[m] == old.cards]
        move = fits[0] if fits else self._least_missed(prompt.seat, named)
        return self._guess(spot, Hunch(move, named[move], moves, is_open=not named[move]), step)

    def _least_missed(self, seat: str, named: Mapping[str, tuple[str, ...]]) -> str:
        """A move with cards that are about to be shown, or needed elsewhere, or not needed."""
        zones = dict(reversed([*self.wanted()]))
        coming = dropwhile(lambda step: step.card == UNKNOWN, self._available())
        shown = {step.text for step in takewhile(lambda step: step.kind == "show", coming)}

        def loss(move: str) -> float:
            homes = [zones[card] for card in named[move] if card in zones]
            kept = sum(home.startswith(f"{seat}.") and not home.endswith(".") for home in homes)
            return 2 * kept - len(homes) - 3 * len(shown & {*named[move]}) + self.ground.luck() / 2

        return min(named, key=loss)

    # Bookkeeping

    def _may_guess(self) -> bool:
        return self._goes_on() and bool(self.pending or self.notes.ended)

    def _spot(self, what: str) -> Spot:
        self._counts[what, self.table.turn] += 1
        return what, self.table.turn, self._counts[what, self.table.turn]

    def _guess(self, spot: Spot, hunch: Hunch, step: Step | None) -> bool:
        self.hunches[spot] = hunch
        self._give(hunch.answer, step, inferred=True, keep=True)
        return True

    def _take(self, step: Step) -> None:
        if step.kind == "move":
            self._last_move = len(self.run.events)
        super()._take(step)

    def _is_unasked(self, step: Step, prompt: Prompt | None) -> bool:
        return step.kind == "show" and step.text in (UNKNOWN, *self.shown(step.seat))

    def _refuse(self, step: Step, *, now: bool = False) -> Refused:
        if step.kind != "show":
            return super()._refuse(step, now=now)
        whose = "" if step.seat == CHANCE else f" of {titled(step.seat)}'s"
        reason = f"{step.text} is not among the cards{whose} that are shown here"
        return Refused(step.line, self.run.seq + 1, reason, step=step)
