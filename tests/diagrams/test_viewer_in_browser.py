"""The pages in a real Chromium."""

import csv

import motu_scenes
import pytest
from msgspec.structs import replace
from scripted import Script
from viewer_games import KUHN, answered, duel, kuhn, loan, played_on, recorded, siege_with

from rulechart.bots.match import play_game
from rulechart.diagrams.pages.chart import chart_page
from rulechart.diagrams.pages.report import Entry, report_page
from rulechart.diagrams.pages.viewer import game_page
from rulechart.diagrams.rule_diagrams.chart_picture import chart_svg
from rulechart.events.event import Halted, TurnBegan
from rulechart.model.chart.view import zones_seen
from rulechart.model.editions.loading import load
from rulechart.replays.record import Record

pytestmark = pytest.mark.xdist_group("browser")

PHONE = 360


def zone(seat, name):
    return f'.mat[data-seat="{seat}"] [data-zone="{name}"]'


def seq_of(record, kind):
    return next(event.seq for event in record.log.events if event.type == kind)


def three_turns(game, players=2, seed=1):
    return play_game(load(game, set={"turn_limit": 3}), seed, players, "random")


def test_buttons_step_by_event_decision_and_turn(show):
    record = duel()
    tab = show(game_page([record]))
    assert tab.click("Next event").headline == "Good chooses: play Teela"
    assert tab.texts(zone("good", "Play")) == []
    tab.click("Next decision").click("Next decision")
    assert tab.texts(zone("good", "Play") + " .name") == ["Teela", "Cosmic Key"]
    assert tab.texts(zone("good", "Hand") + " .name") == ["Orco"]
    tab.click("Previous decision")
    assert tab.texts(zone("good", "Play") + " .name") == ["Teela"]
    assert tab.click("Next turn").headline == "Turn 2"
    assert tab.click("Previous event").at == seq_of(record, "turn_began") - 1
    assert tab.click("End").headline == "Good draws Fisto."
    assert tab.click("Previous turn").headline == "Turn 2"
    assert tab.click("Start").at == 0


def test_keys_and_the_slider_step_too(show):
    record = three_turns("motu")
    turns = [event.seq for event in record.log.events if isinstance(event, TurnBegan)]
    tab = show(game_page([record]))
    assert tab.press("ArrowLeft").at == 0
    assert tab.press("PageDown", "PageDown").at == turns[1]
    assert tab.press("ArrowRight", "ArrowRight", "ArrowLeft").at == turns[1] + 1
    assert tab.press("PageUp", "PageUp").at == turns[0]
    assert "Good chooses" in tab.press("Shift+ArrowRight").headline
    assert tab.press("b").at == seq_of(record, "fought")
    assert tab.press("End", "ArrowRight").at == len(record.log.events)
    tab.page.fill("#slider", str(turns[1]))
    assert tab.headline == "Turn 2"
    assert tab.press("ArrowRight").at == turns[1] + 1
    assert tab.press("Home").link == "#at=0"


@pytest.mark.parametrize(("game", "players", "seat"), [("motu", 2, "evil"), ("winx", 3, None)])
def test_the_table_is_the_fold_of_the_log_at_every_step_there_and_back(show, game, players, seat):
    record = play_game(load(game, set={"turn_limit": 1 + (game == "winx")}), 1, players, "random")
    tables = [
        sorted([z.seat, z.name.lower(), len(z.cards)] for z in zones_seen(table, seat))
        for event, table in record.fold()
        if seat is None or event.seen_by(seat)
    ]
    walk = """(moments) => moments.map((at) => {
        const slider = document.getElementById("slider");
        slider.value = at;
        slider.dispatchEvent(new Event("input"));
        return [...document.querySelectorAll(".zone")].map((zone) => [
            zone.closest(".mat")?.dataset.seat ?? "",
            zone.dataset.zone.toLowerCase(),
            Number(zone.querySelector(".count")?.textContent
                ?? zone.querySelectorAll(".card:not(.gap), .attached").length),
        ]);
    })"""
    moments = [*range(1, len(tables) + 1), *range(len(tables), 0, -11)]
    shown = show(game_page([record], seat=seat)).page.evaluate(walk, moments)
    assert list(map(sorted, shown)) == [tables[at - 1] for at in moments]


