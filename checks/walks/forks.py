"""Whether an open ruling changes anything: each option is played, side by side."""

from collections.abc import Iterable, Iterator

from rulechart.checks.walks.effort import POSITION, Effort
from rulechart.checks.walks.walk import after
from rulechart.events.event import Battle, Event, Ruled
from rulechart.model.runners.luck import stream
from rulechart.model.runners.run import Run

HORIZON = 1_000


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
        return run.result.winner, run.result.payoffs, run.table.summary()
    battles = [(event.totals, event.winner) for event in log if isinstance(event, Battle)]
    return run.prompt, list(run.table.zones()), battles, settled and list(run.table.gauges())


def _differences(logs: list[list[Event]]) -> Iterator[str]:
    told = [list(_told(log)) for log in logs]
    for mine in told:
        own = [line for line in mine if not all(line in other for other in told)]
        yield " ".join(own[:2])


def _told(log: Iterable[Event]) -> Iterator[str]:
    for event in log:
        if not isinstance(event, Ruled) and (words := event.tell()):
            yield words if words.endswith((".", "?", "!")) else f"{words}."
