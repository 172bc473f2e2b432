"""From Python's and NumPy's numbers to the library's, with nothing rounded on the way."""

from __future__ import annotations

import math
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Rational
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from . import _core
from ._errors import InputError, InputTypeError, LimitError
from ._options import current

if TYPE_CHECKING:
    from numpy.typing import NDArray

Number: TypeAlias = "int | float | Fraction | Decimal | str | np.integer[Any] | np.floating[Any]"
Numbers: TypeAlias = "Sequence[Any] | NDArray[Any]"
Ratio: TypeAlias = "tuple[int, int]"

MAX_OUTCOME = 2**62

# A point is an int64 that stands for a real k: an outcome, or one of these.
ABOVE = 2**63 - 1  # infinity, or for the pmf any number that is not whole
BELOW = -(2**63)
FAR = MAX_OUTCOME + 1  # with either sign: finite, but beyond the limit on outcomes
NAN = ABOVE - 1


def encode(text: str) -> bytes:
    """Text for the library, which would stop reading at a NUL."""
    if "\0" in text:
        raise InputError(f"character {text.index(chr(0)) + 1}: unexpected NUL character")
    return text.encode(errors="surrogatepass")


def exact(value: object, name: str) -> Ratio | float:
    """The value in lowest terms, or as a float if it is infinite or NaN."""
    if isinstance(value, float | np.floating):
        try:
            return value.as_integer_ratio()
        except (OverflowError, ValueError):
            return float(value)
    if isinstance(value, int | Integral | np.bool_):
        return int(value), 1
    if isinstance(value, Rational):
        return int(value.numerator), int(value.denominator)
    if isinstance(value, Decimal) and not value.is_finite():
        return math.nan if value.is_nan() else float(value)
    if isinstance(value, Decimal | str):
        # The library refuses an exponent such as 1e999999999, which Decimal would work out.
        return _core.number(current(), encode(str(value)))
    if isinstance(value, np.ndarray) and value.ndim == 0:
        return exact(value[()], name)
    raise InputTypeError(f"{name} must be a real number, not {type(value).__name__}")


def ratio(value: object, name: str) -> Ratio:
    """A finite number."""
    pair = exact(value, name)
    if isinstance(pair, float):
        raise InputError(f"{name} must be finite, not {pair}")
    return pair


def whole(value: object, name: str, limit: int = MAX_OUTCOME) -> int:
    """A whole number within the limit."""
    numerator, denominator = ratio(value, name)
    if denominator != 1:
        raise InputError(f"{name} must be a whole number")
    if abs(numerator) > limit:
        raise LimitError(f"{name} is beyond the limit of {limit}")
    return numerator


def natural(value: object, name: str) -> int:
    """The same, and not negative."""
    number = whole(value, name)
    if number < 0:
        raise InputError(f"{name} cannot be negative")
    return number


def fraction(pair: Ratio) -> Fraction:
    """From lowest terms. Fraction's own constructor would repeat the gcd, in quadratic time."""
    result: Any = object.__new__(Fraction)
    result._numerator, result._denominator = pair
    return result  # type: ignore[no-any-return]


def point(k: object, must_be_whole: bool) -> int:
    """The point for the floor of k."""
    pair = exact(k, "k")
    if isinstance(pair, float):
        return NAN if math.isnan(pair) else ABOVE if pair > 0 else BELOW
    if must_be_whole and pair[1] != 1:
        return ABOVE
    return max(-FAR, min(pair[0] // pair[1], FAR))


def ceiling(bound: object, name: str) -> int:
    """The point for the ceiling of a bound, which cannot be NaN."""
    pair = exact(bound, name)
    if not isinstance(pair, float):
        return max(-FAR, min(-(-pair[0] // pair[1]), FAR))
    if math.isnan(pair):
        raise InputError(f"{name} cannot be NaN")
    return ABOVE if pair > 0 else BELOW


def plain_array(values: object, name: str) -> NDArray[Any]:
    """As NumPy makes it."""
    try:
        return np.asarray(values)
    except ValueError as error:
        raise InputError(f"{name} is not an array: {error}") from None


def as_array(values: object, name: str) -> NDArray[Any]:
    """An array of integers, of floats up to binary64, or of the objects as they were given."""
    array = plain_array(values, name)
    kind = array.dtype.kind
    if kind not in "biufUO":
        raise InputTypeError(f"{name} must hold real numbers, not {array.dtype}")
    # In a mixed list, NumPy rounds long integers to floats, and turns floats into text.
    may_be_rounded = (
        kind == "f" and not isinstance(values, np.ndarray) and (abs(array) >= 2.0**53).any()
    )
    if may_be_rounded or kind == "U" or array.itemsize > 8:
        return np.asarray(values, dtype=object)
    return array


def points(k: NDArray[Any], must_be_whole: bool) -> NDArray[np.int64]:
    """The point for each element, in one dimension."""
    flat = k.ravel()
    if flat.dtype.kind == "O":
        return np.array([point(each, must_be_whole) for each in flat], dtype=np.int64)
    if flat.dtype.kind != "f":
        if flat.dtype.kind == "u":
            flat = np.minimum(flat.astype(np.uint64), np.uint64(FAR))
        return np.clip(flat.astype(np.int64), -FAR, FAR)
    floors = np.floor(flat.astype(np.float64))
    is_near = abs(floors) <= MAX_OUTCOME
    result = np.where(floors > 0, FAR, -FAR)
    result[is_near] = floors[is_near].astype(np.int64)
    result[floors == -np.inf] = BELOW
    result[floors == np.inf] = ABOVE
    if must_be_whole:
        result[floors != flat] = ABOVE
    result[np.isnan(floors)] = NAN
    return result
