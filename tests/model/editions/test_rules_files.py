import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from spreadsheets import CLEAN

import rulechart as rc

EXAMPLE = """\
game = "winx"
base = "printed"            # or "default"
key_on_tie = "ignore"
hand_size = 7
die = ["3", "4 ring", "5 key", "6", "8 ring", "9"]
"""


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rules")
    (folder / "mine.csv").write_text(CLEAN, encoding="utf-8")

    def rules(data, game="winx", *edits):
        (path := folder / "rules.toml").write_bytes(
            data if isinstance(data, bytes) else data.encode()
        )
        return rc.load(game, path, edits).rules

    return rules


def test_a_rules_file_edits_its_base(load):
    rules = load(EXAMPLE)
    assert (rules["key_on_tie"], rules["captured"], rules["hand_size"]) == ("ignore", "open", 7)
    assert rules["die"] == ("3", "4 ring", "5 key", "6", "8 ring", "9")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_windows_editors_change_nothing(load, encoding):
    assert load(EXAMPLE.replace("\n", "\r\n").encode(encoding)) == load(EXAMPLE)


def test_set_wins_over_the_file_with_or_without_quotes(load):
    rules = load(EXAMPLE, "winx", "key_on_tie=release", 'captured="winx_only"', "die=2,3 ring")
    assert (rules["key_on_tie"], rules["captured"]) == ("release", "winx_only")
    assert rules["die"] == ("2", "3 ring")


def test_one_bonus_wins_over_all_seven_and_paths_start_from_the_file(load):
    rules = load('bonus_spy = 9\nbonus = 2\ncards = "mine.csv"', "motu")
    assert (rules["bonus_spy"], rules["bonus_hero"], len(rules.cards)) == (9, 2, 5)


def test_all_the_errors_in_a_file_come_in_one_run(load):
    with pytest.raises(rc.InputError) as refused:
        load('hand_sise = 7\nkey_on_tie = "ignor"\nrings = 0\ndie = ["4 rong"]\nrings2 = [')
    lines = [str(problem).rpartition("rules.toml:")[2] for problem in refused.value.problems]
    assert lines[:3] == [
        '1: winx has no key "hand_sise"; did you mean "hand_size"?',
        '2: key_on_tie has no option "ignor"; did you mean "ignore"?',
        "3: rings must be from 1 to 1000, not 0",
    ]
    assert [line[:2] for line in lines[3:]] == ["4:", "5:"]


def test_another_games_file_is_refused_in_one_line(load):
    with pytest.raises(rc.InputError, match=r'^\S+:1: these rules are for the game "winx"'):
        load(EXAMPLE, "motu")


PIECES = [*EXAMPLE.split(" "), "\n", "[", "]", "{", '"""', "cards", "1e9", "-1", "true", "\\"]


@pytest.mark.filterwarnings("ignore::rulechart.events.problems.InputWarning")
@settings(max_examples=max(300, settings.default.max_examples))
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4)).map(" ".join) | st.binary())
def test_any_text_gives_rules_or_a_clear_error(load, text):
    try:
        assert load(text).game == "winx"
    except rc.InputError as error:
        assert all(problem.file and problem.message for problem in error.problems)
