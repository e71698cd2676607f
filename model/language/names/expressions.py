"""From an expression's tree to the core, with its names found and its types checked."""

from collections.abc import Callable

from msgspec.structs import replace

from rulechart.events.errors import quoted
from rulechart.model.language import core, plan
from rulechart.model.language.core import (
    CARD,
    CARDS,
    FACE,
    FLAG,
    LIST,
    NAME,
    NUMBER,
    SEAT,
    TEXT,
    ZONE,
    Expr,
    constant,
)
from rulechart.model.language.grammar.syntax import Node, expression_in, template
from rulechart.model.language.mistakes import Mistake
from rulechart.model.language.names import functions, types
from rulechart.model.language.names.book import Book
from rulechart.model.language.names.scope import AFTER, BEFORE, SPOILT, Scope
from rulechart.model.language.names.values import PACK, Values

Among = tuple[str, ...]

_FIXED = {"yes": core.YES, "no": core.NO, "none": core.NOBODY}
_FIXED |= {"seats": Expr("seats", core.SEATS), "cards": Expr("cards", CARDS)}
_FIXED |= {"turn_number": Expr("turn", NUMBER)}
_CARD_PARTS = {"name": NAME, "deck": NAME, "owner": SEAT, "player": SEAT}
_CARD_PARTS |= {"carrier": CARD, "load": CARDS}
_COLUMNS = {"number": NUMBER, "one of": NAME, "words": LIST + NAME}
_COLUMNS |= {"name": NAME, "names": LIST + NAME}


