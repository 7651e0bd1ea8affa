import math

from tests.loops.common import die, expanded, roll, skill_bonus

GOODS = {
    "rudimentary": ("1d3", 0, 0),
    "basic": ("2d3", 0, 0),
    "efficient": ("3d3", 1, 0),
    "thorough": ("4d3", 2, 1),
    "surgical": ("5d3", 3, "1d2"),
}
HAZARD_DCS = {"minor": 10, "moderate": 15, "major": 20}


def prepare(keys):
    party, skills = expanded(keys["party"]), keys["skill"] or ["survival"]
    dc = [10, 12, 15, 20, 25, 30, 35][
        max(list(GOODS).index(keys["cleaning"]) + 2 * keys["hurried"] - keys["extra_hours"], 0)
    ]
    hours = max(math.ceil(keys["pounds"] / 150) // (2 if keys["hurried"] else 1), 1) + keys["extra_hours"]

    def best(skills):
        return max(skill_bonus(each, *skills) for each in party)

    cleaning = best(skills)
    hazards = [
        (
            HAZARD_DCS[each["severity"]],
            best(each["identify_skill"] or skills),
            best(each["negate_skill"] or skills),
            each["damage"],
        )
        for each in keys["hazards"]
    ]

    def play(random):
        suffered = damage = 0
        for hazard_dc, identifying, negating, dice in hazards:
            if die(random, 20) + identifying < hazard_dc or die(random, 20) + negating < hazard_dc + 2:
                suffered, damage = suffered + 1, damage + roll(random, dice)
        clean = die(random, 20, keys["advantage"]) + cleaning >= dc
        goods = (roll(random, dice) for dice in GOODS[keys["cleaning"]])
        stock, uncommon, rare = (each if clean else each // 2 if keys["failure"] == "half" else 0 for each in goods)
        outcomes = {"clean": clean, "stock": stock, "uncommon": uncommon, "rare": rare, "hours": hours}
        return outcomes | {"hazards_suffered": suffered, "damage": damage}

    return play
