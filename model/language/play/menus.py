"""The legal moves by name, the move that a name means, and why another is refused."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import product
from typing import Any

from rulechart.events import limits
from rulechart.events.errors import InputError
from rulechart.events.event import titled
from rulechart.model.chart.table import Random
from rulechart.model.language import plan
from rulechart.model.language.play.copies import name_of
from rulechart.model.language.play.functions import words
from rulechart.model.language.play.orders import standing
from rulechart.model.language.play.stops import conflict, gap, spend
from rulechart.model.language.play.table import Tabletop

Groups = Sequence[Sequence[Any]]
"""For each kind of move on a menu, its rows. A row of one thing is that thing."""


def _whole(move: plan.Move, row: Any) -> tuple[Any, ...]:
    return (row,) if len(move.slots) == 1 else tuple(row)


def _label(value: Any, type: str) -> str:
    return str(value) if type == "seat" and value else words(value, type)


def name_for(kit: Any, name: str, row: Sequence[Any], unseen: Collection[int] = ()) -> str:
    move: plan.Move = kit.plan.moves[name]
    return "".join(
        piece
        if isinstance(piece, str)
        else _label("?" if piece in unseen else row[piece], move.slots[piece].type)
        for piece in move.pattern
    )


class Namer(dict[Any, str]):
    """The names of one kind of move, by row. It fills itself, so that naming is one look-up."""

    def __init__(self, kit: Any, move: str) -> None:
        self.kit, self.move = kit, move

    def __missing__(self, row: Any) -> str:
        if len(self) > limits.LIST * 10:
            self.clear()
        name = self[row] = name_for(
            self.kit, self.move, _whole(self.kit.plan.moves[self.move], row)
        )
        return name


def offered(table: Tabletop, menu: int, groups: Groups) -> list[str]:
    names, _, _ = table.offer = _named(table, menu, groups)
    if not names:
        seat = table.kit.code[f"w{table.next}"](table) if table.next > 0 else "a seat"
        gap(f"{titled(seat)} has no legal move")
    return names


def _named(table: Tabletop, index: int, groups: Groups) -> tuple[list[str], list[Any], list[int]]:
    kit, found = table.kit, {}
    menu: plan.Menu = kit.plan.menus[index]
    if sum(map(len, groups)) > limits.LIST:
        gap(f"there are more than the limit of {limits.LIST:,} moves to choose from")
    for kind, (move, rows) in enumerate(zip(menu.moves, groups, strict=True)):
        spend(table, len(rows) * 5)
        names = (
            map(kit.namers[move].__getitem__, rows)
            if kit.is_plain
            else _told_apart(table, move, rows)
        )
        for name, row in zip(names, rows, strict=True):
            if name not in found:
                found[name] = row, kind
    if menu.by and len(found) > 1:

        def place(name: str) -> tuple[int, int]:
            move = kit.plan.moves[menu.moves[found[name][1]]]
            pairs = zip(move.slots, _whole(move, found[name][0]), strict=True)
            cards = [card for slot, card in pairs if slot.type == "card" and card]
            first = kit.order[kit.named[name_of(cards[0])]] if cards else len(kit.order)
            key = table.where(cards[1]) if cards[1:] and menu.by == "by_seat" else ""
            seat = key and table.is_public(cards[1]) and kit.zones[key].seat
            return first, table.seats.index(seat) if seat else -1

        found = {name: found[name] for name in sorted(found, key=place)}
    return [*found], [row for row, _ in found.values()], [kind for _, kind in found.values()]


def _told_apart(table: Tabletop, name: str, rows: Sequence[Any]) -> Iterator[str]:
    """Copies give one move, unless they lie apart or differ. Then the second is `Wolf (2)`.

    Those in an open, ordered zone are numbered as they lie, whichever of them are on offer.
    """
    kit = table.kit
    move: plan.Move = kit.plan.moves[name]
    shown = [at for at in move.pattern if isinstance(at, int) and move.slots[at].type == "card"]
    kinds: dict[tuple[int, str], list[object]] = {}
    for row in rows:
        labelled = list(_whole(move, row))
        for at in (at for at in shown if labelled[at] and _is_numbered(kit, move, at)):
            card = labelled[at]
            if kit.copies[name_of(card)] == 1:
                continue
            load = [*map(name_of, table.loads.get(card, ()))]
            is_placed = move.slots[at].zone or move.slots[at].name == "this"
            where = table.where(card) if is_placed or table.is_public(card) else ""
            look: object = where, kit.decks[card], load, table.marks.get(card), table.carrier(card)
            seen = kinds.setdefault((at, name_of(card)), [])
            if where and kit.zones[where].is_open and kit.zones[where].ordered:
                alike = [each for each in table.piles[where] if name_of(each) == name_of(card)]
                if card in alike:
                    seen += [each for each in alike if each not in seen]
                    look = card
            seen += [look] * (look not in seen)
            if number := seen.index(look):
                labelled[at] = f"{name_of(card)} ({number + 1})"
        yield name_for(kit, name, labelled)


def _is_numbered(kit: Any, move: plan.Move, at: int) -> bool:
    return bool(kit.plan.marks_cards or not move.slots[at].zone or at)


def picked(table: Tabletop, name: str, menu: int, ask: Callable[..., Groups]) -> tuple[int, Any]:
    """Which kind of move on the menu has this name, and its row."""
    if table.offer is None:
        offered(table, menu, ask(table, None))
    names, rows, kinds = table.offer
    at, table.offer = names.index(name), None
    return kinds[at], rows[at]


def needed(table: Tabletop, needs: list[tuple[str, None, list[Any]]]) -> list[Any]:
    """The rows that meet every need that can be met. If none does, overrides must settle it."""

    def common(all: Sequence[tuple[str, Any, list[Any]]]) -> list[Any]:
        others = [{*rows} for _, _, rows in all[1:]]
        return [row for row in all[0][2] if not any(row not in rows for rows in others)]

    if rows := common(needs) or common(needs := standing(table, needs)):
        return rows
    conflict("each can be obeyed, but no one move obeys them all", [rule for rule, _, _ in needs])


def barred(table: Tabletop, name: str, menu: int) -> tuple[str, str] | None:
    """The reason, which may be empty, and the rule that bars a move; None if it is no such move."""
    kit, why = table.kit, list[Any]()
    table.work = limits.WORK
    kit.code[f"y{table.next}"](table, why)
    moves = kit.plan.menus[menu].moves
    for kind, rule, rows, kept, because in why:
        for row in rows:
            if row not in kept and kit.namers[moves[kind]][row] == re.sub(r" \(\d+\)", "", name):
                return because(row) or "", rule
    for move in (kit.plan.moves[each] for each in moves):
        pieces = (re.escape(p) if isinstance(p, str) else "(.+?)" for p in move.pattern)
        slots = [move.slots[at] for at in move.pattern if isinstance(at, int)]
        found = len(slots) < 4 and re.fullmatch("".join(pieces), name[: limits.NAME_LENGTH * 3])
        for slot, card in zip(slots, found.groups() if found else (), strict=False):
            zones = (pile for key, pile in table.piles.items() if kit.zones[key].name == slot.zone)
            seat = kit.code[f"w{table.next}"](table)
            own = table.piles.get(f"{seat}.{slot.zone}") or [c for pile in zones for c in pile]
            if slot.zone and card in kit.named and card not in map(name_of, own):
                key = f"{seat}.{slot.zone}" if f"{seat}.{slot.zone}" in table.piles else slot.zone
                return f"{card} is not in {words(key, 'zone')}", ""
    return None


def do_seal(table: Tabletop, pick: tuple[Any, ...]) -> None:
    table.sealed += (pick,)


def do_unseal(table: Tabletop) -> None:
    table.sealed = ()


def choose_afresh(table: Tabletop, viewer: str, random: Random) -> None:
    """In a sampled world, each other seat's secret choice is any that it could have made."""
    picks = list(table.sealed)
    for at, (seat, _, _, _, menu, *given) in enumerate(picks):
        table.work = limits.WORK
        if seat != viewer:
            names, rows, kinds = _named(table, menu, table.kit.functions[menu](table, *given))
            if names:
                pick = int(random() * len(names))
                move = table.kit.plan.menus[menu].moves[kinds[pick]]
                row = _whole(table.kit.plan.moves[move], rows[pick])
                picks[at] = (seat, move, row, names[pick], menu, *given)
    table.sealed = tuple(picks)


def all_moves(table: Tabletop) -> Iterator[str]:
    """Every name that a move could have. `table` has every seat taken."""
    kit = table.kit
    for name, move in kit.plan.moves.items():
        choices: list[Sequence[Any]] = []
        for at, slot in enumerate(move.slots):
            table.work = limits.WORK
            found: Any = () if slot.every is None else kit.evaluate(table, slot.every)
            if at in move.pattern and not found:
                cause = f"the move {name} could have any {slot.name}; give its numbers a range"
                raise InputError(cause, kit.file)
            (values,) = found if at in move.pattern else ([None],)
            if slot.type == "card" and at in move.pattern:
                values = [
                    f"{card} ({number})" if number > 1 else card
                    for card, copies in kit.copies.items()
                    for number in range(1, copies + 1 if _is_numbered(kit, move, at) else 2)
                ]
            choices.append(values)
        for count, row in enumerate(product(*choices)):
            if count > limits.LIST * 10:
                raise InputError(f"the move {name} has too many forms to number", kit.file)
            yield name_for(kit, name, row)
