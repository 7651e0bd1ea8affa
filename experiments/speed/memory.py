"""Peak memory as the trials grow, in one process."""

from experiments.speed.timing import CASES, SIMKIT, command_megabytes, print_table

_RUNS = [("chase-rooftops", 5 * 10**6), ("chase-rooftops", 5 * 10**7), ("forage-herb", 10**7), ("forage-herb", 10**9)]


def row(case: str, trials: int) -> list[str]:
    megabytes = command_megabytes(
        *SIMKIT, "run", CASES / f"{case}.toml", "--trials", trials, "--workers", 1, "--seed", 1
    )
    return [case, f"{trials:,}", f"{megabytes:.0f}"]


def main() -> None:
    print_table(["case", "trials", "peak MB"], (row(*run) for run in _RUNS))


if __name__ == "__main__":
    main()
