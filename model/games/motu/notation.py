"""How a game is written down: `good plays He-Man + Power Sword, Orco`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from rulechart.events.event import Decision, Event, TurnBegan
from rulechart.model.chart.cards import loose
from rulechart.model.dialect.card_movement import Fill, Flow, Goal, Pile, Return, Spare, Sweep, Use
from rulechart.model.dialect.dialect import Dialect, Step
from rulechart.model.dialect.quoting import written
from rulechart.model.dialect.spelling import Lexicon, Misread, halves, stems
from rulechart.model.games.motu import moves
from rulechart.model.games.motu.events import Attached, Discarded, Dropped, Played, Shown
from rulechart.model.games.motu.kit import Unit
from rulechart.model.games.motu.moves import ATTACH, DISCARD, DONE, DROP, KEEP, PLAY, WHIP
from rulechart.model.games.motu.steps import DIE, roller
from rulechart.model.games.motu.table import OTHER, MotuTable

VERBS = ("draws", "rolls", "discards", "keeps", "plays", "attaches", "whips", "drops", "passes")
UNFINISHED = re.compile(r",?\s*(\.\.\.|…)$")
_PILES: dict[str, Pile] = {"reserve": "discard", "casualty": "lost"}
_HANDS_GO = {"casualty": "loser_discards", "reserve": "tie_discards"}


class Notation(Dialect):
    mixed = True
    passes = (KEEP,)
    secrets = ("play", "attach", DONE)
    discard = DISCARD.pattern
    unnoted_roll = DIE[0]

    def read(self, seat: str, words: str) -> list[Step]:
        first, _, rest = words.partition(" ")
        verb = stems(first)
        if "draw" in verb:
            return self.draws(seat, rest)
        if "roll" in verb:
            return [self._roll(seat, piece) for piece in self.cards(seat).split(rest) or [""]]
        if "discard" in verb or "redraw" in verb:
            return self.discards(seat, rest)
        if ("keep" in verb or "pass" in verb) and loose(rest) in ("", "all", "everything"):
            return [Step("move", seat, KEEP)]
        if loose(words) in (DONE, "isdone"):
            return [Step("move", seat, DONE)]
        if "play" in verb or "attach" in verb:
            cards = self._play(seat, UNFINISHED.sub("", rest))
            is_whole = "play" in verb and not UNFINISHED.search(rest)
            return cards + [Step("move", seat, DONE)] * is_whole
        if "whip" in verb or "drop" in verb:
            phrase, owner = (WHIP, OTHER[seat]) if "whip" in verb else (DROP, seat)
            either = self.cards(owner).exactly(rest) or self.cards(OTHER[owner]).exactly(rest)
            return [Step("move", seat, phrase[either or self.cards(owner).find(rest)])]
        raise self.no_verb(first, VERBS)

    def _roll(self, seat: str, text: str) -> Step:
        roll = re.fullmatch(r"(?:an? )?(\d+)(\?)?(?: for (.+))?", text, re.IGNORECASE)
        if roll is None:
            raise Misread('an attendance roll is written like "rolls 4 for Teela"')
        card = self.cards(seat).find(roll[3]) if roll[3] else ""
        return Step("roll", seat, roll[1], card, guessed=bool(roll[2]))

    def _play(self, seat: str, text: str) -> list[Step]:
        cards, units = self.cards(seat), self.chart.kit.units[seat] if self.chart.kit else {}
        steps = []
        for group in [] if self.is_nothing(seat, text) else cards.split(text) or [""]:
            if onto := _attachment(cards, group):
                steps.append(Step("move", seat, ATTACH[onto], onto[0]))
                continue
            if "?" in group and not cards.exactly(group):
                raise Misread("a played card is face up, and must be named")
            named = [units[cards.find(piece)] for piece in cards.split(group, "+") or [""]]
            steps += _group(seat, named)
        return steps

    def speaker(self, table: MotuTable, seat: str, move: str) -> str:
        if move in WHIP.parts:
            return moves.next_whip(table)[0]
        return OTHER[table.actor] if move in DROP.parts else seat

    def rolled_for(self, table: MotuTable) -> str:
        return table.sides[roller(table)].unrolled[0]

    def write(self, steps: Sequence[Step]) -> Iterator[str]:
        if steps[0].kind == "draw":
            yield from super().write(steps)
            return
        if steps[0].kind == "roll":
            rolls = (f"{s.text}{'?' * s.guessed} for {written(s.card)}" for s in steps)
            yield f"rolls {', '.join(rolls)}"
            return
        for verb, same in groupby(steps, lambda s: "play" if s.verb in self.secrets else s.verb):
            group = list(same)
            if verb == "play":
                yield self._play_line(group)
            elif verb == "discard":
                yield self.written_discards(group)
            else:
                for step in group:
                    card = step.text.partition(" ")[2]
                    yield f"{verb}s {card and written(card)}".strip()

    def _play_line(self, steps: Sequence[Step]) -> str:
        """The order of the moves is kept, so gear that came later is written `Mace on Teela`."""
        groups: list[str] = []
        carrier = ""
        for step in steps:
            if step.text in PLAY.parts:
                (carrier,) = PLAY.parts[step.text]
                groups.append(written(carrier))
            elif step.text in ATTACH.parts:
                card, hero = ATTACH.parts[step.text]
                if hero == carrier:
                    groups[-1] += f" + {written(card)}"
                else:
                    groups.append(f"{written(card)} on {written(hero)}")
                    carrier = ""
        nothing = "nothing" if self.is_nothing(steps[0].seat, "nothing") else "-"
        return f"plays {', '.join(groups) or nothing}{'' if steps[-1].text == DONE else ' ...'}"

    def shown(self, event: Event) -> list[Step]:
        if not isinstance(event, Shown):
            return []
        steps = [
            Step("move", event.seat, ATTACH[card, group[0]] if at else PLAY[card], card)
            for group in event.play
            for at, card in enumerate(group)
        ]
        return [*steps, Step("move", event.seat, DONE)]

    def flow(self, event: Event, table: MotuTable) -> Iterator[tuple[str, Flow]]:
        fill = Fill(table.kit.hand_size)
        if isinstance(event, TurnBegan):
            yield from ((seat, fill) for seat in table.sides)
        elif isinstance(event, Decision) and event.move == KEEP:
            yield event.seat, Spare(table.kit.redraw_limit, self.discard_pile(table))
            yield event.seat, fill
        elif isinstance(event, Played | Attached):
            yield event.seat, Use(event.card)
        elif isinstance(event, Dropped):
            yield event.seat, Return((event.card,), "discard")
        elif isinstance(event, Discarded):
            yield event.seat, Return(event.played, _PILES[event.pile])
            ruling = table.option(_HANDS_GO[event.pile])
            if event.transition != "discard.winner" and ruling == "played_and_hand":
                yield event.seat, Sweep(_PILES[event.pile])

    def discard_pile(self, table: MotuTable) -> Pile:
        return _PILES[str(table.option("redraw_to"))]

    def vital(self, seat: str) -> Mapping[str, int]:
        leaders: dict[str, int] = self.chart.kit.leaders[seat] if self.chart.kit else {}
        by_name = self.chart.rules["leaders_lost"] == "each_name"
        return dict.fromkeys(leaders, 1) if by_name else leaders

    def goals(
        self, table: MotuTable, winner: str | None, closed: bool
    ) -> Iterator[dict[str, Goal]]:
        if closed:
            yield {seat: Goal(beaten=seat != winner) for seat in OTHER}
            yield dict.fromkeys(OTHER, Goal(beaten=True))
        else:
            yield dict.fromkeys(OTHER, Goal(beaten=False))
            yield {}


def _attachment(cards: Lexicon, text: str) -> tuple[str, str] | None:
    """`Mace on Teela`, unless those words belong to one card's name."""
    if all(cards.exactly(piece) for piece in cards.split(text, "+")):
        return None
    ways = list(halves(text, "on", "to"))
    exact = [(a, b) for a, b in ways if cards.exactly(a) and cards.exactly(b)]
    return next(((cards.find(a), cards.find(b)) for a, b in exact or ways), None)


def _group(seat: str, cards: list[Unit]) -> Iterator[Step]:
    """A fighter and what it carries. A Special or a Plot among them stands alone."""
    carrier = next((card for card in cards if card.is_fighter), cards[0])
    yield Step("move", seat, PLAY[carrier.name], carrier.name)
    cards.remove(carrier)
    for card in cards:
        rides = card.is_gear or card.is_fighter
        move = ATTACH[card.name, carrier.name] if rides else PLAY[card.name]
        yield Step("move", seat, move, card.name)
