"""What the benchmarks share."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import simkit
from simkit.studies.trials import block_size

CASES = Path(__file__).parents[2] / "tests" / "cases"
SIMKIT = (sys.executable, "-m", "simkit")


def best_of(times: int, work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    def once() -> float:
        started = clock()
        work()
        return clock() - started

    return min(once() for _ in range(times))


def seconds_per_trial(model: simkit.Model, blocks: int = 2) -> float:
    """On one core, with the tallies, in processor time."""
    trials = blocks * block_size(model)
    return best_of(3, lambda: simkit.run(model, trials, 1, workers=1)) / trials


def command_seconds(*command: object, times: int = 3) -> float:
    words = [str(word) for word in command]
    return best_of(times, lambda: subprocess.run(words, check=True, stdout=subprocess.DEVNULL), time.perf_counter)


def command_megabytes(*command: object) -> float:
    """The peak resident memory, as Linux counts it."""
    process = subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{command} failed")
    return usage.ru_maxrss / 1024


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"| {' | '.join(headers)} |\n|---|{'--:|' * (len(headers) - 1)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
