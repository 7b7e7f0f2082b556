"""Multi-armed bandits that must keep a budget.

`check`, `solve` and `run` take a scenario, as the `banditsim` command does. `Bandit` puts its
policy to work on real bills and rewards.
"""

from . import errors
from ._bandit import ArmStatus, Bandit, Pull, Status
from ._diagnostic import Diagnostic, Fix
from ._native import VERSION as __version__
from ._native import Receipt, Ticket, Turn
from ._policy import Family, Policy
from ._results import Results
from ._scenario import check, run, solve
from .errors import (
    BanditError,
    Error,
    ExpectationWarning,
    ScenarioError,
    ScenarioWarning,
    StoreError,
)

__all__ = [
    "ArmStatus",
    "Bandit",
    "BanditError",
    "Diagnostic",
    "Error",
    "ExpectationWarning",
    "Family",
    "Fix",
    "Policy",
    "Pull",
    "Receipt",
    "Results",
    "ScenarioError",
    "ScenarioWarning",
    "Status",
    "StoreError",
    "Ticket",
    "Turn",
    "__version__",
    "check",
    "errors",
    "run",
    "solve",
]
