"""One thing that is wrong with a set of rules."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal, get_args

from msgspec import Struct

from rulechart.replays.record import Record

Kind = Literal[
    "conflict", "gap", "broken_claim", "trap", "stall", "dead_rule", "wording", "risky_setting"
]
Certainty = Literal["proved", "witnessed", "suspected"]

KINDS: tuple[Kind, ...] = get_args(Kind)
WARNINGS = ("stall", "dead_rule", "wording", "risky_setting")


class Finding(Struct, frozen=True):
    """`subject` names the cause within its kind, so that each cause is reported once.

    `clauses` maps ids to words. `rulings` are the keys of those that would settle it, and `orders`
    the statements of order that would. `combination` holds the options or settings that bring it
    about, where others than the user's were tried.
    """

    kind: Kind
    certainty: Certainty
    subject: str
    message: str
    clauses: dict[str, str] = {}
    details: tuple[str, ...] = ()
    declared: bool = False
    rulings: tuple[str, ...] = ()
    combination: dict[str, str] = {}
    witness: Record | None = None
    file: str | None = None
    orders: tuple[str, ...] = ()

    @property
    def cause(self) -> tuple[Kind, str]:
        return self.kind, self.subject

    @property
    def fails(self) -> bool:
        """True unless it is a warning, or only a suspicion."""
        return self.kind not in WARNINGS and self.certainty != "suspected"

    @property
    def heading(self) -> str:
        marks = [self.certainty, *["declared"] * self.declared]
        marks += ["a warning"] * (self.kind in WARNINGS)
        return f"{self.kind} ({', '.join(marks)}): {self.message}"

    def explanation(self) -> Iterator[str]:
        """What stands below the heading."""
        if self.combination and self.kind != "risky_setting":
            yield f"Arises with {spelled(self.combination)}."
        yield from (f"Clause {id}: {words}" for id, words in self.clauses.items())
        yield from self.details

    def __str__(self) -> str:
        lines = [self.heading, *self.explanation()]
        if self.file is not None:
            lines.append(f"Witness: {self.file}")
        return "\n  ".join(lines)

    def report(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "certainty": self.certainty,
            "declared": self.declared,
            "message": self.message,
            "clauses": list(self.clauses),
            "rulings": list(self.rulings),
            "orders": list(self.orders),
            "witness": self.file,
            "subject": self.subject,
            "explanation": list(self.explanation()),
            "combination": self.combination,
        }


def spelled(options: dict[str, str]) -> str:
    return " and ".join(f"{key} = {option}" for key, option in options.items())


def listed(names: Iterable[str], most: int = 8) -> str:
    every = list(names)
    more = f" and {len(every) - most} more" if len(every) > most else ""
    return ", ".join(every[:most]) + more
