"""The body of a game in notation, read into steps."""

import re
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from rulechart.events import limits
from rulechart.events.errors import quoted, suggest
from rulechart.events.event import UNKNOWN
from rulechart.events.header import Seat
from rulechart.model.chart.cards import loose
from rulechart.model.chart.prompt import REFEREE
from rulechart.model.dialect.dialect import Dialect, Step
from rulechart.model.dialect.spelling import Lexicon, Misread
from rulechart.replays.notation.lines import ROUND, Faults, Line, turn_of, within_limit
from rulechart.replays.notation.results import Closing, Expectation, Results, expectation
from rulechart.replays.notation.speakers import Speakers

_BULLET = re.compile(r"^(?:[-*\u2022]|\d{1,3}[.)]) (?=[^\W\d])")


class Notes(Struct):
    """`slips` has each near miss that was taken: its line, what was typed, and the name.

    `could_end` is a last line that was taken for a battle, though it could have closed the game.
    """

    steps: list[Step] = []
    picks: dict[str, str] = {}
    expectations: list[Expectation] = []
    closing: Closing | None = None
    could_end: Closing | None = None
    last_turn: int | None = None
    slips: list[tuple[int, str, str]] = []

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

    def left_open(self) -> "Notes":
        """With the closing line taken for the result of the latest battle."""
        said = [self.closing.of_a_battle()] if self.closing else []
        expectations = sorted([*self.expectations, *said], key=lambda each: each.line)
        return replace(self, expectations=expectations, closing=None)


def read_notes(
    body: Sequence[Line], dialect: Dialect, seats: Sequence[Seat], faults: Faults
) -> Notes:
    reader = _Reader(dialect, seats)
    for line in body:
        try:
            reader.read(line)
        except Misread as error:
            faults.add(error, line)
        if len(reader.notes.steps) > limits.NOTED_STEPS:
            cause = f"more than the limit of {limits.NOTED_STEPS} moves, draws and rolls"
            faults.add(Misread(cause), line)
            break
    # The rules would settle these, but notes with a fault are not played.
    for doubt in reader.doubts if faults else ():
        faults.add(*doubt)
    faults.sort(key=lambda fault: fault.line)
    return reader.notes


def is_play(line: Line, dialect: Dialect, seats: Sequence[Seat], *, or_end: bool = False) -> bool:
    """Whether a line says something of the play. A title such as `Good game` does not."""
    reader = _Reader(dialect, seats)
    try:
        reader.read(line)
    except Misread:
        return re.match(r"expects? (totals?|winner|.*\d)", line.text, re.IGNORECASE) is not None
    notes = reader.notes
    if or_end:
        return bool(notes.steps or notes.picks or notes.expectations or notes.closing)
    is_meant = line.text.lower().startswith("expect") and notes.expectations
    return bool((notes.steps and not notes.slips) or notes.picks or is_meant)


