"""The rules, each of which stands alone, put together as one program."""

from msgspec.structs import replace

from rulechart.model.language import core, plan
from rulechart.model.language.grammar.amending import keep_strategy_apart
from rulechart.model.language.grammar.syntax import Node
from rulechart.model.language.lowering import abilities, beside, checks, choices, moves, standing
from rulechart.model.language.lowering.context import Context
from rulechart.model.language.lowering.flow import Flow
from rulechart.model.language.lowering.instructions import Instructions, filled
from rulechart.model.language.lowering.settling import find_what_waits
from rulechart.model.language.mistakes import Mistakes
from rulechart.model.language.names.book import Rule
from rulechart.model.language.names.declaring import declare
from rulechart.model.language.names.scope import Scope


def lower(tree: list[Node], files: list[str], mistakes: Mistakes) -> Context:
    """Which phases need a flag shows only once all is lowered, so that may take a second pass."""
    flagged: set[str] = set()
    keep_strategy_apart(tree)
    while True:
        context = Context(declare(tree, files, mistakes), flagged)
        _lower(context, tree)
        mistakes.refuse()
        if context.wanted <= flagged:
            find_what_waits(context.program, context.plan)
            return context
        flagged = flagged | context.wanted


def _lower(context: Context, tree: list[Node]) -> None:
    book, program = context.book, context.program
    for id in sorted(context.flagged):
        down = core.Function((program.local(core.SEAT),), core.row(core.NO, core.NO, core.NO))
        place, start = book.place(book.phases[id].node), program.function(down)
        book.plan.variables[f"in {id}"] = plan.Variable(core.FLAG, (), "", id, place, start)
    standing.listen(context, tree)
    flow = Flow(context)
    instructions = Instructions(context, flow)
    abilities.declare_phrases(context)
    beside.lower_declarations(context)
    standing.number_insteads(context, instructions)
    for rule, routine in flow.steps.items():
        with book.mistakes.noted():
            program.routines[routine].body = _step(instructions, rule)
    flow.lower_edges()
    standing.lower_triggers(context, instructions)
    standing.lower_insteads(context, instructions)
    abilities.lower_abilities(context, instructions)
    standing.lower_changes(context)
    checks.lower_checks(context)
    moves.lower_explanations(context)
    beside.lower_the_rest(context)
    _check_what_is_unused(instructions)
    _fill_in_what_can_be_done(context)
    standing.lower_orders(context)
    for id, phase in book.phases.items():
        book.plan.phases[id].state = str(flow.first(phase))


def _step(instructions: Instructions, rule: Rule) -> core.Block:
    context, scope = instructions.context, instructions.flow.scope(rule.phase, rule.id)
    block: core.Block = []
    if scope.me is not None:
        block.append(core.Let(me := context.program.local(core.SEAT), scope.me))
        scope = replace(scope, me=me)
    if opening := context.raised(f"start of {rule.id}", scope.me):
        block += [*opening, core.Settle()]
    block += instructions.replaceable(rule.id, scope, (), instructions.body(rule.steps, scope))
    closing = context.raised(f"end of {rule.id}", scope.me)
    return [*block, *closing, *context.settled(scope), *instructions.flow.past(rule)]


def _check_what_is_unused(instructions: Instructions) -> None:
    """An action or a move is lowered where it is used. Its mistakes must show all the same."""
    context, program = instructions.context, instructions.program
    book, wanted = context.book, set(context.wanted)
    watchers = {moment: routines.copy() for moment, routines in program.watchers.items()}
    for name, node in book.declared("action", "move").items():
        if name not in instructions.used:
            with book.mistakes.noted():
                me, chose = program.local(core.SEAT), program.local(core.NAME)
                scope = Scope(book.homes[node][0], me=me, chose=chose)
                if node.kind == "move":
                    choices.case_of(instructions, node, node, scope)
                else:
                    names = {s.name: program.local(s.type, s.among) for s in context.slots(node)}
                    inner = instructions.within(node, node, scope).naming(names)
                    instructions.block(filled(node), inner)
    moves.check_bans(context)
    context.wanted, program.watchers = wanted, watchers


def _fill_in_what_can_be_done(context: Context) -> None:
    """The menu behind each `can`. Bans may ask `can` in turn, so equal askings share a menu."""
    made: dict[object, core.Menu] = {}
    for index, named, scope in context.expressions.askings:
        with context.book.mistakes.noted():
            names = tuple(each.text.partition("(")[0].strip() for each in named)
            key = names, scope.phase, scope.is_exact
            if key not in made:
                made[key] = moves.menu_of(context, named, scope)
            context.program.functions[index] = made[key]
