"""Which rule a state belongs to, in a chart whose rules have states of their own."""

from rulechart.model.chart.chart import Chart
from rulechart.model.chart.clauses import Clause
from rulechart.model.chart.outline import Edge, parent_of


def rule_at(chart: Chart, state: str) -> Clause | None:
    """The rule that a state is, or lies in."""
    while state and chart.nodes[state].state.rule is None:
        state = parent_of(state)
    return chart.nodes[state].state.rule if state else None


def rule_begun(chart: Chart, edge: Edge) -> Clause | None:
    """The rule that starts to act by this transition."""
    return None if edge.minor or edge.on else rule_at(chart, edge.source)
