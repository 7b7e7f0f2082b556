"""`check`, `solve` and `run` give what the command gives."""

import dataclasses
import io
import pickle
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy
import pandas
import pytest
from support import PRACTICE, REPOSITORY, TWO_ARMS, command, command_json, script

import banditsim

NO_BUDGET = TWO_ARMS.replace("budget money", "budget mony")


@pytest.mark.parametrize("name", ["readme", "practice/total"])
def test_the_numbers_are_those_of_the_golden_files(name):
    path = REPOSITORY / "scenarios" / f"{name}.bandit"
    golden = path.with_suffix(".golden").read_text(encoding="utf-8")
    assert str(banditsim.run(path)).strip() == golden.strip()


@pytest.mark.parametrize("format", ["text", "json", "csv", "markdown", "latex", "html"])
def test_each_format_is_the_commands(format):
    results = banditsim.run(
        text=TWO_ARMS, set={"money": 6}, horizon=1e2, runs=7, seed=3, threads=1, stepwise=True
    )
    options = f"--set money=6 --horizon 100 --runs 7 --seed 3 --stepwise --format {format}".split()
    assert results.render(format) == command("run", "-", *options, stdin=TWO_ARMS).stdout


def test_to_dict_is_the_commands_json():
    path = PRACTICE / "routing.bandit"
    ran = banditsim.run(path, set={"usd": 0.001}, runs=5, horizon=500)
    options = ["--set", "usd=0.001", "--runs", 5, "--horizon", 500]
    assert ran.to_dict() == command_json("run", path, *options)
    assert banditsim.solve(str(path)).to_dict() == command_json("solve", path)


@pytest.mark.parametrize(
    ("value", "optima"),
    [
        (6, ["7/10"]),
        (4.1, ["51/100"]),
        (numpy.float32(4.1), ["51/100"]),
        (Decimal("4.1"), ["51/100"]),
        (Fraction(13, 3), ["8/15"]),
        ("2^2 + 1", ["3/5"]),
        (numpy.array([5, 6]), ["3/5", "7/10"]),
        (range(5, 7), ["3/5", "7/10"]),
    ],
)
def test_a_value_is_set_exactly(value, optima):
    text = TWO_ARMS.replace("let money = 5", "sweep money in [7, 8, 9]")
    cases = banditsim.solve(text=text, set={"money": value}).to_dict()["cases"]
    assert [case["solution"]["optimum_exact"] for case in cases] == optima


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"set": {"mony": 1}}, ValueError, "none is named `mony`; the scenario has `money`"),
        ({"set": {"money": "1 +"}}, ValueError, "money"),
        ({"set": {"money": float("nan")}}, ValueError, "money"),
        ({"set": {"money": None}}, TypeError, "not to None"),
        ({"runs": 0}, ValueError, "`runs` must be from 1 to 10,000,000"),
        ({"runs": -1}, ValueError, "`runs` cannot be -1"),
        ({"horizon": 1e13}, ValueError, "`horizon` must be from 1 to"),
        ({"horizon": 2.5}, ValueError, "whole number"),
        ({"threads": 0}, ValueError, "`threads` must be from 1"),
        ({"scenario": "demo.bandit"}, TypeError, "either"),
        ({"text": None}, TypeError, "either"),
        ({"text": None, "scenario": TWO_ARMS}, ValueError, "give it as `text=`"),
        ({"text": None, "scenario": "missing.bandit"}, FileNotFoundError, "missing.bandit"),
    ],
)
def test_a_bad_argument_is_named(arguments, error, words):
    with pytest.raises(error, match=words):
        banditsim.run(**{"text": TWO_ARMS} | arguments)


def test_a_refused_scenario_carries_the_codes_and_the_commands_text():
    Path("wrong.bandit").write_text(NO_BUDGET)
    with pytest.raises(banditsim.ScenarioError) as raised:
        banditsim.run("wrong.bandit")
    error = pickle.loads(pickle.dumps(raised.value))
    assert error.codes == [banditsim.check("wrong.bandit")[0].code]
    assert error.text == str(error)
    assert error.text.strip() == command("run", "wrong.bandit").stderr.strip()


