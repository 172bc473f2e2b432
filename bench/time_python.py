"""Usage: time_python.py EXPRESSION

Times one expression, and prints the line that contender.h describes. What it names is made ready
first: ndice, scipy.stats as stats, and the values below.
"""

import importlib
import sys
import time
import zlib
from typing import Any

import numpy as np


def loop(roll: Any) -> float:
    """The sum of 20,000 scalar calls of cdf."""
    return float(sum(roll.cdf(k % 20) for k in range(20000)))


def main(expression: str) -> None:
    random = np.random.default_rng(1)
    names: dict[str, object] = {
        "np": np,
        "loop": loop,
        "load": importlib.import_module,
        "chances": random.random(10000),
        "anywhere": random.integers(0, 10**6, 1000),
        "near_mean": random.integers(290000, 310000, 1000),
    }
    for name, module in (("ndice", "ndice"), ("stats", "scipy.stats")):
        if f"{name}." in expression:
            names[name] = importlib.import_module(module)
    start = time.perf_counter()
    value = eval(expression, names)
    seconds = time.perf_counter() - start
    digest = zlib.crc32(f"{value:.9e}".encode()) if isinstance(value, float) else 0
    print(f"{seconds:.9f} {digest} 0")


if __name__ == "__main__":
    main(sys.argv[1])
