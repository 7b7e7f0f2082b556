"""The live bandit, in memory and on a store."""

import io
import math
import os
import pickle
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pandas
import pytest
from support import TWO_ARMS, command, command_json, script

import banditsim
from banditsim import Bandit, errors

BILLED = """\
budget 1 opening 20
arm small cost uniform(0, 1) reward bernoulli(0.5)
arm large cost uniform(0, 4) reward bernoulli(0.9)
policy thrifty
"""

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="the system cannot fork")


@pytest.fixture(params=["memory", "store"])
def bandit(request):
    if request.param == "memory":
        return Bandit.load(text=BILLED)
    return Bandit.open("router.db", text=BILLED)


def play(bandit, tickets):
    issued = []
    for _ in range(tickets):
        ticket = bandit.issue()
        is_large = ticket.arm == "large"
        bandit.record(ticket.id, bill=2 if is_large else 0.5, reward=is_large or ticket.id % 2)
        issued.append(ticket)
    return issued


def ledger(bandit):
    return bandit.status().to_dict() | {"oldest_open_seconds": None}


def test_tickets_are_recorded_in_any_order_or_cancelled(bandit):
    first, second, third = bandit.issue_many(3)
    assert repr(first) == f"Ticket(id=1, arm={first.arm!r})"
    caps = {"small": 1, "large": 4}
    assert bandit.status().held == sum(caps[ticket.arm] for ticket in [first, second, third])

    bandit.record(second.id, reward=1)
    bandit.cancel(third.id)
    assert not bandit.record(first.id, 0.25, 0).over_cap
    assert bandit.record(second.id, bill=4.5).over_cap
    status = bandit.status()
    assert (status.periods, status.spent, status.held, status.balance) == (3, 4.75, 0, 18.25)
    assert (status.open, status.over_cap, sum(arm.pulls for arm in status.arms)) == (0, 1, 2)


def test_a_ticket_is_idle_while_the_money_is_held():
    bandit = Bandit.load(text=BILLED.replace("1 opening 20", "0.75"))
    ticket = bandit.issue()
    assert (ticket.arm, ticket.is_idle, bandit.status().idle) == ("idle", True, 1)


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda bandit: bandit.record(9, reward=1), errors.UnknownTicketError),
        (lambda bandit: bandit.cancel(-1), errors.UnknownTicketError),
        (lambda bandit: bandit.record(3, bill=-1), errors.BillError),
        (lambda bandit: bandit.record(3, bill=math.nan), errors.BillError),
        (lambda bandit: bandit.record(3, bill=0.5, reward=math.nan), errors.RewardError),
        (lambda bandit: bandit.record(1, bill=0.25), errors.ConflictError),
        (lambda bandit: bandit.cancel(1), errors.AlreadyPulledError),
        (lambda bandit: bandit.record(2, reward=1), errors.NotPulledError),
        (lambda bandit: bandit.record("3", reward=1), TypeError),
    ],
)
def test_a_refused_call_is_matched_by_cause_and_changes_nothing(bandit, call, error):
    bandit.issue_many(3)
    bandit.record(1, bill=0.5)
    bandit.cancel(2)
    before = ledger(bandit)
    with pytest.raises(error):
        call(bandit)
    assert ledger(bandit) == before


def test_several_records_are_taken_whole_or_not_at_all(bandit):
    bandit.issue_many(2)
    with pytest.raises(errors.RewardError) as raised:
        bandit.record_all([(1, 0.5, 1), (2, None, 7)])
    assert pickle.loads(pickle.dumps(raised.value)).position == 1
    assert bandit.status().spent == 0
    receipts = bandit.record_all(zip([1, 2], [0.5, 5], [1, None], strict=True))
    assert [receipt.over_cap for receipt in receipts] == [False, True]


def test_a_scenario_that_cannot_be_played_is_refused():
    with pytest.raises(errors.SetupError, match="one policy"):
        Bandit.open("router.db", text=BILLED + "policy thompson")
    with pytest.raises(errors.PolicyError, match="true means"):
        Bandit.load(text=BILLED.replace("thrifty", "oracle"))
    with pytest.raises(banditsim.ScenarioError):
        Bandit.load(text="budget")
    assert not Path("router.db").exists()


def test_a_total_comes_to_an_end():
    bandit = Bandit.load(text="budget 4 in total\narm a cost 2 reward constant(1)\npolicy thrifty")
    bandit.record_all((ticket.id, None, 1) for ticket in bandit.issue_many(2))
    with pytest.raises(errors.FinishedError):
        bandit.issue()


