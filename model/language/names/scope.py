"""What a line of a rulebook can see from where it stands."""

from msgspec import Struct
from msgspec.structs import replace

from rulechart.model.language.core import Expr
from rulechart.model.language.names.book import Phase

SPOILT = Expr("spoilt", "")
"""A name whose own line has a mistake."""
BEFORE, AFTER, ABILITY = "(before)", "(after)", "(ability)"
"""Names that nobody can type: the tables on either side of a move, and the acting ability."""


class Scope(Struct, frozen=True):
    """`is_exact` says that play is in this phase and in no other, as it is for a step.

    `inside` lists the actions and moves that are being spelt out here, and `replacing` the rules
    whose `instead` this is. `quiet` leaves it to the rule's own event to tell what it does.
    """

    phase: Phase
    names: dict[str, Expr] = {}
    me: Expr | None = None
    rule: str = ""
    is_exact: bool = False
    chose: Expr | None = None
    inside: tuple[str, ...] = ()
    replacing: tuple[str, ...] = ()
    quiet: bool = False

    def naming(self, names: dict[str, Expr]) -> "Scope":
        return replace(self, names=self.names | names)
