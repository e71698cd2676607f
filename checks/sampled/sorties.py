"""Hypothesis plans each sortie: its aim, its table, its deck and its dice. Seeded luck plays it.

A game can need more draws than Hypothesis allows, so it does not choose the moves here.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from math import inf
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import NamedTuple
from unittest.mock import patch

from hypothesis import HealthCheck, Phase, Verbosity, given, seed, settings
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.internal.conjecture import data

from rulechart.checks.sampled.aims import Aim
from rulechart.checks.sampled.hunt import Hunt
from rulechart.checks.walks.play_styles import LEANINGS, Temper, echoing, for_moves, habit, sensible
from rulechart.checks.walks.walk import Pick, Seats, Walk
from rulechart.model.chart.table import Random
from rulechart.model.runners.luck import derive_seed, stream

AIMS_IN_A_ROUND = 4
SMALL_DECK = 6
PLANNING = 40
CLIMB = 900
"""The work that a sortie gives to its aim after it last came nearer."""
TRIES = 15
ROAMING = 0.5
"""Whole games get so much work for each unit that aims get."""
QUIET_ROUNDS = 20
"""A search that has covered everything stops after this many rounds with nothing new. Any other
goes on three times as long."""

ROUND = settings(
    max_examples=10,
    phases=(Phase.generate,),
    database=None,
    deadline=None,
    derandomize=False,
    suppress_health_check=list(HealthCheck),
    verbosity=Verbosity.quiet,
)


class Sortie(NamedTuple):
    """`deck` is what chance deals first and the seats reach for, `picks` are
    the referee's, and `players` and `dice` say how lopsided their likings are."""

    aim: Aim | None
    deck: frozenset[str]
    seats: Seats
    picks: dict[str, str]
    players: int
    dice: int


def _sorties(hunt: Hunt, aims: Sequence[Aim | None]) -> st.SearchStrategy[Sortie]:
    chart, leaning = hunt.chart, st.sampled_from(LEANINGS[::-1])
    cards = sorted({card.name for card in hunt.coverage.cards})
    options = {key: st.sampled_from([*chart.game.ruling(key).options]) for key in chart.rules.open}
    rest = st.fixed_dictionaries(options), leaning, leaning

    def towards(aim: Aim | None) -> st.SearchStrategy[Sortie]:
        among = aim.favours if aim and aim.favours else cards
        deck = st.just(frozenset(among))
        if len(among) > SMALL_DECK or not (aim and aim.favours):
            deck = st.frozensets(st.sampled_from(among), max_size=SMALL_DECK) if among else deck
        tables = [seats for seats in hunt.seatings if aim and aim.deck in seats] or hunt.seatings
        return st.builds(Sortie, st.just(aim), deck, st.sampled_from(tables), *rest)

    return st.one_of([*map(towards, aims)])


def hunt_until(hunt: Hunt, is_done: Callable[[], object]) -> None:
    quiet, hunt.is_done = 0, is_done
    with hypothesis_apart():
        while not (hunt.effort.spent or is_done()):
            if quiet >= QUIET_ROUNDS * (1 if hunt.coverage.whole else 3):
                break
            before = hunt.news
            run_round(hunt)
            quiet = quiet + 1 if hunt.news == before else 0


def run_round(hunt: Hunt) -> None:
    """One Hypothesis run, among the aims that have had least work."""
    hunt.next_round()
    aims = hunt.aims.neediest(AIMS_IN_A_ROUND)

    @seed(derive_seed(hunt.seed, hunt.rounds))
    @ROUND
    @given(_sorties(hunt, aims or [None]))
    def fly(sortie: Sortie) -> None:
        effort = hunt.effort
        if effort.spent or hunt.is_done():
            return
        effort.spend(PLANNING)
        left, luck = effort.left, stream(hunt.seed, hunt.coverage.games)
        most = max((aim.need for aim in aims if aim.is_open), default=0)
        if not most or (hunt.roamed <= ROAMING * hunt.climbed and not hunt.aims.only_unseen):
            _roam(hunt, sortie, luck)
            hunt.roamed += left - effort.left
        elif sortie.aim and sortie.aim.need > most / 2:
            _climb(hunt, sortie, sortie.aim, luck)
            hunt.climbed += left - effort.left

    fly()


