"""The top of a game in notation: its rules, its seats and the position that it starts from."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import msgspec

from rulechart.events.errors import InputError, Problem, quoted, suggest
from rulechart.events.header import PERSON, Header, Position, Seat, Value
from rulechart.model.chart.cards import loose, whole_number
from rulechart.model.chart.chart import Chart, chart_of
from rulechart.model.chart.game import Game
from rulechart.model.chart.ruleset import Rules
from rulechart.model.dialect.dialect import dialect_of
from rulechart.model.dialect.spelling import Misread
from rulechart.model.editions.catalog import game_named, is_rulebook, known_games, load_game
from rulechart.model.editions.editing import AMEND, BASES, Edit, path_in, rules_of
from rulechart.model.editions.typed_edits import game_under, load_rules, read_value
from rulechart.model.released import stated
from rulechart.model.released.positions import position_of
from rulechart.replays.notation.comments import KnownNames, free_text, json_text
from rulechart.replays.notation.lines import (
    ROUND,
    Faults,
    Line,
    NotationError,
    turn_of,
    within_limit,
)
from rulechart.replays.notation.notes import is_play
from rulechart.replays.notation.seating import Seating
from rulechart.replays.notation.speakers import Speakers
from rulechart.replays.record import GameSpec

OWN_KEYS = ("game", "rules", "base", "card", "players", "seed", "position", "title", "note")
REMARKS = ("title", "note", "date", "place", "event")


class Heading:
    """It takes the lines that are its own, and leaves the `body`."""

    def __init__(self, lines: Sequence[Line], file: str, game: GameSpec) -> None:
        self.file = file
        self._folder = Path(file).parent
        self.faults = Faults(file)
        self.game = game_of_notes(lines, file, game)
        self.remarks: list[str] = []
        self.slips: list[tuple[int, str, str]] = []
        self.entries: list[Line] = []
        self.body = list(lines)
        self._first = lines[0] if lines else None
        title = self._take_entries()
        source = self._source()
        self.game = self._amended(source)
        self.chart = chart_of(self.game, self._rules(source))
        if self.body and self.body[0] is self._first and not self._is_action(self.body[0]):
            title = self.body.pop(0)
        if title is not None:
            self._take_title(title)

    def _take_title(self, line: Line) -> None:
        chart = self.chart
        if is_play(line.cut(KnownNames.of(chart).text), dialect_of(chart), _anyone(chart)):
            cause = f"{quoted(line.text)} is above the heading; move it below the last key: value"
            self.faults.add(Misread(cause), line)
        self.remarks.append(line.cut(free_text).text)

    def _take_entries(self) -> Line | None:
        """It gives the line above them, if there is one."""
        has_title = self.body[1:] and not self.body[0].key and self.body[1].key
        title = self.body.pop(0) if has_title and not turn_of(self.body[0], False) else None
        count = next((at for at, line in enumerate(self.body) if not line.key), len(self.body))
        self.entries, self.body = self.body[:count], self.body[count:]
        return title

    def _is_action(self, line: Line) -> bool:
        first = loose(line.text.partition(" ")[0])
        words = (*self.chart.seats_on_offer, *dialect_of(self.chart).sides, "chance", "expect")
        return (
            first.startswith("turn") or bool(ROUND.match(line.text)) or first in map(loose, words)
        )

    def _pop(self, *keys: str, many: bool = False) -> list[Line]:
        found = [line for line in self.entries if _spelt(line.key) in keys]
        self.entries = [line for line in self.entries if _spelt(line.key) not in keys]
        return found if many else self._once(found, _spelt)

    def _once(self, lines: list[Line], sets: Callable[[str], str]) -> list[Line]:
        """`sets` gives the one value that a key sets; empty if its lines add up."""
        first: dict[str, Line] = {}
        for line in lines:
            if (what := sets(line.key)) and (earlier := first.setdefault(what, line)) is not line:
                cause = f"{quoted(line.key)} is already set on line {earlier.number}"
                self.faults.add(Misread(cause), line)
        return lines

    def _source(self) -> str:
        source = "default"
        for line in self._pop("rules"):
            typed = str(read_value(_setting(line)))
            source = typed.lower() if typed.lower() in BASES else str(self._folder / typed)
        return source

    def _amended(self, source: str) -> Game:
        """One file to a line, or a list. A game that is given with an amendment keeps its own."""
        rulebook = self.game.rulebook
        made = {text.name for text in rulebook.as_logged().amendments} if rulebook else set()
        edits = []
        for line in [] if AMEND in self.game.keys else self._pop(AMEND, many=True):
            value = read_value(_setting(line))
            for file in value if isinstance(value, list) else [value]:
                if Path(str(file)).name not in made:
                    edits.append(Edit(AMEND, file, self.file, line.number, self._folder))
        try:
            return game_under(self.game, source, edits)
        except InputError as error:
            self.faults.refuse(error.problems)
            raise

    def _rules(self, source: str) -> Rules:
        self._pop("game")
        edits = [
            Edit(_spelt(line.key), read_value(_setting(line)), self.file, line.number, self._folder)
            for line in self._pop("base", *self.game.keys)
        ]
        afresh = [edit for edit in edits if edit.key == "cards" and edit.value == "listed"]
        try:
            rules = load_rules(self.game, source, [edit for edit in edits if edit not in afresh])
        except InputError as error:
            self.faults.refuse(error.problems)
            raise
        rows = self._pop("card", many=True)
        return self._with_cards(rules, rows, bool(afresh)) if rows or afresh else rules

    def _with_cards(self, rules: Rules, lines: Sequence[Line], afresh: bool) -> Rules:
        """Each `card` line changes the card of that deck and name, or adds it."""
        rows = {} if afresh else {(row["deck"], row["name"]): row for row in rules.rows}
        for line in lines:
            try:
                row = msgspec.json.decode(line.cut(json_text).value, type=dict[str, Value])
                key = row["deck"], row["name"]
            except (msgspec.DecodeError, KeyError, RecursionError):
                how = 'a card is written like {"deck": "...", "name": "...", "count": 2}'
                self.faults.add(Misread(how), line)
            else:
                rows[key] = {**rows.get(key, {}), **row}
        header = Header(1, self.game.name, "", (), rules.values, tuple(rows.values()))
        try:
            return rules_of(self.game, header, self.file)
        except InputError as error:
            at = lines[0].number if lines else 1
            self.faults.refuse([Problem(each.message, self.file, at) for each in error.problems])
            raise

    def header(self, chart: Chart) -> Header:
        """The header for a log of this game under a chart. Call it once."""
        self.remarks += [line.cut(free_text).value for line in self._pop(*REMARKS, many=True)]
        listed = self._once(self._pop("players", "seats", many=True), lambda key: "seats")[:1]
        seating = Seating(chart, listed, self.faults)
        seating.players |= {seat: n for seat in chart.seats_on_offer if (n := self._player(seat))}
        seating.players |= self._introduced()
        self._return_actions(seating.speakers())
        names = KnownNames.of(chart)
        self.body = [line.cut(names.text) for line in self.body]
        seats = seating.seats([*self.body, *self.entries])
        seed = next((whole_number(line.value) for line in self._pop("seed")), None)
        start = self._position(chart, tuple(seat.name for seat in seats))
        return chart.header(seats, seed=seed, start=start, note=" ".join(self.remarks))

    def _player(self, seat: str) -> str:
        """Seats such as `a-b` and `a_b` are spelt alike, and each has its own line."""
        others = {f"{each.lower()} player" for each in self.chart.seats_on_offer if each != seat}
        theirs = [line for line in self.entries if line.key in others]
        self.entries = [line for line in self.entries if line.key not in others]
        own = self._pop(_spelt(f"{seat.lower()} player"))
        self.entries = sorted([*self.entries, *theirs], key=lambda line: line.number)
        return own[0].cut(free_text).value if own else ""

    def _introduced(self) -> dict[str, str]:
        """`good: Ann` names a player, if a later line starts with Ann."""
        seats, found = {loose(seat): seat for seat in self.chart.seats_on_offer}, {}
        for line in [line for line in self.entries if loose(line.key) in seats]:
            name = re.compile(rf"(?:\W*|\d+\W+|\w+ \w+: ){re.escape(line.value)}\b", re.IGNORECASE)
            later = (each for each in (*self.entries, *self.body) if each.number > line.number)
            is_card = dialect_of(self.chart).cards("").fits(line.value)
            if loose(line.value) and not is_card and any(name.match(x.text) for x in later):
                found[seats[loose(line.key)]] = line.value
                self.entries.remove(line)
        return found

    def _return_actions(self, speakers: Speakers) -> None:
        """`good: plays Teela` and `Ann's turn:` look like entries."""
        for at, line in enumerate(self.entries):
            seat, rest = speakers.first_in(line.key)
            if seat in speakers.seats and rest in ("", "turn") and line.key not in OWN_KEYS:
                self.entries, self.body = self.entries[:at], self.entries[at:] + self.body
                return

    def _position(self, chart: Chart, seats: tuple[str, ...]) -> Position | None:
        start, place = None, self.entries[:1]
        for line in self._pop("position"):
            try:
                start = msgspec.json.decode(line.cut(json_text).value, type=Position)
                place = [line]
                start = position_of(chart, seats, start)
            except InputError as error:
                self.faults.add(Misread(str(error)), line)
            except (msgspec.DecodeError, RecursionError) as error:
                self.faults.add(Misread(f"the position cannot be read: {error}"), line)
        start = self._arranged(chart, seats) or start
        try:
            chart.table(seats, None if self.faults else start)
        except InputError as error:
            self.faults.add(Misread(str(error)), place[0])
        return start

    def _arranged(self, chart: Chart, seats: tuple[str, ...]) -> Position | None:
        dialect, laid = dialect_of(chart), False
        table: Any = chart.table(seats)
        names = KnownNames.of(chart)
        for line in self._once(
            self.entries, lambda key: dialect.figure(stated.key_for(chart, key))
        ):
            try:
                dialect.slips.clear()
                text = within_limit(line.cut(names.text).value)
                dialect.arrange(table, stated.key_for(chart, line.key), text)
                stated.fill_edges(chart, table)
                self.slips += [(line.number, *slip) for slip in dialect.slips.items()]
                laid = True
            except Misread as error:
                if self._is_title(line):
                    self.remarks.insert(0, line.cut(free_text).text)
                else:
                    self.faults.add(error, line)
        if not laid:
            return None
        table.turn = max([0, *((turn_of(line, dialect.mixed) or 1) - 1 for line in self.body[:1])])
        has_phase = any(loose(line.key) in ("phase", "startin") for line in self.entries)
        state = (not has_phase and stated.opening(chart, table)) or dialect.opening(table)
        return Position(state, table.saved())

    def _is_title(self, line: Line) -> bool:
        """A first line with a colon in it, unless it looks like a slip for a key."""
        keys = [*OWN_KEYS, *self.game.keys, *[AMEND] * bool(self.game.rulebook)]
        is_seat = loose(line.key.partition(" ")[0]) in map(loose, self.chart.seats_on_offer)
        is_near = get_close_matches(_spelt(line.key), keys, 1, 0.75)
        return line is self._first and not is_seat and not is_near


def _anyone(chart: Chart) -> list[Seat]:
    return [Seat(seat, PERSON) for seat in chart.seats(chart.player_counts[-1])]


def _spelt(key: str) -> str:
    return re.sub(r"[ -]", "_", key)


def _setting(line: Line) -> str:
    """A # may be in a value in quotes, or name a workbook's tab."""
    has_tab = re.match(r"[^#]*\.(xls[xm]|ods)#\w", line.raw, re.IGNORECASE)
    return line.cut(free_text if has_tab and line.key == "cards" else json_text).value


