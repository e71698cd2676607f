"""Notes as people type them at the table."""

import json

import pytest

import rulechart as rc
from rulechart.replays.notation.lines import NotationError
from rulechart.replays.notation.reading import read_notation


def read(text, game="motu", **options):
    """Lines may be parted by ` / `. The first of them is line 2."""
    data = f"game: {game}\n{text.replace(' / ', chr(10))}".encode()
    return rc.replay(read_notation(data, "notes.txt", **options))


def moves(replay):
    return [e.move for e in replay.events if e.type == "decision" and not e.inferred]


def faults(replay):
    return [(fault.line, fault.clause or fault.cause) for fault in replay.faults]


# Good: 10 + 4 + 5 + 6, with Heroes, Vehicles and Weapons. Evil: 9 + 4 + 4, with Creatures.
PLAIN = "good plays He-Man + Sword + Stridor, Teela / evil plays Skeletor, Minions, Minions"


@pytest.mark.parametrize(
    "typed",
    [
        "Round 1 / Good: He-Man w/ Sword & Stridor, Teela / Evil: Skeletor, 2x Minions",
        "good played He-Man with Sword and Stridor and Teela / evil - Skeletor, Minions x2",
        "- Good: He-Man (Sword) riding Stridor, Teela / - Evil: Skeletor and two Minions",
        "players: Ann (Good), Bob (Evil) / Ann: Sword + He-Man + Stridor; Teela / "
        "Bob plays Skeletor, Minions (x2)",
        "good: Ann / Round one: Ann plays He-Man + the Sword + Stridor, Teela / "
        "evil: Skeletor & Minions & Minions",
    ],
)
def test_a_play_is_read_however_it_is_put(typed):
    replay = read(typed)
    assert (replay.faults, replay.warnings) == ((), ())
    assert replay.battles == [{"turn": 1, "totals": {"good": 40, "evil": 22}, "winner": "good"}]


def test_gear_goes_to_the_nearest_hero_even_where_another_could_take_it():
    assert faults(read("good: Teela with Mace and Stratos with Zoar")) == [(2, "attach.flying")]
    assert faults(read("good: Teela + Fisto")) == [(2, "attach.hero")]


def test_a_name_with_a_joining_word_stays_whole():
    replay = read("good: Team Up with Enemies / evil: Blade with Ball and Chain")
    assert replay.battles[0]["totals"] == {"good": 10, "evil": 22}


@pytest.mark.parametrize(
    ("line", "is_met"),
    [
        ("40-22", True),
        ("22-40", False),
        ("22-40 to good", True),
        ("Good 40, Evil 22", True),
        ("Good 40, Evil 23", False),
        ("Score: 40 to 22, evil wins", False),
        ("Winner: Good", True),
        ("tie", False),
    ],
)
def test_a_bare_score_checks_the_arithmetic(line, is_met):
    assert faults(read(f"{PLAIN} / {line}")) == [(4, "unmet")] * (not is_met)


def test_a_near_miss_is_taken_with_a_warning():
    replay = read("good plays Orko / evil plays Skeletor + Havoc Staff")
    assert [(each.line, each.message) for each in replay.warnings] == [
        (2, '"Orko" is taken for Orco'),
        (3, '"Havoc Staff" is taken for Havok Staff'),
    ]
    assert "attach Havok Staff to Skeletor" in moves(replay)


def test_a_suggestion_drops_no_card_and_changes_no_suit():
    with pytest.raises(NotationError, match="put a comma") as error:
        read("good plays Teela Power Sword")
    assert "did you mean" not in str(error.value)
    with pytest.raises(NotationError, match="not a card"):
        read("north plays 2X", "hearts")


def test_where_one_reading_is_legal_it_is_taken():
    replay = read("bloom puts courage on her starter", "winx")
    assert moves(replay)[0] == "put Courage from Bloom on Bloom First Spark"
    with pytest.raises(NotationError, match=r":2: ambiguous: .*Warm Heart.*Dragon Heart"):
        read("bloom plays heart", "winx")


def test_winx_is_read_as_it_is_talked_about():
    replay = read(
        "players: Mia (Bloom), Zoe (Stella) / Mia's turn / "
        "played Ember Dance and put fire + loyalty on it / rolled a 1 and a ring / winx win 2-1 / "
        "Zoe: puts style, sunshine on her starter / Zoe plays Glitter Storm / rolled a 4 / score 7",
        "winx",
    )
    assert (replay.faults, [battle["totals"] for battle in replay.battles]) == (
        (),
        [{"winx": 2, "trix": 1}, {"winx": 5, "trix": 4}],
    )


def test_a_turn_that_is_named_is_not_merged_with_the_last():
    plays = "Bloom's turn / plays Ember Dance / Stella's turn / Bloom's turn / plays Warm Heart"
    last = read(plays, "winx").notation().partition("bloom plays Bloom Warm Heart")[0]
    assert last.count("\nturn ") == 3


