"""Editing one card, searching a key for a target, and what the report ranks and counts."""

import pytest

import rulechart as rc

RAFFLE = """\
game raffle "Raffle"
seats ann, bob
setting bar "Ann wins on a roll of this or less." = 10, from 0 to 1000
cards
  deck, name, count, luck
  ann, Charm, 1, 0
  ann, Dr. Dud, 1, 0
  bob, Charm, 1, 0
column luck: number, from 0 to 1000
rule never "A bar of 999 is announced.": if bar is 999: tell announced
event announced "The bar is high."
rule raffle "Ann wins if a roll of 1 to 100 is at most the bar and her luck."
  let face = roll 1 to 100
  let luck = sum(card.luck for card in cards where card.deck is ann)
  finish won by ann if face <= bar + luck else bob
"""


@pytest.fixture
def raffle(tmp_path):
    (path := tmp_path / "raffle.rules").write_text(RAFFLE, encoding="utf-8")
    return path


def lucks(chart):
    return [card.luck for card in chart.rules.cards]


@pytest.mark.parametrize(
    ("key", "due"),
    [("charm.Luck", [7, 0, 7]), ("bob.Charm.luck", [0, 0, 7]), ("Dr. Dud.luck", [0, 7, 0])],
)
def test_one_cell_can_be_set(raffle, key, due):
    assert lucks(rc.load(raffle, set=[f"{key}=7"])) == due


def test_a_rules_file_sets_a_cell_of_the_sheet_that_it_names(raffle, tmp_path):
    (tmp_path / "new.csv").write_text("deck,name,luck\nann,Clover,1\nbob,Charm,2\n")
    (tmp_path / "r.toml").write_text('Clover.luck = 5\ncards = "new.csv"\n')
    assert lucks(rc.load(raffle, tmp_path / "r.toml")) == [5, 2]


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        ("Charn.luck=1", "no card 'Charn'.*Charm"),
        ("bob.Dr. Dud.luck=1", "no card 'Dr. Dud'"),
        ("Charm.lock=1", "no 'lock'.*luck"),
        ("Charm.luck=lots", "Charm: .*'lots'"),
        ("Charm.luck=1001", "Charm: .*1,?000"),
    ],
)
def test_a_bad_cell_is_refused(raffle, edit, words):
    with pytest.raises(rc.InputError, match=words.replace("'", ".")):
        rc.load(raffle, set=[edit])


@pytest.mark.parametrize(("key", "even"), [("bar", 50), ("ann.Charm.luck", 40)])
def test_a_target_is_found_and_confirmed_on_other_games(raffle, key, even):
    options = {"sweep": (key, range(1001)), "jobs": 1}
    found = rc.simulate(raffle, 400, target="Ann wins 50%", **options)
    target = found.report()["target"]
    # 400 games tell a rate to within 5 points.
    assert abs(int(target["value"]) - even) <= 5
    assert len(found.arms) < 16
    later = rc.simulate(rc.load(raffle, set={key: target["value"]}), 400, first=401, jobs=1)
    assert target["fresh"] == later.report()["measures"]["ann"]


def test_a_target_out_of_reach_is_said_to_be_missed(raffle, cli):
    done = cli("simulate", raffle, "--games", 100, "--sweep", "bar=0..20", "--target", "ann=90%")
    assert "bar = 20." in done.stdout
    assert "misses the target" in " ".join(done.stdout.split())


@pytest.mark.parametrize(
    ("target", "words"),
    [("ann wins", "a measure and a number"), ("ann 50", "its %"), ("cat wins 5%", "no measure")],
)
def test_a_bad_target_is_refused(raffle, target, words):
    with pytest.raises(rc.InputError, match=words):
        rc.simulate(raffle, 5, sweep=("bar", range(9)), target=target)


@pytest.mark.parametrize(("bar", "times"), [(10, 0), (999, 20)])
def test_a_step_counts_only_when_it_does_something(raffle, bar, times):
    report = rc.simulate(rc.load(raffle, set={"bar": bar}), 20).report()
    assert report["acts"] == {"never": times, "raffle": 20}


def test_a_card_that_wins_battles_has_the_greatest_edge():
    chart = rc.load("motu", set={"Orco.force": 500})
    cards = rc.simulate(chart, 40, jobs=1).report()["cards"]
    best = max((c for c in cards if c["deck"] == "good"), key=lambda card: card["edge"]["value"])
    assert (best["name"], best["battle_win_rate"]["value"]) == ("Orco", 1)
    assert best["edge"]["low"] > 0
