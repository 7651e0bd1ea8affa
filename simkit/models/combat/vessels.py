"""Mounts, carts and ships, whose momentum their riders borrow."""

from simkit.arrays import Ints, ones
from simkit.models.combat.group import Group
from simkit.models.combat.luck import Luck
from simkit.models.combat.state import Fight


def on_loan(who: Group, other: Group | None) -> Ints | None:
    """Its vessel's momentum counts against those who are not aboard. With no other, against all its enemies.

    None if nobody of its side ever has any against that one's.
    """
    fight, seating = who.fight, who.fight.lineup.seating
    apart = seating.apart[who.side][1 - who.side if other is None else other.side]
    if True not in apart:
        return None
    if False not in apart:
        return who[fight.borrowed]
    if other is None:
        return who[fight.borrowed] * ones(~who.own(seating.shared_with_an_enemy))
    return who[fight.borrowed] * ones(who.own(seating.vessel) != other.own(seating.vessel))


def lend_to_riders(fight: Fight) -> None:
    """At the start of a round. So a vessel's loss reaches its riders only when the round is over."""
    if fight.borrowed.size:
        for row in (fight.lineup.seating.vessel >= 0).nonzero()[0]:
            fight.borrowed[row] = fight.vessels[fight.lineup.seating.vessel[row]]


def move(fight: Fight) -> None:
    """At the end of a round. Where nobody can borrow, only the story needs it."""
    pool = fight.lineup.terms.pool
    if not (pool and (fight.lineup.seating.anyone_borrows or fight.now.tracing)):
        return
    for number, vessel in enumerate(fight.lineup.terms.vessels):
        luck, before = Luck(fight.seeds, f"{fight.round} vessel {number}"), fight.vessels[number].copy()
        points = pool.lose(pool.gain(before, luck.chance("boost", vessel.boost)), luck.chance("slows", vessel.slows))
        fight.vessels[number] = points = points * ones(~luck.chance("halts", vessel.halts))
        fight.now.log(
            fight.live & (points != before), "The vessel {name} has momentum {points}.", name=vessel.name, points=points
        )
