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
    words,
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
    """A key has one word, or two that take turns. The rest waits until the die is first used."""
    s.keys[die // 4 * 8 + die % 4] = low
    s.keys[die // 4 * 8 + die % 4 + 4] = high + 1 if high else low
    s.dice[die * 4 + 2] = -1


@inline
def stir(to: Any, start: Any, times: Any, plus: Any) -> None:
    """One step of seeding, for four dice. `$four` is the latest word, and two are addresses."""
    raw(
        """(v128.store {0} (local.tee $four (i32x4.add (v128.load {3}) (v128.xor (v128.load {1})
            (i32x4.mul (i32x4.splat {2})
                (v128.xor (local.get $four) (i32x4.shr_u (local.get $four) (i32.const 30))))))))""",
        to << 2,
        start << 2,
        times,
        plus << 2,
    )


@lean
def fill_twisters(group: Any) -> None:
    """The Mersenne Twister's seeding. Four dice lie side by side, since four cost no more."""
    base = address(s.twisters[group * 2496])
    keys = address(s.keys[group * 8])
    raw("(local.set $four (v128.load {}))", k.twister + 1 << 2)
    for at in range(1, 624):
        stir(base + at * 4, k.twister + 1 + at * 4, 1664525, keys + (~at & 1) * 4)
    stir(base + 4, base + 4, 1664525, keys + 4)
    for at in range(2, 624):
        stir(base + at * 4, base + at * 4, 1566083941, k.countdown + 1 + at * 4)
    stir(base + 4, base + 4, 1566083941, k.countdown + 5)
    for die in range(4):
        words[base + die] = 0x80000000
        s.dice[(group * 4 + die) * 4 + 2] = 0


@inline
def twisted(die: Any) -> Any:
    """Each word is renewed as it is used."""
    base = (die >> 2) * 2496 + (die & 3)
    at = s.dice[die * 4 + 2]
    then = at + 1 if at < 623 else 0
    s.dice[die * 4 + 2] = then
    word = s.twisters[base + at * 4] & 0x80000000 | s.twisters[base + then * 4] & 0x7FFFFFFF
    word = s.twisters[base + (at + 397) % 624 * 4] ^ word >> 1 ^ -(word & 1) & 0x9908B0DF
    s.twisters[base + at * 4] = word
    word ^= word >> 11
    word ^= word << 7 & 0x9D2C5680
    word ^= word << 15 & 0xEFC60000
    return word ^ word >> 18


@lean
def twist(die: Any, count: Any) -> Any:
    if s.dice[die * 4 + 2] < 0:
        fill_twisters(die >> 2)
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
