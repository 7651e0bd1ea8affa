"""Cuts jobs into blocks, has them played here or by workers, and hands back their tallies in order."""

import math
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, Generic, NamedTuple, Protocol, Self, TypeAlias, TypeVar

import numpy as np

from simkit.engine import workers
from simkit.engine.loop import Watcher
from simkit.engine.step import Step
from simkit.engine.tasks import Task

# Told the share of the work that is done, from 0 to 1.
Progress: TypeAlias = Callable[[float], None]

_SECONDS_PER_TASK = 0.08
_SECONDS_TO_HAND_OUT_A_TASK = 0.05
_TASKS_IN_FLIGHT_PER_WORKER = 3
_SMALLEST_SHARE_OF_A_BLOCK = 0.25
_WORKERS_OF_AN_UNKNOWN_EXECUTOR = 64


class Mergeable(Protocol):
    def merge(self, other: Self) -> Self: ...


T = TypeVar("T", bound=Mergeable)
T_co = TypeVar("T_co", bound=Mergeable, covariant=True)


class Job(Protocol[T_co]):
    """Something to tally over any range of trials. It is pickled to reach a worker."""

    @property
    def block_size(self) -> int: ...

    def tally(self, trials: range, watch: Watcher | None) -> T_co: ...


@dataclass(frozen=True)
class Crew:
    """Who plays. With an executor, `workers` says how many it has; the executor is never shut down."""

    workers: int | None = None
    executor: Executor | None = None
    progress: Progress | None = None


class Part(NamedTuple, Generic[T]):
    """The tally of some consecutive trials of the job at this place in the list."""

    job: int
    trials: range
    tally: T


class _Piece(NamedTuple):
    place: int
    job: Job[Any]
    trials: range


def play_jobs(jobs: Sequence[Job[T]], trials: range, crew: Crew) -> Generator[Part[T], None, None]:
    """Each job's tallies over the trials, job after job and in trial order. Closing the generator stops the work."""
    schedule = _Schedule(jobs, trials, crew)
    yield from schedule.here()
    if schedule.trials_left and crew.executor:
        yield from schedule.elsewhere(crew.executor)
    elif schedule.trials_left:
        with workers.process_pool(schedule.workers) as pool:
            yield from schedule.elsewhere(pool)


def seconds_per_task(seconds_left: float, worker_count: int) -> float:
    """One process hands out every task, so many workers need long ones. But the last is waited for by all."""
    # The length at which handing them all out takes as long as that wait.
    balanced = math.sqrt(seconds_left * _SECONDS_TO_HAND_OUT_A_TASK)
    return max(_SECONDS_PER_TASK, min(worker_count * _SECONDS_TO_HAND_OUT_A_TASK, balanced))


class _Schedule:
    def __init__(self, jobs: Sequence[Job[Any]], trials: range, crew: Crew) -> None:
        self.workers = crew.workers or (_WORKERS_OF_AN_UNKNOWN_EXECUTOR if crew.executor else workers.core_count())
        self.trials_left = self._total = len(jobs) * len(trials)
        self._crew = crew
        self._pieces = self._cut(jobs, trials)
        self._pieces_per_task = 1
        # Every worker waits while the first piece is played and timed.
        is_shared = self.workers > 1 and any(len(trials) > job.block_size for job in jobs[:1])
        self._share_of_a_block = _SMALLEST_SHARE_OF_A_BLOCK if is_shared else 1.0

    def _cut(self, jobs: Sequence[Job[Any]], trials: range) -> Iterator[_Piece]:
        for place, job in enumerate(jobs):
            rest = trials
            while rest:
                size = math.ceil(job.block_size * self._share_of_a_block)
                yield _Piece(place, job, rest[:size])
                rest = rest[size:]

    def here(self) -> Iterator[Part[Any]]:
        """Plays in this process, until what is left is worth sending away."""
        for piece in self._pieces:
            started = time.perf_counter()
            tally = piece.job.tally(piece.trials, self._watcher(piece))
            seconds = (time.perf_counter() - started) / self._share_of_a_block
            yield self._done(Part(piece.place, piece.trials, tally))
            pieces_left = self.trials_left / len(piece.trials) * self._share_of_a_block
            self._share_of_a_block = 1.0
            self._pieces_per_task = max(1, int(seconds_per_task(pieces_left * seconds, self.workers) / seconds))
            worth_a_pool = (
                self.workers > 1 and pieces_left > 0.5 and pieces_left * seconds > workers.seconds_worth_a_pool()
            )
            if self._crew.executor or worth_a_pool:
                self._even_out(pieces_left)
                return

    def _even_out(self, pieces_left: float) -> None:
        """Smaller pieces, so that every worker gets as many."""
        evenly = self.workers * max(math.ceil(pieces_left / self.workers), 1)
        self._share_of_a_block = max(pieces_left / evenly, _SMALLEST_SHARE_OF_A_BLOCK)

    def elsewhere(self, executor: Executor) -> Iterator[Part[Any]]:
        most_in_flight = self.workers * _TASKS_IN_FLIGHT_PER_WORKER
        in_flight: deque[Task] = deque()
        try:
            while self.trials_left:
                while len(in_flight) < most_in_flight and (pieces := list(islice(self._pieces, self._pieces_per_task))):
                    in_flight.append(Task(executor, partial(_play, pieces)))
                yield from map(self._done, in_flight[0].result())
                in_flight.popleft()
        finally:
            if executor is self._crew.executor:
                for task in in_flight:
                    task.cancel()

    def _done(self, part: Part[Any]) -> Part[Any]:
        self.trials_left -= len(part.trials)
        if self._crew.progress:
            self._crew.progress(1 - self.trials_left / self._total)
        return part

    def _watcher(self, piece: _Piece) -> Watcher | None:
        """Reports from inside a block, so that even a very slow one shows an estimate."""
        if not (progress := self._crew.progress):
            return None

        def watch(state: Any, now: Step) -> None:
            playing = int(np.count_nonzero(now.live)) * (1 - now.number / max(now.limit, 1))
            progress(1 - (self.trials_left - len(piece.trials) + playing) / self._total)

        return watch


def _play(pieces: list[_Piece]) -> list[Part[Any]]:
    parts: list[Part[Any]] = []
    for piece in pieces:
        part = Part(piece.place, piece.trials, piece.job.tally(piece.trials, None))
        if parts and parts[-1].job == part.job:
            earlier = parts.pop()
            part = Part(part.job, range(earlier.trials.start, part.trials.stop), earlier.tally.merge(part.tally))
        parts.append(part)
    return parts
