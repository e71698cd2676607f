"""A compiled rulebook in the vocabulary that every tool reads: a `Game`, with its chart."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import msgspec

from rulechart.events import limits
from rulechart.events.errors import quoted
from rulechart.events.event import Ended
from rulechart.events.header import Rulebook
from rulechart.model.chart.cards import Row
from rulechart.model.chart.claims import Always, CanEnd, Claim, Sometimes, Whenever
from rulechart.model.chart.clauses import Clause, Ruling, Setting
from rulechart.model.chart.game import Game
from rulechart.model.chart.ruleset import Rules
from rulechart.model.chart.vocabulary import (
    CameTo,
    Chance,
    Choice,
    Compiled,
    Go,
    Refusal,
    Result,
    State,
    Stop,
)
from rulechart.model.language import plan
from rulechart.model.language.play import events, menus, waiting
from rulechart.model.language.play.cards import own_cards, sheet_for
from rulechart.model.language.play.copies import copy_of
from rulechart.model.language.play.kit import Artifact, Kit, seats_of
from rulechart.model.language.play.stops import Unsettled, gap
from rulechart.model.language.play.strategy import tactics_of
from rulechart.model.language.play.table import Tabletop
from rulechart.model.sheets.reading import read_sheet

_FIELDS: dict[str, Any] = {"number": int, "flag": bool}


def game_from(compiled: Artifact, rulebook: Rulebook, folder: Path | None) -> Game:
    """With no `folder`, the rulebook's sheet is not read: the cards come from elsewhere."""
    made = compiled.plan
    compiled.events.update(_events(compiled))
    sheet = sheet_for(made, (folder or Path()) / (made.sheet or "cards.csv"))
    rows: list[Row] = []
    if made.sheet and folder is not None:
        rows = [entry.row() for entry in read_sheet(sheet, sheet.path).entries]
    is_whole = folder is not None or not made.sheet
    has_cards = made.sheet or made.has_pack or made.tables

    def all_moves(rules: Rules) -> Iterator[str]:
        kit = Kit(compiled, rules)
        return menus.all_moves(kit.lay(kit.seats))

    plays = any(
        "do_play" in code.co_names for code in compiled.code.co_consts if hasattr(code, "co_names")
    )
    return Game(
        name=made.name,
        title=made.title,
        about=" ".join(made.about),
        readings=tuple(made.readings),
        chart=_Chart(compiled).root(),
        table=lambda rules, kit, seats: kit.lay(seats),
        kit=partial(Kit, compiled),
        events=(
            *(e for e in events.BUILT_IN if plays or e is not events.CardPlayed),
            *compiled.events.values(),
        ),
        seats=made.seats or partial(seats_of, made),
        players=made.players,
        sides=tuple(made.sides),
        rulings=tuple(
            Ruling(key, each.question, each.options, each.kind, each.section, each.is_open)
            for key, each in made.rulings.items()
        ),
        settings=tuple(
            Setting(key, each.default, each.about, each.low, each.high, item=_face)
            for key, each in made.settings.items()
        ),
        turn_limit=made.turn_limit,
        claims=(*(_claim(compiled, *each) for each in made.claims.items()), CanEnd()),
        cards=own_cards(made, sheet, compiled.files, rows) if is_whole else (),
        sheet=sheet if has_cards else None,
        all_moves=all_moves,
        greedy=tactics_of(made),
        rulebook=rulebook,
        plan=made,
    )


def _face(text: str) -> str:
    face = " ".join(text.lower().split())
    if not face or not all(word.isalnum() or word.isidentifier() for word in face.split()):
        raise ValueError(f'a face is a number and symbols, as in "4 ring", not {quoted(text)}')
    return face


def _field(type: str) -> Any:
    if type.startswith("list of "):
        return tuple[_field(type.removeprefix("list of ")), ...]  # type: ignore[misc]
    return _FIELDS.get(type, str | None)


