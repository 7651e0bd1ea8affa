"""The slots and uses that a party carries from fight to fight."""

from dataclasses import dataclass

import numpy as np

from simkit.arrays import Ints, Mask, choose, column, ones
from simkit.models.combat.group import PARTY
from simkit.models.combat.lineup import Lineup

_RESTORES = {
    "fight": ("fight",),
    "short_rest": ("fight", "short_rest"),
    "long_rest": ("fight", "short_rest", "long_rest"),
}


@dataclass
class Resources:
    """What is left of each pool, as [character, trial]."""

    # Of any fight of this party's.
    lineup: Lineup
    left: dict[str, Ints]

    @staticmethod
    def full(lineup: Lineup, trials: int) -> "Resources":
        names = dict.fromkeys(name for kit in lineup.kits_of(PARTY) for name in kit.supplies)
        party = lineup.sides[PARTY]
        return Resources(lineup, {name: np.repeat(lineup.pools[name][party, None], trials, axis=1) for name in names})

    def _restored_by(self, pool: str, pause: str) -> Mask:
        kits = self.lineup.kit_by_row[self.lineup.sides[PARTY]]
        return column(pool in kit.supplies and kit.supplies[pool].per in _RESTORES[pause] for kit in kits)

    def restore(self, pause: str, where: Mask | bool = True) -> None:
        """After a `fight`, a `short_rest` or a `long_rest`. The mask is by trial, or by character and trial."""
        for pool, left in self.left.items():
            full = self.lineup.pools[pool][self.lineup.sides[PARTY], None]
            self.left[pool] = choose(self._restored_by(pool, pause) & where, full, left).astype(left.dtype)

    def reserves(self, until_short_rest: int, until_long_rest: int) -> dict[str, Ints]:
        """What to keep back so that this fight and the rest get even shares. This one's is rounded up."""
        reserves = {}
        for pool, left in self.left.items():
            fights = choose(self._restored_by(pool, "short_rest"), until_short_rest, until_long_rest)
            kept = left.astype(np.int64) * (fights - 1) // fights
            reserves[pool] = (kept * ones(~self._restored_by(pool, "fight"))).astype(left.dtype)
        return reserves

    def slots(self) -> Ints | int:
        """How many spell slots the party has left."""
        return sum(left.sum(axis=0, dtype=np.int64) for pool, left in self.left.items() if pool.startswith("slots_"))
