"""Rolls from numbers. A float means its binary value, and every other kind of number is exact."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from operator import length_hint
from typing import Any

import numpy as np

from . import _core
from ._errors import InputTypeError, LimitError
from ._numbers import Number, Ratio, natural, ratio, whole
from ._options import current
from ._roll import Roll

_MAX_ITEMS = 2**24


def _build(name: str, wholes: tuple[int, ...], ratios: list[Ratio], faces: bytes = b"") -> Roll:
    return Roll._from_handle(_core.build(current(), name, wholes, ratios, faces))


def _items(values: Iterable[Number], name: str) -> Iterator[Number]:
    if isinstance(values, str | bytes) or not np.iterable(values):
        raise InputTypeError(f"{name} must be a collection of numbers, not {type(values).__name__}")
    for index, value in enumerate(values):
        if index == _MAX_ITEMS or (index == 0 and length_hint(values) > _MAX_ITEMS):
            raise LimitError(f"{name} has more items than the limit of {_MAX_ITEMS}")
        yield value


def dice(n: Number, sides: Number) -> Roll:
    """The sum of n fair dice with faces 1 to `sides`."""
    return _build("dice", (natural(n, "the number of dice"), natural(sides, "sides")), [])


def die(faces: Mapping[Any, Number] | Iterable[Number]) -> Roll:
    """One die, from a mapping of faces to weights, or from equally likely faces that may repeat.

    Weights need not be whole, nor add up to 1. Counts are of the weights times their least common
    denominator.
    """
    outcomes = [whole(face, "a face") for face in _items(faces, "faces")]
    if isinstance(faces, Mapping):
        weights = [ratio(weight, "a weight") for weight in faces.values()]
    else:
        weights = [(1, 1)] * len(outcomes)
    return _build("die", (), weights, np.array(outcomes, dtype=np.int64).tobytes())


def binom(n: Number, p: Number) -> Roll:
    """The successes in n trials of chance p. ``0.3`` is a binary float, and ``"0.3"`` is 3/10."""
    return _build("binom", (natural(n, "n"),), [ratio(p, "p")])


def nbinom(r: Number, p: Number) -> Roll:
    """The failures before the r-th success, in trials of chance p. It has no greatest outcome."""
    return _build("nbinom", (natural(r, "r"),), [ratio(p, "p")])


def hypergeom(N: Number, K: Number, n: Number) -> Roll:  # noqa: N803
    """The marked items among n that are drawn from N, of which K are marked."""
    return _build("hypergeom", (natural(N, "N"), natural(K, "K"), natural(n, "n")), [])


def poisson_binom(ps: Iterable[Number]) -> Roll:
    """The successes in independent trials, one for each chance."""
    return _build("poisson_binom", (), [ratio(p, "a chance") for p in _items(ps, "ps")])
