"""Shorter witnesses. Parts of a game are left out, and what is left is played as far as it fits."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from rulechart.checks.findings.candidates import Lead, lead_from
from rulechart.checks.findings.finding import Finding
from rulechart.checks.walks.effort import Effort
from rulechart.checks.walks.play_styles import Temper
from rulechart.checks.walks.walk import Pick, Walk
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.prompt import CHANCE, REFEREE
from rulechart.model.chart.vocabulary import Chance
from rulechart.model.runners.luck import stream

FRESH_ENDINGS = 30


class Step(NamedTuple):
    """An answer, and who gave it where. For chance, `seat` is whose draw or roll it was."""

    turn: int
    state: str
    who: str
    seat: str
    answer: str

    @property
    def queue(self) -> tuple[str, str]:
        return (CHANCE, self.seat) if self.who == CHANCE else (self.state, self.who)

    @property
    def kind(self) -> tuple[str, str]:
        return self.state, "" if self.who == CHANCE else self.answer.partition(" ")[0]


def _step(walk: Walk, answer: str) -> Step:
    run, seat = walk.run, walk.who
    asks = walk.chart.nodes[run.state].state.asks
    if walk.who == CHANCE and isinstance(asks, Chance):
        seat = asks.seat(run.table) if asks.seat else ""
    return Step(run.table.turn, run.state, walk.who, seat, answer)


class Shrinker:
    """`lead` is always the shortest so far, so it can be stopped at any moment."""

    def __init__(self, chart: Chart, lead: Lead, effort: Effort) -> None:
        self.chart, self.lead, self.effort = chart, lead, effort
        self.steps: list[Step] = []
        self.size = (len(lead.answers) + 1, 0)
        self.habits: dict[tuple[str, str], list[str]] = {}
        self.tried: set[int] = set()

    def _learn_the_game(self) -> bool:
        answers = iter(self.lead.answers)
        if self.lead.probe is None or not self.attempt(lambda _, ways: ways.index(next(answers))):
            return False
        for step, _ in Counter(step._replace(turn=0) for step in self.steps).most_common():
            self.habits.setdefault(step.queue, []).append(step.answer)
        return True

    def moved_to(self, chart: Chart) -> Lead | None:
        """The same cause under other rules, if much the same game shows it there."""
        if not self._learn_the_game():
            return None
        self.chart, self.size = chart, (2 * len(self.steps) + 50, 0)
        return self.lead if self.attempt(self.follow_loosely(self.steps)) else None

    def shrink(self) -> Lead:
        if not self._learn_the_game():
            return self.lead
        before = None
        while before != self.size and not self.effort.spent:
            before = self.size
            self._leave_out_kinds()
            self._leave_out_turns()
            self._repeat_outcomes()
            if before == self.size:
                self._leave_out_steps()
            if before == self.size:
                self._end_afresh()
        return self.lead

    def attempt(self, pick: Pick) -> bool:
        """Play a game, and keep it if it shows the same cause sooner."""
        lead, steps = self.lead, list[Step]()
        walk = Walk(self.chart, lead.seats, self.effort)
        found: list[Finding] = []

        def watch(walk: Walk) -> bool:
            finding = lead.probe(walk) if lead.probe else None
            if finding is not None and finding.cause == lead.finding.cause:
                found.append(finding)
            return bool(found) or len(steps) >= self.size[0] - (not self.steps)

        def noted(walk: Walk, options: Sequence[str]) -> int | None:
            index = pick(walk, options)
            if index is not None:
                steps.append(_step(walk, options[index]))
            return index

        walk.watch = watch
        walk.play(noted)
        size = (len(steps), walk.run.seq)
        if not found or size >= self.size:
            return False
        self.lead, self.steps, self.size = lead_from(walk, found[0], lead.probe), steps, size
        return True

    def follow_loosely(self, steps: Sequence[Step]) -> Pick:
        """Each question takes the first unused answer that fits it, or else the usual one."""
        queues: dict[tuple[str, str], list[str]] = {}
        for step in steps:
            queues.setdefault(step.queue, []).append(step.answer)

        def pick(walk: Walk, options: Sequence[str]) -> int:
            name = _step(walk, "").queue
            queue = queues.get(name, [])
            for at, answer in enumerate(queue):
                if answer in options:
                    return options.index(queue.pop(at))
            usual = (answer for answer in self.habits.get(name, ()) if answer in options)
            return options.index(next(usual, options[-1]))

        return pick

    def _try(self, steps: list[Step]) -> bool:
        for script in (steps, _dealt_to_order(steps, self.steps)):
            mark = hash(tuple((step.queue, step.answer) for step in script))
            if mark not in self.tried and not self.effort.spent:
                self.tried.add(mark)
                if self.attempt(self.follow_loosely(script)):
                    return True
        return False

    def _leave_out_kinds(self) -> None:
        for kind, _ in Counter(step.kind for step in self.steps).most_common():
            self._try([step for step in self.steps if step.kind != kind])

    def _leave_out_turns(self) -> None:
        for width in _halves(len({step.turn for step in self.steps})):
            at = 0
            while at < len(turns := [list(g) for _, g in groupby(self.steps, lambda s: s.turn)]):
                kept = turns[:at] + turns[at + width :]
                if not self._try([step for turn in kept for step in turn]):
                    at += width

    def _leave_out_steps(self) -> None:
        for width in (4, 1):
            at = 0
            while at < len(self.steps) and not self.effort.spent:
                if not self._try(self.steps[:at] + self.steps[at + width :]):
                    at += width

    def _repeat_outcomes(self) -> None:
        """What chance gave last is what brought the finding about: perhaps it can come sooner."""
        for state, last in {s.state: s.answer for s in self.steps if s.who == CHANCE}.items():
            self._try([s._replace(answer=last) if s.state == state else s for s in self.steps])

    def _end_afresh(self) -> None:
        luck = stream(0, "shrink", *self.size)
        for _ in range(FRESH_ENDINGS):
            if not self.effort.spent:
                opening = self.lead.answers[: int(luck() * len(self.lead.answers))]
                self.attempt(_then(opening, Temper.any(luck)))


def _then(opening: Sequence[str], temper: Temper) -> Pick:
    def pick(walk: Walk, options: Sequence[str]) -> int:
        at = len(walk.answers)
        return options.index(opening[at]) if at < len(opening) else temper(walk, options)

    return pick


def _halves(count: int) -> Iterator[int]:
    while count > 1:
        count = (count + 1) // 2
        yield count


def _dealt_to_order(steps: list[Step], whole: list[Step]) -> list[Step]:
    """The steps, with each card that a move names drawn first, in the order of the moves."""
    outcomes: dict[str, dict[str, Step]] = {}
    for step in whole:
        if step.who == CHANCE:
            outcomes.setdefault(step.seat, {})[step.answer] = step
    wanted = []
    for step in steps:
        if step.who not in (CHANCE, REFEREE):
            own = outcomes.get(step.seat, {})
            named = [
                (step.answer.find(card), -len(card), card) for card in own if card in step.answer
            ]
            wanted += [own[min(named)[2]]] if named else []
    return wanted + steps
