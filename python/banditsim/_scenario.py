"""`check`, `solve` and `run`, which do what the commands of those names do."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Mapping

from ._diagnostic import Diagnostic, read_diagnostics
from ._inputs import StrPath, Value, builder_of, checked, whole
from ._logs import Log
from ._policy import Policy
from ._results import Results
from .errors import ExpectationWarning

MAX_THREADS = 1_024


def check(
    scenario: StrPath | None = None,
    *,
    text: str | None = None,
    set: Mapping[str, Value] | None = None,
    logs: Mapping[str, Log] | None = None,
) -> list[Diagnostic]:
    """Gives every error and warning of a scenario, without simulating. It takes what `run` does."""
    return read_diagnostics(builder_of(scenario, text, set, logs).check())


def solve(
    scenario: StrPath | None = None,
    *,
    text: str | None = None,
    set: Mapping[str, Value] | None = None,
    logs: Mapping[str, Log] | None = None,
) -> Results:
    """Finds the optimum of each case, without simulating. It takes what `run` does."""
    native = checked(builder_of(scenario, text, set, logs))
    return Results(native.solve(), read_diagnostics(native.warnings()))


def run(
    scenario: StrPath | None = None,
    *,
    text: str | None = None,
    set: Mapping[str, Value] | None = None,
    logs: Mapping[str, Log] | None = None,
    policies: Mapping[str, Callable[[], Policy]] | None = None,
    horizon: float | None = None,
    runs: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    stepwise: bool = False,
) -> Results:
    """Simulates every policy in every case. It writes no file.

    Args:
        scenario: The path of a `.bandit` file.
        text: A scenario's text, in place of a file. Its logs are relative to the current folder.
        set: New values for names that `let` or `sweep` declares.
        logs: Logs to read in place of files, by the paths that the scenario gives them.
        policies: Policies to add to the scenario's. Each is a class, or a function that makes the
            policy of one run.
        horizon: The periods in a run, in place of the scenario's.
        runs: The runs of each policy, in place of the scenario's.
        seed: The seed, in place of the scenario's.
        threads: The default is one for each core, or just one if there are `policies`.
        stepwise: Whether to make every decision from scratch, with no leaps.

    Raises:
        ScenarioError: The scenario has errors, or a formula fails in a run.
    """
    if threads is not None and not 1 <= threads <= MAX_THREADS:
        raise ValueError(f"`threads` must be from 1 to {MAX_THREADS:,}")
    builder = builder_of(scenario, text, set, logs).with_settings(
        whole("horizon", horizon), whole("runs", runs), whole("seed", seed), stepwise
    )
    native = checked(builder, policies)
    results = Results(native.run(threads), read_diagnostics(native.warnings()))
    for failure in results.failed_expectations:
        warnings.warn(failure, ExpectationWarning, stacklevel=2)
    return results
