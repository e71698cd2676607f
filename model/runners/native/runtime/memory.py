"""What the run-time reads and writes, and the functions that its compiler supplies.

`t` is the table, which one copy saves. `s` is the rest of memory, and `g` the registers. `k` holds
what the rules fix: see `compiler/constants.py`. A finished list on the heap never changes.
"""

from typing import Annotated, Any, NoReturn, TypeVar

from rulechart.events import limits
from rulechart.model.runners.native import wat

T = TypeVar("T")

NONE, LISTS = wat.NONE, wat.LISTS
WORK = limits.WORK // 4
"""Work is counted more roughly than in Python, but never at under a quarter of Python's count."""
AUTOMATIC, DRAW, ROLL, CHOICE, END = range(1, 6)
BEFORE, OVERRIDES, POSTPONES, AS_TOLD = range(4)
RANDOM, GREEDY = range(2)
PLAY, TRY, FOLLOW = range(3)
AS_IT_IS, AS_NAME, AS_FLAG = range(3)
"""How a value is logged. A card goes by its name, which its copies share."""
END_OF_ANSWER = 0xFF
"""No text has this byte."""
LABELS = 256
DRAINED = 1 << 29
"""In place of a point: a trial of one order has run every waiting rule."""
MIDDLE = -1
"""A die that always gives a half."""

ByCard = Annotated[Any, "card"]
BySeat = Annotated[Any, "seat"]
ByZone = Annotated[Any, "zone"]
ByVariable = Annotated[Any, "variable"]
Saved = Annotated[Any, "table"]
Sized = Annotated[Any, "its own size"]


class Table:
    """The tables from `zone` to `marks` lie together. A set of seats is a bit for each."""

    next: Any
    turn: Any
    fuel: Any
    live: Any
    calls: Any
    waiting: Any
    later: Any
    raised: Any
    sealed: Any
    attached: Any
    """How many cards are."""
    values: ByVariable
    veiled: ByVariable
    hints: ByZone
    """At least the seats that know of some card in the zone."""
    mixed: Sized
    zone: ByCard
    known: ByCard
    played_by: ByCard
    host: ByCard
    load: ByCard
    marks: Sized
    piles: Sized
    """Each is a list that does change. The zone of a seat that is not taken has the length -1."""


class Shared:
    """First what Python sets, then what it reads, and then room to work in."""

    heap: Any
    seats: Any
    seated: Any
    place: BySeat
    owner: ByCard
    first: ByVariable
    low: ByVariable
    high: ByVariable
    bots: BySeat
    events: Any
    last_turn: Any
    given: Sized
    start: Saved
    seeds: Sized

    done: Any
    results: Sized
    totals: Sized
    answered: Any
    answers: Sized
    written: Any
    """How many bytes of `log` are. The rest of these are only in a module that writes logs."""
    log: Sized
    script: Sized
    walked: Any
    trail: Sized
    turn_count: Any
    turns: Sized
    """For each turn that began with no rule under way: its event, `walked`, decisions and point."""

    letters: Sized
    name_of: Sized
    world: Saved
    real: Saved
    before: Saved
    counts: Sized
    acted: Sized
    notes: Sized
    taken: ByCard
    dealt: ByCard
    played: ByCard
    dice: Sized
    keys: Sized
    twisters: Sized
    stamp: ByCard
    options: Sized
    order: Sized
    named: Sized
    looks: Sized
    seen: Sized
    owed: Sized
    swap: ByCard
    held: ByCard
    pool: ByZone
    stack: Sized


class Registers:
    heap: Any
    stack: Any
    gap: Any
    """Set by a value that has no answer, where that is no reason to stop."""
    work: Any
    spent: Any
    events: Any
    depth: Any
    seat: Any
    """The one that the latest question was put to, or that chance is acting for."""
    wants_names: Any
    menu: Any
    stamp: Any
    """Each of these two goes up, so that what bears its older values need not be wiped."""
    is_real: Any
    """Whether this play goes into the statistics."""
    logged: Any
    """Whether this step would have logged an event."""
    noted: Any
    pending: Any
    """How many `notes` there are, and were at the latest battle."""
    decisions: Any
    holding: Any
    moved: Any
    steps: Any
    kind: Any
    row: Any
    """With `kind`, the option that is being scored."""
    last_turn: Any
    tried: Any
    level: Any
    """The order of waiting rules that is being tried, if any, and where they wait."""
    out: Any
    reading: Any
    """The next byte of the log, and of the script if one is being followed."""
    seq: Any
    transition: Any
    quiet: Any
    said: Any
    """The name of the latest move."""
    spelling: Any
    """In `s.letters`, the name that is being spelt."""


t, s, g = Table(), Shared(), Registers()
k: Any = None
words: Any = None
"""All of memory."""


def inline(function: T) -> T:
    """It is spelt out where it is called, with constant arguments folded in."""
    return function


def lean(function: T) -> T:
    """It makes no list."""
    return function


def gap() -> NoReturn:
    """In an inline function: what its caller does where the rules have no answer."""
    raise NotImplementedError


def raw(text: str, *args: Any) -> Any:
    """WebAssembly, with the arguments in its braces. `$wide` and `$four` are wider locals."""


def address(place: Any) -> Any:
    """Where a word of `t` or `s` lies."""


def within(number: Any, limit: Any) -> Any:
    """`0 <= number < limit`, in one step."""
