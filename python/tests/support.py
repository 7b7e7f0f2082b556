"""What the tests share."""

import json
import subprocess
import sys
import sysconfig
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
PRACTICE = REPOSITORY / "scenarios" / "practice"
COMMAND = Path(sysconfig.get_path("scripts")) / "banditsim"

# Only a test that hangs waits this many seconds.
PATIENCE = 120

TWO_ARMS = """\
let money = 5
budget money
arm cheap cost 4 reward bernoulli(0.5)
arm dear  cost 8 reward bernoulli(0.9)
policy thrifty
horizon 200
runs 20
"""


def command(*arguments, stdin=None):
    """Runs the command that the wheel installed."""
    return subprocess.run(
        [COMMAND, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        timeout=PATIENCE,
    )


def command_json(*arguments, stdin=None):
    return json.loads(command(*arguments, "--format", "json", stdin=stdin).stdout)


def script(code):
    """Runs Python code in a process of its own, and gives what it printed."""
    done = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, encoding="utf-8", timeout=PATIENCE
    )
    assert done.returncode == 0, done.stderr
    return done.stdout
