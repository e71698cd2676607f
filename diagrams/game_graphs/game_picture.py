"""Game graphs: one game turn by turn, or two with their shared start and the fork."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from pathlib import PurePath

from msgspec.structs import replace

from rulechart.diagrams.formats.picture import Arrow, Box, Line, Look, Picture, shown
from rulechart.diagrams.game_graphs.endings import draw_result, draw_trouble
from rulechart.diagrams.game_graphs.trouble import halt_words, trouble_in
from rulechart.diagrams.game_graphs.turns import Moment, Turn, moments_of
from rulechart.diagrams.rule_diagrams.edition import edition_of
from rulechart.events.errors import InputError, Problem
from rulechart.events.event import Battle, Decision, Event, Halted, Outcome, TurnBegan, titled
from rulechart.model.chart.fingerprint import fingerprint
from rulechart.model.chart.view import seat_named
from rulechart.replays.record import Record
from rulechart.replays.replay import Replay, replay_record

TURNS_SHOWN = 120
"""A longer game keeps this many turns, from its start and its end."""

LEGEND: dict[Look, str] = {
    "turn": "A turn or step",
    "battle": "A battle",
    "loss": "What came of it",
    "choice": "A player decides",
    "chance": "Chance",
    "luck": "Chance",
    "fork": "The fork",
    "problem": "The problem",
    "end": "End",
}


class Told:
    """A game as far as its rules believe it, and as `seat` knew it."""

    def __init__(self, record: Record, seat: str | None = None) -> None:
        self.seat = None if seat is None else seat_named(seat, record.log.header.seat_names)
        self.replay: Replay = replay_record(record)
        self.chart, self.header = record.chart, record.log.header
        self.name = PurePath(record.log.file).name
        self.moments = moments_of(self.replay.record, self.seat)
        found = self.replay.disagreement
        self.fault = found and Problem(found.message, found.file, found.line)
        self.trouble = trouble_in(self.replay)

    def end(self, picture: Picture, after: str, width: int) -> None:
        # The steps to a problem, and its message, can tell what the other seats hold.
        if self.trouble is not None and self.seat is None:
            draw_trouble(picture, self.replay, self.trouble, after, width)
        else:
            draw_result(picture, self.replay, after, self.seat)

    def caption(self) -> str:
        players = ", ".join(f"{titled(each.name)} ({each.player})" for each in self.header.seats)
        parts = [players]
        if self.seat is not None:
            parts.append(f"As {titled(self.seat)} saw it")
        elif self.header.note and self.trouble is None:
            parts.append(self.header.note[:300])
        if self.header.start is not None:
            parts.append("From a stated position")
        return ". ".join(parts)


def game_picture(game: Told, *, full: bool = False) -> Picture:
    """A row for each turn: what was played, the battle, and what came of it."""
    picture = Picture(game.chart.game.title or game.chart.game.name, game.caption())
    last = _start(picture)
    brief = any(isinstance(moment.event, Battle) for moment in game.moments)
    for number, (heading, turn) in enumerate(_turns(game, game.moments, full)):
        row = [Box(f"t{number}", "elsewhere", (heading,))]
        if turn is not None:
            row = _row(f"t{number}", heading, turn, brief)
        picture.boxes += row
        picture.arrows.append(Arrow(last, row[0].id, straight=True))
        picture.arrows += [Arrow(a.id, b.id, way="across") for a, b in pairwise(row)]
        last = row[0].id
    game.end(picture, last, 340)
    return _with_legend(picture)


def _row(id: str, heading: Line, turn: Turn, brief: bool) -> list[Box]:
    opening, outcome, tip = [heading, *turn.opening(brief)], turn.outcome(), turn.story()
    if not turn.battles and not turn.lost:
        return [Box(id, "turn", (*opening, *outcome), tip, width=240 if brief else 340)]
    row = [Box(id, "turn", tuple(opening), tip, width=240 if brief else 340)]
    if turn.battles:
        row.append(Box(f"{id}_battle", "battle", (*turn.verdict(), *turn.battle()), tip, width=290))
    if outcome:
        row.append(Box(f"{id}_outcome", "loss", tuple(outcome), tip, width=200))
    return row


def fork_picture(one: Told, other: Told, *, full: bool = False) -> Picture:
    """The turns that two games share, their first difference, and each one's way from there."""
    game = one.chart.game
    if other.chart.game.name != game.name:
        raise InputError(f"these are games of {game.name} and {other.chart.game.name}, not of one")
    shared = 0
    for mine, theirs in zip(one.moments, other.moments, strict=False):
        if _gist(mine.event) != _gist(theirs.event):
            break
        shared += 1
    names = [one.name, other.name] if one.name != other.name else ["", ""]
    names = [
        name or f"the {nth} game" for name, nth in zip(names, ("first", "second"), strict=True)
    ]
    seen = f". As {titled(one.seat)} saw them" if one.seat else ""
    picture = Picture(game.title or game.name, f"{' and '.join(names)}{seen}")
    last = _column(picture, one, one.moments[:shared], _start(picture), "shared", full)
    if shared == len(one.moments) == len(other.moments):
        picture.subtitle += ". The two games are the same"
        one.end(picture, last, 340)
        return _with_legend(picture)
    seq = shared + 1 if one.seat else one.replay.record.log.own_seq(shared + 1)
    where = f"The games part at event {seq}"
    picture.boxes.append(Box("fork", "fork", (Line(where, "heading"),)))
    picture.arrows.append(Arrow(last, "fork", straight=True))
    for side, told, name in zip("ab", (one, other), names, strict=True):
        rest = told.moments[shared:]
        lines = Line(name, "heading"), Line(_first_step(told, rest))
        picture.boxes.append(Box(side, "fork", lines, width=340))
        picture.arrows.append(Arrow("fork", side))
        told.end(picture, _column(picture, told, rest, side, side, full), 340)
    picture.notes += _rule_differences(one, other, names)
    return _with_legend(picture)


