"""Logarithms and powers in whole numbers, by which margins follow the depth and a position's volatility."""

from cython import cast, declare, int as i32, pointer, short as i16, void

from henka.engine.core.native import exp, log, native, native_inline
from henka.engine.core.nnue.constants import USUAL_VOLATILITY

from .state import Frame

# Both are rounded coarsely, so that no maths library's last digit can change the search.
LOGARITHMS = declare(i16[1024])
POWERS = declare(i16[512])


@native
def prepare_logarithms() -> void:
    number: i32
    for number in range(1, 1024):
        LOGARITHMS[number] = cast(i32, 256 * log(number))


@native
def prepare_powers() -> void:
    exponent: i32
    for exponent in range(512):
        POWERS[exponent] = cast(i32, 256 * exp(log(2) * (exponent - 256) / 48) + 0.5)


@native_inline
def logarithm(number: i32) -> i32:
    """In 256ths."""
    return LOGARITHMS[min(number, 1023)]


@native_inline
def scaled(number: i32, exponent: i32) -> i32:
    """Double a number for every 48 of `exponent`."""
    return number * POWERS[max(0, min(256 + exponent, 511))] >> 8


@native_inline
def swing_exponent(frame: pointer[Frame], weight: i32) -> i32:
    """With a `weight` of 64, what is scaled by this grows in proportion to the position's swings."""
    return (frame.volatility - USUAL_VOLATILITY) * weight >> 3


@native_inline
def widened(margin: i32, frame: pointer[Frame], weight: i32) -> i32:
    return scaled(margin, swing_exponent(frame, weight))
