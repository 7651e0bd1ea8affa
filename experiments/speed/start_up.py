"""How long a command takes before it has played anything, beside importing numpy."""

import compileall
import sys
from pathlib import Path

import simkit
from experiments.speed.timing import CASES, SIMKIT, command_seconds, print_table

_TIMES = 9


def main() -> None:
    # An install compiles the package, and a checkout may not have been.
    compileall.compile_dir(Path(simkit.__file__).parent, quiet=1)
    numpy = command_seconds(sys.executable, "-c", "import numpy", times=_TIMES)
    commands = {"--help": ["--help"]}
    for case in ("forage-herb", "chase-rooftops", "combat-guards-and-goblins", "expedition-lost"):
        commands[f"one trial of {case}"] = ["run", CASES / f"{case}.toml", "--trials", 1]
    seconds = {name: command_seconds(*SIMKIT, *words, times=_TIMES) for name, words in commands.items()}
    rows = ([name, f"{took:.2f}", f"{took / numpy:.1f}"] for name, took in {"import numpy": numpy, **seconds}.items())
    print_table(["command", "seconds", "times numpy's"], rows)


if __name__ == "__main__":
    main()
