import json
from pathlib import Path

import corpus
import pytest

import rulechart as rc
from rulechart.model.chart.fingerprint import fingerprint
from rulechart.model.editions.catalog import game_named, load_game
from rulechart.model.released.fingerprints import is_released_chart

COINS = '''\
"""Call a coin."""
import rulechart as rc

TOSS = rc.Clause("toss", "Heads wins.")
PRIZE = {"heads": 1}
CALLS = ["call heads", "call tails"]

class Table(rc.Table):
    face: str = ""

class Tossed(rc.Roll):
    def apply(self, table):
        table.face = self.face
    def tell(self):
        return "A coin is tossed."

def prize(table):
    """What the toss pays."""
    won = PRIZE.get(table.face, 0)
    return won

def pays(least):
    return lambda table: prize(table) >= least

def result(table):
    return rc.Result("ann" if prize(table) else None, {"ann": prize(table)})

CHART = rc.State("game",
    rc.State("calling", rc.Go("call", "tossing", "call it", TOSS, on="call"),
        asks=rc.Choice(lambda table: "ann", lambda table: CALLS)),
    rc.State("tossing",
        rc.Go("toss", "paying", "toss it", TOSS, emits=lambda t, face: Tossed("ann", face)),
        asks=rc.Chance(lambda table: ["heads", "tails"])),
    rc.State("paying",
        rc.Go("win", "over", "heads", TOSS, when=pays(1)),
        rc.Go("lose", "over", "tails", TOSS, unless=pays(1))),
    rc.State("over", ends=result))
GAME = rc.Game(name="coins", chart=CHART, events=(Tossed,), seats=("ann",),
    table=lambda rules, kit, seats: Table(rules=rules))
'''
FROZEN = Path(__file__).parent.parent / "frozen"


def written(path, text=COINS):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return load_game(path)


@pytest.mark.parametrize(
    ("old", "new", "counts"),
    [
        ("What the toss pays.", "The winnings.", False),
        ('    """What the toss pays."""', "    # A comment.", False),
        ("    return won", "    return (\n won)  # So.", False),
        ("Heads wins.", "A head wins.", False),
        ("A coin is tossed.", "It spins.", False),
        ("toss it", "spin it", False),
        ("prize", "winnings", False),
        ("PRIZE", "PAY", False),
        ("won", "gain", False),
        ("def prize(table):", "def unused(): return 1\ndef prize(table: Table) -> int:", False),
        ('"heads": 1', '"heads": 2', True),
        ("CALLS = ", 'PRIZE["tails"] = 1\nCALLS = ', True),
        ("face, 0)", "face, 1)", True),
        (">= least", "> least", True),
        ("pays(1)", "pays(2)", True),
        ('"call tails"', '"call edge"', True),
        ("lambda table: CALLS", "lambda table: CALLS[:1]", True),
        ('lambda table: "ann"', 'lambda table: "bob"', True),
        ('["heads", "tails"]', '["heads", "heads", "tails"]', True),
        ("table.face = self.face", 'table.face = "heads"', True),
        ('on="call"', 'on="call", new_turn=True', True),
    ],
)
def test_only_a_change_in_play_counts(tmp_path, old, new, counts):
    before, after = written(tmp_path / "a.py"), written(tmp_path / "b.py", COINS.replace(old, new))
    assert old in COINS
    assert (fingerprint(before) != fingerprint(after)) == counts


def test_code_may_move_to_another_module(tmp_path):
    rules, cut, chart = COINS.partition("def result")
    whole = written(tmp_path / "coins.py")
    (tmp_path / "split").mkdir()
    (tmp_path / "split" / "parts.py").write_text(rules)
    imports = "import rulechart as rc\nfrom . import parts\n"
    imports += "from .parts import CALLS, TOSS, Table, Tossed, pays\n"
    chart = chart.replace("prize(", "parts.prize(")
    split = written(tmp_path / "split" / "game.py", imports + cut + chart)
    assert fingerprint(split) == fingerprint(whole)


@pytest.mark.parametrize("name", ["motu", "winx"])
def test_it_is_the_same_in_another_process_and_after_play(shell, tmp_path, name):
    rc.play(rc.load(name), 1)
    assert shell("simulate", name, "--games", 1, "--logs", "logs").returncode == 0
    (log,) = tmp_path.glob("logs/*.jsonl")
    assert rc.replay(log).record.log.header.chart == fingerprint.__wrapped__(game_named(name))


@pytest.mark.parametrize(
    "log",
    sorted([*FROZEN.glob("*-whole-1.jsonl"), *corpus.FOLDER.glob("*/????-01.jsonl")]),
    ids=lambda log: log.name,
)
def test_a_false_winner_in_a_released_log_is_blamed_on_the_log(tmp_path, log):
    *lines, last = log.read_text(encoding="utf-8").splitlines()
    false = json.dumps(json.loads(last) | {"winner": "nobody"})
    (file := tmp_path / "false.jsonl").write_text("\n".join([*lines, false, ""]), encoding="utf-8")
    found = rc.replay(file).disagreement
    assert (found.cause, found.line) == ("edited", len(lines) + 1)


def test_an_own_game_is_known_by_the_name_that_the_release_gave_it(tmp_path):
    released = "69eba37f7dfb"
    assert is_released_chart(released, written(tmp_path / "a.py"))
    assert not is_released_chart(released, written(tmp_path / "b.py", COINS.replace(">=", ">")))
