"""Which decks may be played, and by how many."""

import pytest
from winx_scenes import SHEET, new_game, small_winx

from rulechart.events.errors import InputError
from rulechart.model.editions.loading import load


def refusal(tmp_path, text):
    sheet = tmp_path / "cards.csv"
    sheet.write_text(text)
    with pytest.raises(InputError) as refused:
        small_winx(cards=str(sheet), deck_minimum=1)
    return str(refused.value)


def with_characters(**named):
    """The small sheet, with a character written against some cards."""
    head, *rows = SHEET.read_text().splitlines()
    rows = [f"{row},{named.get(row.split(',')[1].replace(' ', '_'), '')}" for row in rows]
    return "\n".join([f"{head},character", *rows])


def test_the_minimum_is_thirty_and_counts_the_starter(tmp_path):
    def with_powers(count):
        sheet = tmp_path / f"{count}.csv"
        sheet.write_text(SHEET.read_text().replace(",6,power", f",{count},power"))
        return load("winx", set={"cards": str(sheet)})

    assert len(with_powers(19).rules.decks["bloom"]) == 30
    with pytest.raises(InputError, match=r"Bloom deck has 29 cards .*setup\.deck"):
        with_powers(18)


def test_a_deck_holds_one_characters_winx(tmp_path):
    message = refusal(tmp_path, with_characters(Bloom_Pair="Stella"))
    assert all(word in message for word in ("Bloom deck", "Stella", "setup.deck"))


def test_two_decks_cannot_be_the_same_character(tmp_path):
    second = dict.fromkeys(("Musa_Starter", "Musa_Pair", "Musa_Small"), "Bloom")
    assert "setup.players" in refusal(tmp_path, with_characters(**second))


@pytest.mark.parametrize("row", ["Bloom Starter,1,winx", "Bloom Starter,2,starter"])
def test_a_deck_has_exactly_one_starter(tmp_path, row):
    text = SHEET.read_text().replace("Bloom Starter,1,starter", row)
    assert "setup.starter" in refusal(tmp_path, text)


@pytest.mark.parametrize("players", [1, 6, ["bloom"]])
def test_too_few_or_too_many_players_are_refused(players):
    with pytest.raises(InputError, match="2 to 5 players"):
        new_game(players)


def test_two_players_cannot_share_a_deck():
    with pytest.raises(InputError, match="only once"):
        new_game(["bloom", "bloom"])


def test_the_shipped_set_has_five_characters_needs_loans_and_uses_every_effect():
    rules = load("winx").rules
    assert list(rules.decks) == ["bloom", "stella", "flora", "musa", "tecna"]
    for deck in rules.decks:
        own = [card for card in rules.cards if card.deck == deck and card.count]
        gives = {card.gives or card.name for card in own if card.type == "power"}
        assert {edge for card in own for edge in card.edges} - gives
    effects = {card.effect.split()[0] for card in rules.cards if card.effect and card.count}
    assert effects == {"boost", "reroll", "draw", "rescue", "wild", "hold"}
    assert {face.partition(" ")[2] for face in rules["die"]} == {"", "ring", "key"}
