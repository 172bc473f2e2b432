"""Every method, against brute force and closed forms."""

import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import reference

import ndice
from ndice import Roll

INF, NAN = math.inf, math.nan


def random_roll(rng, depth):
    """A roll, built through the package, and its table."""
    if depth == 0:
        weights = {
            rng.randint(-6, 9): rng.choice([1, 2, 0.1, Fraction(2, 7), 10**30])
            for _ in range(rng.randint(1, 4))
        }
        return ndice.die(weights), reference.die(weights)
    x, table = random_roll(rng, depth - 1)
    choice = rng.randrange(5)
    if choice == 0:
        return -x, {-outcome: table[outcome] for outcome in reversed(table)}
    if choice == 1:
        n = rng.randint(0, 3)
        return n @ x, reference.copies(n, table)
    constant = rng.randint(-4, 4)
    y, other = random_roll(rng, depth - 1) if choice > 2 else (constant, {constant: 1})
    if rng.random() < 0.5:
        x, table, y, other = y, other, x, table
    operation = rng.choice(reference.OPERATORS[: 3 if 0 in other else 5])
    return operation(x, y), reference.combine(operation, table, other)


def test_random_rolls_agree_with_brute_force(rng):
    for _ in range(40):
        x, table = random_roll(rng, rng.randint(0, 2))
        assert list(x.rows()) == list(table.items()), x
        total = x.total()
        assert list(x.counts().items()) == [(k, p * total) for k, p in table.items()], x
        assert x.support() == (min(table), max(table))
        ks = [rng.choice(list(table)) + rng.choice([0, 0, 0, 1, -0.5, -99]) for _ in range(7)]
        assert list(x.count(ks)) == [table.get(k, 0) * total for k in ks]
        assert list(x.count(ks, mod=97)) == [table.get(k, 0) * total % 97 for k in ks]
        for name in ("pmf", "cdf", "sf"):
            wanted = [reference.chance(table, name, k) for k in ks]
            assert list(getattr(x, name)(ks, exact=True)) == wanted, x
            assert list(getattr(x, name)(ks)) == [float(p) for p in wanted], x
            assert getattr(x, name)(ks[0]) == float(wanted[0]), x
            assert getattr(x, "log" + name)(ks)[0] == reference.log(wanted[0]), x
        mean = sum(k * p for k, p in table.items())
        variance = sum((k - mean) ** 2 * p for k, p in table.items())
        assert (x.mean(exact=True), x.var(exact=True)) == (mean, variance)
        assert (x.mean(), x.var()) == (float(mean), float(variance))
        assert x.std() == reference.sqrt(variance)
        assert x.median() == min(k for k in table if reference.chance(table, "cdf", k) >= 0.5)


def test_counts_and_shapes():
    x = Roll("4d6kh3")
    assert x.counts()[18] == 21
    assert (x.count(18), x.total()) == (21, 1296)
    got = x.pmf([[18, 3], [3, 2]])
    assert got.dtype == np.float64
    assert got.tolist() == [[21 / 1296, 1 / 1296], [1 / 1296, 0]]
    assert x.pmf([]).shape == x.ppf([]).shape == x.count([]).shape == (0,)
    assert x.cdf(np.empty((0, 3))).shape == (0, 3)
    assert x.cdf(np.arange(24).reshape(2, 3, 4).T[::-1]).shape == (4, 3, 2)
    assert x.pmf(range(3, 5)).tolist() == [1 / 1296, 4 / 1296]
    for k in (3, 3.0, np.int8(3), np.float32(3), np.array(3), Fraction(3), Decimal(3), "3"):
        assert type(x.pmf(k)) is float
        assert x.pmf(k) == 1 / 1296
        assert type(x.count(k)) is int
        assert x.cdf(k, exact=True) == Fraction(1, 1296)


@pytest.mark.parametrize("dtype", ["i1", "u1", ">i4", "u8", "f2", "f4", ">f8", "g", "O", "U2"])
def test_every_dtype(dtype):
    assert ndice.dice(1, 4).cdf(np.array([3, 0, 99]).astype(dtype)).tolist() == [0.75, 0, 1]


