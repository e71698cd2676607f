"""A compiled rulebook as plain data, which is cached. A number is a function of its Python."""

from typing import Any, Literal

from msgspec import Struct

LANGUAGE = 1
"""The version of the language, which a log's header carries."""
PACK = "pack"
"""The deck of a card that names none."""
SUITS = ("clubs", "diamonds", "hearts", "spades")


class Place(Struct, frozen=True):
    """`text` is which of the rulebook and its amendments it is in."""

    text: int
    line: int
    column: int = 0


class Rule(Struct):
    text: str
    section: str
    place: Place


class Setting(Struct):
    about: str
    default: bool | int | tuple[str, ...]
    low: int
    high: int


class Ruling(Struct):
    question: str
    options: dict[str, str]
    kind: Literal["contradiction", "silence", "ambiguity"]
    section: str
    is_open: bool


class Column(Struct):
    type: Literal["number", "text", "one of", "words", "name", "names", "abilities"]
    names: tuple[str, ...] = ()
    low: int = 0
    high: int = 0


class Zone(Struct):
    seen_by: Literal["everyone", "seat", "nobody"]
    each_seat: bool
    place: Place
    ordered: bool = False
    lost: bool = False
    starts: int | None = None


class Variable(Struct):
    """`start` gives its first value, its lowest and its highest. `of` is `seat`, `card` or ``."""

    type: str
    among: tuple[str, ...]
    of: str
    phase: str
    place: Place
    start: int = -1
    shown: bool = False


class Gauge(Struct):
    name: str
    type: str
    each_seat: bool
    plotted: bool
    value: int
    is_bounded: bool = False


class Slot(Struct):
    """One thing that a move, an event or a phrase names."""

    name: str
    type: str
    among: tuple[str, ...] = ()
    zone: str = ""
    """For a move's card: the one zone that it is picked from, if there is one."""
    every: int | None = None
    """For a move: gives all that it could ever be."""


Pattern = list[str | int]
"""Plain words, and slots by their number."""


class Move(Struct):
    pattern: Pattern
    slots: list[Slot] = []
    written: list[Pattern] = []
    is_unwritten: bool = False
    score: int | None = None

    @property
    def verb(self) -> str:
        return str(self.pattern[0]).partition(" ")[0]


class Menu(Struct):
    moves: list[str]
    by: str
    """Empty, "by_card" or "by_seat", which is by card and then by seat."""


class Event(Struct):
    fields: list[Slot]
    sentence: int | None = None


class Phrase(Struct):
    """An effect that `acts` when it is used or triggered, and one that `lasts`; or their frames."""

    kind: Literal["acts", "lasts", "trigger", "condition"]
    patterns: list[Pattern]
    slots: list[Slot]
    anywhere: bool = False
    code: int = -1
    """The routine of one that acts, or the function of a condition."""


class Claim(Struct):
    kind: Literal["always", "whenever", "sometimes"]
    text: str
    holds: int
    moment: str = ""


class Order(Struct):
    """Each of `first` and `then` is a rule, and a seat or nothing."""

    kind: Literal["before", "overrides", "postpones", "as_told"]
    first: tuple[str, str]
    then: tuple[str, str]
    rule: str
    under: tuple[str, str] | None = None
    moment: str = ""


class Phase(Struct):
    title: str
    parent: str
    sequence: str
    """The sequence that it is or lies in, if any."""
    state: str = ""
    """Where play enters it."""


class Routine(Struct):
    """`disturbs` lists the routines whose order beside it may matter: for one seat, and for two."""

    rule: str
    point: int
    wording: str
    disturbs: tuple[list[int], list[int]] = ([], [])
    is_step: bool = False


class Transition(Struct):
    """One with a `point` is taken if the code came there. One with a `clash` starts a waiting
    rule, and play comes back to its `point`."""

    id: str
    to: str
    says: str
    cites: list[str]
    emits: str = ""
    on: str = ""
    point: int | None = None
    clash: tuple[int, int] | None = None
    under: dict[str, Any] = {}
    new_turn: bool = False
    minor: bool = False


class State(Struct):
    """`point` numbers a place where the rules' code stops. `rule` marks all of one rule."""

    path: str
    says: str
    kind: Literal["nested", "automatic", "branch", "clash", "choice", "chance", "end"]
    rule: str = ""
    point: int = -1
    menu: int = -1
    consults: tuple[str, ...] = ()
    transitions: list[Transition] = []


class Plan(Struct):
    name: str = ""
    title: str = ""
    about: list[str] = []
    readings: list[str] = []
    fingerprint: str = ""
    turn_limit: int = 500
    mixes_notes: bool = False
    """Whether the seats' lines may come in any order within a turn."""
    seats: tuple[str, ...] = ()
    """Empty if there is one for each deck."""
    players: tuple[int, int] | None = None
    sides: dict[str, int] = {}
    rules: dict[str, Rule] = {}
    settings: dict[str, Setting] = {}
    rulings: dict[str, Ruling] = {}

    columns: dict[str, Column] = {}
    has_pack: bool = False
    sheet: str = ""
    tables: list[tuple[int, list[tuple[int, str]]]] = []
    """For each table of cards: its text, and its rows by line."""
    named_cards: dict[str, Place] = {}
    phrases: list[Phrase] = []
    uses_cards: bool = False
    ability_zones: list[str] = []
    ability_order: int | None = None
    checks: list[tuple[int, Place]] = []

    words: list[str] = []
    """Every fixed name."""
    zones: dict[str, Zone] = {}
    variables: dict[str, Variable] = {}
    gauges: list[Gauge] = []
    tracks_players: bool = False
    reads_turn: bool = False
    marks_cards: bool = False
    """Whether anything can tell one copy of a card from another in the same zone."""

    moves: dict[str, Move] = {}
    menus: dict[int, Menu] = {}
    events: dict[str, Event] = {}
    claims: dict[str, Claim] = {}
    outlook: tuple[int, int] | None = None
    peeks: bool = False
    """Whether the strategy could read what its seat cannot see."""

    phases: dict[str, Phase] = {}
    triggers: dict[str, int] = {}
    orders: list[Order] = []
    routines: list[Routine] = []
    states: list[State] = []
    constants: list[str] = []
    bindings: list[tuple[str, str]] = []
    """What each `b1` of the code stands for, such as a setting, and its name."""
