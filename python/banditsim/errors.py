"""The exceptions and the warnings, with a class for each cause."""

from collections.abc import Iterable

from ._diagnostic import Diagnostic


class Error(Exception):
    """The base of banditsim's own exceptions."""


class ScenarioError(Error):
    """The scenario has errors, a formula failed in a run, or a report could not be saved."""

    codes: list[str]
    """The code of each error, such as "instance::no_savings"."""
    text: str
    """The errors as the command shows them."""

    def __init__(self, text: str, codes: Iterable[str] = ()) -> None:
        super().__init__(text)
        self.text = text
        self.codes = list(codes)


class ScenarioWarning(UserWarning):
    """One warning of a scenario's check, such as "log::too_short"."""

    diagnostic: Diagnostic

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic


class ExpectationWarning(UserWarning):
    """An `expect` of the scenario does not hold."""


class BanditError(Error):
    """A call of a `Bandit` failed. It left the bandit and its store as they were."""

    position: int | None
    """In `record_all`, the position of the record that was refused, counted from 0."""

    def __init__(self, message: str, position: int | None = None) -> None:
        super().__init__(message)
        self.position = position


class SetupError(BanditError):
    """The scenario cannot be put to work, as when it has several cases or several policies."""


class PolicyError(BanditError):
    """The policy cannot be used for real, or has a formula that fails."""


class BillError(BanditError, ValueError):
    """The bill is negative, is not a number, or is too large to count."""


class RewardError(BanditError, ValueError):
    """The reward is not one that the arm can give."""


class UnknownTicketError(BanditError, LookupError):
    """No ticket has this id."""


class ForgottenTicketError(BanditError, LookupError):
    """The ticket is closed, and so old that a bandit in memory no longer has it."""


class NotPulledError(BanditError):
    """A bill or a reward was recorded for a ticket that was cancelled or idle."""


class AlreadyPulledError(BanditError):
    """A ticket was cancelled after its bill or its reward was recorded."""


class ConflictError(BanditError):
    """The ticket already has another bill or another reward."""


class FinishedError(BanditError):
    """A total budget is spent, or has reached its horizon."""


class ForkedError(BanditError):
    """A bandit in memory was called in a forked process, where it would spend its money twice."""


class StoreError(BanditError):
    """The store could not be read or written."""


class MissingStoreError(StoreError):
    """There is no such file."""


class NotAStoreError(StoreError):
    """The file is something else."""


class NewerStoreError(StoreError):
    """A later release wrote the store, in a format that this one does not know."""


class DamagedStoreError(StoreError):
    """The store's contents are corrupt."""


class LockedStoreError(StoreError):
    """Another program has held the store's lock for too long."""


class DiskFullError(StoreError):
    """There is no room for the store to grow."""
