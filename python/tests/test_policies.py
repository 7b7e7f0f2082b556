"""Policies that are written in Python."""

import threading
import traceback

import numpy
import pytest
from support import TWO_ARMS

import banditsim


def run_with(choose, text=TWO_ARMS, **options):
    policy = type("Mine", (), {"choose": staticmethod(choose)})
    return banditsim.run(text=text, policies={"mine": policy}, **options)


def policies_of(results):
    return results.to_dict()["cases"][0]["policies"]


def test_a_policy_is_measured_beside_the_built_in_ones_and_changes_none_of_them():
    thrifty, mine = policies_of(run_with(lambda turn: numpy.int64(1)))
    assert [thrifty] == policies_of(banditsim.run(text=TWO_ARMS))
    assert (mine["name"], mine["overspent"]) == ("mine", 1)
    assert mine["pulls"] == {"cheap": 0, "dear": 200}


def test_spend_keeps_the_budget_with_the_same_numbers_on_any_threads():
    def choose(turn):
        return turn.spend(lambda arm: (turn.mean(arm) or 0) + turn.random() / (1 + turn.pulls(arm)))

    results = policies_of(run_with(choose))
    assert results == policies_of(run_with(choose, threads=3))
    assert results[1]["overspent"] == 0
    assert results[1]["pulls"]["dear"] > 25


def test_a_turn_says_what_has_happened():
    seen = []

    def choose(turn):
        if turn.periods == 3:
            seen.append(
                [
                    (turn.arms, turn.idle, turn.horizon, turn.budget, turn.balance, turn.last_pull),
                    (turn.cost(1), turn.cap(1), turn.affords(0), turn.affords(1)),
                    (turn.pulls(0), turn.rewards_seen(0), turn.mean(0), turn.variance(0)),
                    (turn.mean(1), turn.family(0), turn.family(1)),
                ]
            )
        return 0

    text = "budget 5\narm a cost 4 reward constant(2)\narm b cost 9 reward binomial(3, 0.9)"
    run_with(choose, text, horizon=10, runs=1)
    assert seen[0] == [
        (2, None, 10, 5, 3, (0, 2)),
        (9, 9, True, False),
        (3, 3, 2, 0),
        (None, banditsim.Family("constant"), banditsim.Family("binomial", trials=3)),
    ]


def test_each_run_has_a_fresh_policy():
    class Counting:
        calls = 0

        def choose(self, turn):
            assert self.calls == turn.periods
            self.calls += 1
            return 0

    results = banditsim.run(text=TWO_ARMS, policies={"counting": Counting})
    assert policies_of(results)[1]["pulls"]["cheap"] == 200


@pytest.mark.parametrize("exception", [ZeroDivisionError("mine"), KeyboardInterrupt()])
def test_an_exception_reaches_the_caller_as_it_was_raised_and_ends_every_run(exception):
    calls = []

    def faulty(turn):
        calls.append(turn.periods)
        if turn.periods == 5:
            raise exception
        return 0

    with pytest.raises(type(exception)) as raised:
        run_with(faulty, runs=100)
    assert raised.value is exception
    assert traceback.extract_tb(exception.__traceback__)[-1].name == "faulty"
    assert len(calls) == 6


def test_an_exception_in_a_side_run_is_raised_too():
    started = []

    class Late:
        def __init__(self):
            started.append(self)
            if len(started) > 200:
                raise OSError("in a side run")

        def choose(self, turn):
            return 0

    with pytest.raises(OSError, match="in a side run"):
        banditsim.run(text=TWO_ARMS, policies={"late": Late}, runs=200, horizon=1_000)


@pytest.mark.parametrize(
    ("choose", "error", "words"),
    [
        (lambda turn: None, TypeError, "`mine` must return an arm's number, from 0 to 1"),
        (lambda turn: 1.0, TypeError, r"returned 1\.0"),
        (lambda turn: 2, IndexError, "returned 2"),
        (lambda turn: -1, IndexError, "returned -1"),
        (lambda turn: turn.pulls(2), IndexError, "there is no arm 2"),
        (lambda turn: turn.mean(-1), IndexError, "there is no arm -1"),
        (lambda turn: turn.spend(turn.mean), ValueError, "that of arm 0 is None"),
        (lambda turn: turn.spend(lambda arm: float("nan")), ValueError, "that of arm 0 is nan"),
    ],
)
def test_a_mistake_in_a_policy_is_named(choose, error, words):
    with pytest.raises(error, match=words):
        run_with(choose)


def test_a_policy_that_cannot_be_started_is_refused():
    with pytest.raises(TypeError, match="each run needs a fresh policy"):
        banditsim.run(text=TWO_ARMS, policies={"mine": object()})
    with pytest.raises(AttributeError, match="choose"):
        banditsim.run(text=TWO_ARMS, policies={"mine": object})
    with pytest.raises(ValueError, match="named `thrifty` already"):
        banditsim.run(text=TWO_ARMS, policies={"thrifty": object})


def test_a_turn_that_is_kept_is_an_error():
    kept = []

    def keep(turn):
        kept.append(turn)
        return kept[0].pulls(0)

    with pytest.raises(RuntimeError, match="this turn is over"):
        run_with(keep)
    assert len(kept) == 2
    for turn in kept:
        with pytest.raises(RuntimeError, match="this turn is over"):
            turn.random()


def test_another_thread_may_read_a_turn_during_its_call():
    read = []

    def choose(turn):
        thread = threading.Thread(target=lambda: read.append(turn.periods))
        thread.start()
        thread.join()
        return 0

    run_with(choose, horizon=3, runs=1)
    assert read[:3] == [0, 1, 2]
