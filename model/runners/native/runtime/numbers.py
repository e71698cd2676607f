"""Numbers, seats and faces."""

from typing import Any

from rulechart.events import limits
from rulechart.model.runners.native.runtime.memory import NONE, gap, inline, k, raw, s, within


@inline
def is_seated(seat: Any) -> Any:
    return within(seat - k.first_seat, k.seat_count) and (k.is_full or s.place[seat] >= 0)


@inline
def seated(seat: Any) -> Any:
    if not is_seated(seat):
        gap()
    return seat


@inline
def op_next(seat: Any, steps: Any) -> Any:
    seats = s.seats
    at = s.place[seated(seat)] + steps
    if steps == 1:
        return seats[at if at < len(seats) else 0]
    return seats[op_mod(at, len(seats))]


@inline
def op_plus(one: Any, other: Any) -> Any:
    """Python lets a sum run past the limit for a while, so that is left to Python."""
    sum = one + other
    assert within(sum + limits.NUMBER, 2 * limits.NUMBER + 1)
    return sum


@inline
def op_minus(one: Any, other: Any) -> Any:
    return op_plus(one, -other)


@inline
def op_one_less(number: Any) -> Any:
    return number - 1


@inline
def op_abs(number: Any) -> Any:
    return -number if number < 0 else number


@inline
def op_times(one: Any, other: Any) -> Any:
    if raw(
        "(i64.gt_u (i64.mul (i64.extend_i32_u {}) (i64.extend_i32_u {})) (i64.extend_i32_u {}))",
        op_abs(one),
        op_abs(other),
        limits.NUMBER,
    ):
        gap()
    return one * other


@inline
def op_mod(one: Any, other: Any) -> Any:
    """The machine's own `%` and `//` round towards 0."""
    if not other:
        gap()
    left = one % other
    return left + other if left and left ^ other < 0 else left


@inline
def op_over(one: Any, other: Any) -> Any:
    return (one - op_mod(one, other)) // other


@inline
def op_pips(face: Any) -> Any:
    return k.pips[face]


@inline
def op_has_symbol(face: Any, symbol: Any) -> Any:
    return any(each == symbol for each in k.symbols[face])


@inline
def rank_of_card(card: Any) -> Any:
    return NONE + k.room if card == NONE else card


@inline
def rank_of_seat(seat: Any) -> Any:
    return s.place[seat] if is_seated(seat) else k.seat_count
