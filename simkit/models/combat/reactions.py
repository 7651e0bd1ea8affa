"""What a creature does about a blow that is aimed at it, or at a friend."""

from collections.abc import Iterator

import numpy as np

from simkit.arrays import Ints, Mask, at_least, both, ones
from simkit.models.combat import allowance, choosing, ground, lasting, momentum, outlook, supplies, targets
from simkit.models.combat.blow import Blow
from simkit.models.combat.group import Group, any_of
from simkit.models.combat.harm import Kind
from simkit.models.combat.holds import Hold
from simkit.models.combat.rolls import check
from simkit.rules.actions import MELEE_REACH
from simkit.rules.sparse import SIZES

_CONTEST = ("str", "dex", "con")


def parry(blow: Blow, hits: Mask, total: Ints, ac: Ints) -> Mask:
    """Shield, Parry and the like, used only where they turn a hit into a miss. Gives the hits that are left."""
    fight = blow.user.fight
    parries = fight.lineup.anyone(blow.target.side, "parries", lambda kit: kit.parries)
    if parries is None:
        return hits
    at_stake = (hits & ~blow.mask(blow.critical) & blow.target.own(parries)).nonzero()[0]
    for kit, own in blow.target.at(at_stake).by_kit():
        for reaction in kit.parries:
            places = at_stake.take(own)
            places = places[total.take(places) - ac.take(places) < reaction.parry]
            who = blow.target.at(places)
            wanted = outlook.holds(reaction.when, who, blow.user.at(places), {"melee": blow.attack.is_melee})
            places = places[wanted & lasting.can_react(who) & supplies.can_pay(who, kit, reaction)]
            who, hits[places] = blow.target.at(places), False
            allowance.use_up(who, allowance.REACTION)
            supplies.pay(who, kit, reaction)
            who.log("{who} turns it into a miss with {name}.", name=reaction.name)
            if reaction.condition:
                lasting.inflict(who, who, Hold.of(reaction, reaction))
    return hits


def dodge_uncannily(blow: Blow, damage: Ints) -> Ints:
    target, able = blow.target, blow.user.fight.lineup.with_trait(blow.target.side, "uncanny_dodge")
    if able is None or blow.attack.to_hit is None:
        return damage
    dodges = target.own(able) & lasting.can_react(target) & (damage > 0)
    dodging = target.where(dodges)
    allowance.use_up(dodging, allowance.REACTION)
    dodging.log("{who} halves the damage with uncanny dodge.")
    return damage >> ones(dodges)


def _answers(
    who: Group, blow: Blow, use: str, ready: Mask, fits: choosing.Fits | None = None, incoming: Ints | int = 0
) -> Iterator[tuple[Blow, Ints]]:
    """Those of the ready who answer a blow with this maneuver, having paid: their own blow at its maker, and where."""
    lineup, who = who.fight.lineup, who.during(use)
    for kit, own in who.masks_by_kit():
        if listed := [each for each in lineup.maneuvers[kit] if each.use == use]:
            answers, able = (
                Blow(who, blow.user, kit, blow.attack, incoming=incoming),
                ready if own is True else ready & own,
            )
            for entry, places in choosing.chosen(answers, [(each, able) for each in listed], fits):
                answer = Blow(who.at(places), blow.user.at(places), kit, blow.attack)
                choosing.pay(answer.user, answer.target, entry)
                yield answer, places


def cancel(blow: Blow) -> None:
    fight, size = blow.user.fight, SIZES.index(blow.kit.creature.size)
    if fight.lineup.knows(blow.target.side, "cancel") is None or not (blow.action and blow.attack.is_melee):
        return
    if size > SIZES.index("large") or not len(charge := blow.where(ground.is_charging(blow.user))):
        return

    def fits(_: str, answer: Blow) -> bool:
        return size <= SIZES.index(answer.kit.creature.size) + 1

    for answer, _ in _answers(charge.target, charge, "cancel", choosing.can_answer(charge.target, charge.user), fits):
        stopped = answer.target.where(
            check(answer.user, "contest", _CONTEST) > check(answer.target, "contest", _CONTEST)
        )
        stopped[fight.this_turn.cancelled] = True
        stopped.log("{who}'s charge is cancelled.")
        momentum.lose(stopped, "with its charge")


def momentum_dodge(blow: Blow) -> Ints | int:
    """Gives what it adds to AC against this attack. Against the later ones, the same is taken off."""
    fight = blow.user.fight
    if fight.lineup.knows(blow.target.side, "momentum_dodge") is None:
        return 0
    bonus = np.zeros(len(blow), fight.lineup.number)
    for answer, places in _answers(blow.target, blow, "momentum_dodge", choosing.can_answer(blow.target, blow.user)):
        bonus[places] = rolled = answer.user.luck.die("dodge", 4)
        answer.user[fight.exposed] += rolled
    return bonus


def intercept(blow: Blow, damage: dict[Kind, Ints]) -> None:
    """Lowers the damage, in place."""
    fight = blow.user.fight
    knows = fight.lineup.knows(blow.target.side, "interception")
    if knows is None or blow.target.side == blow.user.side:
        return
    first, *rest = damage.values()
    total = sum(rest, first.copy())
    found, who = _interceptor(blow, knows)
    for answer, places in _answers(who, blow, "interception", found & (total > 0), incoming=total):
        rolled = answer.user.luck.die("d4", 4)
        answer.user[fight.exposed] += rolled
        stopped = np.zeros(len(blow), fight.lineup.number)
        stopped[places] = at_least(rolled + fight.lineup.number(answer.kit.agility), 0)
        answer.user.log("{who} stops up to {stopped} damage.", stopped=stopped)
        for amount in damage.values():
            taken_off = np.minimum(stopped, amount)
            amount -= taken_off
            stopped -= taken_off


def _interceptor(blow: Blow, knows: Mask) -> tuple[Mask, Group]:
    """Where anyone has the chance, and who: the target if it has the means, else the first ally in reach that has."""
    target, side = blow.target, blow.target.whole_side(blow.target.side)
    ready = both(choosing.can_answer(side, blow.user), side.own(knows))
    if len(ready) == 1:
        return ready[0], target.others(target.side, target.rows)
    if target.fight.lineup.terms.has_ground:
        ready &= ground.gaps(target, target.side) <= MELEE_REACH
    found, rows = targets.first_preferring(target.rows, side.rows, ready)
    return found, target.others(target.side, rows)


def rushed_parries(blow: Blow, missed: Mask) -> Iterator[Blow]:
    fight = blow.user.fight
    if fight.lineup.knows(blow.target.side, "rushed_parry") is None:
        return

    def fits(_: str, answer: Blow) -> Mask | bool:
        if (weapon := answer.kit.melee_attack) is None:
            return False
        barred = any_of(
            fight.lineup.terms.has_ground and ground.gap(answer.user, answer.target) > weapon.reach,
            weapon.means == "weapon" and lasting.has(answer.user, "is disarmed"),
            # An earlier target of the same sweep may have struck it down.
            blow.attack.targets > 1 and answer.target[fight.hp] == 0,
        )
        return not barred if isinstance(barred, bool) else ~barred

    for answer, _ in _answers(
        blow.target, blow, "rushed_parry", missed & choosing.can_answer(blow.target, blow.user), fits
    ):
        assert answer.kit.melee_attack
        target = answer.user.others(answer.target.side, answer.target.rows)
        yield Blow(answer.user, target, answer.kit, answer.kit.melee_attack, disadvantage=True)
