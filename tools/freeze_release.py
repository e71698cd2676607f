"""Writes tests/frozen/released-1.tar.xz: games of MOTU and Winx as the first release logged them,
and what a program read of them there. Run it with that release installed, and name its corpus:

    python tools/freeze_release.py CORPUS [--out FOLDER] [--rounds N]

More rounds, in a folder of their own, are for a wider trial: see tests/model/test_released.py.
"""

import argparse
import csv
import io
import json
import random
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from itertools import combinations, product
from pathlib import Path
from typing import Any

import rulechart as rc
from rulechart.bots.match import seat_bots
from rulechart.events.header import Seat
from rulechart.events.log import Log

FROZEN = Path(__file__).parent.parent / "tests" / "frozen"
LIVELY = ["3 ring", "3 key", "3", "4 ring", "2 key", "5 key", "7 ring", "4"]
"""A die on which ties, Rings and Keys often meet."""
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
"""Small decks, so that rare rules come up: both sides disarm, and some names are in both."""
MIRROR = "deck,name,count,type,force,traits,ability\n" + "".join(
    f"{deck},{row}\n"
    for deck in ("good", "evil")
    for row in ("Chief,1,hero,1,leader,", "Guard,2,hero,1,,", "Whip,2,weapon,0,,disarm")
)
"""Level forces and one Leader each: ties, and both Leaders falling together."""


def spellbook() -> str:
    """Winx with copies, new points and edges, `gives`, and much more Magix."""
    luck, text = random.Random(1), io.StringIO()
    with (FROZEN / "winx-cards-1.csv").open(encoding="utf-8-sig") as file:
        rows: list[dict[str, Any]] = list(csv.DictReader(file))
    effects = ["Boost +3", "boost1", "reroll", "draw 4", "draw 0", "rescue", "wild", "Hold Ring"]
    for row in rows:
        if row["type"] in ("starter", "winx"):
            row["edges"] = ", ".join(luck.choices(row["edges"].split("; "), k=luck.randint(1, 2)))
            row["points"], row["count"] = luck.randint(1, 5), 1 + 2 * (row["type"] == "winx")
        elif row["type"] == "magix":
            row["count"], row["effect"] = luck.randint(1, 3), luck.choice(effects)
        elif luck.random() < 0.3:
            row["gives"], row["name"], row["power_play"] = row["name"], f"A {row['name']}", ""
    writer = csv.DictWriter(text, [*rows[0]])
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def choices(game: str, folder: Path) -> dict[str, list[Any]]:
    found: dict[str, list[Any]] = {
        ruling.key: [*ruling.options, "open"] for ruling in rc.load(game).game.rulings
    }
    if game == "motu":
        found |= {"attendance": [False, True], "hand_size": [4, 6, 10], "turn_limit": [3]}
        found |= {"redraw_limit": [5, 0, 2], "max_fighters": [4, 1, 6], "players": [2]}
        return found | {"cards": [None, folder / "arsenal.csv", folder / "mirror.csv"]}
    found |= {"players": [2, 3, 4, 5], "hand_size": [6, 14], "table_limit": [3, 1]}
    found |= {"rings": [1, 3], "turn_limit": [8], "die": [LIVELY]}
    return found | {"cards": [None, folder / "spellbook.csv"]}


def every_pair(among: dict[str, list[Any]], luck: random.Random) -> Iterator[dict[str, Any]]:
    """A few sets of picks, among which any two keys have each two of their options together."""
    left = {
        ((one, a), (other, b))
        for one, other in combinations(among, 2)
        for a, b in product(range(len(among[one])), range(len(among[other])))
    }
    while left:
        needed = dict(min(left))
        tries = [{k: luck.randrange(len(v)) for k, v in among.items()} | needed for _ in range(200)]
        best = max(tries, key=lambda picks: len(left & {*combinations(picks.items(), 2)}))
        left -= {*combinations(best.items(), 2)}
        yield {key: among[key][at] for key, at in best.items()}


def loaded(game: str, picks: dict[str, Any]) -> tuple[Any, int]:
    changes = {key: value for key, value in picks.items() if key != "players" and value is not None}
    return rc.load(game, set=changes), picks["players"]


def situation(run: Any) -> str:
    table = run.table
    if run.chart.game.name == "motu":
        marks = {"evil": table.actor == "evil", "whips": table.whips[1:] and "whip" in run.state}
    else:
        marks = {"battle": table.team, "rolled": table.face, "held": table.ring_held}
        marks |= {"last": table.ring >= table.kit.rings, "passed": table.passed}
    return "-".join([run.state, *(name for name, holds in marks.items() if holds)])


def positions(game: str, folder: Path, luck: random.Random) -> Iterator[tuple[str, Log]]:
    """A short game from each kind of place where the release could wait."""
    among, met = choices(game, folder), set()
    for _ in range(300):
        picks = {key: luck.choice([*each, each[-1]]) for key, each in among.items()}
        run: Any = rc.start(*loaded(game, picks))
        players = seat_bots(run, "greedy", seed := luck.randrange(10**6))
        while True:
            if (name := situation(run)) not in met and luck.random() < 0.3:
                met.add(name)
                fork = type(run)(run.chart, run.seats, start := run.position())
                while (prompt := fork.prompt) and len(fork.events) < 60:
                    fork.answer(luck.choice(prompt.options))
                seats = [Seat(seat, "random bot") for seat in run.seats]
                yield name, Log(run.chart.header(seats, seed=seed, start=start), fork.events)
            if (prompt := run.prompt) is None:
                break
            run.answer(prompt.options[players[prompt.who](run, prompt.options) or 0])


