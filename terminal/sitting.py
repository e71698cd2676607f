"""A game in progress and its log, which is on disk before anyone is asked anything."""

from collections.abc import Sequence
from functools import partial
from typing import Self

from msgspec.structs import replace

from rulechart.bots.kinds import make_bot
from rulechart.events.event import Outcome
from rulechart.events.header import Fork, Header
from rulechart.events.log import Log, LogWriter
from rulechart.model.chart.prompt import CHANCE, REFEREE
from rulechart.model.chart.table import Random
from rulechart.model.editions.catalog import has_released_rules
from rulechart.model.released.counting import released_seq
from rulechart.model.runners.luck import stream, uniform
from rulechart.model.runners.run import Player, Run
from rulechart.replays.follow import answer_in
from rulechart.replays.fork import rewound, unused_name
from rulechart.replays.record import Record

HUMAN = "human"


class Sitting:
    """`kinds` gives each seat's kind of bot, or HUMAN. `written` events are already in the log."""

    def __init__(
        self,
        run: Run,
        header: Header,
        kinds: dict[str, str],
        writer: LogWriter,
        written: int = 0,
    ) -> None:
        self.run = run
        self.header = header
        self.kinds = kinds
        self.humans = [seat for seat, kind in kinds.items() if kind == HUMAN]
        self.writer = writer
        self._written = written
        self._first_path = writer.path
        self.picks: dict[str, str] = {}
        """What the referee has picked already, though the rules have yet to ask."""

    def advance(self) -> None:
        """Let chance and the bots play, and make forced moves, until a person has a choice."""
        try:
            self.run.play({REFEREE: partial(self._rule, lambda run, options: None)})
            self.run.play(self._players())
        finally:
            self.save()

    def make(self, moves: Sequence[str]) -> None:
        for move in moves:
            self.run.answer(move)
        self.save()

    def hint(self, seat: str) -> str:
        options = self.run.prompt.options if self.run.prompt else ()
        bot = make_bot("greedy", self.run.chart.game, seat, self._luck("hint"))
        return options[bot(self.run, options) or 0]

    def undo(self) -> bool:
        """Go back to a person's last real choice, in a new log. False if there was none."""
        for at in reversed(range(len(self.run.events))):
            answer = answer_in(self.run.events[at])
            if answer is not None and answer[0] in (*self.humans, REFEREE):
                earlier = rewound(self.run, self.header.start, at)
                if earlier.prompt is not None and len(earlier.prompt.options) > 1:
                    self._fork(earlier)
                    return True
        return False

    def save(self) -> None:
        fresh, self._written = self.run.events[self._written :], len(self.run.events)
        self.writer.append(fresh)

    def record(self) -> Record:
        return Record(self.run.chart, Log(self.header, self.run.events))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.writer.close()

    def _fork(self, earlier: Run) -> None:
        header = replace(self.header, forked_from=Fork(self.writer.path.name, earlier.seq))
        writer = LogWriter.create(unused_name(self._first_path), header)
        self.writer.close()
        self.header, self.writer = header, writer
        self.run, self._written = earlier, 0
        self.save()

    def _players(self) -> dict[str, Player]:
        """Luck depends on the seed and the log alone, so a resumed game goes as it would have."""
        chance = stream(self.header.seed or 0, CHANCE)
        for event in self.run.events:
            if isinstance(event, Outcome):
                chance()
        players = {CHANCE: uniform(chance)}
        players[REFEREE] = partial(self._rule, uniform(self._luck(REFEREE)))
        for seat, kind in self.kinds.items():
            game = self.run.chart.game
            players[seat] = (
                _forced if kind == HUMAN else make_bot(kind, game, seat, self._luck(seat))
            )
        return players

    def _rule(self, at_random: Player, run: Run, options: Sequence[str]) -> int | None:
        if run.prompt is not None and run.prompt.ruling in self.picks:
            return options.index(self.picks[run.prompt.ruling])
        return None if self.humans else at_random(run, options)

    def _luck(self, who: str) -> Random:
        run, seq = self.run, self.run.seq
        if has_released_rules(run.chart.game):
            seq = released_seq(run, self.header.start, self.picks)
        return stream(self.header.seed or 0, who, seq)


def _forced(run: Run, moves: Sequence[str]) -> int | None:
    return 0 if len(moves) == 1 else None
