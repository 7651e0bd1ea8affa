"""Ten times the work, and how many times as long it takes."""

import simkit
from experiments.speed.timing import CASES, best_of, print_table, seconds_per_trial


def _sides(each: int) -> dict[str, int]:
    return {"party.0.count": each, "foes.0.count": each}


# By name: the case, the outcome that counts its steps, and the changes that make it small and large.
_GROWN = {
    "days": ("supplies-foragers", "days", {"days": 30, "stock": 300}, {"days": 300, "stock": 3000}),
    "track length": ("chase-race", "rounds", {"length": 40, "max_rounds": 999}, {"length": 400, "max_rounds": 999}),
    "creatures, for each round": ("combat-guards-and-goblins", "rounds", _sides(4), _sides(40)),
}


def trials_row() -> list[str]:
    model = simkit.load(CASES / "chase-rooftops.toml")
    small, large = (
        best_of(2, lambda trials=trials: simkit.run(model, trials, 1, workers=1)) for trials in (10**6, 10**7)
    )
    return ["trials", "10.0", f"{large / small:.1f}"]


def row(name: str) -> list[str]:
    case, steps, *sizes = _GROWN[name]
    models = [simkit.load(CASES / f"{case}.toml", changes) for changes in sizes]
    small, large = map(seconds_per_trial, models)
    more_steps = simkit.run(models[1], 2_000, 1)[steps].mean / simkit.run(models[0], 2_000, 1)[steps].mean
    if name.startswith("creatures"):
        return [name, "10.0", f"{large / small / more_steps:.1f}"]
    return [name, f"{more_steps:.1f}", f"{large / small:.1f}"]


def main() -> None:
    print_table(["what grows", "times the work", "times as long"], [trials_row(), *map(row, _GROWN)])


if __name__ == "__main__":
    main()
