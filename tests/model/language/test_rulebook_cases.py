"""The compiler's tests are the `.rules` files beside this one.

A file is cut into cases at each `# ---- title`, and what stands above the first is shared.

In plays/, `# 3: words` gives the third thing that happens, and all that happens is listed: an event
of the rulebook's own, a question to a seat or the referee, and the end or the halt. `# answers:`
gives answers in turn, each taken where it is offered; elsewhere the first option is. `# set:` edits
the rules, and `# refuses MOVE: words` tries a move at the first question.

In mistakes/, `# error: words` stands beside each line that has one, and no other line may.
"""

import re
from pathlib import Path

import pytest

import rulechart as rc
from rulechart.events.header import Rulebook, Text
from rulechart.model.editions.loading import load
from rulechart.model.language.loading import game_of
from rulechart.model.language.play.declared import Declared
from rulechart.model.runners.engines import start_run


def cases(folder):
    for file in sorted(Path(__file__).with_name(folder).glob("*.rules")):
        shared, *parts = re.split(r"^# ---- (.*)\n", file.read_text(encoding="utf-8"), flags=re.M)
        for title, text in zip(parts[::2], parts[1::2], strict=True):
            yield pytest.param(shared + text, id=f"{file.stem}: {title}")


def game_in(text):
    """A line that starts `amends` begins an amendment, at the same line of a file of its own."""
    first, *rest = re.split(r"^(?=amends )", text, flags=re.M)
    starts = ["\n" * "".join([first, *rest[:at]]).count("\n") for at in range(len(rest))]
    amendments = (Text(f"{at}.rules", starts[at] + each) for at, each in enumerate(rest))
    return game_of(Rulebook(1, "case.rules", first, tuple(amendments)))


def said(text, word):
    return [item for line in re.findall(rf"# {word}: (.*)", text) for item in line.split("; ")]


def happenings(chart, answers, refusals, engine):
    run, told, seen = start_run(chart, engine=engine), [], 0
    while True:
        told += [e.tell() for e in run.events[seen:] if isinstance(e, Declared) and e.tell()]
        seen, prompt = len(run.events), run.prompt
        if run.halted is not None and answers and answers[0] in run.halted.competing:
            told.append(f"{run.halted.reason}: {run.halted.why}")
            run.overrule(answers.pop(0))
            continue
        if prompt is None:
            break
        if prompt.kind != "chance":
            told.append(f"{prompt.who}? {prompt.ruling or ', '.join(prompt.options)}")
        while prompt.kind == "choice" and refusals:
            move, words = refusals.pop()
            with pytest.raises(rc.IllegalMove, match=re.escape(words)):
                run.answer(move)
        run.answer(
            answers.pop(0) if answers and answers[0] in prompt.options else prompt.options[0]
        )
    assert not answers and not refusals
    if run.halted is not None:
        return run, [*told, f"{run.halted.reason}: {run.halted.why}"]
    payoffs = " ".join(f"{each:g}" for each in run.result.payoffs.values())
    return run, [*told, f"won by {run.result.winner or 'none'}: {payoffs}"]


@pytest.mark.parametrize("text", [*cases("plays")])
def test_a_rulebook_plays_as_its_comments_say(text):
    chart = load(game_in(text), set=said(text, "set"))
    due = sorted((int(at), words.strip()) for at, words in re.findall(r"# (\d+): ([^#\n]*)", text))
    logs = []
    for engine in ("fast", "reference"):
        refusals = re.findall(r"# refuses (.*?): (.*)", text)
        run, told = happenings(chart, said(text, "answers"), refusals, engine)
        assert list(enumerate(told, 1)) == due
        logs.append((run.events, run.trail))
    assert logs[0] == logs[1]
    table = chart.table(run.seats)
    for event in run.events:
        event.apply(table)
    assert table.key() == run.table.key()


@pytest.mark.parametrize("text", [*cases("mistakes")])
def test_each_mistake_is_told_at_its_line(text):
    lines = enumerate(text.split("\n"), 1)
    due = [(at, line.partition("# error: ")[2]) for at, line in lines if "# error: " in line]
    with pytest.raises(rc.InputError) as caught:
        load(game_in(text))
    found = sorted(caught.value.problems, key=lambda problem: problem.line)
    assert [problem.line for problem in found] == [at for at, _ in due], str(caught.value)
    for problem, (_, words) in zip(found, due, strict=True):
        assert words in problem.message


def test_a_mistake_has_its_file_line_and_column():
    text = 'game g\nseats a\nvariable score = 0\nrule r "Win."\n\tscore = 1 + scroe\n'
    with pytest.raises(rc.InputError) as caught:
        game_in(text)
    assert str(caught.value) == 'case.rules:5:14: no name "scroe"; did you mean "score"?'
