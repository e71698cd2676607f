"""The shipped sheet against the rulebook's two card lists."""

from collections import Counter

import pytest
from scripted import cards

from rulechart.model.editions.loading import load

# By deck and the rulebook's letters: each card's name, its Force, and its copies if not one.
LISTS = {
    ("good", "H"): (
        "He-Man 10 x6, Prince Adam 3, She-Ra 9, King Randor 8, Sorceress 4, Man-At-Arms 7, "
        "Teela 6, Ram-Man 8, Fisto 9, Mekaneck 4, Moss Man 6, Gwildor 3, Man-E-Faces 7, "
        "Rio Blast 6, Extendar 6, Roboto 8, Rotar 6, Snout Spout 5, Clamp Champ 8, Stondar 7, "
        "Rokkon 6"
    ),
    ("good", "C"): ("Orco 5, Granamyr 9, Tytus 9"),
    ("good", "HF"): ("Buzz-Off 5, Stratos 4, Sy-Klone 9"),
    ("good", "W"): (
        "MegaLaser 8, Laser Rifle 6, Battle Armor 7, Blast Pistol 5, Power Sword 10, Sword 4, "
        "Battle Axe 4, Reflecting Shield 3, Mace 2, Cosmic Key 9"
    ),
    ("good", "S"): ("Thunder Punch power 10"),
    ("good", "V"): (
        "Atak Trak 4, Battle Cat/Cringer 8, Laser Bolt 6, Road Ripper 4, Stridor 5, Bashasaurus 8"
    ),
    ("good", "VF"): ("Battle Ram 8, Blaster Hawk 7, Wind Raider 4, Zoar 5"),
    ("good", "P"): (
        "Team Up with Enemies 10, Creation 9, Defend Castle Grayskull 10, Rescue Mission 10, "
        "Teamwork 10, Teleportation 10, Enemies Fight 10, Mysterious Figure 10, "
        "Trick Opponents 10, Return to Normal 10"
    ),
    ("evil", "H"): (
        "Skeletor 9 x6, Scare Glow 8, Beast Man 8, Blade 8, Trap Jaw 6, Stinkor 5, Clawful 6, "
        "Mer-Man 5, Two Bad 6, Spikor 7, Ninjor 7, Tri-Klops 8, Faker 6, Webstor 5, Whiplash 7, "
        "Evil-Lyn 6, Jitsu 8, Saurod 8, Karg 7, Twistoid 7, Strongarm 7"
    ),
    ("evil", "C"): ("Minions 4 x5, Battle Bones 9"),
    ("evil", "W"): (
        "Artileray 8, Havok Staff 2, Whip 2, Crossbow 5 x2, Spiked Club 3, Ball & Chain 4, "
        "Magic Amulet 7, Dragon Armor 6, Terror Claws 3"
    ),
    ("evil", "VF"): ("Fright Fighter 7 x4, Screeech 5"),
    ("evil", "V"): ("Land Shark 8 x2, Night Stalker 6, Panthor 7, Spydor 8"),
    ("evil", "P"): (
        "Harness the Power 10, Disappear in a Mist 9, The Arena of Doom 10, The Evil Cloud 10, "
        "Storm-bringer Device 9, Take Control of Hero 10, Mystic Crystal 10, Machine 10, "
        "Temple of Darkness 10, Steal Magical Artifact 10"
    ),
}
TRAITS = {
    "leader": "He-Man, Prince Adam, She-Ra, King Randor, Skeletor, Scare Glow",
    "spy": "Mekaneck, Moss Man, Ninjor, Tri-Klops",
    "spell caster": (
        "Sorceress, Teela, Orco, Granamyr, Gwildor, Cosmic Key, "
        "Skeletor, Scare Glow, Evil-Lyn, Magic Amulet"
    ),
}
COLUMNS = (
    *("names", "cards", "force", "hero", "creature", "weapon", "vehicle", "special", "plot"),
    *("leader", "flying", "spy", "spell caster"),
)
TOTALS = {
    "good": (58, 63, 453, 29, 3, 10, 10, 1, 10, 9, 7, 2, 6),
    "evil": (48, 62, 431, 26, 6, 10, 10, 0, 10, 7, 5, 2, 9),
}


@pytest.fixture
def sheet():
    return load("motu").rules.cards


def test_every_card_has_its_printed_type_force_and_count(sheet):
    found = {}
    for card in sheet:
        letters = card.type[0].upper() + "F" * ("flying" in card.traits)
        copies = f" x{card.count}" if card.count != 1 else ""
        found.setdefault((card.deck, letters), set()).add(f"{card.name} {card.force}{copies}")
    assert found == {kind: set(cards(listed)) for kind, listed in LISTS.items()}


@pytest.mark.parametrize("trait", TRAITS)
def test_the_traits_are_on_the_right_cards(sheet, trait):
    assert {card.name for card in sheet if trait in card.traits} == set(cards(TRAITS[trait]))


def test_five_cards_have_a_rule_of_their_own(sheet):
    assert {card.name: card.ability for card in sheet if card.ability} == {
        "Man-At-Arms": ("takes 2 weapons",),
        "Power Sword": ("only on He-Man",),
        "Thunder Punch power": ("only on He-Man",),
        "Havok Staff": ("force 9 on Skeletor",),
        "Whip": ("disarm",),
    }


@pytest.mark.parametrize("deck", TOTALS)
def test_a_deck_adds_up(sheet, deck):
    totals = Counter()
    for card in sheet:
        if card.deck == deck:
            totals.update(names=1, force=card.force * card.count)
            totals.update(dict.fromkeys(("cards", card.type, *card.traits), card.count))
    assert tuple(totals[column] for column in COLUMNS) == TOTALS[deck]
