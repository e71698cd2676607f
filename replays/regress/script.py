"""A log's answers, given to rules that may ask their questions in other places.

Moves and rolls keep to their turn and to the state that asked for them. Each seat's draws are
the order of its deck, so a card may come earlier or later than it did. Passes and forced moves
are left out or put in as the rules need.
"""

from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import compress, count
from operator import attrgetter, is_not

from rulechart.events import limits
from rulechart.events.event import (
    Answer,
    Decision,
    Draw,
    Event,
    Halted,
    Outcome,
    Overruled,
    Ruled,
    TurnBegan,
    answers_in,
    option_of,
)
from rulechart.model.chart.outline import outline_of
from rulechart.model.chart.prompt import CHANCE, Prompt
from rulechart.model.chart.vocabulary import State
from rulechart.model.runners.native.ahead import lead_by
from rulechart.model.runners.native.lead import Lead
from rulechart.model.runners.run import Run
from rulechart.replays.follow import answerer, drawer
from rulechart.replays.gist import landmarks
from rulechart.replays.regress.draws import Draws
from rulechart.replays.regress.misfit import Misfit
from rulechart.replays.regress.passes import idle_answer, idle_once, was_idle, was_pass
from rulechart.replays.turns import battles_in, end_of

LOOKAHEAD = 60
"""How many passes are tried, to see whether a logged answer is still asked for."""


