"""What an open ruling or an order changes: each way is played, side by side."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from operator import and_
from textwrap import shorten

from rulechart.checks.walks.effort import POSITION, Effort
from rulechart.checks.walks.walk import after
from rulechart.events.event import Battle, Event, Ruled, titled
from rulechart.events.prose import counted
from rulechart.model.runners.luck import stream
from rulechart.model.runners.run import Run

HORIZON = 1_000
STORY = 40


def consequences(run: Run, ruling: str, effort: Effort) -> dict[str, str] | None:
    """What each option does that the others do not, or None if they all play alike here.

    The forks get the same answers until the turn ends. A ruling that a state consults is asked
    before it bears on anything, so those forks run on.
    """
    consulted = ruling in run.chart.nodes[run.state].state.consults
    options = list(run.chart.game.ruling(ruling).options)
    luck, answers = stream(0, "forks"), options
    forks = [run] * len(options)
    logs: list[list[Event]] = [[] for _ in options]
    for _ in range(HORIZON):
        for at, answer in enumerate(answers):
            if (fork := _on(forks[at], answer, logs[at])) is None:
                return None
            forks[at] = fork
        effort.spend(POSITION * len(forks))
        settled = forks[0].table.turn > run.table.turn
        looks = [_look(fork, log, settled=settled) for fork, log in zip(forks, logs, strict=True)]
        if any(look != looks[0] for look in looks):
            return dict(zip(options, _differences(logs), strict=True))
        prompt = forks[0].prompt
        if prompt is None or (settled and not consulted):
            break
        answers = [prompt.options[int(luck() * len(prompt.options))]] * len(forks)
    return None


def differences(runs: Sequence[Run]) -> list[str]:
    """What each of these games, alike until now, comes to that the others do not.

    They get the same answers until their stories part. If none does, their tables are compared.
    """
    luck, forks, logs = stream(0, "forks"), list(runs), [list(run.events) for run in runs]
    for _ in range(STORY if runs[1:] else 0):
        prompts = [fork.prompt for fork in forks]
        if all(_differences(logs)) or prompts[0] is None or any(p != prompts[0] for p in prompts):
            break
        answer = prompts[0].options[int(luck() * len(prompts[0].options))]
        moved = [_on(fork, answer, log) for fork, log in zip(forks, logs, strict=True)]
        if not all(moved):
            break
        forks = [*filter(None, moved)]
    pairs = zip(_differences(logs), _own([[*_facts(fork)] for fork in forks]), strict=True)
    return [told or fact for told, fact in pairs] if runs[1:] else [""] * len(runs)


def _facts(run: Run) -> Iterator[str]:
    for seat, payoff in run.result.payoffs.items() if run.result else ():
        yield f"{titled(seat)} is paid {payoff:g}."
    for key, value in getattr(run.table, "values", {}).items():
        yield f"{titled(key.replace('.', ' ').replace('_', ' '))} is {value}."
    for zone in run.table.zones():
        held = counted(len(zone.cards), "card")
        yield f"{titled(f'{zone.seat} {zone.name}'.strip())} has {held}."
    if run.prompt is not None:
        yield f"{titled(run.prompt.who)} picks from: {', '.join(run.prompt.options[:6])}."


def _on(run: Run, answer: str, log: list[Event]) -> Run | None:
    """The run after an answer, with any further ruling left at its default."""
    while (following := after(run, answer)) is not None:
        log += following.events
        prompt = following.prompt
        if prompt is None or prompt.kind != "ruling":
            return following
        run, answer = following, prompt.options[0]
    return None


def _look(run: Run, log: list[Event], *, settled: bool) -> object:
    """What players would notice. Gauges may differ in mid-turn by mere order of counting."""
    if run.result is not None:
        return run.result.winner, run.result.payoffs, run.table.summary(), [*run.table.gauges()]
    battles = [(event.totals, event.winner) for event in log if isinstance(event, Battle)]
    return run.prompt, list(run.table.zones()), battles, settled and list(run.table.gauges())


def _differences(logs: list[list[Event]]) -> Iterator[str]:
    return _own([list(_told(log)) for log in logs])


def _own(told: list[list[str]]) -> Iterator[str]:
    """The first lines of each that not all of them have, or not so often."""
    shared = reduce(and_, map(Counter, told)) if told else Counter()
    for mine in told:
        left, own = shared.copy(), []
        for line in mine:
            left[line] -= 1
            own += [line] * (left[line] < 0)
        yield shorten(" ".join(own[:2]), 200, placeholder=" ...")


def _told(log: Iterable[Event]) -> Iterator[str]:
    for event in log:
        if not isinstance(event, Ruled) and (words := event.tell()):
            yield words if words.endswith((".", "?", "!")) else f"{words}."
