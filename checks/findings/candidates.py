"""Findings on their way to a report, each with the answers that lead to it."""

from typing import get_args

from msgspec import Struct

from rulechart.checks.findings.finding import Certainty, Finding
from rulechart.checks.findings.probes import Probe
from rulechart.checks.walks.walk import Seats, Walk


class Lead(Struct, frozen=True):
    """`probe` knows the finding again in another game. Without one, the game is not shrunk.

    `lap` is how many of the last answers lead round to the position that they started from.
    """

    finding: Finding
    seats: Seats
    answers: tuple[str, ...]
    probe: Probe | None = None
    crashes: bool = False
    lap: int = 0


def lead_from(walk: Walk, finding: Finding, probe: Probe | None) -> Lead:
    answers, goes_round = tuple(walk.answers), finding.kind in ("stall", "trap")
    lap = len(answers) - walk.looped if goes_round and walk.looped is not None else 0
    return Lead(finding, walk.run.seats, answers, probe, walk.crash is not None, lap)


def _rank(lead: Lead) -> tuple[int, int]:
    return get_args(Certainty).index(lead.finding.certainty), len(lead.answers)


class Leads(dict[tuple[str, str], Lead]):
    """The surest lead so far to each cause, and of those the shortest."""

    def offer(self, lead: Lead) -> None:
        known = self.get(lead.finding.cause)
        if known is None or _rank(lead) < _rank(known):
            self[lead.finding.cause] = lead

    def look(self, walk: Walk, probe: Probe) -> Finding | None:
        finding = probe(walk)
        if finding is not None:
            self.offer(lead_from(walk, finding, probe))
        return finding

    def wanted(self, subject: str, walk: Walk, *kinds: str) -> bool:
        """False if a game as short as this one already shows the cause."""
        known = (self.get((kind, subject)) for kind in kinds)
        return all(lead is None or len(walk.answers) < len(lead.answers) for lead in known)

    def has_trap(self) -> bool:
        return any(kind == "trap" and lead.finding.fails for (kind, _), lead in self.items())
