from tests.loops.common import condition, die, expanded, roll

NEW_TERRAINS = ["plateau", "mountains", "dust_sea", "canyons", "caverns", "chasm", "shrine", "stronghold"]
OBJECTIVES = "heroic_rescue purification exploration grey_haven forbidden_treasure conversion soul_harvest apotheosis"


class Over(Exception):
    pass


class Trial:
    def __init__(self, keys, party, random):
        self.keys, self.random = keys, random
        self.party = [
            {"hp": each["hp"], "full": each["hp"], "traits": {each["class"], each["race"], *each["traits"]}}
            for each in party
        ]
        self.rations, self.captives, self.necros = keys["rations"], keys["captives"], keys["necros"]
        self.days = self.times_lost = self.encounters = self.rest_days = self.hexes_searched = 0
        self.gate_open = False

    def living(self):
        return [each for each in self.party if each["hp"] > 0]

    def per(self, *traits):
        return sum(not each["traits"].isdisjoint(traits) for each in self.living())

    def save(self):
        face = die(self.random, 8)
        return face + self.save() if face == 8 else face

    def hurt(self, characters, dice):
        for each in characters:
            each["hp"] = max(each["hp"] - max(roll(self.random, dice), 0), 0)
        if not self.living():
            raise Over

    def fight(self):
        self.encounters += 1
        self.hurt(self.living(), self.keys["encounter_damage"])

    def chance_an_encounter(self, terrain):
        if terrain["encounter"] and die(self.random, 6) >= terrain["encounter"]:
            bonus = self.per("rogue", "halfling") - 2 * (self.per("paladin", "elf") + self.keys["relics"])
            if (
                terrain["stealth"] is None
                or self.save() + bonus < len(self.living()) + self.captives + terrain["stealth"]
            ):
                self.fight()

    def feed(self, terrain, days_here):
        """Who is fed, and whether they are lodged."""
        living, margin = self.living(), -1
        if lodged := terrain["toll"] is not None and self.necros >= terrain["toll"] * len(living):
            self.necros -= terrain["toll"] * len(living)
        if terrain["forage"] is not None:
            bonus = self.per("demonologist") + (self.per("dwarf") if terrain["climb"] else 0)
            margin = self.save() + bonus - days_here - terrain["forage"]
            self.rations += max(margin, 0) * len(living)
        if lodged or margin >= 0:
            return living, lodged
        fed = living[: self.rations]
        self.rations -= len(fed)
        self.hurt(living[len(fed) :], 1)
        return fed, False

    def rests(self, terrain, fed, lodged):
        if not self.keys["rest_when"] or (terrain["rest"] is None and not lodged):
            return False
        if not condition(self.keys["rest_when"])(
            {"lowest_hp": min(each["hp"] for each in self.living()), "rations": self.rations}
        ):
            return False
        self.rest_days += 1
        if lodged or self.save() >= terrain["rest"]:
            for each in fed:
                each["hp"] = min(each["hp"] + 1, each["full"])
        return True

    def climbs(self, terrain):
        if self.save() + self.per("barbarian", "dwarf") - min(self.captives, 3) >= terrain["climb"]:
            return True
        self.hurt(self.living(), 1)
        self.captives = sum(die(self.random, 6) > 2 for _ in range(self.captives))
        return False

    def cross(self, name):
        terrain = self.keys["terrains"][name]
        climbed = terrain["climb"] is None
        for days_here in range(self.keys["max_days"] - self.days):
            self.days += 1
            if not days_here:
                self.chance_an_encounter(terrain)
                if terrain["searchable"] and self.keys["search_rations"]:
                    self.rations += roll(self.random, self.keys["search_rations"])
                    self.chance_an_encounter(terrain)
            if self.rests(terrain, *self.feed(terrain, days_here)) or not (climbed := climbed or self.climbs(terrain)):
                continue
            if days_here + 1 >= terrain["days"]:
                if (
                    terrain["orientation"] is None
                    or self.save() + self.per("demonologist") + days_here >= terrain["orientation"]
                ):
                    return
                self.times_lost += 1
        raise Over

    def search(self, name):
        def cross_another(name):
            name = name if 10 * die(self.random, 6) + die(self.random, 6) <= 33 else self.random.choice(NEW_TERRAINS)
            self.cross(name)
            self.hexes_searched += 1
            return name

        for _ in range(self.keys["unexplored_hexes"]):
            name = cross_another(name)
            if die(self.random, 6) == 6:
                return
        for _ in range(roll(self.random, "2d6")):
            name = cross_another(name)

    def travel(self):
        keys = self.keys
        for name in keys["route"]:
            self.cross(name)
        if keys["gate_monster"] and self.random.random() < keys["gate_monster"]:
            self.fight()
        tries = (self.save() + self.per("demonologist") >= keys["madness"] for _ in range(1 + keys["clues"] // 3))
        self.gate_open = any(tries)
        if keys["gate_search"] and not self.gate_open:
            self.search(keys["route"][-1])

    def play(self):
        keys, arrived = self.keys, True
        objective = min(die(self.random, 6) + self.per("demonologist") - min(self.per("paladin"), 1), 7)
        try:
            self.travel()
        except Over:
            arrived = False
        names = ["days", "times_lost", "encounters", "gate_open", *["rest_days"] * bool(keys["rest_when"])]
        outcomes = {name: getattr(self, name) for name in names + ["hexes_searched"] * keys["gate_search"]}
        outcomes |= {"arrived": arrived, "rations_left": self.rations, "captives_left": self.captives}
        outcomes |= {"deaths": len(self.party) - len(self.living()), "hp": sum(each["hp"] for each in self.party)}
        if keys["objective"]:
            completed = self.random.random() < keys["objective_chances"].get(OBJECTIVES.split()[objective], 1)
            home = arrived and (self.gate_open or keys["gate_search"])
            outcomes |= {
                "objective": objective,
                "gold": 500 * (home and completed and (objective > 0 or self.captives >= 10)),
            }
        return outcomes


def prepare(keys):
    party = expanded(keys["party"])
    return lambda random: Trial(keys, party, random).play()
