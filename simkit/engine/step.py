"""What a model is handed at each step: dice, the means to end trials, and a voice."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

from simkit import limits
from simkit.arrays import Array, Ints, IntType, Mask, both, ones
from simkit.dice import Dice, sample
from simkit.engine.story import Line, told
from simkit.engine.streams import Streams, Trials
from simkit.errors import unknown

# None for one roll a trial; else how many creatures roll, or their numbers, for a [creature, trial] result.
Rows: TypeAlias = int | Sequence[int] | None

_SHARE_WORTH_PICKING_OUT = 0.2


class Step:
    """One step of a block of trials.

    Every roll has a name, which may be used once a step for each creature. The same name meets the same dice in every
    variant of a scenario. Rolls are 64-bit integers unless `dtype` asks for a narrower type.

    The arrays may still hold trials that ended at an earlier step. Their outcomes have been read, so whatever happens
    to them is harmless. Outcomes are read when the step is over: after `end`, mask further changes with `live`.
    """

    def __init__(
        self, streams: Streams, endings: Sequence[str], limit: int, live: Mask, story: list[Line] | None = None
    ) -> None:
        self.number, self.limit = streams.step, limit
        self.live = live
        # The place in `endings`, from 1, of each trial that ended during this step.
        self.ending_codes = np.zeros(streams.size, np.int8)
        self._streams, self._endings, self._story = streams, endings, story
        self._told_at: int | None = None
        self._rolled: dict[str, set[int]] = {}

    @property
    def size(self) -> int:
        """How many trials the arrays hold."""
        return self._streams.size

    @property
    def trials(self) -> Trials:
        return self._streams.trials

    @property
    def tracing(self) -> bool:
        """Whether anyone hears `log`. Guard with it what is worked out for the story alone."""
        return self._story is not None

    def die(self, name: str, sides: int, rows: Rows = None, dtype: IntType = np.int64) -> Ints:
        if not 1 <= sides <= (127 if dtype is np.int8 else limits.SIDES):
            raise ValueError(f"cannot roll a die of {sides} sides as {dtype.__name__}")
        return _shaped(self._streams.die(name, sides, self._claim(name, rows), dtype), rows)

    def roll(self, name: str, dice: Dice | str | int, rows: Rows = None, dtype: IntType = np.int64) -> Ints:
        dice = Dice.parse(dice)
        if max(dice.high, -dice.low).bit_length() >= 8 * np.dtype(dtype).itemsize:
            raise ValueError(f"{dtype.__name__} cannot hold every total of {dice}")
        return _shaped(sample(dice, self._streams, name, self._claim(name, rows)).astype(dtype, copy=False), rows)

    def roll_where(self, where: Mask, name: str, dice: Dice, rows: Rows = None, dtype: IntType = np.int64) -> Ints:
        """The roll in the trials where the mask holds, and 0 in the others. When they are few, only they roll."""
        if np.count_nonzero(where) > _SHARE_WORTH_PICKING_OUT * self.size:
            return self.roll(name, dice, rows, dtype) * ones(where)
        trials = np.flatnonzero(where)
        rolled = self.only(trials).roll(name, dice if trials.size else 0, rows, dtype)
        everyone: Ints = np.zeros((*rolled.shape[:-1], self.size), dtype)
        everyone[..., trials] = rolled
        return everyone

    def chance(self, name: str, probability: float, rows: Rows = None) -> Mask:
        return _shaped(self._streams.chance(name, probability, self._claim(name, rows)), rows)

    def uniform(self, name: str, rows: Rows = None) -> Array:
        """Real numbers from 0 up to 1."""
        return _shaped(self._streams.uniform(name, self._claim(name, rows)), rows)

    def pick(self, name: str, weights: Sequence[float]) -> Ints:
        """For each trial a place in `weights`, as likely as its weight."""
        cuts = np.cumsum(weights[:-1]) / sum(weights)
        return np.searchsorted(cuts, self.uniform(name), side="right")

    def only(self, indices: Ints) -> "Step":
        """The dice and the voice of a few trials, by ascending index, so that a rare rule rolls for those alone."""
        few = copy(self)
        few._streams, few._endings = self._streams.only(indices), ()
        few.live, few.ending_codes = self.live.take(indices), self.ending_codes.take(indices)
        return few

    def timeless(self) -> "Step":
        """Dice that are the same at whichever step they are rolled, for things dealt as they are needed."""
        same = copy(self)
        same._streams, same._endings = replace(self._streams, step=-1, clocks=None), ()
        return same

    def within(self, scope: str, clocks: Ints | None = None, endings: Sequence[str] = ()) -> "Step":
        """For one part of a larger model: dice apart from those of the same names elsewhere, and endings of its own.

        With `clocks`, each trial rolls as at its own step in that part, whenever it gets there.
        """
        inner = copy(self)
        inner._streams = replace(self._streams, scope=f"{self._streams.scope}{scope}/")
        if clocks is not None:
            inner._streams = replace(inner._streams, clocks=clocks)
        inner._endings, inner.ending_codes = endings, np.zeros(self.size, np.int8)
        return inner

    def again(self) -> "Step":
        """The same dice under the same names, for a rule that is played once for each of several groups of trials."""
        same = copy(self)
        same._rolled = {}
        return same

    def nested(self, scope: str, endings: Sequence[str], limit: int) -> "Step":
        """Step 0 of another model that these trials play to its end. Its story is told as part of this step."""
        streams = Streams(self._streams.seed, self.trials, 0, f"{self._streams.scope}{scope}/")
        inner = Step(streams, endings, limit, np.ones(self.size, bool), self._story)
        inner._told_at = self.number if self._told_at is None else self._told_at
        return inner

    def following(self, kept: Ints | None = None) -> "Step":
        """The next step, for all of these trials or only some."""
        streams, live = (self._streams, self.live) if kept is None else (self._streams.only(kept), self.live.take(kept))
        clocks = None if streams.clocks is None else streams.clocks + 1
        streams = replace(streams, step=streams.step + 1, clocks=clocks)
        following = Step(streams, self._endings, self.limit, live, self._story)
        following._told_at = self._told_at
        return following

    def end(self, ending: str, where: Mask | bool = True) -> None:
        """Ends the live trials where the mask holds. The first ending that a trial meets stands."""
        ends = self.live if where is True else both(self.live, np.asarray(where, bool))
        self.ending_codes += ones(ends) * self._code(ending)
        self.live = self.live ^ ends

    def ended(self, ending: str) -> Mask:
        """The trials that met this ending during this step."""
        return self.ending_codes == self._code(ending)

    def log(self, when: Mask | bool, template: str, /, **values: Any) -> None:
        """Tells a traced trial's story. A value is one thing, an array, or a list with an item for each creature.

        The template is the rule's own text: users' words go in as values.
        """
        if self._story is not None:
            step, prefix = (self.number, "") if self._told_at is None else (self._told_at, f"[{self.number}] ")
            self._story.extend(Line(step, prefix + text) for text in told(self.live & when, template, values))

    def _code(self, ending: str) -> int:
        if ending not in self._endings:
            raise ValueError(unknown("ending", ending, self._endings, list_all=True))
        return self._endings.index(ending) + 1

    def _claim(self, name: str, rows: Rows) -> Sequence[int]:
        numbers = (0,) if rows is None else range(rows) if isinstance(rows, int) else rows
        rolled = self._rolled.setdefault(self._streams.scope + name, set())
        if not rolled.isdisjoint(numbers):
            raise ValueError(f"{name!r} was rolled twice in one step, and would give the same dice. Name each roll")
        rolled.update(numbers)
        return numbers


def _shaped(values: Array, rows: Rows) -> Array:
    return values[0] if rows is None else values
