"""Two whole games that are short enough to check by eye, and their logs as editable lines."""

import json

from scripted import Script
from winx_scenes import new_game

from rulechart.events.header import Seat
from rulechart.events.log import Log
from rulechart.model.editions.loading import load


def log_of(run):
    return Log(run.chart.header([Seat(seat, "script") for seat in run.seats]), run.events)


def motu_log():
    """Turn 1 is a tie at 17. In turn 2 Good wins 25 to 9, and both of Evil's Leaders fall."""
    game = Script(load("motu", set={"hand_size": 2, "leaders_lost": "each_name"}))
    game.give("He-Man", "Battle Armor", "Skeletor", "Spiked Club", "keep", "keep")
    game.give("play He-Man", "attach Battle Armor to He-Man", "done")
    game.give("play Skeletor", "attach Spiked Club to Skeletor", "done")
    game.give("Teela", "Mace", "Skeletor", "Scare Glow", "discard Mace", "keep", "keep")
    game.give("Cosmic Key", "play Teela", "attach Cosmic Key to Teela", "done")
    return log_of(game.give("play Skeletor", "done").run)


def winx_log():
    """Bloom ties at 4, then beats a 3 with the only Ring. A score of 4 is enough."""
    game = new_game(hand_size=2, rings=1, score_to_beat=3)
    game.give("Fire", "Surge", "put Fire on Bloom Starter", "done", "keep")
    return log_of(game.give("pass", "4", "pass", "pass", "3 ring", "pass").run)


def lines_of(log):
    """The header, then the events. The file's line N is item N - 1."""
    return [json.loads(line) for line in log.encode().splitlines()]


def text_of(lines):
    return "".join(json.dumps(line) + "\n" for line in lines)


def line_with(lines, **fields):
    """The number of the first line that has these fields."""
    return next(n for n, line in enumerate(lines, 1) if fields.items() <= line.items())
