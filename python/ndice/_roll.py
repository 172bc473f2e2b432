"""The class `Roll`."""

# A str is also a sequence, so the overloads for a scalar and an array overlap. The first wins.
# mypy: disable-error-code="misc"

from __future__ import annotations

import time
import warnings
from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, overload

import numpy as np

from . import _core
from ._errors import Error, InputError, InputTypeError, LimitError
from ._numbers import (
    ABOVE,
    BELOW,
    FAR,
    MAX_OUTCOME,
    Number,
    Numbers,
    ceiling,
    encode,
    fraction,
    natural,
    whole,
)
from ._options import Options, current
from ._values import CDF, COUNT, DOUBLE, FRACTION, LOG, PMF, SF, TOTAL, quantiles, value_at, values

if TYPE_CHECKING:
    from numpy.typing import NDArray

Operand: TypeAlias = "Roll | int | np.integer[Any]"

_MIN, _MAX, _MEAN, _VARIANCE, _SD, _MEDIAN = 0, 1, 2, 3, 4, 7  # ndice_statistic

_LONGEST_NAME = 200
_CHART_SECONDS = 0.5
_CHART_BYTES = 256 << 20
_FIRST_WINDOW = 64


class Roll:
    """The distribution of an expression in dice notation, such as ``Roll("4d6kh3")``.

    A roll is immutable, hashable and picklable, and threads may share it. Rolls are equal if their
    notation is, which ``str`` gives.

    The operands of ``+``, ``-``, ``*``, ``//`` and ``%`` are rolled separately, so ``x + x`` is two
    rolls and ``2 * x`` doubles one. ``n @ x`` is the sum of n separate rolls.

    A method that takes k or q gives a scalar for a scalar, and for an array-like an array of the
    same shape. k may be any real number, an infinity or NaN.
    """

    __module__ = "ndice"
    __slots__ = ("__weakref__", "_handle", "_notation")
    __array_ufunc__ = None  # so that NumPy's integers leave the operators to us

    _handle: _core.Handle
    _notation: str | None

    def __new__(cls, notation: str | int | np.integer[Any]) -> Roll:
        """Read the notation. A bare number is a constant."""
        if isinstance(notation, int | np.integer):
            notation = str(whole(notation, "a constant"))
        if not isinstance(notation, str):
            raise InputTypeError(f"notation must be a str, not {type(notation).__name__}")
        self = cls._from_handle(_core.parse(current(), encode(notation)))
        if note := _core.note(self._handle):
            warnings.warn(note, stacklevel=2)
        return self

    @classmethod
    def _from_handle(cls, handle: _core.Handle) -> Roll:
        self = object.__new__(cls)
        self._handle = handle
        self._notation = None
        return self

    def __str__(self) -> str:
        if self._notation is None:
            self._notation = _core.notation(self._handle)
        return self._notation

    def _name(self) -> str:
        text = str(self)
        return text if len(text) <= _LONGEST_NAME else text[:_LONGEST_NAME] + "..."

    def __repr__(self) -> str:
        return f"Roll({self._name()!r})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Roll):
            return NotImplemented
        return str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def __reduce__(self) -> tuple[type[Roll], tuple[str]]:
        return type(self), (str(self),)

    def _repr_svg_(self) -> str | None:
        """The chart that a notebook shows, or None if it would be slow."""
        deadline = time.monotonic() + _CHART_SECONDS

        def stop_if_late(_done: float) -> None:
            if time.monotonic() > deadline:
                raise LimitError

        outer = current()
        memory = min(outer.max_memory or _CHART_BYTES, _CHART_BYTES)
        try:
            quick = Options(outer.threads, memory, 1, stop_if_late)
            return _core.chart(quick, self._handle, self._name())
        except Error:
            return None

    def __add__(self, other: Operand) -> Roll:
        return _combine(self, "+", other)

    def __radd__(self, other: Operand) -> Roll:
        return _combine(other, "+", self)

    def __sub__(self, other: Operand) -> Roll:
        return _combine(self, "-", other)

    def __rsub__(self, other: Operand) -> Roll:
        return _combine(other, "-", self)

    def __mul__(self, other: Operand) -> Roll:
        return _combine(self, "*", other)

    def __rmul__(self, other: Operand) -> Roll:
        return _combine(other, "*", self)

    def __floordiv__(self, other: Operand) -> Roll:
        return _combine(self, "/", other)

    def __rfloordiv__(self, other: Operand) -> Roll:
        return _combine(other, "/", self)

    def __mod__(self, other: Operand) -> Roll:
        return _combine(self, "%", other)

    def __rmod__(self, other: Operand) -> Roll:
        return _combine(other, "%", self)

    def __neg__(self) -> Roll:
        return Roll._from_handle(_core.build(current(), "negate", (), [], b"", self._handle))

    def __pos__(self) -> Roll:
        return self

    def __rmatmul__(self, n: int | np.integer[Any]) -> Roll:
        if not isinstance(n, int | np.integer):
            return NotImplemented
        copies = (natural(n, "the number of rolls"),)
        return Roll._from_handle(_core.build(current(), "copies", copies, [], b"", self._handle))

    @overload
    def pmf(self, k: Number, *, exact: Literal[False] = ...) -> float: ...
    @overload
    def pmf(self, k: Number, *, exact: Literal[True]) -> Fraction: ...
    @overload
    def pmf(self, k: Numbers, *, exact: bool = ...) -> NDArray[Any]: ...
    @overload
    def pmf(self, k: Number, *, exact: bool) -> float | Fraction: ...
    def pmf(self, k: Number | Numbers, *, exact: bool = False) -> Any:
        """P(X = k). With `exact` it is a Fraction."""
        return values(self._handle, PMF, FRACTION if exact else DOUBLE, k)

    @overload
    def cdf(self, k: Number, *, exact: Literal[False] = ...) -> float: ...
    @overload
    def cdf(self, k: Number, *, exact: Literal[True]) -> Fraction: ...
    @overload
    def cdf(self, k: Numbers, *, exact: bool = ...) -> NDArray[Any]: ...
    @overload
    def cdf(self, k: Number, *, exact: bool) -> float | Fraction: ...
    def cdf(self, k: Number | Numbers, *, exact: bool = False) -> Any:
        """P(X <= k). With `exact` it is a Fraction."""
        return values(self._handle, CDF, FRACTION if exact else DOUBLE, k)

    @overload
    def sf(self, k: Number, *, exact: Literal[False] = ...) -> float: ...
    @overload
    def sf(self, k: Number, *, exact: Literal[True]) -> Fraction: ...
    @overload
    def sf(self, k: Numbers, *, exact: bool = ...) -> NDArray[Any]: ...
    @overload
    def sf(self, k: Number, *, exact: bool) -> float | Fraction: ...
    def sf(self, k: Number | Numbers, *, exact: bool = False) -> Any:
        """P(X > k). With `exact` it is a Fraction."""
        return values(self._handle, SF, FRACTION if exact else DOUBLE, k)

    @overload
    def logpmf(self, k: Number) -> float: ...
    @overload
    def logpmf(self, k: Numbers) -> NDArray[np.float64]: ...
    def logpmf(self, k: Number | Numbers) -> Any:
        """The natural logarithm of the exact `pmf`, rounded once."""
        return values(self._handle, PMF, LOG, k)

    @overload
    def logcdf(self, k: Number) -> float: ...
    @overload
    def logcdf(self, k: Numbers) -> NDArray[np.float64]: ...
    def logcdf(self, k: Number | Numbers) -> Any:
        """The natural logarithm of the exact `cdf`, rounded once."""
        return values(self._handle, CDF, LOG, k)

    @overload
    def logsf(self, k: Number) -> float: ...
    @overload
    def logsf(self, k: Numbers) -> NDArray[np.float64]: ...
    def logsf(self, k: Number | Numbers) -> Any:
        """The natural logarithm of the exact `sf`, rounded once."""
        return values(self._handle, SF, LOG, k)

    @overload
    def ppf(self, q: Number) -> int | float: ...
    @overload
    def ppf(self, q: Numbers) -> NDArray[Any]: ...
    def ppf(self, q: Number | Numbers) -> Any:
        """The least outcome k with ``cdf(k) >= q``.

        A float q is compared with the rounded cdf, and any other q with the exact one. At 0 it is
        the least outcome and at 1 the greatest, or an infinity if there is none. Outside 0 to 1 it
        is NaN. An array holds integers unless it must hold one of those.
        """
        return quantiles(self._handle, q, upper=False)

    @overload
    def isf(self, q: Number) -> int | float: ...
    @overload
    def isf(self, q: Numbers) -> NDArray[Any]: ...
    def isf(self, q: Number | Numbers) -> Any:
        """The least outcome k with ``sf(k) <= q``, compared as in `ppf`.

        At 0 it is the greatest outcome and at 1 the least.
        """
        return quantiles(self._handle, q, upper=True)

    @overload
    def mean(self, *, exact: Literal[False] = ...) -> float: ...
    @overload
    def mean(self, *, exact: Literal[True]) -> Fraction: ...
    @overload
    def mean(self, *, exact: bool) -> float | Fraction: ...
    def mean(self, *, exact: bool = False) -> float | Fraction:
        """The mean. With `exact` it is a Fraction."""
        found = _core.statistic(current(), self._handle, _MEAN, exact)
        return found if isinstance(found, float) else fraction(found)

    @overload
    def var(self, *, exact: Literal[False] = ...) -> float: ...
    @overload
    def var(self, *, exact: Literal[True]) -> Fraction: ...
    @overload
    def var(self, *, exact: bool) -> float | Fraction: ...
    def var(self, *, exact: bool = False) -> float | Fraction:
        """The variance. With `exact` it is a Fraction."""
        found = _core.statistic(current(), self._handle, _VARIANCE, exact)
        return found if isinstance(found, float) else fraction(found)

    def _statistic(self, which: int, exact: bool) -> Any:
        found = _core.statistic(current(), self._handle, which, exact)
        return found if isinstance(found, float) else found[0]

    def std(self) -> float:
        """The standard deviation."""
        return float(self._statistic(_SD, exact=False))

    def median(self) -> int:
        """The least outcome whose exact cdf is at least 1/2."""
        return int(self._statistic(_MEDIAN, exact=True))

    def support(self) -> tuple[int | float, int | float]:
        """The least and the greatest outcome, each an infinity if there is none."""
        return self._statistic(_MIN, exact=True), self._statistic(_MAX, exact=True)

    @overload
    def count(self, k: Number, *, mod: Number | None = ...) -> int: ...
    @overload
    def count(self, k: Numbers, *, mod: Number | None = ...) -> NDArray[np.object_]: ...
    def count(self, k: Number | Numbers, *, mod: Number | None = None) -> Any:
        """The ways to roll k, of `total` in all; or their residue, for 2 <= mod < 2**63."""
        modulus = 0 if mod is None else whole(mod, "mod", ABOVE)
        if mod is not None and modulus < 2:
            raise InputError("mod must be at least 2")
        return values(self._handle, PMF, COUNT, k, modulus)

    def total(self) -> int:
        """The ways to roll any outcome. An endless roll has chances, but no ways."""
        if _core.width(self._handle) > 1:
            return int(next(self._rows(current(), TOTAL, BELOW, ABOVE))[1])
        return int(value_at(self._handle, PMF, TOTAL, ABOVE))

    def counts(self) -> dict[Any, int]:
        """The ways to roll each outcome that can occur, ascending. Several results are a tuple."""
        if _core.width(self._handle) > 1:
            return dict(self._rows(current(), COUNT, BELOW, ABOVE))
        if _core.is_endless(current(), self._handle):
            raise InputError("an endless roll has chances, but no counts; rows gives the chances")
        return _core.counts(current(), self._handle)

    def rows(
        self, start: Number | None = None, stop: Number | None = None
    ) -> Iterator[tuple[Any, Fraction]]:
        """Each outcome that can occur with ``start <= outcome < stop``, and its exact chance.

        They ascend, and a sum of dice streams in small memory. With no `stop`, the rows of a roll
        that has no greatest outcome never end. The options are those in force at this call.
        """
        first = BELOW if start is None else ceiling(start, "start")
        end = ABOVE if stop is None else ceiling(stop, "stop")
        options = current()
        if first >= end:
            return iter(())
        if end == ABOVE and _core.is_endless(options, self._handle):
            least, greatest = self.support()
            if first == BELOW and isinstance(least, float):
                raise InputError("this roll has no least outcome, so its rows need a start")
            if isinstance(greatest, float):
                return self._endless_rows(options, int(max(first, least)))
        last = end if end == ABOVE else max(end - 1, BELOW)
        rows = self._rows(options, FRACTION, first, last)
        return ((outcome, fraction(pair)) for outcome, pair in rows)

    def _rows(self, options: Options, form: int, first: int, last: int) -> Iterator[Any]:
        """The job is planned, and perhaps refused, before the first row is asked for."""
        cursor = _core.open_rows(options, self._handle, form, first, last)
        return iter(lambda: _core.next_row(cursor), None)

    def _endless_rows(self, options: Options, first: int) -> Iterator[tuple[Any, Fraction]]:
        width = _FIRST_WINDOW
        while first < FAR:
            last = min(first + width - 1, MAX_OUTCOME)
            for outcome, pair in self._rows(options, FRACTION, first, last):
                yield outcome, fraction(pair)
            first, width = last + 1, 2 * width
        raise LimitError("the next outcome is beyond the limit of 2^62")


def _combine(left: Operand, symbol: str, right: Operand) -> Roll:
    if not all(isinstance(each, Roll | int | np.integer) for each in (left, right)):
        return NotImplemented
    if symbol in "/%" and right == 0:
        raise InputError("the divisor is 0")
    first, second = (each if isinstance(each, Roll) else Roll(each) for each in (left, right))
    return Roll._from_handle(_core.combine(current(), first._handle, symbol, second._handle))
