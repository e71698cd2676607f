"""What a person can see and click in the viewer, on a laptop and on a phone."""

from functools import cache

import pytest
from msgspec.structs import replace
from viewer_games import SIEGE, answered, kuhn, siege_with

import rulechart as rc
from rulechart.diagrams.pages.findings import regression_page
from rulechart.diagrams.pages.viewer import game_page
from rulechart.replays.opening import open_record
from rulechart.replays.record import Record

pytestmark = pytest.mark.xdist_group("browser")

WIDTHS = (1280, 360)
NOTES = """game: motu
good plays He-Man + Power Sword, Teela  # a bold opening
evil plays Skeletor + Havok Staff, Minions
"""
CUT_OFF = """(all) => all.filter((each) => {
    const holder = each.closest(".card, .attached, .panel, .battle") ?? document.body;
    const range = document.createRange();
    range.selectNodeContents(each);
    const [words, box] = [range, holder].map((part) => part.getBoundingClientRect());
    return words.width && (words.right > box.right + 1 || words.bottom > box.bottom + 1);
}).map((each) => each.textContent)"""
LIT = """(lit) => {
    const [box, frame] = [lit, lit.closest(".picture")].map((part) => part.getBoundingClientRect());
    const [x, y] = [(box.left + box.right) / 2, (box.top + box.bottom) / 2];
    const sizes = [...lit.querySelectorAll("text")].map((text) =>
        text.getAttribute("font-size") * text.getScreenCTM().a);
    const isSeen = x > frame.left && x < frame.right && y > frame.top && y < frame.bottom;
    return [isSeen, Math.min(...sizes)];
}"""


def noted(folder, **edit):
    """Good has 26 Force and the Hero bonus, and Evil 22 and the Creature bonus."""
    heading = "".join(f"{key}: {value}\n" for key, value in edit.items())
    (file := folder / f"notes{len(edit)}.txt").write_text(
        NOTES.replace("motu\n", f"motu\n{heading}")
    )
    return open_record(file, rc.load("motu").game)


@pytest.fixture(scope="module")
def duel_page(tmp_path_factory):
    return game_page([noted(tmp_path_factory.mktemp("notes"))])


@cache
def five_friends():
    chart = rc.load("winx", set={"turn_limit": 3})
    return game_page([rc.play(chart, seed=1, players=5, bots="greedy")])


@cache
def stopped_at_a_loan():
    chart = rc.load("winx", set={"turn_limit": 6, "loans_return_to": "open"})
    log = rc.play(chart, seed=1, bots="greedy").log
    asked = [event.type for event in log.events].index("ruled")
    return game_page([Record(chart, replace(log, events=log.events[:asked]))])


def cut_off(tab):
    return tab.page.locator(".name, .why, .facts, .clause, .outcome li").evaluate_all(CUT_OFF)


@pytest.mark.parametrize("width", WIDTHS)
def test_a_witness_opens_on_its_rules_and_their_outcomes_side_by_side(show, width):
    tab = show(stopped_at_a_loan(), width=width)
    assert "Where does it land?" in tab.text(".question")
    assert tab.texts(".rivals code") == ["loan.return", "battle.used"]
    assert tab.data(".lit[data-state]", "state") == ["loan.return", "battle.used"]
    discard, hand = tab.texts(".outcome li:first-child")
    assert "'s discard pile" in discard and "'s hand" in hand
    left, right = (each.bounding_box() for each in tab.page.locator(".outcome").all())
    assert left["y"] == right["y"] < 800 and tab.overflow <= 0 and cut_off(tab) == []
    assert not tab.press("ArrowLeft").page.is_visible(".trouble")


def test_a_collision_of_waiting_rules_shows_each_order(show, tmp_path):
    orders = [
        f"    order tie.{a} before tie.{b}\n" for a, b in (("wound", "truce"), ("truce", "wound"))
    ]
    deal = "Knight Knight Archer Knight Captain Sword Banner Sword".split()  # noqa: SIM905
    chart = siege_with(tmp_path, *((order, "") for order in orders))
    tab = show(game_page([answered(chart, *deal, "muster Knight", "muster Knight", "wait", "1")]))
    assert tab.headline == "The rules conflict here"
    assert tab.texts(".outcome code") == ["tie.wound first", "tie.truce first"]
    assert ["raves" in each for each in tab.texts(".outcome ol")] == [True, False]
    assert tab.click("Red").texts(".outcome") == []


