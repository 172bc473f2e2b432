"""Chances, counts and quantiles, for a scalar or an array of any shape."""

from __future__ import annotations

import math
import struct
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._errors import InputError, LimitError
from ._numbers import (
    ABOVE,
    BELOW,
    FAR,
    MAX_OUTCOME,
    NAN,
    as_array,
    exact,
    fraction,
    point,
    points,
)
from ._options import current

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ._core import Handle

PMF, CDF, SF = range(3)  # ndice_quantity
DOUBLE, LOG, FRACTION, COUNT, TOTAL = range(5)  # the forms of ../core/rows.c

_pack_point = struct.Struct("q").pack
_unpack_double = struct.Struct("d").unpack


def _require_one_result(roll: Handle) -> None:
    if (width := _core.width(roll)) > 1:
        raise InputError(f"this roll has {width} results, so it has only counts, total and rows")


def value_at(roll: Handle, quantity: int, form: int, at: int, modulus: int = 0) -> Any:
    """The value at an outcome or an infinity."""
    found = _core.values(current(), roll, quantity, form, _pack_point(at), modulus)
    if form <= LOG:
        return _unpack_double(found)[0]
    return fraction(found[0]) if form == FRACTION else found[0]


def _check_far(roll: Handle, quantity: int, form: int, is_above: bool) -> None:
    """Refuse a point beyond the limit, unless its value is sure to be that at infinity."""
    if form == COUNT or not _core.is_endless(current(), roll):
        return
    # Where the tail beyond the limit rounds to 0, so do any part of it and log(1 - it).
    is_rounded = form == DOUBLE or (form == LOG and quantity == (CDF if is_above else SF))
    tail, end = (SF, MAX_OUTCOME) if is_above else (CDF, -FAR)
    if isinstance(_core.statistic(current(), roll, int(is_above), True), float) and not (
        is_rounded and value_at(roll, tail, DOUBLE, end) == 0
    ):
        raise LimitError("k is beyond the limit of 2^62, and this endless roll can reach it")


def _values_at(
    roll: Handle, quantity: int, form: int, at: NDArray[np.int64], modulus: int
) -> NDArray[Any]:
    is_nan = at == NAN
    if form == COUNT and is_nan.any():
        raise InputError("NaN has no count")
    for far, infinity in ((FAR, ABOVE), (-FAR, BELOW)):
        if (at == far).any():
            _check_far(roll, quantity, form, far > 0)
            at[at == far] = infinity
    at[is_nan] = ABOVE
    distinct, places = np.unique(at, return_inverse=True)
    found = _core.values(current(), roll, quantity, form, distinct.tobytes(), modulus)
    result: NDArray[Any]
    if form <= LOG:
        result = np.frombuffer(found)[places]
    else:
        found = [fraction(pair) for pair in found] if form == FRACTION else found
        result = np.array(found, dtype=object)[places]
    result[is_nan] = math.nan
    return result


def values(roll: Handle, quantity: int, form: int, k: object, modulus: int = 0) -> Any:
    """The quantity at each k."""
    _require_one_result(roll)
    if isinstance(k, int | float | np.integer):
        at = k if type(k) is int else point(k, quantity == PMF)
        if -MAX_OUTCOME <= at <= MAX_OUTCOME:
            return value_at(roll, quantity, form, at, modulus)
    array = as_array(k, "k")
    result = _values_at(roll, quantity, form, points(array, quantity == PMF), modulus)
    return result.reshape(array.shape) if array.ndim > 0 else result.item()


def _rounded_quantiles(roll: Handle, q: NDArray[np.float64], upper: bool) -> NDArray[np.int64]:
    is_chance = (q >= 0) & (q <= 1)
    distinct, places = np.unique(q[is_chance], return_inverse=True)
    order = slice(None, None, -1 if upper else 1)
    found = _core.rounded_quantiles(current(), roll, distinct[order].tobytes(), upper)
    result = np.full(q.shape, NAN)
    result[is_chance] = np.frombuffer(found, dtype=np.int64)[order][places]
    return result


def _quantile(roll: Handle, q: object, upper: bool) -> int:
    pair = exact(q, "q")
    if isinstance(pair, float) or not 0 <= pair[0] <= pair[1]:
        return NAN
    is_double = isinstance(q, float | np.float32 | np.float16)
    if is_double or pair[1] == 1:
        return int(_rounded_quantiles(roll, np.array([pair[0] / pair[1]]), upper)[0])
    return _core.exact_quantile(current(), roll, pair, upper)


def quantiles(roll: Handle, q: object, upper: bool) -> Any:
    """Integers, but floats if any is infinite or NaN."""
    _require_one_result(roll)
    array = as_array(q, "q")
    if array.dtype.kind == "O":
        at = np.array([_quantile(roll, each, upper) for each in array.flat], dtype=np.int64)
    else:
        at = _rounded_quantiles(roll, array.ravel().astype(np.float64), upper)
    result: NDArray[Any] = at
    if ((at >= NAN) | (at == BELOW)).any():
        result = np.select([at == NAN, at == ABOVE, at == BELOW], [np.nan, np.inf, -np.inf], at)
    return result.reshape(array.shape) if array.ndim > 0 else result.item()
