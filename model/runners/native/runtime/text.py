"""Writing JSON just as msgspec does, and reading a log's answers. A text is a list of its bytes."""

from typing import Any

from rulechart.model.runners.native.runtime.cards import bit_of
from rulechart.model.runners.native.runtime.lists import appended, is_list
from rulechart.model.runners.native.runtime.memory import (
    AS_FLAG,
    AS_IT_IS,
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
    """Sixteen letters at a time. What spills over is written over next."""
    assert has_room(len(text) + 16)
    at = 0
    while at < len(text):
        raw(
            """(v128.store {0} (i8x16.narrow_i16x8_u
                (i16x8.narrow_i32x4_u (v128.load offset=4 {1}) (v128.load offset=20 {1}))
                (i16x8.narrow_i32x4_u (v128.load offset=36 {1}) (v128.load offset=52 {1}))))""",
            g.out + at,
            text + at << 2,
        )
        at += 16
    g.out += len(text)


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
    write_unsigned(op_abs(number))


@lean
def write_unsigned(number: Any) -> None:
    tens = (number >> 1) // 5
    if tens:
        write_unsigned(tens)
    assert has_room(1)
    raw("(i32.store8 {} {})", g.out, 48 + number - tens * 10)
    g.out += 1


@lean
def write_value(before: Any, value: Any, how: Any) -> None:
    write(before)
    if is_list(value):
        write("[")
        for at in range(len(value)):
            write_value("," if at else "", value[at], how)
        write("]")
    elif value >= NONE:
        write(k.as_json[k.name[value] if how == AS_NAME and value != NONE else value])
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
        write_value("," if at else "", k.no_text if keys[at] == NONE else keys[at], AS_IT_IS)
        write_value(":", values[at], how)
        write(after)
    write("}")


def seats_in(bits: Any) -> Any:
    return [seat for seat in s.seats if bits & bit_of(seat)]


@lean
def checksum(crc: Any, text: Any) -> Any:
    """One more text for a CRC-32, which starts and ends inverted."""
    at = 0
    while at + 4 <= len(text):
        first = k.crc_table[768 + (crc & 255 ^ text[at])]
        first ^= k.crc_table[512 + (crc >> 8 & 255 ^ text[at + 1])]
        last = k.crc_table[256 + (crc >> 16 & 255 ^ text[at + 2])]
        crc = first ^ (last ^ k.crc_table[crc >> 24 ^ text[at + 3]])
        at += 4
    for rest in range(at, len(text)):
        crc = k.crc_table[crc & 255 ^ text[rest]] ^ crc >> 8
    return crc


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
