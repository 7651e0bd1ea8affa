"""The core of combat: everyone is in reach, and makes its attacks in order."""

from tests.loops.common import dice_parts, expanded, modifier, roll


def prepare(keys):
    party, foes = expanded(keys["party"]), expanded(keys["foes"])
    creatures, size = party + foes, len(party)
    sides = range(size), range(size, len(creatures))
    bonuses = [modifier(each, "dex") if each["initiative"] is None else each["initiative"] for each in creatures]
    routines = [[attack for attack in each["attacks"] for _ in range(attack.get("count") or 1)] for each in creatures]
    aims, surprised = (keys["party_targets"], keys["foe_targets"]), {"party": 0, "foes": 1}.get(keys["surprised"])

    def play(random):
        full = [max(roll(random, each["hp"]), 1) for each in creatures]
        hp = [
            most if each["current_hp"] is None else each["current_hp"]
            for each, most in zip(creatures, full, strict=True)
        ]
        saves, fell = [[0, 0] for _ in party], set()
        totals = [random.randint(1, 20) + bonus for bonus in bonuses]
        order = sorted(range(len(creatures)), key=lambda row: -totals[row])

        def outcomes(ending, rounds):
            deaths = size if ending == "lost" and keys["on_defeat"] == "dead" else sum(bad >= 3 for _, bad in saves)
            endings = {name: name == ending for name in ("won", "lost", "unfinished")}
            return endings | {"rounds": rounds, "downed": len(fell), "deaths": deaths, "hp": sum(hp[:size])}

        for number in range(1, keys["max_rounds"] + 1):
            for row in order:
                side = int(row >= size)
                if not side and not hp[row] and max(saves[row]) < 3:
                    hp[row] = _death_save(random, saves[row])
                for attack in routines[row] if hp[row] and (number > 1 or side != surprised) else ():
                    target = _target(random, aims[side], [each for each in sides[1 - side] if hp[each]], hp)
                    left = hp[target] - _damage(random, attack, creatures[target]["ac"])
                    hp[target] = max(left, 0)
                    if left <= 0 and side:
                        fell.add(target)
                        saves[target] = [0, 3 * (-left >= full[target])]
                    if left <= 0 and not any(hp[each] for each in sides[1 - side]):
                        return outcomes(("won", "lost")[side], number)
        return outcomes("unfinished", keys["max_rounds"])

    return play


def _death_save(random, saves):
    face = random.randint(1, 20)
    saves[face < 10] += 1 + (face == 1)
    if face == 20:
        saves[:] = 0, 0
    return int(face == 20)


def _target(random, aim, standing, hp):
    if aim == "random":
        return random.choice(standing)
    return min(standing, key=lambda row: {"first": 0, "weakest": hp[row], "strongest": -hp[row]}[aim])


def _damage(random, attack, ac):
    face, dice = random.randint(1, 20), attack["damage"]
    if face == 1 or (face < 20 and face + attack["to_hit"] < ac):
        return 0
    again = roll(random, dice) - dice_parts(dice)[3] if face == 20 and not isinstance(dice, int) else 0
    return max(roll(random, dice) + again, 0)
