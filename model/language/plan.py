"""A compiled rulebook as plain data, which is cached. A number is a function of its Python."""

from typing import Any, Literal

from msgspec import Struct

LANGUAGE = 1
"""The version of the language, which a log's header carries."""
PACK = "pack"
"""The deck of a card that names none."""
GAME_ENDS = "the game ends"
"""A moment that only a claim can be about."""
ROLLED = "rolled"
"""The one built-in event that a rulebook may put in words of its own."""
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
    wordings: tuple[tuple[str, str, str], ...] = ()


class Setting(Struct):
    about: str
    default: bool | int | str | tuple[str, ...]
    low: int
    high: int
    group: str = ""
    among: tuple[str, ...] = ()


class Ruling(Struct):
    question: str
    options: dict[str, str]
    kind: Literal["contradiction", "silence", "ambiguity"]
    section: str
    is_open: bool
    between: tuple[str, ...] = ()


class Column(Struct):
    """`spellings` gives the name that each other way to write one means.

    A column may be only for cards `of` some kinds. A blank cell may stand for the card's `default`.
    """

    type: Literal["number", "text", "one of", "words", "name", "names", "ability", "abilities"]
    names: tuple[str, ...] = ()
    low: int = 0
    high: int = 0
    spellings: dict[str, str] = {}
    is_needed: bool = False
    of: tuple[str, ...] = ()
    default: str = ""


class Zone(Struct):
    """It is shown if its `test` holds. `note` gives the words beside each `stacked` card."""

    seen_by: Literal["everyone", "seat", "nobody"]
    each_seat: bool
    place: Place
    ordered: bool = False
    lost: bool = False
    starts: int | None = None
    looks_like: str = ""
    title: str = ""
    test: int | None = None
    stacked: bool = False
    note: int | None = None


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
    title: str = ""
    range: int | None = None
    test: int | None = None
    is_reported: bool = False


class Worth(Struct):
    """A value that stands in for a card's column. `reasons` lists the rules and cards at work."""

    column: str
    value: int
    reasons: int


class Slot(Struct):
    """One thing that a move, an event or a phrase names."""

    name: str
    type: str
    among: tuple[str, ...] = ()
    zone: str = ""
    """For a move's card: the one zone that it is picked from, if there is one."""
    every: int | None = None
    """For a move: gives all that it could ever be."""
    by: str = ""
    """For an event: the log holds this list by `seat`, by `side` or by `owner`."""


Pattern = list[str | int]
"""Plain words, and slots by their number."""


class Move(Struct):
    pattern: Pattern
    slots: list[Slot] = []
    written: list[Pattern] = []
    is_unwritten: bool = False
    score: int | None = None
    explained: list[tuple[str, str | None, bool, int]] = []
    """A rule, its phase, whether it has a test, and what gives its reason for a refusal. With no
    phase, it is for wherever the move is not chosen."""
    guess: int | None = None
    """Whether a seat is to be imagined as having made such moves in secret."""

    @property
    def verb(self) -> str:
        return str(self.pattern[0]).partition(" ")[0]


class Menu(Struct):
    moves: list[str]
    by: str
    """Empty, "by_card" or "by_seat", which is by card and then by seat."""


class Event(Struct):
    """`plays` and `cues` name fields. `uses` has the phrases that it may use, each with a test."""

    fields: list[Slot]
    sentence: int | None = None
    is_secret: bool = False
    is_battle: bool = False
    plays: str = ""
    cues: str = ""
    counted: int | None = None
    uses: dict[int, int] = {}


class Phrase(Struct):
    """An effect that `acts` when it is used or triggered, and one that `lasts`; or their frames."""

    kind: Literal["acts", "lasts", "trigger", "condition"]
    patterns: list[Pattern]
    slots: list[Slot]
    anywhere: bool = False
    code: int = -1
    """The routine of one that acts, or the function of a condition."""
    marks: tuple[str, ...] = ()
    """Each is a kind of the cards that have the phrase, and a column with its next slot."""
    changes: tuple[str, ...] = ()
    """Which of `set` and `add` it has. One that only marks its card has `mark`."""


class Claim(Struct):
    """`impossible` gives the reason, if any, that it cannot come true. It is given a card.

    For `each_answer`, `holds` is given what makes the tables before and after, and then the rows
    of each of the `moments`. A row is what makes the table just then, and the moment's fields.
    """

    kind: Literal["always", "whenever", "each_answer", "sometimes", "can_end", "playable"]
    text: str
    holds: int
    moment: str = ""
    cites: tuple[str, ...] = ()
    impossible: int | None = None
    moments: list[str] = []
    is_always: bool = False
    """Whether it may fail even though none of the moments comes."""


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
    omissions: list[tuple[str, str]] = []
    fingerprint: str = ""
    turn_limit: int = 500
    twister: bool = False
    """Whether a seed starts Python's own generator, as it does for a game in Python."""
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
    checks: list[tuple[int, Place]] = []
    card_checks: list[tuple[int, int]] = []
    """What gives the faults of a card, or of an ability with this phrase unless that is -1."""
    symbols: list[str] = []
    """What a face of a die may show besides its number."""
    dice: list[str] | None = []
    """The settings that the die's faces come from. None if more decides what is rolled."""

    words: list[str] = []
    """Every fixed name."""
    zones: dict[str, Zone] = {}
    variables: dict[str, Variable] = {}
    gauges: list[Gauge] = []
    worths: list[Worth] = []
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
    program: bytes = b""
    """The core, for the native runner: see `chart/packing.py`."""
    constants: list[str] = []
    bindings: list[tuple[str, str]] = []
    """What each `b1` of the code stands for, such as a setting, and its name."""
