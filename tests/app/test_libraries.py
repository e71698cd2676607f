"""What rulechart needs of each library. CI runs this with the oldest versions allowed, too."""

from pathlib import Path

from spreadsheets import ROWS, xlsx, xlsx_rows

import rulechart as rc


def test_calamine_reads_past_a_formula_error_that_is_newer_than_the_format(cli):
    aside = '<row r="40"><c r="Z40" t="e"><v>#SPILL!</v></c></row>'
    Path("plain.xlsx").write_bytes(xlsx(xlsx_rows(ROWS)))
    Path("spilt.xlsx").write_bytes(xlsx(xlsx_rows(ROWS) + aside))
    plain, spilt = (rc.load("motu", set={"cards": f"{n}.xlsx"}) for n in ("plain", "spilt"))
    assert spilt.rules.cards == plain.rules.cards


def test_rich_draws_the_table(shell):
    done = shell("play", "motu", "--human", "good", "--seed", 1, input="table\nquit\n")
    assert done.returncode == 0 and "Good (you)" in done.stdout


def test_graphviz_draws_the_formats_that_need_its_plugins():
    drawing = rc.diagram("motu")
    assert drawing.written("png").startswith(b"\x89PNG")
    assert drawing.written("pdf").startswith(b"%PDF")
