"""Searching for how many cards went unnoted in each turn, until every noted card has a route."""

from collections import Counter
from collections.abc import Callable, Iterator
from math import prod

from msgspec import Struct
from msgspec.structs import replace

from rulechart.events.event import titled
from rulechart.model.chart.cards import loose
from rulechart.model.runners.run import Run
from rulechart.replays.notation.extras import Guess, changed, kept
from rulechart.replays.notation.groundwork import Extras, Groundwork, Hunch, Hunches
from rulechart.replays.notation.hunches import Reading
from rulechart.replays.notation.loose import Loose
from rulechart.replays.notation.refusing import Refused
from rulechart.replays.notation.routes import Demand, Routes
from rulechart.replays.notation.stakes import Stake, stakes_of
from rulechart.replays.turns import battles_in

PATIENCE = 400_000
"""How many events are played without coming any nearer, before the search gives up."""
FREAK = 1e-4
"""An ending that is less likely than this is not inferred, if the line can mean a battle."""
_TRIES = 15
"""How many trials may gain nothing, for each turn in which a seat could have made such moves."""
_MANY = 1000

Attempt = tuple[Reading, Refused | None]


class Trial(Struct):
    """`unmet` has the demands with no route."""

    game: Loose
    refused: Refused | None
    routes: Routes
    unmet: list[Demand]
    guess: Guess


