import pytest
from kuhn_edits import KUHN, edited_kuhn

import rulechart as rc


@pytest.mark.parametrize(
    ("game", "rules", "changes"),
    [
        ("motu", "default", {}),
        ("motu", "printed", {"attendance": True}),
        ("winx", "default", {}),
        ("winx", "printed", {"power_play": "may_fail", "opening_hand": "full"}),
        (KUHN, "default", {}),
    ],
)
def test_the_game_conforms(game, rules, changes):
    rc.assert_conforms(game, rules, {"turn_limit": 25, **changes}, games=4)


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("        table.deck.remove(self.card)\n", "", "No card is lost or doubled"),
        (
            "    return Acted(",
            "    table.stakes['first'] += 1\n    return Acted(",
            "folding the log",
        ),
        ('("check", "bet")', '("check", "bet", "bet")', "lists a move twice"),
        ('("call", "fold")', '("call", "fold")[: 1 + ("King" in table.deck)]', "cannot see"),
        ('"Stake", chips', '"Stake", len("".join(self.deck))', "a gauge shows"),
        (
            '    seats=("first"',
            '    all_moves=lambda rules: ["bet"],\n    seats=("first"',
            "leaves out",
        ),
        ("unless=first_is_higher", "when=first_is_higher", "Play halts at showdown"),
    ],
)
def test_a_faulty_game_does_not(tmp_path, old, new, fault):
    path, _ = edited_kuhn(tmp_path, old, new)
    with pytest.raises(AssertionError, match=fault):
        rc.assert_conforms(path, games=20)
