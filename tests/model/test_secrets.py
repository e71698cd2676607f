"""What a seat knows in a rulebook's game, over many games of few cards, so that views recur."""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path
from random import Random

import msgspec
import pytest

import rulechart as rc
from rulechart.bots.encoding import Encoding
from rulechart.bots.match import seat_bots
from rulechart.model.chart.view import events_seen, zones_seen

FOLDER = Path(__file__).parent.parent / "support" / "secrets"
GAMES = [*map(str, sorted(FOLDER.glob("*.rules"))), "leduc"]
every_game = pytest.mark.parametrize("game", GAMES, ids=lambda game: Path(game).stem)


@cache
def games_of(game):
    """For each game, a copy of it at each question and at its end."""
    games, chart = [], rc.load(game)
    for seed in range(120):
        run, luck = rc.start(chart), Random(seed)
        games.append([])
        while not run.over:
            games[-1].append(run.copy(history=True))
            # Few ways of playing make more games look alike.
            habit = Random(f"{seed % 12} {len(games[-1])}")
            run.answer((luck if run.prompt.kind == "chance" else habit).choice(run.prompt.options))
        games[-1].append(run)
        assert run.result is not None
    return games


def views(game, every=1):
    for positions in games_of(game)[::every]:
        yield from ((run, seat) for run in positions for seat in run.seats)


@cache
def lookalikes(game):
    """The groups of different positions of which one seat has been told the same."""
    groups = defaultdict(dict)
    for run, seat in views(game):
        told = msgspec.json.encode(events_seen(run.events, seat))
        groups[seat, told, run.state, run.prompt and run.prompt.seat][run.key()] = run
    found = [(key[0], list(runs.values())) for key, runs in groups.items() if len(runs) > 1]
    assert len(found) > 20
    return found


def moves_of(run, seat):
    return run.prompt.options if run.prompt and run.prompt.who == seat else None


def observation(encoding, run, seat):
    return sorted(encoding.observed(run, seat, asked=moves_of(run, seat) is not None))


def in_sight(table, seat):
    return {card for zone in zones_seen(table, seat) for card in zone.cards}


@every_game
def test_an_event_names_only_cards_in_sight_just_before_it_or_just_after(game):
    chart = rc.load(game)
    names = re.compile("|".join(rf"\b{card.name}\b" for card in chart.rules.cards))
    for *_, run in games_of(game):
        table = chart.table(run.seats)
        for event in run.events:
            before = {seat: in_sight(table, seat) for seat in run.seats}
            event.apply(table)
            for seat in run.seats:
                for seen in events_seen([event], seat):
                    named = set(names.findall(f"{msgspec.json.encode(seen)} {seen.tell()}"))
                    assert named <= before[seat] | in_sight(table, seat), (seat, event)


@every_game
def test_a_seat_sees_no_more_than_follows_from_what_it_was_told(game):
    chart = rc.load(game)
    encoding = Encoding(chart, chart.seats())
    for seat, (run, *others) in lookalikes(game):
        for other in others:
            assert zones_seen(other.table, seat) == zones_seen(run.table, seat)
            assert list(other.table.gauges()) == list(run.table.gauges())
            assert moves_of(other, seat) == moves_of(run, seat)
            assert observation(encoding, other, seat) == observation(encoding, run, seat)


@every_game
def test_the_cards_and_choices_of_a_sample_owe_nothing_to_the_secrets(game):
    def dealt(run, seat, seed):
        table = run.sample(seat, Random(seed).random).table
        return re.sub(r"  #\d+", "", repr(([z.cards for z in table.zones()], table.sealed)))

    for seed, (seat, runs) in enumerate(lookalikes(game)):
        assert len({dealt(run, seat, seed) for run in runs}) == 1


@every_game
def test_a_sample_fits_the_view_and_can_be_played_to_the_end(game):
    luck, changed = Random(0), 0
    for run, seat in views(game, every=5):
        if not run.over:
            key, sample = run.key(), run.sample(seat, luck.random)
            changed += sample.key() != key
            assert zones_seen(sample.table, seat) == zones_seen(run.table, seat)
            assert moves_of(sample, seat) == moves_of(run, seat)
            for card, knowers in run.table.known.items():
                assert seat not in knowers or sample.table.where(card) == run.table.where(card)
            sample.play(seat_bots(sample, "random", 0))
            assert sample.result is not None
            assert run.key() == key
    assert changed > 100
