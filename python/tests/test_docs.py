"""The examples in docs/python.md run, one after another."""

import re
import shutil
from pathlib import Path

from support import PRACTICE, REPOSITORY

import banditsim

PAGE = (REPOSITORY / "docs" / "python.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)


def test_the_examples_run():
    shutil.copy(PRACTICE / "requests.csv", ".")
    [scenario] = blocks("bandit")
    Path("routing.bandit").write_text(scenario)
    names = {}
    for example in blocks("python"):
        exec(example, names)
    assert names["bandit"].status().periods == 1


def test_every_exception_is_described():
    classes = [one for one in vars(banditsim.errors).values() if isinstance(one, type)]
    exceptions = [one.__name__ for one in classes if issubclass(one, Exception)]
    assert "ConflictError" in exceptions
    assert [name for name in exceptions if f"`{name}`" not in PAGE] == []