def test_a_battle_shows_its_arithmetic_its_clause_and_its_state(show):
    record = duel()
    tab = show(game_page([record]), f"#at={seq_of(record, 'fought')}")
    assert tab.texts(".battle .total") == ["25 Good", "9 Evil"]
    assert tab.text(".battle .won") == "25 Good"
    force, against, *bonuses, verdict = tab.texts(".sums li")
    assert "Teela 6 + Cosmic Key 9 = 15" in force
    assert "Skeletor 9" in against
    assert [bonus[:7] for bonus in bonuses] == ["Good +5", "Good +5"]
    assert verdict == "Good 25, Evil 9: Good wins."
    assert "higher" in tab.text(".clauses")
    assert tab.press("ArrowLeft").texts(".battle .total") == []
    assert tab.press("PageDown").texts(".sums li") == []


def test_the_plot_follows_the_game_and_leads_to_a_moment(show):
    record = duel()
    tab = show(game_page([record]))
    assert tab.texts(".key li") == ["Good 9", "Evil 7"]
    plot = tab.page.get_by_role("img", name="Leaders left, by turn")
    plot.click(position={"x": plot.bounding_box()["width"] - 2, "y": 40})
    assert tab.at == len(record.log.events)
    assert tab.texts(".key li") == ["Good 9", "Evil 6"]
    tab.page.click(".battles button")
    assert tab.at == seq_of(record, "fought")


def test_the_winx_table_has_loans_one_ring_that_moves_and_cloud_tower(show):
    tab = show(game_page([loan()]))
    fighting = zone("bloom", "In battle")
    assert tab.texts(f"{fighting} .name") == ["Bloom Pair", "Fire", "Sun"]
    assert tab.texts(f"{fighting} .corner") == ["5"]
    assert tab.texts(f"{fighting} .attached:has(.owner) > span") == ["Sun", "Stella\u2019s"]
    assert tab.text('[data-gauge="Score"] .value') == "4"
    fingers = tab.page.locator('[data-gauge="Sun Ring"] .pip')
    worn = "(all) => all.map((each) => +(getComputedStyle(each, '::after').content !== 'none'))"
    assert fingers.evaluate_all(worn) == [0, 1, 0, 0, 0]
    tab.press("b")
    assert tab.texts(".battle .total") == ["5 Winx", "8 Trix"]
    tab.press("End")
    assert fingers.evaluate_all(worn) == [0, 0, 1, 0, 0]
    assert tab.texts('[data-zone="Cloud Tower"] .name') == ["Bloom Pair"]


def test_a_seat_sees_card_backs_and_the_moment_is_kept(show):
    tab = show(game_page([duel()])).click("Next decision").click("Next decision")
    link = tab.link
    tab.click("Evil")
    assert tab.texts(".mat[data-seat=good] .name") == []
    assert len(tab.texts(zone("good", "Hand") + " .back")) == 3
    assert tab.texts(zone("evil", "Hand") + " .name") == ["Blade", "Skeletor"]
    assert tab.link == "#seat=evil&at=0"
    assert tab.press("s").link == link
    assert tab.texts(zone("good", "Play") + " .name") == ["Teela", "Cosmic Key"]


def test_a_seats_page_offers_no_other_seat(show):
    tab = show(game_page([duel()], seat="evil"), "#seat=good")
    assert tab.text("#seats") == "As Evil saw it"
    assert tab.press("s").texts(".mat[data-seat=good] .name") == []
    tab.page.click(zone("evil", "Deck"))
    assert tab.texts("#closer .name") == []


