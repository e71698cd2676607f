"""The two runners give the same log: on both games, and on charts made to reach each corner."""

import pytest
from any_rules import motu_games, seeds, winx_games
from hypothesis import given
from short_logs import log_of

from rulechart.events import limits
from rulechart.events.errors import InputError
from rulechart.events.event import Event, Roll
from rulechart.model.chart.clauses import Clause, Ruling
from rulechart.model.chart.game import Game
from rulechart.model.chart.prompt import IllegalMove
from rulechart.model.chart.table import Table
from rulechart.model.chart.vocabulary import Chance, Choice, Go, Result, State
from rulechart.model.editions.loading import load
from rulechart.model.runners.engines import ENGINES, start_run
from rulechart.model.runners.luck import stream, uniform
from rulechart.replays.record import Record
from rulechart.replays.replay import replay_record


def all_of(run):
    return log_of(run).encode(), run.trail, run.key(), run.decisions, run.prompt, run.over


def check_alike(chart, players, seed):
    """The reference runner, the fast one, and the fast one paused at every prompt."""
    whole = []
    for engine in ENGINES:
        run = start_run(chart, players, engine=engine)
        run.play(dict.fromkeys((*run.seats, "chance", "referee"), uniform(stream(seed))))
        whole.append(all_of(run))
    run, luck = start_run(chart, players), stream(seed)
    while not run.over:
        run.answer(run.prompt.options[int(luck() * len(run.prompt.options))])
    assert whole[0] == whole[1] == all_of(run)


@given(motu_games(turn_limit=4), seeds)
def test_both_runners_log_the_same_motu_game(game, seed):
    check_alike(*game, seed)


@given(winx_games(turn_limit=12), seeds)
def test_both_runners_log_the_same_winx_game(game, seed):
    check_alike(*game, seed)


RULE = Clause("rule", "Counters are added.")
END = State("end", ends=lambda table: Result("solo", {"solo": table.count}))


class Counters(Table):
    count: int = 0


class Added(Event):
    number: int

    def apply(self, table):
        table.count += self.number


class Rolled(Roll):
    def apply(self, table):
        table.count += int(self.face)


def go(id, to, adds=0, **more):
    emits = (lambda table, *move: Added(adds)) if adds else None
    return Go(id, to, id, RULE, **{"emits": emits, **more})


def under_three(table):
    return table.count < 3


def choice(*moves):
    return Choice(lambda table: "solo", lambda table: moves)


def chart_with(*states, rulings=(), **rules):
    game = Game(
        name="counters",
        chart=State("game", *states),
        table=lambda rules, kit, seats: Counters(rules=rules),
        events=(Added, Rolled),
        seats=("solo",),
        rulings=rulings,
    )
    return load(game, set=rules)


def played(chart, *answers, overrule=None):
    """The game as the reference runner plays it, once the fast one and a replay have agreed."""
    runs = [start_run(chart, engine=engine) for engine in ("reference", "fast")]
    for run in runs:
        for answer in answers:
            run.answer(answer)
        if overrule:
            run.overrule(overrule)
    assert all_of(runs[0]) == all_of(runs[1])
    replay = replay_record(Record(chart, log_of(runs[0])))
    assert (replay.disagreement, replay.warnings) == (None, ())
    return runs[0]


FORK = State("fork", go("one", "end", adds=1), go("two", "end", adds=2, when=under_three))


def test_two_transitions_with_different_results_halt_as_a_conflict():
    run = played(chart_with(FORK, END))
    assert (run.halted.reason, run.halted.state) == ("conflict", "fork")
    assert (run.halted.competing, run.table.count) == (("one", "two"), 0)


def test_two_transitions_with_the_same_result_are_no_conflict():
    fork = State("fork", go("one", "end", adds=1), go("same", "end", adds=1))
    run = played(chart_with(fork, END))
    assert (run.trail, run.result.payoffs) == (["one"], {"solo": 1})


@pytest.mark.parametrize(("transition", "count"), [("one", 1), ("two", 2)])
def test_an_overrule_carries_on_by_either_transition(transition, count):
    run = played(chart_with(FORK, END), overrule=transition)
    assert [event.type for event in run.events] == ["halted", "overruled", "added", "ended"]
    assert run.result.payoffs == {"solo": count}


def test_only_a_competing_transition_can_overrule():
    with pytest.raises(IllegalMove, match="not in conflict"):
        played(chart_with(FORK, END), overrule="three")


@pytest.mark.parametrize(
    ("state", "answers"),
    [
        (State("stuck", go("never", "end", unless=under_three)), []),
        (State("stuck", go("stop", "end", on="stop"), asks=choice()), []),
        (State("stuck", go("stop", "end", on="stop"), asks=choice("stop", "jump up")), ["jump up"]),
        (State("stuck", go("roll", "end", adds=1), asks=Chance(lambda table: ())), []),
    ],
    ids=["no guard holds", "no move", "no transition for a move", "no outcome"],
)
def test_a_state_with_no_way_on_halts_as_a_gap(state, answers):
    run = played(chart_with(state, END), *answers)
    assert (run.halted.reason, run.halted.state, run.trail) == ("gap", "stuck", [])


