"""A compiled rulebook in the vocabulary that every tool reads: a `Game`, with its chart."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from rulechart.events.errors import quoted, suggest
from rulechart.events.event import Ended
from rulechart.events.header import Rulebook
from rulechart.model.chart.cards import Card, Row, loose
from rulechart.model.chart.claims import (
    Always,
    CanEnd,
    Claim,
    EachAnswer,
    Playable,
    Sometimes,
    Whenever,
)
from rulechart.model.chart.clauses import Clause, Omission, Ruling, Setting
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
from rulechart.model.language.play.kit import Artifact, Kit, card_faults, seats_of
from rulechart.model.language.play.refusals import barred
from rulechart.model.language.play.stops import Unsettled, gap
from rulechart.model.language.play.strategy import tactics_of
from rulechart.model.language.play.stretches import Stretches
from rulechart.model.language.play.table import Tabletop
from rulechart.model.sheets.reading import read_sheet


def game_from(compiled: Artifact, rulebook: Rulebook, folder: Path | None) -> Game:
    """With no `folder`, the rulebook's sheet is not read: the cards come from elsewhere."""
    made = compiled.plan
    sheet = sheet_for(
        made, (folder or Path()) / (made.sheet or "cards.csv"), partial(card_faults, compiled)
    )
    rows: list[Row] = []
    if made.sheet and folder is not None:
        rows = [entry.row() for entry in read_sheet(sheet, sheet.path).entries]
    is_whole = folder is not None or not made.sheet
    has_cards = made.sheet or made.has_pack or made.tables

    def all_moves(rules: Rules) -> Iterator[str]:
        kit = Kit(compiled, rules)
        return menus.all_moves(kit.lay(kit.seats))

    used = {name for code in compiled.code.co_consts for name in getattr(code, "co_names", ())}
    absent: list[object] = [events.DieRolled] if plan.ROLLED in made.events else []
    absent += [events.CardPlayed] * used.isdisjoint(("do_play", "do_attach"))
    claims = [_claim(compiled, *each) for each in made.claims.items()]
    return Game(
        name=made.name,
        title=made.title,
        about=" ".join(made.about),
        readings=tuple(made.readings),
        omissions=tuple(Omission(*each) for each in made.omissions),
        chart=_Chart(compiled).root(),
        table=lambda rules, kit, seats: kit.lay(seats),
        kit=partial(Kit, compiled),
        events=(
            *(each for each in events.BUILT_IN if each not in absent),
            *compiled.events.values(),
        ),
        seats=made.seats or partial(seats_of, made),
        players=made.players,
        sides=tuple(made.sides),
        rulings=tuple(
            Ruling(key, each.question, each.options, each.kind, each.section, each.is_open)
            for key, each in made.rulings.items()
        ),
        settings=tuple(_setting(made, *each) for each in made.settings.items()),
        turn_limit=made.turn_limit,
        claims=(*claims, *[CanEnd()] * (not any(isinstance(c, CanEnd) for c in claims))),
        cards=own_cards(made, sheet, compiled.files, rows) if is_whole else (),
        sheet=sheet if has_cards else None,
        all_moves=all_moves,
        greedy=tactics_of(made),
        rulebook=rulebook,
        plan=made,
    )


def _setting(made: plan.Plan, key: str, own: plan.Setting) -> Setting:
    def face(text: str) -> str:
        """In its one spelling. It needs a number if each of the rulebook's own faces has one."""
        parts = re.findall(r"[0-9]+|[^\s+]+", text.lower())
        numbers = [str(int(each)) for each in parts if re.fullmatch("[0-9]{1,6}", each)]
        symbols = [each for each in dict.fromkeys(made.symbols) if each in parts]
        faces = own.default if isinstance(own.default, tuple) else ()
        fewest = all(re.search("[0-9]", each) for each in faces)
        if not parts or len(numbers + symbols) < len(parts) or not fewest <= len(numbers) <= 1:
            like = " or ".join(map(quoted, [*dict.fromkeys(faces)][:4]))
            raise ValueError(f"a die face is like {like}, not {quoted(text)}")
        return " ".join(numbers + symbols)

    def name(text: str) -> str:
        if (found := next((n for n in own.among if loose(n) == loose(text)), None)) is None:
            raise ValueError(f"{key} cannot be {quoted(text)}{suggest(text, own.among)}")
        return found

    item = name if own.among else face if isinstance(own.default, tuple) else None
    return Setting(key, own.default, own.about, own.low, own.high, own.group, item)


def _clause(compiled: Artifact, id: str) -> Clause:
    rule = compiled.plan.rules[id]
    place = str(compiled.problem("", rule.place)).rsplit(":", 2)[0]
    return Clause(id, rule.text, rule.section, place, rule.wordings)


def _claim(compiled: Artifact, id: str, claim: plan.Claim) -> Claim:
    def holds(table: Tabletop, given: object = ()) -> bool:
        """A claim that cannot be worked out does not hold."""
        return any(table.kit.evaluate(table, claim.holds, given))

    def of_event(table: Tabletop, event: Any) -> bool:
        if isinstance(event, events.MomentReached):
            return event.moment != claim.moment or holds(table)
        return holds(table, event.given(by_id=True))

    def of_result(table: Tabletop, end: Ended | None) -> bool:
        return holds(table, () if end is None else (end.winner,))

    def impossible(table: Tabletop, card: Card | None = None) -> str | None:
        kit = table.kit
        copy = card and next((each for each, row in kit.rows.items() if row == card), None)
        if claim.impossible is None or (card and not copy):
            return None
        return "".join(kit.evaluate(table, claim.impossible, copy, guesses=False)) or None

    cites = tuple(_clause(compiled, each) for each in claim.cites)
    bound = None if claim.impossible is None else impossible
    match claim.kind:
        case "whenever":
            kind = compiled.events.get(claim.moment, events.MomentReached)
            return Whenever(id, claim.text, kind, of_event, cites)
        case "each_answer":
            return EachAnswer(id, claim.text, Stretches(compiled, claim).holds, cites)
        case "always":
            return Always(id, claim.text, holds, cites)
        case "can_end":
            return CanEnd(id, claim.text, cites, bound)
        case "playable":
            return Playable(impossible, id, claim.text, cites)
    return Sometimes(id, claim.text, of_result, cites, bound)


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
        self.clauses = {id: _clause(compiled, id) for id in self.plan.rules}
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
            # Were a list of moves to wait until it read a ruling, that would tell of the hand.
            reads=partial(_first_read, name) if state.consults and state.kind != "choice" else None,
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
            found = barred(table, move, state)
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