TRICK = "players: Ann, Bob, Cy, Di / passing: no / Trick 1 / Ann leads 2C / Bob: 10C / "


def test_hearts_is_read_as_it_is_talked_about():
    replay = read(TRICK + "Cy the ace of clubs, Di K♣ / Cy takes it / Cy 3 diamonds", "hearts")
    assert (replay.faults, moves(replay)) == (
        (),
        [f"play {c}" for c in ["2C", "TC", "AC", "KC", "3D"]],
    )
    wrong = read(TRICK + "Cy AC, Di KC / Di wins / Cy 3D", "hearts")
    assert "South takes 2C, TC, AC, KC" in wrong.faults[0].message


BATTLE = "good plays Roboto / evil plays Stinkor / "


def test_good_wins_means_the_battle_unless_the_game_could_well_end():
    replay = read(BATTLE + "good wins")
    assert (replay.status, replay.faults) == ("unfinished", ())
    assert faults(read(BATTLE + "evil wins / good plays Teela")) == [(4, "unmet")]
    assert read(BATTLE + "good wins the game").winner == "good"
    either = read("evil casualty: 6x Skeletor / " + BATTLE + "good wins")
    assert either.winner == "good" and "could be the battle" in either.warnings[0].message
    sure = read("evil casualty: 6x Skeletor / good: Fisto, Roboto / evil: Scare Glow / good wins")
    assert (sure.winner, sure.warnings) == ("good", ())


def test_a_game_is_not_ended_in_turns_that_nobody_noted():
    # Stella's first draw could empty her deck, and the reshuffle would bring the last Ring.
    ready = "ring: 4 / bloom winx: First Spark + Fire + Courage from Bloom / "
    spent = "hand_size: 20 / stella discard: 6x Style, 6x Sunshine, 6x Daring / "
    replay = read(spent + ready + "bloom rolls 9 / trix win", "winx")
    assert (replay.status, replay.faults) == ("unfinished", ())
    assert "could be the game" in replay.warnings[0].message
    assert read(spent + ready + "bloom rolls 9 / trix win the game", "winx").winner == "trix"


def test_on_request_every_slip_is_listed():
    notes = "good: Stratos + Zoar / evil: Minions + Whip / 14-9 / good: Creation, Teamwork"
    assert faults(read(notes)) == [(2, "attach.flying")]
    replay = read(notes, keep_going=True)
    assert faults(replay) == [(2, "attach.flying"), (3, "attach.creature"), (5, "play.plot")]
    assert replay.faults[0].message.endswith("Zoar is left out") and len(replay.battles) == 1


def test_a_move_that_cannot_be_left_out_is_replaced():
    hands = "north hand: QS 2C / east hand: AS 3C / south hand: 4H 5H / west hand: 2S 2D / "
    notes = hands + "leader: north / turn 12 / north QS / east 3C / south 4H / west 2D"
    replay = read(notes, "hearts", keep_going=True)
    assert faults(replay) == [(9, "trick.follow"), (11, "trick.follow")]
    assert [e.move for e in replay.events if e.type == "decision" and e.inferred][:2] == [
        "play AS",
        "play 2S",
    ]


def test_a_file_may_hold_several_games(cli, tmp_path):
    games = "game: motu\ngood: Fisto\nevil: Faker\n\ngood wins\n\nThe rematch\ngame: motu\n"
    (tmp_path / "night.txt").write_text(games + "good: Teela\nevil: Blade + Zoar\n")
    told = cli("replay", "night.txt", "--json")
    assert [len(json.loads(line)["battles"]) for line in told.stdout.splitlines()] == [1, 0]
    assert told.returncode == 1 and told.stderr.startswith("night.txt#2:10: illegal")
    assert rc.replay(tmp_path / "night.txt#2").record.log.header.note == "The rematch"
    assert "2 games: 1 identical, 1 illegal" in cli("regress", "night.txt").stdout
    with pytest.raises(rc.InputError, match="holds 2 games"):
        rc.replay(tmp_path / "night.txt")


def test_comments_stay_with_their_moves(tmp_path):
    notes = "good plays Teela  # bold / # Bob thinks / # and thinks / evil plays Faker / # pizza"
    read(notes).record.save(tmp_path / "game.jsonl")
    replay = rc.replay(tmp_path / "game.jsonl")
    written = replay.notation()
    assert "good plays Teela  # bold\n# Bob thinks\n# and thinks\nevil plays Faker\n" in written
    assert written.endswith("unfinished\n# pizza\n") and "#" not in replay.notation("good")
    again = read_notation(written.encode(), "again.txt")
    assert again.log.header.comments == replay.record.log.header.comments
