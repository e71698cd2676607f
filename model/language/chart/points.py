"""Routines, cut at each place where play stops. The code from one stop to the next is a function.

It yields events, and the runner applies each before it goes on. It leaves in `t.next` the point
that it came to, and in `t.live` the locals that are needed there.
"""

from collections.abc import Iterator
from typing import Any, Literal

from msgspec import Struct

from rulechart.events import limits
from rulechart.model.language import core, plan
from rulechart.model.language.chart import shortcuts
from rulechart.model.language.chart.footprints import Footprints
from rulechart.model.language.chart.liveness import Liveness
from rulechart.model.language.chart.loops import size_of
from rulechart.model.language.chart.menu_code import menu_lines, quick_menu
from rulechart.model.language.chart.python import Python, packed, pattern
from rulechart.model.language.chart.stretches import RESTED, STAMP, asking, stretch
from rulechart.model.language.core import Expr

Rest = tuple[tuple[core.Block, int] | core.While, ...]
"""What follows a statement, innermost first: the rest of each block, and each loop again."""

_FIXED_FACES = ("setting", "constant", "list", "range")
_ONE_EVENT = ("play", "make", "tell", "reach", "use")
_EVENTS = ("put", "attach", "show", "assign", "afresh", "unwind")


class TooLarge(Exception):
    """It carries the routine that took the code past its limit."""


class Way(Struct, frozen=True):
    """Where a statement stands: what follows it, and the `if`s that it is under."""

    routine: int
    rest: Rest
    says: str = ""
    under: dict[str, Any] = {}


class Exit(Struct):
    """With no `point`, it goes back to whatever called the routine `returns`."""

    point: "Point | None"
    says: str = ""
    under: dict[str, Any] = {}
    new_turn: bool = False
    returns: int = -1


class Leg(Struct):
    """One function. `moves` are those that it takes, at a choice."""

    name: str
    moves: list[str] = []
    exits: list[Exit] = []
    read: list[Expr] = []


class Point(Struct, eq=False):
    number: int
    kind: Literal["entry", "resume", "settle", "clash", "choice", "chance", "end"]
    routine: int
    statement: core.Statement | None = None
    legs: list[Leg] = []


