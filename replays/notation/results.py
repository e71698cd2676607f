"""The lines that say how things stand: `expect`, a bare score, and who has won."""

import re
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from rulechart.events.errors import quoted, suggest
from rulechart.events.event import Battle
from rulechart.model.chart.cards import loose
from rulechart.model.chart.table import Table
from rulechart.model.dialect.dialect import Dialect
from rulechart.model.dialect.spelling import Lexicon, Misread
from rulechart.replays.notation.lines import Line
from rulechart.replays.notation.speakers import Speakers

_SCORE = r"\d{1,9}(?:(?: ?[-\u2010-\u2015:] ?| to | vs?\.? )\d{1,9})+"
_WINS = re.compile(
    r"(?:the )?(.{1,130}?) (?:wins?|won|takes?(?= )|took(?= ))"
    r"(?: (?:the|this|that) (game|battle|round|trick)|(?: (it)))?\W*",
    re.I,
)
_FIGURE = re.compile(r"(.{1,130}?)(?: is| now| is now)?(?: ?[:=] ?| )(-?\d{1,9})\W*", re.I)
_LABEL = re.compile(
    rf"^(?:scores?|totals?|result):? (?={_SCORE}|(?!is |now )\w+ (?:\d|wins?))", re.I
)
_DRAWN = ("draw", "adraw", "drawn", "nobodywins")
_TIED = ("tie", "atie", "tied")
_EXPECTS = "expect totals 25-9, expect winner SEAT, expect score 12, or expect illegal"


class Expectation(Struct, frozen=True):
    """`subject` is `totals`, `winner`, `illegal`, or the name of a figure such as `score`.

    Beside the name of the winner, the totals may be in `any order`.
    """

    line: int
    text: str
    subject: str
    value: str


class Closing(Struct, frozen=True):
    """The last line: the game `ended`, or it is `unfinished` and stops exactly here.

    It `is_plain` if it can only be about the whole game, as `good wins the game` is.
    """

    line: int
    how: Literal["ended", "unfinished"]
    winner: str | None = None
    is_plain: bool = True
    text: str = ""

    def could_mean(self, battle: Battle) -> bool:
        return not self.is_plain and loose(battle.winner or "") == loose(self.winner or "")

    def of_a_battle(self) -> Expectation:
        return Expectation(self.line, self.text, "winner", self.winner or "nobody")


def figures_on(table: Table) -> dict[str, int]:
    gauges = {f"{gauge.seat} {gauge.name}".strip().lower(): gauge.value for gauge in table.gauges()}
    return {**table.summary(), **gauges}


def expectation(line: Line, text: str) -> Expectation:
    first, _, rest = text.partition(" ")
    subject = {"total": "totals"}.get(loose(first), loose(first))
    if subject == "totals":
        if re.fullmatch(rf"{_SCORE}\W*", rest):
            return Expectation(line.number, line.text, subject, "-".join(re.findall(r"\d+", rest)))
    elif subject == "illegal" or (subject == "winner" and rest):
        return Expectation(line.number, line.text, subject, rest.strip("(). "))
    elif figure := re.fullmatch(r"(.+?) (-?\d{1,9})\W*", text):
        return Expectation(line.number, line.text, loose(figure[1]), str(int(figure[2])))
    raise Misread(f"write {_EXPECTS}")


class Results:
    def __init__(self, dialect: Dialect, speakers: Speakers) -> None:
        self.dialect, self.speakers = dialect, speakers
        events = dialect.chart.game.events
        self.has_battles = any(issubclass(kind, Battle) for kind in events)
        self._figures = Lexicon(figures_on(dialect.chart.table(speakers.seats)), "figure")

    def closing(self, line: Line) -> Closing | None:
        spelt = loose(line.text)
        if spelt == "unfinished":
            return Closing(line.number, "unfinished")
        if spelt in (*_DRAWN, "drawngame", "thegameisadraw"):
            is_plain = spelt not in _DRAWN or not self.has_battles
            return Closing(line.number, "ended", None, is_plain, line.text)
        if (wins := _WINS.fullmatch(line.text)) is None or (
            wins[2] or wins[3] or "game"
        ).lower() != "game":
            return None
        is_plain = bool(wins[2])
        if winner := self._side(wins[1]):
            return Closing(line.number, "ended", winner, is_plain, line.text)
        if " " in wins[1]:
            return None
        if type(self.dialect) is Dialect:
            return Closing(line.number, "ended", wins[1], is_plain, line.text)
        sides = (*self.dialect.sides, *self.speakers.seats)
        raise Misread(f"no side {quoted(wins[1])}{suggest(wins[1], sides)}")

    def checks(self, line: Line) -> list[Expectation]:
        """`47-52, evil wins`, `Good 38, Evil 29` or `score 5`. Empty unless it is all such."""
        text = _LABEL.sub("", line.text)
        text = re.sub(rf"\(?({_SCORE})\)?", r",\1,", text) if len(text) < 300 else ""
        pieces = [piece.strip(" .!-") for piece in re.split(r"[,;]|(?<![Ww]inner): (?=\D)", text)]
        found = [self._check(piece) for piece in pieces if piece]
        checks = [each for each in found if each is not None]
        if len(checks) < len(found):
            return []
        is_named = any(subject == "winner" for subject, _ in checks)
        return [
            Expectation(line.number, line.text, "any order" if is_named and s == "totals" else s, v)
            for s, v in checks
        ]

    def _check(self, text: str) -> tuple[str, str] | None:
        if self.has_battles:
            if re.fullmatch(_SCORE, text):
                return "totals", "-".join(re.findall(r"\d+", text))
            if loose(text) in (*_TIED, *_DRAWN):
                return "winner", "nobody"
        wins = _WINS.fullmatch(text) or re.fullmatch(
            r"(?:to|for|winner:?) (.+)", text, re.IGNORECASE
        )
        if wins and (winner := self._side(wins[1])):
            return "winner", winner
        if (figure := _FIGURE.fullmatch(text)) is None:
            return None
        value, (seat, rest) = str(int(figure[2])), self.speakers.first_in(figure[1])
        if seat and not rest:
            own: Sequence[str] = [n for n in self._figures.names if n.startswith(f"{seat} ")]
            if self.has_battles or len(own) == 1:
                return (f"total of {seat}" if self.has_battles else loose(own[0])), value
        names = self._figures.fits(f"{seat} {rest}" if seat else figure[1])
        return (loose(names[0]), value) if len(names) == 1 and (rest or not seat) else None

    def _side(self, typed: str) -> str:
        seat, rest = self.speakers.first_in(typed)
        is_side = seat in self.dialect.sides or not self.dialect.sides
        return seat if not rest and (is_side or self.dialect.chart.game.rulebook) else ""
