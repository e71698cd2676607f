"""Short games for the pages to show, with results that follow from the rulebooks."""

from pathlib import Path

import motu_scenes
import winx_scenes
from scripted import Script

from rulechart.events.header import Seat
from rulechart.events.log import Log
from rulechart.model.editions.loading import load
from rulechart.model.runners.engines import start_run
from rulechart.replays.record import Record

KUHN = Path(__file__).with_name("kuhn.py")
SIEGE = Path(__file__).with_name("siege.rules")


def recorded(run, start=None, *, file="", player="human", **header):
    seats = [Seat(seat, player) for seat in run.seats]
    return Record(run.chart, Log(run.chart.header(seats, start=start, **header), run.events, file))


def played_on(scene, *answers, **header):
    """A record that starts from where a scene waits."""
    start = scene.run.position()
    run = start_run(scene.run.chart, scene.run.seats, start)
    for answer in answers:
        run.answer(answer)
    return recorded(run, start, **header)


def duel(evil_plays="Skeletor", **rules):
    """Teela with the Cosmic Key against one fighter: 25 to 9 against Skeletor."""
    scene = motu_scenes.scene("battle", "Teela, Cosmic Key, Orco", "Skeletor, Blade", **rules)
    good = ("play Teela", "attach Cosmic Key to Teela", "done")
    return played_on(scene, *good, f"play {evil_plays}", "done", "Fisto")


def loan():
    """Stella's Sun makes Bloom's 5 points ready. The Trix roll 8 and a Ring, and capture her."""
    scene = winx_scenes.battle("Bloom Pair + Fire + Sun", ring=1, score=4)
    return played_on(scene, "8 ring")


def kuhn(first="King", second="Jack", moves=("bet", "call"), **header):
    return recorded(Script(load(str(KUHN))).give(first, second, *moves).run, **header)


def answered(chart, *answers, players=None):
    run = start_run(chart, chart.seats(players))
    for answer in answers:
        run.answer(answer)
    return recorded(run)


def siege_with(folder, *edits, rules="default"):
    """Siege, with each old text replaced by its new one."""
    text = SIEGE.read_text(encoding="utf-8")
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    (file := folder / "siege.rules").write_text(text, encoding="utf-8")
    return load(file, rules)
