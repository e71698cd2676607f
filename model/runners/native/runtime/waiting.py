"""Calls, and the rules that wait. Frames and entries are rows, just as they are in Python."""

from typing import Any

from rulechart.events import limits
from rulechart.model.runners.native.runtime.lists import (
    appended,
    has,
    index_of,
    invoke,
    op_distinct,
    op_rest,
    same,
    sliced,
)
from rulechart.model.runners.native.runtime.memory import (
    AS_TOLD,
    BEFORE,
    DRAINED,
    NONE,
    OVERRIDES,
    POSTPONES,
    g,
    gap,
    inline,
    k,
    lean,
    t,
)
from rulechart.model.runners.native.runtime.meter import spend
from rulechart.model.runners.native.runtime.trials import check_orders


def call(entry: Any, frame: Any) -> Any:
    """It gives the point where play goes on, as do `go_back` and `dispatch`."""
    assert len(t.calls) < limits.RULEBOOK_CALLS
    t.calls = appended(t.calls, frame)
    t.live = op_rest(entry)
    return k.entry_of[entry[0]]


def go_back() -> Any:
    point, live = t.calls[len(t.calls) - 1]
    t.live = live
    t.calls = sliced(t.calls, 0, len(t.calls) - 1)
    return point


@lean
def depth_of(sequence: Any) -> Any:
    """How many frames there are, up to its latest call."""
    depth = len(t.calls)
    while depth and t.calls[depth - 1][2] != sequence:
        depth -= 1
    return depth


@inline
def op_frame(sequence: Any) -> Any:
    depth = depth_of(sequence)
    if not depth:
        gap()
    return t.calls[depth - 1][3]


@inline
def op_in_sequence(sequence: Any) -> Any:
    return depth_of(sequence) > 0


def unwind(sequence: Any) -> None:
    depth = 0 if sequence == NONE else depth_of(sequence)
    assert depth or sequence == NONE
    t.calls = sliced(t.calls, 0, depth)
    t.sealed = ()
    t.waiting = [each for each in t.waiting if each[0] < depth]


def do_set_off(moment: Any, seat: Any, given: Any) -> None:
    spend(len(t.raised))
    t.raised = appended(t.raised, (moment, seat, given))


def do_postpone(moment: Any, entry: Any) -> None:
    assert len(t.later) < limits.WAITING
    t.later = appended(t.later, (moment, entry))


def do_seal(pick: Any) -> None:
    t.sealed = appended(t.sealed, pick)


def do_unseal() -> None:
    t.sealed = ()


@inline
def dispatch(point: Any) -> Any:
    """0 if no rule waits here."""
    return start_next(point) if len(t.raised) | len(t.waiting) | g.tried else 0


def start_next(point: Any) -> Any:
    level = len(t.calls)
    gather(level)
    if k.has_orders and len(t.waiting) > 1:
        obey_orders(level)
    here = [entry for at, entry in t.waiting if at == level]
    if not len(here):
        return DRAINED if g.tried and level == g.level else 0
    entry = first_to_go(op_distinct(here), point) if len(here) > 1 else here[0]
    gone = index_of(t.waiting, (level, entry))
    t.waiting = [t.waiting[at] for at in range(len(t.waiting)) if at != gone]
    return call(entry, (point, t.live, k.no_text, ()))


@inline
def gather(level: Any) -> None:
    for moment, seat, given in t.raised:
        if len(t.later):
            for due, entry in t.later:
                if due == moment:
                    t.waiting = appended(t.waiting, (level, entry))
            t.later = [each for each in t.later if each[0] != moment]
        for entry in invoke(k.trigger[moment], seat, given):
            t.waiting = appended(t.waiting, (level, entry))
            assert len(t.waiting) <= limits.WAITING
    t.raised = ()
    assert len(t.waiting) <= limits.WAITING


@inline
def binds(order: Any, kind: Any, seat: Any, rule: Any, other_seat: Any) -> Any:
    """An order is its kind, the first rule's seat, the other rule, its seat, and a moment."""
    return (
        order[0] == kind
        and order[2] == rule
        and (order[1] == NONE or order[1] == seat)
        and (order[3] == NONE or order[3] == other_seat)
    )


@inline
def rule_of(one: Any) -> Any:
    """What a rule sets starts with the rule, and an entry with its routine. Then comes the seat."""
    return one[0] if one[0] >= NONE else k.rule_of[one[0]]


