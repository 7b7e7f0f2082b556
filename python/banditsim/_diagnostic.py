"""An error or a warning about a scenario."""

import json
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Fix:
    """An edit that mends a mistake: the text, and the place that it replaces."""

    text: str
    line: int
    column: int
    end_line: int
    end_column: int


@dataclass(frozen=True)
class Diagnostic:
    """What `banditsim check --format json` says of one mistake. Lines and columns count from 1."""

    file: str
    code: str
    severity: Literal["error", "warning"]
    message: str
    help: str
    fix: Fix | None
    line: int
    column: int
    end_line: int
    end_column: int
    text: str = field(repr=False)
    """The diagnostic as the command draws it."""

    def __str__(self) -> str:
        return self.text


def read_diagnostics(native: list[tuple[str, str]]) -> list[Diagnostic]:
    """Reads pairs of a diagnostic's JSON and its drawing."""
    diagnostics = []
    for as_json, text in native:
        fields = json.loads(as_json)
        if fields["fix"] is not None:
            fields["fix"] = Fix(**fields["fix"])
        diagnostics.append(Diagnostic(**fields, text=text))
    return diagnostics
