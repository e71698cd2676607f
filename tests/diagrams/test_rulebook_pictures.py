"""Pictures and printed rules of games that have a rulebook."""

import json
import re
from xml.etree import ElementTree

import pytest
from viewer_games import SIEGE, answered, siege_with

import rulechart as rc
from rulechart.diagrams.pages.viewer import game_page
from rulechart.diagrams.rule_diagrams.chart_picture import chart_picture
from rulechart.diagrams.rule_diagrams.heat import Heat
from rulechart.diagrams.rulebook.contents import handbook_of
from rulechart.diagrams.rulebook.typesetting import handbook_markdown, handbook_text

GAMES = ["kuhn", "leduc", "goofspiel", "hearts", "eights", SIEGE]
BOOKKEEPING = r"Begin|Go on|What next|Waiting rules|Which first|Draw a card|\.to_|go_on|\.clash"
NO_ORDER = [
    ("    order tie.wound before tie.truce\n", ""),
    ("    order tie.truce before tie.wound\n", ""),
]
DEAL = ["Knight", "Knight", "Archer", "Knight", "Captain", "Sword", "Banner", "Sword"]
"""Red is dealt two Knights and an Archer, and Blue the next three. Then each draws one."""


def text(box):
    return " ".join(line.text for line in box.lines)


def name(box):
    return box.lines[0].text.lstrip("●♦ ") if box.lines else ""


def boxes(picture):
    return {name(box): box for box in picture.boxes}


def ways(picture):
    """Each arrow that shows, by the names at its ends."""
    names = {box.id: name(box) for box in picture.boxes}
    names |= {frame.id: frame.title for frame in picture.frames}
    shown = [arrow for arrow in picture.arrows if arrow.way != "unseen"]
    found = {(names[a.tail], names[a.into or a.head]): a for a in shown}
    assert len(found) == len(shown)
    return found


def all_words(picture):
    parts = [*picture.boxes, *picture.arrows]
    return " ".join([*map(text, parts), *(frame.title for frame in picture.frames)])


@pytest.mark.parametrize("game", GAMES, ids=str)
def test_every_rule_in_force_is_on_the_picture_and_no_bookkeeping_is(game):
    chart = rc.load(game)
    drawn = all_words(chart_picture(chart))
    for id in chart.game.plan.rules.keys() - {"tied.wound", "tied.truce"}:
        assert chart.rules.words(chart.clauses[id]) in drawn and id in drawn
    views = [{"depth": depth} for depth in (1, 2, 9)] + [{"focus": at} for at in chart.nodes]
    for view in views:
        assert not re.search(BOOKKEEPING, all_words(chart_picture(chart, **view))), view


def test_hearts_reads_down_the_page_with_its_bans_at_their_move():
    picture = chart_picture(rc.load("hearts", set={"queen_points": 7}))
    assert [frame.title for frame in picture.frames] == ["Deal", "Passing", "Trick", "Scoring"]
    drawn = boxes(picture)
    looks = [drawn[id].look for id in ("deal.hands", "trick.play", "trick.take")]
    assert looks == ["luck", "choice", "automatic"]
    assert re.search(r"play CARD.*trick\.open.*trick\.follow", text(drawn["trick.play"]))
    assert "the queen of spades 7" in text(drawn["end.points"])
    labels = {ends: text(arrow) for ends, arrow in ways(picture).items()}
    assert labels["trick.play", "trick.take"] == ""
    assert labels["trick.take", "trick.play"] == "next Trick"
    assert labels["deal.hands", "lead.first"] == "skip Passing"


def test_a_ban_stands_at_its_own_move_only():
    lines = [line.text for line in boxes(chart_picture(rc.load(SIEGE)))["muster.act"].lines]
    assert lines[2:] == [
        "muster CARD",
        "• A field holds three soldiers. (muster.room)",
        "• A Captain always finds room. (muster.captain)",
        "arm HOST with CARD",
        "wait",
    ]


def test_a_move_that_is_required_if_able_says_so(tmp_path):
    rule = '    rule muster.must "Arm if you can."\n      require arm if able\n    rule muster.room'
    lines = boxes(chart_picture(siege_with(tmp_path, ("    rule muster.room", rule))))["muster.act"]
    assert "arm HOST with CARD • Arm if you can. (muster.must) wait" in text(lines)


