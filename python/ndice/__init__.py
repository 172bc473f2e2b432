"""Exact distributions of dice, with the methods of ``scipy.stats``.

Every float is the exact value rounded once, and every ``int`` and ``Fraction`` is exact.

>>> import ndice
>>> ndice.Roll("4d6kh3").pmf(18, exact=True)
Fraction(7, 432)
"""

from . import _core, testing
from ._builders import binom, dice, die, hypergeom, nbinom, poisson_binom
from ._errors import Error, InputError, LimitError
from ._options import options
from ._roll import Roll

__version__: str = _core.version

__all__ = [
    "Error",
    "InputError",
    "LimitError",
    "Roll",
    "binom",
    "dice",
    "die",
    "hypergeom",
    "nbinom",
    "options",
    "poisson_binom",
    "testing",
]
