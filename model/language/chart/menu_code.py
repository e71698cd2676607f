"""A menu as Python: the rows that are left once every ban and need has had its say."""

from collections.abc import Iterator, Sequence

from rulechart.model.language import core
from rulechart.model.language.chart.loops import Names, Sink, charge, size_of, under
from rulechart.model.language.chart.python import Python, pattern
from rulechart.model.language.core import Expr

_UNMETERED = 250
"""Bans and needs of up to so many parts are tested once for each card, with no meter."""
_MET = " if kept: met = kept if met is None else [*filter(kept.__contains__, met)]"


def menu_lines(python: Python, menu: core.Menu, *, explains: bool = False) -> Iterator[str]:
    """One that `explains` tells `why` each row that a rule takes away. Only a refusal asks."""
    code = python.code
    for at, offer in enumerate(menu.offers):
        rows, row, own = f"r{at}", pattern(offer.row), {each.value for each in offer.row}
        tests = [_split(ban.test, "and", own) for ban in offer.bans]
        fused = next((n for n, (first, _) in enumerate(tests) if first != core.YES), len(tests))
        fused *= bool(offer.row) and not explains

        def keeping(test: Expr, rows: str = rows, row: str = row) -> list[str]:
            if test == core.NO:
                return ["kept = []"]
            loop = [f"for {row} in {rows}:", f" if {code(test)}: kept.append({row})"]
            return ["kept = []", *charge(rows, size_of(test)), *loop]

        def told(bar: core.Bar, at: int = at, row: str = row) -> list[str]:
            if not explains:
                return []
            because = under(
                "def because(row):", [f"{row} = row", f"return {python.code(bar.because)}"]
            )
            return [
                *because,
                f"why.append(({at}, {python.constant(bar.rule)}, r{at}, kept, because))",
            ]

        yield from _rows(python, offer, rows, [ban.test for ban in offer.bans[:fused]])
        for ban, (first, test) in zip(offer.bans[fused:], tests[fused:], strict=True):
            lines = [*keeping(core.negated(test)), *told(ban), f"{rows} = kept"]
            yield from under(f"if {rows} and {code(first)}:", lines)
        yield from ["needs = []"] * bool(offer.needs)
        for need in offer.needs:
            first, test = _split(need.test, "or", own)
            met = keeping(core.any_of(test, need.excuse)) if need.excuse != core.NO else []
            met += [f"needs.append(({python.constant(need.rule)}, None, kept))", *told(need)]
            lines = [*keeping(test), *under("if kept:", met)]
            yield from under(f"if {rows} and not {code(first)}:", lines)
        if offer.needs:
            yield f"if needs: {rows} = needed(t, needs) if needs[1:] else needs[0][2]"
    yield f"return ({''.join(f'r{at}, ' for at in range(len(menu.offers)))})"


def _rows(python: Python, offer: core.Offer, rows: str, bans: list[Expr]) -> list[str]:
    """The bans are tested as the rows are made, and a leading one as early as it can be."""
    if not bans and len(offer.sources) == 1 and offer.sources[0][1] == core.YES:
        return [f"{rows} = {python.code(offer.sources[0][0])}"]

    def nest(depth: int, names: Names, left: list[Expr]) -> list[str]:
        if depth == len(offer.row):
            items = "".join(f"{names[each.value]}, " for each in offer.row)
            return [f"{rows}.append(({items[:-2] if depth == 1 else items}))"]
        source, test = offer.sources[depth]
        later = {each.value for each in offer.row[depth + 1 :]}
        late = (n for n, ban in enumerate(left) if ban.locals() & later or not python.is_total(ban))
        now = next(late, len(left)) if later else len(left)
        test = core.all_of(test, *map(core.negated, left[:now]))

        def one(item: str) -> list[str]:
            name, lines = python.loops.named(item)
            inner = {**names, offer.row[depth].value: name}
            body = nest(depth + 1, inner, left[now:])
            return lines + (
                body if test == core.YES else under(f"if {python.code(test, inner)}:", body)
            )

        return python.loops.over(source, names, Sink(one, size_of(test) + 20, None, 4), 2)

    return [f"{rows} = []", *nest(0, {}, bans)]


def quick_menu(python: Python, menu: core.Menu, given: Sequence[str]) -> list[str]:
    """The lines that return a menu's names, if it is of one card from one zone, as most are.

    They fall through where it takes more: with no move, or needs that no one move meets.
    """
    offer, bars = menu.offers[0], [*menu.offers[0].bans, *menu.offers[0].needs]
    is_quick = len(menu.offers) == len(offer.row) == 1 and offer.sources[0][0].op == "pile"
    is_quick &= all(test == core.YES for _, test in offer.sources)
    is_quick &= all(bar.excuse == core.NO for bar in bars)
    if not is_quick or sum(size_of(bar.test) for bar in bars) > _UNMETERED:
        return []
    names = {each.value: code for each, code in zip(menu.parameters, given, strict=True)}
    card, own = pattern(offer.row), {offer.row[0].value}
    lines = [f"rows, met = {python.code(offer.sources[0][0], names)}, None"]
    for at, bar in enumerate(bars):
        is_ban = at < len(offer.bans)
        first, test = _split(bar.test, "and" if is_ban else "or", own)
        lines += [f"if rows and {'' if is_ban else 'not '}{python.code(first, names)}:"]
        if test.op == "is" and not test.args[1].locals() & own:
            lines += [f" same = {python.code(test.args[1], names)}"]
            test = Expr("is", core.FLAG, (test.args[0], Expr("local", "", value=0)))
        keeps = python.code(core.negated(test) if is_ban else test, names | {0: "same"})
        lines += [" kept = []", f" for {card} in rows:", f"  if {keeps}: kept.append({card})"]
        lines += [" rows = kept" if is_ban else _MET]
    named = python.binding("move_name", offer.move)
    lines += ["if met is not None: rows = met", "options = []"]
    return [
        *lines,
        f"for card in rows: options.append({named}[card])",
        "if rows: return options",
    ]


def _split(test: Expr, op: str, own: set[int]) -> tuple[Expr, Expr]:
    """The leading parts of a test that are the same for every row, and the rest."""
    parts, join = (test.args if test.op == op else (test,)), {"and": core.all_of, "or": core.any_of}
    at = next((at for at, part in enumerate(parts) if part.locals() & own), len(parts))
    return join[op](*parts[:at]), join[op](*parts[at:])
