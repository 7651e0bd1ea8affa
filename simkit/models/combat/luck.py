"""Dice for one creature in each of some trials, where it is a different creature from trial to trial."""

from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from typing import Any

import numpy as np

from simkit.arrays import Array, Ints, IntType, filled
from simkit.dice import Dice, sample
from simkit.engine.step import Step
from simkit.engine.streams import INCREMENT, mix_high_bits

# A face is read from the top 50 bits of a word, which leaves it uniform to one part in 10^11 or better.
_SPARE_BITS, _USED_BITS = np.array(14, np.uint64), np.array(50, np.uint64)


def fight_seeds(now: Step, name: str) -> Array:
    """64 of the engine's random bits for each trial. All of a fight's dice follow from them and from its own clock."""
    high, low = ((now.uniform(f"{name} {half}") * 2**32).astype(np.uint64) for half in ("high", "low"))
    return high << np.uint64(32) | low


def own_states(seeds: Array, rows: Ints) -> Array:
    """Each creature has its own place in its trial's sequence."""
    seeds += np.multiply(rows, INCREMENT, dtype=np.uint64, casting="unsafe")
    return seeds


@lru_cache(maxsize=2**14)
def _key(name: str) -> Array:
    return np.frombuffer(blake2b(name.encode(errors="replace"), digest_size=8).digest(), "<u8").reshape(())


@dataclass(slots=True)
class Luck:
    """What is rolled depends on the trial, the creature, the occasion and the roll's name alone."""

    states: Array
    occasion: str

    @property
    def size(self) -> int:
        return self.states.size

    def only(self, indices: Ints) -> "Luck":
        return Luck(self.states.take(indices), self.occasion)

    def _bits(self, name: str) -> Array:
        words = self.states + _key(f"{self.occasion}\0{name}")
        mix_high_bits(words)
        words >>= _SPARE_BITS
        return words

    def below(self, name: str, limits: Ints | int) -> Ints:
        """Whole numbers from 0, each under its limit. A higher random number is a higher one."""
        words = self._bits(name)
        words *= np.asarray(limits, np.uint64)
        words >>= _USED_BITS
        return words.view(np.int64)

    def die(self, name: str, sides: int, rows: Any = None, dtype: IntType = np.int8) -> Ints:
        faces = self.below(name, sides).astype(dtype)
        faces += 1
        return faces if rows is None else faces[None]

    def two_dice(self, name: str, sides: int) -> tuple[Ints, Ints]:
        """For the price of one, as the digits of a larger die. The first is what `die` would give."""
        both = self.below(name, sides * sides).astype(np.uint16)
        first = both // sides
        both -= first * sides
        return first.astype(np.int8) + 1, both.astype(np.int8) + 1

    def chance(self, name: str, probability: float) -> Array:
        if probability in (0, 1):
            return filled(self.size, probability, bool)
        return self._bits(name) < int(probability * 2**50)

    def roll(self, name: str, dice: Dice, dtype: IntType) -> Ints:
        if not dice.count:
            return filled(self.size, dice.low, dtype)
        # Nearly all of a fight's dice are plain, and they are rolled too often to walk an expression each time.
        if dice.plain:
            count, sides, modifier = dice.plain
            total = filled(self.size, count + modifier, dtype)
            for number in range(count):
                total += self.below(f"{name} {number}", sides).astype(dtype)
            return total
        return sample(dice, self, name, (0,))[0].astype(dtype, copy=False)
