import pytest
from kuhn_edits import KUHN, edited_kuhn

import rulechart as rc

TOLD_TO_ALL = "\n    def seen_by(self, seat):\n        return self\n"


@pytest.mark.parametrize(
    ("game", "rules", "changes", "games"),
    [
        ("motu", "default", {"hand_size": 5, "turn_limit": 3}, 1),
        ("motu", "printed", {"attendance": True, "hand_size": 4, "turn_limit": 3}, 1),
        ("winx", "default", {"rings": 1, "turn_limit": 6}, 4),
        ("winx", "printed", {"power_play": "may_fail", "opening_hand": "full", "turn_limit": 6}, 1),
        (KUHN, "default", {}, 4),
    ],
)
def test_the_game_conforms(game, rules, changes, games):
    rc.assert_conforms(game, rules, changes, games=games)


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
        ('    seats=("first"', '    greedy=lambda *_: "raise",\n    seats=("first"', "greedy bots"),
        (
            "        table.to_act = OTHER[self.seat]\n",
            "        table.to_act = OTHER[self.seat]\n" + TOLD_TO_ALL,
            "Dealt tells second of .* the zone hand of first",
        ),
        (
            '("check", "bet")',
            'list({"check", "bet", *(f"bet {chips}" for chips in range(9))})',
            "betting.opening lists its options in another order",
        ),
        ('("check", "bet")', '("check", "bet", "bet  ")', "notation"),
        ("unless=first_is_higher", "when=first_is_higher", "Play halts at showdown"),
    ],
)
def test_a_faulty_game_does_not(tmp_path, old, new, fault):
    path, _ = edited_kuhn(tmp_path, old, new)
    with pytest.raises(AssertionError, match=fault):
        rc.assert_conforms(path, games=20)


def test_a_card_may_be_shown_on_its_way_to_a_hand(tmp_path):
    last = "        table.to_act = OTHER[self.seat]\n"
    shown = "\n    def reveals(self):\n        return [self.card]\n"
    rc.assert_conforms(edited_kuhn(tmp_path, last, last + TOLD_TO_ALL + shown)[0], games=2)
