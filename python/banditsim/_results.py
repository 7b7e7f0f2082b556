"""The results of `run` and `solve`, as data, as DataFrames and in each of the command's formats."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._diagnostic import Diagnostic
from ._inputs import StrPath

if TYPE_CHECKING:
    import pandas


class Results:
    """What `run` and `solve` give. It prints as the command does, and a notebook shows its HTML."""

    warnings: list[Diagnostic]
    """The warnings of the scenario's check."""
    failed_expectations: list[str]
    """Each `expect` that does not hold, as the command shows it."""

    def __init__(self, native: _native.Results, warnings: list[Diagnostic]) -> None:
        self._native = native
        self.warnings = warnings
        self.failed_expectations = native.failed_expectations()

    def to_dict(self) -> dict[str, Any]:
        """The JSON that the command prints."""
        results: dict[str, Any] = json.loads(self.render("json"))
        return results

    def render(self, format: Literal["text", "json", "csv", "markdown", "latex", "html"]) -> str:
        """What the command prints with this `--format`."""
        return self._native.render(format)

    @property
    def table_names(self) -> list[str]:
        """The names that `table` takes. A second report of one kind is named as in "plot_2"."""
        return self._native.names()

    def table(self, name: str) -> pandas.DataFrame:
        """One report's numbers, with a row for each observation. It needs pandas.

        A mean has its standard error in `NAME_se`, and `NAME_shaky` says whether it rests on a few
        runs. The report's heading and sentences are in the frame's `attrs`.
        """
        as_json = self._native.json(name)
        if as_json is None:
            known = ", ".join(self.table_names)
            raise KeyError(f"no report is named {name!r}; these results have {known}")
        try:
            import pandas
        except ImportError as error:
            raise ImportError(
                "`table` needs pandas: run `pip install pandas`, or use `to_dict()`", name="pandas"
            ) from error
        report = json.loads(as_json)
        frame = pandas.DataFrame(_columns(report.pop("rows")))
        frame.attrs.update(report)
        return frame

    def save(self, folder: StrPath) -> list[Path]:
        """Writes the files that the scenario names in `report … to`, and gives their paths."""
        return self._native.save(folder)

    def __repr__(self) -> str:
        return self.render("text")

    def _repr_html_(self) -> str:
        # The page's styles are nested in one rule, so that they reach nothing else in the notebook.
        # The other two classes keep a name with dollar signs from being typeset as mathematics.
        head, _, body = self.render("html").partition("<body>")
        styles = head.partition("<style>")[2].partition("</style>")[0]
        return (
            '<div class="banditsim tex2jax_ignore mathjax_ignore">'
            f"<style>.banditsim {{ padding: 1rem; color: #1a1a1a; background: #fff; {styles} }}"
            f"</style>{body.rpartition('</body>')[0]}</div>"
        )


def _columns(rows: list[dict[str, Any]]) -> dict[str, list[Any]]:
    """Turns rows into columns, and each estimate into three of them."""
    keys = rows[0] if rows else {}
    columns = {}
    for key in keys:
        cells = [row[key] for row in rows]
        if not any(isinstance(cell, dict) for cell in cells):
            columns[key] = _with_nan(cells)
            continue
        estimates = [cell if isinstance(cell, dict) else {"mean": cell} for cell in cells]
        columns[key] = _with_nan([estimate["mean"] for estimate in estimates])
        errors = _with_nan([estimate.get("se") for estimate in estimates])
        doubts = [estimate.get("shaky", False) for estimate in estimates]
        for name, column in [(f"{key}_se", errors), (f"{key}_shaky", doubts)]:
            # A swept name may be spelt like one of these.
            while name in keys:
                name += "_"
            columns[name] = column
    return columns


def _with_nan(cells: list[Any]) -> list[Any]:
    """With None for its missing values, a column that has no others would not be numeric."""
    return [float("nan") if cell is None else cell for cell in cells]
