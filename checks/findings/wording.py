"""How a finding speaks of the chart: in a rulebook's game, of rules and not their insides."""

import os
from collections.abc import Iterable
from pathlib import Path

from rulechart.model.chart.chart import Chart
from rulechart.model.chart.clauses import OPEN, Clause
from rulechart.model.chart.outline import Edge, parent_of
from rulechart.model.chart.rule_states import rule_at


def worded(chart: Chart, clauses: Iterable[Clause]) -> dict[str, str]:
    return {clause.id: chart.rules.words(clause) + _place(clause) for clause in clauses}


def _place(clause: Clause) -> str:
    return f" ({clause.place.removeprefix(f'{Path.cwd()}{os.sep}')})" * bool(clause.place)


def cited(chart: Chart, edges: Iterable[Edge]) -> dict[str, str]:
    """Less the options of rulings that were not taken."""
    clauses = (clause for edge in edges for clause in edge.cites)
    return worded(chart, (clause for clause in clauses if _is_in_force(chart, clause)))


def _is_in_force(chart: Chart, clause: Clause) -> bool:
    key, _, option = clause.id.rpartition(".")
    is_an_option = any(key == each.key and option in each.options for each in chart.game.rulings)
    return not is_an_option or chart.rules[key] in (option, OPEN)


def clauses_named(chart: Chart, ids: Iterable[str]) -> dict[str, str]:
    if (plan := chart.game.plan) is None:
        return worded(chart, (chart.clauses[id] for id in ids if id in chart.clauses))
    return {id: rule_worded(chart, id)[id] for id in ids if id in plan.rules}


def rule_worded(chart: Chart, id: str) -> dict[str, str]:
    """A rulebook's rule, whether or not the chart cites it."""
    rule = chart.game.plan.rules[id]
    at = chart.kit.compiled.problem("", rule.place)
    return worded(chart, [Clause(id, rule.text, place=f"{at.file}:{at.line}")])


def subject_at(chart: Chart, state: str) -> str:
    rule = rule_at(chart, state)
    return state if rule is None else rule.id


def step_named(chart: Chart, state: str) -> str:
    if (rule := rule_at(chart, state)) is not None:
        return f"the rule {rule.id}"
    if chart.game.plan is None:
        return f'the step "{chart.nodes[state].state.says}" ({state})'
    # What is left of a rulebook's states are the starts and ends of its phases, and of the game.
    outer = parent_of(state)
    if outer and outer.rpartition(".")[2] not in chart.game.plan.phases:
        state = outer
    return f'the step "{chart.nodes[state].state.says}"'


def edge_named(chart: Chart, edge: Edge) -> str:
    if chart.game.plan is None:
        return f'"{edge.says}"'
    return f"the move {edge.on}" if edge.on else step_named(chart, edge.source)
