"""Beside icepool, on questions that have an exact answer: when is each the better tool?"""

from collections.abc import Callable
from functools import cache

import icepool
from icepool import Die, d

import simkit
from experiments.speed.timing import best_of, print_table

_TRIALS = 1_000_000


def hunt_days(target: int) -> float:
    gained = Die([0, d(2), d(4)])
    return float(gained.mean_time_to_sum(target))


def escape_chance(runners: int, length: int) -> float:
    """Runners with +4 and one pursuer with +2, all trying tough obstacles. Each state holds everyone's."""

    @cache
    def turn(position: int, momentum: int, failed: int, bonus: int) -> Die:
        if position + momentum >= length:
            return Die([(length, 0, 0)])
        outcomes = [(position + momentum + 1, 1, 0), (position + momentum + failed, 0, 1 - failed)]
        return Die(outcomes, times=[6 + bonus, 14 - bonus])

    def settle(pursuer: tuple[int, ...], *fleeing: tuple[int, ...]) -> tuple:
        hindmost = min(fleeing)[0]
        return (1,) if hindmost >= length else (0,) if hindmost <= pursuer[0] else (2, pursuer, *sorted(fleeing))

    def play_round(status: int, *everyone: tuple[int, ...]) -> Die | tuple:
        if status < 2:
            return (status,)
        return icepool.map(settle, turn(*everyone[0], 2), *(turn(*each, 4) for each in everyone[1:]), star=False)

    start = Die([(2, (0, 0, 0), *[(3, 0, 0)] * runners)])
    return float(start.map(play_round, star=True, repeat=2 * length).probability((1,)))


def _chase(runners: int) -> dict:
    sides = {"party": [{"bonus": 4, "count": runners}], "foes": [{"bonus": 2}]}
    return {"model": "chase", "length": 14, "party_strategy": "tough", "foe_strategy": "tough", **sides}


_QUESTIONS: dict[str, tuple[Callable[[], float], dict, str]] = {
    "mean of 4d6dl1": (lambda: float(d(6).highest(4, 3).mean()), {"model": "roll", "dice": "4d6dl1"}, "total"),
    "days to hunt 20 successes": (lambda: hunt_days(20), {"model": "hunt", "target": 20}, "days"),
    "escape of one runner from one": (lambda: escape_chance(1, 14), _chase(1), "escaped"),
    "escape of three runners from one": (lambda: escape_chance(3, 14), _chase(3), "escaped"),
}


def row(question: str) -> list[str]:
    solve, scenario, outcome = _QUESTIONS[question]
    answers = []
    exact_seconds = best_of(1, lambda: answers.append(solve()))
    seconds = best_of(3, lambda: answers.append(simkit.run(scenario, _TRIALS, 1, workers=1)[outcome]))
    exact, found = answers[:2]
    return [
        question,
        f"{exact:.4f}",
        f"{exact_seconds:.3f}",
        f"{found.mean:.4f} ± {found.margin:.4f}",
        f"{seconds:.3f}",
    ]


def main() -> None:
    print_table(["question", "icepool", "seconds", "simkit, a million trials", "seconds"], map(row, _QUESTIONS))


if __name__ == "__main__":
    main()
