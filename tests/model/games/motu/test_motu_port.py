"""Masters of the Universe as a rulebook plays just as the game in Python does."""

import pytest
from ports import every_pair, in_lockstep, rulebook_of

import rulechart as rc
from rulechart.model.language.play.copies import name_of

RULEBOOK = rulebook_of("motu")
OPTIONS = {ruling.key: [*ruling.options] for ruling in rc.load("motu").game.rulings}
CHOICES = OPTIONS | {
    "attendance": [False, True],
    "hand_size": [10, 4, 14],
    "redraw_limit": [5, 0, 12],
    "max_fighters": [4, 1, 6],
}
PAIRS = every_pair(CHOICES)
BONUSES = ("flying", "spy", "vehicle", "creature", "hero", "spell_caster", "weapon")
POINTS = {f"bonus_{bonus}": 2**at for at, bonus in enumerate(BONUSES)}

# Small decks, so that rare rules come up: both sides disarm, and some names are in both.
ARSENAL = """deck,name,count,type,force,traits,ability
good,King,2,hero,3,leader,takes 3 weapons
good,Owl,1,creature,2,leader; flying; spy,disarm
good,Twin,2,hero,2,flying,
good,Monk,1,hero,2,Spell Caster,0 weapons
good,Lash,2,weapon,1,,disarm
good,Wand,2,weapon,1,spell caster,force 4 on King; force 0 on Twin
good,Cart,2,vehicle,1,spy,only on King; only on Monk
good,Hoot,1,special,2,,only on Owl; only on Twin
good,Ruse,2,plot,1,spy,disarm
evil,Queen,2,hero,3,leader; spell caster,Takes 2 Weapons
evil,Twin,2,hero,2,spy,
evil,Rat,3,creature,1,,
evil,Lash,2,weapon,2,,disarm; only on Queen
evil,Crown,1,weapon,1,leader,force 3 on Twin
evil,Pike,2,weapon,2,flying,
evil,Bat,2,vehicle,1,flying,force 2 on Queen
evil,Curse,2,special,1,spell caster,
evil,Ghost,0,hero,9,leader,
"""
# Level forces and one Leader each: ties, and both Leaders falling together.
MIRROR = "deck,name,count,type,force,traits,ability\n" + "".join(
    f"{deck},{row}\n"
    for deck in ("good", "evil")
    for row in ("Chief,1,hero,1,leader,", "Guard,2,hero,1,,", "Whip,2,weapon,0,,disarm")
)

TOLD = {
    "reshuffled": ("seat", "size"),
    "rolled": ("seat", "face", "card"),
    "redrew": ("seat", "cards", "pile"),
    "shown": ("seat", "play"),
    "whipped": ("seat", "card", "hero"),
    "dropped": ("seat", "hero", "card"),
    "force_counted": ("seat", "cards", "forces"),
    "bonus": ("seat", "bonus", "points", "has", "against"),
    "fought": ("totals", "winner"),
    "discarded": ("seat", "pile", "played", "hand"),
}


def told(run, events):
    """A rulebook's face is a number, and its totals are a list."""
    plain = {"face": str, "totals": lambda each: each if type(each) is tuple else (*each.values(),)}
    return [
        (event.type, *(plain.get(f, lambda each: each)(getattr(event, f)) for f in fields))
        for event in events
        if (fields := TOLD.get(event.type))
    ]


def old_zones(run, events):
    return [
        (
            s.deck,
            s.hand,
            s.absent,
            s.thrown,
            s.reserve,
            s.casualty,
            s.shown and s.played() != [],
            sorted([*s.fighters, *([card] for card in s.extras)]),
        )
        for s in run.table.sides.values()
    ]


def new_zones(run, events):
    table, found = run.table, []
    for seat in run.seats:
        names = ("deck", "hand", "absent", "thrown_in", "reserve", "casualty")
        piles = [[*map(name_of, table.piles[f"{seat}.{name}"])] for name in names]
        up, down = table.piles[f"{seat}.play"], table.piles[f"{seat}.face_down"]
        stacks = sorted([*map(name_of, table.with_loads([card]))] for card in up + down)
        found.append((*piles, up != [], stacks))
    return found


def gauges(run, events):
    """A rulebook shows a total of 0 before Force is counted, and the last totals at the end."""
    shown = (each for each in run.table.gauges() if each.plotted or (each.value and not run.over))
    return {(gauge.name, gauge.seat, gauge.value) for gauge in shown}


VIEWS = {"events": (told, told), "zones": (old_zones, new_zones), "gauges": (gauges, gauges)}


def both(rules="default", rulebook=RULEBOOK, **changes):
    return rc.load("motu", rules, set=changes), rc.load(rulebook, rules, set=changes)


def compare(charts, seed, bots="random"):
    played = in_lockstep(*charts, seed, bots=bots, views=VIEWS)
    assert played.new.result or played.new.halted.reason == "turn_limit"
    return played


@pytest.fixture(scope="module")
def sheets(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sheets")
    for name, text in {"arsenal": ARSENAL, "mirror": MIRROR}.items():
        (folder / f"{name}.csv").write_text(text)
    return {path.stem: str(path) for path in folder.iterdir()}
