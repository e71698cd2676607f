"""Calls, and the rules that wait: which goes next, and whether their order matters.

A frame is the point to go back to, its locals, and the sequence that was called with what it was
given. An entry is a routine, its seat, its ability and the rest of its arguments. Each waiting
entry has a level, which is the number of frames under the place where it will run.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice, permutations, repeat
from typing import Any

from rulechart.events import limits
from rulechart.model.chart.vocabulary import Stop
from rulechart.model.language.play.orders import binding, standing
from rulechart.model.language.play.stops import gap, spend
from rulechart.model.language.play.table import Tabletop

Entry = tuple[Any, ...]


class _Drained(Exception):
    """In a trial of one order, every waiting rule has run."""


def call(table: Tabletop, entry: Entry, frame: tuple[Any, ...]) -> None:
    if len(table.calls) >= limits.RULEBOOK_CALLS:
        raise Stop("endless", f"rules call or set off each other over {limits.RULEBOOK_CALLS} deep")
    spend(table, 20)
    table.calls += (frame,)
    table.live, table.next = entry[1:], table.kit.plan.routines[entry[0]].point


def go_back(table: Tabletop) -> None:
    table.next, table.live = table.calls[-1][:2]
    table.calls = table.calls[:-1]


def frame(table: Tabletop, sequence: str) -> Any:
    for each in reversed(table.calls):
        if each[2] == sequence and each[3]:
            return each[3]
    gap(f"play is not in {sequence}, which a rule reads from")


def in_sequence(table: Tabletop, sequence: str) -> bool:
    return any(each[2] == sequence for each in table.calls)


def do_set_off(table: Tabletop, moment: str, seat: str | None, given: tuple[Any, ...]) -> None:
    spend(table, 10 + len(table.raised))
    table.raised += ((moment, seat, given),)


def do_postpone(table: Tabletop, moment: str, entry: Entry) -> None:
    if len(table.later) >= limits.WAITING:
        raise Stop("endless", f"more than {limits.WAITING} rules are put off until later")
    table.later += ((moment, entry),)


def dispatch(table: Tabletop, point: int, clash: int) -> bool:
    """Start the waiting rule that goes next, if any waits here."""
    level = len(table.calls)
    if table.raised:
        _gather(table, level)
    if len(table.waiting) > 1 and table.kit.orders:
        _obey_orders(table, level)
    here = [entry for at, entry in table.waiting if at == level]
    if table.trial is not None and table.trial[0] == level and not here:
        raise _Drained
    if not here:
        return False
    ready = _first_to_go(table, here, point) if len(here) > 1 else here
    if len(ready) > 1:
        table.clash, table.next = tuple(ready), clash
    else:
        start(table, ready[0], point)
    return True


def start(table: Tabletop, entry: Entry, point: int) -> None:
    waiting = list(table.waiting)
    waiting.remove((len(table.calls), entry))
    table.waiting, table.clash = tuple(waiting), ()
    call(table, entry, (point, table.live, "", ()))


def _gather(table: Tabletop, level: int) -> None:
    """Each trigger's condition is read now, before any rule of these moments runs."""
    kit, fresh = table.kit, []
    for moment, seat, given in table.raised:
        if table.later:
            fresh += [entry for due, entry in table.later if due == moment]
        fresh += kit.functions[kit.plan.triggers[moment]](table, seat, given)
        table.later = table.later and tuple(each for each in table.later if each[0] != moment)
    table.raised = ()
    table.waiting += tuple(zip(repeat(level), fresh))
    if len(table.waiting) > limits.WAITING:
        raise Stop("endless", f"more than {limits.WAITING} rules are waiting at once")


def _who(table: Tabletop, entry: Entry) -> tuple[str, Any]:
    return table.kit.plan.routines[entry[0]].rule, entry[1]


