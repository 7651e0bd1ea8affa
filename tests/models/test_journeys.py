import pytest

import simkit
from simkit.scenario.loading import variants_of
from tests.loops import netherworld, overland
from tests.support import assert_matches_loop, assert_mean, run


def variant(example, label, changes):
    model = simkit.load(example)
    return (variants_of(model)[label] if label else model).changed(changes)


SHORT = {"route.1.hexes": 6, "food": 10}


@pytest.mark.parametrize(
    ("label", "changes", "unlike"),
    [
        (None, SHORT, {"rain_chance": 0.6}),
        (None, SHORT | {"pace": "fast", "food": 45}, {"food": 55}),
        ("slow-and-hidden", SHORT, {"foe_perception": 15}),
        (
            None,
            SHORT | {"route.1.favored_terrain": True, "foe_perception": 10, "water": 10},
            {"party.Ranger.class": "scout"},
        ),
        (
            "through-storms",
            SHORT | {"exhaustion_rules": 2024, "foe_stealth": None, "party.2.exhaustion": 4},
            {"exhaustion_rules": 2014},
        ),
        ("by-river", {"route.0.hexes": 15, "route.1.hexes": 2.5}, {"route.0.portage_chance": 0}),
    ],
)
def test_the_jungle_against_a_plain_loop(label, changes, unlike):
    assert_matches_loop(overland, variant("jungle-crossing", label, changes), unlike, trials=2_500)


def test_the_published_chance_of_an_encounter_in_a_jungle_day():
    day = {"model": "jungle", "party": [{}], "hexes": 9, "max_days": 1, "measures": {"met": "encounters > 0"}}
    assert_mean(run(day), "met", 0.578125)


@pytest.mark.parametrize(
    ("label", "changes", "unlike"),
    [
        (None, {}, {"short_rests": 0}),
        ("fast", {"water": None, "short_rests": 2, "food": 0}, {"meat": "small"}),
        ("slow-and-dark", {}, {"party.Smith.traits": []}),
        ("there-and-back", {"route.0.miles": 5, "water": 60}, {"mapper": None}),
        ("no-idea-where", {"water": None, "max_days": 25, "route.0.map": True}, {"route.0.map": False}),
    ],
)
def test_the_underdark_against_a_plain_loop(label, changes, unlike):
    assert_matches_loop(overland, variant("underdark-escape", label, changes), unlike, trials=2_500)


def test_with_a_map_the_underdark_is_arithmetic():
    keys = {
        "model": "underdark",
        "party": [{"exhaustion": 3}],
        "miles": 40_000.5,
        "map": True,
        "miles_per_day": {"normal": 100},
    }
    # Two days at half speed, while the exhaustion wears off.
    assert run(keys | {"max_days": 500}, 3)["days"].mean == 402


def test_a_changed_foraging_key_keeps_the_journeys_own_dc():
    assert (
        simkit.load({"model": "underdark", "party": [{}], "miles": 1, "foraging": {"yield": "2d6"}}).foraging.dc == 15
    )


@pytest.mark.parametrize(
    ("changes", "unlike"),
    [
        ({}, {"necros": 0}),
        ({"rest_when": "lowest_hp <= 7 and rations >= 4"}, {"terrains.caverns.rest": 8, "terrains.canyons.rest": 8}),
        ({"terrains.mountains.forage": 6, "rations": 4}, {"terrains.mountains.forage": 7}),
        (
            {"route": ["shrine", "chasm", "quagmire"], "madness": 9, "unexplored_hexes": 2, "rations": 60},
            {"unexplored_hexes": 9},
        ),
        ({"route": ["caverns"] * 3, "relics": 1, "gate_search": False, "madness": 8}, {"search_rations": 0}),
        ({"captives": 12, "party.Demonologist.class": "wizard", "encounter_damage": 0}, {"captives": 9}),
    ],
)
def test_the_netherworld_against_a_plain_loop(changes, unlike):
    assert_matches_loop(netherworld, simkit.load("netherworld-raid", changes), unlike, trials=5_000)


def test_two_routes_meet_the_same_weather():
    routes = {label: variant("jungle-crossing", label, {"max_days": 10}) for label in (None, "by-river")}
    assert simkit.compare(routes, trials=2_000, seed=1).difference("by-river", "storms").sd == 0


@pytest.mark.parametrize(
    ("example", "changes", "message"),
    [
        ("jungle-crossing", {"hexes": 5}, "either hexes or a route"),
        ("jungle-crossing", {"route": []}, "either hexes or a route"),
        ("underdark-escape", {"mapper": "Scrib"}, "mapper: .*'Scribe'"),
        ("netherworld-raid", {"route.1": "canyon"}, "route.1: .*'canyons'"),
    ],
)
def test_refusals(example, changes, message):
    with pytest.raises(simkit.InputError, match=message):
        simkit.load(example, changes)
