"""The legal moves by name, the move that a name means, and why another is refused."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache, partial
from itertools import product
from operator import itemgetter
from typing import Any

from rulechart.events import limits
from rulechart.events.errors import InputError
from rulechart.events.event import titled
from rulechart.model.chart.table import Random
from rulechart.model.language import plan
from rulechart.model.language.play.cards import kinds_of, names_in
from rulechart.model.language.play.copies import name_of
from rulechart.model.language.play.functions import words
from rulechart.model.language.play.orders import standing
from rulechart.model.language.play.stops import conflict, gap
from rulechart.model.language.play.table import Tabletop

Groups = Sequence[Sequence[Any]]
"""For each kind of move on a menu, its rows. A row of one thing is that thing."""
Entry = tuple[int, str, Any, int]
"""A move on a menu: its place if the menu goes by card, its name, its row and its kind."""
Offer = dict[str, Entry]
"""The moves on a menu, by name."""
_PLACE = itemgetter(0)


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
        self.is_card = [slot.type == "card" for slot in kit.plan.moves[move].slots]
        self.masked = lru_cache(maxsize=limits.LIST)(partial(name_for, kit, move))
        """The name for a seat that cannot see the cards in some slots."""

    def __missing__(self, row: Any) -> str:
        if len(self) > limits.LIST * 10:
            self.clear()
        name = self[row] = name_for(
            self.kit, self.move, _whole(self.kit.plan.moves[self.move], row)
        )
        return name


class Lister(dict[Any, Entry]):
    """The entries of one kind of move on one menu, by row. It too fills itself."""

    def __init__(self, kit: Any, name: str, kind: int) -> None:
        self.kit, self.name, self.kind = kit, name, kind
        self.move: plan.Move = kit.plan.moves[name]
        self.cards = [at for at, slot in enumerate(self.move.slots) if slot.type == "card"]
        self.numbered: list[tuple[int, bool, bool]] = []
        """Where copies are told apart: the slot, whether its zone is known to all, and whether
        that may be an open, ordered one."""
        for at in self.cards if kit.twins else ():
            slot, zone = self.move.slots[at], kit.plan.zones.get(self.move.slots[at].zone)
            if at in self.move.pattern and _is_numbered(kit, self.move, at):
                is_in_line = zone is None or (zone.ordered and zone.seen_by == "everyone")
                self.numbered.append((at, bool(zone) or slot.name == "this", is_in_line))

    def __missing__(self, row: Any) -> Entry:
        if len(self) > limits.LIST * 10:
            self.clear()
        kit, whole = self.kit, _whole(self.move, row)
        card = next(filter(None, (whole[at] for at in self.cards)), None)
        rank = kit.order[kit.named[kit.names[card]]] if card else len(kit.order)
        name = name_for(kit, self.name, whole)
        entry = self[row] = rank * (limits.SEATS + 1), name, row, self.kind
        return entry


def offered(table: Tabletop, menu: int, groups: Groups) -> list[str]:
    found = table.offer = _named(table, menu, groups)
    if not found:
        seat = table.kit.code[f"w{table.next}"](table) if table.next > 0 else "a seat"
        gap(f"{titled(seat)} has no legal move")
    return [*found]


def _named(table: Tabletop, index: int, groups: Groups) -> Offer:
    kit, kind = table.kit, 0
    by, listers = kit.plan.menus[index].by, kit.listers[index]
    entries: list[Entry] = []
    for rows in groups:
        if rows:
            if len(entries) + len(rows) > limits.LIST:
                gap(f"there are more than the limit of {limits.LIST:,} moves to choose from")
            lister, own = listers[kind], []
            for row in rows:
                own.append(lister[row])  # Quicker than a comprehension, before Python 3.12.
            if lister.numbered:
                own = _told_apart(table, lister, own, rows)
            entries += _by_seat(table, lister, own) if by == "by_seat" and lister.cards[1:] else own
        kind += 1  # noqa: SIM113
    table.work -= len(entries) * 5
    if by:
        entries.sort(key=_PLACE)
    found: Offer = {}
    for entry in entries:
        if entry[1] not in found:
            found[entry[1]] = entry
    return found


def _by_seat(table: Tabletop, lister: Lister, entries: list[Entry]) -> Iterator[Entry]:
    """Moves with the same first card go round the table, by where their second lies."""
    seats: dict[str | None, int] = {None: 0}
    at = lister.cards[1]
    for place, name, row, kind in entries:
        if (card := row[at]) not in seats:
            spot = table.kit.zones.get(table.where(card))
            seat = spot and (spot.is_open or table.is_public(card)) and spot.seat
            seats[card] = table.seats.index(seat) + 1 if seat else 0
        yield place + seats[card], name, row, kind


def _told_apart(table: Tabletop, lister: Lister, entries: list[Entry], rows: Any) -> list[Entry]:
    """Copies give one move, unless they lie apart or differ. Then the second is `Wolf (2)`."""
    kit, move, labels = table.kit, lister.move, {}
    for at, is_placed, is_in_line in lister.numbered:
        cards = rows if len(move.slots) == 1 else [*map(itemgetter(at), rows)]
        twins = kit.twins.intersection(cards)
        if twins and _may_differ(table, twins, is_in_line):
            in_turn = [*filter(twins.__contains__, dict.fromkeys(cards))]
            if numbered := _labels(table, in_turn, is_placed=is_placed):
                labels[at] = numbered
    if not labels:
        return entries

    def renamed(row: Any) -> str:
        whole = enumerate(_whole(move, row))
        return name_for(kit, lister.name, [labels.get(at, {}).get(v, v) for at, v in whole])

    return [(place, renamed(row), row, kind) for place, _, row, kind in entries]


def _may_differ(table: Tabletop, cards: set[str], is_in_line: bool) -> bool:
    """A quick test, which nearly always spares `_labels`."""
    kit, piles, first = table.kit, table.piles, {}
    table.work -= len(cards) * kit.cost_of_finding
    for card in cards:
        name = kit.names[card]
        if is_in_line:
            key = _pile_of(table, card)
            if key is None:
                return True
            if key in kit.lines and any(c != card and c in piles[key] for c in kit.copies_of[name]):
                return True
        if name not in first:
            first[name] = card
            continue
        other, key = first[name], _pile_of(table, card)
        if key is None or other not in piles[key] or kit.decks[card] != kit.decks[other]:
            return True
        for held in (table.loads, table.marks, table.known):
            if held.get(card) != held.get(other):
                return True
    return False


def _pile_of(table: Tabletop, card: str) -> str | None:
    """The key of its zone, unless it is attached or out of the game."""
    key: str = table.kit.last_seen.get(card, "")
    if card not in table.piles.get(key, ()):
        work, key = table.work, table.where(card)
        table.work = work  # Work may not hang on a hint.
    return key if card in table.piles.get(key, ()) else None


def _labels(table: Tabletop, cards: list[str], *, is_placed: bool) -> dict[str, str]:
    """Copies in an open, ordered zone are numbered as they lie, whichever of them are on offer."""
    kit, labels = table.kit, {}
    looks: dict[str, list[object]] = {}
    for card in cards:
        name, where = kit.names[card], table.where(card)
        seen, spot = looks.setdefault(name, []), kit.zones.get(where)
        look: object = card
        if spot and spot.is_open and spot.ordered and card in (pile := table.piles[where]):
            seen += [each for each in pile if kit.names[each] == name and each not in seen]
        else:
            load = [*map(name_of, table.loads.get(card, ()))]
            where = where if is_placed or table.is_public(card) else ""
            look = where, kit.decks[card], load, table.marks.get(card), table.carrier(card)
            seen += [look] * (look not in seen)
        if number := seen.index(look):
            labels[card] = f"{name} ({number + 1})"
    return labels


def _is_numbered(kit: Any, move: plan.Move, at: int) -> bool:
    return bool(kit.plan.marks_cards or not move.slots[at].zone or at)


def picked(table: Tabletop, name: str, menu: int, ask: Callable[..., Groups]) -> tuple[int, Any]:
    """Which kind of move on the menu has this name, and its row."""
    if table.offer is None:
        offered(table, menu, ask(table, None))
    (_, _, row, kind), table.offer = table.offer[name], None
    return kind, row


def needed(table: Tabletop, needs: list[tuple[str, None, list[Any]]]) -> list[Any]:
    """The rows that meet every need that can be met. If none does, overrides must settle it."""

    def common(all: Sequence[tuple[str, Any, list[Any]]]) -> list[Any]:
        others = [{*rows} for _, _, rows in all[1:]]
        return [row for row in all[0][2] if not any(row not in rows for rows in others)]

    if rows := common(needs) or common(needs := standing(table, needs)):
        return rows
    conflict("each can be obeyed, but no one move obeys them all", [rule for rule, _, _ in needs])


def do_seal(table: Tabletop, pick: tuple[Any, ...]) -> None:
    table.sealed += (pick,)


def do_unseal(table: Tabletop) -> None:
    table.sealed = ()


def choose_afresh(table: Tabletop, viewer: str, random: Random) -> None:
    """In a sampled world, each other seat's secret choice is any that it could have made."""
    picks = list(table.sealed)
    for at, (seat, _, _, _, menu, *given) in enumerate(picks):
        table.work = limits.WORK
        found = seat != viewer and _named(table, menu, table.kit.functions[menu](table, *given))
        if found:
            _, name, row, kind = [*found.values()][int(random() * len(found))]
            move = table.kit.plan.menus[menu].moves[kind]
            row = _whole(table.kit.plan.moves[move], row)
            picks[at] = (seat, move, row, name, menu, *given)
    table.sealed = tuple(picks)