def _obey_orders(table: Tabletop, level: int) -> None:
    """Overrides come first, then postponements. One that must follow an outer rule joins it."""
    rules = standing(table, [(*_who(table, entry), at, entry) for at, entry in table.waiting])
    waiting: list[list[Any]] = []
    for rule in rules:
        others = [each for each in rules if each is not rule]
        moments = {o.moment for each in others for o in binding(table, "postpones", each, rule)}
        if len(moments) > 1:
            raise Stop("conflict", "it is postponed to different moments", (rule[0],))
        if moments:
            do_postpone(table, moments.pop(), rule[3])
        else:
            waiting.append(list(rule))
    outer = [each for each in waiting if each[2] < level]
    for first in outer:
        for then in waiting:
            if then[2] > first[2] and any(binding(table, "before", first, then)):
                then[2] = first[2]
                outer.append(then)
    table.waiting = tuple((at, entry) for _, _, at, entry in waiting)


def _precedence(table: Tabletop, here: list[Entry]) -> Callable[[Entry, Entry], bool]:
    def precedes(one: Entry, other: Entry) -> bool:
        first, then = _who(table, one), _who(table, other)
        if any(binding(table, "before", first, then)):
            return True
        if any(binding(table, "as_told", first, then)):
            return here.index(one) < here.index(other)
        if not (one[2] and other[2]) or any(binding(table, "before", then, first)):
            return False
        (card, _, part, *place), (other_card, _, other_part, *other_place) = one[2], other[2]
        if card == other_card:
            return bool(part < other_part)
        return bool([0] < place < other_place)

    return precedes


def _first_to_go(table: Tabletop, here: list[Entry], point: int) -> list[Entry]:
    """The entry that goes next; or, if the order matters and nothing settles it, the rivals."""
    spend(table, len(here) ** 2)
    here = list(dict.fromkeys(here))
    precedes = _precedence(table, here)
    ready = [e for e in here if not any(o is not e and precedes(o, e) for o in here)]
    if not ready:
        raise Stop(
            "conflict", "each must go before another", tuple(_who(table, e)[0] for e in here)
        )
    if table.trial is not None:
        return [next((entry for entry in table.trial[1] if entry in ready), ready[0])]
    for entry in ready:
        disturbs = table.kit.plan.routines[entry[0]].disturbs
        rivals = (each for each in here if each[0] in disturbs[each[1] != entry[1]])
        if len(ready) == 1 or all(each is entry or precedes(entry, each) for each in rivals):
            return [entry]
    orders = _orders(ready, here)
    first = _outcome(table, next(orders), point)
    for order in orders:
        if _outcome(table, order, point) != first:
            return ready
        if table.work < limits.WORK // 2:
            break  # The other half is for the rules themselves.
    return ready[:1]


def _orders(ready: list[Entry], here: list[Entry]) -> Iterator[Sequence[Entry]]:
    """Each rule first and then every other order, as far as the cap."""
    leads = ((entry, *(each for each in here if each is not entry)) for entry in ready)
    tried: set[Sequence[Entry]] = set()
    for order in islice(chain(leads, [tuple(here[::-1])], permutations(here)), limits.ORDERS):
        if order not in tried:
            tried.add(order)
            yield order


def _outcome(table: Tabletop, order: Sequence[Entry], point: int) -> object:
    """Where one order leaves the game. It is played on a copy, and never past a question."""
    trial, level = table.copy(), len(table.calls)
    trial.trial, trial.next = (level, order), point
    try:
        while play_on(trial) and (len(trial.calls) > level or trial.next == point):
            pass
    except _Drained:
        trial.next = point
    except Stop as stop:
        if stop.reason == "endless":
            raise
        return stop.reason, stop.why
    finally:
        table.work = trial.work
    if not trial.next:
        return trial.key(), trial.live  # The game is over, so what still waits is of no account.
    trial.waiting, trial.later = (tuple(sorted(e, key=repr)) for e in (trial.waiting, trial.later))
    spend(table, 50 + len(table.kit.cards))
    return trial.key(), trial.next, trial.place()


def play_on(table: Tabletop) -> bool:
    """Take one automatic step, with no log. False at a question, a new turn or the end."""
    step = table.kit.steps.get(table.next)
    for event in (step(table) or ()) if step else ():
        event.apply(table)
    return step is not None