def test_a_link_opens_the_same_moment(show):
    page = game_page([duel()])
    tab = show(page).click("Good").press("b", "ArrowLeft")
    link, table = tab.page.get_attribute("#link", "href"), tab.text(".table")
    assert link == tab.link
    assert show(page, link).text(".table") == table
    tab.page.evaluate("location.hash = '#at=1'")
    tab.wait_for("#headlines :text('Good chooses: play Teela')")


@pytest.mark.parametrize(("link", "at"), [("#at=999", 8), ("#at=-3", 0), ("#at=%", 0)])
def test_a_damaged_link_opens_the_nearest_moment(show, link, at):
    assert show(game_page([kuhn()]), link).at == at


def test_a_pile_opens_by_keyboard_alone(show):
    tab = show(game_page([duel()])).press("End")
    casualties = zone("evil", "Casualty")
    for _ in range(40):
        if tab.press("Tab").texts(f"{casualties}:focus"):
            break
    tab.press("ArrowLeft", "Enter")
    assert tab.text("#closer h2") == "Evil: Casualty, 2 cards"
    assert tab.texts("#closer .name") == ["Blade", "Skeletor"]
    assert "force 9" in tab.texts("#closer .facts span")
    at = tab.at
    assert tab.press("ArrowLeft", "Escape").at == at
    assert tab.texts(f"{casualties}:focus")


def test_two_games_open_at_their_first_difference_and_keep_step_by_turn(show):
    tab = show(game_page([duel(), duel("Blade", bonus_spy=6)]))
    assert tab.texts("#headlines p") == [
        "BeforeEvil chooses: play Skeletor",
        "AfterEvil chooses: play Blade",
    ]
    assert tab.texts(".label .quiet") == ["bonus_spy = 5", "bonus_spy = 6"]
    left, right = (board.bounding_box() for board in tab.page.locator(".table").all())
    assert left["y"] == right["y"]
    assert left["x"] + left["width"] <= right["x"]
    fork = tab.at
    assert tab.press("PageDown").texts("#headlines p") == ["BeforeTurn 2", "AfterTurn 2"]
    assert tab.click("Go to the first difference").at == fork
    shown = tab.click("Good").press("f").texts("#headlines p")
    assert shown == ["BeforeEvil plays Skeletor.", "AfterEvil plays Blade."]


def test_two_games_may_be_the_same_or_one_may_stop_short(show):
    assert "Every event is the same" in show(game_page([kuhn(), kuhn()])).text("#fork span")
    tab = show(game_page([kuhn(moves=["bet"]), kuhn()]))
    assert tab.text("#fork span").endswith("5. “Game A” has stopped, and the other goes on.")
    assert tab.texts(".stopped") == ["This game has stopped.", ""]


def test_a_users_own_game_gets_a_table(show):
    tab = show(game_page([kuhn()]), "#seat=second&at=2")
    assert tab.texts(".zone .name") == ["Jack"]
    assert tab.text('.middle [data-zone="Deck"] .count') == "1"
    assert tab.press("Shift+ArrowRight").headline == "First bets."
    assert tab.texts('[data-gauge="Stake"] .value') == ["2", "1"]
    assert tab.press("PageDown").headline == "First bets."
    assert tab.press("End").texts(".zone .name") == ["King", "Jack"]
    assert (
        tab.page.locator(".plot:visible, .battles:visible, [data-unit=turn]:visible").count() == 0
    )


def test_a_game_with_no_zones_and_no_gauges_can_still_be_followed(show, tmp_path):
    bare = tmp_path / "bare.py"
    source = (
        KUHN.read_text().replace("def zones", "def _zones").replace("def gauges", "def _gauges")
    )
    bare.write_text(source.replace("rc.CARDS_ARE_CONSERVED, rc.CanEnd()", ""))
    game = Script(load(str(bare))).give("King", "Jack", "bet", "fold")
    tab = show(game_page([recorded(game.run)])).press("End")
    assert tab.texts(".who") == ["First", "Second"]
    assert "Second folds." in tab.texts(".story li")


