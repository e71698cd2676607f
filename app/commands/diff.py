"""`rulechart diff`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from rulechart.commands import options
from rulechart.commands.output import finish, say, say_json, warn

if TYPE_CHECKING:
    from rulechart.model.chart.chart import Chart

_SIDE = "A log, a game in notation, a game, an amendment, a rules file, default or printed."


def command(
    a: Annotated[str, Argument(metavar="A", help=_SIDE)],
    b: Annotated[str, Argument(metavar="B", help="Another.")],
    sets: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Edit B's rules.")
    ] = None,
    amend: options.Amend = None,
    rules_only: Annotated[
        bool, Option("--rules-only", help="Compare the rules inside two logs.")
    ] = False,
    witness: Annotated[
        bool, Option("--witness", help="Find a short game that the two rule sets play differently.")
    ] = False,
    out: Annotated[Path | None, Option(metavar="FILE", help="Write that game as a log.")] = None,
    seed: options.Seed = 0,
    budget: options.Budget = None,
    as_json: options.AsJson = False,
    game: Annotated[
        str | None, Option("--game", metavar="GAME", help="The game, if neither side names it.")
    ] = None,
    force: options.Force = False,
) -> None:
    """Compare two games, or two rule sets."""
    from rulechart.events.errors import InputError
    from rulechart.model.editions.loading import edits_of
    from rulechart.replays.diff.sides import compare, open_sides
    from rulechart.replays.record import Record

    if out is not None and not witness:
        raise InputError("--out needs --witness")
    edits = edits_of(sets or (), amend or ())
    one, other = open_sides(a, b, game, edits, rules_only=rules_only or witness)
    found = compare(one, other)
    report, text = found.report(), found.text()
    if witness and found and not isinstance(one, Record) and not isinstance(other, Record):
        more, told = _witness(one, other, seed or 0, budget, out, force)
        report, text = report | more, f"{text}\n\n{told}"
    say_json(report) if as_json else say(text)
    faults = [f for side in (one, other) if isinstance(side, Record) for f in side.faults]
    for fault in faults:
        warn(fault)
    finish(found=bool(found or faults))


def _witness(
    a: "Chart", b: "Chart", seed: int, budget: float | None, out: Path | None, force: bool
) -> tuple[dict[str, object], str]:
    from rulechart.checks.sampled.difference import find_difference
    from rulechart.checks.walks.effort import Effort

    found = find_difference(a, b, Effort.of(budget or 20, a), seed)
    if found.trial is None or found.trial.old is None:
        return {"witness": None}, f"No game that plays differently was found in {found.games:,}."
    record, verdict = found.trial.old, found.trial.verdict
    if out is not None:
        record.save(out, overwrite=force)
    other = "B" if found.played_under == "A" else "A"
    written = record.notation()
    lines = [
        f"A game under {found.played_under}:",
        *(f"  {x}".rstrip() for x in written.splitlines()),
    ]
    lines += ["", f"Under {other}: {verdict.verdict}", *(f"  {each}" for each in verdict.lines())]
    details = {"played_under": found.played_under, "notation": written, "file": out and str(out)}
    return {"witness": verdict.report() | details}, "\n".join(lines)
