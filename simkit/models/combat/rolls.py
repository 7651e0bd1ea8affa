"""The d20 in a fight: with exhaustion, blessings, and all that bears on a save."""

import numpy as np

from simkit.arrays import Ints, Mask
from simkit.models.combat.group import Group, any_of
from simkit.models.combat.kit import LEGENDARY_RESISTANCE
from simkit.models.combat.lasting import has
from simkit.rules.checks import D20, kept_face


def d20(
    who: Group, name: str, advantage: Mask | bool = False, disadvantage: Mask | bool = False
) -> tuple[Ints, Ints | int]:
    """For an attack or a save: the face kept, and what its conditions add to it."""
    fight = who.fight
    added: Ints | int = 0
    if fight.lineup.tires:
        levels, rules = who[fight.exhaustion], fight.lineup.terms.exhaustion
        disadvantage = any_of(disadvantage, rules.hinders_attacks_and_saves(levels))
        added = -rules.d20_penalty(levels).astype(fight.lineup.number)
    for hold, bit in fight.lineup.holds_with("changes rolls"):
        if (bears := (who[fight.status] & bit) != 0).any():
            added = added + who.roll(f"{name} {hold.label}", hold.status.rolls) * bears
    return _face(who, name, advantage, disadvantage).astype(fight.lineup.number), added


def _face(who: Group, name: str, advantage: Mask | bool, disadvantage: Mask | bool) -> Ints:
    if advantage is False and disadvantage is False:
        return who.luck.die(name, D20)
    first, second = who.luck.two_dice(name, D20)
    return kept_face(first, lambda: second, advantage, disadvantage)


def check(who: Group, name: str, skills: tuple[str, ...], advantage: bool = False, disadvantage: bool = False) -> Ints:
    """The total of a check in its best of these skills."""
    fight, rules = who.fight, who.fight.lineup.terms.exhaustion
    levels = who[fight.exhaustion] if fight.lineup.tires else np.zeros(len(who), np.int8)
    hindered = any_of(disadvantage, rules.hinders_checks(levels), has(who, "is poisoned"), has(who, "is frightened"))
    bonus = who.own(fight.lineup.table(("check", skills), lambda kit: kit.creature.check_bonus(skills)))
    return bonus + _face(who, name, advantage, hindered) - rules.d20_penalty(levels)


def fails_save(
    who: Group, name: str, abilities: tuple[str, ...], dc: Ints | int, *, magical: bool = False, dire: bool = False
) -> Mask:
    """With its best of these abilities. Legendary resistance is kept for what is `dire`."""
    lineup = who.fight.lineup
    resists = lineup.with_trait(who.side, "magic_resistance") if magical else None
    hindered = _in_all(who, "hinders", abilities)
    face, added = d20(who, name, False if resists is None else who.own(resists), hindered)
    total = face + added + who.own(lineup.save_bonus(abilities))
    failed = total < dc
    if (helpless := _in_all(who, "fails", abilities)) is not False:
        failed |= helpless
    if who.fight.now.tracing and len(who):
        told = "{who} {result} a {save} save: {total} against DC {dc}."
        who.log(told, result="fails" if failed[0] else "makes", save=" or ".join(abilities), total=total, dc=dc)
    if dire and LEGENDARY_RESISTANCE in who.fight.pools:
        resisting = failed & (who[left := who.fight.pools[LEGENDARY_RESISTANCE]] > 0)
        who[left] -= resisting
        who.where(resisting).log("{who} succeeds instead, by legendary resistance.")
        failed ^= resisting
    return failed


def _in_all(who: Group, what: str, abilities: tuple[str, ...]) -> Mask | bool:
    masks = [has(who, f"{what} {ability}") for ability in abilities]
    return False if any(mask is False for mask in masks) else np.logical_and.reduce(np.array(masks))
