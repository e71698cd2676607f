"""How often logged games took each transition."""

from collections import Counter
from collections.abc import Iterable, Reversible
from pathlib import Path

from msgspec import Struct, field

from rulechart.diagrams.rule_diagrams.edition import Edition
from rulechart.diagrams.rule_diagrams.ways import END, START, Link, Ways
from rulechart.events.errors import InputError, Problem
from rulechart.events.event import Ended
from rulechart.events.prose import counted
from rulechart.model.chart.chart import Chart
from rulechart.replays.opening import open_record
from rulechart.replays.record import Record
from rulechart.replays.regress.folders import game_files
from rulechart.replays.replay import replay_record


class Heat(Struct):
    games: int = 0
    taken: Counter[str] = field(default_factory=Counter)
    warnings: list[Problem] = []
    trails: list[tuple[list[str], Ended | None]] = []

    def add(self, record: Record) -> None:
        """The game is replayed, since a transition that emits no event is not in its log."""
        replay = replay_record(record)
        if (found := replay.disagreement) is None:
            self.games += 1
            self.taken.update(replay.run.trail)
            self.trails.append((list(replay.run.trail), replay.end))
        else:
            self.warnings.append(Problem(f"left out: {found.message}", found.file, found.line))


class Traffic:
    """How often each of a rulebook's rules acted, each move was made, and each link was taken."""

    def __init__(self, heat: Heat, edition: Edition, ways: Ways) -> None:
        self.acts: Counter[str] = Counter()
        self.moves: Counter[tuple[str, str]] = Counter()
        self.links: Counter[Link] = Counter()
        self._ways = ways
        self._paths = {tail: self._paths_from(tail) for tail in (START, *ways.spots)}
        edges = edition.chart.edges
        rules = {id: edition.rule_at(edge.source) for id, edge in edges.items()}
        for trail, end in heat.trails:
            recent, running = {START: None}, START
            for edge, rule in ((edges[id], rules[id]) for id in trail if id in edges):
                if rule is not None and edge.on:
                    self.moves[rule.id, edge.on] += 1
                elif rule is not None and not edge.minor:
                    call = self._paths.get(running, {}).get(rule.id)
                    self._arrive([running] if call and call[0].returns else recent, rule.id)
                    recent[rule.id] = recent.pop(rule.id, None)
                running = rule.id if rule else running
            if end is not None and not self._arrive(recent, END + (end.winner or "none")):
                self._arrive(recent, END)

    def _paths_from(self, tail: str) -> dict[str, list[Link]]:
        """Play passes through a trigger that does not apply, and leaves no trace of it."""
        ways, paths, waiting = self._ways, dict[str, list[Link]](), [(tail, list[Link]())]
        for at, path in waiting:
            for link in (each for each in ways.links if each.tail == at and each.head not in paths):
                if not path or not (link.words == "if so" or link.returns):
                    paths[link.head] = [*path, link]
                    if link.head in ways.entries and ways.entries[link.head].role != "step":
                        waiting.append((link.head, paths[link.head]))
        return paths

    def _arrive(self, recent: Reversible[str], head: str) -> bool:
        """Play came from the rule that ran last, of those that lead here."""
        paths = (self._paths.get(tail, {}).get(head) for tail in reversed(recent))
        path = next(filter(None, paths), None)
        self.acts[head] += path is not None or not head.startswith(END)
        self.links.update(path or ())
        return path is not None


def heat_at(paths: Iterable[Path], chart: Chart) -> Heat:
    """The games in these files and folders. One in a folder that cannot be used is a warning."""
    heat = Heat()
    for path in paths:
        for file in game_files([path], heat.warnings):
            try:
                heat.add(open_record(file, chart.game))
            except InputError as error:
                if file == str(path):
                    raise
                first = error.problems[0]
                heat.warnings.append(Problem(f"left out: {first.message}", file, first.line))
    if not heat.games:
        none = Problem(f"no game of {chart.game.name} was found there", "--heat")
        raise InputError.of([*heat.warnings[:5], none])
    if len(heat.warnings) > 6:
        heat.warnings[5:] = [Problem(f"{len(heat.warnings) - 5} more files are left out")]
    if strays := sorted(heat.taken.keys() - chart.edges.keys(), key=lambda id: (id.count("."), id)):
        what = f"{counted(len(strays), 'transition')} that these rules lack, such as {strays[0]}"
        heat.warnings.append(Problem(f"the games also took {what}"))
    return heat
