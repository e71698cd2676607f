"""Which rules can be waiting at each place where waiting rules run. At most places none can."""

from rulechart.model.language import core
from rulechart.model.language.plan import Plan


def find_what_waits(program: core.Program, plan: Plan) -> None:
    settles: dict[core.Settle, set[str]] = {}
    left = [_pending(routine.body, set(), settles) for routine in program.routines]
    waiting: dict[str, list[int]] = {}
    for index, routine in enumerate(program.routines):
        waiting.setdefault(routine.rule, []).extend([index] * (routine.kind == "waits"))
    # A rule that must follow a waiting one may be handed up to wait beside it.
    followers: dict[str, list[int]] = {}
    for order in plan.orders:
        if order.kind == "before":
            followers.setdefault(order.first[0], []).extend(waiting.get(order.then[0], ()))
    for settle, moments in settles.items():
        found: set[int] = set()
        fresh = [index for moment in moments for index in program.watchers.get(moment, ())]
        while fresh:
            if (index := fresh.pop()) not in found:
                found.add(index)
                fresh += (each for m in left[index] for each in program.watchers.get(m, ()))
                fresh += followers.get(program.routines[index].rule, ())
        settle.routines, settle.is_needed = tuple(sorted(found)), bool(moments)


def _pending(
    block: core.Block, pending: set[str], settles: dict[core.Settle, set[str]]
) -> set[str]:
    """The moments that may have come, and not yet been settled, when the block is over."""
    for statement in block:
        if isinstance(statement, core.Do) and statement.effect == "set_off":
            pending = pending | {statement.args[0].value}
        elif isinstance(statement, core.Settle):
            settles.setdefault(statement, set()).update(pending)
            pending = set()
        elif isinstance(statement, core.While):
            # Twice round is enough: what a lap leaves pending is all that the next can add.
            lap = _pending(statement.body, pending, settles)
            if not lap <= pending:
                _pending(statement.body, pending | lap, settles)
            pending = pending | lap
        elif inner := core.blocks_in(statement):
            pending = set().union(*(_pending(each, pending, settles) for each in inner))
    return pending
