"""Travel, exploring and staying, with getting lost, encounters and supplies."""

import math

from tests.loops.common import check, die, expanded, modifier, roll, skill_bonus
from tests.loops.supplies import Supplies

HOURS_LOST = {"civilized": ("1d6", 1), "hunting_grounds": ("1d2", 6), "wilderness": ("1d6", 6)}
MORE_HOURS = {"none": (0, 1), "dangerous": ("1d6", 1), "utterly_lethal": ("1d10", 1), "few_return": ("2d6", 24)}
WELL_FED = {"rules": "standard", "stock": None, "food": None, "water": None, "hot": False, "rations": "full"}


class Trial:
    def __init__(self, keys, party, random):
        self.keys, self.random, self.edition = keys, random, keys["exhaustion_rules"]
        self.trip = Supplies(keys["supplies"] or WELL_FED, party, random, self.edition)
        self.stages, self.progress, self.oriented = list(keys["plan"]), 0, False
        self.times_lost = self.encounters = self.lost_phases = self.hours_lost = self.hours_spent = self.days_lost = 0

    def bonus(self, each, stage):
        knows = stage["familiar"] is None or each.creature["name"] in stage["familiar"]
        return (skill_bonus(each.creature, "survival") if knows else modifier(each.creature, "wis")) + stage[
            "navigation_modifier"
        ]

    def passes(self, stage, dc, who=(), advantage=False):
        who = who or [max(self.trip.living(), key=lambda each: self.bonus(each, stage))]
        totals = [check(self.random, self.bonus(each, stage), each.exhaustion, self.edition, advantage) for each in who]
        return 2 * sum(total >= dc for total in totals) > len(totals)

    def navigate(self, stage):
        dc, random = stage["navigation_dc"], self.random
        if guide := stage["guide"]:
            self.oriented = (
                die(random, 20) + guide["bonus"] + stage["navigation_modifier"] >= dc
                and random.random() < guide["reliable"]
            )
        else:
            named = [each for each in self.trip.living() if each.creature["name"] in stage["navigators"]]
            self.oriented = self.passes(stage, dc, named, stage["navigation_advantage"])
        if not self.oriented:
            parts = HOURS_LOST[stage["region"]], MORE_HOURS[stage["danger"]]
            self.hours_lost, self.hours_spent = sum(roll(random, dice) * times for dice, times in parts), 0
            self.times_lost, self.lost_phases = self.times_lost + 1, math.ceil(self.hours_lost / 8)

    def travel(self, stage):
        if self.lost_phases:
            if stage["leave_marks"] or (stage["retrace_dc"] and self.passes(stage, stage["retrace_dc"])):
                self.lost_phases = 1
            return False
        level = max(each.exhaustion for each in self.trip.living())
        speed = 0 if level >= 5 else 0.5 if level >= 2 else 1
        if stage["navigation_dc"] and speed and not self.oriented:
            self.navigate(stage)
            if not self.oriented:
                return False
        before, hexes = self.progress, 2 + stage["mounted"] if stage["road"] else 1
        self.progress += speed * hexes / stage["phases_per_hex"] / (1 + stage["leave_marks"])
        if stage["navigation_check"] == "each_hex" and int(before + 1e-9) != int(self.progress + 1e-9):
            self.oriented = False
        return self.progress >= stage["travel"]["hexes"] - 1e-9

    def advance(self, stage):
        if stage["stay"]:
            self.progress += 1
        done = (
            self.travel(stage)
            if stage["travel"]
            else self.progress == stage["stay"]
            if stage["stay"]
            else self.passes(stage, stage["explore"])
        )
        if done:
            self.stages, self.progress, self.oriented = self.stages[1:], 0, False

    def encounter(self, stage):
        chance = self.keys["encounter_chance"] if stage.get("encounter_chance") is None else stage["encounter_chance"]
        if chance and self.random.random() < chance:
            self.encounters += 1
            if table := self.keys["events"]["encounter"]:
                event = self.random.choices(table, [entry["weight"] for entry in table])[0]
                self.trip.stock = max(self.trip.stock + roll(self.random, event["stock"]), 0)
                for each in self.trip.living():
                    each.tire(event["exhaustion"])

    def phase(self, phase):
        stage = self.stages[0] if self.stages else {}
        self.encounter(stage)
        if not self.trip.living():
            return
        if phase == "advance" and stage:
            self.advance(stage)
        if self.lost_phases:
            self.lost_phases, self.hours_spent = self.lost_phases - 1, self.hours_spent + 8
            self.days_lost += self.hours_spent % 24 == 0 and self.hours_spent <= self.hours_lost
        hasty = "forage" not in self.keys["day"]
        if self.keys["supplies"] and phase == ("camp" if hasty else "forage"):
            self.trip.forage(hasty=hasty, **({"dc": stage["foraging"]["dc"]} if stage.get("foraging") else {}))
        if phase == "camp":
            self.trip.extra_need, self.days_lost = "1d3" if self.days_lost else 0, 0
            self.trip.eat(1)

    def play(self):
        days = 0
        while self.stages and self.trip.living() and days < self.keys["max_days"]:
            days += 1
            for phase in self.keys["day"]:
                if self.trip.living():
                    self.phase(phase)
        outcomes = self.trip.outcomes() | {"days": days, "times_lost": self.times_lost, "encounters": self.encounters}
        del outcomes["supplied_days"]
        return outcomes | {"arrived": not self.stages and bool(self.trip.living())}


def prepare(keys):
    party = expanded(keys["party"])
    return lambda random: Trial(keys, party, random).play()