def _events(compiled: Artifact) -> Iterator[tuple[str, Any]]:
    code = compiled.namespace()

    def sentence(function: int | None, fields: tuple[Any, ...]) -> str:
        try:
            meter = SimpleNamespace(work=limits.WORK // 100)
            return (
                ""
                if function is None
                else str(code[f"f{function}"](meter, fields))[: limits.RULEBOOK_LINE]
            )
        except Stop as stop:
            return f"(This cannot be told: {stop.why}.)"

    for name, event in compiled.plan.events.items():
        kinds = {field.name: field.type for field in event.fields}
        fields = [(field, _field(type)) for field, type in kinds.items()]
        own = {"kinds": kinds, "sentence": partial(sentence, event.sentence)}
        yield (
            name,
            msgspec.defstruct(name, fields, bases=(events.Declared,), tag=name, namespace=own),
        )


def _claim(compiled: Artifact, id: str, claim: plan.Claim) -> Claim:
    def holds(table: Tabletop, given: object = ()) -> bool:
        """A claim that cannot be worked out does not hold."""
        return any(table.kit.evaluate(table, claim.holds, given))

    def of_event(table: Tabletop, event: Any) -> bool:
        if isinstance(event, events.MomentReached):
            return event.moment != claim.moment or holds(table)
        copies = event.copies
        fields = events.recarded(event, lambda at, card: copy_of(card, copies[at] if copies else 0))
        return holds(table, tuple(fields.values()))

    def of_result(table: Tabletop, end: Ended | None) -> bool:
        return holds(table, () if end is None else (end.winner,))

    if claim.kind == "whenever":
        return Whenever(
            id, claim.text, compiled.events.get(claim.moment, events.MomentReached), of_event
        )
    return (
        Always(id, claim.text, holds)
        if claim.kind == "always"
        else Sometimes(id, claim.text, of_result)
    )


def _result(table: Tabletop) -> Result:
    winner, payoffs = table.live
    return Result(winner, dict(zip(table.seats, payoffs, strict=True)))


def _first_read(name: str, table: Tabletop) -> str:
    """The open ruling that the code would read first, which shows when it is run on a copy."""
    trial = table.copy()
    try:
        made = table.kit.code[name](trial)
        for event in (made or ()) if name.startswith("s") else ():
            event.apply(trial)
    except Unsettled as ruling:
        return str(ruling.args[0])
    except (Stop, KeyError):
        pass
    return ""


class _Chart:
    def __init__(self, compiled: Artifact) -> None:
        self.plan = compiled.plan
        self.clauses = {
            id: Clause(
                id, rule.text, rule.section, str(compiled.problem("", rule.place)).rsplit(":", 2)[0]
            )
            for id, rule in self.plan.rules.items()
        }
        self.children: dict[str, list[plan.State]] = {}
        for state in self.plan.states:
            self.children.setdefault(state.path.rpartition(".")[0], []).append(state)

    def root(self) -> State:
        return State("game", *map(self._state, self.children[""]))

    def _state(self, state: plan.State) -> State:
        asks: Choice | Chance | None = None
        seat, options = Compiled(f"w{state.point}"), Compiled(f"q{state.point}")
        if state.kind == "choice":
            asks = Choice(seat, options, partial(self._refuse, state))
        elif state.kind == "chance":
            asks = Chance(options, seat)
        name = f"{'q' if asks else 's'}{state.point}"
        return State(
            state.path.rpartition(".")[2],
            *map(self._state, self.children.get(state.path, ())),
            *self._transitions(state),
            says=state.says,
            asks=asks,
            ends=_result if state.kind == "end" else None,
            consults=state.consults,
            reads=partial(_first_read, name) if state.consults else None,
            rule=self.clauses.get(state.rule),
        )

    def _transitions(self, state: plan.State) -> Iterator[Go]:
        earlier: tuple[Callable[[Tabletop], bool], ...] = ()
        for go in state.transitions:
            when: tuple[Callable[[Tabletop], object], ...] = ()
            emits: Callable[..., Any] | None = None
            unless = earlier
            if go.clash is not None and go.point is not None:
                when, emits = (partial(_rival, *go.clash),), partial(_go_first, *go.clash, go.point)
            elif go.point is not None:
                when = (guard := CameTo(go.point),)
                earlier += (guard,)
            else:
                emits = Compiled(go.emits)
            cites = tuple(self.clauses[id] for id in go.cites)
            yield Go(
                go.id,
                go.to,
                go.says,
                cites,
                when,
                unless,
                go.on,
                go.under,
                emits,
                go.new_turn,
                go.minor,
            )

    def _refuse(self, state: plan.State, table: Tabletop, move: str) -> Refusal | None:
        try:
            found = menus.barred(table, move, state.menu)
        except (Stop, Unsettled, KeyError):
            return None
        if found is None:
            return None
        clause = self.clauses[found[1] or state.transitions[0].cites[0]]
        sentence = table.rules.words(clause).removesuffix(".")
        return Refusal(found[0] or f"{quoted(move)} is barred: {sentence}", clause)


def _rival(routine: int, nth: int, table: Tabletop) -> Any:
    return [entry for entry in table.clash if entry[0] == routine][nth : nth + 1]


def _go_first(routine: int, nth: int, point: int, table: Tabletop) -> None:
    rival = _rival(routine, nth, table) or gap("that rule is not waiting")
    waiting.start(table, rival[0], point)
