import json

import pytest

import simkit
from tests.studies.dials import Dials, press_ctrl_c_at

RULES = """
model = "dials"
trials = 20000
variants.lucky = { odds = 0.7 }
[checks]
fair = "45% <= chance(won) <= 55%"
"luck helps" = "chance(won)[lucky] > chance(won)"
"""


@pytest.fixture
def rules(folder):
    (folder / "rules.toml").write_text(RULES)
    return folder / "rules.toml"


def test_the_same_verdict_on_every_run(cli, rules):
    first, second = cli("check rules.toml"), cli("check rules.toml --workers 2")
    assert first == second
    assert (first.status, "Of 2 checks, 2 pass." in first.out, "luck helps" in first.out) == (0, True, True)


@pytest.mark.parametrize(
    ("odds", "verdict", "status"), [(0.5, "pass", 0), (0.55, "too close to call", 1), (0.6, "fail", 1)]
)
def test_the_exit_status(cli, rules, odds, verdict, status):
    done = cli(f"check rules.toml --set odds={odds} --format json --plot checks.png")
    assert (done.status, json.loads(done.out)["verdict"]) == (status, verdict)


def test_checks_survive_printing_and_changes(rules):
    model = simkit.load(rules)
    assert simkit.load(model.changed({"a": 1}).filled_in()).checks == model.checks
    assert Dials(checks="mean(score) > 1").filled_in()["checks"] == ["mean(score) > 1"]


@pytest.mark.parametrize(
    ("change", "drifted"),
    [
        ("--seed 2", []),
        ("--set trials=3000", []),
        ("--set odds=0.53", ["won", "lost"]),
        ("--set a=1", ["score"] * 2),
        ("--set noise=1d4+1", ["score"] * 2),
    ],
    ids=["other dice", "fewer trials", "a chance", "a mean", "the spread alone"],
)
def test_drift(cli, rules, change, drifted):
    assert cli("check rules.toml --baseline saved.json --update").status == 0
    done = cli(f"check rules.toml --baseline saved.json {change} --format json")
    assert (done.status, [each["outcome"] for each in json.loads(done.out)["drift"]]) == (int(bool(drifted)), drifted)
    assert ("have drifted" in cli(f"check rules.toml --baseline saved.json {change}").out) == bool(drifted)


def test_other_dice_rarely_look_like_drift(folder):
    def drifts(seed, update=False):
        scenario = Dials(odds=0.002, noise="1d2!", measures={"rare": "(score > 14) * 50"})
        return simkit.check(scenario, (), 1_000, seed, baseline="saved.json", update=update, workers=1).audit.drifts

    drifts(0, update=True)
    assert sum(bool(drifts(seed)) for seed in range(1, 200)) <= 1


def test_a_baseline_keeps_other_scenarios_and_works_from_any_folder(cli, rules, folder, monkeypatch):
    cli("check rules.toml --baseline saved.json --update")
    assert cli("check basilisk --trials 100 --baseline saved.json").status == 1
    cli("check basilisk --trials 100 --baseline saved.json --update")
    (folder / "below").mkdir()
    monkeypatch.chdir(folder / "below")
    assert cli("check ../rules.toml --baseline ../saved.json").status == 0


def test_an_outcome_that_is_gone_is_drift(cli, rules):
    cli("check rules.toml --set measures.twice=2*score --baseline saved.json --update")
    done = cli("check rules.toml --baseline saved.json")
    assert (done.status, "no such outcome" in done.out) == (1, True)


def test_a_baseline_of_the_first_format_opens(folder):
    (folder / "saved.json").write_text(
        '{"simkit_baseline": 1, "version": "0.1.0", "results": {"Dials": {'
        '"won": {"trials": 10000, "mean": 0.5, "stderr": 0.005, "yes_no": true, "at_most": [[0.0, 0.5]]}}}}'
    )
    assert simkit.check(Dials(), trials=5_000, baseline="saved.json")
    assert not simkit.check(Dials(odds=0.6), trials=5_000, baseline="saved.json")


def test_ctrl_c_neither_passes_nor_saves(folder):
    scenarios = {"one": Dials(), "two": Dials()}
    with pytest.raises(simkit.Interrupted) as stop:
        simkit.check(scenarios, "mean(score) > 0", 100, baseline="b.json", update=True, progress=press_ctrl_c_at(0.6))
    assert (stop.value.result.passed, list(folder.iterdir())) == (False, [])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("check basilisk --set checks=[]", "nothing to check"),
        ("check rules.toml --update", "needs --baseline"),
        ("check rules.toml --baseline none.json", "Add --update"),
        ("check rules.toml --baseline rules.toml --update", "not a baseline"),
        ("check rules.toml --baseline later.json", "a later simkit"),
        ("check rules.toml --set 'checks.fair=chance(wn) < 5%'", "rules.toml: checks.fair: unknown name 'wn'"),
        ("run rules.toml --set 'checks.fair=chance(won) < 5'", "checks.fair: a chance is from"),
    ],
)
def test_refused(cli, rules, folder, line, cause):
    (folder / "later.json").write_text('{"simkit_baseline": 2}')
    done = cli(line)
    assert (done.status, cause in done.err, rules.read_text()) == (2, True, RULES)
