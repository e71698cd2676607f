"""`rulechart rules`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from rulechart.commands import options
from rulechart.commands.output import say, say_json, warn
from rulechart.events.errors import InputError
from rulechart.events.shell import shell_line


def command(
    game: options.GameArgument,
    rules: options.RulesSource = "default",
    sets: options.Sets = None,
    amend: options.Amend = None,
    as_json: options.AsJson = False,
    markdown: Annotated[bool, Option("--markdown", help="Print a Markdown page.")] = False,
    export: Annotated[
        Path | None,
        Option(metavar="DIR", help="Write a rules file, the card sheet and the rulebook, to edit."),
    ] = None,
    out: Annotated[
        Path | None,
        Option("--out", "-o", help="Write the rulebook for players, as .html or .md."),
    ] = None,
    against: Annotated[
        str | None,
        Option(metavar="RULES", help="Give only the errata: what has changed since these rules."),
    ] = None,
    force: options.Force = False,
) -> None:
    """Show the clauses, rulings, numbers and cards in force."""
    from rulechart.diagrams.rulebook.contents import handbook_of
    from rulechart.diagrams.rulebook.typesetting import handbook_markdown, handbook_text
    from rulechart.model.editions.export import export_rules
    from rulechart.model.editions.loading import load

    if markdown and (as_json or export is not None):
        raise InputError(f"choose one of --markdown and {'--json' if as_json else '--export'}")
    if (out or against) and (as_json or export is not None):
        mine, other = "--out" if out else "--against", "--json" if as_json else "--export"
        raise InputError(f"choose one of {mine} and {other}")
    chart = load(game, rules, sets or (), amend=amend or ())
    if out is not None or against is not None:
        from rulechart.diagrams.handout import Handout

        handout = Handout(chart, against)
        if out is None:
            say(handout.markdown() if markdown else handout.text())
        else:
            handout.save(out, overwrite=force)
            say(f"Wrote {out}.")
        for warning in handout.warnings:
            warn(f"warning: {warning}")
    elif export is not None:
        files = [str(path) for path in export_rules(chart, export, overwrite=force)]
        if as_json:
            say_json({"game": chart.game.name, "files": files})
        else:
            listed = filter(None, [", ".join(files[:-1]), files[-1]])
            say(f"Wrote {' and '.join(listed)}.")
            say(f"After editing, add {shell_line('--rules', files[0])} to a command.")
    elif as_json:
        say_json(handbook_of(chart).report())
    else:
        say(handbook_markdown(chart) if markdown else handbook_text(chart))
