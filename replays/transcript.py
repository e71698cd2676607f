"""A log, written as notation."""

import json
import re
from bisect import bisect_left
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from itertools import groupby

import msgspec
from msgspec.structs import asdict, replace

from rulechart.events.errors import printable
from rulechart.events.event import (
    Decision,
    Draw,
    Ended,
    Event,
    Outcome,
    Overruled,
    Ruled,
    TurnBegan,
)
from rulechart.events.header import PERSON, Header
from rulechart.events.log import Log
from rulechart.model.chart.cards import Card, loose
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.prompt import CHANCE, REFEREE
from rulechart.model.chart.view import events_seen, seat_named
from rulechart.model.dialect.dialect import Dialect, Step, dialect_of
from rulechart.model.dialect.quoting import in_quotes
from rulechart.model.editions.catalog import todays
from rulechart.model.editions.editing import base_rules
from rulechart.model.language.notation.dialect import RulebookDialect
from rulechart.model.language.notation.noting import steps_noted
from rulechart.model.runners.engines import start_run
from rulechart.model.runners.run import Run
from rulechart.replays.follow import answer_in
from rulechart.replays.turns import effects_of

Asked = tuple[Step, Sequence[str]]
"""A step, and the options that it was picked from."""


def write_notation(chart: Chart, log: Log, seat: str | None = None) -> str:
    """Notation that reads back to the same events; with a `seat`, only what that seat knew."""
    header, events = log.header, log.events
    seat = seat and seat_named(seat, header.seat_names)
    dialect = dialect_of(chart)
    end = events[-1] if events and isinstance(events[-1], Ended) else None
    if isinstance(dialect, RulebookDialect):
        first = chart.table(header.seat_names, header.start).turn
        menus, plain = {}, []
        for at, run, options in _questions(chart, log) if dialect.passes else ():
            menus[at] = options
            plain += [at] * bool(seat and _is_plain_to(seat, run, options, events[at]))
        noted = steps_noted(events, dialect, seat, first, menus, plain)
        asked: list[Asked] = [(step, step.others) for step in noted]
    else:
        asked = list(_steps(chart, log, seat))
    steps = _needed(asked, dialect, is_whole=bool(end or seat))
    comments = {} if seat else dict(header.comments)
    texts = [
        *_comment(comments.pop(0, "")),
        *map(_tidied, _heading(chart, (log.stored or log).header, seat)),
    ]
    remarks = _by_step(comments, steps)
    for turn, in_turn in groupby(steps, lambda step: step.turn):
        texts += ["", f"turn {turn}"] if turn else [""]
        for group in _lines(in_turn, remarks):
            who, remark = group[0].seat, _comment(remarks.get(group[0].line, ""))
            words = (step.text for step in group) if who == REFEREE else dialect.write(group)
            lines = [_tidied(f"{_subject(who, header.seat_names)} {text}") for text in words]
            is_beside = len(remark) == 1 and not any("#" in c.name for c in chart.rules.cards)
            texts += [f"{lines[0]}  {remark[0]}", *lines[1:]] if is_beside else [*remark, *lines]
    closing = "unfinished" if end is None else f"{end.winner} wins" if end.winner else "draw"
    return "\n".join([*texts, "", _tidied(closing), *_comment(remarks.get(0, "")), ""])


def _tidied(line: str) -> str:
    return printable(" ".join(line.split())).replace("#", "\\#")


def _comment(text: str) -> list[str]:
    return [f"# {printable(' '.join(line.split()))}" for line in text.split("\n") if line]


def _by_step(comments: Mapping[int, str], steps: Sequence[Step]) -> dict[int, str]:
    """Each comment goes with the first step from its event on, or under 0 if there is none."""
    places, found = sorted(step.line for step in steps), dict[int, str]()
    for seq, text in sorted(comments.items()):
        place = next(iter(places[bisect_left(places, seq) :][:1]), 0)
        found[place] = f"{found.get(place, '')}\n{text}"
    return found


def _lines(steps: Iterable[Step], remarks: Container[int]) -> list[list[Step]]:
    """Runs of one seat's steps of one kind. A comment starts a new one."""
    groups: list[list[Step]] = []
    for step in steps:
        last = groups[-1][-1] if groups else None
        if last is None or (last.seat, last.kind) != (step.seat, step.kind) or step.line in remarks:
            groups.append([])
        groups[-1].append(step)
    return groups


def _subject(who: str, seats: Sequence[str]) -> str:
    """A seat's name, in quotes if a line that starts with it could mean something else."""
    spelt = loose(who)
    is_word = re.fullmatch(r"the|expects?|referee|chance|turn.*|", spelt)
    is_shared = [loose(seat) for seat in seats].count(spelt) > 1
    return in_quotes(who) if who in seats and (is_word or is_shared) else who


def _heading(chart: Chart, header: Header, seat: str | None) -> Iterator[str]:
    usual = base_rules(chart.game)
    cards = _usual_cards(chart)
    yield from _game(chart)
    if chart.game.players is not None:
        yield f"players: {', '.join(header.seat_names)}"
    yield from (f"{s.name} player: {s.player}" for s in header.seats if s.player != PERSON)
    for key, value in chart.rules.values.items():
        if value != usual[key]:
            is_word = isinstance(value, str) and value.isidentifier()
            yield f"{key}: {value if is_word else json.dumps(value)}"
    if [*map(asdict, chart.rules.cards)] != [*map(asdict, cards)]:
        yield from _cards(chart, cards)
    if seat is None:
        yield from [f"seed: {header.seed}"] * (header.seed is not None)
        yield from [f"note: {header.note}"] * bool(header.note)
        if header.start is not None:
            # Two spaces together would be tidied away, and a copy's id has them.
            position = json.dumps(msgspec.to_builtins(header.start)).replace("  ", " \\u0020")
            yield f"position: {position}"


