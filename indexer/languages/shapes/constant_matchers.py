"""Which numbers the matchers of particular constants, such as `m_Power2`, can match."""

from collections.abc import Callable

_WIDTHS = 8, 16, 32, 64, 128
"""A shape's number has no type, so it fits if it does in one of these."""


def _is_power(number: int) -> bool:
    return number.bit_count() == 1


_TESTS: dict[str, Callable[[int, int], bool]] = {
    "signmask": lambda n, sign: n == sign,
    "maxsignedvalue": lambda n, sign: n == sign - 1,
    "negative": lambda n, sign: n >= sign,
    "nonnegative": lambda n, sign: n < sign,
    "strictlypositive": lambda n, sign: 0 < n < sign,
    "nonpositive": lambda n, sign: not 0 < n < sign,
    "power2": lambda n, sign: _is_power(n),
    "power2orzero": lambda n, sign: not n or _is_power(n),
    "negatedpower2": lambda n, sign: n >= sign and _is_power(2 * sign - n),
    "negatedpower2orzero": lambda n, sign: not n or _is_power(2 * sign - n),
    "lowbitmask": lambda n, sign: n > 0 and _is_power(n + 1),
    "lowbitmaskorzero": lambda n, sign: _is_power(n + 1),
    "shiftedmask": lambda n, sign: n > 0 and _is_power((n | n - 1) + 1),
}
"""Each takes the number as unsigned, and the value of its sign bit."""


def can_match(matcher: str, literal: str) -> bool:
    """The matcher's name is in lower case and lacks `m_`. One that is not known matches all."""
    if not (test := _TESTS.get(matcher)):
        return True
    try:
        number = int(literal.lstrip("us"), 16 if "x" in literal else 10)
    except ValueError:  # a float
        return False
    signs = [1 << width - 1 for width in _WIDTHS]
    return any(test(number % (2 * sign), sign) for sign in signs if -sign <= number < 2 * sign)
