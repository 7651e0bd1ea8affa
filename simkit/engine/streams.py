"""Counter-based dice: what a trial rolls depends on the seed, the step, the roll's name, the creature and itself alone.

Trial K reads 16-bit lane K mod 4 of splitmix64's output number K // 4, started from a key hashed from the rest.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2b

import numpy as np

from simkit.arrays import Array, Ints, IntType, Mask

_LANES = 4
_LANE_VALUES = 2**16
_INCREMENT = np.uint64(0x9E3779B97F4A7C15)
_MULTIPLIERS = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)
_SHIFTS = np.uint64(30), np.uint64(27), np.uint64(31)
# Mixing makes eight passes, which are quickest over a piece that stays in the cache.
_WORDS_MIXED_AT_ONCE = 2**15


def splitmix64(states: Array) -> Array:
    """Turns splitmix64's states into its outputs, in place."""
    flat = states.reshape(-1)
    scratch = np.empty(min(flat.size, _WORDS_MIXED_AT_ONCE), np.uint64)
    for start in range(0, flat.size, _WORDS_MIXED_AT_ONCE):
        words = flat[start : start + _WORDS_MIXED_AT_ONCE]
        shifted = scratch[: words.size]
        words ^= np.right_shift(words, _SHIFTS[0], shifted)
        words *= _MULTIPLIERS[0]
        words ^= np.right_shift(words, _SHIFTS[1], shifted)
        words *= _MULTIPLIERS[1]
        words ^= np.right_shift(words, _SHIFTS[2], shifted)
    return states


class Trials:
    """Some trials' numbers, ascending, and where each finds its lane."""

    def __init__(self, numbers: Ints) -> None:
        self.numbers = numbers

    @cached_property
    def layout(self) -> tuple[Array, slice | Ints]:
        """The offsets of the words to draw, and the trials' places among those words' lanes."""
        numbers = self.numbers
        if not numbers.size:
            return np.empty(0, np.uint64), slice(0)
        first, last = int(numbers[0]), int(numbers[-1])
        words = range(first // _LANES, last // _LANES + 1)
        if len(words) > numbers.size:
            return _offsets(numbers // _LANES), np.arange(numbers.size) * _LANES + (numbers & _LANES - 1)
        offsets = _offsets(np.arange(words.start, words.stop))
        if last - first < numbers.size:
            return offsets, slice(first % _LANES, first % _LANES + numbers.size)
        return offsets, numbers - words.start * _LANES


def _offsets(words: Ints) -> Array:
    return words.view(np.uint64) * _INCREMENT


@dataclass(frozen=True)
class Streams:
    """The dice of some trials at one step. Every draw is [row, trial], and a row is a creature's number."""

    seed: int
    trials: Trials
    step: int = 0

    @property
    def size(self) -> int:
        return self.trials.numbers.size

    def only(self, indices: Ints) -> "Streams":
        return replace(self, trials=Trials(self.trials.numbers.take(indices)))

    def die(self, name: str, sides: int, rows: Sequence[int], dtype: IntType) -> Ints:
        """Exactly uniform faces from 1. A higher random number is a higher face, which keeps variants in step."""
        if sides == 1:
            return np.ones((len(rows), self.size), dtype)
        values_per_face = _LANE_VALUES // sides
        lanes = self._lanes(name, rows)
        if _LANE_VALUES % sides:
            rejected, attempt = np.flatnonzero(lanes >= values_per_face * sides), 1
            while rejected.size:
                redrawn = self._redraw(name, rows, rejected, attempt)
                lanes.put(rejected, redrawn)
                rejected, attempt = rejected[redrawn >= values_per_face * sides], attempt + 1
        lanes //= values_per_face
        faces = lanes.astype(dtype)
        faces += 1
        return faces

    def chance(self, name: str, probability: float, rows: Sequence[int]) -> Mask:
        """True with this probability, to 32 bits. The second 16 are drawn only where the first leave it open."""
        if probability in (0, 1):
            return np.full((len(rows), self.size), bool(probability))
        high, low = divmod(round(probability * _LANE_VALUES**2), _LANE_VALUES)
        lanes = self._lanes(name, rows)
        happens = lanes < high
        if low and (undecided := np.flatnonzero(lanes == high)).size:
            happens.put(undecided, self._redraw(name, rows, undecided, 1) < low)
        return happens

    def uniform(self, name: str, rows: Sequence[int]) -> Array:
        """Real numbers from 0 up to 1, to 32 bits."""
        return (self._lanes(name, rows) + self._lanes(name, rows, 1) / _LANE_VALUES) / _LANE_VALUES

    def _keys(self, name: str, rows: Sequence[int], attempt: int) -> Array:
        labels = (f"{self.seed} {self.step} {row} {attempt} {name}".encode(errors="replace") for row in rows)
        return np.frombuffer(b"".join(blake2b(label, digest_size=8).digest() for label in labels), "<u8")

    def _lanes(self, name: str, rows: Sequence[int], attempt: int = 0) -> Array:
        offsets, places = self.trials.layout
        lanes = splitmix64(self._keys(name, rows, attempt)[:, None] + offsets).view(np.uint16)
        if isinstance(places, slice):
            return np.ascontiguousarray(lanes[:, places])
        return lanes.take(places, axis=1, mode="wrap")

    def _redraw(self, name: str, rows: Sequence[int], flat_places: Ints, attempt: int) -> Array:
        row, trial = np.divmod(flat_places, self.size)
        word, lane = np.divmod(self.trials.numbers[trial], _LANES)
        words = splitmix64(self._keys(name, rows, attempt)[row] + _offsets(word))
        return words.view(np.uint16).reshape(-1, _LANES)[np.arange(lane.size), lane]
