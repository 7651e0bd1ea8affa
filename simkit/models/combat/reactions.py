"""Reactions to a hit that come from a creature's own features and spells."""

from simkit.arrays import Ints, Mask, ones
from simkit.models.combat import allowance, lasting, outlook, supplies
from simkit.models.combat.blow import Blow
from simkit.models.combat.holds import Hold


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
