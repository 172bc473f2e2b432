import os
import random

import pytest

SEED = int(os.environ.get("NDICE_TEST_SEED", random.randrange(2**32)))


def pytest_terminal_summary(terminalreporter):
    terminalreporter.write_line(f"NDICE_TEST_SEED={SEED}")


@pytest.fixture
def rng():
    return random.Random(SEED)
