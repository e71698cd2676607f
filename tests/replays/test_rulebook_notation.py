import re
from pathlib import Path

import pytest

import rulechart as rc
from rulechart.events.event import Decision, Draw
from rulechart.events.header import Seat
from rulechart.events.log import Log
from rulechart.model.chart.view import events_seen, zones_seen
from rulechart.model.runners.engines import start_run
from rulechart.model.runners.luck import stream, uniform
from rulechart.replays.notation import repair
from rulechart.replays.notation.lines import NotationError
from rulechart.replays.notation.reading import read_notation
from rulechart.replays.story import tell
from rulechart.replays.transcript import write_notation

BAZAAR = str(Path(__file__).parent / "rulebooks" / "bazaar.rules")
GAMES = ["kuhn", "leduc", "goofspiel", "hearts", "eights", BAZAAR]


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(repair, "PATIENCE", 8000)


def played(game, seed, **sets):
    chart = rc.load(game, set=sets)
    run = start_run(chart, chart.player_counts[seed % len(chart.player_counts)])
    run.play(dict.fromkeys((*run.seats, "chance"), uniform(stream(seed))))
    return chart, Log(chart.header([Seat(seat, "bot") for seat in run.seats]), run.events)


def read(game, text):
    """Lines may be parted by `/`. The first of them is line 2."""
    text = f"game: {Path(game).stem}\n" + text.replace(" / ", "\n")
    return read_notation(text.encode(), "notes.txt", game)


def moves(record):
    return [(e.seat, e.move) for e in record.log.events if isinstance(e, Decision)]


def hand(record, seat):
    return [e.card for e in record.log.events if isinstance(e, Draw) and e.seat == seat]


def told(events):
    return [line.strip() for line in tell(events) if line]


def fault(record):
    (only,) = record.faults
    return only.line, only.clause


# Writing and reading back


