"""Input past a limit is refused by the real command, in a process that may use 2 GB and 20 seconds of processor."""

import resource
import subprocess
import sys
import zipfile

import pytest

CHASE = 'model = "chase"\nlength = 9\nparty = [{}]\n'
MERGES = "a0: &a0 {x: 1}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}]}}\n" for n in range(45))
LISTS = "a0: &a0 [1, 1]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(45))
FILES = {
    "merges.yaml": (MERGES, "200,000 values"),
    "twice.yaml": (LISTS + "a45: *a45", "200,000 values"),
    "dots.toml": ("a" + ".a" * 400_000 + " = 1", "50 deep"),
    "deep.yaml": ("[" * 900_000, "50 deep"),
    "many.json": ("[" + "0," * 400_000 + "0]", "200,000 values"),
    "crowd.toml": (CHASE + "foes = [" + "{ count = 200 }," * 5_000 + "]", "limit of 200"),
    "plan.toml": (CHASE.replace("9", "100000").replace("{}", "{ count = 200 }") + 'momentum = "complex"', "50,000,000"),
    "sheet.toml": (CHASE + 'foes = "bomb.xlsx"', "20 MB"),
}
LINES = {
    "sweep rooftops --vary lead=0..1e12": "100,000",
    "sweep rooftops --vary lead=1..1000 --vary dc_shift=1..1000": "100,000",
    "compare rooftops --vary dc_shift=1..101": "limit of 100",
    "run rooftops --set party.0.count=1000000000": "at most 200",
    "run rooftops --set max_rounds=100001": "100,000",
    "run rooftops --trials 1e13": "1,000,000,000,000",
    "roll 1000000000d6": "1,000 dice",
    "roll 1d1000000000000": "10,000 sides",
    "run sparse.toml": "1 MB",
}


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (2 * 2**30,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


def refusal(line):
    done = subprocess.run(
        [sys.executable, "-m", "simkit", *line.split()], capture_output=True, text=True, preexec_fn=cap
    )
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1), done.stderr
    return done.stderr


@pytest.mark.parametrize("name", FILES)
def test_a_file_past_a_limit(folder, name):
    with zipfile.ZipFile("bomb.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(21_000_000))
    text, limit = FILES[name]
    (folder / name).write_text(text)
    assert limit in refusal(f"run {name}")


@pytest.mark.parametrize("line", LINES)
def test_a_command_past_a_limit(folder, line):
    with (folder / "sparse.toml").open("wb") as file:
        file.truncate(3 * 2**30)
    assert LINES[line] in refusal(line)
