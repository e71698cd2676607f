"""Sheets that are odd or very large, and that the first release loaded."""

import re
from pathlib import Path

import pytest

import rulechart as rc
from rulechart.model import games


def with_sheet(game, folder, edit, **changes):
    home = Path(games.__file__).with_name(game)
    (sheet := folder / "cards.csv").write_text(
        edit((home / "cards.csv").read_text("utf-8")), "utf-8"
    )
    return rc.load(home / f"{game}.rules", set={"cards": sheet, **changes})


@pytest.mark.parametrize("name", ["trix", "winx"])
def test_a_deck_may_have_the_name_of_a_side(tmp_path, name):
    chart = with_sheet(
        "winx", tmp_path, lambda rows: re.sub("(?m)^stella,", f"{name},", rows), rings=1
    )
    # With one Ring, nobody passes 20 points.
    assert rc.play(chart, 1, players=2).log.events[-1].payoffs == {"bloom": -1, name: -1}
    report = rc.simulate(chart, 3, players=2, engine="native").report()
    assert (report["wins"]["trix"], report["payoffs"][name]["value"]) == (3, -1)


def test_a_deck_may_hold_thousands_of_cards(tmp_path):
    more = "".join(f"good,Guard {n},1000,creature,1,,\n" for n in range(12))
    chart = with_sheet("motu", tmp_path, lambda rows: rows + more, turn_limit=1)
    assert len(rc.start(chart).prompt.options) == 12_063
    assert len(rc.replay(rc.play(chart, 1), engine="fast").battles) == 1
