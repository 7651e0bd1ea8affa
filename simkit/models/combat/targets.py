"""Whom an attack, a spell or a cure is aimed at."""

import numpy as np

from simkit.arrays import Ints, Mask, at_least, both, choose, count, int_type, ones
from simkit.models.combat import ground
from simkit.models.combat.group import PARTY, Group
from simkit.models.combat.kit import Kit
from simkit.models.combat.state import DEATH_SAVES
from simkit.rules.actions import Action, Attack


def side_of(who: Group, attack: Attack) -> int:
    return 1 - who.side if attack.directed_at == "enemy" else who.side


def eligible(who: Group, kit: Kit, attack: Attack, dying_too: bool = False) -> Mask:
    """[creature, place]: those that it could be used on, wherever they stand."""
    fight, side = who.fight, side_of(who, attack)
    lineup, hp = fight.lineup, who.across(fight.hp, side)
    fit = who.across(fight.failures, side) < DEATH_SAVES if side == PARTY and (attack.heal or dying_too) else hp > 0
    if attack.heal:
        fit &= hp < who.across(fight.max_hp, side)
    # A condition alone is wasted on one who has it.
    has_it = lineup.bits(f"is {attack.condition.name}") if attack.condition and not attack.damage else 0
    if barred := has_it | lineup.bits("out_of_reach"):
        fit &= (who.across(fight.status, side) & barred) == 0
    if attack.needs:
        needed = lineup.bits(f"is {attack.needs}")
        fit &= (who.across(fight.status, side) & needed) != 0 if needed else False
    if fight.aloft.size and attack.is_melee and not kit.creature.fly:
        fit &= ~who.across(fight.aloft, side)
    for spared in (lineup.spared(side, attack), _unharmed(who, side, attack)):
        if spared is not None:
            fit = both(fit, ~spared[lineup.sides[side], None])
    return fit


def _unharmed(who: Group, side: int, attack: Attack) -> Mask | None:
    """Nobody spends a spell or a breath on a creature that is immune to it."""
    if not isinstance(attack, Action) or attack.plus or attack.directed_at != "enemy":
        return None
    magical = attack.magical or attack.means == "spell"
    if attack.damage:
        return who.fight.lineup.defended(side, "immunities", attack.type, magical)
    return who.fight.lineup.immune_to(side, attack.condition.name) if attack.condition else None


def within_reach(who: Group, kit: Kit, attack: Attack, fit: Mask, movement: Ints | int) -> Mask:
    """Those of the fit that it would go for: all in reach, else the nearest, unless it can fly or slip past them."""
    if not who.fight.lineup.terms.has_ground:
        return fit
    distances = ground.gaps(who, side_of(who, attack))
    nearest = ground.least(distances, fit)
    limit = at_least(nearest, attack.near)
    if attack.directed_at != "enemy":
        limit = np.full_like(limit, attack.near) + movement
    elif attack.is_melee and who.fight.lineup.terms.in_feet:
        runs = (nearest > attack.near) & (nearest <= attack.near + movement)
        if runs.any() and not kit.creature.fly:
            runs &= ground.can_get_past(who, distances, fit)
        limit = choose(runs, attack.near + movement, limit)
    return fit & (distances <= np.minimum(limit, attack.far + movement))


def pick(who: Group, attack: Attack, among: Mask) -> tuple[Ints, Group]:
    """The places of those who have anyone to choose from, and their choices."""
    fight, side = who.fight, side_of(who, attack)
    aim = attack.aim or fight.lineup.terms.aims[who.side]
    if attack.directed_at == "ally":
        aim = attack.aim or ("weakest" if attack.heal or attack.temp_hp else "first")
    return pick_by(who, side, aim, among)


def pick_by(who: Group, side: int, aim: str, among: Mask, values: Ints | None = None) -> tuple[Ints, Group]:
    """Weakest and strongest go by hit points now, or by other `values`. Ties go to the earlier creature."""
    if len(among) == 1:
        found, row = among[0], np.zeros(len(who), np.int8)
    elif aim == "random":
        found, row = _at_random(who, among)
    elif aim == "first":
        found, row = _earliest(among)
    else:
        values = who.across(who.fight.hp, side) if values is None else values
        best = ground.least(values, among) if aim == "weakest" else (values * among).max(axis=0)
        found, row = _earliest(among & (values == best))
    places = found.nonzero()[0]
    rows = (row if places.size == row.size else row.take(places)).astype(np.intp)
    rows += who.fight.lineup.sides[side].start
    return places, who.at(places).others(side, rows)


def _earliest(among: Mask) -> tuple[Mask, Ints]:
    size = len(among)
    countdown = (ones(among) * np.arange(size, 0, -1, dtype=int_type(size))[:, None]).max(axis=0)
    return countdown > 0, size - countdown


def _at_random(who: Group, among: Mask) -> tuple[Mask, Ints]:
    choices = count(among)
    to_skip, row = who.luck.below("target", choices).astype(choices.dtype), np.zeros_like(choices)
    for each in among[:-1]:
        to_skip -= ones(each)
        row += ones(to_skip >= 0)
    return choices > 0, row


def nearest_enemy(who: Group) -> tuple[Ints, Group]:
    side = 1 - who.side
    return pick_by(who, side, "weakest", who.across(who.fight.hp, side) > 0, ground.gaps(who, side))
