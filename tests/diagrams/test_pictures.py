import re
import unicodedata
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import gallery
import pytest
from browser import chromium, do_without
from kuhn_edits import KUHN
from viewer_games import SIEGE

import rulechart as rc
from rulechart.diagrams.formats.layout import Layout
from rulechart.diagrams.formats.render import page_for
from rulechart.model.released.parts import released_parts

MERMAID = Path(__file__).parent / "mermaid/node_modules/mermaid/dist/mermaid.min.js"
NASTY = [
    '<script>alert("x")</script>',
    "back\\slash \\N ] | `tick` #35;",
    "Зоя 火 $$x$$ *a* _b_ [c](d) end",
]
MOTU_PARTS = {
    "draw": "draw.fill",
    "draw.fill": "draw.fill",
    "redraw": "redraw.discard",
    "redraw.refill": "redraw.refill",
    "battle": "play.hand",
    "battle.playing": "play.hand",
    "battle.whip": "battle.disarm",
    "battle.bonuses": "bonus.spy",
    "discard": "discard.loser",
}
WINX_PARTS = {
    "draw": "draw.fill",
    "magix": "magix.anytime",
    "actions": "play.any",
    "battle": "battle.ready",
    "battle.roll": "battle.tie",
    "battle.roll.reroll": "magix.reroll",
    "battle.aftermath": "loan.return",
}
"""Each phase of a turn in version 0.1, and a rule in it."""
VIEWS = [
    *(
        {"subject": game, "rules": rules}
        for game in ("motu", "winx")
        for rules in ("default", "printed")
    ),
    {"subject": "winx", "focus": "battle", "rules": "printed"},
    {"subject": "motu", "focus": "battle", "depth": 9},
    {"subject": "motu", "set": {"attendance": True}, "against": "default"},
    {"subject": "winx", "depth": 9},
    {"subject": KUHN},
    {"subject": "hearts", "set": {"passing": False}, "against": "default"},
    {"subject": SIEGE, "rules": "printed"},
]


def svg(**options):
    return ElementTree.fromstring(rc.diagram(**options).written("svg"))


def listed(root, key):
    return {name for each in root.iter() for name in each.get(f"data-{key}", "").split()}


def words(root):
    return " ".join(" ".join(root.itertext()).split())


def arrows(drawing):
    return {id: arrow for arrow in drawing.picture.arrows for id in arrow.transitions}


def boxes(drawing):
    """By the id of each rule in it."""
    return {id: box for box in drawing.picture.boxes for id in box.inside}


@pytest.fixture
def nasty_game(tmp_path):
    rows = [
        f'{deck},"{name.replace(chr(34), chr(34) * 2)}",2,hero,{force},leader'
        for deck in ("good", "evil")
        for force, name in enumerate(NASTY)
    ]
    (sheet := tmp_path / "cards.csv").write_text(
        "\n".join(["deck,name,count,type,force,traits", *rows]), encoding="utf-8"
    )
    return rc.play(rc.load("motu", set={"cards": sheet, "turn_limit": 2}))


@pytest.fixture(scope="module")
def page():
    with chromium() as browser:
        yield browser.new_page()


def test_every_transition_of_a_game_in_python_is_drawn():
    every = set(rc.load(KUHN).edges)
    whole, overview = (svg(subject=KUHN, depth=depth) for depth in (9, 1))
    assert listed(whole, "transitions") == every
    assert listed(overview, "transitions") | listed(overview, "inside") == every


def test_opposite_outcomes_of_a_step_in_python_have_an_arrow_each():
    drawn = arrows(rc.diagram(KUHN, depth=9))
    assert drawn["show.first"] != drawn["show.second"]


def test_an_arrow_has_plain_words_and_its_clause_as_a_tooltip():
    root = svg(subject=KUHN, focus="betting")
    (none,) = [g for g in root.iter() if "bet.none" in g.get("data-transitions", "").split()]
    assert "two checks" in words(none) and "the higher card takes the pot" in words(none[0])
    assert "both_checked" not in words(root)