@pytest.mark.parametrize("width", WIDTHS)
def test_a_card_shows_what_it_counts_for_and_whether_it_is_a_guess(show, duel_page, width):
    tab = show(duel_page, width=width).click("Next battle")
    assert tab.texts(".battle .total") == ["31 Good", "27 Evil"]
    staff = ".attached:has-text('Havok Staff')"
    assert tab.text(f"{staff} .corner") == "9"
    assert tab.text(f"{staff} .why") == "Printed 2; force 9 on Skeletor"
    assert (len(tab.texts(".hand .guess")), tab.texts(".stack .guess")) == (14, [])
    assert tab.text(".story .comment") == "a bold opening"
    assert cut_off(tab) == [] and tab.overflow <= 0
    tab.click("Good")
    assert tab.text(f"{staff} .corner") == "9" and tab.texts(".comment") == []


def test_the_next_decision_stops_at_battles_and_at_loans(show):
    tab = show(five_friends())
    stops = tab.page.evaluate("""() => Array.from({ length: 60 }, () => {
        document.querySelector("[aria-label='Next decision']").click();
        return document.getElementById("headlines").textContent;
    })""")
    battles = len(tab.texts(".battles li"))
    assert sum(" win." in each for each in stops) == battles > 0
    assert any(" lends " in each for each in stops)


def test_the_next_decision_shows_each_card_that_another_seat_plays(show):
    game = rc.play(rc.load("hearts", set={"passing": False, "turn_limit": 1}), seed=1)
    tab = show(game_page([game], seat="north"))
    tricks = [len(tab.click("Next decision").texts('[data-zone="Trick"] b')) for _ in range(4)]
    assert tricks == [1, 2, 3, 4]


def test_autoplay_goes_on_until_it_is_paused(show):
    tab = show(game_page([kuhn()])).click("Play")
    tab.wait_for("#headlines :text('Jack')").click("Pause")
    assert 0 < tab.at < 8 and tab.text("#autoplay") == "Play"


def test_one_state_is_lit_in_sight_and_legible_and_the_battles_can_be_clicked(show, duel_page):
    tab = show(duel_page).press("PageDown")
    lit = tab.page.locator(".lit[data-state]")
    for key in ["Shift+ArrowRight"] * 4 + ["b"]:
        is_seen, size = tab.press(key) and lit.evaluate(LIT)
        assert is_seen and size >= 11
    assert lit.get_attribute("data-state") == "battle.result"
    at, (_, before) = tab.at, lit.evaluate(LIT)
    is_seen, after = tab.click("Zoom in").click("Zoom in") and lit.evaluate(LIT)
    assert is_seen and after > before
    tab.press("Home").page.click(".battles button", timeout=5000)
    assert tab.at == at


def test_five_seats_fit_a_laptop_with_the_acting_one_marked(show):
    tab = show(five_friends())
    for _ in range(3):
        table = tab.press("b").page.locator(".table").bounding_box()
        assert table["y"] + table["height"] < 768 and cut_off(tab) == []
    tab.press("Home", "PageDown", "PageDown", "ArrowRight", "ArrowRight")
    assert tab.texts(".mat[aria-current] .who") == ["Stella"]
    assert tab.page.is_visible('[data-zone="Cloud Tower"]')
    assert show(five_friends(), width=360).press("b").overflow <= 0


def test_a_comparison_marks_what_changed_and_leads_to_the_changed_result(show, tmp_path):
    tab = show(game_page([noted(tmp_path), noted(tmp_path, bonus_creature=15)]))
    tab.click("Go to the changed result")
    assert tab.texts("#headlines p") == [
        "BeforeGood 31, Evil 27: Good wins.",
        "AfterGood 31, Evil 37: Evil wins.",
    ]
    assert tab.texts("#headlines mark") == ["27", "37"]
    assert tab.texts(".sums mark") == ["5", "27", "15", "37"]


def test_a_link_never_opens_every_hand_by_mistake(show):
    page = game_page([kuhn()])
    assert show(page, "#seat=Second&at=2").texts(".zone .name") == ["Jack"]
    tab = show(page, "#seat=secnd&at=2")
    assert tab.press("ArrowRight", "s").texts(".zone") == [] and "not a seat" in tab.text(
        "#refusal"
    )
    assert tab.click("Second").texts(".zone .name") == ["Jack"]


def test_pages_follow_dark_mode(show):
    shade = "() => +getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]"
    light, dark = (
        show(game_page([kuhn()]), scheme=s).page.evaluate(shade) for s in ("light", "dark")
    )
    assert dark < 50 < 200 < light


def test_a_folded_box_opens(show):
    tab = show(rc.diagram(SIEGE, depth=1).written("html").decode())
    assert tab.texts('[data-state="storm.fight"]') == []
    tab.page.click('.node[data-state="round"]')
    assert tab.page.is_visible('[data-state="storm.fight"]')


def test_a_report_of_an_edit_uses_plain_words(show, tmp_path):
    rc.play(rc.load("hearts"), seed=1).log.save(tmp_path / "a.jsonl")
    tab = show(regression_page(rc.regress([tmp_path], set={"queen_points": 7})))
    assert "_" not in tab.text("#contents").replace("queen_points", "").replace(str(tmp_path), "")
