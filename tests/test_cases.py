"""The reference scenarios, whose means come from a separate implementation that plays one trial at a time."""

import json

import pytest

import simkit
from simkit.models.catalog import bundled_names
from tests.support import CASES, disagreements, run

EXPECTED = json.loads((CASES / "expected.json").read_text())


def reference(case):
    return {
        name: (each["mean"], each["sd"], EXPECTED[case]["trials"]) for name, each in EXPECTED[case]["outcomes"].items()
    }


@pytest.mark.parametrize("case", [case for case in EXPECTED if case.split("-")[0] in bundled_names()])
def test_case_agrees(case):
    result = run(CASES / f"{case}.toml", 200_000)
    assert not disagreements(result, reference(case))
    for name, (_, sd, _) in reference(case).items():
        assert sd < 0.3 or result[name].sd == pytest.approx(sd, rel=0.05)


@pytest.mark.parametrize(
    ("case", "wrong_rule"),
    [
        ("chase-momentum-complex", {"momentum_pool": 2}),
        ("chase-hazards", {"locked_tough": False}),
        ("forage-exhausted", {"proficient": False}),
        ("hunt-ambush", {"quarry.researched": True}),
    ],
)
def test_a_wrong_rule_is_caught(case, wrong_rule):
    assert disagreements(run(simkit.load(CASES / f"{case}.toml", wrong_rule)), reference(case))
