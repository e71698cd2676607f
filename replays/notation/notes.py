"""The body of a game in notation, read into steps."""

import re
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from rulechart.events import limits
from rulechart.events.errors import quoted, suggest
from rulechart.events.event import UNKNOWN
from rulechart.model.chart.cards import loose
from rulechart.model.chart.prompt import CHANCE, REFEREE
from rulechart.model.dialect.dialect import Dialect, Step
from rulechart.model.dialect.quoting import sealed
from rulechart.model.dialect.spelling import Lexicon, Misread
from rulechart.model.language.notation.dialect import RulebookDialect
from rulechart.replays.notation.lines import TURN, Faults, Line, within_limit

_WINS = re.compile(r"(?:the )?(.{1,130}?) (?:wins?|won)(?: the game)?\W*", re.IGNORECASE)
_DRAWN = ("draw", "adraw", "drawn", "drawngame", "thegameisadraw", "nobodywins")
_EXPECTS = "expect totals 25-9, expect winner SEAT, expect score 12, or expect illegal"


class Expectation(Struct, frozen=True):
    """`subject` is `totals`, `winner`, `illegal`, or the name of a figure such as `score`."""

    line: int
    text: str
    subject: str
    value: str


class Closing(Struct, frozen=True):
    """The last line: the game `ended`, or it is `unfinished` and stops exactly here."""

    line: int
    how: Literal["ended", "unfinished"]
    winner: str | None = None


class Notes(Struct):
    steps: list[Step] = []
    picks: dict[str, str] = {}
    expectations: list[Expectation] = []
    closing: Closing | None = None
    last_turn: int | None = None

    @property
    def ended(self) -> bool:
        return self.closing is not None and self.closing.how == "ended"

    def without_guesses(self) -> "Notes":
        """Only what was seen at the table."""
        seen = {(s.seat, s.turn) for s in self.steps if s.kind == "draw" and not s.guessed}
        steps = [
            replace(step, text=UNKNOWN, guessed=False) if step.guessed else step
            for step in self.steps
            if not step.guessed or (step.kind == "draw" and (step.seat, step.turn) in seen)
        ]
        return replace(self, steps=steps)


def read_notes(
    body: Sequence[Line], dialect: Dialect, seats: Sequence[str], faults: Faults
) -> Notes:
    notes = Notes()
    for line in body:
        try:
            _read(notes, line, dialect, seats)
        except Misread as error:
            faults.add(error, line)
        if len(notes.steps) > limits.NOTED_STEPS:
            cause = f"more than the limit of {limits.NOTED_STEPS} moves, draws and rolls"
            faults.add(Misread(cause), line)
            break
    return notes


def is_play(line: Line, dialect: Dialect, seats: Sequence[str]) -> bool:
    """Whether a line says something of the play. A title such as `Good game` does not."""
    notes = Notes()
    try:
        _read(notes, line, dialect, seats)
    except Misread:
        return re.match(r"expects? (totals?|winner|.*\d)", line.text, re.IGNORECASE) is not None
    return bool(notes.steps or notes.picks or notes.expectations)


def _read(notes: Notes, line: Line, dialect: Dialect, seats: Sequence[str]) -> None:
    first, _, rest = within_limit(line.text).partition(" ")
    if loose(first) in ("expect", "expects"):
        notes.expectations.append(_expectation(line, rest))
        return
    if notes.closing is not None:
        raise Misread(
            f"line {notes.closing.line} closes the game, so nothing can follow it; "
            'the result of a battle is written "expect winner SEAT"'
        )
    if turn := TURN.fullmatch(line.text.replace(":", "")):
        _begin_turn(notes, int(turn[1]))
    elif closing := _closing(line, dialect, seats):
        notes.closing = closing
    elif loose(first) == REFEREE:
        notes.steps += _placed(_referee(notes, rest, dialect), line, notes)
    else:
        notes.steps += _placed(read_action(line, dialect, seats), line, notes)


