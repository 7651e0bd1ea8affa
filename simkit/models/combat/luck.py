"""Dice for one creature in each of some trials, where it is a different creature from trial to trial."""

from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from typing import Any

import numpy as np

from simkit.arrays import Array, Ints, IntType
from simkit.dice import Dice, sample
from simkit.engine.step import Step
from simkit.engine.streams import splitmix64

_INCREMENT = np.uint64(0x9E3779B97F4A7C15)
# A face is read from the top 50 bits of a word, which leaves it uniform to one part in 10^11 or better.
_SPARE_BITS, _USED_BITS = np.uint64(14), np.uint64(50)


def fight_seeds(now: Step, name: str) -> Array:
    """64 of the engine's random bits for each trial. All of a fight's dice follow from them and from its own clock."""
    high, low = ((now.uniform(f"{name} {half}") * 2**32).astype(np.uint64) for half in ("high", "low"))
    return high << np.uint64(32) | low


@lru_cache(maxsize=2**14)
def _key(name: str) -> np.uint64:
    return np.uint64(int.from_bytes(blake2b(name.encode(errors="replace"), digest_size=8).digest(), "little"))


@dataclass(frozen=True, slots=True)
class Luck:
    """What is rolled depends on the trial, the creature, the occasion and the roll's name alone."""

    states: Array
    occasion: str

    @staticmethod
    def of(seeds: Array, rows: Ints, occasion: str) -> "Luck":
        return Luck(seeds + rows.view(np.uint64) * _INCREMENT, occasion)

    @property
    def size(self) -> int:
        return self.states.size

    def only(self, indices: Ints) -> "Luck":
        return Luck(self.states.take(indices), self.occasion)

    def below(self, name: str, limits: Ints | int) -> Ints:
        """Whole numbers from 0, each under its limit. A higher random number is a higher one."""
        words = splitmix64(self.states + _key(f"{self.occasion}\0{name}"))
        words >>= _SPARE_BITS
        words *= np.asarray(limits).astype(np.uint64)
        words >>= _USED_BITS
        return words.view(np.int64)

    def die(self, name: str, sides: int, rows: Any = None, dtype: IntType = np.int8) -> Ints:
        faces = self.below(name, sides).astype(dtype)
        faces += 1
        return faces if rows is None else faces[None]

    def chance(self, name: str, probability: float) -> Array:
        return splitmix64(self.states + _key(f"{self.occasion}\0{name}")) >> _SPARE_BITS < int(probability * 2**50)

    def roll(self, name: str, dice: Dice, dtype: IntType) -> Ints:
        if not dice.count:
            return np.full(self.size, dice.low, dtype)
        return sample(dice, self, name, (0,))[0].astype(dtype, copy=False)
