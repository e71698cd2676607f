"""`rulechart play`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from rulechart.commands import options
from rulechart.commands.output import FOUND, say, warn
from rulechart.events.errors import InputError

if TYPE_CHECKING:
    from rulechart.replays.record import Record


def command(
    game: Annotated[
        str | None,
        Argument(metavar="GAME", help="A game's name, a .rules file, or your game in Python."),
    ] = None,
    seed: options.Seed = None,
    players: options.Players = None,
    bots: options.Bots = "greedy",
    human: Annotated[
        list[str] | None,
        Option(metavar="SEAT", help="A seat that a person plays. Repeat it, or say all."),
    ] = None,
    log: Annotated[Path | None, Option(metavar="FILE", help="Write the log here.")] = None,
    resume: Annotated[Path | None, Option(metavar="FILE", help="Carry on with this log.")] = None,
    source: Annotated[
        Path | None, Option("--from", metavar="FILE", help="Fork this game into a new log.")
    ] = None,
    at: Annotated[int | None, Option(metavar="SEQ", min=0, help="Fork after this event.")] = None,
    rules: Annotated[
        str | None, Option("--rules", metavar="RULES", help="default, printed, or a rules file.")
    ] = None,
    sets: options.Sets = None,
    amend: options.Amend = None,
    engine: options.Engine = "reference",
    own_game: options.OwnGame = None,
    force: options.Force = False,
) -> None:
    """Play one game: bots alone, against bots, or hot-seat."""
    from rulechart.model.editions.flattoml import toml_value
    from rulechart.model.editions.loading import load
    from rulechart.terminal import opening

    game, seats = game or own_game, options.players_of(players)
    seating = opening.Seating(human or (), bots, seed, log, force, engine)
    if at is not None and source is None:
        raise InputError("--at needs --from FILE")
    if resume is not None:
        if any(given is not None for given in (source, log, rules, sets, amend, players, seed)):
            raise InputError("--resume keeps the log's file, rules, seats and seed; try --from")
        sitting = opening.resumed_game(resume, game, seating)
    elif source is not None:
        if players is not None:
            raise InputError("a fork keeps the seats of the game that it comes from")
        changes = [*(f"amend={toml_value(file)}" for file in amend or ()), *(sets or ())]
        sitting = opening.forked_game(source, at, game, rules, changes, seating)
    elif game is None:
        raise InputError("name a game to play, or use --resume FILE or --from FILE")
    elif human:
        chart = load(game, rules or "default", sets or (), amend=amend or ())
        sitting = opening.new_game(chart, seats, seating)
    else:
        from rulechart.bots.match import play_game

        seed = opening.fresh_seed() if seed is None else seed
        chart = load(game, rules or "default", sets or (), amend=amend or ())
        record = play_game(chart, seed, seats, bots, engine)
        if log is not None:
            record.save(log, overwrite=force)
        _tell(record, f"Seed {seed}." + (f" The log is in {log}." if log else ""))
        return
    with sitting:
        if sitting.humans:
            from rulechart.terminal.dialogue import Dialogue

            Dialogue(sitting, game).play()
            _exit_at_a_contradiction(sitting.record())
        else:
            sitting.advance()
            _tell(sitting.record(), f"The log is in {sitting.writer.path}.")


def _tell(record: "Record", closing: str) -> None:
    from rulechart.replays.story import story

    say("\n".join(story(record, record.log.events)))
    warn(closing)
    _exit_at_a_contradiction(record)


def _exit_at_a_contradiction(record: "Record") -> None:
    from rulechart.events.event import Halted

    last = record.log.events[-1] if record.log.events else None
    if isinstance(last, Halted) and last.reason in ("conflict", "gap"):
        raise Exit(FOUND)
