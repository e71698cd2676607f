"""Work for a process whose memory is capped: a rulebook is tried, and what came of it is told."""

import json
import resource
import sys
from pathlib import Path

import rulechart as rc
from rulechart.events.event import Halted
from rulechart.model.runners.crash import RuleCrash

CARRIER = 'game hostile\nseats a, b\nrule last "It ends."\n  finish won by a\n'


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))


def _told(attempt):
    try:
        return attempt()
    except RuleCrash as crash:
        return "crashed", str(crash)
    except rc.InputError as error:
        return "refused", str(error)


def _end_of(events):
    return "halted" if isinstance(events[-1], Halted) else "ended", events[-1].tell()


def from_a_file(text, folder):
    """It is played, replayed and told."""

    def attempt():
        replay = rc.replay(rc.play(path, bots="random"))
        assert replay.story() and replay.report()
        return _end_of(replay.events)

    (path := Path(folder, "hostile.rules")).write_text(text, "utf-8")
    return _told(attempt)


def log_with(folder, text, carrier=CARRIER, **more):
    """The path of an honest game's log, with another rulebook put into its header."""
    (path := Path(folder, "carrier.rules")).write_text(carrier, "utf-8")
    header, *events = rc.play(path, bots="random").log.encode().decode().splitlines()
    fields = json.loads(header)
    fields["rulebook"] |= {"text": text, **more}
    log = Path(folder, "hostile.jsonl")
    log.write_text("\n".join([json.dumps(fields), *events, ""]), "utf-8")
    return log


def from_a_log(text, folder):
    """The log's events are of another game, so its rules play only until they first ask."""

    def attempt():
        run = rc.replay(log).run
        return _end_of(run.events) if run.over else ("asked", run.prompt.who)

    log = log_with(folder, text)
    return _told(attempt)


def files_opened_by_replaying(log):
    """Every path that is opened or listed. A hook cannot be taken off, so this needs a process."""
    paths = []
    watched = ("open", "os.listdir", "os.scandir")
    sys.addaudithook(lambda event, args: paths.append(str(args[0])) if event in watched else None)
    return _told(lambda: ("replayed", rc.replay(log).status)), paths.copy()
