"""The conventions are SciPy's, and so are the values, as far as its accuracy goes."""

import numpy as np
import pytest
from scipy import stats

import ndice

PAIRS = [
    (ndice.binom(40, 0.3), stats.binom(40, 0.3)),
    (ndice.nbinom(5, 0.4), stats.nbinom(5, 0.4)),
    (ndice.hypergeom(60, 25, 30), stats.hypergeom(60, 25, 30)),
    (ndice.dice(1, 20), stats.randint(1, 21)),
    (ndice.poisson_binom([0.3] * 40), stats.binom(40, 0.3)),
]


@pytest.mark.parametrize(("ours", "theirs"), PAIRS)
def test_agreement(ours, theirs):
    k = [-np.inf, -3, 0, 1, 7, 7, 12, 19, 3, 90, np.nan]
    for name in ("pmf", "cdf", "sf", "logpmf", "logcdf", "logsf"):
        with np.errstate(all="ignore"):
            wanted = [getattr(theirs, name)(each) for each in k]
        np.testing.assert_allclose(getattr(ours, name)(k), wanted, rtol=1e-9, atol=1e-14)
    q = [-1, 1e-6, 0.026, 0.51, 0.976, 2, np.nan]
    np.testing.assert_array_equal(ours.ppf([*q, 1]), theirs.ppf([*q, 1]))
    np.testing.assert_array_equal(ours.isf([*q, 0]), theirs.isf([*q, 0]))
    for name in ("mean", "var", "std", "median", "support"):
        np.testing.assert_allclose(getattr(ours, name)(), getattr(theirs, name)(), rtol=1e-12)


def test_between_outcomes_and_at_infinity():
    ours, theirs = PAIRS[0]
    for name in ("pmf", "cdf", "sf", "logpmf", "logcdf", "logsf"):
        k = [7.5, -0.5, np.inf]
        np.testing.assert_allclose(getattr(ours, name)(k), getattr(theirs, name)(k), rtol=1e-9)
