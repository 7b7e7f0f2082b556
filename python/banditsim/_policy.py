"""What a policy that is written in Python must offer, and what it is told of an arm's rewards."""

import json
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, Protocol, SupportsIndex

from ._native import Turn


class Policy(Protocol):
    """A policy of your own. Nothing stops it from overspending, and the results say if it does."""

    def choose(self, turn: Turn, /) -> SupportsIndex:
        """The arm to pull in this period. Arms are numbered from 0, as they are declared."""


@dataclass(frozen=True)
class Family:
    """What a policy is told about an arm's rewards. It never includes their mean."""

    name: Literal[
        "binomial", "normal", "poisson", "exponential", "bounded", "unbounded", "constant"
    ]
    trials: int | None = None
    """Of a binomial family. One trial gives rewards of 0 or 1."""
    variance: float | None = None
    """Of a normal family."""
    low: float | None = None
    """Of a bounded family."""
    high: float | None = None
    """Of a bounded family."""


@lru_cache
def family_from_json(text: str) -> Family:
    """`Turn.family` calls this with a bare name, or with an object from the name to its fields."""
    family = json.loads(text)
    if not isinstance(family, dict):
        return Family(family)
    [(name, parameters)] = family.items()
    return Family(name, **parameters)
