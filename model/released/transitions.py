"""The ids of the release's transitions, by the events that each could log."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from operator import attrgetter

from rulechart.events.errors import InputError, quoted
from rulechart.events.event import Decision, Event, Halted, Ruled
from rulechart.events.log import Log
from rulechart.model.released.parts import released_parts

RESUMED = "rulebook"
"""The id on each event that has been appended to such a log since."""
_LAST_OF_A_TURN = {
    "leaders": "discard.loser_all discard.loser_play discard.tie_all discard.tie_play",
    "turn.ending": "battle.none win.discard lose.capture",
}
GAPS = {
    "leaders": f"redraw.defeat {_LAST_OF_A_TURN['leaders']}",
    "turn.battle.whip.dropped": "whip.drop",
    "turn.battle.counted": "battle.force whip.then_bonuses",
}
"""Where the release could be left with no rule to go on by, and how it came there."""

# A line is a type of event, perhaps with what one of its fields holds, and then the ids.
_LOGGED = {
    "motu": """
        turn_began: game.start turn.next
        drew: fill.card refill.card
        reshuffled: fill.reshuffle refill.reshuffle
        acting: fill.next fill.done redraw.next redraw.done refill.next refill.done
        acting: play.evil_starts play.in_secret play.in_the_open
        roll_called: attendance.call
        rolled: attendance.roll
        move=discard, threw: redraw.discard
        move=keep: redraw.keep
        redrew pile=reserve: redraw.to_reserve
        redrew pile=casualty: redraw.to_casualty
        move=play, played: play.card
        move=attach, attached: play.attach
        move=done, finished: play.done
        shown: play.show play.in_the_open
        move=whip, whipped: whip.strike
        move=drop, dropped: whip.drop
        force_counted: battle.force
        tallied: battle.tally_cards battle.tally_fighters
        fought winner=good, fought winner=evil: battle.won
        fought winner=None: battle.tie
        discarded pile=reserve: discard.winner discard.tie_all discard.tie_play
        discarded pile=casualty, cleared: discard.loser_all discard.loser_play
        cleared: discard.tie_all discard.tie_play
        ended winner=good: end.good_wins end.both_good
        ended winner=evil: end.evil_wins end.both_evil
        ended winner=None: end.both_draw
        nothing: fill.short fill.dry fill.full refill.short refill.dry refill.full draw.done
        nothing: attendance.next attendance.done redraw.none redraw.survive redraw.doomed
        nothing: redraw.defeat play.good_starts whip.none whip.first whip.waits whip.late
        nothing: whip.then_force whip.then_bonuses
    """
    + "".join(
        f"bonus bonus={kind}: bonus.{kind} bonus.{kind}.shared\n"
        f"nothing: bonus.{kind}.level bonus.{kind}.none\n"
        for kind in ("flying", "spy", "vehicle", "creature", "hero", "spell_caster", "weapon")
    ),
    "winx": """
        started: setup.starters
        turn_began, activated: turn.first turn.next
        drew: setup.deal draw.card
        reshuffled: draw.reshuffle draw.reshuffle_and_ring
        drew_short: draw.done draw.no_draw
        window_moved: magix.offer magix.pass magix.to_actions magix.to_roll magix.to_result
        move=pass: magix.pass
        move=boost, cast, boosted: magix.boost
        move=hold, cast, ring_held: magix.hold
        move=rescue, cast, rescued: magix.rescue
        move=fill, filled: magix.wild
        move=draw, cast, owed: magix.draw
        move=reroll, cast: magix.reroll
        move=play, fielded: play.winx
        move=put, matched: play.power
        move=lend, offered: loan.offer
        matched: loan.made
        move=perform, matched: loan.earned
        move=fail, failed: loan.failed
        move=done: play.done
        move=discard, discarded: discard.card
        move=keep: discard.keep
        mustered: battle.begin
        rolled: battle.roll
        ring_moved: roll.ring reroll.ring draw.reshuffle_and_ring
        freed: roll.key roll.key_on_tie reroll.key
        picked_up tie=False: reroll.plain reroll.cancelled reroll.again
        picked_up tie=True: tie.again tie.boost_stays tie.boost_ends
        boosted: tie.boost_ends
        fought winner=winx: battle.win
        fought winner=trix: battle.lose
        scored: win.score win.score_boost win.score_bare
        sent pile=tower: lose.own_powers lose.all_powers
        sent pile=hand: loan.to_hand
        sent pile=discard: loan.to_discard win.discard lose.capture
        retired pile=discard: win.discard
        retired pile=tower: lose.capture
        fought winner=None, sunrise, ended winner=winx: end.winx_win
        fought winner=None, sunrise, ended winner=trix: end.trix_win
        nothing: setup.no_hands setup.short setup.dealt draw.owed draw.run_out draw.still_night
        nothing: draw.sunrise loan.tested reroll.still_night reroll.sunrise reroll.fight_on
        nothing: roll.plain roll.key_ignored ring.still_night ring.tie_stops ring.tie_rolls_on
        nothing: ring.result_counts ring.result_lost battle.tie lose.winx_only lose.powers_too
        nothing: loan.none battle.none turn.sunrise
    """,
}
_TELLING = ("pile", "winner", "tie", "bonus")


@cache
def _ids(game: str) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {"": {"start"}}
    for events, _, ids in (line.strip().partition(": ") for line in _LOGGED[game].splitlines()):
        for key in {"", *events.split(", ")}:
            found.setdefault(key, set()).update(ids.split())
    return found


def _keys(event: Event) -> Iterator[str]:
    if isinstance(event, Decision):
        yield f"move={event.move.partition(' ')[0]}"
    yield "" if isinstance(event, Ruled | Halted) else event.type
    for field in (each for each in _TELLING if hasattr(event, each)):
        yield f"{event.type} {field}={getattr(event, field)}".replace(
            "spell caster", "spell_caster"
        )


def state_at_the_limit(game: str) -> str:
    return next(state for state in _LAST_OF_A_TURN if state in released_parts(game))


def misfits(game: str, events: Sequence[Event]) -> dict[int, str]:
    """By `seq`, each field that the release could not have logged with the rest of its event."""
    gists, fitting = [_gist(type(event))(event) for event in events], _fitting(game)
    if fitting.issuperset(gists):
        return {}
    if len(fitting) > 100_000:
        fitting.clear()
    found = {}
    for gist, event in zip(gists, events, strict=True):
        if gist not in fitting and (field := _misfit(game, event)):
            found[event.seq] = field
        else:
            fitting.add(gist)
    return found


@cache
def _gist(kind: type[Event]) -> Callable[[Event], object]:
    """All that `_misfit` reads."""
    read = {*_TELLING, "transition", "move", "reason", "state", "competing"}
    return attrgetter("__class__", *read.intersection(kind.__struct_fields__))


@cache
def _fitting(game: str) -> set[object]:
    """The gists that are known to. A corpus repeats them."""
    return set()


def _misfit(game: str, event: Event) -> str:
    ids = {id for key in _keys(event) for id in _ids(game).get(key, ())}
    if isinstance(event, Halted):
        ways = {"turn_limit": _LAST_OF_A_TURN, "gap": GAPS}.get(event.reason)
        if event.competing or event.state not in released_parts(game):
            return "competing" if event.competing else "state"
        if ways is not None and event.state not in ways:
            return "state"
        ids &= {*ways[event.state].split()} if ways else ids
    # From a starting position, a game may be over before any transition is taken.
    is_first = event.transition == "start" and event.type in ("ended", "halted", "ruled")
    return "" if event.transition in (*ids, RESUMED) or is_first else "transition"


def refuse_misfits(log: Log, but: int) -> None:
    """Of a migrated log whose events are in order. Any other has none."""
    if log.stored is not None:
        for seq, field in misfits(log.header.game, events := log.stored.events).items():
            if seq != but:
                words = misfit_words(events[seq - 1], field)
                raise InputError(words, log.file, log.stored.line_of(seq - 1))


def misfit_words(event: Event, field: str) -> str:
    return f"the {field} {quoted(str(getattr(event, field)))} does not go with this event"
