"""One compiled rulebook, ready to play. It gives up on whatever is rare, and says which."""

import ctypes
import threading
import weakref
from array import array
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import wasmtime
from msgspec import Struct

from rulechart.events import limits
from rulechart.model.chart.chart import Chart
from rulechart.model.runners.luck import derive_seeds, has_twister
from rulechart.model.runners.native.image import Image, Seating
from rulechart.model.runners.native.layout import RESULTS, Shape
from rulechart.model.runners.native.naming import dice_labels, hash_of
from rulechart.model.runners.native.runtime import memory
from rulechart.model.runners.native.wat import LISTS, Unsupported
from rulechart.model.runners.run import Run

BOTS = {"random": memory.RANDOM, "greedy": memory.GREEDY}
Keep = Callable[[int, bytes], object]
"""It is given a game's place among the seeds, and its log less the header."""


class Games(Struct):
    """`results` has a row of `shape.result_size` words for each game that was not handed back.

    A row is the winner (none for a draw, and 0 for a game that was stopped at the turn limit), the
    turns, the decisions, whether more was paid than a bare result, each seat's payoff, and the
    figures that the rulebook reports. `Shape` says what the `totals` are. A single game also has
    its `answers`: each is an option's place in its list.
    """

    results: "array[int]"
    handed_back: list[int]
    totals: "array[int]"
    answers: list[int]


def _close(store: wasmtime.Store, lock: threading.RLock) -> None:
    if lock.acquire(blocking=False):
        store.close()


