"""Mistakes in a chart, found on loading and told in its author's terms."""

import re
from collections import Counter
from collections.abc import Iterator
from string import Formatter
from typing import Literal

from rulechart.events.errors import quoted, suggest
from rulechart.events.event import SHARED, Event
from rulechart.model.chart.clauses import OPEN, Clause
from rulechart.model.chart.game import Game
from rulechart.model.chart.outline import Edge, Outline, kind_of, outline_of, parent_of, walk
from rulechart.model.chart.prompt import CHANCE, REFEREE
from rulechart.model.chart.vocabulary import Go, State

Mistake = tuple[Literal["Go", "State", "Clause", ""], str, str]
"""What the author declared, if it is one of those; its name or id; and what is wrong there."""


def mistakes(game: Game) -> list[Mistake]:
    """Each stage assumes that those before it found nothing."""
    found = [*_in_the_game(game), *_in_the_states(game.chart)]
    if found:
        return found
    outline = outline_of(game.chart)
    found = [*_in_the_transitions(game, outline), *_in_the_clauses(game, outline)]
    if all(edge.target for edge in outline.edges):
        found += _unreachable(outline)
    return found


def _in_the_game(game: Game) -> Iterator[Mistake]:
    if not re.fullmatch(r"[\w-]+", game.name):
        yield "", game.name, f"a game's name is one word, not {quoted(game.name)}"
    for seat in game.seats if isinstance(game.seats, tuple) else ():
        if seat in (CHANCE, REFEREE) or not re.fullmatch(r"[\w-]+", seat):
            yield "", seat, f"a seat is one word other than chance or referee, not {quoted(seat)}"
    if not isinstance(game.seats, tuple) and not callable(game.seats):
        yield "", "seats", 'write the seats as a tuple, such as ("first", "second")'
    tags = [kind.__struct_config__.tag for kind in SHARED] + ["header"]
    for kind in game.events:
        if not (isinstance(kind, type) and issubclass(kind, Event)):
            cause = f"{kind!r} is listed among the events, but is not a subclass of Event"
            yield "", "events", cause
        elif (tag := kind.__struct_config__.tag) in tags:
            yield "", kind.__name__, f"the event name {kind.__name__} is taken; choose another"
        else:
            tags.append(tag)
    keys = Counter([r.key for r in game.rulings] + [s.key for s in game.all_settings])
    for key, count in keys.items():
        if count > 1 or key in ("game", "base", "cards"):
            yield "", key, f"the key {quoted(key)} is taken; give this ruling or setting another"
    for ruling in game.rulings:
        if len(ruling.options) < 2 or OPEN in ruling.options:
            cause = f"the ruling {ruling.key} needs two or more options, none called open"
            yield "", ruling.key, cause


def _in_the_states(root: State) -> Iterator[Mistake]:
    if not root.children:
        yield "State", root.name, "the chart has no states"
    for go in root.transitions:
        yield "Go", go.id, f"the transition {go.id} must be inside the state that it leaves"
    paths: set[str] = set()
    for path, state in walk(root):
        if not re.fullmatch(r"\w+", state.name):
            cause = f"a state's name is letters, digits and _, not {quoted(state.name)}"
            yield "State", state.name, cause
        if path in paths:
            yield "State", state.name, f"two states are called {path}"
        paths.add(path)
        if not all(isinstance(part, State | Go) for part in state.parts):
            yield "State", state.name, f"the state {path} can hold only State(...) and Go(...)"
        if state.children and (state.asks or state.ends or state.consults):
            yield (
                "State",
                state.name,
                f"{path} has states inside it, so one of those must ask, consult or end",
            )
        if state.ends and (state.asks or state.transitions):
            yield "State", state.name, f"{path} ends the game, so it can neither ask nor be left"


