"""What `check` must find: in the two rulebooks with each statement of order deleted, and under
amendments that are sound alone. benchmarks/search.py tries them all, on ten seeds."""

import re
import shutil
from pathlib import Path
from typing import NamedTuple

import rulechart as rc
from rulechart.model.editions.catalog import shipped_rulebooks


class Deletion(NamedTuple):
    """`under` makes it reachable. The finding's subject is one of `subjects`."""

    game: str
    line: str
    under: dict[str, str]
    subjects: tuple[str, ...]
    kind: str = "conflict"


def with_each(rule, *others):
    return tuple("+".join(sorted([rule, other])) for other in others)


RESULTS = ("battle.win", "battle.lose")
SYMBOLS = with_each("magix.reroll", "symbol.ring", "symbol.key")
LAST_ON_TIE, KEY_ON_TIE = ("battle.tie+end.sunrise",), ("battle.tie+symbol.key",)
BOTH, WHIP = ("end.leaders",), ("battle.force+card.disarm",)
TO_CASUALTY = {"redraw_to": "casualty"}

DELETIONS = [
    Deletion("winx", "order symbol.ring before battle.tie, battle.win, battle.lose", {},
             with_each("symbol.ring", "battle.tie", *RESULTS)),
    # Only a lost battle puts cards in Cloud Tower for the Key to free, or not.
    Deletion("winx", "order symbol.key before symbol.ring, battle.win, battle.lose", {},
             ("battle.lose+symbol.key",)),
    Deletion("winx", "order end.sunrise overrides battle.tie",
             {"final_ring_on_tie": "stop"}, LAST_ON_TIE),
    Deletion("winx", "order battle.tie postpones end.sunrise to end of battle",
             {"final_ring_on_tie": "keep_rolling"}, LAST_ON_TIE),
    Deletion("winx", "order battle.win, battle.lose postpones end.sunrise to end of battle",
             {"final_ring_on_result": "resolve_first"}, with_each("end.sunrise", *RESULTS)),
    Deletion("winx", "order end.sunrise overrides battle.win, battle.lose",
             {"final_ring_on_result": "stop"}, with_each("end.sunrise", *RESULTS)),
    Deletion("winx", "order symbol.key before battle.tie", {"key_on_tie": "release"}, KEY_ON_TIE),
    Deletion("winx", "order battle.tie overrides symbol.key", {"key_on_tie": "ignore"}, KEY_ON_TIE),
    Deletion("winx", "order symbol.ring, symbol.key before magix.reroll",
             {"symbol_on_reroll": "fires"}, SYMBOLS),
    Deletion("winx", "order magix.reroll overrides symbol.ring, symbol.key",
             {"symbol_on_reroll": "cancelled"}, SYMBOLS),
    Deletion("winx", "order end.sunrise overrides magix.reroll",
             {"final_ring_on_reroll": "stop"}, ("end.sunrise+magix.reroll",)),
    Deletion("winx", "order magix.reroll postpones end.sunrise to end of battle",
             {"final_ring_on_reroll": "keep_rolling"}, ("end.sunrise+magix.reroll",)),
    Deletion("winx", "when deck runs out", {}, ("draw.fill", "magix.draw"), "gap"),
    Deletion("motu", "instead of end.leaders if", TO_CASUALTY | {"both_lose": "draw"}, BOTH),
    Deletion("motu", "order end.leaders(evil) overrides end.leaders(good)",
             TO_CASUALTY | {"both_lose": "good_wins"}, BOTH),
    Deletion("motu", "order end.leaders(good) overrides end.leaders(evil)",
             TO_CASUALTY | {"both_lose": "evil_wins"}, BOTH),
    Deletion("motu", "order card.disarm before battle.force",
             {"whip_timing": "before_scoring"}, WHIP),
    Deletion("motu", "order battle.force before card.disarm", {"whip_timing": "after_force"}, WHIP),
    # The printed decks have one Whip, so this is played with two.
    Deletion("motu", "order abilities by", {"Whip.count": "2"}, ("card.disarm",)),
    Deletion("motu", "set gainers(kind) to", {}, ("bonus.flying", "bonus.spy"), "gap"),
]  # fmt: skip


class Clash(NamedTuple):
    game: str
    amendments: tuple[Path, Path]
    subjects: tuple[str, ...]
    kind: str = "conflict"


EXAMPLES = Path(__file__).parents[2] / "examples"


def both(*names):
    return tuple(Path(__file__).with_name("clashes") / f"{name}.rules" for name in names)


CLASHES = {
    "two tie-breaks": Clash(
        "motu",
        (EXAMPLES / "motu" / "underdog.rules", *both("home_tie")),
        ("battle.home+battle.underdog",),
    ),
    "two cards set one Force": Clash(
        "motu", both("blessing", "curse"), ("card.blessing+card.curse",)
    ),
    "two cards cancel each other": Clash("motu", both("good_ward", "evil_ward"), ("card.cancel",)),
    "triggers set each other off": Clash(
        "winx", both("proud_ring", "held_point"), ("ring.point", "ring.proud"), "trap"
    ),
    "a ban leaves no move": Clash(
        "winx", both("small_hand", "keep_magix"), ("discard.any",), "gap"
    ),
}


def without(deletion, folder):
    """The game's own files in a folder, less that line and those under it."""
    source = shipped_rulebooks()[deletion.game]
    for file in (source.with_suffix(".strategy"), source.with_name("cards.csv")):
        shutil.copy(file, folder)
    line = re.escape(deletion.line)
    pattern = rf"(?m)^( +){line}.*\n(\1 .*\n)*|: {line}(?= *(#.*)?$)"
    text, count = re.subn(pattern, "", source.read_text())
    assert count == 1, deletion.line
    (path := Path(folder, source.name)).write_text(text)
    return rc.load(path, set=deletion.under)


def is_found(case, findings):
    causes = {each.cause for each in findings if each.fails and not each.declared}
    return any((case.kind, subject) in causes for subject in case.subjects)