def _game(chart: Chart) -> Iterator[str]:
    """A rulebook that is not a shipped one goes by its file, as amendments do."""
    if chart.game.rulebook is None:
        yield f"game: {chart.game.name}"
        return
    book, today = chart.game.rulebook.as_logged(), todays(chart.game)
    is_shipped = today and today.rulebook and today.rulebook.text == book.text
    yield f"game: {chart.game.name if is_shipped else json.dumps(book.name)}"
    yield from (f"amend: {json.dumps(text.name)}" for text in book.amendments)


def _usual_cards(chart: Chart) -> Sequence[Card]:
    """Those that the heading's `game` comes with. A rulebook in a log has no sheet beside it."""
    today, book = todays(chart.game), chart.game.rulebook
    is_shipped = today and today.rulebook and book and today.rulebook.text == book.text
    return base_rules(today if today and is_shipped else chart.game).cards


def _cards(chart: Chart, usual: Sequence[Card]) -> Iterator[str]:
    """Only the edited cards, unless cards have come, gone or moved."""
    own = chart.rules.cards
    if [(card.deck, card.name) for card in own] != [(card.deck, card.name) for card in usual]:
        yield "cards: listed"
        yield from (f"card: {json.dumps(row)}" for row in chart.rules.rows)
        return
    for card, former in zip(own, usual, strict=True):
        old, new = (asdict(each) for each in (former, card))
        if changed := {key: value for key, value in new.items() if value != old.get(key)}:
            yield f"card: {json.dumps({'deck': card.deck, 'name': card.name, **changed})}"


def _questions(chart: Chart, log: Log) -> Iterator[tuple[int, Run, Sequence[str]]]:
    """The game before each move, and the options, by the move's place in the log."""
    run = start_run(chart, log.header.seat_names, log.header.start)
    for at, event in enumerate(log.events):
        if isinstance(event, Overruled):
            run.overrule(event.transition)
        elif answer := answer_in(event):
            if run.prompt is None or answer[1] not in run.prompt.options:
                return
            if isinstance(event, Decision):
                yield at, run, run.prompt.options
            run.answer(answer[1])


def _is_plain_to(seat: str, run: Run, options: Sequence[str], made: Event) -> bool:
    """Whether a seat can tell a quiet move of one word from the others by what it is then told."""

    def told(move: str) -> list[str]:
        (other := run.copy()).answer(move)
        return [text for event in events_seen(other.events, seat) if (text := event.tell())]

    if not isinstance(made, Decision) or not options[1:] or any(" " in each for each in options):
        return False
    own = told(made.move)
    return all(told(each) != own for each in options if each != made.move)


def _steps(chart: Chart, log: Log, seat: str | None) -> Iterator[Asked]:
    seats, start = log.header.seat_names, log.header.start
    run, events, turn = start_run(chart, seats, start), log.events, chart.table(seats, start).turn
    for event in events:
        prompt, answer = run.prompt, answer_in(event)
        turn = event.turn if isinstance(event, TurnBegan) else turn
        if isinstance(event, Overruled):
            yield (
                Step("overrule", REFEREE, f"follows {event.transition}", line=event.seq, turn=turn),
                (),
            )
            run.overrule(event.transition)
        elif answer is not None and prompt is not None:
            if seat is None or _is_known(event, events, seat):
                step = _step(event, run.seats)
                yield replace(step, turn=turn, line=event.seq), prompt.options
            run.answer(answer[1])


def _step(event: Event, seats: Sequence[str]) -> Step:
    if isinstance(event, Ruled):
        return Step("overrule", REFEREE, f"picks {event.ruling} = {event.option}")
    if isinstance(event, Decision):
        return Step("move", event.seat, event.move, guessed=event.inferred)
    assert isinstance(event, Outcome)
    who = seat if (seat := getattr(event, "seat", "")) in seats else CHANCE
    if isinstance(event, Draw):
        return Step("draw", who, event.card, guessed=event.inferred)
    return Step("roll", who, event.outcome, guessed=event.inferred)


def _is_known(event: Event, events: Sequence[Event], seat: str) -> bool:
    """Another seat's move is known by its effects."""
    if not isinstance(event, Decision) or event.seat == seat:
        seen = event.seen_by(seat)
        return seen is not None and answer_in(seen) == answer_in(event)
    effects = effects_of(event, events)
    return bool(effects) and all(e.seen_by(seat) == e for e in effects)


def _needed(asked: Sequence[Asked], dialect: Dialect, *, is_whole: bool) -> list[Step]:
    """A pass is left out unless the next line would then be taken for the answer.

    In a game that stops short, the last pass also marks the spot.
    """
    kept: list[Step] = []
    following: Step | None = None
    for step, options in reversed(asked):
        if step.kind == "move" and step.text in dialect.passes and (following or is_whole):
            same = following is not None and (following.seat, following.turn) == (
                step.seat,
                step.turn,
            )
            if not (same and following is not None and following.text in options):
                continue
        kept.append(step)
        following = following if step.seat == REFEREE else step
    return kept[::-1]
