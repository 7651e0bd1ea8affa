import re
from functools import cache

ABILITY = {"athletics": "str", "acrobatics": "dex", "stealth": "dex", "performance": "cha", "persuasion": "cha"}
ABILITY |= dict.fromkeys(["nature", "arcana", "religion", "history"], "int")
ABILITY |= dict.fromkeys(["survival", "perception", "medicine"], "wis")


@cache
def dice_parts(dice):
    sign, count, sides, plus = re.fullmatch(r"(-?)(\d+)d(\d+)([+-]\d+)?", dice).groups()
    return -1 if sign else 1, int(count), int(sides), int(plus or 0)


def roll(random, dice):
    if isinstance(dice, int):
        return dice
    sign, count, sides, total = dice_parts(dice)
    for _ in range(count):
        total += sign * random.randint(1, sides)
    return total


def die(random, sides, advantage=False, disadvantage=False):
    face = random.randint(1, sides)
    if bool(advantage) == bool(disadvantage):
        return face
    return (max if advantage else min)(face, random.randint(1, sides))


def check(random, bonus, exhaustion, edition, advantage=False, disadvantage=False):
    if edition == "2024":
        return die(random, 20, advantage, disadvantage) + bonus - 2 * exhaustion
    return die(random, 20, advantage, disadvantage or exhaustion >= 1) + bonus


def save(random, bonus, exhaustion, edition):
    if edition == "2024":
        return die(random, 20) + bonus - 2 * exhaustion
    return die(random, 20, disadvantage=exhaustion >= 3) + bonus


def modifier(creature, ability):
    return (creature[ability] - 10) // 2


def skill_bonus(creature, *skills):
    stand_in = creature["bonus"]
    return max(
        creature["skills"].get(skill, modifier(creature, ABILITY.get(skill, skill)) if stand_in is None else stand_in)
        for skill in skills
    )


def save_bonus(creature, ability):
    return creature["saves"].get(ability, modifier(creature, ability))


def expanded(creatures):
    return [creature for creature in creatures for _ in range(creature["count"])]


@cache
def condition(text):
    """The tests' own conditions are also Python, which makes this a reading independent of simkit's."""
    code = compile(text.replace("true", "True").replace("false", "False"), "condition", "eval")
    return lambda names: eval(code, {}, names)