class Points:
    """Only what play can reach is written."""

    def __init__(self, program: core.Program, made: plan.Plan, python: Python) -> None:
        self.program, self.plan, self.python = program, made, python
        self.footprints: Footprints = python.footprints
        self.live = Liveness(program)
        self.ways: dict[core.Statement, Way] = {}
        for index, routine in enumerate(program.routines):
            self._survey(routine.body, Way(index, ()))
        self.all: list[Point] = []
        self.found: dict[object, Point] = {}
        self.callers: dict[int, dict[Point, None]] = {}
        self.source: list[str] = []
        self._pauses: set[core.Statement] = set()
        self._leg = Leg("")
        self._written = 0
        self._asking: tuple[str, list[str]] = "", []
        self._tuned: dict[str, list[str]] = {}
        self._dice: set[Expr] = set()
        self.end = self.point("end", -1)
        self.point("entry", program.start)
        for point in self.all:
            self._write(point)
        faces = [part for die in self._dice for part in die.parts()]
        is_fixed = len(self._dice) < 2 and all(part.op in _FIXED_FACES for part in faces)
        made.dice = [part.value for part in faces if part.op == "setting"] if is_fixed else None

    def _survey(self, block: core.Block, way: Way) -> None:
        for at, statement in enumerate(block):
            here = Way(way.routine, ((block, at + 1), *way.rest), way.says, way.under)
            self.ways[statement] = here
            if isinstance(statement, core.If):
                under = way.under | _under(statement.test)
                self._survey(statement.yes, Way(way.routine, here.rest, statement.says, under))
                self._survey(statement.no, here)
            else:
                again = (statement,) if isinstance(statement, core.While) else ()
                for inner in core.blocks_in(statement):
                    self._survey(inner, Way(way.routine, (*again, *here.rest), way.says, way.under))

    def point(self, kind: Any, routine: int, statement: core.Statement | None = None) -> Point:
        if (key := (kind, routine, statement)) not in self.found:
            self.all.append(Point(len(self.all), kind, routine, statement))
            self.found[key] = self.all[-1]
        return self.found[key]

    # One point's functions

    def _write(self, point: Point) -> None:
        statement, name = point.statement, f"s{point.number}"
        if point.kind == "entry":
            routine = self.program.routines[point.routine]
            kept = [each.value for each in routine.parameters]
            self._function(point, Leg(name), "t", kept, self._rest(((routine.body, 0),), 1))
        elif isinstance(statement, core.Choose):
            self._choice(point, statement)
        elif isinstance(statement, core.Ask):
            self._chance(point, statement)
        elif statement is not None and point.kind != "clash":
            lines = self._rest(self.ways[statement].rest, 1)
            if isinstance(statement, core.Settle):
                lines = self._dispatch(point, statement, lines)
            self._function(point, Leg(name), "t", sorted(self.live.after[statement]), lines)

    def _function(
        self, point: Point, leg: Leg, parameters: str, kept: list[int], lines: Iterator[str]
    ) -> None:
        self._leg, self._written = leg, self._written + 1
        body = list(lines)
        self._written += len(body)
        if self._written > limits.RULEBOOK_CODE:
            raise TooLarge(point.routine)
        point.legs.append(leg)
        self._define(f"{leg.name}({parameters})", kept, body)
        self._add_stretch(point, kept, body)

    def _add_stretch(self, point: Point, kept: list[int], body: list[str]) -> None:
        choose = point.statement if isinstance(point.statement, core.Choose) else None
        if point.kind == "chance" or (choose and len(choose.cases) == 1):
            question = list(asking(self._asking[0] if choose else None, self._asking[1]))
        elif not choose and any(self._tuned.get(line.lstrip()) for line in body):
            question = []
        else:
            return
        tuned = {line: quick for line, quick in self._tuned.items() if quick}
        self.source += stretch(point.number, packed(kept), question, body, tuned)

    def _define(self, heading: str, kept: list[int], body: list[str]) -> None:
        self.source += [f"def {heading}:", f" {packed(kept)} = t.live", " try:"]
        self.source += [*(f" {line}" for line in body), " except KeyError: nobody()"]

    def _dispatch(self, point: Point, settle: core.Settle, rest: Iterator[str]) -> Iterator[str]:
        clash = self.point("clash", point.routine, settle) if settle.routines else self.end
        yield " if t.raised or t.waiting or t.trial:"
        yield f"  if dispatch(t, {point.number}, {clash.number}):"
        yield "   return"
        for routine in settle.routines:
            self._call(routine, point)
        self._leg.exits += [Exit(clash)] * bool(settle.routines)
        yield from rest

    def _call(self, routine: int, back: Point) -> None:
        under = self.program.routines[routine].under
        self._leg.exits.append(Exit(self.point("entry", routine), under=under))
        self.callers.setdefault(routine, {})[back] = None

    def _question(self, point: Point, kept: list[int], seat: str, options: list[str]) -> None:
        self._define(f"w{point.number}(t)", kept, [f" return {seat}"])
        self._define(f"q{point.number}(t)", kept, options)
        self._asking = seat, options

    def _chance(self, point: Point, ask: core.Ask) -> None:
        code, kept = self.python.code, sorted(self.live.before[ask])
        me, source, to, into = code(ask.me), code(ask.source), code(ask.to), code(ask.into)
        gap = f"gap({self.python.constant(ask.gap)})"
        if ask.kind == "draw":
            seat, pile = f"ZONES[{to}].seat or {me} or CHANCE", f"(t.piles[{source}] or {gap})"
            options = f"{pile} if PLAIN else [*map(NAMES.__getitem__, {pile})]"
            taken = f"words if PLAIN else t.copy_in({source}, words)"
            event = f"drawn(t, {me}, {into}, {source}, {to})"
            self._tuned[f"yield {event}"] = shortcuts.draw(self.plan, ask, source, to)
        else:
            seat, options = f"{me} or CHANCE", f"[*map(str, {source} or {gap})]"
            taken = "int(words)" if ask.into.type == core.NUMBER else "words"
            event = f"rolled(t, {seat}, words, {to})"
            self._dice.add(ask.source)
        # Nothing may fail between chance's answer and its event, or the log would not replay.
        reached = [f" goal = t.piles[{to}]"] if ask.kind == "draw" else [RESTED]
        self._question(point, kept, seat, [*reached, f" return {options}"])
        first = [RESTED, f" {into} = {taken}", f" yield {event}"]
        self._answer(point, Leg(f"s{point.number}"), kept, [(first, self.ways[ask].rest, 1)])

    def _choice(self, point: Point, choose: core.Choose) -> None:
        kept, args = sorted(self.live.before[choose]), [*map(self.python.code, choose.args)]
        seat = f"({args[0]} if {args[0]} in t.seats else nobody())"
        listed = f"f{choose.menu}(t, {', '.join(args)}"
        menu = self.program.functions[choose.menu]
        assert isinstance(menu, core.Menu)
        quick = quick_menu(self.python, menu, args)
        options = [" if BARE:", *(f"  {line}" for line in quick)] if quick else []
        is_metered = any("(t, " in line or "t.work" in line for line in quick)
        options.insert(0 if is_metered else len(options), RESTED)
        self._question(
            point, kept, seat, [*options, f" return offered(t, {choose.menu}, {listed}))"]
        )
        pick = f"picked(t, words, {choose.menu}, y{point.number})"
        picking = [RESTED, f" kind, row = {pick}", RESTED]
        if quick:
            card = f"{self.python.binding('move_card', menu.offers[0].move)}[words]"
            picking = [RESTED, f" if BARE: row = {card}", f" else: kind, row = {pick};{RESTED}"]
        explained = f"{listed.replace('f', 'e', 1)}, why)"
        either = f" return {listed}) if why is None else {explained}"
        self._define(f"y{point.number}(t, why)", kept, [either])
        lines = menu_lines(self.python, menu, explains=True)
        self.source += self.python.define(f"e{choose.menu}", choose.menu, lines, ", why")
        verbs: dict[str, list[core.Case]] = {}
        for case in choose.cases:
            verbs.setdefault(self.plan.moves[case.move].verb, []).append(case)
        for at, cases in enumerate(verbs.values()):
            first, parts = picking.copy(), []
            for case in cases:
                depth = 1 + (len(cases) > 1)
                first += [f" if kind == {choose.cases.index(case)}:"] * (len(cases) > 1)
                first += [f"{' ' * depth}{pattern(case.row)}, v{case.words.value:d} = row, words"]
                parts.append((first, ((case.body, 0), *self.ways[choose].rest), depth))
                first = []
            leg = Leg(f"s{point.number}_{at}", [case.move for case in cases])
            self._answer(point, leg, kept, parts)

    def _answer(
        self, point: Point, leg: Leg, kept: list[int], parts: list[tuple[list[str], Rest, int]]
    ) -> None:
        """A move or a draw cannot wait half-made, so the referee gets a stop just after it."""

        def lines() -> Iterator[str]:
            for first, rest, depth in parts:
                yield from first
                yield from self._rest(rest, depth)

        if self.plan.rulings:
            self._leg = trial = Leg("")
            self._written += sum(1 for _ in lines())
            if self.footprints.of(trial.read).rulings:
                blocks = (rest[0] for _, rest, _ in parts if not isinstance(rest[0], core.While))
                self._pauses.update(block[at] for block, at in blocks)
        self._function(point, leg, "t, words", kept, lines())

    # Statements

    def _rest(self, rest: Rest, depth: int) -> Iterator[str]:
        for part in rest:
            block: core.Block = [part] if isinstance(part, core.While) else part[0][part[1] :]
            if (yield from self._block(block, depth)):
                return
        raise AssertionError("a routine runs off its end")

    def _block(self, block: core.Block, depth: int) -> Any:
        """It yields lines, and returns whether every way through has come to a stop."""
        pad, code = " " * depth, self.python.code
        for statement in block:
            self._leg.read += core.read_by(statement) * (not _is_question(statement))
            if isinstance(statement, core.If):
                yield f"{pad}if {code(statement.test)}:"
                stops = yield from self._inner(statement.yes, depth)
                if statement.no:
                    yield f"{pad}else:"
                if statement.no and (yield from self._inner(statement.no, depth)) and stops:
                    return True
            elif isinstance(statement, core.While):
                if _always_stops(statement.body):
                    yield f"{pad}if {code(statement.test)}:"
                else:
                    yield f"{pad}while {code(statement.test)}:"
                    yield f"{pad} t.work -= {_cost(statement):d}"
                    yield f"{pad} if t.work < 0: overworked()"
                yield from self._inner(statement.body, depth)
            elif isinstance(statement, core.Let | core.Do):
                yield from (pad + line for line in self._effect(statement))
                if isinstance(statement, core.Do) and statement.effect == "gap":
                    return True
            elif lines := self._stop(statement):
                yield from (pad + line for line in (*lines, "return"))
                return True
        return False

    def _inner(self, block: core.Block, depth: int) -> Any:
        yield f"{' ' * depth} pass"
        return (yield from self._block(block, depth + 1))

    def _effect(self, statement: core.Let | core.Do) -> Iterator[str]:
        if isinstance(statement, core.Let):
            is_idle = statement.value.op in ("constant", "local")
            if statement.local.value in self.live.after[statement] or not is_idle:
                yield f"v{statement.local.value:d} = {self.python.held(statement.value)}"
            return
        args, effect = [*map(self.python.code, statement.args)], statement.effect
        given = "".join(f", {each}" for each in args)
        if effect == "assign" and (lines := self._assignment(statement, args)):
            yield from lines
            return
        if effect == "spend":
            yield from (f"t.work -= {args[0]}", "if t.work < 0: overworked()")
            return
        if effect == "play_held":
            effect = "play"
            self._tuned[f"yield do_play(t{given})"] = shortcuts.play(self.plan, statement, args)
        if effect == "put":
            self._tuned[f"yield from do_put(t{given})"] = shortcuts.put(self.plan, statement, args)
        start = "yield " * (effect in _ONE_EVENT) + "yield from " * (effect in _EVENTS)
        yield f"{start}do_{effect}(t{given})"

    def _assignment(self, assign: core.Do, args: list[str]) -> list[str]:
        """A seat or a flag in the middle of the table has no range to keep to, and no secret."""
        (name, _, value, _), variable = args, self.plan.variables[assign.args[0].value]
        if variable.of or variable.type not in (core.SEAT, core.FLAG):
            return []
        kind = self.python.constant(variable.type * variable.shown)
        quiet = bool(variable.shown and assign.args[3].value)
        event = f"VariableSet({name}, value, '', '', {kind}, (), None, {quiet})"
        quick = [f"t.values[{name}] = value", f"log({event[:-1]}, {STAMP}))"]
        self._tuned[f"yield {event}"] = ["True", *quick]
        return [f"value = {value}", f"if value != t.values[{name}]:", f" yield {event}"]

    def _stop(self, statement: core.Statement) -> list[str]:
        way, code, live = self.ways[statement], self.python.code, self.live.before[statement]
        exit, kept = Exit(None, way.says, way.under), packed(sorted(live))
        match statement:
            case core.Return():
                self._leg.exits.append(Exit(None, returns=statement.routine))
                return ["go_back(t)"]
            case core.Call():
                back = self.point("resume", way.routine, statement)
                for routine in statement.routines:
                    self._call(routine, back)
                kept = packed(sorted(self.live.after[statement]))
                frame = f"{self.python.constant(statement.sequence)}, {code(statement.frame)}"
                return [f"call(t, {code(statement.entry)}, ({back.number}, {kept}, {frame}))"]
            case core.Goto():
                exit.point, kept = self.point("entry", statement.routine), "()"
                exit.says, exit.new_turn = way.says or statement.says, statement.new_turn
            case core.Finish():
                exit.point = self.end
                kept = f"result(t, {code(statement.winner)}, {code(statement.payoffs)})"
            case core.Ask() | core.Choose():
                kind = "chance" if isinstance(statement, core.Ask) else "choice"
                exit.point = self.point(kind, way.routine, statement)
            case core.Settle() if statement.is_needed:
                exit.point = self.point("settle", way.routine, statement)
            case core.Pause() if statement in self._pauses:
                exit.point = self.point("resume", way.routine, statement)
            case _:
                return []
        self._leg.exits.append(exit)
        return [f"t.live = {kept}", f"t.next = {code_of(exit):d}"]


def code_of(exit: Exit) -> int:
    """What `t.next` is left as. It is negative on the way into a new turn."""
    assert exit.point is not None
    return -exit.point.number if exit.new_turn else exit.point.number


def _is_question(statement: core.Statement) -> bool:
    return isinstance(statement, core.Ask | core.Choose)


def _always_stops(block: core.Block) -> bool:
    """A question starts the count of work afresh, and play comes back to the loop from there."""
    return any(map(_is_question, block))


def _cost(loop: core.While) -> int:
    statements = [loop, *core.statements_in(loop.body)]
    return sum(5 + sum(map(size_of, core.read_by(each))) for each in statements)


def _under(test: Expr) -> dict[str, Any]:
    """The switches and rulings that a test needs, so that a chart can drop what they rule out."""
    under: dict[str, Any] = {}
    for part in test.args if test.op == "and" else (test,):
        if part.op == "setting":
            under[part.value] = True
        elif part.op == "not" and part.args[0].op == "setting":
            under[part.args[0].value] = False
        elif part.op == "is" and [each.op for each in part.args] == ["ruling", "constant"]:
            under[part.args[0].value] = part.args[1].value
    return under
