"""Errors, options, interruption, threads, and a roll as an object."""

import asyncio
import copy
import math
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction
from xml.etree import ElementTree

import numpy as np
import pytest

import ndice
from ndice import Roll

D6 = ndice.dice(1, 6)


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        (lambda: Roll("3d6+*"), "character 5"),
        (lambda: Roll("d6\0+1"), "character 3"),
        (lambda: Roll("d6\ud800"), "character 3"),
        (lambda: Roll(None), "NoneType"),
        (lambda: ndice.dice(-1, 6), "negative"),
        (lambda: ndice.dice(1.5, 6), "whole"),
        (lambda: ndice.dice(1, 0), "^a die"),
        (lambda: ndice.die([]), "at least one face"),
        (lambda: ndice.die("123"), "collection"),
        (lambda: ndice.die({1: 0}), "^every weight"),
        (lambda: ndice.die({1: 1, 4: -1}), "face 4"),
        (lambda: ndice.binom(3, 1.5), "^a chance must be from 0 to 1"),
        (lambda: ndice.binom(3, -0.5), "^a chance must be from 0 to 1"),
        (lambda: ndice.binom(3, math.nan), "finite"),
        (lambda: ndice.binom(3, "half"), "character 1"),
        (lambda: ndice.nbinom(0, 0.5), "at least 1"),
        (lambda: ndice.hypergeom(5, 6, 1), "marked"),
        (lambda: ndice.poisson_binom([0.5, 2]), "index 1"),
        (lambda: (D6 // (D6 - 1)).pmf(1), "0"),
        (lambda: D6 % 0, "divisor"),
        (lambda: -1 @ D6, "negative"),
        (lambda: D6.pmf(1j), "real"),
        (lambda: D6.pmf([None]), "real"),
        (lambda: D6.pmf([[1], [1, 2]]), "array"),
        (lambda: Roll("(d2,d2)").pmf((1, 1)), "only counts, total and rows$"),
        (lambda: Roll("d6!-d6!").cdf(0, exact=True), "a rounded one, or cap"),
        (lambda: Roll("-d6!").rows(stop=-3), "some outcome on$"),
        (lambda: D6.count(1, mod=0), "at least 2"),
        (lambda: D6.count(math.nan), "NaN"),
        (lambda: ndice.options(threads=0).__enter__(), "threads"),
        (lambda: ndice.options(max_memory="1G").__enter__(), "max_memory"),
        (lambda: ndice.options(progress=1).__enter__(), "callable"),
    ],
)
def test_bad_input(ask, words):
    with pytest.raises(ndice.InputError, match=words) as caught:
        ask()
    assert isinstance(caught.value, ValueError)
    assert type(pickle.loads(pickle.dumps(caught.value))) is type(caught.value)


@pytest.mark.parametrize(
    "ask",
    [
        lambda: ndice.dice(10**5000, 6),
        lambda: ndice.dice(10**9, 6).counts(),
        lambda: ndice.dice(10**15, 6).total(),
        lambda: ndice.dice(10**15, 6).pmf(35 * 10**14, exact=True),
        lambda: ndice.dice(10**15, 6).rows(),
        lambda: ndice.binom(3, Decimal("1e-999999999")),
        lambda: ndice.binom(3, Fraction(1, 1 << 10**8)),
        lambda: D6 + 2**63,
        lambda: ndice.die(range(10**12)),
    ],
)
def test_oversized_jobs(ask):
    with pytest.raises(ndice.LimitError):
        ask()


def test_python_objects_count_against_the_limit():
    with ndice.options(max_memory=4 << 20):
        for ask in (ndice.dice(1, 50000).counts, lambda: ndice.dice(3000, 6).count(range(18000))):
            with pytest.raises(ndice.LimitError, match="memory"):
                ask()
        assert sum(1 for _ in ndice.dice(1, 30000).rows()) == 30000


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("max_memory", [None, 2**50])
def test_the_interpreter_outlives_a_limit_on_address_space(max_memory):
    program = f"""
import resource, ndice
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + (60 << 20),) * 2)
for ask in (ndice.dice(7000, 6).counts, ndice.dice(10**10, 6).total):
    try:
        with ndice.options(max_memory={max_memory}):
            ask()
    except ndice.LimitError:
        print(ndice.dice(2, 6).count(7))
"""
    assert subprocess.check_output([sys.executable, "-c", program]) == b"6\n6\n"


