"""Asking people for their moves."""

import re
from pathlib import Path

from rulechart.events.errors import InputError, quoted
from rulechart.events.event import titled
from rulechart.events.shell import shell_line
from rulechart.model.chart.cards import loose
from rulechart.model.chart.prompt import IllegalMove, Prompt
from rulechart.model.chart.view import events_seen
from rulechart.replays.story import tell
from rulechart.terminal.cards import looked_up, running_totals
from rulechart.terminal.screen import Screen
from rulechart.terminal.sitting import Sitting

HELP = (
    "Type a move's number or several, the move itself, or a line of notation. Also:",
    "  card NAME   what is printed on a card",
    "  why [MOVE]  the rule behind a refusal, or behind a move",
    "  hint        what the greedy bot would do",
    "  undo        take back the last choice, in a new log",
    "  table       every face-up card",
    "  quit        stop; the game can be resumed",
)


class Dialogue:
    def __init__(self, sitting: Sitting, game: str | None = None) -> None:
        self.sitting = sitting
        self.screen = Screen()
        is_own = game is not None and Path(game).exists()
        self.game_flag = ("--game", game) if is_own else ()
        self.viewer = sitting.humans[0] if len(sitting.humans) == 1 else ""
        """The seat whose secrets are on the screen; empty for none."""
        self.told = dict.fromkeys(("", *sitting.humans), 0)
        self.cued = len(sitting.run.events)
        self.refused: IllegalMove | None = None

    def play(self) -> None:
        """Until the game is over, or the players leave."""
        game = self.sitting.run.chart.game
        self.screen.say(f"{game.title or game.name}. Type help for the commands.", "bold")
        try:
            while self._next_prompt():
                pass
        except EOFError:
            self.screen.say()
        except KeyboardInterrupt:
            self.screen.say()
            raise
        finally:
            if self.sitting.writer.has_begun:
                self._say_where_the_log_is()

    def _next_prompt(self) -> bool:
        self.sitting.advance()
        self._give_cues()
        prompt = self.sitting.run.prompt
        if prompt is None:
            self._catch_up()
            return False
        if prompt.kind == "ruling":
            self._catch_up()
            ruling = self.sitting.run.chart.game.ruling(prompt.ruling)
            meanings = [f"{option}: {ruling.options[option]}" for option in prompt.options]
            self.screen.moves(f"The rules leave this open. {ruling.question}", meanings)
        else:
            self._hand_over(prompt.seat)
            self._catch_up()
            self._show(prompt)
        return self._read(prompt)

    def _show(self, prompt: Prompt, *, in_full: bool = False) -> None:
        run = self.sitting.run
        self.screen.table(run.table, self.viewer, in_full=in_full)
        for line in running_totals(run.table, self.viewer):
            self.screen.say(f"  {line}", "bold")
        self.screen.moves(f"{titled(prompt.who)}: {self._question()}", prompt.options)

    def _question(self) -> str:
        """A rulebook's own words are its phases' titles. A long list of verbs adds nothing."""
        run = self.sitting.run
        node, plan = run.chart.nodes[run.state], run.chart.game.plan
        phases = (plan.phases.get(name) for name in run.state.split(".")[::-1] if plan)
        title = next((phase.title for phase in phases if phase), "")
        says = node.state.says if len(node.edges) < 3 or not title else ""
        return ". ".join(filter(None, [title, says]))

    def _hand_over(self, seat: str) -> None:
        if seat != self.viewer:
            if self.viewer:
                self.screen.wipe()
            self.screen.ask(f"Pass the keyboard to {titled(seat)}, then press Enter. ")
            self.viewer = seat

    def _catch_up(self) -> None:
        events = self.sitting.run.events
        for line in tell(events_seen(events[self.told[self.viewer] :], self.viewer)):
            self.screen.say(line)
        self.told[self.viewer] = len(events)

    def _give_cues(self) -> None:
        """Wait while a person acts something out, unless the game is about to ask how it went."""
        run = self.sitting.run
        fresh, self.cued = run.events[self.cued :], len(run.events)
        for event in fresh:
            seat, task = event.cue() or ("", "")
            if seat in self.sitting.humans and event is not run.events[-1]:
                self.screen.say(task, "bold magenta")
                self.screen.ask(f"Press Enter when {titled(seat)} has done it. ")

    def _read(self, prompt: Prompt) -> bool:
        """Read lines until one changes the game. False if the players quit."""
        while True:
            line = self.screen.ask(f"{prompt.who}> ")
            word, _, rest = ("", "", "") if line in prompt.options else line.partition(" ")
            command = word.lower()
            if command in ("quit", "exit") and not rest:
                return False
            if command == "undo" and not rest:
                if self._undo():
                    return True
            elif command == "why":
                self._why(prompt, rest)
            elif command in ("card", "look") and not self._is_move(command):
                self._look_up(re.sub(r"^(up|at) ", "", rest))
            elif command == "hint" and not rest:
                move = prompt.options[0] if prompt.ruling else self.sitting.hint(prompt.seat)
                self.screen.say(f"Hint: {prompt.options.index(move) + 1}, {move}.")
            elif command == "table" and not rest:
                self._show(prompt, in_full=True)
            elif command in ("help", "?") or not line:
                for help_line in HELP:
                    self.screen.say(help_line)
            elif moves := self._moves(prompt, line):
                self.sitting.make(moves)
                self.refused = None
                return True
            elif self.refused is not None:
                self.screen.say("Type why to see the rule.")

    def _moves(self, prompt: Prompt, line: str) -> list[str]:
        """The moves that a line asks for. If there are none, it says why not."""
        self.refused = None
        if line in prompt.options:
            return [line]
        numbers = re.split(r"[ ,]+", line.strip(" ,"))
        is_numbers = all(map(str.isdecimal, numbers))
        if is_numbers and not all(
            len(n) < 9 and 0 < int(n) <= len(prompt.options) for n in numbers
        ):
            self.screen.say(f"The moves are numbered from 1 to {len(prompt.options)}.", "red")
            return []
        if (
            len(close := [move for move in prompt.options if loose(move) == loose(line)]) == 1
            and not is_numbers
        ):
            return close
        from rulechart.replays.notation.typed import read_typed

        try:
            if is_numbers:
                return self._in_turn(prompt, [prompt.options[int(n) - 1] for n in numbers])
            return read_typed(self.sitting.run, line)
        except IllegalMove as refused:
            self.refused = refused
            self.screen.say(f"Not allowed: {refused}.", "red")
        except InputError as error:
            for problem in error.problems:
                self.screen.say(problem.message, "red")
        return []

    def _in_turn(self, prompt: Prompt, moves: list[str]) -> list[str]:
        """The numbers are those on the screen. All of the moves are made, or none."""
        trial = self.sitting.run.copy()
        for at, move in enumerate(moves):
            if trial.prompt is None or trial.prompt.who != prompt.who:
                raise InputError(f"Play moves on after {quoted(moves[at - 1])}; stop there.")
            trial.answer(move)
        return moves

    def _is_move(self, verb: str) -> bool:
        run = self.sitting.run
        return any(edge.on == verb for edge in run.chart.nodes[run.state].edges)

    def _look_up(self, name: str) -> None:
        try:
            for line in looked_up(self.sitting.run.chart, name):
                self.screen.say(f"  {line}")
        except InputError as error:
            self.screen.say(str(error), "red")

    def _why(self, prompt: Prompt, move: str) -> None:
        chart = self.sitting.run.chart
        if move and self._moves(prompt, move):
            self.screen.say("That is allowed.")
            self.refused = None
        clause = chart.clauses.get(self.refused.clause) if self.refused else None
        edges = chart.nodes[self.sitting.run.state].edges
        for each in [clause] if clause else dict.fromkeys(c for edge in edges for c in edge.cites):
            self.screen.say(f"  Clause {each.id}: {chart.rules.words(each)}")

    def _undo(self) -> bool:
        if not self.sitting.undo():
            self.screen.say("There is nothing to take back.")
            return False
        now = len(self.sitting.run.events)
        self.told = {seat: min(told, now) for seat, told in self.told.items()}
        self.cued, self.refused = now, None
        self.screen.say(f"Taken back. The game goes on in {self.sitting.writer.path}.")
        return True

    def _say_where_the_log_is(self) -> None:
        command = ("replay",) if self.sitting.run.over else ("play", "--resume")
        self.screen.say("The game is saved:" if self.sitting.run.over else "To carry on:")
        self.screen.command(
            shell_line("rulechart", *command, self.sitting.writer.path, *self.game_flag)
        )