def test_check_gives_the_commands_diagnostics():
    Path("wrong.bandit").write_text(NO_BUDGET)
    [diagnostic] = banditsim.check("wrong.bandit")
    fields = dataclasses.asdict(diagnostic)
    assert "budget mony" in fields.pop("text")
    assert [fields] == command_json("check", "wrong.bandit")["diagnostics"]
    assert diagnostic.fix.text == "money"
    assert banditsim.check(text=TWO_ARMS) == []


def test_a_failed_expectation_is_a_warning_and_keeps_the_results():
    with pytest.warns(banditsim.ExpectationWarning, match="optimum"):
        results = banditsim.run(text=TWO_ARMS + "expect optimum > 1")
    assert len(results.failed_expectations) == 1
    assert results.to_dict()["cases"][0]["solution"]["optimum"] == 0.6


def test_a_table_has_the_columns_and_the_numbers_of_the_csv():
    text = TWO_ARMS.replace("let money = 5", "sweep money in [5, 6.5]") + "report comparison"
    results = banditsim.run(text=text)
    csv = io.StringIO(results.render("csv"))
    expected = pandas.read_csv(csv, true_values=["yes"], false_values=["no"])
    table = results.table("comparison")
    pandas.testing.assert_frame_equal(table, expected, check_dtype=False, rtol=1e-14)
    assert table.attrs["heading"] == "Comparison"


def test_every_report_has_a_table_and_so_have_the_three_that_need_no_statement():
    reports = "report plot(regret)\nreport plot(frontier)\nreport trace(thrifty, periods = 3)"
    results = banditsim.run(text=TWO_ARMS.replace("cheap", '"NA"') + reports)
    assert results.table_names == [
        "plot",
        "plot_2",
        "trace",
        "solution",
        "comparison",
        "allocation",
    ]
    assert all(len(results.table(name)) > 0 for name in results.table_names)
    assert list(results.table("solution")["arm"]) == ["NA", "dear"]
    with pytest.raises(KeyError, match="these results have solution"):
        banditsim.solve(text=TWO_ARMS).table("comparison")


def test_only_a_table_needs_pandas():
    printed = script(f"""
import sys
sys.modules["pandas"] = None
import banditsim
results = banditsim.run(text={TWO_ARMS!r})
print(results.to_dict()["format"])
try:
    results.table("comparison")
except ImportError as error:
    print(error)
""")
    assert printed.startswith("1\n`table` needs pandas")


def test_a_notebook_gets_the_report_with_names_as_text():
    text = (
        TWO_ARMS.replace("cheap", '"</style></body><b>"') + "report solution\nreport plot(regret)"
    )
    html = banditsim.run(text=text)._repr_html_()
    assert "<table>" in html and "<svg " in html and "&lt;/body&gt;&lt;b&gt;" in html
    assert "<b>" not in html and "<html" not in html and html.endswith("</section></div>")


def test_reports_are_saved_only_when_asked_and_never_over_a_log():
    Path("demo.bandit").write_text(TWO_ARMS + 'report plot(regret) to "regret.svg"')
    results = banditsim.run("demo.bandit")
    assert list(Path().iterdir()) == [Path("demo.bandit")]
    assert results.save("figures") == [Path("figures/regret.svg")]
    command("run", "demo.bandit")
    assert Path("figures/regret.svg").read_bytes() == Path("demo.out/regret.svg").read_bytes()

    log = "arm,reward\n" + "a,1\nb,0\n" * 100
    Path("log.csv").write_text(log)
    text = 'budget unlimited\narms from "log.csv"(name = "arm", reward = "reward")\n'
    with pytest.raises(banditsim.ScenarioError, match=r"log\.csv"):
        banditsim.run(text=text + 'report solution to "log.csv"').save(".")
    assert Path("log.csv").read_text() == log


def test_the_command_keeps_its_exit_statuses():
    assert command("--version").stdout == f"banditsim {banditsim.__version__}\n"
    assert command("check", "-", stdin=TWO_ARMS).returncode == 0
    assert command("check", "-", stdin=NO_BUDGET).returncode == 1
    assert command("run", "-", "--set", "mony=1", stdin=TWO_ARMS).returncode == 2