def is_refused():
    try:
        ndice.dice(1000, 6).counts()
    except ndice.LimitError:
        return True
    return False


def test_options_nest_and_stay_in_their_thread_or_task():
    with ndice.options(max_memory=10000), ThreadPoolExecutor() as pool:
        with ndice.options(threads=2):
            assert is_refused()
        assert not pool.submit(is_refused).result()
    assert not is_refused()

    async def task(memory):
        with ndice.options(max_memory=memory):
            await asyncio.sleep(0)
            return is_refused()

    async def both():
        return await asyncio.gather(task(10000), task(math.inf))

    assert asyncio.run(both()) == [True, False]
    with ndice.options(max_work=1), pytest.raises(ndice.LimitError, match="work"):
        ndice.dice(10**6, 6).rows()


LONG_JOBS = [
    lambda x: x.count(3500000),
    lambda x: x.cdf(np.arange(3400000, 3600000)),
    lambda x: x.logsf(np.arange(1000000, 6000000, 500)),
    lambda x: x.ppf(np.linspace(0, 1, 10000)),
]


@pytest.mark.parametrize("ask", LONG_JOBS)
def test_a_signal_stops_a_job_and_the_roll_lives_on(ask):
    x = ndice.dice(10**6, 6)
    shares = []

    def interrupt(done):
        shares.append(done)
        if len(shares) == 1:
            signal.setitimer(signal.ITIMER_REAL, 0.001)

    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    with ndice.options(progress=interrupt), pytest.raises(KeyboardInterrupt):
        ask(x)
    signal.signal(signal.SIGALRM, previous)
    assert 0 <= shares[0] < 0.9
    assert x.count(10**6 + 1) == 10**6


def test_a_long_call_lets_other_threads_ask_the_same_roll():
    x = ndice.dice(10**6, 6)
    started, answered = threading.Event(), threading.Event()

    def progress(_done):
        assert x.count(10**6) == 1
        started.set()
        if answered.is_set():
            raise ZeroDivisionError

    def long_call():
        with ndice.options(progress=progress):
            x.cdf(np.arange(3000000, 4000000))

    with ThreadPoolExecutor() as pool:
        future = pool.submit(long_call)
        assert started.wait(60)
        assert x.mean() == 3500000
        answered.set()
        assert isinstance(future.exception(), ZeroDivisionError)


def test_threads_share_a_roll():
    x = Roll("200d2kh199")
    wanted = [math.comb(200, k) + (k == 199) for k in range(200)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(x.count, range(199, 399))) == wanted


def test_a_roll_is_a_value():
    x = Roll("4D6 kh3")
    assert (str(x), repr(x)) == ("4d6kh3", "Roll('4d6kh3')")
    assert {x: 1}[Roll("4d6kh3")] == 1
    assert x != D6
    assert x != "4d6kh3"
    for y in (x, 3 @ -x % 5, ndice.die({0: 1, 1: 10**5000}), sum([x, D6]), ndice.nbinom(2, 0.1)):
        for twin in (pickle.loads(pickle.dumps(y)), copy.deepcopy(y)):
            assert (twin, hash(twin), twin.cdf(3, exact=True)) == (y, hash(y), y.cdf(3, exact=True))
    with pytest.raises(AttributeError):
        x.sides = 8
    assert (np.int64(2) @ D6 + np.int8(1)).support() == (np.int64(15) - 2 @ D6).support() == (3, 13)
    with pytest.raises(TypeError):
        x + 0.5
    with pytest.warns(UserWarning, match="4d6kh1"):
        Roll("max(4d6)")


def test_no_rows_start_at_infinity():
    assert list(Roll("d6!").rows(math.inf)) == []


def test_rows_outlive_their_roll():
    rows = ndice.dice(2, 2).rows()
    assert [k for k, _ in rows] == [2, 3, 4]


def test_notebook_display():
    assert ElementTree.fromstring(Roll("d20>=d6")._repr_svg_()).tag.endswith("svg")
    assert Roll("100000d1000kh50000")._repr_svg_() is None
    assert len(repr(ndice.poisson_binom([0.3] * 1000))) < 300
