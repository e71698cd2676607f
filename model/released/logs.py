"""A format 1 log of MOTU or Winx, as the log that the rulebook makes of the same answers.

Nothing is judged here. Whatever the file says that the rulebook does not is carried over, for a
replay to find.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from typing import Any

from msgspec.structs import asdict, replace

from rulechart.events.event import (
    SHARED,
    Decision,
    Ended,
    Event,
    Halted,
    Outcome,
    Ruled,
    answers_in,
    option_of,
)
from rulechart.events.log import Log
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.prompt import CHANCE, REFEREE
from rulechart.model.released.events import BOOKKEEPING, as_declared, stored_events
from rulechart.model.released.fingerprints import SHIPPED
from rulechart.model.released.positions import position_of
from rulechart.model.released.transitions import GAPS, RESUMED, misfits, state_at_the_limit
from rulechart.model.runners.engines import start_run
from rulechart.model.runners.native.ahead import lead_by
from rulechart.model.runners.run import Run

Pairs = list[tuple[Event, int]]
"""Events, each with its number in the file, or 0 if it has none."""


def migrated(chart: Chart, stored: Log) -> Log:
    old, header, events = stored.header, chart.rewritten(stored.header), stored.events
    sound = next((at for at, event in enumerate(events) if event.seq != at + 1), len(events))
    unfit = misfits(chart.game.name, events[:sound])
    picks, said = _sorted_out(chart, events[:sound], unfit)
    start = old.start and position_of(chart, old.seat_names, old.start, picks)
    # A chart that no release had is still one that has changed.
    header = replace(header, start=start, chart=header.chart if old.chart in SHIPPED else old.chart)
    run = start_run(chart, old.seat_names, start)
    unpicked = _feed(run, picks, said)
    said = _reshown(run, said) if start else said
    pairs, left = _paired(run, said, unfit, has_lead_in=start is not None)
    if not left or isinstance(left[0], Ruled):
        del pairs[unpicked:]
    pairs += [(as_declared(chart.game, event), event.seq) for event in left]
    made, seqs = [event for event, _ in pairs], _numbers(pairs, sound)
    for seq, event in enumerate(made, 1):
        event.seq = seq
    made += [replace(as_declared(chart.game, event), seq=0) for event in events[sound:]]
    seqs += range(sound + 1, len(events) + 1)
    lines = [stored.line_of(seq - 1) for seq in seqs]
    return Log(header, made, stored.file, lines, stored.warnings, stored, seqs)


def _sorted_out(
    chart: Chart, events: Sequence[Event], unfit: dict[int, str]
) -> tuple[dict[str, str], list[Event]]:
    """The referee's picks, which count wherever they stand, and all that must come in order."""
    picks: dict[str, str] = {}
    said: list[Event] = []
    aside = {
        Ruled,
        *(kind for tag, kind in stored_events(chart.game).items() if tag in BOOKKEEPING),
    }
    for before, event in zip([None, *events], events, strict=False):
        if type(event) not in aside or event.seq in unfit:
            pass
        elif isinstance(event, Ruled) and event.ruling in {*chart.rules.open} - {*picks}:
            if event.option in chart.game.ruling(event.ruling).options:
                picks[event.ruling] = event.option
                continue
        elif event.type in BOOKKEEPING and not _belies(event, before):
            continue
        said.append(event)
    return picks, said


def _belies(event: Event, move: Event | None) -> bool:
    """Nothing else may show for a while which card was thrown in."""
    if not hasattr(event, "card") or not isinstance(move, Decision):
        return False
    return (getattr(event, "seat", ""), event.card) != (move.seat, move.move.partition(" ")[2])


def _feed(run: Run, picks: dict[str, str], said: Sequence[Event]) -> int:
    """Play the answers, and return how many events hang on no pick that the file lacks.

    The rulebook may ask the referee before it tells what led up to the question. Any pick will
    do to check that much.
    """
    given = answers_in(said)
    if lead := lead_by(run, given):
        lead.give_to(run)
    answers = [*map(option_of, reversed(given[len(answers_in(run.events)) :]))]
    is_over = any(isinstance(event, Ended | Halted) for event in said[-1:])
    made_up = []

    def answer(run: Run, options: Sequence[str]) -> int | None:
        return options.index(answers.pop()) if answers and answers[-1] in options else None

    def pick(run: Run, options: Sequence[str]) -> int | None:
        if run.prompt is not None and run.prompt.ruling in picks:
            return options.index(picks[run.prompt.ruling])
        if (answers or is_over) and not any(isinstance(event, Ruled) for event in said):
            return None
        made_up.append(len(run.events))
        return 0

    run.play(dict.fromkeys((*run.seats, CHANCE), answer) | {REFEREE: pick})
    return min(made_up, default=len(run.events))