def _manner(hunt: Hunt, sortie: Sortie, luck: Random, habits: float = 0) -> Pick:
    """Each try has likings of its own, and now and then does without the sortie's deck."""
    deck = sortie.deck if luck() < 0.85 else ()
    temper, way = Temper(luck, sortie.players, sortie.dice, deck, sortie.picks), luck()
    temper.outcomes.favoured = deck if luck() < 0.7 else ()
    if way < habits:
        return habit(-(luck() < 0.7), -(luck() < 0.5))
    if way > 0.85 and hunt.chart.game.greedy is not None:
        return hunt.unheard(sensible(hunt.chart, temper))
    return temper


def _between(low: float, high: float, luck: Random) -> int:
    """Each scale is as likely as any other."""
    return int(low * (high / low) ** luck())


def _roam(hunt: Hunt, sortie: Sortie, luck: Random) -> None:
    """A whole game: a new one, or an earlier one from just before something rare happened."""
    if hunt.frontier and luck() < 0.6:
        earlier, at = hunt.frontier[int(luck() * len(hunt.frontier))]
        hunt.aims.listen(None)
        walk = hunt.resume(earlier, max(0, at - _between(1, 8, luck) + 1))
    else:
        hunt.aims.listen(None, to_all=luck() < 0.3)
        walk = hunt.begin(sortie.seats)
    for _ in range(3):
        if not (walk.over or hunt.effort.spent):
            walk.manner = _manner(hunt, sortie, luck, habits=0.15)
            walk.play(for_moves(_between(20, 300, luck), walk.manner))
    if luck() < 0.5 or not hunt.coverage.finished:
        hunt.finish(walk, luck)
    hunt.close(walk)


def keep_a_habit(hunt: Hunt) -> None:
    """The last move is most often to do nothing, which makes the plainest stall."""
    hunt.aims.listen(None)
    walk = hunt.begin(hunt.seatings[0])
    walk.play(for_moves(1_000, habit(-1, 0)))
    hunt.close(walk)


def _climb(hunt: Hunt, sortie: Sortie, aim: Aim, luck: Random) -> None:
    """Go back from one of the nearest moments, most often a little way, and play on differently."""
    work, tries = 0.0, 0
    while aim.is_open and work < CLIMB and tries < TRIES and not hunt.effort.spent:
        hunt.aims.listen(aim)
        left, nearest = hunt.effort.left, aim.nearest
        hunt.close(_try(hunt, sortie, aim, luck))
        cost = left - hunt.effort.left
        work, tries = (0, 0) if aim.nearest < nearest < inf else (work + cost, tries + 1)
        aim.charge(cost)


def _try(hunt: Hunt, sortie: Sortie, aim: Aim, luck: Random) -> Walk:
    pick = _manner(hunt, sortie, luck)
    if not aim.spots or luck() < 0.08:
        walk = hunt.begin(sortie.seats, roams=False)
        walk.manner = pick
        walk.play(for_moves(_between(60, 250, luck), pick))
        return walk
    spot = aim.spot(luck)
    back = _between(1, spot.at + 1, luck) if spot.is_last or luck() < 0.55 else 0
    walk = hunt.resume(spot.walk, max(0, spot.at - back), roams=False)
    walk.manner = pick = spot.manner if spot.manner and luck() < 0.4 else pick
    if back > 3 and luck() < 0.5:
        pick = echoing(spot.walk.answers[walk.first : spot.at], pick, luck)
    readings = aim.readings
    walk.play(for_moves(back + _between(4, 100, luck), pick))
    # A try that stops short of the aim's moment would show nothing.
    walk.play(for_moves(60, lambda w, ways: None if aim.readings > readings else pick(w, ways)))
    return walk


@contextmanager
def hypothesis_apart() -> Iterator[None]:
    """Keeps Hypothesis from leaving caches where the user stands, and from its constants.

    It mixes numbers from whatever source is loaded into its draws, so a seed would mean something
    else in each install. No setting turns that off, and the oldest versions do not do it.
    """
    provider = getattr(data, "HypothesisProvider", SimpleNamespace())
    with (
        TemporaryDirectory(prefix="rulechart-") as folder,
        patch.object(provider, "_maybe_draw_constant", lambda *_, **__: None, create=True),
    ):
        set_hypothesis_home_dir(folder)
        try:
            yield
        finally:
            set_hypothesis_home_dir(None)
