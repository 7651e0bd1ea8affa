"""Gaining, keeping and spending momentum in a fight."""

import numpy as np

from simkit.arrays import Ints, at_most, ones
from simkit.models.combat import ground, lasting, outlook
from simkit.models.combat.group import Group, unless
from simkit.models.combat.kit import Kit
from simkit.models.combat.luck import Luck
from simkit.models.combat.state import Fight, count
from simkit.rules.actions import MELEE_REACH


def gain(who: Group, source: str) -> None:
    fight = who.fight
    if (pool := fight.lineup.terms.pool) and len(who):
        before = who[fight.momentum]
        who[fight.momentum] = after = pool.gain(before, who.everywhere())
        count(who, "momentum_gained", after - before)
        if fight.now.tracing and after[0] > before[0]:
            who.log("{who} gains momentum from {source}, and has {after}.", source=source, after=after)


def lose(who: Group, why: str) -> None:
    fight = who.fight
    if (pool := fight.lineup.terms.pool) and len(who := who.where(who[fight.momentum] > 0)):
        who[fight.momentum] = after = pool.lose(who[fight.momentum], who.everywhere())
        who.log("{who} loses momentum {why}, and has {after}.", why=why, after=after)


def _on_loan(who: Group, other: Group | None) -> Ints:
    """Its vessel's momentum counts against those who are not aboard. With no other, against all its enemies."""
    lineup = who.fight.lineup
    if other is None:
        apart = ~who.own(lineup.rides_with_an_enemy)
    else:
        apart = who.own(lineup.vessel) != other.own(lineup.vessel)
    return who[who.fight.borrowed] * ones(apart)


def available(who: Group, other: Group | None) -> Ints:
    fight, pool = who.fight, who.fight.lineup.terms.pool
    assert pool
    return (
        at_most(who[fight.momentum] + _on_loan(who, other), pool.size) if fight.borrowed.size else who[fight.momentum]
    )


def spend(who: Group, points: Ints | int) -> None:
    who[who.fight.momentum] -= points
    count(who, "momentum_spent", points)


def spend_against(who: Group, other: Group, points: Ints) -> None:
    """Its vessel's first, which it would lose anyway."""
    if who.fight.borrowed.size:
        borrowed = np.minimum(_on_loan(who, other), points)
        who[who.fight.borrowed] -= borrowed
        count(who, "momentum_spent", borrowed)
        if who.fight.now.tracing and borrowed[0]:
            who.log("{who} draws {borrowed} momentum from its vessel.", borrowed=borrowed)
        points = points - borrowed
    spend(who, points)


def start_turn(who: Group) -> None:
    if (scene := who.fight.lineup.terms.scene) and scene.boost:
        gain(who.where(unless(who.luck.chance("boost", scene.boost), lasting.has(who, "immobile"))), "the scene")


def end_turn(who: Group, kit: Kit) -> None:
    """One who has moved under 20 feet loses 1, unless it retains."""
    fight, terms = who.fight, who.fight.lineup.terms
    if terms.scene and terms.scene.running:
        return
    retained_before = who[fight.retained]
    who[fight.retained] = False
    places = ((who[fight.momentum] > 0) & (who[fight.this_turn.moved] < ground.RUN_UP) & who[fight.live]).nonzero()[0]
    if not places.size:
        return
    slow, again = who.at(places), retained_before.take(places)
    can_act = lasting.is_able(slow)
    # With nobody in its way, it simply keeps moving where it is.
    circles = can_act & (slow[fight.this_turn.moved] + slow[fight.this_turn.movement] >= ground.RUN_UP)
    if terms.in_feet:
        circles &= ~ground.has_met_an_enemy(slow, MELEE_REACH)
        circles[circles] = ~ground.is_engaged(slow.where(circles))
    slow.where(circles).log("{who} keeps moving, and so keeps its momentum.")
    has_bonus = slow[fight.has_bonus]
    if kit.creature.retain_when is None:
        retains = has_bonus & ~again
    else:
        may_pay = bool(terms.pool and terms.pool.size > 1)
        retains = (has_bonus | slow[fight.has_reaction]) & (~again | may_pay)
        retains &= outlook.holds(kit.creature.retain_when, slow)
    retains &= can_act & ~circles
    slow.where(retains & ~has_bonus)[fight.has_reaction] = False
    keeping = slow.where(retains)
    keeping[fight.has_bonus], keeping[fight.retained] = False, True
    keeping.log("{who} retains momentum{cost}.", cost=", paying 1" if again[0] else "")
    spend(slow.where(retains & again), 1)
    lose(slow.where(~retains & ~circles), "by standing still")


def lend_to_riders(fight: Fight) -> None:
    """At the start of a round. So a vessel's loss reaches its riders only when the round is over."""
    if fight.borrowed.size:
        for row in (fight.lineup.vessel >= 0).nonzero()[0]:
            fight.borrowed[row] = fight.vessels[fight.lineup.vessel[row]]


def move_vessels(fight: Fight) -> None:
    pool = fight.lineup.terms.pool
    for number, vessel in enumerate(fight.lineup.terms.vessels if pool else ()):
        assert pool
        luck, before = Luck(fight.seeds, f"{fight.round} vessel {number}"), fight.vessels[number].copy()
        points = pool.lose(pool.gain(before, luck.chance("boost", vessel.boost)), luck.chance("slows", vessel.slows))
        fight.vessels[number] = points = points * ones(~luck.chance("halts", vessel.halts))
        fight.now.log(
            fight.live & (points != before), "The vessel {name} has momentum {points}.", name=vessel.name, points=points
        )
