"""A machine that also writes each game's log, byte for byte as Python would."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import compress, count
from operator import ne

from rulechart.events.event import SHARED, Event
from rulechart.events.log import decode_events, encode_events
from rulechart.model.runners.native.layout import SCRIPT
from rulechart.model.runners.native.lead import Lead, Turn
from rulechart.model.runners.native.machine import Keep, Machine
from rulechart.model.runners.native.runtime import memory
from rulechart.model.runners.native.wat import Unsupported
from rulechart.model.runners.run import Run

_END = bytes([memory.END_OF_ANSWER]).decode(errors="surrogateescape")


class Scribe(Machine):
    writes_logs = True

    def _each_game(self, count: int, viewer: str | None, keep: Keep | None) -> Iterator[int]:
        for at in range(count):
            if [*self._work(memory.PLAY, at + 1, None, at)]:
                yield at
            elif keep is not None:
                keep(at, self._lines())

    def played(self, run: Run, bots: Sequence[str], seed: int) -> Lead | None:
        """The rest of a game in which no die has been cast yet."""
        with self._lock:
            return None if self.play(run, bots, [seed]).handed_back else self._lead()

    def followed(self, run: Run, answers: Sequence[str], due: Sequence[Event] = ()) -> Lead | None:
        """As far as the answers fit. The lead shares those of the `due` events that follow."""
        script = _END.join([*answers, _END]).encode(errors="surrogateescape")
        if len(script) > SCRIPT:
            return None
        with self._lock:
            try:
                # Most logs of a corpus start alike, and that position is laid out only once.
                if (start := (run.key(), run.table.turn, run.seq, run._fuel)) != self._asker:
                    self._load(run, ["random"] * len(run.seats))
                    self._asker = start
            except Unsupported:
                return None
            self._write(self.image.places["script"], script + bytes(-len(script) % 4))
            self._set(answered=-1, last_turn=self.chart.turn_limit + 1)
            return None if [*self._work(memory.FOLLOW, 1, None)] else self._lead(due)

    @cached_property
    def _transitions(self) -> list[str]:
        return [*self.chart.edges]

    def _word(self, name: str) -> int:
        return self._words[self.image.places[name]]

    def _lines(self) -> bytes:
        at = self.image.places["log"] * 4
        return bytes(self._words.cast("B")[at : at + self._word("written")])

    def _events(self, due: Sequence[Event]) -> list[Event]:
        """Comparing lines is quicker than reading them."""
        text, kinds = self._lines(), self.chart.game.events
        if not due or not {*map(type, due)} <= {*SHARED, *kinds}:
            return decode_events(text, kinds)
        if (expected := encode_events(due)) == text:
            return [*due]
        lines = text.split(b"\n")[:-1]
        events = [*due[: len(lines)]]
        new = [*compress(count(), map(ne, lines, expected.split(b"\n")[:-1]))]
        read = decode_events(b"\n".join([*map(lines.__getitem__, new), *lines[len(due) :]]), kinds)
        for at, event in zip(new, read, strict=False):
            events[at] = event
        return events + read[len(new) :]

    def _lead(self, due: Sequence[Event] = ()) -> Lead:
        trail = map(self._transitions.__getitem__, self._read("trail", self._word("walked")))
        turns = self._read("turns", 4 * self._word("turn_count"))
        return Lead(
            self._events(due),
            [*trail],
            self._read("results", 3)[2],
            [*map(Turn, *(turns[at::4] for at in range(4)))],
        )
