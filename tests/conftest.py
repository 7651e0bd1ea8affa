import shlex
import sys
from typing import NamedTuple

import matplotlib
import pytest
from hypothesis import HealthCheck, settings

from simkit.cli.app import main

matplotlib.use("agg")
pytest.register_assert_rewrite("tests.support")
settings.register_profile(
    "quick", derandomize=True, max_examples=60, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


class Done(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def cli(folder, monkeypatch, capsys):
    """Runs a `simkit` command line in this process."""

    def run(line):
        monkeypatch.setattr(sys, "argv", ["simkit", *shlex.split(line, comments=True)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Done(stop.value.code, *capsys.readouterr())

    return run
