"""Holds docs/language.md to the language, and both to rulebooks that other tests play."""

import re
from pathlib import Path

import pytest

import rulechart as rc
from rulechart.events.header import Rulebook, Text
from rulechart.model.language.grammar.syntax import Node, parse
from rulechart.model.language.loading import game_of
from rulechart.model.language.mistakes import Mistakes
from rulechart.model.language.names.functions import USAGE

ROOT = Path(__file__).parents[3]
PAGE = (ROOT / "docs/language.md").read_text(encoding="utf-8")
GRAMMAR = (ROOT / "model/language/grammar/line.lark").read_text(encoding="utf-8")
BAZAAR = Path(__file__).with_name("bazaar")
PLAYED = [
    *BAZAAR.glob("*.rules"),
    *BAZAAR.glob("*.strategy"),
    *Path(__file__).with_name("plays").glob("*.rules"),
    *(ROOT / "model/games").glob("*/*.rules"),
    *(ROOT / "model/games").glob("*/*.strategy"),
]


def spans(text):
    return re.findall(r"`([^`]+)`", text)


def forms():
    """What the tables give under the heading Write, Instruction or Standing line."""
    for heading, rows in re.findall(r"^\| (.*?) \|.*\n\|-.*\n((?:\|.*\n)+)", PAGE, re.MULTILINE):
        for row in rows.splitlines():
            # A kind of column is named in passing, among the expressions.
            yield from (f for f in spans(row.split(" | ")[heading == "Kind"]) if f != "one of")


def nodes(node):
    if isinstance(node, Node):
        yield node
        for each in (*node.parts, *node.body):
            yield from nodes(each)


def read(text):
    return [node for line in parse(text, "", Mistakes()) for node in nodes(line)]


def constructs(found):
    """Each rule of the grammar that the nodes use, with its optional parts, and each function."""
    for node in found:
        if node.kind == "call" and node.name in USAGE:
            yield f"{node.name}()"
        yield node.kind
        if node.kind[0].islower() and node.kind not in ("arguments", "id", "ids", "names", "table"):
            yield from (f"{node.kind}, part {n}" for n, part in enumerate(node.parts, 1) if part)


def constructs_in(form):
    """A form is a line, an expression, or a sign that needs something on either side."""
    form = form.removesuffix(" ...").replace("(...)", "(a)")
    for text in (
        form,
        f"a = {form}",
        f"a {form}",
        f"a = a {form}",
        f"a = a {form} b",
        f"a = {form} b",
    ):
        found = read(text)
        if not any(node.kind == "broken" for node in found):
            return set(constructs(found))
    return {"broken"}


@pytest.fixture(scope="module")
def played():
    return [node for file in PLAYED for node in read(file.read_text(encoding="utf-8"))]


def test_every_form_in_the_tables_can_be_read():
    assert len(list(forms())) > 100
    assert [form for form in forms() if "broken" in constructs_in(form)] == []
    assert "broken" in constructs_in("put CARDS into ZONE")


def test_every_form_in_the_tables_is_played_by_some_rulebook(played):
    used = set(constructs(played))
    assert {form: left for form in forms() if (left := constructs_in(form) - used)} == {}


def test_every_word_that_the_page_names_alone_is_played_by_some_rulebook(played):
    code = " ".join(re.sub(r'"[^"{]*"', "", node.text) for node in played)
    named = {span.lstrip(".") for span in spans(PAGE) if re.fullmatch(r"\.?[a-z][a-z_]+", span)}
    assert named - set(re.findall(r"\w+", code)) <= {"rules"}  # The suffix of a file.


def test_the_page_has_every_keyword_and_function():
    words = {*re.findall(r'"([a-z]+)"', GRAMMAR), *USAGE}
    assert words - set(re.findall(r"\w+", " ".join(spans(PAGE)))) == set()


@pytest.mark.parametrize(
    ("changes", "bot", "coins"),
    [({}, "greedy", 5 + 7), ({}, "search", 5 + 7), ({"haggling": "by_one"}, "greedy", 5 + 6)],
)
def test_the_bazaar_pays_for_the_dearest_ware(changes, bot, coins):
    ended = rc.play(rc.load(BAZAAR / "bazaar.rules", set=changes), bots=bot).log.events[-1]
    assert ended.payoffs == {"ann": coins, "bob": 5}


@pytest.mark.parametrize(("peeking", "is_seen"), [("rival", True), ("nobody", False)])
def test_the_bazaar_shows_a_stall_to_the_rival(peeking, is_seen):
    run = rc.start(rc.load(BAZAAR / "bazaar.rules", set={"peeking": peeking}))
    assert ("Lamp" in repr([event.seen_by("bob") for event in run.events])) == is_seen


def test_the_bazaar_refuses_an_empty_purse():
    with pytest.raises(rc.InputError, match="the purse is empty"):
        rc.load(BAZAAR / "bazaar.rules", set={"purse": 0})


def test_the_bazaar_takes_its_levy_before_the_count():
    text, levy = ((BAZAAR / f"{name}.rules").read_text("utf-8") for name in ("bazaar", "levy"))
    book = Rulebook(1, "bazaar.rules", text, (Text("levy.rules", levy),))
    run = rc.start(rc.load(game_of(book, BAZAAR)))
    run.answer("sell Lamp")
    assert run.result.payoffs == {"ann": 5 + 2 - 1, "bob": 5 - 1}
