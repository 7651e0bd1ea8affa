"""The `"auto"` list of maneuvers, and when momentum is worth a Dash.

Each maneuver is given a rough worth for this creature in this fight, in hit points dealt or spared. The best are used
at every chance. The lesser ones get only points that would otherwise be lost, so that the rest are saved for the best.
"""

from collections.abc import Callable, Sequence
from statistics import fmean

from simkit.models.combat.kit import ATTACKS, Kit
from simkit.rules.actions import Action
from simkit.rules.amounts import USUAL_CHANCE, damage_on_success, expected_damage, rough_mean
from simkit.rules.maneuvers import INITIATIVE_USES, Maneuver
from simkit.rules.sparse import SIZES

# What advantage adds to the damage that attacks do, and disadvantage takes off; and the same for 1d4 of AC.
_EDGE, _D4_OF_AC = 0.4, 0.2
_MEAN_D4 = 2.5
# A maneuver worth less than these shares of the best one waits for a spare point, or is left off the list.
_NEARLY_AS_GOOD, _HARDLY_WORTH_IT = 0.8, 0.3
# These meet a need that seldom comes, and are then used whatever else the point might buy.
_FOR_A_NEED = ("lunge", "switch")
# No more than this many of a side are expected to attack one target.
_CROWD = 4
_LASTS = "target_hp > damage_a_turn"
_WHEN = {
    "appendage_disable": _LASTS,
    "blind": _LASTS,
    "disarm": _LASTS,
    "interception": "damage >= 3 or damage >= hp",
    "lunge": "not engaged",
    "momentum_dodge": "enemies == 1",
    "opening": f"{_LASTS} and not target_opened",
    "outmaneuver": "not advantage and allies_beside_target == 0",
    "reckless_trip": f"{_LASTS} and allies_beside_target >= 2",
    "rush": f"{_LASTS} and allies_beside_target >= 1",
    "switch": "4 * target_hp < target_max_hp and 2 * hp > max_hp and target_reach > 10",
}


def is_open_to(kit: Kit, use: str) -> bool:
    creature = kit.creature
    is_light = SIZES.index(creature.size) <= SIZES.index("large")
    return {
        "appendage_disable": kit.best_natural_attack is not None,
        "blind": "blinded" not in creature.immunities,
        "disarm": kit.is_armed,
        "push": is_light,
        "reckless_trip": is_light and "prone" not in creature.immunities,
        "rush": "prone" not in creature.immunities,
        "shield_disable": creature.shield,
    }.get(use, True)


def maneuvers_of(kit: Kit, everyone: Sequence[Kit]) -> tuple[Maneuver, ...]:
    terms = kit.terms
    if not (terms.pool or terms.free_maneuvers):
        return ()
    listed = _automatic(kit, everyone) if kit.creature.maneuvers is None else kit.creature.maneuvers
    return tuple(each for each in listed if each.use not in INITIATIVE_USES or (terms.initiative_merge and terms.pool))


def on_trial(use: str) -> dict[str, str]:
    """A maneuver as it is ranked: used whenever it fits, but for one that would then only hurt an ally."""
    return {"use": use} | ({"when": "2 * target_hp < target_max_hp and hp > target_hp"} if use == "switch" else {})


def _automatic(kit: Kit, everyone: Sequence[Kit]) -> list[Maneuver]:
    worths = _worths(kit, everyone)
    best, listed = max(0, *worths.values()), []
    useful = [use for use, worth in worths.items() if worth > _HARDLY_WORTH_IT * best * (use not in _FOR_A_NEED)]
    for use in sorted(useful, key=lambda use: -worths[use]):
        waits = worths[use] < _NEARLY_AS_GOOD * best and use not in _FOR_A_NEED
        conditions = [*["spare"] * waits, *([f"({_WHEN[use]})"] if use in _WHEN else [])]
        listed.append(Maneuver.of(use=use, when=" and ".join(conditions) or None))
    return listed


