"""What can be wrong with a position. Each probe looks at a walk, and names a finding or none."""

from collections.abc import Callable, Sequence
from itertools import groupby, takewhile

from rulechart.checks.findings.finding import Finding
from rulechart.checks.findings.wording import (
    cited,
    clauses_named,
    edge_named,
    step_named,
    subject_at,
    worded,
)
from rulechart.checks.sensing.listening import study_of
from rulechart.checks.walks.endings import can_stop, closed_positions, cut_off_states, ran_on, spin
from rulechart.checks.walks.forks import consequences
from rulechart.checks.walks.walk import Walk
from rulechart.events import limits
from rulechart.events.errors import InputError
from rulechart.events.event import Halted
from rulechart.events.prose import counted
from rulechart.model.chart.chart import Chart
from rulechart.model.chart.claims import Always, CanEnd, Invariant
from rulechart.model.chart.outline import Edge
from rulechart.model.chart.prompt import REFEREE
from rulechart.model.chart.rule_states import rule_at
from rulechart.model.runners.crash import RuleCrash
from rulechart.model.runners.run import Run

Probe = Callable[[Walk], Finding | None]
UNENDED = "unended"
_CALLED, _SET_OFF = -2, -1


def crash_finding(chart: Chart, crash: InputError, state: str = "", answer: str = "") -> Finding:
    problem = crash.problems[0]
    message = f"The game's own code fails, so no rule says what happens: {problem.message}"
    details = [f"It fails at {problem.file}:{problem.line}."] * bool(problem.file)
    details += [f'The witness stops just short: the answer "{answer}" sets it off.'] * bool(answer)
    clauses = cited(chart, chart.nodes[state].edges) if state else {}
    subject = f"crash.{crash.culprit if isinstance(crash, RuleCrash) else 'log'}.{problem.line}"
    return Finding("gap", "witnessed", subject, message, clauses, tuple(details))


def stopped(walk: Walk) -> Finding | None:
    """A conflict or a gap that no ruling declares, a crash, or steps that run on unasked."""
    chart, run = walk.chart, walk.run
    if walk.crash is not None:
        return crash_finding(chart, walk.crash, run.state, "".join(walk.answers[-1:]))
    if run.halted is None:
        return None
    if run.halted.cause or run.halted.reason in ("conflict", "gap"):
        return halt_finding(chart, run.halted)
    spun = spin(run, walk.effort)
    if spun is None:
        return never_ended(chart, "it ran on until the runner gave it up")
    if spun.repeats:
        why = "the same steps follow each other, and nobody is ever asked"
        return trap_in(chart, spun.loop, why)
    how = f"{limits.STEPS_IN_A_TURN:,} steps follow each other, and nobody is asked"
    return runs_on(chart, spun.loop, how)


def halts(walk: Walk) -> Finding | None:
    """As `stopped`, for conflicts and gaps alone."""
    is_endless = walk.run.halted is not None and walk.run.halted.reason not in ("conflict", "gap")
    return None if is_endless else stopped(walk)


def halt_finding(chart: Chart, halt: Halted) -> Finding:
    where, subject = step_named(chart, halt.state), subject_at(chart, halt.state)
    edges = [chart.edges[id] for id in halt.competing]
    if edges and chart.game.plan is None:
        rivals = " and ".join(edge_named(chart, edge) for edge in edges)
        message = f"At {where}, {rivals} apply at once, with different results."
        subject = "+".join(halt.competing)
        return Finding("conflict", "witnessed", subject, message, cited(chart, edges))
    if rules := list(dict.fromkeys(halt.clauses or (edge.cites[0].id for edge in edges))):
        who = f"the rules {' and '.join(rules)} apply"
        who = who if rules[1:] else f"the rule {rules[0]} applies{' twice' * bool(edges)}"
        message = (
            f"At {where}, {who}, and {halt.cause or 'the result depends on which goes first'}."
        )
        subject, clauses = "+".join(sorted(rules)), clauses_named(chart, rules)
        return Finding("conflict", "witnessed", subject, message, clauses)
    clauses = _clauses_at(chart, halt.state)
    if halt.reason == "endless":
        message = f"The game runs on at {where}, with no way out: {halt.cause}."
        return Finding("trap", "witnessed", subject, message, clauses)
    if halt.reason == "conflict":
        # A value depends on itself, which the rules that change it brought about.
        if changers := sorted({*study_of(chart).changers.get(halt.cause.partition(" ")[0], ())}):
            subject, clauses = "+".join(changers), clauses_named(chart, changers)
        return Finding("conflict", "witnessed", subject, f"At {where}, {halt.cause}.", clauses)
    message = f"At {where} the game is not over, and no rule says what happens"
    return Finding(
        "gap", "witnessed", subject, f"{message}{f': {halt.cause}' * bool(halt.cause)}.", clauses
    )


