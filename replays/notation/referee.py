"""Giving a game's noted steps to its rules, and filling in what people leave out."""

from collections.abc import Iterator
from itertools import takewhile

from msgspec.structs import replace

from rulechart.events.event import UNKNOWN, Event
from rulechart.model.chart.prompt import CHANCE, Prompt
from rulechart.model.chart.table import Random
from rulechart.model.dialect.dialect import Dialect, Step
from rulechart.model.runners.run import Run
from rulechart.replays.follow import drawer
from rulechart.replays.notation.guessing import likeliest
from rulechart.replays.notation.notes import Notes
from rulechart.replays.notation.refusing import Refused, refused, unreached


class Referee:
    """One reading of the notes. After `play`, `events` are the game as far as it is noted.

    `given` pairs each step that was played with the number of events before it. `guessed` says
    that some card was inferred, and `assumed` lists the open rulings that no line picked. With
    no `luck`, it stops at a draw that is not noted.
    """

    def __init__(self, run: Run, notes: Notes, dialect: Dialect, luck: Random | None) -> None:
        self.run, self.notes, self.dialect, self.luck = run, notes, dialect, luck
        self.pending = notes.steps[::-1]
        self.given: list[tuple[Step, int]] = []
        self.guessed = self.needs_guesses = False
        self.is_lucky = False
        """Whether the game ends only by the luck of the inferred cards."""
        self.assumed: list[tuple[str, str]] = []
        self.skipped: Step | None = None
        """The first step left unplayed because another seat's move is not noted."""
        self._kept = len(run.events)
        self.last_turn = run.table.turn
        """The turn of the latest step."""
        self._passed: dict[int, list[Run]] = {}

    @property
    def events(self) -> list[Event]:
        return self.run.events[: self._kept]

    def play(self) -> Refused | None:
        """Play every step, or up to the first that the rules refuse."""
        while True:
            self._prepare()
            prompt, first = self.run.prompt, self.pending[-1] if self.pending else None
            if first is not None and self._is_unasked(first, prompt):
                self._take(first)
                continue
            if first is not None and self._is_overdue(first):
                return self._refuse(first)
            if prompt is None:
                if first is None or not self._overrule(first):
                    return self._refuse(first) if first else None
            elif isinstance(answered := self._answer(prompt), Refused):
                return answered
            elif not answered:
                return self._stuck(prompt)

    def _prepare(self) -> None:
        """A chance to act before each question."""

    def _answer(self, prompt: Prompt) -> bool | Refused:
        if prompt.kind == "choice":
            return self._move(prompt)
        if prompt.kind == "ruling":
            return self._rule(prompt)
        seat = drawer(self.run, prompt.options)
        return self._roll(prompt) if seat is None else self._draw(prompt, seat)

    def _rule(self, prompt: Prompt) -> bool:
        pick = self.notes.picks.get(prompt.ruling)
        if pick is None:
            if not self._goes_on():
                return False
            self.assumed.append((prompt.ruling, prompt.options[0]))
        self._give(pick or prompt.options[0], keep=pick is not None)
        return True

    def _draw(self, prompt: Prompt, seat: str) -> bool | Refused:
        step = next((each for each in self._next_for(seat, "draw") if each.kind == "draw"), None)
        if step is not None and step.text != UNKNOWN:
            if (card := self.dialect.option_meant(step, prompt.options)) is None:
                return self._refuse(step, now=True)
            self._give(card, step, inferred=step.guessed)
            return True
        if step is None and not (self._goes_on() and (self.pending or self.notes.ended)):
            return False
        if self.luck is None:
            self.needs_guesses = True
            return False
        card = likeliest(self.run, seat, prompt.options, self.pending, self.luck)
        self._give(card, step, inferred=True)
        return True

    def _roll(self, prompt: Prompt) -> bool | Refused:
        if (step := next(self._next_for(None, "roll"), None)) is None:
            return False
        if (face := self.dialect.option_meant(step, prompt.options)) is None:
            return self._refuse(step, now=True)
        self._give(face, step, inferred=step.guessed)
        return True

    def _move(self, prompt: Prompt) -> bool | Refused:
        step = self._head(prompt.seat)
        if step is not None and step.kind == "move":
            if (move := self.dialect.option_meant(step, prompt.options)) is not None:
                self._give(move, step, inferred=step.guessed or step.text == UNKNOWN)
                return True
            if self._asks_for(step.verb):
                return self._refuse(step, now=True)
        return self._pass(prompt, step)

    def _pass(self, prompt: Prompt, waiting: Step | None) -> bool:
        passes = [move for move in self.dialect.passes if move in prompt.options]
        if not self._goes_on() or not (passes or len(prompt.options) == 1):
            return False
        if waiting is not None and waiting.kind == "move":
            self._passed.setdefault(id(waiting), []).append(self.run.copy())
        self._give((passes or prompt.options)[0])
        return True

    def _give(
        self, option: str, step: Step | None = None, *, inferred: bool = False, keep: bool = False
    ) -> None:
        """Passes after the last step are kept only where they lead to something worth telling."""
        run, before = self.run, len(self.run.events)
        if step is not None:
            self._take(step)
        run.answer(option, inferred=inferred)
        self.guessed |= inferred
        if self.skipped is None and (
            step is not None or keep or any(event.tell() for event in run.events[before:])
        ):
            self._kept = len(run.events)

    def _take(self, step: Step) -> None:
        at = next(at for at in reversed(range(len(self.pending))) if self.pending[at] is step)
        del self.pending[at]
        self.given.append((step, len(self.run.events)))
        self.last_turn = self.run.table.turn
        self._passed.pop(id(step), None)

    def _overrule(self, step: Step) -> bool:
        halted = self.run.halted
        if step.kind != "overrule" or halted is None or step.text not in halted.competing:
            return False
        self._take(step)
        self.run.overrule(step.text)
        self._kept = len(self.run.events)
        return True

    def _available(self) -> Iterator[Step]:
        turn = self.run.table.turn
        for step in reversed(self.pending):
            if (step.turn or step.earliest) > turn:
                return
            yield step

    def _on_line(self, line: int) -> Iterator[Step]:
        steps = takewhile(lambda step: step.line <= line, self._available())
        return (step for step in steps if step.line == line)

    def _head(self, seat: str) -> Step | None:
        steps = (step for step in self._available() if step.seat == seat or not self.dialect.mixed)
        return next((step if step.seat == seat else None for step in steps), None)

    def _next_for(self, seat: str | None, kind: str) -> Iterator[Step]:
        """A seat's next steps of a kind, which may stand among other seats' of that kind."""
        for step in self._available():
            is_own = seat is None or step.seat in (seat, CHANCE)
            if step.kind != kind and (is_own or not self.dialect.mixed):
                return
            if is_own:
                yield step

    def _asks_for(self, verb: str) -> bool:
        return any(edge.on == verb for edge in self.run.chart.nodes[self.run.state].edges)

    def _is_unasked(self, step: Step, prompt: Prompt | None) -> bool:
        if step.kind != "move" or step.text not in self.dialect.idle:
            return False
        if prompt is None:
            return True
        is_early = prompt.kind == "ruling" or (step.turn or step.earliest) > self.run.table.turn
        is_drawing = prompt.kind == "chance" and drawer(self.run, prompt.options) is not None
        return not (is_early or is_drawing or step.text in prompt.options)

    def _is_overdue(self, step: Step) -> bool:
        turn = self.run.table.turn
        if step.turn is not None:
            return turn > step.turn
        return turn > max(self.last_turn, step.earliest) + len(self.run.seats) + 1

    def _goes_on(self) -> bool:
        """Whether play may be moved along by an answer that nobody noted."""
        turn, closing = self.run.table.turn, self.notes.closing
        if self.pending:
            return True
        if closing is None:
            return turn <= self.last_turn
        return closing.how == "ended" and turn <= self._horizon()

    def _horizon(self) -> int:
        """A game that is said to end may take one more round in which nothing is noted."""
        return max(self.last_turn, self.notes.last_turn or 0) + len(self.run.seats)

    def _stuck(self, prompt: Prompt) -> Refused | None:
        if not self.pending or self.needs_guesses:
            return None
        own = self._head(prompt.seat)
        is_silent = all(step.seat != prompt.seat for step in self.pending)
        is_last_turn = self.pending[0].turn in (None, self.run.table.turn)
        is_open = self.dialect.mixed and is_silent and is_last_turn and self.skipped is None
        if is_open and prompt.kind == "choice" and self._asks_for(self.pending[-1].verb):
            # The other seat's play can still be checked, though it cannot be scored.
            self.skipped, self._kept = self.pending[-1], len(self.run.events)
            self._give(prompt.options[-1])
            return self.play()
        return self._refuse(own or self.pending[-1])

    def _refuse(self, step: Step, *, now: bool = False) -> Refused:
        passed = self._passed.get(id(step), [])
        found = refused(step, self.run) if now else unreached(step, self.run, passed)
        if now and self.skipped is None:
            self._kept = len(self.run.events)
        elif found.was_asked and not self.dialect.mixed:
            self._kept = min(self._kept, found.seq - 1)
        return replace(found, in_inferred_hand=self.guessed and step.kind == "move")
