"""The wheel holds all that the package needs, away from the checkout."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    target = tmp_path_factory.mktemp("installed")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", target], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(target.glob("*.whl"))) as wheel:
        wheel.extractall(target)
    return target


def files_under(package):
    return {path.relative_to(package) for path in package.rglob("*.*") if "__pycache__" not in path.parts}


def test_the_wheel_has_every_file_and_its_licences(installed):
    assert files_under(installed / "simkit") == files_under(ROOT / "simkit") >= {Path("py.typed")}
    assert {path.name for path in installed.glob("*.dist-info/licenses/*")} == {"LICENSE", "NOTICE"}


def test_it_runs_from_an_empty_folder(installed, folder):
    script = (
        "import simkit; print(simkit.__file__); print(simkit.run('healing-herb', 50));"
        "print(simkit.encounter('fighter 3', 'ogre', trials=50)); simkit.report('basilisk', 'report.html', trials=50)"
    )
    environment = os.environ | {"PYTHONPATH": str(installed)}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert printed.startswith(str(installed))
    assert "The 2014 tables call it" in printed
    assert "basilisk" in (folder / "report.html").read_text(encoding="utf-8")