def read_action(line: Line, dialect: Dialect, seats: Sequence[str]) -> list[Step]:
    subjects = {loose(name): name for name in (CHANCE, *dialect.sides, *seats)}
    first, _, rest = line.text.partition(" ")
    if exact := next((seat for seat in seats if first == sealed(seat)), ""):
        return dialect.read(exact, rest)
    words = re.sub(r"^the ", "", line.text, flags=re.IGNORECASE).split(" ")
    for count in (1, 2, 3, 4):
        seat = subjects.get(loose("".join(words[:count])))
        if seat is not None and (seat != CHANCE or type(dialect) in (Dialect, RulebookDialect)):
            return dialect.read(seat, " ".join(words[count:]))
    if line.key:
        raise Misread(f"a line such as {quoted(line.key + ': ...')} belongs at the top")
    if loose(words[0]) in map(loose, dialect.chart.seats_on_offer):
        raise Misread(f"{words[0]} is not among the players, who are {', '.join(seats)}")
    hint = suggest(words[0], [*seats, "turn", "expect"])
    raise Misread(f"a line starts with a seat, turn or expect, not {quoted(words[0])}{hint}")


def _placed(steps: Sequence[Step], line: Line, notes: Notes) -> list[Step]:
    return [replace(step, line=line.number, turn=notes.last_turn) for step in steps]


def _begin_turn(notes: Notes, turn: int) -> None:
    if notes.last_turn is not None and turn <= notes.last_turn:
        raise Misread(f"turn {turn} cannot follow turn {notes.last_turn}")
    if not 1 <= turn <= limits.TURNS:
        raise Misread(f"turns are numbered from 1 to {limits.TURNS}")
    notes.last_turn = turn


def _closing(line: Line, dialect: Dialect, seats: Sequence[str]) -> Closing | None:
    if loose(line.text) == "unfinished":
        return Closing(line.number, "unfinished")
    if loose(line.text) in _DRAWN:
        return Closing(line.number, "ended")
    wins = _WINS.fullmatch(line.text)
    if wins is None:
        return None
    is_any = isinstance(dialect, RulebookDialect)
    sides = (*dialect.sides, *seats) if is_any else dialect.sides or seats
    if winner := Lexicon(sides, "side").exactly(wins[1]):
        return Closing(line.number, "ended", winner)
    if " " in wins[1]:
        return None
    if type(dialect) is Dialect:
        return Closing(line.number, "ended", wins[1])
    raise Misread(f"no side {quoted(wins[1])}{suggest(wins[1], sides)}")


def _referee(notes: Notes, text: str, dialect: Dialect) -> list[Step]:
    said = re.fullmatch(r"(?:picks? (\S+?)[ =:]+(.+)|follows? (.+))", text, re.IGNORECASE)
    if said is None:
        raise Misread('this is written like "referee picks RULING = OPTION"')
    if said[3]:
        return [Step("overrule", REFEREE, said[3])]
    game = dialect.chart.game
    key = Lexicon((ruling.key for ruling in game.rulings), "ruling").find(said[1])
    pick = Lexicon(game.ruling(key).options, f"choice for {key}").find(said[2])
    if notes.picks.setdefault(key, pick) != pick:
        raise Misread(f"the referee has picked {notes.picks[key]} for {key}, and that stands")
    return []


def _expectation(line: Line, text: str) -> Expectation:
    first, _, rest = text.partition(" ")
    subject = {"total": "totals"}.get(loose(first), loose(first))
    if subject == "totals":
        numbers = re.fullmatch(r"\d{1,9}(?:(?: ?[-\u2010-\u2015:] ?| to )\d{1,9})+\W*", rest)
        if numbers:
            return Expectation(line.number, line.text, subject, "-".join(re.findall(r"\d+", rest)))
    elif subject == "illegal" or (subject == "winner" and rest):
        return Expectation(line.number, line.text, subject, rest.strip("(). "))
    elif figure := re.fullmatch(r"(.+?) (-?\d{1,9})\W*", text):
        return Expectation(line.number, line.text, loose(figure[1]), str(int(figure[2])))
    raise Misread(f"write {_EXPECTS}")
