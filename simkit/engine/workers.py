"""Worker processes of our own, for when the caller brings no executor."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _can_fork() -> bool:
    return sys.platform == "linux" and threading.active_count() == 1


def seconds_worth_a_pool() -> float:
    """The least work that repays starting workers. A forked one starts at once; a fresh one has to import numpy."""
    return 0.3 if _can_fork() else 2.0


@contextmanager
def process_pool(workers: int) -> Iterator[Executor]:
    """loky's pool: it notices a lost worker, can stop busy ones, and does not run the user's script again."""
    from multiprocessing import get_context

    from loky import ProcessPoolExecutor

    context = get_context("fork") if _can_fork() else None
    # Ctrl-C reaches every process in the terminal, and only the parent should answer it.
    ignore_interrupts = {"initializer": signal.signal, "initargs": (signal.SIGINT, signal.SIG_IGN)}
    pool = ProcessPoolExecutor(workers, context=context, **ignore_interrupts)
    try:
        yield pool
    finally:
        pool.shutdown(kill_workers=True)
