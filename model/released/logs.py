"""A format 1 log of MOTU or Winx, as the log that the rulebook makes of the same answers.

Nothing is judged here. Whatever the file says that the rulebook does not is carried over, for a
replay to find.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy

from msgspec.structs import asdict, replace

from rulechart.events.event import SHARED, Decision, Event, Halted, Outcome, Ruled
from rulechart.events.log import Log
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.prompt import CHANCE, REFEREE
from rulechart.model.released.events import BOOKKEEPING, stored_events
from rulechart.model.released.fingerprints import SHIPPED
from rulechart.model.released.positions import position_of
from rulechart.model.runners.engines import start_run
from rulechart.model.runners.run import Run

_SHARED = {str(kind.__struct_config__.tag) for kind in SHARED} - {"ruled"}


def migrated(chart: Chart, stored: Log) -> Log:
    old, header = stored.header, chart.rewritten(stored.header)
    start = old.start and position_of(chart, old.seat_names, old.start)
    # A chart that no release had is still one that has changed.
    header = replace(header, start=start, chart=header.chart if old.chart in SHIPPED else old.chart)
    events = stored.events
    sound = next((at for at, event in enumerate(events) if event.seq != at + 1), len(events))
    picks, said = _sorted_out(chart, events[:sound])
    run = start_run(chart, old.seat_names, start)
    unpicked = _feed(run, picks, said)
    pairs, matched = _paired(run, said, has_lead_in=start is not None)
    if matched == len(said) and not _is_over(said):
        # The referee has yet to pick, though the rulebook may ask a little sooner than the file.
        del pairs[unpicked:]
    pairs += [(copy(event), event.seq) for event in said[matched:]]
    made, seqs = [event for event, _ in pairs], _numbered([seq for _, seq in pairs], sound)
    for seq, event in enumerate(made, 1):
        event.seq = seq
    made += [replace(event, seq=0) for event in events[sound:]]
    seqs += range(sound + 1, len(events) + 1)
    lines = [stored.line_of(seq - 1) for seq in seqs]
    return Log(header, made, stored.file, lines, stored.warnings, stored, seqs)


def _sorted_out(chart: Chart, events: Sequence[Event]) -> tuple[dict[str, str], list[Event]]:
    """The referee's picks, which count wherever they stand, and all that must come in order."""
    picks: dict[str, str] = {}
    said: list[Event] = []
    for before, event in zip([None, *events], events, strict=False):
        if isinstance(event, Ruled) and event.ruling in {*chart.rules.open} - {*picks}:
            if event.option in chart.game.ruling(event.ruling).options:
                picks[event.ruling] = event.option
                continue
        elif event.type in BOOKKEEPING and not _belies(event, before):
            continue
        said.append(event)
    return picks, said


def _belies(event: Event, move: Event | None) -> bool:
    """Nothing else may show for a while which card was thrown in."""
    card = getattr(event, "card", None)
    return card is not None and isinstance(move, Decision) and move.move.partition(" ")[2] != card


def _feed(run: Run, picks: dict[str, str], said: Sequence[Event]) -> int:
    """Play the answers. Return where a pick first had to be made up, once they had run out."""
    answers = [
        event.move if isinstance(event, Decision) else event.outcome
        for event in reversed(said)
        if isinstance(event, Decision | Outcome)
    ]
    made_up = []

    def answer(run: Run, options: Sequence[str]) -> int | None:
        return options.index(answers.pop()) if answers and answers[-1] in options else None

    def pick(run: Run, options: Sequence[str]) -> int:
        ruling = run.prompt.ruling if run.prompt else ""
        if ruling in picks:
            return options.index(picks[ruling])
        if not answers:
            made_up.append(len(run.events))
        return 0

    run.play(dict.fromkeys((*run.seats, CHANCE), answer) | {REFEREE: pick})
    return min(made_up, default=len(run.events))


def _paired(
    run: Run, said: Sequence[Event], *, has_lead_in: bool
) -> tuple[list[tuple[Event, int]], int]:
    """The run's events as far as the file goes along, each with its number there or else 0; and
    how many of those that were said are accounted for."""
    kept = _kept(run.chart)
    pairs: list[tuple[Event, int]] = []
    at = end = 0
    for event in run.events:
        if event.type not in kept or (has_lead_in and not at and not _opens(event, said)):
            pairs.append((event, 0))
        elif at == len(said):
            return pairs[:end], at
        elif _is_endless(event) and _is_endless(said[-1]):
            return [*pairs, (event, said[-1].seq)], len(said)
        elif type(said[at]) is Halted and at == len(said) - 1 and _is_endless(said[at]):
            return pairs[:end], len(said)
        elif event.type != said[at].type:
            break
        else:
            pairs.append((_as_said(event, said[at]), said[at].seq))
            at, end = at + 1, len(pairs)
    return pairs, len(said) if at == len(said) - 1 and _is_endless(said[at]) else at


def _kept(chart: Chart) -> set[str]:
    return {*_SHARED, *stored_events(chart.game)} - BOOKKEEPING


def _opens(event: Event, said: Sequence[Event]) -> bool:
    """From the middle of a rule, the rulebook may first repeat what the position had behind it."""
    return bool(said) and (isinstance(event, Decision | Outcome) or _as_said(event, said[0]) == event and event.type == said[0].type)


def _as_said(event: Event, said: Event) -> Event:
    if event.type != said.type:
        return event
    if isinstance(said, Halted):
        return replace(event, reason=said.reason)
    return replace(event, **asdict(said) | {"seq": event.seq, "transition": event.transition})


def _is_endless(event: Event) -> bool:
    """The rulebook counts its steps otherwise, so it gives up on such a turn at another moment."""
    return isinstance(event, Halted) and event.reason == "endless"


def _is_over(said: Sequence[Event]) -> bool:
    return any(event.type in ("ended", "halted") for event in said[-1:])


def _numbered(seqs: list[int], last: int) -> list[int]:
    """An event that the file lacks takes the number of the next that it has."""
    for at in reversed(range(len(seqs))):
        last = seqs[at] = seqs[at] or last
    return seqs


def early_picks(log: Log) -> dict[str, str]:
    """The release asked some rulings before they mattered. Those picks stand all the same."""
    stored, asked = (
        {event.ruling: event.option for event in each if isinstance(event, Ruled)}
        for each in (log.stored.events if log.stored else (), log.events)
    )
    return {ruling: option for ruling, option in stored.items() if ruling not in asked}


def sequel_of(chart: Chart, log: Log) -> Callable[[Iterable[Event]], Iterator[Event]]:
    """Puts the events that follow a migrated log in the format of its file, to be appended."""
    assert log.stored is not None
    kinds, kept, seq = stored_events(chart.game), _kept(chart), len(log.stored.events)
    picked = early_picks(log)
    reached = max((own for e, own in zip(log.events, log.seqs, strict=True) if e.type in kept), default=0)
    ahead = sum(event.type in kept for event in log.stored.events[reached:])

    def sequel(events: Iterable[Event]) -> Iterator[Event]:
        nonlocal ahead, seq
        for event in events:
            if event.type in kept and ahead:
                ahead -= 1
            elif event.type in kept or (isinstance(event, Ruled) and event.ruling not in picked):
                kind, seq = kinds.get(event.type, type(event)), seq + 1
                fields = {name: getattr(event, name) for name in kind.__struct_fields__}
                yield kind(**fields | {"seq": seq})

    return sequel