class Script:
    """Feeds one log to one run. `kept` counts the logged answers that it has given."""

    def __init__(self, run: Run, events: Sequence[Event]) -> None:
        self.run = run
        self.events = events
        self.first_turn = run.table.turn - sum(type(event) is TurnBegan for event in run.events)
        self.draws = Draws()
        self.kept = 0
        self._answers = answers_in(events)
        self._in_step = True
        self._answered_at = 0
        self._latest = 0
        self._askers = _askers(run.chart.game.chart)
        self._turn_of: dict[int, int] = {}
        self._pending: defaultdict[int, list[Answer]] = defaultdict(list)
        self._dropped: list[Answer] = []
        self._last_turn = 0
        self._unscripted: set[tuple[int, str, str]] = set()
        self._overruled = 0

    @property
    def answers(self) -> int:
        return len(self._answers)

    def play(self) -> Misfit | None:
        """Play until the game is over, an unfinished log runs out, or something does not fit."""
        run = self.run
        due = self.events[len(run.events) :]
        if self._in_step and not self.kept and (lead := lead_by(run, self._answers, due)):
            self._take_over(lead)
        while True:
            give = self._next_in_step if self._in_step else self._next_in_line
            run.play({who: partial(give, who) for who in (*run.seats, CHANCE)})
            prompt = run.prompt
            if prompt is None:
                if not self._overrule():
                    return None
            elif prompt.kind == "ruling" and (pick := self._pick(prompt)) is not None:
                run.answer(pick)
            elif self._in_step:
                self._sort()
            elif self._has_run_out():
                return None
            elif isinstance(found := self._search(prompt), Misfit):
                return found
            elif found is not None:
                run.answer(found)

    def settle(self, misfit: Misfit | None) -> list[Event]:
        """Once play has stopped: check the draws, and list the answers never asked for."""
        if self._in_step:
            return []
        turn = self.run.table.turn
        if misfit is None and turn >= self._last_turn:
            for seat in self.run.seats:
                self.draws.check(seat, len(self.events) + 1, turn)
        elif misfit is not None and isinstance(misfit.event, Decision):
            self.draws.check(misfit.seat, misfit.seq, turn)
        left = [event for past, events in self._pending.items() if past < turn for event in events]
        unasked = (event for event in (*self._dropped, *left) if not self._was_idle(event))
        return sorted(unasked, key=lambda event: event.seq)

    def turn_of(self, event: Event) -> int:
        return self._turn_of[event.seq]

    def give_up(self, event: Event) -> None:
        """Go on without an answer that was refused. Whoever plays on also finishes its step."""
        if isinstance(event, Draw):
            self.draws.take(event.seat)
            return
        pending = self._pending[self.run.table.turn]
        pending[:] = [each for each in pending if each is not event]
        if isinstance(event, Decision):
            self._unscripted.add((self.run.table.turn, event.seat, self.run.state))
            own = (each for each in pending if self._is_asked(each, self.run))
            last = next((each for each in own if was_pass(each, self.events)), None)
            pending[:] = [each for each in pending if each is not last]

    def _take_over(self, lead: Lead) -> None:
        """As much of it as `_next_in_step` would have given."""
        made, last = [*self.run.events, *lead.events], limits.EVENTS
        given = self._answers if made == self.events else answers_in(lead.events)
        for at in compress(count(), map(is_not, given, self._answers)):
            event, answer = self._answers[at], given[at]
            self.kept, self._answered_at = at, given[at - 1].seq - 1 if at else 0
            is_in_step = event.seq == answer.seq or self._is_as_far(event, made, answer.seq - 1)
            if not is_in_step or answerer(event) != answerer(answer):
                last = answer.seq - 1
                break
        lead.give_to(self.run, last)
        self.kept = bisect(given, self.run.seq, key=attrgetter("seq"))
        self._answered_at = given[self.kept - 1].seq - 1 if self.kept else 0

    def _next_in_step(self, who: str, run: Run, options: Sequence[str]) -> int | None:
        """The common case, kept cheap: the next answer stands just where it stood in the log."""
        if self.kept == len(self._answers):
            return None
        event = self._answers[self.kept]
        so_far = len(run.events)
        if event.seq != so_far + 1 and not self._is_as_far(event, run.events, so_far):
            return None
        if answerer(event) != who or (option := option_of(event)) not in options:
            return None
        self.kept += 1
        self._answered_at = so_far
        return options.index(option)

    def _is_as_far(self, event: Answer, made: Sequence[Event], so_far: int) -> bool:
        """Whether a rulebook has done as much since the last answer, but for its bookkeeping."""
        if self.run.chart.game.rulebook is None:
            return False
        since = self._answers[self.kept - 1].seq - 1 if self.kept else 0
        mine, logged = made[self._answered_at : so_far], self.events[since : event.seq - 1]
        return landmarks(mine) == landmarks(logged)

    def _sort(self) -> None:
        """Leave the log's own order: file the other answers by turn, and the draws by seat."""
        self._in_step = False
        self._latest = self._answers[self.kept - 1].seq if self.kept else 0
        turn = self.first_turn
        for event in self.events:
            if type(event) is TurnBegan:
                turn = event.turn
            elif isinstance(event, (Decision, Outcome)):
                self._turn_of[event.seq] = turn
                if isinstance(event, Draw):
                    self.draws.add(event, turn, drawn=event.seq <= self._latest)
                elif event.seq > self._latest:
                    self._pending[turn].append(event)
        self._last_turn = turn

    def _next_in_line(self, who: str, run: Run, options: Sequence[str]) -> int | None:
        event: Answer | None
        if who == CHANCE and (seat := drawer(run, options)) is not None:
            event = self.draws.next_for(seat)
        else:
            pending = self._pending[run.table.turn]
            event = pending[0] if pending and self._is_asked(pending[0], run, who) else None
        if event is None or option_of(event) not in options:
            return None
        return options.index(self._take(event))

    def _search(self, prompt: Prompt) -> str | Misfit | None:
        """The answer to a prompt that is not next in line. None asks for another try."""
        run, turn = self.run, self.run.table.turn
        unlogged = Misfit("unlogged", min(self._latest + 1, len(self.events)), turn)
        if prompt.kind == "ruling":
            return unlogged
        if prompt.kind == "chance" and (seat := drawer(run, prompt.options)) is not None:
            draw = self.draws.next_for(seat)
            if draw is None:
                return Misfit("unlogged", unlogged.seq, turn, None, seat)
            return Misfit("refused", draw.seq, turn, draw, seat)
        pending = self._pending[turn]
        own = next((event for event in pending if self._is_asked(event, run)), None)
        idle = None if (turn, prompt.who, run.state) in self._unscripted else idle_answer(run)
        if own is None:
            return idle if idle is not None and (pending or self._may_idle()) else unlogged
        before = [event for event in pending if event.seq < own.seq]
        between = [e for e in before if not self._asks(run.state, e) and not self._was_idle(e)]
        if between and idle is not None:
            if self._comes_later(between[0]):
                return idle
            stale = between[0].transition
            self._drop([event for event in between if event.transition == stale])
            return None
        if option_of(own) in prompt.options:
            self._drop([event for event in before if was_pass(event, self.events)])
            return self._take(own)
        if idle is not None and self._comes_later(own, legally=True):
            return idle
        if len(prompt.options) == 1 and self._was_idle(own):
            self._drop([own])
            return prompt.options[0]
        return Misfit("refused", own.seq, turn, own, prompt.seat)

    def _take(self, event: Answer) -> str:
        self.kept += 1
        self._latest = event.seq
        if isinstance(event, Draw):
            self.draws.take(event.seat)
        else:
            self._pending[self.run.table.turn].remove(event)
            if isinstance(event, Decision):
                self.draws.check(event.seat, event.seq, self.run.table.turn)
        return option_of(event)

    def _drop(self, events: list[Answer]) -> None:
        for event in events:
            self._pending[self.run.table.turn].remove(event)
        self._dropped += events

    def _comes_later(self, event: Answer, *, legally: bool = False) -> bool:
        """Whether passing leads, within this turn, to the question that an event answered."""
        trial = self.run.copy()
        for _ in range(LOOKAHEAD):
            if not idle_once(trial) or trial.table.turn != self.run.table.turn:
                break
            if (prompt := trial.prompt) is not None and self._is_asked(event, trial):
                return not legally or option_of(event) in prompt.options
        return False

    def _may_idle(self) -> bool:
        """With this turn's answers used up, passes must not make up a new part of the game."""
        run = self.run
        if run.table.turn != self._last_turn or self._unscripted:
            return run.table.turn < self._last_turn and not self._unscripted
        trial = run.copy()
        for _ in range(LOOKAHEAD):
            if not idle_once(trial):
                break
        fought = battles_in([*run.events, *trial.events])
        return trial.over and len(fought) <= len(battles_in(self.events))

    def _has_run_out(self) -> bool:
        """Whether an unfinished log has nothing left to say to the present prompt."""
        run, prompt = self.run, self.run.prompt
        if end_of(self.events) or any(type(last) is Halted for last in self.events[-1:]):
            return False
        if any(events for turn, events in self._pending.items() if turn >= run.table.turn):
            return False
        if prompt is None or prompt.kind == "choice":
            return True
        return not any(map(self.draws.next_for, run.seats))

    def _is_asked(self, event: Answer, run: Run, who: str = "") -> bool:
        """Whether the run waits at the question that an event answered."""
        prompt = None if who else run.prompt
        asked = who or (prompt.who if prompt else "")
        return asked == answerer(event) and self._asks(run.state, event)

    def _asks(self, state: str, event: Event) -> bool:
        """A transition that today's chart no longer has may have been asked anywhere."""
        return state in self._askers.get(event.transition, (state,))

    def _was_idle(self, event: Event) -> bool:
        return was_idle(event, self.events)

    def _pick(self, prompt: Prompt) -> str | None:
        ruled = (event for event in self.events if isinstance(event, Ruled))
        picks = (event.option for event in ruled if event.ruling == prompt.ruling)
        return next((pick for pick in picks if pick in prompt.options), None)

    def _overrule(self) -> bool:
        competing = self.run.halted.competing if self.run.halted else ()
        for event in self.events[self._overruled :] if competing else ():
            if isinstance(event, Overruled) and event.transition in competing:
                self._overruled = event.seq
                self.run.overrule(event.transition)
                return True
        return False


@lru_cache(maxsize=16)
def _askers(root: State) -> dict[str, set[str]]:
    """For each transition that takes an answer, the states that ask for it."""
    outline = outline_of(root)
    askers: dict[str, set[str]] = {}
    for path, state in outline.states.items():
        for edge in outline.leaving(path) if state.asks else ():
            askers.setdefault(edge.id, set()).add(path)
    return askers
