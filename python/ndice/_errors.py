"""The package's exceptions."""


class Error(Exception):
    """The base of every error that ndice raises."""

    __module__ = "ndice"


class InputError(Error, ValueError):
    """Bad notation, a bad argument, or a question that this roll has no answer to."""

    __module__ = "ndice"


class LimitError(Error):
    """The job is past a limit on size, memory or work. See `ndice.options`."""

    __module__ = "ndice"


class InputTypeError(InputError, TypeError):
    """An argument of the wrong type."""
