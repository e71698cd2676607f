"""Sheets as designers lay them out, and the doubts that loading one may raise."""

import io
import json
import re
import warnings
import zipfile
from pathlib import Path

import openpyxl
import pytest
from msgspec.structs import replace
from spreadsheets import CLEAN, HEADER, ROWS, archive, delimited

import rulechart as rc
from rulechart.events.problems import cautions_to
from rulechart.events.shell import shell_line
from rulechart.model.dialect.dialect import Step, dialect_of
from rulechart.model.editions.catalog import load_game
from rulechart.scaffold import write_game

pytestmark = pytest.mark.filterwarnings("error::rulechart.InputWarning")

DUEL = "deck,name,count,power\nnorth,Scout,2,1\nnorth,Giant,1,4\nsouth,Page,3,1\n"
DUEL_DECKS = {"north": ["Giant", "Scout", "Scout"], "south": ["Page"] * 3}


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def duel():
    write_game(Path("duel"))
    return load_game("duel")


def rules(data, game="motu", named=""):
    Path("cards.csv").write_bytes(data if isinstance(data, bytes) else data.encode())
    return rc.load(game, set={"cards": f"cards.csv{named}"}).rules


def doubted(*arguments):
    """The rules, and the line and words of the one warning that came with them."""
    with pytest.warns(rc.InputWarning) as caught:
        loaded = rules(*arguments)
    (problem,) = (each.message.problem for each in caught)
    return loaded, problem.line, problem.message


def refusal(*arguments):
    with pytest.raises(rc.InputError) as refused:
        rules(*arguments)
    return str(refused.value)


def workbook(**tabs):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in tabs.items():
        tab = book.create_sheet(name)
        for row in rows:
            tab.append(row)
    book.save(out)
    return out.getvalue()


def headed(*titles):
    return delimited([titles, *ROWS[1:]])


def with_column(title, *cells, rows=ROWS):
    return delimited([*row, cell] for row, cell in zip(rows, (title, *cells), strict=True))


GOOD, EVIL = ROWS[:4], [ROWS[0], *ROWS[4:]]
DITTO = HEADER + re.sub(r"(?m)^\w+(?=,(Z|P|\"))", "", CLEAN.removeprefix(HEADER))
ALIKE = {
    "synonyms": headed("Deck", "Title", "Qty", "Card Type", "Force", "Keywords", "Effect"),
    "more synonyms": headed("Seat", "Card Name", "Copies", "type", "force", "traits", "Abilities"),
    "a synonym beside the heading": with_column("Qty", "9", "9", "9", "9", "9"),
    "blank counts": CLEAN.replace(",1,", ",,"),
    "a deck named once": DITTO,
    "a deck named on a row of its own": DITTO.replace("evil,", "evil\n,"),
    "a row for each copy": delimited(
        [*row[:2], *row[3:]] for row in ROWS for _ in range(int(row[2]) if row[2].isdigit() else 1)
    ),
    "traits on lines": CLEAN.replace("flying; spell caster", '"flying\nspell caster"'),
    "a wrapped cell": CLEAN.replace("flying; spell caster", '"flying; spell\ncaster"'),
    "totals": DITTO.replace("evil,", "Good total,,8\nevil,") + "Grand Total,,16,,34\n",
    "comments": delimited(
        [row[1], row[0], *row[2:]] for row in [*ROWS, ["good", "# Old", "1", "hero", "9"]]
    )
    + "#1 thing to do, add vehicles\n",
    "numbered rows": delimited([f"#{at}" if at else "No.", *r] for at, r in enumerate(ROWS)),
    "a tab for each deck": workbook(Notes=[["to do"]], A=GOOD, B=EVIL),
    "tabs that name the decks": workbook(
        **{"Good deck": [row[1:] for row in GOOD], "Evil": [row[1:] for row in EVIL]}
    ),
}


@pytest.mark.parametrize("form", ALIKE)
def test_a_designers_layout_gives_the_same_cards_and_no_warning(form):
    assert rules(ALIKE[form]).cards == rules(CLEAN).cards


@pytest.mark.parametrize(
    "text",
    [
        DUEL.replace("count", "Qty").replace("name", "Title"),
        DUEL.replace("north,S", "North,S").replace("south", "SOUTH"),
        DUEL.replace("north,Giant,1", ",Giant,"),
        "deck,name,power\nnorth,Scout,1\nNorth,Scout,1\nnorth,Giant,4\n" + "south,Page,1\n" * 3,
    ],
)
def test_a_users_own_game_reads_the_same_layouts(duel, text):
    assert rules(text, duel).decks == DUEL_DECKS


