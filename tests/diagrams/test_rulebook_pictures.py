"""Pictures and printed rules of games that have a rulebook."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from viewer_games import SIEGE, answered, siege_with

import rulechart as rc
from rulechart.diagrams.pages.viewer import game_page
from rulechart.diagrams.rule_diagrams.chart_picture import chart_picture
from rulechart.diagrams.rule_diagrams.edition import Edition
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


MINUS = "\N{MINUS SIGN}"


def stem(game):
    return Path(game).stem


def text(box):
    return " ".join(line.text for line in box.lines)


def name(box):
    return box.lines[0].text if box.lines else ""


def boxes(picture):
    return {name(box): box for box in picture.boxes}


def holder(picture, rule):
    (box,) = [box for box in picture.boxes if rule in box.inside]
    return box


def ways(picture):
    """The words on each arrow that shows, by the phase or the first rule at its ends."""
    names = {box.id: box.state or name(box) for box in picture.boxes}
    shown = [arrow for arrow in picture.arrows if arrow.way not in ("unseen", "level")]
    return {(names[a.tail], names[a.head]): text(a) for a in shown}


def marked(picture):
    return [line.text for box in picture.boxes for line in box.lines if line.mark]


def all_words(picture):
    parts = [*picture.boxes, *picture.arrows]
    notes = (note.text for note in picture.notes)
    return " ".join([*map(text, parts), *(frame.title for frame in picture.frames), *notes])


def port(game, rules="default", **options):
    return rc.load(game, rules, **options)


@pytest.mark.parametrize("game", [*GAMES, "motu", "winx"], ids=stem)
def test_every_step_is_drawn_with_no_id_and_no_bookkeeping(game):
    chart = rc.load(game)
    whole = chart_picture(chart, depth=9)
    run = rc.replay(rc.play(rc.load(game, set={"turn_limit": 6}), seed=1)).run
    steps = {id for id, entry in chart.derived(Edition).entries.items() if not entry.phrase}
    assert steps & {*run.trail} <= {id for box in whole.boxes for id in box.inside}
    for view in [{}, {"depth": 1}, {"depth": 9}, *({"focus": f.state} for f in whole.frames)]:
        drawn = all_words(chart_picture(chart, **view))
        assert not re.search(rf"{BOOKKEEPING}|\w[.(]\w|\d more\b(?! cards)", drawn), view


def test_hearts_reads_down_the_page_with_its_bans_at_their_move():
    picture = chart_picture(rc.load("hearts", set={"queen_points": 7}))
    assert [frame.title for frame in picture.frames] == ["Deal", "Passing", "Trick", "Scoring"]
    looks = [holder(picture, id).look for id in ("deal.hands", "trick.play", "trick.take")]
    assert looks == ["luck", "choice", "automatic"]
    assert re.search("play CARD.*two of clubs.*follow suit", text(holder(picture, "trick.play")))
    assert "the queen of spades 7" in text(holder(picture, "end.points"))
    labels = ways(picture)
    assert labels["trick.play", "trick.take"] == ""
    assert labels["trick.take", "trick.play"] == "next trick"
    assert labels["deal.hands", "lead.first"] == "otherwise"


def test_motu_shows_its_numbers_and_limits_and_has_one_box_for_its_bonuses():
    picture = chart_picture(port("motu", set={"hand_size": 8}))
    assert "hold 8 cards" in text(holder(picture, "draw.fill"))
    assert "at most 4 Heroes" in text(holder(picture, "play.hand"))
    whole = chart_picture(port("motu"), depth=9)
    assert holder(whole, "bonus.flying") == holder(whole, "bonus.weapon")
    assert text(holder(whole, "bonus.spy")).count("5 points") == 1
    uneven = chart_picture(port("motu", set={"bonus_spy": 6}))
    assert "Spy cards gains 6 points" in text(holder(uneven, "bonus.spy"))
    assert "attendance" not in all_words(picture).lower()


def test_each_outcome_of_a_winx_battle_has_its_own_arrow():
    labels = ways(chart_picture(port("winx", set={"score_to_beat": 25})))
    results = {head for tail, head in labels if tail == "symbol.ring"}
    assert results == {"battle.tie", "battle.win", "battle.lose"}
    assert labels["battle.tie", "battle.roll"] == "again"
    assert labels["sunrise", "won by winx"] == "if score is more than 25"
    assert labels["sunrise", "won by trix"] == "otherwise"


def test_a_sequence_stands_beside_one_caller_and_the_other_names_it():
    picture = chart_picture(rc.load(SIEGE), depth=9)
    (call,) = [arrow for arrow in picture.arrows if arrow.returns]
    assert call.head == holder(picture, "parley.spy").id
    callers = [holder(picture, id) for id in ("muster.parley", "tie.truce")]
    assert sorted((box.id == call.tail, "↔ Parley" in text(box)) for box in callers) == [
        (False, True),
        (True, False),
    ]


def test_a_triggers_jump_is_drawn(tmp_path):
    chart = siege_with(tmp_path, ("        do parley\n", "        go to muster\n"))
    assert ("tie.truce", "muster.draw") in ways(chart_picture(chart, depth=9))


def test_an_open_ruling_is_marked_only_where_it_bites(tmp_path):
    def flagged(chart):
        return {box.inside[0] for box in chart_picture(chart, depth=9).boxes if box.mark}

    assert flagged(rc.load(SIEGE)) == set()
    assert flagged(rc.load(SIEGE, "printed")) == {"tie.wound", "tie.truce"}
    read = siege_with(tmp_path, ("omen is 6", "omen is 6 and tied is truce"), rules="printed")
    assert flagged(read) == {"tie.wound", "tie.truce", "parley.omen"}


def test_a_focused_view_lists_only_its_own_footnotes():
    def keys(**view):
        return set(
            re.findall(r"\((\w+)\):", all_words(chart_picture(port("winx", "printed"), **view)))
        )

    assert keys() - keys(focus="battle") == {"empty_deck"}
    assert keys(focus="aftermath") == {"loans_return_to", "captured"}


def test_a_ruling_off_its_default_stands_with_its_rule():
    picture = chart_picture(port("winx", set={"key_on_tie": "ignore"}))
    assert "Does a Key act on a tie? No." in text(holder(picture, "symbol.key"))
    assert "Does a Key act" not in all_words(chart_picture(port("winx")))


def test_two_rulebooks_with_other_outlines_are_compared_rule_by_rule(tmp_path):
    rest = '  phase rest "Rest"\n    rule rest.all "All rest."\n      nothing\n  rule round.end'
    edited = siege_with(
        tmp_path,
        ('    rule muster.parley "Then there is a parley."\n      do parley\n', ""),
        ("count(my.field) >= 3", "count(my.field) >= 4"),
        ("  rule round.end", rest),
    )
    picture = chart_picture(edited, against=rc.load(SIEGE))
    assert marked(picture) == [
        "~ A field holds three soldiers.",
        f"{MINUS} Then there is a parley.",
        "+ Rest",
        "+ All rest.",
    ]
    assert not any(arrow.mark for arrow in picture.arrows)


def test_a_number_marks_the_rule_that_gives_it_and_not_each_that_reads_it():
    picture = chart_picture(port("winx", set={"rings": 7}), against=port("winx"))
    assert [re.findall(r"^\S|\d", line) for line in marked(picture)] == [[MINUS, "5"], ["~", "7"]]
    assert marked(chart_picture(port("winx"), against=port("winx"))) == []


def test_a_trigger_that_gains_a_fellow_is_not_itself_marked(tmp_path):
    rule = 'rule cheer "Blue cheers."\n  when tie: blue.glory += 1\nphase setup'
    picture = chart_picture(siege_with(tmp_path, ("phase setup", rule)), against=rc.load(SIEGE))
    assert marked(picture) == ["+ Blue cheers."]


def test_heat_counts_moves_and_arrows_and_greys_rules_that_never_acted():
    heat = Heat()
    heat.add(answered(rc.load("leduc"), "JH", "KS", "raise", "fold"))
    picture = chart_picture(rc.load("leduc"), heat=heat)
    assert re.search(r"fold \(1\).*call \(0\).*raise \(1\)", text(holder(picture, "bet.turns")))
    untaken = {box.state for box in picture.boxes if box.mark == "untaken"}
    assert untaken == {"round.next", "showdown", "won by none"}
    taken = {ends: words for ends, words in ways(picture).items() if "(0)" not in words}
    assert list(taken.values()) == ["(1)", "(1)", "fold (1)"]


def test_a_designers_words_stay_text(tmp_path):
    nasty = "<script>alert(1)</script> \\N ] & <b>"
    chart = siege_with(tmp_path, ("A field holds three", nasty), ('"Storm"', f'"{nasty}"'))
    drawing = rc.diagram(chart)
    root = ElementTree.fromstring(drawing.written("svg"))
    assert " ".join("".join(root.itertext()).split()).count(nasty) == 2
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


def test_a_hidden_card_that_changes_a_worth_is_not_given_away(tmp_path):
    curse = 'rule curse "A Banner weakens."\n  add -1 to might(card) if "Banner" in blue.hand\n'
    chart = siege_with(tmp_path, ("phase setup", f"{curse}phase setup"), (", plotted", ""))

    def page(card, seat):
        return game_page([answered(chart, *DEAL[:6], "Archer", card, "muster Knight")], seat=seat)

    assert '"worth":{"column":"might","value":2' in page("Banner", None)
    assert '"worth"' not in page("Sword", None)
    assert page("Banner", "red") == page("Sword", "red")


def test_a_ruling_is_marked_at_the_rules_that_it_stands_between(tmp_path):
    def between(other):
        edit = ("contradiction, open", f"contradiction, open, between round.end and {other}")
        return chart_picture(siege_with(tmp_path, edit, rules="printed"), depth=9)

    assert holder(between("setup.deal"), "round.end").mark == "conflict"
    with pytest.raises(rc.InputError, match=r'no rule "setup\.del"'):
        between("setup.del")
