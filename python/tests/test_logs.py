"""A log in memory is read just as the file that it stands for."""

import gzip
import warnings
from pathlib import Path

import pandas
import pytest
from support import PRACTICE

import banditsim

CALLS = pandas.read_csv(PRACTICE / "requests.csv")
COLUMNS = 'name = "model", cost = "usd", reward = "score"'


def scenario(path="calls.csv", columns=COLUMNS):
    return f'arms from "{path}"({columns})\nbudget 0.0003\npolicy thrifty\nhorizon 300\nruns 5'


def results_of_file():
    Path("on_disk.csv").write_bytes((PRACTICE / "requests.csv").read_bytes())
    return banditsim.run(text=scenario("on_disk.csv")).to_dict()


@pytest.mark.parametrize("path", ["calls.csv", "calls.jsonl", "logs/*.csv.gz", "calls.parquet"])
@pytest.mark.parametrize(
    "log",
    [
        CALLS,
        CALLS.set_index("model"),
        CALLS.set_index("model", drop=False),
        CALLS.convert_dtypes().astype({"model": "category"}),
        CALLS.assign(at=pandas.Timestamp("2026-01-01"), note='a "quoted",\nline', none=pandas.NA),
        CALLS.to_dict("records"),
    ],
    ids=["plain", "index", "index and column", "dtypes", "other columns", "dicts"],
)
def test_a_log_in_memory_gives_the_numbers_of_its_file(path, log):
    assert banditsim.run(text=scenario(path), logs={path: log}).to_dict() == results_of_file()


def test_bytes_are_the_file_itself_and_come_before_the_disk():
    Path("calls.csv").write_text("not a log")
    logs = {"calls.csv": gzip.compress((PRACTICE / "requests.csv").read_bytes())}
    assert banditsim.run(text=scenario(), logs=logs).to_dict() == results_of_file()


def test_levels_of_columns_are_joined_with_points():
    wide = CALLS.pivot(index="request", columns="model")
    text = scenario(columns='cost = "usd.{arm}", reward = "score.{arm}"')
    arms = banditsim.solve(text=text, logs={"calls.csv": wide}).table("solution")
    means = arms.set_index("arm")["mean"]
    assert means.to_dict() == pytest.approx(CALLS.groupby("model")["score"].mean().to_dict())


def test_every_digit_of_a_number_is_kept():
    log = pandas.DataFrame({"arm": "a", "reward": [0.1 + 0.2] * 2})
    for path in ["log.csv", "log.jsonl"]:
        text = f'budget unlimited\narms from "{path}"(name = "arm", reward = "reward")'
        assert (
            banditsim.solve(text=text, logs={path: log}).table("solution")["mean"][0] == 0.1 + 0.2
        )


@pytest.mark.parametrize(
    "log",
    [
        CALLS.assign(score=CALLS["score"].mask(CALLS.index == 7)),
        CALLS.assign(usd="$3"),
        CALLS.rename(columns={"score": "scores"}),
        CALLS.head(0),
    ],
    ids=["blank", "no number", "no column", "no rows"],
)
def test_a_bad_frame_has_the_error_of_its_file(log):
    in_memory = banditsim.check(text=scenario(), logs={"calls.csv": log})
    log.to_csv("calls.csv", index=False)
    assert in_memory == banditsim.check(text=scenario())
    assert in_memory[0].code.startswith("log::")


def test_a_log_that_is_not_read_is_an_error():
    CALLS.to_csv("calls.csv", index=False)
    with pytest.raises(ValueError, match=r'no log "call\.csv"'):
        banditsim.solve(text=scenario(), logs={"call.csv": CALLS})
    with pytest.raises(TypeError, match="give a pandas DataFrame"):
        banditsim.solve(text=scenario(), logs={"calls.csv": "other.csv"})


@pytest.mark.parametrize("call", [banditsim.run, banditsim.solve, banditsim.Bandit.load])
def test_a_short_log_is_a_warning_at_the_callers_line(call):
    with pytest.warns(banditsim.ScenarioWarning) as caught:
        call(text=scenario(), logs={"calls.csv": CALLS.head(9)})
    assert "log::too_short" in [warning.message.diagnostic.code for warning in caught]
    assert {warning.filename for warning in caught} == {__file__}


def test_the_results_keep_a_warning_that_is_silenced():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        results = banditsim.run(text=scenario(), logs={"calls.csv": CALLS.head(9)})
    assert "log::too_short" in [warning.code for warning in results.warnings]
