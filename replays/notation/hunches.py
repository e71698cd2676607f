"""One reading of the notes of a rulebook's game, with a hunch for whatever nobody noted."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import dropwhile, islice, takewhile
from typing import Any

from msgspec.structs import replace

from rulechart.events.errors import quoted
from rulechart.events.event import UNKNOWN, titled
from rulechart.model.chart.prompt import CHANCE, Prompt
from rulechart.model.dialect.dialect import Step
from rulechart.model.dialect.spelling import either
from rulechart.model.language.notation.dialect import RulebookDialect
from rulechart.model.language.notation.wordings import Said
from rulechart.model.language.play import events as kinds
from rulechart.model.language.play.copies import name_of
from rulechart.model.runners.run import Run
from rulechart.replays.notation.groundwork import Extras, Groundwork, Hunch, Spot
from rulechart.replays.notation.guessing import LOOKAHEAD
from rulechart.replays.notation.meaning import move_refused, moves_if_held, moves_meant
from rulechart.replays.notation.referee import Referee
from rulechart.replays.notation.refusing import Refused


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
        self.extras: Extras = {}
        """Each chance that a seat had of unwritten moves, and how many it made."""
        self.accounted: set[tuple[str, int]] = set()
        """Those chances for which the seat's draws are noted."""
        self._last_extra: dict[str, tuple[str, int]] = {}
        self._noted_extras: set[tuple[str, int]] = set()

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
        if isinstance(made, kinds.CardDrawn):
            return self._deal(prompt, made)
        return self._throw(prompt, made.card if isinstance(made, kinds.DieRolled) else "")

    # Chance

    def _deal(self, prompt: Prompt, draw: kinds.CardDrawn) -> bool | Refused:
        goal = self.table.kit.zones[draw.to]
        seats = (draw.seat, CHANCE) if not goal.seat else (draw.seat,)
        steps = self._next_for(draw.seat if self.dialect.mixed else None, "draw")
        step = next((s for s in steps if (s.zone == draw.to if s.zone else s.seat in seats)), None)
        last = self._last_extra.pop(draw.seat, None)
        self.accounted.update([last] if last and step else [])
        if step is not None and self.dialect.mixed:
            self.accounted.add((draw.seat, self.table.turn))
        if step is not None and step.text != UNKNOWN:
            return self._fetch(step.text, draw.source) or self._as_noted(prompt, step)
        if step is None and not self._may_guess():
            return False
        spot = self._spot(draw.to)
        card = self.earlier[spot].answer if spot in self.earlier else ""
        card = card if card in prompt.options else self._likeliest(prompt.options, draw.to)
        return self._guess(spot, Hunch(card, (card,), prompt.options, True, goal.is_open), step)

    def _fetch(self, card: str, zone: str) -> bool:
        """Whether the card was brought to where a line needs it, which is cheating."""
        return False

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

    def _throw(self, prompt: Prompt, card: str) -> bool | Refused:
        """A player's own roll is never made up, unless it is for a card that may be a guess."""
        is_shared = prompt.seat in ("", CHANCE)
        rolls = self._next_for(
            prompt.seat if self.dialect.mixed and not is_shared else None, "roll"
        )
        step = next((each for each in rolls if each.card in ("", card)), None)
        if step is not None and step.text != UNKNOWN:
            return self._as_noted(prompt, step)
        if step is None and not (self._may_guess() and (is_shared or card)):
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
        if step is not None and step.doubt and (settled := self._settled(step)):
            return settled
        for each in self._candidates_for(step):
            if moves := moves_meant(each, self.run, self.dialect):
                return self._make(prompt, moves, each)
        if step is not None and step.kind == "move":
            if refused := self._barred(step):
                return refused
        elif step is not None and step.kind in ("draw", "roll"):
            if step.kind in prompt.options:
                self._give(step.kind)
                return True
            is_move = self._asks_for(step.kind) and step.kind not in self.dialect.waits
            if is_move and len(prompt.options) > 1:
                return self._refuse(replace(step, kind="move", text=step.kind), now=True)
        return self._unnoted(prompt, step)

    def _candidates_for(self, step: Step | None) -> Iterator[Step]:
        """The cards of a whole play may be laid in any order.

        Where the seats' lines mix, a choice about something that the rules point to may be
        written under any seat, since rulings can differ on whose it is.
        """
        heads = map(self._head, self.run.seats if self.dialect.mixed else ())
        pointed = [head for head in heads if head is not None and self._is_pointed(head)]
        yield from sorted(pointed, key=lambda head: head.line)
        if step is not None and step.kind == "move":
            yield step
            if step.card and self.dialect.customs.wholes:
                yield from (each for each in self._on_line(step.line) if self._is_laid(each))

    def _is_pointed(self, step: Step) -> bool:
        said = self._said(step.text) if step.kind == "move" else None
        return said is not None and len(said.labels) < len(said.move.slots)

    def _is_laid(self, step: Step) -> bool:
        said = self.dialect.wordings.named(step.text)
        return bool(step.card and said and self.dialect.customs.whole_of(said.move))

    def _make(self, prompt: Prompt, moves: Sequence[str], step: Step) -> bool | Refused:
        if step.verb in self.dialect.customs.extras:
            self._noted_extras.add((step.seat, self.table.turn))
        if step.card == UNKNOWN:
            return self._choose(prompt, moves, step)
        if moves[1:]:
            return self._ambiguous(step, moves)
        self._give(moves[0], step, inferred=step.guessed)
        return True

    def _settled(self, step: Step) -> bool | Refused:
        """The luck of a guessed hand must not pick among the cards that the words could name."""
        hands = {zone for _, zone in self.ground.held[id(step)]}
        is_guessed = any(spot[0] in hands for spot in self.hunches)
        if is_guessed:
            moves = moves_if_held(step, self.run, self.dialect)
        else:
            moves = moves_meant(step, self.run, self.dialect)
        if len(moves) != 1:
            return bool(moves) and self._ambiguous(step, moves)
        card = self.dialect.moves.step(step.seat, [*filter(None, map(self._said, moves))]).card
        meant = replace(step, text=moves[0], card=card, others=(), doubt="")
        self.ground.settle(step, meant)
        self.pending[:] = [meant if each is step else each for each in self.pending]
        return True

    def _said(self, move: str) -> Said | None:
        return self.dialect.wordings.named(move)

    def _ambiguous(self, step: Step, moves: Sequence[str]) -> Refused:
        reason = f"the line could mean {either(map(quoted, moves))}"
        return Refused(step.line, self.run.seq + 1, reason, step=step, is_ambiguous=True)

    def _barred(self, step: Step) -> Refused | None:
        """None if the step may yet be legal, at a later question."""
        names = [name for name in (step.text, *step.others) if name not in self.dialect.passes]
        now = [name for name in names if name.partition(" ")[0] not in self.dialect.waits]
        if not (asked := [name for name in now if self._asks_for(name.partition(" ")[0])]):
            return None
        barred = move_refused(step, self.run)
        is_held = all(card in self.lying(zone) for card, zone in self.ground.held[id(step)])
        if len(now) < len(names) and is_held and barred not in now:
            return None
        refused = self._refuse(replace(step, text=barred or asked[0]), now=True)
        return replace(refused, step=step)

    def _unnoted(self, prompt: Prompt, step: Step | None) -> bool:
        customs, key = self.dialect.customs, (prompt.seat, self.table.turn)
        if any(move in prompt.options for move in customs.passes):
            extras = [move for move in prompt.options if move.partition(" ")[0] in customs.extras]
            if extras and key not in self._noted_extras and self._may_guess():
                self._last_extra[prompt.seat] = key
                if self.extras.setdefault(key, 0) < self.ground.extras.get(key, 0):
                    self.extras[key] += 1
                    return self._choose(prompt, extras, None)
            return self._pass(prompt, step)
        if any(self._asks_for(customs.nothings[verb].verb) for verb in customs.wholes):
            return self._pass(prompt, step)
        is_sealed, is_hidden = self._secrecy(prompt)
        stays_sealed = len(self.table.sealed) + len(self.pending) + 1 < len(self.run.seats)
        if (is_hidden or (is_sealed and stays_sealed)) and self._may_guess():
            return self._choose(prompt, prompt.options, None)
        # Guessed cards can force any move, so one goes unnoted only beside its seat's own lines,
        # or if it is about cards that all can see.
        is_beside = step is not None or (self.given and self.given[-1][0].seat == prompt.seat)
        cards = self.dialect.cards_in(prompt.seat, prompt.options[0])
        if self.hunches and (any(zone for _, zone in cards) or not (is_beside or cards)):
            is_rest = not self.pending and len(prompt.options) == 1 and self._may_guess()
            return is_rest and self._choose(prompt, prompt.options, None)
        return self._pass(prompt, step)

    def _own_move(self, prompt: Prompt) -> Step | None:
        """The seat's next step. Choices that are made at once may be noted in any order."""
        if (step := self._head(prompt.seat)) is not None or not self._is_at_once(prompt):
            return step
        moves = takewhile(lambda step: step.kind == "move", self._available())
        together = islice(moves, len(self.run.seats) - len(self.table.sealed))
        return next((step for step in together if step.seat == prompt.seat), None)

    def _is_at_once(self, prompt: Prompt) -> bool:
        return not self.dialect.mixed and self._secrecy(prompt)[0]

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
        if step.kind == "show":
            return step.text in (UNKNOWN, *self.shown(step.seat))
        return super()._is_unasked(step, prompt)

    def _refuse(self, step: Step, *, now: bool = False) -> Refused:
        if step.kind != "show":
            return super()._refuse(step, now=now)
        whose = "" if step.seat == CHANCE else f" of {titled(step.seat)}'s"
        reason = f"{step.text} is not among the cards{whose} that are shown here"
        return Refused(step.line, self.run.seq + 1, reason, step=step)
