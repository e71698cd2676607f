"""Rulebooks that are just past a limit, and small ones that are built to blow up."""

from rulechart.events import limits

START = """game hostile
seats a, b
variable x = 0
move wait "wait"
"""
END = 'rule last "It ends."\n  finish won by a\n'


def book(*parts):
    return START + "".join(part if part.endswith("\n") else f"{part}\n" for part in parts) + END


def step(*lines):
    return 'rule go_on "It goes on."\n' + "".join(f"  {line}\n" for line in lines)


def each(count, line):
    """The line for each `{n}` from 1, where `{m}` is the number before."""
    lines = (line.replace("{n}", str(n)).replace("{m}", str(n - 1)) for n in range(1, count + 1))
    return "\n".join(lines)


def listed(count, item, between=", "):
    return each(count, item).replace("\n", between)


def nested(count, heading, last):
    return [*(f"{'  ' * at}{heading}" for at in range(count)), f"{'  ' * count}{last}"]


def padded(text, size):
    lines, rest = divmod(size - len(text), 1000)
    return text + ("#" * 999 + "\n") * lines + "#" * rest


def cards(count):
    full, rest = divmod(count, 1000)
    return f"cards\n  name, count\n{each(full, '  Card {n}, 1000')}\n  Odd, {rest}"


def actions(depth, times):
    return "action a0: x += 1\n" + each(depth, "action a{n}" + "\n  do a{m}" * times)


def triggers(count, body):
    return "event ping\n" + each(count, 'rule w{n} "It answers."\n  when ping: ' + body)


SIZED = {
    "bytes": (limits.RULEBOOK_BYTES, lambda n: padded(book(), n)),
    "lines": (limits.RULEBOOK_LINES, lambda n: book() + "\n" * (n - book().count("\n") - 1) + "#"),
    "letters on a line": (limits.RULEBOOK_LINE, lambda n: book("#" * n)),
    "letters in a name": (limits.NAME_LENGTH, lambda n: book(f"variable {'y' * n} = 0")),
    "nesting": (limits.RULEBOOK_NESTING, lambda n: book(step(*nested(n - 2, "if x < 1", "x = 1")))),
    "actions in actions": (
        limits.RULEBOOK_NESTING,
        lambda n: book(actions(n - 1, 1), step(f"do a{n - 1}")),
    ),
    "rules": (limits.RULES, lambda n: book(each(n - 1, 'rule r{n} "It counts."\n  x += 1'))),
    "seats": (limits.SEATS, lambda n: book().replace("a, b", f"a, {listed(n - 1, 's{n}')}")),
    "a number": (limits.NUMBER, lambda n: book(step(f"x = {n}"))),
    "cards": (limits.CARDS, lambda n: book(cards(n), "zone deck: open, starts with cards")),
    "turns": (limits.TURNS, lambda n: book(f"turn limit {n}")),
}
"""Each limit on a text, and a rulebook of any size by that measure."""

METERED = {
    "a list": (limits.LIST, lambda n: book(step(f"x = count(1 to {n})"))),
    "a product": (limits.NUMBER, lambda n: book(step(f"x = ({n - 1} + 1) * 1"))),
    "put off": (
        limits.WAITING,
        lambda n: book("event ping", step(f"repeat {n}: later at ping: x += 1")),
    ),
    "calls": (
        limits.RULEBOOK_CALLS,
        lambda n: book(
            f'sequence again\n  rule deeper "Again."\n    x += 1\n    if x < {n}: do again',
            step("do again"),
        ),
    ),
}
"""The same, for the limits that only play can reach."""

