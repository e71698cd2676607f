"""Moves, and the menus that list the legal ones: each ban and each need at its move."""

from msgspec import Struct
from msgspec.structs import replace

from rulechart.events.errors import quoted
from rulechart.model.language import core, plan
from rulechart.model.language.core import CARD, FLAG, LIST, NUMBER, SEAT, Expr
from rulechart.model.language.grammar.syntax import Node, template
from rulechart.model.language.lowering.context import Context, Holding, first_of
from rulechart.model.language.mistakes import Mistake
from rulechart.model.language.names import types
from rulechart.model.language.names.book import Rule
from rulechart.model.language.names.scope import ABILITY, Scope


class Head(Struct, frozen=True):
    """A move's `for` line: a local for each thing that it names, and where each comes from."""

    scope: Scope
    names: list[str]
    row: list[Expr]
    sources: list[tuple[Expr, Expr]]


def head_of(context: Context, move: Node, site: Scope, given: list[Expr]) -> Head:
    book, program, read = context.book, context.program, context.expressions
    owner, me = book.owners.get(move), read.me(move, site)
    names: list[str] = []
    row: list[Expr] = []
    sources: list[tuple[Expr, Expr]] = []

    def one(name: str, value: Expr) -> None:
        names.append(name)
        row.append(program.local(value.type, value.among))
        sources.append((Expr("list", LIST + value.type, (value,), among=value.among), core.YES))

    for slot, value in zip(context.slots(move), given, strict=True):
        one(slot.name, replace(value, among=slot.among))
    if owner is not None:
        holding = context.holding(owner, site, None)
        mine = Expr("is", FLAG, (read.me(move, holding.scope), me))
        abilities = holding.each(mine, holding.scope.names[ABILITY])
        names.append(ABILITY)
        row.append(program.local(core.ROW))
        sources.append((abilities, core.YES))
        own = context.with_ability(Scope(site.phase), row[-1], owner.phrase).names
        for name, value in own.items():
            if name != ABILITY:
                one(name, value)
    outer = context.scope(book.homes[move][0]).names
    scope = replace(site, names=outer | dict(zip(names, row, strict=True)))
    for name, listed, test, key in (binder.parts for binder in move.parts[3].parts):
        source = read.listed(listed, scope)
        if key is not None:
            source, test = read.those(name, source, test, key, scope), None
        if name.text in names:
            raise Mistake(name, f"the name {quoted(name.text)} is taken")
        local, scope = read.bound(name, source, scope)
        names.append(name.text)
        row.append(local)
        sources.append((source, read.test(test, scope)))
    return Head(scope, names, row, sources)


def bare_head(context: Context, move: Node) -> Head:
    """The head of a move that is chosen nowhere in particular."""
    local = context.program.local
    site = Scope(context.book.homes[move][0], me=local(SEAT))
    return head_of(context, move, site, [local(s.type, s.among) for s in context.slots(move)])


def describe(context: Context, move: Node) -> None:
    """Put in the plan how the move is named and written, and all that it could name."""
    head = bare_head(context, move)
    slots = []
    for name, local, (source, test) in zip(head.names, head.row, head.sources, strict=True):
        zone = source.home.among if source.home is not None and local.type == CARD else ()
        zones = map(context.plan.zones.__getitem__, zone)
        context.plan.marks_cards |= any(z.ordered and z.seen_by == "everyone" for z in zones)
        every = _every(context, source)
        if every is not None and local.type == CARD:
            every = core.each(local, every, _kinds_asked(local, test), local)
        function = None if every is None else context.program.function(core.Function((), every))
        slots.append(plan.Slot(name, local.type, local.among, "".join(zone[:1]), function))
    named = _pattern(context, move.parts[2], slots)
    if not isinstance(named[0], str) or not named[0].partition(" ")[0].isidentifier():
        raise Mistake(move.parts[2], 'a move\'s name starts with a plain word, as in "play {card}"')
    if len(named) > 1 and " " not in named[0]:
        raise Mistake(move.parts[2], "leave a space after the first word of a move's name")
    for binder in move.parts[3].parts:
        if head.names.index(binder.name) not in named:
            cause = f"the move's name must show {{{binder.name}}}, or nobody could pick one"
            raise Mistake(move.parts[2], cause)
    lines = [line for line in move.body if line.kind == "written"]
    written = [text for line in lines for text in line.parts]
    patterns = [_pattern(context, text, slots) for text in written]
    for text, pattern in zip(written, patterns, strict=True):
        if {at for at in pattern if isinstance(at, int)} != {*named} & {*range(len(slots))}:
            raise Mistake(text, "this must show just what the move's own name shows")
    context.plan.moves[move.name] = plan.Move(
        named, slots, patterns, not all(line.parts for line in lines)
    )


