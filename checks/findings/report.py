"""All that one search found."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from rulechart.checks.findings.finding import KINDS, Finding, listed, spelled
from rulechart.checks.findings.witness import is_witness
from rulechart.checks.sensing.pairs import Pair
from rulechart.checks.walks.coverage import Coverage
from rulechart.checks.walks.pairs_met import VERDICTS
from rulechart.events.prose import counted

MOST_WARNINGS = 12
MOST_PAIRS = 6
FEW_GAMES = 10


class Combination(Struct, frozen=True):
    """One option for every ruling, and whether the search found a fault under it."""

    options: dict[str, str]
    is_sound: bool


class Report(Struct):
    """`positions` is set by an exhaustive search, and `is_whole` if it reached all of them.

    `timed_out` says that the clock, and not the work that the budget buys, ended the search.
    `other_settings` has each set of changes to the user's settings that was played.
    """

    game: str
    seed: int
    findings: list[Finding]
    coverage: Coverage
    positions: int | None = None
    is_whole: bool = False
    finished_games: int | None = None
    combinations: list[Combination] = []
    timed_out: bool = False
    interrupted: bool = False
    other_settings: list[dict[str, int]] = []

    @property
    def passed(self) -> bool:
        return not any(finding.fails for finding in self.findings)

    @property
    def thin(self) -> str:
        """Why a clean result says next to nothing, if it does."""
        transitions = self.coverage.report()["transitions"]
        if not self.passed:
            return ""
        if not self.coverage.finished:
            return "no game was played to its end"
        if not self.is_whole and 2 * transitions["covered"] < transitions["total"]:
            return "most transitions never fired"
        if self.positions is None and self.coverage.games < FEW_GAMES:
            return f"it played only {counted(self.coverage.games, 'game')}"
        return ""

    def save_witnesses(self, folder: str | Path, *, force: bool = False) -> None:
        """Write each witness into a folder, over an earlier witness of the same name.

        Any other file is replaced only by `force`. Without it, the witness takes another name.
        """
        taken: set[Path] = set()
        for at, finding in enumerate(self.findings):
            if finding.witness is not None:
                subject = re.sub(r"[^\w.-]+", "-", finding.subject)[:80]
                name = f"{self.game}-{finding.kind}-{subject}"
                paths = (Path(folder, f"{name}{f'-{n}' * (n > 1)}.jsonl") for n in count(1))
                path = next(p for p in paths if p not in taken and (force or _may_replace(p)))
                taken.add(path)
                finding.witness.save(path, overwrite=True)
                self.findings[at] = replace(finding, file=str(path))

    def text(self) -> str:
        dead = [finding for finding in self.findings if finding.kind == "dead_rule"]
        blocks = [str(each) for each in self.findings if each not in dead[MOST_WARNINGS:]]
        if dead[MOST_WARNINGS:]:
            blocks.append(f"And {len(dead) - MOST_WARNINGS} more dead rules, which --json lists.")
        return "\n\n".join([*blocks, "\n".join(self.summary())])

    def summary(self) -> Iterator[str]:
        covered, faults = self.coverage.report(), [each for each in self.findings if each.fails]
        extent = counted(self.coverage.games, "game")
        if self.coverage.finished < self.coverage.games:
            extent += f", {self.coverage.finished:,} of them played to the end"
        if self.positions is not None:
            extent = f"{'all' if self.is_whole else 'the first'} {self.positions:,} positions"
        if faults:
            declared = sum(finding.declared for finding in faults)
            announced = f" An open ruling had declared {declared} of them." * bool(declared)
            yield f"Found in {extent}: {_tally(faults)}.{announced}"
        else:
            yield f"Conflicts, gaps, broken claims and traps: none found in {extent}."
        if self.thin:
            advice = "Raise --budget." if self.positions is None else "Leave out --exhaustive."
            yield f"This tested next to nothing: {self.thin}. {advice}"
        elif self.positions is not None and not self.is_whole:
            yield "There are more positions than that, so later play is untested."
        if others := [finding for finding in self.findings if not finding.fails]:
            yield f"Warnings and suspicions: {_tally(others)}."
        if self.finished_games is not None:
            verb = "is" if self.finished_games == 1 else "are"
            yield f"There {verb} {counted(self.finished_games, 'different finished game')}."
        steps = "steps and moves" if self.coverage.is_rulebook else "transitions"
        names = {"transitions": steps, "clauses": "clauses", "cards": "cards"}
        parts = (covered[key] | {"name": name} for key, name in names.items())
        shares = [f"{p['covered']} of {p['total']} {p['name']}" for p in parts if p["total"]]
        depth = counted(self.coverage.moves, "answer")
        depth = (
            f"{counted(self.coverage.turns, 'turn')} and {depth}" if self.coverage.turns else depth
        )
        yield f"Covered {', '.join(shares)}; as deep as {depth}."
        if missed := covered["open_rulings"]["missed"]:
            yield f"Open rulings that changed nothing in these games: {listed(missed)}."
        if tried := self.other_settings:
            keys = listed(self._values_tried(), 4)
            yield f"Also played under {counted(len(tried), 'set')} of other settings, for {keys}."
        yield from self._pairs()
        yield from self._combinations()
        if self.interrupted or self.timed_out:
            why = "was interrupted" if self.interrupted else "ran out of time"
            yield f"The search {why}, so the same seed may find more another time."

    @property
    def pairs(self) -> dict[str, list[Pair]]:
        """What became of each pair of a rulebook's rules that could apply at once."""
        conflicts = (f for f in self.findings if f.kind == "conflict" and not f.declared)
        return self.coverage.pairs.verdicts(each.subject.split("+") for each in conflicts)

    def _pairs(self) -> Iterator[str]:
        pairs = self.pairs
        if count := sum(map(len, pairs.values())):
            yield f"Of {counted(count, 'pair')} of rules that might apply at once:"
        for verdict, words in VERDICTS.items():
            if found := [*map(str, pairs[verdict])]:
                more = f"; and {len(found) - MOST_PAIRS} more" * (len(found) > MOST_PAIRS)
                named = f": {'; '.join(found[:MOST_PAIRS])}{more}" * (verdict != "ordered")
                yield f"  {len(found)} {words}{named}."

    def _values_tried(self) -> dict[str, list[int]]:
        tried = self.other_settings
        keys = dict.fromkeys(key for each in tried for key in each)
        return {key: sorted({each[key] for each in tried if key in each}) for key in keys}

    def _combinations(self) -> Iterator[str]:
        if self.combinations:
            sets = counted(len(self.combinations), "rule set")
            yield f"Tried every pair of ruling options, in {sets}."
            blamed = [each.combination for each in self.findings if each.fails]
            unsound = dict.fromkeys(spelled(each) or "the rules as given" for each in blamed)
            yield from (f"Unsound: {each}." for each in unsound)

    def report(self) -> dict[str, Any]:
        """What `check --json` prints."""
        return {
            "game": self.game,
            "seed": self.seed,
            "findings": [finding.report() for finding in self.findings],
            "coverage": self.coverage.report(),
            "pairs": {key: [p.report() for p in pairs] for key, pairs in self.pairs.items()},
            "positions": self.positions,
            "complete": self.is_whole,
            "finished_games": self.finished_games,
            "combinations": [
                {"options": c.options, "sound": c.is_sound} for c in self.combinations
            ],
            "other_settings": self._values_tried(),
            "thin": bool(self.thin),
            "timed_out": self.timed_out,
            "interrupted": self.interrupted,
        }


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    """Each cause once, as it is first given: faults before warnings, discovered before declared."""
    once: dict[object, Finding] = {}
    for finding in findings:
        once.setdefault((finding.cause, spelled(finding.combination)), finding)
    return sorted(
        once.values(),
        key=lambda f: (not f.fails, f.declared, KINDS.index(f.kind), f.certainty, f.subject),
    )


def _may_replace(path: Path) -> bool:
    return not os.path.lexists(path) or is_witness(path)


def _tally(findings: Iterable[Finding]) -> str:
    counts = Counter(finding.kind for finding in findings)
    return ", ".join(
        counted(counts[kind], kind.replace("_", " ").replace("wording", "doubtful number"))
        for kind in KINDS
        if counts[kind]
    )
