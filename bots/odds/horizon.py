"""How far a game is played, and what has come of it by then."""

from collections.abc import Sequence

from msgspec import Struct

from rulechart.events.event import Battle, Ended, Event, Halted, TurnBegan

UNTIL = ("battle", "turn", "end")
NOBODY, HALTS, ENDLESS = "nobody wins", "play halts", "play never gets there"
"""What may come in place of a winner. No seat's name has a space."""


class Standing(Struct, frozen=True):
    """The `result` so far, and whether it is final."""

    result: str = NOBODY
    is_final: bool = False
    has_fought: bool = False

    def after(self, events: Sequence[Event], until: str) -> "Standing":
        """A turn's winner is that of its last battle or, with none, of a game that ends in it."""
        result, has_fought = self.result, self.has_fought
        for event in events:
            if isinstance(event, Battle) and until != "end":
                result, has_fought = event.winner or NOBODY, True
                if until == "battle":
                    return Standing(result, True)
            elif isinstance(event, Ended):
                is_asked = until == "end" or (until == "turn" and not has_fought)
                return Standing(event.winner or NOBODY if is_asked else result, True)
            elif isinstance(event, Halted):
                return Standing(HALTS, True)
            elif isinstance(event, TurnBegan) and until == "turn":
                return Standing(result, True)
        return Standing(result, False, has_fought)
