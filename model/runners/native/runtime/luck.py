"""The two generators of `runners/luck.py`. A die is four words of `s.dice`, by its number."""

from typing import Any

from rulechart.model.runners.native.runtime.memory import (
    MIDDLE,
    address,
    g,
    inline,
    k,
    lean,
    raw,
    s,
)


@inline
def scramble() -> Any:
    """SplitMix64's, of the wide local. It gives the upper half."""
    return raw("""(block (result i32)
        (local.set $wide (i64.mul (i64.const 0xBF58476D1CE4E5B9)
            (i64.xor (local.get $wide) (i64.shr_u (local.get $wide) (i64.const 30)))))
        (local.set $wide (i64.mul (i64.const 0x94D049BB133111EB)
            (i64.xor (local.get $wide) (i64.shr_u (local.get $wide) (i64.const 27)))))
        (local.set $wide (i64.xor (local.get $wide) (i64.shr_u (local.get $wide) (i64.const 31))))
        (i32.wrap_i64 (i64.shr_u (local.get $wide) (i64.const 32))))""")


@lean
def seed_counted(die: Any, low: Any, high: Any, label: Any) -> None:
    s.dice[die * 4] = low
    s.dice[die * 4 + 1] = high
    raw("(local.set $wide (i64.load {}))", address(s.dice[die * 4]) << 2)
    s.dice[die * 4 + 1] = scramble()
    s.dice[die * 4] = raw("(i32.wrap_i64 (local.get $wide))") ^ label


@inline
def counted(die: Any, count: Any) -> Any:
    at = address(s.dice[die * 4]) << 2
    raw(
        """(i64.store {0}
            (local.tee $wide (i64.add (i64.load {0}) (i64.const 0x9E3779B97F4A7C15))))""",
        at,
    )
    return raw(
        """(i32.wrap_i64 (i64.shr_u
            (i64.mul (i64.extend_i32_u {}) (i64.extend_i32_u {})) (i64.const 32)))""",
        scramble(),
        count,
    )


@inline
def seed_twister(die: Any, low: Any, high: Any) -> None:
    """Its state is worked out when it is first used, since a greedy bot never does."""
    s.dice[die * 4] = low
    s.dice[die * 4 + 1] = high
    s.dice[die * 4 + 2] = -1


@lean
def fill_twister(die: Any) -> None:
    """The Mersenne Twister's seeding from a key of one word, or of two."""
    base = die * 624
    even = s.dice[die * 4]
    odd = s.dice[die * 4 + 1] + 1 if s.dice[die * 4 + 1] else even
    last = k.twister[0]
    for at in range(1, 624):
        last = (k.twister[at] ^ (last ^ last >> 30) * 1664525) + (even if at & 1 else odd)
        s.twisters[base + at] = last
    last = (s.twisters[base + 1] ^ (last ^ last >> 30) * 1664525) + odd
    s.twisters[base + 1] = last
    for at in range(2, 624):
        last = (s.twisters[base + at] ^ (last ^ last >> 30) * 1566083941) - at
        s.twisters[base + at] = last
    s.twisters[base + 1] = (s.twisters[base + 1] ^ (last ^ last >> 30) * 1566083941) - 1
    s.twisters[base] = 0x80000000
    s.dice[die * 4 + 2] = 0


@inline
def twisted(die: Any) -> Any:
    """Each word is renewed as it is used."""
    base = die * 624
    at = s.dice[die * 4 + 2]
    then = at + 1 if at < 623 else 0
    s.dice[die * 4 + 2] = then
    word = s.twisters[base + at] & 0x80000000 | s.twisters[base + then] & 0x7FFFFFFF
    word = s.twisters[base + (at + 397) % 624] ^ word >> 1 ^ -(word & 1) & 0x9908B0DF
    s.twisters[base + at] = word
    word ^= word >> 11
    word ^= word << 7 & 0x9D2C5680
    word ^= word << 15 & 0xEFC60000
    return word ^ word >> 18


@lean
def twist(die: Any, count: Any) -> Any:
    if s.dice[die * 4 + 2] < 0:
        fill_twister(die)
    return raw(
        """(i32.trunc_sat_f64_s (f64.mul
            (f64.add (f64.mul (f64.convert_i32_s {}) (f64.const 0x1p-27))
                (f64.mul (f64.convert_i32_s {}) (f64.const 0x1p-53)))
            (f64.convert_i32_s {})))""",
        twisted(die) >> 5,
        twisted(die) >> 6,
        count,
    )


@inline
def roll(die: Any, count: Any) -> Any:
    """One of so many options. The search's own luck is always counted."""
    if die == MIDDLE:
        return count >> 1
    return twist(die, count) if k.has_twister and g.is_real else counted(die, count)
