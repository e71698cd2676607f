"""The points of a program as the states and transitions of a chart, nested by phase and by rule."""

from collections.abc import Iterator
from itertools import count

from rulechart.events import limits
from rulechart.model.language import core, plan
from rulechart.model.language.chart.footprints import Footprint
from rulechart.model.language.chart.points import Exit, Leg, Point, Points, TooLarge, code_of

_NAMES = {"entry": "begin", "resume": "go_on", "settle": "waiting", "clash": "clash"}
_SAYS = {"entry": "Begin", "resume": "Go on", "settle": "Waiting rules", "clash": "Which first?"}


def _fresh(name: str, taken: set[str], mark: str) -> str:
    names = (name if number == 1 else f"{name}{mark}{number}" for number in count(1))
    taken.add(found := next(each for each in names if each not in taken))
    return found


def _title(id: str) -> str:
    return id.replace(".", " ").replace("_", " ").capitalize()


class States:
    def __init__(self, points: Points) -> None:
        self.points, self.program, self.plan = points, points.program, points.plan
        self.footprints = points.footprints
        self._outer, self._ids = set(self.plan.phases), set(self.plan.rules)
        self._entered: set[str] = set()
        self._paths: dict[Point, str] = {}
        self._boxes: dict[int, str] = {}
        self._inner: dict[int, set[str]] = {}
        self._prints: dict[int, Footprint] = {}
        self._by_routine: dict[int, list[Point]] = {}
        for point in sorted(points.all[1:], key=lambda each: (each.routine, each.number)):
            self._by_routine.setdefault(point.routine, []).append(point)

    def fill_in(self) -> None:
        made = self.plan
        self._note_routines()
        for index in self._by_routine:
            routine = self.program.routines[index]
            name = routine.rule or routine.says.lower().partition(" ")[0]
            own = _fresh(name.replace(".", "_"), self._outer, "_")
            self._boxes[index] = ".".join([*self._lineage(routine.phase), own])
        self._paths[self.points.end] = _fresh("end", self._outer, "_")
        for index, points in self._by_routine.items():
            self._inner[index] = set(self._outer)
            is_one = len(points) == 1 and len(self._exits(points[0].legs[0])) < 2
            is_one = is_one and not any(exit.new_turn for exit in points[0].legs[0].exits)
            for point in points:
                name = _NAMES.get(point.kind) or getattr(point.statement, "kind", "choose")
                self._paths[point] = self._boxes[index] if is_one else self._inside(index, name)
        phases: set[str] = set()
        for index, points in self._by_routine.items():
            routine = self.program.routines[index]
            lineage = self._lineage(routine.phase)
            for depth, id in enumerate(lineage, 1):
                if id not in phases:
                    phases.add(id)
                    path = ".".join(lineage[:depth])
                    made.states.append(plan.State(path, made.phases[id].title, "nested"))
            states = [state for point in points for state in self._states(point)]
            if len(self._ids) > limits.TRANSITIONS:
                raise TooLarge(index)
            if states[0].path != self._boxes[index]:
                states.insert(0, plan.State(self._boxes[index], "", "nested"))
            states[0].says, states[0].rule = self._says(index), routine.rule
            made.states += states
        made.states.append(
            plan.State(self._paths[self.points.end], "The game ends", "end", point=0)
        )
        for phase in made.phases.values():
            entry = self.points.found.get(("entry", int(phase.state), None))
            phase.state = self._paths.get(entry, "") if entry and not phase.sequence else ""

    def _lineage(self, phase: str) -> list[str]:
        return [*self._lineage(self.plan.phases[phase].parent), phase] if phase else []

    def _inside(self, routine: int, name: str) -> str:
        return f"{self._boxes[routine]}.{_fresh(name, self._inner[routine], '_')}"

    def _says(self, routine: int) -> str:
        return self.program.routines[routine].says or _title(self.program.routines[routine].rule)

    def _print(self, routine: int) -> Footprint:
        if routine not in self._prints:
            self._prints[routine] = self.footprints.of_routine(routine)
        return self._prints[routine]

    def _note_routines(self) -> None:
        waiting = [at for at in self._by_routine if self.program.routines[at].kind == "waits"]
        for index, routine in enumerate(self.program.routines):
            entry = self.points.found.get(("entry", index, None))
            made = plan.Routine(
                routine.rule, entry.number if entry else -1, routine.wording, ([], [])
            )
            made.is_step = routine.kind == "step"
            for other in waiting if index in waiting else ():
                for same_seat, disturbed in zip((True, False), made.disturbs, strict=True):
                    pair = self._print(index), self._print(other)
                    disturbed += [other] * self.footprints.disturb(*pair, same_seat=same_seat)
            self.plan.routines.append(made)

    def _exits(self, leg: Leg) -> list[Exit]:
        """Each place that the function can come to, once."""
        found: dict[int, Exit] = {}
        for exit in leg.exits:
            backs = self.points.callers.get(exit.returns, ())
            for each in [exit] if exit.point else [Exit(back) for back in backs]:
                if each.point is not None and self._is_live(each.point):
                    first = found.setdefault(code_of(each), each)
                    under = dict(first.under.items() & each.under.items())
                    said = dict.fromkeys([*first.says.split("; "), each.says])
                    says = "; ".join(said) if all(said) and len(said) < 4 else ""
                    found[code_of(each)] = Exit(each.point, says, under, each.new_turn)
        return list(found.values())

    def _is_live(self, point: Point) -> bool:
        if point.kind == "clash" and isinstance(point.statement, core.Settle):
            waiting, routines = point.statement.routines, self.plan.routines
            return any({*routines[each].disturbs[0]} & {*waiting} for each in waiting)
        return True

    def _states(self, point: Point) -> Iterator[plan.State]:
        statement, number = point.statement, point.number
        state = plan.State(self._paths[point], _SAYS.get(point.kind, ""), "automatic", point=number)
        if point.kind == "clash":
            if self._is_live(point):
                state.kind, state.transitions = "clash", list(self._clashes(point))
                yield state
            return
        if isinstance(statement, core.Choose):
            verbs = [self.plan.moves[leg.moves[0]].verb for leg in point.legs]
            state.kind, state.menu = "choice", statement.menu
            state.says = f"{' or '.join(verbs).capitalize()}?"
            read = self.footprints.of([core.Expr("can", core.FLAG, statement.args, statement.menu)])
        elif isinstance(statement, core.Ask):
            state.kind, state.says = "chance", "Draw a card" if statement.kind == "draw" else "Roll"
            read = self.footprints.of(core.read_by(statement))
        else:
            read = self.footprints.of(point.legs[0].read)
        if isinstance(statement, core.Settle):
            read.rulings.update(self._read_in_settling(statement))
        state.consults = tuple(key for key in self.plan.rulings if key in read.rulings)
        yield state
        for leg in point.legs:
            go = self._transition(point, leg, read)
            state.transitions.append(go)
            exits = self._exits(leg)
            if len(exits) == 1 and not exits[0].new_turn and exits[0].point:
                go.to = self._paths[exits[0].point]
            elif not exits:
                go.to = state.path
            else:
                go.to = self._inside(point.routine, "then")
                onward = [self._onward(go, exit) for exit in exits]
                yield plan.State(go.to, "What next?", "branch", transitions=onward)

    def _read_in_settling(self, settle: core.Settle) -> Iterator[str]:
        """The rulings of the orders, the triggers, and the rules that a trial of an order runs."""
        prints = [*map(self.footprints.of_function, self.plan.triggers.values())]
        yield from (key for p in (*prints, *map(self._print, settle.routines)) for key in p.rulings)
        yield from (order.under[0] for order in self.plan.orders if order.under)

    def _transition(self, point: Point, leg: Leg, read: Footprint) -> plan.Transition:
        routine, statement = self.program.routines[point.routine], point.statement
        stem = routine.rule or self._boxes[point.routine]
        rules = [routine.rule, *sorted(self.footprints.of(leg.read).rules)]
        go = plan.Transition("", "", "", [], leg.name, minor=not routine.rule)
        if isinstance(statement, core.Choose):
            menu = self.program.functions[statement.menu]
            assert isinstance(menu, core.Menu)
            bars = (b for o in menu.offers if o.move in leg.moves for b in (*o.bans, *o.needs))
            go.on = go.says = self.plan.moves[leg.moves[0]].verb
            go.id = _fresh(f"{stem}.{go.on}", self._ids, ".")
            rules += [*(bar.rule for bar in bars), *sorted(read.rules)]
        elif point.kind == "entry":
            is_first = routine.rule and stem not in self._entered
            go.id = stem if is_first else _fresh(stem, self._ids, ".")
            go.says = self._says(point.routine)
            self._entered.add(stem)
            rules += (o.rule for o in self.plan.orders if routine.rule in (o.first[0], o.then[0]))
        else:
            name = self._paths[point].rpartition(".")[2]
            go.id, go.minor = _fresh(f"{stem}.{name}", self._ids, "."), True
            go.says = self._says(point.routine)
        go.cites = list(dict.fromkeys(filter(None, rules)))
        return go

    def _onward(self, go: plan.Transition, exit: Exit) -> plan.Transition:
        assert exit.point is not None
        to = self._paths[exit.point]
        name = self._boxes.get(exit.point.routine, to) if exit.point.kind == "entry" else to
        id = _fresh(f"{go.id}.to_{name.rpartition('.')[2]}", self._ids, ".")
        onward = plan.Transition(id, to, exit.says, go.cites[:1], point=code_of(exit), minor=True)
        onward.under, onward.new_turn = exit.under, exit.new_turn
        return onward

    def _clashes(self, point: Point) -> Iterator[plan.Transition]:
        """For each rule that could go first: its first time of waiting here, and its second."""
        assert isinstance(point.statement, core.Settle)
        settle = self.points.found["settle", point.routine, point.statement]
        for index in point.statement.routines:
            routine, entry = self.program.routines[index], self.points.found["entry", index, None]
            for nth, word in enumerate(("first", "other_first")):
                id = _fresh(f"{routine.rule}.{word}", self._ids, ".")
                says = self._says(index) + " (another)" * nth
                go = plan.Transition(id, self._paths[entry], says, [routine.rule], minor=True)
                go.clash, go.point, go.under = (index, nth), settle.number, routine.under
                yield go
