"""Whatever cards and decks are called, notes mean what they say."""

import csv
from contextlib import suppress

import pytest
from hypothesis import example, given, reject
from hypothesis import strategies as st

import rulechart as rc
from rulechart.events.errors import InputError
from rulechart.events.header import Seat
from rulechart.events.log import Log
from rulechart.replays.notation.reading import read_notation
from rulechart.replays.notation.typed import read_typed
from rulechart.scaffold import write_game

PIECES = [*"aZ9 ,;+#?\\\"'.:=()-…，＋“快é", " on ", " to ", " as ", " for ", "...", " (2)", " wins"]  # noqa: RUF001
names = st.one_of(
    st.lists(st.sampled_from(PIECES), max_size=5).flatmap(
        lambda pieces: st.permutations([*pieces, "x"]).map("".join)
    ),
    st.sampled_from(["nothing", "none", "done", "all", "X on", "to Y", "X", "X+", "X (2)", "7"]),
    st.text(st.characters(categories=["L", "M", "N", "P", "S"]), max_size=4).map("k{}".format),
)
DECKS = ["trix", "winx", "the", "turn", "turn1", "expect", "draw", "2", "a-b", "a_b", "and", "_"]
DECKS += ["seed", "players", "game", "card", "快"]


def read(text, game=None):
    return rc.replay(read_notation(text.encode(), "notes.txt", game))


