"""Writing JSON just as msgspec does, and reading a log's answers. A text is a list of its bytes."""

from typing import Any

from rulechart.model.runners.native.runtime.cards import bit_of
from rulechart.model.runners.native.runtime.lists import appended, is_list
from rulechart.model.runners.native.runtime.memory import (
    AS_FLAG,
    AS_NAME,
    END_OF_ANSWER,
    NONE,
    address,
    g,
    inline,
    k,
    lean,
    raw,
    s,
)
from rulechart.model.runners.native.runtime.numbers import op_abs


@inline
def has_room(count: Any) -> Any:
    return g.out + count < address(s.script[0]) << 2


@lean
def write(text: Any) -> None:
    assert has_room(len(text))
    out = g.out
    for letter in text:
        raw("(i32.store8 {} {})", out, letter)
        out += 1
    g.out = out


@lean
def write_escaped(text: Any) -> None:
    """A quotation mark is 34, and a backslash 92."""
    assert is_list(text) and has_room(len(text) * 2)
    out = g.out
    for letter in text:
        if (letter == 34) | (letter == 92) | (letter < 32):
            assert letter >= 32
            raw("(i32.store8 {} {})", out, 92)
            out += 1
        raw("(i32.store8 {} {})", out, letter)
        out += 1
    g.out = out


@lean
def write_text(before: Any, text: Any) -> None:
    write(before)
    write('"')
    write_escaped(text)
    write('"')


@lean
def write_number(number: Any) -> None:
    if number < 0:
        write("-")
    if op_abs(number) > 9:
        write_number(op_abs(number) // 10)
    assert has_room(1)
    raw("(i32.store8 {} {})", g.out, 48 + op_abs(number) % 10)
    g.out += 1


@lean
def write_value(before: Any, value: Any, how: Any) -> None:
    write(before)
    if is_list(value):
        write("[")
        for at in range(len(value)):
            write_value("," if at else "", value[at], how)
        write("]")
    elif value == NONE:
        write("null")
    elif value > NONE:
        write_text("", k.letters[k.name[value] if how == AS_NAME else value])
    elif how == AS_FLAG:
        write("true" if value else "false")
    else:
        write_number(value)


@inline
def write_if_any(before: Any, value: Any, how: Any) -> None:
    """A field is left out where it has its default."""
    if value and value != NONE:
        write_value(before, value, how)


def write_pairs(before: Any, keys: Any, values: Any, how: Any, after: Any) -> None:
    write(before)
    write("{")
    for at in range(len(keys)):
        write_text("," if at else "", k.letters[k.no_text if keys[at] == NONE else keys[at]])
        write_value(":", values[at], how)
        write(after)
    write("}")


def seats_in(bits: Any) -> Any:
    return [seat for seat in s.seats if bits & bit_of(seat)]


@lean
def checksum(crc: Any, text: Any) -> Any:
    """One more text for a CRC-32, which starts and ends inverted."""
    for letter in text:
        crc = k.crc_table[(crc ^ letter) & 255] ^ crc >> 8
    return crc


@lean
def write_unsigned(before: Any, number: Any) -> None:
    write(before)
    if number < 0 or number > 9:
        write_number((number >> 1) // 5)
    write_number(number - (number >> 1) // 5 * 10)


def digits_of(number: Any) -> Any:
    start = digits_of(op_abs(number) // 10) if op_abs(number) > 9 else ()
    digits = appended(start, 48 + op_abs(number) % 10)
    return digits if number >= 0 else [each for part in ("-", digits) for each in part]


@lean
def is_next_answer(text: Any) -> Any:
    """If so, it is used up."""
    at = g.reading
    for letter in text:
        if raw("(i32.load8_u {})", at) != letter:
            return 0
        at += 1
    if raw("(i32.load8_u {})", at) != END_OF_ANSWER:
        return 0
    g.reading = at + 1
    return 1