def test_triggers_and_sequences_have_one_arrow_from_each_place_that_calls_them():
    calls = {ends for ends, a in ways(chart_picture(rc.load(SIEGE))).items() if a.returns}
    assert calls == {
        ("muster.parley", "Parley"),
        ("storm.fight", "When tie"),
        ("storm.fight", "on.win"),
        ("tie.truce", "Parley"),
        ("on.win", "Card abilities"),
    }


def test_where_calls_are_many_each_box_names_what_it_sets_off(tmp_path):
    steps = ["setup.deal", "muster.draw", "muster.act", "muster.parley", "storm.fight", "round.end"]
    whens = "".join(f"  when end of {step}: red.glory += 1\n" for step in steps)
    rule = f'rule tally "Red gains 1."\n{whens}phase setup'
    picture = chart_picture(siege_with(tmp_path, ("phase setup", rule)))
    assert not any(arrow.returns for arrow in picture.arrows)
    assert [id for id, box in boxes(picture).items() if re.search("↔.*tally", text(box))] == steps


def test_an_ability_with_no_id_goes_by_its_phrase_and_a_triggers_jump_is_labelled(tmp_path):
    edits = ("ability gift.draw", "ability"), ("        do parley\n", "        go to round.end\n")
    picture = chart_picture(siege_with(tmp_path, *edits))
    assert text(boxes(picture)['"draw N"']) == '♦ "draw N"'
    assert text(ways(picture)["tie.truce", "round.end"]) == "go to round.end"


def test_an_open_ruling_is_marked_only_where_it_bites(tmp_path):
    def marked(chart):
        return {id for id, box in boxes(chart_picture(chart)).items() if box.mark}

    assert marked(rc.load(SIEGE)) == set()
    assert "Goes after tie.wound" in text(boxes(chart_picture(rc.load(SIEGE)))["tie.truce"])
    assert marked(rc.load(SIEGE, "printed")) == {"tie.wound", "tie.truce"}
    read = siege_with(tmp_path, ("omen is 6", "omen is 6 and tied is truce"), rules="printed")
    assert marked(read) == {"tie.wound", "tie.truce", "parley.omen"}


def test_two_rulebooks_with_other_outlines_are_compared_rule_by_rule(tmp_path):
    rest = '  phase rest "Rest"\n    rule rest.all "All rest."\n      nothing\n  rule round.end'
    edited = siege_with(
        tmp_path,
        ('    rule muster.parley "Then there is a parley."\n      do parley\n', ""),
        ("count(my.field) >= 3", "count(my.field) >= 4"),
        ("  rule round.end", rest),
    )
    picture = chart_picture(edited, against=rc.load(SIEGE))
    marks = {id: box.mark for id, box in boxes(picture).items() if box.mark}
    assert marks == {"muster.act": "changed", "muster.parley": "removed", "rest.all": "added"}
    changed = [line.text for line in boxes(picture)["muster.act"].lines if line.mark]
    assert changed == ["~ A field holds three soldiers. (muster.room)", "~ changed"]
    assert ways(picture)["muster.act", "storm.fight"].mark == "added"
    assert not any("cards" in note.text for note in picture.notes)


def test_a_trigger_that_gains_a_fellow_is_not_itself_marked(tmp_path):
    rule = 'rule cheer "Blue cheers."\n  when victory: blue.glory += 1\nphase setup'
    picture = chart_picture(siege_with(tmp_path, ("phase setup", rule)), against=rc.load(SIEGE))
    assert [(name(box), box.mark) for box in picture.boxes if box.mark] == [("cheer", "added")]
    assert not any(arrow.mark for arrow in picture.arrows)


def test_heat_counts_moves_and_greys_rules_that_never_acted():
    heat = Heat()
    heat.add(answered(rc.load("leduc"), "JH", "KS", "raise", "fold"))
    picture = chart_picture(rc.load("leduc"), heat=heat)
    assert re.search(r"fold \(1\).*call \(0\).*raise \(1\)", text(boxes(picture)["bet.turns"]))
    untaken = {id for id, box in boxes(picture).items() if box.mark == "untaken"}
    assert untaken == {"round.next", "end.showdown"}


