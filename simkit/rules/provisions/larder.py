"""What the two ways of keeping supplies share: dealing a pool, going short, and recovery."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from simkit.arrays import Array, Ints, Mask, at_most, count, int_type, ones, ranks
from simkit.engine.step import Step
from simkit.rules.party import Party
from simkit.rules.provisions.foraging import Foragers


def deal(pool: Ints, alive: Mask, most: int) -> Ints:
    """Each living character's share, up to `most`: an equal whole share, and the remainder one each in list order."""
    dtype = int_type((most + 1) * len(alive))
    # That is the same as handing out one unit at a time, round and round.
    left = at_most(pool, min(most * len(alive), int(np.iinfo(pool.dtype).max))).astype(dtype, copy=False)
    living, place = count(alive), ranks(alive)
    share = np.zeros(alive.shape, np.int8)
    for _ in range(most):
        share += ones(left > place)
        left = left - living
    return share * ones(alive)


class Meal(NamedTuple):
    """Who ate less than they needed, and who had nothing to speak of. Both are worse for the night's rest."""

    meager: Mask
    starved: Mask


@dataclass(kw_only=True)
class Larder(ABC):
    # The levels of each character's exhaustion that came from want.
    want: Ints
    supplied_days: Ints
    never_short: Mask
    # Those who gained a level from want on the first day on which anyone did.
    first_in_want: Mask
    nobody_in_want_yet: Mask

    @staticmethod
    def fresh(party: Party, most_days: int) -> dict[str, Any]:
        shape = party.exhaustion.shape
        return {
            "want": np.zeros(shape, np.int8),
            "supplied_days": np.zeros(shape[1], int_type(most_days)),
            "never_short": np.ones(shape[1], bool),
            "first_in_want": np.zeros(shape, bool),
            "nobody_in_want_yet": np.ones(shape[1], bool),
        }

    def forage(self, party: Party, foragers: Foragers, now: Step, where: Mask) -> Mask:
        """Gives the trials in which anyone found anything."""
        if not foragers.rows:
            return np.zeros_like(where)
        succeeded = foragers.succeed(party, now, where)
        self._store_haul(foragers, now, succeeded)
        return np.logical_or.reduce(succeeded)

    @abstractmethod
    def _store_haul(self, foragers: Foragers, now: Step, succeeded: Mask) -> None: ...

    @abstractmethod
    def add(self, now: Step, units: Ints) -> None:
        """Gains or loses units of stock, or under the standard rules pounds of food."""

    @abstractmethod
    def has_a_unit(self) -> Mask | bool: ...

    @abstractmethod
    def eat(
        self, party: Party, now: Step, days_left: Ints, watered: Mask | None = None, extra: Ints | None = None
    ) -> Meal:
        """A day's eating, drinking and recovery. The `watered` have drunk elsewhere; `extra` is more stock needed."""

    @abstractmethod
    def gauges(self, party: Party) -> dict[str, Array]: ...

    def outcomes(self, party: Party) -> dict[str, Array]:
        return {"supplied_days": self.supplied_days} | party.each("suffers_first", self.first_in_want)

    def _close_day(self, party: Party, now: Step, short: Mask, levels: Ints, fed: Mask, sated: Mask | None) -> None:
        """`levels` come from want. The `fed` lose a level that did not, or else the `sated` one that did."""
        self.never_short &= ~(np.logical_or.reduce(short) & now.live)
        self.supplied_days += ones(self.never_short & now.live)
        if not levels.any() and not party.living_exhaustion.any():
            return
        self.first_in_want |= (levels > 0) & self.nobody_in_want_yet
        self.nobody_in_want_yet &= levels.max(axis=0) == 0
        self.want = np.minimum(self.want, party.exhaustion) + levels
        party.tire(now, levels)
        recovers = fed & (party.exhaustion > self.want)
        if sated is not None:
            from_want = sated & ~recovers & (self.want > 0)
            self.want -= ones(from_want)
            recovers |= from_want
        party.tire(now, -ones(recovers))
