"""ndice.testing passes right numbers and fails wrong ones."""

from fractions import Fraction

import numpy as np
import pytest

import ndice
from ndice.testing import assert_matches, assert_samples

X = ndice.dice(2, 6)
K = np.arange(2, 13)
PMF = (6 - abs(K - 7)) / 36
CDF = np.cumsum(6 - abs(K - 7)) / 36
SF = np.append(CDF[-2::-1], 0)


def fails(*arguments, **keywords):
    with pytest.raises(AssertionError, match="FAIL"):
        assert_matches(*arguments, **keywords)


@pytest.mark.parametrize(("name", "right"), [("pmf", PMF), ("cdf", CDF), ("sf", SF)])
def test_each_quantity(name, right):
    with np.errstate(divide="ignore"):
        logarithms = np.log(right)
    for quantity, got in ((name, right), ("log" + name, logarithms)):
        assert_matches(got, X, quantity=quantity)
        assert_matches(got[::-1], X, K[::-1], quantity=quantity)
        fails(got * (1 + 1e-8), X, quantity=quantity)
        fails(got, X, K + 1, quantity=quantity)


def test_quantiles():
    assert_matches([3, 7], X, [0.05, 0.5], quantity="ppf")
    assert_matches([11.0, np.nan], X, ["0.05", Fraction(2)], quantity="isf")
    fails([3, 8], X, [0.05, 0.5], quantity="ppf")


def test_the_dtype_sets_the_rule():
    narrow = PMF.astype(np.float32)
    assert_matches(narrow, X)
    assert_matches(narrow.astype(">f4"), X, ulps=0.5)
    fails(narrow.astype(np.float64), X)
    fails(PMF.round(5), X)


def test_tolerances():
    got = PMF * (1 + 1e-6)
    for limit in ({"rtol": 2e-6}, {"atol": "2e-7"}, {"ulps": 10**10}, {"rtol": 0, "atol": 1}):
        assert_matches(got, X, **limit)
    for limit in ({"rtol": 5e-7}, {"atol": Fraction(1, 10**7)}, {"ulps": 10**9}):
        fails(got, X, **limit)


def test_any_k():
    k = [[2.5, -np.inf], [np.nan, 10**30]]
    assert_matches([[1 / 36, 0], [np.nan, 1]], X, k, quantity="cdf")
    assert_matches(1 / 36, "2d6", "2.99999999999999999999", quantity="cdf")
    assert_matches([1, 0], X, [10**30, -(10**30)], quantity="cdf")
    assert_matches([0, -np.inf], "d6!", [-np.inf, np.inf], quantity="logsf")
    fails(PMF[:-1], X)
    for got, k in (([], None), (PMF, K[:-1])):
        with pytest.raises(AssertionError):
            assert_matches(got, X, k)


def test_misuse():
    for keywords in ({"quantity": "pdf"}, {"rtol": -1}, {"quantity": "ppf"}):
        with pytest.raises(ndice.InputError):
            assert_matches(PMF, X, **keywords)
    with pytest.raises(ndice.InputError, match="float16"):
        assert_matches(PMF.astype(np.float16), X)
    with pytest.raises(ndice.InputError, match="false_alarm"):
        assert_samples([7], X, false_alarm=1)


def test_a_ragged_list_and_a_long_tolerance():
    with pytest.raises(ndice.InputError, match="got"):
        assert_matches([[0.25], [0.5, 0.25]], "2d2")
    assert_matches([0.25, 0.5, 0.25], "2d2", rtol=Fraction(1, 10**5000))


def test_a_cause_names_no_option_of_the_command():
    for got, cause in (
        (PMF.cumsum(), "a cdf"),
        (np.log(PMF), "logarithms"),
        (PMF.astype(np.float32).astype(np.float64), "single precision"),
    ):
        with pytest.raises(AssertionError, match=f"Likely cause: .*{cause}\n"):
            assert_matches(got, X)


def test_samples(rng):
    rolls = np.random.default_rng(rng.getrandbits(32)).integers(1, 7, (2, 20000))
    assert_samples(rolls.sum(axis=0), X, false_alarm=1e-9)
    assert_samples(rolls.astype(float), "d6", false_alarm="1e-9")
    for wrong in (rolls[0] * 2, [7, 13]):
        with pytest.raises(AssertionError, match="FAIL"):
            assert_samples(wrong, X)
    for wrong in ([7, 7.5], [np.nan], []):
        with pytest.raises(AssertionError):
            assert_samples(wrong, X)
