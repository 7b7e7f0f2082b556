"""Long work leaves other threads free, and stops on Ctrl-C."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support import COMMAND, PATIENCE, TWO_ARMS, script

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="they count threads in /proc")

HEAVY_TAILS = """\
budget unlimited
arm a reward lognormal(mu = 0, sigma = 1)
arm b reward lognormal(mu = 0.1, sigma = 1)
"""

# The second thread can send the signal only if the run has released the interpreter's lock. A run
# that went on in the background would keep its threads, and the script would never end.
INTERRUPTED_RUN = """
import os, signal, threading, time
import banditsim

def threads():
    return len(os.listdir("/proc/self/task"))

def interrupt():
    while threads() < 4:
        time.sleep(0.01)
    time.sleep(0.1)
    os.kill(os.getpid(), signal.SIGINT)

class First:
    def choose(self, turn):
        return 0

signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Thread(target=interrupt).start()
try:
    banditsim.run(text={text!r}, horizon=1e12, {options})
except KeyboardInterrupt:
    while threads() > 1:
        time.sleep(0.01)
    print(banditsim.run(text={quick!r}).to_dict()["format"])
"""


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (TWO_ARMS, "runs=1, stepwise=True"),
        (TWO_ARMS, "runs=1e6"),
        (TWO_ARMS.replace("0.5", "draw(uniform(0, 1))"), "runs=1e6"),
        (HEAVY_TAILS + "policy thrifty", "runs=1"),
        (HEAVY_TAILS + "policy oracle", "runs=1"),
        (TWO_ARMS.replace("policy thrifty", ""), "runs=1, policies={'first': First}"),
    ],
    ids=["one long run", "many runs", "drawn runs", "walks", "one long leap", "in Python"],
)
def test_ctrl_c_stops_a_run_and_the_next_one_works(text, options):
    assert script(INTERRUPTED_RUN.format(text=text, options=options, quick=TWO_ARMS)) == "1\n"


def test_ctrl_c_stops_the_command():
    # The warning is printed just before the simulation begins.
    Path("short.csv").write_text("arm,reward\na,0\na,1\nb,1\nb,0\n")
    text = 'budget unlimited\narms from "short.csv"(name = "arm", reward = "reward")\npolicy ucb1'
    Path("long.bandit").write_text(text)
    with subprocess.Popen(
        [COMMAND, "run", "long.bandit", "--horizon", "1e12", "--stepwise"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            assert b"log::too_short" in process.stderr.readline()
            process.send_signal(signal.SIGINT)
            assert process.wait(PATIENCE) == -signal.SIGINT
        finally:
            process.kill()


def test_a_forked_process_can_simulate_after_its_parent_has():
    printed = script(f"""
import multiprocessing
import banditsim

def results(_):
    return banditsim.run(text={TWO_ARMS!r}).to_dict()

own = results(0)
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.map(results, [0]) == [own])
""")
    assert printed == "True\n"
