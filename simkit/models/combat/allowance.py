"""The reaction and the bonus action that a creature has once a round. They are bits of one cell, to be read at once."""

from simkit.arrays import Mask
from simkit.models.combat.group import Group

REACTION, BONUS_ACTION = 1, 2
BOTH = REACTION | BONUS_ACTION


def has(who: Group, what: int) -> Mask:
    return (who[who.fight.unspent] & what) == what


def use_up(who: Group, what: int) -> None:
    who[who.fight.unspent] = 0 if what == BOTH else who[who.fight.unspent] & ~what
