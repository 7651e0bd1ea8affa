"""What lasts until a creature's next turn: its reaction and its bonus action, and the AC that its maneuvers have cost.

They are bits of one cell, since every blow at the creature asks after them, and one read is far quicker than three.
"""

from simkit.arrays import Ints, Mask
from simkit.models.combat.group import Group

NEITHER, REACTION, BONUS_ACTION = 0, 1, 2
BOTH = REACTION | BONUS_ACTION
BITS_BELOW_THE_AC = 2


def reset(who: Group, what: int) -> None:
    """It has just this left, and its full AC."""
    who[who.fight.allowance] = what


def has(who: Group, what: int) -> Mask:
    return (who[who.fight.allowance] & what) == what


def use_up(who: Group, what: int) -> None:
    who[who.fight.allowance] &= ~what


def lower_guard(who: Group, ac: Ints) -> None:
    who.add(who.fight.allowance, ac << BITS_BELOW_THE_AC)


def ac_lost(who: Group) -> Ints:
    return who[who.fight.allowance] >> BITS_BELOW_THE_AC