def test_prose_under_a_synonym_stays_the_designers_own():
    prose = ("Strongest of all.", "Only on Sundays does she fly.", "", "Disarm", "It glows")
    loaded, line, said = doubted(with_column("Effect", *prose, rows=[row[:-1] for row in ROWS]))
    assert [card.ability for card in loaded.cards] == [()] * 5
    assert line == 1 and '"Effect" is passed over' in said and '"ability"' in said


def test_a_slip_among_abilities_under_a_synonym_is_an_error():
    text = CLEAN.replace("ability", "Effect").replace("takes 2", "tkaes 2")
    assert refusal(text).startswith('cards.csv:3: no ability "tkaes 2 weapons"')


def test_a_column_of_free_text_takes_keywords_but_not_sentences(duel):
    class Card(rc.Card, frozen=True, kw_only=True):
        traits: tuple[str, ...] = ()

    game = replace(duel, sheet=rc.sheet_of(Card, "own.csv"))
    text = 'deck,name,count,Keywords\nnorth,A,1,"swift\nfirst strike"\nsouth,B,1,\n'
    Path("own.csv").write_text(text)
    assert rc.load(game).rules.cards[0].traits == ("swift", "first strike")
    loaded, _, said = doubted(
        text.replace("swift\n", "He always gets the ").replace("ke", "ke."), game
    )
    assert loaded.cards[0].traits == () and '"Keywords" is passed over' in said


@pytest.mark.parametrize(
    ("data", "line", "words"),
    [
        (CLEAN.replace("count", "How many"), 1, '"How many" is passed over'),
        (CLEAN.replace("good,Power", ",Power"), 4, 'taken to be "good"'),
        (CLEAN + delimited(ROWS[3:4]), 7, "also on line 4"),
        (CLEAN.encode("cp1252"), 3, 'Windows-1252, which gives "Zoë"'),
        (CLEAN.replace("r,6,", "r,0,").replace('",2,', '",0,'), 0, "evil deck has no cards"),
        (workbook(All=ROWS, Sums=[["name", "type", "force"], ["A", "hero", 1]]), 0, 'tab "Sums"'),
    ],
    ids=["column", "blank deck", "doubled row", "encoding", "no cards", "tab"],
)
def test_a_doubt_is_said_once_with_its_line(data, line, words):
    _, at, said = doubted(data)
    assert at == line and words in said


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (CLEAN.replace("good,He", ",He"), ":2: the deck is missing"),
        (DITTO.replace("evil,", "#evil,"), ":6: the deck is missing"),
        (CLEAN + "good,Zoë,1,hero,4\n", ':7: "Zoë" is already in this deck, on line 3'),
        (CLEAN + delimited(ROWS[1:2]), ':7: "He-Man" is already in this deck, on line 2'),
        (HEADER + "good,A,,hero,1\n" * 1001, ":1002: more than the limit of 1000 copies"),
        ("no,deck,name,type,force\n#1,good,A,hero,\n", ":2: the force is missing"),
        (headed("deck", "Title", "Card", *ROWS[0][3:]), 'head the right one "name"'),
        (workbook(Old=ROWS, New=ROWS), 'as in "cards.csv#Old"'),
        (workbook(good=GOOD, evil=[*EVIL, ["evil", "B", 1, "hero"]]), "#evil:4: the force is"),
    ],
    ids=range(9),
)
def test_what_cannot_be_settled_is_refused_with_its_line(data, words):
    assert words in refusal(data)


def test_an_encoding_can_be_named():
    polish = CLEAN.replace("Zoë", "Żółw").encode("cp1250")
    assert "cards.csv#cp1250" in doubted(polish)[2]
    assert rules(polish, "motu", "#cp1250").cards[1].name == "Żółw"
    assert "not valid utf-8" in refusal(polish, "motu", "#utf-8")
    assert all("no encoding" in refusal(polish, "motu", name) for name in ("#polish", "#hex"))


def test_a_zero_that_stands_in_for_a_result_is_refused():
    def saved(result):
        with zipfile.ZipFile(
            io.BytesIO(workbook(A=[*ROWS, ["good", "A", 1, "hero", "=5+5"]]))
        ) as z:
            parts = {name: z.read(name).decode() for name in z.namelist()}
        value = f"</f><v>{result}</v>"
        return archive({k: re.sub(r"</f><v ?(/>|></v>)", value, v) for k, v in parts.items()})

    assert ":7: the force in cell E7 is a formula with no saved result" in refusal(saved(0))
    assert rules(saved(10)).cards[-1].force == 10


