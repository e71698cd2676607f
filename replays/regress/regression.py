"""What an edit did to a set of games."""

from collections import Counter
from typing import Any

from msgspec import Struct

from rulechart.events.errors import Problem
from rulechart.replays.regress.batch import Bench
from rulechart.replays.regress.verdict import KINDS, Verdict


class Group(Struct, frozen=True):
    """Games whose first difference lies at one clause or card. `example` is the shortest."""

    game: str
    heading: str
    counts: dict[str, int]
    example: Verdict

    @property
    def size(self) -> int:
        return sum(self.counts.values())


class Regression(Struct):
    """`problems` are the files that could not be used. `unexercised` are edits no game tests."""

    bench: Bench
    games: list[Verdict] = []
    problems: list[Problem] = []
    edits: list[str] = []
    unexercised: list[str] = []
    notes: list[str] = []
    interrupted: bool = False

    @property
    def passed(self) -> bool:
        return not self.problems and all(game.passed for game in self.games)

    @property
    def counts(self) -> dict[str, int]:
        counts = Counter(game.verdict for game in self.games)
        return {kind: counts[kind] for kind in KINDS}

    @property
    def battles(self) -> dict[str, int]:
        each = [game.battles for game in self.games]
        return {
            "total": sum(battles.total for battles in each),
            "changed": sum(len(battles.changed) for battles in each),
            "rescored": sum(battles.rescored for battles in each),
            "unjudged": sum(battles.unjudged for battles in each),
        }

    @property
    def groups(self) -> list[Group]:
        """The largest first. The example is the shortest game of the group's gravest verdict."""
        members: dict[tuple[str, str], list[Verdict]] = {}
        for game in self.games:
            if game.verdict != "identical":
                members.setdefault((game.game, game.heading), []).append(game)
        groups = []
        for (name, heading), games in members.items():
            counts = Counter(game.verdict for game in games)
            example = min(games, key=lambda game: (game.verdict == "same_result", game.events))
            groups.append(Group(name, heading, {k: counts[k] for k in KINDS if counts[k]}, example))
        return sorted(groups, key=lambda group: -group.size)

    def report(self) -> dict[str, Any]:
        """What `regress --json` prints."""
        return {
            "games": [game.report() for game in self.games],
            "counts": self.counts,
            "battles": self.battles,
            "groups": [
                {"game": g.game, "at": g.heading, "counts": g.counts, "example": g.example.file}
                for g in self.groups
            ],
            "edits": self.edits,
            "unexercised": self.unexercised,
            "errors": [
                {"file": each.file, "line": each.line, "message": each.message}
                for each in self.problems
            ],
            "notes": self.notes,
            "interrupted": self.interrupted,
        }