def _worths(kit: Kit, everyone: Sequence[Kit]) -> dict[str, float]:
    enemies = [each for each in everyone if each.side != kit.side]
    allies = [each for each in everyone if each.side == kit.side]
    allies.remove(kit)
    threat = fmean(each.damage_a_turn for each in enemies)
    # What it can expect to be dealt after it has lowered its guard.
    exposure = threat * min(len(enemies) / (len(allies) + 1), _CROWD) / 2
    worths = {
        "interception": min(_MEAN_D4 + kit.agility, threat / USUAL_CHANCE) - _D4_OF_AC * exposure,
        "momentum_dodge": _D4_OF_AC * (threat - exposure) / 2,
        "forge_ahead": bool(kit.terms.segments and kit.casts and kit.terms.initiative_merge) * kit.damage_a_turn / 10,
    }
    weapon = kit.melee_attack if kit.rank == "front" else None
    if weapon is None and kit.terms.ranged_maneuvers:
        weapon = next((each for each in kit.attacks if each.is_weapon_attack), None)
    if weapon is None:
        return worths
    riders = sum(rough_mean(each.damage) for each in kit.riders if each.once and not each.level)
    hit = damage_on_success(weapon) + riders
    given_up = max(hit - weapon.damage.low - sum(each.damage.low for each in kit.riders if each.once), 0)
    backing = sum(sorted(each.damage_a_turn for each in allies if each.attacks)[-_CROWD:]) * USUAL_CHANCE
    neighbors = [each.melee_attack for each in (kit, *allies) if each.rank == "front" and each.melee_attack][:_CROWD]
    free_blows = USUAL_CHANCE * sum(map(damage_on_success, neighbors)) / min(len(enemies), len(neighbors) or 1)

    def against(use: str, saves: tuple[str, ...], worth: Callable[[Kit], float]) -> float:
        dc = 8 + kit.creature.proficiency_bonus + kit.agility
        return fmean(
            is_open_to(each, use)
            * min(max(dc - 1 - max(map(each.creature.save_bonus, saves)), 0), 20)
            / 20
            * min(worth(each), each.creature.hp.high)
            for each in enemies
        )

    worths |= {
        "appendage_disable": against("appendage_disable", ("con", "str"), _best_limb) - given_up,
        "blind": against("blind", ("con",), lambda enemy: _EDGE * (enemy.damage_a_turn + backing)),
        "cancel": max(_charge(each) for each in enemies) / 2,
        "disarm": against("disarm", ("dex", "str"), lambda _: free_blows),
        "grazing_feint": against("grazing_feint", ("wis",), lambda _: _EDGE * backing / _CROWD) - given_up,
        "opening": _D4_OF_AC * backing - given_up,
        "reckless_trip": against("reckless_trip", ("str", "dex"), lambda _: _EDGE * (backing - exposure))
        - given_up / 2,
        "rush": against("rush", ("str", "dex"), lambda _: _EDGE * backing / _CROWD),
        "shield_disable": against("shield_disable", ("con", "str"), lambda _: _D4_OF_AC * backing / _CROWD) - given_up,
        "rushed_parry": USUAL_CHANCE**2 * hit * weapon.is_melee,
        "extra_damage": min(_MEAN_D4, kit.creature.proficiency_bonus) * kit.terms.initiative_merge,
        "outmaneuver": riders / 2 * (kit.terms.initiative_merge and kit.has("sneak_attack")),
    }
    protects = any(each.rank == "back" for each in allies)
    return worths | {"lunge": 0.2 * kit.terms.in_feet, "switch": 0.2 * (kit.terms.in_feet and protects)}


def _best_limb(kit: Kit) -> float:
    return expected_damage(tuple(each for each in kit.attacks if each.name == kit.best_natural_attack))


def _charge(kit: Kit) -> float:
    charges = (effect for effect, _ in kit.effects() if effect.when and "charging" in effect.when.names)
    return sum(effect.damage.high / 2 + bool(effect.condition) * _EDGE * kit.damage_a_turn for effect in charges)


def with_dashes(kit: Kit, everyone: Sequence[Kit], maneuvers: Sequence[Maneuver]) -> list[Action]:
    """Its priority list, with a Dash for momentum ahead of whatever is worth less than the point."""
    actions, terms = list(kit.actions), kit.terms
    if not (terms.pool and terms.in_feet and maneuvers) or terms.free_maneuvers or kit.rank == "back":
        return actions
    if any(tactic.use.lower() == "dash" for tactic in kit.creature.tactics):
        return actions
    worths = _worths(kit, everyone)
    point = max(worths.get(each.use, 0) for each in maneuvers)
    # What it gives up by Dashing is worth more if it would have had advantage.
    bar = point / (1 + _EDGE * kit.has("pack_tactics"))
    for place, each in enumerate(actions):
        is_at_will = each.cost == "action" and not (each.is_limited or each.level or each.move or each.heal)
        if is_at_will and (each.name == ATTACKS or each.damage or each.attacks) and expected_damage(each.parts) <= bar:
            actions.insert(place, Action.of(name="dash", move="dash", when="momentum == 0 and enemy_distance >= 25"))
            break
    if kit.has("cunning_action") and point > 0:
        actions.insert(
            0, Action.of(name="cunning action", cost="bonus", move="dash", when=f"momentum < {terms.pool.size}")
        )
    return actions