LONG = "variable long: list of number = 1 to 10000"
BOMBS = {
    "numbers that double": book(
        "value v0 = x + 1", each(60, "value v{n} = v{m} + v{m}"), step("x = mod(v60, 2)")
    ),
    "values in a long chain": book(
        "value v0 = x", each(3000, "value v{n} = v{m} + 1"), step("x = v3000")
    ),
    "values in a long chain, last first": book(
        each(3000, "value v{m} = v{n} + 1"), "value v3000 = x", step("x = v0")
    ),
    "lists that double": book(
        "value v0 = [x]", each(60, "value v{n} = v{m} + v{m}"), step("x = count(v60)")
    ),
    "a number that doubles": book(
        step("let y0 = 1", *each(1500, "let y{n} = y{m} + y{m}").split("\n"), "x = y1500")
    ),
    "a number that doubles through calls": book(
        "value v0(n) = n + n", each(16, "value v{n}(n) = v{m}(v{m}(n))"), step("x = v16(1)")
    ),
    "a huge number is told": book(
        "value v0(n) = n + n",
        each(14, "value v{n}(n) = v{m}(v{m}(n))"),
        'event said(n) "{n}"',
        step("tell said(v14(1))"),
    ),
    "a huge number is paid": book(
        "value v0(n) = n + n",
        each(11, "value v{n}(n) = v{m}(v{m}(n))"),
        step("finish paying v11(1)"),
    ),
    "a huge number in a list": book(
        "value v0(n) = n + n",
        each(8, "value v{n}(n) = v{m}(v{m}(n))"),
        "variable ys: list of number",
        step("ys = [v8(1)]"),
    ),
    "actions that double": book(actions(15, 2), step("do a15")),
    "actions that fan out": book(actions(4, 200), step("do a4")),
    "unused actions that fan out": book(actions(4, 200)),
    "moves that choose moves": book(
        'move m0 "m0"',
        each(14, 'move m{n} "m{n}"\n  choose m{m}\n  choose m{m}'),
        step("as a: choose m14"),
    ),
    "comprehensions inside each other": book(
        step("x = sum(sum(sum(1 for k in 1 to 9999) for j in 1 to 9999) for i in 1 to 9999)")
    ),
    "a list of long lists": book(step("x = count(flat((1 to 9999) for i in 1 to 9999))")),
    "a list of copies of a long list": book(LONG, step("x = count(long for i in long)")),
    "a list of one long list many times": book(
        LONG,
        'event said(all: list of numbers) "{all}"',
        step("let ys = long", "tell said(ys for i in ys)"),
    ),
    "long lists compared": book(
        LONG,
        step("let ys = long", "let zs = ys for i in ys", "repeat 100: x = count(distinct(zs))"),
    ),
    "a huge range": book(step("x = count(1 to 1000000000)")),
    "a huge die": book(step("x = roll 1 to 1000000000")),
    "a huge menu": book(
        'move say "say {i} {j} {k}" for i in 1 to 9999, j in 1 to 9999, k in 1 to 9999',
        step("as a: choose say"),
    ),
    "a list that grows": book("variable ys = [1]", step("repeat 100: ys += ys")),
    "a loop that never ends": book(step("repeat until x is 1: nothing")),
    "loops inside loops": book(step(*nested(12, "repeat 1000000000", "x = 1 - x"))),
    "a loop that only rolls": book(step("repeat until x is 9: x = roll [1]")),
    "a loop that only asks": book(step("repeat until x is 9: as a: choose wait")),
    "turns that never ask": book(
        "turn limit 10000", "turn round", '  rule r "Nothing."\n    x = 1 - x'
    ),
    "turns that work hard and never ask": book(
        "turn limit 10000", 'turn round\n  rule r "Work."\n    repeat 20000: x = 1 - x'
    ),
    "turns that work hard and ask": book(
        "turn limit 10000",
        'turn round\n  rule r "Work."\n    as a: choose wait\n    repeat 20000: x = 1 - x',
    ),
    "a jump to itself": book(step("go to go_on")),
    "a phase that never ends": book('phase round until x is 9\n  rule r "Nothing."\n    nothing'),
    "a trigger that sets itself off": book(triggers(1, "tell ping"), step("tell ping")),
    "triggers that double": book(triggers(2, "tell ping"), step("tell ping")),
    "many triggers that agree": book(triggers(199, "x += 1"), step("tell ping")),
    "many triggers that differ": book(triggers(199, "x = {n}"), step("tell ping")),
    "many triggers at many places": book(
        triggers(190, "tell ping"), each(190, 'rule s{n} "It rings."\n  tell ping')
    ),
    "many orders": book(
        triggers(300, "x += 1"),
        step("tell ping"),
        'rule ordering "In order."',
        f"  order {listed(150, 'w{n}')} before {', '.join(f'w{n}' for n in range(151, 301))}\n"
        * 100,
    ),
    "many bans on many choices": book(
        each(390, 'rule b{n} "No."' + "\n  forbid wait if x is {n} + 1" * 5),
        step(*["as a: choose wait"] * 2000),
    ),
    "needs that ask what can be done": book(
        each(12, 'move m{n} "m{n}"'),
        'move m0 "m0"',
        each(12, 'rule b{n} "No."' + "\n  forbid m{n} if not can(m{m})" * 9),
        step("as a: choose m12"),
    ),
    "many phases to skip": book(
        each(2400, "phase p{n} if x is {n}"),
    ),
    "many jumps over many phases": book(
        each(190, 'phase p{n} if x is {n}\n  rule r{n} "Back."' + "\n    if x > 0: go to p1" * 20)
    ),
    "many zones and variables": book(
        "each seat has",
        each(2000, "  zone z{n}: private"),
        each(2000, "  variable y{n}: list of number = 1 to 10000"),
    ).replace("a, b", f"a, {listed(19, 's{n}')}"),
    "many unknown names": book(
        each(2400, "variable a_long_name_of_a_variable_number_{n} = 0"),
        each(2400, "value v{n} = a_long_name_of_a_variable_numbr_{n}"),
    ),
    "many sentences": book(
        "event said(n)", each(3000, '  "It is {n}." if n is {n}'), step("tell said(1)")
    ),
    "long text told often": book(
        'event said(n) "' + "word " * 390 + '"', step("repeat 1000000: tell said(1)")
    ),
    "a long sum": book(step(f"x = {' + '.join('x' * 490)}")),
    "many nots": book(step(f"if {'not ' * 450}x is 1: nothing")),
    "many colons": book(step(f"{'as a: ' * 300}nothing")),
    "many else ifs": book(
        step("if x is 0: x = 1", *each(2000, "else if x is {n}: x = 1").split("\n"))
    ),
    "a line carried on": book(step("x = sum([1,", *["  1,"] * 4000, "  1])")),
    "many lines carried on": book(*["value v = 1 +" + "\n +" * 1900] * 2),
    "slots in a phrase": book(
        "column ability: abilities",
        "cards\n  name, ability",
        each(200, "  Card {n}, " + "a " * 95 + "{n}"),
        'ability "{kind} a {k: kind} a {j: kind} a {i: kind} z"\n  nothing',
    ),
    "cards shuffled for ever": book(
        cards(1999),
        "zone deck: hidden, starts with cards\nzone pile: open",
        step("show deck", "repeat 1000000", "  put deck in pile", "  put pile in deck"),
    ),
}
"""Each is within the limits on size. It must be refused or halted."""