@pytest.mark.parametrize("game", ["motu", "winx"])
def test_the_overview_is_legible_on_one_a4_page(game):
    drawing = rc.diagram(game)
    assert page_for(Layout(drawing.picture).size) == (595, 842)
    assert drawing.written("pdf").startswith(b"%PDF") and drawing.written("png")[1:4] == b"PNG"


@pytest.mark.parametrize(
    ("game", "path", "shows"),
    [
        *(("motu", f"turn.{path}", shows) for path, shows in MOTU_PARTS.items()),
        *(("winx", f"turn.{path}", shows) for path, shows in WINX_PARTS.items()),
    ],
)
def test_each_released_phase_can_be_focused_on_by_its_name_or_path(game, path, shows):
    for focus in (path, path.rpartition(".")[2]):
        assert shows in boxes(rc.diagram(game, focus=focus))


@pytest.mark.parametrize("game", ["motu", "winx"])
def test_every_released_state_leads_to_a_part_of_the_rulebook(game):
    chart = rc.load(game)
    for path, (id, _) in released_parts(game).items():
        assert id in (*chart.game.plan.rules, *chart.game.plan.phases)
        assert rc.diagram(chart, focus=path).picture.boxes


def test_printed_rules_mark_conflicts_and_silences():
    marked = boxes(rc.diagram("winx", rules="printed", depth=9))
    assert marked["battle.tie"].mark == marked["end.sunrise"].mark == "conflict"
    assert marked["draw.empty"].mark == "silence"
    assert marked["battle.ready"].mark == ""


def test_an_edit_marks_what_it_added_removed_and_changed():
    edit = {"attendance": True, "bonus_spy": 6}
    marked = boxes(rc.diagram("motu", set=edit, against="default", depth=9))
    marks = [marked[id].mark for id in ("draw.attendance", "bonus.spy", "draw.fill")]
    assert marks == ["added", "changed", ""]
    undone = rc.diagram("motu", against=rc.load("motu", set=edit), depth=9)
    assert boxes(undone)["draw.attendance"].mark == "removed"


def test_a_game_in_python_has_its_marks_on_its_arrows(tmp_path):
    ruling = 'rc.Ruling("ace", "Is the Jack high?", {"no": "No.", "yes": "Yes."}, "contradiction")'
    text = Path(KUHN).read_text().replace("    claims=", f"    rulings=({ruling},),\n    claims=")
    more = 'rc.Go("show.jack", "over", "a high Jack", SHOWDOWN, under={"ace": "yes"}),'
    text = text.replace('rc.Go("show.first"', f'{more}\n rc.Go("show.first"')
    text = text.replace("when=first_is_higher,", 'when=first_is_higher, under={"ace": "no"},')
    (game := tmp_path / "kuhn.py").write_text(text)
    marked = arrows(rc.diagram(game, set={"ace": "open"}, depth=9))
    assert [marked[id].mark for id in ("show.first", "show.jack", "bet.bet")] == [
        *["conflict"] * 2,
        "",
    ]
    edited = arrows(rc.diagram(game, set={"ace": "yes"}, against="default", depth=9))
    assert (edited["show.jack"].mark, edited["show.first"].mark) == ("added", "removed")
    (notes := tmp_path / "a.txt").write_text(
        "game: kuhn\nfirst draws King\nsecond draws Jack\nfirst bet"
    )
    hot = arrows(rc.diagram(game, heat=notes, depth=9))
    assert hot["deal.card"].heat > hot["bet.bet"].heat > 0 and hot["bet.check"].mark == "untaken"


