"""The example of docs/service.md, served by several workers on a loopback port of its own."""

import http.client
import json
import math
import re
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from support import PATIENCE, REPOSITORY, script

import banditsim

EXAMPLE = REPOSITORY / "python" / "examples" / "service"
PAGE = (REPOSITORY / "docs" / "service.md").read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def with_the_example(in_empty_folder):
    ignored = shutil.ignore_patterns("router.db*")
    shutil.copytree(EXAMPLE, ".", ignore=ignored, dirs_exist_ok=True)


@contextmanager
def service(*options):
    """Starts the service, and gives a function that sends it a request."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = listener.getsockname()
        bind = ["--bind", f"fd://{listener.fileno()}", "--no-control-socket"]
        server = subprocess.Popen(
            [sys.executable, "-m", "gunicorn", "--workers", "4", *bind, *options, "app:app"],
            pass_fds=[listener.fileno()],
        )

    def send(path, body=None):
        with closing(http.client.HTTPConnection(*address, timeout=PATIENCE)) as connection:
            if body is None:
                connection.request("GET", path)
            else:
                headers = {"Content-Type": "application/json"}
                connection.request("POST", path, json.dumps(body), headers)
            response = connection.getresponse()
            return response.status, json.load(response)

    try:
        yield send
    finally:
        server.terminate()
        server.wait(PATIENCE)


def ask_many(send, requests):
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(send, ["/ask"] * requests, [{"prompt": "Why?"}] * requests))
    assert {status for status, _ in replies} == {200}
    return [answer for _, answer in replies]


def test_the_workers_keep_one_budget_through_a_restart():
    with service() as send:
        answers = ask_many(send, 150)
        assert send("/ask", {"prompt": ""})[0] == 502

    with service("--preload", "--threads", "2") as send:
        answers += ask_many(send, 150)
        for answer in reversed(answers):
            score = 0.5 if answer["model"] == "small" else 1
            assert send(f"/score/{answer['id']}", {"score": score}) == (200, {})
        assert send("/score/999", {"score": 1}) == (400, {"error": "there is no ticket 999"})
        assert send("/score/1", {"score": 0})[0] == 400
        _, status = send("/status")

    log = banditsim.Bandit.open("router.db").log()
    assert [pull["id"] for pull in log] == sorted(answer["id"] for answer in answers)
    assert (status["periods"], status["open"], status["held"]) == (301, 0, 0)
    assert status["spent"] == pytest.approx(math.fsum(pull["bill"] for pull in log))
    assert status["spent"] <= 0.02 + 301 * 0.0004
    assert "medium" in {pull["arm"] for pull in log}


def scores_in(text):
    lines = re.findall(r"^\$(\S+) a request buys a mean score of (\S+)$", text, re.MULTILINE)
    return {usd: float(score) for usd, score in lines}


def test_the_page_shows_the_example_and_what_it_prints():
    for name in ["router.bandit", "choose.py", "app.py"]:
        assert Path(name).read_text() in PAGE
    printed = scores_in(script(Path("choose.py").read_text()))
    assert len(printed) == 3
    assert printed == pytest.approx(scores_in(PAGE), abs=0.011)
