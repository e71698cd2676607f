"""What a program that was written against the release reads of MOTU and Winx.

tools/freeze_release.py ran this on the release. The tests run it again, and compare.
"""

import json
import random
from hashlib import sha256

import msgspec

import rulechart as rc

LISTS = {
    "sides": "deck hand absent thrown fighters extras reserve casualty",
    "players": "deck hand discard tower winx",
}
EDITS = {
    "motu": [{"bonus": 1}, {"max_fighters": 1}, {"hand_size": 7}],
    "winx": [{"score_to_beat": 3}, {"rings": 4}, {"captured": "winx_and_powers"}],
}


ENVIRONMENTS = [("motu", 2, {"turn_limit": 4, "attendance": True}), ("winx", 3, {"turn_limit": 9})]


def plain(value):
    return json.loads(msgspec.json.encode(value))


def table_of(table):
    whose = "sides" if hasattr(table, "sides") else "players"
    return plain(
        {
            "turn": table.turn,
            "figures": (table.score, table.ring) if whose == "players" else None,
            "lists": {
                seat: {name: getattr(own, name) for name in LISTS[whose].split()}
                for seat, own in getattr(table, whose).items()
            },
            "zones": sorted(
                (z.seat, z.name, sorted(zip(z.cards, z.owners(), strict=True)), z.seen_by, z.lost)
                for z in table.zones()
                if z.cards
            ),
            "gauges": sorted((g.seat, g.name, g.value, g.most) for g in table.gauges()),
        }
    )


def replayed(file, *, in_full=True):
    replay = rc.replay(file)
    seat = replay.record.log.header.seats[-1].name
    found = {
        "story": replay.story().splitlines(),
        "seen": sha256(replay.story(seat).encode()).hexdigest(),
    }
    if in_full:
        moves = [event.seq for event in replay.events if event.type == "decision"]
        before_a_move = replay.until(moves[len(moves) // 2] - 1) if moves[1:] else replay
        report = replay.report(seat)
        found["report"] = plain(report | {"events": [each["type"] for each in report["events"]]})
        found["table"] = table_of(before_a_move.table)
    if file.name.endswith(("-default.jsonl", "-greedy.jsonl")):
        found["notation"] = replay.notation().splitlines()
    assert not replay.faults and not replay.warnings, (replay.faults, replay.warnings)
    return found


def judged(file, game, number):
    (found,) = rc.regress(file, set=EDITS[game][number % 3], jobs=1).games
    return [found.verdict, found.seq if found.verdict in ("illegal", "result_changed") else None]


def observed(game, players, changes):
    env = rc.env(rc.load(game, set=changes), players)
    env.reset(seed=1)
    luck, steps = random.Random(1), []
    for seat in env.agent_iter(150):
        seen, reward, over, cut_short, _ = env.last()
        legal = seen["action_mask"].nonzero()[0].tolist()
        views = (env.observe(each)["observation"] for each in env.possible_agents)
        sparse = [[(n, int(view[n])) for n in view.nonzero()[0].tolist()] for view in views]
        steps.append((seat, reward, legal, sparse))
        env.step(None if over or cut_short else legal[int(luck.random() * len(legal))])
    return plain({"moves": env.moves, "features": env.features, "steps": steps})
