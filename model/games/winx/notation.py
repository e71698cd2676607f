"""How a game is written down: `bloom lends Fire from Bloom to Stella Moonbeam`."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations_with_replacement, groupby

from rulechart.events.errors import quoted
from rulechart.events.event import Decision, Event
from rulechart.model.chart.cards import loose, whole_number
from rulechart.model.dialect.card_movement import Fill, Flow, Goal, Hold, Return, Spare, Use
from rulechart.model.dialect.dialect import Dialect, Step
from rulechart.model.dialect.quoting import NotedNames, in_quotes, written
from rulechart.model.dialect.spelling import Lexicon, Misread, halves, stems
from rulechart.model.games.winx import events, moves
from rulechart.model.games.winx.kit import Kit
from rulechart.model.games.winx.magix import FILL, PASS, PHRASES, RESCUE
from rulechart.model.games.winx.moves import DISCARD, DONE, FAIL, KEEP, LEND, PERFORM, PLAY, PUT
from rulechart.model.games.winx.table import Power, Winx, WinxTable

VERBS = ("draws", "plays", "puts", "lends", "casts", "discards", "rolls", "fails", "passes")
BARE = {PASS: "passes", DONE: "is done", KEEP: "keeps", PERFORM: "performs", FAIL: "fails"}
GAUGES = {"score": "score", "ring": "ring", "sunring": "ring", "ringsmoved": "ring"}


class Notation(Dialect):
    passes = (KEEP, DONE, PASS, PERFORM)
    idle = (PASS, PERFORM)
    waits = tuple(phrase.pattern.partition(" ")[0] for phrase in PHRASES.values())
    any_time = ("cast", "casts", "passes", "performs", "fails")
    discard = DISCARD.pattern

    @property
    def kit(self) -> Kit:
        kit: Kit = self.chart.kit
        return kit

    @cached_property
    def winx(self) -> Lexicon:
        return NotedNames((name for d in self.kit.decks.values() for name in d.winx), "Winx card")

    @cached_property
    def edges(self) -> Lexicon:
        cards = [card for deck in self.kit.decks.values() for card in deck.winx.values()]
        return NotedNames(
            (edge for card in cards for edge in card.edges), "Power that an edge asks"
        )

    def read(self, seat: str, words: str) -> list[Step]:
        first, _, rest = words.partition(" ")
        verb = stems(first)
        if "roll" in verb:
            return [Step("roll", "", self._face(face)) for face in rest.split(",")]
        if seat in self.sides and seat not in self.kit.decks:
            raise Misread("name the player who does this")
        for move, noted in BARE.items():
            if loose(words) in (move, loose(noted)):
                return [Step("move", seat, move)]
        if "draw" in verb:
            return self.draws(seat, rest)
        if "discard" in verb:
            return self.discards(seat, rest)
        if "cast" in verb:
            return [self._cast(seat, rest)]
        if "put" in verb or "lend" in verb or "loan" in verb:
            return self._powers(seat, rest, lent="put" not in verb)
        if "play" in verb:
            deck = self.kit.decks[seat]
            return [
                self._cast(seat, card)
                if card in deck.effects
                else Step("move", seat, PLAY[card], card)
                for card in map(self.cards(seat).find, self.cards(seat).split(rest) or [""])
            ]
        raise self.no_verb(first, VERBS)

    def _face(self, text: str) -> str:
        """A face by its number alone, if only one has that number. Any other is left to the die."""
        typed = re.sub(r"\b(and|an?)\b", "", text.lower())
        if not re.fullmatch(r"\d{1,6}(ring|key)?", loose(typed)):
            raise Misread('a roll is written like "rolls 6" or "rolls 4 ring"')
        faces = list(self.kit.numbers)
        fits = [face for face in faces if loose(face) == loose(typed)]
        fits = fits or [face for face in faces if str(self.kit.numbers[face]) == loose(typed)]
        if len(fits) > 1:
            raise Misread(f"{quoted(text.strip())} could be {' or '.join(fits)}", "ambiguous")
        return fits[0] if fits else " ".join(typed.split())

    def _label(self, text: str) -> str:
        """A Winx on the table. `(2)` picks a second copy."""
        copy = re.fullmatch(r"(.*)\((\d{1,3})\)\s*", text)
        if copy is None or self.winx.exactly(text):
            return self.winx.find(text)
        return moves.label(self.winx.find(copy[1]), max(int(copy[2]) - 1, 0))

    def _cut(self, text: str, left: Lexicon, how: str, *joints: str) -> tuple[str, str]:
        ways = list(halves(text, *joints))
        exact = [(a, b) for a, b in ways if all(map(left.exactly, left.split(a)))]
        if not ways:
            raise Misread(f'this is written like "{how}"')
        return (exact or ways)[0]

    def _powers(self, seat: str, text: str, *, lent: bool) -> list[Step]:
        cards, phrase = self.cards(seat), LEND if lent else PUT
        how = "lends POWER to WINX" if lent else "puts POWER on WINX"
        powers, target = self._cut(text, cards, how, "on", "to", "onto")
        own = NotedNames(self.kit.decks[seat].gives, f"Power {cards.kind}")
        named = [cards.exactly(piece) or own.find(piece) for piece in cards.split(powers) or [""]]
        return [Step("move", seat, phrase[card, self._label(target)], card) for card in named]

    def _cast(self, seat: str, text: str) -> Step:
        cards, effects = self.cards(seat), self.kit.decks[seat].effects
        own = NotedNames(effects, f"Magix {cards.kind}")
        ways = [] if own.exactly(text) else list(halves(text, "as", "on"))
        name, more = next((way for way in ways if own.exactly(way[0])), (*ways, (text, ""))[0])
        card = own.find(name)
        if effects[card] == "wild":
            edge, target = self._cut(more, self.edges, f"casts {card} as POWER on WINX", "on")
            return Step("move", seat, FILL[self.edges.find(edge), self._label(target), card], card)
        if effects[card] == "rescue":
            if not more:
                raise Misread(f'this is written like "casts {card} on WINX"')
            return Step("move", seat, RESCUE[self.winx.find(more), card], card)
        if more:
            raise Misread(f"{card} is cast on nobody; leave out {quoted(more)}")
        return Step("move", seat, PHRASES[effects[card]][card], card)

    def write(self, steps: Sequence[Step]) -> Iterator[str]:
        if steps[0].kind != "move":
            yield from super().write(steps)
            return
        for is_discard, group in groupby(steps, lambda step: step.verb == "discard"):
            if is_discard:
                yield self.written_discards(group)
            else:
                yield from (BARE.get(step.text) or self._move_line(step.text) for step in group)

    def _move_line(self, move: str) -> str:
        for phrase, pattern, label in (
            (PLAY, "plays {0}", None),
            (PUT, "puts {0} on {1}", 1),
            (LEND, "lends {0} to {1}", 1),
            (FILL, "casts {2} as {0} on {1}", 1),
            (RESCUE, "casts {1} on {0}", None),
            *((phrase, "casts {0}", None) for phrase in PHRASES.values()),
        ):
            if move in phrase.parts:
                parts = enumerate(phrase.parts[move])
                names = (self._written_label(n) if at == label else written(n) for at, n in parts)
                return pattern.format(*names)
        raise LookupError(f"no way to write {move}")

    def _written_label(self, label: str) -> str:
        if label in self.winx.names:
            return written(label)
        name, _, copy = label.rpartition(" ")
        return f"{in_quotes(name) if self.winx.exactly(label) else written(name)} {copy}"

    def figure(self, subject: str) -> str:
        return GAUGES.get(loose(subject), "")

    def arrange(self, table: WinxTable, subject: str, text: str) -> None:
        key = loose(subject)
        seat = next((seat for seat in table.players if key == loose(f"{seat}winx")), "")
        if key in GAUGES:
            if (number := whole_number(text)) is None or number < 0:
                raise Misread(f"{subject} must be a whole number, not {quoted(text)}")
            setattr(table, GAUGES[key], number)
        elif key in ("cloudtower", "tower"):
            for name in map(self.winx.find, self.winx.split(text)):
                owner = self._owner(table, name, "")
                tower = table.players[owner].tower
                tower[:] = sorted([*tower, self.take(table, owner, name)])
        elif seat:
            groups = [] if self.is_nothing(seat, text) else self.cards(seat).split(text)
            table.players[seat].winx += [self._laid(table, seat, group) for group in groups]
        else:
            super().arrange(table, subject, text)

    def nearest(self, key: str, piles: object) -> str:
        known = [
            f"{seat} {pile}" for seat in self.kit.decks for pile in ("hand", "winx", "discard")
        ]
        return super().nearest(key, [*known, "cloud tower", "score", "ring"])

    def _laid(self, table: WinxTable, seat: str, group: str) -> Winx:
        name, *powers = self.cards(seat).split(group, "+") or [""]
        card = self.kit.decks[seat].winx.get(self.cards(seat).find(name))
        if card is None:
            raise Misread(f"{quoted(name)} is not a Winx card")
        winx = Winx(self.take(table, seat, card.name), card.edges)
        given = NotedNames((n for d in self.kit.decks.values() for n in d.gives), "Power card")
        for power in map(given.find, powers):
            owner = self._owner(table, power, seat)
            if (edge := self.kit.decks[owner].gives[power]) not in winx.needs:
                raise Misread(f"{card.name} has no empty edge for {power}")
            winx = winx.with_power(Power(owner, self.take(table, owner, power), edge))
        return winx

    def _owner(self, table: WinxTable, card: str, first: str) -> str:
        """Whose deck has a card: the seat's own, or else the first friend's."""
        seats = sorted(table.players, key=lambda seat: seat != first)
        if owners := [seat for seat in seats if card in table.players[seat].deck]:
            return owners[0]
        raise Misread(f"no deck in this game has {card} left")

    def opening(self, table: WinxTable) -> str:
        """A Starter that no line places is on the table if her row is empty, or else discarded."""
        for seat, player in table.players.items():
            starter = self.kit.decks[seat].starter
            if starter in player.deck and player.winx:
                player.discard = sorted([*player.discard, self.take(table, seat, starter)])
            elif starter in player.deck:
                events.Started(seat, starter).apply(table)
        return "setup.hands"

    def flow(self, event: Event, table: WinxTable) -> Iterator[tuple[str, Flow]]:
        size, reshuffles = self.kit.hand_size, table.option("empty_deck") != "no_draw"
        if isinstance(event, events.Started):
            yield event.seat, Fill(size if table.option("opening_hand") == "full" else 0)
        elif isinstance(event, events.Activated):
            yield event.seat, Fill(size, reshuffles=reshuffles)
        elif isinstance(event, events.Owed):
            yield event.seat, Fill(extra=event.owed, reshuffles=reshuffles)
        elif isinstance(event, Decision) and event.move == KEEP:
            yield event.seat, Spare(len(table.rules.decks[event.seat]), "discard")
        elif isinstance(event, events.Offered):
            yield event.seat, Hold(event.card)
        elif isinstance(event, events.FromHand):
            yield event.seat, Use(event.card)
            if isinstance(event, events.Cast):
                yield event.seat, Return((event.card,), "discard")
        elif isinstance(event, events.Rescued):
            yield event.seat, Return((event.card,), "hand")
        elif isinstance(event, events.Sent | events.Retired) and event.pile != "tower":
            yield event.seat, Return(event.cards, event.pile)
        elif isinstance(event, events.Freed):
            yield from ((seat, Return(cards, "discard")) for seat, cards in event.cards.items())

    def goals(
        self, table: WinxTable, winner: str | None, closed: bool
    ) -> Iterator[dict[str, Goal]]:
        """Each reshuffle may move the Rings, so the deals must share out the night that is left."""
        if not closed or table.option("empty_deck") != "reshuffle_and_ring":
            yield {}
        if table.option("empty_deck") != "reshuffle_and_ring":
            return
        seats, night = list(table.players), self.kit.rings - table.ring
        for moved in [night] if closed else range(night + 1):
            for shares in combinations_with_replacement(seats, moved):
                for last in ("", *dict.fromkeys(shares)) if closed else ("",):
                    yield {seat: Goal(None, shares.count(seat), seat == last) for seat in seats}
