import csv
import io
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from spreadsheets import CLEAN, HEADER, ROWS, delimited, ods, ods_rows, xlsx, xlsx_rows

import rulechart as rc

pytestmark = pytest.mark.filterwarnings("ignore::rulechart.events.problems.InputWarning")

SHOUTED = [
    [cell.upper() for cell in ROWS[0]],
    *([r[0].title(), *r[1:3], r[3].upper(), *r[4:]] for r in ROWS[1:]),
]
TITLED = [["Our cards"], [], *ROWS[:3], [""] * 7, *ROWS[3:]]


def by_openpyxl(rows):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append([int(cell) if cell.isdigit() else cell or None for cell in row])
    book.save(out)
    return out.getvalue()


FORMS = {
    "semicolons": delimited(ROWS, ";").encode(),
    "tabs": delimited(ROWS, "\t").encode(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Windows-1252": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "UTF-16": delimited(ROWS, "\t").encode("utf-16"),
    "all quoted": delimited(ROWS, quoting=csv.QUOTE_ALL).encode(),
    "letter case": delimited(SHOUTED).encode(),
    "column order": delimited([row[::-1] for row in ROWS]).encode(),
    "extra column": delimited([[*row, "notes"] for row in ROWS]).encode(),
    "title and blank rows": delimited(TITLED).encode(),
    "7.0 for 7": CLEAN.replace(",10,", ",10.0,").replace(",6,", ",6.00,").encode(),
    "the rulebook's letters": CLEAN.replace("hero,3,flying; ", "HF,3,")
    .replace("weapon,", "W,")
    .encode(),
    "xlsx": xlsx(xlsx_rows(TITLED)),
    "xlsx from openpyxl": by_openpyxl(TITLED),
    "ods": ods(ods_rows(TITLED)),
}


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("sheets") / "cards.csv"

    def cards(data, game="motu"):
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
        return rc.load(game, set={"cards": path}).rules.cards

    return cards


def problems(load, data):
    with pytest.raises(rc.InputError) as refused:
        load(data)
    return [(problem.line, problem.message) for problem in refused.value.problems]


def test_the_clean_sheet_reads_as_written(load):
    zoe = load(CLEAN)[1]
    assert (zoe.name, zoe.count, zoe.type, zoe.force) == ("Zoë", 1, "hero", 3)
    assert (zoe.traits, zoe.ability) == (("flying", "spell caster"), ("takes 2 weapons",))


@pytest.mark.parametrize("form", FORMS)
def test_a_sheet_as_people_save_it_gives_the_same_cards(load, form):
    assert load(FORMS[form]) == load(CLEAN)


def test_all_the_errors_in_a_sheet_come_in_one_run(load):
    broken = CLEAN.replace("10,leader", "ten,leader").replace("; spell caster,t", "; spellcastr,t")
    assert problems(load, broken.replace("on Skeletor", "on Skelitor")) == [
        (2, 'the force must be a whole number, not "ten"'),
        (3, 'no trait "spellcastr"; did you mean "spell caster"?'),
        (6, 'no card "Skelitor"; did you mean "Skeletor"?'),
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (CLEAN.replace(",10,leader", ",1.000,leader"), "whole number"),
        (CLEAN.replace(",10,leader", ",7.5,leader"), "whole number"),
        (CLEAN.replace('"Staff, Havok"', "Staff, Havok"), "put quotes"),
        (CLEAN.replace('Havok"', "Havok"), "is not closed"),
        (CLEAN.replace("traits", "force"), "is there 2 times"),
        (CLEAN.replace("traits", "trait"), 'did you mean "traits"'),
        (CLEAN.replace("Power Sword", "heman"), "already in this deck"),
        (CLEAN.replace("Zoë", "Скелетор").encode("cp1251"), "save the file as UTF-8"),
        (CLEAN.replace(",10,leader", ",#REF!,leader"), "formula error"),
        (
            by_openpyxl([ROWS[0], ["good", "A", "1", "hero", "=1+1"]]),
            "formula with no saved result",
        ),
        (FORMS["xlsx"][:-30], "damaged"),
        (HEADER, "no cards"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_an_ambiguous_sheet_gets_a_message_that_names_the_cause(load, data, cause):
    assert any(cause in message for _, message in problems(load, data))


@pytest.mark.parametrize("game", ["motu", "winx"])
@pytest.mark.parametrize("rules", ["default", "printed"])
def test_an_export_loads_back_as_the_same_rules(cli, game, rules):
    assert cli("rules", game, "--rules", rules, "--export", "out").returncode == 0
    assert rc.load(game, "out/rules.toml").rules == rc.load(game, rules).rules
    assert cli("rules", game, "--export", "out").returncode == 2


def test_a_name_that_begins_like_a_formula_stays_text(cli):
    Path("cards.csv").write_text(CLEAN.replace("Zoë", "=SUM(A1)"))
    cli("rules", "motu", "--set", "cards=cards.csv", "--export", "out")
    assert "good,'=SUM(A1)," in Path("out/cards.csv").read_text()
    assert rc.load("motu", "out/rules.toml").rules.cards[1].name == "=SUM(A1)"


@settings(max_examples=max(300, settings.default.max_examples))
@given(
    st.sampled_from(list(FORMS.values())),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 9), st.binary(max_size=6)), max_size=4),
)
def test_any_bytes_give_cards_or_a_clear_error(load, data, damage):
    for share, length, new in damage:
        at = int(share * len(data))
        data = data[:at] + new + data[at + length :]
    try:
        assert load(data)
    except rc.InputError as error:
        assert all(problem.file and problem.message for problem in error.problems)