def command(*words: object) -> None:
    subprocess.run([sys.executable, "-m", "rulechart", *map(str, words)], capture_output=True)


def write_games(game: str, folder: Path, round: int) -> None:
    luck = random.Random(round)

    def place(kind: str, name: object) -> Path:
        (folder / kind).mkdir(exist_ok=True)
        return folder / kind / f"{game}-{round}-{name}.jsonl"

    for at, picks in enumerate(every_pair(choices(game, folder), luck)):
        chart, players = loaded(game, picks)
        bots = ("random", "greedy")[at % 2]
        rc.play(chart, luck.randrange(10**6), players, bots).save(place("pairs", at))
    whole = rc.play(rc.load(game, "printed"), round, bots="greedy")
    whole.save(source := place("printed", "greedy"))
    rc.play(game, round, bots="random").save(place("pairs", "default"))
    for name, log in positions(game, folder, luck):
        log.save(place("positions", name))

    notes = folder / "notes.txt"
    lines = rc.play(rc.load(game, set={"turn_limit": 5}), round).notation().splitlines()
    notes.write_text("\n".join(n for n in lines if not re.search(" draws |^expect ", n)), "utf-8")
    rc.replay(notes).record.save(place("inferred", "plays"))
    notes.unlink()
    rc.replay(FROZEN / f"{game}-notation-1.txt").record.save(place("inferred", "stated"))

    ruled: Any = next(event for event in whole.log.events if event.type == "ruled")
    edits = {"same": [], "hand": ["hand_size=7"], "settled": [f"{ruled.ruling}={ruled.option}"]}
    for name, changes in edits.items():
        sets = [word for each in (*changes, "turn_limit=9") for word in ("--set", each)]
        origin = ("--from", source, "--at", ruled.seq - 1)
        command("play", *origin, *sets, "--seed", round, "--log", place("forks", name))


def write_random_forks(game: str, folder: Path) -> None:
    """Random bots play on: from each ruling, and from the middle of a rule that is then edited."""
    (place := folder / "random").mkdir(exist_ok=True)
    limit = {"turn_limit": 2 if game == "motu" else 7}
    sources: list[tuple[str, dict[str, Any], str, list[str]]] = {
        "motu": [
            ("printed", {}, "played", ["bonus_spy=1"]),
            ("default", {}, "finished", ["play_order=good_first", "play_order=evil_first"]),
            ("default", {"play_order": "good_first"}, "shown", ["play_order=simultaneous"]),
        ],
        "winx": [
            ("printed", {}, "window_moved", ["score_to_beat=1"]),
            ("default", {"opening_hand": "full"}, "drew", ["opening_hand=open"] * 3),
        ],
    }[game]
    for number, (base, rules, type, edits) in enumerate(sources):
        record = rc.play(rc.load(game, base, rules | limit), 1, bots="greedy")
        record.save(source := place / f"{game}-{number}.jsonl")
        events: list[Any] = record.log.events
        forks = [(next(e.seq for e in events if e.type == type), [edit]) for edit in edits]
        for e in (each for each in events if each.type == "ruled"):
            forks += [(e.seq - 1, []), (e.seq, []), (e.seq - 1, [f"{e.ruling}={e.option}"])]
        for seed, (at, changes) in enumerate(forks):
            sets = [word for each in changes for word in ("--set", each)]
            log = ("--log", place / f"{game}-{number}-{seed}.jsonl")
            command(
                "play",
                "--from",
                source,
                "--at",
                at,
                *sets,
                "--seed",
                seed,
                *log,
                "--bots",
                "random",
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--out", type=Path, default=FROZEN)
    parser.add_argument("--rounds", type=int, default=1)
    given = parser.parse_args()
    sys.path.append(str(FROZEN.with_name("support")))
    program: Any = __import__("released_program")
    folder = Path(tempfile.mkdtemp())
    for name, text in {"arsenal": ARSENAL, "mirror": MIRROR, "spellbook": spellbook()}.items():
        (folder / f"{name}.csv").write_text(text, encoding="utf-8")
    for kind in ("motu", "winx", "witnesses"):
        goal = folder / (kind if kind == "witnesses" else "corpus")
        shutil.copytree(given.corpus / kind, goal, dirs_exist_ok=True)
    for game, round in product(("motu", "winx"), range(given.rounds)):
        write_games(game, folder, round)
    for game in ("motu", "winx"):
        write_random_forks(game, folder)
    read: dict[str, Any] = {}
    for number, file in enumerate(sorted(folder.rglob("*.jsonl"))):
        own = read[file.relative_to(folder).as_posix()] = program.replayed(file)
        if file.parent.name == "corpus":
            own["judged"] = [number, program.judged(file, file.name[:4], number)]
    for game, players, changes in program.ENVIRONMENTS:
        read[f"env {game}"] = program.observed(game, players, changes)
    (folder / "read.json").write_text(json.dumps(read), encoding="utf-8")
    with tarfile.open(given.out / "released-1.tar.xz", "w:xz") as archive:
        for file in sorted(folder.rglob("*.*"), key=lambda each: each.name[:4]):
            entry = tarfile.TarInfo(file.relative_to(folder).as_posix())
            entry.size = file.stat().st_size
            archive.addfile(entry, io.BytesIO(file.read_bytes()))
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