def test_a_halt_lights_the_transitions_in_conflict(show):
    record = kuhn(moves=["bet"])
    halt = Halted(
        "conflict", "showdown", ("show.first", "show.second"), seq=5, transition="bet.bet"
    )
    halted = Record(record.chart, replace(record.log, events=[*record.log.events, halt]))
    tab = show(game_page([halted])).press("End")
    assert tab.texts(".says") == ["first is higher", "second is higher"]
    assert tab.data(".lit[data-state]", "state") == ["showdown"]


def test_a_report_opens_each_entry_at_its_moment(show):
    entries = [
        Entry("A witness", ["It ends badly."], [kuhn()]),
        Entry("A dead rule", ["No game shows it."]),
        Entry("An example", [], [kuhn(), kuhn(moves=["bet", "fold"])]),
        Entry("A moment", [], [kuhn()], seq=4),
    ]
    page = report_page("Findings", "Four of them.", entries)
    tab = show(page)
    assert tab.texts("#contents h2") == [entry.heading for entry in entries]
    assert len(tab.texts("a.open")) == 3
    tab.press("Tab", "Enter").wait_for("#opened :text('It ends badly.')")
    assert tab.headline == "The game ends. Winner: First. Payoffs: First 2, Second -2."
    tab.click("Next entry", "link").wait_for("#opened :text('An example')")
    assert tab.texts("#headlines p") == ["Game ASecond chooses: call", "Game BSecond chooses: fold"]
    tab.click("Next entry", "link").wait_for("#opened :text('A moment')")
    assert tab.headline == "First bets."
    assert tab.press("ArrowLeft").link == "#entry=4&at=3"
    tab.page.click("#to-contents")
    assert tab.wait_for("#contents").press("ArrowLeft").link == ""
    assert show(page, "#entry=4&at=3").headline == "First chooses: bet"
    assert show(page, "#entry=2").page.is_visible("#contents")


def test_a_charts_page_leads_from_a_state_to_its_clauses_and_back(show):
    chart = kuhn().chart
    tab = show(chart_page(chart, chart_svg(chart)))
    tab.page.locator('[data-state="showdown"] text').first.click()
    assert "the higher card takes the pot" in tab.wait_for(".picked").text(".picked")
    tab.page.locator(".picked li a").first.press("Enter")
    assert tab.wait_for('.picked[data-path="over"]').data(".lit", "state") == ["over"]
    before = tab.page.locator(".picture svg").bounding_box()["width"]
    assert tab.click("Zoom in").page.locator(".picture svg").bounding_box()["width"] > before


def test_every_page_fits_a_phone(show):
    record, crowd = duel(), three_turns("winx", 5)
    report = report_page("Findings", "x" * 200, [Entry("y" * 200, ["z" * 200], [record])])
    for page, link in [
        (game_page([crowd]), "#at=9999"),
        (game_page([record, duel("Blade")]), f"#at={seq_of(record, 'fought')}"),
        (chart_page(record.chart, chart_svg(record.chart)), ""),
        (report, ""),
        (report, "#entry=1"),
    ]:
        assert show(page, link, width=PHONE).overflow <= 0
    tab = show(game_page([record]), width=PHONE)
    assert tab.click("Next turn").headline == "Turn 2"


HOSTILE = [
    "</script><script>alert(1)</script>",
    '"><img src=x onerror=alert(1)>',
    "<!--<script> \\' \\u003c {{ 7 * 7 }} &amp;",
    "__proto__",
    "希曼 Скелетор הימן",
]