def test_a_name_may_begin_with_a_quote():
    text = delimited(ROWS, "\t").replace("Zoë", '"Big" Zoë')
    assert [card.name for card in rules(text).cards][1:3] == ['"Big" Zoë', "Power Sword"]


@pytest.mark.parametrize(
    "pair", [("राम", "रमा"), ("Axe", "Axe+"), ("Axe +1", "Axe -1"), ("A♠", "A♥")], ids=range(4)
)
def test_names_that_differ_in_a_mark_are_two_cards_in_notation_too(pair):
    rules(CLEAN + "".join(f"good,{name},1,weapon,1\n" for name in pair))
    dialect = dialect_of(rc.load("motu", set={"cards": "cards.csv"}))
    for name in pair:
        (written,) = dialect.write([Step("draw", "good", name, name)])
        assert dialect.read("good", written)[0].text == name
        assert dialect.read("good", f"plays He-Man + {name}")[1].card == name


def test_a_slip_in_a_decks_name_is_an_error_in_the_games_own_sheet_too(duel):
    slip = DUEL + "soutx,Extra,1,2\n"
    assert refusal(slip, duel) == 'cards.csv:5: no deck "soutx"; did you mean "south"?'
    Path("duel/cards.csv").write_text(slip)
    with pytest.raises(rc.InputError, match=r"cards\.csv:5: no deck"):
        rc.load("duel")


def test_a_deck_with_no_seat_and_a_seat_with_no_deck_are_told(duel):
    _, line, said = doubted(DUEL + "market,Coin,1,2\n", duel)
    assert line == 5 and 'no seat has the deck "market"' in said
    assert doubted(DUEL.replace("south", "north"), duel)[2] == "the south deck has no cards"


def test_a_shared_deck_is_no_fault_if_it_is_laid_or_listed(duel):
    def lay(rules, kit, seats):
        table = duel.table(rules, kit, seats)
        table.spent["north"] = rules.deck("mouth")
        return table

    text = DUEL + "mouth,Coin,1,2\n"
    assert rules(text, replace(duel, table=lay)).decks["mouth"] == ["Coin"]
    Path("own.csv").write_text(text)
    sheet = rc.sheet_of(duel.sheet.card, "own.csv", decks=("north", "south", "mouth"))
    listed = replace(duel, sheet=sheet)
    assert rc.load(listed).rules.decks["mouth"] == ["Coin"]
    assert 'no deck "market"' in refusal(text + "market,Coin,1,2\n", listed)


def test_a_sixth_winx_deck_sits_down_by_name():
    text = load_game("winx").sheet.path.read_text()
    sixth = (line for line in text.splitlines() if line.startswith("tecna,"))
    rules(text + "\n".join(sixth).replace("tecna", "roxy").replace("Tecna", "Roxy"), "winx")
    chart = rc.load("winx", set={"cards": "cards.csv"})
    assert chart.seats(["Roxy", "BLOOM"]) == ("roxy", "bloom")
    with pytest.warns(rc.InputWarning, match="--players bloom,roxy"):
        assert "roxy" not in chart.seats(5)


def test_the_example_of_seating_a_spare_deck_can_be_pasted_into_a_shell():
    text = load_game("winx").sheet.path.read_text()
    sixth = (line for line in text.splitlines() if line.startswith("tecna,"))
    rules(text + "\n".join(sixth).replace("tecna", "zoë").replace("Tecna", "Zoë"), "winx")
    with pytest.warns(rc.InputWarning, match=re.escape(shell_line("--players", "bloom,zoë"))):
        rc.load("winx", set={"cards": "cards.csv"}).seats(5)


def test_a_warning_comes_once_however_often_the_sheet_is_loaded():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("default")
        for _ in range(3):
            rules(CLEAN.encode("cp1252"))
    assert len(caught) == 1


def test_warnings_can_be_told_as_plain_lines():
    said = []
    with cautions_to(said.append):
        for _ in range(2):
            rules(CLEAN.replace("good,Power", ",Power"))
    assert said == ['warning: cards.csv:4: the deck is blank, and is taken to be "good" as above']


def test_a_command_warns_on_stderr_and_keeps_its_json_clean(shell):
    Path("cards.csv").write_text(CLEAN.replace("count", "How many"), encoding="utf-8")
    done = shell("rules", "motu", "--set", "cards=cards.csv", "--json")
    assert len(json.loads(done.stdout)["cards"]) == 5
    (line,) = done.stderr.splitlines()
    assert line.startswith('warning: cards.csv:1: the column "How many" is passed over')
