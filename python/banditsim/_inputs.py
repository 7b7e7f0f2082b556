"""Turns the arguments that name a scenario into one that is ready to be checked."""

from __future__ import annotations

import numbers
import operator
import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import SupportsFloat, TypeAlias

from . import _native
from ._diagnostic import read_diagnostics
from ._logs import Log, as_file
from ._policy import Policy
from .errors import ScenarioWarning

StrPath: TypeAlias = str | os.PathLike[str]
Value: TypeAlias = SupportsFloat | str | Iterable[SupportsFloat | str]


def builder_of(
    scenario: StrPath | None,
    text: str | None,
    values: Mapping[str, Value] | None,
    logs: Mapping[str, Log] | None,
) -> _native.ScenarioBuilder:
    if text is not None and scenario is None:
        builder = _native.ScenarioBuilder.from_text(text)
    elif scenario is not None and text is None:
        builder = _from_file(os.fspath(scenario))
    else:
        raise TypeError("give either the path of a scenario or `text=`")
    if logs is not None and not isinstance(logs, Mapping):
        raise TypeError('`logs` maps each path in the scenario to its log: {"calls.csv": frame}')
    return builder.with_inputs(
        [(name, _expression(name, value)) for name, value in (values or {}).items()],
        [(path, as_file(path, log)) for path, log in (logs or {}).items()],
    )


def checked(
    builder: _native.ScenarioBuilder, policies: Mapping[str, Callable[[], Policy]] | None = None
) -> _native.Scenario:
    """Checks the scenario. Its warnings are put down to the line that called this one's caller."""
    starters = list((policies or {}).items())
    for name, start in starters:
        if not callable(start):
            raise TypeError(
                f"each run needs a fresh policy, so {name!r} must be a class or a function that "
                f"makes one, and not an instance of {type(start).__name__}"
            )
    scenario = builder.build(starters)
    for diagnostic in read_diagnostics(scenario.warnings()):
        warnings.warn(ScenarioWarning(diagnostic), stacklevel=3)
    return scenario


def whole(name: str, value: float | None) -> int | None:
    """Takes a float such as 1e6 for the whole number that it is."""
    if value is None:
        return None
    if isinstance(value, float) and not value.is_integer():
        raise ValueError(f"`{name}` must be a whole number, and it is {value}")
    number = int(value) if isinstance(value, float) else operator.index(value)
    if not 0 <= number < 2**64:
        raise ValueError(f"`{name}` cannot be {value}")
    return number


def _from_file(path: str) -> _native.ScenarioBuilder:
    if "\n" in path:
        raise ValueError("this is a scenario's text and not its path, so give it as `text=`")
    try:
        return _native.ScenarioBuilder.from_file(path)
    except OSError as error:
        raise type(error)(f"cannot read the scenario {path}: {error}") from None


def _expression(name: str, value: object) -> str:
    """Spells a value as a scenario would. A float counts as the decimal that it prints as."""
    if isinstance(value, str | numbers.Number) and not isinstance(value, bool):
        return str(value)
    if isinstance(value, Iterable) and not isinstance(value, bytes | Mapping):
        return "[" + ", ".join(_expression(name, item) for item in value) + "]"
    raise TypeError(
        f"{name!r} can be set to a number, a list of numbers or an expression, but not to {value!r}"
    )
