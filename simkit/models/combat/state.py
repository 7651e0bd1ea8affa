"""How a fight stands. Arrays are [creature, trial] unless they say otherwise.

An array that only some rule needs is empty in a scenario without that rule, which is then never asked.
"""

from dataclasses import dataclass, field

from simkit.arrays import Array, Ints, Mask
from simkit.engine.step import Step
from simkit.models.combat.group import FOES, PARTY, Group
from simkit.models.combat.lineup import Lineup

DEATH_SAVES = 3
# In place of a kit's number: for one who has a death save to make, and for any other at 0 hit points.
DYING, OUT = 254, 255
UNKNOWN = 255


@dataclass
class Lasting:
    """For one lasting effect, on each bearer: who caused it, the rounds left, and its DC or size."""

    source: Ints
    left: Ints
    strength: Ints


@dataclass
class Turn:
    """[trial]: the account of the turn that is being taken."""

    has_action: Mask
    attacked: Mask
    cast: Mask
    # Its charge has been stopped.
    cancelled: Mask
    movement: Ints
    moved: Ints
    # Levels of the slot above those of the spell that is being played.
    upcast: Ints
    # Bits, by a rider's place among the creature's.
    riders_used: Ints


@dataclass
class Casting:
    """Spells under way: the place in the caster's priority list from 1, the slot, and the count at which each lands."""

    spell: Ints
    level: Ints
    lands_at: Ints
    loses_turn: Mask
    # What Get Ahead adds to its next turn alone.
    head_start: Ints


@dataclass
class Fight:
    lineup: Lineup
    now: Step
    # [trial]
    seeds: Array
    live: Mask
    rounds: Ints
    # [side, trial]: how many are above 0 hit points.
    standing: Ints
    # [side, trial]: the row of the weakest of them, or UNKNOWN. It is kept only in a large battle.
    weakest: Ints
    # [place in the initiative order, trial]: whose it is.
    order: Ints
    # Each one's place in that order; and, by place, the number of the kit whose turn it is, or DYING or OUT.
    place: Ints
    due: Ints
    initiative: Ints
    next_initiative: Ints
    rolled_initiative: Ints
    hp: Ints
    max_hp: Ints
    temp_hp: Ints
    exhaustion: Ints
    # Death saves. Three failures are death, and three successes stability.
    successes: Ints
    failures: Ints
    fell: Mask
    # Bits, by lasting effect: those that each bears, and those that it may have on others.
    status: Ints
    inflicted: Ints
    lasting: dict[int, Lasting]
    # [trial]: whether anyone may bear or have caused one that needs upkeep.
    needs_upkeep: Mask
    pools: dict[str, Ints]
    # What the party keeps back for later fights.
    reserves: dict[str, Ints]
    # Bits: its reaction, its bonus action, and the AC that its maneuvers have cost it.
    allowance: Ints
    position: Ints
    # The row of the enemy that it last attacked, or at first of any enemy.
    last_target: Ints
    aloft: Mask
    regenerates: Mask
    morale_tested: Mask
    momentum: Ints
    retained: Mask
    # The part of its vessel's momentum that a rider has not yet used this round.
    borrowed: Ints
    # [vessel, trial]
    vessels: Ints
    this_turn: Turn
    casting: Casting
    # [trial], by outcome.
    counts: dict[str, Ints] = field(default_factory=dict)
    round: int = 0
    turn: int = 0
    allowance_changes: int = 0

    @property
    def size(self) -> int:
        return self.live.size

    @property
    def won(self) -> Mask:
        return (self.standing[FOES] == 0) & (self.standing[PARTY] > 0)

    @property
    def lost(self) -> Mask:
        return self.standing[PARTY] == 0

    def is_surprised(self, side: int) -> bool:
        return self.round <= 1 and self.lineup.terms.surprised == side

    def mark_due(self, who: Group, as_what: Ints | int) -> None:
        Group(self, who.side, who.trials, who[self.place], "")[self.due] = as_what


def count(who: Group, outcome: str, amount: Ints | int = 1) -> None:
    """Adds to one of a side's outcomes."""
    who.add(who.fight.counts[outcome if who.side == PARTY else f"foe_{outcome}"], amount)