class Expressions:
    """`askings` collects each `can(...)`: its menu is filled in once all the bans are known."""

    def __init__(self, book: Book, program: core.Program) -> None:
        self.book, self.program = book, program
        self.values = Values(book, program, self.read)
        self.marks: dict[str, str] = {}
        """What abilities mark their cards as, and the type of each mark's column."""
        self.askings: list[tuple[int, list[Node], Scope]] = []
        self.of_claims: dict[str, Callable[[Node, Scope], Expr]] = {}
        """The functions that only a claim has, while one is being read."""

    def read(self, node: Node, scope: Scope, among: Among = ()) -> Expr:
        """A bare name that is `among` those expected means that, whatever else it names."""
        self.book.grow(node, 1)
        if node.kind == "NAME" and node.text in among:
            if (local := scope.names.get(node.text)) is not None and local.type == NAME:
                raise Mistake(node, f"{quoted(node.text)} has two meanings here; rename the other")
            return constant(node.text, NAME)
        reader: Callable[..., Expr] = getattr(self, f"_{node.kind.lower()}")
        passes_on = node.kind in ("list", "conditional", "otherwise")
        return reader(node, scope, among) if passes_on else reader(node, scope)

    def typed(self, node: Node, scope: Scope, type: str, among: Among = ()) -> Expr:
        names = among if type.endswith(NAME) else ()
        return types.fit(self.book, self.read(node, scope, names), type, node, names)

    def test(self, node: Node | None, scope: Scope) -> Expr:
        return core.YES if node is None else self.typed(node, scope, FLAG)

    def listed(self, node: Node, scope: Scope, among: Among = ()) -> Expr:
        return types.as_list(self.read(node, scope, among), node)

    def present(self, value: Expr, node: Node) -> Expr:
        """A seat or a card that had better not be none."""
        if value.op in ("constant", "named", "first", "top") or value.home is not None:
            return value
        return Expr("present", value.type, (value,), f"{quoted(node.text)} is none")

    def me(self, node: Node, scope: Scope, needer: str = "") -> Expr:
        if scope.me is None:
            needs = f"{quoted(needer)} needs a seat, and " * bool(needer)
            raise Mistake(node, f'{needs}no seat is acting here; use "each seat" or "as SEAT"')
        return scope.me

    def arguments(self, call: Node, slots: list[plan.Slot], scope: Scope) -> list[Expr]:
        given = call.parts[1].parts if call.kind != "NAME" and call.parts[1] else []
        if len(given) != len(slots):
            name = call.text if call.kind == "NAME" else call.name
            wanted = f"{name}({', '.join(slot.name for slot in slots)})" if slots else name
            raise Mistake(call, f"write {wanted}")
        return [self.typed(n, scope, s.type, s.among) for n, s in zip(given, slots, strict=True)]

    def words(self, text: Node, scope: Scope) -> Expr:
        """Text for people, with the values of its slots in it."""
        pieces = [
            constant(piece, TEXT) if isinstance(piece, str) else self._shown(piece, scope)
            for piece in template(text)
        ]
        return Expr("text", TEXT, tuple(pieces))

    def _shown(self, slot: Node, scope: Scope) -> Expr:
        value = self.read(expression_in(slot), scope)
        return Expr("words", TEXT, (value,), value.type)

    def bound(self, name: Node, source: Expr, scope: Scope) -> tuple[Expr, Scope]:
        """A local for each item of a list, and the scope in which it has that name."""
        if source.type == core.EMPTY:
            raise Mistake(name, "this list is always empty")
        if name.text in ("me", "my", *_FIXED):
            raise Mistake(name, f"{quoted(name.text)} is a word of the language")
        local = self.program.local(types.item_of(source.type), source.among, source.home)
        return local, scope.naming({name.text: local})

    def source(self, name: Node, listed: Node | None, scope: Scope) -> Expr:
        if listed is not None:
            return self.listed(listed, scope)
        if name.text not in ("seat", "card"):
            raise Mistake(name, f'say what it is one of, as in "{name.text} in seats"')
        return _FIXED[f"{name.text}s"]

    def those(
        self, name: Node, source: Expr, test: Node | None, key: Node | None, scope: Scope
    ) -> Expr:
        local, inner = self.bound(name, source, scope)
        kept = core.each(local, source, self.test(test, inner), local)
        if key is None:
            return kept
        local, inner = self.bound(name, kept, scope)
        by = self.read(key, inner)
        by = by if by.type in (NAME, TEXT, CARD, SEAT) else types.fit(self.book, by, NUMBER, key)
        pairs = core.each(local, kept, core.YES, core.row(by, local))
        return Expr("sorted", kept.type, (pairs,), by.type, kept.among, kept.home)

    # Names

    def _number(self, node: Node, scope: Scope) -> Expr:
        return core.number(int(node.text))

    def _string(self, node: Node, scope: Scope) -> Expr:
        return constant(" ".join(node.string.split()), TEXT)

    def _name(self, node: Node, scope: Scope) -> Expr:
        name, book = node.text, self.book
        if scope.names.get(name) is SPOILT:
            raise Mistake(node)
        if name in ("me", "my"):
            return self.me(node, scope)
        self.book.plan.reads_turn |= name == "turn_number"
        if found := scope.names.get(name) or _FIXED.get(name) or self.values.plain(name):
            return found
        if name not in book.names or name in book.broken:
            pack = PACK if book.plan.has_pack else ()
            known = [*scope.names, *book.names, *book.words, *_FIXED, *pack, "me"]
            raise book.unknown(node, "name", known)
        declared = book.names[name]
        if declared.kind == "value":
            return self._value(node, name, scope)
        if of := book.homes[declared][1]:
            whose = "my" if of == "seat" else "card"
            raise Mistake(node, f'each {of} has its own; say whose, as in "{whose}.{name}"')
        if declared.kind == "zone":
            return constant(name, ZONE)
        return self._variable(node, "variable")

    def _variable(self, name: Node, op: str, *of: Expr) -> Expr:
        variable = self.values.variable(name.text, name)
        return Expr(op, variable.type, of, name.text, variable.among)

    def _value(self, node: Node, name: str, scope: Scope) -> Expr:
        value = self.values.value(name, node)
        me = self.me(node, scope, name) if value.needs_me else core.NOBODY
        given = self.arguments(node, value.slots, scope)
        return Expr("call", value.type, (me, *given), value.function, value.among)

    def _attribute(self, node: Node, scope: Scope) -> Expr:
        whole, part = node.parts
        of, book, name = self.read(whole, scope), self.book, part.text
        if of.type == FACE and name == "number":
            return Expr("pips", NUMBER, (self.present(of, whole),))
        of = types.fit(book, of, CARD, whole) if of.type == TEXT else of
        if of.type not in (SEAT, CARD):
            raise Mistake(part, f"{quoted(whole.text)} is {types.spoken(of.type)}, with no {name}")
        # A seat that is acting, or that runs over the seats, is taken on trust.
        of = of if of is scope.me and scope.is_exact else self.present(of, whole)
        own = {n: each for n, each in book.names.items() if each in book.homes}
        own = {n: each for n, each in own.items() if book.homes[each][1] == of.type}
        if name in own and name not in book.broken:
            if own[name].kind == "zone":
                return Expr("seat_zone", ZONE, (of,), name, (name,))
            return self._variable(part, f"{of.type}_variable", of)
        if of.type == SEAT:
            raise book.unknown(part, "seat has a zone or a variable", own)
        if name in self.marks and name not in book.plan.columns:
            return Expr("column", self.marks[name], (of,), name)
        if column := book.plan.columns.get(name):
            among = column.names if column.type == "one of" else ()
            return Expr("column", _COLUMNS.get(column.type, TEXT), (of,), name, among)
        type = book.find(
            part, "card has a column", dict.fromkeys([*own, *book.plan.columns], "") | _CARD_PARTS
        )
        book.plan.tracks_players |= name == "player"
        is_fixed = name in ("name", "deck")
        return Expr("column" if is_fixed else name, type, (of,), name)

    def _call(self, node: Node, scope: Scope) -> Expr:
        name, given = node.name, node.parts[1].parts
        if name in self.book.declared("value"):
            return self._value(node, name, scope)
        if name == "can":
            names = {n: each for n, each in scope.names.items() if each is not SPOILT}
            return self.can(given, replace(scope, names=names), node)
        if name in self.of_claims and (name == "applies" or BEFORE in scope.names):
            return self.of_claims[name](node, scope)
        if (
            table := scope.names.get({"before": BEFORE, "after": AFTER}.get(name, ""))
        ) and not given[1:]:
            value = self.read(given[0], scope)
            value = types.as_list(value, node) if value.type == ZONE else value
            return Expr("after", value.type, (table, value), among=value.among)
        if name in ("before", "after", "told", "applies") and BEFORE not in scope.names:
            also = ", and for the score of a move in a strategy" * (name == "after")
            raise Mistake(node, f'"{name}" is for the "always" or "whenever" of a claim{also}')
        if name not in functions.USAGE:
            known = [*self.book.declared("value"), *functions.USAGE]
            raise self.book.unknown(node.parts[0], "value or function", known)
        return functions.applied(self.book, node, [self.read(each, scope) for each in given])

    def can(self, moves: list[Node], scope: Scope, node: Node) -> Expr:
        args = self.menu_arguments(moves, scope, node)
        menu = self.program.function(core.Menu(()))
        self.askings.append((menu, moves, scope))
        return Expr("can", FLAG, args, menu)

    def menu_arguments(self, moves: list[Node], scope: Scope, node: Node) -> tuple[Expr, ...]:
        given = [self.me(node, scope)]
        for each in moves:
            if each.kind not in ("NAME", "call", "target"):
                raise Mistake(each, "the name of a move is due here")
            name = each if each.kind == "NAME" else each.parts[0]
            move = self.book.find(name, "move", self.book.declared("move"))
            given += self.arguments(each, types.slots(self.book, move.parts[1].parts), scope)
        return tuple(given)

    def _chose(self, node: Node, scope: Scope) -> Expr:
        self.book.find(node.parts[0], "move", self.book.declared("move"))
        if scope.chose is None:
            raise Mistake(node, '"chose" follows a "choose" in the same rule')
        return Expr("is", FLAG, (scope.chose, constant(node.name, NAME)))

    # Tests

    def _or(self, node: Node, scope: Scope) -> Expr:
        tests = tuple(self.test(each, scope) for each in node.parts)
        return core.any_of(*tests) if node.kind == "or" else core.all_of(*tests)

    _and = _or

    def _not(self, node: Node, scope: Scope) -> Expr:
        return core.negated(self.test(node.parts[0], scope))

    def _is(self, node: Node, scope: Scope) -> Expr:
        test = self.same(self.read(node.parts[0], scope), node.parts, scope)
        return test if node.kind == "is" else core.negated(test)

    _is_not = _is

    def same(self, left: Expr, nodes: list[Node], scope: Scope) -> Expr:
        """A card also is its name, its type and each of its traits; a face is each symbol."""
        book, among = self.book, left.among if left.type == NAME else ()
        kinds = [name for column in book.plan.columns.values() for name in column.names]
        if (left.op, left.type) == ("constant", TEXT) and nodes[1].text in (*kinds, *self.marks):
            left = types.fit(book, left, CARD, nodes[0])
        if left.type == CARD:
            among = tuple(name for name in (*kinds, *self.marks) if not _is_card(name, scope))
        if left.type == FACE:
            among = tuple(book.plan.symbols)
        right = self.read(nodes[1], scope, among)
        if left.type == CARD and right.type == TEXT and right.op == "constant":
            book.plan.named_cards.setdefault(right.value, book.place(nodes[1]))
        if left.type == CARD and right.type in (NAME, TEXT):
            return Expr("is_kind", FLAG, (left, right))
        if left.type == FACE and right.type == NAME:
            book.plan.symbols += right.among
            return Expr("has_symbol", FLAG, (left, right))
        if left.type == NAME and right.type == NAME and right.op == "constant":
            types.fit(book, right, NAME, nodes[1], among)
        if {left.type, right.type} in ({NAME, SEAT}, {NAME, TEXT}):
            return Expr("is", FLAG, (left, right))
        if left.type == ZONE and right.type == core.NONE:
            raise Mistake(nodes[1], f'write "{nodes[0].text} is empty"')
        pair = types.alike(book, left, right, nodes)
        return Expr("same_items" if pair[0].type.startswith(LIST) else "is", FLAG, pair)

    def _empty(self, node: Node, scope: Scope) -> Expr:
        filled = Expr("filled", FLAG, (self.listed(node.parts[0], scope),))
        return core.negated(filled) if node.kind == "empty" else filled

    _not_empty = _empty

    def _in(self, node: Node, scope: Scope) -> Expr:
        sought = self.read(node.parts[0], scope) if not self._is_word(node, scope) else None
        among = sought.among if sought and sought.type == NAME else ()
        items = self.listed(node.parts[1], scope, among)
        sought = sought or constant(node.parts[0].text, NAME)
        type = types.item_of(items.type)
        if CARD in (type, sought.type) and {type, sought.type} & {TEXT, NAME}:
            for text in (sought, *items.args[: len(items.args) * (items.op == "list")]):
                if text.type == TEXT and text.op == "constant":
                    types.fit(self.book, text, CARD, node)
            local = self.program.local(type)
            pair = (local, sought) if type == CARD else (sought, local)
            test = Expr(
                "filled", FLAG, (core.each(local, items, Expr("is_kind", FLAG, pair), local),)
            )
        else:
            type = sought.type if items.type == core.EMPTY else type
            test = Expr("in", FLAG, (types.fit(self.book, sought, type, node.parts[0]), items))
        return test if node.kind == "in" else core.negated(test)

    _not_in = _in

    def _is_word(self, node: Node, scope: Scope) -> bool:
        word = node.parts[0].text
        return word in self.book.words and word not in (*scope.names, *self.book.names)

    def _lt(self, node: Node, scope: Scope) -> Expr:
        return Expr(node.kind, FLAG, self._numbers(node, scope))

    _le = _gt = _ge = _lt

    # Numbers and lists

    def _numbers(self, node: Node, scope: Scope) -> tuple[Expr, ...]:
        return tuple(self.typed(each, scope, NUMBER) for each in node.parts)

    def _span(self, node: Node, scope: Scope) -> Expr:
        return Expr("range", core.NUMBERS, self._numbers(node, scope))

    def _plus(self, node: Node, scope: Scope) -> Expr:
        return self.combined(node.kind, self.read(node.parts[0], scope), node.parts, scope)

    _minus = _plus

    def combined(self, op: str, left: Expr, nodes: list[Node], scope: Scope) -> Expr:
        """Numbers are added and taken away, and so are lists."""
        if left.type != ZONE and not left.type.startswith(LIST):
            first = types.fit(self.book, left, NUMBER, nodes[0])
            return Expr(op, NUMBER, (first, self.typed(nodes[1], scope, NUMBER)))
        left = types.as_list(left, nodes[0])
        pair = types.alike(self.book, left, self.listed(nodes[1], scope, left.among), nodes)
        if op == "minus":
            return Expr("without", pair[0].type, pair, among=left.among, home=left.home)
        return Expr("join", pair[0].type, pair, among=types.merged([*pair]))

    def _times(self, node: Node, scope: Scope) -> Expr:
        gap = f"{quoted(node.text)} {'is too large' if node.kind == 'times' else 'divides by zero'}"
        return Expr(node.kind, NUMBER, self._numbers(node, scope), gap)

    _over = _times

    def _negative(self, node: Node, scope: Scope) -> Expr:
        (value,) = self._numbers(node, scope)
        if value.op == "constant":
            return core.number(-value.value)
        return Expr("minus", NUMBER, (core.number(0), value))

    def _list(self, node: Node, scope: Scope, among: Among) -> Expr:
        nodes = node.parts[0].parts if node.parts[0] else []
        items = [self.read(each, scope, among) for each in nodes]
        for at in range(1, len(items)):
            items[0] = types.alike(self.book, items[0], items[at], [nodes[0], nodes[at]])[0]
        if not items:
            return core.NOTHING
        type = items[0].type
        fitted = [types.fit(self.book, e, type, n) for e, n in zip(items, nodes, strict=True)]
        return self._shallow(
            Expr("list", LIST + type, (*fitted,), among=types.merged(fitted)), node
        )

    def _shallow(self, items: Expr, node: Node) -> Expr:
        if items.type.count(LIST) > 2:
            raise Mistake(node, "lists go at most two deep")
        return items

    def _each_of(self, node: Node, scope: Scope) -> Expr:
        name, listed, test, key = node.parts[1].parts
        source = self.listed(listed, scope)
        if key is not None:
            source, test = self.those(name, source, test, key, scope), None
        local, inner = self.bound(name, source, scope)
        result = self.read(node.parts[0], inner)
        return self._shallow(core.each(local, source, self.test(test, inner), result), node)

    def _those(self, node: Node, scope: Scope) -> Expr:
        head, *rest = node.parts
        test, key = rest if node.kind == "those" else (None, rest[0])
        if head.kind != "in" or head.parts[0].kind != "NAME":
            raise Mistake(head, 'name each item first, as in "card in my.hand where ..."')
        return self.those(head.parts[0], self.listed(head.parts[1], scope), test, key, scope)

    _sorted = _those

    def _the(self, node: Node, scope: Scope) -> Expr:
        name, listed, test, best = node.parts
        source = self.source(name, listed, scope)
        items = self.those(name, source, test, None, scope)
        type, what = types.item_of(items.type), quoted(node.text, 100)
        if best is None:
            return Expr("the", type, (items,), what, items.among, items.home)
        local, inner = self.bound(name, source, scope)
        pair = core.row(self.typed(best.parts[0], inner, NUMBER), local)
        pairs = core.each(local, source, self.test(test, inner), pair)
        return Expr(best.kind, type, (pairs,), what, items.among, items.home)

    def _conditional(self, node: Node, scope: Scope, among: Among) -> Expr:
        yes, test, no = node.parts
        if no is None:
            raise Mistake(test, 'this "if" needs an "else" with the other value')
        return self._either("if", (self.test(test, scope),), [yes, no], scope, among)

    def _otherwise(self, node: Node, scope: Scope, among: Among) -> Expr:
        return self._either("otherwise", (), node.parts, scope, among)

    def _either(
        self, op: str, first: tuple[Expr, ...], nodes: list[Node], scope: Scope, among: Among
    ) -> Expr:
        one, other = (self.read(each, scope, among) for each in nodes)
        if core.EMPTY in (one.type, other.type):
            one, other = types.as_list(one, nodes[0]), types.as_list(other, nodes[1])
        pair = types.alike(self.book, one, other, nodes)
        return Expr(op, pair[0].type, (*first, *pair), among=types.merged([*pair]))


def _is_card(name: str, scope: Scope) -> bool:
    """In `card is hero`, a card or a kind that has been given that name is meant."""
    return name in scope.names and scope.names[name].type in (CARD, NAME, SPOILT.type)
