"""Plays a game in Python and its rulebook side by side, and stops where they first differ."""

import random
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple

from rulechart.bots.match import seat_bots
from rulechart.checks.walks.audit import Audit
from rulechart.model import games
from rulechart.model.chart.view import events_seen, zones_seen
from rulechart.model.runners.engines import start_run
from rulechart.model.runners.run import Run


def rulebook_of(name):
    return Path(games.__file__).with_name(name) / f"{name}.rules"


class Differ(AssertionError):
    """`what` is "prompt", "end", or the name of the view that differs."""

    def __init__(self, what, old, new, answers):
        latest = "; ".join(answers[-12:])
        super().__init__(f"{what}, after {len(answers)} answers: {latest}\nold: {old}\nnew: {new}")
        self.what = what


class Played(NamedTuple):
    old: Run
    new: Run
    answers: list[str]


def in_lockstep(old, new, seed, players=None, bots="random", views=None, most=5000):
    """One game on both charts, with the answers that the old game's bots give.

    Each of `views`, by its name, is two functions, which must make the same of the old run and
    of the new at each prompt and at the end. They are given the run and the events since they
    last looked. The two may turn to the referee at different times, and she picks alike for
    both. A game that is still going after `most` answers is left there.
    """
    runs = start_run(old, players), start_run(new, players)
    playing, answers, seen = seat_bots(runs[0], bots, seed), [], (0, 0)

    def agree(what, one, other):
        if one != other:
            raise Differ(what, one, other, answers)

    while True:
        for run in runs:
            while (prompt := run.prompt) and prompt.kind == "ruling":
                run.answer(random.Random(f"{seed} {prompt.ruling}").choice(prompt.options))
        agree("end", *map(_end, runs))
        agree("prompt", *(run.prompt for run in runs))
        for what, pair in (views or {}).items():
            looks = zip(pair, runs, seen, strict=True)
            agree(what, *(view(run, run.events[at:]) for view, run, at in looks))
        seen = tuple(len(run.events) for run in runs)
        if (prompt := runs[0].prompt) is None or len(answers) >= most:
            return Played(*runs, answers)
        answers.append(prompt.options[playing[prompt.who](runs[0], prompt.options)])
        for run in runs:
            run.answer(answers[-1])


def _end(run):
    if run.halted is not None:
        return run.halted if run.halted.reason in ("conflict", "gap") else run.halted.reason
    return run.result and (run.result.winner, run.result.payoffs, run.table.turn)


_BOOKKEEPING = {"acting", "roll_called", "threw", "finished", "tallied", "cleared"}
_BOOKKEEPING |= {"window_moved", "owed"}
_SHARED = {"decision", "turn_began", "ended"}


def views_of(old):
    """All that users see of the game in Python, as views for `in_lockstep`."""
    kinds = {kind.__struct_config__.tag: kind for kind in old.game.events}
    fields = {
        tag: [name for name in kind.__struct_fields__ if name not in ("seq", "transition")]
        for tag, kind in kinds.items()
        if tag not in _BOOKKEEPING
    }

    def account(event):
        own = [getattr(event, name) for name in fields.get(event.type, ())]
        return event.type, own, event.tell(), [*event.plays()], event.counted_as(), event.cue()

    def told(events):
        return [
            account(event)
            for event in events
            if event.type in fields
            or event.type in _SHARED
            or any(event.plays())
            or (event.tell() and event.type not in ("ruled", "halted"))
        ]

    def events(run, events):
        return told(events), [told(events_seen(events, seat)) for seat in run.seats]

    def zone(each):
        cards = list(zip(each.cards, each.owners(), strict=True))
        # A seat is not shown the order in which cards were attached, or laid face down.
        cards = [*cards[:1], *sorted(cards[1:])] if each.stacked else cards
        return each.name, each.seat, cards, each.seen_by, each.stacked, each.note, each.lost

    def zones(run, events):
        def in_order(listed):
            return (
                sorted(listed) if any(z[0] == "play" and z[3] == "seat" for z in listed) else listed
            )

        whole = in_order([*map(zone, run.table.zones())])
        seen = [
            [(z.name, z.seat, len(z.cards)) for z in zones_seen(run.table, s)] for s in run.seats
        ]
        return whole, [*map(sorted, seen)]

    def gauges(run, events):
        """Once play has stopped, a rulebook no longer shows the battle that it stopped in."""
        shown = [each for each in run.table.gauges() if each.plotted or each.most or not run.over]
        return shown, run.table.summary(), run.table.turn

    return {view.__name__: (view, view) for view in (events, zones, gauges)}


def abilities_used(run):
    audit = Audit(run.chart, run.chart.table(run.seats))
    audit.catch_up(run.events)
    return audit.used, audit.broken


def referred(run):
    """The rulings that were put to the referee."""
    return {event.ruling for event in run.events if event.type == "ruled"}


def every_pair(choices):
    """A few sets of picks, among which any two keys have each two of their options together."""
    left = {
        ((one, a), (other, b))
        for one, other in combinations(choices, 2)
        for a, b in product(choices[one], choices[other])
    }
    luck, found = random.Random(0), []
    while left:
        needed = dict(min(left, key=repr))
        tries = [{k: luck.choice([*v]) for k, v in choices.items()} | needed for _ in range(40)]
        found.append(max(tries, key=lambda picks: len(left & {*combinations(picks.items(), 2)})))
        left -= {*combinations(found[-1].items(), 2)}
    return found
