import rulechart as rc
from rulechart.replays.story import tell


class Dealt(rc.Draw):
    pass


class Stole(rc.Draw):
    def tell(self):
        return f"North steals {self.card}."


def test_draws_share_a_line_unless_the_game_has_its_own_words_for_them():
    draws = [(Dealt, "Ace"), (Dealt, "Two"), (Stole, "King"), (Dealt, "Six")]
    assert list(tell([kind(seat="north", card=card) for kind, card in draws])) == [
        "  North draws Ace, Two.",
        "  North steals King.",
        "  North draws Six.",
    ]