def _pattern(context: Context, text: Node, slots: list[plan.Slot]) -> plan.Pattern:
    numbers = {slot.name: at for at, slot in enumerate(slots)}
    pattern: plan.Pattern = []
    for piece in template(replace(text, text=f'"{" ".join(text.string.split())}"')):
        if isinstance(piece, str):
            pattern.append(piece)
            continue
        pattern.append(at := context.book.find(piece, "part of this move is called", numbers))
        if slots[at].type.startswith(LIST) or slots[at].type == core.ZONE:
            raise Mistake(piece, f"a move's name cannot show {types.spoken(slots[at].type)}")
    if not pattern or not text.string.isprintable():
        raise Mistake(text, "a move's name is one or more plain words")
    return pattern


def _kinds_asked(card: Expr, test: Expr) -> Expr:
    """As much of a test as asks only what kind of card this is."""
    plain = {"constant", "local", "is_kind", "not", "and", "or"}
    parts = test.args if test.op == "and" else (test,)
    kept = (p for p in parts if {e.op for e in p.parts()} <= plain and p.locals() <= {card.value})
    return core.all_of(*kept)


def _every(context: Context, source: Expr) -> Expr | None:
    """A list that no play changes, and that holds whatever the source ever can."""
    type = types.item_of(source.type)
    if type in (CARD, SEAT):
        return Expr(f"{type}s", source.type)
    if type == FLAG:
        return Expr("list", source.type, (core.YES, core.NO))
    if source.among:
        return Expr("list", source.type, tuple(core.constant(n, type) for n in source.among))
    if source.op == "range":
        low, high = _bound(context, source.args[0], 1), _bound(context, source.args[1], 2)
        return Expr("range", source.type, (low, high)) if low and high else None
    if source.op == "each" and source.args[2].value == source.value:
        return _every(context, source.args[0])
    is_fixed = all(part.op in ("list", "constant", "setting") for part in source.parts())
    return source if is_fixed else None


def _bound(context: Context, value: Expr, end: int) -> Expr | None:
    """The least (1) or the most (2) that a number can be."""
    if value.op in ("constant", "setting"):
        return value
    if value.op == "count":
        return core.number(0) if end == 1 else Expr("count", NUMBER, (Expr("cards", core.CARDS),))
    if value.op.endswith("variable"):
        start = context.plan.variables[value.value].start
        me = Expr("first", SEAT, (Expr("seats", core.SEATS),), "")
        return core.item(Expr("call", core.ROW, (me,), start), end, NUMBER)
    if value.op in ("plus", "minus"):
        other = 3 - end if value.op == "minus" else end
        one, two = _bound(context, value.args[0], end), _bound(context, value.args[1], other)
        return Expr(value.op, NUMBER, (one, two)) if one and two else None
    if value.op in ("min", "max") and value.args[0].op == "list":
        bounds = [_bound(context, each, end) for each in value.args[0].args]
        known = tuple(each for each in bounds if each is not None)
        if known and (len(known) == len(bounds) or (value.op == "min") == (end == 2)):
            return replace(value, args=(Expr("list", core.NUMBERS, known),))
    return None


def menu_of(context: Context, moves: list[Node], site: Scope, by: str = "") -> core.Menu:
    """It takes the seat, and then the arguments of each move in turn."""
    program, me = context.program, context.program.local(SEAT)
    site, parameters, offers = replace(site, me=me), [me], []
    for chosen in moves:
        move = context.book.doings[chosen.text if chosen.kind == "NAME" else chosen.name]
        given = [program.local(slot.type, slot.among) for slot in context.slots(move)]
        parameters += given
        offers.append(_offer(context, move, head_of(context, move, site, given), site))
    for rule, line in context.lines("require"):
        required = next((offer for offer in offers if offer.move == line.name), None)
        if required is not None and line.parts[1] is None:
            alone = program.function(core.Menu((*parameters,), [replace(required, needs=[])]))
            holding = context.holding(rule, site, me)
            test = holding.any(Expr("can", FLAG, (*parameters,), alone))
            ban = core.Bar(rule.id, test, _because(context, line, holding, core.YES))
            for offer in offers:
                offer.bans = offer.bans + [ban] * (offer is not required and test != core.NO)
    return core.Menu((*parameters,), offers, by)