@pytest.mark.parametrize("game", GAMES)
def test_a_game_reads_back_to_the_same_events_wherever_it_stops(game):
    for seed in range(12 if game == BAZAAR else 3):
        chart, log = played(game, seed)
        asked = [at for at, event in enumerate(log.events) if isinstance(event, Decision)]
        for events in (log.events, log.events[: asked[len(asked) // 2]]):
            text = write_notation(chart, Log(log.header, events))
            record = read_notation(text.encode(), "notes.txt", chart.game)
            assert (record.faults, record.log.events) == ((), events)


@pytest.mark.parametrize("game", GAMES[:-1])
def test_a_seats_notes_read_back_to_what_it_saw(game):
    for seed in range(3):
        chart, log = played(game, seed)
        seat = log.header.seat_names[seed % 2]
        record = read_notation(write_notation(chart, log, seat).encode(), "notes.txt", chart.game)
        assert record.faults == ()
        again, first = (events_seen(each.events, seat) for each in (record.log, log))
        # The payoffs can hang on cards that the seat never saw.
        assert (told(again[:-1]), again[-1].winner) == (told(first[:-1]), first[-1].winner)


@pytest.mark.parametrize("game", GAMES)
def test_a_seats_notes_name_no_card_that_it_did_not_see(game):
    for seed in range(3):
        chart, log = played(game, seed)
        seat, cut = log.header.seat_names[0], Log(log.header, log.events[:90])
        saw, text = repr(events_seen(cut.events, seat)), write_notation(chart, cut, seat)
        named = [c.name for c in chart.rules.cards if re.search(rf"\b{re.escape(c.name)}", text)]
        assert named and [name for name in named if name not in saw] == []


def test_a_bid_that_is_still_secret_is_not_in_the_rivals_notes():
    record = read("goofspiel", "chance draws 5D / first bids 9C / unfinished")
    assert "9C" in write_notation(record.chart, record.log, "first")
    assert "9C" not in write_notation(record.chart, record.log, "second")


def test_inferred_cards_and_moves_keep_their_marks():
    record = read("hearts", "chance picks left / north plays 2C / east plays 5C")
    text = write_notation(record.chart, record.log)
    assert re.search(r"west passes 2C\?|north draws .*2C\?", text)
    assert read_notation(text.encode(), "again.txt").log.events == record.log.events


# Wordings

STALLS = (
    "red hand: Sword, Sword+, Unit 1 / red row: Wolf / blue row: Wolf + Sword, Wolf, Wolf 2 / "
    "market: Unit 11 / boss: red / "
)


@pytest.mark.parametrize(
    ("line", "move"),
    [
        ("red play sword", "play Sword"),
        ("Red plays Sword+.", "play Sword+"),
        ("red plays wolf+sword", "arm Wolf with Sword"),
        ("red plays Wolf + Sword+", "arm Wolf with Sword+"),
        ("red arms Wolf with unit 1", "arm Wolf with Unit 1"),
        ("red casts Unit 1 on Wolf (2)", "cast Unit 1 at Wolf (2)"),
        ("red casts Unit 1 on Wolf 2", "cast Unit 1 at Wolf 2"),
        ("red cast Unit 1 at wolf(1)", "cast Unit 1 at Wolf"),
        ("red draws Unit 11", "draw Unit 11"),
        ("red draws", "draw"),
        ("red rolls 2", "roll 2"),
        ("red rolls", "roll"),
        ("red bids -1", "bid -1"),
        ("red spies on Blue", "spy on blue"),
        ("red turns over", "turn_over"),
        ("red does win", "win"),
    ],
)
def test_a_move_is_read_in_each_of_its_wordings(line, move):
    record = read(BAZAAR, STALLS + line)
    assert (record.faults, moves(record)[0]) == ((), ("red", move))


def test_a_move_is_written_as_its_rulebook_writes_it():
    record = read(BAZAAR, STALLS + "red arm Wolf with Sword")
    assert "\nred plays Wolf + Sword\n" in write_notation(record.chart, record.log)


def test_a_draw_that_is_noted_stands_for_the_choice_to_draw():
    top = "first hand: 3C / second hand: 4C / pile: 5H / suit: hearts / active: first / "
    record = read("eights", top + "first draws 2S, 7H / first plays 7H")
    assert [move for _, move in moves(record)] == ["draw", "draw", "play 7H"]
    assert told(record.log.events)[:2] == ["First draws 2S, 7H.", "First plays 7H."]


def test_choices_made_at_once_are_noted_in_any_order():
    record = read("goofspiel", "second bids 3S / first bids 4C / first bids AC / second bids KS")
    assert [move[4:] for _, move in moves(record)] == ["4C", "3S", "AC", "KS"]


def test_each_unreadable_line_says_what_to_write():
    with pytest.raises(NotationError) as error:
        read("hearts", "north playz 2C / north plays / north plays Q / chance plays 2C")
    hints = ['did you mean "plays"', '"plays CARD"', "QC, QD, QH or QS", "chance draws CARD"]
    for hint, problem in zip(hints, error.value.problems, strict=True):
        assert hint in problem.message


# Positions

ENDING = (
    "north hand: QS, 2C / east hand: AS, 3C / south hand: 4H, 5H / west hand: 2S, 2D / "
    "leader: north / turn 12 / north plays QS / "
)


def test_a_position_is_played_from_its_zones_and_variables():
    record = read("hearts", ENDING + "east plays AS / south plays 4H / west plays 2S")
    assert record.faults == ()
    table = record.table_after(len(record.log.events))
    assert (table.piles["east.won"], table.turn) == (["4H", "2S", "QS", "AS"], 13)
    assert fault(read("hearts", ENDING + "east plays 3C")) == (9, "trick.follow")


def test_a_position_may_start_in_a_later_phase_or_before_the_deal():
    late = read("leduc", "first hand: JH / second hand: KH / board: JS / phase: showdown")
    assert late.log.events[-1].winner == "first"
    early = read("kuhn", "first stake: 2 / first passes / second passes / first wins")
    assert early.faults == () and len(hand(early, "second")) == 1


def test_a_position_inside_a_phase_is_under_that_phases_rules():
    dawn = "players: 2 / sun ring: 4 / active: bloom / phase: roll"
    record = read("winx", f"{dawn} / bloom rolls 1 ring")
    assert record.log.events[-1].winner == "trix"


def test_a_sampled_world_does_not_know_the_hands_of_a_position():
    record = read("hearts", ENDING)
    run = start_run(record.chart, None, record.log.header.start)
    worlds = [run.sample("north", stream(seed)).table for seed in range(5)]
    assert len({tuple(world.piles["east.hand"]) for world in worlds}) > 1
    assert all(world.piles["north.hand"] == ["2C", "QS"] for world in worlds)
    assert "AS" not in repr(zones_seen(run.table, "north"))


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("north hand: QS, QS", "more of QS"),
        ("leader: nort", "north, east, south or west"),
        ("broken: 3", "yes or no"),
        ("phase: bidding", "deal, passing, round or scoring"),
        ("nort hand: 3C", 'did you mean "north hand"'),
        ("leader: east / leader: west", "already set"),
    ],
)
def test_a_bad_position_is_refused(line, hint):
    with pytest.raises(NotationError, match=hint):
        read("hearts", line)


# Inferred deals


@pytest.mark.parametrize(
    ("game", "unnoted"),
    [*((game, None) for game in GAMES[:-1]), ("hearts", "pass")],
)
def test_a_deal_is_inferred_from_the_moves_alone(game, unnoted):
    for seed in range(3):
        _, log = played(game, seed)
        made = [e for e in log.events if isinstance(e, Decision) and e.move.split()[0] != unnoted]
        winner = log.events[-1].winner
        lines = [f"players: {len(log.header.seats)}", *(f"{e.seat} {e.move}" for e in made)]
        for noted in (
            [*lines, f"{winner} wins" if winner else "draw"],
            lines[: len(made) // 4 * 2],
        ):
            record = read(game, " / ".join(noted))
            assert record.faults == ()
            assert all(e.inferred for e in record.log.events if isinstance(e, Draw))


VOID = "passing: no / north plays 2C / east plays 5D / south plays 3C / west plays AC / "


def test_a_seat_that_did_not_follow_suit_is_dealt_none_of_it():
    record = read("hearts", VOID + "west plays KC / north plays 4D")
    assert record.faults == () and len(hand(record, "east")) == 13
    assert [card for card in hand(record, "east") if card[1] == "C"] == []
    assert [card for card in hand(record, "north") if card[1] == "C"] == ["2C"]


def test_a_revoke_is_refused_at_the_line_that_proves_it(impatient):
    record = read("hearts", VOID + "west plays KC / north plays 4C / east plays 9C")
    assert fault(record) == (9, "trick.follow")
    assert "line 4 is illegal" in record.faults[0].message


@pytest.mark.parametrize(
    ("game", "text", "refused"),
    [
        ("hearts", "passing: no / north plays 3C", (3, "trick.open")),
        ("hearts", VOID + "west plays 2C", (7, "trick.play")),
        ("hearts", "passing: no / north plays 2C / south plays 3C", (4, "trick.play")),
        ("leduc", "first folds", (2, "bet.fold")),
        ("kuhn", "first bets / second passes / second wins", (4, "end.fold")),
    ],
)
def test_notes_that_no_deal_fits_are_refused_by_a_rule(game, text, refused, impatient):
    assert fault(read(game, text)) == refused


def test_a_closing_line_and_a_shown_card_settle_the_deal():
    record = read("kuhn", "first bets / second bets / first shows Queen / first wins")
    assert (hand(record, "first"), hand(record, "second")) == (["Queen"], ["Jack"])


def test_the_seats_keep_their_order_whoever_acts_first():
    record = read("eights", "third plays 5C / first plays 6C")
    assert record.log.header.seat_names == ("first", "second", "third")
    assert moves(record) == [("third", "play 5C"), ("first", "play 6C")]


# The story


def test_a_deal_is_told_in_one_line_for_each_seat():
    _, log = played("hearts", 0, passing=False)
    lines = told(log.events)
    assert [line.split()[0] for line in lines if " draws " in line] == [
        "North",
        "East",
        "South",
        "West",
    ]
    assert lines[0].count(",") == 12


def test_payoffs_are_told_where_they_say_more_than_who_won():
    deal = "first draws King / second draws Jack / "
    assert told(read("kuhn", deal + "first bets / second bets").log.events)[-1] == (
        "Payoffs: First 2, Second -2."
    )
    guessed = read("kuhn", "first bets / second bets / first wins")
    assert told(guessed.log.events)[-1].startswith("Payoffs, with the inferred deal: First 2")
    assert "Winner" in told(read("kuhn", deal + "first bets / second passes").log.events)[-1]
