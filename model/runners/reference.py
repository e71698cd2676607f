"""The reference runner: the chart as a `transitions.HierarchicalMachine`."""

from collections.abc import Callable
from threading import RLock
from typing import Any

from transitions.extensions.nesting import HierarchicalMachine, NestedState, NestedTransition

from rulechart.model.chart.chart import Chart
from rulechart.model.chart.outline import Edge, parent_of
from rulechart.model.chart.vocabulary import Guard
from rulechart.model.runners.run import Run


class _DottedState(NestedState):
    separator = "."


class _Transition(NestedTransition):
    """No state has a callback or is final, so where the machine leads from each is kept."""

    def __init__(self, *given: Any, **options: Any) -> None:
        super().__init__(*given, **options)
        self._leads: dict[str, Any] = {}

    def _change_state(self, event_data: Any) -> None:
        run = event_data.model
        if (state := run.state) not in self._leads:
            super()._change_state(event_data)
            self._leads[state] = run.state
        run.state = self._leads[state]

    def _final_check(self, *given: Any) -> Any:
        return [], False


class _Machine(HierarchicalMachine):
    """Finding a state by its path is half the cost of a trigger, so the answers are kept."""

    state_cls = _DottedState
    transition_cls = _Transition

    def __init__(self, **options: Any) -> None:
        self._found: dict[tuple[Any, ...], Any] = {}
        super().__init__(**options)

    def _trigger_event_nested(self, event_data: Any, trigger: str, _state_tree: Any) -> Any:
        """Every trigger is the machine's own, so none is looked for inside each state."""
        return self.events[trigger].trigger_nested(event_data)

    def get_state(self, state: Any, hint: Any = None) -> Any:
        key = (*self.prefix_path, "", *([state] if isinstance(state, str) else state))
        if hint is not None or key not in self._found:
            self._found[key] = super().get_state(state, hint)
        return self._found[key]


# The machine keeps its scope on itself while it works, and all games under a rule set share it.
_LOCK = RLock()


class ReferenceRun(Run):
    """The machine tests the guards, picks the transition, and moves between nested states.

    It would silently take the first transition that passes. `Run` looks for an overlap first,
    and bars the transitions that lost one.
    """

    _strict = True

    def _fire(self, edge: Edge, *answer: str) -> None:
        machine = self.chart.derived(build_machine)
        barred = {rival.id for rival in self.enabled()} - {edge.id}
        with _LOCK:
            moved = machine.trigger_event(self, _trigger(edge), self, barred, answer)
        if not moved:
            raise AssertionError(f"the machine refused {edge.id} in {self.state}")


def build_machine(chart: Chart) -> HierarchicalMachine:
    machine = _Machine(model=None, states=_states(chart, ""), initial=None, auto_transitions=False)
    for edge in chart.edges.values():
        machine.add_transition(
            _trigger(edge),
            edge.source,
            edge.target,
            conditions=[_admits(edge), *map(_reads_table, edge.when)],
            unless=[*map(_reads_table, edge.unless)],
            before=_performs(edge),
        )
    return machine


def _states(chart: Chart, parent: str) -> list[Any]:
    states = []
    for path, node in chart.nodes.items():
        if parent_of(path) == parent:
            state: dict[str, Any] = {"name": node.state.name}
            if node.kind == "nested":
                state["children"] = _states(chart, path)
                first = node.state.children[0].name
                if f"{path}.{first}" in chart.nodes:
                    state["initial"] = first
            states.append(state)
    return states


def _trigger(edge: Edge) -> str:
    return f"move_{edge.on}" if edge.on else "step"


def _admits(edge: Edge) -> Callable[..., bool]:
    return lambda run, barred, answer: edge.id not in barred and run._allows(edge)


def _reads_table(guard: Guard) -> Callable[..., bool]:
    return lambda run, barred, answer: bool(guard(run.table))


def _performs(edge: Edge) -> Callable[..., None]:
    return lambda run, barred, answer: run._perform(edge, *answer)