@lean
def binding(kind: Any, first: Any, then: Any) -> Any:
    rule = rule_of(then)
    return any(binds(order, kind, first[1], rule, then[1]) for order in k.orders[rule_of(first)])


def standing(rules: Any) -> Any:
    """For each, -1 if it falls: something that stands overrides it."""
    count = len(rules)
    fates = [0 for _ in rules]
    is_open = 1
    while is_open:
        spend(count * count)
        is_open = 0
        for at in range(count):
            if not fates[at] and not any(
                by != at and fates[by] >= 0 and binding(OVERRIDES, rules[by], rules[at])
                for by in range(count)
            ):
                fates[at] = 1
                for other in range(count):
                    if other != at and binding(OVERRIDES, rules[at], rules[other]):
                        fates[other] = -1
                        is_open = 1
    return fates


def left_standing(rules: Any) -> Any:
    fates = standing(rules)
    return [rules[at] for at in range(len(rules)) if fates[at] >= 0]


def needs_standing(rules: Any, met: Any, idle: Any) -> Any:
    """No one move obeys all the needs that can be met, so some must be overridden."""
    needs = [(rules[at], NONE, at) for at in range(len(rules)) if (met & ~idle) >> at & 1]
    left = left_standing(needs)
    assert len(left) < len(needs)
    met = 0
    for _, _, at in left:
        met |= 1 << at
    return met


def agreed(sets: Any) -> Any:
    if any(not same(each[2], sets[0][2]) for each in sets):
        sets = left_standing(sets)
        assert not any(not same(each[2], sets[0][2]) for each in sets)
    return sets[0][2]


def op_sole(entries: Any) -> Any:
    if len(entries) > 1:
        entries = left_standing(entries)
        assert not any(not same(manner(each), manner(entries[0])) for each in entries)
    return entries[0] if len(entries) else ()


def manner(entry: Any) -> Any:
    routine, seat, ability = entry
    wording, says_this = k.wording[routine]
    if ability == NONE:
        return wording, seat
    return wording, seat, ability[0] if says_this else NONE, sliced(k.parts[ability[2]], 0, 2)


def obey_orders(level: Any) -> None:
    fates = standing([entry for _, entry in t.waiting])
    rules = [t.waiting[at] for at in range(len(fates)) if fates[at] >= 0]
    waiting = [(rules[at][0], rules[at][1]) for at in range(len(rules)) if not put_off(rules, at)]
    outer = [each for each in waiting if each[0] < level]
    done = 0
    while done < len(outer):
        first = outer[done]
        for then in waiting:
            if then[0] > first[0] and binding(BEFORE, first[1], then[1]):
                then[0] = first[0]  # type: ignore[index]
                outer = appended(outer, then)
        done += 1
    t.waiting = waiting


def put_off(rules: Any, at: Any) -> Any:
    entry = rules[at][1]
    moment = NONE
    for by in range(len(rules)):
        first = rules[by][1]
        for order in k.orders[rule_of(first)] if by != at else ():
            if binds(order, POSTPONES, first[1], rule_of(entry), entry[1]):
                assert moment == NONE or moment == order[4]
                moment = order[4]
    if moment != NONE:
        do_postpone(moment, entry)
    return moment != NONE


def precedes(here: Any, one: Any, other: Any) -> Any:
    first = here[one]
    then = here[other]
    if binding(BEFORE, first, then):
        return 1
    if binding(AS_TOLD, first, then):
        return one < other
    if first[2] == NONE or then[2] == NONE or binding(BEFORE, then, first):
        return 0
    if first[2][0] == then[2][0]:
        return first[2][2] < then[2][2]
    return len(first[2]) > 3 and len(then[2]) > 3 and first[2][3] and first[2][3] < then[2][3]


def first_to_go(here: Any, point: Any) -> Any:
    count = len(here)
    spend(count * count * 4)
    ready = [
        at
        for at in range(count)
        if not any(by != at and precedes(here, by, at) for by in range(count))
    ]
    assert len(ready)
    if g.tried:
        for entry in g.tried:
            if any(same(entry, here[at]) for at in ready):
                return entry
        return here[ready[0]]
    for at in ready:
        entry = here[at]
        if len(ready) == 1 or not any(
            by != at
            and has(k.disturbs[entry[0]][here[by][1] != entry[1]], here[by][0])
            and not precedes(here, at, by)
            for by in range(count)
        ):
            return entry
    check_orders(here, point)
    return here[ready[0]]
