"""What a creature does about a blow that is aimed at it, or at a friend."""

from collections.abc import Callable, Iterator

import numpy as np

from simkit.arrays import Ints, Mask, at_least, both, ones
from simkit.models.combat import choosing, ground, lasting, momentum, outlook, supplies, targets
from simkit.models.combat.blow import Blow
from simkit.models.combat.group import Group, unless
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
            who[fight.has_reaction] = False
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
    dodging[target.fight.has_reaction] = False
    dodging.log("{who} halves the damage with uncanny dodge.")
    return damage >> ones(dodges)


def _reacting(
    who: Group, blow: Blow, use: str, fits: Callable[[str, Blow], Mask] | None = None, incoming: Ints | int = 0
) -> Iterator[tuple[Blow, Ints]]:
    """Those who answer a blow with this maneuver, having paid: as their own blow at its maker, and their places."""
    fight, knows = who.fight, who.fight.lineup.knows(who.side, use)
    if knows is None or not len(who):
        return
    ready = ((choosing.means(who, blow.user) > 0) & lasting.can_react(who)).nonzero()[0]
    for kit, own in who.at(ready).by_kit():
        places = ready.take(own)
        coming = incoming if isinstance(incoming, int) else incoming.take(places)
        answers = Blow(who.at(places).during(use), blow.user.at(places), kit, blow.attack, incoming=coming)
        for entry, chosen in choosing.first_fitting(answers, (use,), fits):
            answer = answers.at(chosen)
            choosing.pay(answer.user, answer.target, entry)
            answer.user[fight.has_reaction] = False
            yield answer, places.take(chosen)


def cancel(blow: Blow) -> None:
    fight, size = blow.user.fight, SIZES.index(blow.kit.creature.size)
    if fight.lineup.knows(blow.target.side, "cancel") is None or not (blow.action and blow.attack.is_melee):
        return
    if size > SIZES.index("large"):
        return
    charge = blow.where(ground.is_charging(blow.user))

    def fits(_: str, answer: Blow) -> Mask:
        return answer.user.everywhere(size <= SIZES.index(answer.kit.creature.size) + 1)

    for answer, _ in _reacting(charge.target, charge, "cancel", fits):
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
    for answer, places in _reacting(blow.target, blow, "momentum_dodge"):
        bonus[places] = rolled = answer.user.luck.die("dodge", 4)
        answer.user[fight.exposed] += rolled
    return bonus


def intercept(blow: Blow, damage: dict[Kind, Ints]) -> None:
    """Lowers the damage, in place. The chance is the target's if it has the means, else the first ally's in reach."""
    fight, target = blow.user.fight, blow.target
    knows = fight.lineup.knows(target.side, "interception")
    if knows is None or target.side == blow.user.side:
        return
    first, *rest = damage.values()
    total = sum(rest, first.copy())
    rows = fight.lineup.sides[target.side]
    ready = both(target.across(fight.has_reaction, target.side), knows[rows, None]) & (total > 0)
    if fight.lineup.terms.free_maneuvers:
        ready &= target.across(fight.has_bonus, target.side)
    else:
        points = target.across(fight.momentum, target.side)
        ready &= (points + target.across(fight.borrowed, target.side) if fight.borrowed.size else points) > 0
    if fight.lineup.terms.has_ground and len(ready) > 1:
        ready &= ground.gaps(target, target.side) <= MELEE_REACH
    is_itself = np.arange(rows.start, rows.stop, dtype=np.uint8)[:, None] == target.rows
    places, who = targets.pick_by(target, target.side, "strongest", ready, ones(is_itself))
    for answer, chosen in _reacting(who, blow.at(places), "interception", incoming=total.take(places)):
        chosen, rolled = places.take(chosen), answer.user.luck.die("d4", 4, dtype=fight.lineup.number)
        answer.user[fight.exposed] += rolled
        stopped = at_least(rolled + answer.kit.agility, 0)
        answer.user.log("{who} stops up to {stopped} damage.", stopped=stopped)
        for amount in damage.values():
            taken_off = np.minimum(stopped, amount.take(chosen))
            amount[chosen] -= taken_off
            stopped -= taken_off


def rushed_parries(missed: Blow) -> Iterator[Blow]:
    def fits(_: str, answer: Blow) -> Mask:
        weapon = answer.kit.melee_attack
        if weapon is None:
            return answer.user.everywhere(False)
        in_reach = (ground.gap(answer.user, answer.target) <= weapon.reach) & (answer.target[answer.user.fight.hp] > 0)
        return unless(in_reach, weapon.means == "weapon" and lasting.has(answer.user, "is disarmed"))

    for answer, _ in _reacting(missed.target, missed, "rushed_parry", fits):
        assert answer.kit.melee_attack
        target = answer.user.others(answer.target.side, answer.target.rows)
        yield Blow(answer.user, target, answer.kit, answer.kit.melee_attack, disadvantage=answer.user.everywhere())
