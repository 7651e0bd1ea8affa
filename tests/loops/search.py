"""Forages and hunts."""

from tests.loops.common import check, condition, die, expanded, roll, save, save_bonus, skill_bonus

RARITIES = {"mundane": (1, 2), "uncommon": (3, 8), "rare": (9, 19), "legendary": (20, 20)}
COUNTED = {"major": "major_complications", "minor": "minor_complications", "reprieve": "reprieves"}


class Forage:
    def __init__(self, keys, party, random):
        self.keys, self.party, self.random = keys, party, random
        target = keys["target"]
        if target == "party":
            best = max(skill_bonus(each, "stealth", "survival") for each in party)
            target = sum(each["level"] for each in party) // len(party) + 2 * best - len(party)
        self.target = random.randint(*RARITIES[target]) if target in RARITIES else max(roll(random, target), 0)
        start = keys["exhaustion"]
        self.levels = [each["exhaustion"] if start is None else start for each in party] or [start or 0]
        self.hp = [each["hp"] for each in party] or [1]
        self.tally = self.days = 0
        self.counts = dict.fromkeys(COUNTED.values(), 0)

    def living(self):
        return [row for row, level in enumerate(self.levels) if level < 6]

    def tire(self, row, levels):
        self.levels[row] = min(max(self.levels[row] + levels, 0), 6)
        if self.party and self.levels[row] >= 4 and self.keys["exhaustion_rules"] == "2014":
            self.hp[row] = min(self.hp[row], self.party[row]["hp"] // 2)

    def search(self):
        keys = self.keys
        face = min(die(self.random, 6, keys["advantage"], keys["disadvantage"]) + keys["proficient"], 6)
        if keys["exhaustion_hinders"]:
            combine = sum if keys["exhaustion_counts"] == "sum" else max
            face = max(face - combine(self.levels[row] for row in self.living()), 1)
        row = keys["results"][face - 1]
        self.tally = max(self.tally + roll(self.random, row["successes"]), 0)
        kind = {"major": "minor", "minor": None}.get(row["event"], row["event"]) if keys["skilled"] else row["event"]
        if kind:
            self.counts[COUNTED[kind]] += 1
            if table := keys["events"][kind]:
                self.befall(self.random.choices(table, [entry["weight"] for entry in table])[0])

    def befall(self, event):
        self.tally = max(self.tally + roll(self.random, event["successes"]), 0)
        self.days += roll(self.random, event["days"])
        levels = roll(self.random, event["exhaustion"])
        for row in self.living():
            self.tire(row, levels)
            self.hp[row] -= max(roll(self.random, event["damage"]), 0)
            if self.hp[row] <= 0:
                self.levels[row] = 6

    def is_found(self):
        return self.tally >= self.target

    def day(self):
        self.days += 1
        self.search()
        return "wiped_out" if not self.living() else "found" if self.is_found() else None

    def play(self):
        ending = "found" if self.is_found() else None
        while not ending and self.days < self.keys["max_days"]:
            ending = self.day()
        outcomes = {"found": ending == "found", "wiped_out": ending == "wiped_out", "days": self.days, **self.counts}
        if self.party:
            outcomes |= {"deaths": self.levels.count(6), "exhaustion": max(self.levels)}
        return outcomes


class Hunt(Forage):
    def __init__(self, keys, party, random):
        super().__init__(keys, party, random)
        self.quarry = keys["quarry"]
        self.awareness = ["unaware", "suspicious", "alerted"].index(self.quarry["awareness"])
        self.stock = self.quarry["stock"]
        self.tired = self.added = self.lair_days = self.lair = self.lair_lasts = self.contacts = self.all_nighters = 0
        self.cornered = False

    def remaining(self, runs=False, sleepless=False):
        quarry, needed = self.quarry, self.target
        needed += quarry["modifier"] + quarry["heals"] + quarry["shared_movement"] + quarry["unmatched_movement"]
        needed += quarry["hiding_bonus"] * (not self.keys["proficient"]) + 4 * quarry["hiding_advantages"]
        needed += 20 * quarry["tireless"] - 10 * quarry["unfamiliar"] - 5 * quarry["missing_senses"]
        if self.awareness and quarry["int"] > 3:
            wits = [max(self.party[row]["int"], self.party[row]["wis"]) for row in self.living() if self.party]
            needed += max(1, (quarry["int"] - 3) // 3) + 5 * bool(wits and quarry["int"] > max(wits))
        if self.awareness and not sleepless:
            needed += max(0, 8 - quarry["sleep_hours"])
        needed += quarry["evasive_magic"] * (self.awareness == 2) + int(quarry["cr"]) * runs
        return max(needed, 0) * (not self.cornered) + self.added - self.tally

    def is_found(self):
        return self.remaining() <= 0

    def holds(self, rule, day):
        names = {"day": day, "remaining": self.remaining(), "exhaustion": self.tired, "stock": self.stock}
        names |= {"lair_days": self.lair_days, "alerted": self.awareness == 2, "contacts": self.contacts}
        names["party_exhaustion"] = max((self.levels[row] for row in self.living()), default=0)
        return rule and condition(rule["when"])(names)

    def befall(self, event):
        super().befall(event)
        self.awareness = min(max(self.awareness + roll(self.random, event["alarm"]), 0), 2)

    def tire_quarry(self, levels):
        self.tired = min(max(self.tired + levels, 0), 6) * (not self.quarry["tireless"])

    def respond(self):
        options = self.quarry["responses"] if self.awareness and not self.cornered else []
        fitting = (each["do"] for each in options if self.holds(each, self.days + 1))
        response = next((do for do in fitting if do != "run" or self.awareness == 2), None)
        self.tally += roll(self.random, {"rest": "1d4", "feed": 1, "scout": "1d3", "lair": "1d6"}.get(response, 0))
        self.added += roll(self.random, "1d2") if response == "escape" else 0
        self.tire_quarry({"run": 1, "escape": 1, "rest": -1}.get(response, 0))
        self.stock = self.quarry["stock"] if response == "feed" else self.stock
        if response == "lair":
            self.lair = self.lair_days = self.lair_days + 1
        else:
            self.lair_lasts = (roll(self.random, "2d6") if self.lair_days else self.lair_lasts) - 1
            self.lair, self.lair_days = self.lair * (self.lair_lasts >= 0), 0
        return response

    def notices_ambush(self):
        scout = max(self.living(), key=lambda row: skill_bonus(self.party[row], "perception") if self.party else 0)
        bonus = skill_bonus(self.party[scout], "perception") if self.party else 0
        edition, unprepared = self.keys["exhaustion_rules"], not self.quarry["researched"]
        return check(self.random, bonus, self.levels[scout], edition, False, unprepared) >= self.quarry["ambush_dc"]

    def stay_up(self):
        self.all_nighters += 1
        dc, edition = self.keys["all_night"]["dc"], self.keys["exhaustion_rules"]
        for row in self.living():
            if dc is None or save(self.random, save_bonus(self.party[row], "con"), self.levels[row], edition) < dc:
                self.tire(row, 1)

    def day(self):
        sleepless = self.keys["all_night"] and self.holds(self.keys["all_night"], self.days + 1)
        response = self.respond()
        self.days += 1
        if response == "ambush":
            if not self.notices_ambush():
                return "ambushed"
            self.cornered, self.added = True, self.tally + 1
        if self.stock is not None:
            self.tire_quarry(max(self.quarry["eats"] - self.stock, 0))
            self.stock = max(self.stock - self.quarry["eats"], 0)
        self.search()
        if sleepless:
            self.stay_up()
        if not self.living():
            return "wiped_out"
        if self.tired >= (5 if self.keys["exhaustion_rules"] == "2014" else 6):
            return "found"
        if self.remaining(response == "run", sleepless) > 0:
            return None
        if not self.holds(self.keys["hold_back"], self.days):
            return "found"
        self.contacts, self.added = self.contacts + 1, self.added + 1 - self.remaining()
        self.awareness = min(self.awareness + self.keys["hold_back"]["alarm"], 2)
        return None

    def play(self):
        outcomes = super().play() | {"quarry_exhaustion": self.tired, "lair_actions": self.lair // 2}
        outcomes |= {"contacts": self.contacts} if self.keys["hold_back"] else {}
        return outcomes | ({"all_nighters": self.all_nighters} if self.keys["all_night"] else {})


def prepare(keys):
    party, trial = expanded(keys["party"]), Hunt if keys["model"] == "hunt" else Forage
    return lambda random: trial(keys, party, random).play()
