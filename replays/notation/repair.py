"""Inferring the deal of a rulebook's game: play on hunches, and mend them at a refused line.

Nothing here knows how a game's cards move. Two cards change places at the draws that brought
them in, the notes are played again, and the change is kept unless it gets less far.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from zlib import crc32

from msgspec import Struct
from msgspec.structs import replace

from rulechart.events.event import titled
from rulechart.model.chart.cards import loose
from rulechart.replays.notation.groundwork import Groundwork, Hunches
from rulechart.replays.notation.hunches import Reading
from rulechart.replays.notation.refusing import Refused

PATIENCE = 150_000
"""How many events are played without getting a line further, before the search gives up."""
RESTART = 250
"""How many changes in a row may gain nothing, before the search starts afresh."""
STALE = 2 * RESTART
"""How many deals in a row may have been tried before. A small game soon has no others."""
_SETTING_UP = 40
"""What starting a reading costs, in events."""


class Trial(Struct, frozen=True):
    """`lacking` has the cards that the refused line names, and that are not where it needs them."""

    reading: Reading
    refused: Refused | None
    lacking: Sequence[tuple[str, str]] = ()
    score: tuple[float, ...] = ()


Change = Callable[[Trial], Hunches]


class Repair:
    def __init__(
        self, ground: Groundwork, read: Callable[[Hunches], tuple[Reading, Refused | None]]
    ) -> None:
        self.ground, self.read = ground, read
        self.noted = {step.text for step in ground.notes.steps if step.kind == "draw"}
        self.named = {card for needs in ground.needs.values() for card, _ in needs}
        self.tried: set[tuple[str, ...]] = set()
        """The open hunches of each deal that was made anew."""
        self.blame: Counter[tuple[int, int, str, str]] = Counter()
        """How often a line's card was found, but an earlier line was then refused for a reason."""

    def best(self, first: Hunches) -> tuple[Reading, Refused | None]:
        best = now = self._try(first)
        effort, idle = Counter[Change](), 0
        deals, repeats = set[int](), 0
        while now.refused and now.reading.hunches and effort.total() < PATIENCE and repeats < STALE:
            if now.refused.is_ambiguous:
                return now.reading, now.refused
            change = self._afresh if idle == RESTART else self._next_change(now, effort)
            trial = self._try(change(now))
            effort[change] += _SETTING_UP + len(trial.reading.run.events)
            deal = crc32("\n".join(each.answer for each in trial.reading.hunches.values()).encode())
            repeats = repeats + 1 if deal in deals else 0
            deals.add(deal)
            self._note_blame(now, trial)
            idle = 0 if idle == RESTART or trial.score > now.score else idle + 1
            if trial.refused is None or trial.score >= now.score or not idle:
                now = trial
            if trial.refused is None or trial.score > best.score:
                effort = effort if trial.score[:1] == best.score[:1] else Counter()
                best = trial
        return best.reading, best.refused and self._explained(best, best.refused)

    def _try(self, hunches: Hunches) -> Trial:
        reading, refused = self.read(hunches)
        if refused is None:
            return Trial(reading, None)
        step, far = refused.step, len(reading.given)
        if step is None:
            return Trial(reading, refused, (), (far, 1, self._margin(reading)))
        if step.kind == "move":
            needs = reading.dialect.cards_in(step.seat, step.text)
            lacking = [(c, zone) for c, zone in needs if c not in reading.lying(zone)]
        else:
            lacking = [(step.text, "")] * (step.kind in ("draw", "show"))
        # With the card in hand, fewer legal moves means fewer cards that get in its way.
        rivals = len(refused.legal) if refused.was_asked and not lacking else 0
        return Trial(reading, refused, lacking, (far, refused.was_asked, -len(lacking), -rivals))

    def _margin(self, reading: Reading) -> float:
        """How near the payoffs are to the closing line."""
        result, closing = reading.run.result, self.ground.notes.closing
        if result is None or closing is None:
            return float("-inf")
        paid = {loose(seat): payoff for seat, payoff in result.payoffs.items()}
        top = sorted(paid.values())[-2:]
        return (paid.get(loose(closing.winner), top[-1]) if closing.winner else top[0]) - top[-1]

    # Changes

    def _next_change(self, trial: Trial, effort: Counter[Change]) -> Change:
        """Each kind of change gets the same share of the work, so cheap ones are tried more."""
        hunches = trial.reading.hunches.values()
        kinds: list[Change] = [self._swap] * any(hunch.cards for hunch in hunches)
        kinds += [self._otherwise] * any(hunch.is_open for hunch in hunches)
        return min(kinds, key=effort.__getitem__)

    def _swap(self, trial: Trial) -> Hunches:
        hunches, table, pick = trial.reading.hunches, trial.reading.table, self.ground.any
        cards = [card for hunch in hunches.values() for card in hunch.cards]
        if self.ground.luck() < 0.7 and (pair := self._telling_pair(trial, cards)):
            return self._swapped(hunches, *pair)
        shut = (key for key in table.piles if not table.kit.zones[key].is_open)
        unseen = [card for key in shut for card in trial.reading.lying(key)]
        if self.ground.luck() < 0.8 and (guessed := [card for card in unseen if card in cards]):
            return self._swapped(hunches, pick(guessed), pick(unseen))
        return self._swapped(hunches, pick(cards), self._any_card(hunches))

    def _telling_pair(self, trial: Trial, cards: Sequence[str]) -> tuple[str, str] | None:
        """A lacking card and one that could give way to it; or a card in the way, and another."""
        reading, refused, pick = trial.reading, trial.refused, self.ground.any
        if refused is None or (step := refused.step) is None:
            return None
        wanted = [*reading.wanted()]
        if trial.lacking:
            card, zone = pick(trial.lacking)
            if step.kind == "draw":
                places = [*reading.run.prompt.options] if reading.run.prompt else []
            elif step.kind == "show":
                places = reading.shown(step.seat)
            else:
                places = reading.lying(zone)
            spare = [each for each in places if (each, zone) not in wanted]
            return card, pick((self.ground.luck() < 0.8 and spare) or places or cards)
        rivals = [
            each for move in refused.legal for each in reading.dialect.cards_in(step.seat, move)
        ]
        if not rivals:
            return None
        card, zone = pick([each for each in rivals if each not in wanted] or rivals)
        held = reading.lying(zone)
        missed = [each for each, home in wanted if home == zone and each not in held]
        is_missed = missed and self.ground.luck() < 0.5
        return card, pick(missed) if is_missed else self._any_card(reading.hunches, is_spare=True)

    def _any_card(self, hunches: Hunches, *, is_spare: bool = False) -> str:
        """A card that some hunch could have named. A spare one is in no line, if any is."""
        named = [hunch for hunch in hunches.values() if hunch.cards]
        taken = self.named if is_spare else set()
        for _ in range(20):
            hunch = self.ground.any(named)
            card: str = self.ground.any(hunch.options if hunch.is_draw else hunch.cards)
            if card not in taken:
                break
        return card

    def _swapped(self, hunches: Hunches, one: str, other: str) -> Hunches:
        """Each card stands for the other from the draw that brought it in, mostly its latest."""
        changed, swap = dict(hunches), {one: other, other: one}
        moves_only = not self.noted.isdisjoint(swap) and self.ground.luck() < 0.5
        copies = self.ground.dialect.chart.kit.copies
        # A card that has copies may come from the deck, and leave the others where they are.
        for card in [each for each in swap if copies[each] < 2 or self.ground.luck() < 0.7]:
            drawn = [spot for spot, h in hunches.items() if h.is_draw and h.answer == card]
            since = drawn and (drawn[-1] if self.ground.luck() < 0.8 else self.ground.any(drawn))
            is_after = not since or moves_only
            for spot, hunch in hunches.items():
                if spot == since and not moves_only:
                    changed[spot] = replace(hunch, answer=swap[card])
                    is_after = True
                elif is_after and not hunch.is_draw and card in hunch.cards:
                    cards = tuple(swap.get(each, each) for each in hunch.cards)
                    changed[spot] = replace(hunch, answer="", cards=cards)
        return changed

    def _otherwise(self, trial: Trial) -> Hunches:
        """Another answer to something open, which may change who needs what: so, a new deal."""
        changed = {at: hunch for at, hunch in trial.reading.hunches.items() if hunch.is_open}
        hunches, spots = changed, [*changed]
        for tries in range(30):
            spot = self.ground.any(spots)
            other = replace(hunches[spot], answer=self.ground.any(hunches[spot].options), cards=())
            changed = (hunches if tries < 20 else changed) | {spot: other}
            if (answers := tuple(hunch.answer for hunch in changed.values())) not in self.tried:
                self.tried.add(answers)
                break
        return changed

    def _afresh(self, trial: Trial) -> Hunches:
        return {
            spot: replace(hunch, answer=self.ground.any(hunch.options))
            for spot, hunch in trial.reading.hunches.items()
            if hunch.is_open and not hunch.is_draw
        }

    # Saying why not

    def _note_blame(self, now: Trial, trial: Trial) -> None:
        late, early = now.refused, trial.refused
        if late and early and late.step and early.step and now.lacking and not trial.lacking:
            rivals = (
                c for m in early.legal for c, _ in now.reading.dialect.cards_in(late.step.seat, m)
            )
            is_same = early.step.seat == late.step.seat and early.line < late.line
            if is_same and early.was_asked and now.lacking[0][0] in rivals:
                self.blame[late.line, early.line, early.reason, early.clause] += 1

    def _explained(self, trial: Trial, refused: Refused) -> Refused:
        """A card that is missing from a guessed hand is no reason; why it cannot be there is."""
        step, reading = refused.step, trial.reading
        if step is None or step.kind != "move" or not trial.lacking or not reading.hunches:
            return refused
        card = trial.lacking[0][0]
        reason = f"no deal was found in which {titled(step.seat)} has {card} here"
        blamed = [each[1:] for each, _ in self.blame.most_common() if each[0] == refused.line]
        for line, why, clause in blamed[:1]:
            reason += f": with it, line {line} is illegal, since {why}"
            return replace(refused, reason=reason, clause=clause, legal=())
        named = [s.line for s, _ in reading.given if card in (s.card, s.text)]
        reason += f": line {named[-1]} has it too" if named else ""
        return replace(refused, reason=reason, legal=()) if refused.was_asked else refused
