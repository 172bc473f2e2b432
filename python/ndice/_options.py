"""The options of the current thread or task."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Real
from typing import NamedTuple

from ._errors import InputError, InputTypeError

_MAX_THREADS = 1024
_NO_LIMIT = 2**64 - 1


class Options(NamedTuple):
    """As the library's context takes them: 0 is its default limit."""

    threads: int
    max_memory: int
    max_work: int
    progress: Callable[[float], object] | None


_DEFAULTS = Options(1, 0, 0, None)
_current = ContextVar("ndice.options", default=_DEFAULTS)
current = _current.get


def _limit(value: float | None, name: str, outer: int) -> int:
    if value is None:
        return outer
    if not isinstance(value, Real):
        raise InputTypeError(f"{name} must be a number, not {type(value).__name__}")
    if not value > 0:
        raise InputError(f"{name} must be positive")
    return _NO_LIMIT if value >= _NO_LIMIT else math.ceil(value)


@contextmanager
def options(
    *,
    threads: int | None = None,
    max_memory: float | None = None,
    max_work: float | None = None,
    progress: Callable[[float], object] | None = None,
) -> Iterator[None]:
    """Set options for a ``with`` block, in this thread or task alone.

    An option that is left out stays as it was. A job past a limit raises `LimitError`.

    threads
        The most that one call may use; 1 by default. No result depends on it.
    max_memory
        In bytes; by default three quarters of what the process may use, and never more than all.
    max_work
        In estimated seconds of one core, rounded up; 4 hours by default. ``math.inf`` lifts it.
    progress
        Called during a long job with the share that is done, from 0 to 1. To stop the job, raise.
    """
    outer = current()
    chosen = Options(
        _limit(threads, "threads", outer.threads),
        _limit(max_memory, "max_memory", outer.max_memory),
        _limit(max_work, "max_work", outer.max_work),
        outer.progress if progress is None else progress,
    )
    if threads is not None and (threads != chosen.threads or threads > _MAX_THREADS):
        raise InputError(f"threads must be a whole number from 1 to {_MAX_THREADS}")
    if progress is not None and not callable(progress):
        raise InputTypeError(f"progress must be callable, not {type(progress).__name__}")
    token = _current.set(chosen)
    try:
        yield
    finally:
        _current.reset(token)
