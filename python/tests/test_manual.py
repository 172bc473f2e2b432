"""The pycon blocks of the README and the manual, and the names that a release promises."""

import doctest
import inspect
import re
from pathlib import Path

import pytest

import ndice

ROOT = Path(__file__).parents[2]
PAGES = [
    page for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")) if ">>> " in page.read_text()
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page):
    text = re.sub(r"^```.*", "", page.read_text(), flags=re.MULTILINE)
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert attempted > 0
    assert failed == 0


def test_the_docstring():
    assert tuple(doctest.testmod(ndice)) == (0, 2)


def declaration(name):
    """A name, with a function's parameters or an exception's bases."""
    value = ndice
    for part in name.split("."):
        value = getattr(value, part)
    if isinstance(value, type) and issubclass(value, Exception):
        return f"{name}({', '.join(base.__name__ for base in value.__bases__)})"
    if not callable(value):
        return name
    parameters = inspect.signature(value).parameters.values()
    return name + str(inspect.Signature([p.replace(annotation=p.empty) for p in parameters]))


def test_released_names():
    released = (ROOT / "tests/compat/python.txt").read_text().splitlines()
    names = [line.partition("(")[0] for line in released]
    assert [declaration(name) for name in names] == released
    public = [*ndice.__all__, *(f"testing.{name}" for name in ndice.testing.__all__)]
    public += [f"Roll.{name}" for name in vars(ndice.Roll) if not name.startswith("_")]
    assert set(public) <= set(names)