def sheet(folder, header, rows):
    with (path := folder / "sheet.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows([header.split(","), *rows])
    return path


def reads_back(game, cards, seed, **settings):
    chart = None
    with suppress(InputError):
        chart = rc.load(game, set={"cards": cards, "turn_limit": 8, **settings})
    if chart is None:
        reject()
    record = rc.play(chart, seed, bots="random")
    again = read(record.notation(), game)
    assert (again.faults, again.events) == ((), record.log.events)


@given(st.lists(names, min_size=5, max_size=5, unique=True), st.integers(0, 99), st.booleans())
@example(["快，跑", "A", "B", "C", "D"], 0, False)  # noqa: RUF001
def test_motu_reads_back(tmp_path_factory, five, seed, attendance):
    kinds = [("hero", "leader", "")] * 2 + [("weapon", "", "disarm"), ("weapon", "", "")]
    kinds += [("vehicle", "", "")]
    rows = [
        (deck, name, 4, 3, *kind)
        for deck in ("good", "evil")
        for name, kind in zip(five, kinds, strict=True)
    ]
    header = "deck,name,count,force,type,traits,ability"
    cards = sheet(tmp_path_factory.mktemp("motu"), header, rows)
    reads_back("motu", cards, seed, attendance=attendance)


@given(
    st.lists(names, min_size=7, max_size=7, unique_by=str.casefold),
    st.lists(st.sampled_from(DECKS), min_size=2, max_size=2, unique=True),
    st.integers(0, 99),
)
@example(list("ABCDEFG"), ["bloom", "trix"], 0)
def test_winx_reads_back(tmp_path_factory, seven, decks, seed):
    power, wild, rescue, *winx = seven
    rows = []
    for deck, starter, other in zip(decks, winx[:2], winx[2:], strict=True):
        rows += [
            (deck, starter, 1, "starter", f"C{len(rows)}", 2, "Glow; Glow", "", ""),
            (deck, other, 6, "winx", f"C{len(rows)}", 2, "Glow; Glow", "", ""),
            (deck, power, 8, "power", "", "", "", "Glow", ""),
            (deck, wild, 3, "magix", "", "", "", "", "wild"),
            (deck, rescue, 3, "magix", "", "", "", "", "rescue"),
        ]
    header = "deck,name,count,type,character,points,edges,gives,effect"
    reads_back("winx", sheet(tmp_path_factory.mktemp("winx"), header, rows), seed, deck_minimum=10)


@pytest.fixture(scope="module")
def duel(tmp_path_factory):
    write_game(folder := tmp_path_factory.mktemp("own") / "duel")
    return folder


@given(st.lists(names, min_size=3, max_size=3, unique=True), st.integers(0, 99))
def test_an_own_game_reads_back(duel, three, seed):
    rows = [(deck, name, 1, 2) for deck in ("north", "south") for name in three]
    reads_back(duel, sheet(duel.parent, "deck,name,count,power", rows), seed)


def holding(duel, held, other):
    """A duel in which North is to play, and has drawn `held` but not `other`."""
    rows = [(deck, name, 9, 1) for deck in ("north", "south") for name in (held, other)]
    run = rc.start(rc.load(duel, set={"cards": sheet(duel.parent, "deck,name,count,power", rows)}))
    while run.prompt.kind == "chance":
        run.answer(held)
    return run


@pytest.mark.parametrize(("held", "other"), [("Sword", "Sword+"), ("Sword+", "Sword")])
def test_a_card_is_not_taken_for_its_lookalike(duel, held, other):
    run = holding(duel, held, other)
    assert read_typed(run, f"play {held.lower()}") == [f"play {held}"]
    with pytest.raises(rc.IllegalMove):
        read_typed(run, f"play {other}")
    log = Log(run.chart.header([Seat(seat, "Ann") for seat in run.seats]), run.events)
    dealt = rc.Record(run.chart, log).notation().removesuffix("unfinished\n")
    assert read(f"{dealt}north play {held.lower()}\n", duel).faults == ()
    found = read(f"{dealt}north play {other}\n", duel).disagreement
    assert (found.cause, found.line) == ("illegal", dealt.count("\n") + 1)


def test_a_sign_may_be_left_out_where_no_other_card_could_be_meant(duel):
    assert read_typed(holding(duel, "Sword+", "Axe"), "play sword") == ["play Sword+"]


UNITS = "game: motu\n" + "".join(
    f'card: {{"deck": "good", "name": "{name}", "count": 1, "type": "hero", "force": 1}} # new\n'
    for name in ("Unit", "Unit #9", "#1 Fan", "C#")
)


@pytest.mark.parametrize(
    ("noted", "played"),
    [
        ("Unit #9, Teela", ["Unit #9", "Teela"]),
        ("unit#9 # and no more", ["Unit #9"]),
        ("Unit \\#9", ["Unit #9"]),
        ('"Unit #9", "Unit"', ["Unit #9", "Unit"]),
        ("Unit # 9 would be better, Teela", ["Unit"]),
        ("Unit #weak", ["Unit"]),
        ("Teela #9", ["Teela"]),
        ("Teela, #1 Fan, C#, Unit", ["Teela", "#1 Fan", "C#", "Unit"]),
        ("Teela #1 fan of hers", ["Teela"]),
    ],
)
def test_a_hash_starts_a_comment_unless_it_continues_a_name(noted, played):
    events = read(f"{UNITS}good plays {noted}\n").events
    assert [event.card for event in events if event.type == "played"] == played


def test_a_wrong_number_is_not_taken_for_a_comment():
    with pytest.raises(InputError, match=':6: unreadable: "Unit #7"'):
        read(f"{UNITS}good plays Unit #7\n")


def test_free_text_keeps_its_number():
    notes = "Game #2\ngame: motu # new\nevent: League night #3 # wet\ngood player: Ann #1\n"
    header = read(notes).record.log.header
    assert (header.note, header.seats[0].player) == ("Game #2 League night #3", "Ann #1")


@pytest.mark.parametrize(
    ("notes", "line"),
    [
        ("expect totals 1-1\ngame: motu\n", 1),
        ("good plays Teela\ngame: motu\n", 1),
        ("game: winx\nscore: 18\nscore: 3\n", 3),
        ("game: winx\nring: 1\nsun ring: 3\n", 3),
        ("game: winx\nplayers: 2\nseats: 3\n", 3),
        ("game: motu\ngood draws " + "?" * 200_000, 2),
        ("game: motu\ngood hand: " + "?," * 200_000, 2),
        ("game: motu\ngood plays " + "a on " * 20_000, 2),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_line_that_cannot_count_is_refused(notes, line):
    with pytest.raises(InputError) as caught:
        read(notes)
    assert [problem.line for problem in caught.value.problems] == [line]


@pytest.mark.parametrize("title", ["Good game", "Expect the unexpected", "Evil wins"])
def test_a_title_may_start_like_a_line_of_play(title):
    assert read(f"{title}\ngame: motu\n").record.log.header.note == title


@pytest.mark.parametrize("start", ["game: motu\ngood draws", "game: winx\nbloom discards"])
def test_more_cards_than_a_deck_holds_are_illegal(start):
    found = read(f"{start} {'?' * 5000}\n").disagreement
    assert (found.cause, found.line) == ("illegal", 2)


@pytest.mark.parametrize(("good", "evil"), [("nothing", "nothing"), ("He-Man", "Minions")])
def test_notes_stop_at_the_turn_limit(good, evil):
    replay = read("game: motu\nturn_limit: 2\n" + f"good plays {good}\nevil plays {evil}\n" * 5)
    assert (replay.table.turn, replay.disagreement.line) == (2, 7)
    assert "turn_limit of 2" in replay.disagreement.message
