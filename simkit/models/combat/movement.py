"""Moving, and the attacks that it provokes."""

import numpy as np

from simkit.arrays import Ints, at_least, both
from simkit.models.combat import attack, ground, initiative, lasting, momentum, targets
from simkit.models.combat.group import Group, unless
from simkit.models.combat.kit import Kit

# A creature this much slower than its pursuer is no longer about as fast.
_CLEARLY_SLOWER = 10


def movement_left(who: Group) -> Ints | int:
    return who[who.fight.this_turn.movement] if who.fight.lineup.terms.in_feet else 0


def approach(who: Group, kit: Kit, target: Group, within: int) -> bool:
    """Walks until the target is that near, or as far as it can. Gives whether anyone moved."""
    if not who.fight.lineup.terms.in_feet:
        return False
    feet = np.minimum(ground.gap(who, target) - within, who[who.fight.this_turn.movement])
    if not (places := (feet > 0).nonzero()[0]).size:
        return False
    who, target = who.at(places), target.at(places)
    walk(who, kit, -ground.away_from(who, target) * feet.take(places))
    return True


def walk(who: Group, kit: Kit, feet: Ints, safely: bool = False) -> None:
    fight, turn = who.fight, who.fight.this_turn
    if not safely and not kit.has("flyby"):
        provoke(who, who[fight.position] + feet)
        feet = feet * (lasting.is_able(who) & (ground.speed_now(who, kit) > 0))
    ground.shift(who, feet)
    who[turn.movement] = at_least(who[turn.movement] - abs(feet), 0)
    who[turn.moved] += abs(feet)
    if fight.now.tracing:
        who.where(feet != 0).log("{who} moves {feet} feet, to {at}.", feet=abs(feet), at=who[fight.position])


def provoke(who: Group, destination: Ints | None = None) -> None:
    """Opportunity attacks from those whose reach it leaves on its way. With no destination it leaves them all."""
    fight, side = who.fight, 1 - who.side
    lineup = fight.lineup
    enemies = who.whole_side(side)
    reach = enemies.own(lineup.threat)
    left = both(lasting.can_react(enemies), reach >= 0)
    if lineup.terms.has_ground and destination is None:
        left &= ground.gaps(who, side) <= reach
    elif destination is not None:
        there, start = who.across(fight.position, side), who[fight.position]
        passed = (there >= np.minimum(start, destination) - reach) & (there <= np.maximum(start, destination) + reach)
        left &= passed & (abs(there - destination) > reach)
    if fight.aloft.size:
        left &= ~who[fight.aloft]
    for row in np.flatnonzero(left.any(axis=1)).tolist():
        mover = lasting.up(who.where(left[row]))
        enemy = mover.during(f"provokes {row}").others(side, row + lineup.sides[side].start)
        places = unless(lasting.can_react(enemy), lasting.has(enemy, "is disarmed")).nonzero()[0]
        attack.strike_back(enemy.at(places), mover.at(places), "an opportunity attack")


def move_action(who: Group, kit: Kit, how: str) -> None:
    fight = who.fight
    if how == "dash":
        momentum.gain(who, "the Dash")
    if not fight.lineup.terms.in_feet:
        if how == "dash":
            _close_in(who, kit)
    elif how == "withdraw":
        feet = np.minimum(ground.speed_now(who, kit) // 2, who[fight.this_turn.movement])
        walk(who, kit, feet * ground.rearward(who), safely=True)
    else:
        who[fight.this_turn.movement] += ground.speed_now(who, kit)


def advance(who: Group, kit: Kit) -> None:
    """With its turn's business done, it closes to where it likes to fight."""
    who = who.where((who[who.fight.this_turn.movement] > 0) & ~ground.has_met_an_enemy(who, kit.reach))
    if not len(who := lasting.able(who)):
        return
    places, enemy = targets.nearest_enemy(who)
    approach(who.at(places).during("advance"), kit, enemy, kit.reach)


def _close_in(who: Group, kit: Kit) -> None:
    """One range category toward the nearest enemy. One that is as fast can be caught only by getting the jump on it."""
    fight = who.fight
    places, enemy = targets.nearest_enemy(who)
    who = who.at(places)
    speed = ground.speed_now(who, kit)
    who[fight.this_turn.moved] += speed
    apart = (ground.gap(who, enemy) > 0) & (speed > 0)
    outruns = speed >= enemy.own(fight.lineup.speed) + _CLEARLY_SLOWER
    jumps = apart & ~outruns & initiative.is_ahead(who, enemy)
    if fight.lineup.terms.pool:
        jumps &= who[fight.momentum] > 0
        momentum.spend(who.where(jumps), 1)
    initiative.fall_behind(who.where(jumps), enemy.where(jumps))
    closes = jumps | apart & outruns
    ground.shift(who, -ground.away_from(who, enemy) * closes)
    who.where(closes).log("{who} closes one range category on {enemy}.", enemy=enemy)
    who.where(apart & ~closes).log("{who} cannot gain a range category on {enemy}.", enemy=enemy)
