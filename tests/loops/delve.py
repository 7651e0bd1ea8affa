from tests.loops.common import expanded, roll


def prepare(keys):
    mouths, snack_at, drains = len(expanded(keys["party"])), keys["snack_at"], keys["drains"]

    def play(random):
        left, rations = roll(random, keys["turns"]), keys["rations"]
        turns = pips = encounters = exhausted_encounters = exhausted_turns = 0
        while left and turns < keys["max_turns"]:
            turns, face, exhausted, explores = turns + 1, random.randint(1, 6), pips == 3, False
            if exhausted and rations >= mouths:
                if face != 1:
                    rations, pips = rations - mouths, 0
            elif not exhausted and pips >= snack_at and rations:
                rations, pips = rations - 1, pips - 1
            else:
                left, explores, exhausted_turns = left - 1, True, exhausted_turns + exhausted
            if face == 1:
                encounters, exhausted_encounters = encounters + 1, exhausted_encounters + exhausted
            elif face == 6:
                pips = min(pips + 1, 3)
            for drain in drains:
                if (explores if drain["on"] == "exploring" else face == 1) and random.random() < drain["chance"]:
                    pips = min(pips + roll(random, drain["pips"]), 3)
        return {
            "completed": not left,
            "turns_taken": turns,
            "rations_used": keys["rations"] - rations,
            "cost": (keys["rations"] - rations) * keys["ration_price"],
            "encounters": encounters,
            "exhausted_encounters": exhausted_encounters,
            "exhausted_turns": exhausted_turns,
        }

    return play