def test_a_designers_words_stay_text(tmp_path):
    nasty = "<script>alert(1)</script> \\N ] & <b>"
    chart = siege_with(tmp_path, ("A field holds three", nasty), ('"Storm"', f'"{nasty}"'))
    drawing = rc.diagram(chart)
    root = ElementTree.fromstring(drawing.written("svg"))
    assert " ".join("".join(root.itertext()).split()).count(nasty) == 3
    for format in ("mmd", "html"):
        assert b"<script>alert" not in drawing.written(format)


def test_a_turn_is_told_a_rule_at_a_time_with_the_figures_that_moved():
    game = answered(rc.load("goofspiel"), "9D", "bid 5C", "bid 2S")
    told = [line.text for line in boxes(rc.diagram(game).picture)["Turn 1"].lines]
    assert "First bids 5C. Second bids 2S." in told and told[-1] == "First: Points 0 → 9"


def test_a_deal_is_told_by_seat_and_a_gauge_by_its_text():
    game = rc.play(rc.load("hearts", set={"passing": False, "turn_limit": 1}), seed=1)
    told = [line.text for line in boxes(rc.diagram(game).picture)["Set-up"].lines]
    assert [line.count(",") for line in told if "draws" in line] == [12] * 4
    (leader,) = [line.split()[0] for line in told if "2C" in line]
    assert told[-1] == f"Leader nobody → {leader}"


def test_a_conflict_names_its_rules_but_not_to_a_seat(tmp_path):
    moves = ["muster Knight", "muster Knight", "wait", "1"]
    chart = siege_with(tmp_path, *NO_ORDER)
    game = answered(chart, *DEAL, *moves)
    problem = text(boxes(rc.diagram(game).picture)["The rules conflict here"])
    assert "tie.wound and tie.truce" in problem and "every soldier is wounded" in problem
    assert not re.search(BOOKKEEPING, all_words(rc.diagram(game).picture))
    seen = all_words(rc.diagram(game, seat="red").picture)
    assert "the rules conflict" in seen and "tie.wound" not in seen
    assert "tie.wound and tie.truce" in game_page([game])
    assert "tie.wound and tie.truce" not in game_page([game], seat="red")


def test_a_gap_is_told_with_its_cause(tmp_path):
    game = rc.play(siege_with(tmp_path, ("draw 3 from", "draw 9 from")))
    problem = text(boxes(rc.diagram(game).picture)["No rule says what happens next"])
    assert re.search("Play halts in setup.deal: .*deck.* empty", problem)


def test_a_seats_page_and_graph_are_the_same_whatever_it_cannot_see():
    def seen(*others):
        game = answered(rc.load(SIEGE), *DEAL[:3], *others, "Banner", "Sword", "wait", "wait")
        drawing = rc.diagram(game, seat="red", depth=2)
        return drawing.written("html"), drawing.written("dot")

    assert seen("Knight", "Captain", "Sword") == seen("Archer", "Archer", "Archer")


@pytest.mark.parametrize("game", GAMES, ids=str)
def test_the_rules_page_has_every_rule_in_the_books_order(game):
    chart = rc.load(game, "printed")
    written = re.findall(r"^ *(?:rule|ability|trigger) ([\w.]+)", chart.game.rulebook.text, re.M)
    report = handbook_of(chart).report()
    assert [c["id"] for c in report["clauses"] if not c["id"].startswith("tied.")] == written
    assert re.findall(r"^\| `(?!tied)(\w+\.\w+)`", handbook_markdown(chart), re.M) == written
    assert not re.search(BOOKKEEPING, handbook_text(chart) + json.dumps(report))


def test_the_rules_page_has_the_cards_and_sets_apart_what_is_not_in_force():
    book = handbook_of(rc.load(SIEGE))
    assert [clause.id for clause in book.clauses_not_in_force] == ["tied.truce"]
    assert re.search(r"Archer +4 +soldier +2 +when you win: draw 1", handbook_text(rc.load(SIEGE)))
    hearts = handbook_text(rc.load("hearts", set={"passing": False}))
    assert re.search(r"Not in force.*pass\.choose.*pass\.give.*spades +2S 3S", hearts, re.S)
