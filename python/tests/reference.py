"""Tables by brute force, as dicts from outcome to Fraction. Nothing here uses ndice."""

import operator
from collections import Counter
from decimal import Decimal, localcontext
from fractions import Fraction
from math import comb

OPERATORS = [operator.add, operator.sub, operator.mul, operator.floordiv, operator.mod]


def die(weights):
    total = sum(map(Fraction, weights.values()))
    return {face: Fraction(weights[face]) / total for face in sorted(weights) if weights[face]}


def combine(operation, left, right):
    table = Counter()
    for a, p in left.items():
        for b, q in right.items():
            table[operation(a, b)] += p * q
    return dict(sorted(table.items()))


def copies(n, table):
    total = {0: Fraction(1)}
    for _ in range(n):
        total = combine(operator.add, total, table)
    return total


def binom(n, p):
    p = Fraction(p)
    return {k: comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1)}


def chance(table, quantity, k):
    holds = {"pmf": operator.eq, "cdf": operator.le, "sf": operator.gt}[quantity]
    return sum((p for outcome, p in table.items() if holds(outcome, k)), Fraction(0))


def _rounded(function, value):
    with localcontext() as context:
        context.prec = 60 + value.denominator.bit_length() // 3
        return float(function(Decimal(value.numerator) / Decimal(value.denominator)))


def log(value):
    return _rounded(Decimal.ln, value)


def sqrt(value):
    return _rounded(Decimal.sqrt, value)
