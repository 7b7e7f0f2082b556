"""Writes a log in memory as the file that it stands for, for the one reader of logs."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    import pandas

Log: TypeAlias = "pandas.DataFrame | Iterable[Mapping[str, Any]] | bytes"

JSON_LINES_ENDINGS = (".jsonl", ".ndjson", ".jsonl.gz", ".ndjson.gz")


def as_file(path: str, log: Log) -> bytes:
    """The bytes of the file that the scenario calls `path`."""
    if isinstance(log, bytes):
        return log
    # Whoever has a DataFrame has imported pandas, and nobody else should have to.
    pandas = sys.modules.get("pandas")
    if pandas is not None and isinstance(log, pandas.DataFrame):
        return _frame_as_file(path, log)
    if isinstance(log, Iterable) and not isinstance(log, str | Mapping):
        rows: list[Any] = list(log)
        if all(isinstance(row, Mapping) for row in rows):
            return _json_lines(rows)
    raise TypeError(
        f"the log {path!r} is a {type(log).__name__}; "
        "give a pandas DataFrame, a dict for each row, or the bytes of a file"
    )


def _frame_as_file(path: str, frame: pandas.DataFrame) -> bytes:
    named_levels = [name for name in frame.index.names if name is not None]
    index_only = [name for name in named_levels if name not in frame.columns]
    if index_only:
        frame = frame.reset_index(index_only)
    if frame.columns.nlevels > 1:
        frame = frame.set_axis([_joined(levels) for levels in frame.columns], axis="columns")
    if path.lower().endswith(JSON_LINES_ENDINGS):
        # pandas' own `to_json` keeps only 15 digits of a number.
        return _json_lines(frame.to_dict("records"))
    return frame.to_csv(index=False).encode()


def _joined(levels: Iterable[object]) -> str:
    """The heading of a column that has several levels, spelt as a path in JSON is."""
    return ".".join(str(level) for level in levels if level != "")


def _json_lines(rows: Iterable[Mapping[Any, Any]]) -> bytes:
    encode = json.JSONEncoder(default=_plain).encode
    return "".join(encode(dict(row)) + "\n" for row in rows).encode()


def _plain(value: Any) -> object:
    """Stands in for a value that `json` does not know, such as one of NumPy's or a date."""
    pandas = sys.modules.get("pandas")
    if pandas is not None and (value is pandas.NA or value is pandas.NaT):
        return None
    return value.tolist() if hasattr(value, "tolist") else str(value)