class _Reader:
    def __init__(self, dialect: Dialect, seats: Sequence[Seat]) -> None:
        self.dialect, self.speakers = dialect, Speakers(dialect, seats)
        self.results = Results(dialect, self.speakers)
        self.notes = Notes()
        self.doubts: list[tuple[Misread, Line]] = []
        self._seat = ""
        """Whom a line is about, if it names nobody."""
        self._earliest = 0

    def read(self, line: Line) -> None:
        notes, line = self.notes, replace(line, text=_BULLET.sub("", line.text))
        first, _, rest = within_limit(line.text).partition(" ")
        if loose(first) in ("expect", "expects"):
            notes.expectations.append(expectation(line, rest))
            return
        if notes.closing is not None:
            if not self.results.closing(line) and (checks := self.results.checks(line)):
                notes.expectations += checks
                return
            if notes.closing.is_plain:
                raise Misread(
                    f"line {notes.closing.line} closes the game, so nothing can follow it; "
                    'to start another, write "game: NAME"'
                )
            self.notes = notes = notes.left_open()
        if heading := ROUND.match(line.text):
            self._begin(turn_of(line, self.dialect.mixed))
            if rest := line.text[heading.end() :]:
                self.read(replace(line, text=rest, key=""))
        elif closing := self.results.closing(line):
            notes.closing = closing
        elif loose(first) == REFEREE:
            self._add(_referee(notes, rest, self.dialect), line)
        else:
            self._action_or_check(line)

    def _action_or_check(self, line: Line) -> None:
        self.dialect.slips.clear()
        try:
            steps = self._action(line)
        except Misread:
            if checks := self.results.checks(line):
                self.notes.expectations += checks
            elif len(parts := self.speakers.apart(line.text)) > 1:
                for part in parts:
                    self.read(replace(line, text=part, key=""))
            else:
                raise
            return
        self._add(steps, line)
        names = " ".join(f"{step.text} {step.card} {' '.join(step.others)}" for step in steps)
        slips = self.dialect.slips.items()
        self.notes.slips += [(line.number, typed, name) for typed, name in slips if name in names]
        alone = (s for s in steps if s.doubt and s.text.partition(" ")[2] == s.card)
        self.doubts += [(Misread(step.doubt, "ambiguous"), line) for step in alone][:1]

    def _action(self, line: Line) -> list[Step]:
        seat, words = self.speakers.first_in(line.text)
        is_player = seat in self.speakers.seats
        if is_player and (loose(words) in ("turn", "go") or (not words and line.key)):
            self._seat = seat
            self._hand_over(seat)
            return []
        if is_player and re.match(r"turn\W+\w", words) and "'s " in line.text:
            self._hand_over(seat)
            words = re.sub(r"^turn\W+", "", words)
        if seat:
            self._seat = seat if is_player else self._seat
            return self.dialect.read(seat, words)
        first = words.partition(" ")[0]
        if line.key:
            raise Misread(f"a line such as {quoted(line.key + ': ...')} belongs at the top")
        if loose(first) in map(loose, self.dialect.chart.seats_on_offer):
            names = ", ".join(self.speakers.seats)
            raise Misread(f"{first} is not among the players, who are {names}")
        words = re.sub(r"(?i)^(?:(?:and|then|she|he|they) )+", "", words)
        if self._seat and self.dialect.is_verb(words.partition(" ")[0]):
            return self.dialect.read(self._seat, words)
        if acted := self._by_a_card(words):
            return self.dialect.read(*acted)
        hint = suggest(first, [*self.speakers.seats, "turn", "expect"])
        hint += '; name the players like "players: Ann (SEAT), ..."' * ("did you" not in hint)
        raise Misread(f"a line starts with a seat, turn or expect, not {quoted(first)}{hint}")

    def _by_a_card(self, text: str) -> tuple[str, str] | None:
        """`Trap Jaw whips Teela` is about the one seat whose deck has that card."""
        words = text.split(" ")
        at = next((at for at, word in enumerate(words[:7]) if at and self.dialect.is_verb(word)), 0)
        decks = self.dialect.chart.rules.decks
        name = self.dialect.cards("").exactly(" ".join(words[:at]))
        owners = [seat for seat in self.speakers.seats if name in decks.get(seat, ())]
        return (owners[0], " ".join(words[at:])) if len(owners) == 1 else None

    def _hand_over(self, seat: str) -> None:
        """Where passes go unwritten, `Bloom's turn` tells her next turn from her last."""
        seats = self.speakers.seats
        if self.dialect.passes and not self.dialect.mixed and self.notes.last_turn is None:
            self._earliest += (seats.index(seat) - self._earliest) % len(seats) + 1

    def _begin(self, turn: int | None) -> None:
        last = self.notes.last_turn
        if turn is None:
            return
        if last is not None and turn <= last:
            raise Misread(f"turn {turn} cannot follow turn {last}")
        if not 1 <= turn <= limits.TURNS:
            raise Misread(f"turns are numbered from 1 to {limits.TURNS}")
        self.notes.last_turn = turn

    def _add(self, steps: Sequence[Step], line: Line) -> None:
        when = {"line": line.number, "turn": self.notes.last_turn, "earliest": self._earliest}
        self.notes.steps += [replace(step, **when) for step in steps]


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