def _offer(context: Context, move: Node, head: Head, site: Scope) -> core.Offer:
    offer, read = core.Offer(move.name, (*head.row,), head.sources), context.expressions
    own = dict(zip(head.names, head.row, strict=True))

    def holding_of(rule: Rule) -> Holding:
        holding = context.holding(rule, site, site.me)
        names = own | holding.scope.names if rule.phrase is not None else holding.scope.names | own
        return replace(holding, scope=replace(holding.scope, names=names))

    def lifted(ban: Rule) -> Expr:
        lifts = []
        for rule, line in context.lines("allow"):
            if _is_named(move, line) and line.parts[1].text == ban.id:
                holding = holding_of(rule)
                lifts.append(holding.any(read.test(line.parts[2], holding.scope)))
        return core.any_of(*lifts)

    for rule, line in context.lines("forbid", "require"):
        is_need = line.kind == "require"
        if not _is_named(move, line) or (is_need and line.parts[1] is None):
            continue
        with context.book.mistakes.noted():
            holding = holding_of(rule)
            test = read.test(line.parts[1], holding.scope)
            because = _because(context, line, holding, core.negated(test) if is_need else test)
            if holding.first == core.NO:
                continue
            if is_need:
                meets = core.negated(holding.any(core.negated(test)))
                is_plain = holding.local is None and holding.first == holding.last == core.YES
                offer.needs.append(
                    core.Bar(rule.id, test if is_plain else meets, because, lifted(rule))
                )
            else:
                test = core.all_of(holding.any(test), core.negated(lifted(rule)))
                offer.bans.append(core.Bar(rule.id, test, because))
    return offer


def _is_named(move: Node, line: Node) -> bool:
    return any(name.text == move.name for name in line.parts[0].parts or [line.parts[0]])


def _because(context: Context, line: Node, holding: Holding, test: Expr) -> Expr:
    """Where a rule holds for several seats or cards, the first that bars the move speaks."""
    if line.parts[2] is None:
        return core.NOBODY
    words = context.expressions.words(line.parts[2], holding.scope)
    return (
        words
        if holding.local is None
        else Expr("first", core.TEXT, (holding.each(test, words),), "")
    )


def lower_explanations(context: Context) -> None:
    """Each is given the seat, and whatever the name of the refused move shows.

    One that holds everywhere speaks last.
    """
    book, program, read = context.book, context.program, context.expressions

    def breadth(rule: Rule, line: Node) -> int:
        return 1 if line.parts[3] else 0 if line.parts[1] or rule.phase.id else 2

    for rule, line in sorted(context.lines("explain"), key=lambda each: breadth(*each)):
        for name in line.parts[0].parts:
            with book.mistakes.noted():
                book.find(name, "move", book.declared("move"))
                if (move := context.plan.moves.get(name.text)) is not None:
                    me = program.local(SEAT)
                    shown = [move.slots[at] for at in move.pattern if isinstance(at, int)]
                    names = {slot.name: program.local(slot.type, slot.among) for slot in shown}
                    scope = Scope(rule.phase, names, me)
                    said = read.test(line.parts[1], scope), read.words(line.parts[2], scope)
                    function = core.Function((me, *names.values()), first_of([said]))
                    where = rule.id, None if line.parts[3] else rule.phase.id, bool(line.parts[1])
                    move.explained.append((*where, program.function(function)))


def check_bans(context: Context) -> None:
    """The names in every ban, whether or not its move is ever offered."""
    book, moves = context.book, context.book.declared("move")
    bans = {rule.id: rule for rule, _ in context.lines("forbid", "require")}
    for _, line in context.lines("forbid", "require", "allow"):
        with book.mistakes.noted():
            for name in line.parts[0].parts or [line.parts[0]]:
                book.find(name, "move", moves)
            if line.kind == "allow":
                book.find(line.parts[1], "rule that forbids or requires has the id", bans)
    for move in moves.values():
        with book.mistakes.noted():
            head = bare_head(context, move)
            _offer(context, move, head, replace(head.scope, phase=book.root, is_exact=True))