def _clauses_at(chart: Chart, state: str) -> dict[str, str]:
    own = worded(chart, filter(None, [rule_at(chart, state)]))
    return own | cited(chart, chart.nodes[state].edges)


def open_ruling(walk: Walk) -> Finding | None:
    """A question to the referee, at a moment where the answer changes something."""
    chart, run = walk.chart, walk.run
    if walk.who != REFEREE or run.prompt is None:
        return None
    ruling = chart.game.ruling(run.prompt.ruling)
    follows = consequences(run, ruling.key, walk.effort)
    if follows is None:
        return None
    node = chart.nodes[run.state]
    edges = run.enabled() if node.kind == "automatic" else node.edges
    edges = [edge for edge in edges if ruling.key in edge.under] or edges
    orders = chart.game.plan.orders if chart.game.plan else ()
    ordered = [o for o in orders if o.under and o.under[0] == ruling.key]
    rivals = clauses_named(chart, (side[0] for o in ordered for side in (o.first, o.then)))
    rivals |= clauses_named(
        chart, chart.game.plan.rulings[ruling.key].between if chart.game.plan else ()
    )
    details = [f"The ruling {ruling.key} settles it:"]
    for option, meaning in ruling.options.items():
        here = f" Here: {follows[option]}" if follows[option] else ""
        details.append(f"  {option}: {meaning}{here}")
    return Finding(
        "gap" if ruling.kind == "silence" else "conflict",
        "witnessed",
        ruling.key,
        ruling.question,
        rivals or cited(chart, edges),
        tuple(details),
        declared=True,
        rulings=(ruling.key,),
    )


def breaks(claim: Invariant) -> Probe:
    def probe(walk: Walk) -> Finding | None:
        if walk.crash is not None:
            return None
        if isinstance(claim, Always):
            holds = claim.holds(walk.run.table)
        else:
            holds = claim.id not in walk.audit.broken
        if holds:
            return None
        message = f'The claim "{claim.text}" fails.'
        clauses = worded(walk.chart, claim.cites)
        return Finding("broken_claim", "witnessed", claim.id, message, clauses)

    return probe


def why_doomed(run: Run) -> tuple[str, str] | None:
    """A sound bound's name and reason, if one shows that the game can no longer end."""
    if run.over:
        return None
    for claim in run.chart.game.claims:
        if isinstance(claim, CanEnd) and claim.impossible and (why := claim.impossible(run.table)):
            return claim.id, why
    if run.state in run.chart.derived(cut_off_states):
        return "chart", f"no transitions lead from {step_named(run.chart, run.state)} to an end"
    return None


def doomed(walk: Walk) -> Finding | None:
    if walk.crash is not None or (found := why_doomed(walk.run)) is None:
        return None
    message = f"No play and no luck can end the game: {found[1]}."
    return Finding("trap", "proved", found[0], message, _ending_clauses(walk.chart))


def never_ended(chart: Chart, how: str) -> Finding:
    message = f"The search could not bring a game to an end: {how}."
    return Finding("trap", "suspected", UNENDED, message, _ending_clauses(chart))


def _ending_clauses(chart: Chart) -> dict[str, str]:
    claims = [claim for claim in chart.game.claims if isinstance(claim, CanEnd)]
    return worded(chart, (clause for claim in claims for clause in claim.cites))


