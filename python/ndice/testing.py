"""Assertions on another program's numbers, by the rules of ``ndice verify``."""

from __future__ import annotations

from decimal import Decimal
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from . import _core
from ._errors import InputError, InputTypeError
from ._numbers import MAX_OUTCOME, Number, Numbers, as_array, exact, plain_array, points, ratio
from ._options import current
from ._roll import Roll

if TYPE_CHECKING:
    from numpy.typing import NDArray

__all__ = ["assert_matches", "assert_samples"]

_QUANTITIES = {
    **{name: [("quantity", name)] for name in ("pmf", "cdf", "sf")},
    **{f"log{name}": [("quantity", name), ("as", "log")] for name in ("pmf", "cdf", "sf")},
    "ppf": [("quantity", "quantile")],
    "isf": [("quantity", "upper-quantile")],
}

_OTHER, _DOUBLE, _FLOAT, _INT64 = range(-1, 3)  # ndice_element, after one for no array and samples


def _handle(x: Roll | str) -> _core.Handle:
    return (x if isinstance(x, Roll) else Roll(x))._handle


def _setting(value: Number, name: str) -> str:
    """The number in the library's notation, as the report will show it."""
    numerator, denominator = ratio(value, name)
    if numerator < 0:
        raise InputError(f"{name} cannot be negative")
    if isinstance(value, float) and denominator > 1:
        return f"f64({float(value)!r})"
    # Unlike an int, a Decimal is written at any length.
    return f"{Decimal(numerator)}/{Decimal(denominator)}".removesuffix("/1")


def _elements(array: NDArray[Any], name: str) -> tuple[int, bytes]:
    if array.dtype.kind == "f" and array.itemsize in (4, 8):
        kind, dtype = (_DOUBLE, "=f8") if array.itemsize == 8 else (_FLOAT, "=f4")
        return kind, array.astype(dtype).tobytes()
    if array.dtype.kind in "biu":
        return _INT64, points(array, must_be_whole=True).tobytes()
    raise InputTypeError(f"{name} must hold float64, float32 or integers, not {array.dtype}")


def _as_double(value: object, is_chance: bool) -> float:
    """The nearest to a chance, and for any other number one between the same outcomes."""
    pair = exact(value, "k")
    if isinstance(pair, float):
        return pair
    if is_chance:
        return pair[0] / pair[1] if 0 <= pair[0] <= pair[1] else np.nan
    floor = max(-2 * MAX_OUTCOME, min(pair[0] // pair[1], 2 * MAX_OUTCOME))
    stand_in = floor + (0.0 if pair[1] == 1 else 0.5)
    if abs(floor) <= MAX_OUTCOME and stand_in // 1 != floor:
        raise InputError("beyond 2^52, k must be all integers or all floats")
    return stand_in


def _arguments(k: NDArray[Any], is_chance: bool) -> tuple[int, bytes]:
    if k.dtype.kind == "O" and all(isinstance(each, int | np.integer) for each in k.flat):
        k = points(k, must_be_whole=True)
    elif k.dtype.kind == "O" or k.dtype == np.float16:
        k = np.array([_as_double(each, is_chance) for each in k.flat], dtype=np.float64)
    return _elements(k, "k")


def assert_matches(
    got: Number | Numbers,
    x: Roll | str,
    k: Number | Numbers | None = None,
    *,
    quantity: Literal["pmf", "cdf", "sf", "logpmf", "logcdf", "logsf", "ppf", "isf"] = "pmf",
    rtol: Number | None = None,
    atol: Number | None = None,
    ulps: Number | None = None,
) -> None:
    """Raise an AssertionError, with verify's report, unless `got` is the quantity of x at k.

    k has the shape of `got`, and for ppf and isf it holds the chances. Without it, the values stand
    for the outcomes that can occur, in order.

    The dtype of `got` sets the rule: a relative error of 1e-9 for float64 and 1e-4 for float32, or
    an error below the smallest normal. Each of `rtol`, `atol` and `ulps` replaces that rule, and
    with several, meeting one is enough. A quantile must be equal.
    """
    __tracebackhide__ = True
    if not isinstance(quantity, str) or quantity not in _QUANTITIES:
        raise InputError(f"quantity must be one of {', '.join(_QUANTITIES)}, not {quantity!r}")
    limits = (("rel", "rtol", rtol), ("abs", "atol", atol), ("ulp", "ulps", ulps))
    settings = [(key, _setting(value, name)) for key, name, value in limits if value is not None]
    is_quantile = quantity in ("ppf", "isf")
    if is_quantile and (settings or k is None):
        raise InputError(f"{quantity} needs its chances as k, and takes no tolerance")
    values = plain_array(got, "got")
    if values.size == 0:
        raise AssertionError("there are no values to judge")
    arguments = (_OTHER, b"")
    if k is not None:
        places = as_array(k, "k")
        if places.shape != values.shape:
            raise AssertionError(f"the values have shape {values.shape}, and k {places.shape}")
        arguments = _arguments(places, is_quantile)
    settings += _QUANTITIES[quantity]
    report = _core.verify(current(), _handle(x), settings, arguments, _elements(values, "got"))
    if report is not None:
        raise AssertionError(report)


def assert_samples(samples: Numbers, x: Roll | str, *, false_alarm: Number = 1e-6) -> None:
    """Raise an AssertionError, with verify's report, if the samples are not rolls of x.

    Independent samples of x fail with a chance of at most `false_alarm`.
    """
    __tracebackhide__ = True
    numerator, denominator = ratio(false_alarm, "false_alarm")
    if not 0 < numerator < denominator:
        raise InputError("false_alarm must be above 0 and below 1")
    array = as_array(samples, "samples")
    if array.size == 0:
        raise AssertionError("there are no samples to judge")
    outcomes = points(array, must_be_whole=True)
    strays = np.flatnonzero((outcomes > MAX_OUTCOME) | (outcomes < -MAX_OUTCOME))
    if strays.size > 0:
        raise AssertionError(f"the sample at index {strays[0]} is not an outcome of any roll")
    settings = [("as", "samples"), ("false-alarm", _setting(false_alarm, "false_alarm"))]
    report = _core.verify(
        current(), _handle(x), settings, (_OTHER, b""), (_OTHER, outcomes.tobytes())
    )
    if report is not None:
        raise AssertionError(report)
