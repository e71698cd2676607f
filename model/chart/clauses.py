"""The parts of a rulebook: clauses, rulings and settings."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from rulechart.events.header import Value

OPEN = "open"
"""The value of a ruling that the referee settles in play."""


class Clause(Struct, frozen=True):
    """One rule in our own words. `{hand_size}` in the text stands for that setting's value.

    `place` is its file and line, if it is written in a rulebook. Each of `wordings` is a ruling,
    an option, and the text to give under that option instead.
    """

    id: str
    text: str
    section: str = ""
    place: str = ""
    wordings: tuple[tuple[str, str, str], ...] = ()


class Ruling(Struct, frozen=True):
    """A choice that the rulebook leaves open.

    `options` maps each name to its meaning, the default first. `open_in_print` leaves it
    unsettled in the printed rules. `formerly` is the option that logs were played under before
    the ruling existed, where that is not the default.
    """

    key: str
    question: str
    options: dict[str, str]
    kind: Literal["contradiction", "silence", "ambiguity"] = "silence"
    section: str = ""
    open_in_print: bool = False
    formerly: str = ""

    @property
    def default(self) -> str:
        return next(iter(self.options))


class Setting(Struct, frozen=True):
    """A number, a switch or a list that a rules file can change.

    `group` is a key that sets several settings at once. `item` tidies one item of a list, or
    raises ValueError with the reason. For a list, `low` and `high` bound its length.
    `formerly` is the value that logs were played under before the setting existed.
    """

    key: str
    default: Value
    about: str
    low: int = 0
    high: int = 1_000_000
    group: str = ""
    item: Callable[[str], str] | None = None
    formerly: Value | None = None


class Omission(Struct, frozen=True):
    """Something that the rulebook says and the model leaves out, and why."""

    what: str
    why: str