def _in_the_transitions(game: Game, outline: Outline) -> Iterator[Mistake]:
    targets = {go.id: go.to for state in outline.states.values() for go in state.transitions}
    for id, count in Counter(edge.id for edge in outline.edges).items():
        if count > 1:
            yield "Go", id, f"{count} transitions have the id {id}; logs need each to be unique"
    for edge in outline.edges:
        if not edge.target:
            yield "Go", edge.id, f"the transition {edge.id} {_lost(outline, targets[edge.id])}"
        if not edge.cites or not all(isinstance(clause, Clause) for clause in edge.cites):
            cause = f"the transition {edge.id} cites no clause; give it cites=Clause(...)"
            yield "Go", edge.id, cause
        if not all(map(callable, (*edge.when, *edge.unless, edge.emits or print))):
            cause = f"when, unless and emits of {edge.id} must be functions of the table"
            yield "Go", edge.id, cause
        for message in (*_misfits(edge, outline), *_unknown_options(game, edge)):
            yield "Go", edge.id, f"the transition {edge.id} {message}"
    rulings = [ruling.key for ruling in game.rulings]
    for path, state in outline.states.items():
        for key in state.consults:
            if key not in rulings:
                cause = f"{path} consults no ruling {quoted(key)}{suggest(key, rulings)}"
                yield "State", state.name, cause
        edges = outline.leaving(path) if state.asks else []
        for at, edge in enumerate(edges):
            for rival in edges[:at]:
                if rival.on == edge.on and not _exclusive(rival, edge):
                    both = f"{rival.id} and {edge.id} both take the same answer in {path}"
                    cause = f"{both}; keep one, and branch in an automatic state after it"
                    yield "Go", edge.id, cause


def _lost(outline: Outline, name: str) -> str:
    meant = [path for path in outline.states if path.endswith(f".{name}")]
    if meant:
        return f"goes to {quoted(name)}, which could be {' or '.join(meant)}; write the path"
    names = [state.name for state in outline.states.values()]
    return f"goes to {quoted(name)}, and there is no such state{suggest(name, names)}"


def _misfits(edge: Edge, outline: Outline) -> Iterator[str]:
    kind = kind_of(outline.states[edge.source])
    if kind == "choice" and not edge.on:
        yield 'leaves a Choice, so it needs on="..." with the first word of its moves'
    if edge.on and (kind in ("automatic", "chance") or " " in edge.on):
        yield f"has on={quoted(edge.on)}, which must be one word, on a state that asks a Choice"
    if (kind == "chance" or edge.on) and (edge.when or edge.unless):
        yield "takes an answer, so it cannot have a guard; branch in an automatic state after it"
    if kind == "chance" and (edge.emits is None or edge.new_turn):
        yield "leaves a Chance, so it must emit the Draw or the Roll, and cannot start a turn"


def _unknown_options(game: Game, edge: Edge) -> Iterator[str]:
    options = {ruling.key: ruling.options for ruling in game.rulings}
    known = [*options, *(setting.key for setting in game.all_settings)]
    for key, values in edge.under.items():
        if key not in known:
            yield f"is under {quoted(key)}, which is no ruling or setting{suggest(key, known)}"
        for value in map(str, values) if key in options else ():
            if value not in options[key]:
                yield f"needs an option {quoted(value)} of {key}{suggest(value, options[key])}"


def _exclusive(one: Edge, other: Edge) -> bool:
    return any(set(one.under[k]).isdisjoint(other.under[k]) for k in one.under if k in other.under)


def _in_the_clauses(game: Game, outline: Outline) -> Iterator[Mistake]:
    keys = [each.key for each in game.rulings] + [each.key for each in game.all_settings]
    cited = dict.fromkeys(c for edge in outline.edges for c in edge.cites if isinstance(c, Clause))
    for id, count in Counter(clause.id for clause in cited).items():
        if count > 1:
            yield "Clause", id, f"{count} different clauses have the id {id}"
    for clause in cited:
        try:
            fields = [
                field for _, field, _, _ in Formatter().parse(clause.text) if field is not None
            ]
        except ValueError:
            cause = f"the clause {clause.id} has a stray brace; write it twice to keep it"
            yield "Clause", clause.id, cause
            continue
        for field in fields:
            if field not in keys:
                unknown = f"mentions {{{field}}}, which is no setting{suggest(field, keys)}"
                yield "Clause", clause.id, f"the clause {clause.id} {unknown}"


def _unreachable(outline: Outline) -> Iterator[Mistake]:
    reached = set(outline.reachable(lambda edge: True))
    for path, state in outline.states.items():
        if path not in reached and (not parent_of(path) or parent_of(path) in reached):
            yield "State", state.name, f"no transition leads to the state {path}"
