"""The stages in order: from the texts of a rulebook to its plan and its Python."""

from collections.abc import Callable, Sequence
from hashlib import sha256
from types import CodeType

from rulechart.events import limits
from rulechart.events.errors import InputError, quoted
from rulechart.events.header import Text
from rulechart.model.language import core, plan
from rulechart.model.language.chart.footprints import Footprints
from rulechart.model.language.chart.menu_code import menu_lines
from rulechart.model.language.chart.packing import packed
from rulechart.model.language.chart.peeking import peeks
from rulechart.model.language.chart.points import Points, TooLarge
from rulechart.model.language.chart.python import Python
from rulechart.model.language.chart.states import States
from rulechart.model.language.grammar.amending import amend
from rulechart.model.language.grammar.gist import Proved, gist
from rulechart.model.language.grammar.lines import Word
from rulechart.model.language.grammar.syntax import Node, parse
from rulechart.model.language.lowering.context import Context
from rulechart.model.language.lowering.program import lower
from rulechart.model.language.mistakes import Mistake, Mistakes


def compile_texts(
    texts: Sequence[Text], strategy: Text | None, adapt: Callable[[Context], None] | None = None
) -> tuple[plan.Plan, CodeType]:
    """The first text is the rulebook, and the others amend it in turn. `adapt` may add to the core
    before it is made into Python."""
    mistakes = Mistakes()
    files = [text.name for text in (*texts, *filter(None, [strategy]))]
    try:
        tree = _tree(texts, mistakes)
        fingerprint = sha256("\n".join(gist(tree, 0)).encode()).hexdigest()[:12]
        tree += _strategy(strategy, tree[0].name, mistakes) if strategy else []
        _check_outline(tree, mistakes)
        context = lower(tree, files, mistakes)
        context.plan.fingerprint = fingerprint
        if adapt is not None:
            adapt(context)
        return context.plan, _chart(context)
    except Mistake as mistake:
        mistakes.note(mistake)
        mistakes.refuse()
        raise
    except (RecursionError, SyntaxError, MemoryError):
        # Python's own compiler takes only so many loops or brackets inside each other.
        mistakes.refuse()
        cause = "the rules are nested too deeply, counting the values and actions that they use"
        raise InputError(cause, files[0]) from None


def _opened(text: Text, kind: str, start: str, game: str, mistakes: Mistakes) -> list[Node]:
    top = Word("", "", text.name, 1, 1)
    if len(text.text.encode(errors="replace")) > limits.RULEBOOK_BYTES:
        raise Mistake(top, f"larger than the limit of {limits.RULEBOOK_BYTES // 1024} KB")
    nodes = parse(text.text, text.name, mistakes)
    if not nodes or nodes[0].kind != kind:
        is_told = nodes and nodes[0].kind == "broken" and nodes[0].parts[0] == kind
        hint = "; an amendment goes with --amend" * bool(nodes and nodes[0].kind == "amends")
        raise Mistake(nodes[0] if nodes else top, f"{start}{hint}" * (not is_told))
    if game and nodes[0].name != game:
        raise Mistake(nodes[0].parts[0], f"this is for {quoted(nodes[0].name)}, not for {game}")
    return nodes


def _tree(texts: Sequence[Text], mistakes: Mistakes) -> list[Node]:
    tree = _opened(texts[0], "game", 'a rulebook starts with: game NAME "Its title"', "", mistakes)
    if len(texts) > limits.AMENDMENTS + 1:
        raise Mistake(tree[0], f"more than the limit of {limits.AMENDMENTS} amendments")
    for text in texts[1:]:
        claims = [line for top in tree for line in top.lines() if line.kind == "claim"]
        start = f"an amendment starts with: amends {tree[0].name}"
        nodes = _opened(text, "amends", start, tree[0].name, mistakes)[1:]
        proved = (
            Proved(tree) if any(e.kind == "impossible" for c in claims for e in c.body) else None
        )
        amend(tree, nodes, mistakes)
        if proved and not proved.covers(tree):
            for claim in claims:
                claim.body = [line for line in claim.body if line.kind != "impossible"]
    for node in (each for each in tree if each.kind in ("score", "outlook", "guess", "strategy")):
        mistakes.note(Mistake(node, "a strategy has a file of its own, beside the rulebook"))
    return [each for each in tree if each.kind not in ("score", "outlook", "guess", "strategy")]


def _strategy(text: Text, game: str, mistakes: Mistakes) -> list[Node]:
    start = f"a strategy starts with: strategy for {game}"
    first, *nodes = _opened(text, "strategy", start, game, mistakes)
    kinds = ("value", "score", "outlook", "guess", "broken")
    for node in (each for each in nodes if each.kind not in kinds):
        mistakes.note(Mistake(node, "a strategy holds only values, scores, guesses and an outlook"))
    if not any(each.kind in ("score", "broken") for each in nodes):
        mistakes.note(Mistake(first, 'a strategy scores some move, as in "score play = 1"'))
    return [each for each in nodes if each.kind in kinds]


def _check_outline(tree: list[Node], mistakes: Mistakes) -> None:
    kinds = [line.kind for top in tree for line in top.lines()]
    if (
        sum(
            kind in ("rule", "ability", "trigger", "option", "phase", "turn", "sequence")
            for kind in kinds
        )
        > limits.RULES
    ):
        raise Mistake(tree[0], f"more than the limit of {limits.RULES} rules and phases")
    if "broken" not in kinds and "seats" not in kinds:
        mistakes.note(Mistake(tree[0], 'the game has no seats; add "seats first, second"'))
    if "broken" not in kinds and "rule" not in kinds:
        mistakes.note(Mistake(tree[0], "the game has no rules"))


def _chart(context: Context) -> CodeType:
    program, made = context.program, context.plan
    footprints = Footprints(program, made)
    python = Python(program, made, footprints)
    try:
        States(points := Points(program, made, python)).fill_in()
    except TooLarge as error:
        rule = context.book.rules.get(program.routines[error.args[0]].rule)
        cause = f"here the chart passes the limit of {limits.TRANSITIONS:,} transitions"
        cause += f", or of {limits.RULEBOOK_CODE:,} compiled lines"
        raise Mistake((rule or context.book.root).node, cause) from None
    _cite_the_rest(context)
    made.program = packed(points)
    for index, menu in enumerate(program.functions):
        if isinstance(menu, core.Menu):
            points.source += python.define(f"f{index}", index, menu_lines(python, menu))
            made.menus[index] = plan.Menu([offer.move for offer in menu.offers], menu.by)
    made.peeks = peeks(program, made)
    source = [*python.functions(), *points.source]
    return compile("\n".join([*python.helpers, *source]), "<rulebook>", "exec")


def _cite_the_rest(context: Context) -> None:
    """A rule that is only a sentence stands at the first step of its phase."""
    made = context.plan
    transitions = [(state.path, go) for state in made.states for go in state.transitions]
    cited = {id for _, go in transitions for id in go.cites}

    def first_in(phase: str) -> plan.Transition:
        inside = (go for path, go in transitions if phase in path.split(".") and go.cites)
        return next(inside, transitions[0][1])

    for rule in context.book.rules.values():
        acts = rule.steps or rule.under or rule.phrase is not None
        if rule.id not in cited and not acts and all(line.kind != "when" for line in rule.standing):
            first_in(rule.phase.id).cites.append(rule.id)
    for path, go in transitions:
        phase = next((each for each in path.split(".")[::-1] if each in made.phases), "")
        go.cites = go.cites or first_in(phase).cites[:1]