class Routing:
    def __init__(
        self, start: Run, ground: Groundwork, finish: Callable[[Reading], Attempt]
    ) -> None:
        self.start, self.ground, self.finish = start, ground, finish
        self.stakes = stakes_of(start.chart, start.seats)
        self.must_end = ground.notes.ended
        self.is_sure = True
        """Whether the ending would have been likely, with the cards that nobody noted at random."""
        self._furthest = 0
        self._all_fall = False
        self._floor: Extras = {}

    def best(self) -> Attempt:
        best = first = self._first()
        now, answer, effort = best.guess, None, 0
        trial, chances = best, self._chances(best.game)
        while True:
            if not trial.guess.cost:
                answer = self._played(trial)
                self.is_sure &= bool(self.stakes) or (trial is first and not _runs_on(answer[0]))
                if answer[1] is None or trial.refused or self._is_left_open(answer[1]):
                    return answer
                effort += PATIENCE // 10
            if not chances or effort > PATIENCE:
                return answer or self._played(best)
            trial = self._try(changed(now, chances, self.ground.luck) if now.cost else now.extras)
            chances = [*dict.fromkeys([*chances, *self._chances(trial.game)])]
            effort += max(len(trial.game.run.events), PATIENCE // (_TRIES * len(chances)))
            if trial.guess.cost < best.guess.cost:
                best, effort = trial, 0
            now = kept(now, trial.guess, self.ground.luck)
            self._all_fall = PATIENCE * 0.8 < effort < PATIENCE * 0.9

    def _chances(self, game: Loose) -> list[tuple[str, int]]:
        """Where a seat's next draws are noted, there were no more than those."""
        return [key for key in game.extras if key not in game.accounted]

    def _is_left_open(self, refused: Refused) -> bool:
        return refused.step is None and not self.must_end

    def _first(self) -> Trial:
        """No more unwritten moves than the noted draws call for. Then, can the game end at all?"""
        trial = self._try({})
        while (further := self._with_room_for_draws(trial)) is not None:
            trial, self._floor = further, further.game.extras
        if trial.refused is not None and trial.refused.step is None and not self.stakes:
            most = self._try(self._floor | dict.fromkeys(self._chances(trial.game), _MANY))
            self.must_end = most.game.run.over or trial.game.run.over or bool(most.game.pending)
        elif self.must_end and self.stakes:
            chance = prod(self._chance(trial.game, stake) for stake in self._falling())
            self.is_sure = chance > 0.5
            self.must_end = chance > (FREAK if self._may_be_a_battle(trial.game) else 0)
        return trial if self.must_end == self.ground.notes.ended else self._try(self._floor)

    def _with_room_for_draws(self, trial: Trial) -> Trial | None:
        game, step = trial.game, trial.refused and trial.refused.step
        if not step or step.kind != "draw":
            return None
        left = sum(each.kind == "draw" for each in game.pending if each.line == step.line)
        is_begun = game.given and game.given[-1][0].line == step.line
        since, until = game.last_turn - len(game.run.seats), game.last_turn + game.dialect.mixed
        own = (key for key in game.extras if key[0] == step.seat and key[1] >= since)
        keys = [key for key in own if not is_begun or key[1] < until]
        for key in keys[::-1][:2] if game.dialect.mixed else keys[:3]:
            other = self._try(game.extras | {key: game.extras[key] + left})
            if not any(each is step for each in other.game.pending):
                return other
        return None

    def _may_be_a_battle(self, game: Loose) -> bool:
        closing, battles = self.ground.notes.closing, battles_in(game.run.events)
        return bool(closing and battles and closing.could_mean(battles[-1]))

    def _chance(self, game: Loose, stake: Stake) -> float:
        """That the cards at stake are all among those that were lost unseen."""
        seen = game.certain[stake.lost]
        lost, unseen = game.network.size(stake.lost) - seen.total(), stake.owned - seen.total()
        return prod(
            max(lost - n, 0) / max(unseen - n, 1) for n in range((stake.cards - seen).total())
        )

    # One trial

    def _try(self, extras: Extras) -> Trial:
        self.ground.extras = extras
        game = Loose(self.start.copy(history=True), self.ground, self.stakes)
        refused = game.play() if self.stakes else self.finish(game)[1]
        run, shortfall = game.run, 0.0
        if refused is not None and refused.step is None:
            shortfall = float(self.must_end)
        elif refused is not None and (run.result or len(game.given) < self._furthest):
            shortfall = 1 + len(game.pending) / 25
        self._furthest = max(self._furthest, len(game.given))
        demands = [*game.network.demands]
        for stake in self.stakes:
            falls = self.must_end and not refused and stake in self._falling()
            demands += self._at_the_end(game, stake, falls=falls)
        routes = game.network.routes(demands, self.ground.luck)
        if not self.must_end:
            demands = game.network.demands
        unmet = [demand for demand in demands if demand not in routes]
        troubles = [(game.zones[demand.zone].seat, demand.turn) for demand in unmet]
        shortfall *= bool(game.extras)
        guess = Guess(extras | game.extras, troubles, shortfall, bool(game.pending or run.result))
        return Trial(game, refused, routes, unmet, guess)

    def _falling(self) -> list[Stake]:
        closing = self.ground.notes.closing
        winner = loose(closing.winner or "") if closing and not self._all_fall else ""
        return [stake for stake in self.stakes if loose(stake.seat) != winner]

    def _at_the_end(self, game: Loose, stake: Stake, *, falls: bool) -> Iterator[Demand]:
        """A seat that falls loses its last card in the last turn. Any other keeps one."""
        network, turn = game.network, game.last_turn
        if not falls:
            own = [key for key in network.now if game.zones[key].seat == stake.seat]
            ends = [network.now[key] for key in own if key != stake.lost]
            yield Demand(sorted(stake.last), ends, stake.lost, turn, 0)
            return
        past = network.past.get(stake.lost, [])
        early = [node for node in past if node < game.turn_starts.get(turn, 0)]
        last = [card for card in stake.cards.elements() if card in stake.last]
        for at, card in enumerate([*last, *(stake.cards - Counter(last)).elements()]):
            names = sorted(stake.last) if card in stake.last else [card]
            yield Demand(names, past[-1:], stake.lost, turn, 0, () if at else early)

    # The game itself

    def _played(self, trial: Trial) -> Attempt:
        """Without cheating, as far as the cards have routes."""
        game, routes = trial.game, trial.routes
        first = next((each for each in trial.unmet if each.line), None)
        if first is not None:
            earlier = game.network.demands[: game.network.demands.index(first)]
            earlier += [d for s in self.stakes for d in self._at_the_end(game, s, falls=False)]
            routes = game.network.routes(earlier, self.ground.luck)
        names = dict(game.network.names(routes, self.ground.luck))
        hunches: Hunches = {
            spot: Hunch(names[spot], (names[spot],), ()) if spot in names else hunch
            for spot, hunch in game.hunches.items()
        }
        self.ground.extras = game.extras
        reading, refused = self.finish(Reading(self.start.copy(history=True), self.ground, hunches))
        if refused is None or not reading.hunches:
            return reading, refused
        own = trial.refused
        is_same = own is not None and own.step is not None and own.step is refused.step
        if first is None and is_same and own and own.step and game.holds(own.step):
            is_told = refused.reason == own.reason
            return reading, refused if is_told else replace(own, seq=refused.seq, legal=())
        return reading, _explained(refused, reading, game)


def _runs_on(reading: Reading) -> bool:
    return reading.run.table.turn > reading.last_turn


def _explained(refused: Refused, reading: Reading, game: Loose) -> Refused:
    """A card that is missing from a guessed hand is no reason; why it cannot be there is."""
    step = refused.step
    if step is None or refused.lacks or reading.run.halted is not None:
        return refused
    needs = reading.dialect.cards_in(step.seat, step.text) if step.kind == "move" else []
    lacking = [c for c, zone in needs if c == step.card and zone and c not in reading.lying(zone)]
    lacking += [step.text] * (step.kind == "draw" and refused.was_asked)
    if not lacking or not any(spot[0].startswith(f"{step.seat}.") for spot in reading.hunches):
        return refused
    card, name, table = lacking[0], titled(step.seat), game.table
    reason = f"no deal was found that brings {card} to {name}'s hand by here"
    own = [c for c in table.kit.copies_of.get(card, ()) if table.owners.get(c) == step.seat]
    places = Counter(map(table.where, own))
    is_stuck = any(each is step for each in game.pending) and not any(
        game.is_spare(card, zone) for zone in places if not game.zones[zone].ordered
    )
    if not own and step.seat in table.owners.values():
        reason = f"no deal fits: {name}'s deck has no {card}"
    elif own and is_stuck:
        lost = [
            zone.name
            for zone in map(game.zones.get, places)
            if table.kit.plan.zones[zone.name].lost
        ]
        pile = f"in the {''.join(lost[:1]).replace('_', ' ').title()} pile"
        gone = f"{'all are' if own[1:] else 'it is'} {pile}"
        reason = f"no deal fits: {name} has {f'only {len(own)} of' if own[1:] else 'one'} {card}"
        reason += f", and {gone if len(lost) == len(places) else 'this is one too many'}"
    return replace(refused, reason=reason, legal=())