class Machine:
    writes_logs = False

    def __init__(
        self, chart: Chart, image: Image, store: wasmtime.Store, module: wasmtime.Module
    ) -> None:
        self.chart, self.image, self.shape, self._store = chart, image, Shape(chart), store
        self._lock = threading.RLock()
        weakref.finalize(self, _close, store, self._lock)
        exports: Any = wasmtime.Instance(store, module, []).exports(store)
        self._main, start = exports["main"], exports["memory"].data_ptr(store)
        size = exports["memory"].data_len(store)
        whole = (ctypes.c_ubyte * size).from_address(ctypes.addressof(start.contents))
        self._words = memoryview(whole).cast("B").cast("i")
        self._write(image.base, image.constants)
        self._points = {state.path: state.point for state in chart.game.plan.states}
        self._seatings: dict[tuple[str, ...], Seating] = {}
        self._seated: Seating | None = None
        self._asker: object = None

    def _write(self, at: int, data: "bytes | array[int]") -> None:
        if data:
            words = memoryview(data).cast("B").cast("i")
            self._words[at : at + len(words)] = words

    def _read(self, name: str, count: int) -> "array[int]":
        at = self.image.places[name]
        return array("i", self._words[at : at + count].tobytes())

    def _set(self, **words: int) -> None:
        for name, word in words.items():
            self._words[self.image.places[name]] = word

    def _load(self, start: Run | tuple[str, ...], bots: Sequence[str]) -> None:
        run, self._asker = start if isinstance(start, Run) else None, None
        seats = start.seats if isinstance(start, Run) else start
        if seats not in self._seatings:
            self._seatings[seats] = Seating(self.image, self.chart.kit, seats)
        if (seating := self._seatings[seats]) is not self._seated:
            self._seated = None
            for at, word in seating.words.items():
                self._words[at] = word
            self._write(seating.heap.base, seating.heap.words)
            self._seated = seating
        table = run.table if run else self.chart.table(seats)
        point = self._points[run.state if run else self.chart.start]
        if point < 0 or (run and run.over):
            raise Unsupported
        words, heap = seating.laid(table, point, run._fuel if run else limits.STEPS_IN_A_TURN)
        self._write(self.image.places["start"], words)
        self._write(heap.base, heap.words)
        self._set(heap=LISTS + heap.end, events=run.seq if run else 0)
        for seat, kind in zip(seats, bots, strict=True):
            self._words[seating.at("bots", seat)] = BOTS[kind]

    def _work(self, job: int, count: int, seat: str | None, first: int = 0) -> Iterator[int]:
        """It yields each item that is handed back."""
        done = self.image.places["done"]
        self._words[done] = first
        while self._words[done] < count:
            try:
                self._main(self._store, job, count, self.image.ids[seat])
            except wasmtime.Trap:
                yield self._words[done]
                self._words[done] += 1

    def play(
        self,
        start: Run | tuple[str, ...],
        bots: Sequence[str],
        seeds: Sequence[int],
        viewer: str | None = None,
        keep: Keep | None = None,
    ) -> Games:
        """Up to `BATCH` games: new ones for some seats, or on from a game in progress.

        With a `viewer`, whatever that seat cannot see is first dealt afresh for each game.
        If this machine writes logs, they go to `keep`.
        """
        shape, count = self.shape, len(seeds)
        with self._lock:
            try:
                self._load(start, bots)
            except Unsupported:
                return Games(array("i"), [*range(count)], array("i", [0]) * shape.total_count, [])
            seats = start.seats if isinstance(start, Run) else start
            self._write(self.image.places["seeds"], self._keys(seeds, seats, bots, viewer))
            self._write(self.image.places["totals"], bytes(4 * shape.total_count))
            self._set(answered=0 if count == 1 else -1, last_turn=self.chart.turn_limit + 1)
            handed_back = [*self._each_game(count, viewer, keep)]
            results = self._read("results", count * shape.result_size)
            for at in reversed(handed_back):
                del results[at * shape.result_size : (at + 1) * shape.result_size]
            answers = self._read("answers", max(0, self._read("answered", 1)[0]))
            return Games(results, handed_back, self._read("totals", shape.total_count), [*answers])

    def _each_game(self, count: int, viewer: str | None, keep: Keep | None) -> Iterator[int]:
        return self._work(memory.PLAY, count, viewer)

    def _keys(
        self, seeds: Sequence[int], seats: Sequence[str], bots: Sequence[str], viewer: str | None
    ) -> "array[int]":
        """A twister's key is a hash, so Python works out those of the dice that will be used."""
        if not has_twister(self.chart.game):
            return array("Q", [seed % 2**64 for seed in seeds])
        labels, is_random = dice_labels(self.chart.kit.seats), self.chart.game.greedy is None
        rolling = (
            seat for seat, bot in zip(seats, bots, strict=True) if is_random or bot == "random"
        )
        keys = array("Q", bytes(8 * len(labels) * len(seeds)))
        for label in dice_labels((*rolling,))[: None if viewer else -1]:
            own = derive_seeds("", seeds, "/".join(("", *label)))
            keys[labels.index(label) :: len(labels)] = array("Q", own)
        return keys

    def try_moves(
        self, run: Run, moves: Sequence[str], last_turn: int, worlds: range, asker: object = None
    ) -> tuple["array[int]", list[int]]:
        """For each world and each move, its worth and its transitions; and the worlds handed back.

        A world is its seed, and `bots/worlds.py` has the meaning. The position is not laid out
        again for the same `asker`.
        """
        assert run.prompt is not None
        size, found, handed_back = 2 * len(moves), array("i"), list[int]()
        with self._lock:
            try:
                if asker is None or asker is not self._asker:
                    self._load(run, ["greedy"] * len(run.seats))
                    self._asker = asker
            except Unsupported:
                return array("i", [0]) * (size * len(worlds)), [*range(len(worlds))]
            names = [half for move in moves for half in hash_of(move)]
            self._write(self.image.places["given"], array("i", [len(moves), *names]))
            self._set(answered=-1, last_turn=last_turn)
            for first in range(0, len(worlds), most := RESULTS // size):
                count = len(worlds[first : first + most])
                self._write(self.image.places["seeds"], array("Q", [worlds[first]]))
                handed_back += (first + at for at in self._work(memory.TRY, count, run.prompt.who))
                found += self._read("results", count * size)
        return found, handed_back
