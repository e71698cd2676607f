"""The phrases that a card's cell can use, and where a card's ability acts."""

from rulechart.events.errors import quoted
from rulechart.model.language import core, plan
from rulechart.model.language.core import CARD, FLAG, NAME, NUMBER, ROW, Expr, number
from rulechart.model.language.grammar.syntax import Node, template
from rulechart.model.language.lowering.context import CONDITION, Context, part_of
from rulechart.model.language.lowering.instructions import Instructions
from rulechart.model.language.lowering.standing import lower_routine
from rulechart.model.language.mistakes import Mistake
from rulechart.model.language.names import types
from rulechart.model.language.names.book import Rule
from rulechart.model.language.names.declaring import CARD_PARTS
from rulechart.model.language.names.scope import Scope


def declare_phrases(context: Context) -> None:
    book = context.book
    for rule in book.rules.values():
        if rule.phrase is not None:
            phrase = book.plan.phrases[rule.phrase]
            with book.mistakes.noted():
                _read(context, rule.node.parts[1], phrase)
                _mark(context, rule, phrase)
            if phrase.kind == "acts":
                routine = core.Routine("called", rule.id, rule.phase.id)
                phrase.code = context.program.routine(routine)


def _mark(context: Context, rule: Rule, phrase: plan.Phrase) -> None:
    for at, mark in enumerate(phrase.marks):
        is_number = not phrase.slots[at:] or phrase.slots[at].type == NUMBER
        type = NUMBER if is_number else core.LIST + NAME
        if mark in (*context.plan.columns, *CARD_PARTS):
            raise Mistake(rule.node, f"every card has {quoted(mark)} already")
        if context.expressions.marks.setdefault(mark, type) != type:
            raise Mistake(rule.node, f"{quoted(mark)} is {types.spoken(type)} here, but not above")


def _read(context: Context, texts: Node, phrase: plan.Phrase) -> None:
    for text in texts.parts:
        pattern: plan.Pattern = []
        for piece in template(text):
            pattern.append(piece if isinstance(piece, str) else _slot(context, piece, phrase))
        slots = sorted(at for at in pattern if isinstance(at, int))
        if slots != [*range(len(phrase.slots))] or not all(
            sum(isinstance(at, int) for at in other) == len(slots) for other in phrase.patterns
        ):
            raise Mistake(text, "each wording of a phrase has each of its slots once")
        words = "".join(piece for piece in pattern if isinstance(piece, str))
        if ";" in words or ":" in words or not any(map(str.isalpha, words)):
            raise Mistake(text, 'a phrase needs a word, and cannot hold ";" or ":"')
        if sum(slot.type != NUMBER for slot in phrase.slots) > 2 or len(slots) > 6:
            raise Mistake(text, "the limit is 6 slots, of which 2 may hold a card or a kind")
        phrase.patterns.append(pattern)


def _slot(context: Context, piece: Node, phrase: plan.Phrase) -> int:
    name, _, written = (each.strip() for each in piece.text.partition(":"))
    names = [slot.name for slot in phrase.slots]
    if name not in names:
        if not name.isidentifier():
            raise Mistake(piece, "a slot is a name, or a name and its type: {n} or {cost: number}")
        parts = [
            Node("NAME", each, piece.file, piece.line, piece.column) for each in (name, written)
        ]
        parameter = Node("parameter", "", "", 0, 0, [parts[0], parts[1] if written else None])
        (slot,) = types.slots(context.book, [parameter])
        if slot.type not in (NUMBER, CARD, NAME):
            raise Mistake(
                piece, f"a slot holds a number, a card or a kind, not {quoted(slot.type)}"
            )
        phrase.slots.append(slot)
    return [*names, name].index(name)


def lower_abilities(context: Context, instructions: Instructions) -> None:
    book, program = context.book, context.program
    for rule in book.rules.values():
        if rule.phrase is not None and (phrase := book.plan.phrases[rule.phrase]).kind == "acts":
            with book.mistakes.noted():
                if not rule.steps:
                    raise Mistake(rule.node, "what the ability does is indented under it")
                lower_routine(instructions, phrase.code, rule, rule.steps, {})
    ability = program.local(ROW)
    scope = context.with_ability(Scope(book.root), ability, None)
    program.functions[context.acting] = core.Function((ability,), _acting(context, scope))
    program.functions[context.meets] = core.Function((ability,), _meets(context, ability))
    for at, (_, line) in enumerate(context.lines("order_abilities")):
        with book.mistakes.noted():
            if at:
                raise Mistake(line, "abilities have their order already")
            cards = context.expressions.typed(line.parts[0], Scope(book.root), core.CARDS)
            program.functions[context.order] = core.Function((program.local(core.SEAT),), cards)
    for rule, line in context.lines("used"):
        with book.mistakes.noted():
            _used(context, rule, line)


def _used(context: Context, rule: Rule, line: Node) -> None:
    name, slots = context.moment(line.parts[0])
    event = context.plan.events.get(name)
    if rule.phrase is None or event is None or (event.sentence is None and not event.plays):
        raise Mistake(line, "this stands under an ability, and names an event that is told")
    ability, given = context.program.local(ROW), context.program.local(ROW)
    fields = {s.name: core.item(given, at, s.type, s.among) for at, s in enumerate(slots)}
    scope = context.with_ability(Scope(context.book.root, fields), ability, rule.phrase)
    test = context.expressions.test(line.parts[1], scope)
    event.uses[rule.phrase] = context.program.function(core.Function((ability, given), test))


def _acting(context: Context, scope: Scope) -> Expr:
    book, test = context.book, core.YES
    lines = [line for _, line in context.lines("abilities")]
    for line in lines[1:]:
        book.mistakes.note(Mistake(line, f"line {lines[0].line} says where abilities act already"))
    for line in lines[:1]:
        with book.mistakes.noted():
            for zone in line.parts[0].parts:
                book.find(zone.parts[-1], "zone", book.plan.zones)
                book.plan.ability_zones.append(zone.parts[-1].text)
            test = context.expressions.test(line.parts[1], scope)
    for rule in book.rules.values():
        phrase = None if rule.phrase is None else book.plan.phrases[rule.phrase]
        if phrase is not None and phrase.kind != "acts" and phrase.changes != ("mark",):
            book.plan.tracks_players = True
            if not lines and not phrase.anywhere and "abilities" not in book.broken:
                cause = 'no rule says where this acts; write one with "abilities act in ZONE"'
                book.mistakes.note(Mistake(rule.node, cause))
    return test


def _meets(context: Context, ability: Expr) -> Expr:
    """Whether the `if` of a cell holds, where it has one."""
    book, which = context.book, part_of(ability, CONDITION, NUMBER)
    tests = [Expr("lt", FLAG, (which, number(0)))]
    for node in (each for each in book.rest if each.kind == "condition"):
        with book.mistakes.noted():
            at = len(book.plan.phrases)
            book.plan.phrases.append(phrase := plan.Phrase("condition", [], []))
            _read(context, node.parts[0], phrase)
            scope = context.with_ability(Scope(book.root), ability, at)
            is_it = Expr("is", FLAG, (which, number(at)))
            tests.append(core.all_of(is_it, context.expressions.test(node.parts[1], scope)))
    return core.any_of(*tests)