def game_of_notes(lines: Sequence[Line], file: str, given: GameSpec) -> Game:
    """Notes may give the path of a rulebook, which is data, but never that of Python to run."""
    line = next((line for line in lines if line.key == "game"), None)
    if line is None:
        if given is None:
            cause = 'this is neither a log nor notation, which starts with a line like "game: NAME"'
            raise NotationError(cause, file, lines[0].number if lines else 1)
        return load_game(given)
    name = line.value.strip("\"' .")
    if is_rulebook(path := read_value(_setting(line))):
        edit = Edit("game", path, file, line.number, Path(file).parent)
        if given is None:
            return load_game(path_in(edit, "rulebook"))
        try:
            name = load_game(path_in(edit, "rulebook")).name
        except InputError:
            return load_game(given)
    if given is not None:
        game = load_game(given)
        if loose(name) not in (loose(game.name), loose(game.title or game.name)):
            raise InputError(
                f"this is a game of {quoted(name)}, not of {game.name}", file, line.number
            )
        return game
    try:
        return game_named(name.lower() if name.lower() in known_games() else name)
    except InputError as error:
        for each in known_games() if " " in name else ():
            with suppress(InputError):
                if loose((titled := game_named(each)).title) == loose(name):
                    return titled
        known = [each.lower() for each in known_games()]
        is_slip = name.lower() not in known and get_close_matches(name.lower()[:100], known)
        cause = f"no game {quoted(name)}{suggest(name, known_games())}" if is_slip else str(error)
        raise InputError(cause, file, line.number) from None