def test_a_transition_on_a_nested_state_applies_deep_inside_it():
    inner = State("inner", State("adding", go("add", "adding", adds=1, when=under_three)))
    run = played(chart_with(State("outer", inner, go("leave", "end", unless=under_three)), END))
    assert run.trail == ["add", "add", "add", "leave"]


@pytest.mark.parametrize(("transition", "count"), [("inside", 1), ("outside", 2)])
def test_an_inner_transition_does_not_silently_beat_an_outer_one(transition, count):
    outer = State("outer", State("in", go("inside", "end", adds=1)), go("outside", "end", adds=2))
    chart = chart_with(outer, END)
    assert set(played(chart).halted.competing) == {"inside", "outside"}
    assert played(chart, overrule=transition).table.count == count


def test_a_move_on_a_nested_state_is_open_at_every_choice_inside_it():
    first = State("first", go("on", "second", on="next"), asks=choice("next", "resign"))
    second = State("second", go("back", "outer", on="next"), asks=choice("next", "resign"))
    chart = chart_with(State("outer", first, second, go("resign", "end", on="resign")), END)
    assert played(chart, "next", "next").state == "outer.first"
    assert played(chart, "resign").trail == ["resign"]
    assert played(chart, "next", "resign").trail == ["on", "resign"]


def test_chance_lists_its_outcomes_by_weight():
    roll = go("roll", "end", emits=lambda table, face: Rolled("solo", face))
    chart = chart_with(State("rolling", roll, asks=Chance(lambda table: ("1", "1", "5"))), END)
    assert played(chart).prompt.weights() == {"1": 2, "5": 1}
    assert played(chart, "5").result.payoffs == {"solo": 5}


@pytest.mark.parametrize(("option", "count"), [("small", 3), ("large", 4)])
def test_a_referees_pick_stands_for_the_rest_of_the_game(option, count):
    adding = State(
        "adding",
        go("small", "adding", adds=1, when=under_three, under={"step": "small"}),
        go("large", "adding", adds=2, when=under_three, under={"step": "large"}),
        go("stop", "end", unless=under_three),
    )
    step = Ruling("step", "How many at a time?", {"small": "One.", "large": "Two."})
    chart = chart_with(adding, END, rulings=(step,), step="open")
    assert played(chart).prompt.who == "referee"
    assert played(chart, option).result.payoffs == {"solo": count}


def test_the_turn_limit_allows_exactly_that_many_turns():
    again = go("again", "turn", adds=1, new_turn=True)
    turn = State("turn", again, go("stop", "end", when=lambda table: table.count < 0))
    run = played(chart_with(turn, END, turn_limit=3))
    assert (run.halted.reason, run.table.turn, run.table.count) == ("turn_limit", 3, 3)


def test_a_move_that_starts_a_turn_meets_the_turn_limit_too():
    again = go("again", "turn", adds=1, on="again", new_turn=True)
    turn = State("turn", again, go("stop", "end", on="stop"), asks=choice("again", "stop"))
    run = played(chart_with(turn, END, turn_limit=3), *["again"] * 4)
    assert (run.halted.reason, run.table.turn, run.table.count) == ("turn_limit", 3, 3)


def test_a_turn_that_never_ends_is_halted_and_each_new_turn_starts_afresh(monkeypatch):
    monkeypatch.setattr(limits, "STEPS_IN_A_TURN", 50)
    spinning = State(
        "spinning",
        go("spin", "spinning", adds=1, when=lambda table: table.count != 40),
        go("next", "spinning", adds=1, when=lambda table: table.count == 40, new_turn=True),
        go("stop", "end", when=lambda table: table.count < 0),
    )
    run = played(chart_with(spinning, END))
    assert (run.halted.reason, run.table.count) == ("endless", 40 + 1 + 50)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_guard_that_fails_is_named(engine):
    def divides(table):
        return 1 / table.count

    chart = chart_with(State("sums", go("divide", "end", when=divides)), END)
    with pytest.raises(InputError, match="divides failed in the state sums"):
        start_run(chart, engine=engine)


def test_the_reference_runner_is_a_hierarchical_machine(monkeypatch):
    from transitions.extensions.nesting import HierarchicalMachine

    fired, trigger = [], HierarchicalMachine.trigger_event

    def watched(machine, model, *arguments):
        moved = trigger(machine, model, *arguments)
        fired.append(model.state)
        return moved

    monkeypatch.setattr(HierarchicalMachine, "trigger_event", watched)
    run = start_run(load("motu"), engine="reference")
    assert fired == [run.chart.edges[id].leaf for id in run.trail]
    assert fired[-1] == run.state and run.state.startswith("turn.draw.fill.")
