"""What became of one game."""

from typing import Any, Literal, get_args

import msgspec
from msgspec.structs import replace

from rulechart.events.log import Log

Kind = Literal["identical", "same_result", "result_changed", "illegal", "needs_input"]
KINDS: tuple[Kind, ...] = get_args(Kind)


class Cause(msgspec.Struct, frozen=True, gc=False):
    """A game's first difference, with the clauses, edited cards and edited keys behind it.

    `moves` are those that became legal there, or stopped being legal. `edits` are the edited
    parts of a rulebook, such as `rule trick.take`. `ruling` is the key of one that made the
    difference, and `tables` says at which step the tables first differ.
    """

    seq: int
    message: str
    clauses: tuple[str, ...] = ()
    cards: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()
    moves: tuple[str, ...] = ()
    edits: tuple[str, ...] = ()
    ruling: str = ""
    tables: str = ""

    @property
    def heading(self) -> str:
        """The same for games that one fix would mend together."""
        if self.ruling:
            return f"ruling {self.ruling}"
        if self.edits and self.edits[0].partition(" ")[2] not in self.clauses:
            return self.edits[0]
        if self.cards and not self.edits:
            return f"card {self.cards[0]}"
        return f"clause {self.clauses[0]}" if self.clauses else "the chart"


class Battles(msgspec.Struct, frozen=True, gc=False):
    """Of a log's `total`: the turn of each that has another winner, how many others have other
    totals, and how many stop fitting before they are fought."""

    total: int = 0
    changed: tuple[int, ...] = ()
    rescored: int = 0
    unjudged: int = 0


class PlayedOn(msgspec.Struct, frozen=True, gc=False):
    """The end that bots gave a game. `kept` of the log's `answers` moves and draws still fitted."""

    winner: str | None
    finished: bool
    turns: int
    kept: int
    answers: int

    def __str__(self) -> str:
        result = f"{self.winner.title()} wins" if self.winner else "it ends in a draw"
        return (
            f"played on by bots, {result if self.finished else 'play halts'} in turn "
            f"{self.turns}; {self.kept} of {self.answers} logged moves and draws were kept"
        )


class Verdict(msgspec.Struct, frozen=True, gc=False):
    """`seq` is the logged event that decides the verdict, and `events` the length of the log.

    `whole` says that the edited rules got to the end of what was logged. `unmet` lists the
    `expect` lines that fail. `original` is where `--accept` kept the log that it rewrote.
    """

    file: str
    game: str
    verdict: Kind = "identical"
    seq: int | None = None
    message: str = ""
    clauses: tuple[str, ...] = ()
    cause: Cause | None = None
    events: int = 0
    whole: bool = True
    notation: bool = False
    unmet: tuple[str, ...] = ()
    played_on: PlayedOn | None = None
    original: str | None = None
    battles: Battles = Battles()

    @property
    def passed(self) -> bool:
        return self.verdict == "identical" or self.original is not None

    @property
    def heading(self) -> str:
        if self.cause is not None:
            return self.cause.heading
        return f"clause {self.clauses[0]}" if self.clauses else "the game as it is written"

    def as_counted_in(self, log: Log) -> "Verdict":
        """With each event's number as the log's file has it."""
        if log.stored is None:
            return self
        events = len(log.stored.events)
        cause = self.cause and replace(self.cause, seq=log.own_seq(self.cause.seq))
        seq = self.seq and min(log.own_seq(self.seq), events)
        return replace(self, seq=seq, cause=cause, events=events)

    def lines(self) -> list[str]:
        """The verdict's reason, and then whatever adds to it."""
        lines = [self.message] if self.message else []
        if self.cause is not None and self.cause.message != self.message:
            lines.append(f"first difference, event {self.cause.seq}, {self.cause.message}")
        if self.cause is not None and self.cause.tables:
            lines.append(self.cause.tables)
        if turns := self.battles.changed[1:]:
            later = ", ".join(map(str, turns))
            lines.append(f"from their logged positions, later battles change too: turn {later}")
        if self.cause is not None and self.cause.edits:
            lines.append(f"by the edit to {' or '.join(self.cause.edits)}")
        lines += [line for line in self.unmet if line != self.message]
        return [*lines, str(self.played_on)] if self.played_on else lines

    def report(self) -> dict[str, Any]:
        """One of the `games` that `regress --json` prints."""
        return {
            "file": self.file,
            "verdict": self.verdict,
            "seq": self.seq,
            "clauses": list(self.clauses),
            "game": self.game,
            "message": self.message,
            "first_difference": msgspec.to_builtins(self.cause),
            "unmet": list(self.unmet),
            "played_on": msgspec.to_builtins(self.played_on),
            "accepted": self.original is not None,
            "original": self.original,
            "battles": msgspec.to_builtins(self.battles),
        }
