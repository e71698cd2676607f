"""Any text gives a game that can be played, or an error that an author can act on."""

import re
from pathlib import Path
from random import Random

from any_rulebook import book_of
from any_rules import seeds
from hypothesis import given, settings
from hypothesis import strategies as st
from rulebook_texts import KEYWORDS, chart_from

import rulechart as rc
from rulechart.model import language

FOLDER = Path(language.__file__).parent
SHIPPED = [path.read_text("utf-8") for path in sorted(FOLDER.parent.glob("games/*/*.rules"))]
SHIPPED = [text for text in SHIPPED if text.count("\n") < 150 and "cards from" not in text]
OTHERS = """me my this player seats cards turn_number yes no none open private hidden ordered shown
    count any all sum min first top item position distinct flat next can after effect seat card n
    number flag text zone face kind 0 1 -1 1000000000 "" "{" "{x}" "Ant" "QS" [] x"""
WORDS = KEYWORDS + OTHERS.split()
INNER_TERMS = re.compile(r"\b(None|NUMBER|STRING|Expr|Node|Token|rows? is)\b|\$END|__|Error\b|\.py")
SMALL = 'game small\nseats a, b\nrule end "It ends."\n  finish won by a\n'


def pieces(line):
    return re.findall(r'"[^"]*"|\w+|[<>+-]=|\s+|.', line)


def spoilt(text, luck):
    """The text after a slip or two: of a word, a bracket, a line or its indentation."""
    lines = text.splitlines()
    for _ in range(luck.choice([1, 1, 1, 2, 4])):
        at, other = luck.randrange(len(lines)), luck.choice(lines)
        line = lines[at]
        indent, words = line[: len(line) - len(line.lstrip())], pieces(line.strip()) or [""]
        spots = [spot for spot, word in enumerate(words) if word.strip()] or [0]
        spot, second = luck.choice(spots), luck.choice(spots)
        names = re.findall(r"\b(?:\w+\.)?\w+(?:\([^()]*\))?", re.sub(r'".*"', "", text))
        word = luck.choice(luck.choice([WORDS, names or WORDS, pieces(other) or WORDS]))
        if luck.random() < 0.35:
            lines[at : at + 1] = luck.choice(
                [
                    [""],
                    [line, line],
                    [other, line],
                    [line, indent + other.strip()],
                    [line, f"{indent}  {other.strip()}"],
                    [f"  {line}"],
                    [line[luck.choice([1, 2]) :]],
                    [line[: luck.randint(0, len(line))]],
                    [f"{line}: {other.strip()}"],
                ]
            )
            continue
        if luck.random() < 0.1:
            words[spot], words[second] = words[second], words[spot]
        else:
            same = words[spot]
            words[spot] = luck.choice(
                ["", f"{same} {same}", f"{same} {word}", f"[{same}]", *[word] * 6]
            )
        lines[at] = indent + "".join(words)
    return "\n".join(lines)


def check_error(error, texts):
    for problem in error.problems:
        assert problem.file in texts
        assert 1 <= problem.line <= len(re.split(r"\r\n|\r|\n", texts[problem.file])), problem
        assert problem.message.strip()
        assert not INNER_TERMS.search(re.sub(r'"[^"]*"', '""', problem.message)), problem
    assert error.problems


def loads(text, amendment=None, strategy=None, *, draws=True):
    """Whether the texts are a game. Either way, nothing else may go wrong."""
    try:
        chart = chart_from(text, amendment, strategy)
    except rc.InputError as error:
        check_error(error, {"game.rules": text, "more.rules": amendment, "game.strategy": strategy})
        return False
    record = rc.play(chart, 1, bots="greedy" if strategy else "random")
    replay = rc.replay(record)
    assert replay.disagreement is None
    for seat in (None, record.log.header.seat_names[0]):
        replay.story(seat)
    for subject in (chart, record) * draws:
        assert b"digraph" in rc.diagram(subject).written("dot")
    return True


soup = st.lists(st.sampled_from([*WORDS, "\n", "\n  ", "\n    "]), max_size=14).map(" ".join)


@settings(max_examples=settings().max_examples * 6)
@given(st.text() | soup, st.sampled_from(["", "  "]))
def test_any_text_anywhere(text, indent):
    loads(text)
    loads(SMALL + indent + text)
    loads(SMALL, f"amends small\n{text}")
    loads(SMALL, None, f"strategy for small\n{text}")


@settings(max_examples=settings().max_examples * 2)
@given(st.sampled_from(SHIPPED), seeds)
def test_a_shipped_rulebook_with_slips(text, seed):
    loads(spoilt(text, Random(seed)))


@given(seeds, st.integers(0, 2))
def test_a_generated_rulebook_or_its_amendment_or_its_strategy_with_slips(seed, which):
    book = book_of(seed)
    texts = [book.text, book.amendment, book.strategy]
    texts[which] = spoilt(texts[which], Random(seed))
    loads(*texts)


def test_slips_give_both_games_and_errors():
    outcomes = [loads(spoilt(SHIPPED[-1], Random(seed)), draws=False) for seed in range(60)]
    assert 3 <= sum(outcomes) <= 40