def _reshown(run: Run, said: list[Any]) -> list[Event]:
    """Where a fork changed `play_order` between the two plays, the same cards are shown, but the
    rulebook may tell of them in another order, or of one play twice."""
    kept = kept_types(run.chart)
    made: list[Any] = [event for event in run.events if event.type in kept]
    ours, theirs = (
        next(([*each] for type, each in groupby(events, lambda e: e.type) if type == "shown"), [])
        for events in (made, said)
    )
    plays = {event.seat: event.play for event in ours}
    if not (ours and theirs) or any(e.play != plays.get(e.seat, ()) for e in theirs):
        return said
    at, both = said.index(theirs[0]), zip((theirs * 2)[-len(ours) :], ours, strict=True)
    told = [replace(event, seat=own.seat, play=own.play) for event, own in both]
    return [*said[:at], *told, *said[at + len(theirs) :]]


def _paired(
    run: Run, said: list[Event], unfit: dict[int, str], *, has_lead_in: bool
) -> tuple[Pairs, list[Event]]:
    """The run's events as far as the file goes along, and what the file has after that."""
    tags = kept_types(run.chart)
    kept = {k for k in (*SHARED, *run.chart.game.events) if k.__struct_config__.tag in tags}
    gave_up = bool(said) and _gives_up(said[-1]) and said[-1].seq not in unfit
    pairs: Pairs = []
    at, told, last = 0, 0, len(said) - gave_up
    for event in run.events:
        if type(event) not in kept or (has_lead_in and not at and _is_lead_in(event, said)):
            pairs.append((event, 0))
        elif gave_up and _gives_up(event):
            return [*pairs, (event, said[-1].seq)], []
        elif at == last:
            return pairs[:told], []
        elif (fields := _fields(type(event), type(own := said[at]))) is None:
            break
        else:
            if fields(event) != fields(own):
                event = _as_said(event, own)
            if own.seq in unfit:
                event = replace(event, **{unfit[own.seq]: getattr(own, unfit[own.seq])})
            pairs.append((event, own.seq))
            at, told = at + 1, len(pairs)
    return pairs, [] if at == last else said[at:]


@lru_cache(maxsize=1024)
def _fields(made: type[Event], stored: type[Event]) -> Callable[[Event], object] | None:
    """What reads all that the file says in such an event. None if the two are not of one type."""
    names = {*stored.__struct_fields__} - {"seq", "transition"}
    is_alike = made.__struct_config__.tag == stored.__struct_config__.tag
    return attrgetter(*names or ["type"]) if is_alike else None


def kept_types(chart: Chart) -> set[str]:
    """The types of event that both have, and in the same order."""
    return {"decision", "turn_began", "halted", "ended", *stored_events(chart.game)} - BOOKKEEPING


def _is_lead_in(event: Event, said: Sequence[Event]) -> bool:
    """From the middle of a rule, the rulebook may first repeat what the position had behind it."""
    if isinstance(event, Decision | Outcome):
        return False
    return not said or event.type != said[0].type or _as_said(event, said[0]) != event


def _as_said(event: Event, said: Event) -> Event:
    if isinstance(said, Halted):
        return replace(event, reason=said.reason)
    return replace(event, **asdict(said) | {"seq": event.seq, "transition": event.transition})


def _gives_up(event: Event) -> bool:
    """A halt that the rulebook need not share. It counts an endless turn's steps otherwise."""
    return isinstance(event, Halted) and (
        event.reason == "endless" or (event.reason == "gap" and event.state in GAPS)
    )


def _numbers(pairs: Pairs, last: int) -> list[int]:
    """An event that the file lacks takes the number of the next that it has."""
    return [(last := seq or last) for _, seq in reversed(pairs)][::-1]


def may_stop_sooner(log: Log, run: Run) -> bool:
    """Whether the release had halted, or might wait at a ruling that the rulebook has not met."""
    if log.stored is None:
        return False
    is_unsettled = bool({*run.chart.rules.open} - {*run.table.picks, *early_picks(log)})
    return is_unsettled or any(map(_gives_up, log.stored.events[-1:]))


def early_picks(log: Log) -> dict[str, str]:
    """The release asked some rulings before they mattered. Those picks stand all the same."""
    stored, asked = (
        {event.ruling: event.option for event in each if isinstance(event, Ruled)}
        for each in (log.stored.events if log.stored else (), log.events)
    )
    return {ruling: option for ruling, option in stored.items() if ruling not in asked}


def sequel_of(chart: Chart, log: Log) -> Callable[[Iterable[Event]], Iterator[Event]]:
    """Puts the events that follow a migrated log in the format of its file, to be appended."""
    stored = (log.stored or log).events
    kinds, kept, picked = stored_events(chart.game), kept_types(chart), early_picks(log)
    seq = len(stored)
    paired = (own for event, own in zip(log.events, log.seqs, strict=True) if event.type in kept)
    ahead = sum(event.type in kept for event in stored[max(paired, default=0) :])

    def sequel(events: Iterable[Event]) -> Iterator[Event]:
        nonlocal ahead, seq
        for event in events:
            if event.type in kept and ahead:
                ahead -= 1
            elif event.type in kept or (isinstance(event, Ruled) and event.ruling not in picked):
                kind, seq = kinds.get(event.type, type(event)), seq + 1
                fields = {name: getattr(event, name) for name in kind.__struct_fields__}
                if isinstance(event, Halted) and event.reason == "turn_limit":
                    fields["state"] = state_at_the_limit(chart.game.name)
                yield replace(kind(**fields), seq=seq, transition=RESUMED)

    return sequel
