"""What a release offered keeps working, and what it stored keeps opening.

The files in frozen/ are never edited. The surface only grows: add the lines that this prints.
"""

import inspect
import json
from pathlib import Path

import pytest
import typer.main

import rulechart as rc
from rulechart.cli import build

FROZEN = Path(__file__).with_name("frozen")
MEMBERS = {
    "Chart": "game rules clauses player_counts",
    "Record": "chart log faults save notation",
    "Replay": "record events table status winner battles faults story notation report until",
    "Run": "seats table prompt over result halted events answer copy sample key position",
}
REPORTS = [
    ("replay", FROZEN / "winx-1.jsonl"),
    ("diff", FROZEN / "motu-1.jsonl", FROZEN / "motu-notation-1.txt"),
    ("diff", "winx", FROZEN / "winx-rules-1.toml", "--set", "power_play=may_fail"),
    ("check", "motu", "--rules", "printed", "--budget", "1"),
    ("regress", FROZEN / "motu-1.jsonl", "--set", "bonus=6"),
    ("simulate", "winx", "--games", "4", "--against", "printed"),
    ("rules", "motu"),
]


def signature(name, thing):
    yield name
    if inspect.isfunction(thing) or (inspect.isclass(thing) and name not in MEMBERS):
        for at, each in enumerate(inspect.signature(thing).parameters.values()):
            place = "keyword" if each.kind is each.KEYWORD_ONLY else at
            need = "needed" if each.default is each.empty else "optional"
            if each.name != "self":
                yield f"{name}({each.name}: {place}, {need})"


def python_surface():
    made = {"Chart": rc.load("motu"), "Run": rc.start("motu"), "Record": rc.play("motu")}
    made["Replay"] = rc.replay(made["Record"])
    for name in rc.__all__:
        yield from signature(name, getattr(rc, name))
        for member in MEMBERS.get(name, "").split():
            found = getattr(made[name], member)
            yield from signature(f"{name}.{member}", getattr(found, "__func__", None))


def command_surface():
    for name, command in typer.main.get_command(build()).commands.items():
        yield from (f"rulechart {name} {flag}" for each in command.params for flag in each.opts)


def json_surface(cli):
    for command in REPORTS:
        for key, value in json.loads(cli(*command, "--json").stdout).items():
            yield f"{command[0]} --json {key}"
            if isinstance(value, list) and value and isinstance(value[0], dict) and key != "events":
                yield from (f"{command[0]} --json {key}[].{field}" for field in value[0])


def test_the_public_surface_is_the_listed_one(cli):
    listed = set((FROZEN.parent / "surface.txt").read_text().splitlines())
    found = {*python_surface(), *command_surface(), *json_surface(cli)}
    assert not listed - found, "a released name has gone"
    assert not found - listed, "\n".join(sorted(found - listed))


def test_the_manual_lists_every_public_name():
    page = (FROZEN.parent.parent / "docs" / "api.md").read_text(encoding="utf-8")
    assert [name for name in rc.__all__ if f"`{name}" not in page] == []


@pytest.mark.parametrize(
    ("file", "totals"),
    [
        ("motu-1.jsonl", {"good": 25, "evil": 9}),
        ("winx-1.jsonl", {"winx": 5, "trix": 4}),
        ("motu-notation-1.txt", {"good": 38, "evil": 29}),
        ("winx-notation-1.txt", {"winx": 5, "trix": 4}),
    ],
)
def test_a_stored_game_opens_whole(file, totals):
    replay = rc.replay(FROZEN / file)
    assert replay.faults == () and replay.battles[0]["totals"] == totals


@pytest.mark.parametrize("game", ["motu", "winx"])
def test_a_stored_whole_game_is_told_to_its_end(game):
    replay = rc.replay(file := FROZEN / f"{game}-whole-1.jsonl")
    assert len(replay.events) == len(file.read_bytes().splitlines()) - 1
    assert replay.status == "finished"


def test_a_stored_log_replays_by_the_rulebook_that_it_carries():
    """Its cards came from a sheet. One amendment adds a card, and one gives South a point."""
    replay = rc.replay(file := FROZEN / "duel-2.jsonl")
    assert len(replay.events) == len(file.read_bytes().splitlines()) - 1 and not replay.faults
    assert sum(replay.end.payoffs.values()) == 2 + 1 and len(replay.record.chart.rules.cards) == 7


def test_stored_rules_and_sheets_open_whole():
    winx = rc.load("winx", FROZEN / "winx-rules-1.toml").rules
    assert (winx["hand_size"], winx["key_on_tie"], len(winx.deck("tecna"))) == (7, "ignore", 31)
    for form in ("csv", "xlsx", "ods"):
        motu = rc.load("motu", set={"cards": FROZEN / f"motu-cards-1.{form}"}).rules
        assert (len(motu.cards), motu.card("good", "Zoë").traits) == (5, ("flying", "spell caster"))