def closing(chart: Chart, loop: Sequence[str]) -> list[Edge]:
    """A loop's last few transitions, up to the one that turns back from furthest down the chart,
    with what that one sets off.

    Loops differ without end in what happens on the way. Where they turn back names their cause.
    """
    order = chart.derived(_depths)
    loop = [id for id in loop if not chart.edges[id].minor] or loop
    edges = [chart.edges[id] for id in loop]
    edges = [edge for edge in edges if order[edge.source] != _CALLED] or edges
    last = max(range(len(edges)), key=lambda at: order[edges[at].source])
    turned = [*edges[last + 1 :], *edges[: last + 1]]
    set_off = len([*takewhile(lambda edge: order[edge.source] == _SET_OFF, turned[:-1])])
    turned = [*turned[set_off:], *turned[:set_off]]
    return [*{edge.id: edge for edge in turned[::-1]}.values()][2::-1]


def _depths(chart: Chart) -> dict[str, int]:
    """How far down the chart each state is. A rulebook's triggers and sequences have no place."""
    depths = {path: at for at, path in enumerate(chart.nodes)}
    if (plan := chart.game.plan) is not None:
        waiting = {routine.rule for routine in plan.routines if routine.wording}
        for path in depths:
            if (phase := plan.phases.get(path.partition(".")[0])) and phase.sequence:
                depths[path] = _CALLED
            elif (rule := rule_at(chart, path)) and rule.id in waiting:
                depths[path] = _SET_OFF
    return depths


def _round(chart: Chart, edges: Sequence[Edge]) -> tuple[str]:
    steps = (name for name, _ in groupby(edge_named(chart, edge) for edge in edges))
    return (f"Each round closes: {', then '.join(steps)}.",)


def trap_in(chart: Chart, loop: Sequence[str], why: str) -> Finding:
    edges = closing(chart, loop)
    where = step_named(chart, edges[-1].source)
    message = f"The game goes round for ever at {where}, and cannot end: {why}."
    subject = subject_at(chart, edges[-1].source)
    return Finding("trap", "proved", subject, message, cited(chart, edges), _round(chart, edges))


def runs_on(chart: Chart, loop: Sequence[str], how: str) -> Finding:
    """A trap whose positions never repeat, as when a count grows, so that it has no proof."""
    edges = closing(chart, loop)
    message = f"The game runs on at {step_named(chart, edges[-1].source)}, with no way out: {how}."
    subject = subject_at(chart, edges[-1].source)
    return Finding("trap", "witnessed", subject, message, cited(chart, edges), _round(chart, edges))


def closed_in(chart: Chart, loop: Sequence[str], positions: int) -> Finding:
    why = f"with any play and any luck it keeps to {counted(positions, 'position')}"
    return trap_in(chart, loop, why)


def stall_in(chart: Chart, loop: Sequence[str]) -> Finding:
    edges = closing(chart, loop)
    turns = sum(chart.edges[id].new_turn for id in loop)
    when = f"after {counted(turns, 'turn')}" if turns else "within a turn"
    message = (
        f"The game can go round for ever at {step_named(chart, edges[-1].source)}, though it "
        f"could also end: the same position comes back {when}."
    )
    subject = subject_at(chart, edges[-1].source)
    return Finding(
        "stall", "witnessed", subject, message, cited(chart, edges), _round(chart, edges)
    )


def turning_point(walk: Walk) -> str:
    """Where the loop that the walk has just gone round turns back; empty if there is none."""
    loop = walk.loop()
    return subject_at(walk.chart, closing(walk.chart, loop)[-1].source) if loop else ""


def stalls_at(state: str) -> Probe:
    def probe(walk: Walk) -> Finding | None:
        if turning_point(walk) != state or why_doomed(walk.run):
            return None
        return stall_in(walk.chart, walk.loop()) if can_stop(walk.run, 1_500, walk.effort) else None

    return probe


def closed_at(state: str, most: int, *, returning: bool = False) -> Probe:
    """`returning` passes over a loop that play can leave, if only for another with no way out."""

    def probe(walk: Walk) -> Finding | None:
        if turning_point(walk) != state or ran_on(walk.run):
            return None
        positions = closed_positions(walk.run, most, walk.effort, returning=returning)
        return closed_in(walk.chart, walk.loop(), positions) if positions else None

    return probe