def test_a_game_graph_tells_each_battle_and_what_was_lost(tmp_path):
    notes = "game: motu\ngood plays Teela + Cosmic Key\nevil plays Skeletor"
    (a := tmp_path / "a.txt").write_text(notes)
    (b := tmp_path / "b.txt").write_text(f"{notes}, Blade")
    assert re.search("Good 25, Evil 9: Good wins.*Evil loses 10 cards", words(svg(subject=a)))
    assert "The games part" in words(svg(subject=a, other=b))


def test_a_witness_shows_its_path_to_the_problem():
    told = words(ElementTree.fromstring(gallery.drawings()["winx-witness"].written("svg")))
    assert "The rules conflict here" in told and "The battle is fought out first" in told


def test_the_same_input_gives_the_same_dot(shell, tmp_path, monkeypatch):
    for seed in ("1", "2"):
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        monkeypatch.setenv("PATH", "")
        shell("diagram", "winx", "--rules", "printed", "-o", f"{seed}.dot")
    assert (tmp_path / "1.dot").read_bytes() == (tmp_path / "2.dot").read_bytes()
    assert shell("diagram", "winx", "-o", "a.svg").returncode == 0, "no system Graphviz is needed"


def test_names_stay_text_in_dot_and_svg(nasty_game):
    root = svg(subject=nasty_game, depth=2)
    assert not [each for each in root.iter() if each.tag.endswith("script")]
    for name in NASTY:
        assert name in words(root)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("winx", "-o", "a.bmp"), "must end in one of"),
        (("winx", "--focus", "batle", "-o", "a.svg"), 'did you mean "battle"'),
        (("winx", "--as", "bloom", "-o", "a.svg"), "hold no secrets"),
    ],
)
def test_what_cannot_be_drawn_is_refused(cli, arguments, cause):
    done = cli("diagram", *arguments)
    assert done.returncode == 2 and cause in done.stderr


def test_the_gallery_is_fresh():
    drawings = gallery.drawings()
    assert {file.stem for file in gallery.FOLDER.glob("*.svg")} == set(drawings)
    for name, drawing in drawings.items():
        stored = (gallery.FOLDER / f"{name}.svg").read_text(encoding="utf-8")
        assert stored.endswith(gallery.stamp(drawing)), "run python tools/gallery.py"


@pytest.mark.parametrize("view", VIEWS)
def test_no_label_overlaps_another(page, view):
    page.set_content(rc.diagram(**view).written("svg").decode())
    boxes = page.locator("text").evaluate_all(
        "(all) => all.map((each) => [each.textContent, each.getBoundingClientRect().toJSON()])"
    )
    assert len(boxes) > 20
    for (one, a), (other, b) in combinations(boxes, 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
        assert across < 2 or down < 0.3 * min(a["height"], b["height"]), (one, other)


def test_mermaids_own_parser_reads_every_kind_of_picture(page, nasty_game):
    if not MERMAID.exists():
        do_without("Mermaid is not installed in tests/diagrams/mermaid")
    page.set_content("<body></body>")
    page.add_script_tag(path=MERMAID)
    drawings = [rc.diagram(**view) for view in VIEWS] + list(gallery.drawings().values())
    for drawing in drawings:
        assert page.evaluate("(text) => mermaid.parse(text)", drawing.written("mmd").decode())
    with pytest.raises(Exception, match="Parse error"):
        page.evaluate("(text) => mermaid.parse(text)", 'flowchart TD\n a["x"y"] -->')
    draw = """async (text) => {
        document.body.innerHTML = (await mermaid.render("picture", text)).svg;
        return document.body.textContent;
    }"""
    edit, nasty = (
        each.written("mmd").decode() for each in (drawings[6], rc.diagram(nasty_game, depth=2))
    )
    assert "+ Added" in page.evaluate(draw, edit)
    shown = unicodedata.normalize("NFKC", page.evaluate(draw, nasty)).replace("\N{WORD JOINER}", "")
    for name in NASTY:
        assert name.replace("`", "\u02cb").replace("*", "\u2217") in shown