def test_any_real_k():
    x = ndice.dice(1, 4)
    ks = [-INF, -1e300, -(10**400), 1.5, Fraction(7, 2), 2**62 + 1, 2**63 - 2, 1e300, INF, NAN]
    cdf = [0, 0, 0, 0.25, 0.75, 1, 1, 1, 1, NAN]
    for ask in (lambda method: method(ks), lambda method: [method(k) for k in ks]):
        np.testing.assert_array_equal(ask(x.cdf), cdf)
        np.testing.assert_array_equal(ask(x.sf), 1 - np.array(cdf))
        np.testing.assert_array_equal(ask(x.pmf), [0] * 9 + [NAN])
        np.testing.assert_array_equal(ask(x.logpmf), [-INF] * 9 + [NAN])
    assert x.cdf(np.array([2**64 - 1], dtype=np.uint64)) == [1]
    assert math.isnan(x.cdf(NAN, exact=True))


def test_a_mixed_list_is_not_rounded():
    x = Roll(2**60 + 1)
    assert x.pmf([2**60 + 1, 0.5, 2.0**60]).tolist() == [1, 0, 0]
    assert ndice.dice(1, 6).cdf("2.99999999999999999999") == 1 / 3
    assert ndice.dice(1, 10).ppf(["0.10000000000000000001", 0.1]).tolist() == [2, 1]


def test_what_numbers_mean():
    for p in ("0.3", "3/10", Decimal("0.3"), Fraction(3, 10)):
        assert ndice.binom(1, p).pmf(1, exact=True) == Fraction(3, 10)
    for p in (0.3, np.float32(0.3), np.longdouble(3) / 10, 5e-324):
        assert ndice.binom(1, p).pmf(1, exact=True) == Fraction(*p.as_integer_ratio())
    assert ndice.die([1, 2, 2, 3]).counts() == {1: 1, 2: 2, 3: 1}
    assert ndice.die({0: 2, 1: 4}).total() == 6
    assert ndice.die({0: "0.7", 1: "0.3", 2: 0}).counts() == {0: 7, 1: 3}
    assert ndice.binom(1e3, 1).support() == (1000, 1000)
    assert ndice.poisson_binom([]).counts() == {0: 1}
    assert ndice.poisson_binom(iter([0.5, "1/3"])).counts() == {0: 2, 1: 3, 2: 1}


def test_long_integers_cross_both_ways():
    weight = 7**20000
    x = ndice.die({-1: weight, 1: 1})
    assert x.counts() == {-1: weight, 1: 1}
    assert x.mean(exact=True) == Fraction(1 - weight, weight + 1)
    assert ndice.dice(20000, 2).count(30000) == math.comb(20000, 10000)
    assert list(ndice.dice(301, 2).counts().values()) == [math.comb(301, k) for k in range(302)]


def test_logarithms_reach_past_doubles():
    x = ndice.binom(10**9, 0.5)
    assert x.pmf(0) == 0
    assert x.logpmf(0) == float(Decimal(2).ln() * -(10**9))
    assert ndice.binom(1000, 0.5).logsf(0) == -(2.0**-1000)
    assert x.logsf(0) == x.logcdf(10**9) == 0
    assert ndice.binom(1, Fraction(1, 10**400)).std() == 1e-200


def test_scattered_points_of_a_huge_roll(rng):
    ks = [rng.randrange(10**15) for _ in range(20)] + list(range(50))
    assert ndice.dice(1, 10**15).cdf(ks).tolist() == [k / 10**15 for k in ks]


