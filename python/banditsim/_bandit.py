"""A scenario's policy at work on real bills and rewards."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, TypedDict

from . import _native
from ._inputs import StrPath, Value, builder_of, checked
from ._logs import Log

if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_native.before_fork,
        after_in_parent=_native.after_fork_in_parent,
        after_in_child=_native.after_fork_in_child,
    )


@dataclass(frozen=True)
class ArmStatus:
    """What one arm has cost and given."""

    name: str
    cap: float | None
    """Its cap or its fixed cost. An arm that has been removed has none."""
    pulls: int
    """Its tickets, less those that were cancelled."""
    rewards: int
    """How many of those have a reward."""
    logged_rows: int
    """The rows of a log that it started from. The two means take them in."""
    mean_reward: float | None
    mean_bill: float | None
    spent: float


@dataclass(frozen=True)
class Status:
    """The money, the tickets and the arms of a `Bandit` at one moment."""

    policy: str
    periods: int
    """The tickets issued, each of which began a period."""
    balance: float | None
    """The opening and the income so far, less the bills. An unlimited budget has none."""
    held: float
    """The part of the balance that is held for bills still to come."""
    spent: float
    open: int
    """The tickets that await a bill or a reward."""
    oldest_open_seconds: float | None
    idle: int
    """The tickets that pulled no arm."""
    over_cap: int
    """The tickets whose bill was above their cap."""
    arms: list[ArmStatus]
    """The arms as they are now declared, and then those that have been removed."""

    def to_dict(self) -> dict[str, Any]:
        """The JSON that `banditsim live status` prints."""
        return asdict(self)


class Pull(TypedDict):
    """One row of a bandit's log."""

    id: int
    arm: str
    bill: float | None
    reward: float | None
    issued_at: float
    """In seconds since 1970."""


class Bandit(_native.Bandit):
    """Chooses among paid options for real, with the code that is simulated. It keeps the budget.

    Make one with `open` or `load`. Then `issue` a ticket, pull its arm, and `record` the bill and
    the reward whenever they come. Any number of tickets may be open, and threads may share it.
    """

    __slots__ = ()

    @classmethod
    def open(
        cls,
        store: StrPath,
        scenario: StrPath | None = None,
        *,
        text: str | None = None,
        set: Mapping[str, Value] | None = None,
        logs: Mapping[str, Log] | None = None,
    ) -> Bandit:
        """Opens a store, which outlasts the process and which any number of processes may share.

        With a scenario, it makes the store if there is none. A store that exists takes on the
        scenario's arms, budget and policy, and keeps its money, its tickets and what it has seen.
        """
        # The store may be opened again later, when the current folder is another.
        path = Path(store).absolute()
        if scenario is None and text is None and not set and not logs:
            return cls(path, None)
        return cls(path, checked(builder_of(scenario, text, set, logs)))

    @classmethod
    def load(
        cls,
        scenario: StrPath | None = None,
        *,
        text: str | None = None,
        set: Mapping[str, Value] | None = None,
        logs: Mapping[str, Log] | None = None,
    ) -> Bandit:
        """Starts the one policy of a scenario, in the memory of this process alone."""
        return cls(None, checked(builder_of(scenario, text, set, logs)))

    def status(self) -> Status:
        """The money, the open tickets, and each arm's pulls and means."""
        fields = json.loads(self._status_json())
        fields["arms"] = [ArmStatus(**arm) for arm in fields["arms"]]
        return Status(**fields)

    def log(self, *, all: bool = False) -> list[Pull]:
        """The pulls in order, as `logs=` and `pandas.DataFrame` take them.

        Those whose bill or reward is still to come are left out, unless `all` is true.
        """
        return [
            {"id": id, "arm": arm, "bill": bill, "reward": reward, "issued_at": issued_at}
            for id, arm, bill, reward, issued_at in self._pulls()
            if all or (bill is not None and reward is not None)
        ]

    def __enter__(self) -> Bandit:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Callable[[Path], Bandit], tuple[Path]]:
        if self.store is None:
            raise TypeError(
                "a copy of a bandit in memory would spend the same money again; "
                "to share one budget, use `Bandit.open` with a store"
            )
        return type(self).open, (self.store,)

    def __repr__(self) -> str:
        return "<Bandit in memory>" if self.store is None else f"<Bandit on {self.store}>"