def test_names_stay_text(show, tmp_path):
    sheet = tmp_path / "cards.csv"
    with sheet.open("w", encoding="utf-8", newline="") as file:
        rows = [["good", name, 1, "hero", 3, "leader"] for name in HOSTILE]
        header = ["deck", "name", "count", "type", "force", "traits"]
        csv.writer(file).writerows([header, *rows, ["evil", "Blade", 9, "hero", 1, "leader"]])
    scene = motu_scenes.scene("battle", ",".join(HOSTILE), "Blade", cards=str(sheet))
    moves = (f"play {HOSTILE[0]}", "done", "done")
    record = played_on(scene, *moves, player=HOSTILE[1], note=HOSTILE[2], file=HOSTILE[1])
    tab = show(game_page([record]))
    assert tab.texts(zone("good", "Hand") + " .name") == sorted(HOSTILE)
    assert tab.texts(".player") == [HOSTILE[1]] * 2
    assert tab.text("#about") == f"{HOSTILE[1]} · {HOSTILE[2]}"
    assert HOSTILE[0] in tab.press("b").text(".sums")
    assert len(tab.texts("script, img")) == 2
    tab = show(
        report_page(HOSTILE[0], HOSTILE[1], [Entry(HOSTILE[2], HOSTILE, [record])]), "#entry=1"
    )
    assert tab.page.title() == HOSTILE[0]
    assert tab.texts("#opened .entry :is(h2, p)") == [HOSTILE[2], *HOSTILE]
    assert len(tab.texts("script, img")) == 2


def faces(tab, selector):
    return tab.texts(f"{selector} .card")


def test_the_lit_box_is_the_rule_in_which_the_event_happened(show):
    record = answered(load("goofspiel"), "9D", "bid 5C", "bid 2S")
    tab = show(game_page([record]), f"#at={seq_of(record, 'card_dealt')}")
    assert tab.data(".picture .lit", "state") == ["prize.turn"]
    assert tab.texts(".rule code") == ["prize.turn"] and "is turned up" in tab.text(".clause")
    assert faces(tab, '.middle [data-zone="Offer"]') == ["9♦"]
    tab = show(game_page([record]), f"#at={seq_of(record, 'cards_moved')}")
    assert tab.data(".picture .lit", "state") == ["prize.take"]


def test_an_ordered_zone_keeps_its_order_on_the_table_and_when_picked_up(show):
    bids = ["9D", "bid KC", "bid 2S", "3D", "bid 2C", "bid 3S", "4D", "bid TC", "bid 4S"]
    tab = show(game_page([answered(load("goofspiel"), *bids)])).press("End")
    assert faces(tab, zone("first", "Bids")) == ["K♣", "2♣", "10♣"]
    tab.page.click(zone("first", "Bids"))
    assert faces(tab, ".opened") == ["K♣", "2♣", "10♣"]


def test_a_seat_sees_the_cards_that_it_knows_in_hidden_zones(show, tmp_path):
    chart = siege_with(tmp_path, ('move wait "wait"', 'move wait "wait"\n  put my.hand in deck'))
    deal = ["Knight", "Knight", "Archer", "Knight", "Captain", "Sword", "Banner", "Sword"]
    record = answered(chart, *deal, "wait", "muster Knight", "spy")
    tab = show(game_page([record], seat="red")).press("End")
    assert sorted(tab.texts(zone("blue", "Hand") + " .name")) == ["Captain", "Sword", "Sword"]
    tab = show(game_page([record], seat="blue")).press("End")
    assert tab.texts(zone("red", "Hand") + " .name") == []


def test_five_seats_and_the_middle_fit_a_laptop_screen(show):
    record = play_game(load("eights", set={"turn_limit": 9}), 1, 5, "random")
    tab = show(game_page([record])).press("End")
    lowest = tab.page.locator(".mat").last.bounding_box()
    assert len(tab.texts(".mat")) == 5 and lowest["y"] + lowest["height"] < 720
    assert tab.text('[data-gauge="Suit"] .value') in ("clubs", "diamonds", "hearts", "spades")
    assert show(game_page([record]), width=PHONE).press("End").overflow <= 0


def test_a_rulebooks_chart_page_lists_its_rules_and_their_bans(show):
    chart = load("hearts")
    tab = show(chart_page(chart, chart_svg(chart)))
    tab.page.click('.picture [data-state="trick.play"]')
    picked = " ".join(tab.wait_for(".picked").texts(".picked"))
    assert "play CARD" in picked and "trick.follow" in picked and "Then → trick.take" in picked
