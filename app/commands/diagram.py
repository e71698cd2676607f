"""`rulechart diagram`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from rulechart.commands import options
from rulechart.commands.output import FOUND, say, warn


def command(
    subject: Annotated[
        str,
        Argument(
            metavar="GAME|FILE", help="A game, for its rules; or a log or a game in notation."
        ),
    ],
    out: Annotated[
        Path,
        Option("-o", "--out", metavar="OUT", help="A .svg, .png, .pdf, .dot, .mmd or .html file."),
    ],
    other: Annotated[
        Path | None, Argument(metavar="[FILE]", help="A second game, to show where the two fork.")
    ] = None,
    focus: Annotated[
        str | None, Option(metavar="STATE", help="Open one part of the rules, such as a battle.")
    ] = None,
    depth: Annotated[
        int | None,
        Option(metavar="N", min=1, help="Levels to show. For a FILE, 2 tells every event."),
    ] = None,
    rules: Annotated[
        str | None, Option("--rules", metavar="RULES", help="default, printed, or a rules file.")
    ] = None,
    sets: options.Sets = None,
    amend: options.Amend = None,
    against: Annotated[
        str | None, Option(metavar="RULES", help="Mark what has changed since these rules.")
    ] = None,
    heat: Annotated[
        list[Path] | None,
        Option(metavar="PATH", help="Weight the arrows by the games in this file or folder."),
    ] = None,
    seat: options.AsSeat = None,
    game: options.OwnGame = None,
    force: options.Force = False,
) -> None:
    """Draw a game's rules, or a game that was played."""
    from rulechart.diagrams.drawing import diagram

    drawing = diagram(
        subject,
        other,
        out=out,
        rules=rules,
        set=sets or (),
        amend=amend or (),
        focus=focus,
        depth=depth,
        against=against,
        heat=heat or (),
        seat=seat,
        game=game,
        overwrite=force,
    )
    say(f"Wrote {out}")
    for warning in drawing.warnings:
        warn(f"warning: {warning}")
    for fault in drawing.found:
        warn(fault)
    if drawing.found:
        raise Exit(FOUND)
