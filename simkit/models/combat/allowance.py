"""What lasts until a creature's next turn: its reaction and its bonus action, and the AC that its maneuvers have cost.

They are bits of one cell, since every blow at the creature asks after them, and one read is far quicker than three.
"""

from simkit.arrays import Ints, Mask
from simkit.models.combat.group import Group

NEITHER, REACTION, BONUS_ACTION = 0, 1, 2
BOTH = REACTION | BONUS_ACTION
BITS_BELOW_THE_AC = 2


def has(who: Group, what: int) -> Mask:
    return (_cells(who) & what) == what


def ac_lost(who: Group) -> Ints:
    return _cells(who) >> BITS_BELOW_THE_AC


def reset(who: Group, what: int) -> None:
    """It has just this left, and its full AC."""
    who.fight.allowance_changes += 1
    who[who.fight.allowance] = what


def use_up(who: Group, what: int) -> None:
    left = _cells(who) & ~what
    who.fight.allowance_changes += 1
    who[who.fight.allowance] = left


def lower_guard(who: Group, ac: Ints) -> None:
    who.fight.allowance_changes += 1
    who.add(who.fight.allowance, ac << BITS_BELOW_THE_AC)


def _cells(who: Group) -> Ints:
    """A blow asks after its target's twice, so a group remembers them until anyone's change."""
    fight = who.fight
    if who.remembered is None or who.remembered[0] != fight.allowance_changes:
        who.remembered = fight.allowance_changes, who[fight.allowance]
    return who.remembered[1]
