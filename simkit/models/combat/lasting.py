"""Conditions coming and going."""

import numpy as np

from simkit.arrays import Ints, Mask
from simkit.models.combat import allowance
from simkit.models.combat.group import FOES, PARTY, Group, in_any, unless
from simkit.models.combat.holds import Hold
from simkit.models.combat.kit import slot_pool
from simkit.models.combat.state import count


def has(who: Group, quality: str) -> Mask | bool:
    """Whether any of its conditions has a quality. False if none in this fight does."""
    bits = who.fight.lineup.bits(quality)
    return (who[who.fight.status] & bits) != 0 if bits else False


def those_with(who: Group, quality: str) -> Group:
    found = has(who, quality)
    return who.at(who.trials[:0]) if isinstance(found, bool) else who.where(found)


def bearing(who: Group, bit: int) -> Group:
    return who.where((who[who.fight.status] & bit) != 0)


def up(who: Group) -> Group:
    """Those above 0 hit points in a fight that is not over."""
    return who.where((who[who.fight.hp] > 0) & who[who.fight.live])


def is_able(who: Group) -> Mask:
    return unless((who[who.fight.hp] > 0) & who[who.fight.live], has(who, "incapacitated"))


def able(who: Group) -> Group:
    return who.where(is_able(who))


def can_react(who: Group) -> Mask:
    """One who drops loses its reaction."""
    return unless(allowance.has(who, allowance.REACTION), has(who, "incapacitated"))


def is_concentrating(who: Group) -> Mask | bool:
    bits = who.fight.lineup.bits("concentration")
    return (who[who.fight.inflicted] & bits) != 0 if bits else False


def inflict(source: Group, target: Group, hold: Hold, strength: Ints | int = 0) -> None:
    """A second dose of one effect replaces the first. `strength` is its DC, or whatever else it needs to remember."""
    fight, status = target.fight, hold.status
    takes = target[fight.hp] > 0
    if (immune := fight.lineup.immune_to(target.side, status.name)) is not None:
        target.where(takes & target.own(immune)).log("{who} cannot be {status}.", status=status)
        takes &= ~target.own(immune)
    places = takes.nonzero()[0]
    if not places.size:
        return
    source, target, bit = source.at(places), target.at(places), fight.lineup.holds[hold]
    lasting = fight.lasting[bit]
    target[fight.status] |= bit
    source[fight.inflicted] |= bit
    target[lasting.source] = source.rows
    target[lasting.strength] = strength if isinstance(strength, int) else strength.take(places)
    if "needs upkeep" in hold.qualities:
        target[fight.needs_upkeep] = True
    if status.rounds:
        target[lasting.left] = status.rounds
    target.log("{who} is now under the condition {status}.", status=status)
    if "halts" in hold.qualities:
        halt(target)
    if status.incapacitated:
        let_go(target)


def halt(who: Group) -> None:
    if who.fight.lineup.terms.gives_momentum:
        if who.fight.now.tracing:
            who.where(who[who.fight.momentum] > 0).log("{who} is halted and loses all momentum.")
        who[who.fight.momentum] = 0


def end(who: Group, hold: Hold, bit: int) -> None:
    """Ends an effect on some who bear it."""
    if not len(who):
        return
    fight = who.fight
    who[fight.status] &= ~bit
    who.log("{who} is rid of the condition {status}.", status=hold.status)
    if hold.concentration:
        sources = who.others(PARTY, who[fight.lasting[bit].source])
        idle = sources.where(~in_any(_caused_by(sources, bit)))
        idle[fight.inflicted] &= ~bit


def end_all(who: Group, quality: str) -> None:
    for hold, bit in who.fight.lineup.holds_with(quality):
        end(bearing(who, bit), hold, bit)


def _caused_by(source: Group, bit: int) -> Mask:
    """[creature, place]: who bears this effect of the source's."""
    fight = source.fight
    bears = (fight.status.take(source.trials, axis=1) & bit) != 0
    return bears & (fight.lasting[bit].source.take(source.trials, axis=1) == source.rows)


def victims(source: Group, bit: int) -> list[Group]:
    """All who bear an effect of the source's, as groups with at most one in each trial."""
    fight, groups = source.fight, []
    source = source.where((source[fight.inflicted] & bit) != 0)
    if not len(source):
        return []
    caused = _caused_by(source, bit)
    source.where(~in_any(caused))[fight.inflicted] &= ~bit
    for side in (PARTY, FOES):
        rows = fight.lineup.sides[side]
        left = caused[rows]
        while (places := in_any(left).nonzero()[0]).size:
            first = left.take(places, axis=1).argmax(axis=0)
            groups.append(source.at(places).others(side, (first + rows.start).astype(np.uint8)))
            left[first, places] = False
    return groups


def release(source: Group, quality: str) -> None:
    """Ends the source's effects of some quality, on whoever bears them."""
    fight = source.fight
    if bits := fight.lineup.bits(quality):
        source = source.where((source[fight.inflicted] & bits) != 0)
        for hold, bit in fight.lineup.holds_with(quality) if len(source) else ():
            for bearers in victims(source, bit):
                end(bearers, hold, bit)
            source[fight.inflicted] &= ~bit


def let_go(who: Group) -> None:
    """One who drops or is incapacitated loses its concentration, its grapples and any spell that it was casting."""
    release(who, "tied")
    if who.fight.lineup.casts_slowly:
        interrupt(who.where(who[who.fight.casting.spell] > 0))


def interrupt(caster: Group) -> None:
    """The slot is lost, unless it is a warlock's."""
    fight = caster.fight
    if not len(caster):
        return
    caster.log("{who}'s spell is interrupted.")
    count(caster, "spells_interrupted")
    for kit, places in caster.by_kit():
        if kit.has("pact_magic"):
            warlock = caster.at(places)
            paid = np.array([False, *(each.takes_slot for each in fight.lineup.priorities[kit])])
            for level in (level for level, slots in enumerate(kit.creature.slots, 1) if slots):
                spent = paid.take(warlock[fight.casting.spell]) & (warlock[fight.casting.level] == level)
                warlock[fight.pools[slot_pool(level)]] += spent
    caster[fight.casting.spell] = 0
