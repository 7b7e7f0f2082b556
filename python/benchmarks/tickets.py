"""Times a ticket that is issued and recorded, beside MABWiser's `predict` and `partial_fit`.

It needs banditsim and mabwiser, and installs neither. It fails if a target is missed.
"""

import argparse
import platform
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

from mabwiser.mab import MAB, LearningPolicy

import banditsim

ARMS = [f"arm{number}" for number in range(10)]
CHANCES = {arm: 0.3 + 0.05 * number for number, arm in enumerate(ARMS)}
COSTS = {arm: 1.0 + number for number, arm in enumerate(ARMS)}

FEW_TICKETS = 1_000
TICKETS_IN_BATCH = 1_000
TIMES_AS_FAST_IN_MEMORY = 50
# The cost after many tickets may differ by this much, which is the noise of a shared machine.
MOST_GROWTH = 1.25

THEIR_POLICIES = {
    "EpsilonGreedy": LearningPolicy.EpsilonGreedy(),
    "UCB1": LearningPolicy.UCB1(),
    "ThompsonSampling": LearningPolicy.ThompsonSampling(),
}

# Plays one period for each of the uniform numbers, which decide the rewards.
Player = Callable[[list[float]], None]


def scenario(policy: str) -> str:
    arms = [f"arm {arm} cost {COSTS[arm]} reward bernoulli({CHANCES[arm]:.2f})" for arm in ARMS]
    return "\n".join(["budget 5.5", *arms, f"policy {policy}"])


def our_player(bandit: banditsim.Bandit) -> Player:
    def play(uniforms: list[float]) -> None:
        for uniform in uniforms:
            ticket = bandit.issue()
            bandit.record(ticket.id, reward=1.0 if uniform < CHANCES[ticket.arm] else 0.0)

    return play


def their_player(policy: object) -> Player:
    bandit = MAB(ARMS, policy)
    bandit.fit(ARMS, [1] * len(ARMS))

    def play(uniforms: list[float]) -> None:
        for uniform in uniforms:
            arm = bandit.predict()
            bandit.partial_fit([arm], [1 if uniform < CHANCES[arm] else 0])

    return play


def play_for(player: Player, periods: int) -> float:
    """Gives the microseconds that a period took."""
    uniforms = [random.random() for _ in range(periods)]
    start = time.perf_counter()
    player(uniforms)
    return (time.perf_counter() - start) / periods * 1e6


def after(player: Player, periods: int) -> Player:
    play_for(player, periods)
    return player


def measure(policy: str, many: int, rounds: int, folder: Path) -> dict[str, float]:
    """The median time of each row. The rows take turns, so that noise falls on all alike."""
    text = scenario(policy)

    def in_memory() -> Player:
        return our_player(banditsim.Bandit.load(text=text))

    def on_store(name: str) -> Player:
        return our_player(banditsim.Bandit.open(folder / name, text=text))

    lasting = {name: after(their_player(one), FEW_TICKETS) for name, one in THEIR_POLICIES.items()}
    lasting["memory, late"] = after(in_memory(), many)
    lasting["store, late"] = after(on_store("late.db"), many)

    times: dict[str, list[float]] = {}
    for number in range(rounds):
        # An early bandit is made anew, or it would soon be a late one.
        players = lasting | {
            "memory, early": after(in_memory(), FEW_TICKETS),
            "store, early": after(on_store(f"early{number}.db"), FEW_TICKETS),
        }
        for name, player in players.items():
            times.setdefault(name, []).append(play_for(player, TICKETS_IN_BATCH))
    return {name: statistics.median(batches) for name, batches in times.items()}


def missed_targets(times: dict[str, float], theirs: float) -> list[str]:
    missed = []
    for place, factor in [("memory", TIMES_AS_FAST_IN_MEMORY), ("store", 1)]:
        early = times[f"{place}, early"]
        late = times[f"{place}, late"]
        if max(early, late) * factor > theirs:
            missed.append(f"{place}: not {factor} times as fast as MABWiser")
        if late > early * MOST_GROWTH:
            missed.append(f"{place}: slower after many tickets")
    return missed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--policy", default="thrifty", help="ours, as a scenario writes it")
    parser.add_argument("--tickets", type=int, default=1_000_000, help="before a late batch")
    parser.add_argument("--rounds", type=int, default=31, help="batches of each row")
    parser.add_argument("--folder", type=Path, help="where to put the stores")
    arguments = parser.parse_args()

    random.seed(1)
    with tempfile.TemporaryDirectory(dir=arguments.folder) as folder:
        times = measure(arguments.policy, arguments.tickets, arguments.rounds, Path(folder))

    theirs = min(times[name] for name in THEIR_POLICIES)
    print(f"Python {platform.python_version()}, MABWiser {version('mabwiser')}")
    print(f"early is after {FEW_TICKETS:,} tickets, and late after {arguments.tickets:,}")
    print(f"{'':18}{'µs':>8}  times as fast as MABWiser's fastest")
    for name, microseconds in sorted(times.items()):
        print(f"{name:18}{microseconds:8.2f}  {theirs / microseconds:.1f}")
    missed = missed_targets(times, theirs)
    for target in missed:
        print(f"missed: {target}")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