def _column(
    picture: Picture, game: Told, moments: Sequence[Moment], last: str, name: str, full: bool
) -> str:
    """One box for each turn, so that two games fit side by side. Returns the last box."""
    brief = any(isinstance(moment.event, Battle) for moment in game.moments)
    for number, (heading, turn) in enumerate(_turns(game, moments, full)):
        box = Box(f"{name}{number}", "elsewhere", (heading,))
        if turn is not None:
            lines = [heading, *turn.opening(brief)]
            if turn.battles:
                title = Line(f"{heading.text}: {turn.verdict()[0].text}", "heading")
                lines = [
                    title,
                    *turn.verdict()[1:],
                    *lines[1:] * full,
                    *turn.battle() * (full or not number),
                ]
            lines += [
                Line(line.text, "plain" if line.role == "heading" else line.role)
                for line in turn.outcome()
            ]
            look: Look = "battle" if turn.battles else "turn"
            box = Box(box.id, look, tuple(lines), turn.story(), width=340)
        picture.boxes.append(box)
        picture.arrows.append(Arrow(last, box.id, straight=True))
        last = box.id
    return last


def _turns(game: Told, moments: Sequence[Moment], full: bool) -> Iterator[tuple[Line, Turn | None]]:
    """Each turn under its heading. None stands for those that a long game leaves out."""
    groups = [list(group) for _, group in groupby(moments, lambda moment: moment.turn)]
    skipped = range(TURNS_SHOWN // 2, len(groups) - TURNS_SHOWN // 2)
    for at, group in enumerate(groups):
        if at in skipped and len(skipped) > 1:
            if at == skipped[0]:
                last = groups[skipped[-1]][0].turn
                yield Line(f"Turns {group[0].turn} to {last} are not drawn"), None
            continue
        turn, begins = Turn(game.chart, group, full), isinstance(group[0].event, TurnBegan)
        if turn.number:
            heading = f"Turn {turn.number}{'' if begins else ', continued'}"
        else:
            heading = "Set-up" if game.moments[-1].turn else "The game"
        if begins or turn.story():
            yield Line(heading, "heading"), turn


def _gist(event: Event) -> Event:
    """An event without what can differ between two accounts of the same play."""
    event = replace(event, seq=0, transition="")
    if isinstance(event, Decision):
        return replace(event, legal=0)
    return replace(event, inferred=False) if isinstance(event, Outcome) else event


def _first_step(game: Told, rest: Sequence[Moment]) -> str:
    if not rest:
        return "It stops here."
    event = rest[0].event
    if isinstance(event, Decision):
        return f"{titled(event.seat)} chooses: {event.move}"
    edge = game.chart.edges.get(event.transition)
    if isinstance(event, Halted):
        return halt_words(game.chart, event, game.seat)
    if edge and (edition := edition_of(game.chart)) and not event.tell():
        rule = edition.rule_at(edge.source)
        return game.chart.rules.words(rule) if rule else "The rules go on."
    return event.tell() or (f"The rules go on: {edge.says}" if edge else event.type)


def _rule_differences(one: Told, other: Told, names: Sequence[str]) -> Iterator[Line]:
    mine, theirs = one.chart.rules, other.chart.rules
    for key, value in mine.values.items():
        if theirs.values.get(key, value) != value:
            yield Line(f"{key}: {shown(value)} in {names[0]}, {shown(theirs[key])} in {names[1]}")
    if fingerprint(one.chart.game) != fingerprint(other.chart.game):
        yield Line("The two games were played by different rulebooks.")
    if mine.rows != theirs.rows:
        yield Line("The two games were played with different cards.")


def _start(picture: Picture) -> str:
    picture.boxes.append(Box("start", "start"))
    return "start"


def _with_legend(picture: Picture) -> Picture:
    looks = {box.look for box in picture.boxes}
    picture.legend = {look: words for look, words in LEGEND.items() if look in looks}
    return picture
