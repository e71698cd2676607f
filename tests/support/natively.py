"""Plays the same games natively and in Python, and fails where they differ."""

from collections import Counter
from random import Random

from msgspec.json import encode

from rulechart.bots.match import play_run, seat_bots
from rulechart.bots.native_games import NativeGames
from rulechart.bots.onward import endings_from
from rulechart.bots.tally import Tally, ending_of
from rulechart.bots.worlds import Worlds
from rulechart.events.event import answers_in, option_of
from rulechart.model.runners.engines import start_run
from rulechart.model.runners.luck import dice
from rulechart.model.runners.native.loading import machine_of, scribe_of
from rulechart.replays.follow import answer_in


def how_played(run, is_handed_back):
    is_rare = run.halted is not None and run.halted.reason != "turn_limit"
    assert is_handed_back or not is_rare, run.halted
    return "halted" if is_rare else "handed back" if is_handed_back else "native"


def check_games(chart, seeds, bots, players=None):
    """It counts how the games were played."""
    machine, seats = machine_of(chart), chart.seats(players)
    kinds = [bots] * len(seats) if isinstance(bots, str) else bots
    games = machine.play(seats, kinds, seeds)
    runs = [play_run(chart, seed, seats, kinds) for seed in seeds]
    kept = [run for at, run in enumerate(runs) if at not in games.handed_back]
    native, expected, tally = NativeGames(machine, seats, games), Tally(), Tally()
    native.add_to(tally)
    for run in kept:
        expected.note(run)
    assert [*native.endings()] == [*map(ending_of, kept)]
    for name in Tally.__struct_fields__:
        assert getattr(tally, name) == getattr(expected, name), name
    found = Counter(how_played(run, at in games.handed_back) for at, run in enumerate(runs))
    return found + Counter({"logged": check_logs(runs, seeds, kinds)})


def state_of(run):
    fields = "events", "trail", "decisions", "state", "result", "halted", "prompt"
    table = run.table
    return *map(getattr, [run] * len(fields), fields), table.saved(), table.next, [*table.marks]


def check_logs(runs, seeds, kinds):
    """The same bytes; and a run that takes over all or part of a game is as if it had played."""
    chart, seats, logs = runs[0].chart, runs[0].seats, {}
    scribe = scribe_of(chart)
    games = scribe.play(seats, kinds, seeds, keep=logs.__setitem__)
    for at, run in enumerate(runs):
        assert at in games.handed_back or logs[at].splitlines() == [*map(encode, run.events)]
    assert state_of(play_run(chart, seeds[0], seats, kinds, "native")) == state_of(runs[0])
    answers = answers_in(runs[-1].events)
    for count in (len(answers), len(answers) * 2 // 3):
        options = [*map(option_of, answers[:count]), "no such move"]
        led, plain = start_run(chart, seats), start_run(chart, seats)
        if lead := scribe.followed(led, options):
            assert [*map(option_of, answers_in(lead.events))] == options[:-1]
            lead.give_to(led)
        for run in (led, plain):
            for option in options[len(answers_in(run.events)) : -1]:
                run.answer(option)
        assert state_of(led) == state_of(plain)
    return len(logs)


def positions(chart, seed, count, players=None):
    """One random game, at a few of its choices."""
    played = play_run(chart, seed, players, "random")
    answers = [given[1] for given in map(answer_in, played.events) if given]
    run, found = start_run(chart, players), []
    stops = Random(seed).sample(range(len(answers)), min(len(answers), count * 4))
    for at, answer in enumerate(answers):
        if at in stops and run.prompt.kind == "choice":
            found.append(run.copy())
        run.answer(answer)
    return Random(seed).sample(found, min(count, len(found)))


def check_position(run, seed, bots, viewer):
    """A game played on from here, with or without one seat's secrets dealt afresh."""
    machine, kinds = machine_of(run.chart), [bots] * len(run.seats)
    games = machine.play(run, kinds, [seed], viewer)
    luck = dice(run.chart.game, seed, "sample").random
    twin = run.sample(viewer, luck) if viewer else run.copy()
    picks, twin.decisions = [], 0

    def noting(player):
        return lambda run, options: picks.append(player(run, options)) or picks[-1]

    twin.play({who: noting(player) for who, player in seat_bots(twin, kinds, seed).items()})
    shared = min(len(picks), len(games.answers))
    assert games.answers[:shared] == picks[:shared]
    if not games.handed_back:
        assert games.answers == picks
    assert [*endings_from(run, [seed], bots, viewer)] == [ending_of(twin)]
    return Counter([how_played(twin, bool(games.handed_back))])


def check_worlds(run, seed):
    """The search bot's trials. It gives how many worlds were handed back."""
    native, python = (Worlds(run, run.prompt.who, seed << 32) for _ in range(2))
    moves, python.machine = run.prompt.options[-2:], None
    assert native.play(moves, 1) == python.play(moves, 1)
    return len(
        native.machine.try_moves(run, moves, native.last_turn, range(seed << 32, (seed << 32) + 1))[
            1
        ]
    )


def check_all(chart, seed, games, players=None):
    found = Counter()
    for bots in ("random", "greedy")[: 1 + (chart.game.greedy is not None)]:
        found += check_games(chart, range(seed, seed + games), bots, players)
    for at, run in enumerate(positions(chart, seed, 3, players)):
        viewer = (run.prompt.seat, None, run.seats[-1])[at]
        found += check_position(run, seed, ("random", "greedy")[at == 1], viewer)
        if not at and not check_worlds(run, seed):
            found["native trials"] += 1
    return found
