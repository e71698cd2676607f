"""The moves in one line: a single move, a list of them, or a whole play."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from msgspec.structs import replace

from rulechart.events.event import UNKNOWN
from rulechart.model.dialect.dialect import Dialect, Step
from rulechart.model.dialect.lists import between_commas, group_in, items_in
from rulechart.model.dialect.quoting import sealed
from rulechart.model.dialect.spelling import Misread
from rulechart.model.language.notation.customs import is_same_verb
from rulechart.model.language.notation.wordings import Said, Wordings
from rulechart.model.language.plan import Move
from rulechart.model.language.play.copies import name_of

UNFINISHED = re.compile(r",?\s*(\.\.\.|\u2026)$")
_IT = re.compile(r"(?<= )(?:it|her|him)\W*$", re.IGNORECASE)
_DOES = re.compile(r"does (.+)", re.IGNORECASE)


T = TypeVar("T")


def first_of(ways: Iterable[Callable[[], list[T]]]) -> list[T]:
    """What the first way that reads anything gives; failing that, the first fault."""
    fault = None
    for way in ways:
        try:
            if found := way():
                return found
        except Misread as error:
            fault = fault or error
    if fault:
        raise fault
    return []


class MoveReader:
    """Each method gives nothing if the words have the shape of no move, or raises Misread."""

    def __init__(self, dialect: Dialect, wordings: Wordings) -> None:
        self.dialect, self.wordings, self.customs = dialect, wordings, wordings.customs
        literals = [each for _, form in self.customs.forms for each in form[1:]]
        self._joints = {*" ".join(each for each in literals if isinstance(each, str)).split()}
        self._joints |= {"on", "onto", "to"}
        self._every: dict[int, set[str]] = {}

    def read(self, seat: str, words: str) -> list[Step]:
        verb, _, rest = words.partition(" ")
        ends = (m for each, m in self.customs.nothings.items() if is_same_verb(each, verb))
        end = [Step("move", seat, str(move.pattern[0])) for move in ends][:1]
        is_whole, listed = self.customs.whole(verb), UNFINISHED.sub("", rest)
        if end and self.dialect.is_nothing(seat, listed):
            return end
        if is_whole and rest:
            return [*self._play(seat, verb, listed), *end * (listed == rest)]
        items = items_in(rest, self.dialect.cards(seat))

        def single() -> list[Step]:
            return [step for _, step in self._told(seat, words)]

        if not (items[1:] or (rest.count(UNKNOWN) > 1 and not rest.strip("? "))):
            return single()
        is_worded = any(j in self._joints and j in rest for j in (",", "and", "&", "+"))
        return first_of([*[single] * is_worded, lambda: self._list(seat, verb, items)])

    def one(self, seat: str, words: str) -> Step | None:
        is_marked = words.endswith("?") and not words.endswith((" ?", "??"))
        texts = [words[:-1]] * is_marked + [words]
        for text in texts + [does[1] for each in texts if (does := _DOES.fullmatch(each))]:
            if found := self.wordings.read(text, seat):
                step = self.step(seat, self._possible(found, text) if found[1:] else found)
                return replace(step, guessed=is_marked and not words.endswith(text))
        return None

    def _possible(self, found: Sequence[Said], text: str) -> list[Said]:
        """Of several readings, those whose cards are of the kinds that their moves take."""
        fits = [
            said for said in found if all(self._takes(said.move, *x) for x in said.labels.items())
        ]
        if fits := fits or [said for said in found if said.move.verb not in self.customs.waits]:
            return fits
        forms = self.wordings.no_move(text, ())
        raise Misread(f"that is not how {self.step('', found).card} is used; {forms}")

    def _takes(self, move: Move, at: int, label: str) -> bool:
        slot, chart = move.slots[at], self.dialect.chart
        if slot.type != "card" or slot.every is None or label == UNKNOWN:
            return True
        if slot.every not in self._every:
            kit: Any = chart.kit
            every = kit.evaluate(chart.table(chart.seats(chart.player_counts[-1])), slot.every)
            self._every[slot.every] = {*map(name_of, every[0] if every else kit.cards)}
        return self.wordings.apart(label)[0] in self._every[slot.every]

    def step(self, seat: str, found: Sequence[Said]) -> Step:
        first = found[0]
        slots = [at for at in first.labels if first.move.slots[at].type == "card"]
        slots.sort(key=lambda at: not self.customs.is_held(first.move, at))
        card = self.wordings.apart(first.labels[slots[0]])[0] if slots else ""
        card = UNKNOWN if UNKNOWN in first.labels.values() else card
        others = tuple(said.name for said in found[1:])
        doubt = next((said.doubt for said in found if said.doubt and others), "")
        return Step("move", seat, first.name, card, others=others, doubt=doubt)

    def _list(self, seat: str, verb: str, items: Sequence[str]) -> list[Step]:
        """In `puts A, B on C` the last words serve for both. An item may bring its own verb."""
        steps: list[Step] = []
        for at, item in enumerate(items):
            copies = item.count(UNKNOWN) if not item.strip("? ") else 1
            item = item if copies == 1 else UNKNOWN
            texts = [f"{verb} {item}", *[item] * bool(at)]
            tails = self._tails(items[at + 1 : at + 20])
            texts += [f"{text} {tail}" for text in texts for tail in tails]
            for played in [s.card for s in steps if s.text.partition(" ")[2] == s.card][-1:]:
                texts = [_IT.sub(sealed(played), text) for text in texts]
            if not (found := first_of([partial(self._told, seat, text) for text in texts])):
                if steps:
                    raise self.wordings.no_move(texts[0], ())
                return []
            verb = found[0][0].partition(" ")[0]
            steps += [found[0][1]] * copies
        return steps

    def _told(self, seat: str, text: str) -> list[tuple[str, Step]]:
        return [(text, step)] if (step := self.one(seat, text)) else []

    def _tails(self, items: Sequence[str]) -> list[str]:
        for words in map(str.split, items):
            if cuts := [at for at, word in enumerate(words) if at and word.lower() in self._joints]:
                return [" ".join(words[at:]) for at in cuts[:4]]
        return []

    def _play(self, seat: str, verb: str, text: str) -> Iterator[Step]:
        cards, chain = self.dialect.cards(seat), self.customs.chain(verb)
        for piece in between_commas(text, cards):
            group = group_in(piece, cards)
            steps = [self._named(seat, f"{verb} {item}") for _, item in group]
            if chain is None or len(steps) < 2:
                yield from steps
                continue
            move, host, card = chain
            for at, ((joint, _), step) in enumerate(zip(group, steps, strict=True)):
                if step.doubt:
                    raise Misread(step.doubt, "ambiguous")
                said = self.wordings.named(step.text)
                hosts = dict.fromkeys(each.card for each in [*steps[:at][::-1], *steps[at + 1 :]])
                others = (Said(move, {host: each, card: step.card}).name for each in hosts)
                is_placed = said is not None and len(said.labels) > 1
                yield step if is_placed else replace(step, others=(*others,), joint=joint)

    def _named(self, seat: str, words: str) -> Step:
        step = None
        with suppress(Misread):
            step = self.one(seat, words.rstrip("?")) if words.endswith("?") else None
        if (step := step or self.one(seat, words)) is None:
            raise self.wordings.no_move(words, ())
        if step.card == UNKNOWN:
            raise Misread("a played card is face up, and must be named")
        return step