def test_a_file_that_is_no_good_store_is_matched_by_cause():
    with pytest.raises(errors.MissingStoreError, match=r"router\.db"):
        Bandit.open("router.db")
    Path("notes.txt").write_text("not a store\n" * 20)
    with pytest.raises(errors.NotAStoreError):
        Bandit.open("notes.txt", text=BILLED)
    assert Path("notes.txt").read_text() == "not a store\n" * 20

    Bandit.open("router.db", text=BILLED).close()
    for change, error in [
        ("DELETE FROM state", errors.DamagedStoreError),
        ("PRAGMA user_version = 999", errors.NewerStoreError),
    ]:
        with closing(sqlite3.connect("router.db", isolation_level=None)) as connection:
            connection.execute(change)
        with pytest.raises(error):
            Bandit.open("router.db")


def test_a_restart_changes_no_choice(monkeypatch):
    with Bandit.open("router.db", text=BILLED) as first:
        tickets = play(first, 40)
    tickets += play(Bandit.open("router.db"), 40)
    monkeypatch.chdir("..")
    tickets += play(pickle.loads(pickle.dumps(first)), 40)
    tickets += play(first, 40)
    assert tickets == play(Bandit.load(text=BILLED), 160)


def test_the_command_shares_the_store_and_gives_the_same_status_and_log():
    Path("router.bandit").write_text(TWO_ARMS)
    bandit = Bandit.open("router.db", scenario="router.bandit", set={"money": 6})
    for _ in range(20):
        bandit.record(bandit.issue().id, reward=1)
    assert bandit.status().to_dict() == command_json("live", "status", "router.db")

    command("live", "issue", "router.db")
    assert (len(bandit.log()), len(bandit.log(all=True))) == (20, 21)
    printed = command("live", "log", "router.db", "--all").stdout
    expected = pandas.read_csv(io.StringIO(printed))
    pulls = pandas.DataFrame(bandit.log(all=True))
    pandas.testing.assert_frame_equal(pulls, expected, check_dtype=False)


@pytest.mark.filterwarnings("ignore::banditsim.ScenarioWarning")
def test_its_log_starts_another_bandit_warm(bandit):
    play(bandit, 100)
    text = (
        'budget 1\narms from "log"(name = "arm", cost = "bill", reward = "reward")\npolicy thrifty'
    )
    warm = Bandit.load(text=text, logs={"log": bandit.log()})
    rows = {arm.name: arm.logged_rows for arm in warm.status().arms}
    assert rows == {arm.name: arm.pulls for arm in bandit.status().arms}


def test_threads_share_one_bandit(bandit):
    with ThreadPoolExecutor(4) as pool:
        batches = pool.map(play, [bandit] * 4, [250] * 4)
    assert sorted(ticket.id for batch in batches for ticket in batch) == list(range(1, 1_001))
    status = bandit.status()
    assert status.spent == sum(pull["bill"] for pull in bandit.log()) <= 1_020


def test_a_wait_for_the_store_leaves_other_threads_free_and_stops_on_ctrl_c():
    Bandit.open("router.db", text=BILLED).close()
    waiter = """
import signal, threading
from banditsim import Bandit

signal.signal(signal.SIGINT, signal.default_int_handler)
bandit = Bandit.open("router.db")
try:
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    bandit.issue()
except KeyboardInterrupt:
    print("interrupted", flush=True)
print(bandit.issue().id)
"""
    with closing(sqlite3.connect("router.db", isolation_level=None)) as holder:
        holder.execute("BEGIN IMMEDIATE")
        with subprocess.Popen([sys.executable, "-c", waiter], stdout=subprocess.PIPE) as process:
            assert process.stdout.readline().strip() == b"interrupted"
            holder.execute("ROLLBACK")
            assert process.stdout.readline().strip() == b"1"


@needs_fork
def test_workers_that_are_forked_in_the_middle_of_calls_share_the_store():
    printed = script(f"""
import os, threading
from banditsim import Bandit

bandit = Bandit.open("router.db", text={TWO_ARMS!r})
unused = Bandit.open("router.db")

def play(tickets):
    for _ in range(tickets):
        bandit.record(bandit.issue().id, reward=1)

busy = threading.Thread(target=play, args=[2_000])
busy.start()
workers = []
for _ in range(8):
    workers.append(os.fork())
    if workers[-1] == 0:
        play(250)
        os._exit(0)
busy.join()
bandit.close()
unused.close()
assert all(os.waitpid(worker, 0)[1] == 0 for worker in workers)
print([pull["id"] for pull in bandit.log()] == list(range(1, 4_001)))
""")
    assert printed == "True\n"


@needs_fork
def test_a_bandit_in_memory_is_never_copied():
    printed = script(f"""
import os
import banditsim

bandit = banditsim.Bandit.load(text={TWO_ARMS!r})
if os.fork() == 0:
    try:
        bandit.issue()
    except banditsim.errors.ForkedError:
        print(banditsim.Bandit.load(text={TWO_ARMS!r}).issue().id, flush=True)
    os._exit(0)
os.wait()
print(bandit.issue().id)
""")
    assert printed == "1\n1\n"
    with pytest.raises(TypeError, match="the same money again"):
        pickle.dumps(Bandit.load(text=TWO_ARMS))