def _sheets_names(kit: Any) -> list[str]:
    """The kinds and other names that a move may have picked from a card."""
    cards = kit.rules.cards
    kinds = (kind for card in cards for kind in kinds_of(kit.plan, card))
    return [*dict.fromkeys([*names_in(kit.plan, cards), *kinds])]


def all_moves(table: Tabletop) -> Iterator[str]:
    """Every name that a move could have. `table` has every seat taken."""
    kit = table.kit
    for name, move in kit.plan.moves.items():
        choices: list[Sequence[Any]] = []
        for at, slot in enumerate(move.slots):
            table.work = limits.WORK
            found: Any = () if slot.every is None else kit.evaluate(table, slot.every)
            if not found and slot.type == "name":
                found = [_sheets_names(kit)]
            if at in move.pattern and not found:
                cause = f"the move {name} could have any {slot.name}; give its numbers a range"
                raise InputError(cause, kit.file)
            (values,) = found if at in move.pattern else ([None],)
            if slot.type == "card" and at in move.pattern:
                values = [
                    f"{card} ({number})" if number > 1 else card
                    for card, copies in Counter(map(name_of, filter(None, values))).items()
                    for number in range(1, copies + 1 if _is_numbered(kit, move, at) else 2)
                ]
            choices.append(values)
        for count, row in enumerate(product(*choices)):
            if count > limits.LIST * 10:
                raise InputError(f"the move {name} has too many forms to number", kit.file)
            yield name_for(kit, name, row)