def test_quantiles_invert_the_rounded_tails(rng):
    for n, p in ((54, 0.5), (57, 0.5), (30, 0.1)):
        x, table = ndice.binom(n, p), reference.binom(n, p)
        cdf = {k: float(reference.chance(table, "cdf", k)) for k in table}
        sf = {k: float(reference.chance(table, "sf", k)) for k in table}
        near = [math.nextafter(q, end) for q in [*cdf.values(), *sf.values()] for end in (0, 1)]
        qs = [q for q in [*cdf.values(), *sf.values(), *near, rng.random()] if 0 < q < 1]
        lower = [min(k for k in table if cdf[k] >= q) for q in qs]
        upper = [min(k for k in table if sf[k] <= q) for q in qs]
        assert x.ppf(qs).tolist() == [x.ppf(q) for q in qs] == lower
        assert x.isf(qs).tolist() == [x.isf(q) for q in qs] == upper


def test_a_run_of_outcomes_with_one_rounded_cdf():
    x = ndice.dice(1, 2**60)
    for q in (0.75, math.nextafter(0.75, 1)):
        k = x.ppf(q)
        assert (k - 1) / 2**60 < q == k / 2**60


def test_exact_quantiles_and_the_ends():
    x = ndice.dice(1, 10)
    assert x.ppf(0.1) == x.ppf("0.1") == 1
    assert x.ppf(Fraction(0.1)) == 2
    assert (x.isf(0.3), x.isf(Fraction(0.3))) == (7, 8)
    assert x.ppf([0, 1]).tolist() == x.isf([1.0, 0.0]).tolist() == [1, 10]
    assert x.ppf([0.5]).dtype == np.int64
    np.testing.assert_array_equal(x.ppf([-0.1, 1.1, NAN, INF, 0.5]), [NAN] * 4 + [5])
    assert math.isnan(x.isf("2"))
    assert (Roll("d6!").ppf(1), Roll("-d6!").ppf(Fraction(0))) == (INF, -INF)


def test_endless_rolls():
    x = Roll("d6!")
    assert x.support() == (1, INF)
    assert (x.mean(exact=True), x.pmf(7, exact=True)) == (Fraction(21, 5), Fraction(1, 36))
    assert x.sf([600, 6, 0, 12, 18, 24]).tolist() == [1 / 6**n for n in (100, 1, 0, 2, 3, 4)]
    assert x.cdf([-1e300, 10**9, 1e300, INF]).tolist() == [0, 1, 1, 1]
    assert x.logsf([-1e300, INF]).tolist() == [0, -INF]
    with pytest.raises(ndice.LimitError):
        x.logsf(1e300)
    assert list(x.rows(5, 8)) == [(5, Fraction(1, 6)), (7, Fraction(1, 36))]
    wanted = [(k, Fraction(1, 6 ** (k // 6 + 1))) for k in range(1, 400) if k % 6]
    assert [row for row, _ in zip(x.rows(), wanted, strict=False)] == wanted
    for ask in (x.total, x.counts, lambda: x.count(1), lambda: x.count(0), (-x).rows):
        with pytest.raises(ndice.InputError):
            ask()


def test_moments_that_only_bounds_give():
    # The maximum of two geometric variables from 0: 2 * 1 - 1/3.
    x = Roll("max(d{0,1}!,d{0,1}!)")
    assert x.mean() == 5 / 3
    assert (x - x).mean() == 0


def test_rows_between_bounds():
    x = ndice.dice(1, 6)
    assert [k for k, _ in x.rows(1.5, 4)] == [2, 3]
    assert [k for k, _ in x.rows(-(10**30), 2.5)] == [1, 2]
    assert [k for k, _ in x.rows(5, INF)] == [5, 6]
    assert list(x.rows(4, 4)) == list(x.rows(stop=-INF)) == list(x.rows(INF)) == []


def test_several_results():
    x = Roll("let(a=d2, (a, a+d2))")
    assert list(x.counts().items()) == [((1, 2), 1), ((1, 3), 1), ((2, 3), 1), ((2, 4), 1)]
    assert next(x.rows()) == ((1, 2), Fraction(1, 4))
    assert x.total() == 4
    assert x._repr_svg_() is None
    for ask in (x.mean, x.support, lambda: x.pmf(1), lambda: x + 1, lambda: x.rows(1)):
        with pytest.raises(ndice.InputError):
            ask()
