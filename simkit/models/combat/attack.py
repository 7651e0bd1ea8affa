"""The attack roll."""

from simkit.arrays import Ints, Mask
from simkit.models.combat import allowance, answers, effects, ground, maneuvers, reactions
from simkit.models.combat.blow import Blow
from simkit.models.combat.group import Group, any_of
from simkit.models.combat.lasting import has
from simkit.models.combat.rolls import d20
from simkit.rules.checks import D20


def resolve(blow: Blow) -> None:
    """Plays one blow from its roll to its last consequence."""
    if not len(blow):
        return
    if blow.attack.to_hit is None:
        effects.land(blow)
        return
    uses_maneuvers = blow.user.fight.lineup.terms.has_maneuvers
    if uses_maneuvers:
        maneuvers.lunge(blow)
        answers.cancel(blow)
    hits = _roll(blow, blow.attack.to_hit)
    # Chosen now, while the targets' cells are still in the cache.
    ripostes = list(answers.rushed_parries(blow, hits)) if uses_maneuvers and blow.attack.is_melee else ()
    if len(landed := blow.where(hits)):
        if uses_maneuvers:
            maneuvers.land(landed)
        else:
            effects.land(landed)
    for riposte in ripostes:
        resolve(riposte)


def strike_back(who: Group, target: Group, why: str) -> None:
    """One melee attack as a reaction, by those who have one."""
    for kit, places in who.by_kit():
        if kit.melee_attack:
            user = who.at(places)
            allowance.use_up(user, allowance.REACTION)
            user.log("{who} makes {why}.", why=why)
            resolve(Blow(user, user.others(target.side, target.rows.take(places)), kit, kit.melee_attack))


def _roll(blow: Blow, to_hit: int) -> Mask:
    user, target, tracing = blow.user, blow.target, blow.user.fight.now.tracing
    blow.advantage, blow.disadvantage = _advantage(blow), _disadvantage(blow)
    face, added = d20(user, "attack", blow.advantage, blow.disadvantage)
    ac = armor_class(target)
    if (dodged := answers.momentum_dodge(blow)) is not None:
        ac += dodged
    total = face + (added + to_hit)
    blow.critical = face >= (blow.kit.talents.critical if blow.attack.is_weapon_attack else D20)
    hits = (total >= ac) & (face > 1) | blow.critical
    if blow.attack.is_melee and (helpless := has(target, "helpless")) is not False:
        blow.critical = blow.critical | hits & helpless
    if tracing:
        _tell(blow, face, total, ac, hits)
    if user.fight.lineup.holds:
        maneuvers.use_up_openings(blow)
    return reactions.parry(blow, hits, total, ac)


def _tell(blow: Blow, face: Ints, total: Ints, ac: Ints, hits: Mask) -> None:
    edge = int(blow.mask(blow.advantage)[0]) - int(blow.mask(blow.disadvantage)[0])
    blow.user.log(
        "{who} attacks {target} ({attack}){edge}: {total} against AC {ac}, {result}.",
        target=blow.target,
        attack=blow.attack.name,
        edge=("", " with advantage", " with disadvantage")[edge],
        total=total,
        ac=ac,
        result=("a critical hit" if blow.mask(blow.critical)[0] else "a hit")
        if hits[0]
        else ("a natural 1" if face[0] == 1 else "a miss"),
    )


def armor_class(who: Group) -> Ints:
    fight, lineup = who.fight, who.fight.lineup
    ac = who.own(lineup.ac)
    for hold, bit in lineup.holds_with("changes ac"):
        ac += ((who[fight.status] & bit) != 0) * lineup.number(hold.status.ac)
    for _, bit in lineup.holds_with("is opened"):
        ac -= ((who[fight.status] & bit) != 0) * who[fight.lasting[bit].strength]
    return ac - allowance.ac_lost(who) if lineup.terms.has_maneuvers else ac


def _advantage(blow: Blow) -> Mask | bool:
    user, target, kit = blow.user, blow.target, blow.kit
    sources = [blow.advantage]
    if user.fight.lineup.holds:
        sources += [has(user, "attacks advantage"), has(target, "attacked advantage"), maneuvers.is_feinted(blow)]
        sources += [has(target, "attacked advantage_in_melee") if blow.attack.is_melee else False]
    if kit.has("pack_tactics"):
        sources.append(ground.allies_beside(user, target) > 0)
    if kit.creature.advantage_when:
        sources.append(blow.meets(kit.creature.advantage_when))
    return any_of(*sources)


def _disadvantage(blow: Blow) -> Mask | bool:
    user, target, attack, terms = blow.user, blow.target, blow.attack, blow.user.fight.lineup.terms
    sources = [blow.disadvantage, has(user, "attacks disadvantage"), has(target, "attacked disadvantage")]
    if not attack.is_melee:
        sources.append(has(target, "attacked advantage_in_melee"))
        if terms.in_feet:
            sources += [ground.gap(user, target) > attack.near, ground.is_engaged(user)]
        elif terms.has_ground and attack.is_weapon_attack:
            sources.append(ground.gap(user, target) > 0)
    return any_of(*sources)
